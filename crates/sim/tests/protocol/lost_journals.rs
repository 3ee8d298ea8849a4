//! Journals that are empty, old or damaged. The simulator itself checks, of every message sent,
//! that its slot never held another, and that a superseded seat does nothing but leave.

use liars_dice_protocol::{
    Body, Event, Halt, Intent, Out, Status, TurnedAway,
    journal::{self, Entry},
};
use liars_dice_rules::{Move, Seat};
use liars_dice_sim::{Action, DiskLoss, Tear, World};

use crate::support::*;

fn restart(world: &mut World, at: usize, loss: DiskLoss) {
    world.act(Action::Kill(at));
    world.spoil_disk(at, loss);
    world.act(Action::Start(at));
}

#[test]
fn no_state_of_the_disk_at_any_step_makes_a_cheat_and_the_player_can_always_concede() {
    let mut conceded = 0;
    for (players, loss) in [2, 3, 4].into_iter().flat_map(|n| DiskLoss::ALL.map(|loss| (n, loss))) {
        for signed in 1..=8 * players {
            let (mut world, at) = (cheap_table(signed as u64, players, 3), signed % players);
            let other = (at + 1) % players;
            assert!(world.run_until(AGES, |world| world.signed() >= signed + players));
            hold(&mut world);
            world.act(Action::Kill(at));
            world.run_for(SECOND / 4);
            restart(&mut world, at, loss);
            world.run_for(SECOND);
            let stuck = halted(&world, at, Halt::Superseded);
            if stuck {
                wish(&mut world, at, Intent::Leave);
                until(&mut world, |world| world.nodes[at].finish().is_some());
            }
            finish(&mut world);
            let expected = Vec::from_iter(stuck.then_some((at, Out::Left)));
            assert_eq!(dropped(&world, other), expected, "{loss:?} after {signed} of {players}");
            conceded += expected.len();
        }
    }
    assert!(conceded > 300, "{conceded}");
}

#[test]
fn a_kill_at_the_founding_leaves_an_empty_journal_and_the_seat_plays_on() {
    let mut world = table(3);
    // Its first write is its consent, and its second the founding with its first roll.
    world.nodes[1].doomed = Some((1, Tear::Nothing));
    until(&mut world, |world| world.nodes[1].ledger().is_some());
    restart(&mut world, 1, DiskLoss::Emptied);
    finish(&mut world);
    assert_eq!((dropped(&world, 0), cheaters(&world, 0)), (vec![], vec![]));
}

#[test]
fn an_empty_journal_waits_past_a_first_answer_that_hides_its_messages() {
    let mut world = deal(table(3));
    world.embargo(|from, _, message| from == 0 && message.seat == Seat(1));
    world.act(Action::Cut(1, 2));
    restart(&mut world, 1, DiskLoss::Emptied);
    world.run_for(TURN / 5);
    world.act(Action::Mend);
    until(&mut world, |world| halted(world, 1, Halt::Superseded));
}

#[test]
fn an_old_backup_waits_a_moment_for_a_player_who_connects_after_the_first() {
    let mut world = deal(table(3));
    let [x, unaware, holder] = from_the_mover(&world);
    let backup = world.nodes[x].disk.clone();
    world.embargo(move |_, to, m| to == unaware && matches!(m.body, Body::Turn { .. }));
    wish(&mut world, x, Intent::Move(Move::bid(1, 2)));
    world.run_for(SECOND);
    world.act(Action::Kill(x));
    world.nodes[x].disk = backup;
    world.act(Action::Cut(x, holder));
    world.act(Action::Start(x));
    world.run_for(SECOND);
    wish(&mut world, x, Intent::Move(Move::bid(1, 3)));
    world.act(Action::Mend);
    until(&mut world, |world| halted(world, x, Halt::Superseded));
}

#[test]
fn a_superseded_seat_stays_halted_when_nobody_is_there_to_tell_it_again() {
    let mut world = deal(table(3));
    restart(&mut world, 1, DiskLoss::Emptied);
    until(&mut world, |world| halted(world, 1, Halt::Superseded));
    (0..3).for_each(|at| world.act(Action::Kill(at)));
    world.nodes[1].events.clear();
    world.act(Action::Start(1));
    assert!(halted(&world, 1, Halt::Superseded));
}

#[test]
fn a_halted_player_whose_lost_vote_is_spent_leaves_from_the_next_round() {
    let mut world = table(2);
    world.embargo(|_, _, m| m.seat == Seat(0) && matches!(m.body, Body::Vote { .. }));
    world.run_for(5 * SECOND);
    hold(&mut world);
    world.act(Action::Kill(1));
    world.spoil_disk(1, DiskLoss::Emptied);
    world.act(Action::Start(1));
    // The leave comes before the peer has so much as found its game.
    wish(&mut world, 1, Intent::Leave);
    world.run_for(SECOND);
    world.lift_embargo();
    until(&mut world, |world| world.nodes[1].finish().is_some());
    assert_eq!(ledger(&world, 0).leaves().map(|leave| leave.round).collect::<Vec<_>>(), [2]);
    assert_eq!((winner(&world, 0), cheaters(&world, 0)), (Some(0), vec![]));
}

