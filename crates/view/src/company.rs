//! What is known of the others apart from the game: how they are reached, and whether we have met.

use std::{collections::BTreeMap, time::Duration};

use liars_dice_protocol::{Key, Text};

use crate::{Mood, Phrase};

/// How a player is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
#[non_exhaustive]
pub enum Known {
    /// This key has been met, under this name.
    Friend(Text),
    /// This name has been met, with another key.
    NewKey,
}

/// How each of the others is reached, and whether they have been met before.
#[derive(Default)]
pub struct Company {
    pub(crate) links: BTreeMap<Key, Link>,
    pub(crate) known: BTreeMap<Key, Known>,
    /// What the table's club calls those of them who are members.
    pub(crate) club_names: BTreeMap<Key, String>,
}

impl Company {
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

    /// How `key` is reached, in a few words. One's `own` bot needs no connection.
    pub(crate) fn link_of(&self, key: Key, bot: bool, own: bool) -> Phrase {
        let (route, rtt) = match self.links.get(&key) {
            _ if own => return Mood::Quiet.say("bot"),
            Some(Link::Lost) => return Mood::Bad.say("✗ link lost"),
            Some(Link::Direct(rtt)) => ("direct", *rtt),
            Some(Link::Relayed(rtt)) => ("relay", *rtt),
            None => ("via others", None),
        };
        let rtt = rtt.map(|rtt| format!(" {} ms", rtt.as_millis().max(1))).unwrap_or_default();
        Mood::Quiet.say(format!("{}{route}{rtt}", if bot { "bot " } else { "" }))
    }

    /// Whether `key` or `name` has been met before, in a few words.
    pub(crate) fn mark_of(&self, key: Key, name: &Text) -> Phrase {
        if let Some(member) = self.club_names.get(&key) {
            let alias = if *member == name.to_string() { "" } else { member };
            return Mood::Good.say(format!("★ member {alias}").trim_end());
        }
        match self.known.get(&key) {
            Some(Known::Friend(was)) if was == name => Mood::Good.say("★ friend"),
            Some(Known::Friend(was)) => Mood::Good.say(format!("★ was {was}")),
            Some(Known::NewKey) => Mood::Bad.say("! known name, new key"),
            None => Phrase::default(),
        }
    }
}
