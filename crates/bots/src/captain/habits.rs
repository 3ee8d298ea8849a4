//! A model of one player: when they challenge, which face they raise on, and whether their jumps
//! mean anything. Each is a list of guesses, weighed by Bayes' rule as cups are revealed.

use std::array;

use liars_dice_rules::{Bid, Bidding, Move};
use serde::{Deserialize, Serialize};

use super::spot::{self, ByHeld, COUNTS, Spot};
use crate::{
    cups::{self, Cup, Holding},
    odds::power,
};

/// When a player challenges.
#[derive(Clone, Copy)]
enum Nerve {
    /// When the chance that the bid is false passes this level.
    Level(f64),
    /// When it passes the chance of their safest raise by this much.
    Weighs(f64),
}

/// Each guess, with its weight before anything is seen.
const NERVES: [(Nerve, f64); 11] = [
    (Nerve::Level(-1.0), 0.01),
    (Nerve::Level(0.2), 0.04),
    (Nerve::Level(0.36), 0.18),
    (Nerve::Level(0.5), 0.12),
    (Nerve::Level(0.65), 0.10),
    (Nerve::Level(0.85), 0.06),
    (Nerve::Level(2.0), 0.01),
    (Nerve::Weighs(-0.25), 0.06),
    (Nerve::Weighs(0.0), 0.26),
    (Nerve::Weighs(0.2), 0.10),
    (Nerve::Weighs(0.45), 0.06),
];

impl Nerve {
    fn challenges(self, (doubt, safest): (f64, f64)) -> f64 {
        let margin = match self {
            Self::Level(level) => doubt - level,
            Self::Weighs(lead) => doubt - safest - lead,
        };
        (0.5 + margin * 8.0).clamp(SLIP, 1.0 - SLIP)
    }
}

/// Which face a player raises on.
#[derive(Clone, Copy)]
enum Taste {
    /// The raise likeliest to be true.
    Safest(Leaning),
    /// The face that they hold most of.
    Longest(Leaning),
    /// Mostly a safe raise, counting on the last bidder for a die.
    Trusting,
    /// Each die of a face makes it this many times likelier: 1 is blind, and less is a bluffer.
    Leaning(f64),
    /// The lowest raise, whatever they hold.
    Lowest,
    /// More of the standing face, whatever they hold.
    Following,
}

#[derive(Clone, Copy)]
enum Leaning {
    Low,
    High,
}

const TASTES: [(Taste, f64); 10] = [
    (Taste::Safest(Leaning::Low), 0.18),
    (Taste::Safest(Leaning::High), 0.12),
    (Taste::Longest(Leaning::Low), 0.12),
    (Taste::Longest(Leaning::High), 0.16),
    (Taste::Trusting, 0.16),
    (Taste::Leaning(2.5), 0.12),
    (Taste::Leaning(1.0), 0.07),
    (Taste::Leaning(0.3), 0.03),
    (Taste::Lowest, 0.02),
    (Taste::Following, 0.02),
];

/// How much a player is drawn to each face, by how many of it they hold.
type Appeal = [ByHeld; 6];

impl Taste {
    fn appeal(self, spot: &Spot) -> Appeal {
        let table = |appeal: &dyn Fn(Bid, usize) -> f64| {
            spot.raises.map(|raise| {
                raise.map_or([0.0; COUNTS], |bid| array::from_fn(|held| appeal(bid, held)))
            })
        };
        let most = usize::from(spot.cup_size);
        let chance = |bid, held: usize| spot.chances[spot::face(bid)][held.min(most)];
        let follows = |bid: Bid| spot.standing.is_some_and(|last| last.face == bid.face);
        match self {
            Self::Safest(leaning) => {
                table(&|bid, held| libm::exp(400.0 * chance(bid, held)) * leaning.favour(bid))
            }
            Self::Longest(leaning) => {
                table(&|bid, held| power(1e7, held as u8) * leaning.favour(bid))
            }
            Self::Trusting => table(&|bid, held| {
                let hoped = chance(bid, held + usize::from(follows(bid)));
                libm::exp(12.0 * hoped.midpoint(chance(bid, held)))
            }),
            Self::Leaning(factor) => table(&|_, held| power(factor, held as u8)),
            Self::Lowest => table(&|bid, _| power(1e-7, steps(bid)) * Leaning::Low.favour(bid)),
            Self::Following => table(&|bid, _| if follows(bid) { 100.0 } else { 1.0 }),
        }
    }
}

/// How high a bid stands, an ace counting double; capped to keep its appeal above zero.
fn steps(bid: Bid) -> u8 {
    (bid.quantity * if bid.face == 1 { 2 } else { 1 }).min(42)
}

impl Leaning {
    fn favour(self, bid: Bid) -> f64 {
        match self {
            // A switch to aces is the higher bid, though its face is the lowest.
            Self::Low if bid.face == 1 && bid.quantity > 1 => 1e-7,
            Self::Low => power(0.1, bid.face),
            Self::High => power(10.0, bid.face),
        }
    }
}

/// The chance of each face under one taste.
fn faces(appeal: &Appeal, holding: &Holding) -> [f64; 6] {
    let appeal: [f64; 6] = array::from_fn(|face| appeal[face][usize::from(holding[face])]);
    let scale = appeal.iter().sum::<f64>().recip();
    appeal.map(|appeal| appeal * scale)
}

/// The chance that a player acts against any habit, so that no move is ever ruled out.
const SLIP: f64 = 0.015;

/// The share of belief that returns to the first guesses after each move: people change.
const FORGETTING: f64 = 0.01;

/// A guess with less weight than this is left out of predictions, for speed.
const FAINT: f64 = 0.015;

/// Before anything is seen, the weights of "their jumps are meant" and "they are blind".
const JUMPS: [f64; 2] = [0.75, 0.25];

