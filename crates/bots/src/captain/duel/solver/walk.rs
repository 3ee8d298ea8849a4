//! One pass over the tree, which updates one seat's regrets.

use std::array;

use super::{Branch, Fork, IDLE, Solver};
use crate::captain::duel::{
    ladder::{BLUFFS, pays},
    side::{ByCount, rival},
};

/// How often the opponent makes each next bid by mistake, so that the captain learns an answer.
const SLIP: f32 = 0.003;

impl Solver<'_> {
    /// Sets `values` to what each of the seat's cups wins from `fork`, given the `weights` with which
    /// the other seat's cups come here, and updates the seat's regrets on the way.
    pub(super) fn walk(
        &self,
        fork: &mut Fork,
        weights: &[f32],
        values: &mut [f32],
        scratch: &mut [f32],
    ) {
        values.fill(0.0);
        if fork.rung.bidding.turn() == self.seat {
            self.choose(fork, weights, values, scratch);
        } else {
            self.await_other(fork, weights, values, scratch);
        }
    }

    fn choose(&self, fork: &mut Fork, weights: &[f32], values: &mut [f32], scratch: &mut [f32]) {
        let (own, other) = (&self.ladder.sides[self.seat], &self.ladder.sides[rival(self.seat)]);
        let lanes = values.len();
        let (gains, scratch) = scratch.split_at_mut(lanes);
        let mut by_count = [None; 6];
        let regrets = fork.regrets.chunks_exact_mut(lanes);
        for (place, (branch, regrets)) in fork.branches.iter_mut().zip(regrets).enumerate() {
            if !(branch.is_played || self.is_thorough || fork.average.is_some()) {
                continue;
            } else if let Some(next) = &mut branch.next {
                self.walk(next, weights, gains, scratch);
            } else {
                let theirs = by_count[branch.face]
                    .get_or_insert_with(|| other.by_count(branch.face, weights));
                let pays = self.pays(branch, theirs);
                gains.iter_mut().zip(own.held(branch.face)).for_each(|(it, held)| *it = pays[held]);
            }
            if let Some(average) = &mut fork.average {
                add(&mut average.winnings[place * lanes..], gains, self.weight);
                let shares = regrets.iter().zip(&fork.scales);
                for (sum, (regret, scale)) in average.shares[place * lanes..].iter_mut().zip(shares)
                {
                    *sum += self.weight * regret * scale;
                }
            }
            for ((value, regret), gain) in values.iter_mut().zip(regrets).zip(&*gains) {
                *value += *regret * gain;
                *regret = *regret * self.discount + gain;
            }
        }
        if let Some(average) = &mut fork.average {
            add(&mut average.learner, weights, self.weight);
        }
        values.iter_mut().zip(&fork.scales).for_each(|(value, scale)| *value *= scale);

        // Regret matching: each cup plays a move in proportion to its regret for it.
        let totals = &mut fork.scales[..lanes];
        totals.fill(0.0);
        for (branch, regrets) in fork.branches.iter_mut().zip(fork.regrets.chunks_exact_mut(lanes))
        {
            if !(branch.is_played || self.is_thorough || fork.average.is_some()) {
                continue;
            }
            let mut any = 0;
            for ((regret, total), value) in regrets.iter_mut().zip(&mut *totals).zip(&*values) {
                *regret = if *regret - value > IDLE { *regret - value } else { 0.0 };
                *total += *regret;
                any |= regret.to_bits();
            }
            branch.is_played = any != 0;
        }
        fork.branches[0].is_played = true;
        for (total, first) in totals.iter_mut().zip(&mut fork.regrets) {
            let idle = if *total == 0.0 { IDLE } else { 0.0 };
            (*first, *total) = (*first + idle, (*total + idle).recip());
        }
    }

    fn await_other(
        &self,
        fork: &mut Fork,
        weights: &[f32],
        values: &mut [f32],
        scratch: &mut [f32],
    ) {
        let (own, other) = (&self.ladder.sides[self.seat], &self.ladder.sides[rival(self.seat)]);
        let (onward, scratch) = scratch.split_at_mut(weights.len());
        let (gains, scratch) = scratch.split_at_mut(values.len());
        let mut by_face = [[0.0; 8]; 6];
        let regrets = fork.regrets.chunks_exact(weights.len());
        for (branch, regrets) in fork.branches.iter_mut().zip(regrets) {
            let is_near = branch.next.as_ref().is_some_and(|next| next.average.is_some());
            let mut theirs = [0.0; 8];
            if branch.is_played || is_near {
                let shares = regrets.iter().zip(&fork.scales);
                for ((it, weight), (regret, scale)) in onward.iter_mut().zip(weights).zip(shares) {
                    *it = weight * (regret * scale);
                }
                if let (true, Some(raise)) = (is_near, branch.raise) {
                    let cups = weights.iter().zip(other.held(branch.face));
                    for (it, (weight, held)) in onward.iter_mut().zip(cups) {
                        *it += weight * SLIP * (raise.comfort[held] + BLUFFS);
                    }
                }
                theirs = other.by_count(branch.face, onward);
            } else if branch.next.is_some() {
                onward.fill(0.0);
            }
            let traffic: f32 = self.with_habitual(branch, &theirs).iter().sum();
            branch.traffic += (traffic - branch.traffic) * 0.3;
            match &mut branch.next {
                _ if traffic == 0.0 => {}
                Some(next) => {
                    self.walk(next, onward, gains, scratch);
                    add(values, gains, 1.0);
                }
                None => add(&mut by_face[branch.face], &self.pays(branch, &theirs), 1.0),
            }
        }
        for (face, pays) in by_face.iter().enumerate().filter(|(_, pays)| **pays != [0.0; 8]) {
            values.iter_mut().zip(own.held(face)).for_each(|(value, held)| *value += pays[held]);
        }
    }

    /// The other seat's whole weight along `branch`: the captain also meets the habitual part.
    fn with_habitual(&self, branch: &Branch, theirs: &ByCount) -> ByCount {
        let meets = f32::from(self.seat == self.captain);
        array::from_fn(|count| theirs[count] + meets * branch.habitual[count])
    }

    fn pays(&self, branch: &Branch, theirs: &ByCount) -> ByCount {
        pays(branch.stakes, self.seat, &self.with_habitual(branch, theirs))
    }
}

fn add(sums: &mut [f32], terms: &[f32], weight: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += weight * term);
}
