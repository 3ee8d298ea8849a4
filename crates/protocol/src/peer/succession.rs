//! Keeping everyone at the table in one lobby or one game, whoever comes and goes.
//!
//! A guest takes over a lobby whose organiser has gone. Two lobbies may then meet, and everyone
//! moves to the one that [outranks](Roster::outranks) the other. Whoever has missed the start of a
//! game leaves their lobby to watch it. None of this signs anything, so a false claim can delay a
//! game but never put anyone in one.

use std::time::Duration;

use liars_dice_rules::Seat;

use super::{LobbyRole, Peer};
use crate::{
    Conduct, Event, Founding, Genesis, Hash, Key, Ledger, LobbyPlan, Output, Status, TurnedAway,
    live::LiveGame,
    lobby::{ABSENCE, Guest, Organiser},
    packet::Roster,
};

/// How long each guest leaves those before them to take a lobby over.
const HEIRS_TURN: Duration = Duration::from_secs(2);

/// The most earlier games of a table that are remembered.
const BYGONE: usize = 32;

/// What another peer says of a game at this table.
pub(super) struct GameNews {
    pub founding: Founding,
    pub is_over: bool,
    /// The table's games before it.
    pub bygone: Vec<Hash>,
    pub from: Key,
}

impl Peer {
    /// Whether this peer stays at the table when a lobby ends for it. A program goes, and says why.
    pub(super) fn stays(&self) -> bool {
        let is_person = matches!(self.conduct, Conduct::Person | Conduct::StrictPerson);
        is_person && (self.can_be_asked || self.is_someones_bot())
    }

    pub(super) fn is_staying_person(&self) -> bool {
        self.stays() && !self.is_someones_bot()
    }

    /// Whether a person is at a game's placings, and goes wherever the table does next.
    fn follows_on(&self) -> bool {
        self.watches_on()
            || self.lobby.is_none() && self.gallery.wants_seat && self.is_between_games()
    }

    /// Whether this peer holds a game that is over, and so can tell what follows from it.
    pub(super) fn is_between_games(&self) -> bool {
        let is_over = |status| matches!(status, Status::Over(_));
        self.live.as_ref().is_some_and(|live| live.has_ended() && is_over(live.ledger().status()))
    }

    /// Whether the table may have begun a game that this peer would want to know of.
    pub(super) fn looks_for_later_games(&self) -> bool {
        let is_held_up = |live: &LiveGame| live.me().is_none() && live.is_short(self.now);
        let is_idle = self.lobby.is_some()
            || self.follows_on()
            || self.is_stranded()
            || self.live.as_ref().is_some_and(is_held_up);
        self.is_staying_person() && (is_idle || self.may_be_behind)
    }

    fn reaches_a_player(&self) -> bool {
        let mut signers = self.ledger().into_iter().flat_map(|game| game.genesis().signers());
        signers.any(|signer| self.connected.contains(&signer.key))
    }

    /// Takes over a lobby whose organiser has gone, once nobody before this guest has.
    pub(super) fn inherit_lobby(&mut self) {
        let Some(LobbyRole::Guest(guest)) = &self.lobby else { return };
        if let Some(plan) = self.lobby_to_inherit(guest).filter(|_| self.is_staying_person()) {
            self.take_over(plan, guest.signed);
        }
    }

    fn take_over(&mut self, mut plan: LobbyPlan, signed: Option<Hash>) {
        plan.handovers = plan.handovers.saturating_add(1);
        let mut organiser = Organiser::new(plan, None, &mut self.rng);
        organiser.signed = signed;
        self.profile.bots.retain(|bot| self.connected.contains(bot));
        self.lobby = Some(LobbyRole::Organiser(Box::new(organiser)));
    }

