//! What each key does. No letter that begins a move is a shortcut, so any move can just be typed.

use liars_dice_language::t;
use liars_dice_protocol::{Intent, Reaction, Text};
use liars_dice_view::{Action, Command, Offer, Question, Stage, TableView};
use ratatui::crossterm::event::{Event, KeyCode};

use super::{Overlay, Page, Sitting, overlays::leave_key};
use crate::{
    field::Field,
    keys::{interrupts, pressed},
    menu::form::Form,
    pager::Pager,
    typed_move,
};

impl Sitting {
    pub(super) fn control(&mut self, event: &Event) -> Option<Action> {
        if interrupts(event) {
            return Some(Action::Interrupt);
        }
        let key = pressed(event);
        if key.is_some() {
            self.visit.dismiss_reply();
        }
        if let Some(Overlay::Terms(form)) = &mut self.overlay {
            match key {
                Some(key) if form.turns_page(key) => form.turn_page(),
                Some(KeyCode::Esc) => self.overlay = None,
                Some(KeyCode::Enter) => {
                    let terms = form.finish().ok()?.settled(true).terms;
                    self.overlay = None;
                    return self.obey(Command::Intend(Intent::ChangeTerms(terms)));
                }
                _ => form.input(key, event),
            }
            return None;
        }
        if self.overlay.is_some() {
            return self.on_overlay(key?);
        }
        let (may_chat, has_table) = (self.offers(Offer::Chat), self.visit.terms().is_some());
        let (may_change_terms, has_standings) =
            (self.offers(Offer::ChangeTerms), self.offers(Offer::Standings));
        let change_of_place =
            [Offer::Watch, Offer::TakeSeat].into_iter().find(|&it| self.offers(it));
        let may_rename = self.offers(Offer::Rename);
        match (key, &mut self.chat) {
            (Some(KeyCode::Esc | KeyCode::Tab), Some(_)) => self.chat = None,
            (Some(KeyCode::Enter), Some(_)) => {
                let text = Text::chat(&self.chat.take()?.take()).ok()?;
                return self.obey(Command::Intend(Intent::Say(text)));
            }
            (_, Some(chat)) => chat.edit(event),
            (Some(KeyCode::Tab), _) if may_chat => self.chat = Some(Field::new("", Text::MAX_CHAT)),
            _ if !self.typed.is_empty() => return self.on_typing(key, event),
            (Some(KeyCode::Char('?') | KeyCode::F(1)), _) => self.open(Page::Help),
            (Some(KeyCode::Char('i')), _) if self.visit.invitation().is_some() => {
                self.overlay = Some(Overlay::Invite)
            }
            (Some(KeyCode::PageUp), _) => self.open(Page::Talk),
            (Some(KeyCode::Char('/')), _) if has_table => self.typed.edit(event),
            (Some(KeyCode::Char('t')), _) if may_change_terms => self.open_terms(),
            (Some(KeyCode::Char('g')), _) if has_standings => self.open(Page::Standings),
            (Some(KeyCode::Char('j')), _) if change_of_place.is_some() => {
                return self.visit.take_up(change_of_place?);
            }
            (Some(KeyCode::Char('n')), _) if may_rename => {
                return self.prompt(Offer::Rename, "/name ");
            }
            (Some(KeyCode::Char('q')), _) => return self.quit(),
            _ => {
                return match self.visit.stage() {
                    Stage::Lobby(_) => self.on_lobby(key?),
                    Stage::Table(_) => self.on_table(key, event),
                    _ => (key == Some(KeyCode::Esc)).then_some(Action::Close),
                };
            }
        }
        None
    }

    fn offers(&self, offer: Offer) -> bool {
        self.visit.offers().contains(&offer)
    }

    fn obey(&mut self, command: Command) -> Option<Action> {
        self.visit.obey(command).unwrap_or_else(|why| {
            self.visit.reply(&why);
            None
        })
    }

    fn open(&mut self, page: Page) {
        let latest = matches!(page, Page::Talk | Page::Bids);
        let pager = if latest { Pager::at_end() } else { Pager::default() };
        self.overlay = Some(Overlay::Page(page, pager));
    }

