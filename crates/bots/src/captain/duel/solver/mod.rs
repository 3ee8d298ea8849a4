//! Discounted counterfactual regret minimisation over the next few bids, for all cups at once.
//!
//! The opponent is two players in one. Part of it has the usual habits and never changes, and the
//! rest is a learner who will punish any fault. Playing well against both is a restricted Nash
//! response. The tree starts shallow, and grows along the lines that are played most.

mod growth;
mod walk;

use liars_dice_rules::{Move, Seat};

use super::{
    habitual::Habitual,
    ladder::{Ladder, Rung, Stakes},
    side::{ByCount, Raise, rival},
};

/// What is known of the cups where solving starts. The opponent's two parts together weigh 1.
pub(super) struct Ranges {
    pub own: Vec<f32>,
    pub learner: Vec<f32>,
    pub habitual: Habitual,
}

/// One history, with the moves that are tried after it.
pub(super) struct Fork<'a> {
    pub rung: &'a Rung,
    pub branches: Vec<Branch<'a>>,
    /// By branch and then by cup.
    regrets: Vec<f32>,
    /// By cup, what turns its regrets into shares of its play.
    scales: Vec<f32>,
    /// The weights with which the opponent's habitual part comes here.
    pub habitual: Habitual,
    /// Kept only for the captain's next decision.
    pub average: Option<Average>,
}

/// Sums over the iterations, weighted so that the weights come to 1.
pub(super) struct Average {
    /// By branch and then by cup, the share of play.
    pub shares: Vec<f32>,
    /// By branch and then by cup, the winnings, scaled by the opponent's weight here.
    pub winnings: Vec<f32>,
    /// The weights with which the opponent's learning part comes here.
    pub learner: Vec<f32>,
}

pub(super) struct Branch<'a> {
    pub mv: Move,
    raise: Option<&'a Raise>,
    /// The face that decides the stakes, for as long as nothing follows.
    face: usize,
    stakes: &'a Stakes,
    pub next: Option<Fork<'a>>,
    /// The weight of the habitual part along this branch, by its count of the face.
    habitual: ByCount,
    /// Whether any cup makes the move at present.
    is_played: bool,
    /// The mover's weight along this branch, in recent iterations.
    traffic: f32,
}

pub(super) struct Solver<'a> {
    ladder: &'a Ladder,
    captain: Seat,
    /// Whose regrets are being updated.
    seat: Seat,
    weight: f32,
    discount: f32,
    /// Whether this iteration also tries the moves that no cup makes.
    is_thorough: bool,
}

/// A larger tree is worth more than further iterations.
const ITERATIONS: usize = 25;

/// Once in this many iterations every move is tried, and the tree grows.
const PAUSE: usize = 3;

/// By this iteration the tree has its size. Earlier ones do not count towards the average.
const SETTLED: usize = 5 * PAUSE;

/// A line that is played less often than this is never extended.
const RARE: f32 = 1e-4;

/// The regret that a cup with none is given for its first move, so that it has one to make.
const IDLE: f32 = 1e-12;

/// No line is longer than this, which bounds the scratch space.
const DEPTH: usize = 16;

impl<'a> Solver<'a> {
    /// Solves from `rung`, with a tree of about `size` branches.
    pub fn solve(
        ladder: &'a Ladder,
        captain: Seat,
        rung: &'a Rung,
        ranges: &Ranges,
        size: usize,
    ) -> Fork<'a> {
        let mut solver =
            Self { ladder, captain, seat: captain, weight: 0.0, discount: 0.0, is_thorough: true };
        let mut root = solver.fork(rung, ranges.habitual.clone(), true);
        let mut branches = root.branches.len();
        if rung.bidding.turn() != captain {
            for branch in &mut root.branches {
                branches += solver.extend(rung, &root.habitual, branch, true);
            }
        }
        let lanes = ranges.own.len().max(ranges.learner.len());
        let mut scratch = vec![0.0; lanes * (2 * DEPTH + 5)];
        let weight = |iteration: usize| iteration.saturating_sub(SETTLED - 1) as f32;
        let weights: f32 = (1..=ITERATIONS).map(weight).sum();
        for iteration in 1..=ITERATIONS {
            let t = iteration as f32;
            solver.is_thorough = iteration % PAUSE == 0;
            solver.weight = weight(iteration) / weights;
            solver.discount = 1.0 - 1.0 / (1.0 + t * t.sqrt());
            for (seat, other) in [(rival(captain), &ranges.own), (captain, &ranges.learner)] {
                solver.seat = seat;
                let (values, scratch) = scratch.split_at_mut(ladder.sides[seat].fair.len());
                solver.walk(&mut root, other, values, scratch);
            }
            if iteration % PAUSE == 0 && iteration < SETTLED {
                let (target, mut least) = (size * iteration / (SETTLED - PAUSE), 0.05);
                while branches < target && least > RARE {
                    let mut room = target - branches;
                    branches += solver.grow(&mut root, [1.0; 2], least, &mut room, DEPTH);
                    least /= 1.5;
                }
            }
        }
        root
    }
}
