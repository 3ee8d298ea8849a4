//! One round's dice, worked out step by step for a sceptic with a SHA-256 tool.

use liars_dice_language::t;
use liars_dice_protocol::{Body, Ledger, dice, wire};
use liars_dice_rules::words::spaced;
use serde::Serialize;

use crate::audit::Audit;

/// The arithmetic from the commitments of round `number` to its faces, a line at a time. `None`
/// unless the round ended in a showdown, since no other round's cups are opened.
pub fn arithmetic(audit: &Audit, number: u32) -> Option<Vec<String>> {
    let ledger: &Ledger = audit.ledger.as_ref()?;
    let round = ledger.rounds().iter().find(|round| round.number() == number)?;
    let showdown = round.showdown()?;
    let (names, players) = (ledger.genesis().names(), &ledger.genesis().players);
    let (mut commits, mut cuts, mut reveals) = (Vec::new(), Vec::new(), Vec::new());
    let mut shares = Vec::new();

    for message in &showdown.messages {
        let (seat, key) = (message.seat, players[message.seat].key);
        let who = format!(
            "  {}",
            t!("{name} (line {line})", name = names[seat], line = audit.lines.of(message)?)
        );
        let context = dice::Context::new(ledger.id(), number, key);
        match &message.body {
            Body::Commit { rolls, share } => commits.extend([
                who,
                format!("    rolls_hash {rolls}"),
                format!("    share_hash {share}"),
            ]),
            Body::Cut { share, .. } => {
                shares.push(*share);
                cuts.extend([who, format!("    share      {share}")]);
                cuts.extend(hashed("share", &(context, share), t!("is the share_hash")));
            }
            Body::Reveal { rolls, salt, .. } => {
                reveals.extend([who, format!("    rolls      {}", spaced(rolls))]);
                reveals.push(format!("    salt       {salt}"));
                reveals.extend(hashed("roll", &(context, rolls, salt), t!("is the rolls_hash")));
                for (index, roll) in (0..round.game().dice()[seat]).zip(rolls) {
                    let offset = dice::offset(showdown.beacon, key, index);
                    let what = t!("begins with a number that is {offset} mod 6", offset);
                    reveals.extend(hashed("die", &(showdown.beacon, key, index), &what));
                    let face = (roll + offset) % 6 + 1;
                    reveals.push(format!(
                        "    die {index}      ({roll} + {offset}) mod 6 + 1 = {face}"
                    ));
                }
                reveals.push(format!("    cup        {}", spaced(&showdown.cups[seat])));
            }
            Body::Turn { .. } | Body::Accuse { .. } | Body::Vote { .. } | Body::Leave => {}
        }
    }

    let text = |lines: &[&str]| {
        lines.iter().flat_map(|line| line.split('\n')).map(str::to_owned).collect::<Vec<_>>()
    };
    let sections = [
        vec![t!("Round {number}, from commitments to faces", number)],
        vec![format!("  {} echo BYTES | xxd -r -p | sha256sum", t!("To repeat any step:"))],
        text(&[
            "",
            t!("1. Each player seals their rolls and a random share, by signing their hashes."),
        ]),
        commits,
        text(&["", t!("2. With every roll sealed, each opens their share. This is the cut.")]),
        cuts,
        text(&[
            "",
            t!("3. The shares make the beacon, which nobody could know while choosing rolls."),
        ]),
        vec![format!("    state      {}", round.state())],
        hashed("beacon", &(round.state(), &shares), t!("is the beacon")).to_vec(),
        text(&[
            "",
            t!(
                "4. After the challenge, each opens their rolls. The beacon turns each die by\n   the first 8 bytes of a hash, read as a big-endian number, mod 6."
            ),
        ]),
        reveals,
    ];
    Some(sections.concat())
}

/// The bytes behind a hash, and the hash.
fn hashed(label: &str, value: &impl Serialize, what: &str) -> [String; 2] {
    let (bytes, hash) = (hex::encode(wire::labelled(label, value)), wire::hash(label, value));
    [format!("    bytes      {bytes}"), format!("    SHA-256    {hash} {what}")]
}
