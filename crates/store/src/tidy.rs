//! Clearing away what a killed process leaves in a home.

use std::{fs, path::Path, time::Duration};

use crate::{Home, Journal, files, journal::is_locked};

/// A journal is made just before its card. One that has had none for this long will never get it.
const TIME_TO_GET_A_CARD: Duration = Duration::from_secs(60);

impl Home {
    /// Deletes half-written files, which may hold a secret key, and the parts of saved seats that
    /// can never be resumed. It is safe beside running games, and passes over what it cannot delete.
    pub fn tidy(&self) {
        for folder in [self.folder(), &self.games(), &self.logs()] {
            files::remove_leftovers(folder);
        }
        let (seats, _) = self.read_cards();
        // A bot is only ever resumed with its owner.
        let ownerless = seats.iter().filter(|seat| {
            let owners_card = |owner| self.seat_path(seat.game(), owner).with_extension("json");
            seat.owner().is_some_and(|owner| is_missing(&owners_card(owner)))
        });
        let ownerless = ownerless.map(|bot| self.journal_path(bot));
        let journals = self.seat_files("journal").unwrap_or_default();
        let spent = journals.into_iter().filter(|journal| self.is_spent(journal));
        for path in ownerless.chain(spent).filter(|path| !is_locked(path)) {
            let _ = Journal::lock(path).and_then(|(journal, _)| journal.discard());
        }
    }

    /// Whether a journal has no card, and holds nothing that a card put back would make use of.
    fn is_spent(&self, journal: &Path) -> bool {
        let (Ok(about), Some(name)) = (fs::metadata(journal), journal.file_name()) else {
            return false;
        };
        let age = about.modified().ok().and_then(|time| time.elapsed().ok());
        is_missing(&journal.with_extension("json"))
            && age.is_some_and(|age| age > TIME_TO_GET_A_CARD)
            && (about.len() == 0 || self.logs().join(name).with_extension("jsonl").exists())
    }
}

/// Whether a file is certainly not there, as against hidden by a fault.
fn is_missing(path: &Path) -> bool {
    matches!(path.try_exists(), Ok(false))
}
