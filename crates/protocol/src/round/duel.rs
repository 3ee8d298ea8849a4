//! How two players, and perhaps a witness, pick one ending: one vote each, and no ballots.

use std::collections::BTreeMap;

use liars_dice_rules::Seat;

use super::{Choice, Stance};
use crate::{Ending, Seats};

/// The votes of one heads-up round.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Duel {
    players: Seats,
    witness: Option<Seat>,
    votes: BTreeMap<Ending, Seats>,
}

impl Duel {
    /// No votes yet.
    pub(super) fn new(players: Seats, witness: Option<Seat>) -> Self {
        Self { players, witness, votes: BTreeMap::new() }
    }

    /// Counts a vote. A player's leave is cast as their vote for their own drop.
    pub(super) fn cast(&mut self, seat: Seat, ending: Ending) {
        if self.players.contains(seat) || self.witness == Some(seat) {
            let voted = self.votes.entry(ending).or_default();
            *voted = voted.with(seat);
        }
    }

    /// Whether an eligible `ending` is final.
    pub(super) fn is_final(&self, ending: Ending) -> bool {
        let mut backers = self.voted(ending).iter().filter(|&seat| self.players.contains(seat));
        match ending {
            Ending::Drop(seat) => backers.any(|player| player != seat) && self.seconded(seat),
            // The player's vote rules out dropping the opponent. Dropping the player would take
            // both other voters, and one of them has spent its vote.
            Ending::Showdown(_) => backers.any(|player| {
                let mut others =
                    self.votes.iter().filter(|(other, _)| **other != Ending::Drop(player));
                others.any(|(_, by)| !by.without(player).is_empty())
            }),
        }
    }

    /// What an honest player or witness does next.
    pub(super) fn choose(&self, me: Seat, stance: &Stance) -> Choice {
        let witnessing = self.witness == Some(me);
        if self.has_voted(me) || !(witnessing || self.players.contains(me)) {
            return Choice::Wait;
        }
        let backed = |ending: &&Ending| match **ending {
            Ending::Showdown(_) => true,
            // A player has one vote, so it is spent on a drop only when that makes the drop final.
            Ending::Drop(seat) => seat != me && (witnessing || self.seconded(seat)),
        };
        let best = stance.current.iter().filter(backed).min();
        best.map_or(Choice::Wait, |&ending| Choice::Follow { ballot: 0, ending })
    }

    /// Whether `seat` has spent its vote.
    pub(super) fn has_voted(&self, seat: Seat) -> bool {
        self.votes.values().any(|by| by.contains(seat))
    }

    fn voted(&self, ending: Ending) -> Seats {
        self.votes.get(&ending).copied().unwrap_or_default()
    }

    /// Whether the witness, or `seat` itself, has voted to drop `seat`.
    fn seconded(&self, seat: Seat) -> bool {
        self.voted(Ending::Drop(seat)).iter().any(|by| by == seat || Some(by) == self.witness)
    }
}
