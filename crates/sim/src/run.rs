//! Plays one seeded game. Its faults happen first, which is called the storm. The network then
//! heals, and the outcome is checked against every promise.

use std::{fmt, panic, time::Duration};

use liars_dice_protocol::{Event, Intent, Wait};
use liars_dice_rules::Seat;

use crate::{
    Action, Coverage, DiskLoss, Node, Signatures, Weather, World,
    check::{self, Breach, PooledEvidence, Promise},
    plan::{Departure, GamePlan, PlannedFault},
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

/// Plays the game that `seed` stands for, adds it to `coverage`, and shows `inspect` how it ended.
pub fn play(
    seed: u64,
    signatures: Signatures,
    coverage: &mut Coverage,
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
            evidence.timely_players_stay(&Vec::from_iter(vanished.into_iter().map(Seat)))?;
        }
        coverage.add(&plan, &evidence);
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
        PlannedFault::LoseWitness(way) => lose_witness(world, way, vanished),
    }
}

/// Waits for a round with a witness, and takes that witness away. The two then think for a while,
/// or their game would be over before they noticed.
fn lose_witness(world: &mut World, way: Departure, vanished: &mut Vec<usize>) {
    let duel = |world: &World| {
        let ledger = world.honest().filter(|node| !node.is_done()).find_map(Node::ledger)?;
        let node_of = |seat| {
            let key = ledger.genesis().signer(seat)?.key;
            world.nodes.iter().position(|node| node.key == key)
        };
        let round = ledger.current();
        node_of(round.witness()?).zip(node_of(round.voters().iter().next()?))
    };
    let turn = world.terms().clock().unwrap_or_default();
    world.nodes.iter_mut().for_each(|node| node.thinks = node.thinks.max(Some(turn / 3)));
    world.run_until(10 * turn, |world| duel(world).is_some() || world.is_over());
    let Some((witness, voter)) = duel(world) else { return };
    let split = |side, spell| PlannedFault::Do(Action::Split(side), Some((spell, Action::Mend)));
    let fault = match way {
        Departure::Leaves => PlannedFault::Do(Action::Intent(witness, Intent::Leave), None),
        Departure::Vanishes => PlannedFault::Vanish(witness),
        Departure::Parted(spell) => split(vec![witness, voter], spell),
        Departure::CutOff(spell) => split(vec![witness], spell),
    };
    strike(world, fault, vanished);
    world.run_until(2 * turn, World::is_over);
}

/// Restarts a node on a spoiled journal. The promise needs an answer from a player who holds its
/// messages, so this happens in a lull of the storm, and the journal is spared if there is none.
fn lose_disk(world: &mut World, at: usize, loss: DiskLoss, concedes: bool) {
    let (node, weather) = (&mut world.nodes[at], world.weather);
    if !node.is_up() || node.is_done() {
        return;
    }
    let restarts = node.restarts.take();
    node.doomed = None;
    node.exits = false;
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
        node.doomed = None;
        node.restarts = None;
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
            give_up_on_the_unheard(world);
            match check::progress(world) {
                Err(_) if !patience.is_zero() => patience = patience.saturating_sub(spell),
                verdict => return verdict,
            }
        }
    }
    Err(Breach { promise: Promise::Progress, detail: "the game goes on for ever".to_owned() })
}

/// Has each player who is asked about an unheard seat choose to put it out.
fn give_up_on_the_unheard(world: &mut World) {
    for at in 0..world.nodes.len() {
        let question = world.nodes[at].events.iter().rev().find_map(|(_, event)| match event {
            Event::Overdue(question) => Some(*question),
            _ => None,
        });
        if question.flatten().is_some() && !world.nodes[at].is_done() {
            world.act(Action::Intent(at, Intent::PutOut));
        }
    }
}

/// Whether a node has left the lobby with no game.
fn gave_up(node: &Node) -> bool {
    let last = node.events.iter().rev().find(|(_, event)| !matches!(event, Event::Rejected(_)));
    matches!(last, Some((_, Event::TurnedAway(_))))
}
