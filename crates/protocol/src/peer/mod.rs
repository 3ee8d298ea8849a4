//! One participant, from lobby to last round.

mod company;
mod evening;
mod gallery;
mod inbox;
mod intents;
mod moving_on;
mod pause;
mod recollection;
mod seat_wish;
mod sleep;
mod succession;

use std::{collections::BTreeSet, time::Duration};

use liars_dice_language::t;
use liars_dice_rules::Bidding;

use self::{company::Company, gallery::Gallery, pause::TablePause};
pub use self::{pause::PauseAccount, recollection::Recollection};
use crate::{
    BadGenesis, BadMessage, ClubGate, Conduct, Event, Founding, Hash, Input, Key, Ledger,
    LobbyPlan, Outgoing, Output, Player, Profile, Room, Signed, Terms, Time, TurnedAway,
    chat::{ChatLimiter, ReactionLimiter},
    journal::Entry,
    live::{LEAVE_TIME, LiveGame},
    lobby::{Guest, OnNewTerms, Organiser, Watcher},
    packet::{Packet, Request, Roster},
    wire,
};

/// How often a peer that is waiting for a game asks whether it has begun.
const ASK_AGAIN: Duration = Duration::from_secs(1);

/// The same for one that has no sign of a game, but may have missed it.
const ASK_IN_CASE: Duration = Duration::from_secs(3);

/// How many games before the one in hand are still served to a player who missed their end.
const GAMES_KEPT: usize = 3;

/// A peer's source of secrets. Live play seeds it from the operating system.
pub type Randomness = Box<dyn rand::CryptoRng + Send>;

