//! The plans made so far. A plan depends on nothing but its key, so keeping it saves time and never
//! changes a move.

use std::{
    collections::HashMap,
    mem,
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

use liars_dice_rules::{Bidding, Move, Seat};

use super::plan::Plan;
use crate::captain::trust::Stance;

/// A round, the captain's stance and seat, and the moves up to its last bid.
pub(super) type PlanKey = (Bidding, Stance, Seat, Vec<Move>);

/// When the recent plans hold this much memory, they become the older ones, and those are dropped.
/// A game uses a few megabytes, so only a long series comes near it.
const BYTES: usize = 64 << 20;

#[derive(Default)]
struct Plans {
    recent: HashMap<PlanKey, Arc<Plan>>,
    older: HashMap<PlanKey, Arc<Plan>>,
    bytes: usize,
}

/// The plan for `key`. The lock is not held while solving, so that no bot waits for another.
pub(super) fn remembered(key: PlanKey, solve: impl FnOnce() -> Option<Plan>) -> Option<Arc<Plan>> {
    let older = {
        let mut plans = plans();
        if let Some(plan) = plans.recent.get(&key) {
            return Some(Arc::clone(plan));
        }
        plans.older.remove(&key)
    };
    let plan = older.or_else(|| solve().map(Arc::new))?;
    let mut plans = plans();
    if plans.bytes > BYTES {
        plans.older = mem::take(&mut plans.recent);
        plans.bytes = 0;
    }
    plans.bytes += plan.bytes();
    plans.recent.insert(key, Arc::clone(&plan));
    Some(plan)
}

fn plans() -> MutexGuard<'static, Plans> {
    static PLANS: LazyLock<Mutex<Plans>> = LazyLock::new(Mutex::default);
    PLANS.lock().unwrap_or_else(PoisonError::into_inner)
}
