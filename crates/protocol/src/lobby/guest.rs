//! Sitting in someone else's lobby, and deciding whether to sign.

use std::time::Duration;

use liars_dice_rules::MAX_SEATS;

use super::{HEARTBEAT, Profile, show};
use crate::{
    Genesis, Hash, Key, Nonce, Output, Player, Randomness, Room, Signature, Text, Time, TurnedAway,
    journal::Record,
    packet::{Packet, Presence, Roster, Sealed},
};

/// An opener who has not been heard for this long is gone.
const SILENCE: Duration = Duration::from_secs(20);

#[derive(Default)]
pub(crate) struct Guest {
    /// The opener, its last roster, and when that came.
    heard: Option<(Key, Roster, Time)>,
    /// For a rematch, the game that it must follow.
    after: Option<Hash>,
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

    pub fn roster(&self) -> Option<&Roster> {
        self.heard.as_ref().map(|(_, roster, _)| roster)
    }

    /// Whether another bot could sit. The opener ignores a member who names more than could.
    pub fn has_room(&self, profile: &Profile) -> bool {
        let fits = |roster: &Roster| 1 + profile.bots.len() < roster.capacity();
        self.roster().is_none_or(|roster| !roster.is_full() && fits(roster))
    }

    /// Has a presence sent at the next step.
    pub fn announce(&mut self) {
        self.next_presence = Time::ZERO;
    }

    pub fn set_ready(&mut self) {
        (self.undecided, self.ready) = (false, true);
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
        rng: &mut Randomness,
    ) -> Result<(), TurnedAway> {
        let sound = roster.place_of(opener) == Some(0)
            && roster.members.len() <= MAX_SEATS
            && roster.members.iter().all(|(player, _)| player.name.fits(Text::MAX_NAME));
        if !sound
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
                } else if roster.terms != last.terms {
                    return Err(TurnedAway::Tampered);
                }
                roster.attempt != last.attempt
            }
            // When two players offer a rematch at once, the lower key keeps the lobby.
            Some((key, last, _)) => {
                let rival = roster.after.is_some()
                    && (roster.after, &roster.terms) == (last.after, &last.terms);
                if !rival || opener >= *key || self.consent.is_some() {
                    return Ok(());
                }
                true
            }
        };
        if fresh_nonce {
            (self.nonce, self.consent) = (Nonce::random(rng), None);
            self.announce();
        }
        self.heard = Some((opener, roster, now));
        Ok(())
    }

    /// Does what is due.
    pub fn step(
        &mut self,
        now: Time,
        profile: &Profile,
        out: &mut Output,
    ) -> Result<(), TurnedAway> {
        let Some((_, roster, heard_at)) = &self.heard else { return Ok(()) };
        if roster.closed || now >= *heard_at + SILENCE {
            return Err(TurnedAway::OpenerLeft);
        }
        match roster.refused.iter().find(|(key, _)| *key == profile.key()) {
            Some((_, true)) => return Err(TurnedAway::Removed),
            // A refusal for want of room may be older than this visit.
            Some(_) if roster.is_full() => return Err(TurnedAway::Full),
            _ => {}
        }
        show(&mut self.shown, roster, profile.key(), self.undecided, out);

        // A proposal with another nonce of this peer's is from before a restart, or a replay.
        let me = Player::new(profile.key(), profile.name.clone(), self.nonce, profile.owner);
        if roster.proposed
            && self.consent.is_none()
            && roster.members.iter().any(|(player, _)| *player == me)
        {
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

    pub fn deadline(&self) -> Option<Time> {
        self.heard.as_ref().map(|&(_, _, heard_at)| self.next_presence.min(heard_at + SILENCE))
    }

    fn publish(&mut self, profile: &Profile, leaving: bool, out: &mut Output) {
        let Some((_, roster, _)) = self.heard.as_ref().filter(|_| !self.undecided) else { return };
        self.presences += 1;
        let presence = Presence {
            lobby: roster.lobby,
            serial: (roster.serial, self.presences),
            name: profile.name.clone(),
            owner: profile.owner,
            bots: profile.bots.clone(),
            ready: self.ready || profile.owner.is_some(),
            attempt: roster.attempt,
            nonce: self.nonce,
            consent: self.consent,
            leaving,
        };
        out.publish(&Packet::Presence(Sealed::new(&*profile.signer, presence)));
    }
}

/// Whether a genesis is well formed, and pins no stranger's bot on this peer.
fn is_acceptable(genesis: &Genesis, profile: &Profile) -> bool {
    let me = profile.key();
    let mut mine =
        genesis.players.iter().filter(|player| player.owner == Some(me) && player.key != me);
    genesis.check(profile.signer.scheme()).is_ok()
        && mine.all(|bot| profile.bots.contains(&bot.key))
}
