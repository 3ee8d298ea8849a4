//! Sitting in someone else's lobby, and deciding whether to sign.

use std::time::Duration;

use liars_dice_language::t;

use super::{
    HEARTBEAT, Profile, READING_TIME, RECONNECT_TIME, REPLACED_AFTER, show, witness_place::Wish,
};
use crate::{
    Genesis, Hash, Key, Nonce, Output, Player, Randomness, Room, Signature, Terms, Time,
    TurnedAway,
    journal::Entry,
    packet::{Packet, Presence, Roster, Sealed},
    routine::LONGEST_SILENCE,
};

/// The player is told when an organiser whose connection has closed has not been heard for this long.
const QUIET: Duration = Duration::from_secs(10);

/// An organiser who only falls silent may be asleep, and is waited for this long.
const LONG_SILENCE: Duration = Duration::from_secs(300);

/// The wait is shorter if the organiser hung up. It is also shorter if this peer has signed the open
/// proposal: its seat is then saved, and the player should hear that a game may have begun.
const SHORT_SILENCE: Duration = Duration::from_secs(20);

/// A person waits no longer than this for a silent organiser, and then carries the lobby on.
pub(crate) const ABSENCE: Duration = Duration::from_secs(60);

/// A connection that closes this soon after a roster was hung up. A sleeper's takes longer to fail.
const HANG_UP: Duration = Duration::from_secs(3);

