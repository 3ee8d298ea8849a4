//! Reads every screen of the soak, and holds the evening to what its players expect.

use std::{
    collections::{BTreeMap, BTreeSet},
    iter,
    time::Duration,
};

use liars_dice_client::{Update, identity};
use liars_dice_protocol::{Event, Genesis, Hash, Identity, Key, Score, Signer, Time, TurnedAway};

use super::{NAMES, guest::Guest};
use crate::{device::at_once, world::World};

/// Whoever has wanted a seat for this long when a game begins is owed one.
const NOTICE: Duration = Duration::from_secs(15);

struct Game {
    id: Hash,
    genesis: Genesis,
    /// Its winner, once a screen has shown that it is over.
    end: Option<Option<Key>>,
    /// Whether someone has chosen to leave it unfinished.
    is_set_aside: bool,
    /// Who has been shown that it is over.
    seen_by: BTreeSet<usize>,
}

#[derive(Default)]
pub struct Judge {
    pub faults: Vec<String>,
    pub story: Vec<String>,
    /// How often some things happened, which shows that there was something to judge.
    pub counts: BTreeMap<String, usize>,
    pub last_start: Time,
    keys: Vec<Key>,
    games: Vec<Game>,
    /// The game on each screen.
    shown: BTreeMap<usize, Genesis>,
    now: Time,
}

impl Judge {
    /// Gives each device its key, so as to know it.
    pub fn new(world: &mut World) -> Self {
        let keys = world.devices.iter().map(|device| {
            let fresh = Identity::generate(&mut world.rng);
            at_once(identity::lasting(device.store(), fresh)).unwrap().key()
        });
        Self { keys: keys.collect(), ..Self::default() }
    }

    pub fn fail(&mut self, fault: String) {
        self.note(format!("FAULT: {fault}"));
        self.faults.push(fault);
    }

    pub fn note(&mut self, line: String) {
        self.story.push(format!("{:7.2} {line}", self.now.as_secs_f64()));
    }

    pub fn count(&mut self, what: &str) {
        *self.counts.entry(what.to_owned()).or_default() += 1;
    }

    pub fn games(&self) -> usize {
        self.games.len()
    }

    /// Whether all six have just played a game to its end.
    pub fn has_seated_all(&self) -> bool {
        let seats_all = |game: &Genesis| self.keys.iter().all(|&key| game.seat_of(key).is_some());
        self.games.last().is_some_and(|game| game.end.is_some() && seats_all(&game.genesis))
    }

    /// Notes that `person` leaves the game on their screen unfinished.
    pub fn note_set_aside(&mut self, person: usize) {
        let game = self.games.iter_mut().find(|game| game.genesis == self.shown[&person]);
        game.unwrap().is_set_aside = true;
        self.count("games set aside");
    }

    pub fn observe(&mut self, world: &mut World, guests: &[Guest]) {
        self.now = world.now();
        for (person, device) in world.devices.iter_mut().enumerate() {
            for update in std::mem::take(&mut device.updates) {
                self.tell(person, &update);
                match update {
                    Update::Game(Event::Start(start)) => {
                        self.shown.insert(person, start.genesis.clone());
                        self.begin(start.genesis, guests);
                    }
                    Update::Game(Event::End(finish)) if finish.over => {
                        let game = self.shown[&person].clone();
                        let winner = finish.winner.and_then(|it| Some(game.signer(it)?.key));
                        self.end(person, &game, winner, &finish.score);
                    }
                    Update::Invite { .. } if device.screen.seating.is_none() => {
                        self.shown.remove(&person);
                    }
                    Update::Game(Event::Lobby(room)) if room.handovers > 0 => {
                        self.count("handovers")
                    }
                    Update::Game(Event::TurnedAway(why)) if why != TurnedAway::Left => {
                        self.fail(format!("{} is turned away: {why}", NAMES[person]));
                    }
                    Update::Game(Event::Halted(why)) => {
                        self.fail(format!("{}'s game halts: {why}", NAMES[person]));
                    }
                    Update::Failed(why) => self.fail(format!("{} is told: {why}", NAMES[person])),
                    _ => {}
                }
            }
        }
    }

