//! The verifier beside its floor: `cargo bench -p liars-dice-verify`.

#![expect(clippy::disallowed_methods, reason = "a benchmark reads the clock")]

#[expect(dead_code, reason = "only honest games are staged here")]
#[path = "../tests/audit/stage.rs"]
mod stage;

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use ed25519_dalek::{Signature, VerifyingKey};
use liars_dice_protocol::{Status, Step, Terms, wire};
use liars_dice_rules::{Move, RuleSet, Rules, Seat};
use liars_dice_verify::{Verdict, audit};
use stage::Stage;

fn main() {
    let usual = |seats| Stage::new(1, Terms::new(Rules::default()), seats).finish();
    let longest = longest_game();
    let tenfold = endless_game(10 * longest.ledger.messages().len());
    println!("verify, on one core (targets: at least 80% of the floor, at most 450 bytes)");
    println!(
        "{:<18} {:>8} {:>11} {:>11} {:>6} {:>10}",
        "game", "messages", "verify/s", "floor/s", "ratio", "bytes each"
    );
    let games = [
        ("3 seats", usual(3)),
        ("8 seats", usual(8)),
        ("longest", longest),
        ("ten times that", tenfold),
    ];
    for (name, stage) in games {
        let (log, messages) = (stage.log(), stage.ledger.messages().len());
        let (ours, floor) = measure(&stage, &log);
        let rate = |time: Duration| messages as f64 / time.as_secs_f64();
        let (ours, floor, bytes) = (rate(ours), rate(floor), log.len() / messages);
        println!(
            "{name:<18} {messages:>8} {ours:>11.0} {floor:>11.0} {:>5.0}% {bytes:>10}",
            100.0 * ours / floor
        );
    }
}

/// The best time for a whole audit, and for `verify_strict` alone on the same messages. They take
/// turns, so that a busy machine slows both.
fn measure(stage: &Stage, log: &str) -> (Duration, Duration) {
    let (game, players) = (stage.ledger.id(), &stage.ledger.genesis().players);
    let keys: Vec<_> =
        players.iter().map(|p| VerifyingKey::from_bytes(&p.key.0).unwrap()).collect();
    let messages = stage.ledger.messages().into_iter().map(|m| {
        let bytes = wire::labelled("message", &(game, m.round, players[m.seat].key, &m.body));
        (&keys[m.seat], bytes, Signature::from_bytes(&m.signature.0))
    });
    let messages: Vec<_> = messages.collect();
    let (mut ours, mut floor) = (Duration::MAX, Duration::MAX);
    for _ in 0..(50_000 / messages.len()).max(3) {
        let start = Instant::now();
        assert_eq!(audit(black_box(log.as_bytes())).verdict, Verdict::Valid);
        ours = ours.min(start.elapsed());
        let start = Instant::now();
        for (key, bytes, signature) in black_box(&messages) {
            key.verify_strict(bytes, signature).unwrap();
        }
        floor = floor.min(start.elapsed());
    }
    (ours, floor)
}

/// Eight seats of `classic` who make every bid that there is, in every round.
fn longest_game() -> Stage {
    let mut stage = Stage::new(2, Terms::new(Rules::new(RuleSet::Classic)), 8);
    while stage.ledger.status() == Status::Playing {
        stage.reach(Step::Turn(0));
        while let Some(&lowest) = stage.bidding().raises().first() {
            stage.play(lowest);
        }
        stage.play_round();
    }
    stage
}

/// Eight seats of `perudo` who are exactly right, and so lose no die, until there are `messages`.
fn endless_game(messages: usize) -> Stage {
    let mut stage = Stage::new(3, Terms::new(Rules::new(RuleSet::Perudo)), 8);
    // Each round takes two turns, and a commit, a cut, a reveal and a vote from each seat.
    for _ in 0..messages / (2 + 4 * 8) {
        stage.reach(Step::Turn(0));
        stage.play(Move::bid(stage.bidding().count(&stage.cups(), Seat(0), 6), 6));
        stage.play(Move::Exact);
        stage.play_round();
    }
    stage.finish()
}
