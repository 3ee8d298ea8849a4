//! The task that runs a session: it carries out each effect, and brings back whatever happens.

use std::{future, path::PathBuf, sync::Arc};

use indicatif::ProgressBar;
use liars_dice_net::{self as net, Listing, Net, Trouble};
use liars_dice_protocol::{Hash, Room};
use liars_dice_session::{self as session, Effect, Failure, Notice, Write};
use liars_dice_store::Friends;
use tokio::{
    sync::mpsc,
    task::{self, JoinSet},
    time::{self, Instant},
};

use super::{
    Input, PureSession,
    advice::Advice,
    backlog::Backlog,
    files::{SeatFiles, WriteResult},
    network::NetworkSettings,
    page::{PageRequest, ServedPage},
    setup::Prepared,
    update::Cause,
};
use crate::{Closed, Event, Home, Key, Options, Route, Update, clubs};

pub(super) struct TokioDriver {
    machine: PureSession,
    /// The origin of the machine's time.
    epoch: Instant,
    /// `None` at a table that needs no network, on a machine that has none.
    net: Option<Net>,
    network: NetworkSettings,
    page: ServedPage,
    /// Why the network last gave up its search for the table.
    trouble: Option<Trouble>,
    /// `None` while another thread writes to them.
    files: Option<SeatFiles>,
    log: Option<PathBuf>,
    friends: Friends,
    /// The player's own bots, once they have been reported as reached directly.
    linked_bots: Vec<Key>,
    home: Home,
    /// Bots that are thinking, and a club that is being read.
    jobs: JoinSet<Input>,
    advice: Advice,
    updates: Arc<Backlog>,
}

impl TokioDriver {
    /// Starts the network, and queues the first updates.
    pub async fn start(
        prepared: Prepared,
        options: &Options,
        updates: Arc<Backlog>,
    ) -> Result<Self, Cause> {
        let Prepared { mut machine, identity, network, needs_network, files, mut notices, .. } =
            prepared;
        let mut net = match network.start(&identity, &options.listen).await {
            Err(_) if !needs_network && options.listen.is_empty() => None,
            started => Some(started?),
        };
        let friends = options.home.friends().unwrap_or_else(|error| {
            notices.push(error.to_string());
            Friends::default()
        });
        machine.push(Input::Unfinished(files.unfinished_elsewhere()));
        let mut page = ServedPage::default();
        notices.extend(page.serve_at_start(net.as_mut(), options.web).await?);
        updates.push(network.invitation(net.as_ref(), machine.has_game()));
        notices.into_iter().for_each(|notice| updates.push(Update::Notice(notice)));
        Ok(Self {
            advice: Advice::new(options.home.clone(), machine.key()),
            machine,
            epoch: Instant::now(),
            net,
            network,
            page,
            trouble: None,
            files: Some(files),
            log: None,
            friends,
            linked_bots: Vec::new(),
            home: options.home.clone(),
            jobs: JoinSet::new(),
            updates,
        })
    }

    /// Runs until the session stops. It is closed when `inputs` is. A failure is the last update.
    pub async fn run(
        mut self,
        inputs: mpsc::Receiver<Input>,
        page_requests: mpsc::Receiver<PageRequest>,
    ) -> Closed {
        let outcome = Box::pin(self.serve(inputs, page_requests)).await;
        self.page.stop().await;
        if let Some(net) = self.net.take() {
            net.close().await;
        }
        // Whoever hears that the session has stopped may resume it at once, so the locks go first.
        self.files = None;
        match outcome {
            Ok(closed) => self.advice.parting(closed, self.log.take()),
            Err(cause) => {
                self.updates.push(Update::Failed(cause.into()));
                Closed::default()
            }
        }
    }

