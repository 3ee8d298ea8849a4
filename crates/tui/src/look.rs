//! Colours, and doing without them.

use liars_dice_view::{Colour, Mood, Phrase};
use ratatui::{
    style::{Color, Style},
    text::Span,
};

/// Which colours to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    /// The terminal's own background, with mid tones that can be read on any.
    #[default]
    Auto,
    /// Bright colours on near black.
    Dark,
    /// Deep colours on near white.
    Light,
    /// No colour at all.
    Mono,
}

/// How to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// The colours.
    pub theme: Theme,
    /// Whether to keep to ASCII.
    pub ascii: bool,
}

impl Look {
    /// A look with these fields.
    pub const fn new(theme: Theme, ascii: bool) -> Self {
        Self { theme, ascii }
    }

    /// Whether shapes are filled with colour; if not, they are outlined.
    pub(crate) fn solid(self) -> bool {
        self.theme != Theme::Mono && !self.ascii
    }

    /// One of the 256 colours, by theme: auto, dark, light.
    fn pick(self, [auto, dark, light]: [u8; 3]) -> Color {
        match self.theme {
            Theme::Auto => Color::Indexed(auto),
            Theme::Dark => Color::Indexed(dark),
            Theme::Light => Color::Indexed(light),
            Theme::Mono => Color::Reset,
        }
    }

    fn ink(self, tones: [u8; 3]) -> Style {
        Style::new().fg(self.pick(tones))
    }

    pub(crate) fn page(self) -> Style {
        match self.theme {
            Theme::Auto | Theme::Mono => Style::reset(),
            _ => Style::reset().fg(self.pick([0, 253, 235])).bg(self.pick([0, 234, 231])),
        }
    }

    pub(crate) fn text(self) -> Style {
        Style::new().fg(self.page().fg.unwrap_or_default())
    }

    pub(crate) fn faint(self) -> Style {
        self.ink([244, 246, 242]).not_bold()
    }

    pub(crate) fn rule(self) -> Style {
        self.ink([243, 240, 249])
    }

    pub(crate) fn gold(self) -> Style {
        self.ink([172, 221, 130]).bold()
    }

    pub(crate) fn good(self) -> Style {
        self.ink([35, 114, 28])
    }

    pub(crate) fn bad(self) -> Style {
        self.ink([167, 203, 160]).bold()
    }

    pub(crate) fn mood(self, mood: Mood) -> Style {
        match mood {
            Mood::Strong => Style::new().bold(),
            Mood::Quiet => self.faint(),
            Mood::Notable => self.gold(),
            Mood::Good => self.good(),
            Mood::Bad => self.bad(),
            _ => Style::new(),
        }
    }

    pub(crate) fn span(self, phrase: &Phrase) -> Span<'static> {
        Span::styled(phrase.text.clone(), self.mood(phrase.mood))
    }

    /// What is selected, or shouts.
    pub(crate) fn badge(self) -> Style {
        match self.theme {
            Theme::Mono => Style::new().reversed().bold(),
            _ => Style::new().fg(Color::Indexed(16)).bg(self.lit()).bold(),
        }
    }

    pub(crate) fn tone(self, colour: Colour) -> Color {
        const TONES: [[u8; 3]; Colour::COUNT] = [
            [167, 210, 124],
            [166, 215, 166],
            [136, 185, 94],
            [70, 149, 64],
            [34, 77, 28],
            [36, 79, 29],
            [37, 80, 30],
            [32, 75, 26],
            [62, 105, 20],
            [98, 141, 55],
            [133, 213, 90],
            [168, 211, 161],
        ];
        self.pick(TONES[colour.index()])
    }

    pub(crate) fn player(self, colour: Colour) -> Style {
        Style::new().fg(self.tone(colour)).bold()
    }

    /// The body of a die.
    pub(crate) fn bone(self) -> Color {
        self.pick([253, 255, 253])
    }

    /// The body of a die that counts.
    pub(crate) fn lit(self) -> Color {
        self.pick([220; 3])
    }

    /// The cloth in the middle of the table: sea green, or wine in a special round.
    pub(crate) fn felt(self, special: bool) -> Color {
        self.pick([if special { 53 } else { 23 }; 3])
    }

    /// The look of what lies on the felt, which is dark in every theme.
    pub(crate) fn on_felt(self) -> Self {
        if self.solid() { Self { theme: Theme::Dark, ..self } } else { self }
    }
}
