//! Leaving out what a table says again and again.
//!
//! A table repeats itself because gossip may be lost. Relays allow few events, and a lost letter is
//! noticed by its serial, so on them a change goes at once and a repeat only in passing.

use std::time::Duration;

use crate::platform::Instant;

/// One repeat follows each change after this long, for a hearer that was not ready for the change.
const SECOND_TIME: Duration = Duration::from_millis(3200);
/// What has not been repeated for this long is no longer being said.
const LAPSE: Duration = Duration::from_secs(6);
const MAX_SUBJECTS: usize = 64;

/// How the owner's routine traffic is told from its news. The default takes everything for news.
#[derive(Clone, Copy)]
pub struct Routine {
    /// What a piece of gossip comes to, if it is of a kind that is repeated every few seconds.
    pub gist: fn(&[u8]) -> Option<Gist>,
    /// How much a request matters.
    pub urgency: fn(&[u8]) -> Urgency,
}

impl Default for Routine {
    fn default() -> Self {
        Self { gist: |_| None, urgency: |_| Urgency::Needed }
    }
}

/// Gossip, without the serials and nonces that tell one repeat from the next.
pub struct Gist {
    /// Who says it, and about what.
    pub subject: Vec<u8>,
    /// What they say.
    pub state: Vec<u8>,
}

/// How much a request matters, where events are scarce.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// It is sent.
    Needed,
    /// It only checks that nothing was lost. Most of these are not sent, and have an empty answer at
    /// once, which says that the peer is in reach and that no letter is known to be missing.
    Probe,
    /// It is asked over and over, to notice a change. It is sent once, and the other side then sends
    /// its answer whenever that changes. One such request stands between two peers at a time.
    Poll,
}

struct Subject {
    gist: Gist,
    said_at: Instant,
    second_time: Option<Instant>,
    /// The latest repeat, until a letter takes it along.
    held: Option<Vec<u8>>,
}

#[derive(Default)]
pub(super) struct Repeats(Vec<Subject>);

impl Repeats {
    /// Whether this gossip must go now. If not, it is held.
    pub(super) fn is_news(&mut self, now: Instant, gist: Gist, bytes: &[u8]) -> bool {
        self.0.retain(|it| now < it.said_at + LAPSE);
        let mut subjects = self.0.iter_mut();
        match subjects.find(|it| it.gist.subject == gist.subject && it.gist.state == gist.state) {
            Some(subject) => {
                let is_due = subject.second_time.take_if(|at| *at <= now).is_some();
                subject.said_at = now;
                subject.held = (!is_due).then(|| bytes.to_vec());
                is_due
            }
            None => {
                self.0.retain(|it| it.gist.subject != gist.subject);
                if self.0.len() < MAX_SUBJECTS {
                    let second_time = Some(now + SECOND_TIME);
                    self.0.push(Subject { gist, said_at: now, second_time, held: None });
                }
                true
            }
        }
    }

    /// Offers each held repeat to `send`, which says whether it went.
    pub(super) fn offer(&mut self, now: Instant, mut send: impl FnMut(&[u8]) -> bool) {
        for subject in self.0.iter_mut().filter(|it| now < it.said_at + LAPSE) {
            if subject.held.take_if(|bytes| send(bytes)).is_some() {
                subject.second_time.take_if(|at| *at <= now);
            }
        }
    }

    /// Someone may have heard none of it, so everything is news again.
    pub(super) fn forget(&mut self) {
        self.0.clear();
    }
}
