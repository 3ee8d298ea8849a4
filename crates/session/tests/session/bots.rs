//! A player's own bots: in the lobby, on the network, and their pace.

use std::time::Duration;

use liars_dice_bots::Level;
use liars_dice_protocol::{Event, Intent, Out, Text};
use liars_dice_rules::Seat;
use liars_dice_session::{Input, Notice};

use crate::world::{SECOND, World, terms};

fn is_rejection(event: &Event) -> bool {
    matches!(event, Event::Rejected(_))
}

#[test]
fn a_full_table_of_ones_own_bots_asks_the_network_nothing_and_leaves_only_a_log() {
    let mut world = World::new(1);
    world.open(terms(1, 0), Some(8), &[Level::Deckhand; 7]);
    world.finish();
    assert_eq!((world.now, world.machines[0].sent.1), (Duration::ZERO, 0));
    assert_eq!(world.close(0).unfinished, None);
    assert!(world.machines[0].disk.seats.is_empty());
}

#[test]
fn the_bots_of_two_owners_play_together_however_much_gossip_is_lost() {
    for (seed, loss) in [(1, 0.0), (2, 0.3), (3, 0.7), (4, 1.0)] {
        let mut world = World::two_owners(seed, terms(2, 20));
        world.loss = loss;
        world.finish();
        assert_eq!(world.machines[0].count(|event| matches!(event, Event::Accused { .. })), 0);
        for at in 0..2 {
            world.close(at);
            assert!(world.machines[at].disk.seats.is_empty());
        }
    }
}

#[test]
fn a_rematch_waits_for_everyones_bots() {
    let mut world = World::two_owners(5, terms(1, 20));
    world.finish();
    world.intend(0, Intent::Rematch);
    world.wait(3 * SECOND);
    world.intend(1, Intent::Rematch);
    world.until(|world| world.machines.iter().all(|machine| machine.end().is_none()));
    world.finish();
    assert_eq!(world.machines[1].end().unwrap().out.len(), 4);
}

#[test]
fn a_refused_bot_is_rejected_aloud_and_never_takes_a_seat_that_is_freed() {
    let mut world = World::new(6);
    world.open(terms(1, 0), None, &[]);
    (0..32).for_each(|_| world.push(0, Input::AddBot(Level::Bosun)));
    world.wait(SECOND);
    assert_eq!(world.machines[0].count(is_rejection), 25);
    let mut names = world.machines[0].lobby();
    names.dedup();
    assert_eq!(names.len(), 8);

    let last = world.machines[0].last(|event| match event {
        Event::Lobby(room) => Some(room.members[7].key),
        _ => None,
    });
    world.intend(0, Intent::Remove(last.unwrap()));
    world.wait(5 * SECOND);
    world.join();
    world.until(|world| world.machines[0].lobby().last().is_some_and(|name| name == "P1"));
}

#[test]
fn a_guest_is_told_of_a_bot_that_lost_the_race_for_the_last_seat() {
    let mut world = World::new(7);
    world.open(terms(1, 0), Some(3), &[]);
    world.join();
    world.until(|world| world.machines[1].lobby().len() == 2);
    world.push(0, Input::AddBot(Level::Bosun));
    world.push(1, Input::AddBot(Level::Deckhand));
    world.finish();
    let name = Text::name("Deckhand Salt").unwrap();
    assert_eq!(world.machines[1].notices, [Notice::BotUnseated(name)]);
}

#[test]
fn bots_leave_with_their_owner_even_if_the_session_is_closed_at_once() {
    let mut world = World::two_owners(8, terms(3, 0));
    world.intend(1, Intent::Leave);
    world.until(|world| world.machines[1].end().is_some());
    assert_eq!(world.close(1).unfinished, None);
    assert!(world.machines[1].disk.seats.is_empty());
    world.wait(SECOND);
    assert_eq!(world.machines[0].count(|event| matches!(event, Event::Out(_, Out::Left))), 2);
}

#[test]
fn bots_finish_the_game_of_someone_who_is_out_and_leaves_them_alone() {
    let is_out = |event: &Event| matches!(event, Event::Out(Seat(0), Out::Dice));
    let mut worlds = (0..).map(|seed| {
        let mut world = World::new(seed);
        world.pace = SECOND;
        world.open(terms(1, 0), Some(4), &[Level::Bosun; 3]);
        world.play(0);
        let out = |event: &Event| matches!(event, Event::Out(..));
        world.until(|world| world.machines[0].count(out) > 0);
        world
    });
    let mut world = worlds.find(|world| world.machines[0].count(is_out) == 1).unwrap();
    world.intend(0, Intent::Leave);
    world.until(|world| world.machines[0].end().is_some());
    assert_eq!(world.close(0).unfinished, None);
    let audit = liars_dice_verify::audit(&world.machines[0].disk.log.as_ref().unwrap()[..]);
    assert!(audit.winner().is_some(), "{}", audit.headline());
    assert_eq!(audit.ledger.unwrap().leaves().count(), 0);
    assert!(world.machines[0].disk.seats.is_empty());
}

#[test]
fn a_bot_keeps_its_pace_and_keeps_still_for_a_reveal_until_it_is_skipped() {
    let mut world = World::new(9);
    world.pace = SECOND;
    world.open(terms(5, 0), Some(2), &[Level::Bosun]);
    world.play(0);
    let bots_moves =
        |world: &World| world.machines[0].count(|e| matches!(e, Event::Move(Seat(1), _)));
    world.until(|world| bots_moves(world) == 1);
    assert!((SECOND * 6 / 10..=SECOND * 14 / 10).contains(&world.now));

    world.push(0, Input::HoldBots(60 * SECOND));
    world.wait(59 * SECOND);
    assert_eq!(bots_moves(&world), 1);
    world.push(0, Input::HoldBots(Duration::ZERO));
    world.wait(SECOND);
    assert_eq!(bots_moves(&world), 2);
}
