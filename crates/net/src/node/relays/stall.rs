//! Replacing a connection to a relay that has stalled.
//!
//! After an outage, TCP and QUIC may take seconds to send again, and every circuit waits with them.
//! When a router takes another address, they never do. A relay has no heartbeat, so it is asked only
//! when some player falls silent.

use std::time::Duration;

use libp2p::{PeerId, core::transport::PortUse, swarm::ConnectionId};

use super::Relays;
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

/// libp2p opens circuits on the oldest connection to a relay.
fn carrier<'a>(
    connections: &'a Connections,
    relay: &PeerId,
) -> Option<(ConnectionId, &'a Connection)> {
    connections.iter().filter(|(_, c)| c.peer == *relay).min_by_key(|(_, c)| c.since)
}

impl Relays {
    pub(super) fn watch_for_stall(
        &mut self,
        io: &mut NodeIo,
        connections: &mut Connections,
        peer: PeerId,
    ) -> Option<()> {
        let (id, &Connection { pinged, .. }) = carrier(connections, &peer)?;
        let is_in_doubt = connections.values().any(Connection::is_quiet)
            && !connections.values().any(|c| c.is_lively() && c.is_circuit_through(&peer));
        let (relay, carrier) = (self.all.get_mut(&peer)?, connections.get_mut(id)?);
        let Some(knocked) = pinged else {
            if is_in_doubt && io.alarm.every(&mut relay.next_probe, KNOCK) {
                // No relay speaks our protocol, and its refusal is all the answer that we need.
                carrier.pinged = Some(io.alarm.now);
                connections.send(io, id, Frame::Ping);
            }
            return None;
        };
        // The dials grow rarer, in case the relay is only busy.
        if io.alarm.every(&mut relay.next_probe, PROBE.max(knocked.elapsed() / 16)) {
            // The stalled connection still holds our TCP port.
            let port = if carrier.via().is_quic() { PortUse::Reuse } else { PortUse::New };
            let address = vec![carrier.via().clone()];
            relay.dials.extend(io.start_dial(peer, address, port));
        }
        Some(())
    }

    /// go-libp2p's relay offers a circuit on whichever connection it likes, and our side refuses it
    /// on any but the one that holds the reservation. So once a second connection to a public relay
    /// has shown us our address, it goes. Our own relays, the meeting points, use the right one.
    pub(super) fn keep_one_connection(
        &self,
        io: &mut NodeIo,
        connections: &mut Connections,
        peer: PeerId,
    ) -> Option<()> {
        self.all.get(&peer).filter(|relay| relay.listener.is_some() && !relay.is_meeting_point)?;
        let (kept, _) = carrier(connections, &peer).filter(|(_, c)| c.pinged.is_none())?;
        let spare = connections.ids(|c| c.peer == peer && c.identified.is_some());
        for id in spare.into_iter().filter(|id| *id != kept) {
            connections.hang_up(io, id);
        }
        Some(())
    }

    /// The old connection lives. A probe that got through now would make the relay close it.
    pub(in crate::node) fn on_knock_answered(
        &self,
        connections: &mut Connections,
        id: ConnectionId,
    ) {
        if let Some(carrier) = connections.get_mut(id)
            && carrier.pinged.take().is_some()
        {
            self.dials.call_off(carrier.via());
        }
    }
}

/// If a relay's old connection still has not answered, everything that hung on it starts afresh.
pub(in crate::node) fn replace_if_stalled(
    io: &mut NodeIo,
    connections: &mut Connections,
    peer: PeerId,
) -> Option<()> {
    carrier(connections, &peer)?.1.pinged.filter(|knocked| knocked.elapsed() >= KNOCK)?;
    tracing::info!(relay = %peer, "replacing a stalled connection");
    connections.hang_up_all(io, |c| c.peer == peer || c.is_circuit_through(&peer));
    Some(())
}
