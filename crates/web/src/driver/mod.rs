//! The task that runs a session: it carries out each effect, and brings back whatever happens.

pub mod endgames;
mod other_tabs;
mod plan;

use std::{rc::Rc, time::Duration};

use gloo::timers::future::TimeoutFuture;
use liars_dice_club::ClubTable;
use liars_dice_net::{self as net, Config, Net, Reach, Route};
use liars_dice_protocol::{Event, Key, NEWEST_VERSION, VERSION};
use liars_dice_session::{self as session, Effect, Failure, Notice, Session, Write};
use liars_dice_view::{
    Arrival, Link,
    page::{self, Mishap, label},
};
use tokio::sync::mpsc;
use web_time::Instant;
use yew::Callback;

pub use self::plan::Plan;
use self::{other_tabs::OtherTabs, plan::ReadySession};
use crate::storage::{ClaimedTable, Log, clubs, games_elsewhere, preferences};

type PureSession = Session<net::Ticket, net::Reply>;
pub type Input = session::Input<net::Ticket, net::Reply>;

/// News from the session, for the screen.
#[expect(clippy::large_enum_variant, reason = "nearly every update is the large one")]
pub enum Update {
    /// How the player comes to the table, now that storage has been read. It is the first.
    Arrived {
        arrival: Arrival,
        last_game: Option<String>,
    },
    Game(Event),
    Club(Box<ClubTable>),
    Invite {
        code: String,
        command: String,
        url: Option<String>,
    },
    Link(Key, Link),
    Notice(String),
    Logged(Rc<Log>),
    /// The session is over. It is the last.
    Stopped(Result<(), Mishap>),
}

/// Starts a session, which is closed when the sender of its inputs is dropped.
pub fn start(plan: Rc<Plan>, updates: Callback<Update>) -> mpsc::UnboundedSender<Input> {
    #[expect(clippy::disallowed_methods, reason = "only the player's own taps feed it")]
    let (sender, inputs) = mpsc::unbounded_channel();
    wasm_bindgen_futures::spawn_local(async move {
        let outcome = run(&plan, inputs, &updates).await;
        updates.emit(Update::Stopped(outcome));
    });
    sender
}

async fn run(
    plan: &Plan,
    inputs: mpsc::UnboundedReceiver<Input>,
    updates: &Callback<Update>,
) -> Result<(), Mishap> {
    let Some(ReadySession { mut machine, identity, arrival, table }) = plan.prepare().await? else {
        return Ok(());
    };
    let last_game = table.as_ref().and_then(|table| table.note.last_game.clone());
    updates.emit(Update::Arrived { arrival, last_game });
    if table.is_none() && arrival == Arrival::AgainstBots {
        updates.emit(Update::Notice(label::UNSAVED.to_owned()));
    }
    let other_tabs = OtherTabs::displace(&match plan.invite() {
        Some(_) => machine.key().to_string(),
        None => plan.table_id(),
    });
    machine.push(Input::Unfinished(games_elsewhere(&plan.table_id()).await.unwrap_or_default()));
    let mut net = None;
    if let Some(invite) = plan.invite() {
        let mut config = Config::new(identity.secret().into(), invite.clone(), Reach::Lan, VERSION);
        config.newest_version = Some(NEWEST_VERSION);
        config.saved = table.as_ref().and_then(|table| table.note.network.clone());
        net = Some(Net::start(config).await.map_err(|why| Mishap::Unreachable(why.to_string()))?);
    }
    let mut driver =
        TabDriver { machine, arrival, net, table, updates: updates.clone(), failed_write: None };
    driver.show_invite();
    let outcome = driver.serve(inputs, other_tabs).await;
    if let Some(net) = driver.net {
        wasm_bindgen_futures::spawn_local(net.close());
    }
    outcome
}

struct TabDriver {
    machine: PureSession,
    arrival: Arrival,
    net: Option<Net>,
    table: Option<ClaimedTable>,
    updates: Callback<Update>,
    /// Why the last write that failed did.
    failed_write: Option<Mishap>,
}

