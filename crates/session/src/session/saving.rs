//! What is stored and when, what a failed write means, and what a session leaves behind.

use liars_dice_protocol::{Hash, Key, Ledger, journal::Entry};

use super::{RunState, Session};
use crate::{Card, Closed, Effect, Failure, Notice, Write, autopilot::Autopilot};

/// What is known to be in storage. The seats' own state runs ahead of it by the queued writes.
#[derive(Default)]
pub(super) struct Storage {
    pending: Option<PendingWrite>,
    /// The game of the player's latest card.
    carded: Option<Hash>,
    /// That game, once the player's journal has an entry. Before that, nothing has been sent that
    /// could make it a game, so there is nothing to resume.
    resumable: Option<Hash>,
    /// The last log that was queued: its game, and the number of messages in it.
    logged: Option<(Hash, usize)>,
}

struct PendingWrite {
    is_essential: bool,
    is_players_journal: bool,
}

impl Storage {
    /// Storage that already holds the player's seat in this game.
    pub fn holding(game: Hash) -> Self {
        Self { carded: Some(game), resumable: Some(game), ..Self::default() }
    }

    pub fn is_writing(&self) -> bool {
        self.pending.is_some()
    }

    pub fn begin(&mut self, write: &Write, player: Key) {
        match write {
            Write::NewSeat(card) if card.key() == player => self.carded = Some(card.genesis.id()),
            Write::Forget(key) if *key == player => {
                self.carded = None;
                self.resumable = None;
            }
            _ => {}
        }
        self.pending = Some(PendingWrite {
            is_essential: write.is_essential(),
            is_players_journal: matches!(write, Write::Journal(key, _) if *key == player),
        });
    }
}

impl<T, R> Session<T, R> {
    /// Reports how the last [`Effect::Write`] went. An error is the cause, in words for the player.
    pub fn written(&mut self, result: Result<(), String>) {
        let Some(write) = self.storage.pending.take() else { return };
        match result {
            Ok(()) if write.is_players_journal => self.storage.resumable = self.storage.carded,
            Ok(()) => {}
            Err(_) if write.is_essential => {
                // Everything that is queued may rest on the write.
                self.effects.clear();
                let unfinished = self.storage.resumable;
                if unfinished.is_none() {
                    let seats = self.seats.iter().map(|seat| Write::Forget(seat.key));
                    self.effects.extend(seats.map(Effect::Write));
                }
                self.stop(Err(Failure::NotStored { unfinished }));
            }
            Err(cause) => self.effects.push_front(Effect::Notify(Notice::NotStored(cause))),
        }
    }

    pub(super) fn save_entries(&mut self, place: usize, entries: Vec<Entry>) {
        for entry in &entries {
            if let Entry::Proposal(genesis) = entry {
                self.forget(place);
                let seat = &mut self.seats[place];
                let bot = seat.autopilot.as_ref().map(Autopilot::level);
                let card = Card::new(genesis.clone(), seat.identity.clone(), bot);
                seat.card = Some(card.clone());
                self.emit(Effect::Write(Write::NewSeat(card)));
            }
        }
        let seat = &self.seats[place];
        if seat.card.is_some() && !entries.is_empty() {
            self.emit(Effect::Write(Write::Journal(seat.key, entries)));
        }
    }

    /// Stores the player's card again, if they have one and `change` says that it has changed.
    pub(super) fn save_card(&mut self, change: impl FnOnce(&mut Card) -> bool) {
        if let Some(card) = &mut self.seats[0].card
            && change(card)
        {
            self.effects.push_back(Effect::Write(Write::Card(card.clone())));
        }
    }

    /// Deletes a saved seat, because there is nothing more to come back to.
    pub(super) fn forget(&mut self, place: usize) {
        if let Some(card) = self.seats[place].card.take() {
            self.emit(Effect::Write(Write::Forget(card.key())));
        }
    }

    pub(super) fn save_log(&mut self) {
        self.storage.logged = None;
        self.update_log();
    }

    /// Stores the log, unless the stored one has every message.
    pub(super) fn update_log(&mut self) {
        let Some(ledger) = self.seats[0].peer.ledger() else { return };
        let contents = (ledger.id(), ledger.messages().len());
        if self.storage.logged.replace(contents) != Some(contents) {
            self.emit(Effect::Write(Write::Log(contents.0, log_of(ledger))));
        }
    }

    /// Writes what is left to write, and stops.
    pub(super) fn finish(&mut self) {
        self.update_log();
        if self.conceding {
            self.forget(0);
        }
        let unfinished = self.player().card.as_ref().map(|card| card.genesis.id());
        for place in 1..self.seats.len() {
            // A bot is only ever resumed with its owner.
            if self.seats[place].card.as_ref().map(|card| card.genesis.id()) != unfinished {
                self.forget(place);
            }
        }
        let unanswered = self.comeback.as_ref().is_some_and(|comeback| comeback.needs_others());
        self.stop(Ok(Closed { unfinished, unanswered, halted: self.player().halted }));
    }

    pub(super) fn stop(&mut self, outcome: Result<Closed, Failure>) {
        self.stage = RunState::Stopped;
        self.emit(Effect::Stop(outcome));
    }
}

pub(super) fn log_of(ledger: &Ledger) -> Vec<u8> {
    let mut log = Vec::new();
    liars_dice_verify::write_log(ledger, &mut log).expect("memory takes any write");
    log
}
