//! How the table speaks of its seats, and of what befalls them.

use liars_dice_rules::{Move, Outcome, Seat};

use super::{Show, Table};
use crate::{paint::fit, words};

/// The widest that a name is in a sentence.
const NAME_WIDTH: usize = 16;

impl Table {
    /// Whether `seat` is spoken to as "you".
    pub(super) fn is_you(&self, seat: Seat) -> bool {
        self.me == Some(seat) && !self.is_bot(seat)
    }

    /// A seat as the subject of a sentence.
    pub fn who(&self, seat: Seat) -> String {
        if self.is_you(seat) { "You".to_owned() } else { fit(&self.names[seat], NAME_WIDTH) }
    }

    /// A seat in the middle of a sentence.
    pub(super) fn whom(&self, seat: Seat) -> String {
        if self.is_you(seat) { "you".to_owned() } else { self.who(seat) }
    }

    pub(super) fn verb(&self, seat: Seat, you: &'static str, other: &'static str) -> &'static str {
        if self.is_you(seat) { you } else { other }
    }

    /// "You bid", "Ann bids".
    pub(super) fn does(&self, seat: Seat, verb: &str) -> String {
        format!("{} {verb}{}", self.who(seat), self.verb(seat, "", "s"))
    }

    pub(super) fn spoken(&self, mv: Move) -> String {
        words::spoken(self.rules(), mv)
    }

    /// What a showdown costs or brings: "Ann loses a die".
    pub(super) fn price(&self, show: &Show) -> String {
        let challenger = show.outcome.challenger;
        match show.outcome.loser {
            Some(loser) if self.calls_hands() => format!("{} the hand", self.does(loser, "lose")),
            Some(loser) => format!("{} a die", self.does(loser, "lose")),
            None if show.regains() => format!("{} a die back", self.does(challenger, "win")),
            None => format!("{} a full cup", self.does(challenger, "keep")),
        }
    }

    /// A showdown in one line.
    pub(super) fn verdict(&self, show: &Show) -> String {
        let Outcome { bidder, bid, count, hand, loser, .. } = show.outcome;
        let found = match count {
            Some(count) if show.round.bidding.own_cup_only() => format!("held {count}"),
            Some(0) => "there were none".to_owned(),
            Some(1) => "there was 1".to_owned(),
            Some(count) => format!("there were {count}"),
            None => format!("held {}", words::hand(hand)),
        };
        let drink = match loser.filter(|_| self.terms().drinking) {
            Some(loser) => self.verb(loser, " and drink", " and drinks"),
            None => "",
        };
        let (who, bid, price) = (self.who(bidder), self.spoken(bid), self.price(show));
        format!("{who} said {bid}, and {found}. {price}{drink}.")
    }
}
