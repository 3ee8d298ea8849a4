//! Promises 2 to 5, held against everything that anyone knew.

use std::collections::BTreeMap;

use liars_dice_protocol::{Body, Ending, Founding, Ledger, Seats, Status, Step, round::Round};
use liars_dice_rules::Seat;

use super::{Breach, Promise};
use crate::{Node, World};

pub(crate) struct PooledEvidence<'a> {
    /// What each honest node knew, running or not.
    pub ledgers: Vec<&'a Ledger>,
    /// All that any node knew, in one ledger.
    pub union: Ledger,
    pub cheaters: Seats,
    /// The honest players who asked to leave.
    leavers: Seats,
}

impl<'a> PooledEvidence<'a> {
    /// The evidence on the first game that some node holds.
    pub fn gather(world: &'a World) -> Option<Self> {
        let game = world.nodes.iter().find_map(Node::ledger)?;
        let ledger = |node: &'a Node| node.ledger().filter(|ledger| ledger.id() == game.id());
        let seats = |such: fn(&Node) -> bool| -> Seats {
            let nodes = world.nodes.iter().filter(|node| such(node));
            nodes.filter_map(|node| game.genesis().seat_of(node.key)).collect()
        };
        Some(Self {
            ledgers: world.honest().filter_map(ledger).collect(),
            union: merge(world, game, world.nodes.iter().filter_map(ledger)),
            cheaters: game.genesis().implicated(seats(|node| !node.is_honest()).iter()),
            leavers: seats(|node| node.wants_to_leave),
        })
    }

    /// If nobody cheats, all peers agree.
    pub fn agreement(&self) -> Result<(), Breach> {
        let all = self.union.status();
        for ledger in self.ledgers.iter().filter(|_| self.cheaters.is_empty()) {
            let fits = !matches!(all, Status::Forked(_))
                && conflict(ledger, &self.union).is_none()
                && [Status::Playing, all].contains(&ledger.status());
            Promise::Agreement.holds(fits, || {
                format!("one peer has {:?}, and all together {all:?}", ledger.status())
            })?;
        }
        Ok(())
    }

    /// No honest player is ever blamed, and where ledgers conflict, somebody is.
    pub fn accountability(&self) -> Result<(), Breach> {
        for fraud in self.ledgers.iter().copied().chain([&self.union]).flat_map(Ledger::frauds) {
            Promise::Accountability.holds(self.cheaters.contains(fraud.seat), || {
                format!("honest seat {} is said to have {}", fraud.seat, fraud.kind)
            })?;
        }
        let conflicts = self.ledgers.iter().filter_map(|ledger| conflict(ledger, &self.union));
        let forks = self.ledgers.iter().copied().chain([&self.union]).filter_map(fork);
        let Some(first) = conflicts.chain(forks).min() else { return Ok(()) };
        let named = self.union.frauds().any(|fraud| fraud.round <= first);
        Promise::Accountability.holds(named && fork(&self.union) == Some(first), || {
            format!("the logs conflict in round {first}, and do not show who forked it")
        })
    }

    /// Among three or more, one cheater cannot fork a round unless someone else could be dropped.
    pub fn lone_cheater(&self) -> Result<(), Breach> {
        let Some(number) = fork(&self.union) else { return Ok(()) };
        let round = &self.union.rounds()[number as usize - 1];
        let cheaters = self.cheaters_in(round);
        let someone_else = |v: &Ending| matches!(*v, Ending::Drop(x) if !self.cheaters.contains(x));
        let excused =
            round.is_heads_up() || cheaters.len() > 1 || round.eligible().iter().any(someone_else);
        Promise::LoneCheater.holds(excused, || format!("{cheaters:?} alone forked round {number}"))
    }

