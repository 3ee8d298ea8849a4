//! What a peer does with each thing that its player asks for.

use liars_dice_language::t;
use liars_dice_rules::{Seat, words};

use super::{LobbyRole, Peer};
use crate::{
    BadGenesis, Event, Intent, Key, LobbyPlan, Nonce, Output, Reaction, TurnedAway,
    lobby::{Guest, Organiser},
    packet::{Note, Packet, Said, Sealed},
};

impl Peer {
    pub(super) fn on_intent(&mut self, intent: Intent, out: &mut Output) {
        let me = self.profile.key();
        // Someone who watches a game that they have left still talks from their seat.
        let is_spectator = self.is_spectator() && self.place_of(me).is_none();
        let has_pause_to_end = self.has_pause_to_end();
        match (intent, &mut self.lobby, &mut self.live) {
            (Intent::Say(text), ..) if is_spectator => self.say_as_spectator(text, out),
            (Intent::ChangeTerms(terms), ..) => self.change_terms(terms, out),
            (Intent::Rename(name), ..) => self.rename(name, out),
            (Intent::Watch, ..) => self.only_watch(out),
            (Intent::TakeSeat, ..) => self.take_seat(out),
            (Intent::Say(text), ..) => {
                self.say(Said::Chat(text.clone()), |seat| Event::Chat(seat, text), out);
            }
            (Intent::TellSideScore(score), ..) => self.publish_note(Said::SideScore(score), out),
            (Intent::Leave, Some(_), _) => match &mut self.earlier {
                Some(earlier) => earlier.leaving = earlier.leaving.or(Some(self.now)),
                None => self.turn_away(TurnedAway::Left, out),
            },
            (Intent::Leave, None, Some(live)) => live.leave(self.now),
            (Intent::Leave, None, None) => {}

            (Intent::Ready, Some(LobbyRole::Organiser(organiser)), _) => {
                organiser.set_ready(self.now, &mut self.profile)
            }
            (Intent::Ready, Some(LobbyRole::Guest(guest)), _) => {
                guest.set_ready(self.now, &mut self.profile, out)
            }
            (Intent::NotReady, Some(LobbyRole::Organiser(organiser)), _) => {
                organiser.set_not_ready()
            }
            (Intent::NotReady, ..) => out.reject(t!("Only the organiser can hold up a lobby.")),
            (Intent::Remove(key), Some(LobbyRole::Organiser(organiser)), _) if key != me => {
                organiser.remove(key)
            }
            (Intent::Remove(_), ..) => {
                out.reject(t!("Only the organiser can remove someone else, and only in the lobby."))
            }
            (Intent::Witness, Some(LobbyRole::Guest(guest)), _) => {
                guest.ask_to_witness(&self.profile).unwrap_or_else(|why| out.reject(why));
            }
            (Intent::Witness, ..) => {
                out.reject(t!("Only a guest can become the witness, and only in the lobby."))
            }
            (Intent::AddBot(bot), ..) => self.add_bot(bot, out),
            (Intent::Rematch, Some(_), _) => {}
            (_, Some(_), _) | (_, _, None) => out.reject(t!("The game has not started yet.")),

            (Intent::Rematch, ..) => self.rematch(out),
            (_, _, Some(live)) if live.me().is_none() => out.reject(t!("You are only watching.")),
            (Intent::Move(mv), _, Some(live)) => {
                // Whoever moves is back from their pause.
                if live.play(mv, out) {
                    self.end_pause();
                }
            }
            (Intent::React(reaction), ..) => self.react(reaction, out),
            (Intent::Wait, _, Some(live)) => live.decide_on_overdue(self.now, false, out),
            (Intent::PutOut, _, Some(live)) => live.decide_on_overdue(self.now, true, out),
            (Intent::PauseTable, ..) => self.call_pause(out),
            (Intent::Ready, ..) if has_pause_to_end => self.end_pause(),
            (Intent::Ready, _, Some(live))
                if self.pause.is_standing() && !live.is_paused() && !live.awaits_return() =>
            {
                out.reject(t!("Only whoever called a pause can end it."));
            }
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
        }
    }

