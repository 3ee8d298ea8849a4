//! Crashes, and coming back from them.

use std::collections::BTreeMap;

use liars_dice_protocol::{
    Body, Event, Halt, Intent, Out, Wait,
    journal::{self, Entry},
    packet::Packet,
};
use liars_dice_rules::Seat;
use liars_dice_sim::{Action, Tear};

use crate::support::*;

/// The simulator itself checks, of every message sent, that its slot never held another.
#[test]
fn a_crash_at_every_write_torn_or_not_costs_nothing_and_nothing_is_signed_twice() {
    let mut crashes = 0;
    for (at, tear) in (0..3).flat_map(|at| Tear::ALL.map(|tear| (at, tear))) {
        // Unless the organiser's first write is whole, there is no game.
        for writes in usize::from(at == 0 && tear != Tear::Whole).. {
            let mut world = cheap_table(5, 3, 1);
            world.nodes[at].doomed = Some((writes, tear));
            world.nodes[at].restarts = Some(SECOND);
            finish(&mut world);
            if world.nodes[at].doomed.is_some() {
                break;
            }
            world.run_for(2 * SECOND);
            crashes += 1;
            assert!(
                (0..3).all(|at| dropped(&world, at).is_empty() && winner(&world, at).is_some())
            );
            let mut cups = BTreeMap::new();
            for (_, event) in &world.nodes[at].events {
                if let Event::Round { number, cup, .. } = event {
                    assert_eq!(*cups.entry(number).or_insert(cup), cup);
                }
            }
        }
    }
    assert!(crashes > 80, "{crashes}");
}

#[test]
fn a_resumed_player_is_told_the_round_again_and_prompted_only_after_a_sync() {
    let mut world = deal(table(3));
    let [first, second, _] = from_the_mover(&world);
    wish(&mut world, first, Intent::Move(liars_dice_rules::Move::bid(1, 2)));
    world.run_for(SECOND);
    // What it has only heard since its own last message is not in the journal.
    world.act(Action::Kill(second));
    world.act(Action::Split(vec![second]));
    world.nodes[second].events.clear();
    world.act(Action::Start(second));
    world.run_for(3 * SECOND);
    assert!(world.nodes[second].peer().unwrap().my_turn().is_none());
    world.act(Action::Mend);
    world.run_for(SECOND);
    let told = world.nodes[second].events.iter().filter_map(|(_, event)| match event {
        Event::Start(_) => Some("start"),
        Event::Round { .. } => Some("round"),
        Event::Turn(bidding) => Some(if bidding.turn() == Seat(second) { "mine" } else { "turn" }),
        Event::Move(..) => Some("move"),
        _ => None,
    });
    assert_eq!(told.collect::<Vec<_>>(), ["start", "round", "turn", "move", "mine"]);
}

#[test]
fn a_restored_backup_refuses_to_sign() {
    let mut world = deal(table(3));
    let [x] = from_the_mover(&world);
    let backup = world.nodes[x].disk.clone();
    let cuts = round(&world, x).messages().map(|message| message.signed().clone()).collect();
    play_to(&mut world, 2);
    world.act(Action::Kill(x));
    world.nodes[x].disk = backup.clone();
    world.act(Action::Start(x));
    // Old gossip puts it on turn before any sync could warn it.
    let _ = send(&mut world, (x + 1) % 3, x, &Packet::Messages(cuts));
    world.prompt(x);
    world.run_for(TURN / 2);
    holds(&world);
    assert!(halted(&world, x, Halt::Superseded));
    let added = journal::recover(&world.nodes[x].disk[backup.len()..]).unwrap().entries;
    let mut unmarked = added.iter().take_while(|&entry| *entry != Entry::Superseded);
    assert!(unmarked.all(|entry| matches!(entry, Entry::Message(m) if m.seat != Seat(x))));
}

#[test]
fn a_second_copy_of_the_process_stops_when_the_first_signs() {
    let mut world = deal(table(3));
    let [x, a, _] = from_the_mover(&world);
    world.act(Action::Twin(x, vec![a]));
    world.run_for(SECOND);
    world.prompt(x);
    until(&mut world, |world| halted(world, 3, Halt::Superseded));
    finish(&mut world);
    assert_eq!((dropped(&world, a), cheaters(&world, a)), (vec![], vec![]));
}

