//! The guided round, which teaches the game and plays out whatever the pupil chooses.

use liars_dice_rules::{Move, words};

use super::{ANNE, JACK, Lesson, YOU};
use crate::Controls;

pub(super) const CUPS: [&[u8]; 3] = [&[1, 2, 4, 4, 6], &[2, 3, 3, 4, 5], &[1, 3, 4, 5, 6]];

/// What the coach says before the first move, a page at a time.
pub(super) const INTRODUCTION: [&str; 2] = [
    "Everyone rolls five dice under a cup. Yours are at the bottom, and only you can see them. \
     You win by being the last player with any dice left.",
    "Players take turns to bid on all 15 dice at once, the hidden ones too. The skull is wild: it \
     counts as any face. So you hold three fours: two real ones and a skull.",
];

impl Lesson {
    /// Anne creeps up, and Jack overreaches on his second turn, so that there is a bluff to call.
    pub(super) fn first_round_move(&self) -> Move {
        let script = match (self.moves, self.bidding.turn()) {
            (0, _) => Move::bid(2, 3),
            (1, _) => Move::bid(3, 4),
            (3, ANNE) => self.bidding.raises().first().copied().unwrap_or(Move::Liar),
            (4, JACK) => Move::bid(9, 6),
            _ => Move::Liar,
        };
        if self.bidding.check(script).is_ok() { script } else { Move::Liar }
    }

    pub(super) fn first_round_coaching(&self) -> String {
        let standing = self.bidding.standing();
        let standing =
            standing.map(|(_, bid)| words::spoken(self.bidding.rules(), bid)).unwrap_or_default();
        let (try_bids, bid, call) = match self.controls {
            Controls::Buttons => ("Try some bids", "Then press Bid", "Press Liar, and confirm,"),
            _ => ("Press ↑ or → to try bids", "Enter bids", "Press l, then enter,"),
        };
        match (&self.table.reveal, self.moves) {
            (Some(reveal), _) => {
                let moral = match reveal.outcome.loser {
                    Some(YOU) if reveal.outcome.bidder == YOU => {
                        "Too few: your bid was false, and it costs you a die."
                    }
                    Some(YOU) => {
                        "There were enough: the bid was true, so your call costs you a die."
                    }
                    Some(loser) if loser == reveal.outcome.bidder => {
                        "Too few: well called! The bluffer loses a die."
                    }
                    _ => "There were enough, so the caller loses a die.",
                };
                format!(
                    "{moral} Then everyone rolls again. That is the whole game: you are ready to play."
                )
            }
            (_, 0) => INTRODUCTION[self.page].to_owned(),
            (_, 1) => format!(
                "Anne bids {standing}: she claims that at least two of the 15 dice are threes or \
                 skulls. Jack must now bid higher, or call her a liar."
            ),
            (_, 2) => format!(
                "Your turn. You hold three fours yourself, so Jack's bid is true, and you should \
                 raise. {try_bids}, and watch the odds. Four fours is safe. {bid}."
            ),
            (_, 3) => format!(
                "You bid {standing}. About a third of the dice that you cannot see will match any \
                 face, skulls included. Now it is Anne's problem."
            ),
            (_, 4) => format!(
                "Anne raises to {standing}. Bids only go up, so sooner or later one is a lie."
            ),
            (_, 5) => format!(
                "Nine sixes? You hold two, so Jack needs seven of the other ten dice. Look at the \
                 odds. {call} to call him a liar."
            ),
            _ => "A bold raise! Let us see whether Anne believes it.".to_owned(),
        }
    }
}
