//! The task that runs a session: it carries out each effect, and brings back whatever happens.

use std::{future, path::PathBuf, sync::Arc};

use futures::{StreamExt, stream::FuturesUnordered};
use liars_dice_net::{self as net, Listing, Route};
use liars_dice_protocol::{Event, Hash, Intent, Key, Room, Terms, Text, Time};
use liars_dice_rules::words;
use liars_dice_session::{self as session, Effect, Failure, Input, Notice, Write};
use liars_dice_view::{Arrival, ClubProblem, Problem, Reader, SeatName, page::label};
use tokio::sync::mpsc;

use super::{
    start::{Prepared, SessionOn},
    writing::SeatFiles,
};
use crate::{
    Backlog, Closed, Error, Network, Options, Request, Result, Runtime, Store, Task, Update, clubs,
    friends::{self, Friends},
    logs, seats,
    tables::{self, SavedTable},
    visit::{lobby_note::LobbyNote, network::NetworkSettings},
};

type Ticket<R> = <<R as Runtime>::Network as Network>::Ticket;
type Reply<R> = <<R as Runtime>::Network as Network>::Reply;
type Job<R> = Task<Option<Input<Ticket<R>, Reply<R>>>>;

pub(super) struct Driver<S: Store, R: Runtime> {
    runtime: R,
    options: Options<S>,
    reader: Reader,
    session: SessionOn<R>,
    arrival: Arrival,
    /// The origin of the session's time.
    epoch: Time,
    /// `None` at a table that needs no network, where none is to be had.
    net: Option<R::Network>,
    network: NetworkSettings,
    /// `None` while another thread writes to them.
    files: Option<SeatFiles<S>>,
    claim: Option<S::Lock>,
    note: Option<LobbyNote>,
    /// The game that an earlier visit began here, until the table shows a lobby or a game.
    left_game: Option<Hash>,
    /// Why the search for the table last failed.
    not_found: Option<Problem>,
    /// Why a write failed that the game cannot do without.
    not_stored: Option<Problem>,
    log: Option<PathBuf>,
    friends: Friends,
    /// The name under which the player has been told that another table is saved.
    contested: Option<Text>,
    /// The player's own bots, once they have been reported as reached directly.
    linked_bots: Vec<Key>,
    /// Bots that are thinking, and a club that is being read.
    jobs: FuturesUnordered<Job<R>>,
    updates: Arc<Backlog>,
}

impl<S: Store, R: Runtime> Driver<S, R> {
    /// Starts the network, and queues the first updates.
    pub async fn start(
        mut runtime: R,
        prepared: Prepared<S, R>,
        options: Options<S>,
        updates: Arc<Backlog>,
    ) -> Result<Self> {
        let Prepared {
            mut session,
            arrival,
            identity,
            network,
            needs_network,
            files,
            claim,
            note,
            mut notices,
        } = prepared;
        let mut net = match runtime.connect(network.config(&identity, &options.listen)).await {
            Err(_) if !needs_network && options.listen.is_empty() => None,
            started => started?,
        };
        let reader = runtime.reader();
        let friends = friends::all(&options.home).await;
        let friends = friends.map_err(|why| notices.push(why.explain(&reader))).unwrap_or_default();
        session.push(Input::Unfinished(files.unfinished_elsewhere().await));
        notices.extend(runtime.serve_page(net.as_mut(), options.web).await?);
        let mut driver = Self {
            epoch: runtime.now(),
            left_game: note
                .as_ref()
                .filter(|_| arrival == Arrival::Joining)
                .and_then(|it| it.last_game),
            runtime,
            options,
            reader,
            session,
            arrival,
            net,
            network,
            files: Some(files),
            claim,
            note,
            not_found: None,
            not_stored: None,
            log: None,
            friends,
            contested: None,
            linked_bots: Vec::new(),
            jobs: FuturesUnordered::new(),
            updates,
        };
        driver.show_invite().await;
        notices.into_iter().for_each(|notice| driver.updates.push(Update::Notice(notice)));
        Ok(driver)
    }

