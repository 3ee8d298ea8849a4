//! What a peer does with each thing that the network brings.

use liars_dice_rules::Seat;

use super::{LobbyRole, Peer, succession::GameNews};
use crate::{
    Event, Founding, Hash, Key, Output, Status, Text, TurnedAway,
    packet::{Note, Packet, Presence, Request, Response, Roster, Said, Sealed},
    wire,
};

/// Packets kept, and messages in each, while the founding is on its way.
const EARLY: (usize, usize) = (16, 4);

impl Peer {
    pub(super) fn on_connected(&mut self, peer: Key, out: &mut Output) {
        self.connected.insert(peer);
        self.note_company(peer);
        match &mut self.lobby {
            Some(LobbyRole::Organiser(organiser)) => organiser.announce(),
            Some(LobbyRole::Guest(guest)) => guest.connected(self.now, peer),
            _ => {}
        }
        if self.asks_for_games() {
            Self::ask_founding(peer, out);
        }
        if let Some(live) = &mut self.live {
            live.connected(self.now, peer);
        }
    }

    pub(super) fn on_disconnected(&mut self, peer: Key) {
        self.connected.remove(&peer);
        self.note_company(peer);
        self.gallery.forget(peer);
        self.offer.take_if(|(organiser, _)| *organiser == peer);
        match &mut self.lobby {
            Some(LobbyRole::Organiser(organiser)) => organiser.disconnected(self.now, peer),
            Some(LobbyRole::Guest(guest)) => guest.disconnected(self.now, peer),
            _ => {}
        }
        if let Some(live) = &mut self.live {
            live.disconnected(self.now, peer);
        }
    }

    /// Returns whether the packet is worth forwarding.
    pub(super) fn on_gossip(&mut self, peer: Key, bytes: &[u8], out: &mut Output) -> bool {
        let scheme = self.profile.signer.scheme();
        match wire::decode(bytes) {
            Ok(Packet::Messages(messages)) => {
                if self.awaits_founding() && self.early.len() < EARLY.0 && messages.len() <= EARLY.1
                {
                    self.early.push((peer, messages.clone()));
                }
                self.live.as_mut().is_some_and(|live| live.receive(self.now, peer, messages))
            }
            Ok(Packet::Note(note)) => note.holds(scheme) && self.on_note(note, out),
            Ok(Packet::Roster(roster)) => self.on_sealed_roster(roster, out),
            Ok(Packet::Presence(presence)) if self.heeds_lobbies() && presence.holds(scheme) => {
                self.on_presence(presence.key, presence.value)
            }
            Ok(Packet::Farewell(it)) => it.holds(scheme) && self.on_farewell(it.key, it.value),
            Ok(Packet::Wave(wave)) => wave.holds(scheme) && self.on_wave(wave.key, wave.value, out),
            Ok(Packet::Founding(founding)) => {
                let news = GameNews { founding, is_over: false, bygone: Vec::new(), from: peer };
                self.on_founding(news, out)
            }
            _ => false,
        }
    }

    fn on_sealed_roster(&mut self, roster: Sealed<Roster>, out: &mut Output) -> bool {
        let is_passed_over = self.is_passed_over_by(&roster.value);
        if !(is_passed_over || self.heeds_lobbies()) || !roster.holds(self.profile.signer.scheme())
        {
            return false;
        }
        if is_passed_over {
            self.note_passed_over(&roster.value, out);
        }
        let is_heeded = self.heeds_lobbies();
        if is_heeded {
            self.on_roster(roster.key, roster.value, out);
        }
        is_heeded
    }

    /// Returns whether the presence has yet to reach the organiser.
    fn on_presence(&mut self, key: Key, presence: Presence) -> bool {
        if !presence.leaving && !presence.witnesses && presence.owner.is_none() {
            self.note_rival_sitter(key, &presence.name, presence.lobby);
        }
        let Some(LobbyRole::Organiser(organiser)) = &mut self.lobby else { return true };
        organiser.hear(self.now, &self.profile, key, presence);
        false
    }

    pub(super) fn on_asked(&mut self, peer: Key, bytes: &[u8]) -> Response {
        let request = wire::decode(bytes);
        let is_onlooker = self.is_spectator() && !self.can_be_asked;
        if let Ok(Request::Sync(summary)) = &request {
            self.note_finish(peer, summary);
        }
        match (request, &mut self.live) {
            (Ok(Request::Sync(summary)), live) => {
                let own = live.as_mut().filter(|live| live.ledger().id() == summary.game);
                let late = || self.past_games.iter().find_map(|game| game.answer_late(&summary));
                match own.map(|live| live.answer(self.now, peer, &summary)).or_else(late) {
                    Some(answer) => answer,
                    None if self.has_gone_on_from(summary.game) => Response::GivenUp(summary.game),
                    None => Response::Unknown,
                }
            }
            // One who only looks on keeps no table alive once its game is over.
            (Ok(Request::Founding), Some(live)) if !is_onlooker || live.is_playing() => {
                let ledger = live.ledger();
                Response::Founding(
                    Box::new(Founding::clone(ledger.founding())),
                    ledger.status() != Status::Playing || self.lobby.is_some(),
                    self.bygone.clone(),
                )
            }
            _ => Response::Unknown,
        }
    }

    pub(super) fn on_answered(&mut self, peer: Key, response: Option<Response>, out: &mut Output) {
        match (response, &mut self.live) {
            (Some(Response::Founding(founding, is_over, bygone)), _) => {
                self.on_founding(
                    GameNews { founding: *founding, is_over, bygone, from: peer },
                    out,
                );
            }
            (Some(Response::Sync(answer)), Some(live)) => {
                self.may_be_behind &= live.me().is_some();
                live.answered(self.now, peer, Some(answer))
            }
            (response, Some(live)) => {
                let is_player = live.ledger().genesis().seat_of(peer).is_some();
                self.may_be_behind |= response.is_some() && is_player && live.me().is_none();
                live.answered(self.now, peer, None);
                if let Some(Response::GivenUp(game)) = response {
                    live.note_given_up(peer, Some(game));
                }
            }
            (_, None) => {}
        }
    }

    fn on_founding(&mut self, news: GameNews, out: &mut Output) -> bool {
        let id = news.founding.genesis.id();
        let held = self.ledger().map(|ledger| ledger.id());
        let followed = self.roster().and_then(|roster| roster.after);
        if held == Some(id) || followed == Some(id) {
            let is_earlier = |&game: &Hash| ![held, followed].contains(&Some(game));
            self.note_bygone(news.bygone.iter().copied().filter(is_earlier));
        }
        if held == Some(id) {
            return false;
        }
        if let Some(term) = news.founding.genesis.terms.newer_term() {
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
        let signed = match &self.lobby {
            Some(LobbyRole::Guest(guest)) => guest.signed,
            Some(LobbyRole::Organiser(organiser)) => organiser.signed,
            _ => None,
        };
        match signed == Some(id) {
            true => self.begin(news.founding, out),
            false => self.on_other_game(news, out),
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
            &Said::SideScore(score) => Event::SideScore(seat, score),
            &Said::Reaction(reaction) => {
                let is_heard = self.reactions.may_hear(self.now, seat, note.value.nonce);
                out.events.extend(is_heard.then_some(Event::Reaction(seat, reaction)));
                return is_heard;
            }
            _ => return self.hear_clock_note(seat, note.value),
        };
        if !self.chat.may_hear(self.now, seat, note.value.nonce) {
            return false;
        }
        out.events.push(event);
        true
    }
}
