//! The lookahead: expectimax over the rest of the round, against each player's modelled habits.
//!
//! Values are in dice. Losing one is -1, and another player's loss is shared among their rivals.
//! Every imagined bid updates the belief about its bidder's cup, so a probing bid or a bluff is
//! valued by what it would draw out, and needs no rule of its own.

use std::{cell::OnceCell, rc::Rc};

use liars_dice_rules::{Bid, Bidding, HouseRule, MAX_HOUSE_DICE, MAX_SEATS, Move, Seat};

use super::{
    belief::Belief,
    habits::Habits,
    spot::{self, COUNTS, Spot},
};
use crate::{
    Sight, odds,
    policy::Policy,
    sight::{brisk, least_raises},
};

/// How far the search goes. A line's effort is this, times its chance, divided by [`OWN_TURN`] for
/// each of the captain's own raises in it; the line is followed while that is at least one.
const EFFORT: f64 = 200.0;
const OWN_TURN: f64 = 8.0;

/// Besides the least raise on a face, the search tries the [`JUMPS`] tallest bids on it that are at
/// least this likely to be true.
const PLAUSIBLE: f64 = 0.3;
const JUMPS: usize = 4;

/// With more dice than this, the search cannot see the turn come round again, so it would find no
/// fault with a trifling bid. Those are left out.
const CROWDED: u8 = 20;

/// In a review, the chance that a player's bids say nothing of their cup. Without it, a few bids on
/// one face make the reading surer than the reveals bear out, and sound calls are marked down.
const DOUBT: f64 = 0.2;

/// The value of each move worth considering.
pub(super) fn values(sight: &Sight, habits: &[Habits]) -> Policy {
    MoveSearch::new(sight, habits).moves(sight.bidding(), effort(sight.bidding()))
}

/// The chance of not losing the round after each of `moves`, however many dice are at stake.
pub(super) fn wins(sight: &Sight, habits: &[Habits], moves: &[Move]) -> Vec<f64> {
    let (bidding, seat) = (sight.bidding(), sight.seat());
    let mut search = MoveSearch::reviewing(sight, habits);
    let win = |&mv: &Move| match mv {
        Move::Bid(bid) => {
            let rest = search.count(bidding, seat, spot::face(bid), Some(bidding.after(seat)));
            let value = search.raise(bidding, bid, &rest, effort(bidding) / OWN_TURN);
            (value + 1.0) / (search.gain + 1.0)
        }
        challenge => search.truth(bidding, challenge),
    };
    moves.iter().map(win).collect()
}

/// The chance that a bid is true or a challenge right, once the bids so far are read.
pub(super) fn truth(sight: &Sight, habits: &[Habits], mv: Move) -> f64 {
    MoveSearch::reviewing(sight, habits).truth(sight.bidding(), mv)
}

fn effort(bidding: &Bidding) -> f64 {
    if bidding.players() == 2 { EFFORT } else { EFFORT / 2.0 }
}

/// How one player is expected to answer one bid, for each cup.
struct Replies {
    spot: Spot,
    challenges: Vec<f64>,
    /// Worked out on demand: the last step of a line needs only the challenges.
    raises: OnceCell<Vec<[f64; 6]>>,
}

struct MoveSearch<'a> {
    seat: Seat,
    cup: &'a [u8],
    /// Whether a lost `liar` call can cost more than one die.
    by_difference: bool,
    /// Whether values are in dice. If not, every round won is worth the same, as is every one lost.
    counts_dice: bool,
    habits: &'a [Habits],
    /// By seat, along the line being searched.
    beliefs: Vec<Rc<Belief>>,
    /// By seat, standing bid and wildness, which is all that the habits depend on.
    replies: Vec<Option<Rc<Replies>>>,
    /// The value of another player's lost die.
    gain: f64,
}

impl<'a> MoveSearch<'a> {
    /// A search that has read the bids so far.
    fn new(sight: &'a Sight, habits: &'a [Habits]) -> Self {
        let bidding = sight.bidding();
        let fair = |&dice| Rc::new(Belief::fair(dice));
        let situations = (usize::from(bidding.total_dice()) + 1) * 12;
        let mut search = Self {
            seat: sight.seat(),
            cup: sight.cup(),
            by_difference: bidding.rules().follows(HouseRule::LoseDifference),
            counts_dice: true,
            habits,
            beliefs: bidding.dice().iter().map(fair).collect(),
            replies: vec![None; bidding.dice().len() * situations],
            gain: ((bidding.players() - 1) as f64).recip(),
        };
        search.read(sight);
        search
    }

    /// A search that counts rounds, and does not take the bids quite at their word.
    fn reviewing(sight: &'a Sight, habits: &'a [Habits]) -> Self {
        let search = Self::new(sight, habits);
        let beliefs = search.beliefs.iter().map(|it| Rc::new(it.doubted(DOUBT))).collect();
        Self { counts_dice: false, beliefs, ..search }
    }

