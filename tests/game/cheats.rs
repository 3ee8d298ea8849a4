//! Two real processes, and a third player who cheats.

use std::thread;

use liars_dice_sim::Trick;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::{oneshot, watch};

use crate::{
    rogue,
    support::{Process, agree},
};

/// Seat 0 is played by the test, seat 1 by a bot, and seat 2 by the cheat.
struct Table {
    players: [Process; 2],
    _homes: TempDir,
    /// The cheat stops when this is dropped.
    _leash: oneshot::Sender<()>,
}

impl Table {
    fn start(
        turn_time: &str,
        trick: Trick,
        victims: &'static [usize],
        flood: Option<watch::Sender<usize>>,
    ) -> Self {
        let homes = tempfile::tempdir().unwrap();
        let terms = ["new", "--players", "3", "--dice", "2", "--turn-time", turn_time];
        let mut organiser = Process::json(&homes.path().join("0"), &terms);
        let invite = organiser.invite();
        let bot = Process::json(&homes.path().join("1"), &["join", &invite, "--bot", "bosun"]);
        organiser.until(|event| event["event"] == "lobby" && event["players"][1].is_object());

        let (leash, slipped) = oneshot::channel::<()>();
        thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            runtime.unwrap().block_on(async {
                tokio::select! {
                    () = rogue::play(invite.parse().unwrap(), trick, victims, flood.as_ref()) => {}
                    _ = slipped => {}
                }
            });
        });
        Self { players: [organiser, bot], _homes: homes, _leash: leash }
    }

    /// Plays to the end, and returns what `verify` says.
    fn finish(&mut self, reason: &str) -> Value {
        let verdict = agree(&self.players.each_mut().map(Process::finish));
        for player in &self.players {
            assert_eq!(player.seen("out")[0], json!({"event": "out", "seat": 2, "reason": reason}));
        }
        verdict
    }
}

#[test]
fn an_equivocator_is_put_out_and_named_in_the_logs() {
    let mut table = Table::start("0", Trick::TwoCommits, &[0], None);
    assert_eq!(table.finish("cheating")["cheaters"], json!([2]));
    assert_eq!(table.players[0].seen("round")[0]["round"], 2);
}

#[test]
fn a_withheld_reveal_voids_the_round_and_the_others_keep_their_dice() {
    let mut table = Table::start("6", Trick::WithholdReveal, &[0, 1], None);
    assert_eq!(table.finish("timeout")["cheaters"], json!([]));
    let organiser = &table.players[0];
    assert_eq!(organiser.seen("round")[1]["dice"], json!([2, 2, 0]));
    assert_eq!(organiser.seen("reveal")[0]["round"], 2);
}

#[cfg(target_os = "linux")]
#[test]
fn under_a_flood_from_a_seated_player_the_game_finishes_in_under_100_mb() {
    const LIMIT: usize = 100_000_000;
    let (flood, mut sent) = watch::channel(0);
    let mut table = Table::start("6", Trick::WithholdCut, &[0, 1], Some(flood));

    // The two who are left have no witness, so the game waits for as long as the test does.
    let turn = table.players[0].turn();
    let flooded = sent.wait_for(|&bytes| bytes >= 2 * LIMIT);
    assert!(futures::executor::block_on(flooded).is_ok(), "the flood has stopped");
    for player in &table.players {
        let status = std::fs::read_to_string(format!("/proc/{}/status", player.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        let peak = 1024 * peak.trim_end_matches("kB").trim().parse::<usize>().unwrap();
        println!("peak memory: {} MB", peak / 1_000_000);
        assert!(peak < LIMIT);
    }
    table.players[0].answer(&turn);
    table.finish("timeout");
}
