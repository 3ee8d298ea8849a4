//! Two players, with and without a witness.

use liars_dice_protocol::{
    Body, Ending, Event, FraudKind, Intent, Out, Status, Step, packet::Packet,
};
use liars_dice_rules::Seat;
use liars_dice_sim::{Action, Signatures, Trick, World};
use liars_dice_verify::Verdict;

use crate::support::*;

/// A table of three at the first bid of its heads-up round: the mover, the other, and who is out.
fn last_two(witnessed: bool, signatures: Signatures) -> (World, [usize; 3]) {
    let mut terms = terms(1);
    terms.witness = witnessed;
    let mut world = deal(World::table(7, terms, signatures, 3));
    play_to(&mut world, 2);
    let [mover, other] = from_the_mover(&world);
    let out = 3 - mover - other;
    assert_eq!(round(&world, 0).witness(), Some(Seat(out)).filter(|_| witnessed));
    (world, [mover, other, out])
}

#[test]
fn a_rage_quit_with_a_witness_is_dropped() {
    let (mut world, [quitter, stayer, _]) = last_two(true, Signatures::Real);
    world.act(Action::Kill(quitter));
    finish(&mut world);
    assert_eq!(dropped(&world, stayer), [(quitter, Out::Timeout(Step::Turn(0)))]);
    assert_eq!(verified(&world, stayer).winner(), Some(Seat(stayer)));
}

#[test]
fn a_rage_quit_without_a_witness_is_suspended_and_unproven() {
    let (mut world, [quitter, stayer, _]) = last_two(false, Signatures::Real);
    world.act(Action::Kill(quitter));
    until(&mut world, |world| world.nodes[stayer].told(|event| matches!(event, Event::Stalled)));
    assert_eq!(accusers(&world, stayer, quitter), [stayer]);
    assert_eq!(verified(&world, stayer).verdict, Verdict::Unfinished);
}

#[test]
fn a_player_who_has_left_is_no_witness() {
    let mut world = deal(table(3));
    wish(&mut world, 0, Intent::Leave);
    until(&mut world, |world| round(world, 1).number() == 2);
    assert_eq!(round(&world, 1).witness(), None);
}

#[test]
fn the_witness_alone_cannot_evict_and_is_never_awaited() {
    let (mut world, [mover, other, witness]) = last_two(true, Signatures::Real);
    wish(&mut world, other, Intent::Pause);
    world.run_for(3 * TURN);
    assert_eq!((accusers(&world, other, mover), ending(&world, other, 2)), (vec![witness], None));
    wish(&mut world, witness, Intent::Leave);
    assert!(world.nodes[witness].is_done());
    finish(&mut world);
    assert_eq!((dropped(&world, other), accusers(&world, other, witness)), (vec![], vec![]));
}

/// The mover is accused by both; the witness dies after so many more signatures, and whatever it
/// was last to sign may be lost.
fn witness_vanishes(then: impl Fn(&mut World, usize, usize)) {
    for (signed, lost) in (0..=3).flat_map(|signed| [(signed, false), (signed, true)]) {
        let (mut world, [mover, other, witness]) = last_two(true, Signatures::StandIn);
        let before = world.signed();
        if lost {
            world.embargo(move |_, _, m| {
                m.seat == Seat(witness) && matches!(m.body, Body::Vote { .. })
            });
        }
        assert!(world.run_until(AGES, |world| world.signed() >= before + signed));
        world.act(Action::Kill(witness));
        if lost {
            world.run_for(TURN);
        }
        then(&mut world, mover, other);
        finish(&mut world);
        assert!(winner(&world, mover).is_some());
        assert_eq!(winner(&world, mover), winner(&world, other));
    }
}

#[test]
fn the_witness_vanishes_at_any_step_and_the_accused_returns_and_the_game_ends() {
    witness_vanishes(|world, accused, _| world.prompt(accused));
}

#[test]
fn the_witness_vanishes_at_any_step_and_a_player_leaves_and_the_game_ends() {
    witness_vanishes(|world, accused, _| wish(world, accused, Intent::Leave));
    witness_vanishes(|world, _, accuser| wish(world, accuser, Intent::Leave));
}

#[test]
fn if_both_players_leave_nobody_wins() {
    let mut world = deal(table(2));
    (0..2).for_each(|at| wish(&mut world, at, Intent::Leave));
    finish(&mut world);
    assert_eq!([winner(&world, 0), winner(&world, 1)], [None; 2]);
}

#[test]
fn a_player_who_has_voted_leaves_from_the_next_round_and_is_no_cheat() {
    let mut world = table(2);
    world.embargo(|_, _, message| matches!(message.body, Body::Vote { .. }));
    world.run_for(5 * SECOND);
    wish(&mut world, 0, Intent::Leave);
    world.lift_embargo();
    finish(&mut world);
    assert!(is_showdown(ending(&world, 1, 1)));
    assert_eq!((ending(&world, 1, 2), cheaters(&world, 1)), (Some(Ending::Drop(Seat(0))), vec![]));
}

#[test]
fn a_leave_beside_another_vote_is_cheating() {
    let mut world = deal(table(2));
    play_to(&mut world, 2);
    cheat(&mut world, 0, Trick::TwoFaced);
    let leave = sign(&world, 0, 1, Body::Leave);
    let _ = send(&mut world, 0, 1, &Packet::Messages(vec![leave]));
    holds(&world);
    assert_eq!(dropped(&world, 1), [(0, Out::Cheating(FraudKind::VoteAfterLeaving))]);
}

#[test]
fn a_fraud_proof_against_a_player_ends_the_game_at_once() {
    let mut world = table(2);
    cheat(&mut world, 0, Trick::BadReveal);
    finish(&mut world);
    assert_eq!(
        (ledger(&world, 1).status(), ending(&world, 1, 1)),
        (Status::Over(Some(Seat(1))), None)
    );
}
