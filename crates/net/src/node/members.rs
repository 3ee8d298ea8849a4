//! Holders of the invite: whether they are alive, which connection to keep, and whom they reach.

use std::time::Duration;

use libp2p::{PeerId, swarm::ConnectionId};
use tokio::time::Instant;

use super::{
    Node,
    admission::{Connection, Stage},
    book::Source,
};
use crate::{
    Event, PeerKey, Route, identity,
    wire::{
        budget::{Allowance, Budget},
        frame::Frame,
    },
};

const BEAT: Duration = Duration::from_secs(1);
const BEATS_PER_PING: u32 = 5;
/// Silence is counted in our own beats, so that a stall of this process condemns nobody.
const QUIET_AFTER: u8 = 3;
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

pub(super) struct Member {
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

impl Connection {
    pub(super) fn is_lively(&self) -> bool {
        self.stage == Stage::Live && self.silence < QUIET_AFTER
    }

    pub(super) fn is_quiet(&self) -> bool {
        self.stage == Stage::Live && !self.is_lively()
    }
}

/// Small changes would only make a screen flicker.
fn differs(old: Option<Duration>, new: Option<Duration>) -> bool {
    match (old, new) {
        (Some(old), Some(new)) => old.abs_diff(new) > (old / 4).max(Duration::from_millis(5)),
        _ => old.is_none() && new.is_some(),
    }
}

impl Node {
    fn allowance(&self, peer: &PeerId) -> Allowance {
        if self.is_spectator(peer) { SPECTATOR } else { PLAYER }
    }

    pub(super) fn is_spectator(&self, peer: &PeerId) -> bool {
        !self.seats.is_empty() && !self.seats.contains(peer)
    }

    pub(super) fn seat(&mut self, players: &[PeerKey]) {
        self.seats = players.iter().filter_map(identity::peer_id).collect();
        self.book.seat(&self.seats);
        for (peer, member) in &self.members {
            member.budget.allow(self.allowance(peer));
        }
    }

