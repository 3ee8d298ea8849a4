//! Words together with how they should strike the reader.

use serde::{Deserialize, Serialize};

/// How words should strike the reader. Each interface has its own colours for these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mood {
    /// Ordinary text.
    #[default]
    Plain,
    /// The main thing on the screen.
    Strong,
    /// A detail.
    Quiet,
    /// Worth a look, such as a running clock.
    Notable,
    /// Good news.
    Good,
    /// Bad news, or a warning.
    Bad,
}

/// Words in a mood. The default is no words at all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phrase {
    /// The words. They may hold a player's text, and so must only ever be shown as text.
    pub text: String,
    /// How they should strike the reader.
    pub mood: Mood,
}

impl Mood {
    /// `text` in this mood.
    pub fn say(self, text: impl Into<String>) -> Phrase {
        Phrase { text: text.into(), mood: self }
    }

    /// The mood of a chance of being right.
    pub fn of_chance(chance: f64) -> Self {
        match chance {
            0.6.. => Self::Good,
            0.35.. => Self::Notable,
            _ => Self::Bad,
        }
    }
}

impl Phrase {
    /// Whether there is nothing to show.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }
}
