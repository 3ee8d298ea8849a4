//! What each key does. No letter that begins a move is a shortcut, so any move can just be typed.

use liars_dice_protocol::{Intent, Text};
use ratatui::crossterm::event::{Event, KeyCode};

use super::{Action, Overlay, Page, Sitting, Stage};
use crate::{
    field::Field,
    keys::{interrupts, pressed},
    reader::Reader,
    table::Table,
    words,
};

impl Sitting {
    pub(super) fn control(&mut self, event: &Event) -> Option<Action> {
        if interrupts(event) {
            return Some(Action::Interrupt);
        }
        let key = pressed(event);
        if key.is_some() {
            self.flash = None;
        }
        if self.overlay.is_some() {
            return self.on_overlay(key?);
        }
        let seated = self.is_seated();
        match (key, &mut self.chat) {
            (Some(KeyCode::Esc | KeyCode::Tab), Some(_)) => self.chat = None,
            (Some(KeyCode::Enter), Some(_)) => {
                let line = self.chat.take()?.take();
                return self.say(&line);
            }
            (_, Some(chat)) => chat.edit(event),
            (Some(KeyCode::Tab), _) if seated => {
                self.chat = Some(Field::new("", Text::MAX_CHAT));
            }
            _ if !self.typed.is_empty() => return self.on_typing(key, event),
            (Some(KeyCode::Char('?') | KeyCode::F(1)), _) => self.open(Page::Help),
            (Some(KeyCode::Char('i')), _) if self.invitation.is_some() => {
                self.overlay = Some(Overlay::Invite)
            }
            (Some(KeyCode::PageUp), _) => self.open(Page::Talk),
            (Some(KeyCode::Char('/')), _) if seated => self.typed.edit(event),
            (Some(KeyCode::Char('q')), _) => return self.quit(),
            _ => {
                return match self.stage {
                    Stage::Outside(_) => (key == Some(KeyCode::Esc)).then_some(Action::Close),
                    Stage::Lobby(_) => self.on_lobby(key?),
                    Stage::Table(_) => self.on_table(key, event),
                };
            }
        }
        None
    }

    fn is_seated(&self) -> bool {
        match &self.stage {
            Stage::Outside(_) => false,
            Stage::Lobby(lobby) => lobby.room.me.is_some(),
            Stage::Table(table) => table.me.is_some(),
        }
    }

    fn open(&mut self, page: Page) {
        let latest = matches!(page, Page::Talk | Page::Bids);
        let reader = if latest { Reader::at_end() } else { Reader::default() };
        self.overlay = Some(Overlay::Page(page, reader));
    }

    fn say(&self, line: &str) -> Option<Action> {
        Text::chat(line).ok().map(|text| Action::Send(Intent::Say(text)))
    }

    /// Asks first wherever there is something to lose.
    fn quit(&mut self) -> Option<Action> {
        if !self.is_seated() || self.table().is_some_and(Table::has_ended) {
            return Some(Action::Close);
        }
        self.overlay = Some(Overlay::Leave);
        None
    }

    fn on_overlay(&mut self, key: KeyCode) -> Option<Action> {
        match (self.overlay.take()?, key) {
            (Overlay::Page(page, mut reader), key) => {
                self.overlay = reader.scroll(key).then_some(Overlay::Page(page, reader));
                None
            }
            (Overlay::Invite, KeyCode::Char('c')) => self.copy(),
            (Overlay::Leave, KeyCode::Char('y')) => {
                self.leaving = true;
                Some(Action::Send(Intent::Leave))
            }
            (Overlay::Leave, KeyCode::Char('s')) if self.table().is_some() => Some(Action::Close),
            (Overlay::Remove(key, _), KeyCode::Char('y')) => {
                Some(Action::Send(Intent::Remove(key)))
            }
            _ => None,
        }
    }

    fn copy(&mut self) -> Option<Action> {
        let command = self.invitation.as_ref()?.command.clone();
        self.flash =
            Some("Sent to the clipboard. If nothing pastes, press i and select it.".into());
        Some(Action::Copy(command))
    }

