//! One way that a game went. A game that has forked has several.

use std::sync::Arc;

use liars_dice_protocol::{
    Ending, Hash, Ledger, Status,
    round::{Round, Showdown},
};
use liars_dice_rules::Seat;

/// A round with a final ending.
#[derive(Clone)]
pub(crate) struct FinalRound {
    /// The hash of everything before the round, which tells the sides of a fork apart.
    pub state: Hash,
    pub ending: Ending,
    pub showdown: Option<Arc<Showdown>>,
}

/// A run of final rounds from the first on, and where it leaves the game.
#[derive(Clone)]
pub(crate) struct Story {
    pub rounds: Vec<FinalRound>,
    pub over: bool,
    /// The last player standing, who is the winner unless they are a proven cheat.
    pub survivor: Option<Seat>,
}

impl Story {
    /// The story that one ledger tells.
    pub fn of(ledger: &Ledger) -> Self {
        let ended = |round: &Round| {
            let (ending, showdown) = (round.ending()?, round.showdown().cloned());
            Some(FinalRound { state: round.state(), ending, showdown })
        };
        let (over, survivor) = match ledger.status() {
            Status::Over(winner) => (true, ledger.game().winner().or(winner)),
            _ => (false, None),
        };
        Self { rounds: ledger.rounds().iter().filter_map(ended).collect(), over, survivor }
    }

    pub fn showdowns(&self) -> impl Iterator<Item = &Arc<Showdown>> {
        self.rounds.iter().filter_map(|round| round.showdown.as_ref())
    }

    /// Each seat that was put out, and in which round.
    pub fn drops(&self) -> impl Iterator<Item = (u32, Seat)> {
        (1..).zip(&self.rounds).filter_map(|(number, round)| match round.ending {
            Ending::Drop(seat) => Some((number, seat)),
            Ending::Showdown(_) => None,
        })
    }

    /// For how many rounds the two stories agree.
    pub fn shared_with(&self, other: &Self) -> usize {
        self.rounds.iter().zip(&other.rounds).take_while(|(a, b)| a.ending == b.ending).count()
    }

    /// The final round that started from the same point as `round`, if this story has one.
    pub fn version_of(&self, round: &Round) -> Option<&FinalRound> {
        self.rounds.get(round.number() as usize - 1).filter(|own| own.state == round.state())
    }
}