    /// The chance that the captain's own bid would be true, or its challenge right.
    fn truth(&self, bidding: &Bidding, mv: Move) -> f64 {
        let reaches = |bidder, bid: Bid, over| {
            self.count(bidding, bidder, spot::face(bid), None).at_least(bid.quantity + over)
        };
        match (mv, bidding.standing()) {
            (Move::Bid(bid), _) => reaches(self.seat, bid, 0),
            (Move::Liar, Some((by, Move::Bid(bid)))) => 1.0 - reaches(by, bid, 0),
            (_, Some((by, Move::Bid(bid)))) => reaches(by, bid, 0) - reaches(by, bid, 1),
            _ => 0.0,
        }
    }

    /// Updates the beliefs with the bids made so far.
    fn read(&mut self, sight: &Sight) {
        let mut bidding = *sight.opening();
        for &mv in sight.moves() {
            let (Move::Bid(bid), Ok(next)) = (mv, bidding.play(mv)) else { return };
            let (seat, face) = (bidding.turn(), spot::face(bid));
            if seat != self.seat {
                let replies = self.replies(&bidding);
                let jump = match replies.spot.raises[face] == Some(bid) {
                    true => [1.0; COUNTS],
                    false => self.habits[seat].jump(&bidding, bid),
                };
                let belief = &self.beliefs[seat];
                let raises = self
                    .raises(&bidding, &replies)
                    .iter()
                    .zip(belief.held(face, bidding.aces_wild()));
                let read = belief.given(raises.map(|(faces, held)| faces[face] * jump[held]));
                self.beliefs[seat] = Rc::new(read);
            }
            bidding = next;
        }
    }

    /// The captain's own moves, with their values.
    fn moves(&mut self, bidding: &Bidding, effort: f64) -> Policy {
        let mut values = Vec::new();
        if let Some((bidder, Move::Bid(bid))) = bidding.standing() {
            let count = self.count(bidding, bidder, spot::face(bid), None);
            let stands = count.at_least(bid.quantity);
            let (theirs, mine) = self.losses(bidding, bidder, &count, bid.quantity.into());
            values.push((Move::Liar, theirs * self.gain - mine));
            if bidding.check(Move::Exact).is_ok() {
                let right = stands - count.at_least(bid.quantity + 1);
                // A die from each rival is worth as much as a die of one's own.
                let is_rewarded = bidding.rules().follows(HouseRule::SpotOn)
                    || bidding.dice()[self.seat] < bidding.rules().dice;
                let prize = if self.counts_dice { f64::from(is_rewarded) } else { self.gain };
                values.push((Move::Exact, right * prize - (1.0 - right)));
            }
        }
        for least in least_raises(bidding).into_iter().flatten() {
            let least = if bidding.total_dice() > CROWDED { brisk(bidding, least) } else { least };
            let rest =
                self.count(bidding, self.seat, spot::face(least), Some(bidding.after(self.seat)));
            let count = self.count(bidding, self.seat, spot::face(least), None);
            let jumps = (least.quantity + 1..=bidding.max_quantity()).rev();
            let jumps = jumps.filter(|&quantity| count.at_least(quantity) >= PLAUSIBLE).take(JUMPS);
            for quantity in jumps.chain([least.quantity]) {
                let bid = Bid::new(quantity, least.face);
                values.push((Move::Bid(bid), self.raise(bidding, bid, &rest, effort / OWN_TURN)));
            }
        }
        values
    }

    /// The value of raising to `bid`. `rest` counts its face in every cup but the next player's.
    fn raise(&mut self, bidding: &Bidding, bid: Bid, rest: &Count, effort: f64) -> f64 {
        let Ok(next) = bidding.play(Move::Bid(bid)) else { return -1.0 };
        let replies = self.replies(&next);
        let belief = &self.beliefs[next.turn()];
        let challenges = belief.counts_and(
            spot::face(bid),
            next.aces_wild(),
            replies.challenges.iter().copied(),
        );
        let outcomes = (0..).zip(challenges).map(|(held, chance)| {
            let held = if bidding.own_cup_only() { 0 } else { held };
            let (mine, theirs) =
                self.losses(&next, self.seat, rest, i16::from(bid.quantity) - held);
            chance * (theirs * self.gain - mine)
        });
        outcomes.sum::<f64>()
            + self.passed_on(&next, &replies, 1.0 - challenges.iter().sum::<f64>(), effort)
    }

    /// The dice that the bidder and the challenger can expect to lose by a `liar` call, if the bid
    /// needs `count` to reach `needed`.
    fn losses(&self, bidding: &Bidding, bidder: Seat, count: &Count, needed: i16) -> (f64, f64) {
        let reaches = |quantity: i16| count.at_least(quantity.max(0) as u8);
        let stands = reaches(needed);
        // A player loses a kth die if the count is out by k or more.
        let by_difference = self.by_difference && self.counts_dice;
        let further = |seat: Seat| 2..=if by_difference { bidding.dice()[seat].into() } else { 1 };
        let short: f64 = further(bidder).map(|k: i16| 1.0 - reaches(needed - k + 1)).sum();
        let over: f64 = further(bidding.turn()).map(|k| reaches(needed + k)).sum();
        (1.0 - stands + short, stands + over)
    }

