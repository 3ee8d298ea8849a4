//! An appointed witness, from the lobby to the rematch.

use liars_dice_protocol::{Body, Ending, Event, Intent, Out, Step, TurnedAway, packet::Packet};
use liars_dice_rules::Seat;
use liars_dice_sim::{Action, Role, Signatures, Trick, World, check};

use crate::support::*;

/// The witness is the node, and has the seat, after the players.
fn witnessed(players: usize, dice: u8) -> World {
    let mut terms = terms(dice);
    terms.witness_seat = true;
    World::table(7, terms, Signatures::Real, players)
}

fn arrive(world: &mut World, role: Role) -> usize {
    let at = world.add(role);
    world.act(Action::Start(at));
    world.run_for(2 * SECOND);
    at
}

fn empty_lobby(witness_seat: bool, seats: usize) -> World {
    let mut terms = terms(1);
    terms.witness_seat = witness_seat;
    let mut world = World::new(7, terms, Signatures::Real);
    arrive(&mut world, Role::Organiser(Some(seats)));
    world
}

fn turned_away(world: &World, at: usize, why: TurnedAway) -> bool {
    world.nodes[at].told(|event| matches!(event, Event::TurnedAway(told) if *told == why))
}

#[test]
fn whoever_walks_out_of_the_last_two_loses_at_a_table_of_any_size() {
    for players in [2, 3, 8] {
        let mut world = deal(witnessed(players, 1));
        assert_eq!(round(&world, 0).witness(), Some(Seat(2)).filter(|_| players == 2));
        (2..players).for_each(|number| play_to(&mut world, number as u32));
        assert_eq!(round(&world, 0).witness(), Some(Seat(players)));
        let [quitter, stayer] = from_the_mover(&world);
        (0..players).filter(|&at| at != stayer).for_each(|at| world.act(Action::Kill(at)));
        finish(&mut world);
        assert_eq!(dropped(&world, stayer), [(quitter, Out::Timeout(Step::Turn(0)))]);
        assert_eq!(verified(&world, stayer).winner(), Some(Seat(stayer)));
        assert_eq!(verified(&world, players).winner(), Some(Seat(stayer)));
    }
}

#[test]
fn it_counts_when_a_drop_leaves_two_and_never_among_three() {
    let mut world = deal(witnessed(3, 2));
    let [late, paused, _] = from_the_mover(&world);
    wish(&mut world, paused, Intent::Pause);
    world.run_for(3 * TURN);
    assert_eq!((accusers(&world, paused, late).len(), ending(&world, paused, 1)), (1, None));
    wish(&mut world, paused, Intent::Ready);
    until(&mut world, |world| round(world, paused).number() == 2);
    assert_eq!(round(&world, paused).witness(), Some(Seat(3)));
}

#[test]
fn a_loser_who_withholds_only_the_vote_still_loses() {
    let mut world = witnessed(2, 1);
    cheat(&mut world, 1, Trick::WithholdVotes);
    finish(&mut world);
    assert!(is_showdown(ending(&world, 0, 1)));
}

#[test]
fn the_checker_notices_a_witness_that_settles_nothing() {
    let mut world = deal(witnessed(2, 1));
    let [quitter] = from_the_mover(&world);
    wish(&mut world, 2, Intent::Pause);
    world.act(Action::Kill(quitter));
    world.run_for(10 * TURN);
    assert!(check::progress(&world).is_err());
}

#[test]
fn a_dishonest_witness_alone_evicts_nobody_and_is_named_if_it_votes_twice() {
    let mut world = deal(witnessed(2, 2));
    cheat(&mut world, 2, Trick::FalseAccusations);
    let state = round(&world, 0).state();
    let vote = |seat| Body::Vote { ballot: 0, state, ending: Some(Ending::Drop(seat)) };
    let votes = Packet::Messages([0, 1].map(|seat| sign(&world, 2, 1, vote(Seat(seat)))).to_vec());
    let _ = send(&mut world, 2, 0, &votes);
    finish(&mut world);
    assert_eq!((dropped(&world, 0), cheaters(&world, 0)), (vec![], vec![2]));
    assert!(verified(&world, 0).winner().is_some());
}

#[test]
fn after_its_own_outage_or_restart_it_waits_a_fresh_turn_time() {
    let outages = [(Action::Split(vec![2]), Action::Mend), (Action::Kill(2), Action::Start(2))];
    for (outage, mend) in outages {
        let mut world = deal(witnessed(2, 1));
        let [late, other] = from_the_mover(&world);
        world.run_for(TURN / 2);
        world.act(outage);
        world.run_for(2 * TURN);
        world.act(mend);
        world.run_for(TURN - SECOND);
        assert_eq!(accusers(&world, 2, late), [other]);
        until(&mut world, |world| ending(world, other, 1) == Some(Ending::Drop(Seat(late))));
    }
}

#[test]
fn a_witness_that_hears_nothing_accuses_nobody() {
    let mut world = deal(witnessed(2, 1));
    let [late] = from_the_mover(&world);
    world.act(Action::Blackout(vec![2]));
    world.run_for(2 * TURN);
    assert!(accusers(&world, 2, late).is_empty());
}

#[test]
fn the_game_waits_for_a_witness_and_a_guest_can_become_it() {
    let mut world = empty_lobby(true, 2);
    arrive(&mut world, Role::Guest);
    let friend = arrive(&mut world, Role::WaryGuest);
    wish(&mut world, 0, Intent::Witness);
    world.run_for(TURN);
    assert!(world.nodes[0].ledger().is_none());
    wish(&mut world, friend, Intent::Witness);
    finish(&mut world);
    assert_eq!(ledger(&world, 0).genesis().seat_of(world.nodes[friend].key()), Some(Seat(2)));
}

#[test]
fn of_two_seated_guests_who_ask_at_once_one_is_the_witness_and_the_other_plays() {
    let mut world = empty_lobby(true, 4);
    let guests = [(); 2].map(|()| arrive(&mut world, Role::Guest));
    guests.into_iter().for_each(|at| wish(&mut world, at, Intent::Witness));
    world.run_for(2 * SECOND);
    let late = arrive(&mut world, Role::Witness);
    assert!(turned_away(&world, late, TurnedAway::WitnessTaken));
    world.act(Action::Kill(late));
    (0..2).for_each(|_| _ = arrive(&mut world, Role::Guest));
    finish(&mut world);
    let mut seats = guests.map(|at| world.nodes[at].seat());
    seats.sort_unstable();
    assert_eq!(seats, [Some(Seat(1)), Some(Seat(4))]);
}

#[test]
fn a_table_that_keeps_no_place_says_so() {
    let mut world = empty_lobby(false, 2);
    let friend = arrive(&mut world, Role::Witness);
    assert!(turned_away(&world, friend, TurnedAway::NoWitnessPlace));
}

#[test]
fn a_rematch_keeps_its_witness() {
    let mut world = witnessed(2, 1);
    finish(&mut world);
    let last = ledger(&world, 0).id();
    (0..3).rev().for_each(|at| wish(&mut world, at, Intent::Rematch));
    assert!(world.run_until(TURN, |world| (0..3).all(|at| ledger(world, at).id() != last)));
    assert_eq!(world.nodes[2].seat(), ledger(&world, 0).genesis().witness_seat());
    finish(&mut world);
}