#[test]
fn a_journal_without_its_secrets_refuses_to_sign() {
    let mut world = deal(table(3));
    world.act(Action::Kill(1));
    let mut entries = journal::recover(&world.nodes[1].disk).unwrap().entries;
    entries.retain(|entry| !matches!(entry, Entry::Secrets(..)));
    world.nodes[1].disk = journal::frame(&entries);
    world.act(Action::Start(1));
    until(&mut world, |world| halted(world, 1, Halt::SecretsMissing));
}

#[test]
fn when_everyone_has_stopped_no_clock_runs_until_all_are_back() {
    let mut world = deal(table(3));
    let [x, a, b] = from_the_mover(&world);
    (0..3).for_each(|at| world.act(Action::Kill(at)));
    [a, b].into_iter().for_each(|at| world.act(Action::Start(at)));
    world.run_for(20 * TURN);
    assert!(accusers(&world, a, x).is_empty());
    let only_x = [Seat(x)].into_iter().collect();
    assert!(world.nodes[a].told(|e| matches!(e, Event::Waiting(w) if *w == Wait::Return(only_x))));
    world.act(Action::Start(x));
    world.run_for(SECOND);
    finish(&mut world);
    assert_eq!(dropped(&world, a), []);
}

#[test]
fn ready_starts_ones_own_clock_and_nobody_elses() {
    let mut world = deal(table(3));
    let [x, a, b] = from_the_mover(&world);
    (0..3).for_each(|at| world.act(Action::Kill(at)));
    [a, b].into_iter().for_each(|at| world.act(Action::Start(at)));
    world.run_for(TURN);
    wish(&mut world, a, Intent::Ready);
    world.run_for(3 * TURN);
    assert_eq!(accusers(&world, a, x), [0; 0]);
    wish(&mut world, a, Intent::PutOut);
    world.run_for(TURN);
    assert_eq!(accusers(&world, a, x), [a]);
    // Nor does it start the clock of one who resumes afterwards.
    world.act(Action::Kill(b));
    world.act(Action::Start(b));
    world.run_for(3 * TURN);
    wish(&mut world, b, Intent::PutOut);
    world.run_for(SECOND);
    assert_eq!(accusers(&world, a, x), [a]);
    wish(&mut world, b, Intent::Ready);
    world.run_for(2 * TURN);
    wish(&mut world, b, Intent::PutOut);
    finish(&mut world);
    assert!(matches!(dropped(&world, b)[..], [(seat, Out::Timeout(_))] if seat == x));
}

#[test]
fn one_who_resumes_into_a_game_that_never_stopped_needs_no_ready() {
    let mut world = deal(table(3));
    let [x, a, b] = from_the_mover(&world);
    [x, b].into_iter().for_each(|at| world.act(Action::Kill(at)));
    world.act(Action::Start(b));
    world.run_for(2 * TURN);
    assert!(matches!(dropped(&world, a)[..], [(seat, Out::Timeout(_))] if seat == x));
}

#[test]
fn a_leave_holds_across_a_restart() {
    let mut world = deal(table(3));
    world.act(Action::Split(vec![0]));
    wish(&mut world, 0, Intent::Leave);
    world.act(Action::Kill(0));
    world.act(Action::Mend);
    world.act(Action::Start(0));
    finish(&mut world);
    assert_eq!(dropped(&world, 1), [(0, Out::Left)]);
    assert!(
        !ledger(&world, 1)
            .messages()
            .iter()
            .any(|m| m.seat == Seat(0) && matches!(m.body, Body::Turn { .. }))
    );
}

#[test]
fn a_player_who_resumes_on_their_turn_is_promised_only_the_time_that_the_others_give() {
    let mut world = deal(table(3));
    let [x, ..] = from_the_mover::<3>(&world);
    world.act(Action::Kill(x));
    world.run_for(TURN / 2);
    world.act(Action::Start(x));
    world.run_for(SECOND);
    let last = world.nodes[x].events.iter().rev().find_map(|(_, event)| match event {
        Event::Waiting(wait) => Some(*wait),
        _ => None,
    });
    let is_true =
        |left: std::time::Duration| left <= TURN / 2 + SECOND / 4 && left > TURN / 2 - SECOND;
    assert!(matches!(last, Some(Wait::For { left: Some(left), .. }) if is_true(left)), "{last:?}");
}
