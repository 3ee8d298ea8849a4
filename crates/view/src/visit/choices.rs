//! What a visitor can do, and what comes of doing it.

use std::time::Duration;

use liars_dice_bots::Level;
use liars_dice_protocol::Intent;
use liars_dice_rules::{Seat, words};

use super::{Stage, Visit};
use crate::{
    Action, Arrival, Command, Controls, Mood, Offer, Question, Review, narration, review,
    typed_terms,
};

const NO_TABLE: &str = "The table has not been found yet.";

/// What to ask a player who wants to quit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QuitChoices {
    /// The question.
    pub question: &'static str,
    /// The answer that sends [`Intent::Leave`].
    pub leave: &'static str,
    /// The answer that closes the visit and keeps the seat, in a game.
    pub step_away: Option<&'static str>,
    /// The answer that does nothing.
    pub stay: &'static str,
    /// What the player should know before leaving. When there is a warning, leaving must not be the
    /// answer that a hurried player would give.
    pub warning: Option<&'static str>,
}

impl Visit {
    /// What the visitor can do now.
    pub fn offers(&self) -> Vec<Offer> {
        let invites = self.invitation.is_some();
        let mut offers = match self.stage() {
            Stage::Outside => vec![Offer::Quit],
            Stage::Lobby(lobby) => lobby.offers(invites),
            Stage::Table(table) => table.offers(invites),
        };
        let before_quitting = offers.iter().position(|&offer| offer == Offer::Quit).unwrap_or(0);
        offers.splice(before_quitting..before_quitting, self.club_offers());
        // A page cannot serve itself, so it shows whatever link it has without being asked.
        offers.retain(|&offer| {
            offer != Offer::InvitePhones || self.manner.controls != Controls::Buttons
        });
        offers
    }

    /// Takes up an offer that needs no more from the player. Those that open a page or ask a
    /// question are left to the interface.
    pub fn take_up(&mut self, offer: Offer) -> Option<Action> {
        if !self.offers().contains(&offer) {
            let why = match offer {
                Offer::Pause if self.terms()?.clock().is_none() => {
                    "This table has no clock: take your time."
                }
                Offer::Wait | Offer::PutOut => "Nobody's time is up.",
                Offer::Proof => "No round has been revealed yet.",
                _ => return None,
            };
            self.reply(why);
            return None;
        }
        match offer {
            Offer::SitDown | Offer::Ready | Offer::StartClock | Offer::GoOn => {
                Some(Action::Send(Intent::Ready))
            }
            Offer::Pause => Some(Action::Send(Intent::PauseTable)),
            Offer::Witness => Some(Action::Send(Intent::Witness)),
            Offer::Wait => Some(Action::Send(Intent::Wait)),
            Offer::PutOut => Some(Action::Send(Intent::PutOut)),
            Offer::Rematch => Some(Action::Send(Intent::Rematch)),
            Offer::Review => Some(Action::Review(self.table()?.me(), true)),
            Offer::InvitePhones => {
                self.invitation.as_ref()?.url.is_none().then_some(Action::ServePage)
            }
            Offer::HideCup => {
                self.table_mut()?.cup_hidden ^= true;
                None
            }
            Offer::Skip => {
                let table = self.table_mut()?;
                table.reveal = None;
                // Other people may still be watching, and bots wait for them.
                if table.genesis.players.iter().filter(|player| player.owner.is_none()).count() <= 1
                {
                    self.bots_hold = Some(Duration::ZERO);
                }
                Some(Action::Skipped)
            }
            _ => None,
        }
    }

    /// Turns a line that a person typed into what they mean by it. Their `/pause` is for the whole
    /// table. A `/leave` that they may regret only draws a warning, until it is typed again.
    pub fn confirm(&mut self, command: Command) -> Option<Command> {
        let warned = std::mem::take(&mut self.warned);
        match (&command, self.table().and_then(|table| table.leaving_warning())) {
            (Command::Intend(Intent::Pause), _) if self.offers().contains(&Offer::GoOn) => {
                Some(Command::Intend(Intent::Ready))
            }
            (Command::Intend(Intent::Pause), _) => Some(Command::Intend(Intent::PauseTable)),
            (Command::Intend(Intent::Leave), Some(warning)) if !warned => {
                self.warned = true;
                let away = self.manner.controls.how_to_step_away();
                self.reply(&format!(
                    "{warning} To leave all the same, type /leave again; to sign nothing, {away}."
                ));
                None
            }
            _ => Some(command),
        }
    }

