//! Sessions on a virtual clock, with a made-up network and made-up disks.

mod absence;
mod bots;
mod resuming;
mod saving;
mod witness;
mod world;
