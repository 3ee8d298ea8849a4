//! Reviews from logs, for the command and for the interfaces.

use std::{
    future,
    path::{Path, PathBuf},
};

use liars_dice_language::t;
use liars_dice_protocol::Ledger;
use liars_dice_rules::Seat;
use liars_dice_verify::{Audit, Verdict};
use liars_dice_view::{Decision, Review};
use tokio::task::JoinHandle;

use crate::logs::{self, shown};

/// The game in the log at `path`, or a sentence on why it cannot be reviewed.
pub(crate) fn ledger<'a>(audit: &'a Audit, path: &Path) -> Result<&'a Ledger, String> {
    audit.ledger.as_ref().filter(|_| !matches!(audit.verdict, Verdict::Invalid(_))).ok_or_else(
        || {
            let (log, headline) = (shown(path), audit.headline());
            t!(
                "{log}: {headline} It cannot be reviewed; `liars-dice verify` says more.",
                log,
                headline
            )
        },
    )
}

/// Judges the moves of one player, or of everyone, on every core.
pub(crate) fn judge(review: &Review, player: Option<Seat>) {
    let decisions: Vec<&Decision> = review.decisions(player).collect();
    // The moves of one round share most of the work on them, so a round stays on one core.
    let rounds: Vec<_> = decisions.chunk_by(|one, next| one.round == next.round).collect();
    logs::in_parallel(&rounds, &|_, _| (), |round| {
        round.iter().map(|decision| decision.assessment()).collect::<Vec<_>>()
    });
}

/// A review that is being made on other threads, so that the screen and the seat carry on. `T` is
/// what the interface wants to remember of the request.
pub(crate) struct PendingReview<T>(Option<(JoinHandle<Result<Review, String>>, T)>);

impl<T: Copy> PendingReview<T> {
    pub fn none() -> Self {
        Self(None)
    }

    /// Begins on `log`, in which the reader sat at `you`.
    pub fn start(log: Option<PathBuf>, you: Option<Seat>, request: T) -> Self {
        let work = tokio::task::spawn_blocking(move || {
            let log = log.ok_or(t!("This game left no log, so it cannot be reviewed."))?;
            let review = Review::new(ledger(&logs::read(&log), &log)?, you);
            judge(&review, None);
            Ok(review)
        });
        Self(Some((work, request)))
    }

    /// Waits for the review, and for ever if none is being made. Safe to cancel.
    pub async fn next(&mut self) -> (Result<Review, String>, T) {
        let Some((work, request)) = &mut self.0 else { return future::pending().await };
        let done = (work.await.expect("a review does not panic"), *request);
        self.0 = None;
        done
    }
}
