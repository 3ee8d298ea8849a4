//! Sees every screen and every home, knows who was really there, and holds the evening to what a
//! player expects of it. It knows nothing of votes or messages.

use std::{collections::BTreeMap, time::Duration};

use liars_dice_client::{Update, identity};
use liars_dice_protocol::{
    Conduct, Event, Finish, Genesis, Hash, Identity, Key, Out, Seating, Signer, Time,
};
use liars_dice_rules::Seat;
use liars_dice_verify::history::Digest;

use super::{NAMES, TURN_TIME, homes};
use crate::{
    device::{Device, at_once},
    world::World,
};

/// Time enough for a table to notice that its witness has gone, and to take another.
const HANDOVER: Duration = Duration::from_secs(15);

/// Someone who comes back for less time than this has not taken part again.
const SETTLING: Duration = Duration::from_secs(3);

/// What must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    /// Nobody who was present and answering is put out.
    PresentStaysIn,
    /// Nor is someone who had paused, or who left only because the others had stopped the game.
    ExcusedStaysIn,
    /// A table of people puts nobody out until one of them says so.
    SomeoneDecides,
    /// A game ends if most of its players stay, or one of the last two and anyone else who played.
    GameEnds,
    /// A lobby in which everyone is ready becomes a game.
    GameBegins,
    /// Each person has accepted the witness of their game.
    WitnessAccepted,
    /// No two homes or screens name different winners.
    OneWinner,
    /// Nobody is shown as a cheat.
    NoCheats,
    /// No stored result gets worse.
    ResultStays,
    /// A club keeps a result that a third person saw, or whose season has closed.
    ClubResultStays,
    /// Every player is shown the evening's true score.
    ScoreIsTrue,
    /// No client panics or stops with an error.
    NothingFails,
}

#[derive(Default)]
pub struct Referee {
    /// The first breach of each check.
    pub failures: BTreeMap<Check, String>,
    pub story: Vec<String>,
    /// How often some things happened, which shows that the checks had something to judge.
    pub counts: BTreeMap<&'static str, usize>,
    people: Vec<Attendance>,
    games: Vec<Game>,
    last_look: Time,
    is_looking_away: bool,
}

struct Attendance {
    key: Key,
    /// For how long they have kept others waiting, with no excuse and with one.
    away: Away,
    is_excused: bool,
    was_restored: bool,
    /// When their device was last in a game that went on, unless they have said that they left it.
    last_seen: Option<Time>,
    last_missed: Time,
    /// When it had last been there for long enough to take part.
    last_settled: Time,
    /// What their home last said of each game.
    results: BTreeMap<Hash, Digest>,
}

#[derive(Clone, Copy, Default)]
struct Away {
    unexcused: Duration,
    excused: Duration,
}

pub struct Game {
    pub id: Hash,
    /// The people whose screens showed that it was over.
    pub saw_end: Vec<usize>,
    genesis: Genesis,
    /// Everyone's time away at the start, and when each round was first dealt.
    away_at: BTreeMap<u32, Vec<Away>>,
    out: Vec<(Seat, Out)>,
    /// Whether anyone has asked for a late player to be put out.
    was_decided: bool,
    finish: Option<Finish>,
}

impl Referee {
    /// Gives each device its key, so as to know it.
    pub fn new(world: &mut World) -> Self {
        let attend = |device: &Device| {
            let fresh = Identity::generate(&mut world.rng);
            Attendance {
                key: at_once(identity::lasting(device.store(), fresh)).unwrap().key(),
                away: Away::default(),
                is_excused: false,
                was_restored: false,
                last_seen: None,
                last_missed: Time::ZERO,
                last_settled: Time::ZERO,
                results: BTreeMap::new(),
            }
        };
        Self { people: world.devices.iter().map(attend).collect(), ..Self::default() }
    }

    pub fn fail(&mut self, check: Check, what: String) {
        self.note(self.last_look, format!("FAILS {check:?}: {what}"));
        self.failures.entry(check).or_insert(what);
    }

    pub fn note(&mut self, now: Time, line: String) {
        self.story.push(format!("{:7.2} {line}", now.as_secs_f64()));
    }

    pub fn count(&mut self, what: &'static str) {
        *self.counts.entry(what).or_default() += 1;
    }

