//! Coming back to a saved game with one's bots, from a disk in any state.

use liars_dice_bots::Level;
use liars_dice_protocol::{Event, Intent, Out, Wait, journal::Entry};
use liars_dice_rules::Seat;
use liars_dice_session::{Failure, Input, Notice};

use crate::world::{Machine, SECOND, World, terms};

fn cheats(machine: &Machine) -> usize {
    machine.count(|event| matches!(event, Event::Cheated(..)))
}

fn leavers(machine: &Machine) -> usize {
    machine.count(|event| matches!(event, Event::Out(_, Out::Left)))
}

#[test]
fn an_owner_killed_at_any_moment_returns_with_their_bot() {
    for seed in 0..12 {
        let mut world = World::two_owners(seed, terms(2, 20));
        world.machines[1].write_time = SECOND / 100;
        (0..2).for_each(|at| world.play(at));
        world.wait(SECOND * seed as u32 / 37);
        world.kill(1);
        world.wait(3 * SECOND);
        world.resume(1);
        world.finish();
    }
}

#[test]
fn when_everyone_comes_back_the_clocks_run_again_though_no_bot_has_a_connection() {
    let mut world = World::two_owners(1, terms(2, 20));
    (0..2).for_each(|at| world.kill(at));
    world.resume(0);
    world.wait(100 * SECOND);
    let waiting = |machine: &Machine| {
        machine.last(|event| if let Event::Waiting(wait) = event { Some(*wait) } else { None })
    };
    assert_eq!(
        waiting(&world.machines[0]),
        Some(Wait::Return([Seat(3), Seat(4)].into_iter().collect()))
    );
    world.resume(1);
    world.wait(SECOND);
    for machine in &world.machines {
        assert!(matches!(waiting(machine), Some(Wait::For { .. })), "{:?}", waiting(machine));
    }
    world.finish();
}

#[test]
fn bots_from_the_same_old_backup_do_not_vouch_for_their_owner() {
    let mut world = World::two_owners(0, terms(5, 0));
    let turn = |world: &World| {
        let pick = |event: &Event| if let Event::Turn(turn) = event { Some(*turn) } else { None };
        world.machines[1].last(pick).unwrap()
    };
    // The backup is made on the bot's turn, so that it has something to sign again.
    world.play(0);
    world.until(|world| turn(world).turn() == Seat(3));
    world.push(1, Input::HoldBots(5 * SECOND));
    world.intend(1, Intent::Move(turn(&world).raises()[0]));
    world.wait(SECOND);
    let (backup, rounds) = (world.machines[1].disk.clone(), world.machines[0].rounds());
    world.play(1);
    world.until(|world| world.machines[0].rounds() > rounds);
    (0..2).for_each(|at| world.kill(at));

    world.machines[1].disk = backup;
    for at in [1, 0] {
        world.resume(at);
        world.wait(60 * SECOND);
        assert_eq!(world.machines[1].sent.0, 0);
    }
    assert!(world.close(1).halted);
}

#[test]
fn a_game_against_bots_goes_on_at_once() {
    let mut world = World::new(3);
    world.open(terms(2, 0), Some(3), &[Level::Bosun; 2]);
    world.wait(SECOND);
    world.kill(0);
    world.resume(0);
    world.finish();
    assert_eq!(world.now, SECOND);
    assert_eq!(world.machines[0].count(|e| matches!(e, Event::Waiting(Wait::Return(_)))), 0);
}

#[test]
fn seats_concede_cleanly_whatever_has_become_of_their_journals() {
    let harms: [fn(&mut Vec<Entry>); 4] = [
        |_| {},
        Vec::clear,
        |journal| journal.truncate(journal.len() / 2),
        |journal| {
            // The last message is put down to another seat, so its signature fails.
            let Some(Entry::Message(last)) = journal.last_mut() else { panic!("no message") };
            last.seat = Seat((last.seat.index() + 1) % 5);
        },
    ];
    for (seed, harm) in (0..).zip(harms) {
        let mut world = World::two_owners(seed, terms(3, 0));
        world.kill(1);
        world.machines[1].disk.seats.values_mut().for_each(|(_, journal)| harm(journal));
        world.concede(1);
        let closed = world.outcome(1).unwrap();
        assert!(closed.unfinished.is_none() && !closed.unanswered);
        assert!(world.machines[1].disk.seats.is_empty());
        world.wait(30 * SECOND);
        assert_eq!((leavers(&world.machines[0]), cheats(&world.machines[0])), (2, 0), "{seed}");
    }
}

#[test]
fn a_bot_whose_journal_is_lost_leaves_and_its_owner_plays_on() {
    let mut world = World::two_owners(4, terms(3, 0));
    world.kill(1);
    let owner = world.machines[1].key;
    let seats = world.machines[1].disk.seats.iter_mut();
    seats.filter(|(key, _)| **key != owner).for_each(|(_, (_, journal))| journal.clear());
    world.resume(1);
    (0..2).for_each(|at| world.play(at));
    world.until(|world| world.machines[0].end().is_some());
    assert!(matches!(world.machines[1].notices[..], [Notice::BotHalted(_)]));
    assert_eq!((leavers(&world.machines[0]), cheats(&world.machines[0])), (1, 0));
}

#[test]
fn a_game_against_bots_with_no_journal_left_fails_at_once_and_can_be_cleared() {
    let mut world = World::new(5);
    world.open(terms(2, 0), Some(2), &[Level::Bosun]);
    world.wait(SECOND);
    world.kill(0);
    world.machines[0].disk.seats.values_mut().for_each(|(_, journal)| journal.clear());
    world.resume(0);
    assert!(matches!(world.outcome(0), Err(Failure::NoGame(_))));
    world.concede(0);
    world.outcome(0).unwrap();
    assert!(world.now == SECOND && world.machines[0].disk.seats.is_empty());
}

#[test]
fn a_game_that_nobody_answers_is_marked_until_somebody_does() {
    let mut world = World::two_owners(6, terms(2, 0));
    (0..2).for_each(|at| world.kill(at));
    let mark = |world: &World| world.machines[0].disk.seats[&world.machines[0].key].0.unanswered;
    world.resume(0);
    world.wait(60 * SECOND);
    assert_eq!(world.machines[0].notices, [Notice::NobodyAnswers]);
    assert!(world.close(0).unanswered && mark(&world) == 1);

    world.resume(0);
    world.resume(1);
    world.wait(SECOND);
    assert!(!world.close(0).unanswered && mark(&world) == 0);
}
