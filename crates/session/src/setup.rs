//! What a session is started with.

use std::time::Duration;

use liars_dice_bots::Level;
use liars_dice_club::{Approving, Keeping};
use liars_dice_protocol::{Conduct, Identity, Randomness, Text, journal::Entry};

use crate::Card;

/// What every session needs, however it comes to its table.
pub struct Setup {
    /// The source of every key, roll and bot's choice. Seed it from the operating system.
    pub rng: Randomness,
    /// About how long bots take over a move. Default: no time.
    pub pace: Duration,
    /// Whether the lobby is offered to the local network. Default: no.
    pub listed: bool,
    /// How the player and their bots treat absence. A seat that a bot plays always acts as a program,
    /// which is also the default.
    pub conduct: Conduct,
    /// Which of a club's logs are stored. Default: all.
    pub keeping: Keeping,
    /// Whom the player lets into a club without being asked. Default: nobody.
    pub approving: Approving,
    /// Whether the player's key lasts for one game only, and so may join no club. Default: no.
    pub is_guest: bool,
    /// Whether a newcomer waits on when those who are found offer no lobby and no game. Default: no.
    pub waits_for_table: bool,
}

impl Setup {
    /// Every default.
    pub fn new(rng: Randomness) -> Self {
        let (conduct, keeping) = (Conduct::Program, Keeping::Everything);
        Self {
            rng,
            pace: Duration::ZERO,
            listed: false,
            conduct,
            keeping,
            approving: Approving::ByHand,
            is_guest: false,
            waits_for_table: false,
        }
    }
}

/// A player who has no seat yet.
#[derive(Clone, Debug)]
pub struct Newcomer {
    /// Their key, which is also the network's.
    pub identity: Identity,
    /// What the table calls them.
    pub name: Text,
    /// The built-in bot that plays for them. Default: none.
    pub bot: Option<Level>,
}

impl Newcomer {
    /// A person who plays for themselves.
    pub fn new(identity: Identity, name: Text) -> Self {
        Self { identity, name, bot: None }
    }
}

/// What storage holds of one player's game: each seat's card, and the entries of its journal. A
/// journal that is missing counts as empty.
#[derive(Clone, Debug)]
pub struct SavedGame {
    /// The player's own seat.
    pub player: (Card, Vec<Entry>),
    /// The seats of their bots.
    pub bots: Vec<(Card, Vec<Entry>)>,
}

impl SavedGame {
    /// A saved game with these seats.
    pub fn new(player: (Card, Vec<Entry>), bots: Vec<(Card, Vec<Entry>)>) -> Self {
        Self { player, bots }
    }
}
