//! Where an unfinished game stopped.

use liars_dice_language::t;
use liars_dice_protocol::{Ledger, Status};
use liars_dice_rules::{
    Seat,
    words::{self, Names},
};
use serde::{Deserialize, Serialize};

/// The point at which an unfinished game's log ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standstill {
    /// The round in play.
    pub round: u32,
    /// The dice that each seat held.
    pub dice: Vec<u8>,
    /// The seats that owe the next message. With none, it is the votes that are missing.
    pub awaited: Vec<Seat>,
    /// What they have yet to do, as an English verb.
    pub step: String,
    /// Whether another player has signed that their time was up.
    pub overdue: bool,
}

impl Standstill {
    /// Where `ledger` stands, unless its game is over or has forked.
    pub fn of(ledger: &Ledger) -> Option<Self> {
        let (round, line) = (ledger.current(), ledger.current().line());
        let mut accusations = round.accusations();
        (ledger.status() == Status::Playing).then(|| Self {
            round: round.number(),
            dice: round.game().dice().to_vec(),
            awaited: line.awaited.iter().collect(),
            step: line.step.to_string(),
            overdue: accusations
                .any(|(seat, step, _)| step == line.step && line.awaited.contains(seat)),
        })
    }

    /// "Round 3 stopped when Bob did not bid in time. Dice: you 4 and Bob 2."
    pub fn describe(&self, names: &Names) -> String {
        let (round, step, who) =
            (self.round, words::step(&self.step), names.list(self.awaited.iter().copied()));
        let stop = match (self.awaited.is_empty(), self.overdue) {
            (true, _) => t!("Round {round} stopped with its votes still missing.", round),
            (false, true) => {
                t!("Round {round} stopped when {who} did not {step} in time.", round, who, step)
            }
            (false, false) => {
                t!("Round {round} stopped with {who} yet to {step}.", round, who, step)
            }
        };
        let held = Seat::each(&self.dice).filter(|&(_, &dice)| dice > 0);
        let held = words::list(held.map(|(seat, dice)| format!("{} {dice}", names.whom(seat))));
        format!("{stop} {}", t!("Dice: {held}.", held))
    }
}
