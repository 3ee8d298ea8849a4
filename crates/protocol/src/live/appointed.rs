//! When an appointed witness may accuse.
//!
//! Its word and one player's put the other player out. So it must never take its own absence for
//! that player's silence, and with no person behind it, it must never hurry the players.

use super::LiveGame;
use crate::{Conduct, Time};

/// What a peer knows of its own connection to the table.
#[derive(Default)]
pub(super) struct Contact {
    /// Whether it has been asleep or cut off since its clock last started afresh.
    was_out: bool,
    /// When a player last answered a sync.
    last_answer: Option<Time>,
}

impl Contact {
    pub fn note_outage(&mut self) {
        self.was_out = true;
    }

    pub fn note_answer(&mut self, now: Time) {
        self.last_answer = Some(now);
    }
}

impl LiveGame {
    pub fn is_appointed_witness(&self) -> bool {
        self.me().is_some() && self.me() == self.ledger.genesis().witness_seat()
    }

    /// Says whether this is a witness who reaches nobody, and whose clock must therefore stand.
    /// Once it is back, the players get a whole turn time again.
    pub(super) fn follow_contact(&mut self, now: Time) -> bool {
        if !self.is_appointed_witness() {
            return false;
        }
        let cut_off = self.sync.connected.is_empty();
        if std::mem::replace(&mut self.contact.was_out, cut_off) && !cut_off {
            self.clock.start_afresh(now);
        }
        cut_off
    }

    /// Whether nothing that is particular to a witness holds back an accusation that is `due`.
    pub(super) fn witness_may_accuse(&self, due: Time) -> bool {
        let (round, me) = (self.ledger.current(), self.me());
        let (step, awaited) = (round.line().step, round.line().awaited);
        let has_a_lead = round.accusations().any(|(accused, at, by)| {
            at == step && awaited.contains(accused) && by.iter().any(|seat| Some(seat) != me)
        });
        // A connection can fail without a sign, so only an answer shows that the witness can hear.
        let can_hear = self.contact.last_answer.is_some_and(|answered| answered >= due);
        !self.is_appointed_witness()
            || can_hear && (has_a_lead || self.conduct != Conduct::Seconder)
    }
}
