//! Listens to everything that is published, and checks what honest peers sign as they send it.

use std::collections::{BTreeMap, btree_map::Entry};

use liars_dice_protocol::{Body, Hash, Ledger, Signed, Slot, Step, Time, packet::Packet, wire};
use liars_dice_rules::Seat;

use super::{Breach, Promise};
use crate::Node;

#[derive(Default)]
pub(crate) struct Wiretap {
    game: Hash,
    /// What the honest players of the latest game have published, by round, seat and slot.
    pub signed: BTreeMap<(u32, Seat, Slot), Signed>,
}

impl Wiretap {
    pub fn hear(&mut self, now: Time, node: &Node, bytes: &[u8]) -> Result<(), Breach> {
        let Some(ledger) = node.ledger().filter(|_| node.is_honest()) else { return Ok(()) };
        let Ok(Packet::Messages(messages)) = wire::decode(bytes) else { return Ok(()) };
        if std::mem::replace(&mut self.game, ledger.id()) != ledger.id() {
            self.signed.clear();
        }
        let me = node.seat();
        for message in messages.into_iter().filter(|message| Some(message.seat) == me) {
            let slot = message.body.slot();
            let round = if slot == Slot::Leave { 0 } else { message.round };
            match self.signed.entry((round, message.seat, slot)) {
                Entry::Occupied(first) => Promise::Resume.holds(*first.get() == message, || {
                    format!("an honest seat signed both {:?} and {message:?}", first.get())
                })?,
                Entry::Vacant(free) => {
                    Promise::Dice.holds(is_due(ledger, &message), || {
                        format!("a secret was opened early: {message:?}")
                    })?;
                    let turn = ledger.genesis().terms.clock().unwrap_or_default();
                    let hasty =
                        matches!(slot, Slot::Accuse(..)) && node.stopwatch.is_too_soon(now, turn);
                    Promise::Eviction.holds(!hasty, || {
                        format!("a sleeper counted its sleep as waiting: {message:?}")
                    })?;
                    let has_left = ledger.leaves().any(|leave| leave.seat == message.seat);
                    let concedes = has_left && matches!(slot, Slot::Leave | Slot::Vote(_));
                    Promise::Resume.holds(!node.superseded || concedes, || {
                        format!("a superseded seat played on: {message:?}")
                    })?;
                    free.insert(message);
                }
            }
        }
        Ok(())
    }
}

/// A share may be opened once its round has begun and every roll is fixed; a cup, once there is a
/// challenge.
fn is_due(ledger: &Ledger, message: &Signed) -> bool {
    let round = ledger.rounds().get(message.round as usize - 1);
    let mut held = round.into_iter().flat_map(|round| round.messages());
    match message.body {
        Body::Cut { .. } => {
            let commits = held.filter(|m| m.body.slot() == Slot::Play(Step::Commit));
            let fixed: liars_dice_protocol::Seats = commits.map(|m| m.seat).collect();
            round.is_some_and(|round| round.players().iter().all(|seat| fixed.contains(seat)))
        }
        Body::Reveal { challenge, .. } => held.any(|m| {
            m.id() == challenge && matches!(m.body, Body::Turn { mv, .. } if mv.is_challenge())
        }),
        Body::Commit { .. }
        | Body::Turn { .. }
        | Body::Accuse { .. }
        | Body::Vote { .. }
        | Body::Leave => true,
    }
}