/// The weight of each guess about one player.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Habits {
    nerves: [f64; NERVES.len()],
    tastes: [f64; TASTES.len()],
    jumps: [f64; 2],
}

impl Default for Habits {
    fn default() -> Self {
        Self {
            nerves: NERVES.map(|(_, weight)| weight),
            tastes: TASTES.map(|(_, weight)| weight),
            jumps: JUMPS,
        }
    }
}

/// The chance that the habits gave to each part of a move, where the player had a choice.
#[derive(Clone, Copy, Default)]
pub(super) struct Foreseen {
    /// That they would challenge, or would not.
    pub nerve: Option<f64>,
    /// That they would raise on that face.
    pub taste: Option<f64>,
}

impl Habits {
    /// Takes in that the player made `mv` while holding `cup`.
    pub fn learn(&mut self, bidding: &Bidding, cup: &Cup, mv: Move) -> Foreseen {
        let mut foreseen = Foreseen::default();
        let (spot, first) = (Spot::new(bidding), Self::default());
        let holding = cup.holding(bidding.aces_wild());
        if spot.has_choice() && mv != Move::Exact {
            let challenges = NERVES.map(|(nerve, _)| nerve.challenges(spot.prospects(holding)));
            let fits = challenges.map(|p| if mv == Move::Liar { p } else { 1.0 - p });
            foreseen.nerve = Some(reweigh(&mut self.nerves, fits, first.nerves));
        }
        let Move::Bid(bid) = mv else { return foreseen };
        let face = spot::face(bid);
        let fits = TASTES.map(|(taste, _)| faces(&taste.appeal(&spot), holding)[face] + SLIP);
        foreseen.taste = Some(reweigh(&mut self.tastes, fits, first.tastes));
        if spot.raises[face] != Some(bid) {
            let meant = meant(bidding, bid)[usize::from(holding[face])];
            reweigh(&mut self.jumps, [meant, 1.0], first.jumps);
        }
        foreseen
    }

    /// For each cup that the player might hold, the chance that they challenge.
    pub fn challenges(&self, bidding: &Bidding, spot: &Spot) -> Vec<f64> {
        let cups = cups::all(bidding.dice()[bidding.turn()]);
        if !spot.has_choice() {
            return vec![f64::from(spot.standing.is_some()); cups.len()];
        }
        let wild = bidding.aces_wild();
        let prospects: Vec<_> = cups.iter().map(|cup| spot.prospects(cup.holding(wild))).collect();
        let mut challenges = vec![0.0; cups.len()];
        for (nerve, weight) in likely(&NERVES, &self.nerves) {
            for (sum, &prospects) in challenges.iter_mut().zip(&prospects) {
                *sum += weight * nerve.challenges(prospects);
            }
        }
        challenges
    }

    /// For each cup, the chance that they raise on each face, given [`Self::challenges`].
    pub fn raises(&self, bidding: &Bidding, spot: &Spot, challenges: &[f64]) -> Vec<[f64; 6]> {
        let cups = cups::all(bidding.dice()[bidding.turn()]);
        let open = spot.raises.iter().flatten().count() as f64;
        if open == 0.0 {
            return vec![[0.0; 6]; cups.len()];
        }
        let slips = spot.raises.map(|raise| raise.map_or(0.0, |_| SLIP));
        let mut raises = vec![slips; cups.len()];
        let wild = bidding.aces_wild();
        for (taste, weight) in likely(&TASTES, &self.tastes) {
            let (appeal, weight) = (taste.appeal(spot), weight * (1.0 - SLIP * open));
            for (sum, cup) in raises.iter_mut().zip(cups) {
                let faces = faces(&appeal, cup.holding(wild));
                *sum = array::from_fn(|face| sum[face] + weight * faces[face]);
            }
        }
        for (faces, challenge) in raises.iter_mut().zip(challenges) {
            *faces = faces.map(|p| p * (1.0 - challenge));
        }
        raises
    }

    /// What it says of the cup that the player went to `bid`, past the least raise on its face.
    pub fn jump(&self, bidding: &Bidding, bid: Bid) -> ByHeld {
        meant(bidding, bid).map(|meant| self.jumps[0] * meant + self.jumps[1])
    }
}

/// How much likelier than a blind player a careful one is to jump to `bid`, by what they hold.
fn meant(bidding: &Bidding, bid: Bid) -> ByHeld {
    let comfort = spot::chances(bidding, bidding.turn(), bid).map(|p| p * p + SLIP);
    let dice = bidding.dice()[bidding.turn()];
    let held = crate::odds::binomial(dice, crate::odds::per_die(bidding, bid.face));
    let usual: f64 = held.zip(comfort).map(|(p, comfort)| p * comfort).sum();
    comfort.map(|comfort| comfort / usual)
}

/// The guesses that are not faint, with weights that sum to one.
fn likely<'a, T: Copy>(
    guesses: &'a [(T, f64)],
    weights: &'a [f64],
) -> impl Iterator<Item = (T, f64)> + 'a {
    let total: f64 = weights.iter().filter(|&&weight| weight >= FAINT).sum();
    let kept = guesses.iter().zip(weights).filter(|(_, weight)| **weight >= FAINT);
    kept.map(move |(&(guess, _), weight)| (guess, weight / total))
}

/// Applies Bayes' rule, and returns the chance that the old weights gave to what was seen.
fn reweigh<const N: usize>(weights: &mut [f64; N], fits: [f64; N], first: [f64; N]) -> f64 {
    let total: f64 = weights.iter().zip(fits).map(|(weight, fit)| weight * fit).sum();
    *weights = array::from_fn(|i| {
        (1.0 - FORGETTING) * weights[i] * fits[i] / total + FORGETTING * first[i]
    });
    total
}
