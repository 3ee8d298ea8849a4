//! The address book: everyone who may be at this table, and where.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use libp2p::{Multiaddr, PeerId, core::ConnectedPoint, swarm::ConnectionId};

use crate::{
    Reach,
    address::Address,
    identity,
    platform::Instant,
    wire::budget::{Allowance, Budget},
};

/// Contacts of each standing that hearsay may add, so that neither kind crowds out the other.
const MAX_CONTACTS: usize = 64;
const MAX_ADDRESSES: usize = 16;
/// When two peers hear of each other at once, the higher one waits this long to be dialled.
pub(super) const HEAD_START: Duration = Duration::from_millis(300);
/// The same for a circuit, which takes longer. Two at once would start two hole punches with
/// opposite roles, and over TCP those spoil each other.
pub(super) const CIRCUIT_HEAD_START: Duration = Duration::from_secs(2);

/// Who gave us an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// An invite, or an earlier run.
    Invite,
    /// The peer, over an admitted connection.
    Itself,
    /// Another holder of the invite.
    Member,
    /// mDNS, a rendezvous point or the DHT, none of which is trusted.
    Discovery,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// May be at any table, or none.
    Found,
    /// Holds the invite, or so a member says.
    Member,
    /// Named by an invite, or seated: never forgotten.
    Named,
}

/// The kinds of address, each dialled apart so that one that hangs does not hold up another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AddressKind {
    Tcp,
    Quic,
    Circuit,
}

impl AddressKind {
    pub(super) fn of(address: &Multiaddr) -> Self {
        if address.is_circuit() {
            Self::Circuit
        } else if address.is_quic() {
            Self::Quic
        } else {
            Self::Tcp
        }
    }
}

pub(super) struct Contact {
    pub standing: Standing,
    /// The addresses that the peer gave us itself. What others say cannot displace them.
    card: Vec<Multiaddr>,
    /// Newest first.
    hearsay: Vec<Multiaddr>,
    /// The direct address at which we last reached it.
    pub last_good: Option<Multiaddr>,
    /// Whether the last connection was ours, which makes us the first to try again.
    pub we_dialled: bool,
    pub has_been_in: bool,
    /// Not at this table. Only a new address gives it another chance.
    pub shunned: bool,
    /// Since when we have had no lively connection, or no news.
    pub absent_since: Option<Instant>,
    pub next_dial: Instant,
    /// Until then, opening a circuit is left to the peer.
    pub circuits_after: Instant,
    /// Extra circuits opened for the sake of a hole punch.
    pub repunches: u8,
    pub next_probe: Instant,
    /// Until when to probe: its connection fell silent instead of closing.
    pub probe_until: Option<Instant>,
    pub dials: Vec<(ConnectionId, AddressKind)>,
    /// Whether some dial has come to an end, good or bad.
    pub has_been_tried: bool,
    /// It is kept between connections, so that reconnecting does not clear a debt.
    budget: Option<Budget>,
}

impl Contact {
    pub(super) fn addresses(&self) -> Vec<Multiaddr> {
        let mut all = Vec::new();
        for address in self.last_good.iter().chain(&self.card).chain(&self.hearsay) {
            if !all.contains(address) {
                all.push(address.clone());
            }
        }
        all
    }
}

pub(super) struct AddressBook {
    me: PeerId,
    reach: Reach,
    pub contacts: HashMap<PeerId, Contact>,
}

impl AddressBook {
    pub(super) fn new(me: PeerId, reach: Reach) -> Self {
        Self { me, reach, contacts: HashMap::new() }
    }

    fn entry(&mut self, peer: PeerId, standing: Standing) -> &mut Contact {
        let now = Instant::now();
        let contact = self.contacts.entry(peer).or_insert_with(|| Contact {
            standing,
            card: Vec::new(),
            hearsay: Vec::new(),
            last_good: None,
            we_dialled: false,
            has_been_in: false,
            shunned: false,
            absent_since: Some(now),
            next_dial: now + HEAD_START,
            circuits_after: now,
            repunches: 0,
            next_probe: now,
            probe_until: None,
            dials: Vec::new(),
            has_been_tried: false,
            budget: None,
        });
        contact.standing = contact.standing.max(standing);
        contact
    }

    /// For addresses that end in their peer's id.
    pub(super) fn learn_all(&mut self, addresses: &[Multiaddr], source: Source) {
        for (peer, address) in addresses.iter().rev().filter_map(Address::split_peer) {
            self.learn(peer, vec![address], source);
        }
    }

