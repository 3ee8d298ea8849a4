//! What a peer does with each thing that the network brings.

use liars_dice_rules::Seat;

use super::{LobbyRole, Peer};
use crate::{
    Conduct, Event, Founding, Hash, Key, Output, Status, Text, TurnedAway,
    lobby::Guest,
    packet::{Note, Packet, Presence, Request, Response, Roster, Said, Sealed},
    wire,
};

/// Packets kept, and messages in each, while the founding is on its way.
const EARLY: (usize, usize) = (16, 4);

impl Peer {
    pub(super) fn on_connected(&mut self, peer: Key, out: &mut Output) {
        self.connected.insert(peer);
        match &mut self.lobby {
            Some(LobbyRole::Opener(opener)) => opener.announce(),
            Some(LobbyRole::Guest(guest)) => guest.announce(),
            _ => {}
        }
        if self.awaits_founding() {
            Self::ask_founding(peer, out);
        }
        if let Some(live) = &mut self.live {
            live.connected(peer);
        }
    }

    pub(super) fn on_disconnected(&mut self, peer: Key) {
        self.connected.remove(&peer);
        self.gallery.forget(peer);
        match &mut self.lobby {
            Some(LobbyRole::Opener(opener)) => opener.disconnected(self.now, peer),
            Some(LobbyRole::Guest(guest)) => guest.disconnected(self.now, peer),
            _ => {}
        }
        if let Some(live) = &mut self.live {
            live.disconnected(peer);
        }
    }

    /// Returns whether the packet is worth forwarding.
    pub(super) fn on_gossip(&mut self, peer: Key, bytes: &[u8], out: &mut Output) -> bool {
        let scheme = self.profile.signer.scheme();
        let playing = self.ledger().is_some_and(|ledger| ledger.status() == Status::Playing);
        match wire::decode(bytes) {
            Ok(Packet::Messages(messages)) => {
                if self.awaits_founding() && self.early.len() < EARLY.0 && messages.len() <= EARLY.1
                {
                    self.early.push((peer, messages.clone()));
                }
                self.live.as_mut().is_some_and(|live| live.receive(self.now, peer, messages))
            }
            Ok(Packet::Note(note)) => note.holds(scheme) && self.on_note(note, out),
            Ok(Packet::Roster(_) | Packet::Presence(_)) if playing => false,
            Ok(Packet::WitnessedRoster(_) | Packet::WitnessPresence(_)) if playing => false,
            Ok(Packet::WitnessedRoster(roster)) if roster.holds(scheme) => {
                self.on_roster(roster.key, roster.value.into_roster(), out);
                true
            }
            Ok(Packet::WitnessPresence(presence)) if presence.holds(scheme) => {
                self.on_presence(presence.key, presence.value.into_presence())
            }
            Ok(Packet::Roster(roster)) if roster.holds(scheme) => {
                self.on_roster(roster.key, roster.value, out);
                true
            }
            Ok(Packet::Presence(presence)) if presence.holds(scheme) => {
                self.on_presence(presence.key, presence.value)
            }
            Ok(Packet::Wave(wave)) => wave.holds(scheme) && self.on_wave(wave.key, wave.value, out),
            Ok(Packet::Tally(tally)) => {
                tally.holds(scheme) && self.on_tally(tally.key, tally.value)
            }
            Ok(Packet::Founding(founding)) => self.on_founding(founding, false, out),
            _ => false,
        }
    }

    /// Returns whether the presence has yet to reach the opener.
    fn on_presence(&mut self, key: Key, presence: Presence) -> bool {
        let Some(LobbyRole::Opener(opener)) = &mut self.lobby else { return true };
        opener.hear(self.now, &self.profile, key, presence);
        false
    }

    pub(super) fn on_asked(&mut self, peer: Key, bytes: &[u8]) -> Response {
        let request = wire::decode(bytes);
        if let Ok(Request::Sync(summary)) = &request {
            self.note_finish(peer, summary);
        }
        match (request, &mut self.live) {
            (Ok(Request::Sync(summary)), Some(live)) => {
                let late = self.past_games.iter().find_map(|game| game.answer_late(&summary));
                late.unwrap_or_else(|| live.answer(peer, &summary))
            }
            (Ok(Request::Founding), Some(live)) => {
                let ledger = live.ledger();
                Response::Founding(
                    Founding::clone(ledger.founding()),
                    ledger.status() != Status::Playing,
                )
            }
            _ => Response::Unknown,
        }
    }

    pub(super) fn on_answered(&mut self, peer: Key, response: Option<Response>, out: &mut Output) {
        match (response, &mut self.live) {
            (Some(Response::Founding(founding, over)), _) => {
                self.on_founding(founding, over, out);
            }
            (Some(Response::Sync(answer)), Some(live)) => {
                live.answered(self.now, peer, Some(answer))
            }
            (_, Some(live)) => live.answered(self.now, peer, None),
            (_, None) => {}
        }
    }

