//! What `captain` makes of a move that someone else played, for a review.

use liars_dice_rules::Move;

use super::{Captain, duel, search};
use crate::{
    Sight,
    policy::{Policy, likeliest},
};

/// One turn, as a captain that has seen no earlier round weighs it.
pub(crate) struct Appraisal {
    /// What it would do.
    pub policy: Policy,
    /// The chance of not losing the round after the move that was played.
    pub win: f64,
    /// The same after the likeliest move of `policy`.
    pub best_win: f64,
    /// The chance that the move played is true or right, once the bids are read.
    pub read: f64,
}

/// Weighs `played`, which may be any legal move, in a round that is bid in faces.
pub(crate) fn appraise(sight: &Sight, played: Move) -> Appraisal {
    let captain = Captain::default();
    if let Some(solved) = duel::solve(sight, captain.stance(sight)) {
        let policy = solved.policy();
        let [win, best_win] = [played, likeliest(&policy)].map(|mv| solved.win(mv));
        return Appraisal { policy, win, best_win, read: solved.truth(played) };
    }
    let policy = captain.policy(sight);
    let wins = search::wins(sight, &captain.habits, &[played, likeliest(&policy)]);
    let read = search::truth(sight, &captain.habits, played);
    Appraisal { policy, win: wins[0], best_win: wins[1], read }
}
