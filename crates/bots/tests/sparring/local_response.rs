//! A local best response to a bot over one two-player round, for rounds too large for the exact one.
//!
//! It knows the bot's policy, so it knows exactly how likely each of the bot's cups is. For each
//! raise it asks how every cup would answer, and makes the move that looks best that far ahead. What
//! it wins is what a real strategy wins, and so is never more than an exact best response would.

use std::{
    collections::{BTreeMap, HashMap},
    rc::Rc,
};

use liars_dice_bots::{Bot, Sight, odds};
use liars_dice_rules::{Bid, Bidding, Move, Rules, Seat};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::best_response::rolls;

/// How many estimates make a figure.
const ESTIMATES: u32 = 8;

/// Student's t for a 95% interval from that many.
const STUDENT: f64 = 2.365;

/// Besides the least raise on each face, it tries every bid that fair dice make this likely.
const PLAUSIBLE: f64 = 0.03;

/// What it wins in a round with these `dice`, averaged over both seats, at +1 for a win and -1 for a
/// loss; and half the width of that figure's 95% interval.
///
/// Every pair of cups is played at once. A line of play with a chance below `rare` is followed only
/// now and then, and counts for more when it is, which is the only source of error.
pub fn gain(bot: &Bot, rules: Rules, dice: [u8; 2], rare: f64) -> (f64, f64) {
    let opening = Bidding::new(rules, &dice, Seat(0), false).unwrap();
    let [first, second] = dice.map(|dice| rolls(dice).into_values().collect::<Vec<_>>());
    let [mut opener, mut other] = [0, 1].map(|seat| LocalResponder {
        bot,
        opening,
        cups: rolls(dice[seat]).into_keys().collect(),
        bot_cups: rolls(dice[1 - seat]).into_keys().collect(),
        rare,
        rng: StdRng::seed_from_u64(seat as u64),
        known: HashMap::new(),
    });
    let estimate =
        |_| opener.respond(&[], &first, &second).midpoint(other.await_bot(&[], &second, &first));
    let estimates: Vec<f64> = (0..ESTIMATES).map(estimate).collect();
    let count = f64::from(ESTIMATES);
    let mean = estimates.iter().sum::<f64>() / count;
    let variance =
        estimates.iter().map(|it| (it - mean) * (it - mean)).sum::<f64>() / (count - 1.0);
    (mean, STUDENT * (variance / count).sqrt())
}

/// For each move of the bot, the chance that it holds each cup, comes here and makes that move.
type Answers = BTreeMap<Move, Vec<f64>>;

struct LocalResponder<'a> {
    bot: &'a Bot,
    opening: Bidding,
    cups: Vec<Vec<u8>>,
    bot_cups: Vec<Vec<u8>>,
    rare: f64,
    rng: StdRng,
    known: HashMap<Vec<Move>, Rc<Answers>>,
}

