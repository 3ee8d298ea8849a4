//! Web servers, named by a URL for people and by a multiaddress for libp2p.

use std::{
    fmt,
    net::{IpAddr, Ipv4Addr},
    str::FromStr,
};

use libp2p::{Multiaddr, multiaddr::Protocol};

/// The scheme, host and port of a server that gives out the page, or takes WebSockets. It is read
/// from, and displayed as, a URL such as `https://dice.example.org/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WebAddress {
    is_https: bool,
    host: Protocol<'static>,
    port: u16,
}

fn usual_port(is_https: bool) -> u16 {
    if is_https { 443 } else { 80 }
}

fn is_host_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    (1..=128).contains(&name.len()) && name.bytes().all(is_allowed)
}

impl WebAddress {
    /// Whether it is reached over TLS.
    pub fn is_https(&self) -> bool {
        self.is_https
    }

    /// The port that a browser connects to.
    pub fn port(&self) -> u16 {
        self.port
    }

    pub(crate) fn plain(host: Protocol<'static>, port: u16) -> Self {
        Self { is_https: false, host, port }
    }

    /// The server at the start of a WebSocket address.
    pub(crate) fn of(address: &Multiaddr) -> Option<Self> {
        use Protocol::{Dns, Dns4, Dns6, Ip4, Ip6, Tcp, Tls, Ws, Wss};
        let parts: Vec<_> = address.iter().collect();
        let (host, port, is_https) = match &parts[..] {
            [host, Tcp(port), Ws(_), ..] => (host, *port, false),
            [host, Tcp(port), Wss(_), ..] | [host, Tcp(port), Tls, Ws(_), ..] => {
                (host, *port, true)
            }
            _ => return None,
        };
        match host {
            Ip4(_) | Ip6(_) => {}
            // The name ends up in a URL, so a peer must not smuggle anything else into it.
            Dns(name) | Dns4(name) | Dns6(name) if is_host_name(name) => {}
            _ => return None,
        }
        Some(Self { is_https, host: host.clone().acquire(), port })
    }

    pub(crate) fn multiaddr(&self) -> Multiaddr {
        let tls = self.is_https.then_some(Protocol::Tls);
        let start = [self.host.clone(), Protocol::Tcp(self.port)];
        start.into_iter().chain(tls).chain([Protocol::Ws("/".into())]).collect()
    }

    /// The name or the IP address, without brackets.
    pub(crate) fn host(&self) -> String {
        match &self.host {
            Protocol::Ip4(ip) => ip.to_string(),
            Protocol::Ip6(ip) => ip.to_string(),
            Protocol::Dns(name) | Protocol::Dns4(name) | Protocol::Dns6(name) => name.to_string(),
            _ => String::new(),
        }
    }

    /// The host and any unusual port, as a URL has them.
    pub(crate) fn authority(&self) -> String {
        let host = self.host();
        let host = if host.contains(':') { format!("[{host}]") } else { host };
        if self.port == usual_port(self.is_https) { host } else { format!("{host}:{}", self.port) }
    }

    pub(crate) fn socket_url(&self) -> String {
        self.to_string().replacen("http", "ws", 1)
    }
}

impl fmt::Display for WebAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}/", if self.is_https { "https" } else { "http" }, self.authority())
    }
}

impl FromStr for WebAddress {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let url = text.trim().to_ascii_lowercase();
        let wrong = |why| format!("{why}; write it as https://HOST or https://HOST:PORT");
        let (is_https, rest) = match url.split_once("://") {
            Some(("https", rest)) => (true, rest),
            Some(("http", rest)) => (false, rest),
            _ => return Err(wrong("it does not start with https:// or http://")),
        };
        let rest = rest.trim_end_matches('/');
        if rest.contains(['/', '?', '#']) {
            return Err(wrong("the page needs a host name or a port of its own, with no path"));
        }
        let (host, port) = match rest.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')) {
            Some((host, port)) => (host, port.parse().ok().filter(|port| *port != 0)),
            None => (rest, Some(usual_port(is_https))),
        };
        let port = port.ok_or_else(|| wrong("its port is not a number from 1 to 65535"))?;
        let host = match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(ip) => ip.into(),
            // Peers tell that a tab is on their own machine by its address. A certificate needs the name.
            Err(_) if host == "localhost" && !is_https => Ipv4Addr::LOCALHOST.into(),
            Err(_) if is_host_name(host) => Protocol::Dns(host.to_owned().into()),
            Err(_) => return Err(wrong("its host is neither a name nor an IP address")),
        };
        Ok(Self { is_https, host, port })
    }
}

/// The form in which a tab can dial a direct address, if any. Every terminal and relay takes
/// WebSockets on its TCP port, but a page that came over https may open only secure ones.
pub(crate) fn for_tab(address: &Multiaddr, page_is_https: bool) -> Option<Multiaddr> {
    let parts: Vec<_> = address.iter().collect();
    let address = match &parts[..] {
        [host, port @ Protocol::Tcp(_)] | [host, port @ Protocol::Tcp(_), Protocol::P2p(_)] => {
            [host.clone(), port.clone(), Protocol::Ws("/".into())].into_iter().collect()
        }
        _ => address.clone(),
    };
    WebAddress::of(&address).filter(|server| server.is_https || !page_is_https).map(|_| address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_as_people_type_them_become_addresses_and_back() {
        for (typed, address, shown) in [
            (
                " HTTPS://Dice.Example.org// ",
                "/dns/dice.example.org/tcp/443/tls/ws",
                "https://dice.example.org/",
            ),
            ("http://192.0.2.1:4748", "/ip4/192.0.2.1/tcp/4748/ws", "http://192.0.2.1:4748/"),
            ("https://[fd00::1]", "/ip6/fd00::1/tcp/443/tls/ws", "https://[fd00::1]/"),
            ("http://[fd00::1]:81/", "/ip6/fd00::1/tcp/81/ws", "http://[fd00::1]:81/"),
        ] {
            let server: WebAddress = typed.parse().unwrap();
            assert_eq!(server.multiaddr().to_string(), address);
            assert_eq!(WebAddress::of(&server.multiaddr()).unwrap().to_string(), shown);
        }
        for wrong in ["dice.example.org", "https://", "https://a/b", "https://a:0", "https://a@b"] {
            assert!(wrong.parse::<WebAddress>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_peer_cannot_put_its_own_text_into_a_url() {
        let host = Protocol::Dns("evil\u{1b}[2J@x#".into());
        let address = [host, Protocol::Tcp(443), Protocol::Wss("/".into())].into_iter().collect();
        assert_eq!(WebAddress::of(&address), None);
    }

    #[test]
    fn a_tab_dials_tcp_ports_as_websockets_unless_its_page_is_secure() {
        let url = |text: &str, https| {
            let address = for_tab(&text.parse().unwrap(), https)?;
            Some(WebAddress::of(&address)?.socket_url())
        };
        assert_eq!(url("/ip4/192.0.2.1/tcp/7", false).unwrap(), "ws://192.0.2.1:7/");
        assert_eq!(url("/ip4/192.0.2.1/tcp/7", true), None);
        assert_eq!(url("/ip4/192.0.2.1/tcp/7/ws", true), None);
        assert_eq!(url("/ip4/192.0.2.1/udp/7/quic-v1", false), None);
        assert_eq!(url("/dns4/a.invalid/tcp/443/wss", true).unwrap(), "wss://a.invalid/");
    }
}
