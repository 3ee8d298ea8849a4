//! Looking on at a lobby, with no seat in it.

use super::{REPLACED_AFTER, show};
use crate::{Key, Output, Room, Time, packet::Roster};

#[derive(Default)]
pub(crate) struct Watcher {
    /// The organiser, its last roster, and when that came.
    heard: Option<(Key, Roster, Time)>,
    shown: Option<Room>,
}

impl Watcher {
    pub fn roster(&self) -> Option<&Roster> {
        self.heard.as_ref().map(|(_, roster, _)| roster)
    }

    /// Takes a sound roster, and says whether that is the end of the lobby shown.
    pub fn hear(
        &mut self,
        now: Time,
        me: Key,
        organiser: Key,
        roster: Roster,
        out: &mut Output,
    ) -> bool {
        let is_news = self.heard.as_ref().is_none_or(|(key, last, heard_at)| {
            if (*key, last.lobby) == (organiser, roster.lobby) {
                roster.serial > last.serial
            } else {
                !roster.closed && (last.closed || now >= *heard_at + REPLACED_AFTER)
            }
        });
        if !is_news || roster.terms.check(2).is_err() {
            return false;
        }
        // Any other person in a lobby that is closed may take it over.
        if roster.closed && (self.heard.is_none() || roster.people().all(|key| key == organiser)) {
            return self.heard.is_some();
        }
        let organiser_silent = roster.closed;
        let room = Room { watching: true, me: None, organiser_silent, ..roster.room(me) };
        show(&mut self.shown, room, out);
        self.heard = Some((organiser, roster, now));
        false
    }
}
