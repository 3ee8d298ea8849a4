//! A lesson on the screen.

use liars_dice_language::t;
use liars_dice_protocol::{Text, Time};
use liars_dice_view::{Contacts, Controls, Lesson, Topic};
use ratatui::{
    crossterm::event::{Event, KeyCode},
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use crate::{
    field::Field,
    keys::pressed,
    paint::{Canvas, Hint, inset, last_row, rows, wrap},
    table::TableScreen,
    typed_move,
};

pub(super) struct LessonScreen {
    lesson: Lesson,
    typed: Field,
    refusal: Option<String>,
}

impl LessonScreen {
    pub fn new(topic: Topic, name: &Text) -> Self {
        let lesson = Lesson::on(topic, name, Controls::Keys);
        Self { lesson, typed: Field::new("", 40), refusal: None }
    }

    pub fn topic(&self) -> Topic {
        self.lesson.topic()
    }

    pub fn is_finished(&self, now: Time) -> bool {
        self.lesson.is_finished(now)
    }

    /// Takes a key, and says whether the lesson goes on.
    pub fn input(&mut self, event: &Event, now: Time) -> bool {
        let Some(key) = pressed(event) else { return true };
        let finished = self.lesson.is_finished(now);
        self.refusal = None;
        match (key, self.lesson.picker_mut()) {
            (KeyCode::Esc, _) if !self.typed.is_empty() => drop(self.typed.take()),
            (KeyCode::Esc | KeyCode::Char('q'), _) => return false,
            (KeyCode::Enter, _) if finished => return false,
            (KeyCode::Enter, Some(picker)) => match picker.resolve(&self.typed.take()) {
                Ok(mv) => self.lesson.play(mv, now),
                Err(why) => self.refusal = Some(why),
            },
            (_, Some(picker)) if typed_move::is_arrow(key) => {
                typed_move::step(picker, &self.typed.take(), key)
            }
            (_, Some(_)) => self.typed.edit(event),
            (KeyCode::Enter | KeyCode::Char(' '), None) => self.lesson.go_on(now),
            _ => {}
        }
        true
    }

    pub fn deadline(&self, now: Time) -> Option<Time> {
        self.lesson.table().deadline(now)
    }

    pub fn draw(&self, canvas: &mut Canvas, screen: Rect, now: Time) {
        let (look, table, contacts) = (canvas.look, self.lesson.table(), &Contacts::default());
        let layout =
            TableScreen { table, contacts, typed: self.typed.value(), now }.draw(canvas, screen);
        let text = match &self.refusal {
            Some(refusal) => Line::styled(refusal, look.gold()),
            None => Line::styled(self.lesson.coach(now), Style::new().bold()),
        };
        let area = layout.side.map_or(rows(layout.below, 0, 5), |(_, side)| side);
        let inner = inset(canvas.panel(area, Span::styled(t!("Coach"), look.gold()), true), 1, 0);
        canvas.lines(inner, wrap(&text, inner.width));
        if !self.typed.is_empty() {
            canvas.tag(last_row(area), self.typed.line(40));
        }
        let mut hints: Vec<Hint> = match table.picker() {
            Some(picker) => {
                let moves = table.moves(picker.pick()).into_iter();
                let keys = moves.map(|mv| (mv.offer.key(), mv.offer.label()));
                [("↑↓←→", t!("action" | "choose"))].into_iter().chain(keys).collect()
            }
            None if self.is_finished(now) => {
                let next = self.topic().next().map(|_| ("n", t!("action" | "next lesson")));
                [("enter", t!("action" | "finish"))].into_iter().chain(next).collect()
            }
            None if self.lesson.waits() => vec![("enter", t!("action" | "go on"))],
            None => Vec::new(),
        };
        hints.push(("esc", t!("action" | "back")));
        canvas.key_bar(layout.keys, &hints);
    }
}
