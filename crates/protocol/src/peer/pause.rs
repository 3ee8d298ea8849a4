//! Pausing the whole table, and telling it that one is still waiting.
//!
//! Nobody can stop another player's clock. A pause is a signed call, which each peer honours by
//! stopping its own clock and saying so. Gossip may be lost, so every seat repeats the call and its
//! own answer for as long as the pause lasts, and the pause outlives its caller's connection.

use std::{collections::VecDeque, time::Duration};

use liars_dice_rules::Seat;

use super::Peer;
use crate::{
    Event, Nonce, Output, Pause, Seats, Step, Time,
    chat::ChatLimiter,
    packet::{Note, Packet, Said, Sealed},
};

/// A pause that nobody ends runs out after this long.
const LONGEST: Duration = Duration::from_secs(15 * 60);
/// The time between the end of a pause and the clocks' start.
const WARNING: Duration = Duration::from_secs(5);
/// How often a peer repeats that it is pausing or waiting.
const REPEAT: Duration = Duration::from_secs(3);
/// Ended pauses that are remembered, so that a late copy of a call cannot start one again.
const REMEMBERED: usize = 256;

#[derive(Default)]
pub(super) struct TablePause {
    /// The calls that stand. There is more than one if players paused at the same moment.
    calls: Vec<Sealed<Note>>,
    /// The pause as last worked out, with the time of its end in place of the time left.
    state: Option<Pause>,
    told: Option<Pause>,
    /// The calls that have been ended, each with the note that ended it.
    ended: VecDeque<(Nonce, Option<Sealed<Note>>)>,
    /// The step of play in hand, and who has called a pause during it.
    callers: (Option<(u32, Step)>, Seats),
    /// The seats that have said that their clock is stopped.
    stopped: Seats,
    next_repeat: Time,
    limiter: ChatLimiter,
}

impl TablePause {
    pub fn is_standing(&self) -> bool {
        !self.calls.is_empty()
    }

    pub fn note_own_clock(&mut self, seat: Seat, stopped: bool) {
        self.stopped = if stopped { self.stopped.with(seat) } else { self.stopped.without(seat) };
    }

    pub fn deadline(&self, now: Time) -> Option<Time> {
        let timers = self.state.map(|state| state.left).into_iter().chain([self.next_repeat]);
        timers.filter(|&at| at > now).min()
    }

    fn remember(&mut self, call: Nonce, end: Option<Sealed<Note>>) {
        self.ended.truncate(REMEMBERED - 1);
        self.ended.push_front((call, end));
    }
}

impl Peer {
    /// Whether the table is paused, and every voter's clock is known to have stopped.
    pub fn is_table_paused(&self) -> bool {
        self.pause.told.is_some_and(|pause| pause.counting.is_empty())
    }

    /// Whether [`Intent::Ready`](crate::Intent::Ready) would end a pause of the table.
    pub fn has_pause_to_end(&self) -> bool {
        self.pause.is_standing()
    }

    pub(super) fn call_pause(&mut self, out: &mut Output) {
        let Some(live) = self.live.as_ref().filter(|live| live.is_playing()) else {
            return out.reject("There is no game to pause.");
        };
        let Some(me) = live.me() else { return };
        if live.ledger().genesis().terms.clock().is_none() {
            out.reject("This table has no clock: take your time.");
        } else if self.pause.is_standing() {
            out.reject("The table is paused already.");
        } else if self.pause.callers.1.contains(me) {
            out.reject("You have paused once already in this turn. Another player still can.");
        } else if let Some(call) = self.publish_note(Said::PauseTable, out) {
            self.hear_call(me, call, out);
        }
    }

    /// Ends every call that stands, in this peer's own name.
    pub(super) fn end_pause(&mut self, out: &mut Output) {
        for call in std::mem::take(&mut self.pause.calls) {
            self.refuse(call.value.nonce, out);
        }
        self.start_warning(self.live.as_ref().and_then(|live| live.me()));
    }

    fn refuse(&mut self, call: Nonce, out: &mut Output) {
        let end = self.publish_note(Said::EndPause(call), out);
        self.pause.remember(call, end);
    }

    fn start_warning(&mut self, ended_by: Option<Seat>) {
        if let Some(state) = self.pause.state.as_mut().filter(|state| !state.ending) {
            (state.ending, state.ended_by, state.left) = (true, ended_by, self.now + WARNING);
        }
    }

