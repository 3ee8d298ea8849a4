//! What takes people away from a game, and what brings them back.

use std::time::Duration;

use liars_dice_client::{Role, seats};
use liars_dice_protocol::{Conduct, Intent};
use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};

use super::{Evening, NAMES, Whereabouts};
use crate::device::at_once;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Absence {
    LosesTheNetwork,
    Sleeps,
    StepsAway,
    Crashes,
    /// They quit, and resume where there is no network.
    ResumesAlone,
    LeavesTheRoom,
    PausesAndLeavesTheRoom,
    /// They quit without a word, and never come back.
    WalksOut,
    Concedes,
}

const ABSENCES: [Absence; 12] = {
    use Absence::*;
    [
        LosesTheNetwork,
        LosesTheNetwork,
        Sleeps,
        StepsAway,
        Crashes,
        ResumesAlone,
        LeavesTheRoom,
        PausesAndLeavesTheRoom,
        WalksOut,
        WalksOut,
        WalksOut,
        Concedes,
    ]
};

impl Evening {
    /// Lets the game run a little, and then has something befall some of those at the table.
    pub(super) fn mishap(&mut self) {
        if self.world.rng.random_bool(0.4) {
            let few = self.world.rng.random_range(2..=3);
            self.wait_until(60, |it| it.referee.holders().len() <= few);
        }
        let steps = self.world.rng.random_range(0..4);
        self.wait(steps);
        let is_here = |&person: &usize| self.world.devices[person].is_playing();
        let mut here: Vec<usize> = (0..self.people.len()).filter(is_here).collect();
        if here.is_empty() || !self.referee.is_playing() {
            return;
        }
        let rng = &mut self.world.rng;
        here.shuffle(rng);
        if rng.random_bool(0.7) {
            let holders = self.referee.holders();
            here.sort_by_key(|person| !holders.contains(person));
        }
        match rng.random_range(0..15) {
            0 => self.restore_backup(here[0]),
            1 if here.len() > 2 => {
                self.note(format!("{} cannot reach {}", NAMES[here[0]], NAMES[here[1]]));
                self.world.wires.state().cut.insert((here[0], here[1]));
                self.wait_until(40, Self::has_ended);
                self.world.wires.state().cut.clear();
            }
            2 => {
                let all = here.iter().map(|&person| (person, Absence::LeavesTheRoom)).collect();
                self.be_absent(all, 240);
            }
            3 | 4 if here.len() > 2 => {
                let absence = *[Absence::Sleeps, Absence::StepsAway].choose(rng).unwrap();
                self.people[here[0]].gives_up = true;
                self.be_absent(here[1..].iter().map(|&person| (person, absence)).collect(), 80);
            }
            5 | 6 if let Some(owner) = self.referee.owner_of_bots() => {
                self.be_absent(vec![(owner, Absence::LosesTheNetwork)], 80);
            }
            _ => {
                here.truncate(*[1, 1, 1, 2, 2, here.len() - 1, 5].choose(rng).unwrap());
                let (usual, are_alike) = (*ABSENCES.choose(rng).unwrap(), rng.random_bool(0.6));
                let mut absence = || if are_alike { usual } else { *ABSENCES.choose(rng).unwrap() };
                let absences = here.into_iter().map(|person| (person, absence())).collect();
                let seconds = *[2, 8, 25, 25, 80, 80, 240].choose(rng).unwrap();
                self.be_absent(absences, seconds);
            }
        }
        self.bring_back_those_who_gave_up();
    }

    /// One of the last two or three walks out.
    pub(super) fn walk_out(&mut self) {
        let few = self.world.rng.random_range(2..=3);
        self.wait_until(60, |it| it.referee.holders().len() <= few);
        let holders = self.referee.holders();
        if self.referee.is_playing()
            && let Some(&person) = holders.choose(&mut self.world.rng)
        {
            self.be_absent(vec![(person, Absence::WalksOut)], 0);
        }
    }

    fn be_absent(&mut self, absences: Vec<(usize, Absence)>, seconds: u64) {
        for &(person, absence) in &absences {
            self.note(format!("{} {absence:?}", NAMES[person]));
            self.begin(person, absence);
        }
        self.wait_until(seconds, Self::has_nothing_to_wait_for);
        for (person, absence) in absences {
            self.note(format!("{} no longer {absence:?}", NAMES[person]));
            self.end(person, absence);
            let seconds = *[0, 0, 1, 20].choose(&mut self.world.rng).unwrap();
            self.wait(seconds);
        }
    }

    fn has_nothing_to_wait_for(&self) -> bool {
        !self.referee.is_playing() && self.has_ended()
    }

