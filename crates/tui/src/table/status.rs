//! The one line that says what the table is waiting for, and what to do about it.

use std::time::Duration;

use liars_dice_protocol::{Seats, Step, Time, Wait};
use ratatui::{style::Style, text::Line};

use super::Table;
use crate::{Look, words};

/// Rolls, cuts, reveals and votes take milliseconds. Only a longer wait is put down to anyone.
const NOTICEABLE: Duration = Duration::from_secs(1);

impl Table {
    pub fn status(&self, look: Look, now: Time) -> Line<'static> {
        let (text, style) = match &self.show {
            Some(show) if show.is_decided(now) => (self.verdict(show), Style::new().bold()),
            Some(_) => ("The cups come up…".to_owned(), look.faint()),
            None => match self.trouble() {
                Some(trouble) => (trouble, look.bad()),
                None => (self.waiting(now), Style::new().bold()),
            },
        };
        Line::styled(text, style)
    }

    fn trouble(&self) -> Option<String> {
        if let Some(halt) = self.halt {
            return Some(format!("The game has halted: {halt}."));
        }
        if self.stalled {
            let awaited = match self.wait {
                Some((Wait::For { seats, .. } | Wait::Return(seats), _)) => self.list(seats),
                _ => "the others".to_owned(),
            };
            return Some(format!(
                "The game has stalled, waiting for {awaited}. It goes on if enough players come \
                 back; or press q to step away and resume it later."
            ));
        }
        let (seat, by, needed) = self.accused?;
        let witnessed = self.terms().witness && self.names.len() > 2;
        if self.game.players().count() == 2 && !witnessed {
            return Some(match self.is_you(seat) {
                true => "Your time is up. Please move.".to_owned(),
                false => format!(
                    "{} is out of time. With two players and no witness, nobody can be put out: wait, or press q to step away.",
                    self.who(seat)
                ),
            });
        }
        let tally = format!("{by} of the {needed} votes needed");
        Some(match self.is_you(seat) {
            true => format!("Your time is up, with {tally} to put you out. Move now!"),
            false => format!("{} is out of time, with {tally} to put them out.", self.who(seat)),
        })
    }

    fn waiting(&self, now: Time) -> String {
        let paused = self.me.is_some_and(|me| self.paused.contains(me));
        let clock = match self.time_left(now) {
            Some(Duration::ZERO) => ": time is up.".to_owned(),
            Some(left) => format!(": {} left.", words::seconds(left)),
            None if paused => ". Your clock is paused; w starts it.".to_owned(),
            None if self.picker.is_some() && self.terms().clock().is_some() => {
                ": your time may be short.".to_owned()
            }
            None => ".".to_owned(),
        };
        match self.wait {
            Some((Wait::Return(seats), _)) => {
                format!(
                    "Waiting for {} to come back. Press w to start the clock anyway.",
                    self.list(seats)
                )
            }
            _ if let Some(picker) = &self.picker => match picker.bidding.standing() {
                Some(_) if picker.pick.is_none() => format!("Your turn to call liar{clock}"),
                Some(_) => format!("Your turn to raise, or call liar{clock}"),
                None => format!("Your turn to open the bidding{clock}"),
            },
            _ if self.noticed().is_none_or(|at| now < at) => String::new(),
            Some((Wait::For { seats, step, .. }, _)) => {
                format!("Waiting for {} to {step}{clock}", self.list(seats))
            }
            Some((Wait::Votes, _)) => {
                "Waiting for the table to agree on how the round ended.".to_owned()
            }
            _ => String::new(),
        }
    }

    /// From when the wait in hand is spoken of.
    pub(super) fn noticed(&self) -> Option<Time> {
        Some(match self.wait? {
            (Wait::For { step: Step::Turn(_), .. } | Wait::Return(_), since) => since,
            (_, since) => since + NOTICEABLE,
        })
    }

    fn list(&self, seats: Seats) -> String {
        words::list(seats.iter().map(|seat| self.whom(seat)))
    }
}
