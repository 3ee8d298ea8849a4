//! Where an unfinished game stopped.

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
    /// What they have yet to do, as a verb.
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
        let (round, step, who) = (self.round, &self.step, names.list(self.awaited.iter().copied()));
        let stop = match (self.awaited.is_empty(), self.overdue) {
            (true, _) => "with its votes still missing".to_owned(),
            (false, true) => format!("when {who} did not {step} in time"),
            (false, false) => format!("with {who} yet to {step}"),
        };
        let held = self.dice.iter().enumerate().filter(|&(_, &dice)| dice > 0);
        let held = words::list(held.map(|(seat, dice)| format!("{} {dice}", names.whom(seat))));
        format!("Round {round} stopped {stop}. Dice: {held}.")
    }
}
