//! The protocol's own [`Poll`], under the model checker.
//!
//! A state is the set of votes sent, not one set for each peer. That is enough because a vote that
//! some of the messages allow, all of them allow too, and what is final stays final: see
//! `more_votes_forbid_nothing`. So every delay, loss, partition and crash is covered. Timers may
//! fire at any moment, and any eligible ending may look current or outdated to anyone. Between two
//! voters more votes can close a ballot, so that model also lets each seat miss any of the others.

mod ballots;
mod duel;
mod fallback;
mod passage;

use std::{collections::BTreeSet, fmt::Debug, hash::Hash};

use liars_dice_protocol::{
    Ending, Seats,
    round::{Choice, Electorate, Poll, Stance},
};
use liars_dice_rules::Seat;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use stateright::{Checker, Model};

const SHOWDOWN: Ending = Ending::Showdown(liars_dice_protocol::Hash([0; 32]));

/// A ballot, and an ending or nil.
type Vote = (u16, Option<Ending>);

/// Explores every state, and fails with the steps that break a property.
fn check<M>(name: &str, model: M)
where
    M: Model + Send + Sync + 'static,
    M::State: Debug + Hash + Clone + PartialEq + Send + Sync,
    M::Action: Debug + Clone + PartialEq + Send + Sync,
{
    let checker =
        model.checker().finish_when(stateright::HasDiscoveries::AnyFailures).spawn_dfs().join();
    for (property, path) in checker.discoveries() {
        let expected = checker.model().property(property).expectation;
        assert!(expected == stateright::Expectation::Sometimes, "{name}: {property} fails: {path}");
    }
    checker.assert_properties();
    println!("model: {name}: {} states", checker.unique_state_count());
}

fn everyone(voters: usize) -> Seats {
    Seat::all(voters).collect()
}

fn every_ending(voters: usize) -> Vec<Ending> {
    [SHOWDOWN].into_iter().chain(Seat::all(voters).map(Ending::Drop)).collect()
}

fn finals(poll: &Poll, eligible: &[Ending]) -> Vec<Ending> {
    eligible.iter().copied().filter(|&ending| poll.is_final(ending)).collect()
}

fn vote(choice: Choice) -> Option<Vote> {
    match choice {
        Choice::Wait => None,
        Choice::Follow { ballot, ending } | Choice::Lead { ballot, ending } => {
            Some((ballot, Some(ending)))
        }
        Choice::Nil { ballot, .. } => Some((ballot, None)),
    }
}

/// Every vote that an honest voter could sign next, having seen any part of `poll` and of the
/// evidence. Where it could back an ending it could also, having seen less, vote nil.
fn options(poll: &Poll, me: Seat, eligible: &[Ending], leaving: bool) -> BTreeSet<Vote> {
    let gone = [me].into_iter().filter(|_| leaving).collect();
    let chosen = eligible.iter().filter_map(|&ending| {
        vote(poll.choose(me, &Stance::new(vec![ending], vec![ending], gone)))
    });
    let nil = matches!(poll, Poll::Ballots(_));
    chosen.flat_map(|cast| [cast, if nil { (cast.0, None) } else { cast }]).collect()
}

/// What becomes final when `voters` follow the real policy on a network that is quicker than their
/// timers, and nobody else says anything more.
fn timely(mut poll: Poll, voters: Seats, stance: &Stance) -> Vec<Ending> {
    for _ in 0..100 {
        let decided = finals(&poll, &stance.eligible);
        let choices: Vec<_> = voters.iter().map(|seat| (seat, poll.choose(seat, stance))).collect();
        let waits = |choice| matches!(choice, Choice::Wait | Choice::Nil { at_once: false, .. });
        let idle = choices.iter().all(|&(_, choice)| waits(choice));
        if !decided.is_empty() || choices.iter().all(|&(_, choice)| choice == Choice::Wait) {
            return decided;
        }
        for (seat, choice) in choices.into_iter().filter(|&(_, choice)| idle || !waits(choice)) {
            vote(choice).into_iter().for_each(|(ballot, ending)| poll.cast(ballot, seat, ending));
        }
    }
    Vec::new()
}

/// The ground on which the models stand, tried on random polls of 2 to 5 voters.
#[test]
fn more_votes_forbid_nothing() {
    let rng = &mut StdRng::seed_from_u64(1);
    let mut chosen = 0;
    for _ in 0..20_000 {
        let voters = rng.random_range(2..=5);
        let (me, endings) = (Seat(rng.random_range(0..voters.max(3))), every_ending(voters));
        let electorate = Electorate::new(everyone(voters), |seat| seat, &[Seat(2), Seat(3)]);
        let mut some = Poll::new(rng.random_range(1..9), electorate);
        let (mut all, mine) = (some.clone(), rng.random_range(0..3));
        let favourite = endings[rng.random_range(0..endings.len())];
        for (ballot, seat) in (0..3).flat_map(|k| Seat::all(voters + 2).map(move |seat| (k, seat)))
        {
            let any = endings[rng.random_range(0..endings.len())];
            let ending = [None, Some(favourite), Some(any)][rng.random_range(0..3)];
            if seat != me || ballot < mine {
                all.cast(ballot, seat, ending);
                if seat == me || rng.random_ratio(3, 4) {
                    some.cast(ballot, seat, ending);
                }
            }
        }
        let eligible: Vec<_> = endings.iter().copied().filter(|_| rng.random()).collect();
        let current = eligible.iter().copied().filter(|_| rng.random()).collect();
        let gone: Seats = Seat::all(voters).filter(|_| rng.random_ratio(1, 4)).collect();
        let cast = vote(some.choose(me, &Stance::new(eligible, current, gone)));
        if let Some(cast) = cast.filter(|_| voters > 2) {
            assert!(options(&all, me, &endings, gone.contains(me)).contains(&cast), "{some:?}");
            chosen += 1;
        }
        assert!(finals(&some, &endings).into_iter().all(|ending| all.is_final(ending)));
    }
    assert!(chosen > 1500);
}
