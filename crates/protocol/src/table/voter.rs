//! When a vote is cast. What it says is the poll's business.

use std::time::Duration;

use liars_dice_rules::Seat;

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
pub(super) struct Voter {
    /// The round and ballot being timed, and since when.
    timing: Option<(u32, u16, Time)>,
    /// The round and ballot of the last vote for an ending.
    backed: Option<(u32, u16)>,
    pub due: Option<Time>,
}

impl Voter {
    /// The vote to sign now, if any.
    pub fn next(&mut self, now: Time, round: &Round, me: Seat) -> Option<Body> {
        let number = round.number();
        let choice = match round.eligible() {
            [] => Choice::Wait,
            _ => round.poll().choose(me, &round.stance(me)),
        };
        let (ballot, ending, delay) = match choice {
            Choice::Wait => {
                (self.timing, self.due) = (None, None);
                return None;
            }
            Choice::Lead { ballot, ending } if self.backed == Some((number, ballot - 1)) => {
                (ballot, Some(ending), LEAD_DELAY)
            }
            Choice::Follow { ballot, ending } | Choice::Lead { ballot, ending } => {
                (ballot, Some(ending), Duration::ZERO)
            }
            Choice::Nil { ballot, at_once: true } => (ballot, None, Duration::ZERO),
            Choice::Nil { ballot, .. } => (ballot, None, BALLOT_TIME * (u32::from(ballot) + 1)),
        };
        self.timing.take_if(|&mut (r, k, _)| (r, k) != (number, ballot));
        let (_, _, since) = *self.timing.get_or_insert((number, ballot, now));
        self.due = Some(since + delay).filter(|&due| due > now);
        if self.due.is_some() {
            return None;
        }
        self.backed = ending.map(|_| (number, ballot));
        Some(Body::Vote { ballot, state: round.state(), ending })
    }
}