    fn lobby_to_inherit(&self, guest: &Guest) -> Option<LobbyPlan> {
        let Some((roster, abandoned)) = guest.roster().zip(guest.abandoned_at()) else {
            let is_due =
                self.now >= ABSENCE && self.has_settled() && !guest.watches() && !guest.witnesses();
            return self.former_lobby.as_ref().filter(|_| is_due).cloned();
        };
        let me = self.profile.key();
        // Whoever reaches nobody may be the one who has gone, and a club seats only its members.
        let is_sure = roster.closed || self.has_settled();
        let may_open = roster.terms.club.is_none() || roster.people().any(|key| key == me);
        let before = roster.people().skip(1).take_while(|&key| key != me);
        let place = before.filter(|key| self.connected.contains(key)).count() as u32;
        let is_due = self.now >= abandoned + HEIRS_TURN * (place + 1);
        (is_due && is_sure && may_open && guest.would_play()).then(|| roster.room(me).plan())
    }

    pub(super) fn on_roster(&mut self, organiser: Key, roster: Roster, out: &mut Output) {
        if organiser == self.profile.key() || !roster.is_sound(organiser) {
            return;
        }
        self.make_do_with(&roster);
        let last = self.ledger().map(|game| game.id());
        let seat_of =
            |key| self.ledger()?.genesis().players.iter().position(|it| it.key == key).map(Seat);
        let offered_by = match self.stays() {
            true => roster.members.iter().find_map(|(member, _)| seat_of(member.key)),
            false => seat_of(organiser),
        };
        let is_stale = roster.after != last
            && roster.after.is_some_and(|it| self.bygone.contains(&it))
            || self.stays() && self.lacks_last_result(&roster);
        // A program takes a rematch only from a player of its own last game.
        let is_foreign = last.is_some() && (roster.after != last || offered_by.is_none());
        if !roster.closed {
            self.note_rival_sitter(organiser, &roster.members[0].0.name, roster.lobby);
        }
        let only_looks_on = self.lobby.is_none() && (self.watches_on() || self.is_stranded());
        if is_stale || is_foreign && !self.stays() && !only_looks_on {
            return;
        }
        self.give_way_to(organiser, &roster);
        if self.lobby.is_none() && !roster.closed && (self.follows_on() || self.is_stranded()) {
            self.lobby = Some(match self.stays() {
                true => LobbyRole::Guest(Box::new(Guest::newcomer(self.gallery.wants_seat))),
                false => LobbyRole::Spectator,
            });
            if !self.stays() && roster.after != last {
                self.live = None;
                self.note_bygone(last);
            }
        }
        let (on_new_terms, stays) = (self.on_new_terms(), self.stays());
        match &mut self.lobby {
            Some(LobbyRole::Guest(guest)) => {
                let (newer_term, is_first) = (roster.terms.newer_term(), guest.roster().is_none());
                let follows = stays.then(|| guest.follows(self.now, &self.profile, &roster));
                match guest.hear(self.now, organiser, roster, on_new_terms, follows, &mut self.rng)
                {
                    Ok(()) => self.note_lobby_entered(is_first),
                    Err(why) => {
                        out.events.extend(newer_term.map(Event::NewerTerm));
                        self.turn_away(why, out);
                    }
                }
            }
            Some(LobbyRole::Spectator) => {
                let is_over =
                    self.watcher.hear(self.now, self.profile.key(), organiser, roster, out);
                if is_over && self.conduct != Conduct::Program {
                    self.turn_away(TurnedAway::OrganiserLeft, out);
                }
            }
            Some(LobbyRole::Organiser(_)) => {}
            None => self.note_offer(organiser, roster, offered_by, out),
        }
    }

    /// For a person who is back, and finds only a lobby that has missed later games. They open their
    /// own again, or else forget those games, since nobody here has their score.
    fn make_do_with(&mut self, roster: &Roster) {
        let Some(LobbyRole::Guest(guest)) = &self.lobby else { return };
        let has_nothing = guest.roster().is_none() && self.live.is_none() && self.has_settled();
        let missed = roster.after.filter(|game| self.bygone.contains(game));
        let Some(game) = missed.filter(|_| has_nothing && self.stays() && !roster.closed) else {
            return;
        };
        let is_later = |plan: &LobbyPlan| plan.after.is_some_and(|it| !self.bygone.contains(&it));
        let may_open = self.is_staying_person() && !guest.watches() && !guest.witnesses();
        match self.former_lobby.clone().filter(|plan| may_open && is_later(plan)) {
            Some(plan) => self.take_over(plan, guest.signed),
            None => self.bygone.retain(|&it| it != game),
        }
    }

