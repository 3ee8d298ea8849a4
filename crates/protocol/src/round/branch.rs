//! Following each side of a fork, where a ledger would stop.

use std::sync::Arc;

use liars_dice_rules::Seat;

use super::Round;
use crate::{Ending, Fraud, Ledger, Seats, Verified};

/// One round on one side of a game that may have forked. It judges messages by the same code as a
/// [`Ledger`], but leaves it to the caller which final endings to follow.
pub struct Branch {
    round: Round,
}

impl Branch {
    /// The first round of `ledger`'s game, with no messages.
    pub fn first(ledger: &Ledger) -> Self {
        Self { round: Round::new(ledger.rounds()[0].setting.clone()) }
    }

    /// The round as it stands. If its game has a winner, it is never played.
    pub fn round(&self) -> &Round {
        &self.round
    }

    /// Adds messages of this round, and returns the frauds that their play brings to light. Two
    /// messages in one slot are not among those. `leaves` are the ones that hold in this round.
    pub fn extend<'a>(
        &mut self,
        messages: impl IntoIterator<Item = &'a Arc<Verified>>,
        leaves: &[Arc<Verified>],
    ) -> Vec<Fraud> {
        messages.into_iter().for_each(|message| self.round.add(message));
        self.round.examine(leaves)
    }

    /// Every final ending, given who has left or is [implicated](crate::Genesis::implicated) in
    /// a fraud by this round.
    pub fn decide(&mut self, gone: Seats) -> Vec<Ending> {
        self.round.decide(gone)
    }

    /// After [`decide`](Self::decide): whether the game is over with no vote, given who has cheated
    /// by this round, and if so who is left.
    pub fn forfeit(&self, cheaters: Seats) -> Option<Option<Seat>> {
        self.round.forfeit(cheaters)
    }

    /// Gives the round one of its final endings, and returns the round that follows.
    pub fn follow(&mut self, ending: Ending) -> Option<Self> {
        self.round.ending = Some(ending);
        Some(Self { round: Round::new(self.round.next()?) })
    }
}
