//! The task that owns the swarm.
//!
//! [`Node`] only routes. Each part keeps its own state, and names in its signatures the other parts
//! that it reads or changes. Events change that state, and [`Node::tend`] then lets each part do
//! what its state calls for. Gossip and requests bypass it, so a move costs one hop and no more.

mod address_book;
mod admission;
mod behaviour;
mod carriers;
mod channels;
mod connections;
mod dialing;
mod discovery;
mod io;
mod members;
mod nostr_bridge;
mod outlook;
mod own_addresses;
mod relay_witness;
mod relays;
mod search;
mod secrets;
mod traffic;

use std::{sync::Arc, time::Duration};

use futures::StreamExt;
use libp2p::{
    Multiaddr, PeerId,
    core::ConnectedPoint,
    swarm::{ConnectionId, SwarmEvent},
};
use tokio::sync::{mpsc, watch};

use crate::{
    Config, Event, Invite, Listing, NetError, PeerKey, Reply, Ticket, Trouble, WebAddress,
    address::Address,
    alarm::Alarm,
    identity,
    inbox::Inbox,
    nostr::News,
    platform::{self, ChannelNews, Instant, TabSockets, Wakeups},
    wire::{frame::Frame, guard::Dials, meter::Admitted, streams::Heard},
};
use address_book::{AddressBook, Source};
use admission::{Admission, AdmissionOutcome};
use behaviour::{BehaviourEvent, RelayingEvent};
use carriers::Carriers;
use channels::Channels;
use connections::{Connection, ConnectionStage, Connections};
#[cfg(not(target_family = "wasm"))]
pub(crate) use discovery::REGISTRATION;
use discovery::{Discovery, Need};
use io::NodeIo;
use members::Members;
use nostr_bridge::NostrBridge;
use outlook::Outlook;
use own_addresses::OwnAddresses;
use relay_witness::WitnessSearch;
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
    SeekWitness(bool),
    Dial(Vec<Multiaddr>),
    Advertise(Option<Listing>),
    PageServedOn(u16),
}

pub(crate) struct Node {
    io: NodeIo,
    connections: Connections,
    admission: Admission,
    members: Members,
    book: AddressBook,
    own: OwnAddresses,
    relays: Relays,
    carriers: Carriers,
    nostr: NostrBridge,
    channels: Channels,
    discovery: Discovery,
    search: Search,
    outlook: Outlook,
    witness: WitnessSearch,
    /// Once the owner is done: when to stop waiting for the goodbyes.
    closing: Option<Instant>,
}

impl Node {
    pub(crate) async fn start(
        config: Config,
        inbox: Arc<Inbox>,
        tabs: TabSockets,
    ) -> Result<(Box<Self>, watch::Receiver<Invite>), NetError> {
        let (admitted, dials) = (Admitted::default(), Dials::default());
        let relays = Relays::new(&config, dials.clone())?;
        let nostr = NostrBridge::new(&config)?;
        let key = identity::keypair(&config.key);
        let mut swarm = behaviour::swarm(
            &key,
            config.reach,
            relays.any_named(),
            admitted.clone(),
            dials,
            tabs.clone(),
        )?;
        let discovery = Discovery::new(&config)?;
        let (bound, early_events) = platform::bind_ports(&mut swarm, &config).await?;

        let (own, invite) = OwnAddresses::new(&config, bound, nostr.relays());
        let mut book = AddressBook::new(*swarm.local_peer_id(), config.reach);
        if let Some(saved) = &config.saved {
            book.learn_all(&saved.peers, Source::Invite);
        }
        book.learn_all(config.invite.addresses(), Source::Invite);
        let mut node = Box::new(Self {
            io: NodeIo { swarm, inbox, alarm: Alarm::starting(Instant::now()) },
            connections: Connections::new(admitted, tabs.clone()),
            admission: Admission::new(&config),
            members: Members::new(&config),
            book,
            own,
            search: Search::new(&config, relays.any_named(), !nostr.relays().is_empty()),
            relays,
            carriers: Carriers::default(),
            nostr,
            channels: Channels::new(config.key.verifying_key().to_bytes(), tabs),
            discovery,
            outlook: Outlook::new(config.reach),
            witness: WitnessSearch::new(&config.invite),
            closing: None,
        });
        for event in early_events {
            node.on_swarm(event);
        }
        node.ask_stun_servers();
        let Self { io, connections, members, book, own, relays, .. } = &mut *node;
        own.tend(io, connections, members, book, relays);
        Ok((node, invite))
    }