    /// Takes a note about the clocks from `seat`, and says whether it is worth forwarding.
    pub(super) fn hear_clock_note(
        &mut self,
        seat: Seat,
        note: Sealed<Note>,
        out: &mut Output,
    ) -> bool {
        let Some(live) = self.live.as_mut().filter(|live| live.is_playing()) else { return false };
        let (nonce, pause) = (note.value.nonce, &mut self.pause);
        let stands = |pause: &TablePause, call| pause.calls.iter().any(|c| c.value.nonce == call);
        match note.value.said {
            Said::PauseTable if stands(pause, nonce) => false,
            Said::PauseTable
                if let Some((_, end)) = pause.ended.iter().find(|(call, _)| *call == nonce) =>
            {
                // Whoever repeats this call has missed its end.
                end.iter().for_each(|end| out.publish(&Packet::Note(end.clone())));
                false
            }
            Said::EndPause(call) if stands(pause, call) => {
                pause.calls.retain(|standing| standing.value.nonce != call);
                pause.remember(call, Some(note));
                if pause.calls.is_empty() {
                    self.start_warning(Some(seat));
                }
                true
            }
            Said::EndPause(_) => false,
            _ if !pause.limiter.may_hear(self.now, seat, nonce) => false,
            Said::PauseTable => self.hear_call(seat, note, out),
            Said::Holding(call) if stands(pause, call) => {
                pause.note_own_clock(seat, true);
                true
            }
            Said::StillWaiting => live.excuse_silence(self.now, seat),
            _ => false,
        }
    }

    /// Each seat may pause once at each step of play, so that no pause can be used to stall for ever.
    fn hear_call(&mut self, seat: Seat, call: Sealed<Note>, out: &mut Output) -> bool {
        if self.pause.callers.1.contains(seat) {
            self.refuse(call.value.nonce, out);
            return false;
        }
        if self.pause.state.is_none() {
            // This is all that the first release understands of a pause.
            self.publish_note(Said::Paused(true), out);
        }
        let pause = &mut self.pause;
        if !pause.is_standing() {
            let (counting, left) = (Seats::default(), self.now + LONGEST);
            pause.state = Some(Pause { by: seat, counting, ending: false, ended_by: None, left });
        }
        (pause.callers.1, pause.next_repeat) = (pause.callers.1.with(seat), self.now);
        pause.calls.push(call);
        true
    }

    /// Does what is due about a pause. Called after every input, before the game's own step.
    pub(super) fn step_pause(&mut self, out: &mut Output) {
        let (now, playing) = (self.now, self.live.as_ref().is_some_and(|live| live.is_playing()));
        let Some(live) = self.live.as_ref() else { return };
        let (round, me, own_pause) = (live.ledger().current(), live.me(), live.is_paused());
        let at = Some((round.number(), round.line().step));
        let voters: Seats = round.players().iter().chain(round.witness()).collect();
        let waiting = live.is_waiting_on_purpose(now);
        if self.pause.callers.0 != at {
            self.pause.callers = (at, Seats::default());
        }
        match self.pause.state {
            Some(state) if !playing || state.ending && state.left <= now => {
                (self.pause.state, self.pause.stopped) = (None, Seats::default());
                self.pause.calls.clear();
                if playing && !own_pause {
                    self.publish_note(Said::Paused(false), out);
                }
            }
            Some(state) if state.left <= now => {
                self.start_warning(None);
                self.end_pause(out);
            }
            _ => {}
        }
        if me.is_some() && self.pause.next_repeat <= now && (waiting || self.pause.is_standing()) {
            self.pause.next_repeat = now + REPEAT;
            self.pause.calls.iter().for_each(|call| out.publish(&Packet::Note(call.clone())));
            let call = self.pause.calls.first().map(|call| call.value.nonce);
            self.publish_note(call.map_or(Said::StillWaiting, Said::Holding), out);
        }
        let pause = &mut self.pause;
        if let Some(state) = pause.state.as_mut().filter(|state| !state.ending) {
            state.counting = voters
                .iter()
                .filter(|&seat| Some(seat) != me && !pause.stopped.contains(seat))
                .collect();
        }
        if std::mem::replace(&mut pause.told, pause.state) != pause.state {
            out.events.push(Event::TablePause(
                pause.state.map(|state| Pause { left: state.left - now, ..state }),
            ));
        }
        if let Some(live) = &mut self.live {
            live.set_table_paused(pause.state.is_some());
        }
    }
}
