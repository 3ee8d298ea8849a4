//! Getting each letter onto every relay, whatever the relays do.
//!
//! A relay has taken a letter only when it hands it back on our own subscription. An `OK` proves
//! less, since a relay may say so and drop the event.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use super::{
    NostrRelay,
    event::{Author, Heard, SignedEvent},
};
use crate::{
    alarm::Alarm,
    invite::Secret,
    platform::{self, Instant},
};

const TIME_TO_SUBSCRIBE: Duration = Duration::from_secs(10);
const TIME_TO_ECHO: Duration = Duration::from_secs(5);
/// When no relay has taken a letter for this long, it is we who are cut off.
const OUTAGE: Duration = Duration::from_secs(8);
/// The first pause after a socket has failed. Each further failure doubles a pause.
const REDIAL: Duration = Duration::from_millis(250);
/// The pause after a refusal, and between letters for a minute. Some relays count whole seconds, and
/// charge for a refused event too.
const SPACING: Duration = Duration::from_millis(2200);
const SPACED_FOR: Duration = Duration::from_secs(60);
/// The longest pause while no relay answers, and while some other one does.
const LONGEST_PAUSE: [Duration; 2] = [Duration::from_secs(6), Duration::from_secs(60)];
/// A slow relay is offered a letter that another has taken for this long.
const KEPT: Duration = Duration::from_secs(15);
/// Relays refuse a date that is far from their own, and do not tell theirs. These corrections to our
/// clock, in minutes, are tried in turn.
const CORRECTIONS: [i64; 9] = [0, 5, -5, 15, -15, 30, -30, 62, -58];

/// How a Nostr relay treats this peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NostrState {
    /// It is too soon to say.
    Trying,
    /// It passes on our events.
    Answers,
    /// It can be reached, but refuses or drops our events.
    Refuses,
    /// It cannot be reached.
    Unreachable,
}

/// How the relays do together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Health {
    Starting,
    Up,
    Down,
}

/// What to do with the socket to a relay.
pub(super) enum SocketOrder {
    Open,
    Send(String),
    Close,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Socket {
    Closed,
    Subscribing(Instant),
    Subscribed,
}

#[derive(Clone)]
struct Parcel {
    content: Arc<str>,
    /// When the first relay took it.
    taken_at: Option<Instant>,
    /// The id of its event, while this relay's word on that is awaited.
    sent_as: Option<String>,
}

struct Relay {
    url: NostrRelay,
    socket: Socket,
    state: NostrState,
    /// What it has yet to take, the oldest first.
    queue: VecDeque<Parcel>,
    /// Since when it has owed us an echo.
    awaited_since: Instant,
    /// Failures since its last echo.
    failures: u32,
    /// When the pause before the next try began, and its length after a single failure.
    pause: Option<(Instant, Duration)>,
    spaced_until: Instant,
    correction: usize,
}

impl Relay {
    fn fail(&mut self, now: Instant, pause: Duration, state: NostrState) {
        self.failures = self.failures.saturating_add(1);
        self.pause = Some((now, pause));
        // One failure is no news of a relay that has worked.
        if self.failures > 1 || self.state == NostrState::Trying {
            self.state = state;
        }
    }

    fn close(&mut self, now: Instant, state: NostrState) {
        self.socket = Socket::Closed;
        self.queue.iter_mut().for_each(|parcel| parcel.sent_as = None);
        self.fail(now, REDIAL, state);
    }

    fn on_refusal(&mut self, now: Instant, id: &str, reason: &str) {
        let Some(at) = self.queue.iter().position(|it| it.sent_as.as_deref() == Some(id)) else {
            return;
        };
        tracing::debug!(relay = %self.url, ?reason, "refused");
        // Those that are still on their way will be refused too, which is no further failure.
        self.queue.iter_mut().skip(at).for_each(|parcel| parcel.sent_as = None);
        if reason.starts_with("invalid") {
            self.correction = (self.correction + 1) % CORRECTIONS.len();
            if self.correction != 0 {
                self.pause = Some((now, REDIAL));
                return;
            }
        }
        self.spaced_until = now + SPACED_FOR;
        self.fail(now, SPACING, NostrState::Refuses);
    }

