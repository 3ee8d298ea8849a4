//! Kademlia with a bound on the sockets that it opens, and on how long it waits for a dial.
//!
//! A dial to a dead node holds a socket for each TCP address until it times out, and public nodes
//! list many addresses. macOS lets a process open only 256 files.

use std::{
    collections::{HashMap, VecDeque},
    task::{Context, Poll, ready},
    time::Duration,
};

use libp2p::{
    Multiaddr, PeerId,
    core::{Endpoint, transport::PortUse},
    kad::{self, QueryInfo, store::MemoryStore},
    swarm::{
        ConnectionDenied, ConnectionId, DialError, DialFailure, FromSwarm, NetworkBehaviour,
        THandler, THandlerInEvent, THandlerOutEvent, ToSwarm, dial_opts::DialOpts,
    },
};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval};

use crate::address;

/// Dials under way at once. Each holds two sockets at most.
const MAX_DIALS: usize = 32;
/// Dials that may wait for their turn. The oldest makes way, since its walk has moved on.
const MAX_WAITING: usize = 128;
/// After this long, walks go on without a node. Its dial goes on too, in case it is only slow.
const SLOW_DIAL: Duration = Duration::from_secs(3);
/// Requests that one walk has under way, as in go-libp2p. With three, dead nodes soon take them all.
const PARALLELISM: usize = 10;
/// The longest answer, in bytes. Twenty nodes with all their addresses pass the default of 16 KiB.
const MAX_ANSWER: usize = 1024 * 1024;

pub(crate) struct BoundedKademlia {
    pub(super) inner: kad::Behaviour<MemoryStore>,
    /// Whom each dial is for, and when it began.
    dialling: HashMap<ConnectionId, (Option<PeerId>, Instant)>,
    slow_dial_check: Interval,
    waiting: VecDeque<DialOpts>,
}

impl BoundedKademlia {
    pub(in crate::platform) fn new(me: PeerId) -> Self {
        let mut config = kad::Config::new(kad::PROTOCOL_NAME);
        config
            .set_parallelism(PARALLELISM.try_into().expect("it is not zero"))
            .set_max_packet_size(MAX_ANSWER)
            .set_periodic_bootstrap_interval(None);
        let mut inner = kad::Behaviour::with_config(me, MemoryStore::new(me), config);
        inner.set_mode(Some(kad::Mode::Client));
        let mut slow_dial_check = interval(SLOW_DIAL / 15);
        slow_dial_check.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { inner, dialling: HashMap::new(), slow_dial_check, waiting: VecDeque::new() }
    }

    /// Dead nodes would otherwise fill every slot of a walk, and hold it up for ten seconds.
    fn pass_over_slow_dials(&mut self, now: Instant) {
        for (&connection_id, &(peer_id, began)) in &self.dialling {
            if began + SLOW_DIAL <= now {
                let failure = DialFailure { peer_id, error: &DialError::Aborted, connection_id };
                self.inner.on_swarm_event(FromSwarm::DialFailure(failure));
            }
        }
    }

    /// Kademlia starts a walk for every bucket when its table is small, and has no setting against
    /// that. A client that wants one key has no use for a full table.
    fn stop_filling_buckets(&mut self) {
        for mut query in self.inner.iter_queries_mut() {
            if matches!(query.info(), QueryInfo::Bootstrap { .. }) {
                query.finish();
            }
        }
    }
}

impl NetworkBehaviour for BoundedKademlia {
    type ConnectionHandler = THandler<kad::Behaviour<MemoryStore>>;
    type ToSwarm = kad::Event;

    fn poll(&mut self, cx: &mut Context<'_>) -> Poll<ToSwarm<kad::Event, THandlerInEvent<Self>>> {
        while !self.dialling.is_empty() && self.slow_dial_check.poll_tick(cx).is_ready() {
            self.pass_over_slow_dials(Instant::now());
        }
        loop {
            if self.dialling.len() < MAX_DIALS
                && let Some(opts) = self.waiting.pop_front()
            {
                self.dialling.insert(opts.connection_id(), (opts.get_peer_id(), Instant::now()));
                return Poll::Ready(ToSwarm::Dial { opts });
            }
            self.stop_filling_buckets();
            match ready!(self.inner.poll(cx)) {
                ToSwarm::Dial { opts } => self.waiting.push_back(opts),
                other => return Poll::Ready(other),
            }
            if self.waiting.len() > MAX_WAITING {
                self.waiting.pop_front();
            }
        }
    }

