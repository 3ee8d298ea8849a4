//! Keeping a lobby from starting in the face of someone who has only just come.

use std::{collections::BTreeMap, time::Duration};

use crate::{Key, Time};

/// How long a newcomer has to sit down, at a table where everyone was ready before they came.
pub(crate) const SITTING_TIME: Duration = Duration::from_secs(30);

/// How long it may take to find everyone at a table, or for one who is found to say what they want.
pub(crate) const ARRIVING_TIME: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Hold {
    /// Those who want a seat and have none, each with the end of their time.
    awaited: BTreeMap<Key, Time>,
    /// Those who are connected and have said nothing, each with the end of theirs.
    strangers: BTreeMap<Key, Time>,
    /// Whether more may be here than the organiser has found.
    is_unsure: bool,
}

impl Hold {
    pub fn follow(&mut self, now: Time, awaited: &[Key], strangers: &[Key], is_unsure: bool) {
        let follow = |known: &mut BTreeMap<Key, Time>, keys: &[Key], time| {
            known.retain(|key, _| keys.contains(key));
            for &key in keys {
                known.entry(key).or_insert(now + time);
            }
        };
        follow(&mut self.awaited, awaited, SITTING_TIME);
        follow(&mut self.strangers, strangers, ARRIVING_TIME);
        self.is_unsure = is_unsure;
    }

    /// The organiser has seen who is awaited, and is ready to start without them.
    pub(super) fn waive(&mut self) {
        self.awaited.values_mut().for_each(|until| *until = Time::ZERO);
    }

    pub(super) fn is_on(&self, now: Time) -> bool {
        let mut ends = self.awaited.values().chain(self.strangers.values());
        self.is_unsure || ends.any(|&until| now < until)
    }
}
