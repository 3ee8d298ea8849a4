//! Joining the Nostr relays to the swarm, so that the owner sees one table.
//!
//! A peer is connected while either reaches it, and the relays carry only what the swarm cannot.

use std::collections::VecDeque;

use futures::future;
use libp2p::Multiaddr;
use sha2::{Digest, Sha256};

use super::{
    address_book::{AddressBook, Source},
    channels::Channels,
    io::NodeIo,
    members::Members,
    search::Search,
    secrets::TableSecrets,
};
use crate::{
    Config, Event, NetError, NostrRelay, PeerKey, Reach, Reachability, Reply, Route, Ticket,
    Trouble,
    address::Address,
    event::ReplyWay,
    identity,
    nostr::{Carrier, Health, Line, News, Post},
    platform::{self, Instant},
};

/// This much gossip is remembered as having been on the relays, so that none goes round in circles.
const REMEMBERED: usize = 256;

pub(super) struct NostrBridge {
    config: Config,
    relays: Vec<NostrRelay>,
    /// These wait for the carrier.
    lines: Vec<Line>,
    /// `None` until the code has been stretched, and for ever if there are no relays.
    carrier: Option<Carrier>,
    /// The peers that only the relays reach.
    far: Vec<PeerKey>,
    carried: VecDeque<[u8; 32]>,
    card: Vec<Multiaddr>,
    /// Whether the owner has been told of the present outage.
    has_complained: bool,
}

impl NostrBridge {
    pub(super) fn new(config: &Config) -> Result<Self, NetError> {
        let relays = NostrRelay::chosen(config)?;
        Ok(Self {
            config: config.clone(),
            lines: relays.iter().map(Line::open).collect(),
            relays,
            carrier: None,
            far: Vec::new(),
            carried: VecDeque::new(),
            card: Vec::new(),
            has_complained: false,
        })
    }

    pub(super) fn relays(&self) -> &[NostrRelay] {
        &self.relays
    }

    /// `None` if there are no relays.
    pub(super) fn health(&self) -> Option<Health> {
        let health = self.carrier.as_ref().map(|carrier| carrier.post().health());
        (!self.relays.is_empty()).then_some(health.unwrap_or(Health::Starting))
    }

    /// Whom the relays let in, if there are any.
    pub(super) fn reachability(&self) -> Option<Reachability> {
        let is_usual =
            self.config.reach == Reach::Internet && self.relays == self.config.usual_nostr;
        Some(match self.health()? {
            Health::Starting => Reachability::Preparing,
            Health::Up if is_usual => Reachability::ByCode,
            Health::Up => Reachability::ThroughNostr,
            Health::Down => Reachability::NoNostrRelay,
        })
    }

    pub(super) fn post(&mut self) -> Option<&mut Post> {
        self.carrier.as_mut().map(Carrier::post_mut)
    }

    pub(super) fn has_closed(&self) -> bool {
        self.carrier.as_ref().is_none_or(|carrier| carrier.post().has_closed())
    }

    /// The peers that only the relays reach.
    pub(super) fn far(&self) -> &[PeerKey] {
        &self.far
    }

    /// Those of them to which this peer could open a data channel.
    pub(super) fn far_tabs(&self) -> Vec<PeerKey> {
        let post = self.carrier.as_ref().map(Carrier::post).filter(|_| platform::IS_TAB);
        self.far.iter().copied().filter(|key| post.is_some_and(|post| post.is_tab(key))).collect()
    }

    /// Notes that this gossip is on the relays, and says whether it was not before.
    fn note_carried(&mut self, bytes: &[u8]) -> bool {
        let hash = Sha256::digest(bytes).into();
        let is_new = !self.carried.contains(&hash);
        if is_new {
            self.carried.truncate(REMEMBERED - 1);
            self.carried.push_front(hash);
        }
        is_new
    }

    pub(super) fn publish(&mut self, bytes: &[u8]) {
        if !self.far.is_empty()
            && let Some(post) = self.post()
        {
            post.publish(Instant::now(), bytes);
            self.note_carried(bytes);
        }
    }

