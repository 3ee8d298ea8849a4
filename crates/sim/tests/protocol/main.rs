//! The protocol, tested through the simulator and the model checker.

mod ambush;
mod cheats;
mod clocks;
mod dice;
mod endings;
mod heads_up;
mod hostile;
mod lobby;
mod lost_journals;
mod model;
mod people;
mod rematch;
mod resume;
mod seeds;
mod sleep;
mod succession;
mod support;
mod witness;