    pub(crate) fn relay_page(&self) -> watch::Receiver<Option<WebAddress>> {
        self.relays.page()
    }

    pub(crate) async fn run(
        mut self: Box<Self>,
        traffic: &mut mpsc::Receiver<Traffic>,
        mut orders: mpsc::Receiver<Order>,
    ) {
        let mut wake_at = self.io.alarm.at;
        let mut sleep = Box::pin(platform::sleep_until(wake_at));
        let mut wakeups = Wakeups::listen();
        loop {
            // A hidden tab's timers may fire once a minute, but what its peers send still wakes it.
            let is_overdue = platform::IS_TAB && Instant::now() >= self.io.alarm.at;
            if self.io.alarm.is_ringing || is_overdue {
                self.tend();
                if std::mem::replace(&mut wake_at, self.io.alarm.at) != wake_at {
                    sleep.set(platform::sleep_until(wake_at));
                }
                let is_late = |deadline| self.io.alarm.now >= deadline;
                let is_alone =
                    self.io.swarm.connected_peers().next().is_none() && self.nostr.has_closed();
                if self.closing.is_some_and(|deadline| is_alone || is_late(deadline)) {
                    return;
                }
            }
            tokio::select! {
                event = self.io.swarm.select_next_some() => {
                    self.on_swarm(event);
                    // The swarm can stay ready for long, and the game shares this thread.
                    platform::share_thread().await;
                }
                news = self.nostr.next() => {
                    self.on_nostr(news);
                    platform::share_thread().await;
                }
                news = self.channels.sockets.next() => self.on_channels(news),
                Some(next) = traffic.recv() => {
                    self.send(next);
                    self.send_all(traffic);
                }
                order = orders.recv(), if self.closing.is_none() => {
                    // What was said before an order goes out before the order takes effect.
                    self.send_all(traffic);
                    self.on_order(order);
                }
                () = self.admission.secrets.stretch_ends() => self.io.alarm.ring(),
                () = wakeups.next() => {
                    self.book.hurry();
                    self.relays.hurry();
                    self.nostr.post().into_iter().for_each(|post| post.hurry(Instant::now()));
                    self.ask_stun_servers();
                    self.io.alarm.ring();
                }
                () = &mut sleep => {
                    // A timer that has fired is set again, even for the same time.
                    wake_at = self.io.alarm.now;
                    self.io.alarm.ring();
                }
            }
        }
    }

    fn send(&mut self, next: Traffic) {
        traffic::send(&mut self.io, &mut self.members, &mut self.nostr, next);
    }

    /// What the owner has said in one step thus shares a letter, even one that leaves at once.
    fn send_all(&mut self, traffic: &mut mpsc::Receiver<Traffic>) {
        while let Ok(next) = traffic.try_recv() {
            self.send(next);
        }
    }

    fn on_nostr(&mut self, news: Vec<News>) {
        let Self { io, members, book, search, nostr, channels, .. } = self;
        for news in news {
            nostr.on_news(io, members, book, search, channels, news);
        }
        // The goodbye may have been taken.
        io.alarm.is_ringing |= self.closing.is_some();
    }

    /// Data channels are arranged through Nostr relays, so a table with none has no use for STUN.
    fn ask_stun_servers(&self) {
        if !self.nostr.relays().is_empty() {
            self.channels.sockets.ask_stun_servers();
        }
    }

    fn on_channels(&mut self, news: ChannelNews) {
        match (news, self.nostr.post()) {
            (ChannelNews::Send(key, signal), Some(post)) => {
                post.signal(Instant::now(), key, signal)
            }
            (ChannelNews::Send(..), None) => {}
            (ChannelNews::Judged(path), _) => self.io.tell_owner(Event::DirectPath(path)),
        }
    }