    /// Publishes someone else's gossip, unless it has been on the relays.
    pub(super) fn forward(&mut self, bytes: &[u8]) {
        if self.note_carried(bytes) {
            self.publish(bytes);
        }
    }

    /// Safe to cancel.
    pub(super) async fn next(&mut self) -> Vec<News> {
        match &mut self.carrier {
            Some(carrier) => carrier.next().await,
            None => future::pending().await,
        }
    }

    pub(super) fn tend(
        &mut self,
        io: &NodeIo,
        secrets: &mut TableSecrets,
        members: &mut Members,
        card: &[Multiaddr],
    ) {
        if !self.lines.is_empty()
            && let Some(secret) = secrets.stretched()
        {
            let mut carrier =
                Carrier::start(&self.config, &secret, std::mem::take(&mut self.lines));
            let seats: Vec<_> = members.seats().iter().filter_map(identity::peer_key).collect();
            carrier.post_mut().seat(&seats);
            self.carrier = Some(carrier);
        }
        let Some(carrier) = &mut self.carrier else { return };
        let now = io.alarm.now;
        if self.card != card {
            self.card = card.to_vec();
            // On another machine, a loopback address would name that machine.
            let is_useful =
                |it: &&Multiaddr| self.config.reach == Reach::Loopback || !it.is_loopback();
            carrier.post_mut().set_card(now, card.iter().filter(is_useful).cloned().collect());
        }
        for key in members.on_nostr.clone() {
            let is_far = !members.neighbours().contains(&key);
            if is_far != self.far.contains(&key) {
                self.far.retain(|other| *other != key);
                self.far.extend(is_far.then_some(key));
                carrier.post_mut().reroute(now, key, is_far);
            }
        }
    }

    pub(super) fn on_news(
        &mut self,
        io: &mut NodeIo,
        members: &mut Members,
        book: &mut AddressBook,
        search: &mut Search,
        channels: &mut Channels,
        news: News,
    ) {
        match news {
            News::Met(peer) => {
                search.end();
                io.alarm.is_ringing |= members.on_nostr.insert(peer);
                if !members.neighbours().contains(&peer) {
                    self.far.retain(|other| *other != peer);
                    self.far.push(peer);
                    members.forget_link(peer);
                    io.tell_owner(Event::Connected(peer));
                    io.tell_owner(Event::Link { peer, route: Route::Relayed, rtt: None });
                }
            }
            News::Lost(peer) => {
                self.far.retain(|other| *other != peer);
                members.on_nostr.remove(&peer);
                channels.on_lost(&peer);
                if !members.is_announced(peer) {
                    io.tell_owner(Event::Disconnected(peer));
                }
            }
            News::OtherVersion { is_newer } => search.on_other_version(io, is_newer),
            News::Card(key, card) => {
                let peer = identity::peer_id(&key);
                io.alarm.is_ringing |= peer.is_some_and(|it| book.learn(it, card, Source::Itself));
            }
            News::Gossip(from, bytes) => {
                self.note_carried(&bytes);
                let ticket = Ticket { in_swarm: None, bytes: bytes.clone() };
                io.tell_owner(Event::Gossip { from, bytes, ticket });
            }
            News::Asked(peer, bytes, reply) => {
                io.tell_owner(Event::Asked { peer, bytes, reply: Reply(ReplyWay::Nostr(reply)) });
            }
            News::Answered(peer, bytes) => io.tell_owner(Event::Answered { peer, bytes }),
            News::Unanswered(peer) => io.tell_owner(Event::Unanswered(peer)),
            News::Signal(peer, signal) => channels.on_signal(peer, signal),
            News::Relays => self.report_relays(io),
        }
    }

    fn report_relays(&mut self, io: &mut NodeIo) {
        let Some(post) = self.carrier.as_ref().map(Carrier::post) else { return };
        io.tell_owner(Event::Nostr(post.states().to_vec()));
        let is_cut_off =
            post.health() == Health::Down && (self.has_complained || !self.far.is_empty());
        if !std::mem::replace(&mut self.has_complained, is_cut_off) && is_cut_off {
            io.tell_owner(Event::Trouble(Trouble::NostrOutage));
        }
        io.alarm.ring();
    }
}
