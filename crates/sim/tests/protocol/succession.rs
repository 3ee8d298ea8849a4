//! The job of the witness passes among those who are out.

use liars_dice_protocol::{Body, Conduct, Event, Input, Intent, Status, packet::Packet};
use liars_dice_rules::Seat;
use liars_dice_sim::{Action, Trick, World};

use crate::support::*;

/// The first bid of a heads-up round: the mover, the other, and those who are out, the latest first.
fn last_two(players: usize) -> (World, [usize; 2], Vec<usize>) {
    let mut world = deal(cheap_table(7, players, 1));
    play_to(&mut world, players as u32 - 1);
    let out = ledger(&world, 0)
        .rounds()
        .iter()
        .rev()
        .flat_map(|round| round.out())
        .map(Seat::index)
        .collect();
    let two = from_the_mover(&world);
    (world, two, out)
}

#[test]
fn whoever_walks_out_of_the_last_two_loses_while_anyone_who_played_stays() {
    for (stays, says_so) in (1..8).flat_map(|stays| [(stays, false), (stays, true)]) {
        let (mut world, [quitter, stayer], out) = last_two(5);
        for (_, &seat) in out.iter().enumerate().filter(|(at, _)| stays >> at & 1 == 0) {
            if says_so {
                wish(&mut world, seat, Intent::Leave);
            } else {
                world.act(Action::Kill(seat));
            }
        }
        // A leave passes the job on by itself. A witness who vanishes must be missed by both.
        if !says_so {
            world.run_for(3 * SECOND);
        }
        world.act(Action::Kill(quitter));
        finish(&mut world);
        assert_eq!((winner(&world, stayer), cheaters(&world, stayer)), (Some(stayer), vec![]));
    }
}

#[test]
fn a_witness_who_was_passed_over_and_is_back_can_have_the_job_again() {
    let (mut world, [quitter, stayer], out) = last_two(4);
    world.act(Action::Kill(out[0]));
    until(&mut world, |world| round(world, stayer).witness() == Some(Seat(out[1])));
    world.act(Action::Start(out[0]));
    world.act(Action::Kill(out[1]));
    until(&mut world, |world| round(world, stayer).witness() == Some(Seat(out[0])));
    world.act(Action::Kill(quitter));
    finish(&mut world);
    assert_eq!(winner(&world, stayer), Some(stayer));
}

#[test]
fn someone_who_was_timed_out_and_is_back_witnesses() {
    let mut world = deal(cheap_table(7, 3, 2));
    let [late, quitter, stayer] = from_the_mover(&world);
    world.act(Action::Kill(late));
    until(&mut world, |world| at_first_bid(world, 2));
    world.act(Action::Start(late));
    world.set_conduct(late, Conduct::StrictPerson);
    world.act(Action::Kill(quitter));
    finish(&mut world);
    assert!(
        world.nodes[late]
            .told(|event| matches!(event, Event::Witness(Some(it)) if *it == Seat(late)))
    );
    assert_eq!(winner(&world, stayer), Some(stayer));
}

#[test]
fn a_partition_with_a_possible_witness_on_each_side_has_one_ending() {
    for side in 0..2 {
        let (mut world, two, out) = last_two(4);
        world.act(Action::Split(vec![two[side], out[0]]));
        play_on(&mut world);
        world.run_for(10 * TURN);
        assert_eq!(ledger(&world, two[1 - side]).status(), Status::Playing);
        world.act(Action::Mend);
        finish(&mut world);
        assert_eq!(two.map(|at| winner(&world, at)), [Some(two[side]); 2]);
    }
}

#[test]
fn a_voter_and_a_friend_who_is_out_cannot_evict_the_other() {
    for gives_up_on_the_witness in [false, true] {
        let (mut world, [mover, cheater], out) = last_two(4);
        cheat(&mut world, cheater, Trick::FalseAccusations);
        cheat(&mut world, out[1], Trick::FalseAccusations);
        let _ = world.feed(cheater, Input::Tick);
        let (number, state) = (round(&world, mover).number(), round(&world, mover).state());
        let drop = Some(liars_dice_protocol::Ending::Drop(Seat(mover)));
        let votes = match gives_up_on_the_witness {
            true => vec![(cheater, 0, None), (cheater, 1, drop), (out[1], 1, drop)],
            false => vec![(cheater, 0, drop)],
        };
        let vote =
            |(by, ballot, ending)| sign(&world, by, number, Body::Vote { ballot, state, ending });
        let packet = Packet::Messages(votes.into_iter().map(vote).collect());
        let _ = send(&mut world, cheater, out[0], &packet);
        world.run_for(TURN / 2);
        assert_eq!(accusers(&world, mover, mover).len(), 2);
        assert_eq!(
            (round(&world, mover).ending(), round(&world, mover).witness()),
            (None, Some(Seat(out[0])))
        );
    }
}

#[test]
fn a_voter_who_alone_lost_the_witness_still_wins_by_a_walk_out() {
    let (mut world, [quitter, stayer], out) = last_two(4);
    world.act(Action::Cut(stayer, out[0]));
    world.run_for(3 * SECOND);
    world.act(Action::Kill(quitter));
    finish(&mut world);
    assert_eq!(
        (round(&world, stayer).witness(), winner(&world, stayer)),
        (Some(Seat(out[1])), Some(stayer))
    );
}
