//! One player's seat at a table, with the bots that they bring, from the lobby to the saved log.
//!
//! Nothing here touches a clock, a socket, a disk, a thread or the system's randomness. A *driver*
//! supplies those, and decides nothing. It repeats three steps:
//!
//! 1. Call [`Session::poll`] with the time, and carry out each [`Effect`], until there is none.
//! 2. Wait for something to happen, or for [`Session::deadline`].
//! 3. [`Session::push`] whatever happened, as an [`Input`].
//!
//! After an [`Effect::Write`] the session stands still until [`Session::written`] is called, so
//! nothing is ever sent or shown that is not yet stored.
//!
//! A player's bots are peers inside the session. They have no connections of their own, so a table
//! of one person and their bots needs no network at all:
//!
//! ```
//! use liars_dice_bots::Level;
//! use liars_dice_protocol::{Event, Identity, Terms, Text, Time};
//! use liars_dice_session::{Effect, Input, Newcomer, Session, Setup};
//! use rand::{SeedableRng, rngs::StdRng};
//!
//! // A real driver seeds this from the operating system.
//! let mut rng = StdRng::seed_from_u64(1);
//! let mut player = Newcomer::new(Identity::generate(&mut rng), Text::name("Ann")?);
//! player.bot = Some(Level::Bosun);
//! let (terms, setup) = (Terms::new(Default::default()), Setup::new(Box::new(rng)));
//! let mut session: Session<(), ()> =
//!     Session::open(setup, player, terms, Some(2), &[Level::Deckhand])?;
//!
//! let mut now = Time::ZERO;
//! loop {
//!     match session.poll(now) {
//!         Some(Effect::Write(_)) => session.written(Ok(())),
//!         Some(Effect::Think(job)) => session.push(Input::Thought(job.run())),
//!         Some(Effect::Show(Event::End(finish))) => break assert!(finish.winner.is_some()),
//!         Some(_) => {}
//!         None => now = session.deadline().expect("a game in play has a deadline"),
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod autopilot;
mod comeback;
mod io;
mod local_seat;
mod names;
mod routes;
mod session;
mod setup;
mod storage;

pub use autopilot::{Job, Thought};
pub use io::{Closed, Effect, Failure, Input, Notice};
pub use names::bot_name;
pub use session::Session;
pub use setup::{Newcomer, SavedGame, Setup};
pub use storage::{Card, Write};
