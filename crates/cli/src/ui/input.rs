//! Lines from standard input.

use std::io::{self, IsTerminal};

use liars_dice_view::Command;
use tokio::sync::mpsc;

use crate::{Intent, lines};

/// What came from standard input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Typed {
    Command(Command),
    /// A line that was meant as a move but is none, and why.
    BadMove(String),
    /// Any other line that means nothing, and why.
    Mistake(String),
    /// The input has ended, by the end of a pipe or by Ctrl-D.
    End,
    /// The terminal has gone. Unlike the end of input, that is nobody's decision to leave.
    HungUp,
}

impl Typed {
    pub const LEAVE: Self = Self::Command(Command::Intend(Intent::Leave));

    fn parse(line: &str) -> Self {
        match line.parse() {
            Ok(command) => Self::Command(command),
            Err(mistake) if mistake.as_move => Self::BadMove(mistake.to_string()),
            Err(mistake) => Self::Mistake(mistake.to_string()),
        }
    }

    pub fn is_move(&self) -> bool {
        matches!(self, Self::BadMove(_) | Self::Command(Command::Intend(Intent::Move(_))))
    }
}

/// Standard input, read on a thread of its own from the first time that a line is wanted.
#[derive(Default)]
pub(super) struct StdinLines {
    lines: Option<mpsc::Receiver<Result<String, lines::TooLong>>>,
    at_terminal: bool,
}

impl StdinLines {
    /// The next line as it was typed; `None` if the input has ended. Safe to cancel.
    pub async fn line(&mut self) -> Option<Result<String, lines::TooLong>> {
        let lines = self.lines.get_or_insert_with(|| {
            self.at_terminal = io::stdin().is_terminal();
            let (sender, lines) = mpsc::channel(16);
            std::thread::spawn(move || {
                let mut all = lines::read(io::stdin().lock()).map_while(Result::ok);
                all.try_for_each(|line| sender.blocking_send(line))
            });
            lines
        });
        lines.recv().await
    }

    /// What the next line means. Safe to cancel.
    pub async fn next(&mut self) -> Typed {
        match self.line().await {
            Some(Ok(line)) => Typed::parse(&line),
            Some(Err(too_long)) => Typed::Mistake(liars_dice_rules::words::sentence(too_long)),
            None if self.at_terminal && !io::stdin().is_terminal() => Typed::HungUp,
            None => Typed::End,
        }
    }
}
