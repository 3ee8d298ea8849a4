//! What a visitor can do, and what comes of doing it.

use std::time::Duration;

use liars_dice_bots::Level;
use liars_dice_language::t;
use liars_dice_protocol::Intent;
use liars_dice_rules::{Seat, words};

use super::{Stage, Visit};
use crate::{
    Action, Arrival, Command, Controls, Mood, Offer, Question, Review, narration, review,
    typed_terms,
};

/// What to ask a player who wants to quit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
                    t!("This table has no clock: take your time.")
                }
                Offer::Wait | Offer::PutOut => t!("Nobody's time is up."),
                Offer::CallTrue | Offer::CallBluff => {
                    t!("You can call a bid once you are out, until it is raised or challenged.")
                }
                _ => return None,
            };
            self.reply(why);
            return None;
        }
        match offer {
            Offer::SitDown
            | Offer::Ready
            | Offer::AcceptWitness
            | Offer::StartClock
            | Offer::GoOn => Some(Action::Send(Intent::Ready)),
            Offer::NotReady => Some(Action::Send(Intent::NotReady)),
            Offer::Pause => Some(Action::Send(Intent::PauseTable)),
            Offer::Withdraw => Some(Action::Club(liars_dice_club::ClubRequest::Withdraw)),
            Offer::Witness => Some(Action::Send(Intent::Witness)),
            Offer::Watch => Some(Action::Send(Intent::Watch)),
            Offer::TakeSeat => Some(Action::Send(Intent::TakeSeat)),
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
            Offer::ShowOdds | Offer::HideOdds => {
                self.manner.wants_odds = Some(offer == Offer::ShowOdds);
                self.table_mut()?.wants_odds = offer == Offer::ShowOdds;
                None
            }
            Offer::CallTrue | Offer::CallBluff => {
                let table = self.table_mut()?;
                table.make_side_call(offer == Offer::CallTrue);
                let call = table.side_call_prompt().text;
                self.narrate(|narration, _| narration.say(call));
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
                self.reply(&t!(
                    "{warning} To leave all the same, type /leave again; to sign nothing, {away}.",
                    warning,
                    away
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
            Command::SideCall(true) => self.take_up(Offer::CallTrue),
            Command::SideCall(false) => self.take_up(Offer::CallBluff),
            Command::AddBot(level) => Some(self.add_bot(level)?),
            Command::Remove(name) => {
                let key = self.lobby().and_then(|lobby| lobby.key_of(&name));
                let key =
                    key.ok_or(t!("Nobody in a lobby here has that name; /who lists them."))?;
                Some(Action::Send(Intent::Remove(key)))
            }
            Command::InvitePhones => match &self.invitation {
                None => return Err(t!("There is nobody to invite to this table.").to_owned()),
                Some(invitation) if invitation.url.is_none() => Some(Action::ServePage),
                Some(invitation) => {
                    let invitation = invitation.clone();
                    self.narrate(|narration, visit| narration.url_for_phones(visit, &invitation));
                    None
                }
            },
            Command::ChangeTerms(typed) => {
                let terms = self.terms().ok_or(t!("The table has not been found yet."))?.clone();
                let terms = typed_terms::apply(terms, &typed).map_err(words::sentence)?;
                Some(Action::Send(Intent::ChangeTerms(terms)))
            }
            Command::SaveTable(_, true) if self.arrival != Arrival::Opening => {
                return Err(
                    t!("Only whoever opened a table to friends can keep its invite.").to_owned()
                );
            }
            Command::SaveTable(name, keeps_invite) => Some(Action::SaveTable(
                name,
                self.terms().ok_or(t!("The table has not been found yet."))?.clone(),
                keeps_invite,
            )),
            Command::Review(who, every_move) => {
                let table = self.table().filter(|_| self.offers().contains(&Offer::Review));
                let table = table.ok_or(t!("A game can be reviewed once it is over."))?;
                let player = match who.trim() {
                    "" => table.me(),
                    who => review::player_named(&table.names[..table.seat_count()], who)?,
                };
                Some(Action::Review(player, every_move))
            }
            Command::Club(request) => Some(Action::Club(request)),
            Command::Answer(whom, approves) => Some(self.answer_application(&whom, approves)?),
            Command::Ask(question) => {
                self.answer(question);
                None
            }
        })
    }

    /// Hides the player's cup in the game that has begun, as they had it before.
    pub fn hide_cup(&mut self) {
        if let Some(table) = self.table_mut() {
            table.cup_hidden = true;
        }
    }

    /// Tells the player that an [`Action::SaveTable`] has been done.
    pub fn note_saved(&mut self, name: &liars_dice_protocol::Text, keeps_invite: bool) {
        let said = match (keeps_invite, self.manner.controls) {
            (true, _) => t!(
                "The table is saved as {name}, with this invite. It will work whenever you open \
                 that table.",
                name
            ),
            (false, Controls::Buttons) => t!("The table is saved as {name}.", name),
            (false, _) => t!(
                "The table is saved as {name}. To keep this invite with it, type /keep {name}.",
                name
            ),
        };
        self.reply(&said);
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
        let more =
            Mood::Plain.say(t!("Type /moves for every move. Add a name for another player's."));
        let lines = if every_move { page.every_move() } else { [page.lead(), vec![more]].concat() };
        let lines = [page.title].into_iter().chain(lines.into_iter().map(|line| line.text));
        self.narrate(|narration, _| lines.for_each(|line| narration.say(line)));
    }

    fn add_bot(&self, level: Level) -> Result<Action, &'static str> {
        match self.lobby() {
            None => Err(t!("A bot can only be added in the lobby.")),
            Some(lobby) if lobby.is_full() => Err(t!("The table is full.")),
            Some(_) => Ok(Action::AddBot(level)),
        }
    }

    /// Everyone at the table with their fingerprint, a sentence each.
    pub fn who(&self) -> Vec<String> {
        narration::answer(self, Question::Who)
    }

    fn answer(&mut self, question: Question) {
        let lines = narration::answer(self, question);
        self.reply = Some(lines.join(" "));
        self.narrate(|narration, _| lines.into_iter().for_each(|line| narration.say(line)));
    }

    /// What to ask before quitting; `None` if there is nothing to lose, and the visit can just close.
    pub fn quit_choices(&self) -> Option<QuitChoices> {
        let Some(table) = self.table() else {
            let (question, leave, stay) = (t!("Leave this table?"), t!("Leave"), t!("Stay"));
            return self.is_seated().then_some(QuitChoices {
                question,
                leave,
                step_away: None,
                stay,
                warning: None,
            });
        };
        let later = t!("Step away, and resume later");
        let give_up = match table.people_in_play() > 2 {
            true => t!("Go home, placed where you stand"),
            false => t!("Leave for good, and lose"),
        };
        let (leave, step_away) = match (table.in_play(), table.terms().clock()) {
            _ if !table.is_seated() || table.finish().is_some() => return None,
            _ if table.is_held_up() => {
                (t!("Concede: give them the win"), t!("Quit, and sign nothing"))
            }
            _ if table.is_witness() => (t!("Leave the last two with no witness"), later),
            (true, Some(_)) if table.halt.is_none() => {
                (give_up, t!("Step away: resume before your time runs out"))
            }
            (true, _) => (give_up, later),
            (false, _) => (t!("Leave; the others play on"), later),
        };
        Some(QuitChoices {
            question: t!("Quit this game?"),
            leave,
            step_away: Some(step_away),
            stay: if table.is_appointed_witness() { t!("Stay") } else { t!("Keep playing") },
            warning: table.leaving_warning(),
        })
    }
}
