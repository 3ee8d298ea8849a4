//! Another game for those who want it.

use liars_dice_protocol::{
    Body, Event, Hash, Intent, TurnedAway,
    packet::{Packet, Sealed},
};
use liars_dice_rules::Seat;
use liars_dice_sim::{Action, Role, Trick, World};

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
    assert!(world.nodes[0].told(|event| matches!(event, Event::RematchOffered(Seat(2)))));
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

#[test]
fn the_score_is_in_the_genesis_and_reaches_those_who_resume_or_come_late() {
    let (mut world, last) = finished(1);
    let first_winner = world.nodes[winner(&world, 0).unwrap()].key();
    hold(&mut world);
    wish(&mut world, 0, Intent::Rematch);
    let late = world.add(Role::Guest);
    world.nodes[late].thinks = None;
    world.act(Action::Start(late));
    world.run_for(2 * SECOND);
    (1..3).for_each(|at| wish(&mut world, at, Intent::Rematch));
    let has_begun =
        |world: &World, at: usize| world.nodes[at].ledger().is_some_and(|it| it.id() != last);
    assert!(world.run_until(TURN, |world| (0..4).all(|at| has_begun(world, at))));
    let genesis = ledger(&world, late).genesis();
    assert_eq!((genesis.after, genesis.standings[0].key), (Some(last), first_winner));

    (0..4).for_each(|at| world.act(Action::Kill(at)));
    (0..4).for_each(|at| world.act(Action::Start(at)));
    finish(&mut world);
    let scores: Vec<_> = world.nodes.iter().map(|node| &node.finish().unwrap().score).collect();
    assert!(scores.iter().all(|score| score.games == 2 && *score == scores[0]), "{scores:?}");
}

#[test]
fn nobody_who_saw_the_last_game_signs_a_false_score() {
    let (mut world, last) = finished(1);
    world.transcript = Some(Vec::new());
    (0..2).for_each(|at| {
        wish(&mut world, at, Intent::Rematch);
        world.run_for(SECOND);
    });
    let mut rosters = published(&world, 0).into_iter().filter_map(|packet| match packet {
        Packet::Roster(roster) => Some(roster.value),
        _ => None,
    });
    let mut roster = rosters.next_back().unwrap();
    roster.serial += 1;
    roster.proposed = true;
    roster.standings[0].wins += 1;
    let false_score = Packet::Roster(Sealed::new(&*world.nodes[0].profile.signer, roster));
    let writes = world.nodes[1].writes;
    let _ = send(&mut world, 0, 1, &false_score);
    assert!(world.nodes[1].told(|event| matches!(event, Event::TurnedAway(TurnedAway::Tampered))));
    assert_eq!((world.nodes[1].writes, ledger(&world, 1).id()), (writes, last));
}
