//! Several players' machines, each with a session and a disk, joined by a network that can lose.

use std::{collections::BTreeMap, time::Duration};

use liars_dice_bots::Level;
use liars_dice_club::{ClubTable, Holdings, Outcome};
use liars_dice_protocol::{
    Conduct, Event, Finish, Hash, Identity, Intent, Key, Out, Signer, Terms, Text, Time,
    journal::Entry, packet::Packet, wire,
};
use liars_dice_rules::{Move, Rules};
use liars_dice_session::{
    Card, Closed, Effect, Failure, Input, Newcomer, Notice, SavedGame, Session, Setup, Write,
};
use rand::{RngExt, SeedableRng, rngs::StdRng};

pub const SECOND: Duration = Duration::from_secs(1);
const LATENCY: Duration = Duration::from_millis(20);

/// A reply goes to the machine with this index.
type TestSession = Session<(), usize>;

#[derive(Clone, Default)]
pub struct Disk {
    pub seats: BTreeMap<Key, (Card, Vec<Entry>)>,
    pub log: Option<Vec<u8>>,
    pub club_records: Vec<liars_dice_club::ClubRecord>,
    pub club_games: BTreeMap<Hash, (Outcome, Vec<Vec<u8>>)>,
}

pub struct Machine {
    pub key: Key,
    owner: Newcomer,
    pub disk: Disk,
    /// How long a write takes.
    pub write_time: Duration,
    /// Picks the writes that fail.
    pub fails: Box<dyn FnMut(&Write) -> bool>,
    /// Whether the test's player answers each turn, with a challenge or else the lowest bid.
    pub plays: bool,
    pub events: Vec<(Time, Event)>,
    pub notices: Vec<Notice>,
    /// The club as it was last shown.
    pub club: ClubTable,
    pub stopped: Option<Result<Closed, Failure>>,
    /// How many game messages, and how many requests, it has sent.
    pub sent: (usize, usize),
    session: Option<TestSession>,
    epoch: Time,
    writing: Option<(Time, Write)>,
}

pub struct World {
    pub now: Time,
    pub machines: Vec<Machine>,
    /// The share of gossip that is lost.
    pub loss: f64,
    /// A machine that no gossip reaches.
    pub deaf: Option<usize>,
    pub pace: Duration,
    /// The conduct of the next session to start.
    pub conduct: Conduct,
    wire: Vec<(Time, usize, Input<(), usize>)>,
    rng: StdRng,
}

pub fn terms(dice: u8, turn_time: u32) -> Terms {
    let mut terms = Terms::new(Rules::default().with_dice(dice));
    terms.turn_time = turn_time;
    terms
}

impl World {
    pub fn new(seed: u64) -> Self {
        let (now, rng) = (Time::ZERO, StdRng::seed_from_u64(seed));
        Self {
            now,
            machines: Vec::new(),
            loss: 0.0,
            deaf: None,
            pace: Duration::ZERO,
            conduct: Conduct::Program,
            wire: Vec::new(),
            rng,
        }
    }

    /// One person with two bots and another with one, in a game that waits for one of the people to move.
    pub fn two_owners(seed: u64, terms: Terms) -> Self {
        let mut world = Self::new(seed);
        world.open(terms, Some(5), &[Level::Bosun; 2]);
        world.join();
        world.until(|world| world.machines[1].lobby().len() == 4);
        world.push(1, Input::AddBot(Level::Deckhand));
        world.until(|world| world.machines.iter().all(|machine| machine.rounds() > 0));
        world.wait(SECOND);
        world
    }

    pub fn open(&mut self, terms: Terms, seats: Option<usize>, bots: &[Level]) {
        self.add(|setup, player| Session::open(setup, player, terms, seats, bots).unwrap());
    }

    pub fn join(&mut self) {
        self.add(|setup, player| Session::join(setup, player, false));
    }

    pub fn witness(&mut self) {
        self.add(Session::witness);
    }

    pub fn join_asking_first(&mut self) {
        self.add(|setup, player| Session::join(setup, player, true));
    }