    fn tend(&mut self) {
        self.io.alarm = Alarm::starting(Instant::now());
        for id in self.connections.ids(Connection::is_proving) {
            self.advance_handshake(id);
        }
        let Self { io, connections, admission, members, book, own, relays, discovery, .. } = self;
        admission.tend(io, connections, members);
        if let Some(deadline) = self.closing {
            io.alarm.is_due(deadline);
            if !connections.values().any(Connection::is_admitted) {
                connections.hang_up_all(io, |_| true);
            }
        } else {
            members.tend(io, connections);
            if platform::IS_TAB {
                relays.adopt_from(members, book);
                self.carriers.tend(io, connections, members);
            }
            if relays.tend(io, connections) {
                book.hurry();
                discovery.look_again();
            }
            dialing::tend(io, book, connections, members, relays);
            let need = Need::of(io, connections, members, book, &self.search);
            discovery.tend(io, &mut admission.secrets, relays, need);
            own.tend(io, connections, members, book, relays);
            discovery::close_spare_dht_connections(io, connections, relays);
            self.nostr.tend(io, &mut admission.secrets, members, own.card());
            self.channels.tend(io, &self.nostr.far_tabs());
            self.outlook.tend(io, relays, discovery.dht_status(), self.nostr.reachability());
            self.witness.tend(io, relays);
            self.search.tend(
                io,
                connections,
                book,
                discovery.progress(relays),
                self.nostr.health(),
            );
        }
        members.note_losses(io, connections);
        io.alarm.is_ringing = false;
    }

    /// `None` means that the owner is done.
    fn on_order(&mut self, order: Option<Order>) {
        self.io.alarm.ring();
        match order {
            Some(Order::Seat(players)) => {
                self.members.seat(&players);
                self.book.seat(self.members.seats());
                self.nostr.post().into_iter().for_each(|post| post.seat(&players));
            }
            Some(Order::SeekWitness(is_wanted)) => self.witness.set_wanted(is_wanted),
            Some(Order::Dial(addresses)) => self.book.learn_all(&addresses, Source::Invite),
            Some(Order::Advertise(listing)) => self.discovery.advertise(listing),
            Some(Order::PageServedOn(port)) => self.own.on_page_served(port),
            None => {
                self.closing = Some(Instant::now() + CLOSING_TIME);
                self.nostr.post().into_iter().for_each(|post| post.close(Instant::now()));
                let is_relay = |peer: &PeerId| self.relays.contains(peer);
                admission::say_goodbye(&mut self.io, &mut self.connections, is_relay);
            }
        }
    }

    fn on_swarm(&mut self, event: SwarmEvent<BehaviourEvent>) {
        let Self { io, connections, members, book, relays, discovery, search, .. } = self;
        match event {
            // These ring the alarm only when they need to.
            SwarmEvent::Behaviour(BehaviourEvent::Table(event)) => {
                traffic::on_event(io, members, event);
                // A goodbye may be waiting for an answer to leave.
                io.alarm.is_ringing |= self.closing.is_some();
                return;
            }
            SwarmEvent::Behaviour(BehaviourEvent::Streams((id, heard))) => {
                return self.on_heard(id, heard);
            }
            SwarmEvent::Behaviour(BehaviourEvent::LanAndDht(event)) => {
                return discovery.on_lan_or_dht(io, connections, book, search, event);
            }
            SwarmEvent::IncomingConnection { .. } | SwarmEvent::IncomingConnectionError { .. } => {
                return;
            }

            SwarmEvent::Behaviour(BehaviourEvent::Relaying(RelayingEvent::Rendezvous(event))) => {
                discovery.on_rendezvous(*io.swarm.local_peer_id(), book, search, event);
            }
            SwarmEvent::Behaviour(BehaviourEvent::Relaying(RelayingEvent::Witness(event))) => {
                self.witness.on_event(io, &event);
            }
            SwarmEvent::Behaviour(BehaviourEvent::Relaying(event)) => {
                relays.on_event(io, connections, event);
            }
            SwarmEvent::ConnectionEstablished { peer_id, connection_id, endpoint, .. } => {
                tracing::debug!(peer = %peer_id, id = %connection_id, ?endpoint, "connected");
                self.on_dial_ended(&peer_id, connection_id);
                self.on_connection(peer_id, connection_id, endpoint);
            }
            SwarmEvent::ConnectionClosed { connection_id, cause, .. } => {
                tracing::debug!(id = %connection_id, ?cause, "closed");
                connections.forget(connection_id);
            }
            SwarmEvent::OutgoingConnectionError { peer_id: Some(peer), connection_id, error } => {
                tracing::debug!(%peer, %error, "dial failed");
                self.on_dial_ended(&peer, connection_id);
            }
            SwarmEvent::ListenerClosed { listener_id, reason, .. } => {
                tracing::debug!(?reason, "listener closed");
                relays.on_listener_closed(listener_id);
                self.carriers.on_listener_closed(listener_id);
            }
            SwarmEvent::ExpiredListenAddr { address, .. } if !address.is_circuit() => {
                relays.on_address_lost(io, connections, &address);
            }
            SwarmEvent::NewListenAddr { address, .. } if !address.is_circuit() => {
                book.hurry();
                relays.hurry();
            }
            SwarmEvent::ExternalAddrConfirmed { .. } => discovery.announce_again(),
            _ => {}
        }
        self.members.note_losses(&self.io, &mut self.connections);
        self.io.alarm.ring();
    }

