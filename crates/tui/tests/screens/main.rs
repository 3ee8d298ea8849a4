//! The screens of real games, played by peers in memory.

mod behaviour;
mod menu;
mod snapshots;
mod stage;
mod terminals;
