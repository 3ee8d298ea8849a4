//! Strangers and members who send too much.

use std::{
    io::ErrorKind::WouldBlock,
    time::{Duration, Instant},
};

use futures::{StreamExt, future::try_join_all};
use liars_dice_net::{Event, Invite, Multiaddr};
use libp2p::{
    Swarm, Transport,
    core::upgrade::Version,
    gossipsub::{self, IdentTopic, MessageAuthenticity, ValidationMode},
    identity::Keypair,
    multiaddr::Protocol,
    noise,
    swarm::{self, NetworkBehaviour, SwarmEvent, dummy},
    tcp, yamux,
};
use rand::{Rng, SeedableRng, rngs::StdRng};
use tokio::{
    io::AsyncWriteExt,
    net::{TcpStream, UdpSocket},
    time::timeout,
};

use crate::peer::{PATIENCE, Peer, key, meet, round_trip, table};

/// The TCP address, its port, and the QUIC port.
fn ports(invite: &Invite) -> (Multiaddr, u16, u16) {
    let (mut tcp, mut udp) = (None, None);
    for address in invite.addresses() {
        match address.iter().nth(1) {
            Some(Protocol::Tcp(port)) => tcp = Some((address.clone(), port)),
            Some(Protocol::Udp(port)) => udp = Some(port),
            _ => {}
        }
    }
    let (address, tcp) = tcp.unwrap();
    (address, tcp, udp.unwrap())
}

/// A libp2p peer that has the address, and not the invite.
fn stranger<B: NetworkBehaviour>(behaviour: B, address: Multiaddr) -> Swarm<B> {
    let key = Keypair::generate_ed25519();
    let transport = tcp::tokio::Transport::default()
        .upgrade(Version::V1)
        .authenticate(noise::Config::new(&key).unwrap())
        .multiplex(yamux::Config::default());
    let config = swarm::Config::with_tokio_executor().with_idle_connection_timeout(PATIENCE);
    let mut swarm = Swarm::new(transport.boxed(), behaviour, key.public().to_peer_id(), config);
    swarm.dial(address).unwrap();
    swarm
}

#[tokio::test]
async fn junk_and_idle_sockets_harm_nothing_and_lock_nobody_out() {
    let mut host = Peer::open(1).await;
    let (_, tcp, udp) = ports(&host.net.invite());
    let mut rng = StdRng::seed_from_u64(1);
    let mut junk = [0; 1200];
    let datagrams = UdpSocket::bind("127.0.0.1:0").await.unwrap();
    for _ in 0..100 {
        rng.fill_bytes(&mut junk);
        datagrams.send_to(&junk, ("127.0.0.1", udp)).await.unwrap();
        let mut stream = TcpStream::connect(("127.0.0.1", tcp)).await.unwrap();
        let _ = stream.write_all(&junk).await;
    }
    let mut idle = Vec::new();
    for _ in 0..100 {
        idle.push(TcpStream::connect(("127.0.0.1", tcp)).await.unwrap());
    }
    let mut friend = Peer::join(2, &host).await;
    meet(&mut host, &mut friend).await;

    // The oldest has already made way: this does not wait for a timeout.
    let oldest = idle.remove(0).into_std().unwrap();
    assert!(
        oldest
            .peek(&mut junk)
            .map_or_else(|error| error.kind() != WouldBlock, |length| length == 0)
    );
}

#[tokio::test]
async fn a_stranger_cannot_even_negotiate_gossip() {
    let host = Peer::open(1).await;
    let config = gossipsub::ConfigBuilder::default()
        .protocol_id("/liars-dice/gossip/1", gossipsub::Version::V1_1)
        .validation_mode(ValidationMode::Anonymous)
        .build();
    let mut gossip: gossipsub::Behaviour =
        gossipsub::Behaviour::new(MessageAuthenticity::Anonymous, config.unwrap()).unwrap();
    gossip.subscribe(&IdentTopic::new("t")).unwrap();
    let mut swarm = stranger(gossip, ports(&host.net.invite()).0);
    loop {
        if let SwarmEvent::Behaviour(event) =
            timeout(PATIENCE, swarm.select_next_some()).await.unwrap()
        {
            assert!(matches!(event, gossipsub::Event::GossipsubNotSupported { .. }), "{event:?}");
            break;
        }
    }
}

#[tokio::test]
async fn a_crowd_of_strangers_is_thinned_and_a_friend_still_gets_in() {
    let mut host = Peer::open(1).await;
    let stay = |_| {
        let mut swarm = stranger(dummy::Behaviour, ports(&host.net.invite()).0);
        tokio::spawn(async move {
            let start = Instant::now();
            while !matches!(
                swarm.next().await,
                Some(
                    SwarmEvent::ConnectionClosed { .. }
                        | SwarmEvent::OutgoingConnectionError { .. }
                )
            ) {}
            start.elapsed()
        })
    };
    let crowd: Vec<_> = (0..40).map(stay).collect();
    let mut friend = Peer::join(2, &host).await;
    meet(&mut host, &mut friend).await;
    let stays = timeout(PATIENCE, try_join_all(crowd)).await.unwrap().unwrap();
    // Some were crowded out, and the rest ran out of time.
    let time_to_prove = Duration::from_secs(10);
    assert!(stays.iter().any(|stay| *stay < time_to_prove), "{stays:?}");
    assert!(stays.iter().any(|stay| *stay >= time_to_prove), "{stays:?}");
    round_trip(&mut host, &mut friend, vec![1], vec![2]).await;
}

#[tokio::test]
async fn a_flooding_spectator_is_held_to_its_allowance_while_players_talk() {
    let [mut anne, mut jack, pest] = table(3).await.try_into().ok().unwrap();
    anne.net.seat(vec![key(1), key(2)]);
    round_trip(&mut anne, &mut jack, vec![], vec![]).await;
    let start = Instant::now();
    for i in 0..100u8 {
        pest.net.publish(vec![i; 60_000]);
    }
    anne.hears(&[10; 60_000]).await;
    for i in 0..100 {
        jack.net.publish(vec![i]);
        anne.hears(&[i]).await;
    }
    let flood = anne
        .unclaimed
        .iter()
        .filter(|e| matches!(e, Event::Gossip { from, .. } if *from == key(3)));
    // Up to ten more are on their way from the connection before the first is charged for.
    let allowed = 1024 * 1024 + 32 * 1024 * (start.elapsed().as_secs() as usize + 1) + 10 * 60_000;
    assert!(flood.count() * 60_000 <= allowed);
}