impl TabDriver {
    async fn serve(
        &mut self,
        mut inputs: mpsc::UnboundedReceiver<Input>,
        mut other_tabs: OtherTabs,
    ) -> Result<(), Mishap> {
        let (epoch, mut closing) = (Instant::now(), false);
        loop {
            while let Some(effect) = self.machine.poll(epoch.elapsed()) {
                match effect {
                    Effect::Write(write) => self.write(write).await?,
                    Effect::Think(job) => self.machine.push(Input::Thought(job.run())),
                    Effect::ReadLog(game) => {
                        let log = Log::load(game.to_string()).await.map(|log| log.bytes);
                        self.machine.push(Input::LogRead(game, log.unwrap_or_default()));
                    }
                    Effect::Show(event) => {
                        self.remember_lobby(&event).await;
                        self.updates.emit(Update::Game(event));
                    }
                    Effect::ReadClub(club) => {
                        self.machine.push(Input::ClubRead(club, clubs::holdings(club).await));
                    }
                    Effect::ReadClubLogs(club, game) => {
                        self.machine.push(Input::ClubLogsRead(game, clubs::logs(club, game).await));
                    }
                    Effect::ShowClub(table) => self.updates.emit(Update::Club(table)),
                    Effect::Notify(notice) => self.notify(&notice),
                    Effect::Stop(outcome) => {
                        return outcome.map(drop).map_err(|why| self.explain(why));
                    }
                    traffic => self.send(traffic),
                }
            }
            let wait = self.machine.deadline().map(|due| due.saturating_sub(epoch.elapsed()));
            tokio::select! {
                () = other_tabs.arrival() => return Err(Mishap::OtherTab),
                event = or_never(self.net.as_mut().map(Net::next)) => {
                    self.on_network(event.ok_or(Mishap::Crashed)?);
                }
                input = inputs.recv(), if !closing => {
                    closing = input.is_none();
                    if let Some(Input::AddBot(level)) = input {
                        endgames::fetch_for(level);
                    }
                    self.machine.push(input.unwrap_or(Input::Close));
                }
                () = or_never(wait.map(|wait| TimeoutFuture::new(milliseconds(wait)))) => {}
            }
        }
    }

    async fn write(&mut self, write: Write) -> Result<(), Mishap> {
        let stored = match (write, &mut self.table) {
            (Write::Log(game, bytes), table) => {
                let log = Rc::new(Log { game: game.to_string(), bytes });
                self.updates.emit(Update::Logged(log.clone()));
                // With no seat to forget, nothing rests on the log, and it can still be downloaded.
                log.store().await.or_else(|why| if table.is_some() { Err(why) } else { Ok(()) })
            }
            (Write::OthersLog(game, _, bytes), _) => {
                Log { game: game.to_string(), bytes }.store_with_own().await
            }
            (Write::ClubRecords(club, records), _) => clubs::store_records(club, &records).await,
            (Write::ClubGame(outcome, logs), _) => clubs::store_game(&outcome, &logs).await,
            (write, Some(table)) => table.apply(&write).await,
            (_, None) => Ok(()),
        };
        if let Err(lost @ (Mishap::OtherTab | Mishap::StorageCleared)) = stored {
            return Err(lost);
        }
        self.machine.written(stored.clone().map_err(|why| why.title().to_owned()));
        self.failed_write = stored.err().or(self.failed_write.take());
        Ok(())
    }

    /// A lobby has no saved seat. What the player agreed to there brings them back after a reload.
    async fn remember_lobby(&mut self, event: &Event) {
        let Some(table) = &mut self.table else { return };
        let (agreed, opened) = match event {
            Event::Lobby(room) if room.undecided => {
                if table.note.agreed.as_ref() == Some(&room.terms) {
                    self.machine.push(Input::SitDownAs(preferences::name_or_stand_in()));
                }
                return;
            }
            Event::Lobby(room) if room.me.is_some() => {
                (Some(room.terms.clone()), room.me == Some(0) && !room.rematch)
            }
            Event::Start(start) => {
                table.note.last_game = Some(start.id.to_string());
                (None, false)
            }
            Event::TurnedAway(_) => (None, false),
            _ => return,
        };
        if (&table.note.agreed, table.note.opened) != (&agreed, opened) {
            (table.note.agreed, table.note.opened) = (agreed, opened);
            // If this fails, the player is only asked again.
            let _ = table.save_note().await;
        }
    }

