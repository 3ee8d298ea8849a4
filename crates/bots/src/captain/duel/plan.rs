//! What one run of the solver decides: the captain's answer to each bid that might come next.

use std::sync::Arc;

use liars_dice_rules::{Bid, Bidding, Move, RuleSet, Seat};

use super::{
    habitual::Habitual,
    ladder::{self, BLUFFS, Ladder, Rung, Stakes},
    side::{self, rival},
    solver::{Fork, Ranges, Solver},
};
use crate::{
    captain::{spot, trust::Stance},
    policy::{Policy, weighted},
};

/// The work of one pass over the largest tree, in cups times branches. It sets the time for a move.
const WORK: usize = 600_000;

/// What a branch costs besides its cups, in the same measure.
const OVERHEAD: usize = 70;

/// However the bidding has looked, the opponent's habitual part weighs no more than this.
const SUREST: f32 = 0.9;

/// The share of its learning part that may hold any cup, whatever it has bid.
const UNREAD: f32 = 0.05;

/// A move that a cup makes less often than this is the solver's noise.
const NOISE: f32 = 0.02;

pub(super) struct Plan {
    ladder: Arc<Ladder>,
    captain: Seat,
    /// The chance of each of the captain's cups, to an opponent who knows its policy.
    own: Vec<f32>,
    decisions: Vec<Decision>,
}

/// The captain's turn in one position, for every cup.
struct Decision {
    bidding: Bidding,
    moves: Vec<Move>,
    /// By move and then by cup: the share of play in 255ths, and the winnings in 127ths.
    outcomes: Vec<(u8, i8)>,
    /// The weights of the opponent's cups, in its two parts. Together they come to 1.
    learner: Vec<f32>,
    habitual: Habitual,
}

/// The weight of the opponent's habitual part before any bid. More wins more from simple players,
/// and loses more to one who knows the policy.
fn hope(opening: &Bidding, stance: Stance) -> f32 {
    match (stance, opening.total_dice()) {
        (Stance::Wary, _) => 0.1,
        // With few dice there is little to win by reading a player.
        (_, ..=4) => 0.6,
        // With many the tree is shallower, which is a risk of its own.
        (_, 10..) => 0.7,
        // Where the face may drop, a player has more ways to probe.
        _ if opening.rules().set == RuleSet::Perudo => 0.78,
        _ => 0.81,
    }
}

impl Plan {
    /// The plan for the captain's first turn.
    pub fn first(opening: &Bidding, captain: Seat, stance: Stance) -> Self {
        let (ladder, hope) = (Arc::new(Ladder::new(opening)), hope(opening, stance));
        let theirs = &ladder.sides[rival(captain)];
        let ranges = Ranges {
            own: ladder.sides[captain].fair.clone(),
            learner: scaled(&theirs.fair, 1.0 - hope),
            habitual: Habitual::new(theirs, opening.aces_wild()).scaled(hope),
        };
        Self::solve(ladder, captain, opening, ranges, WORK)
    }

    /// The plan for the captain's next turn, once it has made `bid` as move number `made`.
    pub fn after(&self, decision: usize, bid: Bid, made: usize) -> Option<Self> {
        let decision = &self.decisions[decision];
        let next = decision.bidding.play(Move::Bid(bid)).ok()?;
        // A review asks about bids that the captain would never make. Those are taken as meant.
        let comfort = side::comfort(&next, self.captain, bid);
        let held = self.ladder.sides[self.captain].held(spot::face(bid));
        let own = self.own.iter().zip(held).enumerate().map(|(cup, (weight, held))| {
            let share = decision.outcome(cup, Move::Bid(bid)).map_or(0, |(share, _)| share);
            weight * (f32::from(share) + 0.01 * (comfort[held] + BLUFFS))
        });
        let hope = total(&decision.habitual.weights()).min(SUREST);
        let mut learner = scaled(&decision.learner, 1.0 - UNREAD);
        for (weight, fair) in learner.iter_mut().zip(&self.ladder.sides[rival(self.captain)].fair) {
            *weight = (*weight + UNREAD * fair) * (1.0 - hope);
        }
        let own = scaled(&own.collect::<Vec<_>>(), 1.0);
        let ranges = Ranges { own, learner, habitual: decision.habitual.scaled(hope) };
        // Fewer bids are left later on, and one question may need all of a round's plans.
        let work = WORK / (2 * made).min(8);
        Some(Self::solve(Arc::clone(&self.ladder), self.captain, &next, ranges, work))
    }

