//! Players who cheat, and messages that only look like it.

use liars_dice_protocol::{
    Body, Ending, Event, FraudKind, Halt, Hash, Out, Signed, Slot, Status, Step, packet::Packet,
};
use liars_dice_rules::{Illegal, Move, Seat};
use liars_dice_sim::{Action, Trick, World};
use liars_dice_verify::{Verdict, audit};

use crate::support::*;

/// Plays a game in which seat 2 plays `trick` on `victims`, and returns why it was dropped.
fn dropped_for(trick: Trick, victims: &[usize]) -> (Out, World) {
    let mut world = table(3);
    cheat(&mut world, 2, trick).victims = victims.iter().copied().map(Seat).collect();
    // Bidding goes all round the table.
    world.nodes.iter_mut().for_each(|node| node.doubts = 0);
    finish(&mut world);
    assert_eq!(dropped(&world, 0), dropped(&world, 1));
    assert!(matches!(winner(&world, 0), Some(0 | 1)));
    assert_eq!(verified(&world, 1).verdict, Verdict::Valid);
    match dropped(&world, 0)[..] {
        [(2, why)] => (why, world),
        ref others => panic!("{others:?} were dropped"),
    }
}

fn other_commit(world: &World, at: usize, round: u32, byte: u8) -> Signed {
    sign(world, at, round, Body::Commit { rolls: Hash([byte; 32]), share: Hash([byte; 32]) })
}

#[test]
fn a_message_from_another_game_or_round_has_no_effect_and_blames_nobody() {
    let mut world = deal(table(3));
    play_to(&mut world, 2);
    let [mover, other] = from_the_mover(&world);
    let (old, line) = (&ledger(&world, mover).rounds()[0], round(&world, mover).line());
    let bid = Body::Turn { index: 0, prev: line.head, mv: Move::bid(1, 2) };
    let signer = &*world.nodes[mover].profile.signer;
    let mut strays = vec![Signed::sign(signer, Hash([9; 32]), 2, Seat(mover), bid)];
    strays.extend(old.messages().map(|m| Signed::new(2, m.seat, m.body.clone(), m.signature)));
    strays.extend(old.messages().map(|m| m.signed().clone()));

    let before = log(&world, other);
    for stray in strays {
        assert!(!send(&mut world, mover, other, &Packet::Messages(vec![stray])).pass_on);
    }
    assert_eq!(log(&world, other), before);
    finish(&mut world);
    assert_eq!((dropped(&world, other), cheaters(&world, other)), (vec![], vec![]));
}

#[test]
fn a_vote_or_accusation_that_names_another_rounds_state_counts_for_nothing() {
    let mut world = deal(table(3));
    let (state, step) = (Hash([9; 32]), Step::Turn(0));
    let mut messages = Vec::new();
    for at in [1, 2] {
        cheat(&mut world, at, Trick::TwoFaced);
        let vote = |ballot, ending| Body::Vote { ballot, state, ending };
        let bodies = [Body::Accuse { accused: Seat(0), step, state }, vote(0, None)];
        messages.extend(bodies.map(|body| sign(&world, at, 1, body)));
    }
    let poll = round(&world, 0).poll().clone();
    assert!(send(&mut world, 1, 0, &Packet::Messages(messages)).pass_on);
    assert_eq!((round(&world, 0).eligible(), round(&world, 0).poll()), (&[][..], &poll));
}

#[test]
fn the_same_body_signed_twice_is_one_message_and_no_fraud() {
    let mut world = deal(cheap_table(1, 3, 2));
    let theirs = round(&world, 0).messages().find(|message| message.seat == Seat(2)).unwrap();
    let (id, mut again) = (theirs.id(), theirs.signed().clone());
    again.signature.0[63] ^= 1;
    assert_eq!(ledger(&world, 0).verify(again.clone()).unwrap().id(), id);
    let held = ledger(&world, 0).messages().len();
    assert!(!send(&mut world, 2, 0, &Packet::Messages(vec![again])).pass_on);
    assert_eq!((ledger(&world, 0).messages().len(), cheaters(&world, 0)), (held, vec![]));
}

#[test]
fn a_copied_commitment_is_dropped_for_cheating() {
    assert_eq!(dropped_for(Trick::CopyCommit, &[0, 1]).0, Out::Cheating(FraudKind::BadShare));
}

