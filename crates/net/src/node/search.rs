//! Telling a newcomer why it has not got in.

use std::time::Duration;

use libp2p::PeerId;

use super::{
    address_book::{AddressBook, Standing},
    connections::Connections,
    io::NodeIo,
};
use crate::{Config, Event, Reach, Trouble, platform::Instant};

/// Slow handshakes are waited for, but no longer than this past the usual patience.
const OVERTIME: Duration = Duration::from_secs(15);

/// Lasts from the start until the first peer is in, or until the verdict.
pub(super) struct Search {
    /// `None` once the search is over, or if there was nobody to look for.
    deadline: Option<Instant>,
    verdict: Trouble,
}

impl Search {
    pub(super) fn new(config: &Config, has_relays: bool) -> Self {
        let has_addresses = !config.invite.addresses().is_empty();
        let is_needed = has_addresses || !(config.invite.is_new || config.saved.is_some());
        let seconds = match config.reach {
            Reach::Internet => 90,
            _ if has_relays => 15,
            Reach::Loopback if has_addresses => 1,
            Reach::Lan if has_addresses => 4,
            Reach::Loopback | Reach::Lan => 8,
        };
        Self {
            deadline: is_needed.then(|| Instant::now() + Duration::from_secs(seconds)),
            verdict: if has_addresses { Trouble::Unreachable } else { Trouble::NotFound },
        }
    }

    pub(super) fn is_on(&self) -> bool {
        self.deadline.is_some()
    }

    pub(super) fn end(&mut self) {
        self.deadline = None;
    }

    /// A peer would not have us, or we would not have it.
    pub(super) fn on_refusal(
        &mut self,
        io: &NodeIo,
        book: &AddressBook,
        peer: PeerId,
        why: Trouble,
    ) {
        let named = book.contacts.iter().filter(|(_, c)| c.standing == Standing::Named);
        let named: Vec<_> = named.filter(|(_, c)| !c.shunned).map(|(peer, _)| *peer).collect();
        // Discovery turns up other tables all the time, and that is nobody's mistake.
        if !self.is_on() || (why == Trouble::WrongSecret && !named.contains(&peer)) {
            return;
        }
        self.verdict = why.clone();
        if why != Trouble::WrongSecret || named == [peer] {
            self.end();
            io.tell_owner(Event::Trouble(why));
        }
    }

    pub(super) fn tend(&mut self, io: &mut NodeIo, connections: &Connections, book: &AddressBook) {
        let Some(deadline) = self.deadline else {
            return;
        };
        let mut contacts = book.contacts.values();
        let is_hopeful = connections.values().any(|connection| connection.is_proving())
            || contacts.any(|contact| !contact.has_been_tried && !contact.dials.is_empty());
        let overtime = if is_hopeful { OVERTIME } else { Duration::ZERO };
        if io.alarm.is_due(deadline + overtime) {
            io.tell_owner(Event::Trouble(self.verdict.clone()));
            self.end();
        }
    }
}