    fn begin(&mut self, person: usize, absence: Absence) {
        let device = &mut self.world.devices[person];
        match absence {
            Absence::LosesTheNetwork => drop(self.world.wires.state().offline.insert(person)),
            Absence::Sleeps => drop(self.world.wires.state().asleep.insert(person)),
            Absence::StepsAway => device.close(),
            Absence::Crashes => device.kill(),
            Absence::ResumesAlone => {
                device.kill();
                self.world.wires.state().offline.insert(person);
                self.resume(person);
            }
            Absence::LeavesTheRoom => device.is_attended = false,
            Absence::PausesAndLeavesTheRoom => {
                device.is_attended = false;
                device.intend(Intent::PauseTable);
                device.run();
                // Someone whose pause is refused stays.
                device.is_attended = !device.has_paused();
                self.referee.excuse(person, !device.is_attended);
            }
            Absence::WalksOut => {
                device.close();
                self.people[person].whereabouts = Whereabouts::WalkedOut;
                self.back_up();
            }
            Absence::Concedes => device.intend(Intent::Leave),
        }
    }

    fn end(&mut self, person: usize, absence: Absence) {
        let device = &mut self.world.devices[person];
        match absence {
            Absence::LosesTheNetwork | Absence::ResumesAlone => {
                self.world.wires.state().offline.remove(&person);
            }
            Absence::Sleeps => drop(self.world.wires.state().asleep.remove(&person)),
            Absence::StepsAway | Absence::Crashes => self.resume(person),
            Absence::LeavesTheRoom => device.is_attended = true,
            Absence::PausesAndLeavesTheRoom => {
                if !std::mem::replace(&mut device.is_attended, true) {
                    device.intend(Intent::Ready);
                    self.referee.excuse(person, false);
                }
            }
            Absence::WalksOut | Absence::Concedes => {}
        }
    }

    /// A device breaks, and its person resumes on a backup from earlier in the game.
    fn restore_backup(&mut self, person: usize) {
        self.note(format!("{} restores a backup", NAMES[person]));
        let device = &mut self.world.devices[person];
        device.kill();
        device.options.home = self.backups[person].copy();
        self.referee.note_restored(person);
        self.resume(person);
        self.wait(10);
    }

    /// They come back late, when the others have had time to do without them.
    pub(super) fn bring_back_those_who_gave_up(&mut self) {
        let gave_up =
            |it: &Self, person: usize| it.people[person].whereabouts == Whereabouts::GaveUp;
        if (0..self.people.len()).any(|person| gave_up(self, person)) {
            self.wait_until(40, Self::has_nothing_to_wait_for);
        }
        for (person, name) in NAMES[..self.people.len()].iter().enumerate() {
            if gave_up(self, person) {
                self.note(format!("{name} tries again"));
                self.people[person].whereabouts = Whereabouts::Here;
                self.referee.excuse(person, false);
                self.resume(person);
            }
        }
    }

    /// Returns to the latest game, if the device has a seat in it.
    pub(super) fn resume(&mut self, number: usize) {
        let (device, game) = (&mut self.world.devices[number], self.referee.game().id);
        device.kill();
        if at_once(seats::resumable(device.store())).iter().any(|seat| seat.game() == game) {
            device.start(Role::Resume { game: Some(game.to_string()), invite: None });
        }
    }

    /// Has a person go home once they are out, or give up on a table that has stopped.
    pub(super) fn follow_habits(&mut self, number: usize) {
        let (person, device) = (&mut self.people[number], &mut self.world.devices[number]);
        let is_awake = !self.world.wires.state().asleep.contains(&number);
        let can_act = is_awake && device.is_attended && device.is_playing() && !self.is_last_try;
        if person.whereabouts != Whereabouts::Here || !can_act || !self.referee.is_playing() {
            return;
        }
        let now = self.world.wires.state().now;
        let has_waited =
            device.screen.short_since.is_some_and(|it| it + Duration::from_secs(20) <= now);
        let has_stopped = match device.options.conduct {
            Conduct::Program => device.screen.has_stalled,
            _ => device.screen.has_stalled || has_waited,
        };
        if person.gives_up && has_stopped {
            person.whereabouts = Whereabouts::GaveUp;
            self.referee.excuse(number, true);
        } else if person.leaves_early && self.referee.is_out(number) {
            person.whereabouts = Whereabouts::WentHome;
            if self.world.rng.random_bool(0.5) {
                device.intend(Intent::Leave);
                self.referee.note_left(number);
            }
        } else {
            return;
        }
        device.close();
        self.referee.note(now, format!("{} {:?}", NAMES[number], person.whereabouts));
    }
}
