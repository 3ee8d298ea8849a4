//! Fails a QUIC dial at once when the system has no route for it.
//!
//! QUIC only logs such an error, and waits out its handshake. The addresses behind a host name are
//! tried one after another, so a home without IPv6 would lose five seconds on each IPv6 address.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket},
    pin::Pin,
    task::{Context, Poll},
};

use libp2p::{
    Multiaddr, Transport, TransportError,
    core::transport::{DialOpts, ListenerId, TransportEvent},
    quic,
};

use crate::address::Address;

pub(super) struct RoutedQuic(pub quic::tokio::Transport);

impl Transport for RoutedQuic {
    type Output = <quic::tokio::Transport as Transport>::Output;
    type Error = quic::Error;
    type ListenerUpgrade = <quic::tokio::Transport as Transport>::ListenerUpgrade;
    type Dial = <quic::tokio::Transport as Transport>::Dial;

    fn dial(
        &mut self,
        address: Multiaddr,
        options: DialOpts,
    ) -> Result<Self::Dial, TransportError<quic::Error>> {
        if let (Some(ip), Some(port), true) = (address.ip(), address.port(), address.is_quic()) {
            let any: IpAddr = if ip.is_ipv4() {
                Ipv4Addr::UNSPECIFIED.into()
            } else {
                Ipv6Addr::UNSPECIFIED.into()
            };
            // Connecting a UDP socket looks up the route, and sends nothing.
            let routed = UdpSocket::bind((any, 0)).and_then(|socket| socket.connect((ip, port)));
            routed.map_err(|error| TransportError::Other(error.into()))?;
        }
        self.0.dial(address, options)
    }

    fn listen_on(
        &mut self,
        id: ListenerId,
        address: Multiaddr,
    ) -> Result<(), TransportError<quic::Error>> {
        self.0.listen_on(id, address)
    }

    fn remove_listener(&mut self, id: ListenerId) -> bool {
        self.0.remove_listener(id)
    }

    fn poll(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<TransportEvent<Self::ListenerUpgrade, quic::Error>> {
        Pin::new(&mut self.0).poll(cx)
    }
}
