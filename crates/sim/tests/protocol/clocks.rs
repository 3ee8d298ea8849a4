//! Patience: turn times, pauses, outages and stalls.

use liars_dice_protocol::{Event, Intent, Out, Step, Text, Time, Wait};
use liars_dice_rules::Seat;
use liars_dice_sim::{Action, Signatures, World};

use crate::support::*;

fn when(world: &World, at: usize, like: impl Fn(&Event) -> bool) -> Time {
    world.nodes[at].events.iter().find(|(_, event)| like(event)).expect("such an event").0
}

fn is_accusation(event: &Event) -> bool {
    matches!(event, Event::Accused { .. })
}

#[test]
fn players_are_told_who_is_awaited_how_long_is_left_and_why_someone_is_out() {
    let mut world = deal(table(3));
    let [x, a, _] = from_the_mover(&world);
    until(&mut world, |world| !dropped(world, a).is_empty());
    let began = when(&world, a, |event| {
        matches!(event, Event::Waiting(Wait::For { seats, step: Step::Turn(0), left: Some(TURN) })
            if seats.contains(Seat(x)))
    });
    assert_eq!((when(&world, a, is_accusation) - began + SECOND / 2).as_secs(), TURN.as_secs());
    when(
        &world,
        a,
        |e| matches!(e, Event::Accused { seat, by, needed: 2 } if *seat == Seat(x) && by.len() == 2),
    );
    assert_eq!(dropped(&world, a)[0].1.to_string(), "did not bid in time");
}

#[test]
fn a_dropped_player_is_told_why_on_returning() {
    let mut world = deal(table(3));
    let [x, a, _] = from_the_mover(&world);
    world.act(Action::Kill(x));
    until(&mut world, |world| round(world, a).number() == 2);
    world.act(Action::Start(x));
    until(&mut world, |world| world.nodes[x].is_done());
    let end = world.nodes[x].finish().unwrap();
    assert_eq!((end.departed, &end.out[..]), (true, &[(Seat(x), Out::Timeout(Step::Turn(0)))][..]));
}

#[test]
fn a_pause_stops_ones_own_clock_and_tells_the_table() {
    let mut world = deal(table(3));
    let [x, a, b] = from_the_mover(&world);
    world.run_for(TURN / 2);
    wish(&mut world, a, Intent::Pause);
    world.run_for(10 * TURN);
    assert!(
        world.nodes[x].told(|event| matches!(*event, Event::Paused(seat, true) if seat == Seat(a)))
    );
    assert!(!world.nodes[a].told(|event| matches!(event, Event::Stalled)));
    wish(&mut world, a, Intent::Pause);
    world.run_for(TURN / 2 - SECOND);
    assert_eq!(accusers(&world, a, x), [b]);
    world.run_for(2 * SECOND);
    assert_eq!(accusers(&world, a, x).len(), 2);
}

#[test]
fn a_pause_buys_its_own_player_no_time() {
    let mut world = deal(table(3));
    let [x, a, _] = from_the_mover(&world);
    wish(&mut world, x, Intent::Pause);
    world.run_for(2 * TURN);
    assert_eq!(dropped(&world, a), [(x, Out::Timeout(Step::Turn(0)))]);
}

#[test]
fn an_outage_shorter_than_the_turn_time_costs_nothing() {
    for signed in 1..30 {
        for outage in 0..3 {
            let (mut world, at) = (cheap_table(signed as u64, 3, 2), signed % 3);
            assert!(world.run_until(AGES, |world| world.signed() >= signed + 3));
            let (down, up) = match outage {
                0 => (Action::Kill(at), Action::Start(at)),
                1 => (Action::Split(vec![at]), Action::Mend),
                _ => (Action::Blackout(vec![at]), Action::Mend),
            };
            world.act(down);
            // The end of a blackout is only noticed at the next probe, two seconds later at most.
            world.after(TURN - if outage < 2 { SECOND } else { 3 * SECOND }, up);
            finish(&mut world);
            assert_eq!(dropped(&world, 0), [], "outage {outage} after {signed}");
        }
    }
}

#[test]
fn repeated_outages_cannot_stall_a_table() {
    let mut world = deal(table(3));
    let [x, a, _] = from_the_mover(&world);
    for _ in 0..4 {
        world.act(Action::Kill(x));
        world.run_for(TURN / 4);
        world.act(Action::Start(x));
        world.run_for(TURN / 4);
    }
    assert_eq!(dropped(&world, a), [(x, Out::Timeout(Step::Turn(0)))]);
}

#[test]
fn watching_the_reveal_costs_no_turn_time() {
    let mut world = deal(table(3));
    play_to(&mut world, 2);
    let began = world.now();
    until(&mut world, |world| world.nodes[0].told(is_accusation));
    let allowed = TURN + world.terms().reveal_time();
    assert!(allowed > TURN + SECOND && (world.now() - began).abs_diff(allowed) < SECOND / 2);
}

#[test]
fn a_table_is_stalled_after_five_turn_times_without_a_message() {
    let mut world = deal(table(2));
    let [_, a] = from_the_mover(&world);
    world.run_for(20 * TURN);
    let stalled = when(&world, a, |event| matches!(event, Event::Stalled));
    assert_eq!((stalled - when(&world, a, is_accusation)).as_secs(), 5 * TURN.as_secs());
}

#[test]
fn with_no_clock_nobody_is_accused_and_nothing_stalls() {
    let mut terms = terms(2);
    terms.turn_time = 0;
    let mut world = deal(World::table(1, terms, Signatures::StandIn, 3));
    world.run_for(AGES);
    assert!(!world.nodes[0].told(|event| is_accusation(event) || matches!(event, Event::Stalled)));
    finish(&mut world);
}

#[test]
fn a_refused_move_says_why_and_costs_no_turn() {
    let mut world = deal(table(3));
    let [x, a, _] = from_the_mover(&world);
    for (at, why) in [(x, "The lowest legal opening is 1x1."), (a, "It is not your turn.")] {
        wish(&mut world, at, Intent::Move(liars_dice_rules::Move::Liar));
        assert!(
            world.nodes[at].told(|e| matches!(e, Event::Rejected(text) if text.ends_with(why)))
        );
    }
    assert!(world.nodes[x].peer().unwrap().my_turn().is_some());
}

#[test]
fn a_pause_that_is_refused_stops_no_clock() {
    let mut world = deal(table(3));
    let [x, a, _] = from_the_mover(&world);
    (0..5).for_each(|_| wish(&mut world, a, Intent::Say(Text::chat("hurry").unwrap())));
    wish(&mut world, a, Intent::Pause);
    assert!(world.nodes[a].told(|event| matches!(event, Event::Rejected(_))));
    assert!(!world.nodes[a].told(|event| matches!(event, Event::Paused(..))));
    world.run_for(2 * TURN);
    assert_eq!(dropped(&world, a), [(x, Out::Timeout(Step::Turn(0)))]);
}
