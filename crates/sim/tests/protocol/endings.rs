//! Rounds of three or more end, whoever goes silent or leaves.

use std::collections::BTreeSet;

use liars_dice_protocol::{Body, Ending, Event, Intent, Out, Slot, Step};
use liars_dice_rules::Seat;
use liars_dice_sim::{Action, Role, Trick, World};

use crate::support::*;

#[test]
fn any_seat_vanishes_at_any_step_and_the_others_finish() {
    // Seat 0 opened the table, and each seat leads one of the first three ballots.
    let mut steps = BTreeSet::new();
    for (players, seat) in [(3, 0), (3, 1), (3, 2), (4, 0), (4, 2), (5, 2)] {
        for signed in 1..=6 * players + 6 {
            let mut world = cheap_table(signed as u64, players, 2);
            assert!(world.run_until(AGES, |world| world.signed() >= signed));
            world.act(Action::Kill(seat));
            finish(&mut world);
            let other = (seat + 1) % players;
            assert!(winner(&world, other).is_some_and(|winner| winner != seat));
            match dropped(&world, other)[..] {
                [(x, Out::Timeout(step))] if x == seat => steps.insert(step.to_string()),
                [] => ledger(&world, other).game().losses()[seat] == 2,
                ref others => panic!("{others:?} were dropped"),
            };
        }
    }
    assert_eq!(steps.len(), 4);
}

#[test]
fn a_late_move_races_its_timeout_and_all_get_the_same_ending() {
    let mut outcomes = BTreeSet::new();
    for late in 0..60 {
        let mut world = deal(cheap_table(late, 3, 2));
        let [mover] = from_the_mover(&world);
        world.run_for(TURN - SECOND / 10 + SECOND * late as u32 / 25);
        finish(&mut world);
        assert!((0..3).all(|at| ending(&world, at, 1) == ending(&world, mover, 1)));
        outcomes.insert(ending(&world, 0, 1) == Some(Ending::Drop(Seat(mover))));
    }
    assert_eq!(outcomes.len(), 2);
}

#[test]
fn a_accuses_x_then_x_returns_and_b_vanishes_and_b_is_dropped() {
    let mut world = deal(table(3));
    let [x, a, b] = from_the_mover(&world);
    world.act(Action::Kill(x));
    wish(&mut world, b, Intent::Pause);
    until(&mut world, |world| accusers(world, b, x) == [a]);
    world.act(Action::Start(x));
    world.act(Action::Kill(b));
    world.run_for(SECOND);
    finish(&mut world);
    assert!(matches!(dropped(&world, a)[..], [(seat, Out::Timeout(_))] if seat == b));
}

#[test]
fn an_accusation_withheld_until_after_x_has_returned_leaves_x_in() {
    for first in 0..2 {
        let mut world = deal(table(3));
        let [x, others @ ..] = from_the_mover::<3>(&world);
        let (a, z) = (others[first], others[1 - first]);
        cheat(&mut world, z, Trick::EveryVote);
        world.embargo(move |_, _, m| m.seat == Seat(z) && matches!(m.body, Body::Accuse { .. }));
        until(&mut world, |world| accusers(world, a, x) == [a]);
        world.run_for(SECOND);
        world.prompt(x);
        world.run_for(SECOND);
        world.lift_embargo();
        until(&mut world, |world| round(world, a).eligible().contains(&Ending::Drop(Seat(x))));
        finish(&mut world);
        assert!(dropped(&world, a).iter().all(|&(seat, _)| seat != x));
    }
}

#[test]
fn two_of_five_vanish_and_both_are_dropped() {
    let mut world = deal(table(5));
    [1, 3].into_iter().for_each(|at| world.act(Action::Kill(at)));
    finish(&mut world);
    let gone: BTreeSet<_> = dropped(&world, 0).into_iter().map(|(seat, _)| seat).collect();
    assert_eq!(gone, [1, 3].into());
}

#[test]
fn two_of_four_vanish_and_the_game_is_suspended_and_resumable() {
    let mut world = deal(table(4));
    [1, 3].into_iter().for_each(|at| world.act(Action::Kill(at)));
    play_on(&mut world);
    until(&mut world, |world| world.nodes[0].told(|event| matches!(event, Event::Stalled)));
    assert_eq!(ending(&world, 0, 1), None);
    [1, 3].into_iter().for_each(|at| world.act(Action::Start(at)));
    finish(&mut world);
    assert_eq!(dropped(&world, 0), []);
}

