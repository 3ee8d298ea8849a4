//! One table's saved seats, and the fence that lets only one tab write them.
//!
//! Plain HTTP has no Web Locks, and a lock would not be taken from a frozen tab. So the latest tab
//! writes a token of its own before it reads anything, and each write checks the token inside its
//! transaction. A session sends nothing until its write is done, so whatever an earlier tab has
//! sent is in the journal that the later one reads, and the earlier one can add nothing to it.
//!
//! A move cannot afford to read the token first and write afterwards, so it does both at once. What
//! stops its write is a barrier, which the later tab leaves under the earlier one's token.

use liars_dice_net::Saved;
use liars_dice_protocol::{
    Genesis, Identity, Key, Terms,
    journal::{self, Record},
};
use liars_dice_session::{Card, SavedGame, Write};
use liars_dice_view::page::{self, Mishap};
use serde::{Deserialize, Serialize};

use super::records::{self, Batch};

/// What a later visit needs, apart from the seats.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TableNote {
    /// The link's fragment.
    pub address: String,
    pub network: Option<Saved>,
    /// While the player sits in a lobby, the terms that they have accepted.
    pub agreed: Option<Terms>,
    /// Whether they opened that lobby.
    pub opened: bool,
    /// The id of the last game that they began at this table.
    pub last_game: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredCard {
    genesis: Genesis,
    secret: [u8; 32],
    bot: Option<String>,
    unanswered: u32,
}

/// A table whose records this tab may write, until a later tab claims it.
pub struct ClaimedTable {
    id: String,
    token: [u8; 16],
    /// The number of the next frame, in whichever seat's journal.
    next_frame: u64,
    pub note: TableNote,
}

impl ClaimedTable {
    pub async fn claim(id: String) -> Result<Self, Mishap> {
        let token: [u8; 16] = rand::random();
        loop {
            let earlier = records::get(&owner(&id)).await?;
            let barred = earlier.iter().fold(Batch::default(), |it, of| it.put(&barrier(of), &[]));
            if barred.put(&owner(&id), &token).commit_if(&owner(&id), earlier.as_deref()).await? {
                return Ok(Self { note: note_of(&id).await?, id, token, next_frame: 0 });
            }
        }
    }

    /// The unfinished game at this table, if the player has one.
    pub async fn saved_game(&mut self) -> Result<Option<SavedGame>, Mishap> {
        let (mut player, mut bots) = (None, Vec::new());
        for (_, bytes) in records::read(&format!("card/{}/", self.id)).await? {
            let card = parse_card(&bytes).ok_or(Mishap::SeatDamaged)?;
            let records = self.read_journal(card.key()).await?;
            match card.bot {
                Some(_) => bots.push((card, records)),
                None => player = Some((card, records)),
            }
        }
        Ok(player.map(|player| {
            bots.retain(|(bot, _)| bot.genesis == player.0.genesis);
            SavedGame::new(player, bots)
        }))
    }

    async fn read_journal(&mut self, seat: Key) -> Result<Vec<Record>, Mishap> {
        let (mut records, mut is_sound) = (Vec::new(), true);
        for (number, frame) in records::read(&self.journal(seat)).await? {
            self.next_frame = self.next_frame.max(number.parse().unwrap_or(0) + 1);
            // A transaction is never torn, so even a bad last frame is damage.
            match journal::recover(&frame) {
                Ok(found) if is_sound && found.length == frame.len() => {
                    records.extend(found.records)
                }
                _ => is_sound = false,
            }
        }
        records.extend((!is_sound).then_some(Record::Superseded));
        Ok(records)
    }

    /// Returns once the write is on the disk.
    pub async fn apply(&mut self, write: &Write) -> Result<(), Mishap> {
        let batch = match write {
            Write::NewSeat(card) => self.with_card(card).delete(&self.journal(card.key())),
            Write::Card(card) => self.with_card(card),
            Write::Journal(seat, records) => return self.append(*seat, records).await,
            Write::Forget(seat) => {
                Batch::default().delete(&self.card(*seat)).delete(&self.journal(*seat))
            }
            _ => return Ok(()),
        };
        self.commit(batch).await
    }

