//! Settling a challenge against the cups.

use crate::{Bidding, Game, Hand, HouseRule, Move, Rules, Seat};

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
    /// Who was wrong, and so loses dice or the hand; `None` after a right `exact`.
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

    /// Whether a right `exact` brings the challenger a die. It does not if their cup is full, or
    /// if it costs the others one instead.
    pub fn regains(&self, bidding: &Bidding) -> bool {
        self.brings_die(bidding.rules(), bidding.dice())
    }

    /// The dice that each seat gives up, which are never more than it holds.
    pub fn losses(&self, bidding: &Bidding) -> Vec<u8> {
        self.costs(bidding.rules(), bidding.dice())
    }

    /// The seats that give up dice: the bidder first, and the others clockwise from there.
    pub fn payers(&self, bidding: &Bidding) -> Vec<Seat> {
        let losses = self.losses(bidding);
        self.bidder.clockwise(losses.len()).filter(|&seat| losses[seat] > 0).collect()
    }

    /// The players whose last die or last hand it takes, from the lowest placed. `after` is the
    /// game once this outcome is applied.
    pub fn puts_out(&self, bidding: &Bidding, after: &Game) -> Vec<Seat> {
        let is_out = |&seat: &Seat| bidding.dice()[seat] > 0 && after.dice()[seat] == 0;
        self.bidder.clockwise(bidding.dice().len()).filter(is_out).collect()
    }

    /// Of the bidder and the challenger, the one who was right.
    pub fn winner(&self) -> Seat {
        if self.loser == Some(self.challenger) { self.bidder } else { self.challenger }
    }

    pub(crate) fn brings_die(&self, rules: Rules, dice: &[u8]) -> bool {
        let is_calza = self.loser.is_none() && !rules.departs_by(HouseRule::SpotOn);
        is_calza && dice[self.challenger] < rules.dice
    }

    pub(crate) fn costs(&self, rules: Rules, dice: &[u8]) -> Vec<u8> {
        let by_difference =
            self.challenge == Move::Liar && rules.departs_by(HouseRule::LoseDifference);
        let penalty = match (self.bid, self.count) {
            (Move::Bid(bid), Some(count)) if by_difference => bid.quantity.abs_diff(count).max(1),
            (_, Some(_)) => 1,
            (_, None) => 0,
        };
        let pays = |seat| match self.loser {
            Some(loser) => seat == loser,
            None => seat != self.challenger && rules.departs_by(HouseRule::SpotOn),
        };
        Seat::each(dice)
            .map(|(seat, &held)| if pays(seat) { penalty.min(held) } else { 0 })
            .collect()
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
        let spoken_of =
            Seat::each(cups).filter(|(seat, _)| !self.own_cup_only() || *seat == bidder);
        spoken_of.flat_map(|(_, cup)| cup).filter(|&&die| self.matches(die, face)).count() as u8
    }

    /// Whether `bid`, made by `bidder`, is true of `cups`. A challenge is never true.
    pub fn holds(&self, cups: &[Vec<u8>], bidder: Seat, bid: Move) -> bool {
        match bid {
            Move::Bid(bid) => self.count(cups, bidder, bid.face) >= bid.quantity,
            Move::Call(call) => {
                cups.get(bidder.index()).and_then(|cup| Hand::of(cup)) >= Some(call)
            }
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
