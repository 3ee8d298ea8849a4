//! The exact best response to a bot over one two-player round. It asks the bot for its policy and
//! the rules for each result, and shares no code with the bot's solver.

use std::collections::BTreeMap;

use liars_dice_bots::{Bot, Sight};
use liars_dice_rules::{Bidding, Hand, Move, Rules, Seat};

/// The least and the most that the opener can be held to, at +1 for a win and -1 for a loss: with
/// the bot opening against a best response, and with a best response opening against the bot. The
/// round's true value lies between them, and half the gap is the bot's exploitability.
pub fn bounds(bot: &Bot, rules: Rules, dice: [u8; 2]) -> (f64, f64) {
    let opening = Bidding::new(rules, &dice, Seat(0), false).unwrap();
    let [first, second] = [0, 1].map(Seat).map(|responder| {
        let search = Search { bot, opening, responder, cups: dice.map(cups) };
        let chances = |seat: Seat| search.cups[seat].iter().map(|(_, chance)| *chance);
        let reach: Vec<f64> = chances(Seat(1 - responder.index())).collect();
        let values = search.values(opening, &mut Vec::new(), &reach);
        chances(responder).zip(values).map(|(p, v)| p * v).sum::<f64>()
    });
    (-second, first)
}

/// Every roll, sorted, with its chance.
pub fn rolls(dice: u8) -> BTreeMap<Vec<u8>, f64> {
    let rolls = 6_u32.pow(dice.into());
    let mut cups = BTreeMap::new();
    for roll in 0..rolls {
        let mut cup: Vec<u8> =
            (0..dice.into()).map(|i| (roll / 6_u32.pow(i) % 6 + 1) as u8).collect();
        cup.sort_unstable();
        *cups.entry(cup).or_default() += 1.0 / f64::from(rolls);
    }
    cups
}

/// The rolls that play differently. Five dice are `common-hand`, where one roll stands for its
/// category.
fn cups(dice: u8) -> Vec<(Vec<u8>, f64)> {
    let mut cups = BTreeMap::new();
    for (cup, chance) in rolls(dice) {
        let key = if dice == 5 { (Hand::of(&cup), Vec::new()) } else { (None, cup.clone()) };
        cups.entry(key).or_insert((cup, 0.0)).1 += chance;
    }
    cups.into_values().collect()
}

struct Search<'a> {
    bot: &'a Bot,
    opening: Bidding,
    responder: Seat,
    cups: [Vec<(Vec<u8>, f64)>; 2],
}

impl Search<'_> {
    /// The value to each of the responder's cups, given the chance that the bot is here with each
    /// of its own.
    fn values(&self, bidding: Bidding, moves: &mut Vec<Move>, reach: &[f64]) -> Vec<f64> {
        let (own, others) = (&self.cups[self.responder], &self.cups[1 - self.responder.index()]);
        let held = || {
            others.iter().map(|(cup, _)| cup).zip(reach).enumerate().filter(|(_, (_, p))| **p > 0.0)
        };
        if bidding.challenge().is_some() {
            let value = |(cup, _): &(Vec<u8>, f64)| {
                let results = held().map(|(_, (other, chance))| {
                    let mut cups = [cup.clone(), other.clone()];
                    cups.rotate_left(self.responder.index());
                    let lost = bidding.settle(&cups).unwrap().loser == Some(self.responder);
                    if lost { -chance } else { *chance }
                });
                results.sum()
            };
            return own.iter().map(value).collect();
        }
        let responding = bidding.turn() == self.responder;
        let mut branches = BTreeMap::new();
        if responding {
            branches.extend(bidding.legal().into_iter().map(|mv| (mv, reach.to_vec())));
        } else {
            for (kind, (cup, chance)) in held() {
                for (mv, share) in self.bot.policy(&Sight::new(self.opening, moves, cup).unwrap()) {
                    branches.entry(mv).or_insert_with(|| vec![0.0; reach.len()])[kind] +=
                        chance * share;
                }
            }
        }
        let mut values = vec![if responding { f64::MIN } else { 0.0 }; own.len()];
        for (mv, reach) in branches {
            moves.push(mv);
            let below = self.values(bidding.play(mv).unwrap(), moves, &reach);
            moves.pop();
            for (value, below) in values.iter_mut().zip(below) {
                *value = if responding { value.max(below) } else { *value + below };
            }
        }
        values
    }
}