    /// An honest player is dropped only at their own wish, or on the word of most of the people.
    pub fn eviction(&self) -> Result<(), Breach> {
        let genesis = self.union.genesis();
        for (round, seat) in self.evictions() {
            let people: Seats = round.players().iter().map(|it| genesis.person(it)).collect();
            // Where one person holds all the dice, only their own seats can be at odds.
            let person = |it| if people.len() > 1 { genesis.person(it) } else { it };
            let voters: Seats = round.players().iter().map(person).collect();
            let mut accusers = BTreeMap::<(Seat, Step), Seats>::new();
            for message in round.messages().filter(|m| person(m.seat) != person(seat)) {
                if let Body::Accuse { accused, step, state } = message.body
                    && (person(accused), state) == (person(seat), round.state())
                    && (voters.contains(person(message.seat)) || voters.len() == 2)
                {
                    let by = accusers.entry((accused, step)).or_default();
                    *by = by.with(person(message.seat));
                }
            }
            let has_voter = |by: &Seats| by.iter().any(|it| voters.contains(it));
            let suffice = |by: &Seats| by.len() > voters.len() / 2 && has_voter(by);
            Promise::Eviction.holds(accusers.values().any(suffice), || {
                format!("seat {seat} was dropped in round {} on {accusers:?}", round.number())
            })?;
        }
        Ok(())
    }

    /// More than is promised: on a calm network, a minority of cheaters cannot even trick honest
    /// players into accusing one of their own who is there.
    pub fn timely_players_stay(&self, vanished: &[Seat]) -> Result<(), Breach> {
        let genesis = self.union.genesis();
        let was_there =
            |seat| vanished.iter().all(|&it| genesis.person(it) != genesis.person(seat));
        for (round, seat) in self.evictions().filter(|&(_, seat)| was_there(seat)) {
            Promise::Eviction.holds(self.cheaters_in(round).len() >= round.quorum(), || {
                format!("seat {seat} was timely, and was dropped in round {}", round.number())
            })?;
        }
        Ok(())
    }

    /// Each drop, in any honest ledger, of an honest player who did not ask to leave.
    fn evictions(&self) -> impl Iterator<Item = (&'a Round, Seat)> {
        let rounds = self.ledgers.iter().flat_map(|ledger| ledger.rounds());
        let left =
            |x| self.leavers.contains(x) || self.leavers.contains(self.union.genesis().person(x));
        // A bot that is asked to leave stops playing, so its owner may be timed out before it is dropped.
        let gave_up = move |round: &Round, x| round.dropped_with(x).with(x).iter().any(left);
        rounds.filter_map(move |round| match round.ending()? {
            Ending::Drop(x) if !self.cheaters.contains(x) && !gave_up(round, x) => Some((round, x)),
            _ => None,
        })
    }

    fn cheaters_in(&self, round: &Round) -> Seats {
        self.cheaters.iter().filter(|&seat| round.is_voter(seat)).collect()
    }
}

/// A fresh ledger of `game` with every message of `ledgers`, added all at once and in reverse order.
pub(super) fn merge<'a>(
    world: &World,
    game: &Ledger,
    ledgers: impl Iterator<Item = &'a Ledger>,
) -> Ledger {
    let scheme = world.nodes[0].profile.signer.scheme();
    let founding = Founding::clone(game.founding());
    let mut merged = Ledger::with_scheme(founding, scheme).expect("a founding that held before");
    merged
        .extend(ledgers.flat_map(Ledger::messages).cloned().collect::<Vec<_>>().into_iter().rev());
    merged
}

pub(super) fn fork(ledger: &Ledger) -> Option<u32> {
    match ledger.status() {
        Status::Forked(fork) => Some(fork.round),
        Status::Playing | Status::Over(_) => None,
    }
}

/// The first round that two ledgers end differently.
fn conflict(a: &Ledger, b: &Ledger) -> Option<u32> {
    let differ =
        |(a, b): &(&Round, &Round)| a.ending().zip(b.ending()).is_some_and(|(a, b)| a != b);
    a.rounds().iter().zip(b.rounds()).find(differ).map(|(round, _)| round.number())
}
