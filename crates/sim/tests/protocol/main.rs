//! The protocol, tested through the simulator and the model checker.

mod cheats;
mod clocks;
mod dice;
mod endings;
mod heads_up;
mod hostile;
mod lobby;
mod model;
mod rematch;
mod resume;
mod seeds;
mod support;
