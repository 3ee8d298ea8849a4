//! Telling the owner who can reach this peer.

use std::time::Duration;

use super::{io::NodeIo, relays::Relays};
use crate::{
    Event, Reach, Reachability,
    address::Address,
    platform::{DhtStatus, Instant},
};

/// How long there may be no way in from the internet before that is called a failure.
const PATIENCE: Duration = Duration::from_secs(20);

pub(super) struct Outlook {
    reach: Reach,
    told: Option<Reachability>,
    /// Since when there has been neither a relay nor a public port.
    closed_since: Option<Instant>,
}

impl Outlook {
    pub(super) fn new(reach: Reach) -> Self {
        Self { reach, told: None, closed_since: None }
    }

    pub(super) fn tend(
        &mut self,
        io: &mut NodeIo,
        relays: &Relays,
        dht: DhtStatus,
        by_nostr: Option<Reachability>,
    ) {
        let by_swarm = match (self.reach, relays.reachability_by_named(io)) {
            (Reach::Loopback, _) => Reachability::ThisMachine,
            (Reach::Lan, by_named) => by_named.unwrap_or(Reachability::ThisNetwork),
            (Reach::Internet, Some(Reachability::ThroughRelay)) if !dht.lists_us => {
                Reachability::ThroughRelay
            }
            (Reach::Internet, _) => self.on_the_internet(io, dht),
        };
        let now = better(by_swarm, by_nostr);
        if self.told.replace(now) != Some(now) {
            io.tell_owner(Event::Reachability(now));
        }
    }

    fn on_the_internet(&mut self, io: &mut NodeIo, dht: DhtStatus) -> Reachability {
        // Only a reservation, AutoNAT or UPnP makes an address an external one.
        if io.swarm.external_addresses().any(Address::is_public) {
            self.closed_since = None;
            return if dht.lists_us { Reachability::ByCode } else { Reachability::ByInvite };
        }
        let since = *self.closed_since.get_or_insert(io.alarm.now);
        match (io.alarm.is_due(since + PATIENCE), dht.answers) {
            (false, _) => Reachability::Preparing,
            (true, false) => Reachability::NoDht,
            (true, true) => Reachability::NoPublicRelay,
        }
    }
}

/// Either way in is enough.
fn better(by_swarm: Reachability, by_nostr: Option<Reachability>) -> Reachability {
    use Reachability::{ByCode, ThisMachine, ThisNetwork};
    match (by_swarm, by_nostr) {
        (ThisMachine | ByCode, _) | (_, None) => by_swarm,
        (ThisNetwork, Some(by_nostr)) => by_nostr,
        (_, Some(by_nostr)) if by_nostr.has_failed() => by_swarm,
        (_, Some(by_nostr)) if by_nostr.is_pending() && !by_swarm.has_failed() => by_swarm,
        (_, Some(by_nostr)) => by_nostr,
    }
}