    pub async fn save_note(&self) -> Result<(), Mishap> {
        self.commit(self.with_note()).await
    }

    pub async fn forget_seats(&self) -> Result<(), Mishap> {
        let (cards, journals) = (format!("card/{}/", self.id), format!("journal/{}/", self.id));
        self.commit(Batch::default().delete(&cards).delete(&journals)).await
    }

    async fn append(&mut self, seat: Key, records: &[Record]) -> Result<(), Mishap> {
        let name = format!("{}{:012}", self.journal(seat), self.next_frame);
        self.next_frame += 1;
        let (frame, barrier) = (journal::frame(records), barrier(&self.token));
        let held = records::append(&name, &frame, &barrier, &owner(&self.id)).await?;
        self.stop_unless(held.is_some_and(|token| token == self.token)).await
    }

    async fn commit(&self, batch: Batch) -> Result<(), Mishap> {
        self.stop_unless(batch.commit_if(&owner(&self.id), Some(&self.token)).await?).await
    }

    async fn stop_unless(&self, is_owner: bool) -> Result<(), Mishap> {
        if is_owner {
            return Ok(());
        }
        let owner = records::get(&owner(&self.id)).await?;
        Err(owner.map_or(Mishap::StorageCleared, |_| Mishap::OtherTab))
    }

    fn with_note(&self) -> Batch {
        Batch::default().put_json(&format!("table/{}", self.id), &self.note)
    }

    fn with_card(&self, card: &Card) -> Batch {
        let stored = StoredCard {
            genesis: card.genesis.clone(),
            secret: *card.identity.secret(),
            bot: card.bot.map(|level| level.to_string()),
            unanswered: card.unanswered,
        };
        self.with_note().put_json(&self.card(card.key()), &stored)
    }

    fn card(&self, seat: Key) -> String {
        format!("card/{}/{seat}", self.id)
    }

    fn journal(&self, seat: Key) -> String {
        format!("journal/{}/{seat}/", self.id)
    }
}

fn owner(table: &str) -> String {
    format!("owner/{table}")
}

fn barrier(token: &[u8]) -> String {
    format!("barrier/{}", u128::from_be_bytes(token.try_into().unwrap_or_default()))
}

/// The address and the title of each game in which the player has a saved seat.
pub async fn unfinished_games() -> Result<Vec<(String, String)>, Mishap> {
    let mut games = Vec::new();
    for (name, bytes) in records::read("card/").await? {
        let own = parse_card(&bytes).filter(|card| card.bot.is_none());
        if let Some((card, (id, _))) = own.zip(name.split_once('/')) {
            games.push((note_of(id).await?.address, page::game_title(&card.genesis)));
        }
    }
    Ok(games)
}

/// The games in which the player has a saved seat at any table but `table`.
pub async fn games_elsewhere(table: &str) -> Result<Vec<Genesis>, Mishap> {
    let mut cards = records::read("card/").await?;
    cards.retain(|(name, _)| name.split('/').next() != Some(table));
    let cards = cards.iter().filter_map(|(_, bytes)| parse_card(bytes));
    Ok(cards.filter(|card| card.bot.is_none()).map(|card| card.genesis).collect())
}

async fn note_of(id: &str) -> Result<TableNote, Mishap> {
    let bytes = records::get(&format!("table/{id}")).await?.unwrap_or_default();
    Ok(serde_json::from_slice(&bytes).unwrap_or_default())
}

fn parse_card(bytes: &[u8]) -> Option<Card> {
    let stored: StoredCard = serde_json::from_slice(bytes).ok()?;
    let bot = stored.bot.map(|level| level.parse()).transpose().ok()?;
    let mut card = Card::new(stored.genesis, Identity::from_secret(&stored.secret), bot);
    card.unanswered = stored.unanswered;
    Some(card)
}
