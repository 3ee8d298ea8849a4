//! Pausing the whole table, and telling it that one is still waiting.
//!
//! Nobody can stop another player's clock. A pause is a signed call, which each peer honours by
//! stopping its own clock, until the caller ends it or has used up their allowance. Gossip may be
//! lost, so every seat repeats all that it knows for as long as a pause lasts, and the pause
//! outlives its caller's connection.

use std::{collections::BTreeMap, time::Duration};

use liars_dice_language::t;
use liars_dice_rules::Seat;
use serde::{Deserialize, Serialize};

use super::Peer;
use crate::{
    Event, Hash, Output, Pause, Seats, Signature, Time,
    chat::ChatLimiter,
    journal::Entry,
    packet::{Note, Said},
    seats::MAX_SIGNERS,
    wire,
};

/// How long each player may hold the table in one game, over all their pauses.
const ALLOWANCE: Duration = Duration::from_secs(15 * 60);
/// The time between the end of a pause and the clocks' start. The caller's allowance pays for it.
const WARNING: Duration = Duration::from_secs(5);
/// How often a peer repeats that it is pausing or waiting.
const REPEAT: Duration = Duration::from_secs(3);
/// How often the count of a standing pause goes to the journal.
const SAVE: Duration = Duration::from_secs(15);

/// One seat's pauses in one game. Journals hold it, so its encoding never changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PauseAccount {
    seat: Seat,
    /// Rises with each call and each end, and is odd for a call.
    serial: u32,
    /// The seat's signature on the game and the serial.
    signature: Signature,
    /// How much of the allowance is gone, by the count of whoever keeps this account.
    used: Duration,
}

impl PauseAccount {
    fn signed_bytes(game: Hash, serial: u32) -> Vec<u8> {
        wire::labelled("pause", &(game, serial))
    }

    /// All that it says but for the time used, which each peer also counts for itself.
    pub(crate) fn stage(&self) -> (Seat, u32, bool) {
        (self.seat, self.serial, self.stands())
    }

    fn is_call(&self) -> bool {
        self.serial % 2 == 1
    }

    fn left(&self) -> Duration {
        ALLOWANCE.saturating_sub(self.used)
    }

    fn stands(&self) -> bool {
        self.is_call() && !self.left().is_zero()
    }
}

#[derive(Default)]
pub(super) struct TablePause {
    accounts: BTreeMap<Seat, PauseAccount>,
    counted_to: Time,
    /// The accounts that have changed since they were last saved, and when that was.
    unsaved: Seats,
    saved_at: Time,
    /// The pause as last worked out, with the time of its end in place of the time left.
    state: Option<Pause>,
    told: Option<Pause>,
    /// The seats that have said that their clock is stopped for every call that stands.
    stopped: Seats,
    /// Whether the table has yet to hear something that this peer knows.
    has_news: bool,
    next_repeat: Time,
    limiter: ChatLimiter,
}

impl TablePause {
    pub fn new(now: Time) -> Self {
        Self { counted_to: now, ..Self::default() }
    }

    /// The others stopped their clocks when the pause was called, and may not say so again for a while.
    pub fn restore(&mut self, account: PauseAccount) {
        self.stopped = Seat::all(MAX_SIGNERS).collect();
        self.accounts.insert(account.seat, account);
    }

    pub fn is_standing(&self) -> bool {
        self.state.is_some_and(|state| !state.ending)
    }

    pub fn deadline(&self, now: Time) -> Option<Time> {
        let timers = self.state.map(|state| state.left).into_iter().chain([self.next_repeat]);
        timers.filter(|&at| at > now).min()
    }

    /// Charges the time up to `now` to each call that stands.
    pub fn count_time(&mut self, now: Time) {
        let time = now - std::mem::replace(&mut self.counted_to, now);
        for account in self.accounts.values_mut().filter(|account| account.stands()) {
            account.used += time;
            if !account.stands() || now >= self.saved_at + SAVE {
                self.unsaved = self.unsaved.with(account.seat);
            }
        }
    }

    /// Takes a seat's newer word, whose signature holds. The count stays this peer's own.
    fn accept(&mut self, word: PauseAccount) {
        let before = self.accounts.get(&word.seat);
        let used = before.map_or(Duration::ZERO, |before| before.used);
        let has_ended_one = !word.is_call() || before.is_some_and(PauseAccount::is_call);
        let used = if has_ended_one { used + WARNING } else { used };
        if word.is_call() {
            self.stopped = Seats::default();
        }
        self.unsaved = self.unsaved.with(word.seat);
        self.has_news = true;
        self.next_repeat = Time::ZERO;
        self.accounts.insert(word.seat, PauseAccount { used, ..word });
    }

    /// Compares this peer's accounts with those that `sender` keeps.
    fn compare(&mut self, me: Option<Seat>, sender: Seat, theirs: &[PauseAccount]) {
        let mut holds_all = true;
        for mine in self.accounts.values_mut() {
            let Some(same) =
                theirs.iter().find(|it| it.seat == mine.seat && it.serial >= mine.serial)
            else {
                holds_all &= !mine.stands();
                // A spent account takes no newer word, so to repeat one would never settle anything.
                self.has_news |=
                    theirs.iter().all(|it| it.seat != mine.seat || !it.left().is_zero());
                continue;
            };
            // A caller who was asleep or away learns from the others what they have left.
            if Some(mine.seat) == me && same.left() + REPEAT < mine.left() {
                mine.used = same.used.min(ALLOWANCE);
                self.unsaved = self.unsaved.with(mine.seat);
            }
            self.has_news |= mine.seat == sender && same.stands() && !mine.stands();
            holds_all &= same.stands() || !mine.stands();
        }
        if holds_all {
            self.stopped = self.stopped.with(sender);
        }
    }

