//! The start screen, and everything that it leads to short of a table.

mod draw;
pub(crate) mod form;
mod history;
mod join;
mod lesson;

use liars_dice_protocol::{Text, Time};
use liars_dice_view::{Review, Setup, StartItem, Topic};
use ratatui::{
    buffer::Buffer,
    crossterm::event::{Event, KeyCode},
};

use self::{form::Form, history::HistoryScreen, join::JoinForm, lesson::LessonScreen};
use crate::{
    Look, View,
    keys::{interrupts, pressed, step},
    paint,
};

/// What a [`Menu`] asks of its caller.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Play against bots.
    Play(Setup),
    /// Open a table.
    Open(Setup),
    /// Open the table at this place in the list of saved ones; if the flag is set, with a new
    /// standing invite.
    OpenSaved(usize, bool),
    /// Look for open tables, and tell [`Menu::nearby`] for as long as [`Menu::is_joining`].
    Browse,
    /// Join by this invite, as it was typed.
    Join(Setup, String),
    /// Watch by this invite.
    Watch(Setup, String),
    /// Join the table at this place in the nearby list.
    JoinNearby(Setup, usize),
    /// Resume the game at this place in the saved list.
    Resume(usize),
    /// Open the page in a browser.
    OpenPage,
    /// Fetch the history for [`Menu::history`].
    History,
    /// Close the screen.
    Quit,
    /// Review the game at this place among the [reviewable](Menu::reviewable), for [`Menu::review`].
    Review(usize),
}

/// Each item of the first screen, with its key.
const ITEMS: [(StartItem, char); 8] = [
    (StartItem::Play, 'p'),
    (StartItem::Learn, 'l'),
    (StartItem::Open, 'o'),
    (StartItem::Join, 'j'),
    (StartItem::Resume, 'r'),
    (StartItem::History, 'h'),
    (StartItem::Browser, 'b'),
    (StartItem::Quit, 'q'),
];

enum MenuPage {
    Start,
    Form(Box<Form>),
    Lessons(usize),
    Lesson(Box<LessonScreen>),
    Join(Box<JoinForm>),
    /// The saved tables, after a first row for a new one.
    Tables(usize),
    Resume(usize),
    History(Box<HistoryScreen>),
}

/// The start screen.
pub struct Menu {
    look: Look,
    screen: MenuPage,
    items: Vec<(StartItem, char)>,
    cursor: usize,
    /// What the forms start from.
    setup: Setup,
    saved: Vec<String>,
    tables: Vec<String>,
    nearby: Vec<String>,
    /// What went wrong, or how the last game ended; shown until the next key.
    message: Vec<String>,
}

impl Menu {
    /// The start screen, with forms that start from `setup`.
    pub fn new(look: Look, setup: Setup) -> Self {
        let (saved, tables, nearby, message) = Default::default();
        let items = ITEMS.into_iter().filter(|item| item.0 != StartItem::Browser).collect();
        let screen = MenuPage::Start;
        Self { look, screen, items, cursor: 0, setup, saved, tables, nearby, message }
    }

    /// Adds the choice that only a program with the page can follow.
    pub fn offer_browser(&mut self) {
        self.items = ITEMS.to_vec();
    }

    /// Goes back to the first screen.
    pub fn home(&mut self) {
        self.screen = MenuPage::Start;
    }

    /// Whether the list of nearby tables is on the screen.
    pub fn is_joining(&self) -> bool {
        matches!(self.screen, MenuPage::Join(..))
    }

    /// Lists the open tables nearby, a line each.
    pub fn nearby(&mut self, tables: &[String]) {
        self.nearby = harmless(tables);
    }

    /// Lists the unfinished games, a line each.
    pub fn saved(&mut self, games: &[String]) {
        self.saved = harmless(games);
        match (&mut self.screen, games.len().checked_sub(1)) {
            (MenuPage::Resume(at), Some(last)) => *at = last.min(*at),
            (MenuPage::Resume(_), None) => self.home(),
            _ => {}
        }
    }

    /// Lists the saved tables, a line each.
    pub fn tables(&mut self, tables: &[String]) {
        self.tables = harmless(tables);
        if let MenuPage::Tables(at) = &mut self.screen {
            *at = tables.len().min(*at);
        }
    }

    /// Sets the name that the forms start from.
    pub fn rename(&mut self, name: Text) {
        self.setup.name = name;
    }

    /// Shows the history.
    pub fn history(&mut self, lines: &[String]) {
        self.screen = MenuPage::History(Box::new(HistoryScreen::new(harmless(lines))));
    }

    /// Offers a review of each game in the history whose line begins with one of these ids.
    pub fn reviewable(&mut self, ids: &[String]) {
        if let MenuPage::History(history) = &mut self.screen {
            history.offer(ids);
        }
    }

    /// Shows the review that was last asked for, or why there is none, unless the player has gone on.
    pub fn review(&mut self, review: Result<Review, String>) {
        if let MenuPage::History(history) = &mut self.screen
            && let Some(screen) = &mut history.review
        {
            let player = review.as_ref().ok().and_then(Review::you);
            screen.show(review, player);
        }
    }

    /// Shows a message until the next key.
    pub fn tell(&mut self, lines: &[String]) {
        self.message = harmless(lines);
    }