#[test]
fn a_commitment_opens_for_no_other_player_round_or_game() {
    use liars_dice_protocol::{Key, Nonce, dice::Context};
    let commitments = |game, round, key| {
        let context = Context::new(Hash([game; 32]), round, Key([key; 32]));
        [context.commit_rolls(&[1, 2], &Nonce([3; 32])), context.commit_share(&Nonce([3; 32]))]
    };
    for other in [commitments(2, 1, 1), commitments(1, 2, 1), commitments(1, 1, 2)] {
        assert!(commitments(1, 1, 1).iter().all(|ours| !other.contains(ours)));
    }
}

#[test]
fn a_bad_opening_is_dropped_for_cheating() {
    assert_eq!(dropped_for(Trick::BadShare, &[0, 1]).0, Out::Cheating(FraudKind::BadShare));
    assert_eq!(dropped_for(Trick::BadReveal, &[0, 1]).0, Out::Cheating(FraudKind::BadReveal));
}

#[test]
fn rolls_out_of_range_or_too_few_are_cheating_even_if_committed_to() {
    use liars_dice_protocol::{Nonce, dice::Secrets, journal};
    for rolls in [vec![0, 6], vec![0]] {
        // The cheat's own peer plays from a doctored journal.
        let mut world = table(3);
        world.embargo(|from, _, _| from == 2);
        until(&mut world, |world| world.nodes[2].ledger().is_some());
        world.act(Action::Kill(2));
        cheat(&mut world, 2, Trick::TwoFaced);
        let game = ledger(&world, 2);
        let secrets = Secrets::new(rolls, Nonce([1; 32]), Nonce([2; 32]));
        let context = liars_dice_protocol::dice::Context::new(game.id(), 1, world.nodes[2].key());
        world.nodes[2].disk = journal::frame(&[
            journal::Entry::Founding((**game.founding()).clone()),
            journal::Entry::Message(sign(&world, 2, 1, secrets.commit(&context))),
            journal::Entry::Secrets(1, secrets),
        ]);
        world.lift_embargo();
        // What the cheat tells its own player does not matter, and it may be holding too few dice.
        world.nodes[2].thinks = Some(SECOND);
        world.act(Action::Start(2));
        assert!(world.run_until(AGES, World::is_over));
        assert_eq!(dropped(&world, 0), [(2, Out::Cheating(FraudKind::BadReveal))]);
    }
}

#[test]
fn an_illegal_or_out_of_turn_move_is_dropped_for_cheating() {
    let illegal = FraudKind::IllegalMove(Move::bid(99, 6), Illegal::Quantity(6));
    assert_eq!(dropped_for(Trick::IllegalMove, &[0, 1]).0, Out::Cheating(illegal));
    assert_eq!(dropped_for(Trick::OutOfTurn, &[0, 1]).0, Out::Cheating(FraudKind::OutOfTurn));
}

#[test]
fn different_commits_to_different_peers_allow_no_bidding_and_are_dropped() {
    let (why, world) = dropped_for(Trick::TwoCommits, &[0]);
    assert_eq!(why, Out::Cheating(FraudKind::Equivocation(Slot::Play(Step::Commit))));
    assert!(
        !(0..2).any(|at| world.nodes[at].told(|e| matches!(e, Event::Round { number: 1, .. })))
    );
}

#[test]
fn a_bid_to_one_peer_and_a_challenge_to_the_other_is_dropped_and_nobody_honest_is_accused() {
    let mut world = deal(table(3));
    let [first, second, third] = from_the_mover(&world);
    cheat(&mut world, second, Trick::TwoMoves).victims = [Seat(first)].into_iter().collect();
    wish(&mut world, first, liars_dice_protocol::Intent::Move(Move::bid(1, 1)));
    world.run_for(SECOND);
    wish(&mut world, second, liars_dice_protocol::Intent::Move(Move::bid(2, 1)));
    world.run_for(SECOND / 10);
    assert!(world.nodes[first].told(|e| matches!(e, Event::Move(_, Move::Liar))));
    assert!(world.nodes[third].told(|e| matches!(e, Event::Move(_, mv) if *mv == Move::bid(2, 1))));

    // Even if the cheat then keeps the drop waiting for longer than a turn.
    world.embargo(|_, _, message| matches!(message.body, Body::Vote { .. }));
    world.run_for(3 * TURN);
    world.lift_embargo();
    finish(&mut world);
    let why = Out::Cheating(FraudKind::Equivocation(Slot::Play(Step::Turn(1))));
    assert_eq!(dropped(&world, third), [(second, why)]);
    for (accuser, accused) in [(first, third), (third, first)] {
        assert!(!accusers(&world, accuser, accused).contains(&accuser));
    }
}

