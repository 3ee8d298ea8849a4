//! Dice over time, as the geometry of an SVG.

use liars_dice_language::t;
use liars_dice_protocol::{Ledger, round::Round};
use liars_dice_rules::{Game, Seat};

const LEFT: f64 = 24.0;
const WIDTH: f64 = 380.0;
const TOP: f64 = 20.0;
const HEIGHT: f64 = 164.0;

/// One line a seat, in a box of 420 by 220.
pub(super) struct DiceChart {
    pub title: &'static str,
    /// The height and label of each grid line.
    pub levels: Vec<(f64, u32)>,
    /// The place and number of each labelled round.
    pub ticks: Vec<(f64, usize)>,
    pub traces: Vec<ChartLine>,
}

pub(super) struct ChartLine {
    pub seat: Seat,
    pub points: String,
    /// Where the line ends, and its player's initial is written.
    pub end: (f64, f64),
}

impl DiceChart {
    pub fn new(ledger: &Ledger) -> Self {
        let ended = ledger.rounds().iter().filter(|round| round.ending().is_some());
        let games: Vec<&Game> = ended.map(Round::game).chain([ledger.game()]).collect();
        let (rules, seats) = (ledger.game().rules(), ledger.game().dice().len());
        let (title, most) = match ledger.game().score() {
            Some(_) => (t!("Hands won"), u32::from(rules.hands)),
            None => (t!("Dice over time"), u32::from(rules.dice)),
        };
        let value =
            |game: &Game, seat: Seat| game.score().map_or(game.dice()[seat].into(), |s| s[seat]);
        let last = (games.len() - 1).max(1);
        let x = |round: usize| (LEFT + WIDTH * round as f64 / last as f64).round();
        let y = |held: u32| (TOP + HEIGHT * (1.0 - f64::from(held) / f64::from(most))).round();

        let trace = |seat: Seat| {
            // Lines that share a level run side by side instead of hiding each other.
            let nudge = (seat.index() as f64 - (seats - 1) as f64 / 2.0) * 2.5;
            let out = games.iter().position(|game| game.dice()[seat] == 0).unwrap_or(last);
            let alive = games.iter().enumerate().take(out + 1);
            let points: Vec<_> =
                alive.map(|(at, game)| (x(at), y(value(game, seat)) + nudge)).collect();
            ChartLine {
                seat,
                end: points.last().copied().unwrap_or_default(),
                points: points.iter().map(|(x, y)| format!("{x},{y} ")).collect(),
            }
        };
        Self {
            title,
            levels: (0..=most).step_by(most.div_ceil(6) as usize).map(|n| (y(n), n)).collect(),
            ticks: (0..=last).step_by(last.div_ceil(10)).skip(1).map(|n| (x(n), n)).collect(),
            traces: Seat::all(seats).map(trace).collect(),
        }
    }
}
