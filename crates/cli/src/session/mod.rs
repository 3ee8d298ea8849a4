//! One player's time at one table, with the bots that they bring.

mod autopilot;
mod keeper;
mod node;
mod options;
mod setup;
mod update;
mod way;

use std::{collections::VecDeque, time::Duration};

use liars_dice_protocol::{Signer, TurnedAway};
use liars_dice_store::Claim;
use tokio::{sync::mpsc, task::JoinHandle, time::Instant};

use self::{
    node::{Node, Order, Player},
    update::Cause,
};
pub use self::{
    options::{Options, Role},
    update::{Closed, Error, Update},
};
use crate::{Event, Intent, Invite, Key, Level};

/// How long a finished game is still served to players who lack its end.
const LINGER: Duration = Duration::from_secs(5);

/// Updates that may wait to be read. Past that, the seat waits for its reader.
const UPDATES: usize = 4096;
const ORDERS: usize = 256;

/// A seat at a table. Tasks on the current tokio runtime do the work.
pub struct Session {
    options: Options,
    key: Key,
    invite: Invite,
    own: Running,
    crew: Vec<Running>,
    /// What there was to say before the seat began to run.
    opening: VecDeque<Update>,
    updates: mpsc::Receiver<Update>,
    failures: mpsc::WeakSender<Update>,
    /// When the game, or the lobby, ended for this player.
    ended: Option<Instant>,
    _claim: Option<Claim>,
}

struct Running {
    orders: mpsc::Sender<Order>,
    task: JoinHandle<Result<Closed, Error>>,
}

impl Running {
    /// Runs a seat. A failure goes to `failures`, or else waits for `close`.
    fn spawn(node: Node, failures: Option<mpsc::Sender<Update>>) -> Self {
        let (orders, queue) = mpsc::channel(ORDERS);
        let task = tokio::spawn(async move {
            let error = match Box::pin(node.run(queue)).await {
                Ok(closed) => return Ok(closed),
                Err(cause) => Error::from(cause),
            };
            let Some(failures) = failures else { return Err(error) };
            match failures.send(Update::Failed(error)).await {
                Err(mpsc::error::SendError(Update::Failed(error))) => Err(error),
                _ => Ok(Closed::default()),
            }
        });
        Self { orders, task }
    }

    fn order(&self, order: Order) {
        let _ = self.orders.try_send(order);
    }

    async fn close(self, by: Option<Instant>) -> Result<Closed, Error> {
        let _ = self.orders.send(Order::Close(by)).await;
        self.task.await.unwrap_or_else(|_| Err(Cause::NetStopped.into()))
    }
}

impl Session {
    /// Starts listening, and returns at once. What follows comes from [`next`](Self::next).
    pub async fn start(mut options: Options, role: Role) -> Result<Self, Error> {
        let listed = matches!(role, Role::Open { listed: true, .. });
        let watching = matches!(role, Role::Watch { .. });
        let arrived = matches!(role, Role::Open { .. });
        let setup::Seats { mut own, crew, claim, mut notices } =
            Box::pin(setup::seats(&options, role)).await?;
        let friends = options.home.friends().unwrap_or_else(|error| {
            notices.push(error.to_string());
            Default::default()
        });

        options.bot = own.keeper.bot;
        let (sender, updates) = mpsc::channel(UPDATES);
        let invite = own.net.invite();
        let invitation = own.keeper.way.invitation(&invite, own.peer.ledger().is_some());
        own.player = Some(Player {
            updates: sender.clone(),
            friends,
            listed,
            arrived,
            gives_up: None,
            watching,
        });
        let mut session = Self {
            options,
            key: own.keeper.identity.key(),
            invite,
            opening: std::iter::once(invitation)
                .chain(notices.into_iter().map(Update::Notice))
                .collect(),
            updates,
            failures: sender.downgrade(),
            own: Running::spawn(own, Some(sender)),
            crew: Vec::new(),
            ended: None,
            _claim: claim,
        };
        crew.into_iter().for_each(|bot| session.enlist(bot));
        Ok(session)
    }

    /// The next update. Safe to cancel.
    pub async fn next(&mut self) -> Option<Update> {
        if let Some(update) = self.opening.pop_front() {
            return Some(update);
        }
        let update = self.updates.recv().await?;
        match &update {
            Update::Game(Event::Start(_) | Event::Lobby(_)) => self.ended = None,
            // The game may have begun out of earshot, so the bots too keep their seats.
            Update::Game(Event::TurnedAway(TurnedAway::OpenerLeft)) => {}
            Update::Game(event @ (Event::End(_) | Event::TurnedAway(_))) => {
                self.ended = Some(Instant::now());
                if !matches!(event, Event::End(finish) if finish.over) {
                    self.tell_crew(&Intent::Leave);
                }
            }
            _ => {}
        }
        Some(update)
    }

    /// Asks for something. If it cannot be done, an [`Event::Rejected`] says why.
    pub fn send(&self, intent: Intent) {
        if intent == Intent::Rematch {
            self.tell_crew(&intent);
        }
        self.own.order(Order::Intent(intent));
    }

    /// Has this player's bots wait for a reveal that plays for `time`; zero if it was skipped.
    pub(crate) fn hold_bots(&self, time: Duration) {
        self.crew.iter().chain([&self.own]).for_each(|seat| seat.order(Order::Hold(time)));
    }

    /// Whether a bot plays this seat. A resumed seat keeps the bot that it had.
    pub fn is_bot(&self) -> bool {
        self.options.bot.is_some()
    }

    /// In a lobby, seats another bot of this player's.
    pub async fn add_bot(&mut self, level: Level) -> Result<(), Error> {
        let number = self.crew.len() + 1;
        let bot =
            Box::pin(setup::bot(&self.options, &self.invite, self.key, level, number)).await?;
        self.send(Intent::AddBot(bot.keeper.identity.key()));
        self.enlist(bot);
        Ok(())
    }

    /// Stops, and writes the log. A game that has ended is first served to any connected player who
    /// lacks its end, for up to five seconds. One that has not can be resumed.
    pub async fn close(self) -> Result<Closed, Error> {
        drop(self.updates);
        let by = self.ended.map(|ended| ended + LINGER);
        // The bots go first, since they may reach the table only through their owner.
        futures::future::join_all(self.crew.into_iter().map(|bot| bot.close(by))).await;
        self.own.close(by).await
    }

    fn enlist(&mut self, bot: Node) {
        self.own.order(Order::Dial(bot.net.invite()));
        self.crew.push(Running::spawn(bot, self.failures.upgrade()));
    }

    fn tell_crew(&self, intent: &Intent) {
        self.crew.iter().for_each(|bot| bot.order(Order::Intent(intent.clone())));
    }
}
