//! Replacing a connection to a relay that has stalled.
//!
//! After an outage, TCP and QUIC may take seconds to send again, and every circuit waits with them.
//! When a router takes another address, they never do. A relay has no heartbeat, so it is asked only
//! when some player falls silent.

use std::time::Duration;

use libp2p::{PeerId, core::transport::PortUse, swarm::ConnectionId};

use super::{Relays, trunk::trunk};
use crate::{
    address::Address,
    node::{
        connections::{Connection, Connections},
        dialing::PROBE,
        io::NodeIo,
    },
    wire::frame::Frame,
};

/// How long a relay has to answer a knock, and how often it is knocked on.
const KNOCK: Duration = Duration::from_secs(1);

impl Relays {
    pub(super) fn watch_for_stall(
        &mut self,
        io: &mut NodeIo,
        connections: &mut Connections,
        peer: PeerId,
    ) -> Option<()> {
        let (id, &Connection { pinged, .. }) = trunk(connections, &peer)?;
        let is_in_doubt = connections.values().any(Connection::is_quiet)
            && !connections.values().any(|c| c.is_lively() && c.is_circuit_through(&peer));
        let (relay, trunk) = (self.all.get_mut(&peer)?, connections.get_mut(id)?);
        let Some(knocked) = pinged else {
            if is_in_doubt && io.alarm.every(&mut relay.next_probe, KNOCK) {
                // No relay speaks our protocol, and its refusal is all the answer that we need.
                trunk.pinged = Some(io.alarm.now);
                connections.send(io, id, Frame::Ping);
            }
            return None;
        };
        // The dials grow rarer, in case the relay is only busy.
        if io.alarm.every(&mut relay.next_probe, PROBE.max(knocked.elapsed() / 16)) {
            // The stalled connection still holds our TCP port.
            let port = if trunk.via().is_quic() { PortUse::Reuse } else { PortUse::New };
            let address = vec![trunk.via().clone()];
            relay.dials.extend(io.start_dial(peer, address, port));
        }
        Some(())
    }

    /// The old connection lives. A probe that got through now would make the relay close it.
    pub(in crate::node) fn on_knock_answered(
        &self,
        connections: &mut Connections,
        id: ConnectionId,
    ) {
        if let Some(trunk) = connections.get_mut(id)
            && trunk.pinged.take().is_some()
        {
            self.dials.call_off(trunk.via());
        }
    }
}

/// If a relay's old connection still has not answered, everything that hung on it starts afresh.
pub(in crate::node) fn replace_if_stalled(
    io: &mut NodeIo,
    connections: &mut Connections,
    peer: PeerId,
) -> Option<()> {
    trunk(connections, &peer)?.1.pinged.filter(|knocked| knocked.elapsed() >= KNOCK)?;
    tracing::info!(relay = %peer, "replacing a stalled connection");
    connections.hang_up_all(io, |c| c.peer == peer || c.is_circuit_through(&peer));
    Some(())
}
