//! Runs a view on the terminal. It sleeps until a key, a signal or the view's own deadline.

use std::io::{self, IsTerminal};

use crossterm::{
    clipboard::CopyToClipboard,
    event::{Event, KeyCode, KeyModifiers},
    style::Print,
};
use liars_dice_language::t;
use liars_dice_protocol::Time;
use liars_dice_store as store;
use liars_dice_tui::{Look, Theme, View};
use tokio::time::{self, Instant};

use super::{
    frame::Frames,
    job_control::{JobControl, JobSignal},
    keyboard::Keyboard,
    terminal::{Terminal, is_in_foreground},
};
use crate::{
    exit::usage,
    flags::{Common, variable},
    outlet::OUT,
    ui::Interrupts,
};

const STOPPED: &str =
    "liars-dice is stopped, and a table cannot hear from you. Type fg to return.\r\n";

pub(super) struct Screen {
    pub look: Look,
    /// Whether keys that come in a burst may be a paste.
    pub takes_pastes: bool,
    bell: bool,
    terminal: Terminal,
    frames: Frames,
    /// Started once the terminal is ours, since reading it from the background stops the process.
    keyboard: Option<Keyboard>,
    interrupts: Interrupts,
    jobs: JobControl,
    epoch: Instant,
    /// Whether the view has changed since it was drawn.
    stale: bool,
    deadline: Option<Instant>,
}

impl Screen {
    pub fn open(common: &Common) -> anyhow::Result<Self> {
        if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
            return Err(usage(t!(
                "--ui tui needs a terminal; in a pipe, use --ui plain or --ui json"
            )));
        }
        let settings = common.look()?;
        // These terminals move the cursor, but know neither 256 colours nor Unicode.
        let antique = variable("TERM").is_some_and(|term| {
            ["vt1", "vt2", "vt3", "vt4", "ansi"].iter().any(|family| term.starts_with(family))
        });
        let theme = match settings.theme {
            _ if antique || variable("NO_COLOR").is_some() => Theme::Mono,
            store::Theme::Dark => Theme::Dark,
            store::Theme::Light => Theme::Light,
            _ => Theme::Auto,
        };
        let mut screen = Self {
            look: Look::new(theme, settings.ascii || antique),
            takes_pastes: false,
            bell: settings.bell,
            interrupts: Interrupts::catch_all()?,
            jobs: JobControl::catch()?,
            terminal: Terminal::claim(),
            frames: Frames::default(),
            keyboard: None,
            epoch: Instant::now(),
            stale: true,
            deadline: None,
        };
        screen.take_terminal()?;
        Ok(screen)
    }

    /// Gives the terminal back, and leaves `lines` on it, where they outlast the program.
    pub async fn close(mut self, lines: &[String]) {
        drop(self.terminal);
        // After a hang-up there is nobody to tell.
        let _ = lines.iter().try_for_each(|line| OUT.send(format!("{line}\n")));
        self.interrupts.finish_output().await;
    }

    pub fn now(&self) -> Time {
        self.epoch.elapsed()
    }

    /// Has the view drawn afresh.
    pub fn touch(&mut self) {
        self.stale = true;
    }

    pub fn ring(&mut self) -> io::Result<()> {
        if self.bell { self.terminal.send(Print('\x07')) } else { Ok(()) }
    }

    /// Asks the terminal to copy `text`, by OSC 52. It does not say whether it did.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        self.terminal.send(CopyToClipboard::to_clipboard_from(text))
    }

    /// Draws `view`, unless the terminal has yet to take the last picture.
    pub fn draw(&mut self, view: &impl View, now: Time) -> io::Result<()> {
        self.deadline = view.deadline(now).map(|due| self.epoch + due);
        if self.terminal.is_taken()? && OUT.is_idle() {
            OUT.send(self.frames.next(|buffer| view.draw(buffer, now))?)?;
            self.stale = false;
        }
        Ok(())
    }

    /// Shows `view` until it asks for something; `None` if the process is told to stop, or its
    /// terminal has gone. Safe to cancel.
    pub async fn next<V: View>(&mut self, view: &mut V) -> io::Result<Option<V::Action>> {
        loop {
            if OUT.check().is_err() {
                return Ok(None);
            }
            if self.stale {
                // The network shares this thread, and a move should be on its way before it is drawn.
                tokio::task::yield_now().await;
                let now = self.now();
                if let Some(action) = view.tick(now) {
                    return Ok(Some(action));
                }
                self.draw(view, now)?;
            }
            let (due, undrawn) =
                (self.deadline.unwrap_or(self.epoch), self.stale && self.terminal.is_taken()?);
            let key = async {
                match &mut self.keyboard {
                    Some(keyboard) => keyboard.next(self.takes_pastes || cfg!(windows)).await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                biased;
                () = self.interrupts.next() => return Ok(None),
                signal = self.jobs.next() => match signal {
                    JobSignal::Stop if self.jobs.can_stop() => {
                        self.terminal.hand_over(STOPPED);
                        self.jobs.stop();
                    }
                    JobSignal::Stop => {}
                    JobSignal::Continue => self.take_terminal()?,
                },
                key = key => {
                    let Some(key) = key else { return Ok(None) };
                    self.stale = true;
                    if !self.on_terminal_key(&key)
                        && let Some(action) = view.input(&key, self.now())
                    {
                        return Ok(Some(action));
                    }
                }
                () = OUT.drained(), if undrawn => {}
                () = time::sleep_until(due), if self.deadline.is_some() => self.stale = true,
            }
        }
    }

    /// Takes a key that is about the terminal itself, and says whether it was one.
    fn on_terminal_key(&mut self, event: &Event) -> bool {
        let chord = event.as_key_event().filter(|key| key.modifiers == KeyModifiers::CONTROL);
        match chord.map(|key| key.code) {
            // A terminal may rearrange its text on a change of size, even one that it undoes.
            _ if event.is_resize() => self.frames.forget(),
            Some(KeyCode::Char('l')) => self.frames.forget(),
            Some(KeyCode::Char('z')) if self.jobs.can_stop() => {
                // The shell takes over as soon as any wrapper round this process stops.
                self.terminal.hand_over(STOPPED);
                self.jobs.ask_job_to_stop();
            }
            _ => return false,
        }
        true
    }

    fn take_terminal(&mut self) -> io::Result<()> {
        if !is_in_foreground() {
            self.jobs.wait_for_foreground();
            return Ok(());
        }
        // A hang-up also continues a stopped process, and leaves no terminal to take.
        if io::stdin().is_terminal() {
            self.terminal.take()?;
        }
        self.keyboard.get_or_insert_with(Keyboard::start);
        self.frames.forget();
        self.stale = true;
        Ok(())
    }
}
