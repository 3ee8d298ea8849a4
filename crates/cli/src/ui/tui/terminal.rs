//! Taking over the terminal, and giving it back however the program ends.

use std::{
    io, panic,
    sync::{
        Once,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use crossterm::{
    Command,
    cursor::{Hide, MoveTo, Show},
    event::{DisableBracketedPaste, EnableBracketedPaste},
    queue,
    style::ResetColor,
    terminal::{
        self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
        LeaveAlternateScreen,
    },
};

use crate::outlet::OUT;

/// How long a terminal gets to take what restores it, before the process stops or reports a panic.
const PATIENCE: Duration = Duration::from_millis(500);

static TAKEN: AtomicBool = AtomicBool::new(false);
static CRASHED: AtomicBool = AtomicBool::new(false);

/// The claim on the terminal. Dropping it gives the terminal back, and so does any panic.
pub(super) struct Terminal(());

impl Terminal {
    /// Claims the terminal, but leaves it as it is until [`take`](Self::take).
    pub fn claim() -> Self {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                CRASHED.store(true, Ordering::SeqCst);
                give_back();
                report(panic);
            }));
        });
        Self(())
    }

    /// Puts the terminal in raw mode, on its alternate screen.
    pub fn take(&mut self) -> io::Result<()> {
        // After a stop that could not be caught, the shell has put back its own modes.
        terminal::disable_raw_mode()?;
        TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        let mut bytes = Vec::new();
        // Without wrapping, a character that is wider than expected cannot spill into the next row.
        queue!(bytes, EnterAlternateScreen, Hide, DisableLineWrap)?;
        // Old Windows consoles lack it; there, a paste arrives as keys.
        let _ = queue!(bytes, EnableBracketedPaste);
        OUT.send(bytes)
    }

    /// Whether it may be drawn on. Fails once any part of the program has panicked.
    pub fn is_taken(&self) -> io::Result<bool> {
        match CRASHED.load(Ordering::SeqCst) {
            true => Err(io::Error::other("part of the program crashed, as reported above")),
            false => Ok(TAKEN.load(Ordering::SeqCst)),
        }
    }

    /// Leaves the terminal as it was found, with `note` under the shell's last line.
    pub fn hand_over(&mut self, note: &str) {
        if give_back() && OUT.send(note).is_ok() {
            OUT.drain_within(PATIENCE);
        }
    }

    /// Sends one command, such as a request to ring the bell.
    pub fn send(&mut self, command: impl Command) -> io::Result<()> {
        let mut bytes = Vec::new();
        queue!(bytes, command)?;
        OUT.send(bytes)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

/// Whether the shell has left the terminal to this process. One with no job control always has.
pub(super) fn is_in_foreground() -> bool {
    #[cfg(unix)]
    return rustix::termios::tcgetpgrp(io::stdin())
        .map_or(true, |group| group == rustix::process::getpgrp());
    #[cfg(not(unix))]
    true
}

/// Restores the terminal, and says whether there was anything to restore.
fn give_back() -> bool {
    if !TAKEN.swap(false, Ordering::SeqCst) {
        return false;
    }
    let mut bytes = Vec::new();
    let _ = queue!(bytes, DisableBracketedPaste);
    // A terminal with no alternate screen would otherwise keep the picture, cup and all.
    let _ = queue!(bytes, ResetColor, Clear(ClearType::All), MoveTo(0, 0));
    let _ = queue!(bytes, EnableLineWrap, LeaveAlternateScreen, Show);
    let _ = OUT.send(bytes);
    OUT.drain_within(PATIENCE);
    // From the background, changing the modes would stop the process, and they are the shell's.
    if is_in_foreground() {
        let _ = terminal::disable_raw_mode();
    }
    true
}
