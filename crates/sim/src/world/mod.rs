//! Real peers on a simulated network, under a virtual clock.

mod action;
mod ambush;
mod disk;
mod network;
mod node;
mod sleep;

use std::{collections::BTreeMap, rc::Rc, time::Duration};

use liars_dice_protocol::{
    Event, Halt, Input, Intent, Outgoing, Output, Profile, Terms, Text, Time, packet::Packet, wire,
};
use liars_dice_rules::Seat;
use rand::{RngExt, SeedableRng, rngs::StdRng};

pub use self::{
    action::Action,
    disk::DiskLoss,
    network::{Channel, Weather},
    node::{Node, Role, Tear},
    sleep::SleepingClock,
};
use self::{
    ambush::Ambush,
    network::{Embargo, LinkState},
};
use crate::{
    Signatures,
    check::{Breach, Promise, Wiretap},
};

/// The most nodes in one world.
const MAX_NODES: usize = 20;

/// How far apart the players of [`World::table`] arrive, so that they sit in order.
const ARRIVALS: Duration = Duration::from_millis(50);

/// How long a process takes to hang up.
const CLOSING_TIME: Duration = Duration::from_millis(50);

enum Scheduled {
    /// The first node learns that its link to the second is up, or down.
    Link(usize, usize, bool),
    Gossip {
        from: usize,
        to: usize,
        bytes: Rc<[u8]>,
        reached: u32,
    },
    Request {
        from: usize,
        to: usize,
        life: u32,
        bytes: Vec<u8>,
    },
    Answer {
        from: usize,
        to: usize,
        life: u32,
        bytes: Option<Rc<[u8]>>,
    },
    Action(Action),
    /// The connections of a node that has been frozen since this time fail.
    HangUp {
        at: usize,
        since: Time,
    },
    /// A node that has been frozen since this time wakes.
    Thaw {
        at: usize,
        since: Time,
    },
}

impl Scheduled {
    /// The node at which this arrives from the network, if it is of that kind.
    fn receiver(&self) -> Option<usize> {
        match *self {
            Self::Link(to, ..) => Some(to),
            Self::Gossip { to, .. } | Self::Request { to, .. } | Self::Answer { to, .. } => {
                Some(to)
            }
            Self::Action(_) | Self::HangUp { .. } | Self::Thaw { .. } => None,
        }
    }
}

/// Nodes and the network between them. A peer is woken at its own deadline and at no other time,
/// and everything that happens follows from the seed.
pub struct World {
    /// The machines.
    pub nodes: Vec<Node>,
    /// If set, every output of every peer is kept here.
    pub transcript: Option<Vec<(usize, Output)>>,
    terms: Terms,
    pub(crate) signatures: Signatures,
    now: Time,
    rng: StdRng,
    /// What is to happen, by time and then in the order of scheduling.
    agenda: BTreeMap<(u64, u64), Scheduled>,
    scheduled: u64,
    links: [[LinkState; MAX_NODES]; MAX_NODES],
    pub(crate) weather: Weather,
    embargo: Option<Embargo>,
    ambush: Option<Ambush>,
    wiretap: Wiretap,
    pub(crate) breach: Option<Breach>,
    pub(crate) inputs: u64,
}

impl World {
    /// A world with no nodes, in which a lobby would have these terms.
    pub fn new(seed: u64, terms: Terms, signatures: Signatures) -> Self {
        Self {
            nodes: Vec::new(),
            transcript: None,
            terms,
            signatures,
            now: Time::ZERO,
            rng: StdRng::seed_from_u64(seed),
            agenda: BTreeMap::new(),
            scheduled: 0,
            links: Default::default(),
            weather: Weather::CALM,
            embargo: None,
            ambush: None,
            wiretap: Wiretap::default(),
            breach: None,
            inputs: 0,
        }
    }

    /// A world in which `players` are about to arrive. In calm weather, node and seat numbers match.
    /// If the terms keep a place for a witness, one arrives after them.
    pub fn table(seed: u64, terms: Terms, signatures: Signatures, players: usize) -> Self {
        let mut world = Self::new(seed, terms, signatures);
        for place in 0..players {
            let at =
                world.add(if place == 0 { Role::Organiser(Some(players)) } else { Role::Guest });
            world.after(ARRIVALS * place as u32, Action::Start(at));
        }
        if world.terms.witness_seat {
            let at = world.add(Role::Witness);
            world.after(ARRIVALS * players as u32, Action::Start(at));
        }
        world
    }

    /// Adds a node with a key of its own, not yet started, and returns its number.
    pub fn add(&mut self, role: Role) -> usize {
        let at = self.nodes.len();
        let name = Text::name(&format!("P{at}")).expect("a short name");
        self.nodes.push(Node::new(Profile::new(self.signatures.signer(&mut self.rng), name), role));
        at
    }

