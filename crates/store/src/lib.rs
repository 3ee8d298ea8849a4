//! What a player keeps on disk: an identity, unfinished games, logs, friends, clubs, saved
//! tables and settings.
//!
//! Everything hangs off a [`Home`]. Several processes may share one.

mod clubs;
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

pub use clubs::ClubFolder;
pub use error::Error;
pub use friends::{Acquaintance, Friends};
pub use home::Home;
pub use identity::Claim;
pub use journal::Journal;
pub use saved::SavedSeat;
pub use settings::{Look, Settings, Theme};
pub use tables::SavedTable;
