//! Who is late, who has paused, and what the player can do about it.

use std::time::Duration;

use liars_dice_language::{t, tn, tp};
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
    /// The seats that have stopped their own clock alone.
    pub paused_alone: Seats,
    pub stalled: bool,
    /// Whether a rematch may leave the game unfinished.
    pub stuck: bool,
}

impl Absences {
    /// Forgets what belonged to the last step of play.
    pub fn move_on(&mut self) {
        self.accused = None;
        self.stalled = false;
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
            Event::Stuck(stuck) => absences.stuck = stuck,
            Event::TablePause(pause) => {
                let before =
                    std::mem::replace(&mut absences.pause, pause.map(|pause| (pause, now)));
                let Some(pause) = pause else {
                    return Some(t!("The clocks are running again.").to_owned());
                };
                if !pause.ending && before.is_none_or(|(it, _)| it.ending || it.by != pause.by) {
                    absences.pause_began = now;
                    return Some(tp!(
                        speech.name(pause.by),
                        "You called a pause.",
                        "{name} called a pause."
                    ));
                }
            }
            Event::Paused(seat, true) => {
                absences.paused_alone = absences.paused_alone.with(seat);
                return Some(tp!(
                    speech.name(seat),
                    "You paused, and will time nobody out.",
                    "{name} paused, and will time nobody out."
                ));
            }
            Event::Paused(seat, false) if absences.paused_alone.contains(seat) => {
                absences.paused_alone = absences.paused_alone.without(seat);
                return Some(tp!(
                    speech.name(seat),
                    "You started the clock again.",
                    "{name} started the clock again."
                ));
            }
            _ => {}
        }
        None
    }

    pub(super) fn clock_offers(&self) -> Vec<Offer> {
        let seated = self.is_seated() && !self.is_over() && self.halt.is_none();
        let late = self.absences.overdue.map(|(overdue, _)| overdue);
        let paused = self.absences.pause.is_some_and(|(pause, _)| !pause.ending);
        let own = paused && self.absences.pause.map(|(pause, _)| pause.by) == self.own_seat();
        let holds_dice = |seat| Some(self.genesis.person(seat)) == self.me;
        // The offers must not give away how a reveal will end.
        let has_a_say =
            self.seems_in_play() || self.game.players().any(holds_dice) || self.is_witness();
        let may_pause = has_a_say && self.terms().clock().is_some();
        let offers = [
            (late.is_some_and(|late| !late.chose_to_wait), Offer::Wait),
            (late.is_some(), Offer::PutOut),
            (own, Offer::GoOn),
            (!paused && self.awaits_return(), Offer::StartClock),
            (may_pause && !own && (paused || !self.awaits_return()), Offer::Pause),
        ];
        offers
            .into_iter()
            .filter_map(|(applies, offer)| (seated && applies).then_some(offer))
            .collect()
    }

    /// "Put Ann out?", while the player could vote for that.
    pub fn put_out_question(&self) -> Option<String> {
        let (overdue, _) = self.absences.overdue?;
        Some(t!("Put {names} out?", names = self.speech.list(overdue.seats.iter())))
    }

    /// Whether this player's one opponent has stopped, with nobody there to put them out. Leaving
    /// now would hand the win to whoever stalled.
    pub fn is_held_up(&self) -> bool {
        let stuck = self.absences.shortage.is_some_and(|shortage| shortage.overdue);
        stuck && self.in_play() && self.is_heads_up()
    }

    /// Why the player might regret leaving now.
    pub(crate) fn leaving_warning(&self) -> Option<&'static str> {
        if self.is_held_up() {
            Some(t!("It is your opponent who has stopped, but leaving concedes the game to them."))
        } else {
            self.is_witness().then_some(t!(
                "You are the witness. Without you, a player who walks out cannot be made to lose."
            ))
        }
    }

    /// What to say of a pause, a late player or a table that cannot go on.
    pub(super) fn absence_status(&self, now: Time) -> Option<Phrase> {
        let absences = &self.absences;
        let left = absences.countdown(now).unwrap_or_default();
        Some(match (absences.pause, absences.shortage, absences.overdue) {
            (Some((pause, _)), ..) => self.pause_status(pause, left, now),
            _ if absences.stuck && self.offers_rematch() => Mood::Bad.say(t!(
                "Too few are here to end this game: wait, or {press} to set it aside.",
                press = self.controls.how_to(Offer::Rematch)
            )),
            (.., None) if absences.stalled && !self.is_held_up() => {
                Mood::Bad.say(self.stall_status())
            }
            (_, Some(Shortage { missing, .. }), Some(_)) => Mood::Bad.say(t!(
                "The table is missing {names}. A vote to put anyone out counts once enough are \
                 back.",
                names = self.speech.list(missing.iter())
            )),
            (_, Some(shortage), _) => Mood::Bad.say(self.shortage_status(shortage)),
            (.., Some((overdue, _))) => Mood::Bad.say(self.overdue_status(overdue, left)),
            _ => Mood::Bad.say(self.accusation_status(absences.accused?)),
        })
    }

    fn pause_status(&self, pause: Pause, left: Duration, now: Time) -> Phrase {
        let (speech, who) = (&self.speech, self.speech.name(pause.by));
        if pause.ending {
            let ended = pause.ended_by.map(|seat| {
                tp!(speech.name(seat), "You ended the pause.", "{name} ended the pause.")
            });
            let ended = ended.unwrap_or(t!("The pause is over.").to_owned());
            return Mood::Notable.say(
                ended
                    + &format!(
                        " {}",
                        t!("The clocks start in {time}.", time = words::seconds(left))
                    ),
            );
        }
        let go_on = match self.own_seat() == Some(pause.by) {
            true => format!(
                " {}",
                t!("{Press} to end the pause.", Press = self.controls.instruct(Offer::GoOn))
            ),
            false => String::new(),
        };
        match pause.counting.len() {
            0 => Mood::Notable.say(
                tp!(
                    who,
                    "You paused the table, for {time} at most.",
                    "{name} paused the table, for {time} at most.",
                    time = span(left)
                ) + &go_on,
            ),
            _ if now < self.absences.pause_began + ANSWER_TIME => {
                Mood::Notable.say(tp!(who, "You called a pause…", "{name} called a pause…"))
            }
            count => {
                let names = speech.list(pause.counting.iter());
                let doubt = match who {
                    None => tn!(
                        count,
                        "You called a pause, but {names} may still be counting: that player is \
                         out of reach.",
                        "You called a pause, but {names} may still be counting: they are out of \
                         reach.",
                        names
                    ),
                    Some(name) => tn!(
                        count,
                        "{name} called a pause, but {names} may still be counting: that player \
                         is out of reach.",
                        "{name} called a pause, but {names} may still be counting: they are out \
                         of reach.",
                        name,
                        names
                    ),
                };
                Mood::Bad.say(doubt + &go_on)
            }
        }
    }

    fn stall_status(&self) -> String {
        let awaited = match self.wait {
            Some((Wait::For { seats, .. } | Wait::Return(seats), _)) => {
                self.speech.list(seats.iter())
            }
            _ => t!("the others").to_owned(),
        };
        t!(
            "The game has stalled, waiting for {awaited}. It goes on if enough players come back; \
             or {press} to step away and resume it later.",
            awaited,
            press = self.controls.how_to_step_away()
        )
    }

    fn shortage_status(&self, Shortage { missing, overdue, .. }: Shortage) -> String {
        let (who, away) = (self.speech.list(missing.iter()), self.controls.how_to_step_away());
        let is_stuck = self.is_heads_up() && overdue && missing.len() == 1;
        let state = match self.terms().clock() {
            _ if !is_stuck => tn!(missing.len(), "{who} is missing.", "{who} are missing.", who),
            Some(_) => t!("{who} is out of time.", who),
            None => t!("{who} is out of reach.", who),
        };
        let advice = match is_stuck {
            true => t!(
                "With two players and no witness, nobody can be put out: wait, or {press} to \
                 step away.",
                press = away
            ),
            false => t!(
                "Too few are left to put anyone out: wait, or {press} to step away.",
                press = away
            ),
        };
        format!("{state} {advice}")
    }

    fn overdue_status(&self, overdue: Overdue, left: Duration) -> String {
        let (controls, who) = (self.controls, self.speech.list(overdue.seats.iter()));
        let votes = self.absences.accused.map(|(_, by, needed)| {
            format!(" {}", t!("({by} of {needed} votes so far)", by, needed))
        });
        let votes = votes.unwrap_or_default();
        if overdue.chose_to_wait {
            return t!(
                "You are giving {who} {time} more{votes}. {Press} to vote now.",
                who,
                time = span(left),
                votes,
                Press = controls.instruct(Offer::PutOut)
            );
        }
        let choice = match controls {
            Controls::Buttons => t!("Wait, or put them out?").to_owned(),
            _ => t!(
                "{Press} to wait, or {key} to put them out.",
                Press = controls.instruct(Offer::Wait),
                key = controls.name(Offer::PutOut)
            ),
        };
        if !overdue.unheard.is_empty() {
            return format!("{}{votes}. {choice}", self.unheard_warning(overdue.unheard));
        }
        let seconding = self
            .absences
            .accused
            .map(|_| format!(" {}", t!("With no answer you vote in {time}.", time = span(left))));
        let news = match self.terms().clock() {
            Some(_) => t!("Time is up for {who}", who),
            None => t!("The table has lost touch with {who}", who),
        };
        format!("{news}{votes}. {choice}{}", seconding.unwrap_or_default())
    }

    fn unheard_warning(&self, seats: Seats) -> String {
        let who = self.speech.list(seats.iter());
        t!(
            "No word from {who} since the game was interrupted: they may have waited and given up",
            who
        )
    }

    fn accusation_status(&self, (seat, by, needed): (Seat, usize, usize)) -> String {
        match (self.speech.name(seat), self.terms().clock()) {
            (None, _) if self.is_heads_up() && self.witness.is_none() => {
                t!("Your time is up. Please move.").to_owned()
            }
            (None, _) => t!(
                "Your time is up, with {by} of the {needed} votes needed to put you out. Move now!",
                by,
                needed
            ),
            (Some(name), Some(_)) => t!(
                "{name} is out of time, with {by} of the {needed} votes needed to put them out.",
                name,
                by,
                needed
            ),
            (Some(name), None) => t!(
                "{name} is out of reach, with {by} of the {needed} votes needed to put them out.",
                name,
                by,
                needed
            ),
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