    fn on_swarm_event(&mut self, event: FromSwarm) {
        match event {
            FromSwarm::ConnectionEstablished(done) => self.dialling.remove(&done.connection_id),
            FromSwarm::DialFailure(failed) => self.dialling.remove(&failed.connection_id),
            _ => None,
        };
        self.inner.on_swarm_event(event);
    }

    fn handle_pending_outbound_connection(
        &mut self,
        id: ConnectionId,
        peer: Option<PeerId>,
        given: &[Multiaddr],
        role: Endpoint,
    ) -> Result<Vec<Multiaddr>, ConnectionDenied> {
        let known = self.inner.handle_pending_outbound_connection(id, peer, given, role)?;
        Ok(address::one_of_each_kind(known))
    }

    fn handle_established_inbound_connection(
        &mut self,
        id: ConnectionId,
        peer: PeerId,
        local: &Multiaddr,
        remote: &Multiaddr,
    ) -> Result<THandler<Self>, ConnectionDenied> {
        self.inner.handle_established_inbound_connection(id, peer, local, remote)
    }

    fn handle_established_outbound_connection(
        &mut self,
        id: ConnectionId,
        peer: PeerId,
        address: &Multiaddr,
        role: Endpoint,
        port: PortUse,
    ) -> Result<THandler<Self>, ConnectionDenied> {
        self.inner.handle_established_outbound_connection(id, peer, address, role, port)
    }

    fn on_connection_handler_event(
        &mut self,
        peer: PeerId,
        id: ConnectionId,
        event: THandlerOutEvent<Self>,
    ) {
        self.inner.on_connection_handler_event(peer, id, event);
    }
}

#[cfg(test)]
mod tests {
    use std::task::Waker;

    use super::*;

    /// No swarm runs here, so nothing is really dialled.
    fn dials(dht: &mut BoundedKademlia) -> Vec<ConnectionId> {
        let mut dials = Vec::new();
        while let Poll::Ready(event) = dht.poll(&mut Context::from_waker(Waker::noop())) {
            if let ToSwarm::Dial { opts } = event {
                dials.push(opts.connection_id());
            }
        }
        dials
    }

    #[tokio::test]
    async fn a_walk_goes_on_past_nodes_whose_dials_hang() {
        let mut dht = BoundedKademlia::new(PeerId::random());
        for _ in 0..PARALLELISM + 2 {
            dht.inner.add_address(&PeerId::random(), "/ip4/127.0.0.1/tcp/1".parse().unwrap());
        }
        dht.inner.get_closest_peers(PeerId::random());
        assert_eq!(dials(&mut dht).len(), PARALLELISM);
        dht.pass_over_slow_dials(Instant::now() + SLOW_DIAL);
        assert_eq!(dials(&mut dht).len(), 2);
    }

    #[tokio::test]
    async fn a_dial_past_the_limit_waits_until_another_has_ended() {
        let mut dht = BoundedKademlia::new(PeerId::random());
        for _ in 0..PARALLELISM {
            dht.inner.add_address(&PeerId::random(), "/ip4/127.0.0.1/tcp/1".parse().unwrap());
        }
        for _ in 0..6 {
            dht.inner.get_closest_peers(PeerId::random());
        }
        let started = dials(&mut dht);
        assert_eq!(started.len(), MAX_DIALS);
        let (connection_id, error) = (started[0], &DialError::Aborted);
        dht.on_swarm_event(FromSwarm::DialFailure(DialFailure {
            peer_id: None,
            error,
            connection_id,
        }));
        assert_eq!(dials(&mut dht).len(), 1);
    }
}
