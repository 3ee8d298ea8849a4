//! A session's writes, as files in a home.

use std::{collections::BTreeMap, path::PathBuf};

use liars_dice_protocol::{Genesis, Hash, journal::Record};
use liars_dice_session::{Card, Write};
use liars_dice_store::{Error, Friends, Journal, SavedSeat};

use super::network::NetworkSettings;
use crate::{Home, Key, clubs};

/// The files of the player's seat and of their bots' seats.
pub(super) struct SeatFiles {
    home: Home,
    player: Key,
    /// Each is locked for as long as it is here.
    journals: BTreeMap<Key, Journal>,
}

/// What a write has stored.
pub(super) enum WriteResult {
    Seat,
    Log(PathBuf),
    /// Everyone met so far.
    Friends(Friends),
}

impl SeatFiles {
    pub fn new(home: Home, player: Key) -> Self {
        Self { home, player, journals: BTreeMap::new() }
    }

    /// Takes over a saved seat, and returns what it holds. Damage is added to `notices`.
    pub fn open(
        &mut self,
        seat: &SavedSeat,
        notices: &mut Vec<String>,
    ) -> Result<(Card, Vec<Record>), Error> {
        let (journal, records) = self.home.salvage_journal(seat)?;
        notices.extend(journal.damage().map(ToString::to_string));
        self.journals.insert(seat.key(), journal);
        let bot = seat.bot.as_deref().and_then(|level| level.parse().ok());
        let mut card = Card::new(seat.genesis.clone(), seat.identity.clone(), bot);
        card.unanswered = seat.unanswered;
        Ok((card, records))
    }

    /// Returns once the write is on the disk.
    pub fn apply(&mut self, write: Write, network: &NetworkSettings) -> Result<WriteResult, Error> {
        match write {
            Write::NewSeat(card) => {
                let seat = self.saved_seat(card, network);
                self.journals.insert(seat.key(), self.home.open_journal(&seat)?.0);
                self.home.save_seat(&seat)?;
            }
            Write::Card(card) => self.home.save_seat(&self.saved_seat(card, network))?,
            Write::Journal(key, records) => {
                let journal = self.journals.get_mut(&key);
                journal.expect("a seat is saved before its journal is written").append(&records)?;
            }
            Write::Forget(key) => self.journals.remove(&key).map_or(Ok(()), Journal::discard)?,
            Write::Log(game, log) => {
                let path = self.home.write_log(game, self.player, |file| file.write_all(&log));
                return path.map(WriteResult::Log);
            }
            Write::OthersLog(game, writer, log) => {
                self.home.write_log(game, writer, |file| file.write_all(&log))?;
            }
            Write::Friends(people) => return self.home.befriend(&people).map(WriteResult::Friends),
            Write::ClubRecords(club, records) => {
                clubs::store_records(&self.home.club_folder(club), &records)?;
            }
            Write::ClubGame(outcome, logs) => clubs::store_game(&self.home, *outcome, &logs)?,
        }
        Ok(WriteResult::Seat)
    }

    /// The player's own log of `game`, or no bytes if it cannot be read.
    pub fn read_log(&self, game: Hash) -> Vec<u8> {
        std::fs::read(self.home.log_path(game, self.player)).unwrap_or_default()
    }

    /// The other games in which the player has a saved seat, and of which nobody else's log is here.
    pub fn unfinished_elsewhere(&self) -> Vec<Genesis> {
        let is_unsettled = |seat: &SavedSeat| {
            let mut others = seat.genesis.players.iter().filter(|player| player.key != self.player);
            !others.any(|player| self.home.log_path(seat.game(), player.key).exists())
        };
        let seats = self.home.saved_seats().0.into_iter();
        let seats = seats.filter(|seat| seat.key() == self.player && !self.home.is_running(seat));
        seats.filter(is_unsettled).map(|seat| seat.genesis).collect()
    }

    fn saved_seat(&self, card: Card, network: &NetworkSettings) -> SavedSeat {
        let network = if card.key() == self.player {
            serde_json::json!(network)
        } else {
            // A bot needs no network, but the card's format asks for one.
            serde_json::json!(NetworkSettings::loopback(network.invite.clone()))
        };
        let bot = card.bot.map(|level| level.to_string());
        let mut seat = SavedSeat::new(card.genesis, card.identity, bot, network);
        seat.unanswered = card.unanswered;
        seat
    }
}
