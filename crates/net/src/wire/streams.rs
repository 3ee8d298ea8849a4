//! Carries [`Frame`]s on every connection: each side writes on a stream that it opened.
//!
//! The open streams also keep the connection from idling out while a player thinks.

use std::{
    collections::VecDeque,
    io,
    task::{Context, Poll, ready},
};

use futures::{
    FutureExt, StreamExt,
    future::BoxFuture,
    stream::{self, BoxStream},
};
use libp2p::{
    Multiaddr, PeerId, Stream, StreamProtocol,
    core::{Endpoint, transport::PortUse, upgrade::ReadyUpgrade},
    swarm::{
        ConnectionDenied, ConnectionHandler, ConnectionHandlerEvent, ConnectionId, FromSwarm,
        NetworkBehaviour, NotifyHandler, StreamUpgradeError, SubstreamProtocol, ToSwarm,
        handler::ConnectionEvent,
    },
};

use super::{
    budget::{Allowance, Budget, Throttle},
    codec,
    frame::{Frame, MAX_FRAME},
};

const PROTOCOL: StreamProtocol = StreamProtocol::new("/liars-dice/link/1");
/// Frames that are read from one connection.
const FRAMES: Allowance = Allowance { per_second: 32, burst: 256 };
/// Frames that may wait for a peer who does not read.
const MAX_UNSENT: usize = 256;

#[derive(Debug)]
pub(crate) enum Heard {
    Frame(Frame),
    /// The peer runs something else: a relay, say.
    Foreign,
    /// A stream ended, or carried something that is not a frame.
    Broken,
}

#[derive(Default)]
pub(crate) struct FrameStreams {
    queue: VecDeque<ToSwarm<(ConnectionId, Heard), Frame>>,
}

impl FrameStreams {
    pub(crate) fn send(&mut self, peer_id: PeerId, connection: ConnectionId, event: Frame) {
        let handler = NotifyHandler::One(connection);
        self.queue.push_back(ToSwarm::NotifyHandler { peer_id, handler, event });
    }
}

impl NetworkBehaviour for FrameStreams {
    type ConnectionHandler = Handler;
    type ToSwarm = (ConnectionId, Heard);

    fn handle_established_inbound_connection(
        &mut self,
        _: ConnectionId,
        _: PeerId,
        _: &Multiaddr,
        _: &Multiaddr,
    ) -> Result<Handler, ConnectionDenied> {
        Ok(Handler::new())
    }

    fn handle_established_outbound_connection(
        &mut self,
        _: ConnectionId,
        _: PeerId,
        _: &Multiaddr,
        _: Endpoint,
        _: PortUse,
    ) -> Result<Handler, ConnectionDenied> {
        Ok(Handler::new())
    }

    fn on_swarm_event(&mut self, _: FromSwarm) {}

    fn on_connection_handler_event(&mut self, _: PeerId, connection: ConnectionId, heard: Heard) {
        self.queue.push_back(ToSwarm::GenerateEvent((connection, heard)));
    }

    fn poll(&mut self, _: &mut Context<'_>) -> Poll<ToSwarm<Self::ToSwarm, Frame>> {
        self.queue.pop_front().map_or(Poll::Pending, Poll::Ready)
    }
}

pub(crate) struct Handler {
    reader: Option<BoxStream<'static, Frame>>,
    throttle: Throttle,
    writer: Writer,
    unsent: VecDeque<Frame>,
}

enum Writer {
    Unopened,
    Idle(Stream),
    Busy(BoxFuture<'static, io::Result<Stream>>),
    Failed(Heard),
    /// The stream is being opened, or is gone.
    Absent,
}

type Upgrade = ReadyUpgrade<StreamProtocol>;
type HandlerEvent = ConnectionHandlerEvent<Upgrade, (), Heard>;

impl Handler {
    fn new() -> Self {
        Self {
            reader: None,
            throttle: Throttle::new(Budget::new(FRAMES)),
            writer: Writer::Unopened,
            unsent: VecDeque::new(),
        }
    }

