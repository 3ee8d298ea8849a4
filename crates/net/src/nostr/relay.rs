//! A Nostr relay's name: a URL for people, and a multiaddress in an invite.

use std::{fmt, str::FromStr};

use libp2p::{Multiaddr, multiaddr::Protocol};
use serde::{Deserialize, Serialize};

use crate::{Config, NetError, WebAddress, address::Address};

/// From the list that Trystero ships, whose relays take ephemeral events from unknown keys.
const BUILT_IN: [&str; 5] = [
    "wss://nos.lol",
    "wss://nostr.robosats.org",
    "wss://nostr.stakey.net",
    "wss://relay.degmods.com",
    "wss://relay.routstr.com",
];
/// The most relays that one table uses.
const MAX_RELAYS: usize = 8;
const MAX_PATH: usize = 48;

/// A Nostr relay. It is read from, and displayed as, a URL such as `wss://relay.example.org`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct NostrRelay {
    pub(crate) server: WebAddress,
    /// It starts with a slash.
    pub(crate) path: String,
}

/// The path ends up in an HTTP request and on screens, so an invite must not smuggle anything in.
fn is_path(path: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
    path.starts_with('/') && path.len() <= MAX_PATH && path.bytes().all(is_allowed)
}

impl NostrRelay {
    /// The public relays that are used where none is named.
    pub fn built_in() -> Vec<Self> {
        BUILT_IN.iter().map(|url| url.parse().expect("the list holds URLs")).collect()
    }

    /// In an invite, a relay is a WebSocket address that names no peer.
    pub(crate) fn of(address: &Multiaddr) -> Option<Self> {
        let (Protocol::Ws(path) | Protocol::Wss(path)) = address.iter().last()? else {
            return None;
        };
        let relay = Self { server: WebAddress::of(address)?, path: path.into_owned() };
        (is_path(&relay.path) && relay.multiaddr() == *address).then_some(relay)
    }

    pub(crate) fn multiaddr(&self) -> Multiaddr {
        let mut address = self.server.multiaddr();
        address.pop();
        address.with(Protocol::Ws(self.path.as_str().into()))
    }

    /// The relays that a peer uses: those that its player and its invite name, or else the usual.
    pub(crate) fn chosen(config: &Config) -> Result<Vec<Self>, NetError> {
        let is_in_reach = |relay: &Self| relay.multiaddr().is_dialable(config.reach);
        if let Some(far) = config.nostr.iter().find(|relay| !is_in_reach(relay)) {
            return Err(NetError::ServerOutOfReach(far.to_string(), config.reach));
        }
        let invited = config.invite.addresses().iter().filter_map(Self::of);
        let mut named: Vec<_> = invited.chain(config.nostr.iter().cloned()).collect();
        if named.is_empty() {
            named.clone_from(&config.usual_nostr);
        }
        let mut relays = Vec::new();
        for relay in named.into_iter().filter(is_in_reach) {
            if relays.len() < MAX_RELAYS && !relays.contains(&relay) {
                relays.push(relay);
            }
        }
        Ok(relays)
    }
}

impl fmt::Display for NostrRelay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.path == "/" { "" } else { &self.path };
        write!(f, "{}{path}", self.server.socket_url().trim_end_matches('/'))
    }
}

impl FromStr for NostrRelay {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (scheme, rest) = text.trim().split_once("://")?;
            let (host, path) = rest.find('/').map_or((rest, "/"), |at| rest.split_at(at));
            let secure = scheme.to_ascii_lowercase().strip_prefix("ws")?.to_owned();
            let server = format!("http{secure}://{host}").parse().ok()?;
            is_path(path).then(|| Self { server, path: path.to_owned() })
        };
        read().ok_or_else(|| {
            "that is no Nostr relay's URL; write wss://HOST, with a port or a short path if it has \
             one"
            .to_owned()
        })
    }
}

impl TryFrom<String> for NostrRelay {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<NostrRelay> for String {
    fn from(relay: NostrRelay) -> Self {
        relay.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Invite, Reach};

    fn relays(urls: &[&str]) -> Vec<NostrRelay> {
        urls.iter().map(|url| url.parse().unwrap()).collect()
    }

    fn invite_naming(relays: &[NostrRelay]) -> Invite {
        let addresses = relays.iter().map(NostrRelay::multiaddr).collect();
        Invite::generate().with_addresses(addresses).to_string().parse().unwrap()
    }

    #[test]
    fn a_url_comes_back_from_an_invite_as_it_went_in() {
        for url in ["wss://a.invalid", "wss://a.invalid:8443/Nostr/v2", "ws://[::1]:7"] {
            let invite = invite_naming(&relays(&[url]));
            assert_eq!(NostrRelay::of(&invite.addresses()[0]).unwrap().to_string(), url);
        }
        for wrong in ["a.invalid", "https://a.invalid", "wsx://a", "wss://", "wss://a/b c"] {
            assert!(wrong.parse::<NostrRelay>().is_err(), "{wrong}");
        }
        let host: Multiaddr = "/dns/a.invalid/tcp/80".parse().unwrap();
        assert_eq!(NostrRelay::of(&host.with(Protocol::Ws("/ HTTP/1.1\r\nX: y".into()))), None);
    }

    #[test]
    fn only_the_internet_reaches_for_a_relay_that_nobody_named() {
        let (near, far) = (relays(&["ws://127.0.0.1:7"]), relays(&["wss://a.invalid"]));
        let chosen = |reach, flag: &[_], invited: &[_]| {
            let config = Config::new((&[1; 32]).into(), invite_naming(invited), reach, 1);
            NostrRelay::chosen(&Config { nostr: flag.to_vec(), ..config }).ok()
        };
        assert_eq!(chosen(Reach::Loopback, &[], &[]), Some(vec![]));
        assert_eq!(chosen(Reach::Lan, &[], &[]), Some(vec![]));
        assert_eq!(chosen(Reach::Internet, &[], &[]), Some(NostrRelay::built_in()));
        assert_eq!(chosen(Reach::Internet, &far, &[]), Some(far.clone()));
        assert_eq!(chosen(Reach::Internet, &[], &far), Some(far.clone()));
        assert_eq!(chosen(Reach::Lan, &far, &far), Some(far.clone()));
        assert_eq!(chosen(Reach::Loopback, &near, &far), Some(near));
        assert_eq!(chosen(Reach::Loopback, &far, &[]), None);
    }
}
