//! The messages that a peer signs without being asked, and how all its messages leave.

use liars_dice_rules::Seat;

use super::LiveGame;
use crate::{Body, Output, Randomness, Slot, Status, Time, packet::Packet, round::Round};

impl LiveGame {
    /// Signs the next thing that is due, and says whether there was one.
    pub(super) fn sign_next(&mut self, now: Time, rng: &mut Randomness) -> bool {
        let accuses_at = self.accuses_at();
        let may_accuse = accuses_at.is_some_and(|due| self.witness_may_accuse(due));
        let Some(own) = &mut self.own else { return false };
        let (ledger, me) = (&mut self.ledger, own.seat);
        let round = ledger.current();
        let number = round.number();
        if self.leaving.is_none() {
            if self.halt.is_none() && own.play(ledger, rng) {
                return true;
            }
        } else if round.players().contains(me) {
            let from = number + u32::from(round.poll().defers_leave(me));
            if own.sign(ledger, from, Body::Leave) {
                return true;
            }
        }

        let round = ledger.current();
        // A halted seat votes only to see its own leave through, which may need its vote.
        let concedes =
            self.leaving.is_some() && round.players().contains(me) && self.heard_everyone;
        if !round.is_voter(me) || self.halt.is_some() && !concedes {
            return false;
        }
        if let Some(vote) = self.vote_timer.next(now, round, me) {
            return own.sign(ledger, number, vote);
        }

        // A proven cheat may have shown the awaited player a different move, so nobody is accused.
        let cheat_in_play =
            ledger.frauds_by(number).any(|fraud| round.players().contains(fraud.seat));
        let (step, state) = (round.line().step, round.state());
        let unaccused = |&seat: &Seat| !own.has_signed(ledger, number, Slot::Accuse(seat, step));
        let overdue = accuses_at.filter(|&due| now >= due && !cheat_in_play && self.halt.is_none());
        match overdue.zip(round.line().awaited.without(me).iter().find(unaccused)) {
            Some((due, accused)) if self.sync.has_asked_everyone(now, due) && may_accuse => {
                own.sign(ledger, number, Body::Accuse { accused, step, state })
            }
            _ => false,
        }
    }

    /// Publishes the messages just signed and any new proof of fraud. Everything that those messages
    /// rest on goes to the journal in the same output, and so is on the disk first.
    pub(super) fn send(&mut self, now: Time, out: &mut Output) {
        let Some(own) = &mut self.own else { return };
        let round = self.ledger.current().number();
        let new_round = std::mem::replace(&mut self.saved_round, round) != round;
        if self.journal_closed {
            // The journal may by now belong to a rematch, and this game's messages would spoil it.
            own.unsaved.clear();
        } else if !own.unsent.is_empty() || new_round || self.ended || self.halt.is_some() {
            out.journal.append(&mut own.unsaved);
            self.journal_closed = self.ended;
        }
        if !own.unsent.is_empty() {
            out.publish(&Packet::Messages(std::mem::take(&mut own.unsent)));
            self.note_headway(now, true);
            self.sync.note_progress(now);
        }
        for fraud in self.ledger.frauds() {
            if !self.proofs_sent.contains(fraud.seat) {
                self.proofs_sent = self.proofs_sent.with(fraud.seat);
                // A peer on the other side of a fork that saw only the proof might think that it
                // had won, so the whole forked round goes with it.
                let forked = match self.ledger.status() {
                    Status::Forked(fork) => self.ledger.round(fork.round),
                    _ => None,
                };
                let proof = fraud.proof.iter().chain(forked.into_iter().flat_map(Round::messages));
                out.publish(&Packet::Messages(proof.map(|m| m.signed.clone()).collect()));
            }
        }
    }
}
