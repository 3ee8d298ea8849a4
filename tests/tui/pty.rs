//! A program on a real pseudo-terminal, and the screen that it draws there.

use std::{
    io::{Read, Write},
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

/// Nothing takes this long, even on a loaded machine. It turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Pty {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    /// Every byte written to the terminal so far.
    pub raw: Vec<u8>,
}

/// The game, confined to loopback and to `home`.
pub fn game(home: &Path, args: &[&str]) -> CommandBuilder {
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_liars-dice"));
    command.args(args);
    command.env("LIARS_DICE_NETWORK", "loopback");
    command.env("LIARS_DICE_LANG", "en");
    command.env("LIARS_DICE_HOME", home);
    command.env("TERM", "xterm-256color");
    command.env_remove("NO_COLOR");
    command
}

impl Pty {
    /// Starts `command` on a terminal of 80x24.
    pub fn start(command: CommandBuilder) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let child = pair.slave.spawn_command(command).unwrap();
        let mut reader = pair.master.try_clone_reader().unwrap();
        let (sender, output) = mpsc::sync_channel(1 << 12);
        thread::spawn(move || {
            let mut chunk = vec![0; 1 << 16];
            while let Ok(length @ 1..) = reader.read(&mut chunk) {
                let _ = sender.send(chunk[..length].to_vec());
            }
        });
        let (keyboard, parser) = (pair.master.take_writer().unwrap(), vt100::Parser::default());
        Self { master: pair.master, child, keyboard, output, parser, raw: Vec::new() }
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    pub fn resize(&mut self, cols: u16, rows: u16) {
        self.parser.screen_mut().set_size(rows.try_into().unwrap(), cols.try_into().unwrap());
        self.master.resize(PtySize { cols, rows, ..PtySize::default() }).unwrap();
    }

    /// Has the terminal report a size that is not its own.
    pub fn claim_size(&mut self, cols: u16, rows: u16) {
        self.master.resize(PtySize { cols, rows, ..PtySize::default() }).unwrap();
    }

    pub fn device(&self) -> PathBuf {
        self.master.tty_name().unwrap()
    }

    pub fn is_full_screen(&self) -> bool {
        self.parser.screen().alternate_screen()
    }

    /// Waits for the program to exit, and returns its status.
    pub fn status(&mut self) -> u32 {
        self.child.wait().unwrap().exit_code()
    }

    pub fn id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn text(&self) -> String {
        self.parser.screen().contents()
    }

    pub fn wrote(&self, bytes: &str) -> bool {
        String::from_utf8_lossy(&self.raw).contains(bytes)
    }

    /// Takes in what has been written, waiting up to `patience` for it; says whether any came.
    pub fn read(&mut self, patience: Duration) -> bool {
        let Ok(first) = self.output.recv_timeout(patience) else { return false };
        for chunk in std::iter::once(first).chain(self.output.try_iter()) {
            self.parser.process(&chunk);
            self.raw.extend(chunk);
        }
        true
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let give_up = Instant::now() + PATIENCE;
        while !holds(self) {
            let patience = give_up.saturating_duration_since(Instant::now());
            assert!(!patience.is_zero() && self.read(patience), "it stopped at:\n{}", self.text());
        }
    }

    #[track_caller]
    pub fn see(&mut self, words: &str) {
        self.until(|pty| pty.text().contains(words));
    }

    /// Waits for the program to exit, checks that it gave the terminal back, and returns its status.
    #[track_caller]
    pub fn finish(&mut self) -> u32 {
        while self.read(PATIENCE) {}
        let status = self.status();
        let screen = self.parser.screen();
        assert!(self.wrote("\x1b[?1049h"), "it never took the screen: {}", self.text());
        assert!(!(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste()));
        #[cfg(target_os = "linux")]
        {
            let modes = format!("{:?}", self.master.get_termios().unwrap().local_flags);
            assert!(modes.contains("ICANON") && modes.contains(" ECHO "), "{modes}");
        }
        status
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}
