//! Telling the owner why it has not got in, or why someone else has not.

use std::time::Duration;

use libp2p::PeerId;

use super::{
    address_book::{AddressBook, Standing},
    connections::Connections,
    io::NodeIo,
};
use crate::{Config, Event, Reach, Trouble, address::Address, nostr::Health, platform::Instant};

/// Slow handshakes are waited for, but no longer than this past the usual patience.
const OVERTIME: Duration = Duration::from_secs(15);
/// A DHT that has said nothing for this long is not waited for any more.
const DHT_SILENCE: Duration = Duration::from_secs(25);
/// One peer makes several connections, so its version is spoken of only this often.
const REMINDER: Duration = Duration::from_secs(20);

/// Lasts from the start until the first peer is in, or until the verdict.
pub(super) struct Search {
    /// `None` once the search is over, or if there was nobody to look for.
    deadline: Option<Instant>,
    started: Instant,
    reach: Reach,
    /// The reach that the invite asks for, or `None` for a code.
    needs: Option<Reach>,
    /// Whether a relay is where the table should be: the invite's, or with a code, the player's.
    is_by_relay: bool,
    /// Why a peer that the invite names turned us away.
    refusal: Option<Trouble>,
    /// Whether this peer has been at the table before, and so can wait for others to upgrade.
    is_returning: bool,
    /// When the owner was last told of a peer of another version.
    told_of_version: Option<Instant>,
}

impl Search {
    pub(super) fn new(config: &Config, has_relays: bool, has_nostr: bool) -> Self {
        let has_addresses = !config.invite.addresses().is_empty();
        let is_needed = has_addresses || !(config.invite.is_new || config.saved.is_some());
        let seconds = match config.reach {
            Reach::Internet => 60,
            _ if has_relays || has_nostr => 15,
            Reach::Loopback if has_addresses => 1,
            Reach::Lan if has_addresses => 4,
            Reach::Loopback | Reach::Lan => 8,
        };
        Self {
            deadline: is_needed.then(|| Instant::now() + Duration::from_secs(seconds)),
            started: Instant::now(),
            reach: config.reach,
            needs: config.invite.reach(),
            is_by_relay: match config.invite.addresses() {
                [] => has_relays,
                addresses => addresses.iter().any(Address::is_circuit),
            },
            refusal: None,
            is_returning: config.saved.is_some(),
            told_of_version: None,
        }
    }

    pub(super) fn is_on(&self) -> bool {
        self.deadline.is_some()
    }

    pub(super) fn end(&mut self) {
        self.deadline = None;
    }

    /// A peer would not have us, or we would not have it.
    pub(super) fn on_refusal(
        &mut self,
        io: &NodeIo,
        book: &AddressBook,
        peer: PeerId,
        why: Trouble,
    ) {
        let named = book.contacts.iter().filter(|(_, c)| c.standing == Standing::Named);
        let named: Vec<_> = named.filter(|(_, c)| !c.shunned).map(|(peer, _)| *peer).collect();
        // Discovery turns up other tables all the time, and that is nobody's mistake.
        if !self.is_on() || (why == Trouble::WrongSecret && !named.contains(&peer)) {
            return;
        }
        self.refusal = Some(why);
        if why != Trouble::WrongSecret || named == [peer] {
            self.end();
            io.tell_owner(Event::Trouble(why));
        }
    }

    /// A holder of the invite runs another version. That ends a newcomer's visit, and anyone else
    /// is told who must upgrade.
    pub(super) fn on_other_version(&mut self, io: &NodeIo, is_newer: bool) {
        let trouble = match (self.is_on() && !self.is_returning, is_newer) {
            (true, false) => Trouble::OlderTable,
            (true, true) => Trouble::NewerTable,
            (false, false) => Trouble::OlderPeer,
            (false, true) => Trouble::NewerPeer,
        };
        self.end();
        if self.told_of_version.is_none_or(|at| at.elapsed() >= REMINDER) {
            self.told_of_version = Some(Instant::now());
            io.tell_owner(Event::Trouble(trouble));
        }
    }

