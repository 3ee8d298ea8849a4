//! A built-in bot in a seat, and the pace at which it plays. It hears the same events as a person,
//! and nothing more.

use std::{fmt, time::Duration};

use liars_dice_bots::{Bot, Level, Sight};
use liars_dice_protocol::{Event, Key, Randomness, RoundSoFar, Time};
use liars_dice_rules::{Move, Seat};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde::{Deserialize, Serialize};

/// After a reveal, a bot gives people this many times its pace to look at the cups.
const REVEAL_PACES: u32 = 4;

/// One decision for a bot to work out.
#[derive(Serialize, Deserialize)]
pub struct Job {
    turn: TurnId,
    bot: Bot,
    sight: Box<Sight>,
    seed: [u8; 32],
}

/// A bot's decision.
#[derive(Debug, Serialize, Deserialize)]
pub struct Thought {
    turn: TurnId,
    mv: Move,
}

/// Tells one turn of one bot from every other, so that a late thought is never played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct TurnId(Key, u64);

impl Job {
    /// Does the work.
    pub fn run(&self) -> Thought {
        let mv = self.bot.choose(&self.sight, &mut StdRng::from_seed(self.seed));
        Thought { turn: self.turn, mv }
    }
}

impl fmt::Debug for Job {
    /// Leaves out the bot's cup.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job").field("turn", &self.turn).finish_non_exhaustive()
    }
}

/// A move that the bot owes.
struct OwedMove {
    due: Time,
    chosen: Option<Move>,
}

pub(crate) struct Autopilot {
    bot: Bot,
    pace: Duration,
    /// The pace, shortened to fit the table's clock.
    thinking_time: Duration,
    reveal_time: Duration,
    me: Option<Seat>,
    round: Option<RoundSoFar>,
    still_until: Time,
    turn: TurnId,
    owed: Option<OwedMove>,
}

impl Autopilot {
    pub fn new(key: Key, level: Level, pace: Duration) -> Self {
        Self {
            bot: Bot::new(level),
            pace,
            thinking_time: pace,
            reveal_time: Duration::ZERO,
            me: None,
            round: None,
            still_until: Time::ZERO,
            turn: TurnId(key, 0),
            owed: None,
        }
    }

    pub fn level(&self) -> Level {
        self.bot.level()
    }

    /// Follows the game, and returns a job when the bot's turn comes.
    pub fn hear(&mut self, now: Time, event: &Event, rng: &mut Randomness) -> Option<Job> {
        RoundSoFar::follow(&mut self.round, event);
        match event {
            Event::Start(seating) => {
                let terms = &seating.genesis.terms;
                self.bot = Bot::new(self.level());
                self.me = seating.me;
                self.owed = None;
                self.still_until = now;
                self.thinking_time = terms.clock().map_or(self.pace, |t| self.pace.min(t / 4));
                self.reveal_time = terms.reveal_time().min(self.pace * REVEAL_PACES);
            }
            Event::Round { .. } | Event::Move(..) => self.owed = None,
            Event::Turn(bidding) if Some(bidding.turn()) == self.me => return self.think(now, rng),
            Event::Reveal(reveal) => {
                let showdown = &reveal.showdown;
                self.bot.observe(showdown.opening, &bare(&showdown.moves), &showdown.cups);
                self.still_until = self.still_until.max(now + self.reveal_time);
            }
            _ => {}
        }
        None
    }

    fn think(&mut self, now: Time, rng: &mut Randomness) -> Option<Job> {
        let round = self.round.as_ref()?;
        let sight = Box::new(Sight::new(round.opening, &bare(&round.moves), &round.cup).ok()?);
        let pause = self.thinking_time.mul_f64(rng.random_range(0.6..1.4));
        self.owed = Some(OwedMove { due: self.still_until.max(now) + pause, chosen: None });
        self.turn.1 += 1;
        let mut seed = [0; 32];
        rng.fill(&mut seed);
        Some(Job { turn: self.turn, bot: self.bot.clone(), sight, seed })
    }

    /// Keeps a thought, if it is this bot's and for the turn in hand.
    pub fn take(&mut self, thought: &Thought) {
        if let Some(owed) = self.owed.as_mut().filter(|_| thought.turn == self.turn) {
            owed.chosen = Some(thought.mv);
        }
    }

    /// Plays the rest of the game with no pauses, since nobody is left to watch it.
    pub fn hurry(&mut self) {
        self.thinking_time = Duration::ZERO;
        self.reveal_time = Duration::ZERO;
        self.hold(Time::ZERO);
    }

    /// Keeps still until this time, and no longer.
    pub fn hold(&mut self, until: Time) {
        self.still_until = until;
        if let Some(owed) = &mut self.owed {
            owed.due = until + self.thinking_time;
        }
    }

    /// When the chosen move is to be played.
    pub fn deadline(&self) -> Option<Time> {
        self.owed.as_ref().filter(|owed| owed.chosen.is_some()).map(|owed| owed.due)
    }

    /// Takes the chosen move, if its time has come.
    pub fn due_move(&mut self, now: Time) -> Option<Move> {
        self.owed.take_if(|owed| owed.chosen.is_some() && owed.due <= now)?.chosen
    }
}

/// The moves, without who made them.
fn bare(moves: &[(Seat, Move)]) -> Vec<Move> {
    moves.iter().map(|&(_, mv)| mv).collect()
}
