//! Chat and reactions, which stand beside their speaker for a few seconds.

use std::{collections::BTreeMap, time::Duration};

use liars_dice_language::t;
use liars_dice_protocol::{Reaction, Text, Time};
use liars_dice_rules::Seat;

const CHAT_TIME: Duration = Duration::from_secs(6);
const REACTION_TIME: Duration = Duration::from_secs(3);

/// The last thing that a seat has said.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saying {
    /// The words.
    pub text: String,
    /// The reaction that they stand for, unless they are chat.
    pub reaction: Option<Reaction>,
    /// When they go.
    pub until: Time,
}

/// A reaction, as it is said.
pub fn exclamation(reaction: Reaction) -> &'static str {
    match reaction {
        Reaction::Laugh => t!("Ha ha!"),
        Reaction::Doubt => t!("Hmm…"),
        Reaction::Wow => t!("Wow!"),
        Reaction::Bravo => t!("Bravo!"),
        Reaction::Ouch => t!("Ouch!"),
    }
}

#[derive(Default)]
pub(super) struct Sayings(BTreeMap<Seat, Saying>);

impl Sayings {
    pub fn chat(&mut self, seat: Seat, text: &Text, now: Time) {
        let until = now + CHAT_TIME;
        self.0.insert(seat, Saying { text: text.to_string(), reaction: None, until });
    }

    pub fn react(&mut self, seat: Seat, reaction: Reaction, now: Time) {
        let (text, until) = (exclamation(reaction).to_owned(), now + REACTION_TIME);
        self.0.insert(seat, Saying { text, reaction: Some(reaction), until });
    }

    pub fn of(&self, seat: Seat, now: Time) -> Option<Saying> {
        self.0.get(&seat).filter(|saying| now < saying.until).cloned()
    }

    pub fn deadline(&self, now: Time) -> Option<Time> {
        self.0.values().map(|saying| saying.until).filter(|&until| now < until).min()
    }
}
