//! Unfinished games. Each seat has a card, which says who sat there and how to reach the table,
//! and a journal.

use std::cmp::Reverse;

use liars_dice_net::{Invite, Reach};
use liars_dice_protocol::{Genesis, Hash, Identity, Key, Player, Signer};
use liars_dice_view::{Problem, SeatName};
use serde::{Deserialize, Serialize};

use crate::{Journal, JournalState, Result, Store, files};

/// One seat of an unfinished game.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedSeat {
    /// The terms and the players.
    pub genesis: Genesis,
    /// The seat's key, which may be a guest's or a bot's.
    #[serde(rename = "secret", with = "crate::identity::secret")]
    pub identity: Identity,
    /// The built-in bot that plays the seat.
    pub bot: Option<String>,
    /// How to reach the table again. The seat opens even if this cannot be read.
    pub network: serde_json::Value,
    /// How many times in a row it has been resumed with no answer from another player.
    #[serde(default)]
    pub unanswered: u32,
    /// How its journal stood when it was listed.
    #[serde(skip)]
    pub journal: JournalState,
}

impl SavedSeat {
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

    /// Whether every other seat is one of this player's own bots.
    pub fn is_alone(&self) -> bool {
        self.genesis.signers().all(|it| it.key == self.key() || it.owner == Some(self.key()))
    }

    /// Whether its game is against bots, and has never left this machine.
    pub fn is_private(&self) -> bool {
        self.is_alone() && self.network["reach"] == serde_json::json!(Reach::Loopback)
    }

    /// The invite of its table.
    pub fn invite(&self) -> Option<Invite> {
        self.network["invite"].as_str()?.parse().ok()
    }

    /// The name of its journal in the store.
    pub fn journal_name(&self) -> String {
        format!("games/{}.journal", stem(self.game(), self.key()))
    }

    pub(crate) fn card_name(&self) -> String {
        card_name(self.game(), self.key())
    }

    pub(crate) fn to_json(&self) -> Vec<u8> {
        files::to_json(self.genesis.version(), self)
    }
}

/// Files are named by game and key, since several seats of one game may share a store.
pub(crate) fn stem(game: Hash, key: Key) -> String {
    format!("{game:.16}-{key:.16}")
}

fn card_name(game: Hash, key: Key) -> String {
    format!("games/{}.json", stem(game, key))
}

/// Whatever else an operating system or a sync tool has put among the cards is passed over.
fn is_card(name: &str) -> bool {
    let is_id = |part: &str| part.len() == 16 && part.bytes().all(|c| c.is_ascii_hexdigit());
    let stem = name.strip_prefix("games/").and_then(|name| name.strip_suffix(".json"));
    stem.and_then(|it| it.split_once('-')).is_some_and(|(game, key)| is_id(game) && is_id(key))
}

/// Every saved seat, bots' included, and the cards that cannot be read. The last played comes
/// first, except that a game that may be over, or may never have begun, comes after the rest.
pub async fn all(store: &impl Store) -> (Vec<SavedSeat>, Vec<Problem>) {
    let (mut seats, mut problems) = (Vec::new(), Vec::new());
    let cards = store.list("games", ".json").await.map_err(|why| problems.push(why));
    for card in cards.unwrap_or_default() {
        match read(store, &card.name).await {
            Ok(Some(mut seat)) => {
                seat.journal = store.inspect_journal(&seat.journal_name()).await;
                seat.journal.modified.get_or_insert(card.modified * 1000);
                seats.push(seat);
            }
            Ok(None) => {}
            Err(problem) => problems.push(problem),
        }
    }
    seats.sort_by_key(|it| (it.unanswered, !it.journal.has_begun, Reverse(it.journal.modified)));
    (seats, problems)
}

/// The seats to which the player can return: not their bots', and not those that are being played.
pub async fn resumable(store: &impl Store) -> Vec<SavedSeat> {
    let mut seats = all(store).await.0;
    seats.retain(|seat| seat.owner().is_none() && !seat.journal.is_held);
    seats
}

async fn read(store: &impl Store, name: &str) -> Result<Option<SavedSeat>> {
    let bytes = if is_card(name) { files::read(store, name, files::MAX_JSON).await? } else { None };
    let Some(bytes) = bytes else { return Ok(None) };
    let seat: SavedSeat = files::from_json(store, name, Genesis::NEWEST_VERSION, &bytes)?;
    match seat.genesis.terms.newer_term() {
        Some(_) => Err(Problem::Newer(files::shown(store, name))),
        None => Ok(Some(seat)),
    }
}

/// What tells the seat of `player` in `game` from the store's others.
pub(crate) async fn name_of(store: &impl Store, game: Hash, player: Key) -> SeatName {
    let mut others = all(store).await.0;
    others.retain(|seat| seat.owner().is_none());
    let own = others.extract_if(.., |seat| (seat.game(), seat.key()) == (game, player)).next();
    let own = own.filter(|_| others.iter().any(|other| other.game() == game));
    let player = own.and_then(|seat| Some(seat.player()?.name.clone()));
    SeatName { game, is_only: others.is_empty(), player }
}

/// Writes the card of a seat whose journal the caller has open.
pub(crate) async fn save(store: &impl Store, seat: &SavedSeat) -> Result<()> {
    files::update(store, &seat.card_name(), files::MAX_JSON, |_| Ok(Some(seat.to_json()))).await
}

/// Deletes a seat. The card goes first, since without it nobody looks for the journal.
pub(crate) async fn discard(store: &impl Store, card: &str, journal: impl Journal) -> Result<()> {
    files::update(store, card, files::MAX_JSON, |_| Ok(None)).await?;
    journal.discard().await
}

async fn forget(store: &impl Store, seat: &SavedSeat) -> Result<()> {
    discard(store, &seat.card_name(), store.open_journal(&seat.journal_name()).await?.journal).await
}

/// Deletes every seat of a game that cannot be played, and tells nobody.
pub async fn give_up(store: &impl Store, game: Hash) -> Result<()> {
    for seat in all(store).await.0 {
        if seat.game() == game {
            forget(store, &seat).await?;
        }
    }
    Ok(())
}

/// Clears away what a killed process has left, such as a bot's seat without its owner's.
pub(crate) async fn tidy(store: &impl Store) {
    store.tidy();
    for bot in all(store).await.0 {
        if let Some(owner) = bot.owner().filter(|_| !bot.journal.is_held)
            && store.read(&card_name(bot.game(), owner), 0).await == Ok(None)
        {
            // What cannot be deleted now is tried again at the next start.
            let _ = forget(store, &bot).await;
        }
    }
}
