//! The rules, through their public interface.

mod games;
mod house;
mod notation;
mod positions;
mod properties;

use liars_dice_rules::{Bidding, Move};

/// The bidding after some moves, written with spaces between them.
fn after(opening: Bidding, moves: &str) -> Bidding {
    let moves = moves.split_whitespace().map(|mv| mv.parse::<Move>().unwrap());
    moves.fold(opening, |bidding, mv| bidding.play(mv).unwrap())
}
