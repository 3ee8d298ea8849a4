//! One person's device: their store, the visit that runs on it, and what its screen shows.

use std::{sync::Arc, time::Duration};

use futures::FutureExt;
use liars_dice_client::{Backlog, Client, MemoryStore, Options, Request, Role, Task, Update};
use liars_dice_net::Invite;
use liars_dice_protocol::{
    Conduct, Cup, Event, Finish, Intent, Key, Overdue, Pause, Room, Seating, Text, Time, Wait,
};
use liars_dice_rules::{Bidding, Move, Seat};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::{network::Wires, runtime::MemoryRuntime};

pub struct Device {
    pub options: Options<MemoryStore>,
    /// Whether its person is there to answer.
    pub is_attended: bool,
    /// Whether they vote out a late player, and try to end any wait or pause.
    pub is_hasty: bool,
    /// Whether they vote out even a player who, as they are told, may have waited for them.
    pub is_resolved: bool,
    /// Whether they have voted anyone out since this was last cleared.
    pub has_decided: bool,
    /// The witnesses whom a lobby showed when they said that they were ready.
    pub accepted_witnesses: Vec<Key>,
    pub screen: Screen,
    /// Everything that the latest visit has said.
    pub updates: Vec<Update>,
    number: usize,
    wires: Wires,
    rng: StdRng,
    /// `None` once the visit is closing.
    client: Option<Client>,
    running: Option<(Task<()>, Arc<Backlog>)>,
    next_look: Time,
}

/// How the latest visit stands.
#[derive(Default)]
pub struct Screen {
    pub invite: Option<Invite>,
    pub room: Option<Room>,
    pub seating: Option<Seating>,
    pub cup: Option<Cup>,
    /// The bidding, while it is this player's turn.
    pub turn: Option<Bidding>,
    pub finish: Option<Finish>,
    /// Whether a spectator has asked for a seat in the next game.
    pub wants_seat: bool,
    pub round: u32,
    /// When the step in hand is due, by the clock that is shown.
    pub due: Option<Time>,
    pub has_halted: bool,
    pub has_stalled: bool,
    /// Whether a rematch is offered, though the game is not over.
    pub is_stuck: bool,
    /// Since when someone has been late, with too few left to put them out.
    pub short_since: Option<Time>,
    /// Since when the clock has waited for others to resume.
    awaits_return: Option<Time>,
    pub overdue: Option<Overdue>,
    pub pause: Option<Pause>,
    seats_out: usize,
}

impl Device {
    pub fn new(number: usize, name: &str, wires: Wires, rng: StdRng) -> Self {
        let mut options = Options::new(MemoryStore::default());
        options.usual_name = Some(Text::name(name).unwrap());
        options.conduct = Conduct::Person;
        options.approving = liars_dice_club::Approving::Newcomers;
        Self {
            options,
            is_attended: true,
            is_hasty: false,
            is_resolved: false,
            has_decided: false,
            accepted_witnesses: Vec::new(),
            screen: Screen::default(),
            updates: Vec::new(),
            number,
            wires,
            rng,
            client: None,
            running: None,
            next_look: Time::ZERO,
        }
    }

