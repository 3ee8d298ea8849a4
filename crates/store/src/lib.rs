//! A player's [`Home`]: a [`Store`](liars_dice_client::Store) on the files of one folder, which
//! several processes may share, and the settings beside it.

mod error;
mod files;
mod home;
mod journal;
mod listing;
mod name;
mod settings;

pub use error::Error;
pub use files::replace_file;
pub use home::Home;
pub use listing::files_in;
pub use settings::{Look, Settings, Theme};
