//! Keys, read on a thread of their own, so that half an escape sequence holds nothing up.

use std::{
    collections::VecDeque,
    io::{self, IsTerminal},
    thread,
    time::Duration,
};

use crossterm::event::{self, Event, KeyCode};
use tokio::{sync::mpsc, time};

/// Keys this close together came at one instant. Given no time at all, crossterm does not look.
const INSTANT: Duration = Duration::from_millis(2);
/// This many keys at one instant were not typed by hand.
const PASTE_LENGTH: usize = 8;
/// How long to wait for the rest of such a burst, and the most of it that is gathered.
const PASTE_GAP: Duration = Duration::from_millis(30);
const MAX_BURST: usize = 64 * 1024;
/// How often to see whether the terminal is still there. A hang-up need not bring a signal.
const PULSE: Duration = Duration::from_secs(1);

pub(super) struct Keyboard {
    bursts: mpsc::Receiver<Vec<Event>>,
    /// The rest of the burst in hand.
    burst: VecDeque<Event>,
    pulse: time::Interval,
}

impl Keyboard {
    pub fn start() -> Self {
        let (sender, bursts) = mpsc::channel(16);
        thread::spawn(
            move || while read_burst().is_ok_and(|burst| sender.blocking_send(burst).is_ok()) {},
        );
        let mut pulse = time::interval(PULSE);
        pulse.set_missed_tick_behavior(time::MissedTickBehavior::Delay);
        Self { bursts, burst: VecDeque::new(), pulse }
    }

    /// The next key, paste or change of size; `None` once the terminal has gone. Safe to cancel.
    ///
    /// Some terminals, such as the Windows console, deliver a paste as keys. Given `pastes`, a burst
    /// with a line break inside it is put together again, so that the break is not taken for Enter.
    pub async fn next(&mut self, pastes: bool) -> Option<Event> {
        while self.burst.is_empty() {
            tokio::select! {
                burst = self.bursts.recv() => self.burst = burst?.into(),
                _ = self.pulse.tick() => io::stdin().is_terminal().then_some(())?,
            }
        }
        let text = self.burst.iter().take_while(|_| pastes).map_while(as_text).collect::<String>();
        let text = text.trim_end();
        if text.len() >= PASTE_LENGTH && text.contains(['\n', '\t']) {
            self.burst.drain(..text.chars().count());
            return Some(Event::Paste(text.to_owned()));
        }
        self.burst.pop_front()
    }
}

fn read_burst() -> io::Result<Vec<Event>> {
    let mut burst = Vec::new();
    loop {
        burst.extend(Some(event::read()?).filter(|event| !event.is_key_release()));
        let gap = if burst.len() < PASTE_LENGTH { INSTANT } else { PASTE_GAP };
        if burst.len() == MAX_BURST || !event::poll(gap)? {
            return Ok(burst);
        }
    }
}

/// The character that a key would be in pasted text.
fn as_text(event: &Event) -> Option<char> {
    let key = event.as_key_event()?;
    match (key.code, key.modifiers == event::KeyModifiers::CONTROL) {
        // A bare line feed arrives as Ctrl-J.
        (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => Some('\n'),
        (KeyCode::Tab, _) => Some('\t'),
        (KeyCode::Char(c), false) => Some(c),
        _ => None,
    }
}
