//! Binding ports.

use std::{collections::HashMap, net::TcpListener, time::Duration};

use futures::StreamExt;
use libp2p::{
    Multiaddr, Swarm, TransportError,
    core::transport::ListenerId,
    swarm::{NetworkBehaviour, SwarmEvent},
};
use tokio::time::timeout;

use crate::{NetError, Reach, address::Address};

/// The system lists a wildcard's interfaces in one burst; this much silence ends it.
const END_OF_BURST: Duration = Duration::from_millis(5);
const FIRST_ADDRESS: Duration = Duration::from_secs(5);

/// TCP and QUIC on everything that `reach` allows.
pub(crate) fn defaults(reach: Reach, port: u16) -> Vec<Multiaddr> {
    let hosts: &[_] = match reach {
        Reach::Loopback => &["/ip4/127.0.0.1"],
        Reach::Lan | Reach::Internet => &["/ip4/0.0.0.0", "/ip6/::"],
    };
    let both = |host| [format!("{host}/tcp/{port}"), format!("{host}/udp/{port}/quic-v1")];
    hosts.iter().flat_map(both).filter_map(|text| text.parse().ok()).collect()
}

impl crate::Saved {
    /// What opens a table again on the ports that its full `invite` names, while they are free.
    pub fn ports_of(invite: &crate::Invite) -> Self {
        let same_port = |old: &Multiaddr| {
            let port = old.port().unwrap_or_default();
            let mut all = [defaults(Reach::Loopback, port), defaults(Reach::Lan, port)].concat();
            all.retain(|address| address.is_quic() == old.is_quic());
            all
        };
        let own = invite.addresses().iter().filter(|it| !it.is_circuit() && !it.is_websocket());
        Self { listen: own.flat_map(same_port).collect(), ..Self::default() }
    }
}

/// Where to listen.
pub(crate) struct Ports<'a> {
    pub reach: Reach,
    /// Replaces the defaults, and every one must work.
    pub asked: &'a [Multiaddr],

    /// An earlier run's addresses, whose ports stand in for port 0 while they are free.
    pub earlier: &'a [Multiaddr],
}

impl Ports<'_> {
    /// Waits until the swarm knows its addresses. Returns what was bound, with the real ports,
    /// and the other events that came meanwhile.
    pub(crate) async fn listen<B: NetworkBehaviour>(
        &self,
        swarm: &mut Swarm<B>,
    ) -> Result<(Vec<Multiaddr>, Vec<SwarmEvent<B::ToSwarm>>), NetError> {
        let mut wanted = self.asked.to_vec();
        if wanted.is_empty() {
            wanted = defaults(self.reach, 0);
        }
        // A circuit address names a relay, so there is no port to bind for it.
        wanted.retain(|address| address.relay().is_none());
        // A machine need not have IPv6, nor the socket options that QUIC sets. Wine lacks those.
        let is_awaited = |address: &Multiaddr| {
            !self.asked.is_empty() || address.ip().is_some_and(|ip| ip.is_ipv4())
        };
        let is_needed = |address: &Multiaddr| {
            is_awaited(address) && !(self.asked.is_empty() && address.is_quic())
        };
        let mut silent = HashMap::new();
        for address in &wanted {
            if self.reach == Reach::Loopback && !address.is_loopback() {
                return Err(NetError::OutOfReach(address.clone()));
            }
            let earlier = self.earlier.iter().find(|old| old.with_port(0) == *address);
            let reused = earlier.and_then(|old| bind(swarm, old).ok());
            match reused.map_or_else(|| bind(swarm, address), Ok) {
                Ok(id) => drop(silent.insert(id, address)),
                Err(error) if is_needed(address) => return Err(error),
                Err(error) => tracing::debug!(%error, "not listening"),
            }
        }

        let has_wildcard = wanted.iter().any(|a| a.ip().is_some_and(|ip| ip.is_unspecified()));
        let (mut bound, mut others) = (Vec::new(), Vec::new());
        loop {
            let patience = match silent.values().any(|address| is_awaited(address)) {
                true => FIRST_ADDRESS,
                false if has_wildcard => END_OF_BURST,
                false => break,
            };
            match timeout(patience, swarm.select_next_some()).await {
                Ok(SwarmEvent::NewListenAddr { listener_id, address }) => {
                    let asked = silent.remove(&listener_id).zip(address.port());
                    bound.extend(asked.map(|(asked, port)| asked.with_port(port)));
                }
                // A busy network must not prolong the wait.
                Ok(_) if others.len() > 256 => break,
                Ok(event) => others.push(event),
                Err(_) => break,
            }
        }
        bound.sort_by_key(Multiaddr::to_vec);
        Ok((bound, others))
    }
}

fn bind<B: NetworkBehaviour>(
    swarm: &mut Swarm<B>,
    address: &Multiaddr,
) -> Result<ListenerId, NetError> {
    let failed = |cause: String| NetError::Listen { address: address.clone(), cause };
    // libp2p sets SO_REUSEPORT, and would share a TCP port with another process in silence. A
    // plain socket on `::` also takes the IPv4 port, which we may hold ourselves by now.
    if let (Some(ip), Some(port @ 1..)) = (address.ip(), address.port())
        && !address.is_quic()
        && !(ip.is_ipv6() && ip.is_unspecified())
    {
        TcpListener::bind((ip, port)).map_err(|error| failed(error.to_string()))?;
    }
    swarm.listen_on(address.clone()).map_err(|error| match error {
        TransportError::MultiaddrNotSupported(_) => {
            failed("it is neither /ip4/HOST/tcp/PORT nor /ip4/HOST/udp/PORT/quic-v1".into())
        }
        TransportError::Other(error) => failed(error.to_string()),
    })
}
