//! Entry points for property tests and fuzzers. Each takes any bytes, and panics if the protocol
//! mishandles them.

use std::time::Duration;

use liars_dice_protocol::{
    Body, Input, Intent, Outgoing, Signed, Terms, Text, journal,
    packet::{Packet, Request, Response, Sealed},
    wire,
};
use liars_dice_rules::{RuleSet, Rules, Seat};
use liars_dice_verify::{Judgement, Testimony, Verdict, audit, game_of, write_log};

use crate::{Action, Cheat, Coverage, Node, Signatures, Trick, World, check, play};

/// The attacker's node and seat. It opens the table, so that its rosters count.
const ATTACKER: usize = 0;

/// How many inputs each step of an attack's first byte stands for.
const STRIDE: u64 = 2;

/// Gives `bytes` to every decoder. Whatever one accepts must be the only encoding of its value.
pub fn decode(bytes: &[u8]) {
    let encodings = [
        wire::decode::<Packet>(bytes).map(|value| wire::encode(&value)),
        wire::decode::<Request>(bytes).map(|value| wire::encode(&value)),
        wire::decode::<Response>(bytes).map(|value| wire::encode(&value)),
        wire::decode::<journal::Entry>(bytes).map(|value| wire::encode(&value)),
    ];
    assert!(encodings.iter().flatten().all(|encoding| encoding == bytes));

    // As a journal, and as the payload of a frame whose checksum holds.
    let checksum = <sha2::Sha256 as sha2::Digest>::digest(bytes);
    let framed = [b"LDJ1", &(bytes.len() as u32).to_le_bytes(), &checksum[..8], bytes].concat();
    for file in [bytes, &framed] {
        if let Ok(found) = journal::recover(file) {
            assert_eq!(journal::recover(&file[..found.length]).unwrap().entries, found.entries);
        }
    }
}

/// Runs a table of three as far as the first byte says, has a seated player send the rest, and
/// then checks every promise. The rest is a run of a kind, a two-byte length, and a payload.
pub fn attack(bytes: &[u8]) {
    let Some((&stage, mut rest)) = bytes.split_first() else { return };
    let mut world = table();
    world.run_until(Duration::from_secs(5), |world| world.inputs >= u64::from(stage) * STRIDE);
    while let Some((&[kind, low, high], tail)) = rest.split_first_chunk() {
        let payload;
        (payload, rest) = tail.split_at(tail.len().min(u16::from_le_bytes([low, high]).into()));
        let (from, to) = (world.nodes[ATTACKER].key(), 1 + usize::from(kind >> 7));
        let resigned = resign(&world, payload);
        let _ = match kind % 4 {
            0 => world.feed(to, Input::Gossip(from, payload)),
            1 => world.feed(to, Input::Gossip(from, resigned.as_deref().unwrap_or(payload))),
            2 => world.feed(to, Input::Asked(from, payload)),
            _ => world.feed(to, Input::Answered(from, payload)),
        };
    }
    // Whatever was taken in must also come back from the journal.
    world.run_for(Duration::from_millis(50));
    world.act(Action::Kill(1));
    world.act(Action::Start(1));
    world.run_until(Duration::from_millis(300), World::is_over);
    if let Err(breach) = check::safety(&world) {
        panic!("{breach}");
    }
}

/// Reads `bytes` as a log, and reports on it. A log that is neither refused nor cut off must give
/// the same winner and the same cheaters once it has been written out again.
pub fn read_log(bytes: &[u8]) {
    let first = audit(bytes);
    assert!(!first.report().to_string().is_empty());
    let is_whole = first.cut_off.is_none() && !matches!(first.verdict, Verdict::Invalid(_));
    if let Some(ledger) = first.ledger.as_ref().filter(|_| is_whole) {
        let mut log = Vec::new();
        write_log(ledger, &mut log).expect("memory takes any bytes");
        let again = audit(&log[..]);
        assert_eq!((again.winner(), again.cheaters()), (first.winner(), first.cheaters()));
        assert_eq!(game_of(bytes), Some(ledger.id()));
    }
    if let Some(testimony) = Testimony::new("log".to_owned(), first) {
        assert!(Judgement::new(&[&testimony]).is_some_and(|game| !game.headline().is_empty()));
    }
}

