//! One simulated machine: a real peer, its disk, its clock and its player.

use std::time::Duration;

use liars_dice_protocol::{
    Event, Finish, Genesis, Key, Ledger, Peer, Profile, Time,
    journal::{self, Entry},
};
use liars_dice_rules::{Bidding, HouseRule, Move, Seat};
use rand::{Rng, RngExt};

use super::sleep::FrozenState;
use crate::{
    Cheat,
    check::{EventChecker, Stopwatch},
};

/// How a node enters when its disk is empty.
#[derive(Clone, Debug)]
pub enum Role {
    /// It opens the lobby, which starts at this many players, or else when all are ready.
    Organiser(Option<usize>),
    /// It joins the lobby.
    Guest,
    /// It joins once its player has accepted the terms.
    WaryGuest,
    /// It takes the place that the lobby keeps for a witness.
    Witness,
    /// It watches.
    Spectator,
}

/// What a crash leaves of the frame being written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tear {
    /// None of it.
    Nothing,
    /// Its first bytes.
    Prefix,
    /// Its length, with a stretch of zeros where a block never reached the disk.
    Hole,
    /// All of it.
    Whole,
}

impl Tear {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Nothing, Self::Prefix, Self::Hole, Self::Whole];
}

/// A machine. Its public fields are there for a scenario to set.
pub struct Node {
    /// Who plays here.
    pub profile: Profile,
    /// How it enters.
    pub role: Role,
    /// How it cheats, if it does.
    pub cheat: Option<Cheat>,
    /// Whether its randomness is all zeros, so that it picks its own rolls, salts and shares.
    pub rigged: bool,
    /// The longest that its player thinks; `None` for one who never moves unprompted.
    pub thinks: Option<Duration>,
    /// How long its player takes over their first move instead, if that is in round 1.
    pub dawdles: Option<Duration>,
    /// How often, out of 100, its player challenges when a raise is possible.
    pub doubts: u32,
    /// How fast its clock runs, in thousandths of true speed.
    pub speed: u32,
    /// Its journal.
    pub disk: Vec<u8>,
    /// It crashes after this many more whole writes, in the middle of the next.
    pub doomed: Option<(usize, Tear)>,
    /// How long after a crash it comes back by itself.
    pub restarts: Option<Duration>,
    /// Whether it quits once its game has ended and the others have been served, as the game does.
    /// A cheat, whose peer may never learn that it is out, quits once all the others know.
    pub exits: bool,
    /// Everything that it has told its player, over all its lives, and when by the world's clock.
    pub events: Vec<(Time, Event)>,
    /// How many frames it has written.
    pub writes: usize,
    /// The running peer or, after a crash, the last one: what it knew still counts as evidence.
    pub(super) peer: Option<Peer>,
    pub(super) up: bool,
    pub(crate) life: u32,
    pub(super) born: Time,
    pub(super) wake: Option<Time>,
    pub(super) moves_at: Option<Time>,
    pub(super) founded: bool,
    pub(crate) torn: usize,
    pub(crate) key: Key,
    pub(crate) event_checker: EventChecker,
    pub(crate) wants_to_leave: bool,
    pub(super) sleep: Option<FrozenState>,
    pub(crate) sleeps: usize,
    pub(crate) stopwatch: Stopwatch,
    /// The game that its saved seat names, once its journal can no longer be relied on for that.
    pub(super) saved_genesis: Option<Genesis>,
    pub(crate) disk_losses: usize,
    /// Whether it has told its player, in any life, that it is superseded.
    pub(crate) superseded: bool,
}

impl Node {
    pub(super) fn new(profile: Profile, role: Role) -> Self {
        Self {
            key: profile.signer.key(),
            profile,
            role,
            cheat: None,
            rigged: false,
            thinks: Some(Duration::from_millis(100)),
            dawdles: None,
            doubts: 40,
            speed: 1000,
            disk: Vec::new(),
            doomed: None,
            restarts: None,
            exits: false,
            events: Vec::new(),
            writes: 0,
            peer: None,
            up: false,
            life: 0,
            born: Time::ZERO,
            wake: None,
            moves_at: None,
            founded: false,
            torn: 0,
            event_checker: EventChecker::default(),
            wants_to_leave: false,
            sleep: None,
            sleeps: 0,
            stopwatch: Stopwatch::default(),
            saved_genesis: None,
            disk_losses: 0,
            superseded: false,
        }
    }

