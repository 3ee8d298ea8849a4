//! Who decides a round, and for which seats.

use liars_dice_rules::Seat;

use crate::{Ending, Seats, seats::MAX_SIGNERS};

/// The voters and the witnesses of one round. Each person has one vote, which they cast from their
/// own seat, even if only their bots still hold dice.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Electorate {
    pub(super) voters: Seats,
    /// For each seat, the seat that votes for it.
    voter_of: [Seat; MAX_SIGNERS],
    /// Who can witness, in the order in which they are called on. Empty unless two vote.
    pub(super) witnesses: Vec<Seat>,
    /// Whether a witness can be replaced, which versions 1 and 2 do not allow.
    pub(super) has_succession: bool,
}

impl Electorate {
    /// The electorate of these `players`, given the `person` behind each seat, and the people who
    /// are `out`, in the order in which they would witness.
    pub fn new(players: Seats, person: impl Fn(Seat) -> Seat, out: &[Seat]) -> Self {
        let people: Seats = players.iter().map(&person).collect();
        // One person who holds all the dice has nobody to outvote, so each of their seats votes.
        let voter = |seat| if people.len() > 1 { person(seat) } else { seat };
        let voters: Seats = players.iter().map(voter).collect();
        Self {
            voters,
            voter_of: std::array::from_fn(|seat| voter(Seat(seat))),
            witnesses: if voters.len() == 2 { out.to_vec() } else { Vec::new() },
            has_succession: true,
        }
    }

    /// The electorate of versions 1 and 2, in which every seat votes and a witness is for good.
    pub(crate) fn of_seats(players: Seats, witness: Option<Seat>) -> Self {
        Self { has_succession: false, ..Self::new(players, |seat| seat, witness.as_slice()) }
    }

    pub(crate) fn voters(&self) -> Seats {
        self.voters
    }

    pub(super) fn is_heads_up(&self) -> bool {
        self.voters.len() == 2
    }

    pub(super) fn voter_of(&self, seat: Seat) -> Seat {
        self.voter_of.get(seat.index()).copied().unwrap_or(seat)
    }

    /// The voter who would lose a seat by `ending`.
    pub(super) fn against(&self, ending: Ending) -> Option<Seat> {
        match ending {
            Ending::Showdown(_) => None,
            Ending::Drop(seat) => Some(self.voter_of(seat)),
        }
    }

    /// Whether these accusers of one seat at one step are enough to allow a drop.
    pub(super) fn times_out(&self, by: Seats) -> bool {
        let voters = by.iter().filter(|&seat| self.voters.contains(seat)).count();
        // However many witnesses accuse, they are one voice.
        voters + usize::from(by.len() > voters) > self.voters.len() / 2
    }
}
