//! Distributions over moves.

use liars_dice_rules::Move;
use rand::{Rng, RngExt};

/// Moves, each with its probability.
pub(crate) type Policy = Vec<(Move, f64)>;

/// Below this share of the likeliest move, a move is dropped: it would only look like a blunder.
const NEGLIGIBLE: f64 = 1e-3;

/// Turns weights into probabilities.
pub(crate) fn weighted(mut weights: Policy) -> Policy {
    let most = weights.iter().map(|&(_, w)| w).fold(0.0, f64::max);
    debug_assert!(most > 0.0 || weights.is_empty(), "some weight is positive");
    weights.retain(|&(_, weight)| weight > most * NEGLIGIBLE);
    let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
    for (_, weight) in &mut weights {
        *weight /= total;
    }
    weights
}

/// Favours the moves of highest value: one that is worse by `spread` is e times less likely.
pub(crate) fn favouring(mut values: Policy, spread: f64) -> Policy {
    let best = values.iter().map(|&(_, v)| v).fold(f64::MIN, f64::max);
    for (_, value) in &mut values {
        *value = libm::exp((*value - best) / spread);
    }
    weighted(values)
}

/// The move with the largest share, and the first of equals.
pub(crate) fn likeliest(policy: &[(Move, f64)]) -> Move {
    let top = policy.iter().rev().max_by(|(_, one), (_, other)| one.total_cmp(other));
    top.map_or(Move::Liar, |&(mv, _)| mv)
}

/// Draws one move.
pub(crate) fn draw(policy: &[(Move, f64)], rng: &mut impl Rng) -> Move {
    let mut left: f64 = rng.random();
    let drawn = policy.iter().find(|(_, share)| {
        left -= share;
        left < 0.0
    });
    // Rounding can leave the shares a hair short of one.
    drawn.or(policy.last()).map_or(Move::Liar, |&(mv, _)| mv)
}
