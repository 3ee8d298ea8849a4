//! An outside bot's process. Its pipes are served by threads, so nothing that it does or leaves
//! undone can block the arena.

use std::{
    io::{self, BufReader, Write},
    process::{Child, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError},
    thread,
    time::{Duration, Instant},
};

use super::fault::BotFault;
use crate::lines::{self, TooLong};

/// How many batches of events, or lines of answers, may wait.
const BACKLOG: usize = 64;

/// How long a bot has to end by itself once its input or output is closed.
const GRACE: Duration = Duration::from_secs(1);

pub(super) struct Process {
    child: Child,
    /// `None` once its input is closed.
    events: Option<SyncSender<Vec<u8>>>,
    answers: Receiver<Result<String, TooLong>>,
}

impl Process {
    pub fn start(command: &str) -> io::Result<Self> {
        let mut child = shell(command).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (events, unwritten) = mpsc::sync_channel::<Vec<u8>>(BACKLOG);
        let (written, answers) = mpsc::sync_channel(BACKLOG);
        thread::spawn(move || unwritten.into_iter().try_for_each(|batch| input.write_all(&batch)));
        thread::spawn(move || {
            let mut lines = lines::read(BufReader::new(output)).map_while(Result::ok);
            lines.try_for_each(|line| written.send(line))
        });
        Ok(Self { child, events: Some(events), answers })
    }

    pub fn send(&mut self, batch: Vec<u8>) -> Result<(), BotFault> {
        match self.events.as_ref().map(|events| events.try_send(batch)) {
            Some(Err(TrySendError::Full(_))) => Err(BotFault::Deaf),
            // A bot that has ended is found out by its output, with a better message.
            _ => Ok(()),
        }
    }

    /// Its next line, if one comes in time.
    pub fn receive(&mut self, patience: Duration) -> Result<Option<String>, BotFault> {
        match self.answers.recv_timeout(patience) {
            Ok(line) => line.map(Some).map_err(|why| BotFault::Rambled(why.to_string())),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                let status = self.wait().map(|status| status.to_string());
                Err(BotFault::Ended(status.unwrap_or_else(|| "it closed its output".to_owned())))
            }
        }
    }

    /// Stops it at once, with whatever it started.
    pub fn kill(mut self) {
        self.stop();
    }

    fn stop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            // Failure here means that it has just ended by itself.
            let _ = kill_tree(self.child.id()).stdout(Stdio::null()).stderr(Stdio::null()).status();
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }

    fn wait(&mut self) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if start.elapsed() < GRACE => thread::sleep(Duration::from_millis(2)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.events = None;
        self.wait();
        self.stop();
    }
}

/// The command, in a process group of its own so that all of it can be stopped.
#[cfg(unix)]
fn shell(command: &str) -> Command {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).process_group(0);
    shell
}

#[cfg(unix)]
fn kill_tree(id: u32) -> Command {
    shell(&format!("kill -s KILL -- -{id}"))
}

#[cfg(windows)]
fn shell(command: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut shell = Command::new("cmd");
    shell.args(["/S", "/C"]).raw_arg(format!("\"{command}\""));
    shell
}

#[cfg(windows)]
fn kill_tree(id: u32) -> Command {
    shell(&format!("taskkill /T /F /PID {id}"))
}
