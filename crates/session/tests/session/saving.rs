//! Slow and failing storage. The world checks of every message sent that it is already stored.

use std::time::Duration;

use liars_dice_bots::Level;
use liars_dice_protocol::{Event, Intent, Text, TurnedAway};
use liars_dice_session::{Failure, Input, Notice, Write};

use crate::world::{SECOND, World, terms};

#[test]
fn a_slow_disk_delays_the_game_and_harms_nobody() {
    let mut world = World::two_owners(1, terms(2, 20));
    world.machines[1].write_time = Duration::from_millis(700);
    world.finish();
}

#[test]
fn a_player_whose_disk_hangs_does_not_time_out_those_whom_it_kept_waiting() {
    let mut world = World::new(2);
    world.open(terms(2, 5), Some(5), &[Level::Bosun; 3]);
    world.join();
    world.play(1);
    world.until(|world| world.machines[0].rounds() > 0);
    world.machines[0].write_time = 8 * SECOND;
    world.play(0);
    world.wait(400 * SECOND);
    assert!(world.machines[1].rounds() > 1);
    world.machines[0].write_time = Duration::ZERO;
    world.finish();
}

#[test]
fn intents_made_during_a_write_all_take_effect_in_order() {
    let mut world = World::new(3);
    world.open(terms(1, 0), Some(2), &[Level::Bosun]);
    world.machines[0].write_time = SECOND;
    world.wait(SECOND / 2);
    for number in 0..500 {
        world.intend(0, Intent::Say(Text::chat(&number.to_string()).unwrap()));
    }
    world.push(0, Input::Close);
    world.intend(0, Intent::Pause);
    world.outcome(0).unwrap();
    let chat = |event: &Event| matches!(event, Event::Chat(..));
    let rejected = world.machines[0].count(|event| matches!(event, Event::Rejected(_)));
    assert_eq!((world.machines[0].count(chat), rejected), (5, 496));
}

#[test]
fn whichever_write_fails_the_seat_either_resumes_or_is_gone_and_the_failure_says_which() {
    let (mut resumed, mut gone) = (0, 0);
    for (at, failing) in (0..2).flat_map(|at| (0..14).map(move |failing| (at, failing))) {
        let mut world = World::new(4);
        world.open(terms(1, 0), Some(3), &[Level::Bosun]);
        world.join();
        let mut writes = 0..;
        world.machines[at].fails = Box::new(move |write| {
            let counts = matches!(write, Write::NewSeat(_) | Write::Journal(..) | Write::Log(..));
            counts && writes.next() == Some(failing)
        });
        (0..2).for_each(|at| world.play(at));
        world.wait(SECOND);
        match world.machines[at].stopped.clone() {
            Some(Err(Failure::NotStored { unfinished: Some(_), .. })) => {
                resumed += 1;
                world.resume(at);
                world.finish();
            }
            Some(Err(Failure::NotStored { unfinished: None, .. })) => {
                gone += 1;
                assert!(world.machines[at].disk.seats.is_empty());
                assert_eq!(world.machines[1 - at].rounds(), 0);
            }
            other => assert!(other.is_none() && world.machines[at].end().is_some()),
        }
    }
    assert!(resumed >= 10 && gone >= 4, "{resumed} resumed, and {gone} gone");
}

#[test]
fn a_failure_to_store_hints_is_a_notice_and_the_game_goes_on() {
    let mut world = World::two_owners(5, terms(1, 20));
    world.machines[0].fails = Box::new(|write| matches!(write, Write::Card(_)));
    world.push(0, Input::HintsChanged);
    world.finish();
    assert_eq!(world.machines[0].notices, [Notice::NotStored("no room".into())]);
}

/// A guest and their bot have signed a proposal that a third player never will.
fn half_signed(seed: u64) -> World {
    let mut world = World::new(seed);
    world.open(terms(1, 0), Some(4), &[]);
    world.join();
    world.join();
    world.machines[2].write_time = 600 * SECOND;
    world.until(|world| world.machines[1].lobby().len() == 3);
    world.push(1, Input::AddBot(Level::Bosun));
    world.wait(SECOND);
    assert_eq!(world.machines[1].disk.seats.len(), 2);
    world
}

fn organiser_left(world: &World) -> bool {
    world.machines[1].count(|event| matches!(event, Event::TurnedAway(TurnedAway::OrganiserLeft)))
        > 0
}

#[test]
fn a_signed_seat_is_forgotten_when_the_organiser_closes_the_lobby() {
    let mut world = half_signed(6);
    world.intend(0, Intent::Leave);
    world.until(organiser_left);
    assert_eq!(world.close(1).unfinished, None);
    assert!(world.machines[1].disk.seats.is_empty());
}

#[test]
fn a_signed_seat_is_kept_when_the_organiser_vanishes_and_can_then_be_cleared() {
    let mut world = half_signed(7);
    world.kill(0);
    world.kill(2);
    world.until(organiser_left);
    let game = world.close(1).unfinished.unwrap();
    assert_eq!(world.machines[1].disk.seats.len(), 2);

    world.resume(1);
    world.push(1, Input::Unreachable("nobody answers".into()));
    assert_eq!(world.outcome(1), Err(Failure::NoGame(game)));
    assert_eq!(world.machines[1].disk.seats[&world.machines[1].key].0.unanswered, 1);

    world.concede(1);
    assert!(world.outcome(1).unwrap().unanswered);
    assert!(world.machines[1].disk.seats.is_empty());
}
