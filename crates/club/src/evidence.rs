//! The logs of one game that are worth keeping: one for each way that it is said to have gone.

use liars_dice_language::t;
use liars_dice_protocol::{Hash, Ledger, Status};
use liars_dice_verify::{Verdict, audit, ledger_of, write_log};

use crate::{
    Outcome,
    archive::opens_a_log,
    outcome::story_of,
    trim::{endings, trimmed},
};

/// Past this many rival logs, one is kept only if the outcome would be another without it.
const RIVALS: usize = 3;

/// The most logs of one game that are read at a time.
const MAX_LOGS: usize = 16;

/// Why a log is not taken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum BadLog {
    #[error("{}", t!("it is damaged at {place}", place = .0))]
    Damaged(String),
    #[error("{}", t!("it is of another game"))]
    OtherGame,
    #[error("{}", t!("it is larger than the limit of {mib} MiB", mib = Evidence::MAX_LOG_BYTES >> 20))]
    TooLarge,
}

/// What is held of one game. Logs that agree are merged, and padding is left out.
#[derive(Default)]
pub struct Evidence {
    ledgers: Vec<Ledger>,
}

impl Evidence {
    /// The most bytes in a log of a club's game.
    pub const MAX_LOG_BYTES: usize = 4 << 20;

    /// The most bytes in all the logs of one game that are taken from a peer.
    pub(crate) const MAX_BYTES: usize = 4 * Self::MAX_LOG_BYTES;

    /// Verifies a log, and adds it.
    pub fn add_log(&mut self, log: &[u8]) -> Result<(), BadLog> {
        if log.len() > Self::MAX_LOG_BYTES {
            return Err(BadLog::TooLarge);
        }
        let audit = audit(log);
        match (audit.ledger, audit.verdict) {
            (Some(ledger), _) if self.game().is_some_and(|game| game != ledger.id()) => {
                Err(BadLog::OtherGame)
            }
            (Some(ledger), _) => {
                self.add(ledger);
                Ok(())
            }
            (None, Verdict::Invalid(problem)) => Err(BadLog::Damaged(problem.to_string())),
            (None, _) => Err(BadLog::Damaged("line 1".to_owned())),
        }
    }

    /// Verifies some logs that stand one after another, and adds those that hold.
    pub fn add_logs(&mut self, logs: &[u8]) {
        let mut starts = Vec::new();
        let mut at = 0;
        for line in logs.split_inclusive(|&byte| byte == b'\n') {
            starts.extend(opens_a_log(line).then_some(at));
            at += line.len();
        }
        starts.push(logs.len());
        for ends in starts.windows(2).take(MAX_LOGS) {
            let _ = self.add_log(&logs[ends[0]..ends[1]]);
        }
    }

    fn add(&mut self, ledger: Ledger) {
        let mut new = trimmed(ledger);
        self.ledgers.retain(|held| match merged(held, &new) {
            Some(both) => {
                new = both;
                false
            }
            None => true,
        });
        self.ledgers.push(new);
        self.ledgers.sort_by_cached_key(|ledger| (ledger.messages().len(), story_of(ledger)));
        for at in (0..self.ledgers.len()).rev() {
            if self.ledgers.len() > RIVALS && self.mark_without(at) == self.mark_without(usize::MAX)
            {
                self.ledgers.remove(at);
            }
        }
    }

    fn mark_without(&self, left_out: usize) -> Option<Hash> {
        let rest = self.ledgers.iter().enumerate().filter(|(at, _)| *at != left_out);
        Outcome::of(&rest.map(|(_, ledger)| ledger).collect::<Vec<_>>()).map(|it| it.mark())
    }

    /// The game's id, once there is a log.
    pub fn game(&self) -> Option<Hash> {
        self.ledgers.first().map(Ledger::id)
    }

    /// What the logs amount to, if they are of a club's game.
    pub fn outcome(&self) -> Option<Outcome> {
        Outcome::of(&self.ledgers.iter().collect::<Vec<_>>())
    }

    /// The logs, to be stored.
    pub fn logs(&self) -> Vec<Vec<u8>> {
        let write = |ledger| {
            let mut log = Vec::new();
            write_log(ledger, &mut log).expect("memory takes any write");
            log
        };
        self.ledgers.iter().map(write).collect()
    }
}

/// Both logs as one, if that still shows all that each of them does.
fn merged(one: &Ledger, other: &Ledger) -> Option<Ledger> {
    let messages = one.messages().into_iter().chain(other.messages()).cloned().collect();
    let both = trimmed(ledger_of(one.founding(), messages)?);
    let keeps = |part: &Ledger| {
        let stands = match part.status() {
            Status::Playing => !matches!(both.status(), Status::Forked(_)),
            status => status == both.status(),
        };
        stands && endings(&both).starts_with(&endings(part))
    };
    (keeps(one) && keeps(other)).then_some(both)
}