    /// The part of a turn's value that comes from another player raising, which has chance `raises`.
    fn passed_on(&mut self, bidding: &Bidding, replies: &Replies, raises: f64, effort: f64) -> f64 {
        let unexplored = self.unexplored(bidding);
        let mut value = raises * unexplored;
        if effort * raises < 1.0 {
            return value;
        }
        let seat = bidding.turn();
        let belief = Rc::clone(&self.beliefs[seat]);
        let faces = self.raises(bidding, replies);
        for bid in replies.spot.raises.into_iter().flatten() {
            let likelihoods = || faces.iter().map(|faces| faces[spot::face(bid)]);
            let chance = belief.expect(likelihoods());
            if let (true, Ok(next)) = (effort * chance >= 1.0, bidding.play(Move::Bid(bid))) {
                self.beliefs[seat] = Rc::new(belief.given(likelihoods()));
                value += chance * (self.turn(&next, effort * chance) - unexplored);
            }
        }
        self.beliefs[seat] = belief;
        value
    }

    /// The value of the turn that follows another player's raise.
    fn turn(&mut self, bidding: &Bidding, effort: f64) -> f64 {
        if bidding.turn() == self.seat {
            let values = self.moves(bidding, effort).into_iter();
            return values.fold(-1.0, |best, (_, value)| value.max(best));
        }
        let replies = self.replies(bidding);
        let challenges = self.beliefs[bidding.turn()].expect(replies.challenges.iter().copied());
        challenges * self.gain + self.passed_on(bidding, &replies, 1.0 - challenges, effort)
    }

    /// A guess at the value of another player's raise, where the search stops: a small edge heads-up,
    /// and more where the next challenge may well fall between two others.
    fn unexplored(&self, bidding: &Bidding) -> f64 {
        self.gain * if bidding.players() == 2 { 0.2 } else { 0.5 }
    }

    /// The dice that count towards a bid on `face` by `bidder`, leaving out one seat if asked.
    fn count(&self, bidding: &Bidding, bidder: Seat, face: usize, without: Option<Seat>) -> Count {
        let counted = |seat| (!bidding.own_cup_only() || seat == bidder) && Some(seat) != without;
        let cup = if counted(self.seat) { self.cup } else { &[] };
        let mut count = Count::sure(odds::holding(bidding, cup, face as u8 + 1));
        for (seat, &dice) in Seat::each(bidding.dice()) {
            if seat != self.seat && dice > 0 && counted(seat) {
                count.add(
                    &self.beliefs[seat].counts(face, bidding.aces_wild())[..=usize::from(dice)],
                );
            }
        }
        count
    }

    fn replies(&mut self, bidding: &Bidding) -> Rc<Replies> {
        let standing = match bidding.standing() {
            Some((_, Move::Bid(bid))) => usize::from(bid.quantity) * 6 + spot::face(bid),
            _ => 0,
        };
        let habits = &self.habits[bidding.turn()];
        let situation = standing * 2 + usize::from(bidding.aces_wild());
        let slot = &mut self.replies[situation * bidding.dice().len() + bidding.turn().index()];
        Rc::clone(slot.get_or_insert_with(|| {
            let spot = Spot::new(bidding);
            let challenges = habits.challenges(bidding, &spot);
            Rc::new(Replies { spot, challenges, raises: OnceCell::new() })
        }))
    }

    fn raises<'r>(&self, bidding: &Bidding, replies: &'r Replies) -> &'r [[f64; 6]] {
        let habits = &self.habits[bidding.turn()];
        replies.raises.get_or_init(|| habits.raises(bidding, &replies.spot, &replies.challenges))
    }
}

/// How many counts of one face the cups of all the other players can hold.
const TOTALS: usize = (MAX_SEATS - 1) * MAX_HOUSE_DICE as usize + 1;

/// The chances of each count of one face over several cups.
struct Count {
    sure: u8,
    /// The chances of 0, 1, ... more than that; `len` of them are in use.
    more: [f64; TOTALS],
    len: usize,
}

impl Count {
    fn sure(sure: u8) -> Self {
        let mut more = [0.0; TOTALS];
        more[0] = 1.0;
        Self { sure, more, len: 1 }
    }

    fn add(&mut self, cup: &[f64]) {
        let mut more = [0.0; TOTALS];
        for (held, chance) in cup.iter().enumerate() {
            for (sum, before) in more[held..].iter_mut().zip(&self.more[..self.len]) {
                *sum += chance * before;
            }
        }
        (self.more, self.len) = (more, self.len + cup.len() - 1);
    }

    fn at_least(&self, quantity: u8) -> f64 {
        let needed = usize::from(quantity.saturating_sub(self.sure));
        self.more[needed.min(self.len)..self.len].iter().sum()
    }
}
