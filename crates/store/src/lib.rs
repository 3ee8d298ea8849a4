//! What a player keeps on disk: an identity, unfinished games, logs, friends, saved tables
//! and settings.
//!
//! Everything hangs off a [`Home`]. Several processes may share one.

mod error;
mod files;
mod friends;
mod home;
mod identity;
mod journal;
mod name;
mod saved;
mod settings;
mod tables;
mod tidy;

pub use error::Error;
pub use friends::{Acquaintance, Friends};
pub use home::Home;
pub use identity::Claim;
pub use journal::Journal;
pub use saved::SavedSeat;
pub use settings::{Look, Settings, Theme};
pub use tables::SavedTable;
