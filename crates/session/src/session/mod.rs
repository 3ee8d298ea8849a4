//! The session's state, and the order in which it does its work.

mod applications;
mod club;
mod events;
mod missed_results;
mod player;
mod receipts;
mod saving;
mod start;
mod timers;
mod traffic;

use std::{collections::VecDeque, time::Duration};

use liars_dice_protocol::{Conduct, Hash, Key, Randomness, Time};

use self::{
    club::Clubs, missed_results::MissedResults, receipts::Receipts, saving::Storage,
    traffic::Delivery,
};
use crate::{Effect, Input, Newcomer, comeback::Comeback, local_seat::LocalSeat, routes::Routes};

/// One player's time at one table, with their bots. The [crate's page](crate) says how to drive it.
///
/// Its time starts at zero when it is made. `T` and `R` are the network's tokens for forwarding
/// gossip and for answering a request.
pub struct Session<T, R> {
    /// The player's own seat comes first, and is always there.
    seats: Vec<LocalSeat>,
    rng: Randomness,
    pace: Duration,
    listed: bool,
    waits_for_table: bool,
    conduct: Conduct,
    now: Time,
    inputs: VecDeque<Input<T, R>>,
    /// What the seats have yet to hear of the input in hand, and of each other's replies to it.
    deliveries: VecDeque<(Key, Delivery)>,
    effects: VecDeque<Effect<T, R>>,
    routes: Routes,
    storage: Storage,
    missed: MissedResults<R>,
    clubs: Clubs<R>,
    receipts: Receipts,
    arrival: Approach,
    /// In a resumed game, until another player has answered.
    comeback: Option<Comeback>,
    /// Whether the game was resumed only to be given up.
    conceding: bool,
    /// The game whose end an earlier session saw, and signed for.
    recalled: Option<Hash>,
    /// The bots of an earlier session, until there is a lobby for them to sit in.
    unseated_bots: Vec<Newcomer>,
    /// Whether the player has a seat in a lobby, or has asked for one.
    may_seat_bots: bool,
    /// The gossip that last showed the lobby, and who delivered it.
    last_roster: Option<Delivery>,
    /// Whether the player has been shown a lobby's terms, and has yet to accept them.
    undecided: bool,
    stage: RunState,
}

/// Whether the player has found the table.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Approach {
    /// Nobody who holds the invite has been found.
    Searching,
    /// Someone has, and has until this time to offer a lobby or a game.
    Knocking(Time),
    /// Someone has been found, and a lobby or a game is waited for for as long as it takes.
    AwaitingGame,
    Arrived,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RunState {
    Running,
    /// The player is done, and the end of the game is served to the others until this time.
    Closing(Time),
    /// The last effects have been queued.
    Stopped,
}

impl<T, R> Session<T, R> {
    /// Takes note of an input. [`poll`](Self::poll) acts on inputs in order, and drops none.
    /// Those pushed during a write wait here, so a driver should leave the network's events in the
    /// network's own bounded queue until the write is done.
    pub fn push(&mut self, input: Input<T, R>) {
        self.inputs.push_back(input);
    }

    /// The next thing to do, if there is one now.
    pub fn poll(&mut self, now: Time) -> Option<Effect<T, R>> {
        while !self.storage.is_writing() {
            if let Some(effect) = self.effects.pop_front() {
                if let Effect::Write(write) = &effect {
                    self.storage.begin(write, self.seats[0].key);
                }
                return Some(effect);
            } else if self.stage == RunState::Stopped {
                break;
            } else if let Some((to, delivery)) = self.deliveries.pop_front() {
                // The time stands still meanwhile, so that slow writes cannot make one seat run out
                // of patience with another.
                self.deliver(to, delivery);
                continue;
            }
            self.now = self.now.max(now);
            match self.inputs.pop_front() {
                Some(input) => self.take(input),
                None if self.run_timer() => {}
                None => break,
            }
        }
        None
    }

