//! A peer whose events can be awaited in any order.

use std::time::Duration;

use ed25519_dalek::SigningKey;
use liars_dice_net::{Config, Event, Invite, Multiaddr, Net, PeerKey, Reach, Saved, Trouble};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub fn key(seed: u8) -> PeerKey {
    SigningKey::from_bytes(&[seed; 32]).verifying_key().to_bytes()
}

pub fn config(seed: u8, invite: Invite) -> Config {
    Config::new(SigningKey::from_bytes(&[seed; 32]), invite, Reach::Loopback, 1)
}

pub fn address(text: &str) -> Multiaddr {
    text.parse().unwrap()
}

/// The code alone.
pub fn code(invite: &Invite) -> Invite {
    invite.code().parse().unwrap()
}

pub struct Peer {
    pub net: Net,
    pub key: PeerKey,
    /// Events that have come, and that no wait has claimed.
    pub unclaimed: Vec<Event>,
}

impl Peer {
    pub async fn with(config: Config) -> Self {
        let key = config.key.verifying_key().to_bytes();
        Self { net: Net::start(config).await.unwrap(), key, unclaimed: Vec::new() }
    }

    pub async fn open(seed: u8) -> Self {
        Self::with(config(seed, Invite::generate())).await
    }

    pub async fn join(seed: u8, host: &Self) -> Self {
        Self::with(config(seed, host.net.invite())).await
    }

    pub async fn until(&mut self, wanted: impl Fn(&Event) -> bool) -> Event {
        let wait = async {
            loop {
                if let Some(at) = self.unclaimed.iter().position(&wanted) {
                    return self.unclaimed.remove(at);
                }
                self.unclaimed.push(self.net.next().await.expect("the network runs"));
            }
        };
        let event = tokio::time::timeout(PATIENCE, wait).await;
        event.unwrap_or_else(|_| {
            let seen: Vec<_> =
                self.unclaimed.iter().map(|e| format!("{:.70}", format!("{e:?}"))).collect();
            panic!("waited in vain; saw {seen:#?}")
        })
    }

    pub async fn connected(&mut self, other: PeerKey) {
        self.until(|event| matches!(event, Event::Connected(peer) if *peer == other)).await;
    }

    pub async fn disconnected(&mut self, other: PeerKey) {
        self.until(|event| matches!(event, Event::Disconnected(peer) if *peer == other)).await;
        self.unclaimed.retain(|event| !matches!(event, Event::Connected(peer) if *peer == other));
    }

    /// Waits for this gossip, passes it on, and returns who delivered it.
    pub async fn hears(&mut self, text: &[u8]) -> PeerKey {
        match self
            .until(|event| matches!(event, Event::Gossip { bytes, .. } if bytes == text))
            .await
        {
            Event::Gossip { from, ticket, .. } => {
                self.net.pass_on(ticket);
                from
            }
            _ => unreachable!(),
        }
    }

    pub async fn trouble(&mut self) -> Trouble {
        match self.until(|event| matches!(event, Event::Trouble(_))).await {
            Event::Trouble(trouble) => trouble,
            _ => unreachable!(),
        }
    }

    pub fn saved(&self) -> Saved {
        let last = self.unclaimed.iter().rev().find_map(|event| match event {
            Event::Save(saved) => Some(saved.clone()),
            _ => None,
        });
        last.expect("something was saved")
    }

    pub fn has_seen(&self, other: PeerKey) -> bool {
        self.unclaimed.iter().any(|event| matches!(event, Event::Connected(peer) if *peer == other))
    }
}

pub async fn meet(a: &mut Peer, b: &mut Peer) {
    a.connected(b.key).await;
    b.connected(a.key).await;
}

/// Waits until everyone is connected to everyone.
pub async fn mesh(peers: &mut [Peer]) {
    let keys: Vec<_> = peers.iter().map(|peer| peer.key).collect();
    for peer in peers {
        for &other in &keys {
            if other != peer.key {
                peer.connected(other).await;
            }
        }
    }
}

/// Adds one peer to a full mesh. One at a time, since a test's peers all share one thread.
pub async fn welcome(peers: &mut Vec<Peer>, mut newcomer: Peer) {
    for peer in peers.iter_mut() {
        meet(peer, &mut newcomer).await;
    }
    peers.push(newcomer);
}

pub async fn table(size: u8) -> Vec<Peer> {
    let mut peers = vec![Peer::open(1).await];
    for seed in 2..=size {
        let newcomer = Peer::join(seed, &peers[0]).await;
        welcome(&mut peers, newcomer).await;
    }
    peers
}

/// A request and its answer, which also shows that earlier frames have had time to arrive.
pub async fn round_trip(asker: &mut Peer, answerer: &mut Peer, request: Vec<u8>, answer: Vec<u8>) {
    asker.net.ask(answerer.key, request.clone());
    let Event::Asked { peer, bytes, reply } =
        answerer.until(|e| matches!(e, Event::Asked { .. })).await
    else {
        unreachable!()
    };
    assert_eq!((peer, bytes), (asker.key, request));
    answerer.net.answer(reply, answer.clone());
    let ended = asker.until(|e| matches!(e, Event::Answered { .. } | Event::Unanswered(_))).await;
    assert!(
        matches!(ended, Event::Answered { peer, bytes } if peer == answerer.key && bytes == answer)
    );
}
