//! Who is late, who has paused, and what the player can do about it.

use std::time::Duration;

use liars_dice_protocol::{Event, Overdue, Pause, Seats, Shortage, Time, Wait};
use liars_dice_rules::{Seat, words};

use super::TableView;
use crate::{Controls, Mood, Offer, Phrase};

/// How long the others' answers to a pause may take before their absence is remarked on.
const ANSWER_TIME: Duration = Duration::from_secs(1);

/// What is known of absences and of the clocks. Each time left is kept with the time of its telling.
#[derive(Default)]
pub(super) struct Absences {
    /// Who is said to be out of time, by how many, of how many needed.
    accused: Option<(Seat, usize, usize)>,
    overdue: Option<(Overdue, Time)>,
    pause: Option<(Pause, Time)>,
    pause_began: Time,
    shortage: Option<Shortage>,
    /// The seats that have stopped their own clock with no pause of the table.
    pub paused_alone: Seats,
    pub stalled: bool,
}

impl Absences {
    /// Forgets what belonged to the last step of play.
    pub fn move_on(&mut self) {
        (self.accused, self.stalled) = (None, false);
    }

    /// The time left of a pause, or of the reserve for a late player.
    pub fn countdown(&self, now: Time) -> Option<Duration> {
        let pause = self.pause.map(|(pause, told)| told + pause.left);
        let end = pause.or(self.overdue.map(|(overdue, told)| told + overdue.left))?;
        Some(end.saturating_sub(now))
    }
}

impl TableView {
    /// Folds in an event about absence, and returns any news that is worth keeping.
    pub(super) fn note_absence(&mut self, event: &Event, now: Time) -> Option<String> {
        let (absences, speech) = (&mut self.absences, &self.speech);
        match *event {
            Event::Accused { seat, by, needed } => {
                absences.accused = Some((seat, by.len(), needed))
            }
            Event::Overdue(overdue) => absences.overdue = overdue.map(|overdue| (overdue, now)),
            Event::Shortage(shortage) => absences.shortage = shortage,
            Event::Stalled => absences.stalled = true,
            Event::TablePause(pause) => {
                let before =
                    std::mem::replace(&mut absences.pause, pause.map(|pause| (pause, now)));
                let Some(pause) = pause else {
                    return Some("The clocks are running again.".to_owned());
                };
                if !pause.ending && before.is_none_or(|(before, _)| before.ending) {
                    absences.pause_began = now;
                    return Some(format!("{} called a pause.", speech.who(pause.by)));
                }
            }
            // During a pause of the table every seat says this, and it is no news.
            Event::Paused(seat, true) if absences.pause.is_none() => {
                absences.paused_alone = absences.paused_alone.with(seat);
                return Some(format!("{} paused, and will time nobody out.", speech.who(seat)));
            }
            Event::Paused(seat, false) if absences.paused_alone.contains(seat) => {
                absences.paused_alone = absences.paused_alone.without(seat);
                return Some(format!("{} started the clock again.", speech.who(seat)));
            }
            _ => {}
        }
        None
    }

    pub(super) fn clock_offers(&self) -> Vec<Offer> {
        let seated = self.is_seated() && !self.is_over() && self.halt.is_none();
        let late = self.absences.overdue.map(|(overdue, _)| overdue);
        let paused = self.absences.pause.is_some_and(|(pause, _)| !pause.ending);
        let offers = [
            (late.is_some_and(|late| !late.chose_to_wait), Offer::Wait),
            (late.is_some(), Offer::PutOut),
            (paused, Offer::GoOn),
            (!paused && self.awaits_return(), Offer::StartClock),
            (!paused && !self.awaits_return() && self.terms().clock().is_some(), Offer::Pause),
        ];
        offers
            .into_iter()
            .filter_map(|(applies, offer)| (seated && applies).then_some(offer))
            .collect()
    }

    /// "Put Ann out?", while the player could vote for that.
    pub fn put_out_question(&self) -> Option<String> {
        let (overdue, _) = self.absences.overdue?;
        Some(format!("Put {} out?", self.speech.list(overdue.seats.iter())))
    }

    /// Whether this player's one opponent has stopped, with nobody there to put them out. Leaving
    /// now would hand the win to whoever stalled.
    pub fn is_held_up(&self) -> bool {
        let stuck = self.absences.shortage.is_some_and(|shortage| shortage.overdue);
        stuck && self.in_play() && self.game.players().count() == 2
    }

