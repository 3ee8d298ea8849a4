//! What the history keeps of one log.

use liars_dice_protocol::{Genesis, Hash, Key, Ledger, Player, round::Round};
use liars_dice_rules::Seat;
use serde::{Deserialize, Serialize};

use crate::{Audit, Verdict, replay::was_good};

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
    /// Whether the game came to an end.
    pub over: bool,
    /// Who won it.
    pub winner: Option<Seat>,
    /// How many rounds were final.
    pub rounds: usize,
    /// How many messages its log holds.
    pub messages: usize,
    /// Who played, by seat.
    pub players: Vec<Entrant>,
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

/// What a player did in rounds whose cups were opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Play {
    /// Bids made.
    pub bids: u32,
    /// Those that the cups did not bear out.
    pub bluffs: u32,
    /// Challenges made, `exact` among them.
    pub challenges: u32,
    /// Those that were right.
    pub challenges_won: u32,
    /// How often each face came up, from 1 to 6.
    pub faces: [u32; 6],
}

impl Digest {
    /// The digest of a log, unless it is invalid.
    pub fn of(audit: &Audit) -> Option<Self> {
        let ledger = audit.sound_ledger()?;
        let mut digest = Self {
            over: audit.verdict == Verdict::Valid,
            winner: audit.winner(),
            rounds: audit.rounds(),
            messages: audit.messages(),
            ..Self::unplayed(ledger.genesis())
        };
        for (entrant, play) in digest.players.iter_mut().zip(Play::of(ledger)) {
            entrant.play = play;
        }
        Some(digest)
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
            over: false,
            winner: None,
            rounds: 0,
            messages: 0,
            players: genesis.players.iter().zip(genesis.names()).map(entrant).collect(),
        }
    }
}

impl Play {
    /// Each seat's play in a game.
    pub(crate) fn of(ledger: &Ledger) -> Vec<Self> {
        let mut plays = vec![Self::default(); ledger.genesis().players.len()];
        for showdown in ledger.rounds().iter().filter_map(Round::showdown) {
            for &(seat, mv) in &showdown.moves {
                let (play, good) = (&mut plays[seat], was_good(showdown, seat, mv));
                if mv.is_challenge() {
                    play.challenges += 1;
                    play.challenges_won += u32::from(good);
                } else {
                    play.bids += 1;
                    play.bluffs += u32::from(!good);
                }
            }
            for (play, cup) in plays.iter_mut().zip(&showdown.cups) {
                cup.iter().for_each(|&face| play.faces[usize::from(face) - 1] += 1);
            }
        }
        plays
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.bids += other.bids;
        self.bluffs += other.bluffs;
        self.challenges += other.challenges;
        self.challenges_won += other.challenges_won;
        self.faces.iter_mut().zip(other.faces).for_each(|(count, more)| *count += more);
    }
}
