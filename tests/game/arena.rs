//! `liars-dice arena`, with built-in bots and outside ones; and the example bot at a real table.

use std::process::Command;

use liars_dice::rules::RuleSet;
use serde_json::{Value, json};

use crate::support::{self, Process, refuses};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// The details and the totals that `--json` prints, and what was said on standard error.
fn arena(args: &[&str]) -> (Value, Value, String) {
    let home = tempfile::tempdir().unwrap();
    let mut arena = Process::start(home.path(), &[&["arena", "--json"], args].concat());
    let (status, errors) = arena.exit();
    assert_eq!((status, arena.said.len()), (Some(0), 2), "{errors}");
    (arena.said[0].parse().unwrap(), arena.said[1].parse().unwrap(), errors)
}

#[test]
fn results_follow_the_arguments_and_repeat_from_a_seed() {
    let series = |seed| arena(&["counter", "bosun", "deckhand", "--games", "300", "--seed", seed]);
    let (details, totals, errors) = series("1");
    let wins: Vec<u64> = serde_json::from_value(totals["wins"].clone()).unwrap();
    assert_eq!((&totals, errors.as_str()), (&json!({"games": 300, "wins": wins}), ""));
    assert!(wins.iter().sum::<u64>() == 300 && wins[1] > wins[0].max(wins[2]), "{wins:?}");
    let [low, high] = [0, 1].map(|end| details["intervals"][1][end].as_f64().unwrap() * 300.0);
    assert!((low..high).contains(&(wins[1] as f64)));
    assert_eq!(series("1").1, totals);
    assert_ne!(series("2").1, totals);
}

#[test]
fn the_table_names_a_seed_that_repeats_it() {
    let home = tempfile::tempdir().unwrap();
    let table = |more: &[&str]| {
        let args = [&["arena", "captain", "odds", "--games", "20", "--dice", "2"], more].concat();
        String::from_utf8(support::run(home.path(), &args).stdout).unwrap()
    };
    let first = table(&[]);
    let seed = first.lines().next().unwrap().strip_prefix("20 games of pirates, seed ").unwrap();
    assert!(first.contains("95% interval") && first.contains("% to "), "{first}");
    assert_eq!(table(&["--seed", seed]), first);
}

#[test]
fn wrong_usage_is_explained() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    refuses(home, &["arena", "captain"], 2, &["2 to 8"]);
    refuses(home, &["arena", "captain", "admiral"], 2, &["admiral", "exec:COMMAND"]);
    refuses(home, &["arena", "captain", "exec:"], 2, &["put a command"]);
    refuses(home, &["arena", "odds", "odds", "--games", "0"], 2, &["--games"]);
    refuses(
        home,
        &["arena", "odds", "odds", "odds", "--rules", "common-hand"],
        2,
        &["exactly two"],
    );
}

#[test]
fn the_example_bot_plays_every_rule_set_without_a_forfeit() {
    let bot = format!("exec:{PYTHON} examples/bot.py");
    for &set in RuleSet::KNOWN {
        let bots = &[&bot, "deckhand", &bot][..set.max_seats().min(3)];
        let terms = ["--rules", set.name(), "--games", "30", "--seed", "1", "--turn-time", "0"];
        let (details, totals, errors) = arena(&[bots, &terms].concat());
        assert_eq!((&details["forfeits"][0], errors.as_str()), (&json!(0), ""), "{set}");
        assert!(set == RuleSet::CommonHand || totals["wins"][0] != 0, "{set}: {totals}");
    }
}

