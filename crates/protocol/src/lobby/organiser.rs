//! The organiser's side of a lobby: it seats the guests, and proposes the genesis.

use std::time::Duration;

use super::{HEARTBEAT, LobbyPlan, Profile, RECONNECT_TIME, hold::Hold, show};
use crate::{
    BadGenesis, Founding, Hash, Key, Nonce, Output, Player, Randomness, Room, Terms, Text, Time,
    packet::{Packet, Presence, Roster, Sealed},
    routine::LONGEST_SILENCE,
};

/// A member whose connection has closed is gone unless it is heard within this time.
const SILENCE_DISCONNECTED: Duration = Duration::from_millis(1500);

/// How long the members have to sign a proposal.
const SIGNING_TIME: Duration = Duration::from_secs(6);

/// How many refused keys a roster lists, and how many removed ones the organiser remembers.
const REFUSED: usize = 16;
const REMOVED: usize = 256;

/// How many of the people who have sat in a lobby are remembered.
const REMEMBERED: usize = 32;

struct SeatedGuest {
    key: Key,
    presence: Presence,
    expires: Time,
}

pub(crate) struct Organiser {
    pub roster: Roster,
    /// Everyone but the organiser, in the order in which they came.
    seated: Vec<SeatedGuest>,
    /// The people who have sat here, or in the lobby that this one carries on.
    pub people: Vec<(Key, Text)>,
    /// What this peer last signed as a guest of that lobby, which may yet prove to be a game.
    pub signed: Option<Hash>,
    pub hold: Hold,
    removed: Vec<Key>,
    nonce: Nonce,
    ready: bool,
    /// When the witness last changed.
    witness_since: Option<Time>,
    proposed_at: Time,
    /// The terms before these, and the first attempt under these.
    replaced: Option<(Terms, u32)>,
    /// Until when the members may still be reconnecting after this peer's sleep.
    reconnects_by: Time,
    next_roster: Time,
    shown: Option<Room>,
}

impl Organiser {
    pub fn new(plan: LobbyPlan, seats: Option<usize>, rng: &mut Randomness) -> Self {
        let LobbyPlan { terms, after, standings, handovers, people } = plan;
        let roster = Roster {
            lobby: Hash(Nonce::random(rng).0),
            serial: 0,
            after,
            handovers,
            standings,
            terms,
            seats,
            members: Vec::new(),
            refused: Vec::new(),
            attempt: 0,
            proposed: false,
            closed: false,
            witness: None,
            yet_to_accept: Vec::new(),
            club_entry: None,
        };
        Self {
            roster,
            seated: Vec::new(),
            people,
            signed: None,
            hold: Hold::default(),
            removed: Vec::new(),
            nonce: Nonce::random(rng),
            ready: false,
            witness_since: None,
            proposed_at: Time::ZERO,
            replaced: None,
            reconnects_by: Time::ZERO,
            next_roster: Time::ZERO,
            shown: None,
        }
    }

    /// Arranges for the roster to be sent at the next step.
    pub fn announce(&mut self) {
        self.next_roster = Time::ZERO;
    }

    pub fn set_ready(&mut self, now: Time, profile: &mut Profile) {
        profile.witness.accept(now, self.shown.as_ref(), self.witness_since);
        self.ready = true;
        self.hold.waive();
    }

    /// A proposal that has gone out stands.
    pub fn set_not_ready(&mut self) {
        self.ready = false;
    }

    /// The keys of everyone but the organiser who has a seat.
    pub fn guests(&self) -> Vec<Key> {
        self.players().map(|seated| seated.key).collect()
    }

    /// Gives up any proposal, and asks everyone to agree to `terms`.
    pub fn change_terms(&mut self, terms: Terms, rng: &mut Randomness) -> Result<(), BadGenesis> {
        let promised = self.roster.seats.filter(|_| self.roster.after.is_none());
        terms.check(promised.unwrap_or(2).max(1 + self.players().count()))?;
        if terms == self.roster.terms {
            return Ok(());
        }
        if terms.best_of != self.roster.terms.best_of {
            self.roster.standings.clear();
        }
        self.roster.attempt += 1;
        let before = std::mem::replace(&mut self.roster.terms, terms);
        self.replaced = Some((before, self.roster.attempt));
        self.roster.proposed = false;
        self.ready = false;
        self.nonce = Nonce::random(rng);
        self.announce();
        Ok(())
    }

    pub fn close(&mut self, profile: &Profile, out: &mut Output) {
        self.roster.closed = true;
        self.publish(profile, out);
    }

    /// Gives the members time to reconnect after a sleep, and to sign if there is a proposal.
    pub fn wake(&mut self, now: Time) {
        self.reconnects_by = now + RECONNECT_TIME;
        self.proposed_at = now;
        self.seated.iter_mut().for_each(|seated| seated.expires = self.reconnects_by);
        self.announce();
    }

