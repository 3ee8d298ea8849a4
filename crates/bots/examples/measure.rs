//! Measures the built-in bots and prints the tables that `docs/bots.md` draws on.
//!
//! `cargo run --release -p liars-dice-bots --example measure [TABLE...]`, where a TABLE is
//! `speed`, `endgames`, `responses`, `baselines`, `levels`, `styles` or `manners`. With none, it
//! prints them all. Setting `GAMES` changes how many games make a win rate, and a number under 100
//! also leaves out the slow best responses.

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
use liars_dice_rules::{Bidding, Move, RuleSet, Rules, Seat};
use rand::rngs::StdRng;
use sparring::{local_response, manners::Manners};

const MAIN: [RuleSet; 3] = [RuleSet::Pirates, RuleSet::Perudo, RuleSet::Classic];
const ALL: [RuleSet; 6] =
    [MAIN[0], MAIN[1], MAIN[2], RuleSet::DeadMansChest, RuleSet::Alternate, RuleSet::CommonHand];
const SOLVED: [RuleSet; 4] = [MAIN[0], MAIN[1], MAIN[2], RuleSet::OnesWild];

fn main() -> ExitCode {
    // The times come first, while no round has been solved yet.
    let tables: [(&str, fn()); 7] = [
        ("speed", speed),
        ("endgames", endgames),
        ("responses", responses),
        ("baselines", baselines),
        ("levels", levels),
        ("styles", styles),
        ("manners", manners),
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

fn games() -> u64 {
    env::var("GAMES").map_or(2000, |games| games.parse().expect("GAMES is a number"))
}

fn win_rates(sets: &[RuleSet], names: &[&str]) {
    let games = games();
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
    header("Opener's dice, other's dice", &SOLVED);
    for dice in [[1, 1], [2, 1], [1, 2]] {
        let cells = SOLVED.map(|set| {
            let (least, most) = sparring::best_response::bounds(&captain, Rules::new(set), dice);
            format!("{:.4} ({least:+.4} to {most:+.4})", (most - least).abs() / 2.0)
        });
        row(&format!("{}, {}", dice[0], dice[1]), cells);
    }
}

fn responses() {
    let (captain, is_short) = (Bot::new(Level::Captain), games() < 100);
    header("Response, and dice each", &SOLVED);
    for (dice, rare) in [(2, 0.0002), (3, 0.005), (5, 0.02)] {
        let cells = SOLVED.map(|set| {
            let rare = if is_short { 5.0 } else { rare };
            let (gain, error) = local_response::gain(&captain, Rules::new(set), [dice; 2], rare);
            format!("{gain:.3} ± {error:.3}")
        });
        row(&format!("Local, {dice}"), cells);
    }
    if !is_short {
        let cells = SOLVED.map(|set| {
            let (least, most) = sparring::best_response::bounds(&captain, Rules::new(set), [2, 2]);
            format!("{:.3}", (most - least) / 2.0)
        });
        row("Exact, 2", cells);
    }
}

fn manners() {
    let labels = ["Bids a round", "Opening's chance", "Jumps", "Exact calls", "Right"];
    row("Six `bosun`s", labels.map(String::from));
    println!("|{}", "---|".repeat(labels.len() + 1));
    for set in MAIN {
        let it = Manners::of(Level::Bosun, Rules::new(set), games());
        let percent = |part: f64, whole: f64| match part > 0.0 {
            true => format!("{:.0}%", 100.0 * part / whole),
            false => String::new(),
        };
        let cells = [
            format!("{:.1}", it.bids / it.rounds),
            percent(it.opening_chances, it.rounds),
            percent(it.jumps, it.bids - it.rounds),
            percent(it.exact_calls, it.rounds),
            percent(it.right_exact_calls, it.exact_calls),
        ];
        row(&format!("`{set}`"), cells);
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

/// Times every decision in whole games between eight bots of one level, and first the largest solves.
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

    let sets = &[&SOLVED[..], &ALL[3..5]].concat();
    header("Median / 99th percentile / slowest, in ms", sets);
    row("`captain`, first turn of two", sets.iter().map(|&set| spread(first_turns(set))));
    for level in [Level::Bosun, Level::Captain] {
        let cells = sets.iter().map(|&set| {
            let mut bots = [(); 8].map(|()| Timed(Bot::new(level), Vec::new()));
            for game in 0..20 {
                let mut players = bots.each_mut().map(|bot| bot as &mut dyn Player);
                arena::play(Rules::new(set), &mut players, 1, game).expect("eight can play");
            }
            spread(bots.into_iter().flat_map(|bot| bot.1).collect())
        });
        row(&format!("`{level}`, eight seats"), cells);
    }
}

/// Times the first turn of each seat, in every two-player round of two to five dice a cup.
fn first_turns(set: RuleSet) -> Vec<Duration> {
    let rounds = (2..=5).flat_map(|first| (2..=5).map(move |second| [first, second]));
    let turns = rounds.flat_map(|dice| [(dice, vec![]), (dice, vec![Move::bid(2, 3)])]);
    let time = |(dice, moves): ([u8; 2], Vec<Move>)| {
        let opening = Bidding::new(Rules::new(set), &dice, Seat(0), false).expect("two can play");
        let cup = &[1, 2, 4, 4, 6][..dice[moves.len()].into()];
        let (sight, start) = (Sight::new(opening, &moves, cup).expect("a turn"), Instant::now());
        std::hint::black_box(Bot::new(Level::Captain).policy(&sight));
        start.elapsed()
    };
    turns.map(time).collect()
}

fn spread(mut times: Vec<Duration>) -> String {
    times.sort_unstable();
    let at = |percent: usize| times[(times.len() - 1) * percent / 100].as_secs_f64() * 1e3;
    format!("{:.3} / {:.3} / {:.1}", at(50), at(99), at(100))
}