#[test]
fn in_a_two_two_partition_nothing_is_final_and_play_goes_on_when_it_heals() {
    for part in [Action::Split, Action::Blackout] {
        let mut world = deal(table(4));
        world.act(part(vec![0, 2]));
        play_on(&mut world);
        world.run_for(10 * TURN);
        assert!((0..4).all(|at| ending(&world, at, 1).is_none()));
        world.act(Action::Mend);
        finish(&mut world);
        assert!((0..4).all(|at| winner(&world, at).is_some()));
    }
}

#[test]
fn of_four_one_voter_is_two_ballots_behind_and_the_round_ends() {
    let mut world = table(4);
    let votes_of = |world: &World, seat: usize| {
        let messages =
            world.nodes[seat].ledger().into_iter().flat_map(|l| l.rounds()[0].messages());
        messages.filter(|m| m.seat == Seat(seat) && matches!(m.body, Body::Vote { .. })).count()
    };
    world.embargo(|_, to, message| match message.body.slot() {
        Slot::Vote(_) => message.seat == Seat(3),
        slot => to == 0 && slot == Slot::Play(Step::Reveal),
    });
    until(&mut world, |world| votes_of(world, 1) == 2 && votes_of(world, 2) == 2);
    assert_eq!((votes_of(&world, 0), ending(&world, 1, 1)), (0, None));
    world.act(Action::Kill(3));
    world.embargo(|_, _, message| {
        message.seat == Seat(3) && matches!(message.body, Body::Vote { .. })
    });
    finish(&mut world);
    assert!(is_showdown(ending(&world, 0, 1)));
}

#[test]
fn one_leaves_out_of_turn_and_is_out_at_once() {
    for leaver in 0..3 {
        let mut world = deal(table(3));
        wish(&mut world, leaver, Intent::Leave);
        // No ballot waits for a leaver, even one that it would lead.
        world.run_for(SECOND / 2);
        assert!((0..3).all(|at| dropped(&world, at) == [(leaver, Out::Left)]));
        assert!(world.nodes[leaver].finish().is_some_and(|end| end.departed && !end.over));
        finish(&mut world);
    }
}

#[test]
fn two_leave_at_once_and_all_agree() {
    for players in 3..=5 {
        for first in 0..players {
            let mut world = deal(cheap_table(1, players, 2));
            let [a, b, stayer] = [0, 1, 2].map(|next| (first + next) % players);
            [a, b].into_iter().for_each(|at| wish(&mut world, at, Intent::Leave));
            world.nodes.iter_mut().for_each(|node| node.exits = true);
            finish(&mut world);
            let gone = dropped(&world, stayer);
            assert!(gone.len() == 2 && [a, b].iter().all(|&x| gone.contains(&(x, Out::Left))));
            assert!(winner(&world, stayer).is_some());
        }
    }
}

#[test]
fn of_four_one_leaves_while_one_has_crashed_and_nobody_hangs() {
    for (leaver, crashed) in (0..16).map(|pair| (pair / 4, pair % 4)).filter(|(a, b)| a != b) {
        let mut world = deal(cheap_table(1, 4, 2));
        world.act(Action::Kill(crashed));
        wish(&mut world, leaver, Intent::Leave);
        finish(&mut world);
        let stayer = (0..4).find(|at| ![leaver, crashed].contains(at)).unwrap();
        let gone: Vec<_> = dropped(&world, stayer).into_iter().map(|(seat, _)| seat).collect();
        assert_eq!(gone, [leaver, crashed]);
    }
}

#[test]
fn a_round_with_no_fault_takes_one_ballot() {
    let mut world = table(4);
    finish(&mut world);
    let later = |slot| matches!(slot, Slot::Vote(1..) | Slot::Accuse(..));
    assert!(!ledger(&world, 0).messages().iter().any(|message| later(message.body.slot())));
}

#[test]
fn a_pair_that_cannot_connect_plays_through_the_others() {
    let mut world = table(3);
    world.act(Action::Cut(1, 2));
    finish(&mut world);
    assert_eq!(dropped(&world, 0), []);
}

#[test]
fn a_spectator_joins_late_sees_no_cup_and_names_the_same_winner() {
    let mut world = deal(table(3));
    play_to(&mut world, 3);
    let spectator = world.add(Role::Spectator);
    world.act(Action::Start(spectator));
    finish(&mut world);
    let node = &world.nodes[spectator];
    assert_eq!(node.finish().unwrap().winner, winner(&world, 0).map(Seat));
    assert!(!node.told(|event| matches!(event, Event::Round { cup: Some(_), .. })));
    assert!(node.disk.is_empty());
}
