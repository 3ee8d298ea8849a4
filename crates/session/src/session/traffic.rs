//! Carrying messages between this session's seats, and between them and the network.
//!
//! Every seat hears all that any of them does, with no loss, so they all hold the same messages.
//! The player's seat can therefore answer the network's requests for all of them, and one answer
//! from the network serves them all.

use std::{sync::Arc, time::Duration};

use liars_dice_protocol::{
    self as protocol, Event, Intent, Key, Outgoing, Output,
    packet::{Request, Response},
    wire,
};

use super::{Approach, Session};
use crate::{Effect, routes::Routes};

/// How long peers who hold the invite have to show a lobby or a game.
const LOBBY_PATIENCE: Duration = Duration::from_secs(15);

/// An input for one seat's peer, which owns its bytes so that it can wait in a queue.
#[derive(Clone)]
pub(super) enum Delivery {
    Tick,
    Connected(Key),
    Disconnected(Key),
    Gossip(Key, Arc<[u8]>),
    /// A request from another of this session's seats.
    Asked(Key, Vec<u8>),
    /// The answer to a request, or `None` if it failed.
    Answer(Key, Option<Arc<[u8]>>),
    Intent(Intent),
}

impl<T, R> Session<T, R> {
    pub(super) fn on_connected(&mut self, peer: Key) {
        // A second copy of one of these seats is no way to reach it.
        if self.place_of(peer).is_some() {
            return;
        }
        if self.arrival == Approach::Searching {
            self.arrival = Approach::Knocking(self.now + LOBBY_PATIENCE);
        }
        self.meet(peer);
        self.routes.connect(peer);
        self.clubs.swap().into_iter().for_each(|swap| swap.connected(peer));
        for key in self.routes.behind(peer) {
            self.tell_all(&Delivery::Connected(key));
        }
    }

    /// Changes the routes, and tells the seats who has come into reach or gone out of it.
    pub(super) fn change_routes(&mut self, change: impl FnOnce(&mut Routes)) {
        let before = self.routes.reachable();
        change(&mut self.routes);
        let after = self.routes.reachable();
        before.difference(&after).for_each(|&key| self.tell_all(&Delivery::Disconnected(key)));
        after.difference(&before).for_each(|&key| self.tell_all(&Delivery::Connected(key)));
    }

    pub(super) fn on_gossip(&mut self, from: Key, bytes: Vec<u8>, ticket: T) {
        let output = self.seats[0].handle(self.now, protocol::Input::Gossip(from, &bytes));
        let gossip = Delivery::Gossip(from, bytes.into());
        self.tell_bots(&gossip);
        if output.events.iter().any(|event| matches!(event, Event::Lobby(_))) {
            self.last_roster = Some(gossip);
        }
        let forward = output.pass_on.then_some(Effect::PassOn(ticket));
        self.carry_out(0, output, forward);
    }

    pub(super) fn on_asked(&mut self, peer: Key, request: &[u8], reply: R) {
        match wire::decode(request) {
            Ok(Request::Log { game, offset }) => {
                return self.on_log_request(peer, game, offset, reply);
            }
            Ok(Request::Receipts(records)) => return self.on_receipts(peer, &records, reply),
            Ok(Request::Club(request)) => return self.on_club_request(peer, &request, reply),
            Ok(Request::Sync(summary)) if self.look_up_game(peer, summary.game) => {
                return self.emit(Effect::Answer(reply, wire::encode(&Response::Unknown)));
            }
            _ => {}
        }
        let mut output = self.seats[0].handle(self.now, protocol::Input::Asked(peer, request));
        let answer = output.answer.take().map(|answer| Effect::Answer(reply, answer));
        self.carry_out(0, output, answer);
    }

    pub(super) fn on_answer(&mut self, peer: Key, answer: Option<Vec<u8>>) {
        self.routes.end_request(peer);
        if let Some((comeback, answer)) = self.comeback.as_ref().zip(answer.as_ref())
            && comeback.is_ended_by(peer, answer)
        {
            self.end_comeback();
        }
        let answer: Option<Arc<[u8]>> = answer.map(Into::into);
        for key in self.routes.behind(peer) {
            self.tell_all(&Delivery::Answer(key, answer.clone()));
        }
    }

