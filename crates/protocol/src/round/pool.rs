//! The messages of one round, by slot.

use std::{collections::BTreeMap, sync::Arc};

use liars_dice_rules::Seat;

use crate::{Hash, Slot, Verified, seats::MAX_SIGNERS};

/// A grow-only set of messages that iterates in one order, however it was filled.
#[derive(Clone, Default)]
pub(crate) struct MessagePool {
    messages: BTreeMap<(Slot, Seat, Hash), Arc<Verified>>,
    /// How many messages other than votes each seat has here.
    counts: [usize; MAX_SIGNERS],
}

impl MessagePool {
    /// Adds a message, and says whether it was new.
    pub fn insert(&mut self, message: &Arc<Verified>) -> bool {
        let slot = message.body.slot();
        let new = !self.contains(slot, message.seat, message.id);
        if new {
            self.messages.insert((slot, message.seat, message.id), message.clone());
            self.counts[message.seat] += usize::from(!matches!(slot, Slot::Vote(_)));
        }
        new
    }

    pub fn contains(&self, slot: Slot, seat: Seat, id: Hash) -> bool {
        self.messages.contains_key(&(slot, seat, id))
    }

    /// The bodies that `seat` signed in `slot`.
    pub fn slot(&self, slot: Slot, seat: Seat) -> impl Iterator<Item = &Arc<Verified>> {
        let all = (slot, seat, Hash([0; 32]))..=(slot, seat, Hash([u8::MAX; 32]));
        self.messages.range(all).map(|(_, message)| message)
    }

    /// Every vote, by rising ballot.
    pub fn votes(&self) -> impl Iterator<Item = &Arc<Verified>> {
        let all = (Slot::Vote(0), Seat(0), Hash([0; 32]))..(Slot::Leave, Seat(0), Hash([0; 32]));
        self.messages.range(all).map(|(_, message)| message)
    }

    pub fn count(&self, seat: Seat) -> usize {
        self.counts[seat]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Verified>> {
        self.messages.values()
    }
}
