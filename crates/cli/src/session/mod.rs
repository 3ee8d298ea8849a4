//! A client on tokio, with the files of a home.

mod runtime;

use liars_dice_client::{Client, Request};
use tokio::sync::oneshot;

pub(crate) use self::runtime::Tokio;
use crate::{Closed, Error, Intent, Level, Options, Role, Update};

/// A seat at a table. Tasks on the current tokio runtime do the work.
pub struct Session(pub(crate) Client);

impl Session {
    /// Starts listening, and returns at once. What follows comes from [`next`](Self::next).
    pub async fn start(options: Options, role: Role) -> Result<Self, Error> {
        let (client, task) = Client::start(Tokio::new(&options)?, options, role).await?;
        tokio::spawn(task);
        Ok(Self(client))
    }

    /// The next update. Safe to cancel.
    ///
    /// The seat plays on whether or not this is called. When more than 4,096 updates wait, the
    /// oldest chat and notices are left out, as is whatever a later update replaces, and a notice
    /// says so. The course of the game is never left out.
    pub async fn next(&mut self) -> Option<Update> {
        // A long backlog must not keep the runtime's other tasks waiting.
        tokio::task::coop::consume_budget().await;
        self.0.updates().next().await
    }

    /// Asks for something. If it cannot be done, an [`Event::Rejected`](crate::Event::Rejected) says why.
    pub fn send(&self, intent: Intent) {
        self.0.request(Request::Intent(intent));
    }

    /// Whether a bot plays this seat. A resumed seat keeps the bot that it had.
    pub fn is_bot(&self) -> bool {
        self.0.is_bot()
    }

    /// In a lobby, seats another bot of this player's. It may be rejected as an intent may.
    pub async fn add_bot(&mut self, level: Level) -> Result<(), Error> {
        self.0.request(Request::AddBot(level));
        Ok(())
    }

    /// Starts serving the page for browsers, if that has not begun. An [`Update::Invite`] with the
    /// link follows.
    pub async fn serve_page(&self) -> Result<(), Error> {
        let (asker, failure) = oneshot::channel();
        self.0.request(Request::ServePage(Some(asker)));
        failure.await.map_or(Ok(()), Err)
    }

    /// Stops, and writes the log. A game that has ended is first served to any connected player who
    /// lacks its end, for up to five seconds. One that has not can be resumed.
    pub async fn close(self) -> Result<Closed, Error> {
        self.0.close().await
    }
}
