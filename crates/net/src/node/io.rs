//! What every part of the node acts through: the swarm, the owner's inbox, and the alarm.

use std::{sync::Arc, time::Duration};

use libp2p::{
    Multiaddr, PeerId, Swarm,
    core::transport::PortUse,
    swarm::{
        ConnectionId,
        dial_opts::{DialOpts, PeerCondition},
    },
};

use super::behaviour::Behaviour;
use crate::{
    Event,
    inbox::Inbox,
    platform::{self, Instant},
};

/// The node looks around this often even if nothing asks it to.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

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

/// When the node must next tend its parts. Asking about a time also sets the alarm for it.
pub(super) struct Alarm {
    /// When the latest round of tending began.
    pub now: Instant,
    pub at: Instant,
    /// Something has changed, so the next round comes at once.
    pub is_ringing: bool,
}

impl Alarm {
    pub(super) fn starting_now() -> Self {
        let now = Instant::now();
        Self { now, at: now + LONGEST_SLEEP, is_ringing: true }
    }

    pub(super) fn ring(&mut self) {
        self.is_ringing = true;
    }

    pub(super) fn is_due(&mut self, time: Instant) -> bool {
        if time > self.now {
            self.at = self.at.min(time);
        }
        time <= self.now
    }

    /// Whether `timer` has run out; if so, it starts again.
    pub(super) fn every(&mut self, timer: &mut Instant, period: Duration) -> bool {
        let is_due = self.is_due(*timer);
        if is_due {
            *timer = self.now + period;
            self.is_due(*timer);
        }
        is_due
    }
}
