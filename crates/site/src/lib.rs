//! The page that lets a browser sit at a Liar's Dice table, and its server.
//!
//! One port gives out the [`Page`] and takes its WebSockets, which go on to the network's
//! [`Entrance`](liars_dice_net::Entrance). The server knows no invite and nothing of the game.

mod answer;
mod certificate;
mod check;
mod error;
mod page;
mod server;

pub use certificate::Certificate;
pub use check::Difference;
pub use error::SiteError;
pub use page::{Page, PageFile};
pub use server::{PageServer, ServerLimits, Site, USUAL_PORT};
