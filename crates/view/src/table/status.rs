//! The one line that says what the table is waiting for, and what to do about it.

use std::time::Duration;

use liars_dice_protocol::{Out, Step, Time, Wait};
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
            None => match self.trouble() {
                Some(trouble) => Mood::Bad.say(trouble),
                None => Mood::Strong.say(self.waiting(now)),
            },
        }
    }

    /// What can be done once the game is over.
    pub(crate) fn afterwards(&self) -> String {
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
            _ if !self.offers_rematch() => format!("{} to quit.", controls.instruct(quit)),
            _ => format!(
                "{} for a rematch, or {} to quit.",
                controls.instruct(again),
                controls.name(quit)
            ),
        }
    }

    pub(crate) fn trouble(&self) -> Option<String> {
        let step_away = self.controls.how_to_step_away();
        if let Some(halt) = self.halt {
            return Some(format!("The game has halted: {halt}."));
        }
        if self.stalled {
            let awaited = match self.wait {
                Some((Wait::For { seats, .. } | Wait::Return(seats), _)) => {
                    self.speech.list(seats.iter())
                }
                _ => "the others".to_owned(),
            };
            return Some(format!(
                "The game has stalled, waiting for {awaited}. It goes on if enough players come \
                 back; or {step_away} to step away and resume it later."
            ));
        }
        let (seat, by, needed) = self.accused?;
        let (who, tally) = (self.speech.who(seat), format!("{by} of the {needed} votes needed"));
        Some(match (self.speech.is_you(seat), self.can_time_out()) {
            (true, true) => format!("Your time is up, with {tally} to put you out. Move now!"),
            (false, true) => format!("{who} is out of time, with {tally} to put them out."),
            (true, false) => "Your time is up. Please move.".to_owned(),
            (false, false) => format!(
                "{who} is out of time. With two players and no witness, nobody can be put out: \
                 wait, or {step_away} to step away."
            ),
        })
    }

    /// Two players need a witness for that, and only one who lost their last die stays as witness.
    fn can_time_out(&self) -> bool {
        let witnessed = self.terms().witness && matches!(self.out.last(), Some((_, Out::Dice)));
        self.game.players().count() > 2 || witnessed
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
        let paused = self.me.is_some_and(|me| self.paused.contains(me));
        match self.time_left(now) {
            Some(Duration::ZERO) => ": time is up.".to_owned(),
            Some(left) => format!(": {} left.", words::seconds(left)),
            None if paused => {
                format!(
                    ". Your clock is paused; {} to start it.",
                    self.controls.how_to(Offer::Pause)
                )
            }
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
