//! How two voters, and perhaps a witness, pick one ending.
//!
//! Each voter backs one ending in a round, and needs it seconded by the other voter or by a witness.
//! If any witness would do, the two could each finish with a different one on either side of a
//! broken network. So each ballot has one witness, and counts only once those before it are closed.

use std::collections::BTreeMap;

use liars_dice_rules::Seat;

use super::{Choice, Electorate, Stance};
use crate::{Ending, Seats};

/// The last ballot of a heads-up round. It is never closed.
const LAST_BALLOT: u16 = 15;

/// The votes of one heads-up round.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Duel {
    electorate: Electorate,
    votes: BTreeMap<(u16, Option<Ending>), Seats>,
    left: Seats,
}

impl Duel {
    /// No votes yet.
    pub(super) fn new(electorate: Electorate) -> Self {
        Self { electorate, votes: BTreeMap::new(), left: Seats::default() }
    }

    pub(super) fn last_ballot(&self) -> u16 {
        if self.electorate.has_succession { LAST_BALLOT } else { 0 }
    }

    /// Whether a vote by `seat` counts in `ballot`.
    pub(super) fn counts(&self, ballot: u16, seat: Seat) -> bool {
        ballot <= self.last_ballot()
            && (self.electorate.voters.contains(seat) || self.witness_of(ballot) == Some(seat))
    }

    /// Counts a vote; `None` is nil.
    pub(super) fn cast(&mut self, ballot: u16, seat: Seat, ending: Option<Ending>) {
        if self.counts(ballot, seat) {
            let voted = self.votes.entry((ballot, ending)).or_default();
            *voted = voted.with(seat);
        }
    }

    /// A voter's leave is their vote for their own drop. A witness's is nil in each of its ballots.
    pub(super) fn leave(&mut self, seat: Seat) {
        if self.electorate.voters.contains(seat) || self.electorate.has_succession {
            self.left = self.left.with(seat);
        }
    }

    pub(super) fn has_left(&self, seat: Seat) -> bool {
        self.left.contains(seat)
    }

    /// The witness of the open ballot, unless it has left.
    pub(super) fn witness(&self) -> Option<Seat> {
        self.witness_of(self.open_ballot()).filter(|&seat| !self.has_left(seat))
    }

    /// Whether an eligible `ending` is final.
    pub(super) fn is_final(&self, ending: Ending) -> bool {
        let open = self.open_ballot();
        let mut backers = self.electorate.voters.iter().filter(|&voter| {
            self.electorate.against(ending) != Some(voter) && self.backs(voter, ending)
        });
        let is_seconded = |backer| {
            let seconds = |other| match ending {
                Ending::Drop(_) => other == ending,
                // The backer's vote rules out dropping the rival. Dropping the backer would take
                // both the rival and the witness, and one of them has spent its vote.
                Ending::Showdown(_) => self.electorate.against(other) != Some(backer),
            };
            let by_witness = self.votes.iter().any(|(&(ballot, other), by)| {
                ballot <= open
                    && self.voted(ballot, Some(ending)).contains(backer)
                    && self.witness_of(ballot).is_some_and(|witness| by.contains(witness))
                    && other.is_some_and(seconds)
            });
            by_witness || self.endings_of(self.rival(backer)).any(seconds)
        };
        backers.any(is_seconded) || self.breaks_tie(ending)
    }

    /// If both voters have voted against themselves, neither can back the other's drop. The first
    /// bot that either of them has named then goes.
    fn breaks_tie(&self, ending: Ending) -> bool {
        let Some(owner) = self.electorate.against(ending) else { return false };
        let (rival, is_bot) = (self.rival(owner), ending != Ending::Drop(owner));
        let yields = |other| {
            self.electorate.against(other) == Some(rival)
                && (other == Ending::Drop(rival) || other > ending)
        };
        is_bot && self.backs(owner, ending) && self.endings_of(rival).any(yields)
    }

    /// What an honest voter or witness does next.
    pub(super) fn choose(&self, me: Seat, stance: &Stance) -> Choice {
        if self.has_left(me) {
            Choice::Wait
        } else if self.electorate.voters.contains(me) {
            self.choose_as_voter(me, stance).unwrap_or(Choice::Wait)
        } else {
            self.choose_as_witness(me, stance).unwrap_or(Choice::Wait)
        }
    }

