//! One line of typing.

use liars_dice_protocol::Text;
use ratatui::{
    crossterm::event::Event,
    style::Style,
    text::{Line, Span},
};
use tui_input::{Input, InputRequest, backend::crossterm::to_input_request};
use unicode_width::UnicodeWidthStr;

use crate::{
    keys::typed,
    paint::{head, tail},
};

#[derive(Clone, Debug)]
pub(crate) struct Field {
    input: Input,
    /// The most characters that it takes.
    limit: usize,
}

impl Field {
    pub fn new(value: &str, limit: usize) -> Self {
        Self { input: Input::new(value.to_owned()), limit }
    }

    pub fn value(&self) -> &str {
        self.input.value()
    }

    pub fn is_empty(&self) -> bool {
        self.value().is_empty()
    }

    pub fn take(&mut self) -> String {
        self.input.value_and_reset()
    }

    pub fn edit(&mut self, event: &Event) {
        match (event, typed(event), to_input_request(event)) {
            (Event::Paste(text), ..) => self.insert(text.trim()),
            (_, Some(c), _) => self.insert(&c.to_string()),
            (.., Some(InputRequest::InsertChar(_))) => {}
            (.., Some(request)) => drop(self.input.handle(request)),
            _ => {}
        }
    }

    fn insert(&mut self, text: &str) {
        let room = self.limit.saturating_sub(self.value().chars().count());
        for c in Text::harmless(text).chars().take(room) {
            self.input.handle(InputRequest::InsertChar(c));
        }
    }

    /// The part around the cursor that fits in `width`.
    pub fn line(&self, width: u16) -> Line<'static> {
        let (value, width) = (self.value(), usize::from(width).saturating_sub(2));
        let at = value.char_indices().nth(self.input.cursor()).map_or(value.len(), |(at, _)| at);
        let before = tail(&value[..at], width);
        let mut after = value[at..].chars();
        let cursor = Span::styled(after.next().unwrap_or(' ').to_string(), Style::new().reversed());
        let after = head(after.as_str(), width.saturating_sub(before.width()));
        Line::from(vec![before.to_owned().into(), cursor, after.to_owned().into()])
    }
}
