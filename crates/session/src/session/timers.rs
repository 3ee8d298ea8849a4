//! What the session does when time passes, or when the table cannot be found.

use liars_dice_protocol::{Intent, Time};

use super::{Approach, RunState, Session, traffic::Delivery};
use crate::{Effect, Failure, Notice, comeback::Comeback, local_seat::LocalSeat};

impl<T, R> Session<T, R> {
    /// When [`poll`](Self::poll) will next have something to do, if no input comes first. There is
    /// no such time during a write.
    pub fn deadline(&self) -> Option<Time> {
        let closing = match self.stage {
            RunState::Running => None,
            RunState::Closing(until) => Some(until),
            RunState::Stopped => return None,
        };
        let knocking = match self.arrival {
            Approach::Knocking(until) => Some(until),
            _ => None,
        };
        let comeback = self.comeback.as_ref().and_then(Comeback::deadline);
        let own = [closing, knocking, comeback, self.clubs.deadline()];
        let seats = self.seats.iter().map(LocalSeat::deadline);
        own.into_iter().chain(seats).flatten().min().filter(|_| !self.storage.is_writing())
    }

    /// Does one thing whose time has come, and says whether there was one.
    pub(super) fn run_timer(&mut self) -> bool {
        let now = self.now;
        let has_knocked = matches!(self.arrival, Approach::Knocking(until) if until <= now);
        if self.tend_club() {
            return true;
        } else if self.is_done() {
            self.finish();
        } else if self.comeback.as_mut().is_some_and(|comeback| comeback.runs_out(now)) {
            self.on_no_answer();
        } else if has_knocked && self.waits_for_table && !self.conceding {
            self.arrival = Approach::AwaitingGame;
            self.emit(Effect::Notify(Notice::TableAway));
        } else if has_knocked || self.is_alone_with_no_game() {
            self.give_up(Failure::NoLobby);
        } else if self.may_seat_bots && !self.unseated_bots.is_empty() {
            std::mem::take(&mut self.unseated_bots).into_iter().for_each(|bot| self.seat_bot(bot));
        } else if let Some(place) = self.stranded_bot() {
            let bot = &mut self.seats[place];
            bot.halted = false;
            self.deliveries.push_back((bot.key, Delivery::Intent(Intent::Leave)));
            self.effects.push_back(Effect::Notify(Notice::BotHalted(bot.name.clone())));
        } else {
            return self.wake_seat();
        }
        true
    }

    fn is_done(&self) -> bool {
        match self.stage {
            RunState::Closing(until) => {
                let all_ended = self.seats.iter().all(|seat| seat.ended.is_some());
                let has_served = || {
                    self.player().peer.has_served()
                        && self.clubs.is_settled()
                        && self.receipts.are_delivered()
                };
                until <= self.now || (all_ended && has_served())
            }
            _ => false,
        }
    }

    /// Whether a game against one's own bots was resumed, and none of its journals knows it.
    fn is_alone_with_no_game(&self) -> bool {
        !self.has_game() && self.comeback.as_ref().is_some_and(|back| !back.has_others())
    }

    /// A halted bot whose owner is known to be able to play on. It would hold up the table for
    /// nothing. If the owner has halted too, a later copy of both may still be playing.
    fn stranded_bot(&self) -> Option<usize> {
        let is_unsure = self.comeback.as_ref().is_some_and(|comeback| comeback.apart);
        let place = self.seats.iter().position(|seat| seat.halted && seat.ended.is_none());
        place.filter(|_| !(is_unsure || self.player().halted))
    }

    fn wake_seat(&mut self) -> bool {
        let now = self.now;
        let due = self.seats.iter_mut().find_map(|seat| {
            let playing = seat.autopilot.as_mut().filter(|_| !seat.peer.is_table_paused());
            let mv = playing.and_then(|bot| bot.due_move(now));
            match mv.filter(|_| seat.peer.my_turn().is_some()) {
                Some(mv) => Some((seat.key, Delivery::Intent(Intent::Move(mv)))),
                None => seat.needs_tick(now).then_some((seat.key, Delivery::Tick)),
            }
        });
        self.deliveries.extend(due);
        !self.deliveries.is_empty()
    }

    fn on_no_answer(&mut self) {
        if self.comeback.as_ref().is_some_and(Comeback::needs_others) {
            self.count_unanswered();
            self.emit(Effect::Notify(Notice::NobodyAnswers));
        } else {
            self.reunite_seats();
        }
    }

    /// Marks the saved seat, so that a game that is over does not hide one that is not.
    fn count_unanswered(&mut self) {
        self.save_card(|card| {
            card.unanswered = card.unanswered.saturating_add(1);
            true
        });
    }

    pub(super) fn on_unreachable(&mut self, why: String) {
        if self.arrival == Approach::Arrived {
            self.emit(Effect::Notify(Notice::Unreachable(why)));
        } else {
            self.give_up(Failure::Unreachable);
        }
    }

    /// Stops looking for the table. `failure` is the reason that a newcomer is given.
    fn give_up(&mut self, failure: Failure) {
        match self.comeback.as_ref().map(|comeback| comeback.game) {
            Some(_) if self.conceding => self.finish(),
            Some(game) => {
                self.count_unanswered();
                self.stop(Err(Failure::NoGame(game)));
            }
            None => self.stop(Err(failure)),
        }
    }
}
