//! What the history keeps of one game.

use liars_dice_language::t;
use liars_dice_protocol::{Genesis, Hash, Key, Player};
use liars_dice_rules::{Seat, words::Names};
use serde::{Deserialize, Serialize};

use crate::{
    audit::Audit,
    judgement::{GameResult, Judgement, Story},
    play::Play,
    standstill::Standstill,
    verdict::Verdict,
};

/// One game in a few numbers. Players' text in it is safe to print.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Digest {
    /// The game's id.
    pub game: Hash,
    /// The name of the rule set.
    pub rules: String,
    /// What was at stake.
    pub wager: Option<String>,
    /// The one seat that owes it, if it falls on the last placed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub debtor: Option<Seat>,
    /// Whether the game came to an end that is not disputed.
    pub over: bool,
    /// Who won it.
    pub winner: Option<Seat>,
    /// How many rounds were final.
    pub rounds: usize,
    /// How many messages its logs hold.
    pub messages: usize,
    /// Who played, by seat.
    pub players: Vec<Entrant>,
    /// The seats that are proven cheats.
    #[serde(default)]
    pub cheaters: Vec<Seat>,
    /// The seats that were evicted on a timeout on the way to the win.
    #[serde(default)]
    pub timed_out: Vec<Seat>,
    /// Whether some round has two final endings. A win may stand all the same.
    #[serde(default)]
    pub forked: bool,
    /// Whether the game has rival endings, none of which can be preferred.
    #[serde(default)]
    pub disputed: bool,
    /// Where the game stopped, if it is unfinished.
    #[serde(default)]
    pub standstill: Option<Standstill>,
    /// The name of the appointed witness, who has the seat after the players.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub witness: Option<String>,
}

/// One player in one game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entrant {
    /// What the table called them.
    pub name: String,
    /// Their key.
    pub key: Key,
    /// Whether they were a bot that another player ran.
    pub bot: bool,
    /// How they played.
    pub play: Play,
}

impl Digest {
    /// The digest of a game, by all of its logs.
    pub fn judged(judgement: &Judgement) -> Self {
        Self {
            over: matches!(judgement.result, GameResult::Won(_) | GameResult::NoWinner),
            winner: judgement.result.winner(),
            messages: judgement.messages,
            cheaters: judgement.cheaters.clone(),
            timed_out: judgement.timed_out.clone(),
            standstill: judgement.standstill.clone(),
            forked: judgement.fork.is_some(),
            disputed: judgement.result == GameResult::Disputed,
            ..Self::played(&judgement.founding.genesis, &judgement.story)
        }
    }

    /// The digest of one log, unless it is invalid. Where a game may have several logs, use
    /// [`judged`](Self::judged), which also finds the proofs that they hold only together.
    pub fn of(audit: &Audit) -> Option<Self> {
        let ledger = audit.sound_ledger()?;
        Some(Self {
            over: audit.verdict == Verdict::Valid,
            winner: audit.winner(),
            messages: audit.messages(),
            cheaters: audit.cheaters(),
            timed_out: audit.timed_out(),
            standstill: Standstill::of(ledger),
            ..Self::played(ledger.genesis(), &Story::of(ledger))
        })
    }

    /// Whether a wager falls on `seat`, once the game has a winner.
    pub fn owes(&self, seat: Seat) -> bool {
        self.winner != Some(seat) && self.debtor.is_none_or(|debtor| debtor == seat)
    }

    /// Where an unfinished game stopped and what is at stake in it, as told to the player in `you`.
    /// If they were already out, there is nothing to tell: only their log stops there.
    pub fn describe_standstill(&self, you: Option<Seat>) -> Option<String> {
        let stop = self
            .standstill
            .as_ref()
            .filter(|stop| !self.over && stop.dice.len() == self.players.len())?;
        if you.is_some_and(|seat| stop.dice.get(seat.index()).is_none_or(|&dice| dice == 0)) {
            return None;
        }
        let names =
            Names::new(self.players.iter().map(|player| player.name.clone()).collect(), you);
        let wager = self.wager.as_ref().map(|wager| format!(" {}", t!("Wager: {wager}", wager)));
        Some(stop.describe(&names) + &wager.unwrap_or_default())
    }

    fn played(genesis: &Genesis, story: &Story) -> Self {
        let mut digest = Self { rounds: story.rounds.len(), ..Self::unplayed(genesis) };
        digest.debtor =
            genesis.terms.sole_debtor(story.rounds.iter().flat_map(|it| it.out.clone()));
        let plays = Play::of(genesis.players.len(), story.showdowns());
        digest.players.iter_mut().zip(plays).for_each(|(entrant, play)| entrant.play = play);
        digest
    }

    /// The digest of a game of which only the genesis is known.
    pub fn unplayed(genesis: &Genesis) -> Self {
        let entrant = |(player, name): (&Player, String)| Entrant {
            name,
            key: player.key,
            bot: player.owner.is_some_and(|owner| owner != player.key),
            play: Play::default(),
        };
        Self {
            game: genesis.id(),
            rules: genesis.terms.rules.set.to_string(),
            wager: genesis.terms.wager.as_ref().map(ToString::to_string),
            debtor: None,
            over: false,
            winner: None,
            rounds: 0,
            messages: 0,
            players: genesis.players.iter().zip(genesis.names()).map(entrant).collect(),
            cheaters: Vec::new(),
            timed_out: Vec::new(),
            forked: false,
            disputed: false,
            standstill: None,
            witness: genesis.witness.as_ref().and_then(|_| genesis.names().pop()),
        }
    }
}
