//! What a session asks to have stored.

use liars_dice_bots::Level;
use liars_dice_club::{self as club, Outcome};
use liars_dice_protocol::{Genesis, Hash, Identity, Key, Player, Signer, journal::Entry};

/// Who sits in a saved seat, and at which game. The driver stores its own hints for finding the
/// table beside it.
#[derive(Clone, Debug)]
pub struct Card {
    /// The terms and the players.
    pub genesis: Genesis,
    /// The seat's secret key.
    pub identity: Identity,
    /// The built-in bot that plays the seat.
    pub bot: Option<Level>,
    /// How many times in a row the seat has been resumed with no answer from another player.
    pub unanswered: u32,
}

impl Card {
    /// The card of a seat that has never gone unanswered.
    pub fn new(genesis: Genesis, identity: Identity, bot: Option<Level>) -> Self {
        Self { genesis, identity, bot, unanswered: 0 }
    }

    /// The seat's public key, by which later writes name it.
    pub fn key(&self) -> Key {
        self.identity.key()
    }
}

/// One change to storage. A key has one saved seat at a time in a session.
#[derive(Debug)]
pub enum Write {
    /// Save a new seat with an empty journal, and keep every other session from using it.
    NewSeat(Card),
    /// Replace a saved seat's card, with the driver's latest hints.
    Card(Card),
    /// Append these entries to a seat's journal, either all of them or none.
    Journal(Key, Vec<Entry>),
    /// Delete whatever is saved of a seat, if anything is.
    Forget(Key),
    /// Add this to the player's log of a game.
    Log(Hash, Vec<u8>),
    /// Store this other player's log of a game, beside the player's own.
    OthersLog(Hash, Key, Vec<u8>),
    /// Remember these people as met.
    Friends(Vec<Player>),
    /// Add these records to this club.
    ClubRecords(Hash, Vec<club::ClubRecord>),
    /// Store the outcome of a club's game, and add these logs to the game's.
    ClubGame(Box<Outcome>, Vec<Vec<u8>>),
}

impl Write {
    /// Whether the session must stop if this fails. A log counts, because a seat is forgotten only
    /// once its log is safe.
    pub fn is_essential(&self) -> bool {
        matches!(self, Self::NewSeat(_) | Self::Journal(..) | Self::Log(..))
    }
}
