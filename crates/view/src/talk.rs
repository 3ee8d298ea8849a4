//! Chat and news, in the order in which they came.

use std::collections::VecDeque;

use liars_dice_protocol::Text;

use crate::Avatar;

/// Older lines are forgotten.
const KEPT: usize = 500;

/// A line of chat or of news.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// The looks and the name of whoever said it; `None` for news.
    pub speaker: Option<(Avatar, String)>,
    /// What was said, on one line.
    pub text: String,
    /// Whether it would give away a reveal that is still playing.
    spoiler: bool,
}

#[derive(Default)]
pub(crate) struct Talk(VecDeque<Remark>);

impl Talk {
    pub fn push(&mut self, speaker: Option<(Avatar, String)>, text: &str, spoiler: bool) {
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        self.0.push_back(Remark { speaker, text: Text::harmless(text), spoiler });
    }

    /// Keeps the chat alone, since news of the last game would be misread in the next.
    pub fn forget_news(&mut self) {
        self.0.retain(|remark| remark.speaker.is_some());
    }

    /// Lets out what was kept back for a reveal.
    pub fn release(&mut self) {
        self.0.iter_mut().for_each(|remark| remark.spoiler = false);
    }

    pub fn shown(&self) -> impl DoubleEndedIterator<Item = &Remark> {
        self.0.iter().filter(|remark| !remark.spoiler)
    }
}