    pub fn disconnected(&mut self, now: Time, key: Key) {
        let gone_at = self.reconnects_by.max(now + SILENCE_DISCONNECTED);
        for seated in self.seated.iter_mut().filter(|seated| seated.key == key) {
            seated.expires = seated.expires.min(gone_at);
        }
    }

    pub fn remove(&mut self, key: Key) {
        self.removed.truncate(REMOVED - 1);
        self.removed.insert(0, key);
        self.people.retain(|(known, _)| *known != key);
        self.seated.retain(|seated| seated.key != key);
        self.refuse(key, true);
    }

    pub fn has_removed(&self, key: Key) -> bool {
        self.removed.contains(&key)
    }

    pub fn refuse(&mut self, key: Key, removed: bool) {
        if !self.roster.refused.contains(&(key, removed)) {
            self.roster.refused.truncate(REFUSED - 1);
            self.roster.refused.insert(0, (key, removed));
            self.announce();
        }
    }

    pub fn has_room(&self, profile: &Profile) -> bool {
        1 + self.players().count() + self.missing_bots(profile).count() < self.roster.capacity()
    }

    fn players(&self) -> impl Iterator<Item = &SeatedGuest> {
        self.seated.iter().filter(|seated| !seated.presence.witnesses)
    }

    fn witness(&self) -> Option<&SeatedGuest> {
        self.seated.iter().find(|seated| seated.presence.witnesses)
    }

    /// Takes a presence whose signature holds.
    pub fn hear(&mut self, now: Time, profile: &Profile, key: Key, presence: Presence) {
        let fits =
            presence.name.fits(Text::MAX_NAME) && presence.bots.len() < self.roster.capacity();
        if presence.lobby != self.roster.lobby || key == profile.key() || !fits {
            return;
        }
        let is_open = self.roster.terms.witness_seat && self.witness().is_none_or(|w| w.key == key);
        let has_bots = presence.owner.is_some() || !presence.bots.is_empty();
        if presence.witnesses && (!is_open || has_bots) {
            // The roster already shows a place that is not open.
            return;
        }
        if self.roster.terms.club.is_some() && !presence.witnesses && !profile.gate.seats(key) {
            // They are not refused, since they may yet be tied to a member.
            return self.seated.retain(|known| known.key != key);
        }
        // Whoever moves between a seat and the place of the witness comes as a newcomer.
        self.seated.retain(|known| {
            let moves = known.presence.witnesses != presence.witnesses;
            !(known.key == key && moves && presence.serial > known.presence.serial)
        });
        let seated = SeatedGuest { key, presence, expires: now + LONGEST_SILENCE };
        if let Some(known) = self.seated.iter_mut().find(|known| known.key == key) {
            if seated.presence.serial > known.presence.serial {
                *known = seated;
            }
        } else if self.removed.contains(&key) {
            self.refuse(key, true);
        } else if !seated.presence.leaving {
            if !seated.presence.witnesses && !self.has_room(profile) && !profile.bots.contains(&key)
            {
                self.refuse(key, false);
            } else if !self.roster.proposed {
                self.roster.refused.retain(|&(refused, _)| refused != key);
                self.people.retain(|(known, _)| *known != key);
                if seated.presence.owner.is_none() && !seated.presence.witnesses {
                    self.people.truncate(REMEMBERED - 1);
                    self.people.insert(0, (key, seated.presence.name.clone()));
                }
                self.seated.push(seated);
            }
        }
    }

    /// The organiser's own bots that have yet to arrive. Their seats are kept for them.
    fn missing_bots<'a>(&'a self, profile: &'a Profile) -> impl Iterator<Item = Key> + 'a {
        let here =
            |bot: &Key| self.removed.contains(bot) || self.seated.iter().any(|s| s.key == *bot);
        profile.bots.iter().copied().filter(move |bot| !here(bot))
    }

