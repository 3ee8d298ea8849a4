//! Lines from a person or another program, who may send anything.

use std::io::{self, BufRead, Read};

use liars_dice_language::t;

/// The most bytes in a line. The longest round takes a tenth of it to write down.
const MAX_LINE: usize = 16 * 1024;

/// A line past the limit.
#[derive(Debug, thiserror::Error)]
#[error("{}", t!("a line takes at most {max_line} bytes", max_line = MAX_LINE))]
pub(crate) struct TooLong;

/// The lines of `input` that are not blank, trimmed.
pub(crate) fn read(
    mut input: impl BufRead,
) -> impl Iterator<Item = io::Result<Result<String, TooLong>>> {
    // A long line is refused at once, and the rest of it skipped only if more lines are wanted.
    let mut overran = false;
    let mut next = move || loop {
        if overran {
            input.skip_until(b'\n')?;
        }
        let mut line = Vec::new();
        if input.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        overran = line.len() > MAX_LINE && !line.ends_with(b"\n");
        match String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim() {
            _ if overran => return Ok(Some(Err(TooLong))),
            "" => {}
            text => return Ok(Some(Ok(text.to_owned()))),
        }
    };
    std::iter::from_fn(move || next().transpose())
}
