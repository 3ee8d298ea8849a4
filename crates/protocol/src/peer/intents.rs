//! What a peer does with each thing that its player asks for.

use liars_dice_rules::{Seat, words};

use super::{LobbyRole, Peer};
use crate::{
    BadGenesis, Event, Intent, Key, Nonce, Output, Status, TurnedAway,
    lobby::{Guest, Opener},
    packet::{Note, Packet, Said, Sealed},
};

impl Peer {
    pub(super) fn on_intent(&mut self, intent: Intent, out: &mut Output) {
        let me = self.profile.key();
        let is_spectator = self.is_spectator();
        match (intent, &mut self.lobby, &mut self.live) {
            (Intent::Say(text), ..) if is_spectator => self.say_as_spectator(text, out),
            (Intent::ChangeTerms(terms), ..) => self.change_terms(terms, out),
            (Intent::Rename(name), ..) => self.rename(name, out),
            (Intent::Say(text), ..) => {
                self.say(Said::Chat(text.clone()), |seat| Event::Chat(seat, text), out);
            }
            (Intent::Leave, Some(_), _) => match &mut self.earlier {
                Some(earlier) => earlier.leaving = earlier.leaving.or(Some(self.now)),
                None => self.turn_away(TurnedAway::Left, out),
            },
            (Intent::Leave, None, Some(live)) => live.leave(self.now),
            (Intent::Leave, None, None) => {}

            (Intent::Ready, Some(LobbyRole::Opener(opener)), _) => opener.set_ready(),
            (Intent::Ready, Some(LobbyRole::Guest(guest)), _) => guest.set_ready(self.now, out),
            (Intent::Remove(key), Some(LobbyRole::Opener(opener)), _) if key != me => {
                opener.remove(key)
            }
            (Intent::Remove(_), ..) => {
                out.reject("Only the opener can remove someone else, and only in the lobby.")
            }
            (Intent::Witness, Some(LobbyRole::Guest(guest)), _) => {
                guest.ask_to_witness(&self.profile).unwrap_or_else(|why| out.reject(why));
            }
            (Intent::Witness, ..) => {
                out.reject("Only a guest can become the witness, and only in the lobby.")
            }
            (Intent::AddBot(bot), ..) => self.add_bot(bot, out),
            (Intent::Rematch, Some(_), _) => {}
            (_, Some(_), _) | (_, _, None) => out.reject("The game has not started yet."),

            (_, _, Some(live)) if live.me().is_none() => out.reject("You are only watching."),
            (Intent::Move(mv), _, Some(live)) => live.play(mv, out),
            (Intent::Wait, _, Some(live)) => live.decide_on_overdue(self.now, false, out),
            (Intent::PutOut, _, Some(live)) => live.decide_on_overdue(self.now, true, out),
            (Intent::PauseTable, ..) => self.call_pause(out),
            (Intent::Ready, ..) if self.pause.is_standing() => self.end_pause(out),
            (intent @ (Intent::Pause | Intent::Ready), _, Some(live)) => {
                let was = live.is_paused();
                let paused = intent == Intent::Pause && !was;
                // The notice is how the player, too, learns what their clock is doing.
                if (paused == was
                    || self.say(Said::Paused(paused), |seat| Event::Paused(seat, paused), out))
                    && let Some(live) = &mut self.live
                {
                    live.set_paused(paused);
                }
            }
            (Intent::Rematch, ..) => self.rematch(out),
        }
    }

    /// Sends a note or rejects it, and says whether it was sent.
    fn say(&mut self, said: Said, event: impl FnOnce(Seat) -> Event, out: &mut Output) -> bool {
        let Some((place, seat)) = self.place_of(self.profile.key()) else {
            out.reject("Only seated players can chat.");
            return false;
        };
        let nonce = Nonce::random(&mut self.rng);
        if !self.chat.may_say(self.now, seat, nonce) {
            out.reject(
                "That was not sent: after a burst of five, the table takes one line a second.",
            );
            return false;
        }
        out.events.push(event(seat));
        out.publish(&Packet::Note(Sealed::new(&*self.profile.signer, Note { place, nonce, said })));
        true
    }

    /// Signs and sends a note that the player is not shown. A spectator can send none.
    pub(super) fn publish_note(&mut self, said: Said, out: &mut Output) -> Option<Sealed<Note>> {
        let ((place, _), nonce) =
            (self.place_of(self.profile.key())?, Nonce::random(&mut self.rng));
        let note = Sealed::new(&*self.profile.signer, Note { place, nonce, said });
        out.publish(&Packet::Note(note.clone()));
        Some(note)
    }

    fn add_bot(&mut self, bot: Key, out: &mut Output) {
        if self.roster().is_some_and(|roster| roster.terms.club.is_some()) {
            return out.reject(words::sentence(BadGenesis::ClubBot));
        }
        match &mut self.lobby {
            Some(LobbyRole::Opener(opener)) if opener.has_room(&self.profile) => {}
            Some(LobbyRole::Guest(guest)) if guest.witnesses() => {
                return out.reject("The witness cannot bring a bot.");
            }
            Some(LobbyRole::Guest(guest)) if guest.has_room(&self.profile) => guest.announce(),
            Some(LobbyRole::Opener(opener)) => {
                opener.refuse(bot, false);
                return out.reject("The table is full.");
            }
            Some(LobbyRole::Guest(_)) => return out.reject("The table is full."),
            _ => return out.reject("A bot can only be added in the lobby."),
        }
        self.profile.bots.push(bot);
    }

    fn rematch(&mut self, out: &mut Output) {
        let over = |live: &&crate::live::LiveGame| {
            live.has_ended() && matches!(live.ledger().status(), Status::Over(_))
        };
        let Some(last) = self.live.as_ref().filter(over).map(|live| live.ledger()) else {
            return out.reject("A rematch needs a game that is over.");
        };
        let (after, terms) = (Some(last.id()), last.genesis().terms.clone());
        self.profile.bots.retain(|bot| self.connected.contains(bot));
        self.lobby = Some(match self.offer {
            _ if self.is_appointed_witness() => LobbyRole::Guest(Box::new(Guest::witness(after))),
            None if !self.is_someones_bot() => {
                LobbyRole::Opener(Box::new(Opener::new(terms, None, after, &mut self.rng)))
            }
            _ => LobbyRole::Guest(Box::new(Guest::returning(false, after, terms))),
        });
        if let Some((opener, roster)) = self.offer.take() {
            self.on_roster(opener, roster, out);
        }
    }
}