    /// Does what is due, and returns the founding once everyone has signed.
    pub fn step(
        &mut self,
        now: Time,
        profile: &Profile,
        rng: &mut Randomness,
        out: &mut Output,
    ) -> Option<Founding> {
        self.sweep(now, profile);
        let mut members = self.members(profile);
        let witness = self.witness().map(|SeatedGuest { key, presence, .. }| {
            Player::new(*key, presence.name.clone(), presence.nonce, None)
        });
        if self.roster.proposed {
            let unchanged = witness == self.roster.witness
                && members.iter().map(|m| &m.0).eq(self.roster.members.iter().map(|m| &m.0));
            let stands = unchanged && !self.is_held(now);
            if let Some(founding) = self.found(profile).filter(|_| stands) {
                return Some(founding);
            }
            if !stands || now >= self.proposed_at + SIGNING_TIME {
                self.roster.proposed = false;
                self.roster.attempt += 1;
                self.nonce = Nonce::random(rng);
                members = self.members(profile);
            }
        }
        if witness.as_ref().map(|it| it.key) != self.roster.witness.as_ref().map(|it| it.key) {
            self.witness_since = Some(now);
        }
        let choices = self.players().map(|seated| (seated.key, seated.presence.witness));
        let choices = choices.chain([(profile.key(), profile.witness)]);
        let yet_to_accept = choices.filter(|(_, choice)| !choice.allows(witness.as_ref()));
        let yet_to_accept: Vec<Key> = yet_to_accept.map(|(key, _)| key).collect();
        let Roster { members: listed, witness: named, yet_to_accept: awaited, .. } = &self.roster;
        if (listed, named, awaited) != (&members, &witness, &yet_to_accept) {
            self.roster.yet_to_accept = yet_to_accept;
            self.roster.members = members;
            self.roster.witness = witness;
            self.announce();
        }
        if !self.roster.proposed && self.may_start(now, profile) {
            self.roster.club_entry = profile.gate.entry_for(&self.roster.genesis()).cloned();
            self.roster.proposed = true;
            self.proposed_at = now;
            self.announce();
        }
        if now >= self.next_roster {
            self.next_roster = now + HEARTBEAT;
            self.publish(profile, out);
        }
        let earlier_terms = self.replaced.as_ref().map(|(terms, _)| terms.clone());
        show(&mut self.shown, Room { earlier_terms, ..self.roster.room(profile.key()) }, out);
        None
    }

    pub fn deadline(&self) -> Time {
        self.seated.iter().map(|seated| seated.expires).fold(self.next_roster, Time::min)
    }

    /// Unseats whoever has gone, and any bot whose owner does not vouch for it.
    fn sweep(&mut self, now: Time, profile: &Profile) {
        self.seated.retain(|seated| now < seated.expires && !seated.presence.leaving);
        // New terms may keep no place for a witness.
        let keeps_place = self.roster.terms.witness_seat;
        self.seated.retain(|seated| keeps_place || !seated.presence.witnesses);
        let people =
            self.seated.iter().filter(|s| s.presence.owner.is_none_or(|owner| owner == s.key));
        let vouched: Vec<(Key, Key)> = (people.map(|seated| (seated.key, &seated.presence.bots)))
            .chain([(profile.key(), &profile.bots)])
            .flat_map(|(owner, bots)| bots.iter().map(move |&bot| (owner, bot)))
            .collect();
        self.seated.retain(|seated| {
            seated
                .presence
                .owner
                .is_none_or(|owner| owner == seated.key || vouched.contains(&(owner, seated.key)))
        });
    }

    fn members(&self, profile: &Profile) -> Vec<(Player, bool)> {
        let me = Player::new(profile.key(), profile.name.clone(), self.nonce, profile.owner);
        let since = self.replaced.as_ref().map_or(0, |&(_, attempt)| attempt);
        let others = self.players().map(|SeatedGuest { key, presence, .. }| {
            (
                Player::new(*key, presence.name.clone(), presence.nonce, presence.owner),
                presence.ready && presence.attempt >= since,
            )
        });
        std::iter::once((me, self.ready || profile.owner.is_some())).chain(others).collect()
    }

    fn is_held(&self, now: Time) -> bool {
        self.hold.is_on(now) && !self.roster.is_full()
    }

    fn may_start(&self, now: Time, profile: &Profile) -> bool {
        let Roster { members, seats, after, attempt, .. } = &self.roster;
        let filled = seats.is_some_and(|seats| members.len() >= seats);
        let agreed =
            (seats.is_none() || after.is_some()) && members.iter().all(|(_, ready)| *ready);
        let fresh = self.seated.iter().all(|seated| seated.presence.attempt == *attempt);
        members.len() >= 2
            && (filled || agreed)
            && !self.is_held(now)
            && fresh
            && self.roster.terms.witness_seat == self.roster.witness.is_some()
            && self.roster.yet_to_accept.is_empty()
            && self.missing_bots(profile).next().is_none()
            && (self.roster.terms.club.is_none()
                || profile.gate.entry_for(&self.roster.genesis()).is_some())
    }

    fn found(&self, profile: &Profile) -> Option<Founding> {
        let consents: Option<Vec<_>> =
            self.players().chain(self.witness()).map(|seated| seated.presence.consent).collect();
        let (mut signatures, genesis) = (consents?, self.roster.genesis());
        signatures.insert(0, genesis.sign(&*profile.signer));
        Some(Founding::new(genesis, signatures))
            .filter(|f| f.check(profile.signer.scheme()).is_ok())
    }

    fn publish(&mut self, profile: &Profile, out: &mut Output) {
        self.roster.serial += 1;
        out.publish(&Packet::Roster(Sealed::new(&*profile.signer, self.roster.clone())));
    }
}
