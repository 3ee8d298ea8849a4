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
    /// The seat that a drop names, and the seat that voted for it.
    pub dropped: Option<(Seat, Seat)>,
    /// Whom it put out, in the order in which they went.
    pub out: Vec<Seat>,
}

impl FinalRound {
    /// What is kept of `round`, if it is final.
    pub fn of(round: &Round) -> Option<Self> {
        let (ending, showdown) = (round.ending()?, round.showdown().cloned());
        let dropped = match ending {
            Ending::Drop(seat) => Some((seat, round.voter_of(seat))),
            Ending::Showdown(_) => None,
        };
        Some(Self { state: round.state(), ending, showdown, dropped, out: round.out() })
    }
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
        let (over, survivor) = match ledger.status() {
            Status::Over(winner) => (true, ledger.game().winner().or(winner)),
            Status::Playing | Status::Forked(_) => (false, None),
        };
        Self { rounds: ledger.rounds().iter().filter_map(FinalRound::of).collect(), over, survivor }
    }

    pub fn showdowns(&self) -> impl Iterator<Item = &Arc<Showdown>> {
        self.rounds.iter().filter_map(|round| round.showdown.as_ref())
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
