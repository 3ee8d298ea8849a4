//! One seat's files: its card and journal while the game lasts, and its log.

use std::path::PathBuf;

use liars_dice_net::Saved;
use liars_dice_protocol::{Genesis, Identity, Ledger, Signer, journal::Record};
use liars_dice_store::{Error, Journal, SavedSeat};

use super::way::Way;
use crate::{Home, Level};

pub(super) struct Keeper {
    pub home: Home,
    pub identity: Identity,
    pub bot: Option<Level>,
    pub way: Way,
    /// The game that this seat has signed up to, until it is over.
    game: Option<(Genesis, Journal)>,
    /// The last log written, and how many messages are in it.
    log: Option<(PathBuf, usize)>,
}

impl Keeper {
    pub fn new(home: Home, identity: Identity, bot: Option<Level>, way: Way) -> Self {
        Self { home, identity, bot, way, game: None, log: None }
    }

    /// Takes over the files of a game, and returns what its journal holds.
    pub fn open(&mut self, genesis: Genesis) -> Result<Vec<Record>, Error> {
        let (journal, records) = self.home.open_journal(&self.card(&genesis))?;
        (self.game, self.log) = (Some((genesis, journal)), None);
        Ok(records)
    }

    /// Returns once `records` are on the disk.
    pub fn append(&mut self, records: &[Record]) -> Result<(), Error> {
        for record in records {
            if let Record::Proposal(genesis) = record {
                self.discard()?;
                self.open(genesis.clone())?;
                self.save_card()?;
            }
        }
        match &mut self.game {
            Some((_, journal)) if !records.is_empty() => journal.append(records),
            _ => Ok(()),
        }
    }

    pub fn remember(&mut self, saved: Saved) -> Result<(), Error> {
        self.way.saved = Some(saved);
        self.save_card()
    }

    /// Forgets the saved seat: there is nothing more to come back to.
    pub fn discard(&mut self) -> Result<(), Error> {
        self.game.take().map_or(Ok(()), |(_, journal)| journal.discard())
    }

    /// Writes the log, unless the one on disk has every message.
    pub fn write_log(&mut self, ledger: &Ledger) -> Result<PathBuf, Error> {
        let messages = ledger.messages().len();
        if let Some((path, _)) = self.log.as_ref().filter(|(_, written)| *written == messages) {
            return Ok(path.clone());
        }
        let write = |file: &mut dyn std::io::Write| liars_dice_verify::write_log(ledger, file);
        let path = self.home.write_log(ledger.id(), self.identity.key(), write)?;
        Ok(self.log.insert((path, messages)).0.clone())
    }

    /// The command that returns to the saved seat, with no more arguments than it needs.
    pub fn resume_command(&self) -> Option<String> {
        let seat = self.card(&self.game.as_ref()?.0);
        let (mut others, _) = self.home.saved_seats();
        others.retain(|other| {
            other.owner().is_none() && (other.game(), other.key()) != (seat.game(), seat.key())
        });
        let mut command = "liars-dice resume".to_owned();
        if !others.is_empty() {
            command += &format!(" {:.8}", seat.game());
        }
        if others.iter().any(|other| other.game() == seat.game()) {
            command += &format!(" --name {}", quoted(&seat.player()?.name.to_string()));
        }
        if Home::platform().ok().is_none_or(|usual| usual.folder() != self.home.folder()) {
            command += &format!(" --home {}", quoted(&self.home.folder().to_string_lossy()));
        }
        Some(command)
    }

    fn card(&self, genesis: &Genesis) -> SavedSeat {
        let (bot, way) = (self.bot.map(|level| level.to_string()), serde_json::json!(self.way));
        SavedSeat::new(genesis.clone(), self.identity.clone(), bot, way)
    }

    fn save_card(&self) -> Result<(), Error> {
        self.game.as_ref().map_or(Ok(()), |(genesis, _)| self.home.save_seat(&self.card(genesis)))
    }
}

fn quoted(word: &str) -> String {
    shell_escape::escape(word.into()).into_owned()
}
