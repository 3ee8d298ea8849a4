//! The history on the screen, with a cursor on the game to review.

use liars_dice_language::t;
use ratatui::{crossterm::event::KeyCode, layout::Rect, text::Line};

use crate::{
    pager::{self, Pager},
    paint::{Canvas, Hint},
    review::ReviewScreen,
};

pub(super) struct HistoryScreen {
    lines: Vec<String>,
    /// For each game that can be reviewed, from the top: its line, and its place in the caller's list.
    games: Vec<(usize, usize)>,
    cursor: usize,
    pager: Pager,
    pub review: Option<ReviewScreen>,
}

impl HistoryScreen {
    pub fn new(lines: Vec<String>) -> Self {
        Self { lines, games: Vec::new(), cursor: 0, pager: Pager::default(), review: None }
    }

    /// Lets the cursor rest on the first line that begins with each of `ids`.
    pub fn offer(&mut self, ids: &[String]) {
        let row = |(place, id)| {
            let start = format!("  {id}");
            Some((self.lines.iter().position(|line| line.starts_with(&start))?, place))
        };
        self.games = ids.iter().enumerate().filter_map(row).collect();
        self.games.sort_unstable();
    }

    /// Takes a key, and returns the place of a game whose review it asks for.
    pub fn input(&mut self, key: KeyCode) -> Option<usize> {
        let neighbour = match key {
            KeyCode::Enter | KeyCode::Char('c') => {
                let &(_, place) = self.games.get(self.cursor)?;
                self.review = Some(ReviewScreen::waiting());
                return Some(place);
            }
            KeyCode::Up => self.cursor.checked_sub(1),
            KeyCode::Down => Some(self.cursor + 1),
            _ => None,
        };
        match neighbour.filter(|&game| self.is_shown(game) && self.is_shown(self.cursor)) {
            Some(game) => self.cursor = game,
            None => {
                self.pager.scroll(key);
                let shown = (0..self.games.len()).filter(|&game| self.is_shown(game));
                let wanted =
                    neighbour.filter(|_| self.is_shown(self.cursor)).unwrap_or(self.cursor);
                self.cursor = shown.min_by_key(|game| game.abs_diff(wanted)).unwrap_or(self.cursor);
            }
        }
        None
    }

    fn is_shown(&self, game: usize) -> bool {
        self.games.get(game).is_some_and(|(line, _)| self.pager.shown().contains(line))
    }

    pub fn hints(&self) -> Vec<Hint> {
        match &self.review {
            Some(review) => review.hints(),
            None if self.games.is_empty() => pager::keys(),
            None => vec![
                ("↑↓", t!("action" | "choose, or scroll")),
                ("c", t!("action" | "review the game")),
                ("esc", t!("action" | "back")),
            ],
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        if let Some(review) = &self.review {
            return review.draw(canvas, area);
        }
        let mut lines: Vec<_> = self.lines.iter().map(Line::raw).collect();
        if let Some(&(row, _)) = self.games.get(self.cursor) {
            lines[row] = Line::styled(format!("▸{}", &self.lines[row][1..]), canvas.look.gold());
        }
        self.pager.draw(canvas, area, t!("History"), lines);
    }
}