    fn on_founding(&mut self, founding: Founding, over: bool, out: &mut Output) -> bool {
        let id = founding.genesis.id();
        if self.ledger().is_some_and(|ledger| ledger.id() == id) {
            return false;
        }
        if let Some(term) = founding.genesis.terms.newer_term() {
            // Such a genesis cannot be checked, so it is believed only by a peer with nothing else.
            let is_seeking = match &self.lobby {
                Some(LobbyRole::Guest(guest)) => guest.roster().is_none() && guest.signed.is_none(),
                role => matches!(role, Some(LobbyRole::Spectator)),
            };
            if is_seeking && self.ledger().is_none() {
                out.events.push(Event::NewerTerm(term));
                self.turn_away(TurnedAway::Newer, out);
            }
            return false;
        }
        let is_seated = founding.genesis.seat_of(self.profile.key()).is_some();
        // The next game at this table is one that is new to this peer, and has a player of the last.
        let is_next = self.ledger().is_none_or(|last| {
            founding.genesis.players.iter().any(|it| last.genesis().seat_of(it.key).is_some())
                && self.past_games.iter().all(|game| game.ledger().id() != id)
        });
        let may_wait = self.asks_first && self.conduct != Conduct::Program && !is_seated;
        match &self.lobby {
            Some(LobbyRole::Spectator) => is_next && self.begin(founding, out),
            None if is_next && self.watches_on() => self.watch_game(founding, out),
            Some(LobbyRole::Guest(guest))
                if guest.signed.is_none() && may_wait && is_next && !over =>
            {
                let is_watching = self.watch_game(founding, out);
                self.gallery.wants_seat |= is_watching;
                is_watching
            }
            Some(LobbyRole::Guest(guest)) if guest.signed == Some(id) => self.begin(founding, out),
            // A game that is over may be followed by a rematch with room in it.
            Some(LobbyRole::Guest(_))
                if !over && founding.check(self.profile.signer.scheme()).is_ok() =>
            {
                self.turn_away(if is_seated { TurnedAway::Seated } else { TurnedAway::Begun }, out);
                true
            }
            _ => false,
        }
    }

    /// Leaves any lobby to watch a game, if its founding holds.
    fn watch_game(&mut self, founding: Founding, out: &mut Output) -> bool {
        if founding.check(self.profile.signer.scheme()).is_err() {
            return false;
        }
        self.lobby = Some(LobbyRole::Spectator);
        self.begin(founding, out)
    }

    pub(super) fn on_roster(&mut self, opener: Key, roster: Roster, out: &mut Output) {
        // After a game, only one of its players can offer a rematch.
        let last = self.ledger().filter(|last| roster.after == Some(last.id()));
        let offered_by =
            last.and_then(|last| last.genesis().players.iter().position(|p| p.key == opener));
        if self.live.is_some() && offered_by.is_none() {
            return;
        }
        if let Some(LobbyRole::Opener(mine)) = &self.lobby
            && offered_by.is_some()
            && opener < self.profile.key()
            && !(mine.roster.proposed || roster.closed)
        {
            let guest = Guest::returning(false, roster.after, mine.roster.terms.clone());
            self.lobby = Some(LobbyRole::Guest(Box::new(guest)));
        }
        if self.watches_on() && !roster.closed {
            self.lobby = Some(match self.gallery.wants_seat {
                true => LobbyRole::Guest(Box::new(Guest::new(true, roster.after, None))),
                false => LobbyRole::Spectator,
            });
        }
        let on_new_terms = self.on_new_terms();
        match (&mut self.lobby, offered_by) {
            (Some(LobbyRole::Guest(guest)), _) => {
                let newer_term = roster.terms.newer_term();
                if let Err(why) = guest.hear(self.now, opener, roster, on_new_terms, &mut self.rng)
                {
                    out.events.extend(newer_term.map(Event::NewerTerm));
                    self.turn_away(why, out);
                }
            }
            (Some(LobbyRole::Spectator), _) => {
                let is_closed =
                    self.watcher.hear(self.now, self.profile.key(), opener, roster, out);
                if is_closed && self.conduct != Conduct::Program {
                    self.turn_away(TurnedAway::OpenerLeft, out);
                }
            }
            (None, Some(_)) if roster.closed => self.offer = None,
            (None, Some(seat)) => {
                let first = self.offer.replace((opener, roster)).is_none();
                out.events.extend(first.then_some(Event::RematchOffered(seat)));
            }
            _ => {}
        }
    }

    /// The id of the lobby or game in which this peer talks, and the seat of `key` there.
    pub(super) fn place_of(&self, key: Key) -> Option<(Hash, Seat)> {
        match (&self.lobby, self.ledger()) {
            (None, Some(game)) => Some((game.id(), game.genesis().seat_of(key)?)),
            _ => self.roster().and_then(|roster| Some((roster.lobby, roster.place_of(key)?))),
        }
    }

    fn on_note(&mut self, note: Sealed<Note>, out: &mut Output) -> bool {
        let here = self.place_of(note.key).filter(|&(here, _)| here == note.value.place);
        let Some((_, seat)) = here else { return false };
        let event = match &note.value.said {
            Said::Chat(text) if !text.fits(Text::MAX_CHAT) => return false,
            Said::Chat(text) => Event::Chat(seat, text.clone()),
            &Said::Paused(paused) => Event::Paused(seat, paused),
            _ => return self.hear_clock_note(seat, note, out),
        };
        if !self.chat.may_hear(self.now, seat, note.value.nonce) {
            return false;
        }
        if let Event::Paused(seat, paused) = event {
            self.pause.note_own_clock(seat, paused);
        }
        out.events.push(event);
        true
    }
}
