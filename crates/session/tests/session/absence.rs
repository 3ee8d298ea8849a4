//! Naps, pauses and walk-outs, among people and programs.

use std::time::Duration;

use liars_dice_bots::Level;
use liars_dice_protocol::{
    Conduct::{self, Person, Program, StrictPerson},
    Event, Intent, Out, Overdue, Pause,
};

use crate::world::{Machine, SECOND, World, terms};

const MINUTE: Duration = Duration::from_secs(60);

/// A game with ten seconds a turn, and the machines in the order in which they are to move.
fn table<const N: usize>(conducts: [Conduct; N], bots: &[Level]) -> (World, [usize; N]) {
    let mut world = World::new(7);
    for (at, conduct) in conducts.into_iter().enumerate() {
        world.conduct = conduct;
        match at {
            0 => world.open(terms(3, 10), Some(N + bots.len()), bots),
            _ => world.join(),
        }
    }
    world.until(|world| world.machines.iter().all(|machine| machine.rounds() > 0));
    world.wait(SECOND);
    let mover = world.machines[0].last(|event| match event {
        Event::Turn(bidding) => Some(bidding.turn()),
        _ => None,
    });
    let first = world.machines.iter().position(|machine| seat(machine) == mover).unwrap();
    (world, std::array::from_fn(|place| (first + place) % N))
}

fn seat(machine: &Machine) -> Option<usize> {
    machine.last(|event| match event {
        Event::Start(seating) => seating.me,
        _ => None,
    })
}

fn timeouts(machine: &Machine) -> usize {
    machine.count(|event| matches!(event, Event::Out(_, Out::Timeout(_))))
}

fn accusations(machine: &Machine) -> usize {
    machine.count(|event| matches!(event, Event::Accused { .. }))
}

fn stalls(machine: &Machine) -> usize {
    machine.count(|event| matches!(event, Event::Stalled))
}

fn question(machine: &Machine) -> Option<Overdue> {
    machine
        .last(|event| if let Event::Overdue(question) = event { Some(*question) } else { None })?
}

fn pause(machine: &Machine) -> Option<Pause> {
    machine.last(|event| if let Event::TablePause(pause) = event { Some(*pause) } else { None })?
}

#[test]
fn a_nap_shorter_than_the_reserve_costs_nothing() {
    let (mut world, [napper, friend, _]) = table([Person; 3], &[]);
    world.kill(napper);
    world.wait(3 * MINUTE);
    let waiter = &world.machines[friend];
    assert!(question(waiter).is_some_and(|asked| !asked.chose_to_wait));
    assert_eq!((accusations(waiter), stalls(waiter)), (0, 0));
    world.resume(napper);
    world.finish();
    assert_eq!(question(&world.machines[friend]), None);
}

#[test]
fn with_no_answer_the_reserve_runs_out_and_strict_clocks_have_none() {
    for (conduct, patience) in [(Person, 200 * SECOND), (StrictPerson, 20 * SECOND)] {
        let (mut world, [_, friend, _]) = table([conduct; 3], &[]);
        world.wait(patience);
        assert_eq!(timeouts(&world.machines[friend]), 1, "{conduct:?}");
    }
}

#[test]
fn friends_who_wait_keep_a_program_from_suspending() {
    let (mut world, order) = table([Person, Person, Person, Program], &[]);
    let waiters: Vec<usize> = order[1..].iter().copied().filter(|&at| at != 3).collect();
    world.wait(15 * SECOND);
    waiters.iter().for_each(|&at| world.intend(at, Intent::Wait));
    world.wait(7 * MINUTE);
    assert!(world.machines.iter().all(|machine| stalls(machine) + timeouts(machine) == 0));
    assert!(question(&world.machines[waiters[0]]).is_some_and(|asked| !asked.chose_to_wait));
    world.finish();
}

#[test]
fn a_persons_bots_wait_and_vote_with_them() {
    let (mut world, order) = table([Person; 2], &[Level::Bosun]);
    if order[0] == 0 {
        world.play(0);
    }
    world.wait(2 * MINUTE);
    assert_eq!(accusations(&world.machines[0]), 0);
    world.intend(0, Intent::PutOut);
    world.wait(10 * SECOND);
    assert_eq!(timeouts(&world.machines[0]), 1);
}

