//! An `exec:` bot as a player: it is fed the events of `--ui json`, and held to the rules.

use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use liars_dice_bots::{
    Sight,
    arena::{News, Player},
};
use liars_dice_protocol::{Hash, Key};
use liars_dice_rules::{Move, Seat};
use rand::rngs::StdRng;

use super::{fault::BotFault, process::Process, series::Series};
use crate::ui::json::{self, JsonEvent};

/// A bot is given up on after this many forfeits in a row that promise nothing better.
const STRIKES: u32 = 3;

/// Later forfeits are counted, but not explained.
const EXPLAINED: u32 = 5;

/// How often a wait looks for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(100);

pub(super) struct Outsider<'a> {
    series: &'a Series,
    /// Its place among the arena's arguments.
    place: usize,
    command: String,
    /// Started when first needed, and afresh after a forfeit, so that no stale answer is read.
    process: Option<Process>,
    /// The events since it was last asked for a move.
    unsent: Vec<u8>,
    game: u64,
    seat: Seat,
    forfeited: bool,
    has_moved: bool,
    strikes: u32,
    forfeits: u32,
}

impl<'a> Outsider<'a> {
    pub fn new(series: &'a Series, place: usize, command: String) -> Self {
        Self {
            series,
            place,
            command,
            process: None,
            unsent: Vec::new(),
            game: 0,
            seat: Seat(0),
            forfeited: false,
            has_moved: false,
            strikes: 0,
            forfeits: 0,
        }
    }

    fn send(&mut self) -> Result<&mut Process, BotFault> {
        let process = match &mut self.process {
            Some(process) => process,
            absent => absent.insert(Process::start(&self.command)?),
        };
        process.send(std::mem::take(&mut self.unsent))?;
        Ok(process)
    }

    fn ask(&mut self, sight: &Sight) -> Result<Move, BotFault> {
        let (series, asked) = (self.series, Instant::now());
        let process = self.send()?;
        let line = loop {
            // Chat and lobby commands mean nothing here, but a bot for real tables may send them.
            let idle = |line: &String| line.starts_with("/say") || line == "/ready";
            if let Some(line) = process.receive(GLANCE)?.filter(|line| !idle(line)) {
                break line;
            }
            if series.is_interrupted()
                || series.turn_time.is_some_and(|time| asked.elapsed() >= time)
            {
                return Err(BotFault::Silent(series.turn_time.unwrap_or_default()));
            }
        };
        let wrote = |why| BotFault::Wrote(line.chars().take(60).collect(), why);
        let mv = line.parse::<Move>().map_err(|why| wrote(why.to_string()))?;
        let bidding = sight.bidding();
        bidding.check(mv).map_err(|why| wrote(format!("{why}. {}", bidding.advice())))?;
        Ok(mv)
    }

    fn forfeit(&mut self, fault: &BotFault) {
        self.process.take().into_iter().for_each(Process::kill);
        self.forfeited = true;
        self.forfeits = self.forfeits.saturating_add(1);
        let hopeless = !self.has_moved || matches!(fault, BotFault::Silent(_));
        self.strikes = if hopeless { self.strikes + 1 } else { 0 };
        if self.forfeits <= EXPLAINED || self.strikes == STRIKES {
            self.complain(&format!("forfeits game {}: {fault}", self.game + 1));
        }
        if self.strikes == STRIKES {
            self.complain(&format!("has failed {STRIKES} games in a row, and forfeits the rest"));
        } else if self.forfeits == EXPLAINED {
            self.complain("may forfeit again; from here on, that is only counted");
        }
    }

    fn complain(&self, complaint: &str) {
        let (series, place) = (self.series, self.place);
        let say = || {
            writeln!(
                io::stderr(),
                "liars-dice: bot {} ({}) {complaint}",
                place + 1,
                series.names[place]
            )
        };
        if !series.is_interrupted() {
            // The results still count if nobody is reading the complaints.
            let _ = series.progress.suspend(say);
        }
    }

    fn line(&self, news: News<'_>) -> JsonEvent {
        // Nothing is signed here, so a game and a player are known by their numbers.
        let id = |number: u64| {
            let mut id = [0; 32];
            id[24..].copy_from_slice(&number.to_be_bytes());
            id
        };
        match news {
            News::Start { number, seat, entrants, .. } => {
                let players = entrants.iter().map(|&place| json::JsonPlayer {
                    name: self.series.names[place].clone(),
                    key: Key(id(place as u64 + 1)),
                    ready: None,
                    owner: None,
                });
                let rules = self.series.rules.into();
                JsonEvent::Start {
                    witness: None,
                    game: Hash(id(number + 1)),
                    seat: Some(seat),
                    rules,
                    players: players.collect(),
                }
            }
            News::Round { number, opening, cup, .. } => {
                JsonEvent::round(number, opening, Some(cup))
            }
            News::Turn(bidding) => JsonEvent::turn(bidding, Some(self.seat)),
            News::Moved(seat, mv) => JsonEvent::Move { seat, mv: mv.to_string() },
            News::Reveal { number, opening, cups, outcome, game, .. } => {
                JsonEvent::reveal(number, opening, cups, outcome, game)
            }
            News::Out { seat, forfeited, .. } => {
                JsonEvent::Out { seat, reason: if forfeited { "left" } else { "dice" } }
            }
            News::End(winner) => JsonEvent::End { winner: Some(winner), log: None, score: None },
        }
    }
}

impl Player for Outsider<'_> {
    fn play(&mut self, sight: &Sight, _: &mut StdRng) -> Option<Move> {
        if self.forfeited {
            return None;
        }
        let mv = self.ask(sight).inspect_err(|fault| self.forfeit(fault)).ok()?;
        self.has_moved = true;
        Some(mv)
    }

    fn hear(&mut self, news: News<'_>) {
        if let News::Start { number, seat, .. } = news {
            self.game = number;
            self.seat = seat;
            self.forfeited = self.strikes >= STRIKES;
            self.unsent.clear();
        }
        if !self.forfeited {
            self.line(news).write(&mut self.unsent).expect("an event can be written to memory");
            if matches!(news, News::End(_)) {
                self.strikes = 0;
                // If it cannot take this, it will fail its next move, and be told so then.
                let _ = self.send();
            }
        }
    }
}
