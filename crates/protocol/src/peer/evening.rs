//! One game after another: the score, whom a rematch waits for, and changes of terms and names.

use std::time::Duration;

use super::{LobbyRole, Peer};
use crate::{
    Conduct, Event, Hash, Key, Nonce, Output, Room, Score, Status, Terms, Text, Time,
    lobby::{OnNewTerms, Opener},
    packet::{Packet, Roster, Sealed, Tally},
};

/// How often a player repeats the score, once there is one.
const REPEAT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Evening {
    /// The score before the game in hand or, with no game yet, in the lobby.
    before: Score,
    /// Whether that is settled. Until it is, this peer takes a player's word for it.
    is_known: bool,
    next_tally: Time,
    /// The lobby as last shown.
    room: Option<Room>,
}

impl Peer {
    /// The roster of the lobby that this peer is in, or looks on at.
    pub(super) fn roster(&self) -> Option<&Roster> {
        match self.lobby.as_ref()? {
            LobbyRole::Opener(opener) => Some(&opener.roster),
            LobbyRole::Guest(guest) => guest.roster(),
            LobbyRole::Spectator => self.watcher.roster(),
        }
    }

    pub(super) fn is_someones_bot(&self) -> bool {
        self.profile.owner.is_some_and(|owner| owner != self.profile.key())
    }

    pub(super) fn on_new_terms(&self) -> OnNewTerms {
        match self.conduct {
            _ if self.is_someones_bot() => OnNewTerms::Follow,
            Conduct::Program => OnNewTerms::Leave,
            _ => OnNewTerms::Ask,
        }
    }

    /// Whether a person has watched a game to its end, and stays for the next.
    pub(super) fn watches_on(&self) -> bool {
        let watched = self.live.as_ref().is_some_and(|live| {
            live.me().is_none() && live.has_ended() && live.ledger().status() != Status::Playing
        });
        watched && self.lobby.is_none() && self.conduct != Conduct::Program
    }

    fn score(&self) -> Score {
        match self.ledger().map(|game| (game.genesis(), game.status())) {
            Some((genesis, Status::Over(winner))) => self.evening.before.after(genesis, winner),
            _ => self.evening.before.clone(),
        }
    }

    /// Closes the last game's account as another begins on `terms`.
    pub(super) fn carry_score(&mut self, terms: &Terms, from_its_lobby: bool) {
        self.evening.before = self.score().carried_into(terms.best_of);
        self.evening.is_known |= from_its_lobby;
        self.evening.room = None;
    }

    /// Takes a tally whose signature holds, and says whether it is from a player here.
    pub(super) fn on_tally(&mut self, key: Key, tally: Tally) -> bool {
        let is_here = self.place_of(key).is_some_and(|(here, _)| here == tally.place);
        let is_due = match self.ledger() {
            Some(game) => game.id() == tally.place,
            None => self.roster().is_some_and(|roster| roster.after.is_some()),
        };
        let is_sound = is_here && tally.score.is_sound();
        if is_sound && is_due && !self.evening.is_known {
            (self.evening.before, self.evening.is_known) = (tally.score, true);
        }
        is_sound
            && self.tallies.may_hear(self.now, self.place_of(key).map_or(0, |at| at.1), tally.nonce)
    }

    /// Whom a rematch waits for beside the `seated`: everyone from the last game who is still
    /// connected, and the latecomers. Each comes with their name, unless they are someone's bot.
    fn awaited(&self, seated: &[Key]) -> Vec<(Key, Option<Text>)> {
        let Some(last) = self.ledger() else { return Vec::new() };
        let players = last.genesis().players.iter().filter(|it| self.connected.contains(&it.key));
        let players = players.map(|it| {
            (it.key, it.owner.is_none_or(|owner| owner == it.key).then(|| it.name.clone()))
        });
        let late = self.gallery.latecomers().filter(|it| last.genesis().seat_of(it.key).is_none());
        let all = players.chain(late.map(|it| (it.key, Some(it.name.clone()))));
        all.filter(|(key, _)| !seated.contains(key)).collect()
    }

    /// For the opener of a rematch, sets the number of players at which it starts.
    pub(super) fn count_rematch_seats(&mut self) {
        let Some(LobbyRole::Opener(opener)) = self.lobby.as_ref().filter(|_| self.live.is_some())
        else {
            return;
        };
        let guests = opener.guests();
        let seats = 1 + guests.len() + self.awaited(&guests).len();
        if let Some(LobbyRole::Opener(opener)) = &mut self.lobby {
            opener.roster.seats = Some(seats.clamp(2, opener.roster.terms.rules.set.max_seats()));
        }
    }

