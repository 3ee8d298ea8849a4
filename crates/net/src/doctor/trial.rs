//! Opening a table for a moment and connecting to it, which is the only proof that one can.

use std::{collections::HashMap, time::Duration};

use futures::StreamExt;
use libp2p::{
    PeerId,
    multiaddr::Protocol,
    swarm::{SwarmEvent, dial_opts::DialOpts},
};
use tokio::time::{Instant, sleep_until};

use super::{Checkup, Probe};
use crate::{Config, Event, Net, NetError, Reachability, address::Address};

/// Long enough for a trial table to succeed or to say why it has not.
const LONGEST_TRIAL: Duration = Duration::from_secs(30);

impl Checkup {
    /// Opens a table as `new` would, and dials it through each relay that its invite names.
    pub(super) async fn try_a_table(&mut self, config: Config) -> Result<(), NetError> {
        let has_dht = self.found.bootstrap.iter().any(|probe| probe.seen_as.is_some());
        if !has_dht && !self.found.relays.iter().any(|probe| probe.reserved) {
            return Ok(());
        }
        let mut table = Net::start(config).await?;
        let deadline = Instant::now() + LONGEST_TRIAL;
        let (mut dials, mut next_round) = (HashMap::new(), Instant::now());
        loop {
            let is_settled = self.found.trial.is_some_and(|trial| match has_dht {
                true => trial == Reachability::ByCode || trial.has_failed(),
                false => !trial.is_pending(),
            });
            let mut untried = table.invite().addresses().to_vec();
            untried.retain(|circuit| circuit.relay().is_some_and(|(id, _)| self.is_unproved(id)));
            if (is_settled && untried.is_empty()) || Instant::now() >= deadline {
                break;
            }
            tokio::select! {
                // The table may not hold its reservation yet, so a failed dial is made again.
                () = sleep_until(next_round) => {
                    next_round = Instant::now() + Duration::from_millis(500);
                    for circuit in untried {
                        let (relay, options) = (circuit.relay(), DialOpts::from(circuit));
                        let id = options.connection_id();
                        if let Some((relay, _)) = relay
                            && !dials.values().any(|other| *other == relay)
                            && self.swarm.dial(options).is_ok()
                        {
                            dials.insert(id, relay);
                        }
                    }
                }
                event = table.next() => match event {
                    Some(Event::Reachability(trial)) => self.found.trial = Some(trial),
                    Some(_) => {}
                    None => break,
                },
                event = self.swarm.select_next_some() => match event {
                    SwarmEvent::ConnectionEstablished { connection_id, .. } => {
                        if let Some(relay) = dials.remove(&connection_id) {
                            self.on_carried(relay);
                        }
                    }
                    SwarmEvent::OutgoingConnectionError { connection_id, .. } => {
                        dials.remove(&connection_id);
                    }
                    _ => {}
                },
            }
        }
        table.close().await;
        Ok(())
    }

    /// Whether a connection through this relay is still worth trying.
    fn is_unproved(&self, relay: PeerId) -> bool {
        match self.given_relay(relay) {
            Some(probe) => probe.reserved && !probe.carried,
            None => !self.found.public_relay_works,
        }
    }

    fn on_carried(&mut self, relay: PeerId) {
        self.found.public_relay_works |= self.given_relay(relay).is_none();
        self.probes_of(relay).for_each(|probe| probe.carried = true);
    }

    fn given_relay(&self, relay: PeerId) -> Option<&Probe> {
        let id = Some(Protocol::P2p(relay));
        self.found.relays.iter().find(|probe| probe.address.iter().last() == id)
    }
}
