//! Plays one seeded game. Its faults happen first, which is called the storm. The network then
//! heals, and the outcome is checked against every promise.

use std::{fmt, panic, time::Duration};

use liars_dice_protocol::{Event, Intent, Wait};

use crate::{
    Action, DiskLoss, Node, Signatures, Tally, Weather, World,
    check::{self, Breach, PooledEvidence, Promise},
    plan::{GamePlan, PlannedFault},
};

/// Time enough for any lobby, and for any round that is going to end.
const LONG_ENOUGH: Duration = Duration::from_secs(600);

/// Time enough, on a calm network, for a resumed peer to hear from the others.
const LULL: Duration = Duration::from_millis(500);

/// The most turn times' worth of activity that a healed game may take. None comes near.
const MOST_SPELLS: usize = 1000;

/// A game that broke a promise, or panicked. It displays with the command that replays it.
#[derive(Clone, Debug)]
pub struct Failure {
    /// The game's seed.
    pub seed: u64,
    /// How it was signed.
    pub signatures: Signatures,
    /// What went wrong; `None` for a panic.
    pub breach: Option<Breach>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = self.breach.as_ref().map_or("a panic".to_owned(), Breach::to_string);
        let real = if self.signatures == Signatures::Real { " real" } else { "" };
        let seed = self.seed;
        writeln!(f, "seed {seed}: {what}")?;
        write!(f, "  replay: cargo run -p liars-dice-sim --example simulate -- {seed} 1{real}")
    }
}

/// Plays the game that `seed` stands for, adds it to `tally`, and shows `inspect` how it ended.
pub fn play(
    seed: u64,
    signatures: Signatures,
    tally: &mut Tally,
    inspect: impl FnOnce(&World),
) -> Result<(), Failure> {
    let game = panic::AssertUnwindSafe(|| {
        let mut plan = GamePlan::new(seed, signatures);
        let vanished = storm(&mut plan);
        let finished = heal(&mut plan.world, &vanished);
        inspect(&plan.world);
        check::safety(&plan.world)?;
        finished?;
        let evidence = PooledEvidence::gather(&plan.world).ok_or_else(|| Breach {
            promise: Promise::Progress,
            detail: "the lobby never became a game".to_owned(),
        })?;
        if plan.calm {
            evidence.timely_players_stay(&vanished)?;
        }
        tally.add(&plan, &evidence);
        Ok(())
    });
    let failure = |breach| Failure { seed, signatures, breach };
    panic::catch_unwind(game).map_err(|_| failure(None))?.map_err(|breach| failure(Some(breach)))
}

/// Lets the faults happen, and returns the nodes that vanished.
fn storm(plan: &mut GamePlan) -> Vec<usize> {
    let (world, mut vanished) = (&mut plan.world, Vec::new());
    if let Some((after, fault)) = plan.lobby_fault.take() {
        world.run_for(after);
        strike(world, fault, &mut vanished);
    }
    world.run_until(LONG_ENOUGH, |world| world.nodes[0].ledger().is_some());
    let end = world.now() + plan.storm;
    while let Some((due, fault)) = plan.faults.pop() {
        let is_due = |world: &World| world.signed() >= due || world.is_over();
        if !world.run_until(end.saturating_sub(world.now()), is_due) || world.is_over() {
            break;
        }
        strike(world, fault, &mut vanished);
    }
    world.run_until(end.saturating_sub(world.now()), World::is_over);
    vanished
}

fn strike(world: &mut World, fault: PlannedFault, vanished: &mut Vec<usize>) {
    match fault {
        PlannedFault::Vanish(at) => {
            vanished.push(at);
            world.nodes[at].restarts = None;
            world.act(Action::Kill(at));
        }
        PlannedFault::Do(action, then) => {
            world.act(action);
            then.into_iter().for_each(|(delay, action)| world.after(delay, action));
        }
        PlannedFault::Freeze(sleepers, clock) => {
            sleepers.into_iter().for_each(|(at, time)| world.freeze(at, time, clock));
        }
        PlannedFault::LoseDisk { at, loss, concedes } => lose_disk(world, at, loss, concedes),
    }
}

/// Restarts a node on a spoiled journal. The promise needs an answer from a player who holds its
/// messages, so this happens in a lull of the storm, and the journal is spared if there is none.
fn lose_disk(world: &mut World, at: usize, loss: DiskLoss, concedes: bool) {
    let (node, weather) = (&mut world.nodes[at], world.weather);
    if !node.is_up() || node.is_done() {
        return;
    }
    let restarts = node.restarts.take();
    (node.doomed, node.exits) = (None, false);
    world.act(Action::Mend);
    world.act(Action::Weather(Weather::CALM));
    world.act(Action::Kill(at));
    world.run_for(LULL / 10);
    if !world.nodes[at].is_up() && world.can_remind(at) {
        world.spoil_disk(at, loss);
    }
    world.act(Action::Start(at));
    world.run_for(LULL);
    if concedes && world.nodes[at].superseded {
        world.act(Action::Intent(at, Intent::Leave));
    }
    world.nodes[at].restarts = restarts;
    world.act(Action::Weather(weather));
}

/// Mends everything but the cheats and the vanished, and waits for every ending that is owed.
fn heal(world: &mut World, vanished: &[usize]) -> Result<(), Breach> {
    let turn = world.terms().clock().unwrap_or_default();
    world.cancel_actions();
    world.act(Action::Mend);
    world.act(Action::Weather(Weather::CALM));
    for node in &mut world.nodes {
        (node.doomed, node.restarts) = (None, None);
        node.thinks = node.thinks.min(Some(turn / 5));
    }
    for at in 0..world.nodes.len() {
        let node = &world.nodes[at];
        // A guest who was cut off as the game began gave up on the lobby, and must resume.
        if vanished.contains(&at) || gave_up(node) {
            world.act(Action::Kill(at));
        }
        let node = &world.nodes[at];
        let left = node.is_done() || gave_up(node) && node.wants_to_leave;
        if !vanished.contains(&at) && !left {
            world.act(Action::Start(at));
        }
    }

    world.run_until(LONG_ENOUGH, |world| !world.has_sleepers());

    let mut patience = LONG_ENOUGH;
    for _ in 0..MOST_SPELLS {
        for at in 0..world.nodes.len() {
            let node = &world.nodes[at];
            let stopped = matches!(
                node.event_checker.wait,
                Some(Wait::Return(_) | Wait::For { left: None, .. })
            );
            if gave_up(node) && node.is_up() {
                world.act(Action::Kill(at));
            } else if stopped && !node.is_done() {
                world.act(Action::Intent(at, Intent::Ready));
            }
        }
        let (signed, spell) = (world.signed(), 2 * turn);
        if world.run_until(spell, World::is_over) {
            return Ok(());
        } else if world.signed() == signed {
            match check::progress(world) {
                Err(_) if !patience.is_zero() => patience = patience.saturating_sub(spell),
                verdict => return verdict,
            }
        }
    }
    Err(Breach { promise: Promise::Progress, detail: "the game goes on for ever".to_owned() })
}

/// Whether a node has left the lobby with no game.
fn gave_up(node: &Node) -> bool {
    let last = node.events.iter().rev().find(|(_, event)| !matches!(event, Event::Rejected(_)));
    matches!(last, Some((_, Event::TurnedAway(_))))
}
