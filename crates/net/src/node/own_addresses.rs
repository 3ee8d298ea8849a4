//! Our own addresses, as they go to the table, into the invite and to disk.

use libp2p::{Multiaddr, PeerId, multiaddr::Protocol};
use tokio::sync::watch;

use super::{
    address_book::{AddressBook, Standing},
    connections::{Connection, Connections},
    io::NodeIo,
    members::Members,
    relays::Relays,
};
use crate::{
    Config, Event, Invite, NostrRelay, Reach, Saved,
    address::{self, Address},
    platform,
};

/// A machine with many interfaces offers this many of its IPv4 addresses.
const HOSTS: usize = 3;
/// Other players that a resumed seat adds to its invite.
const OTHERS_IN_INVITE: usize = 2;

pub(super) struct OwnAddresses {
    reach: Reach,
    /// What we tell the table.
    card: Vec<Multiaddr>,
    invite: watch::Sender<Invite>,
    bound: Vec<Multiaddr>,
    nostr: Vec<Multiaddr>,
    saved: Option<Saved>,
    page_port: Option<u16>,
    /// A resumed seat may have moved, and a tab cannot be dialled, so their invites name others too.
    names_others: bool,
}

impl OwnAddresses {
    pub(super) fn new(
        config: &Config,
        bound: Vec<Multiaddr>,
        nostr: &[NostrRelay],
    ) -> (Self, watch::Receiver<Invite>) {
        let (invite, receiver) = watch::channel(config.invite.bare());
        let names_others = config.saved.is_some() || platform::IS_TAB;
        let page_port = config.saved.as_ref().and_then(|saved| saved.page_port);
        (
            Self {
                reach: config.reach,
                card: Vec::new(),
                invite,
                bound,
                nostr: nostr.iter().map(NostrRelay::multiaddr).collect(),
                saved: None,
                page_port,
                names_others,
            },
            receiver,
        )
    }

    pub(super) fn on_page_served(&mut self, port: u16) {
        self.page_port = Some(port);
    }

    pub(super) fn card(&self) -> &[Multiaddr] {
        &self.card
    }

    pub(super) fn tend(
        &mut self,
        io: &mut NodeIo,
        connections: &Connections,
        members: &Members,
        book: &AddressBook,
        relays: &Relays,
    ) {
        let fellows = fellows(book, members);
        let known = io.swarm.listeners().chain(io.swarm.external_addresses());
        let known =
            known.filter(|address| !address.is_circuit() && address.is_dialable(self.reach));
        let direct: Vec<_> = known.map(Address::bare).collect();
        let mut card = address::best(direct.clone(), HOSTS);
        card.extend(relays.circuits());
        self.refresh_invite(io, members, &fellows, card.clone());

        // For bots and guests on this machine, which may reach nothing else.
        let local =
            direct.into_iter().filter(|a| a.is_loopback() && a.ip().is_some_and(|ip| ip.is_ipv4()));
        let local: Vec<_> = local.filter(|address| !card.contains(address)).collect();
        card.extend(address::best(local, 1));
        if card != self.card {
            for id in connections.ids(Connection::is_live) {
                members.send_card(io, connections, id, members.me(), card.clone());
            }
            self.card = card;
        }
        self.refresh_saved(io, relays, fellows);
    }

    fn refresh_invite(
        &mut self,
        io: &NodeIo,
        members: &Members,
        fellows: &[Fellow],
        own: Vec<Multiaddr>,
    ) {
        let is_local = own.iter().all(Address::is_loopback);
        let mut addresses: Vec<_> = at(*io.swarm.local_peer_id(), own).collect();
        if self.names_others {
            let present = fellows.iter().filter(|(peer, _)| members.get(peer).is_some()).cloned();
            let theirs = present.map(|(peer, mut all)| {
                all.retain(|address| is_local || !address.is_loopback());
                (peer, address::best(all, 1))
            });
            for (peer, best) in theirs.filter(|(_, best)| !best.is_empty()).take(OTHERS_IN_INVITE) {
                addresses.extend(at(peer, best));
            }
        }
        addresses.extend(self.nostr.iter().cloned());
        let mut invite = self.invite.borrow().bare().with_addresses(addresses);
        invite.is_on_internet = self.reach == Reach::Internet;
        if self.invite.borrow().addresses() != invite.addresses() {
            self.invite.send_replace(invite);
            // The first invite is there when `start` returns.
            if self.saved.is_some() {
                io.tell_owner(Event::InviteChanged);
            }
        }
    }

    fn refresh_saved(&mut self, io: &NodeIo, relays: &Relays, fellows: Vec<Fellow>) {
        let saved = Saved {
            listen: self.bound.clone(),
            relays: relays.named(),
            page_port: self.page_port,
            peers: fellows.into_iter().flat_map(|(peer, all)| at(peer, all)).collect(),
        };
        if self.saved.as_ref() != Some(&saved) {
            io.tell_owner(Event::Save(saved.clone()));
            self.saved = Some(saved);
        }
    }
}

fn at(peer: PeerId, addresses: Vec<Multiaddr>) -> impl Iterator<Item = Multiaddr> {
    addresses.into_iter().map(move |address| address.with(Protocol::P2p(peer)))
}

/// Someone at this table who is worth finding again, with their addresses.
type Fellow = (PeerId, Vec<Multiaddr>);

/// In a steady order, so that only a real change is saved.
fn fellows(book: &AddressBook, members: &Members) -> Vec<Fellow> {
    let seats = members.seats();
    let fellows = book.contacts.iter().filter(|(peer, contact)| {
        let is_known = contact.standing == Standing::Named || contact.has_been_in;
        seats.contains(peer) || (seats.is_empty() && is_known && !contact.shunned)
    });
    let mut fellows: Vec<_> = fellows.map(|(peer, contact)| (*peer, contact.addresses())).collect();
    for (_, addresses) in &mut fellows {
        addresses.sort_by_key(Multiaddr::to_vec);
    }
    fellows.sort_by_key(|(peer, _)| *peer);
    fellows
}