#[test]
fn a_halted_copy_does_not_concede_until_it_has_heard_what_the_other_copy_has_signed() {
    let mut world = deal(table(2));
    let [x, a] = from_the_mover(&world);
    let backup = world.nodes[x].disk.clone();
    world.prompt(x);
    world.run_for(SECOND);
    world.act(Action::Kill(x));
    let latest = std::mem::replace(&mut world.nodes[x].disk, backup);
    world.act(Action::Start(x));
    until(&mut world, |world| halted(world, x, Halt::Superseded));

    // While the halted copy is cut off, the latest one plays the round out.
    let halted_disk = std::mem::replace(&mut world.nodes[x].disk, latest);
    world.act(Action::Twin(x, vec![a]));
    world.nodes[x].disk = halted_disk;
    play_on(&mut world);
    until(&mut world, |world| round(world, a).number() == 2);
    world.act(Action::Kill(2));
    wish(&mut world, x, Intent::Leave);
    world.run_for(SECOND);
    assert_eq!((round(&world, x).number(), ledger(&world, x).leaves().count()), (1, 0));
}

/// A player and their bot share a disk, and so lose their journals together.
#[test]
fn two_halted_seats_that_the_quorum_needs_can_both_concede() {
    for players in [3, 4] {
        let mut world = deal(table(players));
        (0..2).for_each(|at| restart(&mut world, at, DiskLoss::Emptied));
        world.run_for(SECOND);
        (0..2).for_each(|at| wish(&mut world, at, Intent::Leave));
        finish(&mut world);
        assert_eq!(dropped(&world, 2), [(0, Out::Left), (1, Out::Left)]);
    }
}

#[test]
fn a_halted_leaver_casts_no_vote_while_someone_who_may_hold_an_earlier_one_is_away() {
    let mut world = table(4);
    world.embargo(|_, to, m| matches!(m.body, Body::Vote { .. }) && (to, m.seat) != (3, Seat(0)));
    world.run_for(5 * SECOND);
    world.act(Action::Kill(3));
    restart(&mut world, 0, DiskLoss::Emptied);
    world.embargo(|_, _, m| matches!(m.body, Body::Reveal { .. }) && m.seat == Seat(3));
    wish(&mut world, 0, Intent::Leave);
    until(&mut world, |world| world.nodes[0].finish().is_some());
    assert_eq!(ledger(&world, 1).leaves().count(), 1);
}

#[test]
fn a_lost_journal_does_not_leave_a_second_time() {
    let mut world = deal(table(4));
    [2, 3].into_iter().for_each(|at| world.act(Action::Kill(at)));
    wish(&mut world, 1, Intent::Leave);
    world.run_for(SECOND);
    restart(&mut world, 1, DiskLoss::Zeroed);
    wish(&mut world, 1, Intent::Leave);
    until(&mut world, |world| world.nodes[1].finish().is_some());
    assert_eq!(ledger(&world, 0).leaves().count(), 1);
}

#[test]
fn another_seats_journal_halts_the_seat_which_can_then_concede() {
    let mut world = deal(table(3));
    play_to(&mut world, 2);
    world.act(Action::Kill(1));
    world.nodes[1].disk = world.nodes[2].disk.clone();
    world.act(Action::Start(1));
    assert!(halted(&world, 1, Halt::SecretsMissing));
    wish(&mut world, 1, Intent::Leave);
    finish(&mut world);
    assert_eq!((dropped(&world, 0), cheaters(&world, 0)), (vec![(1, Out::Left)], vec![]));
}

#[test]
fn a_halted_seat_is_told_when_it_has_been_dropped() {
    let mut world = deal(table(3));
    restart(&mut world, 1, DiskLoss::Emptied);
    play_on(&mut world);
    until(&mut world, |world| world.nodes[1].finish().is_some());
    let end = world.nodes[1].finish().unwrap();
    assert!(end.departed && matches!(end.out[..], [(Seat(1), Out::Timeout(_))]), "{end:?}");
    assert_eq!(ledger(&world, 0).status(), Status::Playing);
}

#[test]
fn a_leave_from_a_game_that_nobody_has_heard_of_still_ends() {
    let mut world = deal(table(2));
    (0..2).for_each(|at| world.act(Action::Kill(at)));
    let genesis = ledger(&world, 1).genesis().clone();
    world.nodes[1].disk = journal::frame(&[Entry::Proposal(genesis)]);
    world.act(Action::Start(1));
    wish(&mut world, 1, Intent::Leave);
    world.run_for(13 * SECOND);
    assert!(world.nodes[1].told(|event| matches!(event, Event::TurnedAway(TurnedAway::Left))));
}
