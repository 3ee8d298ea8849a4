//! Sessions on a virtual clock, with a made-up network and made-up disks.

mod absence;
mod bots;
mod clubs;
mod evening;
mod resuming;
mod saving;
mod sitting_down;
mod witness;
mod world;
