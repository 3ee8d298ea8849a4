//! Liar's Dice, peer to peer, with no host.
//!
//! A [`Session`] is one seat at one table: it runs the network, keeps the journal and writes the
//! log. Send it [`Intent`]s, and read [`Update`]s until the game ends.
//!
//! ```
//! use liars_dice::{Event, Home, Level, Options, Reach, Role, Session, Terms, Update};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! let mut options = Options::new(Home::at(folder.path()));
//! options.reach = Some(Reach::Loopback);
//! options.bot = Some(Level::Bosun);
//! let role = Role::against_bots(Terms::new(Default::default()), vec![Level::Deckhand]);
//!
//! let mut session = Session::start(options, role).await?;
//! while let Some(update) = session.next().await {
//!     if let Update::Game(Event::End(finish)) = update {
//!         assert!(finish.winner.is_some());
//!         break;
//!     }
//! }
//! session.close().await?;
//! # Ok(())
//! # }
//! ```

mod clubs;
mod commands;
mod days;
mod exit;
mod file_stamp;
mod flags;
mod history_flags;
mod home_history;
mod house_flags;
mod lines;
mod listing;
mod logs;
mod naming;
mod outlet;
mod program;
mod reviews;
mod session;
mod tables;
mod ui;
mod wagers;

pub use liars_dice_bots::Level;
pub use liars_dice_club::ClubTable;
pub use liars_dice_net::{Invite, Multiaddr, Reach, Reachability, Route};
pub use liars_dice_protocol::{Conduct, Event, Intent, Key, Terms, Text};
pub use liars_dice_rules as rules;
pub use liars_dice_store::{Acquaintance, Home};
#[doc(hidden)]
pub use program::main;
pub use session::{Closed, Error, Options, Role, Session, Update};
