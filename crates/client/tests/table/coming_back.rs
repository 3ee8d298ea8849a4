//! Whoever comes to a game in play, or back to it, sees what the others see.

use std::time::Duration;

use liars_dice_client::Update;
use liars_dice_net::Invite;
use liars_dice_protocol::{Event, Intent, Terms};
use liars_dice_rules::{RuleSet, Rules};

use crate::{device::Screen, world::World};

/// Three friends have played one round, and have stopped at the second bid of the next.
fn in_mid_turn(seed: u64) -> (World, Invite) {
    let mut world = World::of_phones(seed, &["Ann", "Bo", "Cy", "Dee"]);
    let invite = world.gather(&[0, 1, 2], Terms::new(Rules::new(RuleSet::Classic).with_dice(3)));
    world.run_until(|world| world.devices[..3].iter().all(|it| it.screen.round == 2));
    world.devices.iter_mut().for_each(|device| device.is_attended = false);
    world.wait(25);
    (world, invite)
}

#[track_caller]
fn assert_same_clock(world: &World, people: usize) {
    let dues: Vec<_> = world.devices[..people].iter().map(|it| it.screen.due.unwrap()).collect();
    assert!(dues.iter().all(|due| due.abs_diff(dues[0]) < Duration::from_secs(1)), "{dues:?}");
}

#[test]
fn the_clock_is_the_same_after_a_reload_a_sleep_or_an_outage_and_for_a_spectator() {
    for person in 0..3 {
        let (mut world, invite) = in_mid_turn(1);
        world.reload(person, &invite);
        world.reload(3, &invite);
        world.wait(2);
        assert_same_clock(&world, 4);
        world.wires.state().asleep.insert(person);
        world.wires.state().offline.insert((person + 1) % 3);
        world.wait(15);
        world.wires.state().asleep.clear();
        world.wires.state().offline.clear();
        world.wait(3);
        assert_same_clock(&world, 4);
    }
}

#[test]
fn a_reload_brings_back_the_last_reveal() {
    let (mut world, invite) = in_mid_turn(2);
    let seen = world.devices[1].updates.iter().find_map(|update| match update {
        Update::Game(Event::Reveal(reveal)) => Some(reveal.showdown.cups.clone()),
        _ => None,
    });
    world.reload(1, &invite);
    let last = world.devices[1].screen.seating.clone().unwrap().last_reveal.unwrap();
    assert!(last.is_fresh && Some(&last.reveal.showdown.cups) == seen.as_ref());
}

#[test]
fn a_reload_in_a_pause_misses_nobody() {
    let (mut world, invite) = in_mid_turn(3);
    world.devices[0].intend(Intent::PauseTable);
    world.wait(10);
    world.reload(1, &invite);
    assert!(world.devices[1].screen.pause.unwrap().counting.is_empty());
}

#[test]
fn a_player_who_was_put_out_learns_the_end_even_from_those_who_have_reloaded_since() {
    let (mut world, invite) = in_mid_turn(4);
    let missed = world.devices[2].screen.seating.as_ref().unwrap().id;
    world.devices[2].kill();
    for device in &mut world.devices {
        device.is_attended = true;
        device.is_resolved = true;
    }
    let has_ended = |screen: &Screen| screen.finish.is_some();
    world.run_until(|world| world.devices[..2].iter().all(|it| has_ended(&it.screen)));

    // With nobody there, the player is told that it may be over, and is asked to put nobody out.
    world.wires.state().offline.insert(2);
    world.reload(2, &invite);
    world.wait(120);
    let is_told = |it: &Update| matches!(it, Update::Notice(text) if text.contains("may be over"));
    assert!(world.devices[2].updates.iter().any(is_told));
    assert!(world.devices[2].screen.overdue.is_none());

    (0..2).for_each(|player| world.devices[player].intend(Intent::Rematch));
    world.run_until(|world| world.devices[..2].iter().all(|it| !has_ended(&it.screen)));
    (0..2).for_each(|player| world.reload(player, &invite));
    world.wires.state().offline.clear();
    world.run_until(|world| has_ended(&world.devices[2].screen));
    let screen = &world.devices[2].screen;
    assert!(screen.seating.as_ref().unwrap().id == missed && screen.finish.as_ref().unwrap().over);
}
