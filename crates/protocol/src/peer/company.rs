//! Who is at the table, and how sure a peer can be of that.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use super::{LobbyRole, Peer};
use crate::{
    Key, Output, Time,
    lobby::{ARRIVING_TIME, SITTING_TIME},
    packet::{Farewell, Packet, Sealed},
};

/// An outage ends a peer's connections one by one, within about this time.
const OUTAGE_SPREAD: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Company {
    /// Since when this peer has been connected to anyone but its own bots.
    in_touch_since: Option<Time>,
    /// Whether it has been at any time since the last game began.
    had_any: bool,
    /// Whether it has been restarted or cut off, so that it may not have found everyone again.
    had_a_gap: bool,
    /// Until when connections may be about to begin or end, after a sleep, a restart or a loss.
    unsettled_until: Time,
    /// The players of the last game whose connection has ended.
    lost: BTreeSet<Key>,
    /// Those who have said that they are going.
    going: BTreeSet<Key>,
    /// Those who have sat in a lobby since.
    sat: BTreeSet<Key>,
    /// Those who vanished from its placings, and so may only be asleep. Once there is a lobby, each
    /// has the end of its wait for them.
    dozing: BTreeMap<Key, Option<Time>>,
}

impl Company {
    /// After a restart. `had_any` is whether others may have been at the table before it.
    pub fn after_restart(now: Time, had_any: bool) -> Self {
        let unsettled_until = if had_any { now + ARRIVING_TIME } else { now };
        Self { had_any, had_a_gap: true, unsettled_until, ..Self::default() }
    }

    pub fn wake(&mut self, now: Time) {
        self.had_a_gap = true;
        self.unsettled_until = now + ARRIVING_TIME;
        self.in_touch_since = self.in_touch_since.map(|_| now);
    }

    pub fn begin_game(&mut self) {
        let &mut Self { in_touch_since, had_a_gap, .. } = self;
        let had_any = in_touch_since.is_some();
        *self = Self { in_touch_since, had_a_gap, had_any, ..Self::default() };
    }
}

impl Peer {
    /// Notes that the connection to `peer` has begun or ended.
    pub(super) fn note_company(&mut self, peer: Key) {
        let is_in_touch = self.connected.iter().any(|key| !self.profile.bots.contains(key));
        let has_played = self.has_played(peer);
        let may_doze = self.is_between_games() && !self.gallery.only_watches(peer);
        let company = &mut self.company;
        let is_cut_off = company.in_touch_since.is_some() && !is_in_touch;
        company.had_any |= is_in_touch;
        company.had_a_gap |= !is_in_touch;
        company.in_touch_since = company.in_touch_since.or(Some(self.now)).filter(|_| is_in_touch);
        if self.connected.contains(&peer) {
            company.lost.remove(&peer);
            company.going.remove(&peer);
            company.dozing.remove(&peer);
            return;
        }
        company.lost.extend(has_played.then_some(peer));
        if company.going.contains(&peer) {
            return;
        }
        company.unsettled_until = company.unsettled_until.max(self.now + OUTAGE_SPREAD);
        if has_played && may_doze && !company.sat.contains(&peer) {
            company.dozing.insert(peer, None);
        }
        // They were ready to play with friends, and their bots are enough to start without any.
        let may_start_alone = is_cut_off && self.stays() && !self.profile.bots.is_empty();
        if let Some(LobbyRole::Organiser(organiser)) = &mut self.lobby
            && may_start_alone
        {
            organiser.set_not_ready();
        }
    }

    pub(super) fn has_played(&self, key: Key) -> bool {
        self.ledger().is_some_and(|last| last.genesis().seat_of(key).is_some())
    }

    /// Notes who has sat in the lobby, and starts its wait for those who may be asleep.
    pub(super) fn step_company(&mut self) {
        let Some(roster) = self.roster() else { return };
        let sitting: Vec<Key> = roster.people().filter(|&key| self.has_played(key)).collect();
        self.company.sat.extend(sitting);
        for until in self.company.dozing.values_mut() {
            until.get_or_insert(self.now + SITTING_TIME);
        }
    }

    /// Whether this peer has been in touch for long enough to tell who is not at the table.
    pub(super) fn has_settled(&self) -> bool {
        self.company.in_touch_since.is_some_and(|since| self.now >= since + ARRIVING_TIME)
    }

    /// Whether a person reaches nobody at a table that had others. It may be they who have gone.
    pub(super) fn is_cut_off(&self) -> bool {
        let Company { in_touch_since, had_any, .. } = self.company;
        self.stays() && had_any && in_touch_since.is_none()
    }

    /// After a restart or an outage, the first to be reached again are not all who are here.
    fn is_finding_others(&self) -> bool {
        self.company.had_a_gap && self.company.in_touch_since.is_some() && !self.has_settled()
    }

    /// Whether connections are coming or going, so that those of the moment show nothing.
    pub(super) fn is_unsettled(&self) -> bool {
        self.is_finding_others() || self.now < self.company.unsettled_until
    }

    /// Whether someone who was at the table is still there, for all that this peer can tell.
    pub(super) fn may_be_here(&self, key: Key) -> bool {
        let is_dozing = |until: &Option<Time>| until.is_none_or(|until| self.now < until);
        let is_unsure = self.is_finding_others()
            || self.is_cut_off()
            || self.company.dozing.get(&key).is_some_and(is_dozing);
        !self.company.going.contains(&key)
            && (self.connected.contains(&key) || self.stays() && is_unsure)
    }

    /// Whether a player of the last game is known to have gone.
    pub(super) fn has_gone(&self, key: Key) -> bool {
        let Company { lost, going, .. } = &self.company;
        going.contains(&key) || lost.contains(&key) && !self.may_be_here(key)
    }

    /// What a player publishes as they leave the table, so that no rematch waits for them.
    pub fn farewell(&self) -> Output {
        let mut out = Output::default();
        if let Some(game) = self.ledger().filter(|_| self.has_played(self.profile.key())) {
            let farewell = Sealed::new(&*self.profile.signer, Farewell { game: game.id() });
            out.publish(&Packet::Farewell(farewell));
        }
        out
    }

    /// Takes a farewell whose signature holds, and says whether it is worth forwarding.
    pub(super) fn on_farewell(&mut self, key: Key, Farewell { game }: Farewell) -> bool {
        self.ledger().is_some_and(|last| last.id() == game)
            && self.has_played(key)
            && self.company.going.insert(key)
    }
}
