//! Chat and news.

use std::collections::VecDeque;

use liars_dice_view::Visit;
use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use crate::{
    Look,
    paint::{Canvas, clip, hang, padded},
};

/// From the earliest. News begins with a mark that no name is drawn with, and wrapped rows are
/// indented, so that chat cannot pass for news.
fn lines(visit: &Visit, look: Look) -> impl DoubleEndedIterator<Item = Line<'_>> {
    visit.talk().map(move |remark| match &remark.speaker {
        Some((avatar, name)) => {
            let name = Span::styled(format!("<{name}> "), look.player(avatar.colour));
            Line::from(vec![name, Span::raw(&remark.text)])
        }
        None => Line::styled(format!("· {}", remark.text), look.faint()),
    })
}

/// All of it, as a list for a [`Pager`](crate::pager::Pager).
pub(super) fn page(visit: &Visit, look: Look) -> Vec<Line<'_>> {
    lines(visit, look).map(padded).collect()
}

/// Draws as much of the latest talk as fits.
pub(super) fn draw(visit: &Visit, canvas: &mut Canvas, area: Rect) {
    let (mut shown, height) = (VecDeque::new(), usize::from(area.height));
    for line in lines(visit, canvas.look).rev() {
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
