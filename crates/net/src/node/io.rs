//! What every part of the node acts through: the swarm, the owner's inbox, and the alarm.

use std::sync::Arc;

use libp2p::{
    Multiaddr, PeerId, Swarm,
    core::transport::PortUse,
    swarm::{
        ConnectionId,
        dial_opts::{DialOpts, PeerCondition},
    },
};

use super::behaviour::Behaviour;
use crate::{Event, alarm::Alarm, inbox::Inbox, platform};

pub(super) struct NodeIo {
    pub swarm: Swarm<Behaviour>,
    pub inbox: Arc<Inbox>,
    pub alarm: Alarm,
}

impl NodeIo {
    pub(super) fn tell_owner(&self, event: Event) {
        self.inbox.push(event);
    }

    /// Starts a dial, whatever other dials and connections there are.
    pub(super) fn start_dial(
        &mut self,
        peer: PeerId,
        addresses: Vec<Multiaddr>,
        port: PortUse,
    ) -> Option<ConnectionId> {
        let addresses = addresses.into_iter().filter_map(platform::for_dialing).collect();
        let options = DialOpts::peer_id(peer).addresses(addresses).condition(PeerCondition::Always);
        let options = match port {
            PortUse::New => options.allocate_new_port().build(),
            PortUse::Reuse => options.build(),
        };
        let id = options.connection_id();
        self.swarm.dial(options).ok().map(|()| id)
    }
}

impl Drop for NodeIo {
    fn drop(&mut self) {
        self.inbox.close();
    }
}