#[test]
fn the_example_bot_plays_at_a_real_table() {
    let (home, bots_home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    // With no number of players, the game starts only once the bot has said that it is ready.
    let mut organiser =
        Process::json(home.path(), &["new", "--bot", "bosun", "--dice", "3", "--turn-time", "0"]);
    let mut bot = Process::spawn(
        Command::new(PYTHON)
            .args([
                "examples/bot.py",
                env!("CARGO_BIN_EXE_liars-dice"),
                "join",
                &organiser.invite(),
            ])
            .env("LIARS_DICE_NETWORK", "loopback")
            .env("LIARS_DICE_LANG", "en")
            .env("LIARS_DICE_HOME", bots_home.path()),
    );
    support::agree(&[organiser.finish()]);
    assert!(organiser.seen("move").iter().any(|event| event["seat"] == 1));
    assert_eq!(organiser.seen("out")[0]["reason"], "dice");
    let (status, errors) = bot.exit();
    assert_eq!(status, Some(0), "{errors}");
}

#[test]
fn the_docs_show_the_example_bot_whole_in_twenty_lines() {
    let bot = include_str!("../../examples/bot.py");
    assert!(bot.lines().count() <= 20 && include_str!("../../docs/bots.md").contains(bot));
}

#[cfg(unix)]
#[test]
fn an_outside_bot_reads_the_stream_of_a_real_table_and_no_other_cup() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("stream");
    let bot = format!("exec:tee '{}' | python3 examples/bot.py", copy.display());
    let (_, totals, _) =
        arena(&[&bot, "bosun", "odds", "--games", "6", "--seed", "1", "--turn-time", "0"]);
    let stream = std::fs::read_to_string(copy).unwrap();
    let (mut seat, mut cup, mut seats, mut wins) = (0, Value::Null, [0; 3], 0);
    for event in stream.lines().map(|line| line.parse::<Value>().unwrap()) {
        let fields = event.as_object().unwrap().keys().map(String::as_str);
        let mut fields: Vec<_> = fields.filter(|&field| field != "event").collect();
        fields.sort_unstable();
        match (event["event"].as_str().unwrap(), &fields[..]) {
            (
                "start",
                ["any_face", "game", "house_rules", "players", "rules", "seat", "starting_dice"],
            ) => {
                seat = event["seat"].as_u64().unwrap() as usize;
                seats[seat] += 1;
                assert_eq!(event["players"][seat]["name"], *bot);
            }
            ("round", ["cup", "dice", "round", "special"]) => cup = event["cup"].clone(),
            ("turn", ["legal", "seat"]) => assert_eq!(event["seat"], seat),
            ("turn", ["seat"]) => assert_ne!(event["seat"], seat),
            ("reveal", ["count", "cups", "loser", "losses", "round"]) => {
                assert_eq!(event["cups"][seat], cup)
            }
            ("move", ["move", "seat"]) | ("out", ["reason", "seat"]) => {}
            ("end", ["log", "winner"]) => wins += u64::from(event["winner"] == seat),
            _ => panic!("{event}"),
        }
    }
    assert_eq!((seats, &totals["wins"][0]), ([2; 3], &json!(wins)));
}

#[cfg(unix)]
#[test]
fn a_broken_bot_forfeits_with_its_cause() {
    // A process that was not stopped would hold standard error open, and this test would never end.
    let rows = [
        ("exit 7", "0", "it ended (exit status: 7)"),
        ("./no-such-bot", "0", "it ended (exit status: 127)"),
        ("sleep 9999; true", "1", "it made no move in 1s"),
        ("yes /say hello", "1", "it made no move in 1s"),
        ("yes 99x2", "0", "it wrote \"99x2\": the quantity runs from 1 to 10"),
        ("printf '\\033[2J\\n'; cat", "0", "it wrote \"\\u{1b}[2J\": that is not a move"),
        ("cat /dev/zero", "0", "its answer was too long"),
    ];
    for (command, seconds, cause) in rows {
        let bot = format!("exec:{command}");
        let (details, totals, errors) =
            arena(&[&bot, "odds", "--games", "50", "--turn-time", seconds]);
        assert_eq!((&totals["wins"], &details["forfeits"]), (&json!([0, 50]), &json!([50, 0])));
        assert!(errors.contains(&format!("bot 1 ({bot}) forfeits game 1: {cause}")), "{errors}");
        assert!(errors.contains("forfeits the rest") && errors.lines().count() < 10, "{errors}");
    }
}

#[cfg(unix)]
#[test]
fn a_bot_that_crashes_once_loses_that_game_alone() {
    let folder = tempfile::tempdir().unwrap();
    let bot = format!(
        "exec:mkdir '{}/ran' 2>/dev/null && exit 1; python3 examples/bot.py",
        folder.path().display()
    );
    let (details, _, errors) =
        arena(&[&bot, "odds", "counter", "--games", "20", "--turn-time", "0"]);
    assert_eq!((&details["forfeits"], errors.lines().count()), (&json!([1, 0, 0]), 1), "{errors}");
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_hung_bot_and_reports_the_games_so_far() {
    let home = tempfile::tempdir().unwrap();
    // The bot presses the key, so that it comes when the arena is waiting.
    let bot = "exec:kill -INT $PPID; sleep 9999; true";
    let mut arena =
        Process::start(home.path(), &["arena", bot, "odds", "--json", "--turn-time", "0"]);
    assert_eq!(arena.exit(), (Some(3), String::new()));
    assert_eq!(arena.said[1], r#"{"games":0,"wins":[0,0]}"#);
}
