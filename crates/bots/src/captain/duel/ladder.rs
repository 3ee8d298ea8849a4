//! The bids of a two-player round: which raises are worth trying from each, and what each pays.

use std::{array, sync::OnceLock};

use liars_dice_rules::{Bid, Bidding, Move, Seat};

use super::{
    habitual::{Habitual, UsualAnswers},
    side::{ByCount, Raise, Side, comfort, rival},
};
use crate::{captain::spot, sight::least_raises};

/// What a line of play pays: `[seat][the other's count of the face][its own count]`.
pub(super) type Stakes = [[ByCount; 8]; 2];

/// Added to a bid's chance of being true, this gives how likely a cup is to have made it.
pub(super) const BLUFFS: f32 = 0.1;

/// In the outlook, a move that is better by one over this is e times likelier.
const KEENNESS: f32 = 6.0;

/// What `stakes` pay `seat` for each count that it might hold, given the weights of the other's.
pub(super) fn pays(stakes: &Stakes, seat: Seat, theirs: &ByCount) -> ByCount {
    let mut pays = [0.0; 8];
    for (row, weight) in stakes[seat].iter().zip(theirs) {
        pays = array::from_fn(|own| pays[own] + weight * row[own]);
    }
    pays
}

/// A standing bid with the seat that has to answer it, or the opening. Every history that ends so
/// shares it.
pub(super) struct Rung {
    pub bidding: Bidding,
    /// The face of the standing bid.
    pub face: usize,
    pub raises: Vec<Raise>,
    /// What a challenge pays.
    pub showdown: Stakes,
    /// An estimate of what the round pays from here, for where the solver looks no further.
    pub outlook: Stakes,
    usual: OnceLock<UsualAnswers>,
}

/// A round between seat 0, which opens, and seat 1.
pub(super) struct Ladder {
    pub sides: [Side; 2],
    rungs: Vec<OnceLock<Box<Rung>>>,
}

impl Ladder {
    pub fn new(opening: &Bidding) -> Self {
        let rungs = (usize::from(opening.total_dice()) + 1) * 12;
        Self {
            sides: [0, 1].map(|seat| Side::new(opening.dice()[seat], opening.aces_wild())),
            rungs: (0..rungs).map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn rung(&self, bidding: &Bidding) -> &Rung {
        let place =
            standing(bidding).map_or(0, |bid| usize::from(bid.quantity) * 6 + spot::face(bid));
        self.rungs[place * 2 + bidding.turn().index()].get_or_init(|| Box::new(self.build(bidding)))
    }

    /// The rung that a legal `bid` leads to.
    pub fn above(&self, bidding: &Bidding, bid: Bid) -> &Rung {
        self.rung(&bidding.play(Move::Bid(bid)).expect("only legal raises are tried"))
    }

    /// About how much memory it holds once a round has been played on it.
    pub fn bytes(&self) -> usize {
        self.rungs.len() * (2000 + 20 * (self.sides[0].fair.len() + self.sides[1].fair.len()))
    }

    fn build(&self, bidding: &Bidding) -> Rung {
        let (mover, least) = (bidding.turn(), least_raises(bidding));
        let bids = least.iter().flatten().flat_map(|least| {
            (least.quantity..=bidding.max_quantity()).map(|quantity| Bid::new(quantity, least.face))
        });
        let raises = bids.map(|bid| Raise::new(bidding, bid, least.contains(&Some(bid)))).collect();
        let bid = standing(bidding).unwrap_or(Bid::new(0, 1));
        let stands = |own: usize, bidder: usize| own + bidder >= usize::from(bid.quantity);
        let showdown = stakes(mover, |own, bidder| if stands(own, bidder) { -1.0 } else { 1.0 });
        let (face, usual) = (spot::face(bid), OnceLock::new());
        let mut rung = Rung { bidding: *bidding, face, raises, showdown, outlook: showdown, usual };
        if bid.quantity > 0 {
            rung.outlook = self.outlook(&rung, bid);
        }
        rung
    }

    /// Plays the round out with a mover who leans to the best of a challenge and the least raises,
    /// remembers only the standing bid, and takes its bidder to hold some of it.
    fn outlook(&self, rung: &Rung, bid: Bid) -> Stakes {
        let mover = rung.bidding.turn();
        let (own, other) = (&self.sides[mover], &self.sides[rival(mover)]);
        let comfort = comfort(&rung.bidding, rival(mover), bid);
        let fair = other.by_count(rung.face, &other.fair);
        let read: ByCount = array::from_fn(|held| fair[held] * (comfort[held] + BLUFFS));
        let read = read.map(|weight| weight / read.iter().sum::<f32>());

        let least = rung.raises.iter().filter(|raise| raise.is_least);
        let raises = least.map(|raise| self.above(&rung.bidding, raise.bid));
        let mut options = Vec::new();
        for (face, stakes) in
            raises.map(|next| (next.face, &next.outlook)).chain([(rung.face, &rung.showdown)])
        {
            let theirs = if face == rung.face { read } else { other.by_count(face, &other.fair) };
            let values = pays(stakes, mover, &theirs);
            options.push((face, stakes, values, values.map(|value| libm::expf(value * KEENNESS))));
        }

        // By the mover's count and then the bidder's, weighted by the chance of the mover's cup.
        let mut sums = [[0.0; 8]; 8];
        for (cup, chance) in own.fair.iter().enumerate() {
            let held = |face: usize| usize::from(own.held[face][cup]);
            let total: f32 = options.iter().map(|&(face, _, _, appeal)| appeal[held(face)]).sum();
            for &(face, stakes, values, appeal) in &options {
                let weight = chance * appeal[held(face)] / total;
                for (bidder, sum) in sums[held(rung.face)].iter_mut().enumerate() {
                    *sum += weight
                        * match face == rung.face {
                            true => stakes[mover][bidder][held(face)],
                            false => values[held(face)],
                        };
                }
            }
        }
        let chances = own.by_count(rung.face, &own.fair);
        stakes(mover, |own, bidder| sums[own][bidder] / chances[own].max(f32::MIN_POSITIVE))
    }

    /// The part of `habitual` that makes `raise` from `rung`, or else challenges.
    pub fn usually(&self, rung: &Rung, raise: Option<&Raise>, habitual: &Habitual) -> Habitual {
        let usual = rung.usual.get_or_init(|| UsualAnswers::new(&rung.bidding));
        habitual.making(raise, &rung.bidding, &self.sides[rung.bidding.turn()], usual)
    }
}

fn standing(bidding: &Bidding) -> Option<Bid> {
    match bidding.standing() {
        Some((_, Move::Bid(bid))) => Some(bid),
        _ => None,
    }
}

/// Both seats' stakes, from what `mover` wins by its own count and the other's.
fn stakes(mover: Seat, wins: impl Fn(usize, usize) -> f32) -> Stakes {
    let mut stakes = [[[0.0; 8]; 8]; 2];
    for (own, other) in (0..64).map(|both| (both / 8, both % 8)) {
        stakes[mover][other][own] = wins(own, other);
        stakes[rival(mover)][own][other] = -wins(own, other);
    }
    stakes
}
