//! One participant, from lobby to last round.

mod evening;
mod gallery;
mod inbox;
mod intents;
mod pause;
mod sleep;

use std::{collections::BTreeSet, time::Duration};

use liars_dice_rules::Bidding;

use self::{evening::Evening, gallery::Gallery, pause::TablePause};
use crate::{
    BadGenesis, BadMessage, ClubGate, Conduct, Event, Founding, Hash, Input, Key, Ledger, Outgoing,
    Output, Profile, Signed, Terms, Time, TurnedAway,
    chat::ChatLimiter,
    journal::Record,
    live::{LEAVE_TIME, LiveGame},
    lobby::{Guest, Opener, Watcher},
    packet::{Packet, Request, Roster},
    wire,
};

/// How often a peer that is waiting for a game asks whether it has begun.
const ASK_AGAIN: Duration = Duration::from_secs(1);

/// How many games before the one in hand are still served to a player who missed their end.
const GAMES_KEPT: usize = 3;

/// A peer's source of secrets. Live play seeds it from the operating system.
pub type Randomness = Box<dyn rand::CryptoRng + Send>;

/// Records that do not make a saved seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum BadJournal {
    #[error("the journal holds no game with a seat for this key")]
    NoSeat,
    #[error("the journal's genesis is bad: {0}")]
    Genesis(#[from] BadGenesis),
    #[error("the journal holds a bad message: {0}")]
    Message(#[from] BadMessage),
}

enum LobbyRole {
    Opener(Box<Opener>),
    Guest(Box<Guest>),
    /// A spectator, waiting for a game to begin.
    Spectator,
}

/// A game that this seat signed up to before it was restarted, and whose founding is not in its
/// journal. The game may never have begun, or the journal may have been lost since.
struct EarlierGame {
    id: Hash,
    superseded: bool,
    /// When the player asked to leave. The leave waits for the game, so that it can concede it.
    leaving: Option<Time>,
}

/// One participant: a player, a bot or a spectator. Give it an [`Input::Tick`] to start it.
pub struct Peer {
    profile: Profile,
    rng: Randomness,
    lobby: Option<LobbyRole>,
    /// The game in play, or the last one, which is still served during a rematch's lobby.
    live: Option<LiveGame>,
    /// The games before that, the latest first.
    past_games: Vec<LiveGame>,
    conduct: Conduct,
    pause: TablePause,
    chat: ChatLimiter,
    tallies: ChatLimiter,
    evening: Evening,
    gallery: Gallery,
    /// What a spectator has heard of a lobby.
    watcher: Watcher,
    /// Whether the player joined on condition of being shown the terms first.
    asks_first: bool,
    connected: BTreeSet<Key>,
    /// Messages of the game that arrived before its founding.
    early: Vec<(Key, Vec<Signed>)>,
    /// A rematch that this peer has not taken up.
    offer: Option<(Key, Roster)>,
    earlier: Option<EarlierGame>,
    may_have_begun: bool,
    next_ask: Time,
    /// The time that the peer has been awake, on which all its timers run.
    now: Time,
    /// How far the caller's clock is ahead of `now`.
    slept: Duration,
    /// The events of a resumed game's start, which go out with the first output.
    first: Option<Output>,
}

impl Peer {
    fn new(profile: Profile, rng: Randomness, lobby: Option<LobbyRole>) -> Self {
        Self {
            profile,
            rng,
            lobby,
            live: None,
            past_games: Vec::new(),
            conduct: Conduct::default(),
            pause: TablePause::default(),
            chat: ChatLimiter::default(),
            tallies: ChatLimiter::default(),
            evening: Evening::default(),
            gallery: Gallery::default(),
            watcher: Watcher::default(),
            asks_first: false,
            connected: BTreeSet::new(),
            early: Vec::new(),
            offer: None,
            earlier: None,
            may_have_begun: false,
            next_ask: Time::ZERO,
            now: Time::ZERO,
            slept: Duration::ZERO,
            first: None,
        }
    }

    /// Opens a lobby. It starts when `seats` are filled or, with none given, when all are ready.
    pub fn open(
        profile: Profile,
        terms: Terms,
        seats: Option<usize>,
        mut rng: Randomness,
    ) -> Result<Self, BadGenesis> {
        terms.check(seats.unwrap_or(2))?;
        match (&terms.club, seats) {
            (Some(_), _) if !profile.bots.is_empty() => return Err(BadGenesis::ClubBot),
            (Some(_), Some(2)) if !terms.witness_seat => return Err(BadGenesis::ClubWitness),
            _ => {}
        }
        let opener = Opener::new(terms, seats, None, &mut rng);
        Ok(Self::new(profile, rng, Some(LobbyRole::Opener(Box::new(opener)))))
    }

    /// Joins the first lobby heard. If `ask_first`, it takes no seat until
    /// [`Intent::Ready`](crate::Intent::Ready) accepts the terms, and a [person](Conduct::Person)
    /// who finds the game begun watches it, and is offered a seat in the next.
    pub fn join(profile: Profile, ask_first: bool, rng: Randomness) -> Self {
        let lobby = LobbyRole::Guest(Box::new(Guest::new(ask_first, None, None)));
        Self { asks_first: ask_first, ..Self::new(profile, rng, Some(lobby)) }
    }

    /// Takes the place that the first lobby heard keeps for a witness.
    pub fn witness(profile: Profile, rng: Randomness) -> Self {
        Self::new(profile, rng, Some(LobbyRole::Guest(Box::new(Guest::witness(None)))))
    }

    /// Watches the first game heard of.
    pub fn watch(profile: Profile, rng: Randomness) -> Self {
        Self::new(profile, rng, Some(LobbyRole::Spectator))
    }

    /// Returns to the seat in a journal's records. A [`Record::Proposal`] alone is enough. Whatever
    /// the records hold, the peer signs nothing until it has heard what the other players hold.
    pub fn resume(
        now: Time,
        profile: Profile,
        records: Vec<Record>,
        rng: Randomness,
    ) -> Result<Self, BadJournal> {
        let (mut signed, mut founding, mut secrets, mut messages) =
            (None, None, Vec::new(), Vec::new());
        let (mut superseded, mut witnesses) = (false, false);
        for record in records {
            match record {
                Record::Proposal(genesis) => {
                    signed = Some(genesis.id());
                    witnesses = genesis.witness.is_some_and(|witness| witness.key == profile.key());
                }
                Record::Superseded => superseded = true,
                Record::Founding(found) => founding = Some(found),
                Record::Secrets(round, kept) => secrets.push((round, kept)),
                Record::Message(message) => messages.push(message),
            }
        }
        let Some(founding) = founding else {
            let id = signed.ok_or(BadJournal::NoSeat)?;
            let mut guest = if witnesses { Guest::witness(None) } else { Guest::default() };
            guest.signed = Some(id);
            let lobby = LobbyRole::Guest(Box::new(guest));
            let earlier = Some(EarlierGame { id, superseded, leaving: None });
            return Ok(Self { earlier, now, ..Self::new(profile, rng, Some(lobby)) });
        };
        founding.genesis.seat_of(profile.key()).ok_or(BadJournal::NoSeat)?;
        let mut ledger = Ledger::with_scheme(founding, profile.signer.scheme())?;
        let messages: Result<Vec<_>, _> = messages.into_iter().map(|m| ledger.verify(m)).collect();
        ledger.extend(messages?);

        let mut out = Output::default();
        let mut live = LiveGame::new(now, ledger, Some(profile.signer.clone()), &mut out);
        live.restore(now, secrets, superseded);
        Ok(Self { live: Some(live), first: Some(out), now, ..Self::new(profile, rng, None) })
    }

    /// Sets how this peer treats absence. Until this is called, it acts as a program.
    pub fn set_conduct(&mut self, conduct: Conduct) {
        self.conduct = conduct;
    }

    /// Sets whom this peer seats at a club table, and which club game it may sign. It takes effect
    /// with the next input.
    pub fn set_club_gate(&mut self, gate: ClubGate) {
        self.profile.gate = gate;
    }

    /// Takes one input, and does everything that is due.
    pub fn handle(&mut self, now: Time, input: Input<'_>) -> Output {
        self.advance_to(now);
        let mut out = self.first.take().unwrap_or_default();
        match input {
            Input::Tick => {}
            Input::Connected(peer) => self.on_connected(peer, &mut out),
            Input::Disconnected(peer) => self.on_disconnected(peer),
            Input::Gossip(peer, bytes) => out.pass_on = self.on_gossip(peer, bytes, &mut out),
            Input::Asked(peer, bytes) => {
                out.answer = Some(wire::encode(&self.on_asked(peer, bytes)))
            }
            Input::Answered(peer, bytes) => {
                self.on_answered(peer, wire::decode(bytes).ok(), &mut out)
            }
            Input::Unanswered(peer) => self.on_answered(peer, None, &mut out),
            Input::Intent(intent) => self.on_intent(intent, &mut out),
        }
        self.step_lobby(&mut out);
        self.step_pause(&mut out);
        if let Some(live) = &mut self.live {
            live.set_conduct(self.conduct);
            live.step(self.now, &mut self.rng, &mut out);
        }
        self.ask_again(&mut out);
        self.step_gallery(&mut out);
        self.step_evening(&mut out);
        out
    }

    /// When the next [`Input::Tick`] is due.
    pub fn deadline(&self) -> Option<Time> {
        self.next_timer().map(|due| due + self.slept)
    }

    fn next_timer(&self) -> Option<Time> {
        let lobby = match &self.lobby {
            Some(LobbyRole::Opener(opener)) => Some(opener.deadline()),
            Some(LobbyRole::Guest(guest)) => guest.deadline(self.now),
            _ => None,
        };
        let live = self.live.as_ref().map(|live| live.deadline(self.now));
        let ask = self.awaits_founding().then_some(self.next_ask);
        [lobby, live, ask, self.pause.deadline(self.now), self.stops_seeking()]
            .into_iter()
            .chain([self.gallery_deadline(), self.evening_deadline()])
            .flatten()
            .min()
    }

    /// When a player who has asked to leave stops looking for the game to concede.
    fn stops_seeking(&self) -> Option<Time> {
        Some(self.earlier.as_ref()?.leaving? + LEAVE_TIME)
    }

    /// The game in play, or the last one.
    pub fn ledger(&self) -> Option<&Ledger> {
        self.live.as_ref().map(LiveGame::ledger)
    }

    /// Whether this peer is the appointed witness of the game in play, or of the last one.
    pub fn is_appointed_witness(&self) -> bool {
        self.live.as_ref().is_some_and(LiveGame::is_appointed_witness)
    }

    /// The bidding, if this peer can move in it now.
    pub fn my_turn(&self) -> Option<Bidding> {
        self.live.as_ref()?.my_turn()
    }

    /// Whether every connected player is known to have come as far as this peer, and after a
    /// game every connected spectator too, so that it can go without stranding anyone.
    pub fn has_served(&self) -> bool {
        self.live.as_ref().is_none_or(LiveGame::has_served) && !self.owes_spectators_the_end()
    }

    /// After an [`Event::TurnedAway`], whether a genesis that this peer signed may still have
    /// become a game. If not, its saved seat is of no more use.
    pub fn may_have_begun(&self) -> bool {
        self.may_have_begun
    }

    fn awaits_founding(&self) -> bool {
        match &self.lobby {
            Some(LobbyRole::Guest(guest)) => guest.signed.is_some() || self.live.is_none(),
            Some(LobbyRole::Spectator) => true,
            _ => self.watches_on(),
        }
    }

    fn ask_founding(peer: Key, out: &mut Output) {
        out.outgoing.push(Outgoing::Ask(peer, wire::encode(&Request::Founding)));
    }

    fn step_lobby(&mut self, out: &mut Output) {
        if let (Some(end), Some(LobbyRole::Guest(guest))) = (self.stops_seeking(), &self.lobby)
            && (self.now >= end || guest.roster().is_some())
        {
            self.turn_away(TurnedAway::Left, out);
        }
        self.count_rematch_seats();
        match &mut self.lobby {
            Some(LobbyRole::Opener(opener)) => {
                if let Some(founding) = opener.step(self.now, &self.profile, &mut self.rng, out) {
                    out.journal.push(Record::Proposal(founding.genesis.clone()));
                    out.publish(&Packet::Founding(founding.clone()));
                    self.begin(founding, out);
                }
            }
            Some(LobbyRole::Guest(guest)) => {
                if let Err(why) = guest.step(self.now, &self.profile, out) {
                    self.turn_away(why, out);
                }
            }
            _ => {}
        }
    }

    /// It comes after the game's own step, whose end can start a spectator's wait for the next.
    fn ask_again(&mut self, out: &mut Output) {
        if self.awaits_founding() && self.now >= self.next_ask {
            self.next_ask = self.now + ASK_AGAIN;
            self.connected.iter().for_each(|&peer| Self::ask_founding(peer, out));
        }
    }

    fn turn_away(&mut self, why: TurnedAway, out: &mut Output) {
        self.earlier = None;
        self.may_have_begun = matches!(why, TurnedAway::OpenerLeft | TurnedAway::Left)
            && matches!(&self.lobby, Some(LobbyRole::Guest(guest)) if guest.may_have_begun());
        match self.lobby.take() {
            Some(LobbyRole::Opener(mut opener)) => opener.close(&self.profile, out),
            Some(LobbyRole::Guest(mut guest)) => guest.leave(&self.profile, out),
            _ => {}
        }
        out.events.push(Event::TurnedAway(why));
    }

    /// Starts the game, if its founding holds.
    fn begin(&mut self, founding: Founding, out: &mut Output) -> bool {
        let Ok(ledger) = Ledger::with_scheme(founding, self.profile.signer.scheme()) else {
            return false;
        };
        let playing = !matches!(self.lobby.take(), Some(LobbyRole::Spectator));
        self.carry_score(&ledger.genesis().terms, playing && self.earlier.is_none());
        self.watcher = Watcher::default();
        self.gallery.wants_seat &= !playing;
        if playing {
            out.journal.push(Record::Founding(Founding::clone(ledger.founding())));
        }
        let mut live =
            LiveGame::new(self.now, ledger, playing.then(|| self.profile.signer.clone()), out);
        if let Some(earlier) = self.earlier.take().filter(|game| game.id == live.ledger().id()) {
            live.restore(self.now, [], earlier.superseded);
            if earlier.leaving.is_some() {
                live.leave(self.now);
            }
        }
        self.connected.iter().for_each(|&peer| live.connected(peer));
        for (peer, messages) in self.early.drain(..) {
            live.receive(self.now, peer, messages);
        }
        self.past_games.splice(..0, self.live.replace(live));
        self.past_games.truncate(GAMES_KEPT);
        (self.offer, self.pause) = (None, TablePause::default());
        true
    }
}