    /// Whether this person watches a game whose players have all gone or moved on, so that it will
    /// never end here.
    fn is_stranded(&self) -> bool {
        let Some(live) = self.live.as_ref().filter(|live| live.me().is_none()) else {
            return false;
        };
        let is_deserted = self.may_be_behind || self.has_settled() && !self.reaches_a_player();
        self.conduct != Conduct::Program && (is_deserted || live.is_left_behind(self.now))
    }

    /// Whether rosters are of any use to this peer now.
    pub(super) fn heeds_lobbies(&self) -> bool {
        let is_playing = self.ledger().is_some_and(|game| game.status() == Status::Playing);
        !is_playing
            || self.lobby.is_some()
            || self.is_stranded()
            || self.would_set_game_aside() && self.is_staying_person()
    }

    /// An organiser becomes a guest of a lobby that outranks their own.
    fn give_way_to(&mut self, organiser: Key, roster: &Roster) {
        let Some(LobbyRole::Organiser(mine)) = &self.lobby else { return };
        let may_yield = self.stays() || mine.roster.after.is_some();
        let is_open = !(mine.roster.proposed || roster.closed || mine.has_removed(organiser));
        if may_yield && is_open && roster.outranks(&mine.roster) {
            let mut guest = Guest::returning(roster.after, mine.roster.terms.clone());
            guest.signed = mine.signed;
            self.lobby = Some(LobbyRole::Guest(Box::new(guest)));
        }
    }

    /// A game that the guest's lobby does not follow says nothing of its score or its players.
    fn note_lobby_entered(&mut self, is_first: bool) {
        let Some(after) = self.roster().map(|roster| roster.after) else { return };
        if self.live.is_some()
            && !(self.is_between_games() && self.ledger().map(|it| it.id()) == after)
        {
            let stays = self.stays();
            self.past_games.splice(..0, self.live.take_if(|_| stays));
            self.past_games.truncate(super::GAMES_KEPT);
        }
        if let Some(LobbyRole::Guest(guest)) = &self.lobby {
            // The others are to wait for a newcomer who is reading the terms.
            let is_newcomer = is_first && !guest.watches() && !guest.witnesses();
            self.gallery.wants_seat |= is_newcomer && self.is_staying_person();
        }
    }

    /// Keeps the best lobby that this player has been offered, and has not taken up.
    fn note_offer(&mut self, organiser: Key, roster: Roster, by: Option<Seat>, out: &mut Output) {
        let is_known = self.offer.as_ref().is_some_and(|(known, _)| *known == organiser);
        let is_better = self.offer.as_ref().is_none_or(|(_, known)| roster.outranks(known));
        let is_fit = match roster.after {
            Some(game) => self.ledger().is_some_and(|last| last.id() == game),
            // A first lobby would lose the score, so it needs company of its own, or all that is here.
            None => {
                roster.people().count() > 1
                    || self.awaited(&[organiser]).iter().all(|it| it.1.is_none())
            }
        };
        if roster.closed || !is_fit {
            self.offer.take_if(|_| is_known);
        } else if is_known || is_better {
            let is_first = self.offer.replace((organiser, roster)).is_none();
            out.events.extend(by.filter(|_| is_first).map(Event::RematchOffered));
        }
    }