    pub(super) fn deliver(&mut self, to: Key, delivery: Delivery) {
        // A bot may have been turned away since this was queued.
        let Some(place) = self.place_of(to) else { return };
        let input = match &delivery {
            Delivery::Tick => protocol::Input::Tick,
            Delivery::Connected(peer) => protocol::Input::Connected(*peer),
            Delivery::Disconnected(peer) => protocol::Input::Disconnected(*peer),
            Delivery::Gossip(from, bytes) => protocol::Input::Gossip(*from, bytes),
            Delivery::Asked(peer, bytes) => protocol::Input::Asked(*peer, bytes),
            Delivery::Answer(peer, Some(bytes)) => protocol::Input::Answered(*peer, bytes),
            Delivery::Answer(peer, None) => protocol::Input::Unanswered(*peer),
            Delivery::Intent(intent) => protocol::Input::Intent(intent.clone()),
        };
        let mut output = self.seats[place].handle(self.now, input);
        if let Delivery::Asked(asker, _) = delivery {
            let answer = output.answer.take().map(Into::into);
            self.deliveries.push_back((asker, Delivery::Answer(to, answer)));
        }
        self.carry_out(place, output, None);
    }

    /// Acts on what the seat at `place` has put out: first the journal, then the network, and last
    /// the player. `reply` is what the network is owed for the input.
    pub(super) fn carry_out(&mut self, place: usize, output: Output, reply: Option<Effect<T, R>>) {
        self.save_entries(place, output.journal);
        self.effects.extend(reply);
        let from = self.seats[place].key;
        for outgoing in output.outgoing {
            match outgoing {
                Outgoing::Publish(bytes) => {
                    self.tell_others(from, &Delivery::Gossip(from, bytes.as_slice().into()));
                    self.emit(Effect::Publish(bytes));
                }
                Outgoing::Ask(to, request) => self.ask(from, to, request),
            }
        }
        output.events.into_iter().for_each(|event| self.on_event(from, event));
    }

    fn ask(&mut self, from: Key, to: Key, request: Vec<u8>) {
        if self.place_of(to).is_some() {
            return self.deliveries.push_back((to, Delivery::Asked(from, request)));
        }
        let Some(connection) = self.routes.connection_to(to) else {
            return self.deliveries.push_back((from, Delivery::Answer(to, None)));
        };
        let between_people = from == self.key() && to == connection;
        if between_people || !self.routes.has_fresh_request(self.now, connection) {
            self.routes.start_request(self.now, connection);
            self.emit(Effect::Ask(connection, request));
        }
    }

    /// Lets every seat of this session reach every other.
    pub(super) fn connect_seats(&mut self) {
        for key in std::iter::once(self.key()).chain(self.bots()) {
            self.tell_others(key, &Delivery::Connected(key));
        }
    }

    /// Stops keeping the seats of a resumed game apart.
    pub(super) fn reunite_seats(&mut self) {
        if self.comeback.as_mut().is_some_and(|comeback| std::mem::take(&mut comeback.apart)) {
            self.connect_seats();
        }
    }

    /// The table has been found again.
    pub(super) fn end_comeback(&mut self) {
        self.reunite_seats();
        if self.comeback.take().is_some() {
            self.save_card(|card| std::mem::take(&mut card.unanswered) > 0);
        }
    }

    pub(super) fn tell_all(&mut self, delivery: &Delivery) {
        self.deliveries.extend(self.seats.iter().map(|seat| (seat.key, delivery.clone())));
    }

    pub(super) fn tell_others(&mut self, except: Key, delivery: &Delivery) {
        let others = self.seats.iter().filter(|seat| seat.key != except);
        self.deliveries.extend(others.map(|seat| (seat.key, delivery.clone())));
    }

    pub(super) fn tell_bots(&mut self, delivery: &Delivery) {
        self.tell_others(self.key(), delivery);
    }
}
