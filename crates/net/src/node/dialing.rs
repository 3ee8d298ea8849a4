//! Dialling whoever should be here and is not.

use std::time::Duration;

use libp2p::{Multiaddr, PeerId, core::transport::PortUse};

use super::{
    address_book::{AddressBook, AddressKind, CIRCUIT_HEAD_START, HEAD_START, Standing},
    connections::Connections,
    io::NodeIo,
    members::Members,
    relays::Relays,
};
use crate::{Route, address::Address};

/// After an outage, a connection may have backed off for seconds. A fresh attempt this often finds
/// the end of it sooner.
pub(super) const PROBE: Duration = Duration::from_millis(200);
const PROBE_FOR: Duration = Duration::from_secs(15);
/// How often to look for a direct way to a peer that is reached through a relay.
const UPGRADE: Duration = Duration::from_secs(20);
/// DCUtR tries once for each circuit, so a punch that failed by bad luck needs another circuit.
const REPUNCHES: u8 = 2;
/// How long a handshake in progress keeps us from dialling again.
const HANDSHAKE: Duration = Duration::from_secs(3);
/// How long a peer that is neither named nor seated is remembered.
const MEMORY: Duration = Duration::from_secs(60);

fn backoff(absence: Duration) -> Duration {
    (absence / 8).clamp(Duration::from_millis(500), Duration::from_secs(5))
}

pub(super) fn tend(
    io: &mut NodeIo,
    book: &mut AddressBook,
    connections: &Connections,
    members: &Members,
    relays: &mut Relays,
) {
    for peer in book.contacts.keys().copied().collect::<Vec<_>>() {
        let due = addresses_due(io, book, connections, members, peer).unwrap_or_default();
        for kind in [AddressKind::Tcp, AddressKind::Quic, AddressKind::Circuit] {
            let mut addresses: Vec<_> =
                due.iter().filter(|address| AddressKind::of(address) == kind).cloned().collect();
            if kind == AddressKind::Circuit {
                addresses = relays.usable_circuits(io, addresses);
            }
            // Two peers who dial each other from their listening ports make one TCP connection
            // with two initiators, and it fails.
            if !addresses.is_empty()
                && let Some(id) = io.start_dial(peer, addresses, PortUse::New)
                && let Some(contact) = book.contacts.get_mut(&peer)
            {
                contact.dials.push((id, kind));
            }
        }
    }
}

/// Brings a contact's timers up to date, and returns the addresses at which to dial it now.
fn addresses_due(
    io: &mut NodeIo,
    book: &mut AddressBook,
    connections: &Connections,
    members: &Members,
    peer: PeerId,
) -> Option<Vec<Multiaddr>> {
    let now = io.alarm.now;
    let route = connections.best_to(&peer).map(|(_, connection)| connection.route());
    let mut theirs = connections.values().filter(|c| c.peer == peer);
    let is_silent = route.is_none() && theirs.clone().any(|c| c.is_live());
    let is_arriving = theirs.any(|c| c.is_proving() && now < c.since + HANDSHAKE);
    let is_spectator = members.is_spectator(&peer);
    let contact = book.contacts.get_mut(&peer)?;

    if route.is_some() {
        if contact.absent_since.take().is_some() {
            contact.next_dial = now + UPGRADE;
        }
        contact.probe_until = None;
    } else if contact.absent_since.is_none() {
        contact.absent_since = Some(now);
        (contact.next_dial, contact.circuits_after) = match contact.we_dialled {
            true => (now, now),
            false => (now + 3 * HEAD_START, now + CIRCUIT_HEAD_START),
        };
        contact.probe_until = (is_silent && contact.we_dialled).then_some(now + PROBE_FOR);
    }
    let absence = now - contact.absent_since.unwrap_or(now);
    if contact.standing != Standing::Named && absence > MEMORY {
        debug_assert!(!members.seats().contains(&peer), "a player is never forgotten");
        book.contacts.remove(&peer);
        return None;
    }
    // Spectators do their own dialling, and have no need of each other.
    let is_unwanted = contact.shunned || (is_spectator && contact.standing == Standing::Member);
    if is_unwanted || is_arriving || route == Some(Route::Direct) {
        return None;
    }

    let mut wanted = Vec::new();
    let period = if route.is_some() { UPGRADE } else { backoff(absence) };
    if io.alarm.every(&mut contact.next_dial, period) {
        let is_pending = |kind| contact.dials.iter().any(|(_, other)| *other == kind);
        wanted = contact.addresses();
        let has_tcp = wanted.iter().any(|address| AddressKind::of(address) == AddressKind::Tcp);
        let is_first_try = !contact.has_been_tried && contact.dials.is_empty();
        let punches_again = route.is_some() && contact.we_dialled && contact.repunches < REPUNCHES;
        contact.repunches += u8::from(punches_again);
        wanted.retain(|address| {
            let is_useful = match AddressKind::of(address) {
                AddressKind::Tcp => true,
                // A process's first QUIC handshake stops to seed a random generator, so TCP
                // tries first. On loopback, TCP's refusal settles the matter.
                AddressKind::Quic => !(has_tcp && (is_first_try || address.is_loopback())),
                AddressKind::Circuit => {
                    punches_again || (route.is_none() && now >= contact.circuits_after)
                }
            };
            is_useful && !is_pending(AddressKind::of(address))
        });
    }
    if contact.probe_until.is_some_and(|until| now < until)
        && io.alarm.every(&mut contact.next_probe, PROBE)
    {
        wanted.extend(contact.last_good.clone().filter(|last| !wanted.contains(last)));
    }
    Some(wanted)
}
