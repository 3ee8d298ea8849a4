//! The messages and the proofs of several logs, taken together.

use std::{collections::BTreeMap, sync::Arc};

use liars_dice_protocol::{Body, Founding, Fraud, Seats, Verified};
use liars_dice_rules::Seat;

use super::testimony::Testimony;
use crate::evidence::in_order;

/// Everything that some logs of one game hold. A proof, once added, is never lost.
pub(super) struct PooledEvidence {
    founding: Arc<Founding>,
    /// In the order in which they are judged.
    pub messages: Vec<Arc<Verified>>,
    /// The earliest proof against each cheater.
    pub frauds: BTreeMap<Seat, Fraud>,
    /// The earliest leave of each seat.
    leaves: BTreeMap<Seat, Arc<Verified>>,
}

impl PooledEvidence {
    pub fn new(founding: Arc<Founding>, logs: &[&Testimony]) -> Self {
        let messages = in_order(logs.iter().flat_map(|log| log.messages.iter().cloned()).collect());
        let mut leaves = BTreeMap::new();
        for leave in messages.iter().filter(|message| message.body == Body::Leave) {
            leaves.entry(leave.seat).or_insert_with(|| leave.clone());
        }
        let mut pooled = Self { founding, messages, frauds: BTreeMap::new(), leaves };
        pooled.convict(logs.iter().flat_map(|log| log.frauds.iter().cloned()));
        pooled
    }

    pub fn convict(&mut self, frauds: impl IntoIterator<Item = Fraud>) {
        // The ids decide between equals, so that the order of the logs does not pick the proof.
        let rank = |fraud: &Fraud| (fraud.round, fraud.proof.last().map(|message| message.id()));
        for fraud in frauds {
            if self.frauds.get(&fraud.seat).is_none_or(|known| rank(&fraud) < rank(known)) {
                self.frauds.insert(fraud.seat, fraud);
            }
        }
    }

    pub fn leaves_by(&self, round: u32) -> Vec<Arc<Verified>> {
        self.leaves.values().filter(|leave| leave.round <= round).cloned().collect()
    }

    /// The seats against which some fraud counts in `round`.
    pub fn cheaters_by(&self, round: u32) -> Seats {
        let frauds = self.frauds.values().filter(|fraud| fraud.round <= round);
        self.founding.genesis.implicated(frauds.map(|fraud| fraud.seat))
    }

    /// Who has left or cheated by `round`.
    pub fn gone_by(&self, round: u32) -> Seats {
        let left = self.leaves.values().filter(|leave| leave.round <= round);
        left.map(|leave| leave.seat).chain(self.cheaters_by(round).iter()).collect()
    }
}

/// Those of some ordered `messages` that name `round`.
pub(super) fn of_round(messages: &[Arc<Verified>], round: u32) -> &[Arc<Verified>] {
    let from = messages.partition_point(|message| message.round < round);
    &messages[from..messages.partition_point(|message| message.round <= round)]
}
