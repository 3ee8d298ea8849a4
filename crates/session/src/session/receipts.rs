//! Signing for the exits that this seat saw in a club's game, and taking the others' receipts.
//!
//! A receipt says whether the seat has been in touch with that player since it last lost the whole
//! table. Whoever comes back, from a backup or from sleep, may be shown an ending that was made up
//! after the real one, so their word counts for less.

use std::collections::BTreeSet;

use liars_dice_club::{ClubRecord, Receipt, Statement, Swap, unsigned_exits};
use liars_dice_protocol::{
    Key, Ledger, Out,
    packet::{Request, Response},
    wire,
};
use liars_dice_rules::{MAX_SEATS, Seat};

use super::Session;
use crate::Effect;

#[derive(Default)]
pub(super) struct Receipts {
    /// Everyone who has been connected since the last time that nobody was.
    met: BTreeSet<Key>,
    /// The seat's own, for the latest game.
    signed: Vec<ClubRecord>,
    /// Those who have been sent them, and have yet to answer.
    awaited: BTreeSet<Key>,
    /// Its own and the others', until the club has been read.
    unfiled: Vec<ClubRecord>,
}

impl Receipts {
    /// Whether the player can go without taking a receipt away with them.
    pub fn are_delivered(&self) -> bool {
        self.awaited.is_empty()
    }

    pub fn stop_awaiting(&mut self, peer: Key) {
        self.awaited.remove(&peer);
    }

    /// Takes an answer if it is to the sending of receipts, and says whether it was.
    pub fn take_answer(&mut self, peer: Key, answer: &[u8]) -> bool {
        let is_ours = !self.signed.is_empty() && answer == wire::encode(&Response::ReceiptsTaken);
        if is_ours {
            self.stop_awaiting(peer);
        }
        is_ours
    }
}

impl<T, R> Session<T, R> {
    /// Notes a peer that is about to be connected.
    pub(super) fn meet(&mut self, peer: Key) {
        if self.routes.connections().next().is_none() {
            self.receipts.met.clear();
        }
        self.receipts.met.insert(peer);
        self.send_receipts(peer);
    }

    /// Signs for a seat that has just been timed out, if the two have met.
    pub(super) fn sign_for_timeout(&mut self, seat: Seat) {
        let key = self.player().peer.ledger().map(|ledger| ledger.genesis().players[seat].key);
        if let Some(key) = key.filter(|key| self.receipts.met.contains(key)) {
            self.sign_receipts(|out, _| (out == key).then_some(true));
        }
    }

    /// Signs, once the game has ended, for everyone else whose own signature is not on their exit.
    /// A timeout that the seat did not sign for at the time may be older than any meeting.
    pub(super) fn sign_for_ending(&mut self, is_over: bool) {
        let met = self.receipts.met.clone();
        self.sign_receipts(|out, why| {
            let met = why == Out::Dice && met.contains(&out);
            (met || is_over).then_some(met)
        });
    }

    /// `has_met` gives what to say of each exit, or `None` to sign nothing.
    fn sign_receipts(&mut self, has_met: impl Fn(Key, Out) -> Option<bool>) {
        let player = &self.seats[0];
        let Some(ledger) = player.peer.ledger() else { return };
        let Some(club) = &ledger.genesis().terms.club else { return };
        if ledger.genesis().signers().all(|signer| signer.key != player.key) {
            return;
        }
        let (Receipts { signed, unfiled, .. }, game) = (&mut self.receipts, ledger.id());
        let held = || signed.iter().filter_map(ClubRecord::receipt);
        let fresh: Vec<ClubRecord> = (unsigned_exits(ledger).into_iter())
            .filter(|&(out, _)| out != player.key)
            .filter(|&(out, _)| held().all(|(it, _)| (it.game, it.out) != (game, out)))
            .filter_map(|(out, why)| Some(Receipt { game, out, met: has_met(out, why)? }))
            .map(|it| ClubRecord::sign(&player.identity, club.id, Statement::Receipt(it)))
            .collect();
        if fresh.is_empty() {
            return;
        }
        signed.retain(|record| record.receipt().is_some_and(|(receipt, _)| receipt.game == game));
        signed.extend(fresh.iter().cloned());
        if self.clubs.swap().is_some() {
            unfiled.extend(fresh);
        }
        // They go out at once, since the signer may be gone before the swap that follows the game.
        for peer in Vec::from_iter(self.routes.connections()) {
            self.send_receipts(peer);
        }
    }

    fn send_receipts(&mut self, peer: Key) {
        if !self.receipts.signed.is_empty() {
            let records = self.receipts.signed.iter().map(ClubRecord::to_json).collect();
            self.receipts.awaited.insert(peer);
            self.emit(Effect::Ask(peer, wire::encode(&Request::Receipts(records))));
        }
    }

    pub(super) fn on_receipts(&mut self, peer: Key, records: &[String], reply: R) {
        let has_seat =
            |ledger: &Ledger| ledger.genesis().signers().any(|signer| signer.key == peer);
        if self.player().peer.ledger().is_some_and(has_seat) && self.clubs.swap().is_some() {
            let room = (MAX_SEATS * MAX_SEATS).saturating_sub(self.receipts.unfiled.len());
            let records = records.iter().take(room.min(MAX_SEATS));
            let records = records.filter_map(|json| ClubRecord::from_json(json.as_bytes()).ok());
            self.receipts.unfiled.extend(records.filter(|it| it.signer() == peer));
        }
        self.emit(Effect::Answer(reply, wire::encode(&Response::ReceiptsTaken)));
    }

    /// Adds the receipts in hand to the club. Those of a witness who is no member go in under the
    /// player's own signature, if they are about a seat in this game.
    pub(super) fn file_receipts(&mut self, swap: &mut Swap<R>) {
        let Some(club) = swap.club().filter(|_| !self.receipts.unfiled.is_empty()) else { return };
        let player = &self.seats[0];
        let file = |record: ClubRecord| {
            let (receipt, signer) = record.receipt()?;
            if club.membership().member(signer).is_some() {
                return Some(record);
            }
            let ledger = player.peer.ledger().filter(|ledger| ledger.id() == receipt.game)?;
            let is_seated = ledger.genesis().seat_of(receipt.out).is_some();
            let says =
                record.as_witness_receipt().filter(|_| is_seated && record.club() == club.id())?;
            Some(ClubRecord::sign(&player.identity, club.id(), says))
        };
        let records = self.receipts.unfiled.drain(..).filter_map(file).collect();
        swap.add_records(records);
    }
}
