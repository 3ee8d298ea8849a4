//! Unfinished games. Each seat has a card, which says who sat there and how to reach the table,
//! and a journal, whose lock shows that the seat is being played.

use std::{cmp::Reverse, fs, path::PathBuf, time::SystemTime};

use liars_dice_protocol::{Genesis, Hash, Identity, Key, NEWEST_VERSION, Player, Signer};
use serde::{Deserialize, Serialize};

use crate::{
    Error, Home, files,
    home::{is_stem, stem},
};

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
    /// How many times in a row it has been resumed with no answer from another player.
    #[serde(default)]
    pub unanswered: u32,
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
        Self { genesis, identity, bot, network, unanswered: 0, played: None }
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
        self.genesis.signer(self.genesis.seat_of(self.key())?)
    }

    /// For a bot that was seated beside a player, that player's key.
    pub fn owner(&self) -> Option<Key> {
        self.player()?.owner.filter(|&owner| owner != self.key())
    }
}

impl Home {
    /// The path of a seat's files, without an ending.
    pub(crate) fn seat_path(&self, game: Hash, key: Key) -> PathBuf {
        self.games().join(stem(game, key))
    }

    /// Writes a seat's card, in place of any earlier one.
    pub fn save_seat(&self, seat: &SavedSeat) -> Result<(), Error> {
        let path = self.seat_path(seat.game(), seat.key()).with_extension("json");
        files::save_json_as(&path, seat.genesis.version(), seat)
    }

    /// Every saved seat, bots' included, and the cards that cannot be read. The last played comes
    /// first, except that a game that may be over, or may never have begun, comes after the rest.
    pub fn saved_seats(&self) -> (Vec<SavedSeat>, Vec<Error>) {
        let (mut seats, errors) = self.read_cards();
        seats.sort_by_cached_key(|seat| {
            (seat.unanswered, !self.has_begun(seat), Reverse(seat.played))
        });
        (seats, errors)
    }

    /// Every saved seat, in no order, and the cards that cannot be read.
    pub(crate) fn read_cards(&self) -> (Vec<SavedSeat>, Vec<Error>) {
        let cards = match self.seat_files("json") {
            Ok(cards) => cards,
            Err(error) => return (Vec::new(), vec![error]),
        };
        let (mut seats, mut errors) = (Vec::new(), Vec::new());
        for card in cards {
            let played =
                fs::metadata(card.with_extension("journal")).and_then(|about| about.modified());
            match files::load_json_up_to::<SavedSeat>(&card, NEWEST_VERSION) {
                Ok(Some(seat)) if seat.genesis.terms.newer_term().is_some() => {
                    errors.push(Error::Newer { path: card });
                }
                Ok(seat) => {
                    seats.extend(seat.map(|seat| SavedSeat { played: played.ok(), ..seat }))
                }
                Err(error) => errors.push(error),
            }
        }
        (seats, errors)
    }

    /// The files of seats that have this ending. Whatever else an operating system or a sync tool
    /// has put among them, such as `._NAME` or a conflicted copy, is passed over.
    pub(crate) fn seat_files(&self, ending: &str) -> Result<Vec<PathBuf>, Error> {
        let entries = match fs::read_dir(self.games()) {
            Err(cause) if files::is_absent(&cause) => return Ok(Vec::new()),
            listed => listed.map_err(Error::read(&self.games()))?,
        };
        let is_seats = |path: &PathBuf| {
            path.extension().is_some_and(|its| its == ending)
                && path.file_stem().and_then(|stem| stem.to_str()).is_some_and(is_stem)
        };
        Ok(entries.flatten().map(|entry| entry.path()).filter(is_seats).collect())
    }
}