    fn choose_as_voter(&self, me: Seat, stance: &Stance) -> Option<Choice> {
        let open = self.open_ballot();
        let ballot = (open..=self.last_ballot()).find(|&k| !self.has_voted_in(k, me))?;
        if let Some(ending) = self.endings_of(me).next() {
            // A new witness can only second a vote in its own ballot.
            let has_new_witness = ballot == open && self.witness().is_some();
            return has_new_witness.then_some(Choice::Follow { ballot, ending });
        }
        let is_mine = |ending| self.electorate.against(ending) == Some(me);
        let backed = |&ending: &Ending| match ending {
            Ending::Showdown(_) => true,
            Ending::Drop(seat) if is_mine(ending) => stance.gone.contains(seat),
            // A voter has one ending, so it is spent on the rival's drop only to make that final.
            Ending::Drop(_) => self.would_finish(ballot, me, ending),
        };
        let endings = stance.current.iter().copied().filter(backed);
        let ending = endings.min_by_key(|&ending| (is_mine(ending), ending))?;
        Some(Choice::Follow { ballot, ending })
    }

    fn choose_as_witness(&self, me: Seat, stance: &Stance) -> Option<Choice> {
        let ballot = self.open_ballot();
        if self.witness() != Some(me) || self.has_voted_in(ballot, me) {
            return None;
        }
        let ending = *stance.current.iter().min()?;
        // A voter who has given up on this ballot can only finish a drop in the next one.
        let backer = self.electorate.against(ending).map(|voter| self.rival(voter));
        Some(match backer.filter(|&backer| self.voted(ballot, None).contains(backer)) {
            Some(_) => Choice::Nil { ballot, at_once: true },
            None => Choice::Follow { ballot, ending },
        })
    }

    /// The ballot in which an honest voter who hears these seats votes nil, so as to pass over a
    /// witness that has gone for one that has not.
    pub(super) fn handover(&self, me: Seat, heard: Seats) -> Option<u16> {
        let ballot = self.open_ballot();
        let is_here = |seat| heard.contains(seat) && !self.has_left(seat);
        let is_free = self.electorate.voters.contains(me)
            && !self.has_voted_in(ballot, me)
            && !self.has_spent_vote(me);
        let is_needed = !self.witness().is_some_and(is_here)
            && self.electorate.witnesses.iter().copied().any(is_here);
        // A nil that the rival does not join would only cost this voter the witness.
        (is_free && is_needed && is_here(self.rival(me)) && ballot < self.last_ballot())
            .then_some(ballot)
    }

    /// Whether `seat` has voted for an ending.
    pub(super) fn has_spent_vote(&self, seat: Seat) -> bool {
        self.endings_of(seat).next().is_some()
    }

    fn would_finish(&self, ballot: u16, me: Seat, ending: Ending) -> bool {
        let mut trial = self.clone();
        trial.cast(ballot, me, Some(ending));
        trial.is_final(ending)
    }

    fn rival(&self, voter: Seat) -> Seat {
        self.electorate.voters.without(voter).iter().next().unwrap_or(voter)
    }

    fn witness_of(&self, ballot: u16) -> Option<Seat> {
        let witnesses = &self.electorate.witnesses;
        Some(witnesses[usize::from(ballot).checked_rem(witnesses.len())?])
    }

    /// The first ballot that is not closed. Nil from both voters closes one, and so does nil from
    /// its witness. Either way, that witness can then second nothing there.
    fn open_ballot(&self) -> u16 {
        let is_closed = |&ballot: &u16| {
            let nil = self.voted(ballot, None);
            let resigned = |witness| nil.contains(witness) || self.has_left(witness);
            self.electorate.voters.iter().all(|voter| nil.contains(voter))
                || self.witness_of(ballot).is_some_and(resigned)
        };
        (0..self.last_ballot()).take_while(is_closed).count() as u16
    }

    fn voted(&self, ballot: u16, value: Option<Ending>) -> Seats {
        self.votes.get(&(ballot, value)).copied().unwrap_or_default()
    }

    fn has_voted_in(&self, ballot: u16, seat: Seat) -> bool {
        self.votes.iter().any(|(&(at, _), by)| at == ballot && by.contains(seat))
    }

    fn backs(&self, voter: Seat, ending: Ending) -> bool {
        self.endings_of(voter).any(|other| other == ending)
    }

    /// What `seat` has voted for, in any ballot.
    fn endings_of(&self, seat: Seat) -> impl Iterator<Item = Ending> {
        let cast = self.votes.iter().filter(move |(_, by)| by.contains(seat));
        let has_left = self.has_left(seat) && self.electorate.voters.contains(seat);
        cast.filter_map(|(&(_, ending), _)| ending).chain(has_left.then_some(Ending::Drop(seat)))
    }
}