/// A bot gives up if its owner has been at a full table for this long without it.
const SEATING_TIME: Duration = Duration::from_secs(5);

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
    /// The organiser, its last roster, and when that came.
    heard: Option<(Key, Roster, Time)>,
    /// Whether the organiser has hung up since its last roster.
    hung_up: bool,
    /// Whether its connection has closed since then, for whatever reason.
    is_cut_off: bool,
    /// Until when this peer may still be reconnecting after its own sleep.
    reconnects_by: Time,
    /// Whether some roster of this visit did not list this peer as refused.
    was_unrefused: bool,
    /// For a bot, since when the rosters have shown its owner seated without it.
    left_standing: Option<Time>,
    /// This peer's own bots that the organiser has refused or removed.
    refused_bots: Vec<Key>,
    /// For a rematch, the game that it must follow.
    after: Option<Hash>,
    wish: Wish,
    /// The terms last seen: at first, those of the game that a rematch follows.
    terms: Option<Terms>,
    /// The terms before those, and when they were replaced.
    replaced: Option<(Terms, Time)>,
    /// While a seated guest has yet to accept new terms, the last attempt under the old ones.
    /// Repeating it keeps the seat, and keeps the organiser from proposing.
    held_attempt: Option<u32>,
    /// When the witness last changed before this peer's eyes.
    witness_since: Option<Time>,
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

    /// A person who has yet to see any terms, and either would like a seat or only watches.
    pub fn newcomer(wants_seat: bool) -> Self {
        let wish = if wants_seat { Wish::Play } else { Wish::Watch };
        Self { undecided: true, wish, ..Self::default() }
    }

    /// An organiser who has closed this roster, and watches whoever carries it on.
    pub fn former_organiser(now: Time, mut roster: Roster) -> Self {
        roster.members.iter_mut().for_each(|(_, ready)| *ready = false);
        let heard = roster.organiser().map(|me| (me, roster, now));
        Self { heard, ..Self::newcomer(false) }
    }

    pub fn witnesses(&self) -> bool {
        matches!(self.wish, Wish::RatherWitness | Wish::Witness)
    }

    pub fn watches(&self) -> bool {
        self.wish == Wish::Watch
    }

    /// Whether it has agreed to play on the terms that it last saw.
    pub fn would_play(&self) -> bool {
        self.wish == Wish::Play && !self.undecided
    }

    pub fn watch(&mut self, profile: &Profile, out: &mut Output) {
        self.leave(profile, out);
        self.wish = Wish::Watch;
        self.undecided = true;
        self.ready = false;
        self.held_attempt = None;
    }

    /// Whoever has not agreed to the terms as a player is asked to.
    pub fn wish_to_play(&mut self) {
        self.wish = Wish::Play;
        self.announce();
    }

    /// Asks for the place of the witness instead of a seat, or says why it cannot.
    pub fn ask_to_witness(&mut self, profile: &Profile) -> Result<(), &'static str> {
        let roster = self.roster().ok_or(t!("The table has not been found yet."))?;
        match roster.bars_witness(profile.key()) {
            Some(TurnedAway::WitnessTaken) => Err(t!("Someone else is the witness.")),
            Some(_) => Err(t!("This table keeps no place for a witness.")),
            None if self.witnesses() => Ok(()),
            None if self.consent.is_some() => {
                Err(t!("The game is starting, with you as a player."))
            }
            None if profile.owner.is_some() || self.bots(profile).next().is_some() => {
                Err(t!("Whoever runs a bot at this table cannot be its witness."))
            }
            None => {
                self.wish = Wish::RatherWitness;
                self.announce();
                Ok(())
            }
        }
    }

    /// A guest of the rematch that follows the game `after`, who has seen these `terms`.
    pub fn returning(after: Option<Hash>, terms: Terms) -> Self {
        Self { terms: Some(terms), ..Self::new(false, after, None) }
    }

    /// Whether it has signed the open proposal.
    pub fn has_consented(&self) -> bool {
        self.consent.is_some()
    }

    pub fn roster(&self) -> Option<&Roster> {
        self.heard.as_ref().map(|(_, roster, _)| roster)
    }

    /// Whether another bot could sit. The organiser ignores a member who names more than could.
    pub fn has_room(&self, profile: &Profile) -> bool {
        let fits = |roster: &Roster| 1 + self.bots(profile).count() < roster.capacity();
        self.roster().is_none_or(|roster| !roster.is_full() && fits(roster))
    }

    /// The bots that this peer still vouches for.
    fn bots<'a>(&'a self, profile: &'a Profile) -> impl Iterator<Item = Key> + 'a {
        profile.bots.iter().copied().filter(|bot| !self.refused_bots.contains(bot))
    }

    /// Whether this peer has signed a proposal that the organiser is not known to have given up.
    pub fn may_have_begun(&self) -> bool {
        self.signed.is_some() && self.roster().is_none_or(|last| last.proposed && !last.closed)
    }

    /// Starts the wait for the organiser afresh after a sleep.
    pub fn wake(&mut self, now: Time) {
        self.heard.iter_mut().for_each(|(_, _, heard_at)| *heard_at = now);
        self.reconnects_by = now + RECONNECT_TIME;
        self.left_standing = None;
        self.announce();
    }

    /// An organiser who is back gets the time to say so.
    pub fn connected(&mut self, now: Time, key: Key) {
        if let Some((_, _, heard_at)) = self.heard.as_mut().filter(|it| it.0 == key && !it.1.closed)
        {
            *heard_at = now.saturating_sub(REPLACED_AFTER).max(*heard_at);
        }
        self.announce();
    }

    /// When a person stops waiting for the organiser.
    pub fn abandoned_at(&self) -> Option<Time> {
        let (_, roster, heard_at) = self.heard.as_ref()?;
        Some(match roster.closed {
            true => *heard_at,
            false if self.hung_up && !self.may_have_begun() => *heard_at + SHORT_SILENCE,
            false => *heard_at + ABSENCE,
        })
    }

    /// Whether the organiser has gone, or seems to have.
    pub fn is_unattended(&self, now: Time) -> bool {
        let is_abandoned = self.abandoned_at().is_some_and(|at| at <= now);
        is_abandoned || self.is_cut_off && !self.may_have_begun()
    }

    /// Whether a guest who stays at the table would move to `rival`, if that is another's lobby.
    pub fn follows(&self, now: Time, profile: &Profile, rival: &Roster) -> bool {
        let seats_owner = |it: &Roster| profile.owner.and_then(|key| it.place_of(key)).is_some();
        let Some(own) = self.roster() else { return !rival.closed };
        let is_better = rival.outranks(own) || seats_owner(rival) && !seats_owner(own);
        // A guest who has signed stays, since the proposal may yet become a game.
        !rival.closed && (is_better && !self.may_have_begun() || self.is_unattended(now))
    }

    pub fn disconnected(&mut self, now: Time, key: Key) {
        if let Some((organiser, _, heard_at)) = self.heard {
            self.is_cut_off |= key == organiser;
            self.hung_up |=
                key == organiser && (self.reconnects_by..heard_at + HANG_UP).contains(&now);
        }
    }

    fn quiet_time(&self) -> Duration {
        if self.is_cut_off || self.may_have_begun() { QUIET } else { LONGEST_SILENCE }
    }

    fn longest_silence(&self) -> Duration {
        if self.hung_up || self.may_have_begun() { SHORT_SILENCE } else { LONG_SILENCE }
    }

    /// Arranges for a presence to be sent at the next step.
    pub fn announce(&mut self) {
        self.next_presence = Time::ZERO;
    }

    pub fn set_ready(&mut self, now: Time, profile: &mut Profile, out: &mut Output) {
        if self.watches() {
            return out.reject(t!("You are only watching. Take a seat first."));
        }
        if self.undecided && self.replaced.as_ref().is_some_and(|(_, at)| now < *at + READING_TIME)
        {
            return out.reject(t!("The terms have only just changed. Read them, and then agree."));
        }
        profile.witness.accept(now, self.shown.as_ref(), self.witness_since);
        self.undecided = false;
        self.ready = true;
        self.held_attempt = None;
        self.announce();
    }

    pub fn leave(&mut self, profile: &Profile, out: &mut Output) {
        self.publish(profile, true, out);
    }

    /// Takes a sound roster. For a guest who stays at the table, `follows` is what
    /// [`follows`](Self::follows) says of it.
    pub fn hear(
        &mut self,
        now: Time,
        organiser: Key,
        roster: Roster,
        on_new_terms: OnNewTerms,
        follows: Option<bool>,
        rng: &mut Randomness,
    ) -> Result<(), TurnedAway> {
        if roster.terms.newer_term().is_some()
            && self.heard.as_ref().is_none_or(|(known, ..)| *known == organiser)
        {
            return Err(TurnedAway::Newer);
        }
        let changed = self.terms.as_ref().is_some_and(|seen| *seen != roster.terms);
        let is_elsewhere = self.after.is_some_and(|game| roster.after != Some(game));
        if roster.terms.check(2).is_err() || is_elsewhere && follows.is_none() {
            return Ok(());
        }
        let fresh_nonce = match &self.heard {
            None if follows == Some(false) => return Ok(()),
            None => true,
            Some((key, last, _)) if (*key, last.lobby) == (organiser, roster.lobby) => {
                if roster.serial <= last.serial {
                    return Ok(());
                } else if changed && roster.attempt <= last.attempt {
                    return Err(TurnedAway::Tampered);
                }
                roster.attempt != last.attempt
            }
            Some(_) if follows == Some(true) => true,
            // An organiser who was restarted has a new lobby. One that still speaks has not been.
            Some((key, _, heard_at)) if *key == organiser => {
                // A person need not go and resume, since they can still join a game that they signed.
                let is_free = follows.is_some() || !self.may_have_begun();
                let is_over = now >= *heard_at + REPLACED_AFTER && is_free;
                if !is_over || changed && follows.is_none() || roster.closed {
                    return Ok(());
                }
                true
            }
            // When two players offer a rematch at once, the lower key keeps the lobby.
            Some((_, last, _)) => {
                let wins = last.after.is_some() && roster.outranks(last);
                if !wins || self.consent.is_some() || follows.is_some() {
                    return Ok(());
                }
                true
            }
        };
        let seat_here =
            self.roster().filter(|last| last.lobby == roster.lobby).map(|last| last.attempt);
        self.held_attempt = seat_here.and(self.held_attempt);
        let is_next_season =
            self.terms.as_ref().is_some_and(|seen| seen.differs_only_in_season(&roster.terms));
        match on_new_terms {
            _ if is_next_season => {}
            OnNewTerms::Leave if changed => return Err(TurnedAway::Tampered),
            OnNewTerms::Ask if changed => {
                self.held_attempt = if self.undecided { self.held_attempt } else { seat_here };
                self.undecided = true;
                self.ready = false;
            }
            _ => {}
        }
        if let Some(before) = self.terms.replace(roster.terms.clone()).filter(|_| changed) {
            self.replaced = Some((before, now));
        }
        let witness = |roster: &Roster| roster.witness.as_ref().map(|witness| witness.key);
        if self.roster().is_some_and(|last| witness(last) != witness(&roster)) {
            self.witness_since = Some(now);
        }
        if fresh_nonce {
            self.nonce = Nonce::random(rng);
            self.consent = None;
            self.announce();
        }
        self.heard = Some((organiser, roster, now));
        (self.hung_up, self.is_cut_off) = (false, false);
        Ok(())
    }

    /// Does what is due.
    pub fn step(
        &mut self,
        now: Time,
        profile: &Profile,
        stays: bool,
        out: &mut Output,
    ) -> Result<(), TurnedAway> {
        match self.check_refusals(profile) {
            // A person looks on, and has the first seat that comes free.
            Err(TurnedAway::Full) if stays && profile.owner.is_none() => {}
            other => other?,
        }
        self.check_wish(profile, out)?;
        let Some((_, roster, heard_at)) = &self.heard else { return Ok(()) };
        if !stays && (roster.closed || now >= *heard_at + self.longest_silence()) {
            return Err(TurnedAway::OrganiserLeft);
        }
        let undecided = self.undecided && self.wish == Wish::Play;
        let organiser_silent = roster.closed || now >= *heard_at + self.quiet_time();
        let earlier_terms = self.replaced.as_ref().map(|(terms, _)| terms.clone());
        let mut room =
            Room { undecided, organiser_silent, earlier_terms, ..roster.room(profile.key()) };
        room.watching = self.watches();
        room.me = room.me.filter(|_| !room.watching);
        room.witnessing &= self.witnesses();
        show(&mut self.shown, room, out);

        // A proposal with another nonce of this peer's is from before a restart, or a replay.
        let me = Player::new(profile.key(), profile.name.clone(), self.nonce, profile.owner);
        let is_named = match self.wish {
            Wish::Play => roster.members.iter().any(|(player, _)| *player == me),
            Wish::Watch => false,
            _ => roster.witness == Some(Player { owner: None, ..me }),
        };
        // An appointed witness has nothing at stake in a club, and need not accept itself.
        let is_cleared = || {
            self.wish != Wish::Play
                || profile.witness.allows(roster.witness.as_ref())
                    && profile.gate.clears(&roster.genesis())
        };
        let is_open = roster.proposed && !roster.closed;
        if is_open && !undecided && self.consent.is_none() && is_named && is_cleared() {
            let genesis = roster.genesis();
            if !is_acceptable(&genesis, profile) {
                return Err(TurnedAway::Tampered);
            }
            self.consent = Some(genesis.sign(&*profile.signer));
            self.signed = Some(genesis.id());
            out.journal.push(Entry::Proposal(genesis));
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
                out.reject(t!("Someone else is the witness."));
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
        // While there is room, the organiser may only have missed its messages.
        let patience = if roster.is_full() { SEATING_TIME } else { LONGEST_SILENCE };
        match self.left_standing {
            Some(since) if *heard_at >= since + patience => Err(TurnedAway::Full),
            _ => Ok(()),
        }
    }

    pub fn deadline(&self, now: Time) -> Option<Time> {
        let &(_, _, heard_at) = self.heard.as_ref()?;
        let quiet = self.quiet_time();
        let silence = if now < heard_at + quiet { quiet } else { self.longest_silence() };
        let end = Some(heard_at + silence).filter(|&end| end > now);
        Some(end.map_or(self.next_presence, |end| end.min(self.next_presence)))
    }

    fn publish(&mut self, profile: &Profile, leaving: bool, out: &mut Output) {
        let witnesses = self.witnesses();
        let asks = witnesses || !self.undecided || self.held_attempt.is_some() || leaving;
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
            witness: profile.witness,
        };
        out.publish(&Packet::Presence(Sealed::new(&*profile.signer, presence)));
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
