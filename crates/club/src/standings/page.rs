//! The standings as one HTML page, with no script and nothing to fetch.

use std::io;

use askama::Template;
use liars_dice_language::t;
use liars_dice_protocol::Hash;
use liars_dice_verify::Replay;

use super::{Row, Standings};

#[derive(Template)]
#[template(path = "standings.html")]
struct StandingsPage<'a> {
    standings: &'a Standings,
    bars: Vec<RatingBar<'a>>,
    /// The ratings at the chart's two edges.
    range: (i32, i32),
    /// Each game that counts: its id, its result in words, and its rounds as HTML.
    replays: Vec<(Hash, String, Option<String>)>,
}

/// One row of the chart, in hundredths of its width.
struct RatingBar<'a> {
    row: &'a Row,
    from: i32,
    width: i32,
}

impl Standings {
    /// Writes the page. `rounds` gives the [`Replay::rounds_html`] of a game that counts.
    pub fn write_page(
        &self,
        mut rounds: impl FnMut(Hash) -> Option<String>,
        mut to: impl io::Write,
    ) -> io::Result<()> {
        let rated = self.members.iter().filter(|row| row.games > 0);
        let reach = |row: &Row| (row.rating - 1500).abs() + row.uncertainty as i32;
        let half = (rated.clone().map(reach).max().unwrap_or(0) / 50 + 1) * 50;
        let bar = |row| {
            let &Row { rating, uncertainty, .. } = row;
            let from = (rating - uncertainty as i32 - 1500 + half) * 50 / half;
            RatingBar { row, from, width: (uncertainty as i32 * 100 / half).max(1) }
        };
        let mut results: Vec<_> = self.results.iter().collect();
        results.sort_by_key(|it| it.number);
        let replays = results.into_iter().map(|it| (it.game, it.result(), rounds(it.game)));
        let page = StandingsPage {
            standings: self,
            bars: rated.map(bar).collect(),
            range: (1500 - half, 1500 + half),
            replays: replays.collect(),
        };
        page.write_into(&mut to)?;
        to.flush()
    }
}

impl StandingsPage<'_> {
    const STYLE: &'static str = Replay::STYLE;
    const DICE: &'static str = Replay::DICE;
}