    /// Returns whether the peer has restarted since its other connections were made.
    pub(super) fn admit(&mut self, peer: PeerId, key: PeerKey, run: u64) -> bool {
        let allowance = self.allowance(&peer);
        let budget = self.book.admit(peer, allowance);
        let member = self.members.entry(peer).or_insert_with(|| Member {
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

    pub(super) fn on_live(&mut self, id: ConnectionId, peer: PeerId) {
        let Some(member) = self.members.get(&peer) else {
            return;
        };
        self.search = None;
        self.swarm.behaviour_mut().table.start(peer, id, member.budget.clone());
        if let Some(connection) = self.connections.get(&id) {
            self.book.reached(&peer, &connection.endpoint);
        }
        self.beat(id);
        self.send_card(id, self.me, self.own.card.clone());
        let others = self.members.iter().filter(|(other, _)| **other != peer);
        let cards: Vec<_> = others.map(|(other, m)| (m.key, self.book.card(other))).collect();
        for (key, card) in cards {
            self.send_card(id, key, card);
        }
        self.send(id, Frame::Neighbours(self.neighbours.clone()));
    }

    /// Gossip published before this would not have been sent to the peer.
    pub(super) fn on_subscribed(&mut self, peer: &PeerId) {
        if let Some(member) = self.members.get_mut(peer) {
            member.unsubscribed = None;
            member.announced = true;
            self.inbox.push(Event::Connected(member.key));
            self.stirred = true;
        }
    }

    pub(super) fn on_link_lost(&mut self, lost: &Connection) {
        let has_another = self.connections.values().any(|c| c.peer == lost.peer && c.is_admitted());
        let Some(member) = self.members.get_mut(&lost.peer) else {
            return;
        };
        if !has_another {
            let is_cut =
                lost.route() == Route::Relayed && lost.stage == Stage::Live && !lost.is_parting();
            let mut grace = Duration::ZERO;
            if is_cut {
                tracing::info!(peer = %lost.peer, "a circuit was cut");
                grace = CUT_GRACE.min(BEAT * DEAD_AFTER.saturating_sub(lost.silence).into());
            }
            member.gone_at = Some(Instant::now() + grace);
            member.unsubscribed = Some(Instant::now());
        } else if member.unsubscribed.is_none() {
            // Whatever was on its way over that connection is lost.
            self.inbox.push(Event::Connected(member.key));
        }
    }

    pub(super) fn on_frame(&mut self, id: ConnectionId, frame: Frame) {
        let Some(connection) = self.connections.get_mut(&id) else {
            return;
        };
        let was_quiet = !connection.is_lively();
        connection.silence = 0;
        let peer = connection.peer;
        let Some(member) = self.members.get_mut(&peer) else {
            return;
        };
        if was_quiet {
            self.stirred = true;
            // Others may have said things meanwhile, to a peer that they took for gone.
            if member.unsubscribed.is_none() {
                self.inbox.push(Event::Connected(member.key));
            }
        }
        match frame {
            Frame::Ping => self.send(id, Frame::Pong),
            Frame::Pong => {
                let rtt = connection.pinged.take().map(|sent| sent.elapsed());
                connection.rtt = rtt.filter(|_| !was_quiet).or(connection.rtt);
                self.stirred = true;
            }
            Frame::Neighbours(keys) => member.neighbours = keys,
            Frame::Card(key, card) if key == member.key => {
                if self.book.learn(peer, card, Source::Itself) {
                    for other in self.ids(|c| c.stage == Stage::Live && c.peer != peer) {
                        self.send_card(other, key, self.book.card(&peer));
                    }
                    self.stirred = true;
                }
            }
            Frame::Card(key, card) => {
                if let Some(other) = identity::peer_id(&key) {
                    self.stirred |= self.book.learn(other, card, Source::Member);
                }
            }
            Frame::Beat | Frame::Hello(_) | Frame::Welcome | Frame::Bye(_) => {}
        }
    }

    fn beat(&mut self, id: ConnectionId) {
        let Some(connection) = self.connections.get_mut(&id) else {
            return;
        };
        // The first measurement shares the wire with the handshake, so the second comes soon.
        let wants_rtt = connection.beats == 1 || connection.beats % BEATS_PER_PING == 0;
        connection.beats = connection.beats.wrapping_add(1);
        if wants_rtt && connection.pinged.is_none() {
            connection.pinged = Some(Instant::now());
            self.send(id, Frame::Ping);
        } else {
            self.send(id, Frame::Beat);
        }
    }

    pub(super) fn tend_members(&mut self) {
        // A process that is this far behind has not read the others' beats either, and redialling
        // them would only add to its work.
        let is_behind = self.alarm.now > self.next_beat + BEAT / 2;
        if self.alarm.every(&mut self.next_beat, BEAT) {
            for connection in self.connections.values_mut().filter(|c| c.stage == Stage::Live) {
                connection.silence += u8::from(!is_behind);
            }
            for id in self.ids(|c| c.silence >= DEAD_AFTER) {
                self.hang_up(id);
            }
            for id in self.ids(|c| c.stage == Stage::Live) {
                self.beat(id);
            }
        }
        // QUIC resends ever more rarely in an outage, but sends anything new while its window lasts,
        // and the first packet to get through brings the rest.
        let quiet = self.ids(Connection::is_quiet);
        if !quiet.is_empty() && self.alarm.every(&mut self.next_nudge, NUDGE) {
            for id in quiet {
                self.send(id, Frame::Beat);
            }
        }
        for peer in self.members.keys().copied().collect::<Vec<_>>() {
            self.keep_one_connection(&peer);
            self.report(&peer);
        }

        let reached = self.members.iter().filter(|(peer, member)| {
            member.unsubscribed.is_none() && self.best_link(peer).is_some()
        });
        let mut neighbours: Vec<_> = reached.map(|(_, member)| member.key).collect();
        neighbours.sort_unstable();
        if neighbours != self.neighbours {
            for id in self.ids(|c| c.stage == Stage::Live) {
                self.send(id, Frame::Neighbours(neighbours.clone()));
            }
            self.neighbours = neighbours;
        }
    }

    /// Direct before relayed, then the oldest.
    pub(super) fn best_link(&self, peer: &PeerId) -> Option<(ConnectionId, &Connection)> {
        let lively = self.connections.iter().filter(|(_, c)| c.peer == *peer && c.is_lively());
        lively.min_by_key(|(_, c)| (c.route(), c.since)).map(|(id, c)| (*id, c))
    }

    /// Gossip takes whichever connection is free, dead or not, so extra ones must go. Either side
    /// drops a quiet one; between lively ones the lower key chooses, or each might close another.
    fn keep_one_connection(&mut self, peer: &PeerId) {
        let (Some((best, _)), Some(member)) = (self.best_link(peer), self.members.get(peer)) else {
            return;
        };
        let links = self.ids(|c| c.peer == *peer && c.stage == Stage::Live);
        let newest = links.iter().map(|id| self.connections[id].since).max();
        let is_choosing = links.len() > 1
            && self.me < member.key
            && newest.is_some_and(|since| self.alarm.is_due(since + OVERLAP));
        let is_deaf =
            member.unsubscribed.is_some_and(|since| self.alarm.is_due(since + TIME_TO_SUBSCRIBE));
        for id in links {
            if is_deaf || (id != best && (is_choosing || !self.connections[&id].is_lively())) {
                self.hang_up(id);
            }
        }
    }

    fn report(&mut self, peer: &PeerId) {
        let link = self.best_link(peer).map(|(_, link)| (link.route(), link.rtt));
        let Some(member) = self.members.get_mut(peer) else {
            return;
        };
        if member.gone_at.is_some_and(|at| self.alarm.is_due(at)) {
            if member.announced {
                self.inbox.push(Event::Disconnected(member.key));
            }
            self.members.remove(peer);
        } else if let Some((route, rtt)) = link.filter(|_| member.announced)
            && member.shown.is_none_or(|(old, old_rtt)| old != route || differs(old_rtt, rtt))
        {
            member.shown = link;
            self.inbox.push(Event::Link { peer: member.key, route, rtt });
        }
    }
}