    pub fn excuse(&mut self, person: usize, is_excused: bool) {
        self.people[person].is_excused = is_excused;
        if is_excused {
            self.count("excused absences");
        }
    }

    /// A home that has been replaced holds less than it did, and its seat may sign twice.
    pub fn note_restored(&mut self, person: usize) {
        self.people[person].was_restored = true;
        self.people[person].results.clear();
    }

    pub fn note_left(&mut self, person: usize) {
        self.people[person].last_seen = None;
    }

    /// From now on the screens show a forgery, and only the story follows them.
    pub fn look_away(&mut self) {
        self.is_looking_away = true;
    }

    pub fn games(&self) -> usize {
        self.games.len()
    }

    /// The latest game.
    pub fn game(&self) -> &Game {
        self.games.last().expect("a game has begun")
    }

    pub fn is_playing(&self) -> bool {
        self.games.last().is_some_and(|game| game.finish.is_none())
    }

    pub fn finished_game(&self) -> Option<Hash> {
        self.games.last().filter(|game| game.finish.is_some()).map(|game| game.id)
    }

    pub fn winner(&self) -> Option<usize> {
        Some(self.person_at(&self.game().genesis, self.game().finish.as_ref()?.winner?))
    }

    /// The people who hold dice in the latest game, themselves or through a bot.
    pub fn holders(&self) -> Vec<usize> {
        let Game { genesis, out, .. } = self.game();
        let seats = genesis.players.iter().filter_map(|player| genesis.seat_of(player.key));
        let left = seats.filter(|&seat| out.iter().all(|&(gone, _)| gone != seat));
        let mut people: Vec<usize> = left.map(|seat| self.person_at(genesis, seat)).collect();
        people.sort_unstable();
        people.dedup();
        people
    }

    pub fn owner_of_bots(&self) -> Option<usize> {
        let owner = self.game().genesis.players.iter().find_map(|player| player.owner)?;
        self.people.iter().position(|it| it.key == owner)
    }

    pub fn is_out(&self, person: usize) -> bool {
        self.lasted(person).is_some() && !self.holders().contains(&person)
    }

    pub fn timed_out(&self, person: usize) -> bool {
        self.lasted(person).is_some_and(|at| matches!(self.game().out[at].1, Out::Timeout(_)))
    }

    /// How many seats went out before this person's own, if that has.
    pub fn lasted(&self, person: usize) -> Option<usize> {
        let seat = self.game().genesis.seat_of(self.people[person].key)?;
        self.game().out.iter().position(|&(gone, _)| gone == seat)
    }

    fn person_at(&self, genesis: &Genesis, seat: Seat) -> usize {
        let signer = genesis.signer(seat).unwrap();
        self.people.iter().position(|it| it.key == signer.owner.unwrap_or(signer.key)).unwrap()
    }

    /// Follows one step of the world.
    pub fn observe(&mut self, world: &mut World) {
        self.take_attendance(world);
        for person in 0..world.devices.len() {
            let has_decided = std::mem::take(&mut world.devices[person].has_decided);
            self.games.iter_mut().last().into_iter().for_each(|it| it.was_decided |= has_decided);
            for update in std::mem::take(&mut world.devices[person].updates) {
                self.tell(person, &update);
                match update {
                    _ if self.is_looking_away => {}
                    Update::Game(event) => self.judge(world, person, event),
                    Update::Logged(_) => self.check_home(world, person),
                    Update::Failed(why) => self.fail(Check::NothingFails, why.to_string()),
                    _ => {}
                }
            }
        }
    }

    fn tell(&mut self, person: usize, update: &Update) {
        let line = match update {
            Update::Game(Event::Start(seating)) => format!("Start at {:?}", seating.me),
            Update::Game(Event::Round { number, .. }) => format!("Round {number}"),
            Update::Game(Event::End(end)) => format!("End, over: {}, {:?}", end.over, end.winner),
            Update::Game(Event::Lobby(room)) => {
                let members = room.members.iter().map(|it| (it.name.to_string(), it.ready));
                format!("Lobby {:?}", members.collect::<Vec<_>>())
            }
            Update::Game(Event::Turn(_) | Event::Reveal(_)) => return,
            Update::Game(event) => format!("{event:?}"),
            Update::Notice(notice) => notice.clone(),
            _ => return,
        };
        self.note(self.last_look, format!("    {person}: {line}"));
    }

