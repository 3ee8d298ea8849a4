//! A signed message as one flat JSON object.

use liars_dice_protocol::{Body, Ending, Signed, Step};
use liars_dice_rules::{Move, Seat};
use serde::{Serialize, Serializer, ser::SerializeMap};

use super::json::{JsonObject, JsonValue};
use crate::verdict::Fault;

pub(super) struct MessageLine<'a>(pub &'a Signed);

impl Serialize for MessageLine<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut line = to.serialize_map(None)?;
        macro_rules! put {
            ($($key:literal: $value:expr),*) => {{ $(line.serialize_entry($key, &$value)?;)* }};
        }
        put!("round": self.0.round, "seat": self.0.seat);
        match &self.0.body {
            Body::Commit { rolls, share } => {
                put!("kind": "commit", "rolls_hash": rolls, "share_hash": share)
            }
            Body::Cut { commits, share } => put!("kind": "cut", "commits": commits, "share": share),
            Body::Turn { index, prev, mv } => {
                put!("kind": "turn", "index": index, "move": mv.to_string(), "prev": prev)
            }
            Body::Reveal { challenge, rolls, salt } => {
                put!("kind": "reveal", "rolls": rolls, "salt": salt, "challenge": challenge)
            }
            Body::Accuse { accused, step, state } => {
                put!("kind": "accuse", "accused": accused);
                match step {
                    Step::Commit => put!("step": "commit"),
                    Step::Cut => put!("step": "cut"),
                    Step::Turn(index) => put!("step": "turn", "index": index),
                    Step::Reveal => put!("step": "reveal"),
                }
                put!("state": state)
            }
            Body::Vote { ballot, state, ending } => {
                put!("kind": "vote", "ballot": ballot);
                match ending {
                    None => put!("ending": "nil"),
                    Some(Ending::Showdown(id)) => put!("ending": "showdown", "challenge": id),
                    Some(Ending::Drop(seat)) => put!("ending": "drop", "dropped": seat),
                }
                put!("state": state)
            }
            Body::Leave => put!("kind": "leave"),
        }
        put!("signature": self.0.signature);
        line.end()
    }
}

/// Reads a message whose round has already been taken.
pub(crate) fn read(round: u32, mut from: JsonObject<'_>) -> Result<Signed, Fault> {
    let seat = Seat(from.number("seat")?);
    let body = match &*from.take("kind", "text", JsonValue::text)? {
        "commit" => Body::Commit { rolls: from.hex("rolls_hash")?, share: from.hex("share_hash")? },
        "cut" => Body::Cut { commits: from.hex("commits")?, share: from.hex("share")? },
        "turn" => Body::Turn {
            index: from.number("index")?,
            prev: from.hex("prev")?,
            mv: from.word("move", "a move such as 3x5, two-pair or liar", exact_move)?,
        },
        "reveal" => Body::Reveal {
            challenge: from.hex("challenge")?,
            rolls: from.take("rolls", "a list of small numbers", |v| v.list(JsonValue::number))?,
            salt: from.hex("salt")?,
        },
        "accuse" => Body::Accuse {
            accused: Seat(from.number("accused")?),
            step: read_step(&mut from)?,
            state: from.hex("state")?,
        },
        "vote" => Body::Vote {
            ballot: from.number("ballot")?,
            state: from.hex("state")?,
            ending: read_ending(&mut from)?,
        },
        "leave" => Body::Leave,
        _ => return Err(Fault::Value { key: "kind", what: "a kind of message" }),
    };
    let signature = from.hex("signature")?;
    from.finish().map(|()| Signed::new(round, seat, body, signature))
}

/// People may type a move in many ways; a log spells it in one.
fn exact_move(text: &str) -> Option<Move> {
    text.parse().ok().filter(|mv: &Move| mv.to_string() == text)
}

fn read_step(from: &mut JsonObject<'_>) -> Result<Step, Fault> {
    match &*from.take("step", "text", JsonValue::text)? {
        "commit" => Ok(Step::Commit),
        "cut" => Ok(Step::Cut),
        "turn" => from.number("index").map(Step::Turn),
        "reveal" => Ok(Step::Reveal),
        _ => Err(Fault::Value { key: "step", what: "commit, cut, turn or reveal" }),
    }
}

fn read_ending(from: &mut JsonObject<'_>) -> Result<Option<Ending>, Fault> {
    match &*from.take("ending", "text", JsonValue::text)? {
        "nil" => Ok(None),
        "showdown" => Ok(Some(Ending::Showdown(from.hex("challenge")?))),
        "drop" => Ok(Some(Ending::Drop(Seat(from.number("dropped")?)))),
        _ => Err(Fault::Value { key: "ending", what: "showdown, drop or nil" }),
    }
}
