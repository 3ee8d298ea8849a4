//! Announcing and finding a table in the public DHT, where many nodes are slow or dead.
//!
//! A walk towards a key ends only when each of the nearest nodes has answered or been given up on.
//! So a thorough walk has a quick one beside it, which is cut off after two seconds and makes do
//! with the nodes that have answered. Nobody acknowledges an announcement, so it counts only once a
//! lookup has found it.

mod bounded;

use std::time::Duration;

use libp2p::{
    Multiaddr, PeerId,
    core::Endpoint,
    kad::{self, GetProvidersOk, QueryId, QueryResult, RecordKey, store::MemoryStore},
    swarm::{ConnectionId, NetworkBehaviour},
};

use super::Instant;
use crate::platform::{DhtStatus, DhtWishes, Finding};
pub(crate) use bounded::BoundedKademlia;

const QUICK: Duration = Duration::from_secs(2);
/// Less than Kademlia's own timeout, which would throw away what the walk had found.
const THOROUGH: Duration = Duration::from_secs(30);
/// How often an announcement is looked for before it is made again.
const CHECKS: u8 = 3;
const BETWEEN_CHECKS: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Errand {
    Announce,
    Look,
    /// Walk to a random key, in order to meet nodes that relay.
    Scout,
}

struct Walk {
    id: QueryId,
    errand: Errand,
    /// `QUICK` or `THOROUGH`.
    patience: Duration,
    /// `None` once it has been cut off.
    cut_at: Option<Instant>,
}

/// A retry that waits twice as long each time.
struct Backoff {
    first: Duration,
    longest: Duration,
    /// When it is next due, and how long that wait is.
    next: Option<(Instant, Duration)>,
}

impl Backoff {
    fn new(first: u64, longest: u64) -> Self {
        Self {
            first: Duration::from_secs(first),
            longest: Duration::from_secs(longest),
            next: None,
        }
    }

