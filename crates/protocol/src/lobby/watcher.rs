//! Looking on at a lobby, with no seat in it.

use super::{REPLACED_AFTER, show};
use crate::{Key, Output, Room, Time, packet::Roster};

#[derive(Default)]
pub(crate) struct Watcher {
    /// The opener, its last roster, and when that came.
    heard: Option<(Key, Roster, Time)>,
    shown: Option<Room>,
}

impl Watcher {
    pub fn roster(&self) -> Option<&Roster> {
        self.heard.as_ref().map(|(_, roster, _)| roster)
    }

    /// Takes a roster whose signature holds, and says whether it closes the lobby that is shown.
    pub fn hear(
        &mut self,
        now: Time,
        me: Key,
        opener: Key,
        roster: Roster,
        out: &mut Output,
    ) -> bool {
        let is_news = self.heard.as_ref().is_none_or(|(key, last, heard_at)| {
            if (*key, last.lobby) == (opener, roster.lobby) {
                roster.serial > last.serial
            } else {
                now >= *heard_at + REPLACED_AFTER
            }
        });
        if !is_news || !roster.is_sound(opener) || roster.terms.check(2).is_err() {
            return false;
        }
        if roster.closed {
            return self.roster().is_some_and(|last| last.terms == roster.terms);
        }
        show(&mut self.shown, Room { watching: true, me: None, ..roster.room(me) }, out);
        self.heard = Some((opener, roster, now));
        false
    }
}
