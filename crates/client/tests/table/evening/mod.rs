//! An evening that one seed decides: who comes, what befalls them, and what they do afterwards.

mod afterwards;
mod homes;
mod mishaps;
mod referee;
mod seeds;

use std::time::Duration;

use liars_dice_bots::Level;
use liars_dice_client::{MemoryStore, Request, Role, clubs};
use liars_dice_net::Invite;
use liars_dice_protocol::{Conduct, Hash, Intent, Terms, Text};
use liars_dice_rules::{RuleSet, Rules};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use self::referee::{Check, Referee};
use crate::{
    device::{Device, at_once},
    world::World,
};

const NAMES: [&str; 5] = ["Ann", "Bo", "Cy", "Dee", "Eve"];
const TURN_TIME: Duration = Duration::from_secs(10);

struct Evening {
    world: World,
    referee: Referee,
    /// One for each of the first devices. An appointed witness is the last.
    people: Vec<Person>,
    club: Option<Hash>,
    witness: Option<usize>,
    /// Everyone's store, as it was at some moment of the last game.
    backups: Vec<MemoryStore>,
    /// Whether the game's mishaps are over, so that nobody gives up on it any more.
    is_last_try: bool,
}

struct Person {
    whereabouts: Whereabouts,
    /// Whether they go home once they are out.
    leaves_early: bool,
    /// Whether they step away from a table that cannot go on.
    gives_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Whereabouts {
    /// They mean to be at the table, whatever has become of their device.
    Here,
    GaveUp,
    WentHome,
    WalkedOut,
}

impl Evening {
    /// Plays the evening of this seed, and returns all that was found.
    fn play(seed: u64) -> Referee {
        let mut evening = Self::new(seed);
        let invite = evening.open();
        let games = *[1, 1, 2, 3].choose(&mut evening.world.rng).unwrap();
        for game in 1..=games {
            let is_over = evening.play_game(game);
            if !is_over || game == games || !evening.rematch(&invite) {
                break;
            }
        }
        evening.go_home();
        evening.afterwards();
        evening.referee
    }

    fn new(seed: u64) -> Self {
        let mut world = World::new(seed, &[]);
        let players = *[2, 3, 3, 3, 4, 4, 4].choose(&mut world.rng).unwrap();
        let witness =
            world.rng.random_bool(if players == 2 { 0.5 } else { 0.1 }).then_some(players);
        let programs = *[0.0, 0.0, 0.4, 1.0].choose(&mut world.rng).unwrap();
        let mut people = Vec::new();
        for name in &NAMES[..players + witness.iter().len()] {
            world.add(name);
            let (device, rng) = (world.devices.last_mut().unwrap(), &mut world.rng);
            device.options.pace = Duration::from_secs(1);
            device.is_hasty = rng.random_bool(0.7);
            if rng.random_bool(programs) {
                device.options.conduct = Conduct::Program;
            } else if rng.random_bool(0.1) {
                device.options.conduct = Conduct::StrictPerson;
            }
            people.push(Person {
                whereabouts: Whereabouts::Here,
                leaves_early: rng.random_bool(0.3),
                gives_up: device.options.conduct == Conduct::Program || rng.random_bool(0.5),
            });
        }
        let referee = Referee::new(&mut world);
        Self {
            world,
            referee,
            people,
            club: None,
            witness,
            backups: Vec::new(),
            is_last_try: false,
        }
    }

    /// Ann opens a table, and everyone comes to it.
    fn open(&mut self) -> Invite {
        let rng = &mut self.world.rng;
        let set = *[RuleSet::Classic, RuleSet::Perudo, RuleSet::Pirates].choose(rng).unwrap();
        let mut terms = Terms::new(Rules::new(set).with_dice(rng.random_range(1..=2)));
        terms.turn_time = TURN_TIME.as_secs() as u32;
        terms.witness_seat = self.witness.is_some();
        terms.best_of = rng.random_bool(0.5).then_some(7);
        let mut bots = vec![0; self.witness.unwrap_or(self.people.len())];
        if self.people.len() > 2 && rng.random_bool(0.4) {
            let [name, founder] = ["Friday", NAMES[0]].map(|name| Text::name(name).unwrap());
            let (store, rng) = (self.world.devices[0].store(), Box::new(StdRng::from_rng(rng)));
            self.club = Some(at_once(clubs::found(store, name, founder, rng)).unwrap());
            terms.club = at_once(clubs::terms(store)).pop();
        } else if rng.random_bool(0.5) {
            let owner = rng.random_range(0..bots.len());
            bots[owner] = rng.random_range(1..=3);
        }
        let conducts: Vec<_> = self.world.devices.iter().map(|it| it.options.conduct).collect();
        self.note(format!("{conducts:?} with bots {bots:?}: {}", terms.describe().join(" ")));

        let seats = Some(bots.len() + bots.iter().sum::<usize>());
        self.world.devices[0].start(Role::Open { terms, seats, bots: Vec::new(), listed: false });
        let invite = self.world.devices[0].screen.invite.clone().unwrap();
        for person in 0..self.people.len() {
            if person > 0 {
                self.join(person, &invite);
            }
            self.wait(3);
            for _ in 0..bots.get(person).copied().unwrap_or(0) {
                self.world.devices[person].request(Request::AddBot(Level::ALL[0]));
            }
        }
        invite
    }

