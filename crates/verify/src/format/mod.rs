//! The text of a log: a header line, then one signed message a line.

pub(crate) mod header;
mod json;
pub(crate) mod message;

use std::io::{self, Write};

use liars_dice_protocol::Ledger;

pub(crate) use self::json::Object;

/// The version of the log format that this release writes, and the newest that it reads.
pub const VERSION: u64 = 1;

/// The most bytes in a log.
pub const MAX_LOG_BYTES: usize = 64 << 20;

/// The most bytes in one line, without the white space around it.
pub const MAX_LINE_BYTES: usize = 64 << 10;

/// The most lists and objects that may stand inside one another.
pub const MAX_DEPTH: usize = 8;

/// Writes everything that `ledger` holds. The same messages always give the same bytes.
pub fn write_log(ledger: &Ledger, to: impl Write) -> io::Result<()> {
    let mut to = io::BufWriter::new(to);
    serde_json::to_writer(&mut to, &header::Header::of(ledger))?;
    to.write_all(b"\n")?;
    for signed in ledger.messages() {
        serde_json::to_writer(&mut to, &message::Line(signed))?;
        to.write_all(b"\n")?;
    }
    to.flush()
}
