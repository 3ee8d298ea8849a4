//! Sitting in someone else's lobby, and deciding whether to sign.

use std::time::Duration;

use super::{HEARTBEAT, Profile, RECONNECT_TIME, REPLACED_AFTER, show, witness_place::Wish};
use crate::{
    Genesis, Hash, Key, Nonce, Output, Player, Randomness, Room, Signature, Terms, Time,
    TurnedAway,
    journal::Record,
    packet::{Presence, Roster},
};

/// The player is told when the opener has not been heard for this long.
const QUIET: Duration = Duration::from_secs(10);

/// An opener who only falls silent may be asleep, and is waited for this long.
const LONG_SILENCE: Duration = Duration::from_secs(300);

/// The wait is shorter if the opener hung up. It is also shorter if this peer has signed the open
/// proposal: its seat is then saved, and the player should hear that a game may have begun.
const SHORT_SILENCE: Duration = Duration::from_secs(20);

/// A connection that closes this soon after a roster was hung up. A sleeper's takes longer to fail.
const HANG_UP: Duration = Duration::from_secs(3);

/// A bot that has no seat this long after its owner has one was refused by that owner.
const SEATING_TIME: Duration = Duration::from_secs(5);

const WITNESS_TAKEN: &str = "Someone else is the witness.";

/// New terms cannot be accepted sooner than this, so that a key meant for the old ones does not.
const READING_TIME: Duration = Duration::from_secs(1);

/// What a guest does when the terms are not those that it last saw.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnNewTerms {
    /// A program cannot be asked, so it goes.
    Leave,
    /// A person is asked.
    Ask,
    /// Someone's bot follows, since no game can have it without its owner's signature.
    Follow,
}

#[derive(Default)]
pub(crate) struct Guest {
    /// The opener, its last roster, and when that came.
    heard: Option<(Key, Roster, Time)>,
    /// Whether the opener has hung up since its last roster.
    hung_up: bool,
    /// Until when this peer may still be reconnecting after its own sleep.
    reconnects_by: Time,
    /// Whether some roster of this visit did not list this peer as refused.
    was_unrefused: bool,
    /// For a bot, since when the rosters have shown its owner seated without it.
    left_standing: Option<Time>,
    /// This peer's own bots that the opener has refused or removed.
    refused_bots: Vec<Key>,
    /// For a rematch, the game that it must follow.
    after: Option<Hash>,
    wish: Wish,
    /// The terms last seen: at first, those of the game that a rematch follows.
    terms: Option<Terms>,
    /// The terms before those, and when they were replaced.
    replaced: Option<(Terms, Time)>,
    /// While a seated guest has yet to accept new terms, the last attempt under the old ones.
    /// Repeating it keeps the seat, and keeps the opener from proposing.
    held_attempt: Option<u32>,
    undecided: bool,
    ready: bool,
    nonce: Nonce,
    /// The signature given under this nonce. There is never a second.
    consent: Option<Signature>,
    /// The id of the last genesis signed: the only game that this peer will play.
    pub signed: Option<Hash>,
    presences: u64,
    next_presence: Time,
    shown: Option<Room>,
}

impl Guest {
    pub fn new(undecided: bool, after: Option<Hash>, signed: Option<Hash>) -> Self {
        Self { undecided, after, signed, ..Self::default() }
    }

    /// A guest who comes only to be the witness.
    pub fn witness(after: Option<Hash>) -> Self {
        Self { wish: Wish::Witness, after, ..Self::default() }
    }

    pub fn witnesses(&self) -> bool {
        self.wish != Wish::Play
    }

