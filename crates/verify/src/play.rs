//! How each player bid, challenged and rolled.

use std::sync::Arc;

use liars_dice_protocol::round::Showdown;
use liars_dice_rules::{Bidding, Move};
use serde::{Deserialize, Serialize};

/// What a player did in rounds whose cups were opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Play {
    /// Bids made.
    pub bids: u32,
    /// Those that the cups did not bear out.
    pub bluffs: u32,
    /// Challenges made, `exact` among them.
    pub challenges: u32,
    /// Those that were right.
    pub challenges_won: u32,
    /// How often each face came up, from 1 to 6.
    pub faces: [u32; 6],
}

impl Play {
    /// The play of each of a game's `seats` in its `showdowns`.
    pub fn of<'a>(seats: usize, showdowns: impl Iterator<Item = &'a Arc<Showdown>>) -> Vec<Self> {
        let mut plays = vec![Self::default(); seats];
        for showdown in showdowns {
            for (bidding, mv) in showdown.turns() {
                let (play, good) = (&mut plays[bidding.turn()], was_good(showdown, &bidding, mv));
                if mv.is_challenge() {
                    play.challenges += 1;
                    play.challenges_won += u32::from(good);
                } else {
                    play.bids += 1;
                    play.bluffs += u32::from(!good);
                }
            }
            for (play, cup) in plays.iter_mut().zip(&showdown.cups) {
                cup.iter().for_each(|&face| play.faces[usize::from(face) - 1] += 1);
            }
        }
        plays
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.bids += other.bids;
        self.bluffs += other.bluffs;
        self.challenges += other.challenges;
        self.challenges_won += other.challenges_won;
        self.faces.iter_mut().zip(other.faces).for_each(|(count, more)| *count += more);
    }
}

/// Whether a bid made at `bidding` in this showdown was true, or its challenge right.
pub(crate) fn was_good(showdown: &Showdown, bidding: &Bidding, mv: Move) -> bool {
    if mv.is_challenge() {
        showdown.outcome.loser != Some(bidding.turn())
    } else {
        bidding.holds(&showdown.cups, bidding.turn(), mv)
    }
}
