//! The rules of Liar's Dice: seven rule sets and their house rules, for two to eight players.
//!
//! A [`Game`] holds what lasts between rounds. It opens a [`Bidding`], which takes [`Move`]s until
//! someone challenges; the cups then settle an [`Outcome`], which the game applies.
//!
//! ```
//! use liars_dice_rules::{Game, RuleSet, Rules};
//!
//! let mut game = Game::new(Rules::new(RuleSet::Classic).with_dice(2), 2)?;
//! let bidding = game.open(0).play("2x4".parse()?)?.play("liar".parse()?)?;
//! let outcome = bidding.settle(&[vec![4, 1], vec![4, 6]])?;
//! game.apply(&outcome);
//! assert_eq!(game.dice(), [2, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bid;
mod bidding;
mod game;
mod guide;
mod hand;
mod house;
mod notation;
mod outcome;
mod rules;
mod seat;
mod tags;
mod variant;
pub mod words;

pub use bid::{Bid, Move};
pub use bidding::{Bidding, Illegal};
pub use game::Game;
pub use guide::{Example, Ruling};
pub use hand::Hand;
pub use house::{HouseRule, UnfitRule};
pub use notation::UnknownMove;
pub use outcome::{BadCups, Outcome};
pub use rules::{BadRules, RuleSet, Rules};
pub use seat::Seat;
pub use tags::{TaggedRules, Tags};

/// The most players that a table seats.
pub const MAX_SEATS: usize = 8;

/// The usual number of dice in a cup.
pub const USUAL_DICE: u8 = 5;

/// The most dice in a cup at a table of version 1.
#[deprecated(note = "a cup can hold more: use `USUAL_DICE` or `MAX_HOUSE_DICE`")]
pub const MAX_DICE: u8 = USUAL_DICE;

/// The most dice in a cup at any table.
pub const MAX_HOUSE_DICE: u8 = 6;