    /// Follows a command, or says why it cannot be followed.
    pub fn obey(&mut self, command: Command) -> Result<Option<Action>, String> {
        Ok(match command {
            Command::Intend(intent) => {
                match (&intent, self.table_mut()) {
                    (Intent::Move(mv), Some(table)) => table.note_sent(*mv),
                    (Intent::Leave, _) => self.leaving = true,
                    _ => {}
                }
                Some(Action::Send(intent))
            }
            Command::AddBot(level) => Some(self.add_bot(level)?),
            Command::Remove(name) => {
                let key = self.lobby().and_then(|lobby| lobby.key_of(&name));
                let key = key.ok_or("Nobody in a lobby here has that name; /who lists them.")?;
                Some(Action::Send(Intent::Remove(key)))
            }
            Command::InvitePhones => match &self.invitation {
                None => return Err("There is nobody to invite to this table.".to_owned()),
                Some(invitation) if invitation.url.is_none() => Some(Action::ServePage),
                Some(invitation) => {
                    let invitation = invitation.clone();
                    self.narrate(|narration, visit| narration.link_for_phones(visit, &invitation));
                    None
                }
            },
            Command::ChangeTerms(typed) => {
                let terms = self.terms().ok_or(NO_TABLE)?.clone();
                let terms = typed_terms::apply(terms, &typed).map_err(words::sentence)?;
                Some(Action::Send(Intent::ChangeTerms(terms)))
            }
            Command::SaveTable(_, true) if self.arrival != Arrival::Opening => {
                return Err(
                    "Only whoever opened a table to friends can keep its invite.".to_owned()
                );
            }
            Command::SaveTable(name, keeps_invite) => {
                Some(Action::SaveTable(name, self.terms().ok_or(NO_TABLE)?.clone(), keeps_invite))
            }
            Command::Review(who, every_move) => {
                let table = self.table().filter(|_| self.offers().contains(&Offer::Review));
                let table = table.ok_or("A game can be reviewed once it is over.")?;
                let player = match who.trim() {
                    "" => table.me(),
                    who => review::player_named(&table.names[..table.seat_count()], who)?,
                };
                Some(Action::Review(player, every_move))
            }
            Command::ClaimMembership(name) => Some(Action::ClaimMembership(name)),
            Command::ApproveTie(digits) => Some(Action::ApproveTie(
                self.club().ok_or("This table has no club.")?.asker(&digits)?,
            )),
            Command::Ask(question) => {
                self.answer(question);
                None
            }
        })
    }

    /// Tells the player that an [`Action::SaveTable`] has been done.
    pub fn note_saved(&mut self, name: &liars_dice_protocol::Text, keeps_invite: bool) {
        let rest = match (keeps_invite, self.manner.controls) {
            (true, _) => ", with this invite. It will work whenever you open that table".to_owned(),
            (false, Controls::Buttons) => String::new(),
            (false, _) => format!(". To keep this invite with it, type /keep {name}"),
        };
        self.reply(&format!("The table is saved as {name}{rest}."));
    }

    /// Answers an [`Action::Review`] in the narration, with the review or a sentence on why there
    /// is none.
    pub fn tell_review(
        &mut self,
        review: Result<Review, String>,
        player: Option<Seat>,
        every_move: bool,
    ) {
        let page = match review {
            Ok(review) => review.page(player),
            Err(why) => return self.reply(&why),
        };
        let more = Mood::Plain.say("Type /moves for every move. Add a name for another player's.");
        let lines = if every_move { page.every_move() } else { [page.lead(), vec![more]].concat() };
        let lines = [page.title].into_iter().chain(lines.into_iter().map(|line| line.text));
        self.narrate(|narration, _| lines.for_each(|line| narration.say(line)));
    }

    fn add_bot(&self, level: Level) -> Result<Action, &'static str> {
        match self.lobby() {
            None => Err("A bot can only be added in the lobby."),
            Some(lobby) if lobby.is_full() => Err("The table is full."),
            Some(_) => Ok(Action::AddBot(level)),
        }
    }

    fn answer(&mut self, question: Question) {
        let lines = narration::answer(self, question);
        self.reply = Some(lines.join(" "));
        self.narrate(|narration, _| lines.into_iter().for_each(|line| narration.say(line)));
    }

    /// What to ask before quitting; `None` if there is nothing to lose, and the visit can just close.
    pub fn quit_choices(&self) -> Option<QuitChoices> {
        let Some(table) = self.table() else {
            let (question, leave, stay) = ("Leave this table?", "Leave", "Stay");
            return self.is_seated().then_some(QuitChoices {
                question,
                leave,
                step_away: None,
                stay,
                warning: None,
            });
        };
        let later = "Step away, and resume later";
        let (leave, step_away) = match (table.in_play(), table.terms().clock()) {
            _ if !table.is_seated() || table.finish().is_some() => return None,
            _ if table.is_held_up() => ("Concede: give them the win", "Quit, and sign nothing"),
            _ if table.is_witness() => ("Leave the last two with no witness", later),
            (true, Some(_)) if table.halt.is_none() => {
                ("Leave for good, and lose", "Step away: resume before your time runs out")
            }
            (true, _) => ("Leave for good, and lose", later),
            (false, _) => ("Leave; the others play on", later),
        };
        Some(QuitChoices {
            question: "Quit this game?",
            leave,
            step_away: Some(step_away),
            stay: if table.is_appointed_witness() { "Stay" } else { "Keep playing" },
            warning: table.leaving_warning(),
        })
    }
}
