//! Six people play a long evening from their phones. They come late, reload, go Back, sleep, watch,
//! leave and return, all by the one link, as one seed decides.

mod guest;
mod judge;

use std::{collections::BTreeMap, ops::Range, time::Duration};

use liars_dice_client::Role;
use liars_dice_protocol::{Terms, Time};
use liars_dice_rules::{RuleSet, Rules, Seat};
use rand::RngExt;

use self::{guest::Guest, judge::Judge};
use crate::{
    seeds::{self, Report},
    world::World,
};

const NAMES: [&str; 6] = ["Ann", "Bo", "Cy", "Dee", "Eve", "Flo"];
const GAMES: usize = 8;

/// However things go, the table is not without a new game for longer than this.
const LONGEST_LULL: Duration = Duration::from_secs(30 * 60);

struct Soak {
    world: World,
    guests: Vec<Guest>,
    judge: Judge,
}

impl Soak {
    fn play(seed: u64) -> Judge {
        let mut soak = Self::new(seed);
        let mut next_mishap = Time::ZERO;
        while soak.judge.games() < GAMES && soak.judge.faults.is_empty() {
            if soak.world.now() >= next_mishap {
                soak.mishap();
                next_mishap = soak.world.now()
                    + Duration::from_millis(soak.world.rng.random_range(0..10_000));
            }
            soak.step();
        }
        // Everyone comes back, and nothing more befalls them. They must all end up in one game.
        soak.guests.iter_mut().for_each(Guest::settle_down);
        while !soak.judge.has_seated_all() && soak.judge.faults.is_empty() {
            if soak.judge.games() > GAMES + 12 {
                soak.judge.fail("the six never came to play together".to_owned());
            }
            soak.step();
        }
        soak.judge
    }

    fn new(seed: u64) -> Self {
        let mut world = World::of_phones(seed, &NAMES);
        for device in &mut world.devices {
            device.options.pace = Duration::from_secs(1);
            device.is_resolved = true;
        }
        let judge = Judge::new(&mut world);
        let mut terms = Terms::new(Rules::new(RuleSet::Classic).with_dice(1));
        terms.turn_time = 20;
        world.devices[0].start(Role::Open { terms, seats: None, bots: Vec::new(), listed: false });
        let link = world.devices[0].screen.invite.clone().unwrap();
        let mut arrival = |number| {
            let latest = if number < 3 { 20 } else { 200 };
            (number > 0).then(|| Duration::from_secs(world.rng.random_range(0..latest)))
        };
        let guests = (0..NAMES.len()).map(|it| Guest::new(it, link.clone(), arrival(it))).collect();
        Self { world, guests, judge }
    }

    fn step(&mut self) {
        self.world.step();
        self.judge.observe(&mut self.world, &self.guests);
        for guest in &mut self.guests {
            guest.act(&mut self.world, &mut self.judge);
        }
        if self.world.now() > self.judge.last_start + LONGEST_LULL {
            self.judge.fail("no game has begun for half an hour".to_owned());
        }
    }

    /// Something befalls one person, and most often the organiser, if there is one.
    fn mishap(&mut self) {
        let organises = |&it: &usize| {
            let room = self.world.devices[it].screen.room.as_ref();
            self.guests[it].is_here() && room.is_some_and(|room| room.me == Some(Seat(0)))
        };
        let organiser =
            (0..NAMES.len()).find(organises).filter(|_| self.world.rng.random_bool(0.3));
        let person = organiser.unwrap_or(self.world.rng.random_range(0..NAMES.len()));
        // A table lives in its players' devices, so one that all of them have left is gone.
        let keeps_it = |it: &&Guest| it.number != person && it.keeps_the_table(&self.world);
        let may_leave = self.guests.iter().filter(keeps_it).count() >= 2;
        self.guests[person].suffer(may_leave, &mut self.world, &mut self.judge);
    }
}

fn check(seeds: Range<u64>) -> BTreeMap<String, usize> {
    seeds::check(seeds, "long_soak", |seed| {
        let Judge { faults, story, counts, .. } = Soak::play(seed);
        Report { faults, story, counts }
    })
}

#[test]
fn nobody_is_left_without_a_seat_and_all_agree_on_the_score() {
    let totals = check(0..12);
    let mishaps = guest::MISHAPS.iter().map(|mishap| format!("{mishap:?}"));
    for what in mishaps.chain(["seats owed", "scores", "handovers"].map(str::to_owned)) {
        assert!(totals.contains_key(&what), "there were no {what} to judge");
    }
}

#[test]
#[ignore = "long"]
fn long_soak() {
    check(seeds::asked_for("0..500"));
}