    pub fn store(&self) -> &MemoryStore {
        &self.options.home
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Whether it is in a game that has not ended for it.
    pub fn is_playing(&self) -> bool {
        self.client.is_some() && self.screen.seating.is_some() && self.screen.finish.is_none()
    }

    pub fn has_paused(&self) -> bool {
        self.screen.pause.is_some_and(|pause| Some(pause.by) == self.screen.me() && !pause.ending)
    }

    pub fn get_ready(&mut self) {
        let witness = self.screen.room.iter().flat_map(|room| &room.witness);
        self.accepted_witnesses.extend(witness.map(|witness| witness.key));
        self.intend(Intent::Ready);
    }

    pub fn start(&mut self, role: Role) {
        assert!(!self.is_running());
        let (wires, rng) = (self.wires.clone(), StdRng::from_rng(&mut self.rng));
        let runtime = MemoryRuntime { wires, device: self.number, rng };
        let (client, task) = at_once(Client::start(runtime, self.options.clone(), role)).unwrap();
        self.running = Some((task, client.updates().clone()));
        self.client = Some(client);
        self.screen = Screen::default();
        self.updates.clear();
        self.run();
    }

    pub fn intend(&self, intent: Intent) {
        self.request(Request::Intent(intent));
    }

    pub fn request(&self, request: Request) {
        if let Some(client) = &self.client {
            client.request(request);
        }
    }

    /// Lets the visit end by itself.
    pub fn close(&mut self) {
        self.client = None;
    }

    /// Ends the visit where it stands.
    pub fn kill(&mut self) {
        self.running = None;
        self.client = None;
    }

    /// Does all that there is to do now.
    pub fn run(&mut self) {
        let now = self.wires.state().now;
        if self.is_attended && self.next_look <= now {
            self.next_look = now + Duration::from_millis(self.rng.random_range(300..1200));
            self.answer(now);
        }
        let Some((task, backlog)) = &mut self.running else { return };
        let has_ended = task.now_or_never().is_some();
        while let Some(Some(update)) = backlog.next().now_or_never() {
            if matches!(update, Update::Game(Event::TurnedAway(_))) {
                self.client = None;
            }
            self.screen.show(&update, now);
            self.updates.push(update);
        }
        if has_ended {
            self.kill();
        }
    }

    /// Accepts any terms and any witness, and makes a small raise or a challenge.
    fn answer(&mut self, now: Time) {
        if let Some(room) = &self.screen.room {
            let shows_a_witness = room.me.is_some_and(|me| room.yet_to_accept.contains(me));
            if room.undecided || shows_a_witness {
                self.get_ready();
            }
        }
        if !self.is_playing() {
            return;
        } else if self.screen.has_halted {
            return self.intend(Intent::Leave);
        } else if self.is_hasty || self.is_resolved {
            self.hurry(now);
        }
        if let Some(bidding) = &self.screen.turn {
            let challenges = bidding.check(Move::Liar).is_ok() && self.rng.random_bool(0.6);
            let raise = bidding.raises().first().copied().filter(|_| !challenges);
            self.intend(Intent::Move(raise.unwrap_or(Move::Liar)));
        }
    }

    fn hurry(&mut self, now: Time) {
        let has_waited = |since: &mut Time| *since + Duration::from_secs(5) <= now;
        let is_held = self.screen.pause.is_some_and(|it| !it.ending) && !self.has_paused();
        if self.screen.awaits_return.take_if(has_waited).is_some()
            || is_held && self.rng.random_bool(0.1)
        {
            self.intend(Intent::Ready);
        }
        if self.screen.overdue.is_some_and(|it| it.unheard.is_empty() || self.is_resolved) {
            self.has_decided = true;
            self.intend(Intent::PutOut);
        }
    }
}

impl Screen {
    pub fn seats_left(&self) -> usize {
        let seats = |it: &Seating| it.genesis.players.len() - it.out.len() - self.seats_out;
        self.seating.as_ref().map_or(0, seats)
    }

    fn me(&self) -> Option<Seat> {
        self.seating.as_ref()?.me
    }

    fn show(&mut self, update: &Update, now: Time) {
        match update {
            Update::Invite { invite, .. } => self.invite = Some(invite.parse().unwrap()),
            Update::Game(Event::Lobby(room)) => self.room = Some(room.clone()),
            Update::Game(Event::Start(seating)) => {
                let (invite, wants_seat) = (self.invite.take(), seating.late);
                *self =
                    Self { invite, seating: Some(seating.clone()), wants_seat, ..Self::default() };
            }
            Update::Game(Event::WantsSeat(wants_seat)) => self.wants_seat = *wants_seat,
            Update::Game(Event::Round { number, cup, .. }) => {
                self.round = *number;
                self.cup.clone_from(cup);
            }
            Update::Game(Event::Turn(bidding)) => {
                self.turn = (Some(bidding.turn()) == self.me()).then_some(*bidding);
            }
            Update::Game(Event::Move(..)) => self.turn = None,
            Update::Game(Event::Out(..)) => {
                self.turn = None;
                self.seats_out += 1;
            }
            Update::Game(Event::Waiting(wait)) => {
                self.has_stalled = false;
                self.due = match wait {
                    Wait::For { left, .. } => left.map(|left| now + left),
                    _ => None,
                };
                self.awaits_return = matches!(wait, Wait::Return(_)).then_some(now);
            }
            Update::Game(Event::Overdue(overdue)) => self.overdue = *overdue,
            Update::Game(Event::TablePause(pause)) => self.pause = *pause,
            Update::Game(Event::Shortage(shortage)) => {
                let since = self.short_since.unwrap_or(now);
                self.short_since = shortage.is_some_and(|it| it.overdue).then_some(since);
            }
            Update::Game(Event::Stalled) => self.has_stalled = true,
            Update::Game(Event::Stuck(is_stuck)) => self.is_stuck = *is_stuck,
            Update::Game(Event::Halted(_)) => self.has_halted = true,
            Update::Game(Event::End(finish)) => self.finish = Some(finish.clone()),
            _ => {}
        }
    }
}

/// The result of work on a store in memory, which never has to wait.
pub fn at_once<T>(work: impl Future<Output = T>) -> T {
    work.now_or_never().expect("nothing in memory waits")
}
