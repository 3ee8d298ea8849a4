//! Junk, floods, and bytes that are nearly right.

use liars_dice_protocol::{
    Body, Ending, Event, Hash, Out, Step,
    journal::{self, Unreadable},
    packet::{Packet, Request, Response},
    wire,
};
use liars_dice_rules::Seat;
use liars_dice_sim::{Trick, World, hostile};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

use crate::support::*;

/// One of `samples`, with some bytes changed, and perhaps cut short.
fn mangled(samples: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), 0..8u8, 250..=255u8];
    let (edits, cut) =
        (vec((any::<Index>(), byte), 0..4), proptest::option::weighted(0.2, any::<Index>()));
    (select(samples), edits, cut).prop_map(|(mut bytes, edits, cut)| {
        for (at, byte) in edits {
            *at.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        bytes
    })
}

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config(5000))]

    #[test]
    fn the_decoders_take_any_bytes_and_accept_one_encoding_of_each_value(
        bytes in prop_oneof![1 => vec(any::<u8>(), 0..200), 4 => mangled(hostile::encodings())]
    ) {
        hostile::decode(&bytes);
    }
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn a_peer_takes_junk_signed_or_not_and_blames_nobody_honest(bytes in mangled(hostile::attacks())) {
        hostile::attack(&bytes);
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn the_log_reader_takes_any_bytes(bytes in mangled(hostile::logs())) {
        hostile::read_log(&bytes);
    }
}

#[test]
fn padded_integers_trailing_bytes_and_huge_lengths_are_refused() {
    assert_eq!(wire::decode::<u32>(&[7]), Ok(7));
    assert!(wire::decode::<u32>(&[251, 7, 0]).is_err());
    assert!(wire::decode::<u32>(&[7, 0]).is_err());
    let huge = [253, 0, 0, 0, 0, 0, 0, 0, 1];
    assert!(wire::decode::<String>(&huge).is_err());
    assert!(wire::decode::<Packet>(&[&[0][..], &huge].concat()).is_err());
    assert!(wire::decode::<Vec<u8>>(&wire::encode(&vec![0u8; wire::MAX_BYTES])).is_err());
}

#[test]
fn a_journal_cut_anywhere_gives_its_whole_frames_and_damage_before_the_last_is_refused() {
    let world = deal(cheap_table(1, 2, 1));
    let disk = &world.nodes[1].disk;
    let all = journal::recover(disk).unwrap().entries;
    let last_frame = journal::recover(&disk[..disk.len() - 1]).unwrap().length;
    for at in 0..disk.len() {
        let torn = journal::recover(&disk[..at]).unwrap();
        assert!(all.starts_with(&torn.entries) && torn.length <= at);
        let mut damaged = disk.clone();
        damaged[at] ^= 0x40;
        match journal::recover(&damaged) {
            Ok(found) => assert!(at >= last_frame && found.length == last_frame),
            Err(why) => assert!(matches!(why, Unreadable::Damaged(frame) if frame <= at)),
        }
    }
    let mut newer = disk.clone();
    newer[3] += 1;
    assert_eq!(journal::recover(&newer).unwrap_err(), Unreadable::Newer);
}

#[test]
fn a_frame_hidden_in_a_cheaters_message_does_not_make_a_torn_write_look_like_damage() {
    let world = deal(cheap_table(1, 2, 1));
    let mut rolls = Hash::default();
    rolls.0[..16].copy_from_slice(&journal::frame(&[]));
    let planted = sign(&world, 0, 2, Body::Commit { rolls, share: Hash::default() });
    let disk = &world.nodes[1].disk;
    let frame = journal::frame(&[planted.clone(), planted].map(journal::Entry::Message));
    for written in 0..frame.len() {
        let torn = [disk, &frame[..written]].concat();
        assert_eq!(journal::recover(&torn).map(|found| found.length), Ok(disk.len()));
    }
}

fn junk(world: &World, from: usize, serials: std::ops::Range<u32>) -> Packet {
    Packet::Messages(world.nodes[from].cheat.as_ref().unwrap().junk(ledger(world, from), serials))
}

