//! Telling a newcomer why it has not got in.

use std::time::Duration;

use libp2p::PeerId;
use tokio::time::Instant;

use super::{Node, book::Standing};
use crate::{Config, Event, Reach, Trouble};

/// Slow handshakes are waited for, but no longer than this past the usual patience.
const OVERTIME: Duration = Duration::from_secs(15);

/// Lasts from the start until the first peer is in, or until the verdict.
pub(super) struct Search {
    deadline: Instant,
    verdict: Trouble,
}

impl Search {
    pub(super) fn new(config: &Config, has_relays: bool) -> Option<Self> {
        let has_addresses = !config.invite.addresses().is_empty();
        if !has_addresses && (config.invite.is_new || config.saved.is_some()) {
            return None;
        }
        let seconds = match config.reach {
            Reach::Internet => 90,
            _ if has_relays => 15,
            Reach::Loopback if has_addresses => 1,
            Reach::Lan if has_addresses => 4,
            Reach::Loopback | Reach::Lan => 8,
        };
        Some(Self {
            deadline: Instant::now() + Duration::from_secs(seconds),
            verdict: if has_addresses { Trouble::Unreachable } else { Trouble::NotFound },
        })
    }
}

impl Node {
    /// A peer would not have us, or we would not have it.
    pub(super) fn refused(&mut self, peer: PeerId, why: Trouble) {
        let named = self.book.contacts.iter().filter(|(_, c)| c.standing == Standing::Named);
        let named: Vec<_> = named.filter(|(_, c)| !c.shunned).map(|(peer, _)| *peer).collect();
        let Some(search) = &mut self.search else {
            return;
        };
        // Discovery turns up other tables all the time, and that is nobody's mistake.
        if why == Trouble::WrongSecret && !named.contains(&peer) {
            return;
        }
        search.verdict = why.clone();
        if why != Trouble::WrongSecret || named == [peer] {
            self.search = None;
            self.tell(Event::Trouble(why));
        }
    }

    pub(super) fn tend_search(&mut self) {
        let Some(search) = &self.search else {
            return;
        };
        let mut contacts = self.book.contacts.values();
        let is_hopeful = self.connections.values().any(|connection| connection.is_proving())
            || contacts.any(|contact| !contact.has_been_tried && !contact.dials.is_empty());
        let overtime = if is_hopeful { OVERTIME } else { Duration::ZERO };
        if self.alarm.is_due(search.deadline + overtime) {
            self.tell(Event::Trouble(search.verdict.clone()));
            self.search = None;
        }
    }
}
