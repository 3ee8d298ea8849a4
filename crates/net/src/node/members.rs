//! Holders of the invite: whether they are alive, which connection to keep, and whom they reach.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use libp2p::{Multiaddr, PeerId, swarm::ConnectionId};

use super::{
    address_book::{AddressBook, Source},
    connections::{Connection, Connections, LostConnection},
    io::NodeIo,
};
use crate::{
    Config, Event, MAX_UNSEATED, PeerKey, Reach, Route,
    address::Address,
    identity,
    platform::Instant,
    wire::{
        budget::{Allowance, Budget},
        frame::Frame,
    },
};

const BEAT: Duration = Duration::from_secs(1);
const BEATS_PER_PING: u32 = 5;
/// A connection is closed after this many of our beats without a word.
const DEAD_AFTER: u8 = 12;
/// The beat on a connection that has gone quiet.
const NUDGE: Duration = Duration::from_millis(250);
/// A second connection stays this long: by then a dead first one has shown itself as quiet.
const OVERLAP: Duration = Duration::from_secs(4);
/// A borrowed relay cuts circuits as a matter of course, and a new one is up well within this.
const CUT_GRACE: Duration = Duration::from_secs(5);
/// A peer's subscription should follow its `Welcome` at once.
const TIME_TO_SUBSCRIBE: Duration = Duration::from_secs(10);

const PLAYER: Allowance = Allowance { per_second: 256 * 1024, burst: 2048 * 1024 };
const SPECTATOR: Allowance = Allowance { per_second: 32 * 1024, burst: 1024 * 1024 };

pub(super) struct AdmittedPeer {
    pub key: PeerKey,
    run: u64,
    pub budget: Budget,
    /// Since when our gossip has not reached it.
    unsubscribed: Option<Instant>,
    /// Whether the owner was last told `Connected`.
    announced: bool,
    /// It has no connection, and is given up at this time.
    gone_at: Option<Instant>,
    shown: Option<(Route, Option<Duration>)>,
    pub neighbours: Vec<PeerKey>,
    pub asking: usize,
    pub answering: usize,
}

/// Only a large change is reported, since small ones would make a screen flicker.
fn differs(old: Option<Duration>, new: Option<Duration>) -> bool {
    match (old, new) {
        (Some(old), Some(new)) => old.abs_diff(new) > (old / 4).max(Duration::from_millis(5)),
        _ => old.is_none() && new.is_some(),
    }
}

pub(super) struct Members {
    me: PeerKey,
    reach: Reach,
    all: HashMap<PeerId, AdmittedPeer>,
    /// Empty in a lobby.
    seats: HashSet<PeerId>,
    next_beat: Instant,
    next_nudge: Instant,
    /// Those whom our gossip reaches, as last told to the others.
    neighbours: Vec<PeerKey>,
    /// Those whom the Nostr relays reach, whether or not the swarm does.
    pub on_nostr: HashSet<PeerKey>,
}

impl Members {
    pub(super) fn new(config: &Config) -> Self {
        Self {
            me: config.key.verifying_key().to_bytes(),
            reach: config.reach,
            all: HashMap::new(),
            seats: HashSet::new(),
            next_beat: Instant::now(),
            next_nudge: Instant::now(),
            neighbours: Vec::new(),
            on_nostr: HashSet::new(),
        }
    }

    pub(super) fn me(&self) -> PeerKey {
        self.me
    }

    pub(super) fn seats(&self) -> &HashSet<PeerId> {
        &self.seats
    }

    pub(super) fn neighbours(&self) -> &[PeerKey] {
        &self.neighbours
    }

    pub(super) fn get(&self, peer: &PeerId) -> Option<&AdmittedPeer> {
        self.all.get(peer)
    }