/// Sound inputs for [`read_log`], to start from: the logs of a few games with faults and cheats.
pub fn logs() -> Vec<Vec<u8>> {
    let log_of = |seed| {
        let mut log = Vec::new();
        let keep = |world: &World| {
            let ledger = world.honest().find_map(Node::ledger).expect("a game");
            write_log(ledger, &mut log).expect("memory takes any bytes");
        };
        play(seed, Signatures::Real, &mut Coverage::default(), keep).expect("a sound game");
        log
    };
    (0..4).map(log_of).collect()
}

/// Sound inputs for [`decode`], to start from: all that one game sent and wrote.
pub fn encodings() -> Vec<Vec<u8>> {
    let world = recorded();
    let journals = world.nodes.iter().map(|node| node.disk.clone());
    let outputs = || world.transcript.iter().flatten().map(|(_, out)| out);
    let payloads = outputs().filter(|out| !out.journal.is_empty());
    let payloads = payloads.map(|out| journal::frame(&out.journal).split_off(16));
    traffic(&world).map(|(_, _, bytes)| bytes).chain(journals).chain(payloads).collect()
}

/// Sound inputs for [`attack`], to start from: each thing that one game sent, at about its time.
pub fn attacks() -> Vec<Vec<u8>> {
    let attack = |(input, kind, payload): (usize, u8, Vec<u8>)| {
        let [low, high] = (payload.len() as u16).to_le_bytes();
        let stage = (input as u64 / STRIDE).min(u8::MAX.into()) as u8;
        [&[stage, kind, low, high], &payload[..]].concat()
    };
    traffic(&recorded()).map(attack).collect()
}

fn table() -> World {
    let terms = Terms::new(Rules::new(RuleSet::Perudo).with_dice(1));
    let mut world = World::table(1, terms, Signatures::StandIn, 3);
    let attacker = &mut world.nodes[ATTACKER];
    attacker.cheat = Some(Cheat::new(attacker.profile.signer.clone(), Trick::TwoFaced));
    world
}

fn recorded() -> World {
    let mut world = table();
    world.transcript = Some(Vec::new());
    world.run_until(Duration::from_secs(5), World::is_over);
    let line = Text::chat("again?").expect("a short line");
    world.act(Action::Intent(ATTACKER, Intent::Say(line)));
    world.act(Action::Intent(ATTACKER, Intent::Rematch));
    world
}

/// Everything sent: after which input, as which kind of attack, and the bytes.
fn traffic(world: &World) -> impl Iterator<Item = (usize, u8, Vec<u8>)> {
    world.transcript.iter().flatten().enumerate().flat_map(|(input, (_, out))| {
        let sent = out.outgoing.iter().map(|outgoing| match outgoing {
            Outgoing::Publish(bytes) => (1, bytes),
            Outgoing::Ask(_, bytes) => (2, bytes),
        });
        let answer = out.answer.iter().map(|bytes| (3, bytes));
        sent.chain(answer).map(move |(kind, bytes)| (input, kind, bytes.clone()))
    })
}

/// The packet in `bytes` under the attacker's own signature, which no fuzzer would guess.
fn resign(world: &World, bytes: &[u8]) -> Option<Vec<u8>> {
    let attacker = &world.nodes[ATTACKER];
    let signer = &*attacker.profile.signer;
    let sign = |round, body: Body| {
        Some(Signed::sign(signer, attacker.ledger()?.id(), round, Seat(ATTACKER), body))
    };
    Some(wire::encode(&match wire::decode(bytes).ok()? {
        Packet::Messages(all) => {
            Packet::Messages(all.into_iter().map(|m| sign(m.round, m.body)).collect::<Option<_>>()?)
        }
        Packet::Note(note) => Packet::Note(Sealed::new(signer, note.value)),
        Packet::Roster(roster) => Packet::Roster(Sealed::new(signer, roster.value)),
        Packet::Presence(presence) => Packet::Presence(Sealed::new(signer, presence.value)),
        other => other,
    }))
}
