//! Measures the built-in bots and prints the tables of `docs/bots.md`.
//!
//! `cargo run --release -p liars-dice-bots --example measure [TABLE...]`, where a TABLE is
//! `endgames`, `baselines`, `levels`, `styles` or `speed`. With none, it prints them all. Setting
//! `GAMES` changes how many games make a win rate.

#[path = "../tests/sparring/mod.rs"]
mod sparring;

use std::{
    env,
    process::ExitCode,
    time::{Duration, Instant},
};

use liars_dice_bots::{
    Bot, Level, Sight,
    arena::{self, News, Player},
};
use liars_dice_rules::{Move, RuleSet, Rules};
use rand::rngs::StdRng;

const MAIN: [RuleSet; 3] = [RuleSet::Pirates, RuleSet::Perudo, RuleSet::Classic];
const ALL: [RuleSet; 6] =
    [MAIN[0], MAIN[1], MAIN[2], RuleSet::DeadMansChest, RuleSet::Alternate, RuleSet::CommonHand];

fn main() -> ExitCode {
    let tables: [(&str, fn()); 5] = [
        ("endgames", endgames),
        ("baselines", baselines),
        ("levels", levels),
        ("styles", styles),
        ("speed", speed),
    ];
    let (names, wanted): (_, Vec<_>) =
        (tables.map(|(name, _)| name), env::args().skip(1).collect());
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("no table is called {unknown}: choose among {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    for (name, print) in tables {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            print();
            println!();
        }
    }
    ExitCode::SUCCESS
}

fn row(label: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {label} | {} |", Vec::from_iter(cells).join(" | "));
}

fn header(label: &str, sets: &[RuleSet]) {
    row(label, sets.iter().map(|set| format!("`{set}`")));
    println!("|{}", "---|".repeat(sets.len() + 1));
}

fn win_rates(sets: &[RuleSet], names: &[&str]) {
    let games = env::var("GAMES").map_or(2000, |games| games.parse().expect("GAMES is a number"));
    let rate = |&set: &RuleSet| match names.len() <= set.max_seats() {
        true => format!(
            "{:.1}%",
            100.0 * sparring::wins(Rules::new(set), names, games) as f64 / games as f64
        ),
        false => String::new(),
    };
    row(&format!("`{}`", names.join(" ")), sets.iter().map(rate));
}

fn endgames() {
    let captain = Bot::new(Level::Captain);
    header("Opener's dice, other's dice", &MAIN);
    for dice in [[1, 1], [2, 1], [1, 2]] {
        let cells = MAIN.map(|set| {
            let (least, most) = sparring::best_response::bounds(&captain, Rules::new(set), dice);
            format!("{:.4} ({least:+.4} to {most:+.4})", (most - least).abs() / 2.0)
        });
        row(&format!("{}, {}", dice[0], dice[1]), cells);
    }
}

fn baselines() {
    header("Table", &MAIN);
    for bot in ["captain", "forgetful"] {
        win_rates(&MAIN, &[bot, "counter"]);
        win_rates(&MAIN, &[bot, "odds"]);
        win_rates(&MAIN, &[bot, "odds", "odds", "odds"]);
    }
}

fn levels() {
    header("Table", &ALL);
    for (upper, lower) in [("bosun", "deckhand"), ("captain", "bosun")] {
        win_rates(&ALL, &[upper, lower]);
        win_rates(&ALL, &[upper, lower, lower, lower]);
    }
}

fn styles() {
    header("Table", &ALL);
    for (style, _) in sparring::STYLES {
        win_rates(&ALL, &["captain", style]);
    }
}

/// Times every decision in whole games between eight bots of one level.
fn speed() {
    struct Timed(Bot, Vec<Duration>);

    impl Player for Timed {
        fn play(&mut self, sight: &Sight, rng: &mut StdRng) -> Option<Move> {
            let start = Instant::now();
            let mv = self.0.play(sight, rng);
            self.1.push(start.elapsed());
            mv
        }

        fn hear(&mut self, news: News<'_>) {
            self.0.hear(news);
        }
    }

    let sets = &ALL[..5];
    header("Median / 99th percentile / slowest, in ms", sets);
    for level in [Level::Bosun, Level::Captain] {
        let cells = sets.iter().map(|&set| {
            let mut bots = [(); 8].map(|()| Timed(Bot::new(level), Vec::new()));
            for game in 0..20 {
                let mut players = bots.each_mut().map(|bot| bot as &mut dyn Player);
                arena::play(Rules::new(set), &mut players, 1, game).expect("eight can play");
            }
            let mut times: Vec<_> = bots.into_iter().flat_map(|bot| bot.1).collect();
            times.sort_unstable();
            let at = |percent: usize| times[(times.len() - 1) * percent / 100].as_secs_f64() * 1e3;
            format!("{:.3} / {:.3} / {:.1}", at(50), at(99), at(100))
        });
        row(&format!("`{level}`"), cells);
    }
}
