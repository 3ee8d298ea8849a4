//! One game after another: the score, whom a rematch waits for, and changes of terms and names.

use liars_dice_language::t;

use super::{LobbyRole, Peer};
use crate::{
    Conduct, Event, Key, LobbyPlan, Output, Room, Score, Standing, Status, Terms, Text,
    lobby::{OnNewTerms, Organiser},
    packet::Roster,
};

impl Peer {
    /// Keeps a person's lobby from starting on a readiness that was meant for fewer than are here.
    pub(super) fn hold_for_newcomers(&mut self) {
        let Some(LobbyRole::Organiser(organiser)) = self.lobby.as_ref().filter(|_| self.stays())
        else {
            return;
        };
        let guests = organiser.guests();
        let awaited: Vec<Key> = self.awaited(&guests).into_iter().map(|(key, _)| key).collect();
        let is_known = |key: Key| {
            [&guests, &awaited, &self.profile.bots].iter().any(|keys| keys.contains(&key))
                || organiser.roster.has_witness(key)
                || self.gallery.only_watches(key)
                || self.has_played(key)
        };
        let strangers: Vec<Key> =
            self.connected.iter().copied().filter(|&k| !is_known(k)).collect();
        let is_unsure = self.is_unsettled();
        if let Some(LobbyRole::Organiser(organiser)) = &mut self.lobby {
            organiser.hold.follow(self.now, &awaited, &strangers, is_unsure);
        }
    }