    /// Returns whether there was news.
    pub(super) fn learn(
        &mut self,
        peer: PeerId,
        addresses: Vec<Multiaddr>,
        source: Source,
    ) -> bool {
        let standing = match source {
            Source::Invite => Standing::Named,
            Source::Itself | Source::Member => Standing::Member,
            Source::Discovery => Standing::Found,
        };

        let usable = addresses.iter().map(Address::bare).filter(|a| a.is_dialable(self.reach));
        let addresses: Vec<_> = usable.take(MAX_ADDRESSES).collect();
        let is_new = !self.contacts.contains_key(&peer);
        if is_new {
            let alike = self.contacts.values().filter(|other| other.standing == standing);
            let can_play = peer != self.me && identity::peer_key(&peer).is_some();
            if addresses.is_empty() || alike.count() >= MAX_CONTACTS || !can_play {
                return false;
            }
        }
        let goes_first = source == Source::Invite || self.me < peer;
        let contact = self.entry(peer, standing);
        if is_new && (!goes_first || source == Source::Discovery) {
            contact.circuits_after += CIRCUIT_HEAD_START;
        }
        let known = contact.addresses();
        let fresh: Vec<_> = addresses.iter().filter(|a| !known.contains(a)).cloned().collect();
        let mut is_news = !fresh.is_empty();
        if is_news {
            let now = Instant::now();
            contact.shunned = false;
            contact.absent_since = contact.absent_since.map(|_| now);
            contact.next_dial =
                contact.next_dial.min(if goes_first { now } else { now + HEAD_START });
        }
        if source == Source::Itself {
            is_news = contact.card != addresses;
            contact.card = addresses;
            contact.hearsay.clear();
        } else {
            contact.hearsay.splice(..0, fresh);
            contact.hearsay.truncate(MAX_ADDRESSES);
        }
        is_news
    }

    pub(super) fn card(&self, peer: &PeerId) -> Vec<Multiaddr> {
        self.contacts.get(peer).map(|contact| contact.card.clone()).unwrap_or_default()
    }

    pub(super) fn seat(&mut self, players: &HashSet<PeerId>) {
        let me = self.me;
        for &player in players.iter().filter(|player| **player != me) {
            self.entry(player, Standing::Named).shunned = false;
        }
    }

    pub(super) fn admit(&mut self, peer: PeerId, allowance: Allowance) -> Budget {
        // Anyone can make new keys, so the number of absent members needs a limit.
        let absent = self.contacts.iter().filter(|(_, c)| c.standing == Standing::Member);
        let absent: Vec<_> =
            absent.filter_map(|(peer, c)| Some((c.absent_since?, *peer))).collect();
        if let Some((_, oldest)) = absent.iter().min().filter(|_| absent.len() >= MAX_CONTACTS) {
            self.contacts.remove(oldest);
        }
        let contact = self.entry(peer, Standing::Member);
        let budget = contact.budget.get_or_insert_with(|| Budget::new(allowance));
        budget.allow(allowance);
        budget.clone()
    }

    pub(super) fn reached(&mut self, peer: &PeerId, endpoint: &ConnectedPoint) {
        let address = Some(endpoint.get_remote_address()).filter(|it| !it.is_data_channel());
        let contact = self.entry(*peer, Standing::Member);
        contact.has_been_in = true;
        contact.shunned = false;
        contact.we_dialled = endpoint.is_dialer();
        if endpoint.is_dialer() && !endpoint.is_relayed() {
            contact.last_good = address.map(Address::bare);
        }
    }

    /// It said goodbye, so it will do the dialling if it comes back.
    pub(super) fn left(&mut self, peer: &PeerId) {
        if let Some(contact) = self.contacts.get_mut(peer) {
            contact.we_dialled = false;
            contact.shunned |= contact.standing != Standing::Named;
        }
    }

    pub(super) fn on_dial_ended(&mut self, peer: &PeerId, id: ConnectionId) {
        if let Some(contact) = self.contacts.get_mut(peer) {
            contact.dials.retain(|(other, _)| *other != id);
            contact.has_been_tried = true;
        }
    }

    pub(super) fn shun(&mut self, peer: &PeerId) {
        if let Some(contact) = self.contacts.get_mut(peer) {
            contact.shunned = true;
        }
    }

    /// Our own way out has changed, so every absent peer is worth a try now.
    pub(super) fn hurry(&mut self) {
        for (peer, contact) in &mut self.contacts {
            let waits = contact.standing != Standing::Named && *peer < self.me;
            let at = Instant::now() + if waits { HEAD_START } else { Duration::ZERO };
            contact.next_dial = contact.next_dial.min(at);
            // The peer cannot know that we are back, so we open the circuit.
            if contact.has_been_in {
                contact.circuits_after = at;
            }
        }
    }
}
