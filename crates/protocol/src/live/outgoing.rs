//! The messages that a peer signs without being asked, and how all its messages leave.

use super::LiveGame;
use crate::{Body, Output, Randomness, Status, Time, packet::Packet, round::Round};

impl LiveGame {
    /// Signs the next thing that is due, and says whether there was one.
    pub(super) fn sign_next(&mut self, now: Time, rng: &mut Randomness) -> bool {
        let handover = self.vote_to_hand_over(now);
        let Some(own) = &mut self.own else { return false };
        let (ledger, me) = (&mut self.ledger, own.seat);
        let round = ledger.current();
        let number = round.number();
        if self.leaving.is_none() {
            if self.halt.is_none() && own.play(ledger, rng) {
                return true;
            }
        } else if round.has_stake(me) || round.may_be_called_on(me) && self.halt.is_none() {
            let from = number + u32::from(round.poll().defers_leave(me));
            if own.sign(ledger, from, Body::Leave) {
                return true;
            }
        }

        let round = ledger.current();
        // A halted seat votes only to see its own leave through, which may need its vote.
        let concedes = self.leaving.is_some() && round.has_stake(me) && self.heard_everyone;
        if !round.is_voter(me) || self.halt.is_some() && !concedes {
            return false;
        }
        if let Some(vote) = self.vote_timer.next(now, round, me).or(handover) {
            return own.sign(ledger, number, vote);
        }

        self.accuse(now)
    }

    /// Accuses someone whose time is up, if this peer is willing and able, and says whether it did.
    fn accuse(&mut self, now: Time) -> bool {
        let round = self.ledger.current();
        let (number, step, state) = (round.number(), round.line().step, round.state());
        // A proven cheat may have shown the awaited player a different move, so nobody is accused.
        let cheat_in_play =
            self.ledger.implicated_by(number).iter().any(|seat| round.players().contains(seat));
        let due = self.accuses_at().filter(|&due| now >= due && !cheat_in_play);
        let accused = self.unaccused(now).iter().find(|&seat| self.is_willing_to_accuse(seat));
        let (Some(due), Some(accused), Some(own), None) = (due, accused, &mut self.own, self.halt)
        else {
            return false;
        };
        let could_hear =
            !self.contact.company.contains(accused) || self.contact.was_answered_since(due);
        self.sync.has_asked_everyone(now, due)
            && could_hear
            && own.sign(&mut self.ledger, number, Body::Accuse { accused, step, state })
    }

    /// Publishes the messages just signed and any new proof of fraud. Everything that those messages
    /// rest on goes to the journal in the same output, and so is on the disk first.
    pub(super) fn send(&mut self, now: Time, out: &mut Output) {
        let Some(own) = &mut self.own else { return };
        let round = self.ledger.current().number();
        let new_round = std::mem::replace(&mut self.saved_round, round) != round;
        let witness = self.ledger.current().witness();
        let new_witness = std::mem::replace(&mut self.saved_witness, witness) != witness;
        let is_last = self.ended || self.halt.is_some();
        if self.journal_closed {
            // The journal may by now belong to a rematch, and this game's messages would spoil it.
            own.unsaved.clear();
        } else if !own.unsent.is_empty() || new_round || new_witness || is_last {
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
