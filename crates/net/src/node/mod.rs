//! The task that owns the swarm.
//!
//! Events change the state here, and [`Node::tend`] then does whatever that state calls for.
//! Gossip and requests bypass it, so a move costs one hop and nothing more.

mod admission;
mod behaviour;
mod book;
mod dialing;
mod discovery;
mod members;
mod own;
mod relays;
mod search;
mod traffic;

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use futures::{StreamExt, future::OptionFuture};
use libp2p::{
    Multiaddr, PeerId, Swarm,
    swarm::{ConnectionId, SwarmEvent},
};
use tokio::{
    sync::{mpsc, watch},
    task::JoinHandle,
    time::{Instant, sleep_until},
};

use crate::{
    Config, Event, Invite, Listing, NetError, PeerKey, Reach, Reply, Ticket,
    address::Address,
    identity,
    inbox::Inbox,
    invite::Secret,
    listen::Ports,
    wire::{guard::Dials, meter::Admitted},
};
use admission::Connection;
use behaviour::{Behaviour, BehaviourEvent};
use book::{Book, Source};
use discovery::Discovery;
use members::Member;
use own::Own;
use relays::Relays;
use search::Search;

/// The longest that hanging up may take.
const CLOSING_TIME: Duration = Duration::from_secs(2);

pub(crate) enum Traffic {
    Publish(Vec<u8>),
    PassOn(Ticket),
    Ask(PeerKey, Vec<u8>),
    Answer(Reply, Vec<u8>),
}

pub(crate) enum Order {
    Seat(Vec<PeerKey>),
    Dial(Vec<Multiaddr>),
    Advertise(Option<Listing>),
}

/// When the node must next look around. Asking about a time also sets the alarm for it.
struct Alarm {
    now: Instant,
    at: Instant,
}

impl Alarm {
    fn is_due(&mut self, time: Instant) -> bool {
        if time > self.now {
            self.at = self.at.min(time);
        }
        time <= self.now
    }

    /// Whether `timer` has run out; if so, it starts again.
    fn every(&mut self, timer: &mut Instant, period: Duration) -> bool {
        let is_due = self.is_due(*timer);
        if is_due {
            *timer = self.now + period;
            self.is_due(*timer);
        }
        is_due
    }
}

pub(crate) struct Node {
    swarm: Swarm<Behaviour>,
    inbox: Arc<Inbox>,
    alarm: Alarm,
    /// Something has changed since the last `tend`.
    stirred: bool,
    closing: Option<Instant>,

    me: PeerKey,
    reach: Reach,
    version: u16,
    run: u64,
    table: Invite,
    stretched: Option<Secret>,
    stretching: Option<JoinHandle<Secret>>,

    connections: BTreeMap<ConnectionId, Connection>,
    admitted: Admitted,
    dials: Dials,
    members: HashMap<PeerId, Member>,
    seats: HashSet<PeerId>,
    next_beat: Instant,
    next_nudge: Instant,
    /// As last told to the others.
    neighbours: Vec<PeerKey>,

    book: Book,
    own: Own,
    relays: Relays,
    discovery: Discovery,
    search: Option<Search>,
}

impl Node {
    pub(crate) async fn start(
        config: Config,
        inbox: Arc<Inbox>,
    ) -> Result<(Box<Self>, watch::Receiver<Invite>), NetError> {
        let relays = Relays::new(&config)?;
        let key = identity::keypair(&config.key);
        let (admitted, dials) = (Admitted::default(), Dials::default());
        let mut swarm = behaviour::swarm(
            &key,
            config.reach,
            relays.any_named(),
            admitted.clone(),
            dials.clone(),
        )?;
        let discovery = Discovery::new(&config)?;
        let saved = config.saved.clone().unwrap_or_default();
        let ports = Ports { reach: config.reach, asked: &config.listen, earlier: &saved.listen };
        let (bound, early_events) = ports.listen(&mut swarm).await?;

        let now = Instant::now();
        let (own, invite) = Own::new(&config, bound);
        let mut node = Box::new(Self {
            book: Book::new(*swarm.local_peer_id(), config.reach),
            swarm,
            inbox,
            alarm: Alarm { now, at: now },
            stirred: true,
            closing: None,
            me: config.key.verifying_key().to_bytes(),
            reach: config.reach,
            version: config.protocol_version,
            run: rand::random(),
            table: config.invite.bare(),
            stretched: None,
            stretching: None,
            connections: BTreeMap::new(),
            admitted,
            dials,
            members: HashMap::new(),
            seats: HashSet::new(),
            next_beat: now,
            next_nudge: now,
            neighbours: Vec::new(),
            own,
            search: Search::new(&config, relays.any_named()),
            relays,
            discovery,
        });
        node.book.learn_all(&saved.peers, Source::Invite);
        node.book.learn_all(config.invite.addresses(), Source::Invite);
        if node.reach != Reach::Loopback {
            node.stretched();
        }
        for event in early_events {
            node.on_swarm(event);
        }
        node.tend_own();
        Ok((node, invite))
    }