    fn teach(&mut self, topic: Topic) {
        self.screen = MenuPage::Lesson(Box::new(LessonScreen::new(topic, &self.setup.name)));
    }

    fn on_start(&mut self, key: KeyCode) -> Option<Choice> {
        match key {
            KeyCode::Up | KeyCode::Down | KeyCode::Tab => {
                self.cursor = step(self.cursor, self.items.len(), key != KeyCode::Up);
                return None;
            }
            KeyCode::Char(c) => self.cursor = self.items.iter().position(|item| item.1 == c)?,
            KeyCode::Enter => {}
            _ => return None,
        }
        match self.items[self.cursor].0 {
            StartItem::Play => {
                self.screen = MenuPage::Form(Box::new(Form::new(&self.setup, false)))
            }
            StartItem::Open if !self.tables.is_empty() => self.screen = MenuPage::Tables(1),
            StartItem::Open => self.screen = MenuPage::Form(Box::new(Form::new(&self.setup, true))),
            StartItem::Learn => self.screen = MenuPage::Lessons(0),
            StartItem::Join => {
                self.screen = MenuPage::Join(Box::new(JoinForm::new(&self.setup)));
                return Some(Choice::Browse);
            }
            StartItem::Resume if self.saved.is_empty() => {}
            StartItem::Resume => self.screen = MenuPage::Resume(0),
            StartItem::History => return Some(Choice::History),
            StartItem::Browser => return Some(Choice::OpenPage),
            _ => return Some(Choice::Quit),
        }
        None
    }
}

impl View for Menu {
    type Action = Choice;

    fn input(&mut self, event: &Event, now: Time) -> Option<Choice> {
        if interrupts(event) {
            return Some(Choice::Quit);
        }
        let key = pressed(event);
        if key.is_some() {
            self.message.clear();
        }
        let down = key == Some(KeyCode::Down);
        match (&mut self.screen, key) {
            (MenuPage::Start, _) => return self.on_start(key?),
            (MenuPage::Lesson(lesson), _) => {
                let (topic, finished) = (lesson.topic(), lesson.is_finished(now));
                match topic.next() {
                    Some(next) if finished && key == Some(KeyCode::Char('n')) => self.teach(next),
                    _ if lesson.input(event, now) => {}
                    _ if finished && key == Some(KeyCode::Enter) => {
                        self.screen = MenuPage::Start;
                        self.cursor = 0;
                    }
                    _ => self.screen = MenuPage::Lessons(topic as usize),
                }
            }
            (MenuPage::History(history), Some(key)) if history.review.is_some() => {
                history.review.take_if(|review| !review.input(key));
            }
            (MenuPage::Form(form), Some(key)) if form.turns_page(key) => form.turn_page(),
            (_, Some(KeyCode::Esc)) => self.home(),
            (MenuPage::Form(form), Some(KeyCode::Enter)) => match form.finish() {
                Ok(setup) => {
                    self.setup = setup;
                    return Some(form.choice(&self.setup));
                }
                Err(why) => self.message = vec![why],
            },
            (MenuPage::Form(form), _) => form.input(key, event),
            (MenuPage::Join(join), _) => {
                match join.input(key, event, &mut self.setup, self.nearby.len()) {
                    Ok(choice) => return choice,
                    Err(why) => self.message = vec![why],
                }
            }
            (MenuPage::Lessons(at), Some(KeyCode::Up | KeyCode::Down)) => {
                *at = step(*at, Topic::ALL.len(), down);
            }
            (&mut MenuPage::Lessons(at), Some(KeyCode::Enter)) => self.teach(Topic::ALL[at]),
            (MenuPage::Resume(at), Some(KeyCode::Up | KeyCode::Down)) => {
                *at = step(*at, self.saved.len(), down);
            }
            (MenuPage::Resume(at), Some(KeyCode::Enter)) => return Some(Choice::Resume(*at)),
            (MenuPage::Tables(at), Some(KeyCode::Up | KeyCode::Down)) => {
                *at = step(*at, 1 + self.tables.len(), down);
            }
            (MenuPage::Tables(0), Some(KeyCode::Enter)) => {
                self.screen = MenuPage::Form(Box::new(Form::new(&self.setup, true)));
            }
            (MenuPage::Tables(at @ 1..), Some(key @ (KeyCode::Enter | KeyCode::Char('n')))) => {
                return Some(Choice::OpenSaved(*at - 1, key != KeyCode::Enter));
            }
            (_, Some(KeyCode::Char('q'))) => self.home(),
            (MenuPage::History(history), Some(key)) => {
                return history.input(key).map(Choice::Review);
            }
            _ => {}
        }
        None
    }

    fn tick(&mut self, _now: Time) -> Option<Choice> {
        None
    }

    fn deadline(&self, now: Time) -> Option<Time> {
        match &self.screen {
            MenuPage::Lesson(lesson) => lesson.deadline(now),
            _ => None,
        }
    }

    fn draw(&self, buffer: &mut Buffer, now: Time) {
        paint::screen(buffer, self.look, |canvas, area| self.draw_all(canvas, area, now));
    }
}

fn harmless(lines: &[String]) -> Vec<String> {
    lines.iter().map(|line| Text::harmless(line)).collect()
}