    fn on_lobby(&mut self, key: KeyCode) -> Option<Action> {
        let Stage::Lobby(lobby) = &mut self.stage else { return None };
        match key {
            KeyCode::Enter => return Some(Action::Send(Intent::Ready)),
            KeyCode::Esc => return self.quit(),
            _ if lobby.room.me.is_none() => {}
            KeyCode::Char('c') => return self.copy(),
            KeyCode::Char('b') if lobby.room.members.len() >= lobby.places() => {
                self.flash = Some("The table is full.".into())
            }
            KeyCode::Char('b') => return Some(Action::AddBot(lobby.level())),
            KeyCode::Char('x') | KeyCode::Delete => {
                self.overlay = lobby.selected().map(|(key, name)| Overlay::Remove(key, name));
            }
            key => lobby.arrow(key),
        }
        None
    }

    fn on_table(&mut self, key: Option<KeyCode>, event: &Event) -> Option<Action> {
        let Stage::Table(table) = &mut self.stage else { return None };
        match key {
            Some(KeyCode::Char(' ') | KeyCode::Esc) if table.show.is_some() => {
                table.show = None;
                return Some(Action::Skipped);
            }
            Some(KeyCode::Char('v')) if table.has_proof() => self.open(Page::Proof),
            Some(KeyCode::Char('v')) => self.flash = Some("No round has been revealed yet.".into()),
            Some(KeyCode::Char('r')) if table.offers_rematch() => {
                return Some(Action::Send(Intent::Rematch));
            }
            _ if table.is_over() => {}
            Some(KeyCode::Esc) => return self.quit(),
            Some(KeyCode::Char('b')) => self.open(Page::Bids),
            _ if table.me.is_none() => {}
            Some(KeyCode::Char('x')) => table.cup_hidden ^= true,
            Some(KeyCode::Char('w')) if table.awaits_return() => {
                return Some(Action::Send(Intent::Ready));
            }
            Some(KeyCode::Char('w')) if table.terms().clock().is_none() => {
                self.flash = Some("This table has no clock: take your time.".into());
            }
            Some(KeyCode::Char('w')) => return Some(Action::Send(Intent::Pause)),
            Some(KeyCode::Char(' ')) => {}
            _ => return self.on_typing(key, event),
        }
        None
    }

    fn on_typing(&mut self, key: Option<KeyCode>, event: &Event) -> Option<Action> {
        let picker = match &mut self.stage {
            Stage::Table(table) if table.prompts() => table.picker.as_mut(),
            _ => None,
        };
        match (key, picker) {
            (Some(KeyCode::Esc), _) => drop(self.typed.take()),
            (Some(KeyCode::Enter), _) if self.typed.value().starts_with('/') => {
                return self.command();
            }
            (Some(KeyCode::Enter), Some(picker)) => match picker.resolve(&self.typed.take()) {
                Ok(mv) => return Some(Action::Send(Intent::Move(mv))),
                Err(why) => self.flash = Some(why),
            },
            (Some(KeyCode::Enter), None) if !self.typed.is_empty() => {
                self.typed.take();
                let revealing = self.table().is_some_and(|table| table.show.is_some());
                let why =
                    if revealing { "Space skips the reveal." } else { "It is not your turn." };
                self.flash = Some(format!("{why} To chat, press tab."));
            }
            (
                Some(key @ (KeyCode::Up | KeyCode::Down | KeyCode::Left | KeyCode::Right)),
                Some(picker),
            ) if !self.typed.value().starts_with('/') => {
                picker.step_from(&self.typed.take(), key);
            }
            _ => self.typed.edit(event),
        }
        None
    }

    /// The plain interface's commands that speak to the table work here too.
    fn command(&mut self) -> Option<Action> {
        let line = self.typed.take();
        let (word, rest) = line.split_once(' ').unwrap_or((&line, ""));
        match word.to_lowercase().as_str() {
            "/say" => return self.say(rest),
            "/ready" => return Some(Action::Send(Intent::Ready)),
            "/pause" => return Some(Action::Send(Intent::Pause)),
            "/rematch" => return Some(Action::Send(Intent::Rematch)),
            "/leave" => return self.quit(),
            "/help" => self.open(Page::Help),
            _ => {
                let commands = ["/say", "/ready", "/pause", "/rematch", "/leave", "/help"];
                self.flash =
                    Some(format!("The commands are {}.", words::list(commands.map(String::from))));
            }
        }
        None
    }
}
