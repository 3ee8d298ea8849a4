//! Our own addresses, as they go to the table, into the invite and to disk.

use libp2p::{Multiaddr, PeerId, multiaddr::Protocol, swarm::ConnectionId};
use tokio::sync::watch;

use super::{Node, admission::Stage, book::Standing};
use crate::{
    Config, Event, Invite, PeerKey, Reach, Saved,
    address::{self, Address},
    wire::frame::Frame,
};

/// A machine with many interfaces offers this many of its IPv4 addresses.
const HOSTS: usize = 3;
/// Other players that a resumed seat adds to its invite.
const OTHERS_IN_INVITE: usize = 2;

pub(super) struct Own {
    /// What we tell the table.
    pub card: Vec<Multiaddr>,
    invite: watch::Sender<Invite>,
    bound: Vec<Multiaddr>,
    saved: Option<Saved>,
    is_resumed: bool,
}

impl Own {
    pub(super) fn new(config: &Config, bound: Vec<Multiaddr>) -> (Self, watch::Receiver<Invite>) {
        let (invite, receiver) = watch::channel(config.invite.bare());
        let is_resumed = config.saved.is_some();
        (Self { card: Vec::new(), invite, bound, saved: None, is_resumed }, receiver)
    }
}

fn at(peer: PeerId, addresses: Vec<Multiaddr>) -> impl Iterator<Item = Multiaddr> {
    addresses.into_iter().map(move |address| address.with(Protocol::P2p(peer)))
}

impl Node {
    pub(super) fn send_card(&mut self, id: ConnectionId, key: PeerKey, mut card: Vec<Multiaddr>) {
        // On another machine, a loopback address would name that machine.
        let is_here = self.connections.get(&id).is_some_and(|c| c.via().is_loopback());
        card.retain(|address| is_here || self.reach == Reach::Loopback || !address.is_loopback());
        if !card.is_empty() {
            self.send(id, Frame::Card(key, card));
        }
    }

    pub(super) fn tend_own(&mut self) {
        let known = self.swarm.listeners().chain(self.swarm.external_addresses());
        let known =
            known.filter(|address| !address.is_circuit() && address.is_dialable(self.reach));
        let direct: Vec<_> = known.map(Address::bare).collect();
        let mut card = address::best(direct.clone(), HOSTS);
        card.extend(self.relays.circuits());
        self.refresh_invite(card.clone());

        // For bots and guests on this machine, which may reach nothing else.
        let local =
            direct.into_iter().filter(|a| a.is_loopback() && a.ip().is_some_and(|ip| ip.is_ipv4()));
        let local: Vec<_> = local.filter(|address| !card.contains(address)).collect();
        card.extend(address::best(local, 1));
        if card != self.own.card {
            for id in self.ids(|connection| connection.stage == Stage::Live) {
                self.send_card(id, self.me, card.clone());
            }
            self.own.card = card;
        }
        self.refresh_saved();
    }

    /// Those worth finding again, in a steady order.
    fn fellows(&self) -> Vec<(PeerId, Vec<Multiaddr>)> {
        let fellows = self.book.contacts.iter().filter(|(peer, contact)| {
            let is_known = contact.standing == Standing::Named || contact.has_been_in;
            self.seats.contains(peer) || (self.seats.is_empty() && is_known && !contact.shunned)
        });
        let mut fellows: Vec<_> =
            fellows.map(|(peer, contact)| (*peer, contact.addresses())).collect();
        for (_, addresses) in &mut fellows {
            addresses.sort_by_key(Multiaddr::to_vec);
        }
        fellows.sort_by_key(|(peer, _)| *peer);
        fellows
    }

    fn refresh_invite(&mut self, own: Vec<Multiaddr>) {
        let is_local = own.iter().all(Address::is_loopback);
        let mut addresses: Vec<_> = at(*self.swarm.local_peer_id(), own).collect();
        if self.own.is_resumed {
            let present =
                self.fellows().into_iter().filter(|(peer, _)| self.members.contains_key(peer));
            let theirs = present.map(|(peer, mut all)| {
                all.retain(|address| is_local || !address.is_loopback());
                (peer, address::best(all, 1))
            });
            for (peer, best) in theirs.filter(|(_, best)| !best.is_empty()).take(OTHERS_IN_INVITE) {
                addresses.extend(at(peer, best));
            }
        }
        let invite = self.table.clone().with_addresses(addresses);
        if self.own.invite.borrow().addresses() != invite.addresses() {
            self.own.invite.send_replace(invite);
            // The first invite is there when `start` returns.
            if self.own.saved.is_some() {
                self.tell(Event::InviteChanged);
            }
        }
    }

    fn refresh_saved(&mut self) {
        let saved = Saved {
            listen: self.own.bound.clone(),
            relays: self.relays.named(),
            peers: self.fellows().into_iter().flat_map(|(peer, all)| at(peer, all)).collect(),
        };
        if self.own.saved.as_ref() != Some(&saved) {
            self.tell(Event::Save(saved.clone()));
            self.own.saved = Some(saved);
        }
    }
}