    pub fn watch(&mut self) {
        self.add(Session::watch);
    }

    /// Starts a new session on a machine that has been at another table, with its own key and disk.
    pub fn start_again(&mut self, at: usize, start: impl FnOnce(Setup, Newcomer) -> TestSession) {
        let session = start(self.setup(), self.machines[at].owner.clone());
        self.boot(at, session);
    }

    /// Adds a machine that runs nothing yet, and returns its owner.
    pub fn add_idle(&mut self) -> Newcomer {
        let owner = self.newcomer();
        self.machines.push(Machine::new(owner.clone()));
        owner
    }

    pub fn resume(&mut self, at: usize) {
        let session = Session::resume(self.setup(), self.machines[at].saved_game());
        self.boot(at, session.unwrap());
    }

    pub fn concede(&mut self, at: usize) {
        let session = Session::concede(self.setup(), self.machines[at].saved_game());
        self.boot(at, session.unwrap());
    }

    /// Stops a machine with no warning. A write that it had begun is lost.
    pub fn kill(&mut self, at: usize) {
        let machine = &mut self.machines[at];
        machine.session = None;
        machine.writing = None;
        let key = machine.key;
        self.wire.retain(|(_, to, _)| *to != at);
        self.others(at).into_iter().for_each(|to| self.send(to, Input::Disconnected(key)));
    }

    pub fn push(&mut self, at: usize, input: Input<(), usize>) {
        self.machines[at].session.as_mut().unwrap().push(input);
    }

    pub fn intend(&mut self, at: usize, intent: Intent) {
        self.push(at, Input::Intent(intent));
    }

    /// Has the test's player answer this turn, if it is theirs, and every later one.
    pub fn play(&mut self, at: usize) {
        let machine = &mut self.machines[at];
        machine.plays = true;
        machine.answer_turn();
    }

    /// Has everyone who is running play to the end, and checks that nobody was put out but by the
    /// dice, and that every log proves the same winner.
    #[track_caller]
    pub fn finish(&mut self) {
        let running = self.others(usize::MAX);
        running.iter().for_each(|&at| self.play(at));
        self.until(|world| running.iter().all(|&at| world.machines[at].end().is_some()));
        let winner = self.machines[running[0]].end().unwrap().winner;
        for machine in running.iter().map(|&at| &self.machines[at]) {
            let end = machine.end().unwrap();
            assert!(end.out.iter().all(|(_, why)| *why == Out::Dice), "{end:?}");
            let audit = liars_dice_verify::audit(&machine.disk.log.as_ref().unwrap()[..]);
            assert!(winner.is_some() && audit.winner() == winner);
        }
    }

    /// Closes a session, and returns what it leaves.
    pub fn close(&mut self, at: usize) -> Closed {
        self.push(at, Input::Close);
        self.outcome(at).unwrap()
    }

    /// Waits for a session to stop.
    #[track_caller]
    pub fn outcome(&mut self, at: usize) -> Result<Closed, Failure> {
        self.until(|world| world.machines[at].stopped.is_some());
        self.machines[at].stopped.clone().unwrap()
    }

    pub fn wait(&mut self, time: Duration) {
        assert!(!self.run(self.now + time, |_| false));
    }

    #[track_caller]
    pub fn until(&mut self, done: impl Fn(&Self) -> bool) {
        assert!(self.run(self.now + 900 * SECOND, done), "it never happened");
    }

    fn run(&mut self, end: Time, done: impl Fn(&Self) -> bool) -> bool {
        loop {
            for (_, to, input) in self.wire.extract_if(.., |(due, ..)| *due <= self.now) {
                self.machines[to].session.iter_mut().zip([input]).for_each(|(s, i)| s.push(i));
            }
            for at in 0..self.machines.len() {
                while let Some(effect) = self.machines[at].poll(self.now) {
                    self.carry_out(at, effect);
                    if done(self) {
                        return true;
                    }
                }
            }
            if done(self) || self.now >= end {
                return done(self);
            }
            let timers = self.machines.iter().filter_map(Machine::deadline);
            let next = timers.chain(self.wire.iter().map(|(due, ..)| *due)).fold(end, Time::min);
            assert!(next > self.now, "a driver would spin");
            self.now = next;
        }
    }

