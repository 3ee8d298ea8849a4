//! What the games of one arena share.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use indicatif::ProgressBar;
use liars_dice_rules::Rules;

/// What everyone in one run of the arena shares.
pub(super) struct Series {
    pub rules: Rules,
    pub names: Vec<String>,
    pub seed: u64,
    pub turn_time: Option<Duration>,
    pub progress: ProgressBar,
    pub interrupted: AtomicBool,
}

impl Series {
    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }
}
