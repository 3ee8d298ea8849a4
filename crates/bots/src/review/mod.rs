//! Judges a move by what its player could know.
//!
//! [`assess`] takes a [`Sight`], which holds one cup and the round's moves, so neither the other
//! cups nor the way that the round ended can sway it. It draws no random number.
//!
//! ```
//! use liars_dice_bots::{Sight, review::assess};
//! use liars_dice_rules::{Game, Move, Rules};
//!
//! let opening = Game::new(Rules::default(), 3)?.open(0);
//! let sight = Sight::new(opening, &["3x5".parse()?], &[1, 2, 5, 5, 6])?;
//! let doubted = assess(&sight, Move::Liar).expect("liar is legal");
//! assert!(doubted.chance == 0.0 && doubted.cost > 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod hands;

use liars_dice_rules::{Move, RuleSet};

use crate::{
    Sight,
    captain::{self, Appraisal},
    endgame, odds,
    policy::likeliest,
};

/// `captain` varies its play on purpose, so a move that it makes this often is no mistake.
const OFTEN: f64 = 0.1;

/// What one move was worth. Every number is a chance, from 0 to 1.
///
/// To win a round is not to be the one who is wrong when the cups come up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Assessment {
    /// That the bid was true or the challenge right, from the player's own cup alone.
    pub chance: f64,
    /// The same, once the other players' bids are read for what they hold.
    pub read: f64,
    /// The move that `captain` is likeliest to make, before it has seen any reveal.
    pub best: Move,
    /// Of winning the round after the move that was played.
    pub win: f64,
    /// How much likelier `best` was to win the round. It is 0 for `best` itself, for any other move
    /// that `captain` often makes here, and for one that is safer than `best`.
    pub cost: f64,
}

/// Judges `played`, unless it is illegal. It computes, so keep it off an async task.
pub fn assess(sight: &Sight, played: Move) -> Option<Assessment> {
    sight.bidding().check(played).ok()?;
    let Appraisal { policy, win, best_win, read } = match sight.bidding().rules().set {
        RuleSet::CommonHand => hands::appraise(sight, played),
        _ => captain::appraise(sight, played),
    };
    let (best, win) = (likeliest(&policy), tidy(win));
    let is_usual = played == best || policy.iter().any(|&(mv, p)| mv == played && p >= OFTEN);
    let cost = if is_usual { 0.0 } else { tidy(tidy(best_win) - win) };
    Some(Assessment { chance: tidy(chance(sight, played)), read: tidy(read), best, win, cost })
}

/// Whether judging a move here draws on the solved endgames, which WebAssembly has to be given.
pub fn is_endgame(sight: &Sight) -> bool {
    endgame::covers(sight)
}

fn chance(sight: &Sight, mv: Move) -> f64 {
    match (mv, sight.bidding().standing()) {
        (Move::Liar, _) => sight.doubt().unwrap_or(0.0),
        (Move::Exact, Some((bidder, bid))) => {
            odds::chance_exact(sight.bidding(), sight.seat(), sight.cup(), bidder, bid)
        }
        _ => sight.chance(mv),
    }
}

/// Rounds away the error of long sums, which would make a certainty look like a near one.
fn tidy(chance: f64) -> f64 {
    if chance > 0.0 { (chance.min(1.0) * 1e12).round() / 1e12 } else { 0.0 }
}
