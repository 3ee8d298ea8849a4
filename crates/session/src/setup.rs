//! What a session is started with.

use std::time::Duration;

use liars_dice_bots::Level;
use liars_dice_club::Keeping;
use liars_dice_protocol::{Conduct, Identity, Randomness, Text, journal::Record};

use crate::Card;

/// What every session needs, however it comes to its table.
#[non_exhaustive]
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
}

impl Setup {
    /// Every default.
    pub fn new(rng: Randomness) -> Self {
        let (conduct, keeping) = (Conduct::Program, Keeping::Everything);
        Self { rng, pace: Duration::ZERO, listed: false, conduct, keeping }
    }
}

/// A player who has no seat yet.
#[derive(Clone, Debug)]
#[non_exhaustive]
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

/// What storage holds of one player's game: each seat's card, and the records of its journal. A
/// journal that is missing counts as empty.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SavedGame {
    /// The player's own seat.
    pub player: (Card, Vec<Record>),
    /// The seats of their bots.
    pub bots: Vec<(Card, Vec<Record>)>,
}

impl SavedGame {
    /// A saved game with these seats.
    pub fn new(player: (Card, Vec<Record>), bots: Vec<(Card, Vec<Record>)>) -> Self {
        Self { player, bots }
    }
}