    /// Works out the pause from the calls of the `voters` that stand.
    fn follow(&mut self, now: Time, me: Option<Seat>, voters: Seats) {
        let standing = self.accounts.values().filter(|it| it.stands() && voters.contains(it.seat));
        let is_counting = |&seat: &Seat| Some(seat) != me && !self.stopped.contains(seat);
        self.state = match (standing.max_by_key(|it| (Some(it.seat) == me, it.left())), self.state)
        {
            (Some(call), _) => Some(Pause {
                by: call.seat,
                counting: voters.iter().filter(is_counting).collect(),
                ending: false,
                ended_by: None,
                left: now + call.left(),
            }),
            (None, Some(state)) if !state.ending => {
                let ended_by = Some(state.by).filter(|by| !self.accounts[by].is_call());
                Some(Pause { ending: true, ended_by, left: now + WARNING, ..state })
            }
            (None, state) => state.filter(|state| now < state.left),
        };
    }
}

impl Peer {
    /// Whether the table is paused, and every voter's clock is known to have stopped.
    pub fn is_table_paused(&self) -> bool {
        self.pause.told.is_some_and(|pause| pause.counting.is_empty())
    }

    /// Whether [`Intent::Ready`](crate::Intent::Ready) would end this player's pause of the table.
    pub fn has_pause_to_end(&self) -> bool {
        self.own_account().is_some_and(PauseAccount::stands)
    }

    fn own_account(&self) -> Option<&PauseAccount> {
        self.pause.accounts.get(&self.live.as_ref().filter(|live| live.is_playing())?.me()?)
    }

    pub(super) fn call_pause(&mut self, out: &mut Output) {
        let Some(live) = self.live.as_ref().filter(|live| live.is_playing()) else {
            return out.reject(t!("There is no game to pause."));
        };
        if live.ledger().genesis().terms.clock().is_none() {
            out.reject(t!("This table has no clock: take your time."));
        } else if !live.me().is_some_and(|me| live.ledger().current().is_voter(me)) {
            out.reject(t!("Only those who are still in the game can pause it."));
        } else if self.has_pause_to_end() {
            out.reject(t!("You have paused the table already."));
        } else if self.own_account().is_some_and(|account| account.left().is_zero()) {
            out.reject(t!("You have used all your time for pauses in this game."));
        } else {
            self.sign_next_word();
        }
    }

    /// Ends this player's own pause, if it stands.
    pub(super) fn end_pause(&mut self) {
        if self.has_pause_to_end() {
            self.sign_next_word();
        }
    }

    fn sign_next_word(&mut self) {
        let Some((game, seat)) = self.place_of(self.profile.key()) else { return };
        let serial = self.own_account().map_or(0, |account| account.serial).saturating_add(1);
        let signature = self.profile.signer.sign(&PauseAccount::signed_bytes(game, serial));
        self.pause.accept(PauseAccount { seat, serial, signature, used: Duration::ZERO });
    }

    /// Takes a note about the clocks from `seat`, and says whether it is worth forwarding.
    pub(super) fn hear_clock_note(&mut self, seat: Seat, note: Note) -> bool {
        let Some(live) = self.live.as_mut().filter(|live| live.is_playing()) else { return false };
        if !self.pause.limiter.may_hear(self.now, seat, note.nonce) {
            return false;
        }
        let Said::Pauses(accounts) = note.said else { return live.excuse_silence(self.now, seat) };
        if accounts.len() > MAX_SIGNERS {
            return false;
        }
        let (genesis, scheme) = (live.ledger().genesis(), self.profile.signer.scheme());
        for word in &accounts {
            let known = self.pause.accounts.get(&word.seat);
            if known.is_none_or(|known| word.serial > known.serial && !known.left().is_zero()) {
                let bytes = PauseAccount::signed_bytes(note.place, word.serial);
                let verifier = genesis.signer(word.seat).and_then(|signer| scheme(&signer.key));
                if !verifier.is_some_and(|verifier| verifier.verify(&bytes, &word.signature)) {
                    return false;
                }
                self.pause.accept(word.clone());
            }
        }
        self.pause.compare(live.me(), seat, &accounts);
        true
    }

    /// Does what is due about a pause. Called after every input, before the game's own step.
    pub(super) fn step_pause(&mut self, out: &mut Output) {
        let (now, pause) = (self.now, &mut self.pause);
        let Some(live) = &mut self.live else { return };
        let (round, me) = (live.ledger().current(), live.me().filter(|_| live.is_playing()));
        let has_a_say = |&seat: &Seat| round.is_voter(seat) && !round.gone().contains(seat);
        match live.is_playing() {
            true => pause.follow(now, me, Seat::all(MAX_SIGNERS).filter(has_a_say).collect()),
            false => pause.state = None,
        }
        if std::mem::replace(&mut pause.told, pause.state) != pause.state {
            out.events.push(Event::TablePause(
                pause.state.map(|state| Pause { left: state.left - now, ..state }),
            ));
        }
        live.set_table_paused(pause.state.is_some());
        if me.is_none() {
            return;
        }
        for seat in std::mem::take(&mut pause.unsaved).iter() {
            pause.saved_at = now;
            out.journal.push(Entry::Pause(pause.accounts[&seat].clone()));
        }
        let said = match pause.has_news || pause.is_standing() {
            _ if now < pause.next_repeat => return,
            true => Said::Pauses(pause.accounts.values().cloned().collect()),
            false if live.is_waiting_on_purpose(now) => Said::StillWaiting,
            false => return,
        };
        pause.has_news = false;
        pause.next_repeat = now + REPEAT;
        self.publish_note(said, out);
    }
}