    fn join(&mut self, person: usize, invite: &Invite) {
        let (device, invite) = (&mut self.world.devices[person], invite.clone());
        let ask_first = device.options.conduct != Conduct::Program;
        device.start(match self.witness == Some(person) {
            true => Role::Witness { invite },
            false => Role::Join { invite, ask_first },
        });
    }

    /// Plays through some mishaps, and then as far as the game will go. Says whether it is over.
    fn play_game(&mut self, number: usize) -> bool {
        if !self.wait_until(60, |it| it.referee.games() >= number) {
            self.referee.fail(Check::GameBegins, "no game began".to_owned());
            return false;
        }
        self.back_up();
        let ends_in_walk_out = self.world.rng.random_bool(0.35);
        for _ in usize::from(ends_in_walk_out)..self.world.rng.random_range(1..=3) {
            self.mishap();
        }
        if ends_in_walk_out {
            self.walk_out();
        }
        self.is_last_try = true;
        self.bring_back_those_who_gave_up();
        // Whoever is still away now is not coming back, and the others come to accept that.
        self.wait_until(30, Self::has_ended);
        self.world.devices.iter_mut().for_each(|device| device.is_resolved = true);
        self.wait_until(180, Self::has_ended);
        self.world.devices.iter_mut().for_each(|device| device.is_resolved = false);
        self.is_last_try = false;
        self.referee.check_progress(&self.world, self.witness);
        !self.referee.is_playing()
    }

    /// Whether the game has ended on every screen that is left.
    fn has_ended(&self) -> bool {
        self.world.devices.iter().all(|it| !it.is_running() || it.screen.finish.is_some())
    }

    /// Those who saw the end ask for another game, and those who missed it come back for it.
    fn rematch(&mut self, invite: &Invite) -> bool {
        let coming: Vec<usize> = (0..self.people.len())
            .filter(|&it| self.people[it].whereabouts != Whereabouts::WalkedOut)
            .collect();
        let saw_end = |&person: &usize| {
            let device = &self.world.devices[person];
            let finish = device.screen.finish.as_ref().filter(|_| device.is_running());
            finish.is_some_and(|finish| finish.over && !finish.departed)
        };
        let (stayed, late): (Vec<usize>, Vec<usize>) = coming.iter().copied().partition(saw_end);
        let players = coming.iter().filter(|&&it| Some(it) != self.witness).count();
        let has_opener = stayed.first().is_some_and(|&first| Some(first) != self.witness);
        let are_enough = players >= 2 && (self.club.is_none() || coming.len() > 2);
        if !are_enough || !has_opener || self.witness.is_some_and(|it| !coming.contains(&it)) {
            return false;
        }
        let played = self.referee.games();
        self.note(format!("{stayed:?} play again, and {late:?} come back"));
        late.iter().for_each(|&person| self.world.devices[person].close());
        self.wait(12);
        coming.iter().for_each(|&it| self.people[it].whereabouts = Whereabouts::Here);
        self.world.devices[stayed[0]].intend(Intent::Rematch);
        late.iter().for_each(|&person| self.join(person, invite));
        self.wait(4);
        stayed[1..].iter().for_each(|&it| self.world.devices[it].intend(Intent::Rematch));
        for _ in 0..10 {
            if self.wait_until(3, |it| it.referee.games() > played) {
                break;
            }
            let in_lobby = self.world.devices.iter_mut().filter(|it| it.screen.room.is_some());
            in_lobby.for_each(Device::get_ready);
        }
        true
    }

    fn go_home(&mut self) {
        self.world.devices.iter_mut().for_each(Device::close);
        self.wait_until(30, |it| !it.world.devices.iter().any(Device::is_running));
    }

    fn back_up(&mut self) {
        self.backups = self.world.devices.iter().map(|it| it.store().copy()).collect();
    }

    fn wait(&mut self, seconds: u64) {
        self.wait_until(seconds, |_| false);
    }

    /// Runs the world for at most so long, and says whether `is_done` came to hold.
    fn wait_until(&mut self, seconds: u64, is_done: impl Fn(&Self) -> bool) -> bool {
        let limit = self.world.now() + Duration::from_secs(seconds);
        while !is_done(self) && self.world.now() < limit {
            self.world.step();
            self.referee.observe(&mut self.world);
            (0..self.people.len()).for_each(|person| self.follow_habits(person));
        }
        is_done(self)
    }

    fn note(&mut self, line: String) {
        self.referee.note(self.world.now(), line);
    }
}
