//! Follows every side of every fork through the pooled messages.
//!
//! A ledger stops at a fork, and gives up on a round that is flooded with commits, so a cheater
//! could hide a result or a proof from it by adding lines. This search goes on in both cases. Where
//! it meets a limit, it notes who could have won beyond that point, so that no rival wins by default.

use std::{collections::BTreeMap, iter, sync::Arc};

use liars_dice_protocol::{
    Body, Ending, Hash, Seats, Verified,
    round::{Branch, Round},
};

use super::{
    pooled::{PooledEvidence, of_round},
    story::{FinalRound, Story},
    testimony::Testimony,
};

/// The most versions of one round that are followed. Each costs a pass over that round's messages.
const MAX_BRANCHES: usize = 64;

/// What the search found.
#[derive(Default)]
pub(super) struct Findings {
    /// Each branch, as far as it could be followed.
    pub stories: Vec<Story>,
    /// The first round with two final endings.
    pub fork: Option<u32>,
    /// Those who may be the winner by some of the logs, though no story says so.
    pub contenders: Seats,
}

/// A round that has yet to be decided, and the final rounds that lead to it.
struct OpenRound {
    branch: Branch,
    before: Vec<FinalRound>,
}

/// Searches from the `first` round on, and adds the frauds that it finds to `pooled`.
pub(super) fn search(first: Branch, logs: &[&Testimony], pooled: &mut PooledEvidence) -> Findings {
    let mut found = Findings::default();
    let mut open = vec![OpenRound { branch: first, before: Vec::new() }];
    while !open.is_empty() {
        for OpenRound { branch, before } in open.split_off(open.len().min(MAX_BRANCHES)) {
            found.add_contenders(branch.round().players());
            found.stories.push(Story { rounds: before, over: false, survivor: None });
        }
        // Every version of the round is read before any is decided, since a fraud on one side of a
        // fork is grounds for a drop on the other.
        open.iter_mut().for_each(|round| round.read(logs, pooled));
        open = open.into_iter().flat_map(|round| found.decide(round, logs, pooled)).collect();
    }
    found
}

impl Findings {
    /// Notes how a round ends, and returns the rounds that follow it.
    fn decide(
        &mut self,
        mut open: OpenRound,
        logs: &[&Testimony],
        pooled: &PooledEvidence,
    ) -> Vec<OpenRound> {
        let number = open.branch.round().number();
        let (players, cheaters) = (open.branch.round().players(), pooled.cheaters_by(number));
        let endings = open.branch.decide(pooled.gone_by(number));
        let forfeit = open.branch.forfeit(cheaters);
        // A proof ends a game of two. A log that stops here gives the cheater's opponent the game,
        // even if another log plays on.
        let given_away = forfeit.is_some() && players.iter().any(|seat| cheaters.contains(seat));
        if given_away && logs.iter().any(|log| open.may_be_last_in(log))
            || has_unproven_showdown(open.branch.round())
        {
            self.add_contenders(players);
        }
        if endings.len() > 1 {
            self.fork.get_or_insert(number);
        }
        let OpenRound { mut branch, before } = open;
        if endings.is_empty() {
            let (over, survivor) = (forfeit.is_some(), forfeit.flatten());
            self.stories.push(Story { rounds: before, over, survivor });
            return Vec::new();
        }
        let mut following = Vec::new();
        for (mut before, ending) in iter::repeat_n(before, endings.len()).zip(endings) {
            let Some(next) = branch.follow(ending) else { continue };
            before.extend(FinalRound::of(branch.round()));
            match next.round().game().winner() {
                None => following.push(OpenRound { branch: next, before }),
                survivor => self.stories.push(Story { rounds: before, over: true, survivor }),
            }
        }
        following
    }

    fn add_contenders(&mut self, seats: Seats) {
        self.contenders = self.contenders.iter().chain(seats.iter()).collect();
    }
}

impl OpenRound {
    /// Gives the round its messages. The commits that are least likely to be junk go first, and
    /// the round attaches its play to them before a flood can make that search too large.
    fn read(&mut self, logs: &[&Testimony], pooled: &mut PooledEvidence) {
        let number = self.branch.round().number();
        let suspicion = suspicion_of_commits(self.branch.round(), logs);
        let mut batches = BTreeMap::<u32, Vec<&Arc<Verified>>>::new();
        for message in of_round(&pooled.messages, number) {
            if message.body != Body::Leave {
                let batch = suspicion.get(&message.id()).copied().unwrap_or(0);
                batches.entry(batch).or_default().push(message);
            }
        }
        // Even a round with no messages has to count the leaves.
        batches.entry(0).or_default();
        let leaves = pooled.leaves_by(number);
        let frauds = batches.into_values().flat_map(|batch| self.branch.extend(batch, &leaves));
        pooled.convict(frauds.collect::<Vec<_>>());
    }

    /// Whether `log` helps to reach this round, but does not settle it.
    fn may_be_last_in(&self, log: &Testimony) -> bool {
        let leads_here = |last: &FinalRound| {
            of_round(&log.messages, self.before.len() as u32).iter().any(|message| {
                matches!(message.body, Body::Vote { state, ending, .. }
                    if (state, ending) == (last.state, Some(last.ending)))
            })
        };
        log.story.version_of(self.branch.round()).is_none()
            && self.before.last().is_none_or(leads_here)
    }
}

/// How likely each commit of `round` is to be junk. It is 0 for those behind a showdown that some
/// log proves alone. Otherwise it grows with the number of commits by the same seat beside it, in
/// the log that has the fewest.
fn suspicion_of_commits(round: &Round, logs: &[&Testimony]) -> BTreeMap<Hash, u32> {
    let is_commit = |message: &&Arc<Verified>| matches!(message.body, Body::Commit { .. });
    let mut suspicion = BTreeMap::<Hash, u32>::new();
    for log in logs {
        let commits: Vec<_> =
            of_round(&log.messages, round.number()).iter().filter(is_commit).collect();
        for by_seat in commits.chunk_by(|a, b| a.seat == b.seat) {
            let level = 1 + by_seat.len().ilog2();
            for commit in by_seat {
                let known = suspicion.entry(commit.id()).or_insert(level);
                *known = level.min(*known);
            }
        }
        if let Some(showdown) = log.story.version_of(round).and_then(|own| own.showdown.as_ref()) {
            suspicion.extend(showdown.messages.iter().filter(is_commit).map(|m| (m.id(), 0)));
        }
    }
    suspicion
}

/// Whether every player opened their cup for a showdown that has the votes to be final, but whose
/// play could not be attached. Either lines are missing, or a flood of commits has buried it.
fn has_unproven_showdown(round: &Round) -> bool {
    let mut revealed = BTreeMap::<Hash, Seats>::new();
    for message in round.messages() {
        if let Body::Reveal { challenge, .. } = message.body {
            let by = revealed.entry(challenge).or_default();
            *by = by.with(message.seat);
        }
    }
    revealed.into_iter().any(|(challenge, by)| {
        let showdown = Ending::Showdown(challenge);
        round.players().iter().all(|seat| by.contains(seat))
            && !round.eligible().contains(&showdown)
            && round.poll().is_final(showdown)
    })
}
