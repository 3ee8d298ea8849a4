//! What a player sees on their turn.

use liars_dice_rules::{Bid, Bidding, Illegal, Move, RuleSet, Rules, Seat};
use serde::{Deserialize, Serialize};

/// The public state of a round and one cup: that of the seat whose turn it is. It is all that a
/// bot is given to decide from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "SightParts", into = "SightParts")]
pub struct Sight {
    opening: Bidding,
    moves: Vec<Move>,
    bidding: Bidding,
    cup: Vec<u8>,
}

/// The arguments of [`Bidding::new`], and then the moves and the cup.
#[derive(Serialize, Deserialize)]
struct SightParts(Rules, Vec<u8>, Seat, bool, Vec<Move>, Vec<u8>);

impl From<Sight> for SightParts {
    fn from(Sight { opening: it, moves, cup, .. }: Sight) -> Self {
        Self(it.rules(), it.dice().to_vec(), it.turn(), it.is_special(), moves, cup)
    }
}

impl TryFrom<SightParts> for Sight {
    type Error = &'static str;

    fn try_from(parts: SightParts) -> Result<Self, Self::Error> {
        let SightParts(rules, dice, opener, special, moves, cup) = parts;
        let opening = Bidding::new(rules, &dice, opener, special).ok();
        opening.and_then(|it| Self::new(it, &moves, &cup).ok()).ok_or("no player could see this")
    }
}

/// Why there is no decision to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadSight {
    /// The opening position already has a bid.
    #[error("the opening must be the round before any move")]
    Opened,
    /// One of the moves breaks the rules.
    #[error("{0} is not legal: {1}")]
    Illegal(Move, Illegal),
    /// The moves end in a challenge.
    #[error("the bidding is over")]
    Over,
    /// The cup does not fit the seat.
    #[error("it is the turn of seat {0}, whose cup must hold {1} of the faces 1 to 6")]
    Cup(Seat, u8),
}

impl Sight {
    /// The round that began as `opening`, after `moves`, seen by the holder of `cup`.
    pub fn new(opening: Bidding, moves: &[Move], cup: &[u8]) -> Result<Self, BadSight> {
        if opening.standing().is_some() {
            return Err(BadSight::Opened);
        }
        let bidding = moves.iter().try_fold(opening, |bidding, &mv| {
            bidding.play(mv).map_err(|why| BadSight::Illegal(mv, why))
        })?;
        if bidding.challenge().is_some() {
            return Err(BadSight::Over);
        }
        let held = bidding.dice()[bidding.turn()];
        if cup.len() != usize::from(held) || cup.iter().any(|die| !(1..=6).contains(die)) {
            return Err(BadSight::Cup(bidding.turn(), held));
        }
        let mut cup = cup.to_vec();
        cup.sort_unstable();
        Ok(Self { opening, moves: moves.to_vec(), bidding, cup })
    }

    /// The round before any move.
    pub const fn opening(&self) -> &Bidding {
        &self.opening
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The round as it stands.
    pub const fn bidding(&self) -> &Bidding {
        &self.bidding
    }

    /// The seat whose turn it is.
    pub const fn seat(&self) -> Seat {
        self.bidding.turn()
    }

    /// That seat's dice, sorted.
    pub fn cup(&self) -> &[u8] {
        &self.cup
    }

    /// How many dice in the cup count towards `face`.
    pub fn holding(&self, face: u8) -> u8 {
        crate::odds::holding(&self.bidding, &self.cup, face)
    }

    /// The chance, from the cup alone, that a raise by this seat would be true.
    pub fn chance(&self, raise: Move) -> f64 {
        crate::odds::chance(&self.bidding, self.seat(), &self.cup, self.seat(), raise)
    }

    /// The chance, from the cup alone, that the standing bid is false; `None` for the opener.
    pub fn doubt(&self) -> Option<f64> {
        let (bidder, bid) = self.bidding.standing()?;
        Some(1.0 - crate::odds::chance(&self.bidding, self.seat(), &self.cup, bidder, bid))
    }

    /// The least raises, each made [`brisk`].
    pub(crate) fn brisk_raises(&self) -> Vec<Move> {
        let mut raises = self.least_raises();
        for mv in &mut raises {
            if let Move::Bid(bid) = mv {
                *bid = brisk(&self.bidding, *bid);
            }
        }
        raises
    }

    /// The least raise on each face that allows one; in `common-hand`, every higher call.
    pub fn least_raises(&self) -> Vec<Move> {
        if self.bidding.rules().set == RuleSet::CommonHand {
            return self.bidding.raises();
        }
        let mut raises: Vec<_> =
            least_raises(&self.bidding).into_iter().flatten().map(Move::Bid).collect();
        raises.sort_unstable();
        raises
    }
}

/// The least raise on each face, from ones to sixes.
pub(crate) fn least_raises(bidding: &Bidding) -> [Option<Bid>; 6] {
    let most = bidding.max_quantity();
    let legal = |bid: &Bid| bidding.check(Move::Bid(*bid)).is_ok();
    std::array::from_fn(|face| {
        let mut bids = (1..=most).map(|quantity| Bid::new(quantity, face as u8 + 1));
        // If the tallest bid on a face is not legal, none is.
        bids.clone().next_back().filter(legal).and_then(|_| bids.find(legal))
    })
}

/// Lifts a bid that is far below what the dice in play make likely: a full table that counts up
/// from one is dull.
pub(crate) fn brisk(bidding: &Bidding, bid: Bid) -> Bid {
    if bidding.own_cup_only() {
        return bid;
    }
    let expected = f64::from(bidding.total_dice()) * crate::odds::per_die(bidding, bid.face);
    Bid::new(bid.quantity.max((expected - 1.2 * expected.sqrt()) as u8), bid.face)
}
