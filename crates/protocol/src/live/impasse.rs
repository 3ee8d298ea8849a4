//! Telling that a game is not going to end, and setting it aside.
//!
//! Nothing here is signed, and nothing takes a player from their seat but their own choice. So a
//! false word can only put that choice before them.

use std::time::Duration;

use liars_dice_rules::Seat;

use super::LiveGame;
use crate::{Event, Hash, Key, Output, Seats, Shortage, Status, Time};

/// A table that has been too short to put a late player out for this long is stuck.
const LONG_SHORTAGE: Duration = Duration::from_secs(120);

#[derive(Default)]
pub(super) struct Impasse {
    /// The seats whose holders last said that they will sign nothing more.
    pub given_up: Seats,
    /// The round in which a lobby was last heard that does not wait for this game.
    passed_over_in: Option<u32>,
    /// Since when someone has been late, with too few left to put them out.
    short_since: Option<Time>,
    told_shortage: Option<Shortage>,
    is_stuck: bool,
}

impl LiveGame {
    /// The game's id, if it is not over and this peer will sign nothing more in it.
    pub(super) fn given_up(&self) -> Option<Hash> {
        let is_done = self.own.is_none() || self.ended;
        (is_done && self.ledger.status() == Status::Playing).then(|| self.ledger.id())
    }

    /// Takes `peer`'s word on which game, if any, it has given up.
    pub fn note_given_up(&mut self, peer: Key, game: Option<Hash>) {
        if let Some(seat) = self.seat_of(peer) {
            let others = self.impasse.given_up.without(seat);
            let is_this = game == Some(self.ledger.id());
            self.impasse.given_up = if is_this { others.with(seat) } else { others };
        }
    }

    /// Notes that others have opened a lobby without waiting for this game's end.
    pub fn note_passed_over(&mut self) {
        self.impasse.passed_over_in = Some(self.ledger.current().number());
    }

    /// Those of `seats` from whom the round may need more. Of the last two, a leave is vote enough.
    fn needed_of(&self, seats: impl Iterator<Item = Seat>) -> Seats {
        let round = self.ledger.current();
        let counts = |&seat: &Seat| round.has_stake(seat) || round.is_voter(seat);
        let has_voted = |seat| round.is_heads_up() && round.gone().contains(seat);
        seats.filter(counts).filter(|&seat| !has_voted(seat)).collect()
    }

    /// Whether those who are here and still play are too few to end the round.
    pub fn is_short(&self, now: Time) -> bool {
        let away = self.contact.company.iter().filter(|&it| !self.sync.connected.contains(it));
        let missing = away.chain(self.missing(now).iter()).chain(self.impasse.given_up.iter());
        self.is_playing()
            && (self.stalled || !self.ledger.current().can_decide_without(self.needed_of(missing)))
    }

    /// Whether the table has gone on, and left too few in this game.
    pub fn is_left_behind(&self, now: Time) -> bool {
        self.impasse.passed_over_in == Some(self.ledger.current().number()) && self.is_short(now)
    }

    pub fn is_stuck(&self) -> bool {
        self.impasse.is_stuck && self.is_playing()
    }

    /// Takes no more part in the game, and concedes nothing.
    pub fn set_aside(&mut self) {
        self.ended = true;
        self.journal_closed = true;
    }

    /// Tells the player when too few are left to decide anything, when that looks like lasting, and
    /// when there are enough again.
    pub(super) fn tell_impasse(&mut self, now: Time, out: &mut Output) {
        let (round, given_up) =
            (self.ledger.current(), self.needed_of(self.impasse.given_up.iter()));
        let missing = self.missing(now).iter().fold(given_up, Seats::with);
        let is_dead = !round.can_decide_without(given_up);
        let overdue = is_dead || !self.overdue(now).is_empty();
        let shortage =
            (!round.can_decide_without(missing)).then_some(Shortage { missing, overdue });
        let is_held_up = shortage.is_some() && overdue;
        let short_since = self.impasse.short_since.or(Some(now)).filter(|_| is_held_up);
        let is_stuck = is_dead
            || self.stalled
            || short_since.is_some_and(|since| now >= since + LONG_SHORTAGE)
            || self.is_left_behind(now);

        let impasse = &mut self.impasse;
        impasse.short_since = short_since;
        if std::mem::replace(&mut impasse.told_shortage, shortage) != shortage {
            out.events.push(Event::Shortage(shortage));
        }
        if std::mem::replace(&mut impasse.is_stuck, is_stuck) != is_stuck {
            out.events.push(Event::Stuck(is_stuck));
        }
    }
}
