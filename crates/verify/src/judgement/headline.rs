//! A game's result in words.

use std::fmt;

use liars_dice_language::t;
use liars_dice_rules::{Seat, words};
use serde::{Deserialize, Serialize};

use super::{GameResult, Judgement};
use crate::words::{cheated, named, rests_on_timeout};

/// A game's result, which can be stored, and displays in the language of whoever then reads it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Headline {
    names: Vec<String>,
    result: GameResult,
    fork: Option<u32>,
    rounds: usize,
    claimants: Vec<Seat>,
    timed_out: Vec<Seat>,
    cheaters: Vec<Seat>,
}

impl Headline {
    /// The headline of a judgement.
    pub fn of(judgement: &Judgement) -> Self {
        Self {
            names: judgement.founding.genesis.names(),
            result: judgement.result,
            fork: judgement.fork,
            rounds: judgement.rounds,
            claimants: judgement.claimants.clone(),
            timed_out: judgement.timed_out.clone(),
            cheaters: judgement.cheaters.clone(),
        }
    }
}

impl fmt::Display for Headline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (names, rounds) = (&self.names, words::rounds(self.rounds));
        let claimants = named(names, self.claimants.iter().copied());
        let result = match (self.result, self.fork, self.claimants.len()) {
            (GameResult::Won(winner), None, _) => {
                t!("{name} won after {rounds}.", name = names[winner], rounds)
            }
            (GameResult::Won(winner), Some(round), _) => t!(
                "{name} won after {rounds}. The game forks in round {round}, but any other claim to \
                 the win is by a proven cheat.",
                name = names[winner],
                rounds,
                round
            ),
            (GameResult::NoWinner, _, 0) => {
                t!("Nobody won: no player was left in the game.").to_owned()
            }
            (GameResult::NoWinner, ..) => {
                t!("Nobody won: {name} outlasted the rest, but is disqualified.", name = claimants)
            }
            (GameResult::Disputed, Some(round), _) => t!(
                "The result is disputed, and nobody owes anything. The game forks in round \
                 {round}, and the win is claimed for {claimants}.",
                round,
                claimants
            ),
            (GameResult::Disputed, None, _) => t!(
                "The result is disputed, and nobody owes anything. The win is claimed for \
                 {claimants}, but the logs also hold part of a rival ending.",
                claimants
            ),
            (GameResult::Unfinished, ..) => {
                t!("It is unfinished after {rounds}, with no winner.", rounds)
            }
        };
        write!(
            f,
            "{result}{}{}",
            rests_on_timeout(names, &self.timed_out),
            cheated(names, &self.cheaters)
        )
    }
}
