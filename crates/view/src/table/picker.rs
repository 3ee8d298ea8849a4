//! Choosing a move step by step, through legal bids only.

use liars_dice_language::{fold, t, unaccented};
use liars_dice_rules::{Bid, Bidding, Move, words};

/// The raise that a player has picked, and the ways to change it.
#[derive(Clone, Debug)]
pub struct Picker {
    bidding: Bidding,
    /// The legal raises, by quantity and then face, or by hand.
    raises: Vec<Move>,
    pick: Option<Move>,
    /// The quantity last asked for, which a change of face keeps if it can.
    wanted: u8,
}

impl Picker {
    pub(crate) fn new(bidding: Bidding) -> Self {
        let mut raises = bidding.raises();
        let pick = raises.first().copied();
        raises.sort_unstable();
        Self { bidding, raises, pick, wanted: 0 }
    }

    /// The bidding that the move will answer.
    pub fn bidding(&self) -> Bidding {
        self.bidding
    }

    /// The raise that is picked; `None` when no raise is left.
    pub fn pick(&self) -> Option<Move> {
        self.pick
    }

    /// Every legal raise, from the lowest.
    pub fn raises(&self) -> &[Move] {
        &self.raises
    }

    /// The legal bids on `face`, from the lowest.
    pub fn on(&self, face: u8) -> impl DoubleEndedIterator<Item = Bid> {
        self.raises.iter().filter_map(move |mv| match *mv {
            Move::Bid(bid) if bid.face == face => Some(bid),
            _ => None,
        })
    }

    /// Picks `raise`, if it is a legal one.
    pub fn select(&mut self, raise: Move) {
        if self.raises.contains(&raise) {
            self.pick = Some(raise);
            if let Move::Bid(bid) = raise {
                self.wanted = bid.quantity;
            }
        }
    }

    /// Picks the lowest legal bid on `face` that keeps the quantity asked for, or else the highest.
    pub fn select_face(&mut self, face: u8) {
        let bid = self.keeping_quantity(face).or(self.on(face).next_back());
        self.pick = bid.map(Move::Bid).or(self.pick);
    }

    /// Picks one more of the same face, or one fewer. In `common-hand` it steps through the hands.
    pub fn step_quantity(&mut self, up: bool) {
        let next = match self.pick {
            Some(Move::Bid(bid)) => self.neighbour(self.on(bid.face).map(Move::Bid), up),
            _ => self.neighbour(self.raises.iter().copied(), up),
        };
        if let Some(Move::Bid(bid)) = next {
            self.wanted = bid.quantity;
        }
        self.pick = next.or(self.pick);
    }

    /// Picks the next face that can be bid on, or the one before, wrapping round.
    pub fn step_face(&mut self, up: bool) {
        let Some(Move::Bid(bid)) = self.pick else { return self.step_quantity(up) };
        let mut faces = (1..6).map(|n| (bid.face - 1 + if up { n } else { 6 - n }) % 6 + 1);
        self.pick = faces.find_map(|face| self.keeping_quantity(face)).map(Move::Bid).or(self.pick);
    }

    fn keeping_quantity(&self, face: u8) -> Option<Bid> {
        self.on(face).find(|bid| bid.quantity >= self.wanted)
    }

    fn neighbour(
        &self,
        mut rising: impl DoubleEndedIterator<Item = Move>,
        up: bool,
    ) -> Option<Move> {
        match up {
            true => rising.find(|&mv| Some(mv) > self.pick),
            false => rising.rfind(|&mv| Some(mv) < self.pick),
        }
    }

    /// The move that Enter would make with `typed` on the line, or why it would make none. A
    /// challenge is never picked, only typed, so it takes two keys at the least.
    pub fn resolve(&self, typed: &str) -> Result<Move, String> {
        let (typed, advice) = (typed.trim().to_lowercase(), || self.bidding.advice());
        if typed.is_empty() {
            let none_left = t!("No raise is left: press l, then enter, to call liar.");
            return self.pick.ok_or_else(|| none_left.to_owned());
        }
        let start = String::from_iter(typed.chars().map(unaccented));
        let begun = |&call: &Move| {
            [call.to_string(), fold(&words::written(call))]
                .iter()
                .any(|name| name.starts_with(&start))
        };
        let challenge = [Move::Liar, Move::Exact].into_iter().find(begun);
        let mv = challenge.map_or_else(|| typed.parse(), Ok).map_err(|_| {
            let example = words::written(self.pick.unwrap_or(Move::Liar));
            t!(
                "That is not a move: use the arrows, or type one such as {example}. {advice}",
                example,
                advice = advice()
            )
        })?;
        match self.bidding.check(mv) {
            Ok(()) => Ok(mv),
            Err(why) => Err(t!(
                "You cannot play {mv}: {why}. {advice}",
                mv = words::written(mv),
                advice = advice(),
                why
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use liars_dice_rules::{RuleSet, Rules, Seat};

    use super::*;

    /// Every pick that some run of arrows leads to.
    fn reachable(bidding: Bidding) -> BTreeSet<Move> {
        let mut picker = Picker::new(bidding);
        let steps = [Picker::step_quantity, Picker::step_face];
        let (mut seen, mut todo) = (BTreeSet::new(), vec![(picker.pick, 0)]);
        while let Some(state) = todo.pop() {
            if seen.insert(state) {
                for (step, up) in steps.into_iter().flat_map(|step| [(step, true), (step, false)]) {
                    (picker.pick, picker.wanted) = state;
                    step(&mut picker, up);
                    todo.push((picker.pick, picker.wanted));
                }
            }
        }
        seen.into_iter().filter_map(|(pick, _)| pick).collect()
    }

    #[test]
    fn the_arrows_reach_every_legal_raise_and_nothing_else() {
        for &set in RuleSet::KNOWN {
            let dice: &[u8] = if set == RuleSet::CommonHand { &[5, 5] } else { &[1, 3, 4] };
            for special in [false, set.has_special_rounds()] {
                let opening = Bidding::new(Rules::new(set), dice, Seat(0), special).unwrap();
                let after = opening.raises().into_iter().map(|mv| opening.play(mv).unwrap());
                for bidding in after.chain([opening]) {
                    let legal = bidding.raises().into_iter().collect();
                    assert_eq!(reachable(bidding), legal, "{bidding:?}");
                }
            }
        }
    }

    #[test]
    fn enter_alone_never_challenges() {
        let opening = Bidding::new(Rules::new(RuleSet::Classic), &[1, 1], Seat(0), false).unwrap();
        let picker = Picker::new(opening.play(Move::bid(2, 6)).unwrap());
        assert!(picker.resolve("").is_err());
        assert_eq!(picker.resolve("L"), Ok(Move::Liar));
    }
}