    fn on_dial_ended(&mut self, peer: &PeerId, id: ConnectionId) {
        self.relays.on_dial_ended(peer, id);
        self.book.on_dial_ended(peer, id);
        self.carriers.on_dial_ended(id);
    }

    fn on_connection(&mut self, peer: PeerId, id: ConnectionId, endpoint: ConnectedPoint) {
        let Self { io, connections, members, relays, .. } = self;
        let is_inbound = endpoint.is_listener();
        let is_relay = relays.contains(&peer);
        if is_relay {
            relays::replace_if_stalled(io, connections, peer);
        }
        let can_play = !is_relay && identity::peer_key(&peer).is_some();
        let stage = if can_play { ConnectionStage::Stranger } else { ConnectionStage::Foreign };
        connections.insert(id, Connection::new(peer, endpoint, stage));
        if self.closing.is_some() {
            connections.hang_up(io, id);
        } else if is_inbound {
            admission::make_room(io, connections, members);
        }
    }

    fn on_heard(&mut self, id: ConnectionId, heard: Heard) {
        let Self { io, connections, members, book, .. } = self;
        match (heard, connections.get(id).map(|connection| connection.stage)) {
            (Heard::Foreign, Some(ConnectionStage::Foreign)) => {
                self.relays.on_knock_answered(connections, id);
                io.alarm.ring();
            }
            (Heard::Frame(frame), Some(ConnectionStage::Live))
                if !matches!(frame, Frame::Bye(_)) =>
            {
                members.on_frame(io, connections, book, id, frame);
            }
            (heard, _) => {
                self.admission.on_heard(io, connections, id, heard);
                self.advance_handshake(id);
            }
        }
    }

    /// Takes a handshake as far as it can go, and tells the other parts what came of it.
    fn advance_handshake(&mut self, id: ConnectionId) {
        let Self { io, connections, admission, members, book, search, .. } = self;
        admission.advance(io, connections, members, book, id);
        members.note_losses(io, connections);
        for outcome in admission.take_outcomes() {
            match outcome {
                AdmissionOutcome::Live(id, peer) => {
                    search.end();
                    members.on_live(io, connections, book, id, peer, self.own.card());
                }
                AdmissionOutcome::OtherTable(peer) => {
                    search.on_refusal(io, book, peer, Trouble::WrongSecret);
                    book.shun(&peer);
                }
                AdmissionOutcome::OtherVersion { peer, is_newer } => {
                    search.on_other_version(io, is_newer);
                    book.shun(&peer);
                }
                AdmissionOutcome::Foreign(peer) => book.shun(&peer),
                AdmissionOutcome::Full(peer) => search.on_refusal(io, book, peer, Trouble::Full),
                AdmissionOutcome::Left(peer) => book.left(&peer),
            }
        }
    }
}
