//! The ballots in which a voter may fall back on an outdated ending.
//!
//! A cheater keeps the table waiting, and holds the last accusation needed to drop an honest player
//! who has long since moved. It votes as it likes, and ends its silence whenever it likes.

use liars_dice_protocol::{
    Ending,
    round::{Poll, Stance},
};
use liars_dice_rules::Seat;
use stateright::{Model, Property};

use super::{SHOWDOWN, Vote, ballots::Votes, check, finals, vote};

const MOST_BALLOTS: usize = 6;

struct SavedAccusation {
    voters: usize,
    ballots: u16,
    cheater: Seat,
    present: Seat,
    /// Whether a voter lets the other honest voters catch up before it falls back, as a peer does.
    waits: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct FallbackState {
    votes: Votes<MOST_BALLOTS>,
    revealed: bool,
    /// Whether an honest voter has backed the drop of the present player.
    tricked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum FallbackStep {
    Reveal,
    Vote(Seat, Vote),
}

impl SavedAccusation {
    /// What the honest voters may know. Before it reveals, the cheater is overdue at some times, and
    /// at others has just made its move.
    fn stances(&self, revealed: bool) -> Vec<Stance> {
        let drops = [self.cheater, self.present].map(Ending::Drop);
        let eligible: Vec<_> = revealed.then_some(SHOWDOWN).into_iter().chain(drops).collect();
        let currents = if revealed { vec![vec![SHOWDOWN]] } else { vec![vec![], vec![drops[0]]] };
        let stance = |current| Stance::new(eligible.clone(), current, Default::default());
        currents.into_iter().map(stance).collect()
    }

    fn honest_votes(&self, poll: &Poll, stance: &Stance) -> Vec<(Seat, Vote)> {
        let honest = Seat::all(self.voters).filter(|&seat| seat != self.cheater);
        let mut next: Vec<_> =
            honest.filter_map(|seat| Some((seat, vote(poll.choose(seat, stance))?))).collect();
        let earliest = next.iter().map(|&(_, (ballot, _))| ballot).min();
        next.retain(|&(_, (ballot, ending))| {
            let outdated = ending.is_some_and(|ending| !stance.current.contains(&ending));
            ballot < self.ballots && !(self.waits && outdated && Some(ballot) != earliest)
        });
        next
    }
}

impl Model for SavedAccusation {
    type State = FallbackState;
    type Action = FallbackStep;

    fn init_states(&self) -> Vec<FallbackState> {
        vec![FallbackState::default()]
    }

    fn actions(&self, state: &FallbackState, actions: &mut Vec<FallbackStep>) {
        let (poll, stances) = (state.votes.poll(self.voters), self.stances(state.revealed));
        if !finals(&poll, &stances[0].eligible).is_empty() {
            return;
        }
        actions.extend((!state.revealed).then_some(FallbackStep::Reveal));
        let honest = stances.iter().flat_map(|stance| self.honest_votes(&poll, stance));
        actions.extend(honest.map(|(seat, vote)| FallbackStep::Vote(seat, vote)));
        // The cheater votes in order. A vote for the drop also stands for holding back its nil.
        if let Some(ballot) = (0..self.ballots).find(|&k| state.votes.count(k, self.cheater) == 0) {
            let values = [None, Some(Ending::Drop(self.present))];
            actions.extend(values.map(|value| FallbackStep::Vote(self.cheater, (ballot, value))));
        }
    }

    fn next_state(&self, state: &FallbackState, act: FallbackStep) -> Option<FallbackState> {
        Some(match act {
            FallbackStep::Reveal => FallbackState { revealed: true, ..*state },
            FallbackStep::Vote(seat, vote) => {
                let tricked = seat != self.cheater && vote.1 == Some(Ending::Drop(self.present));
                FallbackState { votes: state.votes.with(seat, vote), tricked, ..*state }
            }
        })
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![if self.waits {
            Property::always("no honest vote drops a present player", |_, s: &FallbackState| {
                !s.tricked
            })
        } else {
            Property::sometimes(
                "an honest vote to drop a present player",
                |_, s: &FallbackState| s.tricked,
            )
        }]
    }
}

/// The fallback begins at ballot `voters + 1`.
fn every_seating(voters: usize, ballots: u16) {
    for (cheater, present) in
        (0..voters * voters).map(|pair| (Seat(pair / voters), Seat(pair % voters)))
    {
        if cheater != present {
            let model = SavedAccusation { voters, ballots, cheater, present, waits: true };
            check(&format!("a saved-up accusation, {voters} voters"), model);
        }
    }
}

#[test]
fn the_fallback_never_backs_a_saved_up_accusation() {
    every_seating(3, 5);
}

#[test]
#[ignore = "slow; tests/README.md has the command"]
fn deeper() {
    every_seating(3, 6);
}

#[test]
fn a_voter_who_fell_back_without_waiting_could_be_tricked() {
    let model =
        SavedAccusation { voters: 3, ballots: 5, cheater: Seat(1), present: Seat(0), waits: false };
    check("the fallback with no wait", model);
}
