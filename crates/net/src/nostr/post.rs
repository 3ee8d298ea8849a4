//! One peer's letters, in and out. It has no socket and reads no steady clock.

use std::{collections::BTreeMap, time::Duration};

use libp2p::Multiaddr;

use super::{
    News, NostrRelay, NostrState, Routine, Urgency,
    letter::{Item, Keys, Letter, Piece, ROOM},
    outbox::Outbox,
    peer::Peer,
    pool::{Health, Pool, SocketOrder},
    repeats::Repeats,
    requests::Private,
    strangers::Strangers,
};
use crate::{
    Config, MAX_REQUEST, MAX_UNSEATED, PeerKey,
    alarm::Alarm,
    invite::Secret,
    platform::{self, Instant, Signal},
    wire::codec,
};

/// A letter leaves at least this often, with whatever the owner has been repeating.
const BEAT: Duration = Duration::from_secs(20);
/// The first beat. They then come half as often each time, in case a greeting was lost.
const FIRST_BEAT: Duration = Duration::from_secs(3);
/// A peer is lost after three beats of silence, or sooner if it owes us a letter.
const SILENCE: Duration = Duration::from_secs(65);
const TIME_TO_REPLY: Duration = Duration::from_secs(12);
/// How often the owner is asked the standing requests.
const POLL: Duration = Duration::from_millis(500);
/// An offer costs a browser much, so no peer is heard to signal more often than this.
const SIGNAL_GAP: Duration = Duration::from_secs(1);
/// A peer that is tended this much too late has been held up.
const HELD_UP: Duration = Duration::from_secs(2);

/// Lets one request be answered.
#[derive(Debug, PartialEq)]
pub(crate) struct Reply {
    peer: PeerKey,
    run: [u8; 32],
    request: u64,
}

pub(crate) struct Post {
    keys: Keys,
    version: u16,
    routine: Routine,
    serial: u64,
    pool: Pool,
    outbox: Outbox,
    repeats: Repeats,
    strangers: Strangers,
    peers: BTreeMap<PeerKey, Peer>,
    seats: Vec<PeerKey>,
    card: Vec<Multiaddr>,
    /// The last beat, and how long after it the next comes.
    beat: (Instant, Duration),
    next_probe: Instant,
    next_poll: Instant,
    /// When `tend` is next wanted.
    due: Instant,
    health: Health,
    states: Vec<(NostrRelay, NostrState)>,
    /// Once the owner is done: whether the goodbye has gone into a letter.
    closing: Option<bool>,
    news: Vec<News>,
}

impl Post {
    pub(crate) fn new(
        now: Instant,
        config: &Config,
        secret: &Secret,
        relays: Vec<NostrRelay>,
    ) -> Self {
        Self {
            keys: Keys::new(config.key.clone(), secret),
            version: config.protocol_version,
            routine: config.routine,
            serial: 0,
            pool: Pool::new(now, secret, relays),
            outbox: Outbox::new(now),
            repeats: Repeats::default(),
            strangers: Strangers::default(),
            peers: BTreeMap::new(),
            seats: Vec::new(),
            card: Vec::new(),
            beat: (now, FIRST_BEAT),
            next_probe: now,
            next_poll: now,
            due: now,
            health: Health::Starting,
            states: Vec::new(),
            closing: None,
            news: Vec::new(),
        }
    }

    pub(crate) fn health(&self) -> Health {
        self.health
    }

    pub(crate) fn states(&self) -> &[(NostrRelay, NostrState)] {
        &self.states
    }