#[test]
fn floods_of_junk_far_rounds_orphans_and_ballots_leave_memory_bounded_and_play_goes_on() {
    let mut world = cheap_table(1, 3, 2);
    world.transcript = Some(Vec::new());
    world = deal(world);
    cheat(&mut world, 2, Trick::TwoFaced);
    let held = ledger(&world, 0).messages().len();
    for batch in 0..50 {
        let junk = junk(&world, 2, batch * 400..(batch + 1) * 400);
        let _ = send(&mut world, 2, 0, &junk);
    }
    assert!((held + 100..held + 128).contains(&ledger(&world, 0).messages().len()));

    // Thousands of bodies in one slot, in this round and the next, prove no more than two.
    let twice = |n: u32| {
        let rolls = wire::hash("junk", &n);
        sign(&world, 2, 1 + n % 2, Body::Commit { rolls, share: Hash::default() })
    };
    let batches: Vec<_> = (0..5).map(|b| (b * 400..(b + 1) * 400).map(twice).collect()).collect();
    for batch in batches {
        let _ = send(&mut world, 2, 0, &Packet::Messages(batch));
    }
    assert!(ledger(&world, 0).messages().len() < held + 128 + 4);
    finish(&mut world);
    assert!(matches!(dropped(&world, 1)[..], [(2, Out::Cheating(_))]));

    for (_, out) in world.transcript.iter().flatten() {
        out.answer.iter().for_each(|bytes| drop(wire::decode::<Response>(bytes).unwrap()));
        for outgoing in &out.outgoing {
            if let liars_dice_protocol::Outgoing::Ask(_, bytes) = outgoing {
                wire::decode::<Request>(bytes).unwrap();
            }
        }
    }
}

#[test]
fn a_cheater_who_uses_up_its_ration_at_one_peer_cannot_have_that_peer_evicted() {
    let mut world = deal(cheap_table(1, 3, 2));
    let [z, victim, other] = from_the_mover(&world);
    cheat(&mut world, z, Trick::TwoFaced);
    let junk = junk(&world, z, 0..400);
    let _ = send(&mut world, z, victim, &junk);
    finish(&mut world);
    assert!(accusers(&world, other, victim).is_empty());
}

#[test]
fn a_message_that_names_a_seat_too_large_for_a_browser_is_neither_kept_nor_passed_on() {
    let mut world = deal(cheap_table(1, 3, 2));
    let (held, state) = (ledger(&world, 0).messages().len(), round(&world, 0).state());
    for body in [
        Body::Accuse { accused: Seat(usize::MAX), step: Step::Cut, state },
        Body::Vote { ballot: 0, state, ending: Some(Ending::Drop(Seat(usize::MAX))) },
    ] {
        let packet = Packet::Messages(vec![sign(&world, 2, 1, body)]);
        assert!(!send(&mut world, 2, 0, &packet).pass_on);
    }
    assert_eq!(ledger(&world, 0).messages().len(), held);
}

#[test]
fn a_trickle_of_junk_does_not_put_off_the_stall() {
    let mut world = deal(cheap_table(1, 2, 2));
    let [z, victim] = from_the_mover(&world);
    cheat(&mut world, z, Trick::TwoFaced);
    for serial in 0..7 {
        let junk = junk(&world, z, 4 * serial..4 * serial + 2);
        assert!(send(&mut world, z, victim, &junk).pass_on);
        world.run_for(TURN);
    }
    assert!(world.nodes[victim].told(|event| matches!(event, Event::Stalled)));
}

#[test]
fn a_cheater_cannot_hide_its_move_from_the_next_player_behind_a_trickle_of_junk() {
    let mut world = deal(cheap_table(1, 8, 2));
    let [z, victim] = from_the_mover(&world);
    cheat(&mut world, z, Trick::WithholdTurn).victims = [Seat(victim)].into_iter().collect();
    world.prompt(z);
    for serial in 0..3 {
        let junk = junk(&world, z, 4 * serial..4 * serial + 1);
        assert!(send(&mut world, z, victim, &junk).pass_on);
        world.run_for(SECOND);
    }
    assert_eq!(round(&world, victim).line().step, Step::Turn(1));
}