    pub(super) fn get_mut(&mut self, peer: &PeerId) -> Option<&mut AdmittedPeer> {
        self.all.get_mut(peer)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&PeerId, &AdmittedPeer)> {
        self.all.iter()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether the swarm has reported this peer as connected, and will report its end.
    pub(super) fn is_announced(&self, key: PeerKey) -> bool {
        self.all.values().any(|member| member.key == key && member.announced)
    }

    /// Another way to this peer has been reported, so the swarm's is news when it is back.
    pub(super) fn forget_link(&mut self, key: PeerKey) {
        self.all.values_mut().filter(|it| it.key == key).for_each(|member| member.shown = None);
    }

    pub(super) fn is_being_answered(&self, peer: &PeerId) -> bool {
        self.get(peer).is_some_and(|member| member.answering > 0)
    }

    pub(super) fn has_room_for(&self, io: &NodeIo, peer: &PeerId) -> bool {
        let unseated = self.all.keys().filter(|other| !self.seats.contains(other));
        // Anyone can make new keys, so peers who have left count until their events are read.
        let has_room = unseated.count() < MAX_UNSEATED && io.inbox.lanes() < 2 * MAX_UNSEATED;
        has_room || self.seats.contains(peer) || self.all.contains_key(peer)
    }

    /// Tells the peer on one connection where the holder of `key` can be reached.
    pub(super) fn send_card(
        &self,
        io: &mut NodeIo,
        connections: &Connections,
        id: ConnectionId,
        key: PeerKey,
        mut card: Vec<Multiaddr>,
    ) {
        // On another machine, a loopback address would name that machine.
        let is_here = connections.get(id).is_some_and(|c| c.via().is_loopback());
        card.retain(|address| is_here || self.reach == Reach::Loopback || !address.is_loopback());
        if !card.is_empty() {
            connections.send(io, id, Frame::Card(key, card));
        }
    }

    fn allowance(&self, peer: &PeerId) -> Allowance {
        if self.is_spectator(peer) { SPECTATOR } else { PLAYER }
    }

    pub(super) fn is_spectator(&self, peer: &PeerId) -> bool {
        !self.seats.is_empty() && !self.seats.contains(peer)
    }

    pub(super) fn seat(&mut self, players: &[PeerKey]) {
        self.seats = players.iter().filter_map(identity::peer_id).collect();
        for (peer, member) in &self.all {
            member.budget.allow(self.allowance(peer));
        }
    }

    /// Returns whether the peer has restarted since its other connections were made.
    pub(super) fn admit(
        &mut self,
        book: &mut AddressBook,
        peer: PeerId,
        key: PeerKey,
        run: u64,
    ) -> bool {
        let allowance = self.allowance(&peer);
        let budget = book.admit(peer, allowance);
        let member = self.all.entry(peer).or_insert_with(|| AdmittedPeer {
            key,
            run,
            budget,
            unsubscribed: Some(Instant::now()),
            announced: false,
            gone_at: None,
            shown: None,
            neighbours: Vec::new(),
            asking: 0,
            answering: 0,
        });
        let has_restarted = std::mem::replace(&mut member.run, run) != run;
        if member.gone_at.take().is_some() || has_restarted {
            member.unsubscribed = Some(Instant::now());
        }
        has_restarted
    }

    pub(super) fn on_live(
        &self,
        io: &mut NodeIo,
        connections: &mut Connections,
        book: &mut AddressBook,
        id: ConnectionId,
        peer: PeerId,
        own_card: &[Multiaddr],
    ) {
        let Some(member) = self.all.get(&peer) else {
            return;
        };
        io.swarm.behaviour_mut().table.start(peer, id, member.budget.clone());
        io.swarm.behaviour_mut().carrier.start(peer, id, member.budget.clone());
        if let Some(connection) = connections.get(id) {
            book.reached(&peer, &connection.endpoint);
        }
        beat(io, connections, id);
        self.send_card(io, connections, id, self.me, own_card.to_vec());
        let others = self.all.iter().filter(|(other, _)| **other != peer);
        let cards: Vec<_> = others.map(|(other, m)| (m.key, book.card(other))).collect();
        for (key, card) in cards {
            self.send_card(io, connections, id, key, card);
        }
        connections.send(io, id, Frame::Neighbours(self.neighbours.clone()));
    }

    /// Gossip published before this would not have been sent to the peer.
    pub(super) fn on_subscribed(&mut self, io: &mut NodeIo, peer: &PeerId) {
        if let Some(member) = self.all.get_mut(peer) {
            member.unsubscribed = None;
            member.announced = true;
            io.tell_owner(Event::Connected(member.key));
            io.alarm.ring();
        }
    }

    /// Accounts for the admitted connections that have ended since this was last called.
    pub(super) fn note_losses(&mut self, io: &NodeIo, connections: &mut Connections) {
        for LostConnection { connection, was_last } in connections.take_lost() {
            self.on_connection_lost(io, &connection, was_last);
        }
    }

    fn on_connection_lost(&mut self, io: &NodeIo, lost: &Connection, was_last: bool) {
        let Some(member) = self.all.get_mut(&lost.peer) else {
            return;
        };
        if was_last {
            let is_cut = lost.route() == Route::Relayed && lost.is_live() && !lost.is_parting();
            let mut grace = Duration::ZERO;
            if is_cut {
                tracing::info!(peer = %lost.peer, "a circuit was cut");
                grace = CUT_GRACE.min(BEAT * DEAD_AFTER.saturating_sub(lost.silence).into());
            }
            member.gone_at = Some(Instant::now() + grace);
            member.unsubscribed = Some(Instant::now());
        } else if member.unsubscribed.is_none() {
            // Whatever was on its way over that connection is lost.
            io.tell_owner(Event::Connected(member.key));
        }
    }

    pub(super) fn on_frame(
        &mut self,
        io: &mut NodeIo,
        connections: &mut Connections,
        book: &mut AddressBook,
        id: ConnectionId,
        frame: Frame,
    ) {
        let Some(connection) = connections.get_mut(id) else {
            return;
        };
        let was_quiet = !connection.is_lively();
        connection.silence = 0;
        let peer = connection.peer;
        let Some(member) = self.all.get_mut(&peer) else {
            return;
        };
        if was_quiet {
            io.alarm.ring();
            // Others may have said things meanwhile, to a peer that they took for gone.
            if member.unsubscribed.is_none() {
                io.tell_owner(Event::Connected(member.key));
            }
        }
        match frame {
            Frame::Ping => connections.send(io, id, Frame::Pong),
            Frame::Pong => {
                let rtt = connection.pinged.take().map(|sent| sent.elapsed());
                connection.rtt = rtt.filter(|_| !was_quiet).or(connection.rtt);
                io.alarm.ring();
            }
            Frame::Neighbours(keys) => member.neighbours = keys,
            Frame::Card(key, card) if key == member.key => {
                if book.learn(peer, card, Source::Itself) {
                    for other in connections.ids(|c| c.is_live() && c.peer != peer) {
                        self.send_card(io, connections, other, key, book.card(&peer));
                    }
                    io.alarm.ring();
                }
            }
            Frame::Card(key, card) => {
                if let Some(other) = identity::peer_id(&key) {
                    io.alarm.is_ringing |= book.learn(other, card, Source::Member);
                }
            }
            Frame::Beat | Frame::Hello(_) | Frame::Welcome | Frame::Bye(_) => {}
        }
    }

    pub(super) fn tend(&mut self, io: &mut NodeIo, connections: &mut Connections) {
        // A process that is this far behind has not read the others' beats either, and redialling
        // them would only add to its work.
        let is_behind = io.alarm.now > self.next_beat + BEAT / 2;
        if io.alarm.every(&mut self.next_beat, BEAT) {
            for connection in connections.values_mut().filter(|c| c.is_live()) {
                connection.silence += u8::from(!is_behind);
            }
            connections.hang_up_all(io, |c| c.silence >= DEAD_AFTER);
            for id in connections.ids(|c| c.is_live()) {
                beat(io, connections, id);
            }
        }
        // QUIC resends ever more rarely in an outage, but sends anything new while its window lasts,
        // and the first packet to get through brings the rest.
        let quiet = connections.ids(Connection::is_quiet);
        if !quiet.is_empty() && io.alarm.every(&mut self.next_nudge, NUDGE) {
            for id in quiet {
                connections.send(io, id, Frame::Beat);
            }
        }
        for peer in self.all.keys().copied().collect::<Vec<_>>() {
            self.keep_one_connection(io, connections, &peer);
            self.note_losses(io, connections);
            self.report(io, connections, &peer);
        }

        let reached = self.all.iter().filter(|(peer, member)| {
            member.unsubscribed.is_none() && connections.best_to(peer).is_some()
        });
        let mut neighbours: Vec<_> = reached.map(|(_, member)| member.key).collect();
        neighbours.sort_unstable();
        if neighbours != self.neighbours {
            for id in connections.ids(|c| c.is_live()) {
                connections.send(io, id, Frame::Neighbours(neighbours.clone()));
            }
            self.neighbours = neighbours;
        }
    }

    /// Gossip takes whichever connection is free, dead or not, so extra ones must go. Either side
    /// drops a quiet one; between lively ones the lower key chooses, or each might close another.
    fn keep_one_connection(&self, io: &mut NodeIo, connections: &mut Connections, peer: &PeerId) {
        let (Some((best, _)), Some(member)) = (connections.best_to(peer), self.all.get(peer))
        else {
            return;
        };
        let live = connections.ids(|c| c.peer == *peer && c.is_live());
        let newest = live.iter().filter_map(|id| connections.get(*id)).map(|c| c.since).max();
        let is_choosing = live.len() > 1
            && self.me < member.key
            && newest.is_some_and(|since| io.alarm.is_due(since + OVERLAP));
        let is_deaf =
            member.unsubscribed.is_some_and(|since| io.alarm.is_due(since + TIME_TO_SUBSCRIBE));
        for id in live {
            if is_deaf
                || (id != best
                    && (is_choosing || connections.get(id).is_some_and(Connection::is_quiet)))
            {
                connections.hang_up(io, id);
            }
        }
    }

    fn report(&mut self, io: &mut NodeIo, connections: &Connections, peer: &PeerId) {
        let link = connections.best_to(peer).map(|(_, link)| (link.route(), link.rtt));
        let Some(member) = self.all.get_mut(peer) else {
            return;
        };
        if member.gone_at.is_some_and(|at| io.alarm.is_due(at)) {
            if member.announced && !self.on_nostr.contains(&member.key) {
                io.tell_owner(Event::Disconnected(member.key));
            }
            self.all.remove(peer);
        } else if let Some((route, rtt)) = link.filter(|_| member.announced)
            && member.shown.is_none_or(|(old, old_rtt)| old != route || differs(old_rtt, rtt))
        {
            member.shown = link;
            io.tell_owner(Event::Link { peer: member.key, route, rtt });
        }
    }
}

fn beat(io: &mut NodeIo, connections: &mut Connections, id: ConnectionId) {
    let Some(connection) = connections.get_mut(id) else {
        return;
    };
    // The first measurement shares the wire with the handshake, so the second comes soon.
    let wants_rtt = connection.beats == 1 || connection.beats % BEATS_PER_PING == 0;
    connection.beats = connection.beats.wrapping_add(1);
    if wants_rtt && connection.pinged.is_none() {
        connection.pinged = Some(Instant::now());
        connections.send(io, id, Frame::Ping);
    } else {
        connections.send(io, id, Frame::Beat);
    }
}
