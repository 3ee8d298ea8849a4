//! Unfinished games. Each seat has a card, which says who sat there and how to reach the table,
//! and a journal, whose lock shows that the seat is being played.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom, Write},
    path::PathBuf,
    time::SystemTime,
};

use liars_dice_protocol::{
    Genesis, Hash, Identity, Key, Player, Signer,
    journal::{self, Record, Unreadable},
};
use serde::{Deserialize, Serialize};

use crate::{Error, Home, files, home::stem};

/// One seat of an unfinished game.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SavedSeat {
    /// The terms and the players.
    pub genesis: Genesis,
    /// The seat's key, which may be a guest's or a bot's.
    #[serde(rename = "secret", with = "crate::identity::secret")]
    pub identity: Identity,
    /// The built-in bot that plays the seat.
    pub bot: Option<String>,
    /// How to reach the table again, in the network's own terms.
    pub network: serde_json::Value,
    /// When the seat was last played.
    #[serde(skip)]
    pub played: Option<SystemTime>,
}

impl SavedSeat {
    /// A seat with these fields.
    pub fn new(
        genesis: Genesis,
        identity: Identity,
        bot: Option<String>,
        network: serde_json::Value,
    ) -> Self {
        Self { genesis, identity, bot, network, played: None }
    }

    /// The game's id.
    pub fn game(&self) -> Hash {
        self.genesis.id()
    }

    /// The seat's public key.
    pub fn key(&self) -> Key {
        self.identity.key()
    }

    /// The seat's entry in the genesis.
    pub fn player(&self) -> Option<&Player> {
        self.genesis.players.get(self.genesis.seat_of(self.key())?)
    }

    /// For a bot that was seated beside a player, that player's key.
    pub fn owner(&self) -> Option<Key> {
        self.player()?.owner.filter(|&owner| owner != self.key())
    }
}

/// A seat's journal, open for appending and locked against every other process.
#[derive(Debug)]
pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Appends records, and returns once they are on the disk.
    pub fn append(&mut self, records: &[Record]) -> Result<(), Error> {
        let written = self.file.write_all(&journal::frame(records));
        written.and_then(|()| self.file.sync_data()).map_err(Error::write(&self.path))
    }

    /// Deletes the saved seat, whose game is over or was never founded.
    pub fn discard(self) -> Result<(), Error> {
        // The card first, and under the lock: without it, nobody looks for the journal.
        files::remove(&self.path.with_extension("json"))?;
        drop(self.file);
        files::remove(&self.path)
    }
}

impl Home {
    fn journal_path(&self, seat: &SavedSeat) -> PathBuf {
        self.games().join(stem(seat.game(), seat.key())).with_extension("journal")
    }

    /// Writes a seat's card, in place of any earlier one.
    pub fn save_seat(&self, seat: &SavedSeat) -> Result<(), Error> {
        files::save_json(&self.journal_path(seat).with_extension("json"), seat)
    }

    /// Opens a seat's journal, creating it if need be, and returns the records in it.
    pub fn open_journal(&self, seat: &SavedSeat) -> Result<(Journal, Vec<Record>), Error> {
        let path = self.journal_path(seat);
        let mut file = files::lock(&path)?.ok_or(Error::Running)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(Error::read(&path))?;
        let found = journal::recover(&bytes).map_err(|why| match why {
            Unreadable::Newer => Error::Newer { path: path.clone() },
            _ => Error::damaged(&path, why),
        })?;
        if !bytes.is_empty() {
            // A killed process may have written a frame and never flushed it.
            let end = found.length as u64;
            let cut = file.set_len(end).and_then(|()| file.seek(SeekFrom::Start(end)));
            cut.and_then(|_| file.sync_data()).map_err(Error::write(&path))?;
        }
        Ok((Journal { file, path }, found.records))
    }

    /// Whether some process is playing this seat now.
    pub fn is_running(&self, seat: &SavedSeat) -> bool {
        File::open(self.journal_path(seat)).is_ok_and(|file| file.try_lock_shared().is_err())
    }

    /// Every saved seat, bots' included, the last played first; and the cards that cannot be read.
    pub fn saved_seats(&self) -> (Vec<SavedSeat>, Vec<Error>) {
        let entries = match fs::read_dir(self.games()) {
            Ok(entries) => entries,
            Err(cause) if files::is_absent(&cause) => return Default::default(),
            Err(cause) => return (Vec::new(), vec![Error::read(&self.games())(cause)]),
        };
        let (mut seats, mut errors) = (Vec::new(), Vec::new());
        let paths = entries.flatten().map(|entry| entry.path());
        for card in paths.filter(|path| path.extension().is_some_and(|ending| ending == "json")) {
            let played =
                fs::metadata(card.with_extension("journal")).and_then(|about| about.modified());
            match files::load_json(&card) {
                Ok(seat) => {
                    seats.extend(seat.map(|seat| SavedSeat { played: played.ok(), ..seat }))
                }
                Err(error) => errors.push(error),
            }
        }
        seats.sort_by_key(|seat| std::cmp::Reverse(seat.played));
        (seats, errors)
    }
}