#[test]
fn the_last_cut_or_a_reveal_withheld_is_dropped_and_the_others_keep_their_dice_and_roll_afresh() {
    for (trick, step) in [(Trick::WithholdCut, Step::Cut), (Trick::WithholdReveal, Step::Reveal)] {
        let (why, world) = dropped_for(trick, &[0, 1]);
        assert_eq!(why, Out::Timeout(step));
        let [void, next, ..] = ledger(&world, 0).rounds() else { panic!() };
        assert_eq!(
            (void.ending(), next.game().dice()),
            (Some(Ending::Drop(Seat(2))), &[2, 2, 0][..])
        );
        let commit = |round: &liars_dice_protocol::round::Round| {
            round.messages().find(|message| message.seat == Seat(0)).unwrap().body.clone()
        };
        assert_ne!(commit(void), commit(next));
    }
}

#[test]
fn equivocation_after_a_final_showdown_rolls_nothing_back_and_is_dropped_now() {
    let mut world = deal(table(3));
    play_to(&mut world, 2);
    let first = ending(&world, 0, 1);
    cheat(&mut world, 2, Trick::TwoFaced);
    let late = other_commit(&world, 2, 1, 9);
    let _ = send(&mut world, 2, 0, &Packet::Messages(vec![late]));
    until(&mut world, |world| (0..2).all(|at| ending(world, at, 2).is_some()));
    finish(&mut world);
    assert!(is_showdown(first));
    assert_eq!([ending(&world, 1, 1), ending(&world, 1, 2)], [first, Some(Ending::Drop(Seat(2)))]);
}

#[test]
fn old_fraud_surfacing_after_the_game_disqualifies_its_winner() {
    let mut world = table(3);
    finish(&mut world);
    let (champion, rounds) = (winner(&world, 0).unwrap(), ledger(&world, 0).rounds().len());
    let other = (champion + 1) % 3;
    cheat(&mut world, champion, Trick::TwoFaced);
    let late = other_commit(&world, champion, 1, 9);
    let _ = send(&mut world, champion, other, &Packet::Messages(vec![late]));
    let audit = verified(&world, other);
    assert_eq!(
        (audit.winner(), audit.cheaters(), audit.rounds()),
        (None, vec![Seat(champion)], rounds)
    );
}

#[test]
fn a_cheater_already_out_of_the_game_is_listed_and_voids_no_round() {
    // At the table of three, the one who is out is the witness.
    for players in [3, 4] {
        let mut world = deal(cheap_table(1, players, 1));
        play_to(&mut world, 2);
        let out =
            (0..players).find(|&seat| !round(&world, 0).players().contains(Seat(seat))).unwrap();
        let other = (out + 1) % players;
        cheat(&mut world, out, Trick::TwoFaced);
        let late = other_commit(&world, out, 1, 9);
        let _ = send(&mut world, out, other, &Packet::Messages(vec![late]));
        finish(&mut world);
        assert_eq!((cheaters(&world, other), dropped(&world, other)), (vec![out], vec![]));
        assert!(winner(&world, other).is_some());
    }
}

#[test]
fn a_double_vote_alone_forks_nothing() {
    for (seed, trick) in (0..12).zip([Trick::TwoVotes, Trick::EveryVote].into_iter().cycle()) {
        let (players, at) = (3 + seed as usize / 6, seed as usize % 3);
        let mut world = cheap_table(seed, players, 2);
        let honest = (at + 1) % players;
        cheat(&mut world, at, trick).victims = [Seat(honest)].into_iter().collect();
        world.nodes.iter_mut().for_each(|node| node.doubts = 100);
        finish(&mut world);
        assert!(world.honest().all(|node| node.finish().is_some()));
    }
}

#[test]
fn backing_a_showdown_to_one_peer_and_ones_own_drop_to_the_other_forks_nothing() {
    // Seat 2, which leads ballot 1, is kept from the cheater's cup and from every vote.
    let mut world = table(3);
    cheat(&mut world, 0, Trick::TwoFaced);
    world.embargo(|_, to, message| match message.body.slot() {
        Slot::Vote(_) => true,
        slot => (to, message.seat, slot) == (2, Seat(0), Slot::Play(Step::Reveal)),
    });
    until(&mut world, |world| {
        world.nodes[1].ledger().is_some_and(|ledger| !ledger.current().eligible().is_empty())
    });
    let (state, showdown) = (round(&world, 1).state(), round(&world, 1).eligible()[0]);
    let votes = [(0, Some(showdown)), (0, None), (1, Some(Ending::Drop(Seat(0))))]
        .map(|(ballot, ending)| sign(&world, 0, 1, Body::Vote { ballot, state, ending }));
    let _ = send(&mut world, 0, 1, &Packet::Messages(votes[..1].to_vec()));
    let _ = send(&mut world, 0, 2, &Packet::Messages(votes.to_vec()));
    world.run_for(3 * SECOND);
    holds(&world);
    assert_eq!([1, 2].map(|at| ending(&world, at, 1)), [Some(showdown), None]);

    world.lift_embargo();
    finish(&mut world);
    assert_eq!(ending(&world, 2, 1), Some(showdown));
}

