//! Fitting text to a width, which is counted in columns.

use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Keeps a line clear of the edge that it is written over.
pub(crate) fn padded(mut line: Line) -> Line {
    if line.width() > 0 {
        line.spans.insert(0, " ".into());
        line.push_span(" ");
    }
    line
}

/// The longest start of `text` that is drawn in `width` columns.
pub(crate) fn head(text: &str, width: usize) -> &str {
    &text[..bytes_within(text.graphemes(true), width)]
}

/// The longest end of `text` that is drawn in `width` columns.
pub(crate) fn tail(text: &str, width: usize) -> &str {
    &text[text.len() - bytes_within(text.graphemes(true).rev(), width)..]
}

// The crate `unicode-truncate` does this too, but asserts that a text is as wide as its letters
// added up, which Arabic is not.
fn bytes_within<'a>(letters: impl Iterator<Item = &'a str>, width: usize) -> usize {
    let lengths = letters.scan(width, |room, letter| {
        *room = room.checked_sub(letter.width())?;
        Some(letter.len())
    });
    lengths.sum()
}

/// `text` in at most `width` columns. The end is kept, since it tells "Ann" from "Ann (2)".
pub(crate) fn fit(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let end = tail(text, 3.min(width / 2));
    format!("{}…{end}", head(text, width.saturating_sub(end.width() + 1)))
}

/// `text` in exactly `width` columns.
pub(crate) fn cell(text: &str, width: usize) -> String {
    let text = fit(text, width);
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// The columns that the widest of `texts` takes, and at least `least`.
pub(crate) fn column_width<'a>(texts: impl IntoIterator<Item = &'a str>, least: usize) -> usize {
    texts.into_iter().map(UnicodeWidthStr::width).fold(least, usize::max)
}

/// As much of `line` as fits.
pub(crate) fn clip(line: Line, width: u16) -> Line {
    if line.width() <= width.into() {
        return line;
    }
    let mut first = wrap(&line, width.saturating_sub(1)).swap_remove(0);
    first.push_span("…");
    first
}

/// Breaks a line at spaces, or anywhere in a word that is too long. There is always one row.
pub(crate) fn wrap(line: &Line, width: u16) -> Vec<Line<'static>> {
    let width = usize::from(width.max(2));
    let (mut done, mut current, mut used) = (Vec::new(), Line::default(), 0);
    for span in &line.spans {
        for mut word in span.content.split_inclusive(' ') {
            while !word.is_empty() {
                let needed = word.trim_end().width();
                if used > 0 && used + needed > width && (needed <= width || used + 2 > width) {
                    done.push(std::mem::take(&mut current));
                    used = 0;
                }
                let part = match head(word, width.saturating_sub(used)) {
                    part if used + needed > width && !part.is_empty() => part,
                    _ => word,
                };
                current.push_span(Span::styled(part.to_owned(), line.style.patch(span.style)));
                (used, word) = (used + part.width(), &word[part.len()..]);
            }
        }
    }
    done.push(current);
    done
}

/// Wraps a line, and sets every row but the first in by `indent`.
pub(crate) fn hang(line: &Line, width: u16, indent: u16) -> Vec<Line<'static>> {
    let fits = line.width() <= width.into();
    let mut rows = wrap(line, if fits { width } else { width.saturating_sub(indent) });
    rows[1..].iter_mut().for_each(|row| row.spans.insert(0, " ".repeat(indent.into()).into()));
    rows
}

/// Each of `lines`, wrapped.
pub(crate) fn wrap_all<'a>(
    lines: impl IntoIterator<Item = impl Into<Line<'a>>>,
    width: u16,
) -> Vec<Line<'static>> {
    lines.into_iter().flat_map(|line| wrap(&line.into(), width)).collect()
}