    /// Why the player might regret leaving now.
    pub(crate) fn leaving_warning(&self) -> Option<&'static str> {
        if self.is_held_up() {
            Some("It is your opponent who has stopped, but leaving concedes the game to them.")
        } else {
            self.is_witness().then_some(
                "You are the witness. Without you, a player who walks out cannot be made to lose.",
            )
        }
    }

    /// What to say of a pause, a late player or a table that cannot go on.
    pub(super) fn absence_status(&self, now: Time) -> Option<Phrase> {
        let absences = &self.absences;
        let left = absences.countdown(now).unwrap_or_default();
        Some(match (absences.pause, absences.shortage, absences.overdue) {
            (Some((pause, _)), ..) => self.pause_status(pause, left, now),
            _ if absences.stalled && !self.is_held_up() => Mood::Bad.say(self.stall_status()),
            (_, Some(shortage), _) => Mood::Bad.say(self.shortage_status(shortage)),
            (.., Some((overdue, _))) => Mood::Bad.say(self.overdue_status(overdue, left)),
            _ => Mood::Bad.say(self.accusation_status(absences.accused?)),
        })
    }

    fn pause_status(&self, pause: Pause, left: Duration, now: Time) -> Phrase {
        let (speech, who) = (&self.speech, self.speech.who(pause.by));
        if pause.ending {
            let ended = pause.ended_by.map(|seat| format!("{} ended the pause.", speech.who(seat)));
            let ended = ended.unwrap_or("The pause is over.".to_owned());
            return Mood::Notable
                .say(format!("{ended} The clocks start in {}.", words::seconds(left)));
        }
        let go_on = self
            .own_seat()
            .map(|_| format!(" {} to end the pause.", self.controls.instruct(Offer::GoOn)));
        let go_on = go_on.unwrap_or_default();
        match pause.counting.len() {
            0 => Mood::Notable.say(format!("{who} paused the table, for {} at most.{go_on}", span(left))),
            _ if now < self.absences.pause_began + ANSWER_TIME => Mood::Notable.say(format!("{who} called a pause…")),
            count => Mood::Bad.say(format!(
                "{who} called a pause, but {} may still be counting: {} away or on an older version.{go_on}",
                speech.list(pause.counting.iter()),
                if count == 1 { "that player is" } else { "they are" },
            )),
        }
    }

    fn stall_status(&self) -> String {
        let awaited = match self.wait {
            Some((Wait::For { seats, .. } | Wait::Return(seats), _)) => {
                self.speech.list(seats.iter())
            }
            _ => "the others".to_owned(),
        };
        format!(
            "The game has stalled, waiting for {awaited}. It goes on if enough players come back; \
             or {} to step away and resume it later.",
            self.controls.how_to_step_away()
        )
    }

    fn shortage_status(&self, Shortage { missing, overdue, .. }: Shortage) -> String {
        let (who, away) = (self.speech.list(missing.iter()), self.controls.how_to_step_away());
        let is = if missing.len() == 1 { "is" } else { "are" };
        let (state, why) = match self.game.players().count() {
            2 if overdue && missing.len() == 1 => {
                ("out of time", "With two players and no witness, nobody can be put out")
            }
            _ => ("missing", "Too few are left to put anyone out"),
        };
        format!("{who} {is} {state}. {why}: wait, or {away} to step away.")
    }

    fn overdue_status(&self, overdue: Overdue, left: Duration) -> String {
        let (controls, who) = (self.controls, self.speech.list(overdue.seats.iter()));
        let votes = self
            .absences
            .accused
            .map(|(_, by, needed)| format!(" ({by} of {needed} votes so far)"));
        let (votes, left) = (votes.unwrap_or_default(), span(left));
        match (overdue.chose_to_wait, controls) {
            (true, _) => format!(
                "You are giving {who} {left} more{votes}. {} to vote now.",
                controls.instruct(Offer::PutOut)
            ),
            (false, Controls::Buttons) => {
                format!(
                    "Time is up for {who}{votes}. Wait, or put them out? With no answer you vote in {left}."
                )
            }
            (false, _) => format!(
                "Time is up for {who}{votes}. {} to wait, or {} to put them out. With no answer you vote in {left}.",
                controls.instruct(Offer::Wait),
                controls.name(Offer::PutOut)
            ),
        }
    }

    fn accusation_status(&self, (seat, by, needed): (Seat, usize, usize)) -> String {
        let tally = format!("{by} of the {needed} votes needed");
        match (
            self.speech.is_you(seat),
            self.game.players().count() > 2 || self.witness().is_some(),
        ) {
            (true, true) => format!("Your time is up, with {tally} to put you out. Move now!"),
            (true, false) => "Your time is up. Please move.".to_owned(),
            (false, _) => {
                format!("{} is out of time, with {tally} to put them out.", self.speech.who(seat))
            }
        }
    }
}

/// "3 min", or "40 s" once it is under two minutes.
fn span(time: Duration) -> String {
    match time.as_secs() {
        ..120 => words::seconds(time),
        seconds => format!("{} min", (seconds + 30) / 60),
    }
}
