//! The one line that says what the table is waiting for, and what to do about it.

use std::time::Duration;

use liars_dice_language::{t, tp};
use liars_dice_protocol::{Step, Time, Wait};
use liars_dice_rules::{Move, words};

use super::{Picker, TableView};
use crate::{Controls, Mood, Offer, Phrase, evening};

/// Commits, cuts, reveals and votes take milliseconds. Only a longer wait is put down to anyone.
const NOTICEABLE: Duration = Duration::from_secs(1);

impl TableView {
    /// What the table is waiting for, and what to do about it.
    pub fn status(&self, now: Time) -> Phrase {
        match &self.reveal {
            Some(reveal) if reveal.is_decided(now) => {
                Mood::Strong.say(self.showdown(&reveal.round.bidding, &reveal.outcome))
            }
            Some(_) => Mood::Quiet.say(t!("The cups come up…")),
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
                next + &format!(
                    " {}",
                    t!("{Press} for the coach's review.", Press = controls.instruct(Offer::Review))
                )
            }
        }
    }

    fn next_game(&self) -> String {
        let controls = self.controls;
        let (again, quit) = (Offer::Rematch, Offer::Quit);
        match (self.rematch.filter(|_| self.offers_rematch()), controls) {
            (Some(seat), _) => {
                tp!(
                    self.speech.name(seat),
                    "You want a rematch: {press} to play.",
                    "{name} wants a rematch: {press} to play.",
                    press = controls.how_to(again)
                )
            }
            (None, Controls::Buttons) => {
                self.wants_seat.map(evening::wish).unwrap_or_default().to_owned()
            }
            _ if !self.is_seated() => {
                t!("Stay for a rematch, or {press} to quit.", press = controls.how_to(quit))
            }
            _ if !self.offers_rematch() => t!("{Press} to quit.", Press = controls.instruct(quit)),
            _ => t!(
                "{Press} for a rematch, or {key} to quit.",
                Press = controls.instruct(again),
                key = controls.name(quit)
            ),
        }
    }

    /// What has gone wrong, if anything has.
    pub(crate) fn trouble(&self, now: Time) -> Option<Phrase> {
        let halt = self.halt.map(|halt| Mood::Bad.say(t!("The game has halted: {halt}.", halt)));
        halt.or_else(|| self.absence_status(now))
    }

    fn waiting(&self, now: Time) -> String {
        match &self.picker {
            Some(picker) if !self.awaits_return() => self.with_clock(prompt(picker), now),
            _ if self.noticed().is_none_or(|at| now < at) => String::new(),
            _ => self.awaited(now).unwrap_or_default(),
        }
    }

    /// Who is being waited for, in a sentence.
    pub(crate) fn awaited(&self, now: Time) -> Option<String> {
        Some(match self.wait?.0 {
            Wait::Return(seats) => t!(
                "Waiting for {names} to come back. {Press} to start the clock anyway.",
                names = self.speech.list(seats.iter()),
                Press = match self.controls {
                    Controls::Buttons => t!("Press the button").to_owned(),
                    controls => controls.instruct(Offer::StartClock),
                }
            ),
            Wait::For { seats, step, .. } => {
                let names = self.speech.list(seats.iter());
                let wait = match step {
                    Step::Commit => t!("Waiting for {names} to roll", names),
                    Step::Cut => t!("Waiting for {names} to shake", names),
                    Step::Turn(_) => t!("Waiting for {names} to bid", names),
                    Step::Reveal => t!("Waiting for {names} to reveal", names),
                };
                self.with_clock(&wait, now)
            }
            _ => t!("Waiting for the table to agree on how the round ended.").to_owned(),
        })
    }

    /// Ends a sentence about a wait with what the clock says of it.
    fn with_clock(&self, wait: &str, now: Time) -> String {
        match self.time_left(now) {
            Some(Duration::ZERO) => t!("{wait}: time is up.", wait),
            Some(left) => t!("{wait}: {time} left.", wait, time = words::seconds(left)),
            None if self.picker.is_some() && self.terms().clock().is_some() => {
                t!("{wait}: your time may be short.", wait)
            }
            None => format!("{wait}."),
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
        (None, ..) => t!("Your turn to open the bidding"),
        (_, false, false) => t!("Your turn to call liar"),
        (_, false, true) => t!("Your turn to call liar or exact"),
        (_, true, false) => t!("Your turn to raise, or call liar"),
        (_, true, true) => t!("Your turn to raise, or call liar or exact"),
    }
}