    async fn serve(
        &mut self,
        mut inputs: mpsc::Receiver<Input>,
        mut page_requests: mpsc::Receiver<PageRequest>,
    ) -> Result<session::Closed, Cause> {
        let mut closing = false;
        loop {
            while let Some(effect) = self.machine.poll(self.epoch.elapsed()) {
                match effect {
                    Effect::Write(write) => self.write(write).await?,
                    Effect::Think(job) => {
                        drop(self.jobs.spawn_blocking(|| Input::Thought(job.run())))
                    }
                    Effect::ReadClub(club) => self.read_club(club),
                    Effect::ReadClubLogs(club, game) => {
                        let logs = clubs::logs_of(&self.home.club_folder(club), game);
                        self.machine.push(Input::ClubLogsRead(game, logs.concat()));
                    }
                    Effect::ShowClub(table) => self.updates.push(Update::Club(table)),
                    Effect::ReadLog(game) => {
                        let log = self.files.as_ref().map(|files| files.read_log(game));
                        self.machine.push(Input::LogRead(game, log.unwrap_or_default()));
                    }
                    Effect::Show(event) => self.show(event),
                    Effect::Notify(notice) => self.notify(&notice),
                    Effect::Stop(outcome) => return outcome.map_err(|why| self.explain(why)),
                    traffic => self.send(traffic),
                }
            }
            let deadline = self.machine.deadline().map(|due| time::sleep_until(self.epoch + due));
            tokio::select! {
                event = or_never(self.net.as_mut().map(Net::next)) => {
                    self.on_network(event.ok_or(Cause::Crashed)?);
                }
                input = inputs.recv(), if !closing => {
                    closing = input.is_none();
                    self.machine.push(input.unwrap_or(Input::Close));
                }
                Some(request) = page_requests.recv() => drop(request.send(self.serve_page().await)),
                Some(done) = self.jobs.join_next() => self.machine.push(done.map_err(|_| Cause::Crashed)?),
                () = or_never(deadline) => {}
            }
        }
    }

    fn read_club(&mut self, club: Hash) {
        let (home, updates) = (self.home.clone(), self.updates.clone());
        self.jobs.spawn_blocking(move || {
            let mut problems = Vec::new();
            let holdings = clubs::holdings(&home, club, &ProgressBar::hidden(), &mut problems);
            problems.into_iter().take(1).for_each(|first| updates.push(Update::Notice(first)));
            Input::ClubRead(club, holdings)
        });
    }

    async fn serve_page(&mut self) -> Result<(), Cause> {
        let notice = self.page.serve(self.net.as_mut()).await?;
        self.updates.push(self.network.invitation(self.net.as_ref(), self.machine.has_game()));
        notice.into_iter().for_each(|notice| self.updates.push(Update::Notice(notice)));
        Ok(())
    }

    /// Writes on another thread, so that a slow disk does not hold up the network's heartbeats.
    async fn write(&mut self, write: Write) -> Result<(), Cause> {
        let (mut files, network) = (self.files.take().ok_or(Cause::Crashed)?, self.network.clone());
        let writing = task::spawn_blocking(move || (files.apply(write, &network), files));
        let (stored, files) = writing.await.map_err(|_| Cause::Crashed)?;
        self.files = Some(files);
        self.machine.written(stored.as_ref().map(drop).map_err(ToString::to_string));
        match stored {
            Ok(WriteResult::Log(path)) => {
                self.updates.push(Update::Logged(self.log.insert(path).clone()));
            }
            Ok(WriteResult::Friends(friends)) => self.friends = friends,
            Ok(WriteResult::Seat) | Err(_) => {}
        }
        Ok(())
    }

    fn send(&self, traffic: Effect<net::Ticket, net::Reply>) {
        let Some(net) = &self.net else { return };
        match traffic {
            Effect::Publish(bytes) => net.publish(bytes),
            Effect::PassOn(ticket) => net.pass_on(ticket),
            Effect::Ask(peer, bytes) => net.ask(peer.0, bytes),
            Effect::Answer(reply, bytes) => net.answer(reply, bytes),
            Effect::Seat(players) => net.seat(players.into_iter().map(|key| key.0).collect()),
            Effect::Require(version) => net.require(version),
            Effect::SeekWitness(wanted) => net.seek_witness(wanted),
            Effect::Advertise(room) => net.advertise(room.and_then(listing)),
            _ => {}
        }
    }

