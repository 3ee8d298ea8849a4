//! Chat and news, in the order in which they came.

use std::collections::VecDeque;

use liars_dice_protocol::Text;
use liars_dice_rules::Seat;
use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use crate::{
    Look,
    paint::{Canvas, clip, fit, hang, padded},
};

/// Older lines are forgotten.
const KEPT: usize = 500;

struct Entry {
    /// Who said it; `None` for news.
    speaker: Option<(Seat, String)>,
    text: String,
    /// It would give away a reveal that is still playing.
    spoiler: bool,
}

#[derive(Default)]
pub(super) struct Talk(VecDeque<Entry>);

impl Talk {
    pub fn chat(&mut self, seat: Seat, name: &str, text: &Text) {
        self.push(Some((seat, fit(name, 16))), &text.to_string(), false);
    }

    pub fn news(&mut self, text: &str, spoiler: bool) {
        self.push(None, text, spoiler);
    }

    fn push(&mut self, speaker: Option<(Seat, String)>, text: &str, spoiler: bool) {
        self.0.truncate(KEPT - 1);
        self.0.push_front(Entry { speaker, text: Text::harmless(text), spoiler });
    }

    /// Keeps the chat alone: news of the last game would be misread in the next.
    pub fn forget_news(&mut self) {
        self.0.retain(|entry| entry.speaker.is_some());
    }

    /// Lets out what was kept back for a reveal.
    pub fn release(&mut self) {
        self.0.iter_mut().for_each(|entry| entry.spoiler = false);
    }

    /// From the latest. News begins with a mark that no name is drawn with, so chat cannot pass for
    /// it as long as wrapped rows are set in.
    fn lines(&self, look: Look) -> impl DoubleEndedIterator<Item = Line<'_>> {
        self.0.iter().filter(|entry| !entry.spoiler).map(move |entry| match &entry.speaker {
            Some((seat, name)) => {
                let name = Span::styled(format!("<{name}> "), look.seat(*seat));
                Line::from(vec![name, Span::raw(&entry.text)])
            }
            None => Line::styled(format!("· {}", entry.text), look.faint()),
        })
    }

    /// All of it, from the earliest, as a list for a [`Reader`](crate::reader::Reader).
    pub fn page(&self, look: Look) -> Vec<Line<'_>> {
        self.lines(look).rev().map(padded).collect()
    }

    /// Draws as much of the latest talk as fits.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let (mut shown, height) = (VecDeque::new(), usize::from(area.height));
        for line in self.lines(canvas.look) {
            let (mut rows, room) = (hang(&line, area.width, 2), height - shown.len());
            if room == 0 {
                break;
            } else if rows.len() > room {
                rows.truncate(room);
                rows[room - 1].push_span(" …");
                rows[room - 1] = clip(rows[room - 1].clone(), area.width);
            }
            rows.into_iter().rev().for_each(|row| shown.push_front(row));
        }
        canvas.lines(area, shown);
    }
}
