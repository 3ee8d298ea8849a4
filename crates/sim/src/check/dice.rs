//! Promise 1: dice are uniform, and hidden until their owner reveals them.

use liars_dice_protocol::{Body, Hash, Outgoing, journal::Entry};

use super::{Breach, Promise};
use crate::World;

/// Fair dice exceed this chi-square, at five degrees of freedom, about once in a million tries.
const CHI_SQUARE: f64 = 35.9;

/// Holds the number of times that each face came up against fair dice.
pub fn uniform(faces: [u64; 6]) -> Result<(), Breach> {
    let expected = faces.iter().sum::<u64>() as f64 / 6.0;
    let chi: f64 = faces.iter().map(|&seen| (seen as f64 - expected).powi(2) / expected).sum();
    Promise::Dice.holds(expected < 5.0 || chi < CHI_SQUARE, || {
        format!("the faces {faces:?} have a chi-square of {chi:.1}")
    })
}

/// If the world kept a transcript: no honest salt or share is in any bytes that anyone sent before
/// its owner signed the message that opens it.
pub(super) fn secrecy(world: &World) -> Result<(), Breach> {
    let opened = |body: &Body| match *body {
        Body::Cut { share: secret, .. } | Body::Reveal { salt: secret, .. } => Some(secret),
        Body::Commit { .. }
        | Body::Turn { .. }
        | Body::Accuse { .. }
        | Body::Vote { .. }
        | Body::Leave => None,
    };
    let mut hidden = Vec::new();
    for (at, out) in world.transcript.iter().flatten() {
        let node = &world.nodes[*at];
        for entry in out.journal.iter().filter(|_| node.is_honest() && !node.rigged) {
            match entry {
                Entry::Secrets(_, secrets) => {
                    let openings = [secrets.cut(Hash::default()), secrets.reveal(Hash::default())];
                    hidden.extend(openings.iter().filter_map(opened));
                }
                Entry::Message(signed) => hidden.retain(|&s| Some(s) != opened(&signed.body)),
                Entry::Proposal(_) | Entry::Founding(_) | Entry::Superseded | Entry::Pause(_) => {}
            }
        }
        let sent = out.outgoing.iter().map(|outgoing| match outgoing {
            Outgoing::Publish(bytes) | Outgoing::Ask(_, bytes) => bytes,
        });
        let mut stretches = sent.chain(&out.answer).flat_map(|bytes| bytes.array_windows::<8>());
        let leaks = stretches.any(|stretch| hidden.iter().any(|s| s.0.starts_with(stretch)));
        Promise::Dice.holds(!leaks, || format!("node {at} sent a secret that is not yet open"))?;
    }
    Ok(())
}
