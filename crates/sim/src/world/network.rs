//! What becomes of bytes between two nodes.

use std::{rc::Rc, time::Duration};

use liars_dice_protocol::{
    Input, Key, Signed,
    packet::{Packet, Response},
    wire,
};
use rand::RngExt;

use super::{Scheduled, World};

/// How long a request that is lost takes to fail.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);

/// How every link behaves. Packets overtake each other wherever delays differ.
#[derive(Clone, Copy, Debug)]
pub struct Weather {
    /// The longest usual delay; the shortest is a tenth of it.
    pub delay: Duration,
    /// Packets lost, out of 100.
    pub loss: u32,
    /// Gossip delivered twice, out of 100.
    pub duplication: u32,
    /// Packets, out of 100, that are held up for as long as `straggle`.
    pub stragglers: u32,
    /// The longest unusual delay.
    pub straggle: Duration,
}

impl Weather {
    /// A quick network that loses nothing.
    pub const CALM: Self = Self {
        delay: Duration::from_millis(10),
        loss: 0,
        duplication: 0,
        stragglers: 0,
        straggle: Duration::ZERO,
    };
}

/// Says whether a message is kept from travelling from one node to another, by gossip or by sync.
pub(super) type Embargo = Box<dyn Fn(usize, usize, &Signed) -> bool>;

/// The state of the link between two nodes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LinkState {
    /// Both ends believe in it.
    pub connected: bool,
    /// It is down, and both ends know.
    pub cut: bool,
    /// It swallows everything, and neither end knows.
    pub dark: bool,
    /// It never exists, because one end is a twin that deals only with other nodes.
    pub barred: bool,
}

/// The two kinds of bytes that carry a game's messages.
#[derive(Clone, Copy)]
pub enum Channel {
    /// A [`Packet`].
    Gossip,
    /// A [`Response`].
    Answer,
}

impl Channel {
    /// The same bytes, after `edit` has been applied to any messages in them.
    pub fn rewrite(self, bytes: &[u8], edit: impl FnOnce(&mut Vec<Signed>)) -> Vec<u8> {
        match self {
            Self::Gossip => {
                if let Ok(Packet::Messages(mut messages)) = wire::decode(bytes) {
                    edit(&mut messages);
                    return wire::encode(&Packet::Messages(messages));
                }
            }
            Self::Answer => {
                if let Ok(Response::Sync(mut answer)) = wire::decode(bytes) {
                    edit(&mut answer.messages);
                    return wire::encode(&Response::Sync(answer));
                }
            }
        }
        bytes.to_vec()
    }
}

impl World {
    /// From now on, the messages that `embargo(from, to, message)` picks do not get through.
    pub fn embargo(&mut self, embargo: impl Fn(usize, usize, &Signed) -> bool + 'static) {
        self.embargo = Some(Box::new(embargo));
    }

    /// Lets every message through again.
    pub fn lift_embargo(&mut self) {
        self.embargo = None;
    }

    pub(super) fn set_links(&mut self, change: impl Fn(usize, usize, &mut LinkState)) {
        for a in 0..self.nodes.len() {
            for b in 0..a {
                let mut link = self.links[a][b];
                change(a, b, &mut link);
                let was = link.connected;
                let reachable = self.nodes[a].is_reachable() && self.nodes[b].is_reachable();
                link.connected = reachable && !link.cut && !link.barred;
                (self.links[a][b], self.links[b][a]) = (link, link);
                if link.connected != was {
                    self.schedule(Duration::ZERO, Scheduled::Link(a, b, link.connected));
                    self.schedule(Duration::ZERO, Scheduled::Link(b, a, link.connected));
                }
            }
        }
    }

    /// How long a packet takes, unless it is lost.
    fn travel(&mut self, from: usize, to: usize) -> Option<Duration> {
        let (link, weather) = (self.links[from][to], self.weather);
        if !link.connected || link.dark || self.rng.random_ratio(weather.loss, 100) {
            return None;
        }
        let straggles = self.rng.random_ratio(weather.stragglers, 100);
        let most = if straggles { weather.straggle } else { weather.delay }.as_micros() as u64;
        Some(Duration::from_micros(self.rng.random_range(most / 10..=most)))
    }

    /// What `to` gets of the bytes that `from` means to send.
    fn tamper(&mut self, from: usize, to: usize, channel: Channel, bytes: Rc<[u8]>) -> Rc<[u8]> {
        let (sender, receiver) = (&self.nodes[from], &self.nodes[to]);
        if sender.is_honest() && receiver.is_honest() && self.embargo.is_none() {
            return bytes;
        }
        let edit = |messages: &mut Vec<Signed>| {
            if let Some((cheat, ledger)) = sender.cheat.as_ref().zip(sender.ledger()) {
                cheat.disguise(ledger, ledger.genesis().seat_of(receiver.key), messages);
            }
            if let Some(ambush) = self.ambush.filter(|ambush| ambush.at == from)
                && let Some((ledger, me)) = sender.ledger().zip(sender.seat())
            {
                messages.retain(|message| !ambush.withholds(ledger, me, message));
            }
            if let Some((cheat, ledger)) = receiver.cheat.as_ref().zip(receiver.ledger()) {
                cheat.censor(ledger, messages);
            }
            if let Some(embargo) = &self.embargo {
                messages.retain(|message| !embargo(from, to, message));
            }
        };
        channel.rewrite(&bytes, edit).into()
    }

    /// Sends gossip to every neighbour, but for those known to have been sent it already.
    pub(super) fn gossip(&mut self, from: usize, bytes: &Rc<[u8]>, reached: u32) {
        let neighbours = (0..self.nodes.len()).filter(|&to| self.links[from][to].connected);
        let targets = neighbours.fold(0, |set, to| set | 1 << to) & !reached;
        let reached = reached | targets | 1 << from;
        for to in (0..self.nodes.len()).filter(|to| targets >> to & 1 == 1) {
            let bytes = self.tamper(from, to, Channel::Gossip, bytes.clone());
            for _ in 0..1 + u32::from(self.rng.random_ratio(self.weather.duplication, 100)) {
                if let Some(delay) = self.travel(from, to) {
                    self.schedule(
                        delay,
                        Scheduled::Gossip { from, to, bytes: bytes.clone(), reached },
                    );
                }
            }
        }
    }

    pub(super) fn ask(&mut self, from: usize, key: Key, bytes: Vec<u8>) {
        let life = self.nodes[from].life;
        let holds_key = |&to: &usize| self.nodes[to].key == key && !self.links[from][to].barred;
        let Some(to) = (0..self.nodes.len()).find(holds_key) else { return };
        match self.travel(from, to) {
            Some(delay) => self.schedule(delay, Scheduled::Request { from, to, life, bytes }),
            None => self.fail_request(from, to, life),
        }
    }

    pub(super) fn serve(&mut self, asker: usize, server: usize, life: u32, request: &[u8]) {
        let answer = self.feed(server, Input::Asked(self.nodes[asker].key, request)).answer;
        match answer.zip(self.travel(server, asker)) {
            Some((answer, delay)) => {
                let bytes = Some(self.tamper(server, asker, Channel::Answer, answer.into()));
                self.schedule(delay, Scheduled::Answer { from: server, to: asker, life, bytes });
            }
            None => self.fail_request(asker, server, life),
        }
    }

    fn fail_request(&mut self, asker: usize, server: usize, life: u32) {
        self.schedule(
            REQUEST_TIMEOUT,
            Scheduled::Answer { from: server, to: asker, life, bytes: None },
        );
    }
}
