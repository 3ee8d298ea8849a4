//! The guided round, which teaches the game and plays out whatever the pupil chooses.

use liars_dice_language::{msg, t};
use liars_dice_rules::{Move, words};

use super::{ANNE, JACK, Lesson, YOU};
use crate::Controls;

pub(super) const CUPS: [&[u8]; 3] = [&[1, 2, 4, 4, 6], &[2, 3, 3, 4, 5], &[1, 3, 4, 5, 6]];

/// What the coach says before the first move, a page at a time.
pub(super) const INTRODUCTION: [&str; 2] = [
    msg!(
        "Everyone rolls five dice under a cup. Yours are at the bottom, and only you can see them. \
     You win by being the last player with any dice left."
    ),
    msg!(
        "Players take turns to bid on all 15 dice at once, the hidden ones too. The skull is wild: it \
     counts as any face. So you hold three fours: two real ones and a skull."
    ),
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
        let has_buttons = self.controls == Controls::Buttons;
        match (&self.table.reveal, self.moves) {
            (Some(reveal), _) => {
                let moral = match reveal.outcome.loser {
                    Some(YOU) if reveal.outcome.bidder == YOU => {
                        t!("Too few: your bid was false, and it costs you a die.")
                    }
                    Some(YOU) => {
                        t!("There were enough: the bid was true, so your call costs you a die.")
                    }
                    Some(loser) if loser == reveal.outcome.bidder => {
                        t!("Too few: well called! The bluffer loses a die.")
                    }
                    _ => t!("There were enough, so the caller loses a die."),
                };
                format!(
                    "{moral} {}",
                    t!("Then everyone rolls again. That is the whole game: you are ready to play.")
                )
            }
            (_, 0) => liars_dice_language::text(INTRODUCTION[self.page]).to_owned(),
            (_, 1) => t!(
                "Anne bids {standing}: she claims that at least two of the 15 dice are threes or \
                 skulls. Jack must now bid higher, or call her a liar.",
                standing
            ),
            (_, 2) => format!(
                "{} {}",
                t!("Your turn. You hold three fours yourself, so Jack's bid is true, and you \
                     should raise."),
                match has_buttons {
                    true =>
                        t!("Try some bids, and watch the odds. Four fours is safe. Then press \
                             Bid."),
                    false => t!(
                        "Press ↑ or → to try bids, and watch the odds. Four fours is safe. Enter \
                         bids."
                    ),
                }
            ),
            (_, 3) => t!(
                "You bid {standing}. One hidden die in six is a skull, so one in three counts for \
                 any other face. Now it is Anne's problem.",
                standing
            ),
            (_, 4) => t!(
                "Anne raises to {standing}. Bids only go up, so sooner or later one is a lie.",
                standing
            ),
            (_, 5) => format!(
                "{} {}",
                t!("Nine sixes? You hold two, so Jack needs seven of the other ten dice. Look \
                     at the odds."),
                match has_buttons {
                    true => t!("Press Liar, and confirm, to call him a liar."),
                    false => t!("Press l, then enter, to call him a liar."),
                }
            ),
            _ => t!("A bold raise! Let us see whether Anne believes it.").to_owned(),
        }
    }
}
