//! A connection's life: proving the invite both ways, and hanging up.

use std::time::Duration;

use libp2p::{Multiaddr, PeerId, core::ConnectedPoint, swarm::ConnectionId};
use tokio::time::Instant;

use super::Node;
use crate::{
    PeerKey, Reach, Route, Trouble,
    address::Address,
    identity,
    invite::Secret,
    wire::{
        frame::{Frame, Hello, Parting},
        guard::most_crowded,
        link::Heard,
    },
};

/// Inbound connections that have not proved the invite.
const MAX_STRANGERS: usize = 32;
/// Holders of the invite beside the seated players.
const MAX_UNSEATED: usize = 24;
/// Admitted connections to one peer. More than one is a passing state.
const MAX_PER_PEER: usize = 4;
const TIME_TO_PROVE: Duration = Duration::from_secs(10);
/// Gossip and frames travel on different streams; this lets the former finish first.
const LINGER: Duration = Duration::from_millis(25);
/// How long a peer gets to act on a `Bye`.
const TIME_TO_GO: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// Has proved nothing yet.
    Stranger,
    /// Does not speak our protocol: a relay, a DHT node, or someone listing open tables.
    Foreign,
    Refused,
    /// We have accepted its proof.
    Admitted,
    /// And it has accepted ours.
    Live,
}

pub(super) struct Connection {
    pub peer: PeerId,
    pub endpoint: ConnectedPoint,
    pub since: Instant,
    pub stage: Stage,
    greeted: bool,
    hello: Option<Hello>,
    welcomed: bool,
    /// A `Bye` that came before we could check the `Hello`.
    told: Option<Parting>,
    /// The `Bye` to send, and when.
    bye: Option<(Instant, Parting)>,
    close_at: Option<Instant>,
    /// When the peer told us what address it sees us at.
    pub identified: Option<Instant>,
    /// Our beats since we last heard anything.
    pub silence: u8,
    pub beats: u32,
    pub pinged: Option<Instant>,
    pub rtt: Option<Duration>,
}

impl Connection {
    pub(super) fn route(&self) -> Route {
        if self.endpoint.is_relayed() { Route::Relayed } else { Route::Direct }
    }

    /// The next hop: the peer, or its relay.
    pub(super) fn via(&self) -> &Multiaddr {
        match &self.endpoint {
            ConnectedPoint::Listener { local_addr, .. } if local_addr.is_circuit() => local_addr,
            endpoint => endpoint.get_remote_address(),
        }
    }

    pub(super) fn is_admitted(&self) -> bool {
        matches!(self.stage, Stage::Admitted | Stage::Live)
    }

    pub(super) fn is_proving(&self) -> bool {
        matches!(self.stage, Stage::Stranger | Stage::Admitted)
    }

    pub(super) fn is_parting(&self) -> bool {
        self.bye.is_some() || self.close_at.is_some()
    }
}

impl Node {
    pub(super) fn on_connection(
        &mut self,
        peer: PeerId,
        id: ConnectionId,
        endpoint: ConnectedPoint,
    ) {
        let is_inbound = endpoint.is_listener();
        let is_relay = self.relays.contains(&peer);
        if is_relay {
            self.on_relay_reached(peer);
        }
        let can_play = !is_relay && identity::peer_key(&peer).is_some();
        let connection = Connection {
            peer,
            endpoint,
            since: Instant::now(),
            stage: if can_play { Stage::Stranger } else { Stage::Foreign },
            greeted: false,
            hello: None,
            welcomed: false,
            told: None,
            bye: None,
            close_at: None,
            identified: None,
            silence: 0,
            beats: 0,
            pinged: None,
            rtt: None,
        };
        self.connections.insert(id, connection);
        if self.closing.is_some() {
            self.hang_up(id);
        } else if is_inbound {
            self.make_room();
        }
    }

    fn make_room(&mut self) {
        let strangers =
            self.connections.iter().filter(|(_, c)| c.endpoint.is_listener() && !c.is_admitted());
        let (players, mut strangers): (Vec<_>, Vec<_>) =
            strangers.partition(|(_, c)| self.seats.contains(&c.peer));
        // Seated players wait in a room of their own, which strangers cannot fill.
        if players.len() > MAX_STRANGERS {
            strangers = players;
        }
        let sources: Vec<_> = strangers.iter().map(|(_, c)| c.via().source()).collect();
        if strangers.len() > MAX_STRANGERS
            && let Some(at) = most_crowded(&sources)
        {
            self.hang_up(*strangers[at].0);
        }
    }