impl LocalResponder<'_> {
    /// The winnings from the bot's turn on. `own` and `theirs` weigh the two players' cups.
    fn await_bot(&mut self, moves: &[Move], own: &[f64], theirs: &[f64]) -> f64 {
        let answers = self.answers(moves, theirs);
        let winnings = answers.iter().map(|(&mv, theirs)| match (mv, moves.last()) {
            (Move::Liar, Some(&Move::Bid(bid))) => dot(own, &self.showdown(bid, theirs)),
            _ => self.respond(&[moves, &[mv]].concat(), own, theirs),
        });
        winnings.sum()
    }

    /// The winnings from the responder's turn on.
    fn respond(&mut self, moves: &[Move], own: &[f64], theirs: &[f64]) -> f64 {
        let chance = own.iter().sum::<f64>() * theirs.iter().sum::<f64>();
        let followed = (chance / self.rare).min(1.0);
        let challenge = match moves.last() {
            Some(&Move::Bid(bid)) => self.showdown(bid, theirs).iter().map(|it| -it).collect(),
            _ => vec![f64::MIN; own.len()],
        };
        // A guess stands in for a line that is not followed. Those that are followed correct it.
        let guess = dot(own, &self.prospects(moves, theirs));
        if !self.rng.random_bool(followed) {
            return guess;
        }
        let mut best: Vec<_> = challenge.iter().map(|&value| (value, Move::Liar)).collect();
        for bid in self.candidates(moves) {
            for (best, value) in best.iter_mut().zip(self.look_ahead(moves, bid, theirs)) {
                *best = if value > best.0 { (value, Move::Bid(bid)) } else { *best };
            }
        }
        let mut choices = BTreeMap::new();
        for (cup, &(_, mv)) in best.iter().enumerate().filter(|(cup, _)| own[*cup] > 0.0) {
            choices.entry(mv).or_insert_with(|| vec![0.0; own.len()])[cup] = own[cup] / followed;
        }
        let winnings = choices.into_iter().map(|(mv, own)| match mv {
            Move::Liar => dot(&own, &challenge),
            _ => self.await_bot(&[moves, &[mv]].concat(), &own, theirs),
        });
        winnings.sum::<f64>() + guess * (1.0 - followed.recip())
    }

    fn candidates(&self, moves: &[Move]) -> Vec<Bid> {
        let (bidding, mut seen) = (self.after(moves), [false; 7]);
        let seat: Seat = bidding.turn();
        let bids = bidding.legal().into_iter().filter_map(|mv| match mv {
            Move::Bid(bid) => {
                let is_least = !std::mem::replace(&mut seen[usize::from(bid.face)], true);
                (is_least || odds::chance(&bidding, seat, &[], seat, mv) >= PLAUSIBLE)
                    .then_some(bid)
            }
            _ => None,
        });
        bids.collect()
    }

    /// What `bid` looks to be worth to each cup, from how the bot would answer it.
    fn look_ahead(&mut self, moves: &[Move], bid: Bid, theirs: &[f64]) -> Vec<f64> {
        let moves = [moves, &[Move::Bid(bid)]].concat();
        let mut values = vec![0.0; self.cups.len()];
        for (&mv, theirs) in self.answers(&moves, theirs).iter() {
            let below = match mv {
                Move::Liar => self.showdown(bid, theirs),
                _ => self.prospects(&[&moves[..], &[mv]].concat(), theirs),
            };
            values.iter_mut().zip(below).for_each(|(sum, value)| *sum += value);
        }
        values
    }

    /// A guess at what the responder's turn is worth to each cup, without asking the bot: the better
    /// of a challenge and a least raise, whose worth is halved since it may not be challenged.
    fn prospects(&self, moves: &[Move], theirs: &[f64]) -> Vec<f64> {
        let Some(&Move::Bid(standing)) = moves.last() else { return vec![0.0; self.cups.len()] };
        let mut best: Vec<f64> = self.showdown(standing, theirs).iter().map(|it| -it).collect();
        let sight = Sight::new(self.opening, moves, &self.cups[0]).unwrap();
        for mv in sight.least_raises() {
            let Move::Bid(bid) = mv else { continue };
            for (best, value) in best.iter_mut().zip(self.showdown(bid, theirs)) {
                *best = best.max(value.min(value / 2.0));
            }
        }
        best
    }

    /// What each cup wins as the maker of `bid`, if it is challenged.
    fn showdown(&self, bid: Bid, theirs: &[f64]) -> Vec<f64> {
        let held =
            |cup: &[u8]| cup.iter().filter(|&&it| self.opening.matches(it, bid.face)).count();
        let mut by_held = vec![0.0; self.bot_cups[0].len() + 1];
        for (cup, chance) in self.bot_cups.iter().zip(theirs) {
            by_held[held(cup)] += chance;
        }
        let value = |own: usize| -> f64 {
            let short = usize::from(bid.quantity).saturating_sub(own).min(by_held.len());
            by_held[short..].iter().sum::<f64>() - by_held[..short].iter().sum::<f64>()
        };
        let values: Vec<f64> = (0..=self.cups[0].len()).map(value).collect();
        self.cups.iter().map(|cup| values[held(cup)]).collect()
    }

    fn answers(&mut self, moves: &[Move], theirs: &[f64]) -> Rc<Answers> {
        let ask = || {
            let mut answers = Answers::new();
            for (cup, chance) in theirs.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
                let sight = Sight::new(self.opening, moves, &self.bot_cups[cup]).unwrap();
                for (mv, share) in self.bot.policy(&sight) {
                    answers.entry(mv).or_insert_with(|| vec![0.0; theirs.len()])[cup] +=
                        chance * share;
                }
            }
            Rc::new(answers)
        };
        Rc::clone(self.known.entry(moves.to_vec()).or_insert_with(ask))
    }

    fn after(&self, moves: &[Move]) -> Bidding {
        moves.iter().fold(self.opening, |bidding, &mv| bidding.play(mv).unwrap())
    }
}

fn dot(weights: &[f64], values: &[f64]) -> f64 {
    weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
}