    fn poll_write(&mut self, cx: &mut Context<'_>) -> Poll<HandlerEvent> {
        loop {
            self.writer = match std::mem::replace(&mut self.writer, Writer::Absent) {
                Writer::Unopened if !self.unsent.is_empty() => {
                    let protocol = self.listen_protocol();
                    return Poll::Ready(HandlerEvent::OutboundSubstreamRequest { protocol });
                }
                Writer::Idle(mut stream) if !self.unsent.is_empty() => {
                    let bytes = self.unsent.pop_front().as_ref().map(codec::encode);
                    Writer::Busy(Box::pin(async move {
                        codec::write(&mut stream, &bytes.unwrap_or_default()).await?;
                        Ok(stream)
                    }))
                }
                Writer::Busy(mut write) => match write.poll_unpin(cx) {
                    Poll::Ready(Ok(stream)) => Writer::Idle(stream),
                    Poll::Ready(Err(_)) => Writer::Failed(Heard::Broken),
                    Poll::Pending => {
                        self.writer = Writer::Busy(write);
                        return Poll::Pending;
                    }
                },
                // Another frame asks again, which shows whether the peer is still there.
                Writer::Failed(Heard::Foreign) => {
                    self.unsent.clear();
                    self.writer = Writer::Unopened;
                    return Poll::Ready(HandlerEvent::NotifyBehaviour(Heard::Foreign));
                }
                Writer::Failed(heard) => return Poll::Ready(HandlerEvent::NotifyBehaviour(heard)),
                resting => {
                    self.writer = resting;
                    return Poll::Pending;
                }
            };
        }
    }

    fn poll_read(&mut self, cx: &mut Context<'_>) -> Poll<Heard> {
        let Some(reader) = &mut self.reader else {
            return Poll::Pending;
        };
        ready!(self.throttle.poll_ready(cx));
        let frame = ready!(reader.poll_next_unpin(cx));
        self.throttle.budget.spend(1);
        if frame.is_none() {
            self.reader = None;
        }
        Poll::Ready(frame.map_or(Heard::Broken, Heard::Frame))
    }
}

fn frames(stream: Stream) -> BoxStream<'static, Frame> {
    Box::pin(stream::unfold(stream, |mut stream| async move {
        let bytes = codec::read(&mut stream, MAX_FRAME).await.ok()?;
        Some((codec::decode(&bytes)?, stream))
    }))
}

impl ConnectionHandler for Handler {
    type FromBehaviour = Frame;
    type ToBehaviour = Heard;
    type InboundProtocol = Upgrade;
    type OutboundProtocol = Upgrade;
    type InboundOpenInfo = ();
    type OutboundOpenInfo = ();

    fn listen_protocol(&self) -> SubstreamProtocol<Upgrade> {
        SubstreamProtocol::new(ReadyUpgrade::new(PROTOCOL), ())
    }

    fn on_behaviour_event(&mut self, frame: Frame) {
        if self.unsent.len() < MAX_UNSENT {
            self.unsent.push_back(frame);
        }
    }

    fn on_connection_event(&mut self, event: ConnectionEvent<Upgrade, Upgrade>) {
        match event {
            ConnectionEvent::FullyNegotiatedInbound(new) => {
                self.reader = Some(frames(new.protocol))
            }
            ConnectionEvent::FullyNegotiatedOutbound(new) => {
                self.writer = Writer::Idle(new.protocol)
            }
            ConnectionEvent::DialUpgradeError(failure) => {
                self.writer = Writer::Failed(match failure.error {
                    StreamUpgradeError::NegotiationFailed => Heard::Foreign,
                    _ => Heard::Broken,
                });
            }
            _ => {}
        }
    }

    fn poll(&mut self, cx: &mut Context<'_>) -> Poll<HandlerEvent> {
        // Reading comes first, so that a peer's last words are heard before a write fails.
        match self.poll_read(cx) {
            Poll::Ready(heard) => Poll::Ready(HandlerEvent::NotifyBehaviour(heard)),
            Poll::Pending => self.poll_write(cx),
        }
    }
}
