//! STUN servers, which tell a tab the address at which other homes see it.

use std::{fmt, net::SocketAddr, str::FromStr};

use crate::{DirectPath, WebAddress};

/// From the list that Trystero ships. It takes two to recognise a symmetric NAT.
const BUILT_IN: [&str; 2] = ["stun:stun.l.google.com:19302", "stun:stun.cloudflare.com:3478"];
const USUAL_PORT: u16 = 3478;

/// A STUN server. It is read from, and displayed as, a URL such as `stun:stun.example.org:3478`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StunServer(pub(crate) WebAddress);

impl StunServer {
    /// The public servers that are used where none is named.
    pub fn built_in() -> Vec<Self> {
        BUILT_IN.iter().map(|url| url.parse().expect("the list holds URLs")).collect()
    }
}

impl fmt::Display for StunServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0.host(), self.0.port()) {
            (host, port) if host.contains(':') => write!(f, "stun:[{host}]:{port}"),
            (host, port) => write!(f, "stun:{host}:{port}"),
        }
    }
}

impl FromStr for StunServer {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let host = text.trim().trim_start_matches("stun:");
        let url = match host.contains(':') && !host.ends_with(']') {
            true => format!("http://{host}"),
            false => format!("http://{host}:{USUAL_PORT}"),
        };
        url.parse().map(Self).map_err(|_| "that is no STUN server; write HOST or HOST:PORT")
    }
}

/// Judges the addresses at which the servers saw one socket of each IP family.
pub(crate) fn judge(seen: &[SocketAddr]) -> DirectPath {
    let is_steady =
        |it: &SocketAddr| seen.iter().all(|other| other == it || other.is_ipv4() != it.is_ipv4());
    match seen {
        [] => DirectPath::NoStunServer,
        _ if seen.iter().any(is_steady) => DirectPath::Likely,
        _ => DirectPath::SymmetricNat,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_is_a_host_with_an_optional_scheme_and_port() {
        let read = |text: &str| text.parse::<StunServer>().ok().map(|it| it.to_string());
        assert_eq!(read("a.invalid").unwrap(), "stun:a.invalid:3478");
        assert_eq!(read("stun:a.invalid:80").unwrap(), "stun:a.invalid:80");
        assert_eq!(read("[::1]").unwrap(), "stun:[::1]:3478");
        for wrong in ["", "stun:", "turn:a.invalid", "a.invalid:0", "a b", "wss://a.invalid"] {
            assert_eq!(read(wrong), None, "{wrong}");
        }
    }

    #[test]
    fn a_direct_path_is_likely_if_one_ip_family_keeps_its_address() {
        let [one, two, six] =
            ["192.0.2.1:1", "192.0.2.1:2", "[2001:db8::1]:3"].map(|it| it.parse().unwrap());
        assert_eq!(judge(&[]), DirectPath::NoStunServer);
        assert_eq!(judge(&[one, one]), DirectPath::Likely);
        assert_eq!(judge(&[one, two]), DirectPath::SymmetricNat);
        assert_eq!(judge(&[one, two, six]), DirectPath::Likely);
    }
}
