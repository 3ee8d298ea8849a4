//! A visit to a table on the screen: what is being typed, and which page lies on top.

mod controls;
mod draw;
mod invitation;
mod key_bar;
mod lobby;
mod overlays;
mod talk;

use liars_dice_protocol::{Event, Key, Text, Time};
use liars_dice_rules::Seat;
use liars_dice_view::{
    Acquaintance, Action, ApplicationQuestion, Arrival, Controls, Link, QuitChoices, Review,
    TableView, Visit,
};
use ratatui::{buffer::Buffer, crossterm::event as terminal};

use self::lobby::LobbyCursor;
use crate::{
    Look, View, field::Field, menu::form::Form, pager::Pager, paint, review::ReviewScreen,
};

/// The widest that a name is in a sentence.
const NAME_WIDTH: usize = 16;

/// What lies over the lobby or the table.
enum Overlay {
    Page(Page, Pager),
    /// The command for a friend, with nothing round it to spoil a selection.
    Invite,
    /// The link for browsers, with its QR code.
    Phones,
    /// The choices are kept as they were first shown, so that a key cannot change its meaning.
    Quit(QuitChoices),
    PutOut,
    /// The form on which the organiser changes the terms.
    Terms(Box<Form>),
    Remove(Key, String),
    Review(Box<ReviewScreen>),
    Approve(ApplicationQuestion),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Page {
    Help,
    Proof,
    Bids,
    Talk,
    Standings,
}

/// One visit to a table, as a player or a spectator.
pub struct Sitting {
    look: Look,
    visit: Visit,
    /// What to say until there is a lobby or a game.
    waiting: String,
    overlay: Option<Overlay>,
    cursor: LobbyCursor,
    /// A move or a command being typed.
    typed: Field,
    /// A line of chat being typed, which takes every key.
    chat: Option<Field>,
}

impl Sitting {
    /// A visit that says `waiting` until it hears of a lobby or a game.
    pub fn new(look: Look, waiting: &str) -> Self {
        Self { waiting: waiting.to_owned(), ..Self::arriving(look, Arrival::Joining) }
    }

    /// A visit by someone who comes to the table in this way.
    pub fn arriving(look: Look, arrival: Arrival) -> Self {
        Self {
            look,
            visit: Visit::new(arrival, Controls::Keys)
                .with_short_names(|name| paint::fit(name, NAME_WIDTH)),
            waiting: arrival.waiting().to_owned(),
            overlay: None,
            cursor: LobbyCursor::default(),
            typed: Field::new("", Text::MAX_CHAT),
            chat: None,
        }
    }

    /// What is drawn.
    pub fn visit(&self) -> &Visit {
        &self.visit
    }

    /// What is drawn, for changes other than events.
    pub fn visit_mut(&mut self) -> &mut Visit {
        &mut self.visit
    }

    /// Changes the visit, and clears away whatever belonged to a lobby or a game that it leaves.
    pub fn update<T>(&mut self, change: impl FnOnce(&mut Visit) -> T) -> T {
        let stage = std::mem::discriminant(self.visit.stage());
        let result = change(&mut self.visit);
        if stage != std::mem::discriminant(self.visit.stage()) {
            self.typed.take();
            self.overlay = None;
        }
        result
    }

    /// Folds in an event from the peer.
    pub fn event(&mut self, event: Event, now: Time) {
        self.update(|visit| visit.event(&event, now));
    }

    /// Gives the lobby something to send to friends: the short `code`, in words, and the `command`
    /// that joins by the full invite.
    pub fn invite(&mut self, code: String, command: String) {
        self.visit.invite(code, command, None);
    }

    /// Notes how a player is reached, and says whether that changes the picture.
    pub fn link(&mut self, key: Key, link: Link) -> bool {
        self.visit.link(key, link)
    }

    /// Notes what earlier games say of a player.
    pub fn recognise(&mut self, key: Key, known: Acquaintance) {
        self.visit.recognise(key, known);
    }

    /// Adds a line of news to the table talk.
    pub fn notice(&mut self, text: &str) {
        self.visit.notice(text);
    }

    /// Answers an [`Action::Review`], with the review or a sentence on why there is none, unless the
    /// player has gone on.
    pub fn review(&mut self, review: Result<Review, String>, player: Option<Seat>) {
        if let Some(Overlay::Review(screen)) = &mut self.overlay {
            screen.show(review, player);
        }
    }

    /// How the last game ended, a sentence a line; nothing if it has not.
    pub fn result(&self) -> Vec<String> {
        self.visit.table().map(TableView::result).unwrap_or_default()
    }
}

impl View for Sitting {
    type Action = Action;

    fn input(&mut self, event: &terminal::Event, _now: Time) -> Option<Action> {
        let action = self.control(event)?;
        if matches!(action, Action::Review(..)) {
            self.overlay = Some(Overlay::Review(Box::new(ReviewScreen::waiting())));
        }
        Some(action)
    }

    fn tick(&mut self, now: Time) -> Option<Action> {
        let action = self.visit.tick(now)?;
        // A stray "l" from before the turn must not make the next Enter a challenge.
        let typed = self.visit.picker_mut().map(|picker| picker.resolve(self.typed.value()));
        if matches!(typed, Some(Ok(mv)) if mv.is_challenge()) {
            self.typed.take();
        }
        Some(action)
    }

    fn deadline(&self, now: Time) -> Option<Time> {
        self.visit.deadline(now)
    }

    fn draw(&self, buffer: &mut Buffer, now: Time) {
        paint::screen(buffer, self.look, |canvas, area| self.draw_all(canvas, area, now));
    }
}
