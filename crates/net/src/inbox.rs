//! Events on their way from the network's task to its owner.
//!
//! Each peer has a bounded lane, and the lanes take turns, so a flood from one peer delays
//! another's event by one event at most.

use std::{
    collections::VecDeque,
    mem::discriminant,
    sync::{Mutex, MutexGuard, PoisonError},
};

use tokio::sync::Notify;

use crate::{Event, PeerKey, platform};

/// What one lane holds before gossip and requests are dropped, in bytes.
const LANE_BYTES: usize = 1024 * 1024;
/// What an event weighs beside its payload.
const OVERHEAD: usize = 256;

#[derive(Default)]
pub(crate) struct Inbox {
    state: Mutex<InboxState>,
    arrival: Notify,
}

#[derive(Default)]
struct InboxState {
    /// No lane here is empty, and the one at the front is read next.
    lanes: VecDeque<Lane>,
    closed: bool,
}

#[derive(Default)]
struct Lane {
    peer: Option<PeerKey>,
    events: VecDeque<Event>,
    bytes: usize,
}

/// Whose lane an event takes, and its size there. Only what a peer sends unasked is counted.
fn lane_and_size(event: &Event) -> (Option<PeerKey>, usize) {
    match event {
        Event::Gossip { from: peer, bytes, .. } | Event::Asked { peer, bytes, .. } => {
            (Some(*peer), bytes.len() + OVERHEAD)
        }
        Event::Connected(peer)
        | Event::Disconnected(peer)
        | Event::Unanswered(peer)
        | Event::Answered { peer, .. }
        | Event::Link { peer, .. } => (Some(*peer), 0),
        Event::InviteChanged
        | Event::Reachability(_)
        | Event::Nostr(_)
        | Event::DirectPath(_)
        | Event::Save(_)
        | Event::Trouble(_) => (None, 0),
    }
}

impl Lane {
    fn push(&mut self, event: Event, weight: usize) {
        match event {
            // A new event of these kinds replaces an unread one, since it says all that that did.
            Event::Link { .. }
            | Event::InviteChanged
            | Event::Reachability(_)
            | Event::Nostr(_)
            | Event::DirectPath(_)
            | Event::Save(_) => self.forget(&event),
            Event::Connected(_) | Event::Disconnected(_) if self.events.len() > 64 => {
                self.forget(&event);
            }
            _ => {}
        }
        if self.bytes + weight <= LANE_BYTES {
            self.bytes += weight;
            self.events.push_back(event);
        }
    }

    fn forget(&mut self, like: &Event) {
        self.events.retain(|old| discriminant(old) != discriminant(like));
    }
}

impl Inbox {
    fn state(&self) -> MutexGuard<'_, InboxState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn push(&self, event: Event) {
        let (peer, weight) = lane_and_size(&event);
        let lanes = &mut self.state().lanes;
        let at = lanes.iter().position(|lane| lane.peer == peer).unwrap_or_else(|| {
            lanes.push_back(Lane { peer, ..Lane::default() });
            lanes.len() - 1
        });
        lanes[at].push(event, weight);
        self.arrival.notify_one();
    }

    /// How many peers have events waiting.
    pub(crate) fn lanes(&self) -> usize {
        self.state().lanes.len()
    }

    pub(crate) fn close(&self) {
        self.state().closed = true;
        self.arrival.notify_one();
    }

    pub(crate) async fn next(&self) -> Option<Event> {
        loop {
            // A long queue must not keep the runtime's other tasks waiting.
            platform::share_thread().await;
            {
                let mut state = self.state();
                if let Some(mut lane) = state.lanes.pop_front() {
                    let event = lane.events.pop_front()?;
                    lane.bytes -= lane_and_size(&event).1;
                    if !lane.events.is_empty() {
                        state.lanes.push_back(lane);
                    }
                    return Some(event);
                }
                if state.closed {
                    return None;
                }
            }
            self.arrival.notified().await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Ticket;

    fn gossip(from: u8) -> Event {
        Event::Gossip {
            from: [from; 32],
            bytes: vec![0; 1024 - OVERHEAD],
            ticket: Ticket { in_swarm: None, bytes: Vec::new() },
        }
    }

    #[tokio::test]
    async fn a_flood_is_cut_off_and_delays_another_peer_by_one_event() {
        let inbox = Inbox::default();
        for _ in 0..5000 {
            inbox.push(gossip(1));
        }
        inbox.push(Event::Disconnected([1; 32]));
        inbox.push(gossip(2));
        inbox.close();
        let mut events = Vec::new();
        while let Some(event) = inbox.next().await {
            events.push(event);
        }
        assert_eq!(lane_and_size(&events[1]).0, Some([2; 32]));
        assert_eq!(events.len(), LANE_BYTES / 1024 + 2);
        assert!(matches!(events.last(), Some(Event::Disconnected(_))));
    }
}