    fn show(&mut self, event: Event) {
        let bots = self.machine.bots();
        for &key in bots.iter().filter(|bot| !self.linked_bots.contains(bot)) {
            self.updates.push(Update::Link { key, route: Route::Direct, rtt: None });
        }
        self.linked_bots = bots;
        if let Event::Lobby(room) = &event {
            let me = self.machine.key();
            let people = room.members.iter().filter(|who| who.owner.is_none() && who.key != me);
            let known = people.map(|who| (who.key, self.friends.recognise(who.key, &who.name)));
            self.updates.push(Update::Friends(known.collect()));
        }
        self.updates.push(Update::Game(event));
    }

    fn notify(&self, notice: &Notice) {
        self.updates.push(Update::Notice(match notice {
            Notice::NobodyAnswers => format!("{notice}. Wait, or type /leave to give it up."),
            Notice::MissedResult(game, _) => {
                format!(
                    "{notice} To clear its saved seat, run: {}",
                    self.advice.leave_command(*game)
                )
            }
            _ => notice.to_string(),
        }));
    }

    fn explain(&mut self, failure: Failure) -> Cause {
        match (&failure, self.trouble.take()) {
            (Failure::Unreachable(_), Some(trouble)) => trouble.into(),
            _ => Cause::Stopped(self.advice.explain(&failure)),
        }
    }

    fn on_network(&mut self, event: net::Event) {
        let input = match event {
            net::Event::Gossip { from, bytes, ticket } => Input::Gossip(Key(from), bytes, ticket),
            net::Event::Asked { peer, bytes, reply } => Input::Asked(Key(peer), bytes, reply),
            net::Event::Answered { peer, bytes } => Input::Answered(Key(peer), bytes),
            net::Event::Unanswered(peer) => Input::Unanswered(Key(peer)),
            net::Event::Connected(peer) => Input::Connected(Key(peer)),
            net::Event::Disconnected(peer) => {
                self.updates.push(Update::Lost(Key(peer)));
                Input::Disconnected(Key(peer))
            }
            net::Event::Save(saved) => {
                self.network.saved = Some(saved);
                Input::HintsChanged
            }
            net::Event::Trouble(trouble) if trouble.bars_joining() => {
                Input::Unreachable(self.trouble.insert(trouble).to_string())
            }
            news => return self.news(news).into_iter().for_each(|news| self.updates.push(news)),
        };
        self.machine.push(input);
    }

    /// What the player is told of an event that means nothing to the game.
    fn news(&self, event: net::Event) -> Option<Update> {
        Some(match event {
            net::Event::Link { peer, route, rtt } => Update::Link { key: Key(peer), route, rtt },
            net::Event::InviteChanged if !self.machine.has_game() => {
                self.network.invitation(self.net.as_ref(), false)
            }
            net::Event::Reachability(reachability) => Update::Reachability(reachability),
            net::Event::Trouble(trouble) => Update::Notice(trouble.to_string()),
            _ => return None,
        })
    }
}

impl Drop for TokioDriver {
    /// Ends the updates however the task ends, so that their reader never waits for ever.
    fn drop(&mut self) {
        self.updates.close();
    }
}

fn listing(room: Room) -> Option<Listing> {
    let players: Vec<String> = room.members.iter().map(|who| who.name.to_string()).collect();
    let (rules, seats) = (room.terms.rules.set.to_string(), room.seats.map(|seats| seats as u8));
    Some(Listing { opener: players.first()?.clone(), rules, players, seats })
}

async fn or_never<T>(future: Option<impl Future<Output = T>>) -> T {
    match future {
        Some(future) => future.await,
        None => future::pending().await,
    }
}