    /// Runs until the session stops. It is closed when `requests` is. A failure is the last update.
    pub async fn run(mut self, requests: mpsc::Receiver<Request>) -> Closed {
        let outcome = Box::pin(self.serve(requests)).await;
        self.runtime.hang_up(self.net.take()).await;
        // Whoever hears that the visit is over may resume it at once, so the locks go first.
        self.files = None;
        self.claim = None;
        let session::Closed { unfinished, unanswered, halted } = match outcome {
            Ok(closed) => closed,
            Err(problem) => {
                self.updates.push(Update::Failed(Error::new(problem, self.reader.clone())));
                return Closed::default();
            }
        };
        let mut closed = Closed { log: self.log.take(), unanswered, ..Closed::default() };
        if let Some(game) = unfinished {
            let seat = self.seat_name(game).await;
            closed.resume = Some(self.reader.resume_command(&seat));
            closed.next_step = Some(self.reader.way_back(&seat, halted, unanswered));
        }
        closed
    }

    async fn serve(&mut self, mut requests: mpsc::Receiver<Request>) -> Result<session::Closed> {
        let mut displaced = self.runtime.displaced(self.session.key(), self.net.is_none());
        let mut closing = false;
        loop {
            while let Some(effect) = self.session.poll(self.runtime.now() - self.epoch) {
                if let Some(closed) = self.carry_out(effect).await? {
                    return Ok(closed);
                }
            }
            let due = self.session.deadline().map(|due| self.epoch + due);
            let timer = due.map(|due| self.runtime.sleep(due.saturating_sub(self.runtime.now())));
            // The order is fixed, so that a simulated visit can be repeated. The network follows
            // the player, since only it can flood, and the timers are run after every event.
            tokio::select! {
                biased;
                () = &mut displaced => return Err(Problem::OtherTab),
                request = requests.recv(), if !closing => match request {
                    Some(request) => self.take(request).await,
                    None => {
                        closing = true;
                        self.session.push(Input::Close);
                    }
                },
                Some(done) = self.jobs.next() => self.session.push(done.ok_or(Problem::Crashed)?),
                event = or_never(self.net.as_mut().map(Network::next)) => {
                    self.on_network(event.ok_or(Problem::Crashed)?).await;
                }
                () = or_never(timer) => {}
            }
        }
    }

    /// Returns what the session leaves behind, if this effect is its last.
    async fn carry_out(
        &mut self,
        effect: Effect<Ticket<R>, Reply<R>>,
    ) -> Result<Option<session::Closed>> {
        let (store, net) = (&self.options.home, self.net.as_ref());
        match effect {
            Effect::Write(write) => self.write(write).await?,
            Effect::Think(job) => {
                let thought = self.runtime.think(job);
                self.jobs.push(Box::pin(async { thought.await.map(Input::Thought) }));
            }
            Effect::ReadClub(club) => self.read_club(club),
            Effect::ReadClubLogs(club, game) => {
                let logs = clubs::logs_of(store, club, game).await;
                self.session.push(Input::ClubLogsRead(game, logs.concat()));
            }
            Effect::ReadLog(game) => {
                let log = logs::read(store, &logs::name(game, self.session.key())).await;
                self.session.push(Input::LogRead(game, log.unwrap_or_default()));
            }
            Effect::Publish(bytes) => send(net, |net| net.publish(bytes)),
            Effect::PassOn(ticket) => send(net, |net| net.pass_on(ticket)),
            Effect::Ask(peer, bytes) => send(net, |net| net.ask(peer.0, bytes)),
            Effect::Answer(reply, bytes) => send(net, |net| net.answer(reply, bytes)),
            Effect::Seat(keys) => send(net, |net| net.seat(keys.iter().map(|key| key.0).collect())),
            Effect::SeekWitness(is_wanted) => send(net, |net| net.seek_witness(is_wanted)),
            Effect::Advertise(room) => send(net, |net| net.advertise(room.and_then(listing))),
            Effect::Show(event) => self.show(event).await?,
            Effect::ShowClub(table) => self.updates.push(Update::Club(table)),
            Effect::Notify(notice) => self.notify(notice).await,
            Effect::Stop(Ok(closed)) => return Ok(Some(closed)),
            Effect::Stop(Err(failure)) => return Err(self.explain(failure).await),
        }
        Ok(None)
    }

