//! The application that a terminal and a tab have in common.
//!
//! It keeps a player's things in a [`Store`], and reaches the world through a [`Runtime`]. A
//! [`Client`] is one visit to a table. The modules are what a player does away from one. Whatever
//! goes wrong is a [`Problem`](liars_dice_view::Problem), which `view` words.

pub mod clubs;
mod files;
pub mod friends;
pub mod history;
pub mod identity;
pub mod logs;
mod memory;
pub mod past;
mod runtime;
pub mod seats;
mod store;
pub mod tables;
pub mod upgrade;
mod visit;
pub mod wagers;
mod work;

pub use self::{
    files::{load_json, save_json},
    memory::MemoryStore,
    runtime::{Network, Runtime},
    store::{FileStamp, Journal, JournalState, OpenJournal, Store},
    visit::{Backlog, Client, Closed, Error, Options, Request, Role, Update},
    work::{Portable, Progress, Shared, Task, in_parallel},
};

/// What most of this crate returns.
pub type Result<T> = std::result::Result<T, liars_dice_view::Problem>;
