//! When one of the last two votes to replace a witness that has gone.

use std::time::Duration;

use super::LiveGame;
use crate::{Body, Seats, Time};

/// Connections come up one by one, so for this long after one does, nobody is taken to be gone.
const SETTLING_TIME: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Handover {
    connected: Seats,
    /// When the connections will have settled.
    pub due: Time,
}

impl Handover {
    pub fn follow(&mut self, now: Time, connected: Seats) {
        let before = std::mem::replace(&mut self.connected, connected);
        if connected.iter().any(|seat| !before.contains(seat)) {
            self.due = now + SETTLING_TIME;
        }
    }
}

impl LiveGame {
    /// The nil vote that this peer owes, if the witness is gone or a cheat and another is here.
    pub(super) fn vote_to_hand_over(&self, now: Time) -> Option<Body> {
        let round = self.ledger.current();
        if !round.is_heads_up() || now < self.handover.due || self.halt.is_some() {
            return None;
        }
        let cheats = self.ledger.implicated_by(u32::MAX);
        let heard = self.handover.connected.iter().filter(|&seat| !cheats.contains(seat));
        let ballot = round.poll().handover(self.me()?, heard.collect())?;
        Some(Body::Vote { ballot, state: round.state(), ending: None })
    }
}