    pub(super) fn send(&mut self, id: ConnectionId, frame: Frame) {
        if let Some(connection) = self.connections.get(&id) {
            self.swarm.behaviour_mut().links.send(connection.peer, id, frame);
        }
    }

    pub(super) fn ids(&self, wanted: impl Fn(&Connection) -> bool) -> Vec<ConnectionId> {
        let chosen = self.connections.iter().filter(|(_, connection)| wanted(connection));
        chosen.map(|(id, _)| *id).collect()
    }

    pub(super) fn on_link(&mut self, id: ConnectionId, heard: Heard) {
        let Some(connection) = self.connections.get_mut(&id) else {
            return;
        };
        let peer = connection.peer;
        match (heard, connection.stage) {
            (Heard::Frame(Frame::Bye(why)), _) => return self.on_bye(id, peer, why),
            (Heard::Foreign, Stage::Foreign) => self.on_knock_answered(id),
            (_, Stage::Foreign | Stage::Refused) => return,
            (Heard::Frame(frame), Stage::Live) => return self.on_frame(id, frame),
            (Heard::Frame(Frame::Hello(hello)), Stage::Stranger) => connection.hello = Some(hello),
            (Heard::Frame(Frame::Welcome), _) => connection.welcomed = true,
            (Heard::Foreign, Stage::Stranger) => {
                connection.stage = Stage::Foreign;
                self.book.shun(&peer);
            }
            // The peer is about to close it, or we are.
            (Heard::Broken, _) if connection.is_parting() => {}
            _ => self.hang_up(id),
        }
        self.stirred = true;
        self.advance(id);
    }

    fn on_bye(&mut self, id: ConnectionId, peer: PeerId, why: Parting) {
        let Some(connection) = self.connections.get_mut(&id) else {
            return;
        };
        self.stirred = true;
        if connection.stage == Stage::Stranger && connection.hello.is_some() {
            // Its `Hello` is waiting for the stretch, and will say whether to believe it.
            connection.told = Some(why);
            return;
        }
        connection.close_at = Some(Instant::now() + LINGER);
        if connection.is_admitted() {
            self.book.left(&peer);
            self.on_turned_away(peer, why);
        }
    }

    /// Only a holder of the invite is believed.
    fn on_turned_away(&mut self, peer: PeerId, why: Parting) {
        if why == Parting::Full {
            self.refused(peer, Trouble::Full);
        }
    }

    fn secret(&mut self, stretched: bool) -> Option<Secret> {
        if stretched { self.stretched() } else { Some(Secret::plain(&self.table)) }
    }

    /// Takes whichever steps of the handshake are possible now.
    fn advance(&mut self, id: ConnectionId) -> Option<()> {
        let connection = self.connections.get(&id).filter(|c| c.is_proving())?;
        let (peer, greeted, hello) = (connection.peer, connection.greeted, connection.hello);
        let key = identity::peer_key(&peer)?;
        if !greeted {
            let stretched = self.reach != Reach::Loopback;
            let proof = self.secret(stretched)?.proof(&self.me, &key);
            self.connections.get_mut(&id)?.greeted = true;
            self.send(
                id,
                Frame::Hello(Hello { version: self.version, run: self.run, stretched, proof }),
            );
        }
        if self.connections.get(&id)?.stage == Stage::Stranger {
            let hello = hello?;
            let holds_invite = self.secret(hello.stretched)?.accepts(&hello.proof, &key, &self.me);
            self.judge(id, peer, key, hello, holds_invite);
        }
        let connection = self.connections.get_mut(&id)?;
        if connection.stage == Stage::Admitted && connection.welcomed {
            connection.stage = Stage::Live;
            self.on_live(id, peer);
        }
        Some(())
    }

