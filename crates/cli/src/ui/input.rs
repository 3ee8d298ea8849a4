//! Lines from standard input, and what they ask for.

use std::io;

use liars_dice_rules::Move;
use tokio::sync::mpsc;

use crate::{Intent, Level, Text, lines};

/// One line's meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Typed {
    /// A move, or the reason why the line is not one.
    Move(Result<Move, String>),
    Intent(Intent),
    AddBot(Level),
    /// Remove whoever has this name or place in the lobby.
    Remove(String),
    /// Something that the interface can answer by itself.
    Ask(Question),
    /// A command that cannot be followed, and why.
    Mistake(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question {
    Help,
    Table,
    Who,
    Odds(Option<Move>),
}

impl Typed {
    fn parse(line: &str) -> Self {
        let Some(command) = line.strip_prefix('/') else {
            return match line.to_lowercase().as_str() {
                "?" | "help" => Self::Ask(Question::Help),
                _ => Self::Move(line.parse::<Move>().map_err(|why| why.to_string())),
            };
        };
        let (word, rest) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        let mistake = |why: &dyn ToString| Self::Mistake(why.to_string());
        match (word.to_lowercase().as_str(), rest.trim()) {
            ("say", text) => Text::chat(text)
                .map_or_else(|why| mistake(&why), |text| Self::Intent(Intent::Say(text))),
            ("ready", _) => Self::Intent(Intent::Ready),
            ("pause", _) => Self::Intent(Intent::Pause),
            ("leave", _) => Self::Intent(Intent::Leave),
            ("rematch", _) => Self::Intent(Intent::Rematch),
            ("bot", "") => Self::AddBot(Level::Bosun),
            ("bot", level) => level.parse().map_or_else(|why| mistake(&why), Self::AddBot),
            ("remove", who) => Self::Remove(who.to_owned()),
            ("help", _) => Self::Ask(Question::Help),
            ("table" | "dice", _) => Self::Ask(Question::Table),
            ("who", _) => Self::Ask(Question::Who),
            ("odds", "") => Self::Ask(Question::Odds(None)),
            ("odds", bid) => bid
                .parse()
                .map_or_else(|why| mistake(&why), |mv| Self::Ask(Question::Odds(Some(mv)))),
            _ => {
                mistake(&"there is no such command: try /say TEXT, /ready, /pause, /leave or /help")
            }
        }
    }
}

/// Reads standard input on a thread of its own. The channel closes at the end of input.
pub(super) fn read() -> mpsc::Receiver<Typed> {
    let (sender, typed) = mpsc::channel(16);
    std::thread::spawn(move || {
        lines::read(io::stdin().lock()).map_while(Result::ok).try_for_each(|line| {
            let too_long = |why: lines::TooLong| Typed::Mistake(why.to_string());
            sender.blocking_send(line.map_or_else(too_long, |line| Typed::parse(&line)))
        })
    });
    typed
}