    /// Time counts against a person only while some device, or a bot on it, is kept waiting.
    fn take_attendance(&mut self, world: &World) {
        let state = world.wires.state();
        let passed = state.now - std::mem::replace(&mut self.last_look, state.now);
        let is_up = |number: usize| {
            let is_reached = !state.offline.contains(&number) && !state.asleep.contains(&number);
            is_reached && world.devices[number].is_playing()
        };
        let is_missed = (0..world.devices.len()).any(is_up);
        for (number, person) in self.people.iter_mut().enumerate() {
            let device = &world.devices[number];
            if is_up(number) {
                person.last_seen = Some(state.now);
                if person.last_missed + SETTLING < state.now {
                    person.last_settled = state.now;
                }
            } else {
                person.last_missed = state.now;
            }
            if is_missed && !(is_up(number) && device.is_attended && !device.screen.has_halted) {
                let Away { unexcused, excused } = &mut person.away;
                *(if person.is_excused { excused } else { unexcused }) += passed;
            }
        }
    }

    fn judge(&mut self, world: &World, person: usize, event: Event) {
        let (device, away) =
            (&world.devices[person], self.people.iter().map(|it| it.away).collect());
        if let Event::Start(seating) = event {
            return self.begin(world, seating, away);
        }
        let shown = device.screen.seating.as_ref().map(|seating| seating.id);
        let Some(at) = self.games.iter().position(|game| Some(game.id) == shown) else { return };
        let game = &mut self.games[at];
        match event {
            Event::Round { number, .. } => drop(game.away_at.entry(number).or_insert(away)),
            Event::Out(seat, why) if game.out.iter().all(|&(gone, _)| gone != seat) => {
                game.out.push((seat, why));
                if matches!(why, Out::Timeout(_)) {
                    self.judge_timeout(world, at, person, seat);
                }
            }
            Event::End(finish) if finish.over => {
                game.saw_end.push(person);
                let first = game.finish.get_or_insert_with(|| finish.clone()).winner;
                if first != finish.winner {
                    let what = format!("screens show {first:?} and {:?} win", finish.winner);
                    self.fail(Check::OneWinner, what);
                } else if device.screen.seating.as_ref().is_some_and(|it| it.me.is_some()) {
                    self.judge_score(at, person, &finish);
                }
            }
            _ => {}
        }
    }

    fn begin(&mut self, world: &World, Seating { id, genesis, .. }: Seating, away: Vec<Away>) {
        if self.games.iter().any(|game| game.id == id) {
            return;
        }
        for (person, device) in world.devices.iter().enumerate() {
            let plays = genesis.players.iter().any(|it| it.key == self.people[person].key);
            if let Some(witness) = &genesis.witness
                && plays
                && device.options.conduct != Conduct::Program
            {
                self.count("witnesses accepted");
                if !device.accepted_witnesses.contains(&witness.key) {
                    self.fail(Check::WitnessAccepted, format!("{} was not asked", NAMES[person]));
                }
            }
        }
        self.count("games");
        self.games.push(Game {
            id,
            saw_end: Vec::new(),
            genesis,
            away_at: [(0, away)].into(),
            out: Vec::new(),
            was_decided: false,
            finish: None,
        });
    }

    /// A seat may be dropped for a silence in the round before the last that was dealt, since a
    /// round's first steps come before its deal. Half a turn leaves time to think and to reconnect.
    fn judge_timeout(&mut self, world: &World, game: usize, seen_by: usize, seat: Seat) {
        self.count("timeouts");
        let game = &self.games[game];
        let (person, round) =
            (self.person_at(&game.genesis, seat), world.devices[seen_by].screen.round);
        let (_, earlier) = game.away_at.range(..round.max(1)).next_back().unwrap();
        let (now, then) = (self.people[person].away, earlier[person]);
        let mut others =
            world.devices.iter().enumerate().filter(|&(it, _)| it != person || it == seen_by);
        let was_decided =
            game.was_decided || others.any(|(_, it)| it.options.conduct != Conduct::Person);
        let what = format!("{}'s seat is put out on {}'s screen", NAMES[person], NAMES[seen_by]);
        if now.unexcused - then.unexcused < TURN_TIME / 2 {
            let had_excuse = now.excused > then.excused;
            self.fail(if had_excuse { Check::ExcusedStaysIn } else { Check::PresentStaysIn }, what);
        } else if !was_decided {
            self.fail(Check::SomeoneDecides, what);
        }
    }

