//! Where a terminal serves the page, and the link to it.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use libp2p::PeerId;

use crate::{Config, Invite, Reach, address::Address, identity};

pub(crate) struct PageOrigin {
    pub me: PeerId,
    /// The one address that the player allowed us to listen on, if there is such a limit.
    only_on: Option<IpAddr>,
    /// Where the page is served now, and where an earlier run at this table served it.
    pub port: Option<u16>,
    pub earlier_port: Option<u16>,
}

impl PageOrigin {
    pub(crate) async fn find(config: &mut Config) -> Self {
        let ports = config.listen.iter().filter(|address| !address.is_circuit());
        let mut asked: Vec<_> = ports.filter_map(Address::ip).collect();
        asked.sort_by_key(|ip| (!ip.is_unspecified(), ip.is_loopback(), ip.is_ipv6()));
        let usual = (config.reach == Reach::Loopback).then_some(Ipv4Addr::LOCALHOST.into());
        Self {
            me: identity::keypair(&config.key).public().to_peer_id(),
            only_on: asked.first().copied().filter(|ip| !ip.is_unspecified()).or(usual),
            port: None,
            earlier_port: config.saved.as_ref().and_then(|saved| saved.page_port),
        }
    }

    /// Of our addresses in the invite, the one that a phone on the same Wi-Fi most likely reaches.
    fn host(&self, invite: &Invite) -> IpAddr {
        let own = invite.addresses().iter().filter_map(Address::split_peer);
        let own = own.filter(|(peer, address)| *peer == self.me && !address.is_circuit());
        // The invite puts a public address first, but that may be the router's.
        let is_at_home =
            |ip: &IpAddr| matches!(ip, IpAddr::V4(ip) if ip.is_private() && ip.octets()[0] != 172);
        let hosts = own.filter_map(|(_, address)| address.ip());
        let best = hosts.min_by_key(|ip| (!is_at_home(ip), ip.is_ipv6()));
        self.only_on.or(best).unwrap_or(Ipv4Addr::LOCALHOST.into())
    }

    pub(crate) fn interface(&self, invite: &Invite) -> IpAddr {
        self.only_on.unwrap_or(match self.host(invite) {
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        })
    }

    pub(crate) fn link(&self, invite: &Invite) -> Option<String> {
        let server = SocketAddr::new(self.host(invite), self.port?);
        Some(format!("http://{server}/#{}", invite.code()))
    }
}
