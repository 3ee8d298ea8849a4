//! Which messages prove a fraud or a fork, and on which lines of a log they stand.

use std::{collections::BTreeSet, sync::Arc};

use liars_dice_protocol::{Body, Founding, Fraud, FraudKind, Hash, Ledger, Slot, Verified};

use crate::verdict::{Fault, Problem};

/// Two messages by one seat that cannot both be honest.
pub(crate) type Conflict = [Arc<Verified>; 2];

/// Each distinct message's id and first line, sorted.
#[derive(Default)]
pub(crate) struct LineIndex(Vec<(Hash, usize)>);

impl LineIndex {
    pub fn new(mut lines: Vec<(Hash, usize)>) -> Self {
        lines.sort_unstable();
        lines.dedup_by_key(|&mut (id, _)| id);
        Self(lines)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn of(&self, message: &Verified) -> Option<usize> {
        let at = self.0.binary_search_by_key(&message.id(), |&(id, _)| id).ok()?;
        Some(self.0[at].1)
    }

    /// A fork, placed at the last line that holds part of its proof.
    pub fn fork(&self, round: u32, proofs: &[Conflict]) -> Problem {
        let line = proofs.iter().flatten().filter_map(|message| self.of(message)).max();
        Problem { line: line.unwrap_or(1), round: Some(round), fault: Fault::Fork(round) }
    }
}

/// Puts messages in the one order in which they are judged, so that the order of lines and of
/// files decides nothing.
pub(crate) fn in_order(mut messages: Vec<Arc<Verified>>) -> Vec<Arc<Verified>> {
    messages.sort_by_key(|m| (m.round, m.body.slot(), m.seat, m.id()));
    messages.dedup_by_key(|m| m.id());
    messages
}

/// The ledger that a log of these messages would give, whatever their order. They must have been
/// verified by a ledger of the same game.
pub fn ledger_of(founding: &Founding, messages: Vec<Arc<Verified>>) -> Option<Ledger> {
    let mut ledger = Ledger::new(founding.clone()).ok()?;
    ledger.extend(in_order(messages));
    Some(ledger)
}

/// The messages that convict a cheater, without those that they merely build on.
pub(crate) fn own_messages(fraud: &Fraud) -> impl Iterator<Item = &Arc<Verified>> {
    let needs_commit = matches!(fraud.kind, FraudKind::BadShare | FraudKind::BadReveal);
    let is_pair = matches!(
        fraud.kind,
        FraudKind::Equivocation(_) | FraudKind::VoteAfterLeaving | FraudKind::TwoEndings
    );
    fraud.proof.iter().filter(move |&message| {
        let commit = message.seat == fraud.seat && matches!(message.body, Body::Commit { .. });
        is_pair || needs_commit && commit || Some(message) == fraud.proof.last()
    })
}

/// For each seat that signed both sides of the fork in which `ledger` stopped, the proof.
pub(crate) fn both_sides_in(ledger: &Ledger, round: u32) -> Vec<Conflict> {
    let messages = ledger.messages().into_iter().filter(|message| message.round == round);
    both_sides(round, &messages.cloned().collect::<Vec<_>>(), ledger.frauds())
}

/// The same, from that round's `messages` in the order of their slots, and the known `frauds`.
pub(crate) fn both_sides<'a>(
    round: u32,
    messages: &'a [Arc<Verified>],
    frauds: impl Iterator<Item = &'a Fraud>,
) -> Vec<Conflict> {
    debug_assert!(messages.iter().all(|message| message.round == round));
    let slots = messages.chunk_by(|a, b| (a.seat, a.body.slot()) == (b.seat, b.body.slot()));
    // Heads-up, a leave or a vote in another ballot can be one side of the fork.
    let across_slots = frauds.filter(|fraud| {
        matches!(
            fraud.kind,
            FraudKind::VoteAfterLeaving
                | FraudKind::TwoEndings
                | FraudKind::Equivocation(Slot::Leave)
        ) && fraud.round <= round
    });
    let mut seen = BTreeSet::new();
    (slots.chain(across_slots.map(|fraud| &fraud.proof[..])))
        .filter_map(<[_]>::first_chunk::<2>)
        .filter(|[one, _]| seen.insert(one.seat))
        .cloned()
        .collect()
}