    fn send(&self, traffic: Effect<net::Ticket, net::Reply>) {
        let Some(net) = &self.net else { return };
        match traffic {
            Effect::Publish(bytes) => net.publish(bytes),
            Effect::Require(version) => net.require(version),
            Effect::SeekWitness(wanted) => net.seek_witness(wanted),
            Effect::PassOn(ticket) => net.pass_on(ticket),
            Effect::Ask(peer, bytes) => net.ask(peer.0, bytes),
            Effect::Answer(reply, bytes) => net.answer(reply, bytes),
            Effect::Seat(players) => net.seat(players.into_iter().map(|key| key.0).collect()),
            _ => {}
        }
    }

    fn notify(&self, notice: &Notice) {
        self.updates.emit(Update::Notice(match notice {
            Notice::NobodyAnswers => format!("{notice}. {}", label::NOBODY_ANSWERS),
            Notice::Unreachable(why) => Mishap::Unreachable(why.clone()).advice(),
            _ => notice.to_string(),
        }));
    }

    fn explain(&mut self, failure: Failure) -> Mishap {
        match failure {
            Failure::NotStored { .. } => self.failed_write.take().unwrap_or(Mishap::StorageRefused),
            Failure::NoGame(_) => Mishap::NoGame(failure.to_string()),
            Failure::NotMember { .. } => Mishap::NotMember(failure.to_string()),
            _ => Mishap::Unreachable(failure.to_string()),
        }
    }

    fn show_invite(&self) {
        let Some(net) = &self.net else { return };
        let (code, command) = (net.invite().code(), page::join_command(&net.invite().to_string()));
        self.updates.emit(Update::Invite { code, command, url: net.link() });
    }

    fn on_network(&mut self, event: net::Event) {
        let input = match event {
            net::Event::Gossip { from, bytes, ticket } => Input::Gossip(Key(from), bytes, ticket),
            net::Event::Asked { peer, bytes, reply } => Input::Asked(Key(peer), bytes, reply),
            net::Event::Answered { peer, bytes } => Input::Answered(Key(peer), bytes),
            net::Event::Unanswered(peer) => Input::Unanswered(Key(peer)),
            net::Event::Connected(peer) => Input::Connected(Key(peer)),
            net::Event::Disconnected(peer) => {
                self.updates.emit(Update::Link(Key(peer), Link::Lost));
                Input::Disconnected(Key(peer))
            }
            net::Event::Link { peer, route, rtt } => {
                let link = if route == Route::Direct { Link::Direct } else { Link::Relayed };
                return self.updates.emit(Update::Link(Key(peer), link(rtt)));
            }
            net::Event::InviteChanged => return self.show_invite(),
            net::Event::Save(saved) => {
                let Some(table) = &mut self.table else { return };
                table.note.network = Some(saved);
                Input::HintsChanged
            }
            net::Event::Trouble(trouble) if !trouble.bars_joining() => {
                return self.notify(&Notice::Unreachable(trouble.to_string()));
            }
            // Whoever opens their table again after a reload is looking for nobody.
            net::Event::Trouble(trouble) if self.arrival != Arrival::Opening => {
                Input::Unreachable(trouble.to_string())
            }
            _ => return,
        };
        self.machine.push(input);
    }
}

/// A wait as a browser's timer takes it. It is rounded up, so that the timer is never early.
pub fn milliseconds(wait: Duration) -> u32 {
    wait.as_micros().div_ceil(1000).min(i32::MAX as u128) as u32
}

async fn or_never<T>(future: Option<impl Future<Output = T>>) -> T {
    match future {
        Some(future) => future.await,
        None => std::future::pending().await,
    }
}