#[test]
fn a_fork_halts_both_sides_and_names_the_cheater() {
    // Seat 2 helps each of the others to evict the other, while they cannot hear each other.
    let mut world = table(3);
    hold(&mut world);
    cheat(&mut world, 2, Trick::TwoFaced);
    world.embargo(|_, _, message| matches!(message.body, Body::Cut { .. }));
    world.run_for(SECOND);
    world.act(Action::Twin(2, vec![1]));
    world.act(Action::Split(vec![1, 3]));
    world.run_for(SECOND);
    world.lift_embargo();
    until(&mut world, |world| (0..2).all(|at| ending(world, at, 1).is_some()));
    assert_eq!([0, 1].map(|at| ending(&world, at, 1)), [1, 0].map(|x| Some(Ending::Drop(Seat(x)))));

    world.run_for(SECOND);
    world.act(Action::Mend);
    until(&mut world, World::is_over);
    for at in 0..2 {
        let events = &world.nodes[at].events;
        assert!(matches!(events.last(), Some((_, Event::Halted(Halt::Fork(1))))), "{events:?}");
        assert!(matches!(ledger(&world, at).status(), Status::Forked(_)));
        assert_eq!(verified(&world, at).cheaters(), [Seat(2)]);
    }

    // A peer that meets both sides at once tells neither.
    (2..4).for_each(|at| world.act(Action::Kill(at)));
    let late = world.add(liars_dice_sim::Role::Spectator);
    world.act(Action::Start(late));
    until(&mut world, |world| world.nodes[late].told(|event| matches!(event, Event::Halted(_))));
    assert!(!world.nodes[late].told(|event| matches!(event, Event::Out(..))));
}

#[test]
fn a_majority_can_evict_an_honest_player_and_it_is_listed_as_a_timeout() {
    let mut world = table(3);
    for at in [1, 2] {
        cheat(&mut world, at, Trick::FalseAccusations).victims = [Seat(0)].into_iter().collect();
    }
    world.embargo(|from, _, message| from == 0 && message.seat == Seat(0));
    finish(&mut world);
    assert_eq!(dropped(&world, 0), [(0, Out::Timeout(Step::Commit))]);
    assert_eq!((accusers(&world, 0, 0), cheaters(&world, 0)), (vec![1, 2], vec![]));
}

#[test]
fn a_minority_cannot_evict_anyone() {
    for (players, accusing) in [(3, 1), (4, 2), (5, 2)] {
        let mut world = cheap_table(1, players, 2);
        for at in 1..=accusing {
            cheat(&mut world, at, Trick::FalseAccusations);
        }
        world = deal(world);
        world.run_for(TURN / 2);
        assert!(round(&world, 0).accusations().any(|(_, _, by)| by.len() == accusing));
        assert_eq!(round(&world, 0).eligible(), []);
    }
}

#[test]
fn two_leaves_are_cheating() {
    let mut world = deal(table(3));
    cheat(&mut world, 2, Trick::TwoLeaves).victims = [Seat(0)].into_iter().collect();
    until(&mut world, |world| ending(world, 0, 1).is_some());
    assert_eq!(dropped(&world, 0), [(2, Out::Cheating(FraudKind::Equivocation(Slot::Leave)))]);
}

#[test]
fn a_truncated_or_edited_log_is_never_another_players_win() {
    let mut world = World::table(7, terms(1), liars_dice_sim::Signatures::Real, 3);
    finish(&mut world);
    let (log, champion) = (log(&world, 0), winner(&world, 0));
    let lines: Vec<&str> = log.lines().collect();
    assert_eq!(audit(log.as_bytes()).winner(), champion.map(Seat));
    for at in 0..lines.len() {
        let edited = lines[at].replacen('1', "2", 1);
        let (before, after) = (&lines[..at], &lines[at + 1..]);
        for changed in [before, &[before, after].concat(), &[before, &[&*edited], after].concat()] {
            assert!(
                [None, champion.map(Seat)].contains(&audit(changed.join("\n").as_bytes()).winner())
            );
        }
    }
}