    /// Takes word of a game that this peer has no part in. Says whether that word is worth passing on.
    pub(super) fn on_other_game(&mut self, news: GameNews, out: &mut Output) -> bool {
        let genesis = &news.founding.genesis;
        let is_seated = genesis.seat_of(self.profile.key()).is_some();
        let must_resume = is_seated && !news.is_over && !self.has_no_saved_seat;
        let (follows, wants_seat) = match &self.lobby {
            Some(LobbyRole::Spectator) => (self.is_next(genesis), false),
            None if !self.stays() => (self.is_next(genesis) && self.watches_on(), false),
            _ if must_resume || !self.is_staying_person() || !self.is_later(&news) => {
                (false, false)
            }
            None => (self.looks_for_later_games(), self.gallery.wants_seat || !self.is_spectator()),
            Some(LobbyRole::Guest(guest)) => (true, !guest.watches()),
            Some(LobbyRole::Organiser(_)) => (true, true),
        };
        let is_guest = matches!(self.lobby, Some(LobbyRole::Guest(_)));
        let is_refused = is_guest && !news.is_over && self.is_shut_out(must_resume, &news);
        if !(follows || is_refused) || news.founding.check(self.profile.signer.scheme()).is_err() {
            return false;
        } else if !follows {
            self.turn_away(if is_seated { TurnedAway::Seated } else { TurnedAway::Begun }, out);
            return true;
        }
        if let Some(LobbyRole::Organiser(organiser)) = &mut self.lobby {
            organiser.close(&self.profile, out);
        }
        self.lobby = Some(LobbyRole::Spectator);
        self.earlier = None;
        self.gallery.wants_seat = wants_seat;
        self.note_bygone(news.bygone);
        self.begin(news.founding, out)
    }

    /// Whether a game that goes on without this guest ends their visit.
    fn is_shut_out(&self, must_resume: bool, news: &GameNews) -> bool {
        match self.stays() {
            true if self.is_someones_bot() => self.is_later(news),
            true => {
                must_resume && self.live.is_none() && self.earlier.is_none() && self.is_later(news)
            }
            false => true,
        }
    }

    /// For one who only watches: whether a game is new to them, and has a player of the last.
    fn is_next(&self, game: &Genesis) -> bool {
        let has_played =
            |last: &Ledger| game.players.iter().any(|it| last.genesis().seat_of(it.key).is_some());
        self.ledger().is_none_or(has_played) && !self.bygone.contains(&game.id())
    }

    /// Whether the table has gone on to a game since the point at which this peer stands.
    fn is_later(&self, GameNews { founding, is_over, bygone, from }: &GameNews) -> bool {
        let (game, id) = (&founding.genesis, founding.genesis.id());
        let last = match (self.roster(), self.ledger(), &self.earlier) {
            (Some(roster), ..) => roster.after,
            (_, Some(last), _) => Some(last.id()),
            (.., Some(earlier)) => earlier.after,
            (None, None, None) => return !self.bygone.contains(&id),
        };
        let has_company = game.players.iter().any(|player| self.knows(player.key));
        match (last, &self.lobby) {
            _ if self.bygone.contains(&id) || last == Some(id) => false,
            (Some(last), _) => {
                game.after == Some(last) || bygone.contains(&last) || !is_over && has_company
            }
            // An old game lives on in a forgotten tab, and must not draw anyone from a new lobby.
            (None, Some(LobbyRole::Guest(guest))) => {
                !is_over
                    || guest.roster().is_none_or(|it| it.organiser() == Some(*from))
                    || has_company && guest.is_unattended(self.now)
            }
            (None, _) => has_company,
        }
    }

    /// Whether another person has sat with this peer, in its lobby or its last game.
    fn knows(&self, key: Key) -> bool {
        let has_sat = match &self.lobby {
            Some(LobbyRole::Organiser(organiser)) => organiser.people.iter().any(|it| it.0 == key),
            _ => self.roster().is_some_and(|roster| roster.place_of(key).is_some()),
        };
        key != self.profile.key() && (has_sat || self.has_played(key))
    }

    pub(super) fn note_bygone(&mut self, games: impl IntoIterator<Item = Hash>) {
        for game in games.into_iter().take(BYGONE) {
            if !self.bygone.contains(&game) {
                self.bygone.push(game);
            }
        }
        self.bygone.drain(..self.bygone.len().saturating_sub(BYGONE));
    }
}
