//! The one line that says what the table is waiting for, and what to do about it.

use std::time::Duration;

use liars_dice_protocol::{Step, Time, Wait};
use liars_dice_rules::{Move, words};

use super::{Picker, TableView};
use crate::{Controls, Mood, Offer, Phrase};

/// Commits, cuts, reveals and votes take milliseconds. Only a longer wait is put down to anyone.
const NOTICEABLE: Duration = Duration::from_secs(1);

impl TableView {
    /// What the table is waiting for, and what to do about it.
    pub fn status(&self, now: Time) -> Phrase {
        match &self.reveal {
            Some(reveal) if reveal.is_decided(now) => {
                Mood::Strong.say(self.showdown(&reveal.round.bidding, &reveal.outcome))
            }
            Some(_) => Mood::Quiet.say("The cups come up…"),
            None if self.is_over() => Mood::Strong.say(self.afterwards()),
            None => self.trouble(now).unwrap_or_else(|| Mood::Strong.say(self.waiting(now))),
        }
    }

    /// What can be done once the game is over.
    pub(crate) fn afterwards(&self) -> String {
        let next = self.next_game();
        match self.controls {
            Controls::Buttons => next,
            controls => {
                format!("{next} {} for the coach's review.", controls.instruct(Offer::Review))
            }
        }
    }

    fn next_game(&self) -> String {
        let controls = self.controls;
        let (again, quit) = (Offer::Rematch, Offer::Quit);
        match (self.rematch.filter(|_| self.offers_rematch()), controls) {
            (Some(seat), _) => {
                format!(
                    "{} a rematch: {} to play.",
                    self.speech.does(seat, "want"),
                    controls.how_to(again)
                )
            }
            (None, Controls::Buttons) => String::new(),
            _ if !self.is_seated() => {
                format!("Stay for a rematch, or {} to quit.", controls.how_to(quit))
            }
            _ if !self.offers_rematch() => format!("{} to quit.", controls.instruct(quit)),
            _ => format!(
                "{} for a rematch, or {} to quit.",
                controls.instruct(again),
                controls.name(quit)
            ),
        }
    }

    /// What has gone wrong, if anything has.
    pub(crate) fn trouble(&self, now: Time) -> Option<Phrase> {
        let halt = self.halt.map(|halt| Mood::Bad.say(format!("The game has halted: {halt}.")));
        halt.or_else(|| self.absence_status(now))
    }

    fn waiting(&self, now: Time) -> String {
        match &self.picker {
            Some(picker) if !self.awaits_return() => {
                prompt(picker).to_owned() + &self.clock_clause(now)
            }
            _ if self.noticed().is_none_or(|at| now < at) => String::new(),
            _ => self.awaited(now).unwrap_or_default(),
        }
    }

    /// Who is being waited for, in a sentence.
    pub(crate) fn awaited(&self, now: Time) -> Option<String> {
        Some(match self.wait?.0 {
            Wait::Return(seats) => format!(
                "Waiting for {} to come back. {} to start the clock anyway.",
                self.speech.list(seats.iter()),
                match self.controls {
                    Controls::Buttons => "Press the button".to_owned(),
                    controls => controls.instruct(Offer::StartClock),
                }
            ),
            Wait::For { seats, step, .. } => {
                format!(
                    "Waiting for {} to {step}{}",
                    self.speech.list(seats.iter()),
                    self.clock_clause(now)
                )
            }
            _ => "Waiting for the table to agree on how the round ended.".to_owned(),
        })
    }

    /// The end of a sentence about a wait, with what the clock says of it.
    fn clock_clause(&self, now: Time) -> String {
        match self.time_left(now) {
            Some(Duration::ZERO) => ": time is up.".to_owned(),
            Some(left) => format!(": {} left.", words::seconds(left)),
            None if self.picker.is_some() && self.terms().clock().is_some() => {
                ": your time may be short.".to_owned()
            }
            None => ".".to_owned(),
        }
    }

    /// The request for a move, without its full stop.
    pub(crate) fn prompt(&self) -> Option<&'static str> {
        self.picker.as_ref().map(prompt)
    }

    /// From when the wait in hand is spoken of.
    pub(super) fn noticed(&self) -> Option<Time> {
        Some(match self.wait? {
            (Wait::For { step: Step::Turn(_), .. } | Wait::Return(_), since) => since,
            (_, since) => since + NOTICEABLE,
        })
    }
}

fn prompt(picker: &Picker) -> &'static str {
    let (bidding, may_raise) = (picker.bidding(), picker.pick().is_some());
    match (bidding.standing(), may_raise, bidding.check(Move::Exact).is_ok()) {
        (None, ..) => "Your turn to open the bidding",
        (_, false, false) => "Your turn to call liar",
        (_, false, true) => "Your turn to call liar or exact",
        (_, true, false) => "Your turn to raise, or call liar",
        (_, true, true) => "Your turn to raise, or call liar or exact",
    }
}
