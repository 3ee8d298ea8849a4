//! Runs the real binary on loopback, and reads what it says.

#![allow(dead_code, reason = "each test binary uses its own part")]

use std::{
    io::{BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdin, Command, Output, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use serde_json::Value;
use tempfile::TempDir;

/// No event takes this long, even on a loaded machine. It turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

/// The binary, confined to loopback and to `home`.
pub fn command(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_liars-dice"));
    command
        .env("LIARS_DICE_NETWORK", "loopback")
        .env("LIARS_DICE_LANG", "en")
        .env("LIARS_DICE_HOME", home);
    command
}

/// Runs a command to its end, with no input.
pub fn run(home: &Path, args: &[&str]) -> Output {
    command(home).args(args).stdin(Stdio::null()).output().unwrap()
}

/// Asserts that a command exits with `status`, saying each of `words` on standard error.
#[track_caller]
pub fn refuses(home: &Path, args: &[&str], status: i32, words: &[&str]) {
    let output = run(home, args);
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{args:?} said: {said}");
    assert!(words.iter().all(|word| said.contains(word)), "{args:?} said: {said}");
}

/// What `verify --json` says of a log.
pub fn verify(log: impl AsRef<Path>) -> Value {
    let home = tempfile::tempdir().unwrap();
    let output = run(home.path(), &["verify", "--json", log.as_ref().to_str().unwrap()]);
    serde_json::from_slice(&output.stdout).unwrap()
}

/// A running process of the binary. It is killed when dropped.
pub struct Process {
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
    errors: Option<thread::JoinHandle<String>>,
    /// Every line read so far.
    pub said: Vec<String>,
}

impl Process {
    pub fn start(home: &Path, args: &[&str]) -> Self {
        Self::spawn(command(home).args(args))
    }

    /// Starts the binary with `--ui json`.
    pub fn json(home: &Path, args: &[&str]) -> Self {
        Self::spawn(command(home).args(args).args(["--ui", "json"]))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let (stdout, mut stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        let (sender, lines) = mpsc::sync_channel(1 << 16);
        thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|l| sender.send(l))
        });
        let errors = thread::spawn(move || {
            let mut text = String::new();
            let _ = stderr.read_to_string(&mut text);
            text
        });
        Self { input: child.stdin.take(), child, lines, errors: Some(errors), said: Vec::new() }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Types a line. A process that has exited no longer listens, which is no error.
    pub fn send(&mut self, line: &str) {
        self.send_bytes(format!("{line}\n").as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        let _ = self.input.as_mut().unwrap().write_all(bytes);
    }

    pub fn end_input(&mut self) {
        self.input = None;
    }

    /// The next line, or `None` once the process has closed its output.
    #[track_caller]
    pub fn line(&mut self) -> Option<String> {
        match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => {
                self.said.push(line.clone());
                Some(line)
            }
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => self.fail("it hangs"),
        }
    }

    /// Reads up to the first line that contains `text`.
    #[track_caller]
    pub fn line_with(&mut self, text: &str) -> String {
        loop {
            match self.line() {
                Some(line) if line.contains(text) => return line,
                Some(_) => {}
                None => self.fail(&format!("it exited without saying {text:?}")),
            }
        }
    }

    /// Reads up to the first event that is `wanted`.
    #[track_caller]
    pub fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let Some(line) = self.line() else { self.fail("it exited before the awaited event") };
            let event = serde_json::from_str(&line).unwrap();
            if wanted(&event) {
                return event;
            }
        }
    }

    /// Reads up to the first event of this kind.
    #[track_caller]
    pub fn event(&mut self, kind: &str) -> Value {
        self.until(|event| event["event"] == kind)
    }

    /// The events of this kind among those read so far.
    pub fn seen(&self, kind: &str) -> Vec<Value> {
        let events = self.said.iter().map(|line| serde_json::from_str::<Value>(line).unwrap());
        events.filter(|event| event["event"] == kind).collect()
    }

    /// The invite that an organiser prints.
    pub fn invite(&mut self) -> String {
        self.event("invite")["invite"].as_str().unwrap().to_owned()
    }

    /// Reads up to this seat's next turn.
    #[track_caller]
    pub fn turn(&mut self) -> Value {
        self.until(|event| event["legal"].is_array())
    }

    /// Answers each turn, challenging whenever it can, up to the first event that is `wanted`.
    #[track_caller]
    pub fn play_until(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let event = self.until(|event| wanted(event) || event["legal"].is_array());
            if wanted(&event) {
                return event;
            }
            self.answer(&event);
        }
    }

    /// Answers a turn: with a challenge, or else the lowest bid.
    pub fn answer(&mut self, turn: &Value) {
        let legal = turn["legal"].as_array().unwrap();
        let mv = legal.iter().find(|mv| *mv == "liar").unwrap_or(&legal[0]);
        self.send(mv.as_str().unwrap());
    }

    /// Plays to the end, and checks that the process then exits cleanly.
    #[track_caller]
    pub fn finish(&mut self) -> Value {
        let end = self.play_until(|event| event["event"] == "end");
        let (status, errors) = self.exit();
        assert_eq!(status, Some(0), "{errors}");
        end
    }

    /// Waits for the process to exit, and returns its status and standard error.
    #[track_caller]
    pub fn exit(&mut self) -> (Option<i32>, String) {
        while self.line().is_some() {}
        let status = self.child.wait().unwrap().code();
        (status, self.errors.take().map(|errors| errors.join().unwrap()).unwrap_or_default())
    }

    /// As `kill -9`.
    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// Sends a signal, such as `INT` or `STOP`.
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill -{name} {}", self.id()))
                .status()
                .unwrap()
                .success()
        );
    }

    #[track_caller]
    fn fail(&mut self, why: &str) -> ! {
        self.kill();
        let errors = self.errors.take().map(|errors| errors.join().unwrap()).unwrap_or_default();
        let last = &self.said[self.said.len().saturating_sub(30)..];
        panic!("{why}. It last said:\n{}\nand on standard error:\n{errors}", last.join("\n"));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A started game between processes, each with a home of its own. The index is the seat.
pub struct Table {
    pub players: Vec<Process>,
    pub invite: String,
    homes: TempDir,
}

impl Table {
    /// Seats one process for each of `seats`, which is `None` for a seat that the test plays and
    /// otherwise a bot's name. Each has been read up to its `start` event.
    pub fn start(terms: &[&str], seats: &[Option<&str>]) -> Self {
        let mut table = Self {
            players: Vec::new(),
            invite: String::new(),
            homes: tempfile::tempdir().unwrap(),
        };
        let count = seats.len().to_string();
        for (seat, bot) in seats.iter().enumerate() {
            let name = format!("P{seat}");
            let mut args = match seat {
                0 => [&["new", "--players", &count], terms].concat(),
                _ => vec!["join", &table.invite],
            };
            args.extend(["--name", &name]);
            args.extend(bot.iter().flat_map(|bot| ["--bot", bot]));
            let mut player = Process::json(&table.home(seat), &args);
            if seat == 0 {
                table.invite = player.invite();
            }
            player.until(|event| {
                event["players"][seat]["name"] == *name && event["event"] == "lobby"
            });
            table.players.push(player);
        }
        for (seat, player) in table.players.iter_mut().enumerate() {
            assert_eq!(player.event("start")["seat"], seat);
        }
        table
    }

    pub fn home(&self, seat: usize) -> PathBuf {
        self.homes.path().join(seat.to_string())
    }

    /// Starts `resume` for a seat whose process has stopped.
    pub fn resume(&mut self, seat: usize, flags: &[&str]) -> &mut Process {
        self.players[seat] = Process::json(&self.home(seat), &[&["resume"], flags].concat());
        &mut self.players[seat]
    }

    /// Has these seats play to the end, and checks that they all name one winner and that each
    /// one's log proves it. Returns what `verify` says of the first.
    pub fn finish(&mut self, seats: &[usize]) -> Value {
        let ends: Vec<Value> = thread::scope(|scope| {
            let playing =
                self.players.iter_mut().enumerate().filter(|(seat, _)| seats.contains(seat));
            let threads: Vec<_> =
                playing.map(|(_, player)| scope.spawn(|| player.finish())).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        });
        agree(&ends)
    }
}

/// Checks that `end` events name one winner, and that each log proves it.
#[track_caller]
pub fn agree(ends: &[Value]) -> Value {
    let mut verdicts: Vec<Value> =
        ends.iter().map(|end| verify(end["log"].as_str().unwrap())).collect();
    for (end, verdict) in ends.iter().zip(&verdicts) {
        assert!(end["winner"].is_u64(), "{end}");
        assert_eq!(end["winner"], ends[0]["winner"]);
        assert_eq!(
            (&verdict["verdict"], &verdict["winner"]),
            (&"valid".into(), &end["winner"]),
            "{verdict}"
        );
        assert_eq!(verdict["game"], verdicts[0]["game"]);
    }
    verdicts.swap_remove(0)
}

/// Every seat that is saved in a home, bots' included.
pub fn saved_seats(home: &Path) -> Vec<liars_dice_client::seats::SavedSeat> {
    futures::executor::block_on(liars_dice_client::seats::all(&liars_dice::Home::at(home))).0
}
