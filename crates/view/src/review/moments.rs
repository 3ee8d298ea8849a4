//! The costliest moments of a game, in a sentence each.

use liars_dice_language::{t, tp};
use liars_dice_rules::{
    Hand, Move, RuleSet, Seat,
    words::{self, percent},
};

use super::{Decision, Review, luck::least};

const MOMENTS: usize = 3;

/// A smaller cost would not show in a whole percentage.
const TRIFLING: f64 = 0.01;

/// When reading the bids moves a chance by this much, the sentence says so.
const TELLING: f64 = 0.1;

impl Review {
    pub(super) fn moments(&self, player: Option<Seat>) -> Vec<String> {
        let mut costly: Vec<_> =
            self.decisions(player).filter(|it| it.assessment().cost >= TRIFLING).collect();
        let costliest = std::iter::from_fn(|| {
            let place = least(costly.iter().map(|it| -it.assessment().cost))?;
            Some(self.moment(costly.remove(place)))
        });
        costliest.take(MOMENTS).collect()
    }

    fn moment(&self, decision: &Decision) -> String {
        let (found, who) = (decision.assessment(), self.speech.name(decision.seat));
        let (best, standing) = (self.spoken(found.best), self.standing(decision));
        let better = match found.best {
            Move::Bid(_) => t!("bidding {bid}", bid = best),
            call if !call.is_challenge() || decision.mv.is_challenge() => {
                t!("calling {call}", call = best)
            }
            _ => t!("calling {call} on {standing}", call = best, standing),
        };
        let (round, cup, flaw) = (decision.round, self.cup(decision), self.flaw(decision));
        let made = self.spoken(decision.mv);
        let played = match decision.mv {
            Move::Bid(_) => tp!(
                who,
                "In round {round}, holding {cup}, you bid {bid}, {flaw}",
                "In round {round}, holding {cup}, {name} bid {bid}, {flaw}",
                bid = made,
                round,
                cup,
                flaw
            ),
            Move::Call(_) => tp!(
                who,
                "In round {round}, holding {cup}, you called {hand}, {flaw}",
                "In round {round}, holding {cup}, {name} called {hand}, {flaw}",
                hand = made,
                round,
                cup,
                flaw
            ),
            _ => tp!(
                who,
                "In round {round}, holding {cup}, you called {call} on {standing}, {flaw}",
                "In round {round}, holding {cup}, {name} called {call} on {standing}, {flaw}",
                call = made,
                round,
                cup,
                standing,
                flaw
            ),
        };
        let (from, to) = (percent(found.win), percent((found.win + found.cost).min(1.0)));
        let gain = match who {
            None => t!(
                "{better} would have lifted your chance of winning the round from {from} to {to}.",
                better,
                from,
                to
            ),
            Some(_) => t!(
                "{better} would have lifted their chance of winning the round from {from} to {to}.",
                better,
                from,
                to
            ),
        };
        format!("{played}; {gain}")
    }

    /// What was wrong with the bid that the player made or challenged.
    fn flaw(&self, decision: &Decision) -> String {
        let (found, is_you) = (decision.assessment(), self.speech.is_you(decision.seat));
        let likely = |odds: f64| {
            let chance = match percent(odds) {
                _ if (0.01..0.35).contains(&odds) => t!("only {chance}", chance = percent(odds)),
                shown if shown.starts_with('<') => t!("under 1%").to_owned(),
                shown if shown.starts_with('>') => t!("over 99%").to_owned(),
                shown => shown,
            };
            match ((found.read - found.chance).abs() >= TELLING, decision.mv == Move::Exact) {
                (true, true) => {
                    t!("which the bidding made {chance} likely to be just right", chance)
                }
                (true, false) => t!("which the bidding made {chance} likely to be true", chance),
                (false, true) => t!("which was {chance} likely to be just right", chance),
                (false, false) => t!("which was {chance} likely to be true", chance),
            }
        };
        let flaw = match (decision.mv, found.read) {
            (Move::Liar, read) if found.chance != 0.0 => return likely(1.0 - read),
            (Move::Exact, read) if found.chance != 0.0 => return likely(read),
            (Move::Liar, _) if is_you => t!("which your own cup made true"),
            (Move::Liar, _) => t!("which their own cup made true"),
            (Move::Exact, _) if is_you => t!("which your own cup ruled out"),
            (Move::Exact, _) => t!("which their own cup ruled out"),
            (_, 0.0) if decision.sight.bidding().own_cup_only() => t!("which was a bluff"),
            (_, 0.0) => t!("which could not be true"),
            (_, read @ 0.7..) if found.win < read => t!("which was safe but easy to raise"),
            (_, read) => return likely(read),
        };
        flaw.to_owned()
    }

    /// The bid that the player faced: "Bob's four fives".
    fn standing(&self, decision: &Decision) -> String {
        let whose = |(bidder, bid)| {
            tp!(self.speech.name(bidder), "your {bid}", "{name}'s {bid}", bid = self.spoken(bid))
        };
        decision.sight.bidding().standing().map(whose).unwrap_or_default()
    }

    /// The player's dice: "1 3 3 6".
    pub(super) fn cup(&self, decision: &Decision) -> String {
        let cup = decision.sight.cup();
        match self.rules.set {
            RuleSet::CommonHand => {
                format!("{} ({})", words::spaced(cup), words::hand(Hand::of(cup)))
            }
            _ => words::spaced(cup),
        }
    }

    fn spoken(&self, mv: Move) -> String {
        words::spoken(self.rules, mv)
    }
}
