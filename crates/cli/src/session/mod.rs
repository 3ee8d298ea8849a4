//! One player's time at one table, with the bots that they bring.
//!
//! The decisions are all in `liars-dice-session`. This drives it with tokio, libp2p and the files of
//! a home, and adds the words that only make sense at a command line.

mod advice;
mod backlog;
mod driver;
mod files;
mod network;
mod options;
mod page;
mod saved;
mod setup;
mod update;

use std::{sync::Arc, time::Duration};

use liars_dice_net::{Reply, Ticket};
use liars_dice_store::Claim;
use tokio::{
    sync::mpsc::{self, error::TrySendError},
    task::JoinHandle,
};

use self::{backlog::Backlog, driver::TokioDriver, setup::Prepared, update::Cause};
pub use self::{
    options::{Options, Role},
    update::{Closed, Error, Update},
};
use crate::{Event, Intent, Level};

type PureSession = liars_dice_session::Session<Ticket, Reply>;
type Input = liars_dice_session::Input<Ticket, Reply>;

/// Intents that may wait for the seat. Any more are rejected.
const WAITING_INTENTS: usize = 1024;

/// A seat at a table. Tasks on the current tokio runtime do the work.
pub struct Session {
    inputs: mpsc::Sender<Input>,
    page_requests: mpsc::Sender<page::PageRequest>,
    updates: Arc<Backlog>,
    task: JoinHandle<Closed>,
    is_bot: bool,
    _claim: Option<Claim>,
}

impl Session {
    /// Starts listening, and returns at once. What follows comes from [`next`](Self::next).
    pub async fn start(options: Options, role: Role) -> Result<Self, Error> {
        if options.web {
            liars_dice_site::Page::built_in()?;
        }
        Box::pin(Self::run(setup::prepare(&options, role)?, &options)).await
    }

    /// Gives up the saved game whose id starts so. The updates end once it has been cleared.
    pub(crate) async fn concede(
        options: Options,
        game: &str,
        invite: Option<crate::Invite>,
    ) -> Result<Self, Error> {
        Box::pin(Self::run(saved::concede(&options, game, invite)?, &options)).await
    }

    async fn run(mut prepared: Prepared, options: &Options) -> Result<Self, Error> {
        let (is_bot, claim) = (prepared.machine.is_bot(), prepared.claim.take());
        let updates = Arc::new(Backlog::default());
        let driver = TokioDriver::start(prepared, options, updates.clone()).await?;
        let (inputs, queue) = mpsc::channel(WAITING_INTENTS);
        let (page_requests, page_queue) = mpsc::channel(1);
        let task = tokio::spawn(driver.run(queue, page_queue));
        Ok(Self { inputs, page_requests, updates, task, is_bot, _claim: claim })
    }

    /// The next update. Safe to cancel.
    ///
    /// The seat plays on whether or not this is called. When more than 4,096 updates wait, the
    /// oldest chat and notices are left out, as is whatever a later update replaces, and a notice
    /// says so. The course of the game is never left out.
    pub async fn next(&mut self) -> Option<Update> {
        self.updates.next().await
    }

    /// Asks for something. If it cannot be done, an [`Event::Rejected`] says why.
    pub fn send(&self, intent: Intent) {
        if let Err(TrySendError::Full(_)) = self.inputs.try_send(Input::Intent(intent)) {
            let why = "That was not done: too many requests came at once. Try it again.";
            self.updates.push(Update::Game(Event::Rejected(why.into())));
        }
    }

    /// Has this player's bots wait for a reveal that plays for `time`; zero if it was skipped.
    pub(crate) fn hold_bots(&self, time: Duration) {
        // Under a flood of intents, the bots only keep their usual pace.
        let _ = self.inputs.try_send(Input::HoldBots(time));
    }

    /// Asks that this key be tied to the club's member of this name.
    pub(crate) async fn claim_membership(&self, name: String) {
        // A session that has stopped has said so already, with `Update::Failed`.
        let _ = self.inputs.send(Input::ClaimMembership(name)).await;
    }

    /// Approves such a request.
    pub(crate) async fn approve_tie(&self, key: crate::Key) {
        let _ = self.inputs.send(Input::ApproveTie(key)).await;
    }

    /// Whether a bot plays this seat. A resumed seat keeps the bot that it had.
    pub fn is_bot(&self) -> bool {
        self.is_bot
    }

    /// Whether the player sits under the home's own identity, and not as a guest or a spectator.
    pub(crate) fn is_home_player(&self) -> bool {
        self._claim.is_some()
    }

    /// In a lobby, seats another bot of this player's. If there is no room for it, an
    /// [`Event::Rejected`] says so.
    pub async fn add_bot(&mut self, level: Level) -> Result<(), Error> {
        // A session that has stopped has said so already, with `Update::Failed`.
        let _ = self.inputs.send(Input::AddBot(level)).await;
        Ok(())
    }

    /// Stops, and writes the log. A game that has ended is first served to any connected player who
    /// lacks its end, for up to five seconds. One that has not can be resumed.
    pub async fn close(self) -> Result<Closed, Error> {
        drop(self.inputs);
        let closed = self.task.await.map_err(|_| Cause::Crashed)?;
        self.updates.unread_failure().map_or(Ok(closed), Err)
    }
}
