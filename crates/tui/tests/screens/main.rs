//! The screens of real games, played by peers in memory.

mod absence;
mod behaviour;
mod coach;
mod evening;
mod menu;
mod presence;
mod snapshots;
mod stage;
mod terminals;
mod witness;