/// Entries that do not make a saved seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum BadJournal {
    #[error("{}", t!("the journal holds no game with a seat for this key"))]
    NoSeat,
    #[error("{}", t!("the journal's genesis is bad: {why}", why = .0))]
    Genesis(#[from] BadGenesis),
    #[error("{}", t!("the journal holds a bad message: {why}", why = .0))]
    Message(#[from] BadMessage),
}

enum LobbyRole {
    Organiser(Box<Organiser>),
    Guest(Box<Guest>),
    /// A spectator, waiting for a game to begin.
    Spectator,
}

/// A game that this seat signed up to before it was restarted, and whose founding is not in its
/// journal. The game may never have begun, or the journal may have been lost since.
struct EarlierGame {
    id: Hash,
    after: Option<Hash>,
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
    reactions: ReactionLimiter,
    /// The lobby as last shown.
    shown_room: Option<Room>,
    gallery: Gallery,
    /// What a spectator has heard of a lobby.
    watcher: Watcher,
    /// Whether the player is there to be asked. One who only watches or witnesses is not, nor is one
    /// who joins on whatever terms are offered, until they have played.
    can_be_asked: bool,
    /// Whether a seat that this key has in a game is known not to be saved, and so to be given up.
    has_no_saved_seat: bool,
    /// Whether the table may have left this peer behind: a player who has come back to their last
    /// game's placings, or a spectator of a game that a player no longer knows.
    may_be_behind: bool,
    /// The lobby in which the player was a guest before a restart, in case nobody else carries it on.
    former_lobby: Option<LobbyPlan>,
    /// The table's games that a later one has followed, from the earliest.
    bygone: Vec<Hash>,
    connected: BTreeSet<Key>,
    company: Company,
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
            reactions: ReactionLimiter::default(),
            shown_room: None,
            gallery: Gallery::default(),
            watcher: Watcher::default(),
            can_be_asked: true,
            has_no_saved_seat: false,
            may_be_behind: false,
            former_lobby: None,
            bygone: Vec::new(),
            company: Company::default(),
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
        let organiser = Organiser::new(LobbyPlan::new(terms, None), seats, &mut rng);
        Ok(Self::new(profile, rng, Some(LobbyRole::Organiser(Box::new(organiser)))))
    }

    /// Joins the first lobby heard. If `ask_first`, it takes no seat until
    /// [`Intent::Ready`](crate::Intent::Ready) accepts the terms, and a [person](Conduct::Person)
    /// who finds the game begun watches it, and is offered a seat in the next.
    pub fn join(profile: Profile, ask_first: bool, rng: Randomness) -> Self {
        let lobby = LobbyRole::Guest(Box::new(Guest::new(ask_first, None, None)));
        Self { can_be_asked: ask_first, ..Self::new(profile, rng, Some(lobby)) }
    }

    /// Takes the place that the first lobby heard keeps for a witness.
    pub fn witness(profile: Profile, rng: Randomness) -> Self {
        let lobby = LobbyRole::Guest(Box::new(Guest::witness(None)));
        Self { can_be_asked: false, ..Self::new(profile, rng, Some(lobby)) }
    }

    /// Watches the first game heard of.
    pub fn watch(profile: Profile, rng: Randomness) -> Self {
        Self { can_be_asked: false, ..Self::new(profile, rng, Some(LobbyRole::Spectator)) }
    }

    /// Returns to the seat in a journal's entries. An [`Entry::Proposal`] alone is enough. Whatever
    /// the entries hold, the peer signs nothing until it has heard what the other players hold.
    pub fn resume(
        now: Time,
        mut profile: Profile,
        entries: Vec<Entry>,
        rng: Randomness,
    ) -> Result<Self, BadJournal> {
        let (mut signed, mut founding, mut secrets, mut messages) =
            (None, None, Vec::new(), Vec::new());
        let (mut superseded, mut witnesses) = (false, false);
        let mut pause = TablePause::new(now);
        for entry in entries {
            match entry {
                Entry::Proposal(genesis) => {
                    signed = Some(genesis.clone());
                    profile.witness.accepted = genesis.witness.map(|witness| witness.key);
                    witnesses = profile.witness.accepted == Some(profile.key());
                }
                Entry::Superseded => superseded = true,
                Entry::Pause(account) => pause.restore(account),
                Entry::Founding(found) => founding = Some(found),
                Entry::Secrets(round, kept) => secrets.push((round, kept)),
                Entry::Message(message) => messages.push(message),
            }
        }
        let genesis = founding.as_ref().map(|it| &it.genesis).or(signed.as_ref());
        let mut players = genesis.into_iter().flat_map(|it| &it.players);
        let is_other = |it: &Player| it.owner.unwrap_or(it.key) != profile.key();
        let company = Company::after_restart(now, players.any(is_other));
        let Some(founding) = founding else {
            let genesis = signed.ok_or(BadJournal::NoSeat)?;
            let (id, after) = (genesis.id(), genesis.after);
            let mut guest = match witnesses {
                true => Guest::witness(None),
                false => Guest::returning(None, genesis.terms.clone()),
            };
            guest.signed = Some(id);
            let lobby = LobbyRole::Guest(Box::new(guest));
            let earlier = Some(EarlierGame { id, after, superseded, leaving: None });
            let plan =
                LobbyPlan { standings: genesis.standings, ..LobbyPlan::new(genesis.terms, after) };
            let peer = Self::new(profile, rng, Some(lobby));
            return Ok(Self { earlier, now, former_lobby: Some(plan), company, ..peer });
        };
        founding.genesis.seat_of(profile.key()).ok_or(BadJournal::NoSeat)?;
        let mut ledger = Ledger::with_scheme(founding, profile.signer.scheme())?;
        let messages: Result<Vec<_>, _> = messages.into_iter().map(|m| ledger.verify(m)).collect();
        ledger.extend(messages?);

        let mut out = Output::default();
        let bygone = Vec::from_iter(ledger.genesis().after);
        let mut live = LiveGame::new(now, ledger, Some(profile.signer.clone()), &mut out);
        live.restore(now, secrets, superseded);
        let peer = Self::new(profile, rng, None);
        Ok(Self { live: Some(live), first: Some(out), now, pause, bygone, company, ..peer })
    }

    /// Sets how this peer treats absence. Until this is called, it acts as a program.
    pub fn set_conduct(&mut self, conduct: Conduct) {
        self.conduct = conduct;
        self.profile.witness.asks = self.on_new_terms() == OnNewTerms::Ask;
    }

    /// What the table calls this peer.
    pub fn name(&self) -> &crate::Text {
        &self.profile.name
    }

    /// Sets whom this peer seats at a club table, and which club game it may sign. It takes effect
    /// with the next input.
    pub fn set_club_gate(&mut self, gate: ClubGate) {
        self.profile.gate = gate;
    }

    /// Takes one input, and does everything that is due.
    pub fn handle(&mut self, now: Time, input: Input<'_>) -> Output {
        self.advance_to(now);
        self.pause.count_time(self.now);
        self.live.iter_mut().for_each(|live| live.follow_contact(self.now));
        let mut out = self.first.take().unwrap_or_default();
        match input {
            Input::Tick => {}
            Input::Connected(peer) => self.on_connected(peer, &mut out),
            Input::Disconnected(peer) => self.on_disconnected(peer),
            Input::Gossip(peer, bytes) => out.pass_on = self.on_gossip(peer, bytes, &mut out),
            Input::Asked(peer, bytes) => {
                out.answer = Some(wire::encode(&self.on_asked(peer, bytes)))
            }
            Input::Answered(peer, []) => {
                self.live.iter_mut().for_each(|live| live.spared(self.now, peer));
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
            Some(LobbyRole::Organiser(organiser)) => Some(organiser.deadline()),
            Some(LobbyRole::Guest(guest)) => guest.deadline(self.now),
            _ => None,
        };
        let live = self.live.as_ref().map(|live| live.deadline(self.now));
        let ask = self.asks_for_games().then_some(self.next_ask);
        [lobby, live, ask, self.pause.deadline(self.now), self.stops_seeking()]
            .into_iter()
            .chain([self.gallery_deadline()])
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

    fn asks_for_games(&self) -> bool {
        self.awaits_founding() || self.looks_for_later_games()
    }

    fn ask_founding(peer: Key, out: &mut Output) {
        out.outgoing.push(Outgoing::Ask(peer, wire::encode(&Request::Founding)));
    }

    fn step_lobby(&mut self, out: &mut Output) {
        if self.stops_seeking().is_some_and(|end| self.now >= end || self.roster().is_some()) {
            self.turn_away(TurnedAway::Left, out);
        }
        if self.is_offered_a_false_score() {
            self.turn_away(TurnedAway::Tampered, out);
        }
        self.inherit_lobby();
        self.step_company();
        self.prepare_rematch();
        self.hold_for_newcomers();
        let stays = self.stays();
        match &mut self.lobby {
            Some(LobbyRole::Organiser(organiser)) => {
                if let Some(founding) = organiser.step(self.now, &self.profile, &mut self.rng, out)
                {
                    out.journal.push(Entry::Proposal(founding.genesis.clone()));
                    out.publish(&Packet::Founding(founding.clone()));
                    self.begin(founding, out);
                }
            }
            Some(LobbyRole::Guest(guest)) => {
                if let Err(why) = guest.step(self.now, &self.profile, stays, out) {
                    self.turn_away(why, out);
                }
            }
            _ => {}
        }
    }

    /// It comes after the game's own step, whose end can start a spectator's wait for the next.
    fn ask_again(&mut self, out: &mut Output) {
        let gap = if self.awaits_founding() { ASK_AGAIN } else { ASK_IN_CASE };
        self.next_ask = self.next_ask.min(self.now + gap);
        if self.asks_for_games() && self.now >= self.next_ask {
            self.next_ask = self.now + gap;
            self.connected.iter().for_each(|&peer| Self::ask_founding(peer, out));
        }
    }

    fn turn_away(&mut self, why: TurnedAway, out: &mut Output) {
        self.earlier = None;
        self.gallery.wants_seat = false;
        self.may_be_behind = false;
        self.may_have_begun = matches!(why, TurnedAway::OrganiserLeft | TurnedAway::Left)
            && matches!(&self.lobby, Some(LobbyRole::Guest(guest)) if guest.may_have_begun());
        match self.lobby.take() {
            Some(LobbyRole::Organiser(mut organiser)) => organiser.close(&self.profile, out),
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
        self.shown_room = None;
        self.watcher = Watcher::default();
        self.gallery.wants_seat &= !playing;
        self.can_be_asked |=
            ledger.genesis().players.iter().any(|it| playing && it.key == self.profile.key());
        self.may_be_behind = false;
        self.former_lobby = None;
        self.company.begin_game();
        self.profile.bots.retain(|&bot| ledger.genesis().seat_of(bot).is_some());
        // A person's last game may be a rival of this one. An onlooker only ever goes forward.
        let last = self.ledger().map(Ledger::id).filter(|_| !self.stays());
        self.note_bygone(last.into_iter().chain(ledger.genesis().after));
        self.bygone.retain(|&game| game != ledger.id());
        if playing {
            out.journal.push(Entry::Founding(Founding::clone(ledger.founding())));
        }
        let mut live =
            LiveGame::new(self.now, ledger, playing.then(|| self.profile.signer.clone()), out);
        if !playing {
            live.note_given_up(self.profile.key(), Some(live.ledger().id()));
        }
        if let Some(earlier) = self.earlier.take().filter(|game| game.id == live.ledger().id()) {
            live.restore(self.now, [], earlier.superseded);
            if earlier.leaving.is_some() {
                live.leave(self.now);
            }
        }
        self.connected.iter().for_each(|&peer| live.connected(self.now, peer));
        for (peer, messages) in self.early.drain(..) {
            live.receive(self.now, peer, messages);
        }
        self.past_games.splice(..0, self.live.replace(live));
        self.past_games.truncate(GAMES_KEPT);
        self.offer = None;
        self.pause = TablePause::new(self.now);
        true
    }
}