    fn judge(
        &mut self,
        id: ConnectionId,
        peer: PeerId,
        key: PeerKey,
        hello: Hello,
        holds_invite: bool,
    ) {
        let refusal = if !holds_invite || hello.version != self.version {
            let trouble = if holds_invite { Trouble::OtherVersion } else { Trouble::WrongSecret };
            self.refused(peer, trouble);
            self.book.shun(&peer);
            Some(Parting::Mismatch)
        } else {
            (!self.has_room_for(&peer)).then_some(Parting::Full)
        };
        let Some(connection) = self.connections.get_mut(&id) else {
            return;
        };
        if let Some(why) = connection.told {
            self.hang_up(id);
            if refusal.is_none() {
                self.on_turned_away(peer, why);
            }
        } else if let Some(why) = refusal {
            tracing::debug!(%peer, ?why, "refused");
            connection.stage = Stage::Refused;
            connection.bye = Some((self.alarm.now, why));
        } else {
            connection.stage = Stage::Admitted;
            let endpoint = connection.endpoint.clone();
            // Its dead connections must go first, or they would swallow our subscription.
            let has_restarted = self.admit(peer, key, hello.run);
            let older = self.ids(|c| c.peer == peer && c.is_admitted());
            let excess = older.len().saturating_sub(MAX_PER_PEER);
            for (place, old) in older.into_iter().filter(|old| *old != id).enumerate() {
                if has_restarted || place < excess {
                    self.hang_up(old);
                }
            }
            self.admitted.addresses().insert(endpoint.get_remote_address().clone());
            self.swarm.behaviour_mut().table.open(peer, id, endpoint);
            self.send(id, Frame::Welcome);
        }
    }

    fn has_room_for(&self, peer: &PeerId) -> bool {
        let unseated = self.members.keys().filter(|other| !self.seats.contains(other));
        // Keys are free, so the unread events of those who have gone count too.
        let has_room = unseated.count() < MAX_UNSEATED && self.inbox.lanes() < 2 * MAX_UNSEATED;
        has_room || self.seats.contains(peer) || self.members.contains_key(peer)
    }

    /// Says goodbye on each connection, once what is queued for it has left.
    pub(super) fn say_goodbye(&mut self) {
        for id in self.ids(|_| true) {
            match self.connections.get_mut(&id) {
                Some(connection) if connection.is_admitted() => {
                    connection.bye = Some((Instant::now() + LINGER, Parting::Leaving));
                }
                // Circuits may still need a connection to a relay.
                Some(connection) if self.relays.contains(&connection.peer) => {}
                _ => self.hang_up(id),
            }
        }
    }

    pub(super) fn hang_up(&mut self, id: ConnectionId) {
        self.swarm.close_connection(id);
        self.swarm.behaviour_mut().table.shut(id);
        self.forget(id);
    }

    pub(super) fn forget(&mut self, id: ConnectionId) {
        self.stirred = true;
        if let Some(connection) = self.connections.remove(&id).filter(Connection::is_admitted) {
            // Circuits from one peer share an address.
            let address = connection.endpoint.get_remote_address();
            if self
                .ids(|c| c.is_admitted() && c.endpoint.get_remote_address() == address)
                .is_empty()
            {
                self.admitted.addresses().remove(address);
            }
            self.on_link_lost(&connection);
        }
    }

    pub(super) fn tend_connections(&mut self) {
        for id in self.ids(|_| true) {
            self.advance(id);
            let Some(connection) = self.connections.get_mut(&id) else {
                continue;
            };
            let is_answering = self.members.get(&connection.peer).is_some_and(|m| m.answering > 0);
            if let Some((at, why)) = connection.bye
                && self.alarm.is_due(at)
                && (!is_answering || self.alarm.is_due(at + TIME_TO_GO))
            {
                connection.bye = None;
                connection.close_at.get_or_insert(self.alarm.now + TIME_TO_GO);
                self.swarm.behaviour_mut().links.send(connection.peer, id, Frame::Bye(why));
            }
            // What we dialled for its own sake stays until it idles out.
            let is_wanted = connection.stage == Stage::Foreign && connection.endpoint.is_dialer();
            let must_prove = connection.stage != Stage::Live && !is_wanted;
            let deadline = must_prove.then_some(connection.since + TIME_TO_PROVE);
            if [deadline, connection.close_at].into_iter().flatten().any(|at| self.alarm.is_due(at))
            {
                self.hang_up(id);
            }
        }
        if self.closing.is_some() && !self.connections.values().any(Connection::is_admitted) {
            for id in self.ids(|_| true) {
                self.hang_up(id);
            }
        }
    }
}