    fn begin(&mut self, game: Genesis, guests: &[Guest]) {
        if self.games.iter().any(|known| known.genesis == game) {
            return;
        }
        let number = self.games.len() + 1;
        // A table lives in its players' devices, so it cannot follow a game that none here holds.
        let has_stayed =
            |it: &&Guest| it.here_since.is_some_and(|since| since + NOTICE <= self.now);
        let is_held = |missed: &Game| {
            let shows = |person| self.shown.get(person) == Some(&missed.genesis);
            let mut here = guests.iter().filter(has_stayed).map(|guest| &guest.number);
            here.any(|person| missed.seen_by.contains(person) || shows(person))
        };
        let is_later = |it: &&Game| self.lineage(it).any(|it| it.genesis.after == game.after);
        let missed: Vec<&Game> = self.games.iter().filter(is_later).collect();
        if missed.iter().any(|it| is_held(it)) {
            self.fail(format!("game {number} does not follow the one before"));
        } else if !missed.is_empty() {
            self.count("rival games");
        }
        for guest in guests {
            if guest.keen_since.is_some_and(|since| since + NOTICE <= self.now) {
                self.count("seats owed");
                if game.seat_of(self.keys[guest.number]).is_none() {
                    self.fail(format!("{} has no seat in game {number}", NAMES[guest.number]));
                }
            }
        }
        self.count("games");
        self.last_start = self.now;
        self.games.push(Game {
            id: game.id(),
            genesis: game,
            end: None,
            is_set_aside: false,
            seen_by: BTreeSet::new(),
        });
    }

    /// A game, the one that it follows, and so on to the first.
    fn lineage<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = &'a Game> {
        let before =
            |it: &&Game| self.games.iter().find(|known| Some(known.id) == it.genesis.after);
        iter::successors(Some(game), before)
    }

    fn end(&mut self, person: usize, game: &Genesis, winner: Option<Key>, score: &Score) {
        let Some(at) = self.games.iter().position(|known| known.genesis == *game) else { return };
        self.games[at].end.get_or_insert(winner);
        let mut wins = BTreeMap::<Key, u32>::new();
        self.games[at].seen_by.insert(person);
        // A game that was set aside may yet be finished, out of earshot of those who signed the next.
        let games: Vec<&Game> = self.lineage(&self.games[at]).collect();
        let counted = games.windows(2).filter_map(|pair| {
            let (next, game) = (pair[0], pair[1]);
            let is_left_out = game.is_set_aside && game.genesis.standings == next.genesis.standings;
            (!is_left_out).then_some(game)
        });
        for winner in counted.chain([games[0]]).filter_map(|game| game.end?) {
            *wins.entry(winner).or_default() += 1;
        }
        let winners = score.standings.iter().filter(|standing| standing.wins > 0);
        self.count("scores");
        if wins != winners.map(|standing| (standing.key, standing.wins)).collect() {
            self.fail(format!("{} is shown a false score after game {}", NAMES[person], at + 1));
        }
    }

    fn tell(&mut self, person: usize, update: &Update) {
        let line = match update {
            Update::Game(Event::Start(it)) => {
                format!("game {:.4} of {:?}, at {:?}", it.id, it.genesis.names(), it.me)
            }
            Update::Game(Event::End(end)) => format!("the end, over: {}", end.over),
            Update::Game(Event::Lobby(room)) => {
                let members = room.members.iter().map(|it| it.name.to_string());
                let missing = room.missing.iter().map(ToString::to_string);
                let (members, missing) = (Vec::from_iter(members), Vec::from_iter(missing));
                let after = room.after.map(|game| format!(" after {game:.4}")).unwrap_or_default();
                let silent = if room.organiser_silent { ", silent" } else { "" };
                format!(
                    "lobby {}{after} of {members:?}, missing {missing:?}{silent}",
                    room.handovers
                )
            }
            Update::Game(
                event @ (Event::Out(..)
                | Event::Rejected(_)
                | Event::TurnedAway(_)
                | Event::Shortage(_)
                | Event::Stuck(_)
                | Event::Stalled),
            ) => format!("{event:?}"),
            Update::Notice(notice) => notice.clone(),
            _ => return,
        };
        self.note(format!("    {}: {line}", NAMES[person]));
    }
}
