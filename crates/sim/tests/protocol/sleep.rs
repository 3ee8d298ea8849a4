//! Time that a peer slept through is not time that it waited, whatever its clock did meanwhile.

use std::time::Duration;

use liars_dice_protocol::{Body, Event, Intent, Out, Step, Wait};
use liars_dice_rules::Seat;
use liars_dice_sim::{Action, SleepingClock, World};

use crate::support::*;

fn freeze_all(world: &mut World, time: Duration, clock: SleepingClock) {
    (0..world.nodes.len()).for_each(|at| world.freeze(at, time, clock));
    world.run_for(time);
}

#[test]
fn when_all_were_frozen_the_mover_keeps_the_time_that_was_left() {
    for clock in SleepingClock::ALL {
        for nap in [TURN / 2, TURN + SECOND, 100 * TURN] {
            let mut world = deal(cheap_table(1, 3, 2));
            let [x, a, _] = from_the_mover(&world);
            world.run_for(SECOND);
            freeze_all(&mut world, nap, clock);
            world.run_for(TURN - 2 * SECOND);
            assert!(accusers(&world, a, x).is_empty(), "{clock:?} for {nap:?}");
            assert!(!world.nodes[a].told(|event| matches!(event, Event::Stalled)));
            world.run_for(TURN / 3);
            assert_eq!(accusers(&world, a, x).len(), 2, "{clock:?} for {nap:?}");
            until(&mut world, |world| ending(world, a, 1).is_some());
            assert_eq!(dropped(&world, a), [(x, Out::Timeout(Step::Turn(0)))]);
        }
    }
}

#[test]
fn a_sleep_at_any_step_costs_nobody_their_seat() {
    for (signed, clock) in (1..30).flat_map(|n| SleepingClock::ALL.map(|clock| (n, clock))) {
        let mut world = cheap_table(signed as u64, 3, 2);
        assert!(world.run_until(AGES, |world| world.signed() >= signed));
        freeze_all(&mut world, 10 * TURN, clock);
        finish(&mut world);
        let impatient =
            |body: &Body| matches!(body, Body::Accuse { .. } | Body::Vote { ending: None, .. });
        assert!(!ledger(&world, 0).messages().iter().any(|m| impatient(&m.body)), "{signed}");
    }
}

#[test]
fn those_who_wake_first_give_the_mover_time_to_reconnect() {
    let mut world = deal(table(3));
    let [x, a, b] = from_the_mover(&world);
    world.run_for(TURN - SECOND);
    [a, b].into_iter().for_each(|at| world.freeze(at, 5 * TURN, SleepingClock::Jumps));
    world.freeze(x, 5 * TURN + 6 * SECOND, SleepingClock::Jumps);
    world.run_for(5 * TURN + 7 * SECOND);
    finish(&mut world);
    assert_eq!(dropped(&world, a), []);
}

#[test]
fn sleepers_who_wake_do_not_put_out_the_one_who_waited_and_gave_up() {
    for clock in SleepingClock::ALL {
        let mut world = deal(cheap_table(1, 3, 2));
        let [a, b, stayer] = from_the_mover(&world);
        [a, b].into_iter().for_each(|at| world.freeze(at, 10 * TURN, clock));
        world.run_for(8 * TURN);
        world.act(Action::Kill(stayer));
        world.run_for(2 * TURN + SECOND);
        play_on(&mut world);
        world.run_for(20 * TURN);
        assert!(round(&world, a).line().awaited.contains(Seat(stayer)), "{clock:?}");
        assert!(accusers(&world, a, stayer).is_empty(), "{clock:?}");
        world.act(Action::Start(stayer));
        finish(&mut world);
        assert_eq!(dropped(&world, a), []);
    }
}

#[test]
fn a_mover_who_sleeps_alone_is_still_dropped() {
    for clock in SleepingClock::ALL {
        let mut world = deal(cheap_table(1, 3, 2));
        let [x] = from_the_mover(&world);
        world.freeze(x, 2 * TURN, clock);
        until(&mut world, |world| world.nodes[x].is_done());
        assert_eq!(dropped(&world, x), [(x, Out::Timeout(Step::Turn(0)))]);
    }
}

#[test]
fn on_waking_a_player_is_told_the_time_that_is_left() {
    let mut world = deal(table(3));
    let [x, a, _] = from_the_mover(&world);
    world.run_for(SECOND);
    world.nodes.iter_mut().for_each(|node| node.events.clear());
    freeze_all(&mut world, 5 * TURN, SleepingClock::Jumps);
    for node in &mut world.nodes {
        node.events.retain(|(_, event)| !matches!(event, Event::Shortage(_)));
    }
    let left = |at: usize| match world.nodes[at].events[..] {
        [.., (_, Event::Waiting(Wait::For { left, .. }))] => left,
        ref other => panic!("{other:?}"),
    };
    assert!(left(a).is_some_and(|left| left > TURN - 2 * SECOND));
    // The mover cannot know whether the others slept too.
    assert_eq!(left(x), None);
}

#[test]
fn a_ballots_time_does_not_pass_in_sleep() {
    let mut world = deal(table(4));
    let [x, a, b, _] = from_the_mover(&world);
    world.act(Action::Kill(x));
    until(&mut world, |world| !round(world, a).eligible().is_empty());
    world.act(Action::Kill(b));
    freeze_all(&mut world, 5 * TURN, SleepingClock::Jumps);
    let has_voted =
        |world: &World| round(world, a).messages().any(|m| matches!(m.body, Body::Vote { .. }));
    world.run_for(SECOND);
    assert!(!has_voted(&world));
    world.run_for(2 * SECOND);
    assert!(has_voted(&world));
}

#[test]
fn a_leaver_who_sleeps_still_stays_to_vote() {
    let mut world = deal(table(4));
    world.act(Action::Kill(3));
    wish(&mut world, 0, Intent::Leave);
    world.nodes[0].exits = true;
    freeze_all(&mut world, 5 * TURN, SleepingClock::Jumps);
    until(&mut world, |world| ending(world, 1, 1).is_some());
    assert_eq!(dropped(&world, 1), [(0, Out::Left)]);
}
