//! `--ui plain`: the view's narration, a sentence a line, which a screen reader can follow.

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use liars_dice_language::t;
use liars_dice_rules::words;
use liars_dice_view::{Arrival, Controls, Visit};

use super::line_mode::Printer;
use crate::{Event, Update, outlet::OUT};

pub(super) struct Plain {
    /// Whether a QR code may be drawn.
    pictures: bool,
    log: Option<PathBuf>,
}

impl Plain {
    pub fn new(ascii: bool) -> Self {
        Self { pictures: !ascii && io::stdout().is_terminal(), log: None }
    }
}

impl Printer for Plain {
    const FOR_PEOPLE: bool = true;

    fn visit(&self, arrival: Arrival) -> Visit {
        Visit::new(arrival, Controls::Lines).narrated(self.pictures)
    }

    fn print(&mut self, visit: &mut Visit, update: Option<&Update>) -> io::Result<()> {
        let mut lines = visit.take_narration();
        match (update, &self.log) {
            (Some(Update::Logged(path)), _) => self.log = Some(path.clone()),
            (Some(Update::Game(Event::End(_))), Some(log)) => {
                let log = shell_escape::escape(log.to_string_lossy());
                lines.push(t!("For the coach's review: liars-dice review {log}", log));
                lines.push(t!("Anyone can check this game: liars-dice verify {log}", log));
            }
            _ => {}
        }
        lines.into_iter().try_for_each(|line| OUT.send(line + "\n"))
    }

    fn suspend(&mut self, reason: &str, log: Option<&Path>) -> io::Result<()> {
        let log =
            log.map(|log| format!("{}\n", t!("The log so far: {file}", file = log.display())));
        OUT.send(format!("{}\n{}", words::capital(reason), log.unwrap_or_default()))
    }
}
