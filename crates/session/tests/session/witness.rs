//! A witness's session.

use liars_dice_bots::Level;
use liars_dice_protocol::{Conduct, Event, Intent, Out};
use liars_dice_rules::Seat;

use crate::world::{Machine, SECOND, World, terms};

fn games_witnessed(machine: &Machine) -> usize {
    machine.count(|event| matches!(event, Event::Start(seating) if seating.me == Some(Seat(2))))
}

/// A lobby of people, in which the witness has just been shown.
fn lobby(bots: &[Level], witness: Conduct) -> World {
    let (mut world, mut terms) = (World::new(7), terms(1, 10));
    terms.witness_seat = true;
    world.conduct = Conduct::Person;
    world.open(terms, Some(2), bots);
    if bots.is_empty() {
        world.join();
    }
    world.conduct = witness;
    world.witness();
    world.wait(3 * SECOND);
    world
}

fn table(bots: &[Level], witness: Conduct) -> World {
    let mut world = lobby(bots, witness);
    (0..world.machines.len() - 1).for_each(|at| world.intend(at, Intent::Ready));
    world.until(|world| world.machines.iter().all(|machine| machine.rounds() > 0));
    world
}

#[test]
fn no_game_starts_until_each_person_has_accepted_the_witness() {
    for first in 0..2 {
        let mut world = lobby(&[], Conduct::Program);
        world.intend(first, Intent::Ready);
        world.wait(60 * SECOND);
        assert!(world.machines.iter().all(|machine| machine.disk.seats.is_empty()));
        world.intend(1 - first, Intent::Ready);
        world.until(|world| games_witnessed(&world.machines[2]) == 1);
    }
}

#[test]
fn accepting_one_witness_does_not_accept_the_next() {
    let mut world = lobby(&[], Conduct::Program);
    world.intend(0, Intent::Ready);
    world.intend(2, Intent::Leave);
    world.wait(3 * SECOND);
    world.witness();
    world.wait(3 * SECOND);
    world.intend(1, Intent::Ready);
    world.wait(60 * SECOND);
    assert_eq!(games_witnessed(&world.machines[3]), 0);
    world.intend(0, Intent::Ready);
    world.until(|world| games_witnessed(&world.machines[3]) == 1);
}

#[test]
fn a_witness_follows_the_players_into_a_rematch_unasked() {
    let mut world = table(&[Level::Bosun], Conduct::Person);
    world.finish();
    world.intend(0, Intent::Rematch);
    world.until(|world| games_witnessed(&world.machines[1]) == 2);
}

#[test]
fn a_witness_with_no_person_behind_it_waits_while_the_player_does() {
    let mut world = table(&[], Conduct::Seconder);
    world.wait(120 * SECOND);
    let asked =
        |machine: &Machine| machine.count(|event| matches!(event, Event::Overdue(Some(_)))) > 0;
    let waiter = world.machines.iter().position(asked).unwrap();
    world.intend(waiter, Intent::Wait);
    world.wait(400 * SECOND);
    let hurried = |event: &Event| matches!(event, Event::Accused { .. } | Event::Stalled);
    assert_eq!(world.machines[2].count(hurried), 0);
    world.intend(waiter, Intent::PutOut);
    world.wait(5 * SECOND);
    assert_eq!(world.machines[waiter].count(|e| matches!(e, Event::Out(_, Out::Timeout(_)))), 1);
}

#[test]
fn a_witness_with_no_person_behind_it_never_seconds_a_returner_against_whoever_waited() {
    for returner in 0..2 {
        let mut world = table(&[], Conduct::Seconder);
        world.kill(returner);
        world.play(1 - returner);
        world.wait(120 * SECOND);
        world.kill(1 - returner);
        world.conduct = Conduct::Person;
        world.resume(returner);
        world.play(returner);
        world.wait(10 * SECOND);
        world.intend(returner, Intent::Ready);
        world.wait(60 * SECOND);
        world.intend(returner, Intent::PutOut);
        world.wait(600 * SECOND);
        let machine = &world.machines[returner];
        assert!(machine.count(|event| matches!(event, Event::Accused { .. })) > 0);
        assert_eq!(machine.count(|event| matches!(event, Event::Out(_, Out::Timeout(_)))), 0);
    }
}

#[test]
fn a_witness_with_no_person_behind_it_takes_the_stayers_word_after_a_restart() {
    let mut world = table(&[], Conduct::Seconder);
    world.kill(1);
    world.play(0);
    world.wait(5 * SECOND);
    world.kill(2);
    world.wait(SECOND);
    world.resume(2);
    world.wait(60 * SECOND);
    world.intend(0, Intent::PutOut);
    world.until(|world| world.machines[0].end().is_some());
}
