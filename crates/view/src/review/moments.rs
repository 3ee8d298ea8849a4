//! The costliest moments of a game, in a sentence each.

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
        let found = decision.assessment();
        let better = match found.best {
            Move::Bid(_) => format!("bidding {}", self.spoken(found.best)),
            Move::Call(_) => format!("calling {}", self.spoken(found.best)),
            best if decision.mv.is_challenge() => format!("calling {best}"),
            best => format!("calling {best} on {}", self.standing(decision)),
        };
        format!(
            "In round {}, holding {}, {} {}; {better} would have lifted {} chance of winning the \
             round from {} to {}.",
            decision.round,
            self.cup(decision),
            self.speech.whom(decision.seat),
            self.deed(decision),
            self.their(decision.seat),
            percent(found.win),
            percent((found.win + found.cost).min(1.0)),
        )
    }

    /// What the player did, and what was wrong with it.
    fn deed(&self, decision: &Decision) -> String {
        let (found, their) = (decision.assessment(), self.their(decision.seat));
        let likely = |chance: f64, what| {
            let only = if (0.01..0.35).contains(&chance) { "only " } else { "" };
            let is_telling = (found.read - found.chance).abs() >= TELLING;
            let source = if is_telling { "the bidding made" } else { "was" };
            let chance = percent(chance).replace('<', "under ").replace('>', "over ");
            format!("which {source} {only}{chance} likely to be {what}")
        };
        let own_cup_only = decision.sight.bidding().own_cup_only();
        let (what, flaw) = match decision.mv {
            Move::Liar | Move::Exact => {
                let flaw = match decision.mv {
                    Move::Liar if found.chance == 0.0 => format!("which {their} own cup made true"),
                    Move::Liar => likely(1.0 - found.read, "true"),
                    _ if found.chance == 0.0 => format!("which {their} own cup ruled out"),
                    _ => likely(found.read, "just right"),
                };
                (format!("called {} on {}", decision.mv, self.standing(decision)), flaw)
            }
            mv => {
                let flaw = match found.read {
                    0.0 if own_cup_only => "which was a bluff".to_owned(),
                    0.0 => "which could not be true".to_owned(),
                    read @ 0.7.. if found.win < read => "which was safe but easy to raise".into(),
                    read => likely(read, "true"),
                };
                let verb = if matches!(mv, Move::Call(_)) { "called" } else { "bid" };
                (format!("{verb} {}", self.spoken(mv)), flaw)
            }
        };
        format!("{what}, {flaw}")
    }

    /// The bid that the player faced: "Bob's four fives".
    fn standing(&self, decision: &Decision) -> String {
        let whose = |(bidder, bid)| match self.speech.is_you(bidder) {
            true => format!("your {}", self.spoken(bid)),
            false => format!("{} {}", self.speech.whose(bidder), self.spoken(bid)),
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

    fn their(&self, seat: Seat) -> &'static str {
        if self.speech.is_you(seat) { "your" } else { "their" }
    }

    fn spoken(&self, mv: Move) -> String {
        words::spoken(self.rules, mv)
    }
}