    fn judge_score(&mut self, game: usize, person: usize, finish: &Finish) {
        let mut wins = BTreeMap::<Key, u32>::new();
        for Game { genesis, finish, .. } in &self.games[..=game] {
            if let Some(winner) = finish.as_ref().and_then(|finish| finish.winner) {
                *wins.entry(genesis.signer(winner).unwrap().key).or_default() += 1;
            }
        }
        let winners = finish.score.standings.iter().filter(|standing| standing.wins > 0);
        if game > 0 {
            self.count("scores after a rematch");
        }
        if wins != winners.map(|standing| (standing.key, standing.wins)).collect() {
            let (name, shown) = (NAMES[person], finish.score.games);
            self.fail(Check::ScoreIsTrue, format!("{name} counts {shown} after game {}", game + 1));
        }
    }

    /// Judges a game that has gone as far as it will, with everyone who is left doing their best.
    pub fn check_progress(&mut self, world: &World, witness: Option<usize>) {
        let genesis = &self.game().genesis;
        let is_here = |&person: &usize| {
            let device = &world.devices[person];
            let has_seat = genesis.seat_of(self.people[person].key).is_some();
            has_seat && device.is_playing() && !device.screen.has_halted
        };
        let (holders, here) = (self.holders(), (0..self.people.len()).filter(is_here));
        let (playing, looking_on): (Vec<_>, Vec<_>) = here.partition(|it| holders.contains(it));
        // If a former player vanishes with the one who walks out, the two may be finishing the game
        // elsewhere. Nothing tells that from a broken network, so nobody else may finish it.
        let seen = |person: usize| self.people[person].last_seen;
        let walked_out =
            holders.iter().map(|&it| self.people[it].last_settled).min().unwrap_or_default();
        let mut gone =
            (0..self.people.len()).filter(|it| self.is_out(*it) && !looking_on.contains(it));
        let went_together = gone.any(|it| seen(it).is_some_and(|at| at + HANDOVER > walked_out));
        let has_witness = match witness {
            Some(appointed) => looking_on.contains(&appointed),
            None => !looking_on.is_empty() && !went_together,
        };
        let could_end = 2 * playing.len() > holders.len()
            || (playing.len(), holders.len()) == (1, 2) && has_witness;
        if self.is_playing() && could_end {
            let what = format!("of {holders:?}, {playing:?} are here, and so are {looking_on:?}");
            self.fail(Check::GameEnds, what);
        }
    }

    pub fn check_homes(&mut self, world: &World) {
        (0..self.people.len()).for_each(|person| self.check_home(world, person));
    }

    fn check_home(&mut self, world: &World, person: usize) {
        let name = NAMES[person];
        let results = homes::games(world.devices[person].store()).into_iter();
        let results: BTreeMap<_, _> = results.map(|digest| (digest.game, digest)).collect();
        for (game, old) in std::mem::replace(&mut self.people[person].results, results.clone()) {
            let is_kept = |new: &Digest| {
                new.messages >= old.messages && (!old.over || new.over && new.winner == old.winner)
            };
            if !results.get(&game).is_some_and(is_kept) {
                self.fail(Check::ResultStays, format!("{name}'s home has lost part of a game"));
            }
        }
        for new in results.values() {
            let known = self.people.iter().filter_map(|it| it.results.get(&new.game));
            let shown = self.games.iter().filter(|it| it.id == new.game).flat_map(|it| &it.finish);
            let mut winners = known.map(|it| it.winner).chain(shown.map(|it| it.winner)).flatten();
            if new.disputed || new.winner.is_some_and(|its| winners.any(|other| other != its)) {
                self.fail(Check::OneWinner, format!("{name}'s home names another winner"));
            }
            let Some(game) = self.games.iter().find(|it| it.id == new.game) else { continue };
            let mut cheats = new.cheaters.iter().map(|&seat| self.person_at(&game.genesis, seat));
            if let Some(cheat) = cheats.find(|&cheat| !self.people[cheat].was_restored) {
                self.fail(Check::NoCheats, format!("{name}'s home calls {} a cheat", NAMES[cheat]));
            }
        }
    }
}
