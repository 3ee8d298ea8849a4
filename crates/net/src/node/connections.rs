//! Every open connection, how far it has come, and hanging up.

use std::{collections::BTreeMap, time::Duration};

use libp2p::{Multiaddr, PeerId, core::ConnectedPoint, swarm::ConnectionId};

use super::io::NodeIo;
use crate::{
    Route,
    address::Address,
    platform::{Instant, TabSockets},
    wire::{
        frame::{Frame, Parting},
        meter::Admitted,
    },
};

/// Silence is counted in our own heartbeats, so that a stall of this process condemns nobody.
const QUIET_AFTER: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ConnectionStage {
    /// Has proved nothing yet.
    Stranger,
    /// Does not speak our protocol: a relay, a DHT node, or someone listing open tables.
    Foreign,
    Refused,
    /// We have accepted its proof.
    Admitted,
    /// Each side has accepted the other's proof.
    Live,
}

pub(super) struct Connection {
    pub peer: PeerId,
    pub endpoint: ConnectedPoint,
    pub since: Instant,
    pub stage: ConnectionStage,
    /// The peer is a tab, by its WebSocket or by a data channel.
    pub is_tab: bool,
    /// The `Bye` to send, and when.
    pub bye: Option<(Instant, Parting)>,
    pub close_at: Option<Instant>,
    /// When the peer told us what address it sees us at.
    pub identified: Option<Instant>,
    /// Our beats since we last heard anything.
    pub silence: u8,
    pub beats: u32,
    pub pinged: Option<Instant>,
    pub rtt: Option<Duration>,
}

impl Connection {
    pub(super) fn new(peer: PeerId, endpoint: ConnectedPoint, stage: ConnectionStage) -> Self {
        Self {
            peer,
            endpoint,
            since: Instant::now(),
            stage,
            is_tab: false,
            bye: None,
            close_at: None,
            identified: None,
            silence: 0,
            beats: 0,
            pinged: None,
            rtt: None,
        }
    }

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

    pub(super) fn is_circuit_through(&self, relay: &PeerId) -> bool {
        self.via().relay().is_some_and(|(id, _)| id == *relay)
    }

    pub(super) fn is_admitted(&self) -> bool {
        matches!(self.stage, ConnectionStage::Admitted | ConnectionStage::Live)
    }

    pub(super) fn is_proving(&self) -> bool {
        matches!(self.stage, ConnectionStage::Stranger | ConnectionStage::Admitted)
    }

    pub(super) fn is_parting(&self) -> bool {
        self.bye.is_some() || self.close_at.is_some()
    }

    pub(super) fn is_live(&self) -> bool {
        self.stage == ConnectionStage::Live
    }

    /// Live, and heard from within the last few beats.
    pub(super) fn is_lively(&self) -> bool {
        self.is_live() && self.silence < QUIET_AFTER
    }

    pub(super) fn is_quiet(&self) -> bool {
        self.is_live() && !self.is_lively()
    }
}

/// An admitted connection that has ended.
pub(super) struct LostConnection {
    pub connection: Connection,
    /// Whether its peer had no other at that moment.
    pub was_last: bool,
}

pub(super) struct Connections {
    open: BTreeMap<ConnectionId, Connection>,
    admitted: Admitted,
    tabs: TabSockets,
    lost: Vec<LostConnection>,
}

impl Connections {
    pub(super) fn new(admitted: Admitted, tabs: TabSockets) -> Self {
        Self { open: BTreeMap::new(), admitted, tabs, lost: Vec::new() }
    }

    pub(super) fn insert(&mut self, id: ConnectionId, mut connection: Connection) {
        connection.is_tab = self.tabs.contains(connection.endpoint.get_remote_address());
        self.open.insert(id, connection);
    }

    pub(super) fn get(&self, id: ConnectionId) -> Option<&Connection> {
        self.open.get(&id)
    }

    pub(super) fn get_mut(&mut self, id: ConnectionId) -> Option<&mut Connection> {
        self.open.get_mut(&id)
    }

    /// In the order in which they were begun.
    pub(super) fn iter(&self) -> impl Iterator<Item = (ConnectionId, &Connection)> + Clone {
        self.open.iter().map(|(id, connection)| (*id, connection))
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Connection> + Clone {
        self.open.values()
    }

    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut Connection> {
        self.open.values_mut()
    }

    pub(super) fn ids(&self, wanted: impl Fn(&Connection) -> bool) -> Vec<ConnectionId> {
        self.iter().filter(|(_, connection)| wanted(connection)).map(|(id, _)| id).collect()
    }

    /// Of the lively connections to a peer: direct before relayed, then the oldest.
    pub(super) fn best_to(&self, peer: &PeerId) -> Option<(ConnectionId, &Connection)> {
        let lively = self.iter().filter(|(_, c)| c.peer == *peer && c.is_lively());
        lively.min_by_key(|(_, c)| (c.route(), c.since))
    }

    /// Lifts a stranger's cap on traffic, and lets the peer use the table's protocols.
    pub(super) fn admit(&mut self, io: &mut NodeIo, id: ConnectionId) {
        debug_assert!(self.get(id).is_none_or(Connection::is_admitted), "it has proved the invite");
        if let Some(Connection { peer, endpoint, is_tab, .. }) = self.get(id) {
            self.admitted.addresses().insert(endpoint.get_remote_address().clone());
            io.swarm.behaviour_mut().table.open(*peer, id, endpoint.clone());
            if *is_tab {
                io.swarm.behaviour_mut().carrier.open(*peer, id, endpoint.clone());
            }
        }
    }

    pub(super) fn send(&self, io: &mut NodeIo, id: ConnectionId, frame: Frame) {
        if let Some(connection) = self.get(id) {
            io.swarm.behaviour_mut().streams.send(connection.peer, id, frame);
        }
    }

    pub(super) fn hang_up(&mut self, io: &mut NodeIo, id: ConnectionId) {
        io.swarm.close_connection(id);
        io.swarm.behaviour_mut().table.shut(id);
        io.swarm.behaviour_mut().carrier.shut(id);
        io.alarm.ring();
        self.forget(id);
    }

    pub(super) fn hang_up_all(&mut self, io: &mut NodeIo, doomed: impl Fn(&Connection) -> bool) {
        for id in self.ids(doomed) {
            self.hang_up(io, id);
        }
    }

    pub(super) fn forget(&mut self, id: ConnectionId) {
        let Some(connection) = self.open.remove(&id).filter(Connection::is_admitted) else {
            return;
        };
        let mut admitted = self.open.values().filter(|other| other.is_admitted());
        // Circuits from one peer share an address.
        let address = connection.endpoint.get_remote_address();
        if !admitted.clone().any(|other| other.endpoint.get_remote_address() == address) {
            self.admitted.addresses().remove(address);
        }
        let was_last = !admitted.any(|other| other.peer == connection.peer);
        self.lost.push(LostConnection { connection, was_last });
    }

    /// The admitted connections that have ended since this was last called.
    pub(super) fn take_lost(&mut self) -> Vec<LostConnection> {
        std::mem::take(&mut self.lost)
    }
}