    /// Makes a node that has yet to start a bot of another's.
    pub fn make_bot(&mut self, bot: usize, owner: usize) {
        self.nodes[bot].profile.owner = Some(self.nodes[owner].key);
        let key = self.nodes[bot].key;
        self.nodes[owner].profile.bots.push(key);
    }

    /// Sets who is behind a running node, until it is next restarted.
    pub fn set_conduct(&mut self, at: usize, conduct: liars_dice_protocol::Conduct) {
        self.nodes[at].peer.iter_mut().for_each(|peer| peer.set_conduct(conduct));
    }

    /// The true time.
    pub fn now(&self) -> Time {
        self.now
    }

    /// The terms of the table.
    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    /// Does `action` later.
    pub fn after(&mut self, delay: Duration, action: Action) {
        self.schedule(delay, Scheduled::Action(action));
    }

    /// Forgets every action that is still to come.
    pub fn cancel_actions(&mut self) {
        self.agenda.retain(|_, due| !matches!(due, Scheduled::Action(_)));
    }

    /// Runs until `done`, and says whether that came within `limit`.
    pub fn run_until(&mut self, limit: Duration, mut done: impl FnMut(&Self) -> bool) -> bool {
        let end = self.now + limit;
        while !done(self) {
            if !self.step(end) {
                self.now = end;
                return false;
            }
        }
        true
    }

    /// Lets time pass.
    pub fn run_for(&mut self, time: Duration) {
        self.run_until(time, |_| false);
    }

    /// Whether the game has ended for some honest node, and for every one that is running.
    pub fn is_over(&self) -> bool {
        self.honest().all(|node| node.is_done() || !node.up) && self.honest().any(Node::is_done)
    }