    /// Whether to try again now. It starts afresh whenever it has not been needed.
    fn is_due(&mut self, is_needed: bool, now: Instant) -> bool {
        let (at, wait) = self.next.unwrap_or((now + self.first, self.first));
        let (is_due, longer) = (is_needed && at <= now, (2 * wait).min(self.longest));
        self.next = is_needed.then_some(if is_due { (now + longer, longer) } else { (at, wait) });
        is_due
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Announcement {
    /// The latest has been seen in the DHT, or none was wanted.
    Settled,
    Unsent,
    Sent {
        checks_left: u8,
        next_check: Instant,
    },
}

pub(super) struct DhtWalks {
    me: PeerId,
    bootstrap: Vec<(PeerId, Multiaddr)>,
    walks: Vec<Walk>,
    announcement: Announcement,
    announce_again: Backoff,
    scout_again: Backoff,
    /// A lookup was asked for while two were running.
    owes_lookup: bool,
    pub status: DhtStatus,
}

impl DhtWalks {
    pub(super) fn new(me: PeerId, bootstrap: Vec<(PeerId, Multiaddr)>) -> Self {
        Self {
            me,
            bootstrap,
            walks: Vec::new(),
            announcement: Announcement::Settled,
            announce_again: Backoff::new(6, 60),
            scout_again: Backoff::new(4, 300),
            owes_lookup: false,
            status: DhtStatus::default(),
        }
    }

    /// Returns when it next has something to do.
    pub(super) fn tend(
        &mut self,
        dht: &mut BoundedKademlia,
        wishes: &DhtWishes,
        now: Instant,
    ) -> Option<Instant> {
        let dht = &mut dht.inner;
        for walk in &mut self.walks {
            if walk.cut_at.take_if(|at| *at <= now).is_some()
                && let Some(mut query) = dht.query_mut(&walk.id)
            {
                query.finish();
            }
        }
        if !wishes.has_addresses {
            self.announcement = Announcement::Settled;
            self.status.lists_us = false;
        }

        let is_unsettled = self.announcement != Announcement::Settled;
        if self.announce_again.is_due(is_unsettled, now) || wishes.announces {
            self.announcement = Announcement::Unsent;
            self.announce_again.is_due(true, now);
            // A walk that is under way will send our addresses as they are when it ends.
            self.start(dht, Errand::Announce, THOROUGH, &wishes.place, now);
            self.start(dht, Errand::Announce, QUICK, &wishes.place, now);
        }
        let mut check_at = None;
        if let Announcement::Sent { checks_left, next_check } = &mut self.announcement
            && *checks_left > 0
        {
            if *next_check <= now {
                *checks_left -= 1;
                *next_check = now + BETWEEN_CHECKS;
                self.owes_lookup = true;
            }
            check_at = Some(*next_check);
        }
        if wishes.looks || self.owes_lookup {
            self.owes_lookup = !self.start(dht, Errand::Look, THOROUGH, &wishes.place, now)
                && !self.start(dht, Errand::Look, QUICK, &wishes.place, now);
        }
        if self.scout_again.is_due(wishes.needs_relays, now) {
            self.start(dht, Errand::Scout, THOROUGH, &rand::random(), now);
        }

        let retries = [&self.announce_again, &self.scout_again].map(|retry| Some(retry.next?.0));
        self.walks.iter().map(|walk| walk.cut_at).chain(retries).chain([check_at]).flatten().min()
    }

    /// Does nothing, and says so, if such a walk is under way.
    fn start(
        &mut self,
        dht: &mut kad::Behaviour<MemoryStore>,
        errand: Errand,
        patience: Duration,
        place: &[u8; 32],
        now: Instant,
    ) -> bool {
        if self.walks.iter().any(|walk| walk.errand == errand && walk.patience == patience) {
            return false;
        }
        // Kademlia forgets an address that once failed, as all do while we are offline.
        for (peer, address) in &self.bootstrap {
            dht.add_address(peer, address.clone());
        }
        // Other implementations expect a multihash: SHA-256, 32 bytes.
        let key = RecordKey::new(&[&[0x12, 32], &place[..]].concat());
        let id = match errand {
            Errand::Announce => {
                let id = dht.start_providing(key.clone()).expect("the store is empty");
                // With a copy kept here, every lookup would seem to find the announcement.
                dht.stop_providing(&key);
                id
            }
            Errand::Look => dht.get_providers(key),
            Errand::Scout => dht.get_closest_peers(key.to_vec()),
        };
        self.walks.push(Walk { id, errand, patience, cut_at: Some(now + patience) });
        true
    }

    pub(super) fn on_event(
        &mut self,
        dht: &mut BoundedKademlia,
        event: kad::Event,
    ) -> Vec<Finding> {
        let kad::Event::OutboundQueryProgressed { id, result, step, stats } = event else {
            return Vec::new();
        };
        let was_answered = stats.num_successes() > 0;
        let ended = self.walks.extract_if(.., |walk| step.last && walk.id == id).next();
        let was_thorough = ended.is_some_and(|walk| walk.patience == THOROUGH);
        self.status.answers = was_answered || (self.status.answers && !was_thorough);

        let mut findings = vec![Finding::DhtProgress];
        match result {
            QueryResult::GetProviders(Ok(GetProvidersOk::FoundProviders { providers, .. })) => {
                for peer in providers {
                    if peer != self.me {
                        findings.push(Finding::AtMeetingPlace(peer, addresses_of(dht, peer)));
                    } else if matches!(self.announcement, Announcement::Sent { .. }) {
                        self.announcement = Announcement::Settled;
                        self.status.lists_us = true;
                    }
                }
            }
            // The lookups that check it also show whoever announced before us, so that no two
            // players stay unknown to each other.
            QueryResult::StartProviding(Ok(_)) if was_answered => {
                let next_check = Instant::now();
                self.announcement = Announcement::Sent { checks_left: CHECKS, next_check };
            }
            QueryResult::StartProviding(_) if was_thorough => {
                self.announcement = Announcement::Unsent;
            }
            _ => {}
        }
        findings
    }
}

/// A lookup's event names no addresses, but the running query gives them up as if for a dial.
fn addresses_of(dht: &mut BoundedKademlia, peer: PeerId) -> Vec<Multiaddr> {
    let unused = ConnectionId::new_unchecked(0);
    let all =
        dht.inner.handle_pending_outbound_connection(unused, Some(peer), &[], Endpoint::Dialer);
    let mut all = all.unwrap_or_default();
    all.sort_by_key(Multiaddr::to_vec);
    all.dedup();
    all
}

#[cfg(test)]
mod tests {
    use std::task::{Context, Poll, Waker};

    use libp2p::swarm::ToSwarm;

    use super::*;

    /// Runs the walks for some minutes of pretended time, against a node that never answers.
    /// Returns the seconds at which announcements began.
    fn announcements_to_a_silent_node(walks: &mut DhtWalks) -> Vec<u64> {
        let (mut dht, start, mut began) = (BoundedKademlia::new(walks.me), Instant::now(), vec![]);
        for second in 0..200 {
            let (announces, now) = (second == 0, start + Duration::from_secs(second));
            let wishes = DhtWishes { announces, has_addresses: true, ..DhtWishes::default() };
            walks.tend(&mut dht, &wishes, now);
            if walks
                .walks
                .iter()
                .any(|walk| walk.patience == QUICK && walk.cut_at == Some(now + QUICK))
            {
                began.push(second);
            }
            while let Poll::Ready(event) = dht.poll(&mut Context::from_waker(Waker::noop())) {
                if let ToSwarm::GenerateEvent(event) = event {
                    walks.on_event(&mut dht, event);
                }
            }
        }
        began
    }

    #[tokio::test]
    async fn an_announcement_that_nobody_answered_is_no_success_and_is_soon_made_again() {
        let node = (PeerId::random(), "/ip4/127.0.0.1/tcp/1".parse().unwrap());
        let mut walks = DhtWalks::new(PeerId::random(), vec![node]);
        assert_eq!(announcements_to_a_silent_node(&mut walks), [0, 6, 18, 42, 90, 150]);
        assert!(!walks.status.lists_us && !walks.status.answers);
    }
}