    pub(super) fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.news)
    }

    pub(super) fn take_orders(&mut self) -> Vec<(usize, SocketOrder)> {
        std::mem::take(&mut self.pool.orders)
    }

    pub(crate) fn seat(&mut self, players: &[PeerKey]) {
        self.seats = players.to_vec();
    }

    pub(crate) fn set_card(&mut self, now: Instant, mut card: Vec<Multiaddr>) {
        while codec::encode(&card).len() > ROOM / 2 {
            card.pop();
        }
        if std::mem::replace(&mut self.card, card) != self.card && !self.peers.is_empty() {
            self.outbox.notify(now, Item::Card(self.card.clone()));
        }
    }

    pub(crate) fn publish(&mut self, now: Instant, bytes: &[u8]) {
        if (self.routine.gist)(bytes).is_none_or(|gist| self.repeats.is_news(now, gist, bytes)) {
            self.outbox.publish(now, bytes);
        }
    }

    pub(crate) fn ask(&mut self, now: Instant, key: PeerKey, bytes: Vec<u8>) {
        let turns = self.peers.values().filter(|peer| peer.is_present).count() as u32;
        let Some(peer) = self.peers.get_mut(&key).filter(|peer| peer.is_present) else {
            return self.news.push(News::Unanswered(key));
        };
        if let Some(answer) = peer.requests.known_answer(&bytes) {
            return self.news.push(News::Answered(key, answer));
        }
        let urgency = (self.routine.urgency)(&bytes);
        if urgency == Urgency::Probe {
            // Turns are taken, or a player who thinks for long would have to answer everyone.
            if peer.probed_at.is_some_and(|at| now < self.next_probe.max(at + BEAT * turns)) {
                return self.news.push(News::Answered(key, Vec::new()));
            }
            (peer.probed_at, self.next_probe) = (Some(now), now + BEAT);
        }
        if peer.requests.join(&bytes) {
            return;
        } else if peer.requests.is_full() || bytes.len() > MAX_REQUEST {
            return self.news.push(News::Unanswered(key));
        }
        let (number, stands) = (self.outbox.number(), urgency == Urgency::Poll);
        peer.requests.open(now, number, &bytes, stands);
        peer.awaited_since.get_or_insert(now);
        self.outbox.send(now, peer, number, &Private::Request { stands, bytes });
    }

    pub(crate) fn answer(&mut self, now: Instant, reply: Reply, bytes: Vec<u8>) {
        let Reply { peer, run, request } = reply;
        if let Some(peer) = self.peers.get_mut(&peer).filter(|peer| peer.sender.run == run)
            && peer.requests.is_new_answer(request, &bytes)
        {
            let number = self.outbox.number();
            self.outbox.send(now, peer, number, &Private::Answer { request, bytes });
        }
    }

    pub(crate) fn is_tab(&self, key: &PeerKey) -> bool {
        self.peers.get(key).is_some_and(|peer| peer.is_tab)
    }

    pub(crate) fn signal(&mut self, now: Instant, key: PeerKey, signal: Signal) {
        if let Some(peer) = self.peers.get(&key) {
            let number = self.outbox.number();
            self.outbox.send(now, peer, number, &Private::Signal(signal));
        }
    }

    /// The peer is now reached another way, or no longer is.
    pub(crate) fn reroute(&mut self, now: Instant, key: PeerKey, is_needed: bool) {
        if is_needed {
            self.call(now, key);
        } else if let Some(peer) = self.peers.get_mut(&key) {
            peer.requests.drop_their_poll();
        }
    }

    /// The network may have changed. A letter will show whether the sockets still work.
    pub(crate) fn hurry(&mut self, now: Instant) {
        self.pool.hurry();
        self.outbox.want(now);
    }

    /// Says goodbye, once what is queued has left.
    pub(crate) fn close(&mut self, now: Instant) {
        self.closing = Some(false);
        self.outbox.close(now);
    }

    /// Whether there is nothing more to wait for before hanging up.
    pub(crate) fn has_closed(&self) -> bool {
        let has_said_all = self.closing == Some(true) && self.outbox.is_idle();
        has_said_all && self.pool.is_flushed() || self.peers.values().all(|peer| !peer.is_present)
    }

    pub(super) fn on_closed(&mut self, now: Instant, relay: usize) {
        self.pool.on_closed(now, relay);
    }

    pub(super) fn on_message(&mut self, now: Instant, relay: usize, message: &str) -> Option<()> {
        let opened = self.keys.open(&self.pool.on_message(now, relay, message)?)?;
        let Letter { sender, serial, .. } = opened.letter;
        let known = self.peers.get(&sender.key).filter(|peer| peer.sender == sender);
        let is_known = known.is_some();
        // Each relay brings a copy, so the signature is checked last.
        let is_stale = || self.strangers.is_stale(&opened.letter);
        if sender.key == self.keys.me.key || known.map_or_else(is_stale, |it| !it.is_fresh(serial))
        {
            return None;
        }
        let letter = opened.verify().filter(|_| self.has_room_for(sender.key))?;
        self.outbox.note_letter(now);
        let was_challenged = self.strangers.answer(&letter, self.keys.me.tag());
        if was_challenged {
            self.outbox.want(now);
        }
        if !is_known {
            self.admit(now, &letter)?;
        }
        self.read(now, &letter, is_known, was_challenged)
    }

    fn has_room_for(&self, key: PeerKey) -> bool {
        let unseated = self.peers.iter().filter(|(it, _)| !self.seats.contains(it));
        unseated.filter(|(_, peer)| peer.is_present).count() < MAX_UNSEATED
            || self.seats.contains(&key)
            || self.peers.get(&key).is_some_and(|peer| peer.is_present)
    }

    /// Makes a peer of a stranger whose letter proves it, and otherwise challenges it.
    fn admit(&mut self, now: Instant, letter: &Letter) -> Option<()> {
        if !self.strangers.is_proved_by(letter) {
            if self.strangers.challenge(now, letter) {
                self.outbox.want(now);
            }
            return None;
        }
        let mut peer = Peer::new(now, &self.keys, letter.sender, letter.serial)?;
        if letter.version != self.version {
            // It is kept, so that it is not challenged again.
            peer.has_left = true;
            self.news.push(News::OtherVersion { is_newer: letter.version > self.version });
        }
        self.lose(letter.sender.key);
        if self.peers.len() >= 2 * MAX_UNSEATED {
            self.peers.retain(|_, peer| peer.is_present);
        }
        self.peers.insert(letter.sender.key, peer);
        if !self.card.is_empty() {
            self.outbox.notify(now, Item::Card(self.card.clone()));
        }
        Some(())
    }

    fn read(
        &mut self,
        now: Instant,
        letter: &Letter,
        was_known: bool,
        was_challenged: bool,
    ) -> Option<()> {
        let (key, me) = (letter.sender.key, self.keys.me.tag());
        let peer = self.peers.get_mut(&key)?;
        peer.note_letter(now, letter.serial);
        let items: Vec<Item> =
            codec::decode(&letter.items).filter(|_| letter.version == self.version)?;
        let is_called =
            items.contains(&Item::Missed(None)) || items.contains(&Item::Missed(Some(me)));
        peer.has_left |= items.contains(&Item::Bye);
        peer.is_tab |= items.contains(&Item::Tab);
        // While no relay takes our letters, hearing a peer is only half of reaching it.
        if !peer.has_left && self.health != Health::Down {
            if was_known && !peer.is_present {
                self.call(now, key);
            } else if is_called || was_challenged || !peer.is_present {
                self.meet(key);
            }
            if is_called {
                self.outbox.want(now);
            }
        }
        for item in items {
            match item {
                Item::Card(card) => self.news.push(News::Card(key, card)),
                Item::Piece(piece) if piece.to.is_none_or(|to| to == me) => {
                    self.on_piece(now, key, piece);
                }
                Item::Piece(_) | Item::Missed(_) | Item::Bye | Item::Tab => {}
            }
        }
        if self.peers.get(&key)?.has_left {
            self.lose(key);
        }
        Some(())
    }

    fn on_piece(&mut self, now: Instant, key: PeerKey, piece: Piece) -> Option<()> {
        let peer = self.peers.get_mut(&key)?;
        let (is_private, number) = (piece.to.is_some(), piece.message);
        if is_private && piece.count > 1 {
            peer.requests.note_headway(now);
        }
        let bytes = peer.assemble(piece)?;
        if !is_private {
            self.news.push(News::Gossip(key, bytes));
            return Some(());
        }
        match codec::decode_long(&bytes)? {
            Private::Request { stands, bytes } if bytes.len() <= MAX_REQUEST => {
                if stands {
                    peer.requests.on_poll(number, &bytes);
                }
                let reply = Reply { peer: key, run: peer.sender.run, request: number };
                self.news.push(News::Asked(key, bytes, reply));
            }
            Private::Signal(signal) if now >= peer.next_signal => {
                peer.next_signal = now + SIGNAL_GAP;
                self.news.push(News::Signal(key, signal));
            }
            Private::Request { .. } | Private::Signal(_) => {}
            Private::Answer { request, bytes } => {
                let askers = peer.requests.on_answer(request, number, &bytes);
                // The answer may be long, so those who only asked again are not given a copy.
                self.news.extend((askers > 0).then_some(News::Answered(key, bytes)));
                self.news.extend((1..askers).map(|_| News::Unanswered(key)));
            }
        }
        Some(())
    }

    /// Reports the peer as here, and as someone who may have heard nothing so far.
    fn meet(&mut self, key: PeerKey) {
        if let Some(peer) = self.peers.get_mut(&key) {
            peer.is_present = true;
            peer.probed_at = None;
            peer.requests.doubt_our_poll();
            self.repeats.forget();
            self.news.push(News::Met(key));
        }
    }

    /// Has both sides make up for whatever has been lost between them.
    fn call(&mut self, now: Instant, key: PeerKey) {
        if let Some(peer) = self.peers.get_mut(&key).filter(|peer| !peer.has_left) {
            peer.awaited_since.get_or_insert(now);
            self.outbox.notify(now, Item::Missed(Some(peer.tag)));
            self.meet(key);
        }
    }

    fn lose(&mut self, key: PeerKey) {
        if let Some(peer) = self.peers.get_mut(&key).filter(|peer| peer.is_present) {
            peer.is_present = false;
            self.outbox.forget(peer.tag);
            self.news.extend((0..peer.requests.abandon()).map(|_| News::Unanswered(key)));
            self.news.push(News::Lost(key));
        }
    }

    /// Does what is due, and returns when it is next wanted.
    pub(super) fn tend(&mut self, now: Instant) -> Instant {
        let alarm = &mut Alarm::starting(now);
        if now > self.due + HELD_UP {
            self.pool.excuse(now);
        }
        self.pool.tend(alarm);
        self.follow_health(alarm);
        self.tend_peers(alarm);
        if alarm.is_due(self.beat.0 + self.beat.1) {
            self.beat = (now, BEAT.min(2 * self.beat.1));
            alarm.is_due(now + self.beat.1);
            self.outbox.want(now);
            self.repeats.offer(now, |bytes| {
                self.outbox.publish(now, bytes);
                true
            });
        }
        loop {
            if self.closing == Some(false) && self.outbox.is_idle() {
                self.closing = Some(true);
                self.outbox.notify(now, Item::Bye);
            }
            if !(self.outbox.is_due(alarm) && self.pool.is_ready(alarm)) {
                break;
            }
            self.write_letter(now);
            self.pool.tend(alarm);
        }
        self.due = alarm.at;
        self.due
    }

    fn follow_health(&mut self, alarm: &mut Alarm) {
        let (health, states) = (self.pool.health(alarm), self.pool.states());
        let is_back = self.health == Health::Down && health == Health::Up;
        if std::mem::take(&mut self.pool.has_returned) || is_back {
            self.outbox.notify(alarm.now, Item::Missed(None));
            let present = self.peers.iter().filter(|(_, peer)| peer.is_present);
            present
                .map(|(key, _)| *key)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|it| self.meet(it));
        }
        if (health, &states) != (self.health, &self.states) {
            (self.health, self.states) = (health, states);
            self.news.push(News::Relays);
        }
    }

    fn tend_peers(&mut self, alarm: &mut Alarm) {
        let has_polls = self.peers.values().any(|it| it.is_present && it.requests.is_polled());
        let asks_polls = has_polls && alarm.every(&mut self.next_poll, POLL);
        let (mut lost, mut missed) = (Vec::new(), Vec::new());
        for (&key, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.is_present) {
            self.news.extend((0..peer.requests.expire(alarm)).map(|_| News::Unanswered(key)));
            if self.health == Health::Down
                || alarm.is_due(peer.heard_at + SILENCE)
                || peer.awaited_since.is_some_and(|since| alarm.is_due(since + TIME_TO_REPLY))
            {
                lost.push(key);
            } else if peer.has_missed_letters(alarm) {
                missed.push(key);
            } else if let Some((request, bytes)) = peer.requests.their_poll().filter(|_| asks_polls)
            {
                let reply = Reply { peer: key, run: peer.sender.run, request };
                self.news.push(News::Asked(key, bytes, reply));
            }
        }
        lost.into_iter().for_each(|key| self.lose(key));
        missed.into_iter().for_each(|key| self.call(alarm.now, key));
    }

    fn write_letter(&mut self, now: Instant) {
        if platform::IS_TAB {
            self.outbox.notify(now, Item::Tab);
        }
        let mut filling = self.outbox.fill(now);
        self.repeats.offer(now, |bytes| self.outbox.slip_in(&mut filling, bytes));
        let (challenges, proofs) = self.strangers.take_greetings();
        if self.strangers.owes_proofs() {
            self.outbox.want(now);
        }
        self.serial += 1;
        let (sender, version, serial) = (self.keys.me, self.version, self.serial);
        let items = codec::encode(&filling.items);
        self.pool.post(self.keys.seal(&Letter {
            sender,
            version,
            serial,
            challenges,
            proofs,
            items,
        }));
    }
}
