//! One player's time at one table, with the bots that they bring.
//!
//! The decisions are all in `liars-dice-session`. This gives it a store and a network.

mod backlog;
mod driver;
pub(crate) mod lobby_note;
pub(crate) mod network;
mod options;
mod routine;
mod saved;
mod start;
mod update;
mod writing;

use std::{sync::Arc, time::Duration};

use liars_dice_bots::Level;
use liars_dice_language::t;
use liars_dice_protocol::{Event, Intent, Terms, Text};
use liars_dice_view::{Action, Arrival, Problem, Reader, Visit};
use tokio::sync::{
    mpsc::{self, error::TrySendError},
    oneshot,
};

use self::driver::Driver;
pub use self::{
    backlog::Backlog,
    options::{Options, Role},
    update::{Closed, Error, Update},
};
use crate::{Runtime, Store, Task};

/// Requests that may wait for the seat. Any more are rejected.
const WAITING_REQUESTS: usize = 1024;

/// Something that the player wants. If it cannot be done, an [`Event::Rejected`] says why.
#[derive(Debug)]
pub enum Request {
    /// Something for the seat to do.
    Intent(Intent),
    /// Accept the terms, under this name.
    SitDownAs(Text),
    /// In a lobby, seat another bot of the player's.
    AddBot(Level),
    /// Have the player's bots wait for a reveal that plays for this long; zero if it was skipped.
    HoldBots(Duration),
    /// Ask this of the table's club.
    Club(liars_dice_club::ClubRequest),
    /// Save these terms under this name and, if the flag is set, this table's invite with them.
    SaveTable(Text, Terms, bool),
    /// Start serving the page for browsers. An [`Update::Invite`] with its link follows. A failure
    /// goes to the sender instead, if there is one.
    ServePage(Option<oneshot::Sender<Error>>),
}

/// A visit to a table. Dropping it ends the visit, as [`close`](Self::close) does.
pub struct Client {
    requests: mpsc::Sender<Request>,
    updates: Arc<Backlog>,
    closed: oneshot::Receiver<Closed>,
    reader: Reader,
    arrival: Arrival,
    is_bot: bool,
    is_home_player: bool,
}

impl Client {
    /// Starts listening, and returns at once with the task that does the rest, for the caller to spawn.
    pub async fn start<S: Store, R: Runtime>(
        mut runtime: R,
        options: Options<S>,
        role: Role,
    ) -> Result<(Self, Task<()>), Error> {
        let reader = runtime.reader();
        let error = |problem| Error::new(problem, reader.clone());
        let prepared =
            Box::pin(start::prepare(&mut runtime, &options, role)).await.map_err(error)?;
        let (arrival, is_bot) = (prepared.arrival, prepared.session.is_bot());
        let is_home_player = prepared.claim.is_some();
        let updates = Arc::new(Backlog::default());
        let driver = Box::pin(Driver::start(runtime, prepared, options, updates.clone()));
        let driver = driver.await.map_err(error)?;
        let (requests, queue) = mpsc::channel(WAITING_REQUESTS);
        let (report, closed) = oneshot::channel();
        let task = Box::pin(async { drop(report.send(driver.run(queue).await)) });
        Ok((Self { requests, updates, closed, reader, arrival, is_bot, is_home_player }, task))
    }

    /// The updates. The seat plays on whether or not they are read. When more than 4,096 wait, the
    /// oldest chat and notices are left out, as is whatever a later update replaces, and a notice
    /// says so. The course of the game is never left out.
    pub fn updates(&self) -> &Arc<Backlog> {
        &self.updates
    }

    /// Asks for something. A visit that has stopped has said so already, with [`Update::Failed`].
    pub fn request(&self, request: Request) {
        if let Err(TrySendError::Full(_)) = self.requests.try_send(request) {
            let why = t!("That was not done: too many requests came at once. Try it again.");
            self.updates.push(Update::Game(Event::Rejected(why.into())));
        }
    }

    /// Does what a player has chosen, unless that is for their screen to do.
    pub fn perform(&self, action: Action) {
        self.request(match action {
            Action::Send(intent) => Request::Intent(intent),
            Action::AddBot(level) => Request::AddBot(level),
            Action::Club(request) => Request::Club(request),
            Action::SaveTable(name, terms, with_invite) => {
                Request::SaveTable(name, terms, with_invite)
            }
            Action::ServePage => Request::ServePage(None),
            Action::Copy(_)
            | Action::Bell
            | Action::Skipped
            | Action::Close
            | Action::Interrupt
            | Action::Review(..) => return,
        });
    }

    /// Has the player's bots wait for a reveal that `visit` is playing.
    pub fn pace_bots(&self, visit: &mut Visit) {
        visit.take_bots_hold().into_iter().for_each(|time| self.request(Request::HoldBots(time)));
    }

    /// Gives up a place in the lobby that `visit` shows, so that the others do not wait for it.
    pub fn leave_lobby(&self, visit: &Visit) {
        if visit.lobby().is_some() && visit.turned_away().is_none() {
            self.request(Request::Intent(Intent::Leave));
        }
    }

    /// How the player has come to the table, now that the store has been read.
    pub fn arrival(&self) -> Arrival {
        self.arrival
    }

    /// Whether a bot plays this seat. A resumed seat keeps the bot that it had.
    pub fn is_bot(&self) -> bool {
        self.is_bot
    }

    /// Whether the player sits under the home's own identity, and not as a guest or a spectator.
    pub fn is_home_player(&self) -> bool {
        self.is_home_player
    }

    /// Stops, and writes the log. A game that has ended is first served to any connected player who
    /// lacks its end, for up to five seconds. One that has not can be resumed.
    pub async fn close(self) -> Result<Closed, Error> {
        drop(self.requests);
        let closed = self.closed.await.map_err(|_| Error::new(Problem::Crashed, self.reader))?;
        self.updates.unread_failure().map_or(Ok(closed), Err)
    }
}
