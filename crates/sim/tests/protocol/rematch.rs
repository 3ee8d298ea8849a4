//! Another game for those who want it.

use liars_dice_protocol::{Body, Event, Hash, Intent, packet::Packet};
use liars_dice_sim::{Action, Trick, World};

use crate::support::*;

fn finished(seed: u64) -> (World, Hash) {
    let mut world = cheap_table(seed, 3, 1);
    finish(&mut world);
    let id = ledger(&world, 0).id();
    (world, id)
}

/// Plays the rematch out, and returns how many sat down to it.
fn rematch(world: &mut World, last: Hash) -> usize {
    let running = |world: &World| (0..3).filter(|&at| world.nodes[at].is_up()).collect::<Vec<_>>();
    let begun = |world: &World| running(world).iter().all(|&at| ledger(world, at).id() != last);
    assert!(world.run_until(TURN, begun));
    finish(world);
    let games: Vec<_> = running(world).iter().map(|&at| ledger(world, at)).collect();
    assert!(games.iter().all(|game| game.id() == games[0].id()));
    games[0].genesis().players.len()
}

#[test]
fn one_offers_a_rematch_and_it_starts_when_all_who_are_still_there_accept() {
    let (mut world, last) = finished(1);
    wish(&mut world, 2, Intent::Rematch);
    world.run_for(SECOND);
    assert!(world.nodes[0].told(|event| matches!(event, Event::RematchOffered(2))));
    wish(&mut world, 0, Intent::Rematch);
    world.run_for(TURN);
    assert_eq!(ledger(&world, 0).id(), last);
    world.act(Action::Kill(1));
    assert_eq!(rematch(&mut world, last), 2);
}

#[test]
fn two_or_three_offers_at_once_make_one_table() {
    for seed in 0..24 {
        let (mut world, last) = finished(seed);
        (0..2).for_each(|at| wish(&mut world, at, Intent::Rematch));
        world.run_for(SECOND * seed as u32 / 1000);
        wish(&mut world, 2, Intent::Rematch);
        assert_eq!(rematch(&mut world, last), 3);
    }
}

#[test]
fn there_is_no_rematch_before_the_end() {
    let mut world = deal(table(3));
    wish(&mut world, 0, Intent::Rematch);
    assert!(world.nodes[0].told(|event| matches!(event, Event::Rejected(_))));
    finish(&mut world);
}

#[test]
fn a_late_message_of_the_last_game_stays_out_of_the_next_games_journal() {
    let (mut world, last) = finished(1);
    cheat(&mut world, 0, Trick::TwoFaced);
    let late = sign(&world, 0, 1, Body::Vote { ballot: 1, state: last, ending: None });
    wish(&mut world, 0, Intent::Rematch);
    world.run_for(SECOND);
    let writes = world.nodes[1].writes;
    (1..3).for_each(|at| wish(&mut world, at, Intent::Rematch));
    assert!(world.run_until(TURN, |world| world.nodes[1].writes > writes));
    assert!(send(&mut world, 0, 1, &Packet::Messages(vec![late])).pass_on);
    assert!(world.run_until(TURN, |world| ledger(world, 1).id() != last));
    world.act(Action::Kill(1));
    world.act(Action::Start(1));
    assert_eq!(rematch(&mut world, last), 3);
}
