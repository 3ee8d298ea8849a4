//! The full-screen interface of Liar's Dice.
//!
//! Nothing here touches a terminal, a socket, a disk or a clock. A [`View`] takes keys and the
//! time, draws itself into a buffer, and returns what it wants done. The main two are:
//!
//! - [`Menu`]: the start screen, its forms and lists, and the lessons.
//! - [`Sitting`]: one visit to a table, from the lobby to the placings, drawn from a
//!   [`Visit`](liars_dice_view::Visit).

mod confirm;
mod field;
mod keys;
mod look;
mod menu;
mod pager;
mod paint;
mod review;
mod sitting;
mod table;
mod typed_move;

use liars_dice_protocol::Time;
use ratatui::{buffer::Buffer, crossterm::event::Event};

pub use self::{
    confirm::Confirm,
    look::{Look, Theme},
    menu::{Choice, Menu},
    sitting::Sitting,
};

/// Something that fills the terminal.
pub trait View {
    /// What it can ask its caller to do.
    type Action;

    /// Takes a key or a paste.
    fn input(&mut self, event: &Event, now: Time) -> Option<Self::Action>;

    /// Does what is due. Call it before each [`draw`](Self::draw), until it returns nothing.
    fn tick(&mut self, now: Time) -> Option<Self::Action>;

    /// When the picture next changes by itself. An idle view has no deadline.
    fn deadline(&self, now: Time) -> Option<Time>;

    /// Draws over the whole of an empty buffer.
    fn draw(&self, buffer: &mut Buffer, now: Time);
}
