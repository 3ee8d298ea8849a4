//! Which moves the tree holds, and where it grows.

use liars_dice_rules::Move;

use super::{Average, Branch, DEPTH, Fork, IDLE, Solver};
use crate::captain::duel::{
    habitual::Habitual,
    ladder::Rung,
    side::{Raise, rival},
};

/// The captain needs an answer to whatever comes next, so the tree grows under each next bid as if
/// it were made this much more often.
const READINESS: f32 = 0.04;

/// With wild aces, the captain makes no bid that fair dice make likelier than this, unless a player
/// has one die. Such bids are many, so they would spread the tree thin, and they gain little.
const TRIFLING: f32 = 0.8;

impl<'a> Solver<'a> {
    /// A new fork, at which every cup makes the first move. `is_near` is for those up to the
    /// captain's next decision, where more moves are tried.
    pub(super) fn fork(&self, rung: &'a Rung, habitual: Habitual, is_near: bool) -> Fork<'a> {
        let (mover, sides) = (rung.bidding.turn(), &self.ladder.sides);
        let is_captain = mover == self.captain;
        let is_brisk = is_captain && rung.bidding.aces_wild() && !rung.bidding.dice().contains(&1);
        let mut faces_tried = [false; 6];
        let is_tried = |raise: &&Raise| {
            if is_brisk && raise.chance > TRIFLING {
                return false;
            }
            let is_lowest =
                !std::mem::replace(&mut faces_tried[usize::from(raise.bid.face - 1)], true);
            // Besides the lowest on each face, a bid is tried if someone might well make it.
            match (is_captain, is_near) {
                (false, true) => is_lowest || raise.chance > 0.03,
                (true, true) => is_lowest || raise.backing > 0.05,
                (_, false) => is_lowest && raise.chance > 0.01 || raise.backing > 0.2,
            }
        };
        let challenge = rung.bidding.standing().map(|_| None);
        let moves = challenge.into_iter().chain(rung.raises.iter().filter(is_tried).map(Some));
        let weights = habitual.weights();
        let branch = |raise: Option<&'a Raise>| {
            let (mv, face, stakes) = match raise {
                None => (Move::Liar, rung.face, &rung.showdown),
                Some(raise) => {
                    let next = self.ladder.above(&rung.bidding, raise.bid);
                    (Move::Bid(raise.bid), next.face, &next.outlook)
                }
            };
            let habitual = match is_captain {
                true => sides[rival(mover)].by_count(face, &weights),
                false => sides[mover]
                    .by_count(face, &self.ladder.usually(rung, raise, &habitual).weights()),
            };
            Branch { mv, raise, face, stakes, next: None, habitual, is_played: true, traffic: 0.0 }
        };
        let branches: Vec<_> = moves.map(branch).collect();
        let lanes = sides[mover].fair.len();
        let mut regrets = vec![0.0; branches.len() * lanes];
        let average = (is_captain && is_near).then(|| Average {
            shares: regrets.clone(),
            winnings: regrets.clone(),
            learner: vec![0.0; weights.len()],
        });
        regrets[..lanes].fill(IDLE);
        Fork { rung, branches, regrets, scales: vec![IDLE.recip(); lanes], habitual, average }
    }

    /// Puts a fork at the end of a raise from `rung`, and returns how many branches that adds.
    pub(super) fn extend(
        &self,
        rung: &Rung,
        habitual: &Habitual,
        branch: &mut Branch<'a>,
        is_near: bool,
    ) -> usize {
        let Some(raise) = branch.raise else { return 0 };
        let habitual = match rung.bidding.turn() == self.captain {
            true => habitual.clone(),
            false => self.ladder.usually(rung, Some(raise), habitual),
        };
        let next = self.fork(self.ladder.above(&rung.bidding, raise.bid), habitual, is_near);
        branch.next.insert(next).branches.len()
    }

    /// Extends the lines that are played with a chance of `least` or more, while there is `room`.
    /// `traffic` is each seat's weight at `fork`.
    pub(super) fn grow(
        &self,
        fork: &mut Fork<'a>,
        traffic: [f32; 2],
        least: f32,
        room: &mut usize,
        depth: usize,
    ) -> usize {
        let (mover, mut added) = (fork.rung.bidding.turn(), 0);
        for branch in &mut fork.branches {
            let mut traffic = traffic;
            let floor = if depth == DEPTH && mover != self.captain { READINESS } else { 0.0 };
            traffic[mover] = traffic[mover].min(branch.traffic + floor);
            if *room == 0 || depth == 0 || traffic[0] * traffic[1] < least {
                continue;
            }
            added += match &mut branch.next {
                Some(next) => self.grow(next, traffic, least, room, depth - 1),
                None => {
                    let added = self.extend(fork.rung, &fork.habitual, branch, false);
                    *room = room.saturating_sub(added);
                    added
                }
            };
        }
        added
    }
}
