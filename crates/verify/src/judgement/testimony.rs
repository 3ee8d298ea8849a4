//! What is kept of one log while the others of its game are read.

use std::sync::Arc;

use liars_dice_protocol::{Founding, Fraud, Hash, Ledger, Status, Verified};

use super::story::Story;
use crate::{
    audit::Audit,
    evidence::{LineIndex, in_order},
    standstill::Standstill,
};

/// What one undamaged log has to say, in less memory than its file.
pub struct Testimony {
    pub(crate) name: String,
    pub(crate) founding: Arc<Founding>,
    game: Hash,
    /// In the order in which they are judged.
    pub(crate) messages: Vec<Arc<Verified>>,
    pub(crate) story: Story,
    pub(crate) standstill: Option<Standstill>,
    pub(crate) frauds: Vec<Fraud>,
    /// The round in which this log forks from itself.
    pub(crate) fork: Option<u32>,
    pub(crate) lines: LineIndex,
}

impl Testimony {
    /// The testimony of the log called `name`, unless it is damaged.
    pub fn new(name: String, audit: Audit) -> Option<Self> {
        Some(Self { lines: audit.lines, ..Self::of(name, &audit.ledger?) })
    }

    /// The testimony of messages that come from no file, and so have no line numbers.
    pub fn of(name: String, ledger: &Ledger) -> Self {
        Self {
            name,
            founding: ledger.founding().clone(),
            game: ledger.id(),
            messages: in_order(ledger.messages().into_iter().cloned().collect()),
            story: Story::of(ledger),
            standstill: Standstill::of(ledger),
            frauds: ledger.frauds().cloned().collect(),
            fork: match ledger.status() {
                Status::Forked(fork) => Some(fork.round),
                Status::Playing | Status::Over(_) => None,
            },
            lines: LineIndex::default(),
        }
    }

    /// The game's id.
    pub fn game(&self) -> Hash {
        self.game
    }
}
