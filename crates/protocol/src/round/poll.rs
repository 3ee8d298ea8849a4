//! The vote on a round's ending, whatever the number of voters.

use liars_dice_rules::Seat;

use super::{Ballots, Duel, Electorate};
use crate::{Ending, Seats};

/// What one voter knows, apart from the votes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stance {
    /// The endings that the evidence allows.
    pub eligible: Vec<Ending>,
    /// Those of them that this voter does not know to be outdated.
    pub current: Vec<Ending>,
    /// The players and voters who have left or are proven cheats.
    pub gone: Seats,
}

impl Stance {
    /// A stance with these fields.
    pub fn new(eligible: Vec<Ending>, current: Vec<Ending>, gone: Seats) -> Self {
        Self { eligible, current, gone }
    }
}

/// An honest voter's next vote. Safety never depends on when it is cast.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the fields are a vote's")]
pub enum Choice {
    /// None for now.
    Wait,
    /// Vote for this ending.
    Follow { ballot: u16, ending: Ending },
    /// Lead this ballot with this ending.
    Lead { ballot: u16, ending: Ending },
    /// Vote nil, once the ballot's time is up unless `at_once`.
    Nil { ballot: u16, at_once: bool },
}

/// The votes of one round.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Poll {
    /// Three or more voters.
    Ballots(Ballots),
    /// Two voters.
    Duel(Duel),
}

impl Poll {
    /// No votes yet in `round`.
    pub fn new(round: u32, electorate: Electorate) -> Self {
        if electorate.is_heads_up() {
            Self::Duel(Duel::new(electorate))
        } else {
            Self::Ballots(Ballots::new(round, electorate))
        }
    }

    /// Counts a vote, unless it is of no use here.
    pub fn cast(&mut self, ballot: u16, seat: Seat, ending: Option<Ending>) {
        match self {
            Self::Ballots(ballots) => ballots.cast(ballot, seat, ending),
            Self::Duel(duel) => duel.cast(ballot, seat, ending),
        }
    }

    /// Notes that a seat has left, which heads-up is a vote.
    pub fn leave(&mut self, seat: Seat) {
        if let Self::Duel(duel) = self {
            duel.leave(seat);
        }
    }

    /// Whether a leave by `seat` must name the next round, because it has voted in this one.
    pub fn defers_leave(&self, seat: Seat) -> bool {
        self.duel().is_some_and(|duel| duel.has_spent_vote(seat))
    }

    /// Who can second a vote now, heads-up.
    pub fn witness(&self) -> Option<Seat> {
        self.duel()?.witness()
    }

    /// The ballot in which an honest voter who hears these seats votes nil, to replace the witness.
    pub fn handover(&self, me: Seat, heard: Seats) -> Option<u16> {
        self.duel()?.handover(me, heard)
    }

    pub(super) fn duel(&self) -> Option<&Duel> {
        let Self::Duel(duel) = self else { return None };
        Some(duel)
    }

    /// Whether an eligible `ending` is final.
    pub fn is_final(&self, ending: Ending) -> bool {
        match self {
            Self::Ballots(ballots) => ballots.is_final(ending),
            Self::Duel(duel) => duel.is_final(ending),
        }
    }

    /// What an honest voter does next.
    pub fn choose(&self, me: Seat, stance: &Stance) -> Choice {
        match self {
            Self::Ballots(ballots) => ballots.choose(me, stance),
            Self::Duel(duel) => duel.choose(me, stance),
        }
    }

    /// The ballot whose missing nil votes keep every current ending from being safe for `me`.
    pub(crate) fn blocking_ballot(&self, me: Seat, stance: &Stance) -> Option<u16> {
        let Self::Ballots(ballots) = self else { return None };
        ballots.blocking_ballot(me, stance)
    }

    /// The highest ballot whose votes are worth keeping.
    pub(crate) fn horizon(&self, eligible: &[Ending]) -> u16 {
        match self {
            Self::Ballots(ballots) => {
                eligible.iter().map(|&v| ballots.last_safe(v)).max().unwrap_or(0).saturating_add(1)
            }
            Self::Duel(duel) => duel.last_ballot(),
        }
    }
}
