//! Spectators: being seen as one, and seeing and hearing the others.
//!
//! Anyone with the invite can make any number of keys. So the list of spectators is short, and all
//! of them share one allowance of chat, which is apart from the players'.

use std::{collections::BTreeMap, time::Duration};

use liars_dice_language::t;
use liars_dice_rules::Seat;

use super::{LobbyRole, Peer};
use crate::{
    Event, Hash, Key, Nonce, Output, Spectator, Status, Text, Time,
    chat::ChatLimiter,
    packet::{Packet, Sealed, Summary, Wave},
    routine::LONGEST_SILENCE,
};

/// How often a spectator says that it is there, and the shortest gap that the others take.
const REPEAT: Duration = Duration::from_secs(2);
const SHORTEST_GAP: Duration = Duration::from_millis(500);

/// The most spectators that are listed and heard.
const LISTED: usize = 24;

/// The one account in the limiter.
const EVERYONE: Seat = Seat(0);

#[derive(Default)]
pub(super) struct Gallery {
    /// The other spectators, and when each was last heard.
    present: Vec<(Spectator, Time)>,
    told: Vec<Spectator>,
    /// For each connected peer, the last game whose end it is known to hold.
    finished: BTreeMap<Key, Hash>,
    chat: ChatLimiter,
    last_wave: Option<Time>,
    next_wave: Time,
    /// When this peer may next call to a lobby that it has yet to come to.
    next_call: Time,
    /// Whether this peer came late, and waits for a seat in the next game.
    pub wants_seat: bool,
}

impl Gallery {
    pub fn forget(&mut self, key: Key) {
        self.present.retain(|(spectator, _)| spectator.key != key);
        self.finished.remove(&key);
    }

    pub fn only_watches(&self, key: Key) -> bool {
        self.present.iter().any(|(it, _)| it.key == key && !it.wants_seat)
    }

    /// Has the next wave go as soon as the others would take it.
    pub fn wave_soon(&mut self, now: Time) {
        self.next_wave = self.last_wave.map_or(now, |last| last + 2 * SHORTEST_GAP);
    }

    pub fn latecomers(&self) -> impl Iterator<Item = &Spectator> {
        self.present.iter().map(|(spectator, _)| spectator).filter(|it| it.wants_seat)
    }
}

impl Peer {
    /// Whether this peer is at the table with no seat.
    pub(super) fn is_spectator(&self) -> bool {
        match &self.lobby {
            Some(LobbyRole::Spectator) => true,
            Some(LobbyRole::Guest(guest)) if guest.watches() => true,
            Some(_) => self.gallery.wants_seat && self.place_of(self.profile.key()).is_none(),
            None => self.live.as_ref().is_some_and(|live| live.me().is_none()),
        }
    }

    /// The ids by which the table is known: its last game's, and its lobby's.
    fn places(&self) -> impl Iterator<Item = Hash> + use<> {
        let game = self.ledger().map(|ledger| ledger.id());
        game.into_iter().chain(self.roster().map(|roster| roster.lobby))
    }

    fn lets_spectators_chat(&self) -> bool {
        let game = self.ledger().map(|ledger| &ledger.genesis().terms);
        self.roster().map(|roster| &roster.terms).or(game).is_some_and(|terms| terms.spectator_chat)
    }

    pub(super) fn say_as_spectator(&mut self, text: Text, out: &mut Output) {
        let nonce = Nonce::random(&mut self.rng);
        if self.places().next().is_none() {
            out.reject(t!("The table has not been found yet."));
        } else if !self.lets_spectators_chat() {
            out.reject(t!("The terms of this table do not let spectators chat."));
        } else if !self.gallery.chat.may_say(self.now, EVERYONE, nonce) {
            out.reject(t!(
                "That was not sent: after a burst of five, spectators share one line a second."
            ));
        } else {
            let (key, name) = (self.profile.key(), self.profile.name.clone());
            let me = Spectator { key, name, wants_seat: self.gallery.wants_seat };
            out.events.push(Event::SpectatorChat(me, text.clone()));
            self.wave(nonce, Some(text), out);
        }
    }

    fn wave(&mut self, nonce: Nonce, said: Option<Text>, out: &mut Output) {
        let Some(place) = self.places().last() else { return };
        let (name, wants_seat) = (self.profile.name.clone(), self.gallery.wants_seat);
        let wave = Wave { place, nonce, name, wants_seat, said };
        out.publish(&Packet::Wave(Sealed::new(&*self.profile.signer, wave)));
        self.gallery.last_wave = Some(self.now);
        self.gallery.next_wave = self.now + REPEAT;
    }