    /// The nodes that follow the protocol.
    pub fn honest(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.is_honest())
    }

    /// How many different messages honest players have published in the latest game.
    pub fn signed(&self) -> usize {
        self.wiretap.signed.len()
    }

    /// Has a node's player move now, if it is their turn.
    pub fn prompt(&mut self, at: usize) {
        let node = &self.nodes[at];
        if let Some(bidding) = node.peer().and_then(|peer| peer.my_turn()) {
            let mv = node.choose(&bidding, &mut self.rng);
            let _ = self.feed(at, Input::Intent(Intent::Move(mv)));
        }
    }

    /// Hands a node any input, and carries out what comes of it.
    pub fn feed(&mut self, at: usize, input: Input<'_>) -> Output {
        let node = &mut self.nodes[at];
        let (local, awake) = (node.local(self.now), node.is_awake());
        let Some(peer) = node.peer.as_mut().filter(|_| awake) else { return Output::default() };
        let mut out = peer.handle(local, input);
        let (deadline, turn) = (peer.deadline(), peer.my_turn());
        let round = peer.ledger().map(|ledger| {
            node.stopwatch.follow(self.now, ledger);
            ledger.current().number()
        });
        self.inputs += 1;
        if let Some(transcript) = &mut self.transcript {
            transcript.push((at, out.clone()));
        }
        if !out.journal.is_empty() && !node.write(&out.journal, &mut self.rng) {
            self.kill(at);
            return Output::default();
        }

        node.wake = deadline.map(|deadline| node.global(deadline));
        let told = node.event_checker.follow(&out.events, turn);
        let mut out_now = Vec::new();
        for event in out.events.drain(..) {
            if matches!(event, Event::Turn(bidding) if Some(bidding) == turn) {
                let think = |most: Duration| most.mul_f64(self.rng.random());
                let time =
                    node.dawdles.take().filter(|_| round == Some(1)).or(node.thinks.map(think));
                node.moves_at = time.map(|time| self.now + time);
            }
            node.superseded |= matches!(event, Event::Halted(Halt::Superseded));
            if let Event::Out(seat, _) = event {
                out_now.push(seat);
            }
            node.events.push((self.now, event));
        }
        if let Err(why) = told {
            self.breach(Promise::Events, format!("node {at}: {why}"));
        }
        if deadline.is_some_and(|deadline| deadline <= local) {
            self.nodes[at].wake = None;
            self.breach(Promise::Deadline, format!("node {at} asks to be woken in the past"));
        }
        self.dispatch(at, std::mem::take(&mut out.outgoing));
        let node = &self.nodes[at];
        if node.exits && node.is_done() && node.peer().is_some_and(|peer| peer.has_served()) {
            self.exit(at);
        }
        out_now.into_iter().for_each(|seat| self.dismiss_cheat(seat));
        out
    }

    fn exit(&mut self, at: usize) {
        self.nodes[at].exits = false;
        self.nodes[at].restarts = None;
        self.after(CLOSING_TIME, Action::Kill(at));
    }

    fn dismiss_cheat(&mut self, seat: Seat) {
        let known = self.honest().all(|node| !node.up || node.event_checker.has_dropped(seat));
        for at in 0..self.nodes.len() {
            let node = &self.nodes[at];
            if known && node.exits && !node.is_honest() && node.seat() == Some(seat) {
                self.exit(at);
            }
        }
    }

    /// Notes the first promise to be broken.
    pub(crate) fn breach(&mut self, promise: Promise, detail: String) {
        self.breach.get_or_insert(Breach { promise, detail });
    }

    fn dispatch(&mut self, at: usize, mut outgoing: Vec<Outgoing>) {
        let node = &mut self.nodes[at];
        if let Some((cheat, ledger)) =
            node.cheat.as_mut().zip(node.peer.as_ref().and_then(|peer| peer.ledger()))
        {
            let invented = cheat.invent(ledger);
            if !invented.is_empty() {
                outgoing.push(Outgoing::Publish(wire::encode(&Packet::Messages(invented))));
            }
        }
        for outgoing in outgoing {
            match outgoing {
                Outgoing::Publish(bytes) => {
                    if let Err(breach) = self.wiretap.hear(self.now, &self.nodes[at], &bytes) {
                        self.breach.get_or_insert(breach);
                    }
                    self.gossip(at, &bytes.into(), 0);
                    if self.nodes[at].is_honest() {
                        self.tip_off(at);
                    }
                }
                Outgoing::Ask(key, bytes) => self.ask(at, key, bytes),
            }
        }
    }

    fn schedule(&mut self, delay: Duration, due: Scheduled) {
        self.scheduled += 1;
        self.agenda.insert(((self.now + delay).as_nanos() as u64, self.scheduled), due);
    }

    /// Does the next thing, if it is due by `end`.
    fn step(&mut self, end: Time) -> bool {
        let alarms = self.nodes.iter().enumerate().filter(|(_, node)| node.sleep.is_none());
        let alarm = alarms
            .filter_map(|(at, node)| Some((node.wake.into_iter().chain(node.moves_at).min()?, at)))
            .min()
            .filter(|&(time, _)| time <= end);
        let limit = alarm.map_or(end, |(time, _)| time).as_nanos() as u64;
        if let Some(next) = self.agenda.first_entry().filter(|next| next.key().0 <= limit) {
            self.now = Time::from_nanos(next.key().0);
            let due = next.remove();
            self.deliver(due);
        } else if let Some((time, at)) = alarm {
            self.wake(at, time);
        } else {
            return false;
        }
        true
    }

    fn wake(&mut self, at: usize, time: Time) {
        let node = &mut self.nodes[at];
        if node.moves_at.take_if(|moves_at| *moves_at <= time).is_some() {
            self.now = time;
            if node.thinks.is_some() {
                self.prompt(at);
            }
            return;
        }
        // A peer that is woken a moment early must do nothing, or its deadline was too late.
        let early = node.local(time.saturating_sub(Duration::from_micros(1)).max(self.now));
        if time > self.now + Duration::from_micros(1)
            && self.rng.random_ratio(1, 4)
            && let Some(peer) = &mut node.peer
        {
            let out = peer.handle(early, Input::Tick);
            if !(out.journal.is_empty() && out.outgoing.is_empty() && out.events.is_empty()) {
                self.breach(Promise::Deadline, format!("node {at} had this to do early: {out:?}"));
            }
        }
        self.now = time;
        let _ = self.feed(at, Input::Tick);
    }

    fn deliver(&mut self, due: Scheduled) {
        if let Some(sleep) = due.receiver().and_then(|to| self.nodes[to].sleep.as_mut()) {
            return sleep.backlog.push(due);
        }
        match due {
            Scheduled::Link(at, other, up) => {
                let change = if up { Input::Connected } else { Input::Disconnected };
                let _ = self.feed(at, change(self.nodes[other].key));
            }
            Scheduled::Gossip { from, to, bytes, reached } => {
                if self.feed(to, Input::Gossip(self.nodes[from].key, &bytes)).pass_on {
                    self.gossip(to, &bytes, reached);
                }
            }
            Scheduled::Request { from, to, life, bytes } => self.serve(from, to, life, &bytes),
            Scheduled::Answer { from, to, life, bytes } if self.nodes[to].life == life => {
                let key = self.nodes[from].key;
                let answered = |bytes| Input::Answered(key, bytes);
                let _ = self.feed(to, bytes.as_deref().map_or(Input::Unanswered(key), answered));
            }
            Scheduled::HangUp { at, since } if self.sleeps_since(at, since) => self.hang_up(at),
            Scheduled::Thaw { at, since } if self.sleeps_since(at, since) => self.thaw(at),
            Scheduled::Answer { .. } | Scheduled::HangUp { .. } | Scheduled::Thaw { .. } => {}
            Scheduled::Action(action) => self.act(action),
        }
    }
}