    /// The roster of the lobby that this peer is in, or looks on at.
    pub(super) fn roster(&self) -> Option<&Roster> {
        match self.lobby.as_ref()? {
            LobbyRole::Organiser(organiser) => Some(&organiser.roster),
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

    /// The wins with which a rematch on `terms` must start, if this peer saw the last game end.
    fn standings_for(&self, terms: &Terms) -> Option<Vec<Standing>> {
        let last = self.ledger()?;
        let Status::Over(winner) = last.status() else { return None };
        Some(Score::after(last.genesis(), winner).carried_into(terms.best_of).standings)
    }

    /// Whether a lobby's score leaves out the last game, which its organiser took to be unfinished.
    pub(super) fn lacks_last_result(&self, roster: &Roster) -> bool {
        self.ledger().is_some_and(|last| roster.passes_over(last))
            && self.standings_for(&roster.terms).is_some_and(|due| due != roster.standings)
    }

    /// Whether this guest is about to sign for a score that does not follow from the last game. A
    /// newcomer cannot tell, but no game starts without the signatures of those who can.
    pub(super) fn is_offered_a_false_score(&self) -> bool {
        let Some(LobbyRole::Guest(guest)) = &self.lobby else { return false };
        let proposal = guest.roster().filter(|roster| roster.proposed && !guest.has_consented());
        proposal.is_some_and(|roster| {
            self.standings_for(&roster.terms).is_some_and(|due| due != roster.standings)
        })
    }

    /// Whom a lobby waits for beside the `seated`: everyone from the last game or from this lobby
    /// who is still here and wants a seat, and the latecomers. Each comes with their name, unless
    /// they are someone's bot.
    pub(super) fn awaited(&self, seated: &[Key]) -> Vec<(Key, Option<Text>)> {
        let is_here = |key: Key| self.may_be_here(key);
        let players = self.ledger().into_iter().flat_map(|last| &last.genesis().players);
        let players = players.filter(|it| !self.gallery.only_watches(it.owner.unwrap_or(it.key)));
        let players = players.filter(|it| match it.owner {
            Some(owner) => self.connected.contains(&it.key) && !self.has_gone(owner),
            None => is_here(it.key),
        });
        let players = players.map(|it| {
            (it.key, it.owner.is_none_or(|owner| owner == it.key).then(|| it.name.clone()))
        });
        let late = self.gallery.latecomers().map(|it| (it.key, it.name.clone()));
        let earlier = match &self.lobby {
            Some(LobbyRole::Organiser(organiser)) => &organiser.people[..],
            _ => &[],
        };
        let earlier = earlier.iter().filter(|it| is_here(it.0) && !self.gallery.only_watches(it.0));
        let mut awaited: Vec<(Key, Option<Text>)> = Vec::new();
        for (key, name) in players.chain(late.chain(earlier.cloned()).map(|it| (it.0, Some(it.1))))
        {
            let is_listed = seated.contains(&key) || awaited.iter().any(|it| it.0 == key);
            let is_witness = self.roster().is_some_and(|roster| roster.has_witness(key));
            if !is_listed && !is_witness && key != self.profile.key() {
                awaited.push((key, name));
            }
        }
        awaited
    }

    /// For the organiser of a rematch, sets its score, and the number of players at which it starts.
    pub(super) fn prepare_rematch(&mut self) {
        let Some(LobbyRole::Organiser(organiser)) =
            self.lobby.as_ref().filter(|_| self.live.is_some())
        else {
            return;
        };
        let guests = organiser.guests();
        // Whoever reaches nobody cannot know that the table is complete.
        let seats = 1 + guests.len() + self.awaited(&guests).len().max(self.is_cut_off().into());
        let standings = self.standings_for(&organiser.roster.terms);
        if let Some(LobbyRole::Organiser(organiser)) = &mut self.lobby {
            if let Some(standings) = standings.filter(|_| !organiser.roster.proposed) {
                organiser.roster.standings = standings;
            }
            organiser.roster.seats =
                Some(seats.clamp(2, organiser.roster.terms.rules.set.max_seats()));
        }
    }

    fn complete(&self, mut room: Room) -> Room {
        let mut seated: Vec<Key> = room.members.iter().map(|member| member.key).collect();
        seated.push(self.profile.key());
        room.missing = self.awaited(&seated).into_iter().filter_map(|(_, name)| name).collect();
        let players = self.ledger().into_iter().flat_map(|last| &last.genesis().players);
        let has_gone = |key| !seated.contains(&key) && self.has_gone(key);
        let gone = players.filter(|player| player.owner.is_none() && has_gone(player.key));
        room.gone = gone.map(|player| player.name.clone()).collect();
        room.may_change_place = self.stays();
        room
    }

    /// Adds what this peer knows of the evening to the events that are about to go out.
    pub(super) fn step_evening(&mut self, out: &mut Output) {
        let may_move_on = self.stays() && !self.is_appointed_witness();
        out.events.retain(|event| may_move_on || !matches!(event, Event::Stuck(_)));
        for event in &mut out.events {
            match event {
                Event::Start(seating) if seating.me.is_none() => {
                    seating.late = self.gallery.wants_seat;
                    seating.may_sit = self.stays();
                }
                Event::Lobby(room) if self.lobby.is_some() => {
                    *room = self.complete(room.clone());
                    self.shown_room = Some(room.clone());
                }
                _ => {}
            }
        }
        if let Some(shown) = self.shown_room.take().filter(|_| self.lobby.is_some()) {
            let room = self.complete(shown.clone());
            out.events.extend((room != shown).then(|| Event::Lobby(room.clone())));
            self.shown_room = Some(room);
        }
    }

    pub(super) fn change_terms(&mut self, terms: Terms, out: &mut Output) {
        let ended = self.live.as_ref().filter(|live| live.me().is_some() && live.has_ended());
        let ended = ended.filter(|_| !self.is_appointed_witness());
        let last =
            ended.map(|live| live.ledger()).filter(|it| matches!(it.status(), Status::Over(_)));
        let changed = match (&mut self.lobby, last) {
            (Some(LobbyRole::Organiser(organiser)), _) => {
                organiser.change_terms(terms, &mut self.rng)
            }
            (None, Some(last)) if self.offer.is_none() => {
                let players = last.genesis().players.iter();
                let here = 1 + players.filter(|it| self.connected.contains(&it.key)).count();
                terms.check(here.max(2)).map(|()| {
                    self.profile.bots.retain(|bot| self.connected.contains(bot));
                    let plan = LobbyPlan::new(terms, Some(last.id()));
                    let organiser = Organiser::new(plan, None, &mut self.rng);
                    self.lobby = Some(LobbyRole::Organiser(Box::new(organiser)));
                })
            }
            _ => {
                return out
                    .reject(t!("Only whoever opens a lobby or a rematch can change its terms."));
            }
        };
        if let Err(why) = changed {
            out.reject(t!("The terms stay as they were: {why}.", why));
        }
    }

    pub(super) fn rename(&mut self, name: Text, out: &mut Output) {
        let is_spectator = self.is_spectator();
        match &mut self.lobby {
            _ if !name.fits(Text::MAX_NAME) => {
                return out.reject(t!("That name is empty or too long."));
            }
            Some(LobbyRole::Guest(guest)) if guest.has_consented() => {
                return out
                    .reject(t!("The game is starting, under the name that you have signed."));
            }
            Some(LobbyRole::Guest(guest)) => guest.announce(),
            None if !is_spectator => {
                return out.reject(t!("A name can only be changed in a lobby."));
            }
            _ => {}
        }
        self.profile.name = name;
        self.gallery.wave_soon(self.now);
    }
}
