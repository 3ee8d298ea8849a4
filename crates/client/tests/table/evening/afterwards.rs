//! What people do with their backups once the evening is over.

use liars_dice_client::{Journal, Role, Store, clubs, seats};
use liars_dice_protocol::{Hash, Intent};
use liars_dice_view::ClubChange;
use rand::RngExt;

use super::{Check, Evening, NAMES, Whereabouts, homes};
use crate::device::at_once;

impl Evening {
    pub(super) fn afterwards(&mut self) {
        self.referee.check_homes(&self.world);
        let Some(game) = self.referee.finished_game() else { return };
        let person = self.world.rng.random_range(0..self.people.len());
        if self.people[person].whereabouts == Whereabouts::Here {
            self.clear_a_restored_seat(person, game);
            self.referee.check_homes(&self.world);
        }
        if let Some(club) = self.club {
            self.write_a_rival_ending(club);
        }
    }

    /// A sync tool brings back a seat in a finished game, and its owner gives that seat up.
    fn clear_a_restored_seat(&mut self, person: usize, game: Hash) {
        let (backup, device) = (&self.backups[person], &mut self.world.devices[person]);
        let home = device.store();
        if !at_once(seats::all(home)).0.is_empty() {
            return;
        }
        at_once(async {
            for card in backup.list("games", ".json").await.unwrap() {
                let bytes = backup.read(&card.name, usize::MAX).await.unwrap();
                assert!(home.replace(&card.name, None, bytes.as_deref()).await.unwrap());
            }
            for name in seats::all(backup).await.0.iter().map(|seat| seat.journal_name()) {
                let entries = backup.open_journal(&name).await.unwrap().entries;
                home.open_journal(&name).await.unwrap().journal.append(&entries).await.unwrap();
            }
        });
        if at_once(seats::resumable(home)).iter().any(|seat| seat.game() == game) {
            device.start(Role::Concede { game: game.to_string(), invite: None });
            self.note(format!("{} clears a restored seat", NAMES[person]));
            self.referee.count("restored seats cleared");
            self.wait_until(60, |it| !it.world.devices[person].is_running());
            self.world.devices[person].kill();
        }
    }

    /// Someone who walked out and was timed out resumes with a friend's backup, and the two put
    /// everyone else out. The club is then sent their ending.
    fn write_a_rival_ending(&mut self, club: Hash) {
        let (game, winner) = (self.referee.game().id, self.referee.winner());
        let players = 0..self.witness.unwrap_or(self.people.len());
        let walked_out = |&it: &usize| self.people[it].whereabouts == Whereabouts::WalkedOut;
        let Some(forger) =
            players.clone().filter(walked_out).find(|&it| self.referee.timed_out(it))
        else {
            return;
        };
        let others = players.filter(|&it| it != forger && Some(it) != winner);
        let Some(friend) = others.max_by_key(|&it| self.referee.lasted(it)) else { return };
        let mut honest = self.referee.game().saw_end.clone();
        honest.retain(|&it| it != forger && it != friend);
        if honest.iter().all(|&it| Some(it) == winner) {
            // With no third person, only the close of the season keeps a result.
            if !honest.contains(&0) {
                return;
            }
            at_once(clubs::change(
                self.world.devices[0].store(),
                club,
                &ClubChange::NextSeason,
                &|_, _| (),
            ))
            .unwrap();
        }

        self.note(format!("{} resumes with a backup of {}", NAMES[forger], NAMES[friend]));
        self.referee.look_away();
        self.world.add(NAMES[friend]);
        let spare = self.world.devices.len() - 1;
        self.world.devices[spare].options.home = self.backups[friend].copy();
        for number in [forger, spare] {
            self.world.devices[number].is_resolved = true;
            self.resume(number);
        }
        if self.wait_until(120, |it| it.world.devices[forger].screen.seats_left() == 2) {
            self.world.devices[spare].intend(Intent::Leave);
            self.wait_until(30, Self::has_ended);
        }
        let has_ending =
            self.world.devices[forger].screen.finish.as_ref().is_some_and(|it| it.over);
        self.go_home();
        if has_ending {
            self.referee.count("rival endings");
        }

        let export = homes::export(self.world.devices[forger].store(), club);
        for person in honest {
            let home = self.world.devices[person].store();
            let before = homes::club_winner(home, club, game);
            at_once(clubs::import(home, &export[..], &|_, _| ())).unwrap();
            let after = homes::club_winner(home, club, game);
            if before.is_some() && after != before {
                let what =
                    format!("{}'s club had {before:?} win, and now {after:?}", NAMES[person]);
                self.referee.fail(Check::ClubResultStays, what);
            }
        }
    }
}
