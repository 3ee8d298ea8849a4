//! A built-in bot in a seat. It hears the same events as a person, and nothing more.

use std::{future, time::Duration};

use liars_dice_bots::{Bot, Level, Sight};
use liars_dice_protocol::Cup;
use liars_dice_rules::{Bidding, Move, Seat};
use rand::RngExt;
use tokio::{
    task::{self, JoinHandle},
    time::{self, Instant},
};

use crate::Event;

/// After a reveal, a bot gives people this many times its pace to look at the cups.
const REVEAL_PACES: u32 = 4;

pub(super) struct Autopilot {
    bot: Bot,
    pace: Duration,
    think: Duration,
    linger: Duration,
    me: Option<Seat>,
    round: Option<(Bidding, Cup)>,
    moves: Vec<Move>,
    not_before: Instant,
    thinking: Option<(Instant, JoinHandle<Move>)>,
}

impl Autopilot {
    pub fn new(level: Level, pace: Duration) -> Self {
        Self {
            bot: Bot::new(level),
            pace,
            think: pace,
            linger: Duration::ZERO,
            me: None,
            round: None,
            moves: Vec::new(),
            not_before: Instant::now(),
            thinking: None,
        }
    }

    pub fn hear(&mut self, event: &Event) {
        match event {
            Event::Start(seating) => {
                let terms = &seating.genesis.terms;
                *self = Self::new(self.bot.level(), self.pace);
                self.me = seating.me;
                self.think = terms.clock().map_or(self.pace, |turn| self.pace.min(turn / 4));
                self.linger = terms.reveal_time().min(self.pace * REVEAL_PACES);
            }
            Event::Round { opening, cup, .. } => {
                self.round = cup.clone().map(|cup| (*opening, cup));
                self.moves.clear();
                self.thinking = None;
            }
            Event::Move(_, mv) => {
                self.moves.push(*mv);
                self.thinking = None;
            }
            Event::Turn(bidding) if Some(bidding.turn()) == self.me => self.think(),
            Event::Reveal(reveal) => {
                let showdown = &reveal.showdown;
                let moves: Vec<Move> = showdown.moves.iter().map(|&(_, mv)| mv).collect();
                self.bot.observe(showdown.opening, &moves, &showdown.cups);
                self.not_before = self.not_before.max(Instant::now() + self.linger);
            }
            _ => {}
        }
    }

    pub fn hold(&mut self, time: Duration) {
        self.not_before = Instant::now() + time;
        if let Some((due, _)) = &mut self.thinking {
            *due = self.not_before + self.think;
        }
    }

    fn think(&mut self) {
        let sight = self
            .round
            .as_ref()
            .and_then(|(opening, cup)| Sight::new(*opening, &self.moves, cup).ok());
        let due = self.not_before.max(Instant::now())
            + self.think.mul_f64(rand::rng().random_range(0.6..1.4));
        let bot = self.bot.clone();
        // On a thread of its own, so that a long think never holds up the network.
        self.thinking = sight
            .map(|sight| (due, task::spawn_blocking(move || bot.choose(&sight, &mut rand::rng()))));
    }

    /// The bot's move, when it has one. Safe to cancel.
    pub async fn decision(pilot: &mut Option<Self>) -> Option<Move> {
        let Some(Self { thinking: thinking @ Some(_), .. }) = pilot else {
            return future::pending().await;
        };
        let (due, choice) = thinking.as_mut()?;
        if *due > Instant::now() {
            time::sleep_until(*due).await;
        }
        let mv = choice.await.ok();
        *thinking = None;
        mv
    }
}
