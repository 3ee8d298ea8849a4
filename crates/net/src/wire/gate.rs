//! Keeps a behaviour away from every connection that has not been admitted.
//!
//! Until [`Gate::open`], the behaviour has not heard of a connection, and the peer cannot even
//! negotiate its protocols. Afterwards the connection is read within the peer's [`Budget`].

use std::{
    collections::{HashMap, VecDeque},
    fmt,
    task::{Context, Poll, ready},
};

use either::Either;
use libp2p::{
    Multiaddr, PeerId,
    core::{ConnectedPoint, Endpoint, transport::PortUse},
    swarm::{
        ConnectionClosed, ConnectionDenied, ConnectionHandler, ConnectionHandlerEvent,
        ConnectionId, FromSwarm, NetworkBehaviour, NotifyHandler, SubstreamProtocol, THandler,
        THandlerOutEvent, ToSwarm, behaviour::ConnectionEstablished, dummy,
        handler::ConnectionEvent,
    },
};

use super::budget::{Budget, Throttle};

/// The least that a peer is charged for anything that it sends, in bytes of its budget.
const EVENT_COST: usize = 256;

pub(crate) struct Gate<B: NetworkBehaviour> {
    pub inner: B,
    /// Whether a peer's remaining connection is presented afresh when another closes.
    reintroduces: bool,
    open: HashMap<ConnectionId, (PeerId, ConnectedPoint)>,
    commands: VecDeque<(PeerId, ConnectionId, Command<THandler<B>>)>,
}

pub(crate) enum Command<H: ConnectionHandler> {
    Open(Box<H>),
    Start(Budget),
    Inner(H::FromBehaviour),
}

impl<H: ConnectionHandler> fmt::Debug for Command<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("gate command")
    }
}

impl<B: NetworkBehaviour> Gate<B> {
    pub(crate) fn new(inner: B) -> Self {
        Self { inner, reintroduces: false, open: HashMap::new(), commands: VecDeque::new() }
    }

    /// For gossipsub; see [`Self::introduce`].
    pub(crate) fn reintroducing(inner: B) -> Self {
        Self { reintroduces: true, ..Self::new(inner) }
    }

    /// Lets the peer open streams on this connection.
    pub(crate) fn open(&mut self, peer: PeerId, id: ConnectionId, endpoint: ConnectedPoint) {
        // Neither gossipsub nor request-response cares who dialled.
        let address = endpoint.get_remote_address();
        let handler = self.inner.handle_established_inbound_connection(id, peer, address, address);
        if let Ok(handler) = handler {
            self.commands.push_back((peer, id, Command::Open(Box::new(handler))));
            self.open.insert(id, (peer, endpoint));
            self.introduce(id);
        }
    }

    /// Starts our own traffic, once the peer has opened its gate too. Any sooner, and gossipsub
    /// would take the refusal for a peer that will never speak it.
    pub(crate) fn start(&mut self, peer: PeerId, id: ConnectionId, budget: Budget) {
        self.commands.push_back((peer, id, Command::Start(budget)));
    }

    /// Forgets a connection now, however long a dead one takes to close.
    pub(crate) fn shut(&mut self, connection_id: ConnectionId) {
        let Some((peer_id, endpoint)) = self.open.remove(&connection_id) else {
            return;
        };
        let others = self.open.iter().filter(|(_, (peer, _))| *peer == peer_id);
        let others: Vec<_> = others.map(|(id, _)| *id).collect();
        self.inner.on_swarm_event(FromSwarm::ConnectionClosed(ConnectionClosed {
            peer_id,
            connection_id,
            endpoint: &endpoint,
            cause: None,
            remaining_established: others.len(),
        }));
        if let Some(&other) = others.first().filter(|_| self.reintroduces) {
            self.introduce(other);
        }
    }

    /// Presents a connection as the peer's first, which makes gossipsub send its subscription.
    /// Left alone it does that once, and a peer that has restarted, or whose first connection
    /// closed too soon, would never send us gossip.
    fn introduce(&mut self, connection_id: ConnectionId) {
        if let Some((peer, endpoint)) = self.open.get(&connection_id) {
            self.inner.on_swarm_event(FromSwarm::ConnectionEstablished(ConnectionEstablished {
                peer_id: *peer,
                connection_id,
                endpoint,
                failed_addresses: &[],
                other_established: 0,
            }));
        }
    }
}