    /// Sends a note or rejects it, and says whether it was sent.
    fn say(&mut self, said: Said, event: impl FnOnce(Seat) -> Event, out: &mut Output) -> bool {
        let Some((place, seat)) = self.place_of(self.profile.key()) else {
            out.reject(t!("Only seated players can chat."));
            return false;
        };
        let nonce = Nonce::random(&mut self.rng);
        if !self.chat.may_say(self.now, seat, nonce) {
            out.reject(t!(
                "That was not sent: after a burst of five, the table takes one line a second."
            ));
            return false;
        }
        out.events.push(event(seat));
        out.publish(&Packet::Note(Sealed::new(&*self.profile.signer, Note { place, nonce, said })));
        true
    }

    fn react(&mut self, reaction: Reaction, out: &mut Output) {
        let Some((_, seat)) = self.place_of(self.profile.key()) else { return };
        if !self.reactions.may_say(self.now, seat, Nonce::default()) {
            return out.reject(t!("Wait a few seconds before you react again."));
        }
        out.events.push(Event::Reaction(seat, reaction));
        self.publish_note(Said::Reaction(reaction), out);
    }

    /// Signs and sends a note, with no limit and no event. A spectator can send none.
    pub(super) fn publish_note(&mut self, said: Said, out: &mut Output) {
        if let Some((place, _)) = self.place_of(self.profile.key()) {
            let note = Note { place, nonce: Nonce::random(&mut self.rng), said };
            out.publish(&Packet::Note(Sealed::new(&*self.profile.signer, note)));
        }
    }

    fn add_bot(&mut self, bot: Key, out: &mut Output) {
        if self.roster().is_some_and(|roster| roster.terms.club.is_some()) {
            return out.reject(words::sentence(BadGenesis::ClubBot));
        }
        match &mut self.lobby {
            Some(LobbyRole::Organiser(organiser)) if organiser.has_room(&self.profile) => {}
            Some(LobbyRole::Guest(guest)) if guest.witnesses() => {
                return out.reject(t!("The witness cannot bring a bot."));
            }
            Some(LobbyRole::Guest(guest)) if guest.has_room(&self.profile) => guest.announce(),
            Some(LobbyRole::Organiser(organiser)) => {
                organiser.refuse(bot, false);
                return out.reject(t!("The table is full."));
            }
            Some(LobbyRole::Guest(_)) => return out.reject(t!("The table is full.")),
            _ => return out.reject(t!("A bot can only be added in the lobby.")),
        }
        self.profile.bots.push(bot);
    }

    fn rematch(&mut self, out: &mut Output) {
        let sets_aside = self.would_set_game_aside();
        let Some(last) = self.ledger().filter(|_| self.is_between_games() || sets_aside) else {
            return out.reject(t!("A rematch needs a game that is over."));
        };
        let has_played = last.genesis().seat_of(self.profile.key()).is_some();
        if !has_played && (!self.stays() || last.genesis().terms.club.is_some()) {
            return out.reject(t!("You are only watching."));
        }
        let (after, terms) = (Some(last.id()), last.genesis().terms.clone());
        let standings = last.genesis().standings.clone();
        if sets_aside {
            self.set_game_aside();
        }
        self.profile.bots.retain(|bot| self.connected.contains(bot));
        self.gallery.wants_seat |= self.live.as_ref().is_some_and(|live| live.me().is_none());
        self.lobby = Some(match self.offer {
            _ if self.is_appointed_witness() => LobbyRole::Guest(Box::new(Guest::witness(after))),
            None if !self.is_someones_bot() => {
                let plan = LobbyPlan { standings, ..LobbyPlan::new(terms, after) };
                LobbyRole::Organiser(Box::new(Organiser::new(plan, None, &mut self.rng)))
            }
            _ => LobbyRole::Guest(Box::new(Guest::returning(after, terms))),
        });
        // The others may have begun without this player.
        self.connected.iter().for_each(|&peer| Self::ask_founding(peer, out));
        if let Some((organiser, roster)) = self.offer.take() {
            self.on_roster(organiser, roster, out);
        }
    }
}
