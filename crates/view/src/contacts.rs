//! What is known of the others apart from the game: how they are reached, and whether we have met.

use std::{collections::BTreeMap, time::Duration};

use liars_dice_language::t;
use liars_dice_protocol::{Key, Text};

use crate::{Mood, Phrase};

/// How a player is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// Straight to them, with the round-trip time once it is measured.
    Direct(Option<Duration>),
    /// Through a relay.
    Relayed(Option<Duration>),
    /// The connection broke.
    Lost,
}

/// What earlier games say of a player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Acquaintance {
    /// Neither the key nor the name has been met.
    Stranger,
    /// This key has been met, under this name.
    Friend(Text),
    /// This name has been met, with another key.
    NewKey,
}

/// How each of the others is reached, and whether they have been met before.
#[derive(Default)]
pub struct Contacts {
    pub(crate) links: BTreeMap<Key, Link>,
    pub(crate) known: BTreeMap<Key, Acquaintance>,
    /// What the table's club calls those of them who are members.
    pub(crate) club_names: BTreeMap<Key, String>,
}

impl Contacts {
    /// Notes a link, and says whether it is news. Jitter is not, or no screen would ever be idle.
    pub(crate) fn link(&mut self, key: Key, link: Link) -> bool {
        let jitter = match (self.links.get(&key), link) {
            (Some(&Link::Direct(Some(old))), Link::Direct(Some(new)))
            | (Some(&Link::Relayed(Some(old))), Link::Relayed(Some(new))) => {
                old.abs_diff(new) < Duration::from_millis(5).max(old / 4)
            }
            (old, new) => old == Some(&new),
        };
        if !jitter {
            self.links.insert(key, link);
        }
        !jitter
    }

    /// That `key` cannot be reached, if that is so.
    pub(crate) fn loss_of(&self, key: Key) -> Option<Phrase> {
        (self.links.get(&key) == Some(&Link::Lost)).then(|| Mood::Bad.say(t!("✗ link lost")))
    }

    /// How `key` is reached, for someone who asks.
    pub(crate) fn route_to(&self, key: Key) -> Phrase {
        let (route, rtt) = match self.links.get(&key) {
            Some(Link::Lost) => return self.loss_of(key).unwrap_or_default(),
            Some(Link::Direct(rtt)) => (t!("a link" | "direct"), *rtt),
            Some(Link::Relayed(rtt)) => (t!("a link" | "relay"), *rtt),
            None => (t!("via others"), None),
        };
        let rtt = rtt.map(|rtt| format!(" {} ms", rtt.as_millis().max(1))).unwrap_or_default();
        Mood::Quiet.say(format!("{route}{rtt}"))
    }

    /// Whether `key` or `name` has been met before, in a few words.
    pub(crate) fn mark_of(&self, key: Key, name: &Text) -> Phrase {
        if let Some(member) = self.club_names.get(&key) {
            let alias = if *member == name.to_string() { "" } else { member };
            return Mood::Good.say(format!("{} {alias}", t!("★ member")).trim_end());
        }
        match self.known.get(&key) {
            Some(Acquaintance::Friend(was)) if was == name => Mood::Good.say(t!("★ friend")),
            Some(Acquaintance::Friend(was)) => Mood::Good.say(t!("★ was {was}", was)),
            Some(Acquaintance::NewKey) => Mood::Bad.say(t!("! known name, new face")),
            Some(Acquaintance::Stranger) | None => Phrase::default(),
        }
    }
}
