//! The protocol of a Liar's Dice table with no host.
//!
//! Nothing here touches a clock, a socket, a disk or the system's randomness.
//!
//! - A [`Ledger`] is a set of signed messages and the game that follows from it. Live play, the
//!   verifier and the simulator all judge messages through it.
//! - A [`Peer`] is one participant, from lobby to last round. It takes an [`Input`] and the time,
//!   and returns what to store, send and show.

mod banter;
mod bytes;
mod chat;
mod club;
mod conduct;
pub mod dice;
mod event;
mod genesis;
mod io;
pub mod journal;
mod ledger;
mod live;
mod lobby;
mod message;
pub mod packet;
mod peer;
pub mod round;
mod round_so_far;
mod routine;
mod score;
mod seats;
mod signing;
mod terms;
mod text;
pub mod wire;

pub use banter::{Reaction, SideScore};
pub use bytes::{Hash, Key, Nonce, Signature};
pub use club::{ClubEntry, ClubGate, ClubTerm};
pub use conduct::Conduct;
pub use event::{
    Cup, Event, Finish, Halt, LastReveal, Member, Out, Overdue, Pause, Reveal, Room, Seating,
    Shortage, Spectator, TurnedAway, Wait,
};
pub use genesis::{BadGenesis, Founding, Genesis, Player, seat_names};
pub use io::{Input, Intent, Outgoing, Output, Time};
pub use ledger::{BadMessage, Dropped, Fork, Fraud, FraudKind, Ledger, Status};
pub use lobby::{LobbyPlan, Profile};
pub use message::{Body, Ending, Signed, Slot, Step, Verified};
pub use peer::{BadJournal, PauseAccount, Peer, Randomness, Recollection};
pub use round_so_far::RoundSoFar;
pub use score::{Score, Standing};
pub use seats::Seats;
pub use signing::{Identity, Scheme, Signer, Verifier, ed25519};
pub use terms::{NewerTerm, Terms};
pub use text::{BadText, Text};

/// The version of what peers say to each other. Peers of different versions cannot meet. Logs and
/// saved seats have versions of their own: see [`Genesis::version`].
pub const VERSION: u16 = 3;
