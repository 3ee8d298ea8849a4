//! The last round of three and the first of two, with peers crossing between them at their own
//! pace, and leaving on either side.

use liars_dice_protocol::{
    Ending, Seats,
    round::{Electorate, Poll, Stance},
};
use liars_dice_rules::Seat;
use stateright::{Model, Property};

use super::{SHOWDOWN, Vote, ballots::Votes, check, everyone, finals, options, timely};

const BALLOTS: u16 = 2;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct PassageState {
    first: Votes,
    /// Who has seen the first round end.
    crossed: Seats,
    second: [Option<Ending>; 3],
    /// The round from which each seat's leave holds.
    leaves: [Option<u32>; 3],
}

#[derive(Clone, Debug, PartialEq)]
enum PassageStep {
    Vote(Seat, Vote),
    Cross(Seat),
    Leave(Seat),
}

struct ThreeToTwo {
    /// Who loses a last die if the first round ends in its showdown.
    loser: Seat,
    /// Who was accused by both others in the first round.
    accused: Seat,
}

impl PassageState {
    fn gone(&self, round: u32) -> Seats {
        Seat::all(3).filter(|&seat| self.leaves[seat].is_some_and(|from| from <= round)).collect()
    }
}

impl ThreeToTwo {
    fn eligible(&self, state: &PassageState) -> Vec<Ending> {
        let drops = state.gone(1).with(self.accused).iter().map(Ending::Drop);
        [SHOWDOWN].into_iter().chain(drops).collect()
    }

    fn first_finals(&self, state: &PassageState) -> Vec<Ending> {
        finals(&state.first.poll(3), &self.eligible(state))
    }

    /// The second round's players, poll and endings, if the first ended so.
    fn second(&self, state: &PassageState, first: Ending) -> (Seats, Poll, Vec<Ending>) {
        let out = match first {
            Ending::Showdown(_) => self.loser,
            Ending::Drop(seat) => seat,
        };
        let players = everyone(3).without(out);
        let mut poll = Poll::new(2, Electorate::new(players, |seat| seat, &[out]));
        Seat::all(3).for_each(|seat| poll.cast(0, seat, state.second[seat]));
        state.gone(2).iter().for_each(|seat| poll.leave(seat));
        let drops = players.iter();
        (players, poll, [SHOWDOWN].into_iter().chain(drops.map(Ending::Drop)).collect())
    }

    fn agree(&self, state: &PassageState) -> bool {
        match self.first_finals(state)[..] {
            [] => true,
            [first] => {
                let (_, poll, eligible) = self.second(state, first);
                finals(&poll, &eligible).len() <= 1
            }
            _ => false,
        }
    }

    /// All three see the first round out. Then the one who is out goes, as does any leaver.
    fn finish(&self, state: &PassageState) -> bool {
        let current = |gone: Seats| {
            let drops = gone.iter().map(Ending::Drop);
            drops.chain([SHOWDOWN]).collect::<Vec<_>>()
        };
        let stance = Stance::new(self.eligible(state), current(state.gone(1)), state.gone(1));
        let [first] = timely(state.first.poll(3), everyone(3), &stance)[..] else { return false };
        let (players, poll, eligible) = self.second(state, first);
        let gone: Seats = players.iter().filter(|&seat| state.gone(2).contains(seat)).collect();
        let stayers = players.iter().filter(|&seat| state.leaves[seat].is_none()).collect();
        gone == players
            || !timely(poll, stayers, &Stance::new(eligible, current(gone), gone)).is_empty()
    }
}

impl Model for ThreeToTwo {
    type State = PassageState;
    type Action = PassageStep;

    fn init_states(&self) -> Vec<PassageState> {
        vec![PassageState::default()]
    }

    fn actions(&self, state: &PassageState, actions: &mut Vec<PassageStep>) {
        let (poll, eligible) = (state.first.poll(3), self.eligible(state));
        let first = finals(&poll, &eligible).first().copied();
        for seat in Seat::all(3) {
            let votes = match first.filter(|_| state.crossed.contains(seat)) {
                Some(first) => {
                    let (_, poll, eligible) = self.second(state, first);
                    options(&poll, seat, &eligible, false)
                }
                None => {
                    actions.extend(first.map(|_| PassageStep::Cross(seat)));
                    let mut votes = options(&poll, seat, &eligible, state.leaves[seat].is_some());
                    votes.retain(|&(ballot, _)| ballot < BALLOTS);
                    votes
                }
            };
            actions.extend(votes.into_iter().map(|vote| PassageStep::Vote(seat, vote)));
            if state.leaves[seat].is_none() {
                actions.push(PassageStep::Leave(seat));
            }
        }
    }

    fn next_state(&self, before: &PassageState, action: PassageStep) -> Option<PassageState> {
        let mut state = before.clone();
        match action {
            PassageStep::Vote(seat, vote) if state.crossed.contains(seat) => {
                state.second[seat] = vote.1
            }
            PassageStep::Vote(seat, vote) => state.first = state.first.with(seat, vote),
            PassageStep::Cross(seat) => state.crossed = state.crossed.with(seat),
            PassageStep::Leave(seat) if state.crossed.contains(seat) => {
                let (_, poll, _) = self.second(before, self.first_finals(before)[0]);
                state.leaves[seat] = Some(2 + u32::from(poll.defers_leave(seat)));
            }
            PassageStep::Leave(seat) => {
                state.leaves[seat] = Some(1 + u32::from(state.first.poll(3).defers_leave(seat)));
            }
        }
        Some(state)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::always("one ending at most in each round", Self::agree),
            Property::always("both rounds end", Self::finish),
            Property::always("no leave contradicts a vote", |_, state: &PassageState| {
                state.gone(2).iter().all(|seat| state.second[seat].is_none())
            }),
            Property::sometimes(
                "a leave from the first round decides the second",
                |p: &Self, state| {
                    p.first_finals(state).first().is_some_and(|&first| {
                        let (_, poll, _) = p.second(state, first);
                        state.gone(1).iter().any(|seat| poll.is_final(Ending::Drop(seat)))
                    })
                },
            ),
        ]
    }
}

#[test]
fn three_become_two_whoever_lags_or_leaves() {
    // Seat 2 leads the second ballot.
    check("three to two", ThreeToTwo { loser: Seat(2), accused: Seat(0) });
}

#[test]
#[ignore = "minutes; tests/README.md has the command"]
fn deeper() {
    for (loser, accused) in (0..9).map(|pair| (Seat(pair / 3), Seat(pair % 3))) {
        check("three to two", ThreeToTwo { loser, accused });
    }
}
