//! A session's writes, as changes to a store.

use std::collections::BTreeMap;

use liars_dice_protocol::{Genesis, Hash, Key, journal::Entry};
use liars_dice_session::{Card, Write};
use liars_dice_view::Reader;

use super::network::NetworkSettings;
use crate::{
    Journal, OpenJournal, Result, Store, clubs, friends, logs,
    seats::{self, SavedSeat},
};

/// The files of the player's seat and of their bots' seats.
pub(super) struct SeatFiles<S: Store> {
    store: S,
    player: Key,
    /// Each seat's open journal, with the name of its card.
    seats: BTreeMap<Key, (String, S::Journal)>,
}

impl<S: Store> SeatFiles<S> {
    pub fn new(store: S, player: Key) -> Self {
        Self { store, player, seats: BTreeMap::new() }
    }

    /// Takes over a saved seat, and returns what it holds. Damage is added to `notices`.
    pub async fn open(
        &mut self,
        seat: &SavedSeat,
        reader: &Reader,
        notices: &mut Vec<String>,
    ) -> Result<(Card, Vec<Entry>)> {
        let OpenJournal { journal, entries, damage } =
            self.store.open_journal(&seat.journal_name()).await?;
        notices.extend(damage.map(|damage| damage.explain(reader)));
        self.seats.insert(seat.key(), (seat.card_name(), journal));
        let SavedSeat { genesis, identity, bot, unanswered, .. } = seat.clone();
        let bot = bot.and_then(|level| level.parse().ok());
        Ok((Card { genesis, identity, bot, unanswered }, entries))
    }

    /// Returns once the write is durable. For the player's own log, it returns the file's name.
    pub async fn apply(
        &mut self,
        write: Write,
        network: &NetworkSettings,
    ) -> Result<Option<String>> {
        let store = &self.store;
        match write {
            Write::NewSeat(card) => {
                let seat = self.saved_seat(card, network);
                let journal = store.open_journal(&seat.journal_name()).await?.journal;
                self.seats.insert(seat.key(), (seat.card_name(), journal));
                seats::save(store, &seat).await?;
            }
            Write::Card(card) => seats::save(store, &self.saved_seat(card, network)).await?,
            Write::Journal(key, entries) => {
                let seat = self.seats.get_mut(&key);
                seat.expect("a seat is saved before its journal is written")
                    .1
                    .append(&entries)
                    .await?;
            }
            Write::Forget(key) => {
                if let Some((card, journal)) = self.seats.remove(&key) {
                    seats::discard(store, &card, journal).await?;
                }
            }
            Write::Log(game, log) => {
                return logs::add(store, game, self.player, &log).await.map(Some);
            }
            Write::OthersLog(game, writer, log) => {
                drop(logs::add(store, game, writer, &log).await?)
            }
            Write::Friends(people) => friends::add(store, &people).await?,
            Write::ClubRecords(club, records) => {
                clubs::records::add(store, &clubs::records::folder(club), &records).await?;
            }
            Write::ClubGame(outcome, logs) => clubs::games::add(store, *outcome, &logs).await?,
        }
        Ok(None)
    }

    /// The other games in which the player has a saved seat, and of which nobody else's log is here.
    pub async fn unfinished_elsewhere(&self) -> Vec<Genesis> {
        let mut seats = seats::resumable(&self.store).await;
        seats.retain(|seat| {
            let is_this_game = self.seats.values().any(|(card, _)| *card == seat.card_name());
            seat.key() == self.player && !is_this_game
        });
        let mut games = Vec::new();
        for SavedSeat { genesis, .. } in seats {
            if !self.has_others_log(genesis.id(), &genesis).await {
                games.push(genesis);
            }
        }
        games
    }

    async fn has_others_log(&self, game: Hash, genesis: &Genesis) -> bool {
        for player in &genesis.players {
            let name = logs::name(game, player.key);
            if player.key != self.player && matches!(self.store.read(&name, 0).await, Ok(Some(_))) {
                return true;
            }
        }
        false
    }

    fn saved_seat(&self, card: Card, network: &NetworkSettings) -> SavedSeat {
        let network = match card.key() == self.player {
            true => serde_json::json!(network),
            // A bot needs no network, but the card's format asks for one.
            false => serde_json::json!(NetworkSettings::loopback(network.invite.clone())),
        };
        let Card { genesis, identity, bot, unanswered } = card;
        let bot = bot.map(|level| level.to_string());
        SavedSeat { genesis, identity, bot, network, unanswered, journal: Default::default() }
    }
}
