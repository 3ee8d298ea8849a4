//! One visit to a table: looking for it, its lobby, its games and their endings.

mod controls;
mod draw;
mod hints;
mod lobby;
mod talk;

use liars_dice_bots::Level;
use liars_dice_protocol::{Event, Intent, Key, Text, Time};
use ratatui::{buffer::Buffer, crossterm::event as terminal};

use self::{lobby::Lobby, talk::Talk};
use crate::{
    Known, Link, Look, View, company::Company, field::Field, paint, reader::Reader, table::Table,
};

/// What a [`Sitting`] asks of its caller.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Give this to the peer.
    Send(Intent),
    /// Seat a bot.
    AddBot(Level),
    /// Put this on the clipboard.
    Copy(String),
    /// Ring the bell: it is the player's turn.
    Bell,
    /// The player skipped a reveal, so bots need not wait for it.
    Skipped,
    /// End the visit. A seat that has not been left can be resumed.
    Close,
    /// End the visit, and the program with it.
    Interrupt,
}

/// What to send a friend.
struct Invitation {
    code: String,
    command: String,
}

enum Stage {
    /// Nothing has been heard yet; this is what to say meanwhile.
    Outside(String),
    Lobby(Lobby),
    Table(Box<Table>),
}

/// What lies over the stage.
enum Overlay {
    Page(Page, Reader),
    /// The command for a friend, with nothing round it to spoil a selection.
    Invite,
    Leave,
    Remove(Key, String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Page {
    Help,
    Proof,
    Bids,
    Talk,
}

/// One visit to a table, as a player or a spectator.
pub struct Sitting {
    look: Look,
    stage: Stage,
    overlay: Option<Overlay>,
    company: Company,
    invitation: Option<Invitation>,
    talk: Talk,
    /// A move or a command being typed.
    typed: Field,
    /// A line of chat being typed, which takes every key.
    chat: Option<Field>,
    /// The answer to the last key, until the next.
    flash: Option<String>,
    /// Whether the bell has rung for the turn in hand.
    rung: bool,
    leaving: bool,
    turned_away: bool,
}

impl Sitting {
    /// A visit that says `waiting` until it hears of a lobby or a game.
    pub fn new(look: Look, waiting: &str) -> Self {
        Self {
            look,
            stage: Stage::Outside(waiting.to_owned()),
            overlay: None,
            company: Company::default(),
            invitation: None,
            talk: Talk::default(),
            typed: Field::new("", Text::MAX_CHAT),
            chat: None,
            flash: None,
            rung: false,
            leaving: false,
            turned_away: false,
        }
    }

    /// Folds in an event from the peer.
    pub fn event(&mut self, event: Event, now: Time) {
        match (event, &mut self.stage) {
            (Event::Lobby(room), Stage::Lobby(lobby)) => lobby.update(room, &mut self.talk),
            (Event::Lobby(room), _) => self.enter(Stage::Lobby(Lobby::new(room))),
            (Event::Start(start), _) => {
                let table = Table::new(start.genesis, start.me, start.game, start.out);
                self.enter(Stage::Table(Box::new(table)));
            }
            (Event::TurnedAway(_), _) => self.turned_away = true,
            (Event::Rejected(why), _) => self.flash = Some(Text::harmless(&why)),
            (Event::Chat(seat, text), stage) => {
                let name = match stage {
                    Stage::Lobby(lobby) => lobby.names.get(seat),
                    Stage::Table(table) => table.names.get(seat),
                    Stage::Outside(_) => None,
                };
                self.talk.chat(seat, name.map_or("?", String::as_str), &text);
            }
            (event, Stage::Table(table)) => {
                if matches!(event, Event::Move(..) | Event::Round { .. } | Event::End(_)) {
                    (self.flash, self.rung) = (None, false);
                }
                let spoils = matches!(event, Event::Reveal(_) | Event::Out(..));
                if let Some(news) = table.apply(event, now) {
                    self.talk.news(&news, spoils);
                }
            }
            _ => {}
        }
    }

    fn enter(&mut self, stage: Stage) {
        if self.table().is_some() {
            self.talk.forget_news();
        }
        self.typed.take();
        (self.stage, self.overlay, self.flash, self.rung) = (stage, None, None, false);
    }

    /// Gives the lobby something to send to friends: the short `code`, in words, and the `command`
    /// that joins by the full invite.
    pub fn invite(&mut self, code: String, command: String) {
        self.invitation = Some(Invitation { code, command });
    }

    /// Notes how a player is reached, and says whether that changes the picture.
    pub fn link(&mut self, key: Key, link: Link) -> bool {
        self.company.link(key, link)
    }

    /// Notes what earlier games say of a player.
    pub fn recognise(&mut self, key: Key, known: Known) {
        self.company.known.insert(key, known);
    }

    /// Adds a line of news to the table talk.
    pub fn notice(&mut self, text: &str) {
        self.talk.news(text, false);
    }

    /// How the last game ended, a sentence a line; nothing if it has not.
    pub fn result(&self) -> Vec<String> {
        self.table().map(Table::result).unwrap_or_default()
    }

    fn table(&self) -> Option<&Table> {
        match &self.stage {
            Stage::Table(table) => Some(table),
            _ => None,
        }
    }
}

impl View for Sitting {
    type Action = Action;

    fn input(&mut self, event: &terminal::Event, _now: Time) -> Option<Action> {
        self.control(event)
    }

    fn tick(&mut self, now: Time) -> Option<Action> {
        if self.turned_away {
            return Some(Action::Close);
        }
        let Stage::Table(table) = &mut self.stage else { return None };
        if self.leaving && table.has_ended() {
            return Some(Action::Close);
        }
        table.tick(now);
        if table.show.is_none() {
            self.talk.release();
        }
        let picker = table.picker.as_ref().filter(|_| table.prompts() && !self.rung)?;
        // A stray "l" from before the turn must not make the next Enter a challenge.
        if !self.typed.is_empty()
            && picker.resolve(self.typed.value()).is_ok_and(|mv| mv.is_challenge())
        {
            self.typed.take();
        }
        self.rung = true;
        Some(Action::Bell)
    }

    fn deadline(&self, now: Time) -> Option<Time> {
        self.table()?.deadline(now)
    }

    fn draw(&self, buffer: &mut Buffer, now: Time) {
        paint::screen(buffer, self.look, |canvas, area| self.draw_all(canvas, area, now));
    }
}
