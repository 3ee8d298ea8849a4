//! A network in memory, on a virtual clock. One seed decides every delay and every loss.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    future::poll_fn,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::Poll,
    time::Duration,
};

use liars_dice_client::Network;
use liars_dice_net::{Config, Event, Invite, Listing, PeerKey};
use liars_dice_protocol::Time;
use rand::{RngExt, SeedableRng, rngs::StdRng};

/// As on the real network, a break that mends sooner than this is not reported.
const GRACE: Duration = Duration::from_secs(5);
const ASK_TIMEOUT: Duration = Duration::from_secs(10);
const GOSSIP_LOSS: f64 = 0.02;

/// The endpoint that delivered some gossip, and the gossip.
type Ticket = (usize, Vec<u8>);
/// The endpoint that asked, and the number of its request.
type Reply = (usize, u64);
type News = Event<Ticket, Reply>;

/// The clock and the network that all devices share.
#[derive(Clone)]
pub struct Wires(Arc<Mutex<State>>);

pub struct State {
    pub now: Time,
    /// The devices that reach nobody.
    pub offline: BTreeSet<usize>,
    /// The devices that do not run.
    pub asleep: BTreeSet<usize>,
    /// The pairs of devices that cannot reach each other.
    pub cut: BTreeSet<(usize, usize)>,
    /// The earliest time that any device or person waits for.
    alarm: Option<Time>,
    rng: StdRng,
    /// One for each visit that there has been.
    endpoints: Vec<Endpoint>,
    /// What is on its way from one endpoint to another, by its arrival and its number.
    in_flight: BTreeMap<(Time, u64), (usize, usize, News)>,
    /// The open requests by number: who asked, whom, and when they give up.
    requests: BTreeMap<u64, (usize, PeerKey, Time)>,
    numbered: u64,
}

struct Endpoint {
    device: usize,
    key: PeerKey,
    invite: Invite,
    is_open: bool,
    inbox: VecDeque<News>,
    /// The endpoints that it takes to be connected, each with the time at which the link broke.
    peers: BTreeMap<usize, Option<Time>>,
    /// When the last thing sent to it arrives. Nothing overtakes that.
    last_arrival: Time,
}

/// One visit's end of the network.
pub struct Connection(Wires, usize);

impl Wires {
    pub fn new(seed: u64) -> Self {
        Self(Arc::new(Mutex::new(State {
            now: Time::ZERO,
            offline: BTreeSet::new(),
            asleep: BTreeSet::new(),
            cut: BTreeSet::new(),
            alarm: None,
            rng: StdRng::seed_from_u64(seed),
            endpoints: Vec::new(),
            in_flight: BTreeMap::new(),
            requests: BTreeMap::new(),
            numbered: 0,
        })))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn connect(&self, device: usize, config: Config) -> Connection {
        let endpoints = &mut self.state().endpoints;
        endpoints.push(Endpoint {
            device,
            key: config.key.verifying_key().to_bytes(),
            invite: config.invite,
            is_open: true,
            inbox: VecDeque::new(),
            peers: BTreeMap::new(),
            last_arrival: Time::ZERO,
        });
        Connection(self.clone(), endpoints.len() - 1)
    }
}

impl State {
    /// Has the clock stop at this time, at the latest, when it next moves.
    pub fn wake_at(&mut self, time: Time) {
        self.alarm = Some(self.alarm.map_or(time, |alarm| alarm.min(time)));
    }

    /// Moves the clock to the next thing that happens, or by a second, and delivers what is due.
    pub fn advance(&mut self) {
        self.follow_links();
        let arrival = self.in_flight.keys().next().map(|&(time, _)| time);
        let times = arrival.into_iter().chain(self.alarm.take());
        let now = times.fold(self.now + Duration::from_secs(1), Time::min).max(self.now);
        self.now = now;
        while let Some(due) = self.in_flight.first_entry().filter(|it| it.key().0 <= now) {
            let (from, to, event) = due.remove();
            if self.reaches(from, to) {
                self.endpoints[to].inbox.push_back(event);
            } else if let Event::Answered { peer, .. } = event {
                self.endpoints[to].inbox.push_back(Event::Unanswered(peer));
            }
        }
        for (_, (asker, peer, _)) in self.requests.extract_if(.., |_, request| request.2 <= now) {
            self.endpoints[asker].inbox.push_back(Event::Unanswered(peer));
        }
    }

    /// Whether what `from` has sent gets to `to`. It does even if `from` has closed since.
    fn reaches(&self, from: usize, to: usize) -> bool {
        let (from, to) = (&self.endpoints[from], &self.endpoints[to]);
        let is_up = |device| !self.offline.contains(device) && !self.asleep.contains(device);
        let is_cut = |a, b| self.cut.contains(&(a, b)) || self.cut.contains(&(b, a));
        (to.is_open && from.key != to.key && from.invite.same_table(&to.invite))
            && (is_up(&from.device) && is_up(&to.device) && !is_cut(from.device, to.device))
    }

