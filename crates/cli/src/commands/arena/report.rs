//! The arena's results.

use std::io::{self, Write};

use liars_dice_bots::arena::{Played, interval};
use serde_json::json;

use super::series::Series;

/// Totals, in the order in which the bots were named.
pub(super) struct ArenaReport {
    pub games: u64,
    wins: Vec<u64>,
    forfeits: Vec<u64>,
}

impl ArenaReport {
    pub fn new(bots: usize) -> Self {
        Self { games: 0, wins: vec![0; bots], forfeits: vec![0; bots] }
    }

    pub fn add(&mut self, game: &Played) {
        self.games += 1;
        self.wins[game.winner] += 1;
        game.forfeits.iter().for_each(|&bot| self.forfeits[bot] += 1);
    }

    pub fn write_json(&self, series: &Series, out: &mut impl Write) -> io::Result<()> {
        let intervals: Vec<_> = self.wins.iter().map(|&wins| interval(wins, self.games)).collect();
        let details = json!({
            "bots": series.names,
            "rules": series.rules.set.name(),
            "house_rules": series.rules.tags(),
            "seed": series.seed,
            "intervals": intervals,
            "forfeits": self.forfeits,
        });
        writeln!(out, "{details}\n{}", json!({ "games": self.games, "wins": self.wins }))
    }

    pub fn write_table(&self, series: &Series, out: &mut impl Write) -> io::Result<()> {
        let games = if self.games == 1 { "game" } else { "games" };
        let flags: String = series.rules.house_rules().map(|rule| format!(" {rule}")).collect();
        writeln!(
            out,
            "{} {games} of {}{flags}, seed {}\n",
            self.games, series.rules.set, series.seed
        )?;
        writeln!(out, "   wins    rate     95% interval  forfeits  bot")?;
        for ((name, &wins), forfeits) in series.names.iter().zip(&self.wins).zip(&self.forfeits) {
            let rate = 100.0 * wins as f64 / self.games.max(1) as f64;
            let (low, high) = interval(wins, self.games);
            let interval = format!("{:.1}% to {:.1}%", 100.0 * low, 100.0 * high);
            writeln!(out, "{wins:7} {rate:6.1}% {interval:>16} {forfeits:9}  {name}")?;
        }
        Ok(())
    }
}
