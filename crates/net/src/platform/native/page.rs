//! Where a terminal serves the page, and the URL to it.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use libp2p::PeerId;

use super::TabSockets;
use crate::{Config, HostedPage, Invite, Reach, address::Address, identity, web_address::for_tab};

pub(crate) struct PageOrigin {
    pub me: PeerId,
    /// The one address that the player allowed us to listen on, if there is such a limit.
    only_on: Option<IpAddr>,
    /// Where the page is served now, and where an earlier run at this table served it.
    pub port: Option<u16>,
    pub earlier_port: Option<u16>,
    /// A copy elsewhere, for when this terminal serves none.
    pub hosted: Option<HostedPage>,
}

impl PageOrigin {
    pub(crate) async fn find(config: &mut Config, _: &TabSockets) -> Self {
        let ports = config.listen.iter().filter(|address| !address.is_circuit());
        let mut asked: Vec<_> = ports.filter_map(Address::ip).collect();
        asked.sort_by_key(|ip| (!ip.is_unspecified(), ip.is_loopback(), ip.is_ipv6()));
        let usual = (config.reach == Reach::Loopback).then_some(Ipv4Addr::LOCALHOST.into());
        Self {
            me: identity::keypair(&config.key).public().to_peer_id(),
            only_on: asked.first().copied().filter(|ip| !ip.is_unspecified()).or(usual),
            port: None,
            earlier_port: config.saved.as_ref().and_then(|saved| saved.page_port),
            hosted: None,
        }
    }

    /// Of our addresses in the invite, the one that a phone on the same Wi-Fi most likely reaches.
    fn host(&self, invite: &Invite) -> IpAddr {
        let own = invite.addresses().iter().filter_map(Address::split_peer);
        let own = own.filter(|(peer, address)| *peer == self.me && !address.is_circuit());
        let hosts = own.filter_map(|(_, address)| address.ip());
        let best = || likeliest(hosts, default_route());
        self.only_on.or_else(best).unwrap_or(Ipv4Addr::LOCALHOST.into())
    }

    pub(crate) fn interface(&self, invite: &Invite) -> IpAddr {
        self.only_on.unwrap_or(match self.host(invite) {
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        })
    }

    pub(crate) fn url(&self, invite: &Invite) -> Option<String> {
        if let Some(port) = self.port {
            let server = SocketAddr::new(self.host(invite), port);
            return Some(format!("http://{server}/#{}", invite.code()));
        }
        let page = self.hosted.as_ref()?;
        let is_for_tab = |address| for_tab(address, page.server.is_https()).is_some();
        invite.addresses().iter().any(is_for_tab).then(|| format!("{page}#{invite}"))
    }
}

/// The invite puts a public address first, but that may be the router's. A private one may be
/// Docker's or a VPN's, unless the default route leaves from it.
fn likeliest(hosts: impl Iterator<Item = IpAddr>, routed: Option<IpAddr>) -> Option<IpAddr> {
    hosts.min_by_key(|&ip| match ip {
        IpAddr::V4(v4) if v4.is_private() && Some(ip) == routed => 0,
        IpAddr::V4(v4) if v4.is_private() && v4.octets()[0] != 172 => 1,
        IpAddr::V4(_) => 2,
        IpAddr::V6(_) => 3,
    })
}

/// The address from which the default route leaves. Connecting a UDP socket sends nothing.
fn default_route() -> Option<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect((Ipv4Addr::new(192, 0, 2, 1), 9)).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_link_names_the_address_of_the_default_route() {
        let ip = |text: &str| text.parse::<IpAddr>().unwrap();
        let hosts = ["203.0.113.5", "172.17.0.1", "10.8.0.2", "172.20.10.2", "192.168.1.7"].map(ip);
        for (routed, named) in [
            (Some("192.168.1.7"), "192.168.1.7"),
            (Some("172.20.10.2"), "172.20.10.2"),
            (None, "10.8.0.2"),
        ] {
            assert_eq!(likeliest(hosts.into_iter(), routed.map(ip)), Some(ip(named)));
        }
    }
}
