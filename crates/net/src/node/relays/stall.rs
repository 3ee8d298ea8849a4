//! Replacing a connection to a relay that has stalled.
//!
//! After an outage, TCP and QUIC may take seconds to send again, and every circuit waits with them.
//! When a router takes another address, they never do. A relay has no heartbeat, so it is asked only
//! when some player falls silent.

use std::time::Duration;

use libp2p::{PeerId, core::transport::PortUse, swarm::ConnectionId};

use crate::{
    address::Address,
    node::{
        Node,
        admission::Connection,
        dialing::{PROBE, start_dial},
    },
    wire::frame::Frame,
};

/// How long a relay has to answer a knock, and how often it is knocked on.
const KNOCK: Duration = Duration::from_secs(1);

impl Connection {
    fn is_circuit_through(&self, relay: &PeerId) -> bool {
        self.via().relay().is_some_and(|(id, _)| id == *relay)
    }
}

impl Node {
    /// libp2p opens circuits on the oldest connection to a relay.
    fn carrier(&self, relay: &PeerId) -> Option<(ConnectionId, &Connection)> {
        let all = self.connections.iter().filter(|(_, c)| c.peer == *relay);
        all.min_by_key(|(_, c)| c.since).map(|(id, c)| (*id, c))
    }

    pub(super) fn tend_carrier(&mut self, peer: PeerId) -> Option<()> {
        let (id, &Connection { pinged, .. }) = self.carrier(&peer)?;
        let mut all = self.connections.values();
        let is_in_doubt = all.clone().any(Connection::is_quiet)
            && !all.any(|c| c.is_lively() && c.is_circuit_through(&peer));
        let (relay, carrier) = (self.relays.all.get_mut(&peer)?, self.connections.get_mut(&id)?);
        let Some(knocked) = pinged else {
            if is_in_doubt && self.alarm.every(&mut relay.next_probe, KNOCK) {
                // No relay speaks our protocol, and its refusal is all the answer that we need.
                carrier.pinged = Some(self.alarm.now);
                self.send(id, Frame::Ping);
            }
            return None;
        };
        // Ever more rarely, in case the relay is only busy.
        if self.alarm.every(&mut relay.next_probe, PROBE.max(knocked.elapsed() / 16)) {
            // The stalled connection still holds our TCP port.
            let port = if carrier.via().is_quic() { PortUse::Reuse } else { PortUse::New };
            let address = vec![carrier.via().clone()];
            relay.dials.extend(start_dial(&mut self.swarm, peer, address, port));
        }
        Some(())
    }

    /// The old connection lives. A probe that got through now would make the relay close it.
    pub(in crate::node) fn on_knock_answered(&mut self, id: ConnectionId) {
        if let Some(carrier) = self.connections.get_mut(&id)
            && carrier.pinged.take().is_some()
        {
            self.dials.call_off(carrier.via());
        }
    }

    /// If a relay's old connection still has not answered, everything that hung on it starts afresh.
    pub(in crate::node) fn on_relay_reached(&mut self, peer: PeerId) -> Option<()> {
        self.carrier(&peer)?.1.pinged.filter(|knocked| knocked.elapsed() >= KNOCK)?;
        tracing::info!(relay = %peer, "replacing a stalled connection");
        for id in self.ids(|c| c.peer == peer || c.is_circuit_through(&peer)) {
            self.hang_up(id);
        }
        Some(())
    }
}
