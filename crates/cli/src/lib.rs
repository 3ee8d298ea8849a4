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

mod commands;
mod days;
mod exit;
mod flags;
mod history_flags;
mod history_text;
mod house_flags;
mod language;
mod lines;
mod listing;
mod logs;
mod naming;
mod outlet;
mod program;
mod reviews;
mod session;
mod ui;

pub use liars_dice_bots::Level;
pub use liars_dice_client::{Closed, Error, Role, Update};
pub use liars_dice_club::ClubTable;
pub use liars_dice_net::{
    DirectPath, Invite, Multiaddr, NostrRelay, NostrState, Reach, Reachability, Route,
};
pub use liars_dice_protocol::{Conduct, Event, Intent, Key, Terms, Text};
pub use liars_dice_rules as rules;
pub use liars_dice_store::Home;
pub use liars_dice_view::Acquaintance;
#[doc(hidden)]
pub use program::main;
pub use session::Session;

/// Who is playing, in which home, and over what network.
pub type Options = liars_dice_client::Options<Home>;