#[test]
fn a_dropped_person_watches_on_and_plays_the_rematch_but_a_program_ends_at_once() {
    let (mut world, [late, ..]) = table([Program; 3], &[]);
    world.until(|world| timeouts(&world.machines[late]) == 1);
    world.wait(SECOND);
    assert!(world.machines[late].end().is_some_and(|end| end.departed && !end.over));

    let (mut world, [late, others @ ..]) = table([StrictPerson; 3], &[]);
    world.until(|world| timeouts(&world.machines[late]) == 1);
    others.into_iter().for_each(|at| world.play(at));
    world.until(|world| world.machines.iter().all(|machine| machine.end().is_some()));
    world.wait(SECOND);
    let dropped = &world.machines[late];
    let winner = liars_dice_verify::audit(&dropped.disk.log.as_ref().unwrap()[..]).winner();
    assert!(winner.is_some() && dropped.end().unwrap().winner == winner);
    (0..3).for_each(|at| world.intend(at, Intent::Rematch));
    world.until(|world| world.machines[late].count(|event| matches!(event, Event::Start(_))) == 2);
}

#[test]
fn one_who_comes_back_during_the_rematch_learns_how_their_game_ended() {
    let (mut world, [late, others @ ..]) = table([StrictPerson; 3], &[]);
    world.kill(late);
    others.into_iter().for_each(|at| world.play(at));
    world.until(|world| others.iter().all(|&at| world.machines[at].end().is_some()));
    let winner = world.machines[others[0]].end().unwrap().winner;
    for at in others {
        world.machines[at].plays = false;
        world.intend(at, Intent::Rematch);
    }
    world.until(|world| others.iter().all(|&at| world.machines[at].end().is_none()));
    world.resume(late);
    world.until(|world| world.machines[late].end().is_some());
    assert_eq!(world.machines[late].end().unwrap().winner, winner);
}

#[test]
fn a_pause_stops_every_clock_through_loss_and_outlives_its_caller() {
    let (mut world, [mover, friend, _]) = table([StrictPerson, Program, StrictPerson], &[]);
    world.intend(mover, Intent::PauseTable);
    world.wait(SECOND / 100);
    assert_eq!(pause(&world.machines[mover]).unwrap().counting.len(), 2);
    world.loss = 0.3;
    world.wait(MINUTE);
    assert!(world.machines.iter().all(|machine| pause(machine).unwrap().counting.is_empty()));
    world.kill(mover);
    world.wait(10 * MINUTE);
    world.resume(mover);
    world.wait(MINUTE);
    assert!(pause(&world.machines[mover]).is_some());
    assert!(world.machines.iter().all(|machine| accusations(machine) + stalls(machine) == 0));

    world.loss = 0.0;
    world.intend(friend, Intent::Ready);
    world.wait(SECOND);
    let ender = seat(&world.machines[friend]);
    assert!(world.machines.iter().all(|machine| pause(machine).unwrap().ended_by == ender));
    world.wait(5 * SECOND);
    assert!(world.machines.iter().all(|machine| pause(machine).is_none()));
    world.finish();
}

#[test]
fn no_pause_can_stall_without_end() {
    let (mut world, [mover, friend, _]) = table([StrictPerson; 3], &[]);
    world.intend(mover, Intent::PauseTable);
    world.wait(14 * MINUTE);
    assert_eq!(timeouts(&world.machines[friend]), 0);
    world.wait(MINUTE + 6 * SECOND);
    assert_eq!(pause(&world.machines[friend]), None);
    // A restart makes the staller's own peer forget, but not the others.
    world.kill(mover);
    world.resume(mover);
    world.wait(SECOND);
    world.intend(mover, Intent::PauseTable);
    world.wait(30 * SECOND);
    assert_eq!(timeouts(&world.machines[friend]), 1);
}

#[test]
fn too_few_to_decide_is_told_at_once_and_taken_back() {
    let (mut world, [one, two, stays, _]) = table([Person; 4], &[]);
    let missing = |world: &World| {
        world.machines[stays].last(|event| match event {
            Event::Shortage(shortage) => {
                Some(shortage.map_or(0, |shortage| shortage.missing.len()))
            }
            _ => None,
        })
    };
    world.kill(one);
    world.wait(SECOND);
    assert_eq!(missing(&world), None);
    world.kill(two);
    world.wait(SECOND);
    assert_eq!(missing(&world), Some(2));
    world.resume(two);
    world.wait(SECOND);
    assert_eq!(missing(&world), Some(0));
}