    fn complete(&self, mut room: Room) -> Room {
        let mut seated: Vec<Key> = room.members.iter().map(|member| member.key).collect();
        seated.push(self.profile.key());
        room.missing = self.awaited(&seated).into_iter().filter_map(|(_, name)| name).collect();
        let players = self.ledger().into_iter().flat_map(|last| &last.genesis().players);
        let is_here = |key| seated.contains(&key) || self.connected.contains(&key);
        let gone = players.filter(|player| player.owner.is_none() && !is_here(player.key));
        room.gone = gone.map(|player| player.name.clone()).collect();
        room.score = self.score().carried_into(room.terms.best_of);
        room
    }

    /// Adds what this peer knows of the evening to the events that are about to go out.
    pub(super) fn step_evening(&mut self, out: &mut Output) {
        for event in &mut out.events {
            match event {
                Event::Start(seating) => seating.late = self.gallery.wants_seat,
                Event::End(finish) => finish.score = self.score(),
                Event::Lobby(room) if self.lobby.is_some() => {
                    *room = self.complete(room.clone());
                    self.evening.room = Some(room.clone());
                }
                _ => {}
            }
        }
        if let Some(shown) = self.evening.room.take().filter(|_| self.lobby.is_some()) {
            let room = self.complete(shown.clone());
            out.events.extend((room != shown).then(|| Event::Lobby(room.clone())));
            self.evening.room = Some(room);
        }
        if self.now >= self.evening.next_tally
            && let Some((place, score)) = self.score_to_repeat()
        {
            self.evening.next_tally = self.now + REPEAT;
            let tally = Tally { place, nonce: Nonce::random(&mut self.rng), score };
            out.publish(&Packet::Tally(Sealed::new(&*self.profile.signer, tally)));
        }
    }

    /// The score that this player tells newcomers, and the lobby or game that it stands before.
    fn score_to_repeat(&self) -> Option<(Hash, Score)> {
        let place = self.place_of_tally()?;
        Some((place, if self.lobby.is_some() { self.score() } else { self.evening.before.clone() }))
    }

    /// That lobby or game, if this player has a score to tell.
    fn place_of_tally(&self) -> Option<Hash> {
        let has_score = match self.lobby {
            Some(_) => self.score().games > 0,
            None => self.evening.before.games > 0,
        };
        let tells = has_score && self.evening.is_known && !self.is_someones_bot();
        Some(self.place_of(self.profile.key()).filter(|_| tells)?.0)
    }

    /// When the score is next repeated.
    pub(super) fn evening_deadline(&self) -> Option<Time> {
        self.place_of_tally().map(|_| self.evening.next_tally)
    }

    pub(super) fn change_terms(&mut self, terms: Terms, out: &mut Output) {
        let ended = self.live.as_ref().filter(|live| live.me().is_some() && live.has_ended());
        let ended = ended.filter(|_| !self.is_appointed_witness());
        let last =
            ended.map(|live| live.ledger()).filter(|it| matches!(it.status(), Status::Over(_)));
        let changed = match (&mut self.lobby, last) {
            (Some(LobbyRole::Opener(opener)), _) => {
                opener.change_terms(terms, &self.profile, &mut self.rng, out)
            }
            (None, Some(last)) if self.offer.is_none() => {
                let players = last.genesis().players.iter();
                let here = 1 + players.filter(|it| self.connected.contains(&it.key)).count();
                terms.check(here.max(2)).map(|()| {
                    self.profile.bots.retain(|bot| self.connected.contains(bot));
                    let opener = Opener::new(terms, None, Some(last.id()), &mut self.rng);
                    self.lobby = Some(LobbyRole::Opener(Box::new(opener)));
                })
            }
            _ => {
                return out.reject("Only whoever opens a lobby or a rematch can change its terms.");
            }
        };
        if let Err(why) = changed {
            out.reject(format!("The terms stay as they were: {why}."));
        }
    }

    pub(super) fn rename(&mut self, name: Text, out: &mut Output) {
        let is_spectator = self.is_spectator();
        match &mut self.lobby {
            _ if !name.fits(Text::MAX_NAME) => {
                return out.reject("That name is empty or too long.");
            }
            Some(LobbyRole::Guest(guest)) if guest.has_consented() => {
                return out.reject("The game is starting, under the name that you have signed.");
            }
            Some(LobbyRole::Guest(guest)) => guest.announce(),
            None if !is_spectator => return out.reject("A name can only be changed in a lobby."),
            _ => {}
        }
        self.profile.name = name;
    }
}
