//! People who run bots. Each person has one vote, and their bots go out with them.

use liars_dice_protocol::{Body, Ending, Event, Intent, Out, Status};
use liars_dice_rules::Seat;
use liars_dice_sim::{Action, Trick, World};

use crate::support::*;

/// So many people, and after them a bot for each of these owners.
fn with_bots(seed: u64, people: usize, owners: &[usize], dice: u8) -> World {
    let mut world = cheap_table(seed, people + owners.len(), dice);
    (people..).zip(owners).for_each(|(bot, &owner)| world.make_bot(bot, owner));
    world
}

fn seats_dropped(world: &World, at: usize) -> Vec<usize> {
    dropped(world, at).into_iter().map(|(seat, _)| seat).collect()
}

#[test]
fn a_person_and_her_bots_who_lose_the_network_put_nobody_out() {
    let mut world = deal(with_bots(1, 3, &[0, 0], 2));
    world.act(Action::Split(vec![0, 3, 4]));
    play_on(&mut world);
    until(&mut world, |world| world.nodes[1].is_done());
    world.run_for(10 * TURN);
    assert_eq!((seats_dropped(&world, 0), seats_dropped(&world, 1)), (vec![], vec![0, 3, 4]));
    world.act(Action::Mend);
    finish(&mut world);
}

#[test]
fn two_of_four_people_are_no_quorum_however_many_bots_they_run() {
    let mut world = deal(with_bots(1, 4, &[0, 0, 1], 2));
    world.act(Action::Split(vec![2, 3]));
    play_on(&mut world);
    world.run_for(10 * TURN);
    assert_eq!(ending(&world, 0, 1), None);
    world.act(Action::Mend);
    finish(&mut world);
}

#[test]
fn two_people_are_heads_up_and_their_bots_sign_no_votes() {
    let mut world = deal(with_bots(1, 2, &[0, 0, 1], 1));
    world.act(Action::Kill(1));
    play_on(&mut world);
    until(&mut world, |world| world.nodes[0].told(|event| matches!(event, Event::Stalled)));
    assert_eq!(ending(&world, 0, 1), None);
    world.act(Action::Start(1));
    finish(&mut world);
    for round in ledger(&world, 0).rounds().iter().filter(|round| round.voters().contains(Seat(0)))
    {
        let has_vote =
            |seat| round.messages().any(|m| m.seat == seat && matches!(m.body, Body::Vote { .. }));
        assert!(!round.voters().contains(Seat(1)) || !(2..5).map(Seat).any(has_vote));
    }
}

#[test]
fn one_person_alone_with_bots_plays_to_a_winner() {
    for bots in 1..5 {
        let mut world = with_bots(1, 1, &[0; 4][..bots], 2);
        finish(&mut world);
        assert!(winner(&world, 0).is_some());
    }
}

/// A table of two at which seat 0 has no dice, and both of its bots and seat 1 have.
fn owner_is_out() -> World {
    let mut worlds = (0..).map(|seed| {
        let mut world = deal(with_bots(seed, 2, &[0, 0], 1));
        play_to(&mut world, 2);
        world
    });
    worlds.find(|world| !round(world, 0).players().contains(Seat(0))).unwrap()
}

#[test]
fn a_person_who_is_out_votes_for_her_bots() {
    let mut world = owner_is_out();
    assert_eq!(round(&world, 1).voters(), Seat::all(2).collect());
    finish(&mut world);
    assert_eq!(dropped(&world, 1), []);
}

#[test]
fn a_person_who_is_out_and_leaves_takes_her_bots() {
    let mut world = owner_is_out();
    wish(&mut world, 0, Intent::Leave);
    finish(&mut world);
    assert_eq!(
        (dropped(&world, 1), winner(&world, 1)),
        (vec![(2, Out::Left), (3, Out::Left)], Some(1))
    );
}

#[test]
fn a_bot_that_leaves_costs_its_owner_nothing() {
    for people in 2..5 {
        let mut world = deal(with_bots(1, people, &[0, 1], 2));
        (people..people + 2).for_each(|bot| wish(&mut world, bot, Intent::Leave));
        finish(&mut world);
        let mut gone = seats_dropped(&world, 0);
        gone.sort_unstable();
        assert_eq!(gone, [people, people + 1]);
    }
}

#[test]
fn a_bot_that_cheats_puts_its_owner_out() {
    let mut world = with_bots(1, 3, &[0], 2);
    cheat(&mut world, 3, Trick::BadReveal);
    finish(&mut world);
    assert_eq!((ending(&world, 1, 1), cheaters(&world, 1)), (Some(Ending::Drop(Seat(0))), vec![3]));

    let mut world = with_bots(1, 2, &[0], 2);
    cheat(&mut world, 2, Trick::BadReveal);
    finish(&mut world);
    assert_eq!(ledger(&world, 1).status(), Status::Over(Some(Seat(1))));
}
