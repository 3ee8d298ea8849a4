//! What can be done to a world from outside.

use std::convert::Infallible;

use liars_dice_protocol::{Input, Intent, Peer, Randomness, Time};
use rand::{SeedableRng, TryCryptoRng, TryRng, rngs::StdRng};

use super::{Node, Role, Weather, World};
use crate::check::{EventChecker, Promise, Stopwatch};

/// A fault, its repair, or a player's wish.
#[derive(Clone, Debug)]
pub enum Action {
    /// Starts a node that is not running: from its journal, if that holds anything.
    Start(usize),
    /// Kills a node, as `kill -9` would.
    Kill(usize),
    /// Parts these nodes from the rest, and their connections close.
    Split(Vec<usize>),
    /// Parts these nodes from the rest, and nobody is told.
    Blackout(Vec<usize>),
    /// Closes the link between two nodes.
    Cut(usize, usize),
    /// Mends every link.
    Mend,
    /// Changes the weather.
    Weather(Weather),
    /// A node's player asks for something.
    Intent(usize, Intent),
    /// Starts a second node from a copy of this one's journal, key and habits. The copy deals with
    /// these nodes alone, and the original with the rest.
    Twin(usize, Vec<usize>),
}

impl World {
    /// Does `action` now.
    pub fn act(&mut self, action: Action) {
        let parts = |side: &[usize], a, b| side.contains(&a) != side.contains(&b);
        match action {
            Action::Start(at) => self.start(at),
            Action::Kill(at) => self.kill(at),
            Action::Split(side) => self.set_links(|a, b, link| link.cut |= parts(&side, a, b)),
            Action::Blackout(side) => self.set_links(|a, b, link| link.dark |= parts(&side, a, b)),
            Action::Cut(x, y) => {
                self.set_links(|a, b, link| link.cut |= (a, b) == (x.max(y), x.min(y)))
            }
            Action::Mend => self.set_links(|_, _, link| (link.cut, link.dark) = (false, false)),
            Action::Weather(weather) => self.weather = weather,
            Action::Intent(at, intent) => {
                let node = &mut self.nodes[at];
                node.wants_to_leave |= intent == Intent::Leave && node.is_awake();
                let _ = self.feed(at, Input::Intent(intent));
            }
            Action::Twin(at, company) => self.twin(at, &company),
        }
    }

    fn start(&mut self, at: usize) {
        let node = &mut self.nodes[at];
        if node.up {
            return;
        }
        let rng: Randomness = if node.rigged {
            Box::new(ZeroRandomness)
        } else {
            Box::new(StdRng::from_rng(&mut self.rng))
        };
        match node.boot(&self.terms, rng) {
            Ok(peer) => node.peer = Some(peer),
            Err(why) => return self.breach(Promise::Resume, format!("node {at}: {why}")),
        }
        node.up = true;
        node.life += 1;
        node.born = self.now;
        node.event_checker = EventChecker::default();
        node.stopwatch = Stopwatch::default();
        self.set_links(|_, _, _| {});
        let _ = self.feed(at, Input::Tick);
    }

    pub(super) fn kill(&mut self, at: usize) {
        let node = &mut self.nodes[at];
        if !std::mem::take(&mut node.up) {
            return;
        }
        node.wake = None;
        node.moves_at = None;
        node.sleep = None;
        if let Some(delay) = node.restarts {
            self.after(delay, Action::Start(at));
        }
        self.set_links(|_, _, _| {});
    }

    fn twin(&mut self, at: usize, company: &[usize]) {
        let (original, copy) = (&self.nodes[at], self.nodes.len());
        let mut twin = Node::new(original.profile.clone(), Role::Guest);
        twin.disk = original.disk.clone();
        twin.cheat = original.cheat.clone();
        twin.thinks = original.thinks;
        twin.doubts = original.doubts;
        twin.exits = original.exits;
        self.nodes.push(twin);
        self.set_links(|a, b, link| {
            link.barred |= match (a, b) {
                _ if a == copy => b == at || !company.contains(&b),
                (other, this) | (this, other) if this == at => company.contains(&other),
                _ => false,
            }
        });
        self.start(copy);
    }
}

impl Node {
    fn boot(
        &mut self,
        terms: &liars_dice_protocol::Terms,
        rng: Randomness,
    ) -> Result<Peer, Box<dyn std::error::Error>> {
        let (entries, profile) = (self.read_disk()?, self.profile.clone());
        Ok(match self.role {
            _ if !entries.is_empty() => Peer::resume(Time::ZERO, profile, entries, rng)?,
            Role::Organiser(seats) => Peer::open(profile, terms.clone(), seats, rng)?,
            Role::Guest => Peer::join(profile, false, rng),
            Role::WaryGuest => Peer::join(profile, true, rng),
            Role::Witness => Peer::witness(profile, rng),
            Role::Spectator => Peer::watch(profile, rng),
        })
    }
}

/// The randomness of a player who picks their own rolls.
struct ZeroRandomness;

impl TryRng for ZeroRandomness {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(0)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(0)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(0);
        Ok(())
    }
}

impl TryCryptoRng for ZeroRandomness {}