    async fn take(&mut self, request: Request) {
        if let Request::SitDownAs(name) | Request::Intent(Intent::Rename(name)) = &request {
            self.options.name = Some(name.clone());
        }
        let input = match request {
            Request::Intent(intent) => Input::Intent(intent),
            Request::SitDownAs(name) => Input::SitDownAs(name),
            Request::AddBot(level) => {
                self.runtime.expect_bot(level);
                Input::AddBot(level)
            }
            Request::HoldBots(time) => Input::HoldBots(time),
            Request::Club(request) => Input::Club(request),
            Request::SaveTable(name, terms, with_invite) => {
                return self.save_table(name, terms, with_invite).await;
            }
            Request::ServePage(asker) => {
                match (self.runtime.serve_page(self.net.as_mut(), true).await, asker) {
                    (Ok(notice), _) => {
                        self.show_invite().await;
                        notice.into_iter().for_each(|it| self.updates.push(Update::Notice(it)));
                    }
                    (Err(why), Some(asker)) => {
                        drop(asker.send(Error::new(why, self.reader.clone())))
                    }
                    (Err(why), None) => self.refuse(&why),
                }
                return;
            }
        };
        self.session.push(input);
    }

    async fn save_table(&mut self, name: Text, terms: Terms, with_invite: bool) {
        let invite = self.net.as_ref().filter(|_| with_invite).map(|net| net.invite().to_string());
        let table = SavedTable { name: name.clone(), terms, invite };
        let earlier = tables::find(&self.options.home, &name).await;
        if earlier.is_ok_and(|earlier| !table.keeps_all_of(&earlier))
            && self.contested.replace(name.clone()).as_ref() != Some(&name)
        {
            return self.refuse(&Problem::TableNameTaken(name));
        }
        self.contested = None;
        match tables::save(&self.options.home, table).await {
            Ok(()) => self.updates.push(Update::TableSaved(name, with_invite)),
            Err(why) => self.refuse(&why),
        }
    }

    fn refuse(&self, why: &Problem) {
        self.updates
            .push(Update::Game(Event::Rejected(words::sentence(why.explain(&self.reader)))));
    }

    fn read_club(&mut self, club: Hash) {
        let (store, updates) = (self.options.home.clone(), self.updates.clone());
        self.jobs.push(self.runtime.compute(Box::pin(async move {
            let mut problems = Vec::new();
            let holdings = clubs::holdings(&store, club, &|_, _| (), &mut problems).await;
            problems.into_iter().take(1).for_each(|first| updates.push(Update::Notice(first)));
            Input::ClubRead(club, holdings)
        })));
    }

    /// Writes on another thread, so that a slow disk does not hold up the network's heartbeats.
    async fn write(&mut self, write: Write) -> Result<()> {
        if let Write::Friends(people) = &write {
            self.friends.meet(people);
        }
        let is_essential = write.is_essential();
        let (mut files, network) =
            (self.files.take().ok_or(Problem::Crashed)?, self.network.clone());
        let writing = Box::pin(async move { (files.apply(write, &network).await, files) });
        let (stored, files) = self.runtime.compute(writing).await.ok_or(Problem::Crashed)?;
        self.files = Some(files);
        let words = |why: &Problem| why.explain(&self.reader).trim_end_matches('.').to_owned();
        self.session.written(stored.as_ref().map(drop).map_err(words));
        match stored {
            Ok(Some(log)) => {
                let path = self.log.insert(self.options.home.locate(&log));
                self.updates.push(Update::Logged(path.clone()));
            }
            Err(lost @ (Problem::OtherTab | Problem::StorageCleared)) => return Err(lost),
            Err(why) if is_essential => self.not_stored = Some(why),
            Ok(None) | Err(_) => {}
        }
        Ok(())
    }

    async fn show(&mut self, event: Event) -> Result<()> {
        let bots = self.session.bots();
        for &key in bots.iter().filter(|bot| !self.linked_bots.contains(bot)) {
            self.updates.push(Update::Link { key, route: Route::Direct, rtt: None });
        }
        self.linked_bots = bots;
        if let Event::Lobby(room) = &event {
            let me = self.session.key();
            let people = room.members.iter().filter(|who| who.owner.is_none() && who.key != me);
            let known = people.map(|who| (who.key, self.friends.recognise(who.key, &who.name)));
            self.updates.push(Update::Friends(known.collect()));
            if let Some(name) = self.options.name.as_ref().or(self.options.usual_name.as_ref())
                && room.undecided
                && self.note.as_ref().is_some_and(|note| note.covers(room))
            {
                self.session.push(Input::SitDownAs(name.clone()));
            }
        }
        self.left_game.take_if(|_| matches!(event, Event::Lobby(_) | Event::Start(_)));
        if let Some(note) = self.note.as_ref().and_then(|note| note.after(&event, &self.session)) {
            let note = self.note.insert(LobbyNote { network: self.network.saved.clone(), ..note });
            // If this fails, the player is only asked again.
            let _ = note.save(&self.options.home, &self.network.invite).await;
        }
        self.updates.push(Update::Game(event));
        Ok(())
    }