    pub(super) fn tend(
        &mut self,
        io: &mut NodeIo,
        connections: &Connections,
        book: &AddressBook,
        progress: SearchProgress,
        nostr: Option<Health>,
    ) {
        let Some(mut deadline) = self.deadline else {
            return;
        };
        if !(progress.dht_answers || progress.relay_answers || progress.has_found) {
            deadline = deadline.min(self.started + DHT_SILENCE);
        }
        let mut contacts = book.contacts.values();
        let is_hopeful = connections.values().any(|connection| connection.is_proving())
            || contacts.any(|contact| !contact.has_been_tried && !contact.dials.is_empty());
        let overtime = if is_hopeful { OVERTIME } else { Duration::ZERO };
        if io.alarm.is_due(deadline + overtime) {
            let verdict = self.refusal.take().unwrap_or_else(|| self.failed_stage(progress, nostr));
            io.tell_owner(Event::Trouble(verdict));
            self.end();
        }
    }

    fn failed_stage(&self, progress: SearchProgress, nostr: Option<Health>) -> Trouble {
        let is_full_invite = self.needs.is_some();
        match (self.reach, self.needs) {
            (Reach::Loopback, Some(Reach::Lan)) => Trouble::NeedsLan,
            (Reach::Loopback | Reach::Lan, Some(Reach::Internet)) => Trouble::NeedsInternet,
            _ if nostr == Some(Health::Up) && is_full_invite => Trouble::NotFoundOnNostr,
            _ if progress.has_found => Trouble::FoundButUnreachable,
            (Reach::Internet, None) if progress.dht_answers => Trouble::NotFoundInDht,
            (Reach::Internet, Some(_)) if progress.dht_answers => Trouble::GoneFromInternet,
            _ if nostr == Some(Health::Up) => Trouble::NotFoundOnNostr,
            (Reach::Loopback | Reach::Lan, _) if nostr.is_some() && !self.is_by_relay => {
                Trouble::NoNostrRelay
            }
            (Reach::Internet, _) if !progress.relay_answers => Trouble::DhtUnreachable,
            _ if self.is_by_relay && !progress.relay_answers => Trouble::TableRelayDown,
            _ if self.is_by_relay && is_full_invite => Trouble::GoneFromRelay,
            (Reach::Internet, _) => Trouble::DhtUnreachable,
            _ if self.is_by_relay => Trouble::NotFoundAtRelay,
            _ if is_full_invite => Trouble::Unreachable,
            _ => Trouble::NotFound,
        }
    }
}

/// The stages of a search that have worked.
#[derive(Clone, Copy)]
pub(super) struct SearchProgress {
    pub relay_answers: bool,
    pub dht_answers: bool,
    pub has_found: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_verdict_advises_a_step_that_the_player_has_taken() {
        for case in 0..16 * 3 * 4 * 3 {
            let reaches = [Reach::Loopback, Reach::Lan, Reach::Internet];
            let (reach, needs) = (reaches[case / 16 % 3], reaches.get(case / 48 % 4).copied());
            let nostr = [None, Some(Health::Up), Some(Health::Down)][case / 192];
            let [is_by_relay, relay_answers, dht_answers, has_found] =
                [1, 2, 4, 8].map(|bit| case & bit != 0);
            let config = Config::new((&[1; 32]).into(), crate::Invite::generate(), reach, 1);
            let search = Search { needs, is_by_relay, ..Search::new(&config, false, false) };
            let verdict = search
                .failed_stage(SearchProgress { relay_answers, dht_answers, has_found }, nostr);
            let is_needless = match verdict {
                Trouble::NeedsLan => reach != Reach::Loopback,
                Trouble::NeedsInternet => reach == Reach::Internet,
                Trouble::Unreachable => reach == Reach::Internet || is_by_relay,
                Trouble::NotFound => reach == Reach::Internet || is_by_relay || needs.is_some(),
                Trouble::NotFoundInDht => needs.is_some(),
                Trouble::NoNostrRelay => nostr != Some(Health::Down),
                Trouble::NotFoundOnNostr => nostr != Some(Health::Up),
                _ => false,
            };
            assert!(verdict.bars_joining() && !is_needless, "case {case}: {verdict:?}");
        }
    }
}
