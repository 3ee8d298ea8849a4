//! A [`Post`] with sockets and a timer.

use std::{
    future::poll_fn,
    pin::{Pin, pin},
    task::{Context, Poll, ready},
};

use futures::future;
use tokio::sync::mpsc;

use super::{News, NostrRelay, Post, pool::SocketOrder};
use crate::{
    Config,
    invite::Secret,
    platform::{self, Instant, Sleep},
    wire::budget::{Allowance, Budget, Throttle},
};

/// Messages that may wait, each way. More are lost, as they could be at the relay.
const QUEUE: usize = 256;
/// What is read from one relay, in bytes, with each message charged a little more for the work.
const ALLOWANCE: Allowance = Allowance { per_second: 256 * 1024, burst: 2048 * 1024 };
const WORK_COST: usize = 1024;

/// A WebSocket, whose task ends when this is dropped.
struct Socket {
    outgoing: mpsc::Sender<String>,
    incoming: mpsc::Receiver<String>,
}

impl Socket {
    fn open(relay: NostrRelay) -> Self {
        let (outgoing, to_send) = mpsc::channel(QUEUE);
        let (received, incoming) = mpsc::channel(QUEUE);
        platform::spawn(async move {
            let talk = pin!(platform::talk(&relay, to_send, received.clone()));
            if let future::Either::Left((Err(error), _)) =
                future::select(talk, pin!(received.closed())).await
            {
                tracing::debug!(%relay, %error, "the socket failed");
            }
        });
        Self { outgoing, incoming }
    }
}

pub(crate) struct Line {
    relay: NostrRelay,
    socket: Option<Socket>,
    throttle: Throttle,
}

impl Line {
    /// It needs no secret, and so can connect while the code is being stretched.
    pub(crate) fn open(relay: &NostrRelay) -> Self {
        let throttle = Throttle::new(Budget::new(ALLOWANCE));
        Self { relay: relay.clone(), socket: Some(Socket::open(relay.clone())), throttle }
    }

    /// The next message, or `None` when the socket has closed.
    fn poll_next(&mut self, cx: &mut Context<'_>) -> Poll<Option<String>> {
        let Some(socket) = &mut self.socket else { return Poll::Pending };
        ready!(self.throttle.poll_ready(cx));
        let message = ready!(socket.incoming.poll_recv(cx));
        match &message {
            Some(message) => self.throttle.budget.spend(WORK_COST + message.len()),
            None => self.socket = None,
        }
        Poll::Ready(message)
    }
}

pub(crate) struct Carrier {
    post: Post,
    lines: Vec<Line>,
    /// The line that was last read, so that they take turns.
    last_read: usize,
    timer: Option<(Instant, Pin<Box<Sleep>>)>,
    needs_tending: bool,
}

impl Carrier {
    pub(crate) fn start(config: &Config, secret: &Secret, lines: Vec<Line>) -> Self {
        let relays = lines.iter().map(|line| line.relay.clone()).collect();
        Self {
            post: Post::new(Instant::now(), config, secret, relays),
            lines,
            last_read: 0,
            timer: None,
            needs_tending: true,
        }
    }

    pub(crate) fn post(&self) -> &Post {
        &self.post
    }

    /// What is done to it takes effect in [`next`](Self::next).
    pub(crate) fn post_mut(&mut self) -> &mut Post {
        self.needs_tending = true;
        &mut self.post
    }

    /// Takes one step, and returns any news. Safe to cancel.
    pub(crate) async fn next(&mut self) -> Vec<News> {
        if !self.needs_tending {
            poll_fn(|cx| self.poll_input(cx)).await;
        }
        self.needs_tending = false;
        let due = self.post.tend(Instant::now());
        if self.timer.as_ref().is_none_or(|(set_for, _)| *set_for != due) {
            self.timer = Some((due, Box::pin(platform::sleep_until(due))));
        }
        for (at, order) in self.post.take_orders() {
            let Line { relay, socket, .. } = &mut self.lines[at];
            match (order, &*socket) {
                (SocketOrder::Open, None) => *socket = Some(Socket::open(relay.clone())),
                (SocketOrder::Close, _) => *socket = None,
                (SocketOrder::Send(message), Some(open)) => drop(open.outgoing.try_send(message)),
                (SocketOrder::Open, Some(_)) | (SocketOrder::Send(_), None) => {}
            }
        }
        self.post.take_news()
    }

    fn poll_input(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        for step in 1..=self.lines.len() {
            let at = (self.last_read + step) % self.lines.len();
            if let Poll::Ready(message) = self.lines[at].poll_next(cx) {
                self.last_read = at;
                match message {
                    Some(message) => _ = self.post.on_message(Instant::now(), at, &message),
                    None => self.post.on_closed(Instant::now(), at),
                }
                return Poll::Ready(());
            }
        }
        if let Some((_, sleep)) = &mut self.timer {
            ready!(sleep.as_mut().poll(cx));
        }
        self.timer = None;
        Poll::Ready(())
    }
}
