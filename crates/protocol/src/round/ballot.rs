//! How three or more voters pick one ending.

use std::collections::BTreeMap;

use liars_dice_rules::Seat;

use super::{Choice, Electorate, Stance};
use crate::{Ending, Seats};

/// The votes of one round with three or more voters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ballots {
    round: u32,
    electorate: Electorate,
    votes: BTreeMap<(u16, Option<Ending>), Seats>,
}

impl Ballots {
    /// No votes yet in `round`.
    pub(super) fn new(round: u32, electorate: Electorate) -> Self {
        Self { round, electorate, votes: BTreeMap::new() }
    }

    /// Counts a vote; `None` is nil. A vote by anyone but a voter is ignored.
    pub(super) fn cast(&mut self, ballot: u16, seat: Seat, ending: Option<Ending>) {
        if self.electorate.voters.contains(seat) {
            let voted = self.votes.entry((ballot, ending)).or_default();
            *voted = voted.with(seat);
        }
    }

    /// Who leads `ballot`. Ballot 0 has no leader, and any showdown counts as led in it.
    fn leader(&self, ballot: u16) -> Option<Seat> {
        let place = (u64::from(self.round) + u64::from(ballot))
            .checked_rem(self.electorate.voters.len() as u64)?;
        self.electorate.voters.iter().nth(place as usize).filter(|_| ballot > 0)
    }

    /// Whether an eligible `ending` is final.
    pub(super) fn is_final(&self, ending: Ending) -> bool {
        (0..=self.last_safe(ending))
            .any(|k| self.led(k, ending) && self.quorum(k, Some(ending), ending))
    }

    /// The highest ballot at which an eligible `ending` is safe: at each one before it, either a
    /// quorum voted nil or this very ending was led, so no other can have become final there.
    pub(super) fn last_safe(&self, ending: Ending) -> u16 {
        let passed = |&k: &u16| self.quorum(k, None, ending) || self.led(k, ending);
        (0..u16::MAX).take_while(passed).count() as u16
    }

    /// What an honest voter does next.
    pub(super) fn choose(&self, me: Seat, stance: &Stance) -> Choice {
        let Some(ballot) = self.next_ballot(me) else { return Choice::Wait };
        let mut safe = stance.eligible.clone();
        safe.retain(|&ending| self.last_safe(ending) >= ballot);
        if !self.electorate.voters.contains(me) || safe.is_empty() && ballot > 0 {
            return Choice::Wait;
        }

        // Split votes can leave no current ending safe for good. Once every voter has had a ballot
        // to lead, an outdated ending is then better than none.
        let is_late = usize::from(ballot) > self.electorate.voters.len();
        let fallback = is_late && self.blocking_ballot(me, stance).is_some();
        safe.retain(|ending| fallback || stance.current.contains(ending));
        safe.sort_unstable();
        let follows = |&ending: &Ending| match ending {
            Ending::Drop(seat) if self.is_against(ending, me) => {
                self.own_vote_counts() && stance.gone.contains(seat)
            }
            _ => true,
        };
        if let Some(ending) = safe.iter().copied().filter(follows).find(|&v| self.led(ballot, v)) {
            return Choice::Follow { ballot, ending };
        }

        let leader = self.leader(ballot);
        let can_be_led =
            |&ending: &Ending| leader.is_some_and(|seat| !self.is_against(ending, seat));
        match safe.into_iter().find(can_be_led) {
            Some(ending) if leader == Some(me) => Choice::Lead { ballot, ending },
            _ if stance.current.is_empty() => Choice::Wait,
            awaited => {
                // Nil is always safe. The wait before it only gives a leader or a showdown time to
                // arrive, and that is pointless if it must come from a leaver or a proven cheat.
                let gone =
                    leader.map_or(!stance.gone.is_empty(), |seat| stance.gone.contains(seat));
                Choice::Nil { ballot, at_once: gone && awaited.is_none() }
            }
        }
    }

    /// If there are current endings and none is safe in `me`'s next ballot, the earlier ballot at
    /// which the furthest of them lacks a quorum for nil.
    pub(super) fn blocking_ballot(&self, me: Seat, stance: &Stance) -> Option<u16> {
        let furthest = stance.current.iter().map(|&ending| self.last_safe(ending)).max()?;
        (furthest < self.next_ballot(me)?).then_some(furthest)
    }

    /// The first ballot in which `seat` has not voted.
    fn next_ballot(&self, seat: Seat) -> Option<u16> {
        let has_voted = |k| self.votes.iter().any(|(&(at, _), by)| at == k && by.contains(seat));
        (0..u16::MAX).find(|&k| !has_voted(k))
    }

    /// With an even number of voters, two quorums share two, so the dropped player's own vote can
    /// count and one honest voter is still in both.
    fn own_vote_counts(&self) -> bool {
        self.electorate.voters.len().is_multiple_of(2)
    }

    fn is_against(&self, ending: Ending, voter: Seat) -> bool {
        self.electorate.against(ending) == Some(voter)
    }

    fn voted(&self, ballot: u16, value: Option<Ending>) -> Seats {
        self.votes.get(&(ballot, value)).copied().unwrap_or_default()
    }

    fn led(&self, ballot: u16, ending: Ending) -> bool {
        match self.leader(ballot) {
            None => matches!(ending, Ending::Showdown(_)),
            Some(leader) => {
                !self.is_against(ending, leader)
                    && self.voted(ballot, Some(ending)).contains(leader)
            }
        }
    }

    /// Whether a quorum voted `value`, as counted on behalf of `ending`.
    fn quorum(&self, ballot: u16, value: Option<Ending>, ending: Ending) -> bool {
        let counted = match self.electorate.against(ending) {
            Some(seat) if !self.own_vote_counts() => self.voted(ballot, value).without(seat),
            _ => self.voted(ballot, value),
        };
        counted.len() > self.electorate.voters.len() / 2
    }
}
