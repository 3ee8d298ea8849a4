//! Naps, pauses and walk-outs, among people and programs.

use std::time::Duration;

use liars_dice_bots::Level;
use liars_dice_protocol::{
    Conduct::{self, Person, Program, StrictPerson},
    Event, Intent, Out, Overdue, Pause,
};
use liars_dice_rules::Seat;

use crate::world::{Machine, SECOND, World, terms};

const MINUTE: Duration = Duration::from_secs(60);

/// A game with ten seconds a turn, and the machines in the order in which they are to move.
fn table<const N: usize>(conducts: [Conduct; N], bots: &[Level]) -> (World, [usize; N]) {
    table_with_clock(10, conducts, bots)
}

fn table_with_clock<const N: usize>(
    turn_time: u32,
    conducts: [Conduct; N],
    bots: &[Level],
) -> (World, [usize; N]) {
    let mut world = World::new(7);
    for (at, conduct) in conducts.into_iter().enumerate() {
        world.conduct = conduct;
        match at {
            0 => world.open(terms(3, turn_time), Some(N + bots.len()), bots),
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

fn seat(machine: &Machine) -> Option<Seat> {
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
fn an_unattended_peer_seconds_an_accusation_but_never_makes_the_first() {
    let (mut world, [_, friend, absent]) = table([Person; 3], &[]);
    world.wait(30 * MINUTE);
    assert!(world.machines.iter().all(|machine| accusations(machine) == 0));
    world.intend(friend, Intent::PutOut);
    world.until(|world| timeouts(&world.machines[absent]) == 1);
}

#[test]
fn an_unattended_peer_keeps_its_reserve_before_it_seconds() {
    let (mut world, [_, friend, _]) = table([Person; 3], &[]);
    world.wait(15 * SECOND);
    world.intend(friend, Intent::PutOut);
    world.wait(2 * MINUTE);
    assert_eq!(timeouts(&world.machines[friend]), 0);
    world.wait(MINUTE + 5 * SECOND);
    assert_eq!(timeouts(&world.machines[friend]), 1);
}

#[test]
fn strict_clocks_have_no_reserve() {
    let (mut world, [_, friend, _]) = table([StrictPerson; 3], &[]);
    world.wait(20 * SECOND);
    assert_eq!(timeouts(&world.machines[friend]), 1);
}

#[test]
fn those_who_come_back_put_out_whoever_stayed_only_if_they_are_told_and_choose_to() {
    for conduct in [Person, StrictPerson, Program] {
        let (mut world, [stayer, returners @ ..]) = table([conduct; 3], &[]);
        returners.into_iter().for_each(|at| world.kill(at));
        world.wait(10 * MINUTE);
        assert_eq!(accusations(&world.machines[stayer]), 0);
        let stayers_seat = seat(&world.machines[stayer]).unwrap();
        world.kill(stayer);
        returners.into_iter().for_each(|at| world.resume(at));
        world.wait(5 * SECOND);
        returners.into_iter().for_each(|at| world.intend(at, Intent::Ready));
        world.wait(20 * MINUTE);
        for machine in returners.map(|at| &world.machines[at]) {
            assert_eq!(accusations(machine), 0, "{conduct:?}");
            assert!(question(machine).unwrap().unheard.contains(Seat(stayers_seat.index())));
        }
        returners.into_iter().for_each(|at| world.intend(at, Intent::PutOut));
        world.until(|world| timeouts(&world.machines[returners[0]]) == 1);
    }
}

#[test]
fn someone_who_resumes_alone_with_her_bots_can_put_nobody_out() {
    let mut world = World::two_owners(1, terms(2, 10));
    (0..2).for_each(|at| world.kill(at));
    world.resume(0);
    world.wait(20 * SECOND);
    world.intend(0, Intent::Ready);
    world.play(0);
    world.wait(MINUTE);
    world.intend(0, Intent::PutOut);
    world.wait(10 * MINUTE);
    assert_eq!(accusations(&world.machines[0]) + timeouts(&world.machines[0]), 0);
    world.resume(1);
    world.finish();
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
fn a_persons_bot_is_no_second_vote() {
    let (mut world, order) = table([Person; 2], &[Level::Bosun]);
    if order[0] == 0 {
        world.play(0);
    }
    world.wait(2 * MINUTE);
    world.intend(0, Intent::PutOut);
    world.wait(10 * MINUTE);
    assert_eq!(timeouts(&world.machines[0]), 0);
    assert_eq!(world.machines[0].count(|event| matches!(event, Event::Rejected(_))), 1);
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
fn a_pause_stops_every_clock_through_loss_and_only_its_caller_ends_it() {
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
    world.wait(MINUTE);
    assert!(world.machines.iter().all(|machine| !pause(machine).unwrap().ending));
    world.intend(mover, Intent::Ready);
    world.wait(SECOND);
    let ender = seat(&world.machines[mover]);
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
    // The allowance is for the whole game, and a restart does not renew it.
    world.kill(mover);
    world.resume(mover);
    world.wait(SECOND);
    world.intend(mover, Intent::PauseTable);
    world.wait(15 * SECOND);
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

#[test]
fn with_no_clock_the_others_can_agree_to_go_on_without_whoever_is_gone() {
    for conduct in [Person, StrictPerson, Program] {
        let (mut world, [gone, others @ ..]) = table_with_clock(0, [conduct; 3], &[]);
        world.kill(gone);
        world.wait(30 * MINUTE);
        for machine in others.map(|at| &world.machines[at]) {
            assert!(question(machine).is_some(), "{conduct:?}");
            assert_eq!(accusations(machine), 0, "{conduct:?}");
        }
        others.into_iter().for_each(|at| world.intend(at, Intent::PutOut));
        others.into_iter().for_each(|at| world.play(at));
        world.until(|world| others.iter().all(|&at| world.machines[at].end().is_some()));
        assert_eq!(timeouts(&world.machines[others[0]]), 1);
    }
}

#[test]
fn with_no_clock_whoever_is_there_may_think_for_ever() {
    let (mut world, [thinker, others @ ..]) = table_with_clock(0, [StrictPerson; 3], &[]);
    let asked = |world: &World| others.map(|at| question(&world.machines[at]).is_some());
    world.wait(30 * MINUTE);
    world.kill(thinker);
    world.wait(20 * SECOND);
    assert_eq!(asked(&world), [false; 2], "a reload is no absence");
    world.wait(20 * SECOND);
    assert_eq!(asked(&world), [true; 2]);
    world.resume(thinker);
    world.wait(5 * SECOND);
    assert_eq!(asked(&world), [false; 2]);
    others.into_iter().for_each(|at| world.intend(at, Intent::PutOut));
    world.wait(30 * MINUTE);
    assert!(world.machines.iter().all(|machine| accusations(machine) == 0));
}

#[test]
fn with_no_clock_a_witness_settles_the_last_two() {
    let (mut world, [gone, stayer, witness]) = table_with_clock(0, [Person; 3], &[]);
    // Whoever is put out and comes back is the witness.
    world.kill(witness);
    [gone, stayer].into_iter().for_each(|at| world.play(at));
    world.wait(MINUTE);
    [gone, stayer].into_iter().for_each(|at| world.machines[at].plays = false);
    [gone, stayer].into_iter().for_each(|at| world.intend(at, Intent::PutOut));
    world.until(|world| timeouts(&world.machines[stayer]) == 1);
    world.resume(witness);
    world.wait(10 * SECOND);
    world.kill(gone);
    world.play(stayer);
    world.wait(MINUTE);
    [stayer, witness].into_iter().for_each(|at| world.intend(at, Intent::PutOut));
    world.until(|world| world.machines[stayer].end().is_some());
    assert_eq!(world.machines[stayer].end().unwrap().winner, seat(&world.machines[stayer]));
}