    /// The player's key.
    pub fn key(&self) -> Key {
        self.player().key
    }

    /// The keys of the bots that sit beside the player.
    pub fn bots(&self) -> Vec<Key> {
        self.seats[1..].iter().map(|bot| bot.key).collect()
    }

    /// The player's bots, as a session that [comes back](Self::come_back) takes them.
    pub fn bots_to_bring_back(&self) -> Vec<Newcomer> {
        self.seats[1..]
            .iter()
            .map(LocalSeat::as_newcomer)
            .chain(self.unseated_bots.clone())
            .collect()
    }

    /// The table's games that a later one has followed.
    pub fn bygone_games(&self) -> &[Hash] {
        self.player().peer.bygone_games()
    }

    /// Takes the [`bygone_games`](Self::bygone_games) of an earlier session at this table.
    pub fn recall_bygone_games(&mut self, games: &[Hash]) {
        self.seats.iter_mut().for_each(|seat| seat.peer.recall_bygone_games(games));
    }

    /// Whether a bot plays the player's own seat.
    pub fn is_bot(&self) -> bool {
        self.player().autopilot.is_some()
    }

    /// Whether a game has begun. It stays so in the lobby of a rematch.
    pub fn has_game(&self) -> bool {
        self.player().peer.ledger().is_some()
    }

    fn take(&mut self, input: Input<T, R>) {
        match input {
            Input::Intent(intent) => self.on_intent(intent),
            Input::SitDownAs(name) => self.sit_down_as(name),
            Input::AddBot(level) => self.add_bot(level),
            Input::HoldBots(time) => {
                let until = self.now.saturating_add(time);
                let bots = self.seats.iter_mut().flat_map(|seat| &mut seat.autopilot);
                bots.for_each(|bot| bot.hold(until));
            }
            Input::Close => self.close(),
            Input::Thought(thought) => {
                let bots = self.seats.iter_mut().flat_map(|seat| &mut seat.autopilot);
                bots.for_each(|bot| bot.take(&thought));
            }
            Input::Connected(peer) => {
                self.on_connected(peer);
                self.ask_for_a_result();
            }
            Input::Disconnected(peer) => {
                self.receipts.stop_awaiting(peer);
                self.clubs.swap().into_iter().for_each(|swap| swap.disconnected(peer));
                self.change_routes(|routes| routes.disconnect(peer));
            }
            Input::Gossip(from, bytes, ticket) => self.on_gossip(from, bytes, ticket),
            Input::Asked(peer, bytes, reply) => self.on_asked(peer, &bytes, reply),
            Input::Answered(peer, bytes) if self.receipts.take_answer(peer, &bytes) => {}
            Input::Answered(peer, bytes) if self.on_log_piece(peer, &bytes) => {}
            Input::Answered(peer, bytes) if self.on_club_answer(peer, &bytes) => {}
            Input::Answered(peer, bytes) => self.on_answer(peer, Some(bytes)),
            Input::Unanswered(peer) => self.on_answer(peer, None),
            Input::Unreachable(why) => self.on_unreachable(why),
            Input::Unfinished(games) => self.want_results(games),
            Input::LogRead(game, log) => self.on_log_read(game, &log),
            Input::ClubRead(club, holdings) => self.on_club_read(club, holdings),
            Input::ClubLogsRead(game, logs) => {
                if let Some(swap) = self.clubs.swap() {
                    swap.logs_read(game, logs);
                }
            }
            Input::Club(request) => self.on_club_wish(request),
            Input::HintsChanged => self.save_card(|_| true),
        }
    }

    fn player(&self) -> &LocalSeat {
        &self.seats[0]
    }

    fn place_of(&self, key: Key) -> Option<usize> {
        self.seats.iter().position(|seat| seat.key == key)
    }

    fn emit(&mut self, effect: Effect<T, R>) {
        self.effects.push_back(effect);
    }
}
