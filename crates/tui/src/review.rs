//! The coach's review on the screen, after a game or from the history.

use liars_dice_language::t;
use liars_dice_rules::Seat;
use liars_dice_view::Review;
use ratatui::{crossterm::event::KeyCode, layout::Rect, text::Line};

use crate::{
    keys::step,
    pager::Pager,
    paint::{Canvas, Hint, fit},
};

/// A review, from the moment that it is asked for.
pub(crate) struct ReviewScreen {
    /// `None` while the moves are being judged. The error is a sentence.
    review: Option<Result<Review, String>>,
    /// Whose moves are shown; `None` for everyone's.
    player: Option<Seat>,
    pager: Pager,
}

impl ReviewScreen {
    pub fn waiting() -> Self {
        Self { review: None, player: None, pager: Pager::default() }
    }

    pub fn show(&mut self, review: Result<Review, String>, player: Option<Seat>) {
        *self = Self { review: Some(review), player, pager: Pager::default() };
    }

    /// Takes a key, and says whether the review stays open.
    pub fn input(&mut self, key: KeyCode) -> bool {
        match (key, &self.review) {
            (KeyCode::Esc | KeyCode::Char('q'), _) => return false,
            (KeyCode::Left | KeyCode::Right, Some(Ok(review))) => {
                // The whole table comes after the last seat.
                let seats = review.names().len();
                let next =
                    step(self.player.map_or(seats, Seat::index), seats + 1, key == KeyCode::Right);
                self.player = (next < seats).then_some(Seat(next));
                self.pager = Pager::default();
            }
            (KeyCode::Char(' '), _) => drop(self.pager.scroll(KeyCode::PageDown)),
            _ => drop(self.pager.scroll(key)),
        }
        true
    }

    pub fn hints(&self) -> Vec<Hint> {
        match self.review {
            Some(Ok(_)) => vec![
                ("↑↓", t!("action" | "scroll")),
                ("←→", t!("action" | "another player")),
                ("esc", t!("action" | "back")),
            ],
            _ => vec![("esc", t!("action" | "back"))],
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let look = canvas.look;
        let (title, lines) = match &self.review {
            None => (t!("Review").to_owned(), vec![Line::raw(Review::waiting())]),
            Some(Err(why)) => (t!("Review").to_owned(), vec![Line::styled(why, look.bad())]),
            Some(Ok(review)) => {
                let page = review.page(self.player);
                let lines = [page.lead(), page.every_move()].concat();
                (fit(&page.title, 64), lines.iter().map(|line| look.span(line).into()).collect())
            }
        };
        self.pager.draw(canvas, area, &title, lines);
    }
}
