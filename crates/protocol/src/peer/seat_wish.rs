//! Going from watching to sitting, and back.

use liars_dice_language::t;

use super::{LobbyRole, Peer};
use crate::{Event, Output, lobby::Guest};

impl Peer {
    /// Gives up a seat in the lobby, or the wait for one, and stays to watch.
    pub(super) fn only_watch(&mut self, out: &mut Output) {
        let is_watching = self.is_spectator();
        match &mut self.lobby {
            _ if !self.can_be_asked => {
                return out.reject(t!("Only a person who joined can stay to watch."));
            }
            Some(LobbyRole::Guest(guest)) if guest.may_have_begun() => {
                return out.reject(t!("The game is starting, with you in it."));
            }
            Some(LobbyRole::Guest(guest)) => guest.watch(&self.profile, out),
            Some(LobbyRole::Organiser(organiser)) => {
                organiser.close(&self.profile, out);
                let guest = Guest::former_organiser(self.now, organiser.roster.clone());
                self.lobby = Some(LobbyRole::Guest(Box::new(guest)));
            }
            _ if is_watching => {}
            _ => return out.reject(t!("You have a seat in this game.")),
        }
        self.wish_for_seat(false, out);
    }

    /// Asks for a seat in the lobby, or else in the next game.
    pub(super) fn take_seat(&mut self, out: &mut Output) {
        let is_watching = self.is_spectator();
        match &mut self.lobby {
            _ if !self.can_be_asked => {
                return out.reject(t!("To play, join the table by its invite."));
            }
            Some(LobbyRole::Guest(guest)) if guest.may_have_begun() => {
                return out.reject(t!("The game is starting, with you in it."));
            }
            Some(LobbyRole::Guest(guest)) => guest.wish_to_play(),
            _ if is_watching => {}
            _ => return out.reject(t!("You have a seat already.")),
        }
        self.wish_for_seat(true, out);
    }

    fn wish_for_seat(&mut self, wants_seat: bool, out: &mut Output) {
        self.gallery.wants_seat = wants_seat;
        self.gallery.wave_soon(self.now);
        out.events.push(Event::WantsSeat(wants_seat));
    }
}
