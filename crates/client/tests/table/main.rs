//! Whole clients at one table, on stores and a runtime in memory.

mod between_games;
mod coming_back;
mod device;
mod evening;
mod friends;
mod moving_on;
mod network;
mod runtime;
mod seeds;
mod soak;
mod world;
