//! Decides when this peer casts a vote. The [`Poll`](crate::round::Poll) decides what the vote says.

use std::time::Duration;

use liars_dice_rules::Seat;

use super::sync::ANSWER_TIME;
use crate::{
    Body, Time,
    round::{Choice, Round},
};

/// Ballot `k` is given `k + 1` times this long.
const BALLOT_TIME: Duration = Duration::from_secs(2);

/// How long a leader lets the ballot before it finish, when nothing has gone wrong in it. Without
/// this, every round would end with a ballot that nobody needed.
const LEAD_DELAY: Duration = Duration::from_millis(750);

#[derive(Default)]
pub(super) struct VoteTimer {
    /// The round and ballot being timed, and since when.
    timing: Option<(u32, u16, Time)>,
    /// The round and ballot of the last vote for an ending.
    backed: Option<(u32, u16)>,
    /// The round and ballot at which every current ending is blocked, and since when.
    blocked: Option<(u32, u16, Time)>,
    pub due: Option<Time>,
}

impl VoteTimer {
    /// The vote to sign now, if any.
    pub fn next(&mut self, now: Time, round: &Round, me: Seat) -> Option<Body> {
        let number = round.number();
        if round.eligible().is_empty() {
            self.timing = None;
            self.due = None;
            return None;
        }
        let stance = round.stance(me);
        let may_fall_back_at =
            self.time_block(now, number, round.poll().blocking_ballot(me, &stance));
        let (ballot, ending, delay) = match round.poll().choose(me, &stance) {
            Choice::Wait => {
                self.timing = None;
                self.due = None;
                return None;
            }
            Choice::Lead { ballot, ending } if self.backed == Some((number, ballot - 1)) => {
                (ballot, Some(ending), LEAD_DELAY)
            }
            Choice::Follow { ballot, ending } | Choice::Lead { ballot, ending } => {
                (ballot, Some(ending), Duration::ZERO)
            }
            Choice::Nil { ballot, at_once: true } => (ballot, None, Duration::ZERO),
            Choice::Nil { ballot, .. } => (ballot, None, ballot_time(ballot)),
        };
        self.timing.take_if(|&mut (r, k, _)| (r, k) != (number, ballot));
        let (_, _, since) = *self.timing.get_or_insert((number, ballot, now));
        let is_outdated = ending.is_some_and(|ending| !stance.current.contains(&ending));
        let due = (since + delay).max(if is_outdated { may_fall_back_at } else { now });
        self.due = Some(due).filter(|&due| due > now);
        if self.due.is_some() {
            return None;
        }
        self.backed = ending.map(|_| (number, ballot));
        Some(Body::Vote { ballot, state: round.state(), ending })
    }

    /// Returns when a block at this ballot can be taken to be permanent. Until then the missing nil
    /// votes may be on their way, even from a voter who has yet to sit through every earlier ballot.
    fn time_block(&mut self, now: Time, round: u32, ballot: Option<u16>) -> Time {
        self.blocked.take_if(|&mut (r, k, _)| (r, Some(k)) != (round, ballot));
        let Some(ballot) = ballot else { return now };
        let (_, _, since) = *self.blocked.get_or_insert((round, ballot, now));
        since + (0..=ballot).map(ballot_time).sum::<Duration>() + 2 * ANSWER_TIME
    }
}

fn ballot_time(ballot: u16) -> Duration {
    BALLOT_TIME * (u32::from(ballot) + 1)
}