impl<B: NetworkBehaviour> NetworkBehaviour for Gate<B> {
    type ConnectionHandler = Handler<THandler<B>>;
    type ToSwarm = B::ToSwarm;

    fn handle_established_inbound_connection(
        &mut self,
        _: ConnectionId,
        _: PeerId,
        _: &Multiaddr,
        _: &Multiaddr,
    ) -> Result<THandler<Self>, ConnectionDenied> {
        Ok(Handler::shut())
    }

    fn handle_established_outbound_connection(
        &mut self,
        _: ConnectionId,
        _: PeerId,
        _: &Multiaddr,
        _: Endpoint,
        _: PortUse,
    ) -> Result<THandler<Self>, ConnectionDenied> {
        Ok(Handler::shut())
    }

    fn on_swarm_event(&mut self, event: FromSwarm) {
        if let FromSwarm::ConnectionClosed(closed) = event {
            self.shut(closed.connection_id);
        }
    }

    fn on_connection_handler_event(
        &mut self,
        peer: PeerId,
        id: ConnectionId,
        event: THandlerOutEvent<Self>,
    ) {
        let Either::Left(event) = event;
        if self.open.contains_key(&id) {
            self.inner.on_connection_handler_event(peer, id, event);
        }
    }

    fn poll(&mut self, cx: &mut Context<'_>) -> Poll<ToSwarm<B::ToSwarm, Command<THandler<B>>>> {
        if let Some((peer_id, id, event)) = self.commands.pop_front() {
            let handler = NotifyHandler::One(id);
            return Poll::Ready(ToSwarm::NotifyHandler { peer_id, handler, event });
        }
        self.inner.poll(cx).map(|event| event.map_in(Command::Inner))
    }
}

type Door<H> = Either<H, dummy::ConnectionHandler>;

pub(crate) struct Handler<H> {
    door: Door<H>,
    /// This is `None` until our own traffic has been started.
    throttle: Option<Throttle>,
}

impl<H> Handler<H> {
    fn shut() -> Self {
        Self { door: Either::Right(dummy::ConnectionHandler), throttle: None }
    }
}

impl<H: ConnectionHandler> ConnectionHandler for Handler<H> {
    type FromBehaviour = Command<H>;
    type ToBehaviour = <Door<H> as ConnectionHandler>::ToBehaviour;
    type InboundProtocol = <Door<H> as ConnectionHandler>::InboundProtocol;
    type OutboundProtocol = <Door<H> as ConnectionHandler>::OutboundProtocol;
    type InboundOpenInfo = <Door<H> as ConnectionHandler>::InboundOpenInfo;
    type OutboundOpenInfo = <Door<H> as ConnectionHandler>::OutboundOpenInfo;

    fn listen_protocol(&self) -> SubstreamProtocol<Self::InboundProtocol, Self::InboundOpenInfo> {
        self.door.listen_protocol()
    }

    fn on_behaviour_event(&mut self, command: Command<H>) {
        match (command, &mut self.door) {
            (Command::Open(handler), door) => *door = Either::Left(*handler),
            (Command::Start(budget), _) => self.throttle = Some(Throttle::new(budget)),
            (Command::Inner(event), Either::Left(handler)) => handler.on_behaviour_event(event),
            (Command::Inner(_), Either::Right(_)) => {}
        }
    }

    fn on_connection_event(
        &mut self,
        event: ConnectionEvent<
            Self::InboundProtocol,
            Self::OutboundProtocol,
            Self::InboundOpenInfo,
            Self::OutboundOpenInfo,
        >,
    ) {
        self.door.on_connection_event(event);
    }

    fn poll(
        &mut self,
        cx: &mut Context<'_>,
    ) -> Poll<
        ConnectionHandlerEvent<Self::OutboundProtocol, Self::OutboundOpenInfo, Self::ToBehaviour>,
    > {
        let Some(throttle) = &mut self.throttle else {
            return Poll::Pending;
        };
        ready!(throttle.poll_ready(cx));
        let event = ready!(self.door.poll(cx));
        throttle.budget.spend(EVENT_COST);
        Poll::Ready(event)
    }
}