    async fn show_invite(&mut self) {
        let resuming = self.session.has_game() && self.reader != Reader::Browser;
        self.updates.push(self.network.invitation(self.net.as_ref(), resuming));
        if let Some(net) = self.net.as_ref().filter(|_| self.options.standing_invite.is_some()) {
            // Without its ports, the table is still found by its code.
            let _ = tables::complete_invite(&self.options.home, &net.invite()).await;
        }
    }

    async fn notify(&mut self, notice: Notice) {
        let text = match &notice {
            Notice::NobodyAnswers => format!("{notice}. {}", self.reader.while_unanswered()),
            Notice::MissedResult(game, _) => {
                let seat = self.seat_name(*game).await;
                format!("{notice} {}", self.reader.how_to_clear(&seat))
            }
            Notice::TableAway => label::table_away().to_owned(),
            Notice::NotStored(_)
            | Notice::Unreachable(_)
            | Notice::BotUnseated(_)
            | Notice::BotHalted(_) => notice.to_string(),
        };
        self.updates.push(Update::Notice(text));
    }

    async fn explain(&mut self, failure: Failure) -> Problem {
        let too_late = self.left_game.map(Problem::GameOver);
        match failure {
            Failure::NotStored { unfinished } => {
                let cause = self.not_stored.take().unwrap_or(Problem::Crashed);
                match unfinished {
                    Some(game) => Problem::Interrupted(Box::new(cause), self.seat_name(game).await),
                    None => cause,
                }
            }
            Failure::Unreachable => too_late.or(self.not_found.take()).unwrap_or(Problem::Crashed),
            Failure::NoLobby => too_late.unwrap_or(Problem::NoLobby),
            Failure::NoGame(game) => Problem::NoGame(self.seat_name(game).await),
            Failure::NotMember { club, why } => ClubProblem::NoSeat { club, why }.into(),
        }
    }

    async fn seat_name(&mut self, game: Hash) -> SeatName {
        let player = self.session.key();
        seats::name_of(&self.options.home, game, player).await
    }

    async fn on_network(&mut self, event: net::Event<Ticket<R>, Reply<R>>) {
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
            net::Event::Trouble(trouble) => {
                let problem = Problem::Network(trouble);
                let words = problem.explain(&self.reader);
                if !trouble.bars_joining() {
                    return self.updates.push(Update::Notice(words));
                } else if self.arrival == Arrival::Opening && self.note.is_some() {
                    // Whoever opens their table again after a reload is looking for nobody.
                    return;
                } else if self.options.waits_for_table
                    && trouble.may_be_asleep()
                    && self.left_game.is_none()
                {
                    return self.updates.push(Update::Notice(label::table_away().to_owned()));
                }
                self.not_found = Some(problem);
                Input::Unreachable(words)
            }
            net::Event::Link { peer, route, rtt } => {
                return self.updates.push(Update::Link { key: Key(peer), route, rtt });
            }
            net::Event::Reachability(state) => {
                return self.updates.push(Update::Reachability(state));
            }
            net::Event::Nostr(relays) => return self.updates.push(Update::Nostr(relays)),
            net::Event::DirectPath(path) => return self.updates.push(Update::DirectPath(path)),
            net::Event::InviteChanged if self.session.has_game() && self.note.is_none() => return,
            net::Event::InviteChanged => return self.show_invite().await,
        };
        self.session.push(input);
    }
}

impl<S: Store, R: Runtime> Drop for Driver<S, R> {
    /// Ends the updates however the task ends, so that their reader never waits for ever.
    fn drop(&mut self) {
        self.updates.close();
    }
}

fn send<N>(net: Option<&N>, send: impl FnOnce(&N)) {
    if let Some(net) = net {
        send(net);
    }
}

fn listing(room: Room) -> Option<Listing> {
    let players: Vec<String> = room.members.iter().map(|who| who.name.to_string()).collect();
    let (rules, seats) = (room.terms.rules.set.to_string(), room.seats.map(|seats| seats as u8));
    Some(Listing { organiser: players.first()?.clone(), rules, players, seats })
}

async fn or_never<T>(future: Option<impl Future<Output = T>>) -> T {
    match future {
        Some(future) => future.await,
        None => future::pending().await,
    }
}