    /// Asks a lobby to wait for this peer, which is still at a game.
    pub(super) fn call_to_lobby(&mut self, lobby: Hash, out: &mut Output) {
        if self.now >= self.gallery.next_call {
            self.gallery.next_call = self.now + SHORTEST_GAP;
            let (nonce, name) = (Nonce::random(&mut self.rng), self.profile.name.clone());
            let wave = Wave { place: lobby, nonce, name, wants_seat: true, said: None };
            out.publish(&Packet::Wave(Sealed::new(&*self.profile.signer, wave)));
        }
    }

    /// Takes a wave whose signature holds, and says whether it is worth forwarding.
    pub(super) fn on_wave(&mut self, key: Key, wave: Wave, out: &mut Output) -> bool {
        let Wave { place, nonce, name, wants_seat, said } = wave;
        let may_chat = |text: &Text| text.fits(Text::MAX_CHAT) && self.lets_spectators_chat();
        if !self.places().any(|here| here == place)
            || key == self.profile.key()
            || self.place_of(key).is_some()
            || !name.fits(Text::MAX_NAME)
            || !said.as_ref().is_none_or(may_chat)
        {
            return false;
        }
        let (now, gallery) = (self.now, &mut self.gallery);
        let (spectator, has_room) =
            (Spectator { key, name, wants_seat }, gallery.present.len() < LISTED);
        let is_due = match gallery.present.iter_mut().find(|(known, _)| known.key == key) {
            Some((_, heard_at)) if now < *heard_at + SHORTEST_GAP => false,
            Some(known) => {
                *known = (spectator.clone(), now);
                true
            }
            None if has_room => {
                gallery.present.push((spectator.clone(), now));
                true
            }
            None => return false,
        };
        let Some(text) = said else { return is_due };
        let is_heard = gallery.chat.may_hear(now, EVERYONE, nonce);
        out.events.extend(is_heard.then_some(Event::SpectatorChat(spectator, text)));
        is_heard
    }

    /// For a person who organises a lobby: notes someone who sits in another, and is on their way.
    pub(super) fn note_rival_sitter(&mut self, key: Key, name: &Text, lobby: Hash) {
        let Some(LobbyRole::Organiser(own)) = self.lobby.as_ref().filter(|_| self.stays()) else {
            return;
        };
        if own.roster.lobby != lobby && !own.has_removed(key) && self.connected.contains(&key) {
            let (place, nonce, name) = (own.roster.lobby, Nonce::default(), name.clone());
            let wave = Wave { place, nonce, name, wants_seat: true, said: None };
            self.on_wave(key, wave, &mut Output::default());
        }
    }

    /// Learns from a sync whether its sender has the end of a game.
    pub(super) fn note_finish(&mut self, peer: Key, summary: &Summary) {
        if summary.progress.over && self.connected.contains(&peer) {
            self.gallery.finished.insert(peer, summary.game);
        }
    }

    /// Whether this player holds the end of a game, and a connected spectator may still lack it.
    pub(super) fn owes_spectators_the_end(&self) -> bool {
        let played = self.live.as_ref().filter(|live| live.me().is_some());
        let ended = played.map(|live| live.ledger()).filter(|it| it.status() != Status::Playing);
        let Some(game) = ended.map(|ledger| ledger.id()) else { return false };
        self.gallery.present.iter().any(|(Spectator { key, .. }, _)| {
            self.connected.contains(key) && self.gallery.finished.get(key) != Some(&game)
        })
    }

    /// When this peer next waves, or gives up on a silent spectator.
    pub(super) fn gallery_deadline(&self) -> Option<Time> {
        let waves = self.is_spectator() && self.places().next().is_some();
        let silences = self.gallery.present.iter().map(|(_, heard_at)| *heard_at + LONGEST_SILENCE);
        silences.chain(waves.then_some(self.gallery.next_wave)).min()
    }

    /// Does what is due.
    pub(super) fn step_gallery(&mut self, out: &mut Output) {
        if self.now >= self.gallery.next_wave && self.is_spectator() {
            let nonce = Nonce::random(&mut self.rng);
            self.wave(nonce, None, out);
        }
        let mut present = std::mem::take(&mut self.gallery.present);
        present.retain(|(it, heard_at)| {
            self.now < *heard_at + LONGEST_SILENCE && self.place_of(it.key).is_none()
        });
        if !present.iter().map(|(spectator, _)| spectator).eq(&self.gallery.told) {
            self.gallery.told = present.iter().map(|(spectator, _)| spectator.clone()).collect();
            out.events.push(Event::Spectators(self.gallery.told.clone()));
        }
        self.gallery.present = present;
    }
}
