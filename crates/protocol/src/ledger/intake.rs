//! Which messages a live peer keeps. A seated cheater can sign without end, so each signer has a
//! ration, and beyond it a message is kept only if it proves something new. A refused message is
//! not lost, because a sync can bring it again.
//!
//! The ration never holds up play. If it could, a cheater would use theirs up at one peer, move
//! where only the others could see, and have them evict that peer for not answering.

use std::{collections::BTreeSet, sync::Arc};

use liars_dice_rules::{MAX_SEATS, Seat};

use super::Ledger;
use crate::{Body, Ending, Hash, Signed, Signer, Slot, Verified, round::Round, wire};

/// Once a signer has this many messages other than votes in a round, no more of their accusations
/// are kept, nor turns that lie ahead of play.
const RATION: usize = 128;

/// Bodies kept in one slot: two are a proof.
const PER_SLOT: usize = 2;

/// Showdowns kept in one round. A second takes a double reveal from every player.
const SHOWDOWNS: usize = 2;

/// What came of a batch of messages.
#[derive(Default)]
pub(crate) struct Intake {
    pub kept: Vec<Arc<Verified>>,
    /// Some message was for a round well past this peer's.
    pub behind: bool,
    /// Some message bears this peer's own signature, and it has no memory of it.
    pub own_unknown: bool,
}

/// Such a message is never of use. It is not kept, because a 32-bit peer could not decode a very
/// large seat, nor any answer or log that held it.
fn names_impossible_seat(body: &Body) -> bool {
    match *body {
        Body::Accuse { accused: seat, .. }
        | Body::Vote { ending: Some(Ending::Drop(seat)), .. } => seat.index() >= MAX_SEATS,
        _ => false,
    }
}

impl Ledger {
    /// Takes messages from the network, on behalf of the peer in seat `me`.
    pub(crate) fn receive(&mut self, mut batch: Vec<Signed>, me: Option<Seat>) -> Intake {
        let mut intake = Intake::default();
        batch.sort_by_key(|signed| (signed.body != Body::Leave, signed.round, signed.body.slot()));
        let mut spare = Vec::new();
        let mut round = 0;
        for signed in batch {
            if std::mem::replace(&mut round, signed.round) != signed.round {
                self.keep_needed(std::mem::take(&mut spare), &mut intake.kept);
            }
            let Ok(bytes) = self.signed_bytes(&signed) else { break };
            let (id, slot, mine) =
                (wire::sha256(&bytes), signed.body.slot(), me == Some(signed.seat));
            if self.pool(round, slot).is_some_and(|pool| pool.contains(slot, signed.seat, id)) {
                continue;
            }
            if names_impossible_seat(&signed.body) {
                continue;
            }
            if slot != Slot::Leave && round > self.current().number() + 1 && !mine {
                intake.behind = true;
                continue;
            }
            // An honest peer passes on no bad signature, so the rest is not worth checking.
            let Ok(message) = self.verify_bytes(signed, &bytes, id) else { break };
            intake.own_unknown |= mine;
            if mine || self.has_room(&message) {
                self.add(&message);
                intake.kept.push(message);
            } else {
                spare.push(message);
            }
        }
        self.keep_needed(spare, &mut intake.kept);
        intake
    }

    /// Signs and adds one of this peer's own messages.
    pub(crate) fn sign(
        &mut self,
        signer: &dyn Signer,
        round: u32,
        seat: Seat,
        body: Body,
    ) -> Signed {
        let bytes = body.signed_bytes(self.id, round, signer.key());
        let signed = Signed::new(round, seat, body, signer.sign(&bytes));
        self.extend([Arc::new(Verified { id: wire::sha256(&bytes), signed: signed.clone() })]);
        signed
    }

    fn has_room(&self, message: &Verified) -> bool {
        let slot = message.body.slot();
        let slot_free = self.slot(message.round, slot, message.seat).count() < PER_SLOT;
        match (&message.body, self.round(message.round)) {
            (&Body::Vote { ballot, state, ending }, Some(round)) => {
                // A quorum may include a cheater's third vote in a slot, so any vote that counts is kept.
                let counts =
                    state == round.state() && ending.is_none_or(|v| round.eligible().contains(&v));
                ballot <= round.poll().horizon(round.eligible()) && (slot_free || counts)
            }
            (&Body::Vote { ballot, .. }, None) => ballot <= 1 && slot_free,
            (Body::Commit { .. } | Body::Cut { .. } | Body::Reveal { .. }, _) => slot_free,
            (&Body::Turn { index, .. }, Some(round))
                if usize::from(index) <= round.line().moves.len() =>
            {
                slot_free
            }
            _ => {
                slot_free
                    && self.pool(message.round, slot).is_none_or(|p| p.count(message.seat) < RATION)
            }
        }
    }

    /// Settles, then keeps those `spare` messages of one round that turn out to matter.
    fn keep_needed(&mut self, mut spare: Vec<Arc<Verified>>, kept: &mut Vec<Arc<Verified>>) {
        self.settle();
        spare.retain(|message| message.body != Body::Leave);
        let Some(round) = spare.first().and_then(|message| self.round(message.round)) else {
            return;
        };
        let needed = self.needed(round, &spare);
        // They are in slot order, because keeping a turn makes room for the next turn, and keeping
        // the evidence for an ending makes room for the votes on it.
        for message in spare {
            self.settle();
            if needed.contains(&message.id) || self.has_room(&message) {
                self.add(&message);
                kept.push(message);
            }
        }
        self.settle();
    }

    /// The ids behind every proof or eligible ending that `spare` would add to `round`.
    fn needed(&self, round: &Round, spare: &[Arc<Verified>]) -> BTreeSet<Hash> {
        let mut trial = round.clone();
        for message in spare {
            trial.add(message);
        }
        let mut frauds = trial.examine(&self.leavers(round.number()));
        frauds.retain(|fraud| self.is_news(fraud));
        let finals = trial.decide(self.gone_by(round.number()));

        let is_showdown = |ending: &&Ending| matches!(ending, Ending::Showdown(_));
        let room = SHOWDOWNS.saturating_sub(round.eligible().iter().filter(is_showdown).count());
        let fresh = trial.eligible().iter().filter(|ending| !round.eligible().contains(ending));
        let endings =
            fresh.clone().filter(is_showdown).take(room).chain(fresh.filter(|v| !is_showdown(v)));
        let mut needed: Vec<_> = endings.flat_map(|&ending| trial.evidence(ending)).collect();
        needed.extend(frauds.into_iter().flat_map(|fraud| fraud.proof));
        if round.is_heads_up() && round.ending().is_none() && !finals.is_empty() {
            // Heads-up, a vote for an ending that is not eligible can still complete a showdown.
            let votes = Slot::Vote(0)..=Slot::Vote(round.poll().horizon(round.eligible()));
            needed.extend(spare.iter().filter(|m| votes.contains(&m.body.slot())).cloned());
        }
        needed.iter().map(|message| message.id).collect()
    }
}