    /// Its key.
    pub fn key(&self) -> Key {
        self.key
    }

    /// Whether it is running.
    pub fn is_up(&self) -> bool {
        self.up
    }

    /// Whether it is running, and not frozen.
    pub(super) fn is_awake(&self) -> bool {
        self.up && self.sleep.is_none()
    }

    pub(super) fn is_reachable(&self) -> bool {
        self.up && self.sleep.as_ref().is_none_or(|sleep| !sleep.unreachable)
    }

    /// Whether it follows the protocol.
    pub fn is_honest(&self) -> bool {
        self.cheat.is_none()
    }

    /// Its peer, or the one that crashed.
    pub fn peer(&self) -> Option<&Peer> {
        self.peer.as_ref()
    }

    /// Its game, once it has one.
    pub fn ledger(&self) -> Option<&Ledger> {
        self.peer.as_ref()?.ledger()
    }

    /// Its seat in that game.
    pub fn seat(&self) -> Option<Seat> {
        self.ledger()?.genesis().seat_of(self.key)
    }

    /// How the game ended, if this life has been told.
    pub fn finish(&self) -> Option<&Finish> {
        self.event_checker.finish.as_ref()
    }

    /// Whether this life has been told the last that it will be of its game.
    pub fn is_done(&self) -> bool {
        self.event_checker.finish.is_some() || self.event_checker.halt.is_some()
    }

    /// Whether it has ever told an event like this.
    pub fn told(&self, like: impl Fn(&Event) -> bool) -> bool {
        self.events.iter().any(|(_, event)| like(event))
    }

    /// The node's own clock, which starts again with each life.
    pub(super) fn local(&self, now: Time) -> Time {
        Time::from_nanos((now - self.born).as_nanos() as u64 * u64::from(self.speed) / 1000)
    }

    /// The first moment of the world at which the node's clock shows `local`.
    pub(super) fn global(&self, local: Time) -> Time {
        self.born + Time::from_nanos((local.as_nanos() as u64 * 1000).div_ceil(self.speed.into()))
    }

    /// Appends a frame, and says whether the node survived it.
    pub(super) fn write(&mut self, entries: &[Entry], rng: &mut impl Rng) -> bool {
        // A rematch gets a journal of its own.
        if self.founded && matches!(entries[0], Entry::Proposal(_)) {
            self.disk.clear();
            self.founded = false;
            self.saved_genesis = None;
            self.superseded = false;
        }
        let mut frame = journal::frame(entries);
        let tear = self.doomed.take_if(|(left, _)| *left == 0).map(|(_, tear)| tear);
        self.doomed.iter_mut().for_each(|(left, _)| *left -= 1);
        match tear {
            None | Some(Tear::Whole) => {
                self.founded |= entries.iter().any(|entry| matches!(entry, Entry::Founding(_)));
            }
            Some(Tear::Nothing) => frame.clear(),
            Some(Tear::Prefix) => frame.truncate(rng.random_range(0..frame.len())),
            Some(Tear::Hole) => {
                let start = rng.random_range(0..frame.len());
                frame.iter_mut().skip(start).take(64).for_each(|byte| *byte = 0);
            }
        }
        self.disk.extend(frame);
        self.writes += 1;
        self.torn += usize::from(matches!(tear, Some(Tear::Prefix | Tear::Hole)));
        tear.is_none()
    }

    /// Any legal move. Who wins is of no interest here.
    pub(super) fn choose(&self, bidding: &Bidding, rng: &mut impl Rng) -> Move {
        // Only a right spot-on call puts several players out at once, so it is tried more often.
        let in_four = if bidding.rules().follows(HouseRule::SpotOn) { 3 } else { 1 };
        let challenge = if rng.random_ratio(in_four, 4) { Move::Exact } else { Move::Liar };
        if bidding.standing().is_some() && rng.random_ratio(self.doubts, 100) {
            return if bidding.check(challenge).is_ok() { challenge } else { Move::Liar };
        }
        let legal = bidding.legal();
        legal[rng.random_range(0..legal.len().div_ceil(2))]
    }
}
