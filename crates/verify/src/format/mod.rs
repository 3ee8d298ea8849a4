//! The text of a log: a header line, then one signed message a line.

pub(crate) mod header;
mod json;
pub(crate) mod message;

use std::io::{self, Write};

use liars_dice_protocol::Ledger;

pub(crate) use self::json::JsonObject;

/// Writes everything that `ledger` holds. The same messages always give the same bytes.
pub fn write_log(ledger: &Ledger, to: impl Write) -> io::Result<()> {
    let mut to = io::BufWriter::new(to);
    serde_json::to_writer(&mut to, &header::Header::of(ledger))?;
    to.write_all(b"\n")?;
    for signed in ledger.messages() {
        serde_json::to_writer(&mut to, &message::MessageLine(signed))?;
        to.write_all(b"\n")?;
    }
    to.flush()
}
