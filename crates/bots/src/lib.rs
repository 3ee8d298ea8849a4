//! Bots for Liar's Dice, and the odds that they play by.
//!
//! A [`Bot`] decides from a [`Sight`], which holds only what a player sees.
//!
//! ```
//! use liars_dice_bots::{Bot, Level, Sight};
//! use liars_dice_rules::{Game, Rules};
//! use rand::{SeedableRng, rngs::StdRng};
//!
//! let opening = Game::new(Rules::default(), 3)?.open(0);
//! let sight = Sight::new(opening, &["3x5".parse()?], &[1, 2, 5, 5, 6])?;
//! let mv = Bot::new(Level::Bosun).choose(&sight, &mut StdRng::seed_from_u64(1));
//! assert!(sight.bidding().check(mv).is_ok());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod arena;
mod baseline;
mod bosun;
mod bot;
mod captain;
mod cups;
mod deckhand;
mod endgame;
mod level;
pub mod odds;
mod policy;
pub mod review;
mod sight;

pub use baseline::Baseline;
pub use bot::Bot;
#[cfg(target_family = "wasm")]
pub use endgame::supply_endgames;
pub use level::{Level, UnknownLevel};
pub use sight::{BadSight, Sight};