    fn is_rested(&self, alarm: &mut Alarm, longest: Duration) -> bool {
        let doublings = self.failures.saturating_sub(1).min(8);
        let end = self.pause.map(|(since, pause)| since + longest.min(pause * (1 << doublings)));
        end.is_none_or(|end| alarm.is_due(end))
    }

    fn is_awaited(&self) -> bool {
        self.queue.iter().any(|parcel| parcel.sent_as.is_some())
    }

    fn is_working(&self) -> bool {
        self.socket == Socket::Subscribed && self.state == NostrState::Answers
    }
}

pub(super) struct Pool {
    author: Author,
    relays: Vec<Relay>,
    /// A relay that comes back is given this, to test it and to be found there.
    latest: Option<Parcel>,
    /// Since when something has waited with no relay to take it.
    stuck_since: Option<Instant>,
    has_worked: bool,
    /// A subscription has begun where there was none, so letters may have gone unheard.
    pub has_returned: bool,
    pub orders: Vec<(usize, SocketOrder)>,
}

impl Pool {
    pub(super) fn new(now: Instant, secret: &Secret, urls: Vec<NostrRelay>) -> Self {
        let relay = |url| Relay {
            url,
            socket: Socket::Closed,
            state: NostrState::Trying,
            queue: VecDeque::new(),
            awaited_since: now,
            failures: 0,
            pause: None,
            spaced_until: now,
            correction: 0,
        };
        Self {
            author: Author::new(secret),
            relays: urls.into_iter().map(relay).collect(),
            latest: None,
            stuck_since: None,
            has_worked: false,
            has_returned: false,
            orders: Vec::new(),
        }
    }

    pub(super) fn states(&self) -> Vec<(NostrRelay, NostrState)> {
        self.relays.iter().map(|relay| (relay.url.clone(), relay.state)).collect()
    }

    pub(super) fn health(&self, alarm: &mut Alarm) -> Health {
        if self.has_worked {
            let is_down = self.stuck_since.is_some_and(|since| alarm.is_due(since + OUTAGE));
            if is_down { Health::Down } else { Health::Up }
        } else if self.relays.iter().any(|relay| relay.state == NostrState::Trying) {
            Health::Starting
        } else {
            Health::Down
        }
    }

    /// Whether some relay has taken each letter.
    pub(super) fn is_flushed(&self) -> bool {
        self.relays.iter().flat_map(|relay| &relay.queue).all(|parcel| parcel.taken_at.is_some())
    }

    fn longest_pause(&self) -> Duration {
        LONGEST_PAUSE[usize::from(self.relays.iter().any(Relay::is_working))]
    }

    /// Whether a letter would leave at once. Until then, what is to be said gathers in one letter.
    pub(super) fn is_ready(&self, alarm: &mut Alarm) -> bool {
        self.relays.iter().any(|relay| {
            relay.socket == Socket::Subscribed
                && relay.queue.iter().all(|it| it.sent_as.is_some() && relay.failures == 0)
                && relay.is_rested(alarm, self.longest_pause())
        })
    }

    pub(super) fn post(&mut self, content: String) {
        let parcel = Parcel { content: content.into(), taken_at: None, sent_as: None };
        self.relays.iter_mut().for_each(|relay| relay.queue.push_back(parcel.clone()));
        self.latest = Some(parcel);
    }

    /// Returns the content of an event that is no echo.
    pub(super) fn on_message(&mut self, now: Instant, at: usize, message: &str) -> Option<String> {
        let is_first = self.relays.iter().all(|relay| relay.socket != Socket::Subscribed);
        let relay = &mut self.relays[at];
        match (Heard::read(message)?, relay.socket) {
            (Heard::Subscribed, Socket::Subscribing(_)) => {
                relay.socket = Socket::Subscribed;
                relay.pause = None;
                if relay.queue.is_empty() {
                    let again = |it: &Parcel| Parcel { taken_at: Some(now), ..it.clone() };
                    relay.queue.extend(self.latest.as_ref().filter(|_| !is_first).map(again));
                }
                self.has_returned |= is_first;
            }
            (Heard::Unsubscribed, _) => {
                relay.close(now, NostrState::Refuses);
                self.orders.push((at, SocketOrder::Close));
            }
            (Heard::Refused { id, reason }, _) => relay.on_refusal(now, &id, &reason),
            (Heard::Content(content), Socket::Subscribed) => {
                match relay.queue.iter().position(|parcel| *parcel.content == content) {
                    Some(place) => self.on_echo(now, at, place),
                    None => return Some(content),
                }
            }
            (Heard::Subscribed | Heard::Content(_), _) => {}
        }
        None
    }