    fn open_terms(&mut self) {
        let form = self.visit.terms().map(|terms| Form::of_terms(terms.clone()));
        self.overlay = form.map(|form| Overlay::Terms(Box::new(form)));
    }

    /// Begins the typed line of an offer that needs a name.
    fn prompt(&mut self, offer: Offer, line: &str) -> Option<Action> {
        if self.offers(offer) {
            self.typed = Field::new(line, Text::MAX_CHAT);
        }
        None
    }

    /// Asks first wherever there is something to lose.
    fn quit(&mut self) -> Option<Action> {
        self.overlay = self.visit.quit_choices().map(Overlay::Quit);
        self.overlay.is_none().then_some(Action::Close)
    }

    fn on_overlay(&mut self, key: KeyCode) -> Option<Action> {
        match (self.overlay.take()?, key) {
            (Overlay::Page(page, mut pager), key) => {
                self.overlay = pager.scroll(key).then_some(Overlay::Page(page, pager));
                None
            }
            (Overlay::Review(mut review), key) => {
                self.overlay = review.input(key).then_some(Overlay::Review(review));
                None
            }
            (Overlay::Invite, KeyCode::Char('c')) => {
                self.copy(self.visit.invitation()?.command.clone())
            }
            (Overlay::Invite, KeyCode::Char('p')) => self.invite_phones(),
            (Overlay::Phones, KeyCode::Char('c')) => {
                self.copy(self.visit.invitation()?.url.clone()?)
            }
            (Overlay::Quit(quit), KeyCode::Char(key)) if leave_key(&quit).starts_with(key) => {
                self.obey(Command::Intend(Intent::Leave))
            }
            (Overlay::PutOut, KeyCode::Char('y')) => self.visit.take_up(Offer::PutOut),
            (Overlay::Quit(_), KeyCode::Char('s' | 'y')) => {
                self.visit.table().map(|_| Action::Close)
            }
            (Overlay::Remove(key, _), KeyCode::Char('y')) => {
                self.obey(Command::Intend(Intent::Remove(key)))
            }
            (Overlay::Approve(asked), KeyCode::Char(key @ ('y' | 'n'))) => {
                self.obey(Command::Answer(asked.id.to_string(), key == 'y'))
            }
            _ => None,
        }
    }

    fn copy(&mut self, text: String) -> Option<Action> {
        self.visit.reply(t!("Sent to the clipboard. If nothing pastes, press i and select it."));
        Some(Action::Copy(text))
    }

    fn invite_phones(&mut self) -> Option<Action> {
        self.overlay = self.visit.invitation().map(|_| Overlay::Phones);
        self.obey(Command::InvitePhones)
    }

    fn on_lobby(&mut self, key: KeyCode) -> Option<Action> {
        match key {
            KeyCode::Enter => self.obey(Command::Intend(Intent::Ready)),
            KeyCode::Esc => self.quit(),
            KeyCode::Char('u') if self.offers(Offer::Withdraw) => {
                self.visit.take_up(Offer::Withdraw)
            }
            KeyCode::Char('u') => self.visit.take_up(Offer::NotReady),
            KeyCode::Char('w') => self.visit.take_up(Offer::Witness),
            KeyCode::Char('s') => self.prompt(Offer::SaveTable, "/save "),
            KeyCode::Char('m') => self.prompt(Offer::Tie, "/iam "),
            KeyCode::Char('a') => {
                self.overlay =
                    self.visit.application_questions().into_iter().next().map(Overlay::Approve);
                None
            }
            _ if !self.visit.is_seated() => None,
            KeyCode::Char('c') => self.copy(self.visit.invitation()?.command.clone()),
            KeyCode::Char('p') => self.invite_phones(),
            KeyCode::Char('b') => self.obey(Command::AddBot(self.cursor.level())),
            KeyCode::Char('x') | KeyCode::Delete => {
                let member = self.cursor.member(&self.visit);
                self.overlay = member.map(|member| Overlay::Remove(member.key, member.name));
                None
            }
            key => {
                self.cursor.arrow(&self.visit, key);
                None
            }
        }
    }

