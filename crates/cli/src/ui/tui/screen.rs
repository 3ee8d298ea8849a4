//! Runs a view on the terminal. It sleeps until a key, a signal or the view's own deadline.

use std::{
    env,
    io::{self, IsTerminal},
};

use crossterm::event::EventStream;
use futures::StreamExt;
use liars_dice_protocol::Time;
use liars_dice_store as store;
use liars_dice_tui::{Look, Theme, View};
use tokio::time::{self, Instant};

use super::terminal::Terminal;
use crate::{flags::Common, program::usage, ui::Interrupts};

pub(super) struct Screen {
    pub terminal: Terminal,
    pub look: Look,
    pub bell: bool,
    keys: EventStream,
    interrupts: Interrupts,
    epoch: Instant,
    /// Whether the view has changed since it was drawn.
    stale: bool,
    deadline: Option<Instant>,
}

impl Screen {
    pub fn open(common: &Common) -> anyhow::Result<Self> {
        if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
            return Err(usage("--ui tui needs a terminal; in a pipe, use --ui plain or --ui json"));
        }
        let settings = common.look()?;
        let theme = match settings.theme {
            _ if env::var_os("NO_COLOR").is_some_and(|set| !set.is_empty()) => Theme::Mono,
            store::Theme::Dark => Theme::Dark,
            store::Theme::Light => Theme::Light,
            _ => Theme::Auto,
        };
        Ok(Self {
            interrupts: Interrupts::catch()?,
            terminal: Terminal::take()?,
            look: Look::new(theme, settings.ascii),
            bell: settings.bell,
            keys: EventStream::new(),
            epoch: Instant::now(),
            stale: true,
            deadline: None,
        })
    }

    pub fn now(&self) -> Time {
        self.epoch.elapsed()
    }

    /// Has the view drawn afresh.
    pub fn touch(&mut self) {
        self.stale = true;
    }

    pub fn draw(&mut self, view: &impl View, now: Time) -> io::Result<()> {
        self.terminal.draw(|buffer| view.draw(buffer, now))?;
        (self.stale, self.deadline) = (false, view.deadline(now).map(|due| self.epoch + due));
        Ok(())
    }

    /// Shows `view` until it asks for something; `None` if the process is told to stop. Safe to
    /// cancel.
    pub async fn next<V: View>(&mut self, view: &mut V) -> io::Result<Option<V::Action>> {
        loop {
            if self.stale {
                // The network shares this thread, and a move should be on its way before it is drawn.
                tokio::task::yield_now().await;
                let now = self.now();
                if let Some(action) = view.tick(now) {
                    return Ok(Some(action));
                }
                self.draw(view, now)?;
            }
            let due = self.deadline.unwrap_or(self.epoch);
            let key = tokio::select! {
                () = self.interrupts.next() => return Ok(None),
                key = self.keys.next() => Some(key.ok_or(io::ErrorKind::UnexpectedEof)??),
                () = time::sleep_until(due), if self.deadline.is_some() => None,
            };
            self.stale = true;
            if let Some(action) = key.and_then(|key| view.input(&key, self.now())) {
                return Ok(Some(action));
            }
        }
    }
}