    fn on_echo(&mut self, now: Instant, at: usize, place: usize) {
        let relay = &mut self.relays[at];
        relay.failures = 0;
        relay.awaited_since = now;
        relay.state = NostrState::Answers;
        self.has_worked = true;
        if let Some(echo) = relay.queue.remove(place).filter(|echo| echo.taken_at.is_none()) {
            self.stuck_since = None;
            let copies = self.relays.iter_mut().flat_map(|relay| &mut relay.queue);
            for copy in copies.filter(|copy| Arc::ptr_eq(&copy.content, &echo.content)) {
                copy.taken_at = Some(now);
            }
        }
    }

    pub(super) fn on_closed(&mut self, now: Instant, at: usize) {
        self.relays[at].close(now, NostrState::Unreachable);
    }

    /// The network may be back, so closed sockets are tried at once.
    pub(super) fn hurry(&mut self) {
        let closed = self.relays.iter_mut().filter(|relay| relay.socket == Socket::Closed);
        closed.for_each(|relay| relay.pause = None);
    }

    /// This process was held up, and may not have read echoes that came in time.
    pub(super) fn excuse(&mut self, now: Instant) {
        self.relays.iter_mut().for_each(|relay| relay.awaited_since = now);
    }

    pub(super) fn tend(&mut self, alarm: &mut Alarm) {
        let (now, longest, today) = (alarm.now, self.longest_pause(), platform::unix_time());
        let mut signed: Vec<((Arc<str>, u64), SignedEvent)> = Vec::new();
        for (at, relay) in self.relays.iter_mut().enumerate() {
            let is_wanted = |it: &Parcel| it.taken_at.is_none_or(|taken| now < taken + KEPT);
            relay.queue.retain(|parcel| parcel.sent_as.is_some() || is_wanted(parcel));
            let failure = match relay.socket {
                Socket::Subscribing(since) if alarm.is_due(since + TIME_TO_SUBSCRIBE) => {
                    Some(NostrState::Unreachable)
                }
                // A socket that has died with a change of network looks the same.
                _ if relay.is_awaited() && alarm.is_due(relay.awaited_since + TIME_TO_ECHO) => {
                    Some(NostrState::Refuses)
                }
                _ => None,
            };
            if let Some(state) = failure {
                relay.close(now, state);
                self.orders.push((at, SocketOrder::Close));
            }
            if relay.socket == Socket::Closed && relay.is_rested(alarm, longest) {
                relay.socket = Socket::Subscribing(now);
                alarm.is_due(now + TIME_TO_SUBSCRIBE);
                self.orders.push((at, SocketOrder::Open));
                self.orders.push((at, SocketOrder::Send(self.author.subscription())));
            }
            while relay.socket == Socket::Subscribed
                && let Some(place) = relay.queue.iter().position(|it| it.sent_as.is_none())
                && (relay.failures == 0 || !relay.is_awaited())
                && relay.is_rested(alarm, longest)
            {
                let date = today.saturating_add_signed(60 * CORRECTIONS[relay.correction]);
                let wanted = (relay.queue[place].content.clone(), date);
                let known = signed.iter().find(|(it, _)| *it == wanted).map(|(_, it)| it.clone());
                let event = known.unwrap_or_else(|| self.author.sign(&wanted.0, date));
                signed.push((wanted, event.clone()));
                if !relay.is_awaited() {
                    relay.awaited_since = now;
                    alarm.is_due(now + TIME_TO_ECHO);
                }
                relay.queue[place].sent_as = Some(event.id);
                relay.pause = (now < relay.spaced_until).then_some((now, SPACING));
                self.orders.push((at, SocketOrder::Send(event.message)));
            }
        }
        let is_deaf = self.relays.iter().all(|relay| relay.socket != Socket::Subscribed);
        if is_deaf || !self.is_flushed() {
            self.stuck_since.get_or_insert(now);
        }
    }
}