    fn solve(
        ladder: Arc<Ladder>,
        captain: Seat,
        from: &Bidding,
        ranges: Ranges,
        work: usize,
    ) -> Self {
        let size = work / (ranges.own.len().midpoint(ranges.learner.len()) + OVERHEAD);
        let root = Solver::solve(&ladder, captain, ladder.rung(from), &ranges, size);
        let replies = root.branches.iter().filter_map(|branch| branch.next.as_ref());
        let decisions = replies.chain([&root]).filter_map(Decision::new).collect();
        Self { ladder, captain, own: ranges.own, decisions }
    }

    /// Which of its decisions is for `bidding`. `None` if the last bid was too wild to plan for.
    pub fn decision(&self, bidding: &Bidding) -> Option<usize> {
        self.decisions.iter().position(|decision| decision.bidding == *bidding)
    }

    pub fn policy(&self, decision: usize, cup: usize) -> Policy {
        let shares =
            self.decisions[decision].outcomes(cup).map(|(mv, (share, _))| (mv, share.into()));
        weighted(shares.collect())
    }

    /// The chance of winning the round after `mv`. For a move that the solver did not try, it is the
    /// ladder's estimate.
    pub fn win(&self, decision: usize, cup: usize, mv: Move) -> f64 {
        match self.decisions[decision].outcome(cup, mv) {
            Some((_, winnings)) if mv != Move::Liar => (f64::from(winnings) / 127.0).midpoint(1.0),
            Some(_) => self.truth(decision, cup, mv),
            None => self.chance(decision, cup, mv, |rung| &rung.outlook),
        }
    }

    /// The chance that a bid is true or a challenge right.
    pub fn truth(&self, decision: usize, cup: usize, mv: Move) -> f64 {
        self.chance(decision, cup, mv, |rung| &rung.showdown)
    }

    /// The chance of winning by the `stakes` of the bid that stands once `mv` is made.
    fn chance(&self, decision: usize, cup: usize, mv: Move, stakes: fn(&Rung) -> &Stakes) -> f64 {
        let Decision { bidding, learner, habitual, .. } = &self.decisions[decision];
        let rung = match mv {
            Move::Bid(bid) => self.ladder.above(bidding, bid),
            _ => self.ladder.rung(bidding),
        };
        let held = self.ladder.sides[self.captain].held(rung.face).nth(cup).unwrap_or(0);
        let pays = |weights: &[f32]| {
            let theirs = self.ladder.sides[rival(self.captain)].by_count(rung.face, weights);
            ladder::pays(stakes(rung), self.captain, &theirs)[held]
        };
        let chance = f64::from(pays(learner) + pays(&habitual.weights())).midpoint(1.0);
        // The error of the sums must not make a certainty look like a near one.
        (chance * 1e4).round().abs() / 1e4
    }

    /// About how much memory it holds, with the ladder if no earlier plan shares that.
    pub fn bytes(&self) -> usize {
        let decisions =
            self.decisions.iter().map(|it| 300 + 2 * it.outcomes.len() + 16 * it.learner.len());
        let is_first = self.own == self.ladder.sides[self.captain].fair;
        decisions.sum::<usize>() + if is_first { self.ladder.bytes() } else { 0 }
    }
}

impl Decision {
    fn new(fork: &Fork) -> Option<Self> {
        let average = fork.average.as_ref()?;
        let (learner, habitual) = (total(&average.learner), total(&fork.habitual.weights()));
        let both = learner + habitual;
        let outcomes = average.shares.iter().zip(&average.winnings).map(|(&share, winnings)| {
            let share = if share < NOISE { 0.0 } else { share * 255.0 };
            (share.round() as u8, (winnings / both * 127.0).round() as i8)
        });
        Some(Self {
            bidding: fork.rung.bidding,
            moves: fork.branches.iter().map(|branch| branch.mv).collect(),
            outcomes: outcomes.collect(),
            learner: scaled(&average.learner, learner / both),
            habitual: fork.habitual.scaled(habitual / both),
        })
    }

    fn outcomes(&self, cup: usize) -> impl Iterator<Item = (Move, (u8, i8))> {
        let lanes = self.outcomes.len() / self.moves.len();
        self.moves.iter().copied().zip(self.outcomes[cup..].iter().step_by(lanes).copied())
    }

    fn outcome(&self, cup: usize, mv: Move) -> Option<(u8, i8)> {
        self.outcomes(cup).find(|&(it, _)| it == mv).map(|(_, outcome)| outcome)
    }
}

fn total(weights: &[f32]) -> f32 {
    weights.iter().sum()
}

/// The same weights, made to come to `sum`.
fn scaled(weights: &[f32], sum: f32) -> Vec<f32> {
    let scale = sum / total(weights).max(f32::MIN_POSITIVE);
    weights.iter().map(|weight| weight * scale).collect()
}