    fn carry_out(&mut self, at: usize, effect: Effect<(), usize>) {
        let machine = &mut self.machines[at];
        let key = machine.key;
        match effect {
            Effect::Write(write) => machine.writing = Some((self.now + machine.write_time, write)),
            Effect::ReadLog(game) => self.push(at, Input::LogRead(game, Vec::new())),
            Effect::Think(job) => self.push(at, Input::Thought(job.run())),
            Effect::Publish(bytes) => {
                machine.check_is_stored(&bytes);
                for to in self.others(at) {
                    if !self.rng.random_bool(self.loss) && self.deaf != Some(to) {
                        self.send(to, Input::Gossip(key, bytes.clone(), ()));
                    }
                }
            }
            Effect::Ask(peer, request) => {
                machine.sent.1 += 1;
                let to = self.machines.iter().position(|machine| machine.key == peer);
                self.send(to.expect("a bot has no connection"), Input::Asked(key, request, at));
            }
            Effect::Answer(to, answer) => self.send(to, Input::Answered(key, answer)),
            Effect::Show(event) => {
                machine.events.push((self.now, event.clone()));
                if machine.plays && matches!(event, Event::Turn(_)) {
                    machine.answer_turn();
                }
            }
            Effect::Notify(notice) => machine.notices.push(notice),
            Effect::Stop(outcome) => {
                machine.stopped = Some(outcome);
                self.kill(at);
            }
            Effect::ReadClub(club) => {
                let records = machine.disk.club_records.clone();
                let games = machine.disk.club_games.values().map(|it| it.0.clone()).collect();
                self.push(
                    at,
                    Input::ClubRead(club, Holdings { records, games, ..Holdings::default() }),
                );
            }
            Effect::ReadClubLogs(_, game) => {
                let logs = machine.disk.club_games.get(&game).map(|(_, logs)| logs.concat());
                self.push(at, Input::ClubLogsRead(game, logs.unwrap_or_default()));
            }
            Effect::ShowClub(table) => machine.club = *table,
            Effect::SeekWitness(_) => {}
            Effect::PassOn(()) | Effect::Seat(_) | Effect::Advertise(_) => {}
        }
    }

    fn send(&mut self, to: usize, input: Input<(), usize>) {
        if self.machines[to].session.is_some() {
            self.wire.push((self.now + LATENCY, to, input));
        }
    }

    /// The machines that are running, but for this one.
    fn others(&self, at: usize) -> Vec<usize> {
        (0..self.machines.len())
            .filter(|&i| i != at && self.machines[i].session.is_some())
            .collect()
    }

    fn setup(&mut self) -> Setup {
        let mut setup = Setup::new(Box::new(StdRng::from_rng(&mut self.rng)));
        setup.pace = self.pace;
        setup.conduct = self.conduct;
        setup
    }

    fn newcomer(&mut self) -> Newcomer {
        let name = Text::name(&format!("P{}", self.machines.len())).unwrap();
        Newcomer::new(Identity::generate(&mut self.rng), name)
    }

    fn add(&mut self, start: impl FnOnce(Setup, Newcomer) -> TestSession) {
        let (setup, owner) = (self.setup(), self.add_idle());
        self.boot(self.machines.len() - 1, start(setup, owner));
    }

    fn boot(&mut self, at: usize, session: TestSession) {
        let machine = &mut self.machines[at];
        machine.session = Some(session);
        machine.epoch = self.now;
        machine.stopped = None;
        (machine.events, machine.notices, machine.sent, machine.club) = Default::default();
        for other in self.others(at) {
            self.send(other, Input::Connected(self.machines[at].key));
            self.send(at, Input::Connected(self.machines[other].key));
        }
    }
}

impl Machine {
    fn new(owner: Newcomer) -> Self {
        Self {
            key: owner.identity.key(),
            owner,
            disk: Disk::default(),
            write_time: Duration::ZERO,
            fails: Box::new(|_| false),
            plays: false,
            events: Vec::new(),
            notices: Vec::new(),
            club: ClubTable::default(),
            stopped: None,
            sent: (0, 0),
            session: None,
            epoch: Time::ZERO,
            writing: None,
        }
    }

