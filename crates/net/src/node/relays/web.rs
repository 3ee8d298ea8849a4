//! What tabs and terminals that share a relay must learn from it, in order to find each other.

use libp2p::{Multiaddr, PeerId, identify};
use tokio::sync::watch;

use super::{RelayRole, Relays};
use crate::{
    WebAddress,
    address::{self, Address},
    node::{address_book::AddressBook, members::Members},
    platform::IS_TAB,
    wire::transport::AGENT,
};

impl Relays {
    /// The page of the first named relay that serves one.
    pub(in crate::node) fn page(&self) -> watch::Receiver<Option<WebAddress>> {
        self.page.subscribe()
    }

    /// A terminal learns the relay's WebSocket, and a tab its TCP and QUIC ports. Either one's
    /// invite is then of use to the other.
    pub(super) fn learn_other_side(&mut self, id: PeerId, info: &identify::Info) -> Option<()> {
        let is_named = |role| matches!(role, RelayRole::Asked | RelayRole::Invited);
        let relay = self.all.get_mut(&id).filter(|relay| is_named(relay.role))?;
        let offered = info.listen_addrs.iter().map(Address::bare);
        let offered = offered.filter(|a| !a.is_circuit() && a.is_dialable(self.reach));
        let (sockets, ports): (Vec<_>, Vec<_>) = offered.partition(Address::is_websocket);
        if IS_TAB {
            self.add(id, address::one_of_each_kind(ports), RelayRole::Invited);
            return Some(());
        }
        let servers = sockets.iter().filter_map(WebAddress::of);
        let server = servers.min_by_key(|server| !server.is_https())?;
        relay.addresses.retain(|address| !address.is_websocket());
        // It goes first, since only a relay's first few addresses are published.
        relay.addresses.insert(0, server.multiaddr());
        if info.agent_version == AGENT && self.page.borrow().is_none() {
            self.page.send_replace(Some(server));
        }
        Some(())
    }

    /// A tab also uses the relays of the others, which remain when the terminals that it dials go.
    pub(in crate::node) fn adopt_from(&mut self, members: &Members, book: &AddressBook) {
        let cards = members.iter().flat_map(|(peer, _)| book.card(peer));
        let relays: Vec<(PeerId, Multiaddr)> =
            cards.filter_map(|address| address.relay()).collect();
        for (id, address) in relays {
            if address.is_websocket() && !book.contacts.contains_key(&id) {
                self.add(id, [address], RelayRole::Invited);
            }
        }
    }
}