    fn on_table(&mut self, key: Option<KeyCode>, event: &Event) -> Option<Action> {
        let is_on_the_side = self.visit.table().is_some_and(TableView::is_on_the_side);
        let offer = match key {
            Some(KeyCode::Char(' ') | KeyCode::Esc) if self.offers(Offer::Skip) => Offer::Skip,
            Some(KeyCode::Char('v')) => Offer::Proof,
            Some(KeyCode::Char('r')) if self.offers(Offer::Rematch) => Offer::Rematch,
            Some(KeyCode::Char('c')) if self.offers(Offer::Review) => Offer::Review,
            Some(KeyCode::F(number)) if self.offers(Offer::React) => {
                let reaction = Reaction::ALL.get(usize::from(number).checked_sub(2)?)?;
                return self.obey(Command::Intend(Intent::React(*reaction)));
            }
            _ if self.visit.table().is_some_and(TableView::is_over) => return None,
            Some(KeyCode::Char('%')) if self.offers(Offer::ShowOdds) => Offer::ShowOdds,
            Some(KeyCode::Char('%')) => Offer::HideOdds,
            Some(KeyCode::Char('t')) if is_on_the_side => Offer::CallTrue,
            Some(KeyCode::Char('f')) if is_on_the_side => Offer::CallBluff,
            Some(KeyCode::Esc) => return self.quit(),
            Some(KeyCode::Char('b')) => Offer::Bids,
            _ if !self.visit.is_seated() => return None,
            Some(KeyCode::Char('x')) => Offer::HideCup,
            Some(KeyCode::Char('w')) if self.offers(Offer::StartClock) => Offer::StartClock,
            Some(KeyCode::Char('w')) if self.offers(Offer::GoOn) => Offer::GoOn,
            Some(KeyCode::Char('w')) => Offer::Pause,
            Some(KeyCode::Char('k')) => Offer::Wait,
            Some(KeyCode::Char('u')) => Offer::PutOut,
            Some(KeyCode::Char(' ')) => return None,
            _ => return self.on_typing(key, event),
        };
        match offer {
            Offer::Proof if self.offers(offer) => self.open(Page::Proof),
            Offer::PutOut if self.offers(offer) => self.overlay = Some(Overlay::PutOut),
            Offer::Bids => self.open(Page::Bids),
            _ => return self.visit.take_up(offer),
        }
        None
    }

    fn on_typing(&mut self, key: Option<KeyCode>, event: &Event) -> Option<Action> {
        let is_command = self.typed.value().starts_with('/');
        match (key, self.visit.picker_mut()) {
            (Some(KeyCode::Esc), _) => drop(self.typed.take()),
            (Some(KeyCode::Enter), _) if is_command => return self.command(),
            (Some(KeyCode::Enter), Some(picker)) => match picker.resolve(&self.typed.take()) {
                Ok(mv) => return self.obey(Command::Intend(Intent::Move(mv))),
                Err(why) => self.visit.reply(&why),
            },
            (Some(KeyCode::Enter), None) if !self.typed.is_empty() => {
                self.typed.take();
                let why = if self.offers(Offer::Skip) {
                    t!("Space skips the reveal.")
                } else {
                    t!("It is not your turn.")
                };
                self.visit.reply(&format!("{why} {}", t!("To chat, press tab.")));
            }
            (Some(key), Some(picker)) if typed_move::is_arrow(key) && !is_command => {
                typed_move::step(picker, &self.typed.take(), key);
            }
            _ => self.typed.edit(event),
        }
        None
    }

    /// Plain mode's commands work here too. Those with a page of their own open it.
    fn command(&mut self) -> Option<Action> {
        match self.typed.take().parse() {
            Ok(Command::Intend(Intent::Leave)) => return self.quit(),
            Ok(Command::ChangeTerms(typed))
                if typed.is_empty() && self.offers(Offer::ChangeTerms) =>
            {
                self.open_terms();
            }
            Ok(Command::InvitePhones) => return self.invite_phones(),
            Ok(Command::Ask(Question::Help | Question::Who)) => self.open(Page::Help),
            Ok(Command::Ask(Question::Table)) => self.open(Page::Bids),
            Ok(Command::Ask(Question::Standings)) => self.open(Page::Standings),
            Ok(command) => {
                return self.visit.confirm(command).and_then(|command| self.obey(command));
            }
            Err(mistake) => self.visit.reply(&mistake.to_string()),
        }
        None
    }
}