    /// The names in the lobby that was last shown.
    pub fn lobby(&self) -> Vec<String> {
        let names = self.last(|event| match event {
            Event::Lobby(room) => Some(room.members.iter().map(|m| m.name.to_string()).collect()),
            _ => None,
        });
        names.unwrap_or_default()
    }

    pub fn count(&self, wanted: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|(_, event)| wanted(event)).count()
    }

    pub fn rounds(&self) -> usize {
        self.count(|event| matches!(event, Event::Round { .. }))
    }

    /// How the latest game ended, if it has.
    pub fn end(&self) -> Option<&Finish> {
        self.last(|event| match event {
            Event::End(finish) => Some(Some(finish)),
            Event::Start(_) => Some(None),
            _ => None,
        })?
    }

    pub fn last<'a, T>(&'a self, pick: impl Fn(&'a Event) -> Option<T>) -> Option<T> {
        self.events.iter().rev().find_map(|(_, event)| pick(event))
    }

    fn answer_turn(&mut self) {
        let me = self.last(|event| match event {
            Event::Start(seating) => seating.me,
            _ => None,
        });
        let turn = self.last(|event| match event {
            Event::Turn(bidding) => Some(Some(*bidding).filter(|it| Some(it.turn()) == me)),
            Event::Move(..) | Event::Round { .. } => Some(None),
            _ => None,
        });
        if let Some((bidding, session)) = turn.flatten().zip(self.session.as_mut()) {
            let mv = if bidding.standing().is_some() { Move::Liar } else { bidding.raises()[0] };
            session.push(Input::Intent(Intent::Move(mv)));
        }
    }

    fn saved_game(&self) -> SavedGame {
        let mut seats = self.disk.seats.clone();
        SavedGame::new(seats.remove(&self.key).unwrap(), seats.into_values().collect())
    }

    fn deadline(&self) -> Option<Time> {
        let timer = self.session.as_ref()?.deadline().map(|due| self.epoch + due);
        timer.into_iter().chain(self.writing.as_ref().map(|(done, _)| *done)).min()
    }

    fn poll(&mut self, now: Time) -> Option<Effect<(), usize>> {
        if let Some((_, write)) = self.writing.take_if(|(done, _)| *done <= now) {
            let fails = (self.fails)(&write);
            if !fails {
                self.disk.apply(write);
            }
            self.session.as_mut()?.written(if fails { Err("no room".into()) } else { Ok(()) });
        }
        self.session.as_mut()?.poll(now - self.epoch)
    }

    /// Checks that every message of one of this machine's seats is in that seat's journal.
    fn check_is_stored(&mut self, gossip: &[u8]) {
        let Ok(Packet::Messages(messages)) = wire::decode(gossip) else { return };
        self.sent.0 += messages.len();
        for message in messages {
            let entry = Entry::Message(message.clone());
            assert!(self.disk.seats.values().any(|(card, journal)| {
                card.genesis.seat_of(card.key()) == Some(message.seat) && journal.contains(&entry)
            }));
        }
    }
}

impl Disk {
    fn apply(&mut self, write: Write) {
        match write {
            Write::NewSeat(card) => {
                assert!(self.seats.insert(card.key(), (card, Vec::new())).is_none());
            }
            Write::Card(card) => self.seats.get_mut(&card.key()).unwrap().0 = card.clone(),
            Write::Journal(key, entries) => self.seats.get_mut(&key).unwrap().1.extend(entries),
            Write::Forget(key) => drop(self.seats.remove(&key)),
            Write::Log(_, log) => self.log = Some(log),
            Write::ClubRecords(_, records) => self.club_records.extend(records),
            Write::ClubGame(outcome, logs) => {
                drop(self.club_games.insert(outcome.game, (*outcome, logs)))
            }
            Write::OthersLog(..) | Write::Friends(_) => {}
        }
    }
}
