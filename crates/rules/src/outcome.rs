//! Settling a challenge against the cups.

use crate::{Bidding, Hand, Move, Seat};

/// What the cups showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Outcome {
    /// Who made the bid that was challenged.
    pub bidder: Seat,
    /// That bid or call.
    pub bid: Move,
    /// Who challenged it.
    pub challenger: Seat,
    /// [`Move::Liar`] or [`Move::Exact`].
    pub challenge: Move,
    /// The dice that count towards the bid; `None` in `common-hand`.
    pub count: Option<u8>,
    /// The caller's hand in `common-hand`, if it has a category.
    pub hand: Option<Hand>,
    /// Who loses a die or the hand; `None` after a right `exact`.
    pub loser: Option<Seat>,
}

impl Outcome {
    /// Whether the challenged bid speaks of the cup of `seat`, in the round `bidding`.
    pub fn concerns(&self, bidding: &Bidding, seat: Seat) -> bool {
        !bidding.own_cup_only() || seat == self.bidder
    }

    /// Whether `die`, in the cup of `seat`, counts towards the challenged bid.
    pub fn counts(&self, bidding: &Bidding, seat: Seat, die: u8) -> bool {
        self.concerns(bidding, seat)
            && !matches!(self.bid, Move::Bid(bid) if !bidding.matches(die, bid.face))
    }

    /// Whether a right `exact` brings the challenger a die, which it cannot if their cup is full.
    pub fn regains(&self, bidding: &Bidding) -> bool {
        self.loser.is_none() && bidding.dice()[self.challenger] < bidding.rules().dice
    }
}

/// Why a round cannot be settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadCups {
    /// The bidding has not ended.
    #[error("nobody has challenged yet")]
    NoChallenge,
    /// The cups do not fit the dice held.
    #[error("each seat needs a cup with as many dice as it holds, showing 1 to 6")]
    Mismatch,
}

impl Bidding {
    /// The dice among `cups` that count towards a bid on `face` by `bidder`.
    pub fn count(&self, cups: &[Vec<u8>], bidder: Seat, face: u8) -> u8 {
        let spoken_of = (0..).zip(cups).filter(|(seat, _)| !self.own_cup_only() || *seat == bidder);
        spoken_of.flat_map(|(_, cup)| cup).filter(|&&die| self.matches(die, face)).count() as u8
    }

    /// Whether `bid`, made by `bidder`, is true of `cups`. A challenge is never true.
    pub fn holds(&self, cups: &[Vec<u8>], bidder: Seat, bid: Move) -> bool {
        match bid {
            Move::Bid(bid) => self.count(cups, bidder, bid.face) >= bid.quantity,
            Move::Call(call) => cups.get(bidder).and_then(|cup| Hand::of(cup)) >= Some(call),
            Move::Liar | Move::Exact => false,
        }
    }

    /// Settles the challenge, given a cup for every seat.
    pub fn settle(&self, cups: &[Vec<u8>]) -> Result<Outcome, BadCups> {
        let (challenge, (bidder, bid)) =
            self.challenge().zip(self.standing()).ok_or(BadCups::NoChallenge)?;
        let held = self.dice().iter().map(|&held| usize::from(held));
        if !cups.iter().map(Vec::len).eq(held)
            || cups.iter().flatten().any(|d| !(1..=6).contains(d))
        {
            return Err(BadCups::Mismatch);
        }
        let challenger = self.turn();
        let (count, hand) = match bid {
            Move::Bid(bid) => (Some(self.count(cups, bidder, bid.face)), None),
            _ => (None, Hand::of(&cups[bidder])),
        };
        let loser = match (challenge, bid) {
            (Move::Exact, Move::Bid(bid)) => (count != Some(bid.quantity)).then_some(challenger),
            _ if self.holds(cups, bidder, bid) => Some(challenger),
            _ => Some(bidder),
        };
        Ok(Outcome { bidder, bid, challenger, challenge, count, hand, loser })
    }
}
