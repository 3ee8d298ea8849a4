//! One result from any number of logs of a game.
//!
//! Adding a log never helps a cheat: proofs are pooled, lines that are missing from one log are
//! supplied by another, and neither the length of a log nor the order of the logs counts.

mod headline;
mod pooled;
mod result;
mod search;
mod story;
mod testimony;

use std::{cmp::Reverse, sync::Arc};

use liars_dice_protocol::{Founding, Fraud, Hash, Ledger, Seats, round::Branch};
use liars_dice_rules::Seat;

pub use self::{headline::Headline, result::GameResult, testimony::Testimony};
use self::{
    pooled::{PooledEvidence, of_round},
    search::{Findings, search},
    story::FinalRound,
};
pub(crate) use self::{result::Claims, story::Story};
use crate::{
    evidence::{Conflict, both_sides},
    standstill::Standstill,
};

/// The result of one game, by all of its logs.
#[non_exhaustive]
pub struct Judgement {
    /// The game's id.
    pub game: Hash,
    /// What the logs amount to.
    pub result: GameResult,
    /// Everyone who is the last player standing on some side of the game, cheats included.
    pub claimants: Vec<Seat>,
    /// Everyone whom the logs prove to have cheated, one by one or together.
    pub cheaters: Vec<Seat>,
    /// The seats that the final rounds put out, in the order in which they went. Their places are
    /// final even if the game is unfinished. In a dispute, those that went before the fork.
    pub out: Vec<Seat>,
    /// The seats that were evicted on a timeout on the way to the win, if there is a winner.
    pub timed_out: Vec<Seat>,
    /// The first round that has two final endings, if one has.
    pub fork: Option<u32>,
    /// How many final rounds lead to the result. In a dispute, those before the fork.
    pub rounds: usize,
    /// How many distinct messages the logs hold.
    pub messages: usize,
    /// The place, among the logs given, of the one that best shows the result by itself.
    pub best_log: usize,
    /// Where the game stopped, if it is unfinished.
    pub standstill: Option<Standstill>,
    pub(crate) founding: Arc<Founding>,
    pub(crate) story: Story,
    pub(crate) frauds: Vec<Fraud>,
    pub(crate) fork_proofs: Vec<Conflict>,
}

impl Judgement {
    /// Judges `logs`; `None` unless there are some, and they are all of one game.
    pub fn new(logs: &[&Testimony]) -> Option<Self> {
        let first = logs.first().filter(|first| logs.iter().all(|l| l.game() == first.game()))?;
        let mut pooled = PooledEvidence::new(first.founding.clone(), logs);
        let mut ledger = Ledger::new(Founding::clone(&first.founding)).ok()?;
        if logs.len() > 1 {
            // This finds two messages in one slot, where each stands in another log.
            ledger.extend(pooled.messages.iter().cloned());
            pooled.convict(ledger.frauds().cloned());
        }
        let Findings { stories, fork, contenders } =
            search(Branch::first(&ledger), logs, &mut pooled);
        let fork = logs.iter().filter_map(|log| log.fork).chain(fork).min();
        let stories = stories.iter().chain(logs.iter().map(|log| &log.story));

        let claims = Claims {
            winners: stories.clone().filter_map(|story| story.survivor).collect(),
            contenders,
            cheaters: pooled.cheaters_by(u32::MAX),
            forked: fork.is_some(),
            over: stories.clone().any(|story| story.over),
        };
        let result = claims.result();
        let mut story = standing_story(result, stories, &pooled)?.clone();
        if result == GameResult::Disputed {
            story.rounds.truncate(fork.map_or(0, |round| round as usize - 1));
            story.over = false;
            story.survivor = None;
        }
        let standstill =
            if logs.len() > 1 { Standstill::of(&ledger) } else { first.standstill.clone() };
        let won = result.winner().is_some();
        let proofs_in =
            |round| both_sides(round, of_round(&pooled.messages, round), pooled.frauds.values());
        Some(Self {
            game: first.game(),
            result,
            claimants: claims.winners.iter().collect(),
            cheaters: pooled.frauds.keys().copied().collect(),
            out: story.rounds.iter().flat_map(|round| round.out.iter().copied()).collect(),
            timed_out: timeouts(&story, &pooled).iter().filter(|_| won).collect(),
            fork,
            rounds: story.rounds.len(),
            messages: pooled.messages.len(),
            best_log: best_log(logs, &story)?,
            standstill: standstill.filter(|_| result == GameResult::Unfinished),
            founding: first.founding.clone(),
            fork_proofs: fork.map(proofs_in).unwrap_or_default(),
            frauds: pooled.frauds.into_values().collect(),
            story,
        })
    }

    /// The result in words. Players' text in it is safe to print.
    pub fn headline(&self) -> String {
        Headline::of(self).to_string()
    }
}

/// The story behind `result`. Cheaters can write a second story with the same winner, but they
/// cannot add a showdown to it without that winner's signature. So showdowns decide between them.
fn standing_story<'a>(
    result: GameResult,
    stories: impl Iterator<Item = &'a Story>,
    pooled: &PooledEvidence,
) -> Option<&'a Story> {
    let fitting = stories.filter(|story| match result {
        GameResult::Won(winner) => story.survivor == Some(winner),
        GameResult::NoWinner => story.over,
        GameResult::Disputed | GameResult::Unfinished => true,
    });
    fitting.max_by_key(|story| {
        let last = story.rounds.last().map(|round| (round.state, round.ending));
        let timeouts = timeouts(story, pooled).len();
        (story.showdowns().count(), Reverse(timeouts), story.rounds.len(), last, story.survivor)
    })
}

/// The seats that `story` drops although they had neither left nor cheated.
fn timeouts(story: &Story, pooled: &PooledEvidence) -> Seats {
    let timeout = |(number, round): (u32, &FinalRound)| {
        let (seat, voter) = round.dropped?;
        let gone = pooled.gone_by(number);
        (!gone.contains(seat) && !gone.contains(voter)).then_some(seat)
    };
    (1..).zip(&story.rounds).filter_map(timeout).collect()
}

fn best_log(logs: &[&Testimony], story: &Story) -> Option<usize> {
    (0..logs.len()).max_by_key(|&at| {
        let Testimony { story: own, fork, frauds, name, .. } = logs[at];
        let shared = own.shared_with(story);
        let (agrees, ends_alike) = (shared == own.rounds.len(), own.over == story.over);
        (fork.is_none(), agrees, shared, ends_alike, frauds.len(), Reverse(name))
    })
}
