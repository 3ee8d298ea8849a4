//! What is known of the others apart from the game: how they are reached, and whether we have met.

use std::{collections::BTreeMap, time::Duration};

use liars_dice_protocol::{Key, Text};
use ratatui::text::Span;

use crate::Look;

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

#[derive(Default)]
pub(crate) struct Company {
    links: BTreeMap<Key, Link>,
    pub known: BTreeMap<Key, Known>,
}

impl Company {
    /// Notes a link, and says whether it is news. Jitter is not, or no screen would ever be idle.
    pub fn link(&mut self, key: Key, link: Link) -> bool {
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

    pub fn link_of(&self, look: Look, key: Key, bot: bool, own: bool) -> Span<'static> {
        let (route, rtt) = match self.links.get(&key) {
            Some(Link::Lost) => return Span::styled("✗ link lost", look.bad()),
            _ if own => return Span::styled("bot", look.faint()),
            Some(Link::Direct(rtt)) => ("direct", *rtt),
            Some(Link::Relayed(rtt)) => ("relay", *rtt),
            None => ("via others", None),
        };
        let rtt = rtt.map(|rtt| format!(" {} ms", rtt.as_millis().max(1))).unwrap_or_default();
        Span::styled(format!("{}{route}{rtt}", if bot { "bot " } else { "" }), look.faint())
    }

    pub fn mark_of(&self, look: Look, key: Key, name: &Text) -> Span<'static> {
        match self.known.get(&key) {
            Some(Known::Friend(was)) if was == name => Span::styled("★ friend", look.good()),
            Some(Known::Friend(was)) => Span::styled(format!("★ was {was}"), look.good()),
            Some(Known::NewKey) => Span::styled("! known name, new key", look.bad()),
            None => Span::default(),
        }
    }
}
