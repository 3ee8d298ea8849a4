//! Weighs a move in `common-hand`, where a round is small enough to follow every line to its end.
//! The other player is taken to play as `captain` does, with a slip now and then.

use liars_dice_rules::{Bidding, Hand, Move};

use crate::{
    Bot, Level, Sight,
    captain::Appraisal,
    cups,
    policy::{Policy, likeliest},
};

/// How often the other player makes any legal move at all, so that no call is ever ruled out.
const SLIP: f64 = 0.05;

/// A number for each kind of cup: one with no hand, and then each hand from the lowest.
type ByKind = [f64; KINDS];
const KINDS: usize = Hand::ALL.len() + 1;

pub(super) fn appraise(sight: &Sight, played: Move) -> Appraisal {
    let mut tree = CallTree {
        captain: Bot::new(Level::Captain),
        opening: *sight.opening(),
        own: Hand::of(sight.cup()),
        examples: [&[]; KINDS],
    };
    let mut theirs = [0.0; KINDS];
    for cup in cups::all(sight.cup().len() as u8) {
        let kind = Hand::of(&cup.dice).map_or(0, |hand| hand as usize + 1);
        theirs[kind] += cup.chance;
        tree.examples[kind] = &cup.dice;
    }
    let moves = sight.moves();
    for made in (0..moves.len()).rev().step_by(2) {
        theirs = given(&theirs, &tree.answers(&moves[..made]), moves[made]);
    }
    let total: f64 = theirs.iter().sum();
    let theirs = theirs.map(|chance| chance / total);

    let policy = tree.captain.policy(sight);
    let [win, best_win] = [played, likeliest(&policy)].map(|mv| tree.after(moves, mv, &theirs));
    let read = if played.is_challenge() { win } else { sight.chance(played) };
    Appraisal { policy, win, best_win, read }
}

/// The rest of a round. Its methods take the chance that the other player holds each kind of cup
/// and has come this way, and give the chance of that and a win together.
struct CallTree {
    captain: Bot,
    opening: Bidding,
    own: Option<Hand>,
    /// One cup of each kind, since all cups of a kind play alike.
    examples: [&'static [u8]; KINDS],
}

impl CallTree {
    /// One's own `mv`, made after `moves`.
    fn after(&self, moves: &[Move], mv: Move, theirs: &ByKind) -> f64 {
        let Move::Call(call) = mv else {
            let Some(&Move::Call(doubted)) = moves.last() else { return 0.0 };
            return theirs[..=doubted as usize].iter().sum();
        };
        let moves = [moves, &[mv]].concat();
        let answers = self.answers(&moves);
        let doubts: f64 = given(theirs, &answers, Move::Liar).iter().sum();
        let raised = |raise| {
            self.own_turn(&[&moves[..], &[raise]].concat(), &given(theirs, &answers, raise))
        };
        doubts * f64::from(self.own >= Some(call)) + above(mv).map(raised).sum::<f64>()
    }

    fn own_turn(&self, moves: &[Move], theirs: &ByKind) -> f64 {
        let choices = moves.last().into_iter().flat_map(|&last| above(last)).chain([Move::Liar]);
        choices.map(|mv| self.after(moves, mv, theirs)).fold(0.0, f64::max)
    }

    /// How each kind of cup answers `moves`.
    fn answers(&self, moves: &[Move]) -> [Policy; KINDS] {
        self.examples.map(|cup| {
            let Ok(sight) = Sight::new(self.opening, moves, cup) else { return Policy::new() };
            let legal = sight.bidding().legal();
            let slips = legal.iter().map(|&mv| (mv, SLIP / legal.len() as f64));
            let meant = self.captain.policy(&sight).into_iter();
            meant.map(|(mv, share)| (mv, share * (1.0 - SLIP))).chain(slips).collect()
        })
    }
}

fn above(call: Move) -> impl Iterator<Item = Move> {
    Hand::ALL.into_iter().map(Move::Call).filter(move |&higher| higher > call)
}

/// The chance of each kind of cup together with the answer `mv`.
fn given(theirs: &ByKind, answers: &[Policy; KINDS], mv: Move) -> ByKind {
    std::array::from_fn(|kind| {
        let shares = answers[kind].iter().filter(|&&(answer, _)| answer == mv);
        theirs[kind] * shares.map(|(_, share)| share).sum::<f64>()
    })
}
