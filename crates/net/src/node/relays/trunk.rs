//! The one connection to a relay that carries its circuits.

use libp2p::{PeerId, swarm::ConnectionId};

use super::Relays;
use crate::node::{
    connections::{Connection, Connections},
    io::NodeIo,
};

/// libp2p opens circuits on the oldest connection to a relay.
pub(super) fn trunk<'a>(
    connections: &'a Connections,
    relay: &PeerId,
) -> Option<(ConnectionId, &'a Connection)> {
    connections.iter().filter(|(_, c)| c.peer == *relay).min_by_key(|(_, c)| c.since)
}

impl Relays {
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
        let (kept, _) = trunk(connections, &peer).filter(|(_, c)| c.pinged.is_none())?;
        let spare = connections.ids(|c| c.peer == peer && c.identified.is_some());
        for id in spare.into_iter().filter(|id| *id != kept) {
            connections.hang_up(io, id);
        }
        Some(())
    }
}
