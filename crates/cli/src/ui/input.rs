//! Lines from standard input, and what they ask for.

use std::io::{self, BufRead, Read};

use liars_dice_rules::Move;
use tokio::sync::mpsc;

use crate::{Intent, Level, Text};

/// The most bytes in a line.
const MAX_LINE: usize = 4096;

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
    /// `None` for a blank line.
    pub fn parse(line: &str) -> Option<Self> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let Some(command) = line.strip_prefix('/') else {
            return match line.to_lowercase().as_str() {
                "" => None,
                "?" | "help" => Some(Self::Ask(Question::Help)),
                _ => Some(Self::Move(line.parse::<Move>().map_err(|why| why.to_string()))),
            };
        };
        let (word, rest) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        let mistake = |why: &dyn ToString| Self::Mistake(why.to_string());
        Some(match (word.to_lowercase().as_str(), rest.trim()) {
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
        })
    }
}

/// Reads standard input on a thread of its own. The channel closes at the end of input.
pub(super) fn read() -> mpsc::Receiver<Typed> {
    let (sender, lines) = mpsc::channel(16);
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        let mut line = Vec::new();
        while input
            .by_ref()
            .take(MAX_LINE as u64 + 1)
            .read_until(b'\n', &mut line)
            .is_ok_and(|read| read > 0)
        {
            let typed = if line.len() > MAX_LINE && !line.ends_with(b"\n") {
                let _ = input.skip_until(b'\n');
                Some(Typed::Mistake(format!("a line takes at most {MAX_LINE} bytes")))
            } else {
                Typed::parse(&String::from_utf8_lossy(&line))
            };
            if typed.is_some_and(|typed| sender.blocking_send(typed).is_err()) {
                break;
            }
            line.clear();
        }
    });
    lines
}