    /// Asks for the place of the witness instead of a seat, or says why it cannot.
    pub fn ask_to_witness(&mut self, profile: &Profile) -> Result<(), &'static str> {
        let roster = self.roster().ok_or("The table has not been found yet.")?;
        match roster.bars_witness(profile.key()) {
            Some(TurnedAway::WitnessTaken) => Err(WITNESS_TAKEN),
            Some(_) => Err("This table keeps no place for a witness."),
            None if self.witnesses() => Ok(()),
            None if self.consent.is_some() => Err("The game is starting, with you as a player."),
            None if profile.owner.is_some() || self.bots(profile).next().is_some() => {
                Err("Whoever runs a bot at this table cannot be its witness.")
            }
            None => {
                self.wish = Wish::RatherWitness;
                self.announce();
                Ok(())
            }
        }
    }

    /// A guest of the rematch that follows the game `after`, who has seen these `terms`.
    pub fn returning(undecided: bool, after: Option<Hash>, terms: Terms) -> Self {
        Self { terms: Some(terms), ..Self::new(undecided, after, None) }
    }

    /// Whether it has signed the open proposal.
    pub fn has_consented(&self) -> bool {
        self.consent.is_some()
    }

    pub fn roster(&self) -> Option<&Roster> {
        self.heard.as_ref().map(|(_, roster, _)| roster)
    }

    /// Whether another bot could sit. The opener ignores a member who names more than could.
    pub fn has_room(&self, profile: &Profile) -> bool {
        let fits = |roster: &Roster| 1 + self.bots(profile).count() < roster.capacity();
        self.roster().is_none_or(|roster| !roster.is_full() && fits(roster))
    }

    /// The bots that this peer still vouches for.
    fn bots<'a>(&'a self, profile: &'a Profile) -> impl Iterator<Item = Key> + 'a {
        profile.bots.iter().copied().filter(|bot| !self.refused_bots.contains(bot))
    }

    /// Whether this peer has signed a proposal that the opener is not known to have given up.
    pub fn may_have_begun(&self) -> bool {
        self.signed.is_some() && self.roster().is_none_or(|last| last.proposed && !last.closed)
    }

    /// Starts the wait for the opener afresh after a sleep.
    pub fn wake(&mut self, now: Time) {
        self.heard.iter_mut().for_each(|(_, _, heard_at)| *heard_at = now);
        (self.reconnects_by, self.left_standing) = (now + RECONNECT_TIME, None);
        self.announce();
    }

    pub fn disconnected(&mut self, now: Time, key: Key) {
        if let Some((opener, _, heard_at)) = self.heard {
            self.hung_up |=
                key == opener && (self.reconnects_by..heard_at + HANG_UP).contains(&now);
        }
    }

    fn longest_silence(&self) -> Duration {
        if self.hung_up || self.may_have_begun() { SHORT_SILENCE } else { LONG_SILENCE }
    }

    /// Arranges for a presence to be sent at the next step.
    pub fn announce(&mut self) {
        self.next_presence = Time::ZERO;
    }

    pub fn set_ready(&mut self, now: Time, out: &mut Output) {
        if self.undecided && self.replaced.as_ref().is_some_and(|(_, at)| now < *at + READING_TIME)
        {
            return out.reject("The terms have only just changed. Read them, and then agree.");
        }
        (self.undecided, self.ready, self.held_attempt) = (false, true, None);
        self.announce();
    }

    pub fn leave(&mut self, profile: &Profile, out: &mut Output) {
        self.publish(profile, true, out);
    }

    /// Takes a roster whose signature holds.
    pub fn hear(
        &mut self,
        now: Time,
        opener: Key,
        roster: Roster,
        on_new_terms: OnNewTerms,
        rng: &mut Randomness,
    ) -> Result<(), TurnedAway> {
        let sound = roster.is_sound(opener);
        if roster.terms.newer_term().is_some()
            && sound
            && self.heard.as_ref().is_none_or(|(known, ..)| *known == opener)
        {
            return Err(TurnedAway::Newer);
        }
        let changed = self.terms.as_ref().is_some_and(|seen| *seen != roster.terms);
        // A closed roster on other terms is meant for the first release alone.
        if !sound
            || changed && roster.closed
            || roster.terms.check(2).is_err()
            || self.after.is_some_and(|game| roster.after != Some(game))
        {
            return Ok(());
        }
        let fresh_nonce = match &self.heard {
            None => true,
            Some((key, last, _)) if (*key, last.lobby) == (opener, roster.lobby) => {
                if roster.serial <= last.serial {
                    return Ok(());
                } else if changed && roster.attempt <= last.attempt {
                    return Err(TurnedAway::Tampered);
                }
                roster.attempt != last.attempt
            }
            // An opener who was restarted has a new lobby. One that still speaks has not been.
            Some((key, _, heard_at)) if *key == opener => {
                let is_over = now >= *heard_at + REPLACED_AFTER && !self.may_have_begun();
                if !is_over || changed || roster.closed {
                    return Ok(());
                }
                true
            }
            // When two players offer a rematch at once, the lower key keeps the lobby.
            Some((key, last, _)) => {
                let rival = roster.after.is_some() && roster.after == last.after;
                if !rival || opener >= *key || self.consent.is_some() {
                    return Ok(());
                }
                true
            }
        };
        let seat_here =
            self.roster().filter(|last| last.lobby == roster.lobby).map(|last| last.attempt);
        self.held_attempt = seat_here.and(self.held_attempt);
        let follows =
            self.terms.as_ref().is_some_and(|seen| seen.differs_only_in_season(&roster.terms));
        match on_new_terms {
            _ if follows => {}
            OnNewTerms::Leave if changed => return Err(TurnedAway::Tampered),
            OnNewTerms::Ask if changed => {
                self.held_attempt = if self.undecided { self.held_attempt } else { seat_here };
                (self.undecided, self.ready) = (true, false);
            }
            _ => {}
        }
        if let Some(before) = self.terms.replace(roster.terms.clone()).filter(|_| changed) {
            self.replaced = Some((before, now));
        }
        if fresh_nonce {
            (self.nonce, self.consent) = (Nonce::random(rng), None);
            self.announce();
        }
        (self.heard, self.hung_up) = (Some((opener, roster, now)), false);
        Ok(())
    }

    /// Does what is due.
    pub fn step(
        &mut self,
        now: Time,
        profile: &Profile,
        out: &mut Output,
    ) -> Result<(), TurnedAway> {
        self.check_refusals(profile)?;
        self.check_wish(profile, out)?;
        let Some((_, roster, heard_at)) = &self.heard else { return Ok(()) };
        if roster.closed || now >= *heard_at + self.longest_silence() {
            return Err(TurnedAway::OpenerLeft);
        }
        let (undecided, opener_silent) =
            (self.undecided && !self.witnesses(), now >= *heard_at + QUIET);
        let earlier_terms = self.replaced.as_ref().map(|(terms, _)| terms.clone());
        let room = Room { undecided, opener_silent, earlier_terms, ..roster.room(profile.key()) };
        show(&mut self.shown, room, out);

        // A proposal with another nonce of this peer's is from before a restart, or a replay.
        let me = Player::new(profile.key(), profile.name.clone(), self.nonce, profile.owner);
        let is_named = match self.wish {
            Wish::Play => roster.members.iter().any(|(player, _)| *player == me),
            _ => roster.witness == Some(Player { owner: None, ..me }),
        };
        // An appointed witness has nothing at stake in a club.
        let is_cleared = || self.wish != Wish::Play || profile.gate.clears(&roster.genesis());
        if roster.proposed && !undecided && self.consent.is_none() && is_named && is_cleared() {
            let genesis = roster.genesis();
            if !is_acceptable(&genesis, profile) {
                return Err(TurnedAway::Tampered);
            }
            (self.consent, self.signed) =
                (Some(genesis.sign(&*profile.signer)), Some(genesis.id()));
            out.journal.push(Record::Proposal(genesis));
            self.announce();
        }
        if now >= self.next_presence {
            self.next_presence = now + HEARTBEAT;
            self.publish(profile, false, out);
        }
        Ok(())
    }

    /// Gives up the wish to be the witness once the roster rules it out.
    fn check_wish(&mut self, profile: &Profile, out: &mut Output) -> Result<(), TurnedAway> {
        match (self.wish, self.roster().and_then(|roster| roster.bars_witness(profile.key()))) {
            (Wish::Witness, Some(why)) => return Err(why),
            (Wish::RatherWitness, Some(_)) => {
                self.wish = Wish::Play;
                out.reject(WITNESS_TAKEN);
            }
            _ => {}
        }
        Ok(())
    }

    /// Notes which of this peer's bots have been refused, and fails if it has been itself.
    fn check_refusals(&mut self, profile: &Profile) -> Result<(), TurnedAway> {
        let Some((_, roster, heard_at)) = &self.heard else { return Ok(()) };
        for (key, _) in &roster.refused {
            if profile.bots.contains(key) && !self.refused_bots.contains(key) {
                self.refused_bots.push(*key);
            }
        }
        let me = profile.key();
        let owner = profile.owner.filter(|&owner| owner != me);
        // A person's refusal for want of room may date from an earlier visit. A bot comes only once.
        let is_news = self.was_unrefused || owner.is_some() || roster.is_full();
        match roster.refused.iter().find(|(key, _)| *key == me) {
            Some((_, true)) => return Err(TurnedAway::Removed),
            Some(_) if is_news && !self.witnesses() => return Err(TurnedAway::Full),
            Some(_) => {}
            None => self.was_unrefused = true,
        }
        let is_seated = |key| roster.place_of(key).is_some();
        let standing = owner.is_some_and(is_seated) && !is_seated(me) && !roster.proposed;
        self.left_standing = self.left_standing.or(Some(*heard_at)).filter(|_| standing);
        match self.left_standing {
            Some(since) if *heard_at >= since + SEATING_TIME => Err(TurnedAway::Full),
            _ => Ok(()),
        }
    }

    pub fn deadline(&self, now: Time) -> Option<Time> {
        let &(_, _, heard_at) = self.heard.as_ref()?;
        let silence = if now < heard_at + QUIET { QUIET } else { self.longest_silence() };
        Some(self.next_presence.min(heard_at + silence))
    }

    fn publish(&mut self, profile: &Profile, leaving: bool, out: &mut Output) {
        let witnesses = self.witnesses();
        let asks = witnesses || !self.undecided || self.held_attempt.is_some();
        let Some((_, roster, _)) = self.heard.as_ref().filter(|_| asks) else { return };
        self.presences += 1;
        let presence = Presence {
            lobby: roster.lobby,
            serial: (roster.serial, self.presences),
            name: profile.name.clone(),
            owner: profile.owner,
            bots: self.bots(profile).collect(),
            ready: self.ready || profile.owner.is_some(),
            attempt: self.held_attempt.filter(|_| !witnesses).unwrap_or(roster.attempt),
            nonce: self.nonce,
            consent: self.consent,
            leaving,
            witnesses,
        };
        out.publish(&presence.into_packet(&*profile.signer));
    }
}

/// Whether a genesis is well formed, and names this peer as the owner of its own bots only.
fn is_acceptable(genesis: &Genesis, profile: &Profile) -> bool {
    let me = profile.key();
    let mut mine =
        genesis.players.iter().filter(|player| player.owner == Some(me) && player.key != me);
    genesis.check(profile.signer.scheme()).is_ok()
        && mine.all(|bot| profile.bots.contains(&bot.key))
}