    /// Tells each endpoint who has come into reach, and who has gone.
    fn follow_links(&mut self) {
        for at in
            (0..self.endpoints.len()).filter(|&at| self.endpoints[at].is_open).collect::<Vec<_>>()
        {
            for other in 0..self.endpoints.len() {
                let (is_up, key) = (self.reaches(at, other), self.endpoints[other].key);
                let Endpoint { peers, inbox, .. } = &mut self.endpoints[at];
                match (peers.get(&other), is_up) {
                    (None | Some(Some(_)), true) => {
                        peers.insert(other, None);
                        inbox.push_back(Event::Connected(key));
                        self.forget_earlier_visits(at, other);
                        self.wake_at(self.now);
                    }
                    (Some(None), false) => drop(peers.insert(other, Some(self.now))),
                    (Some(&Some(broke)), false) if broke + GRACE <= self.now => {
                        peers.remove(&other);
                        inbox.push_back(Event::Disconnected(key));
                    }
                    _ => {}
                }
            }
        }
    }

    /// A key that is back on a new endpoint is not reported as gone from its old one.
    fn forget_earlier_visits(&mut self, at: usize, new: usize) {
        let mut peers = std::mem::take(&mut self.endpoints[at].peers);
        peers.retain(|&old, broke| {
            broke.is_none() || self.endpoints[old].key != self.endpoints[new].key
        });
        self.endpoints[at].peers = peers;
    }

    fn send(&mut self, from: usize, to: usize, event: News) {
        let arrival = self.now + Duration::from_millis(self.rng.random_range(1..60));
        let last = &mut self.endpoints[to].last_arrival;
        *last = arrival.max(*last);
        self.numbered += 1;
        self.in_flight.insert((*last, self.numbered), (from, to, event));
    }

    /// Sends gossip to the peers of `from`, apart from those that its `deliverer` reaches.
    fn gossip(&mut self, from: usize, bytes: &[u8], deliverer: Option<usize>) {
        for to in self.endpoints[from].peers.keys().copied().collect::<Vec<_>>() {
            let has_it = deliverer.is_some_and(|it| it == to || self.reaches(it, to));
            if !has_it && self.reaches(from, to) && !self.rng.random_bool(GOSSIP_LOSS) {
                let (key, ticket) = (self.endpoints[from].key, (from, bytes.to_vec()));
                self.send(from, to, Event::Gossip { from: key, bytes: bytes.to_vec(), ticket });
            }
        }
    }
}

impl Network for Connection {
    type Ticket = Ticket;
    type Reply = Reply;

    async fn next(&mut self) -> Option<News> {
        let take = || self.0.state().endpoints[self.1].inbox.pop_front();
        Some(poll_fn(|_| take().map_or(Poll::Pending, Poll::Ready)).await)
    }

    fn invite(&self) -> Invite {
        self.0.state().endpoints[self.1].invite.clone()
    }

    fn url(&self) -> Option<String> {
        None
    }

    fn publish(&self, bytes: Vec<u8>) {
        self.0.state().gossip(self.1, &bytes, None);
    }

    fn pass_on(&self, (deliverer, bytes): Ticket) {
        self.0.state().gossip(self.1, &bytes, Some(deliverer));
    }

    fn ask(&self, peer: PeerKey, bytes: Vec<u8>) {
        let (state, me) = (&mut *self.0.state(), self.1);
        let mut peers = state.endpoints[me].peers.keys().copied();
        let Some(to) = peers.rfind(|&it| state.endpoints[it].key == peer) else {
            return state.endpoints[me].inbox.push_back(Event::Unanswered(peer));
        };
        state.numbered += 1;
        state.requests.insert(state.numbered, (me, peer, state.now + ASK_TIMEOUT));
        let (peer, reply) = (state.endpoints[me].key, (me, state.numbered));
        state.send(me, to, Event::Asked { peer, bytes, reply });
    }

    fn answer(&self, (asker, request): Reply, bytes: Vec<u8>) {
        let mut state = self.0.state();
        if let Some((_, peer, _)) = state.requests.remove(&request) {
            state.send(self.1, asker, Event::Answered { peer, bytes });
        }
    }

    // Everyone with the invite is let in, and there is neither a relay nor a LAN to tell.
    fn seat(&self, _: Vec<PeerKey>) {}
    fn seek_witness(&self, _: bool) {}
    fn advertise(&self, _: Option<Listing>) {}
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.state().endpoints[self.1].is_open = false;
    }
}