    pub(crate) async fn run(
        mut self: Box<Self>,
        mut traffic: mpsc::Receiver<Traffic>,
        mut orders: mpsc::Receiver<Order>,
    ) {
        let mut alarm = Box::pin(sleep_until(self.alarm.at));
        loop {
            if self.stirred {
                self.tend();
                alarm.as_mut().reset(self.alarm.at);
                let is_late = |deadline| self.alarm.now >= deadline;
                let is_alone = self.swarm.connected_peers().next().is_none();
                if self.closing.is_some_and(|deadline| is_alone || is_late(deadline)) {
                    return;
                }
            }
            tokio::select! {
                event = self.swarm.select_next_some() => {
                    self.on_swarm(event);
                    // The swarm can stay ready for long, and the game shares this thread.
                    tokio::task::coop::consume_budget().await;
                }
                Some(traffic) = traffic.recv() => self.on_traffic(traffic),
                order = orders.recv(), if self.closing.is_none() => {
                    // What was said before an order goes out before the order takes effect.
                    while let Ok(traffic) = traffic.try_recv() {
                        self.on_traffic(traffic);
                    }
                    self.on_order(order);
                }
                Some(secret) = OptionFuture::from(self.stretching.as_mut()) => {
                    self.stretching = None;
                    self.stretched = secret.ok();
                    self.stirred = true;
                }
                () = &mut alarm => self.stirred = true,
            }
        }
    }

    /// The stretched secret. The first call starts the work, on another thread.
    fn stretched(&mut self) -> Option<Secret> {
        if self.stretched.is_none() && self.stretching.is_none() {
            let table = self.table.clone();
            self.stretching = Some(tokio::task::spawn_blocking(move || Secret::stretched(&table)));
        }
        self.stretched
    }

    fn tell(&self, event: Event) {
        self.inbox.push(event);
    }

    fn tend(&mut self) {
        let now = Instant::now();
        self.alarm = Alarm { now, at: now + Duration::from_secs(60) };
        self.tend_connections();
        match self.closing {
            Some(deadline) => drop(self.alarm.is_due(deadline)),
            None => {
                self.tend_members();
                self.tend_relays();
                self.tend_dials();
                self.tend_discovery();
                self.tend_own();
                self.tend_search();
            }
        }
        self.stirred = false;
    }

    /// `None` means that the owner is done.
    fn on_order(&mut self, order: Option<Order>) {
        self.stirred = true;
        match order {
            Some(Order::Seat(players)) => self.seat(&players),
            Some(Order::Dial(addresses)) => self.book.learn_all(&addresses, Source::Invite),
            Some(Order::Advertise(listing)) => self.discovery.listing = listing,
            None => {
                self.closing = Some(Instant::now() + CLOSING_TIME);
                self.say_goodbye();
            }
        }
    }

    fn on_swarm(&mut self, event: SwarmEvent<BehaviourEvent>) {
        match event {
            // These stir the node only when they need to.
            SwarmEvent::Behaviour(BehaviourEvent::Table(event)) => return self.on_table(event),
            SwarmEvent::Behaviour(BehaviourEvent::Links((id, heard))) => {
                return self.on_link(id, heard);
            }
            SwarmEvent::Behaviour(BehaviourEvent::Listings(event)) => {
                return self.on_listing(event);
            }
            SwarmEvent::IncomingConnection { .. } | SwarmEvent::IncomingConnectionError { .. } => {
                return;
            }

            SwarmEvent::Behaviour(BehaviourEvent::Multicast(event)) => self.on_multicast(event),
            SwarmEvent::Behaviour(BehaviourEvent::Relaying(event)) => self.on_relaying(event),
            SwarmEvent::Behaviour(BehaviourEvent::Internet(event)) => self.on_internet(event),
            SwarmEvent::ConnectionEstablished { peer_id, connection_id, endpoint, .. } => {
                tracing::debug!(peer = %peer_id, id = %connection_id, ?endpoint, "connected");
                self.on_dial_ended(&peer_id, connection_id);
                self.on_connection(peer_id, connection_id, endpoint);
            }
            SwarmEvent::ConnectionClosed { connection_id, cause, .. } => {
                tracing::debug!(id = %connection_id, ?cause, "closed");
                self.forget(connection_id);
            }
            SwarmEvent::OutgoingConnectionError { peer_id: Some(peer), connection_id, error } => {
                tracing::debug!(%peer, %error, "dial failed");
                self.on_dial_ended(&peer, connection_id);
            }
            SwarmEvent::ListenerClosed { listener_id, reason, .. } => {
                tracing::debug!(?reason, "listener closed");
                self.on_listener_closed(listener_id);
            }
            SwarmEvent::ExpiredListenAddr { address, .. } if !address.is_circuit() => {
                self.on_address_lost(&address);
            }
            SwarmEvent::NewListenAddr { address, .. } if !address.is_circuit() => {
                self.book.hurry();
                self.relays.hurry();
            }
            SwarmEvent::ExternalAddrConfirmed { .. } => self.discovery.announce_again(),
            _ => {}
        }
        self.stirred = true;
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.inbox.close();
    }
}
