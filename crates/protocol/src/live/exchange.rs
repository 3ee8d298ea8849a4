//! Takes in a game's messages from gossip, and sends and answers the syncs that bring the rest.

use liars_dice_rules::Seat;

use super::{LiveGame, summary};
use crate::{
    Key, Ledger, Outgoing, Output, Seats, Signed, Status, Time,
    journal::Entry,
    ledger::Intake,
    packet::{Answer, Request, Response, Summary},
    wire,
};

impl LiveGame {
    pub(super) fn seat_of(&self, peer: Key) -> Option<Seat> {
        self.ledger.genesis().seat_of(peer).filter(|&seat| Some(seat) != self.me())
    }

    pub fn connected(&mut self, now: Time, peer: Key) {
        if let Some(seat) = self.seat_of(peer) {
            self.sync.connect(seat);
            self.note_connected(now, seat);
        }
    }

    pub fn disconnected(&mut self, now: Time, peer: Key) {
        if let Some(seat) = self.seat_of(peer) {
            self.note_lost(now, seat);
            self.sync.disconnect(seat);
        }
    }

    /// Takes in gossip that `peer` delivered, and says whether any was new.
    pub fn receive(&mut self, now: Time, peer: Key, messages: Vec<Signed>) -> bool {
        let intake = self.ledger.receive(messages, self.me());
        if let Some(seat) = self.seat_of(peer) {
            self.note_heard(now, seat);
            if intake.behind {
                self.sync.want(seat);
            }
        }
        self.keep(now, intake)
    }

    /// Takes in what this peer held of the game when it had a seat there.
    pub fn recall(&mut self, now: Time, earlier: &Ledger) {
        let messages = earlier.messages().into_iter().map(|message| message.signed.clone());
        let intake = self.ledger.receive(messages.collect(), self.me());
        self.keep(now, intake);
    }

    fn keep(&mut self, now: Time, intake: Intake) -> bool {
        self.heard_everyone &= !intake.own_unknown;
        if let Some(own) = &mut self.own {
            // The mark goes first, so that no journal holds the unknown message without it.
            if intake.own_unknown && !std::mem::replace(&mut self.superseded, true) {
                own.unsaved.push(Entry::Superseded);
            }
            own.unsaved
                .extend(intake.kept.iter().map(|message| Entry::Message(message.signed.clone())));
        }
        if !intake.kept.is_empty() {
            self.note_headway(now, false);
        }
        !intake.kept.is_empty()
    }

    pub fn answer(&mut self, now: Time, peer: Key, summary: &Summary) -> Response {
        if let Some(seat) = self.seat_of(peer) {
            self.sync.progress[seat] = Some(summary.progress);
            let mine = (summary::progress(&self.ledger), self.ledger.current().line().step);
            if (summary.progress, summary.step) > mine {
                self.sync.want(seat);
            }
        }
        // Readiness is no part of the answer, or one player's would start the other players' clocks.
        let answer = summary::answer(&self.ledger, summary, self.contact.unheard);
        Response::Sync(Answer {
            clock: self.clock.read(now).filter(|_| self.is_playing()),
            given_up: self.given_up(),
            ..answer
        })
    }

    /// Answers a sync about this game from someone who has missed its end, after another has begun.
    pub fn answer_late(&self, summary: &Summary) -> Option<Response> {
        (summary.game == self.ledger.id()).then(|| {
            let answer = summary::answer(&self.ledger, summary, Seats::default());
            let given_up = (self.ledger.status() == Status::Playing).then_some(summary.game);
            Response::Sync(Answer { given_up, ..answer })
        })
    }

    /// Takes the network's word that `peer` is in reach. That is no answer, and allows no accusation.
    pub fn spared(&mut self, now: Time, peer: Key) {
        if let Some(seat) = self.seat_of(peer) {
            self.sync.answered(seat);
            self.note_heard(now, seat);
        }
    }

    /// Takes the answer to a sync; `None` if the request failed.
    pub fn answered(&mut self, now: Time, peer: Key, answer: Option<Answer>) {
        let Some(seat) = self.seat_of(peer) else { return };
        let expected = self.sync.answered(seat);
        let Some(answer) = answer else { return };
        self.sync.progress[seat] = Some(answer.progress);
        self.note_answer(now, seat, &answer.unheard);
        self.note_given_up(peer, answer.given_up);
        if let Some(reading) = answer.clock.filter(|_| self.contact.company.contains(seat)) {
            self.clock.compare(now, reading);
        }
        // Only an answer with a new message is followed up, or two peers could ask each other for ever.
        let intake = self.ledger.receive(answer.messages, self.me());
        let more = answer.more || intake.behind;
        let learned = self.keep(now, intake);
        match answer.diverged {
            // Walk back to the last round that both started alike: its messages show the fork.
            Some(round @ 2..) if expected => self.sync.want_from(seat, round - 1),
            _ if more && learned => self.sync.want(seat),
            None if !answer.more => {
                self.catch_up.iter_mut().for_each(|catch_up| catch_up.note_answer(now, seat));
            }
            _ => {}
        }
    }

    pub(super) fn ask(&mut self, now: Time, out: &mut Output) {
        for (seat, from, is_probe) in self.sync.due(now, self.ledger.current()) {
            let round =
                from.and_then(|number| self.ledger.round(number)).unwrap_or(self.ledger.current());
            self.sync.requests = self.sync.requests.wrapping_add(1);
            let summary = summary::summarise(&self.ledger, round, self.sync.requests);
            let request = Request::Sync(Summary { is_probe, ..summary });
            let asked = self.ledger.genesis().signer(seat);
            out.outgoing.extend(asked.map(|peer| Outgoing::Ask(peer.key, wire::encode(&request))));
        }
    }

    /// Whether every connected player is known to have come as far as this peer.
    pub fn has_served(&self) -> bool {
        let (mine, theirs) = (summary::progress(&self.ledger), self.sync.progress);
        self.sync.connected.iter().all(|seat| theirs[seat].is_some_and(|p| p.over || p >= mine))
    }
}
