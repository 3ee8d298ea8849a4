//! A witness's session.

use liars_dice_bots::Level;
use liars_dice_protocol::{Conduct, Event, Intent, Out};

use crate::world::{Machine, SECOND, World, terms};

fn games_witnessed(machine: &Machine) -> usize {
    machine.count(|event| matches!(event, Event::Start(seating) if seating.me == Some(2)))
}

fn table(bots: &[Level], witness: Conduct) -> World {
    let (mut world, mut terms) = (World::new(7), terms(1, 10));
    (terms.witness_seat, world.conduct) = (true, Conduct::Person);
    world.open(terms, Some(2), bots);
    if bots.is_empty() {
        world.join();
    }
    world.conduct = witness;
    world.witness();
    world.until(|world| world.machines.iter().all(|machine| machine.rounds() > 0));
    world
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
