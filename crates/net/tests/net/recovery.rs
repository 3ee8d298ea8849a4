//! Connections that die, double or idle.

use std::{net::TcpListener, time::Duration};

use liars_dice_net::{Event, Invite, Net, NetError};
use libp2p::multiaddr::Protocol;
use tokio::time::timeout;

use crate::{
    peer::{PATIENCE, Peer, address, code, config, key, meet, mesh, round_trip},
    proxy::Proxy,
};

/// Their one connection goes through the proxy.
async fn pair_through_a_proxy() -> (Peer, Peer, Proxy) {
    let mut jack = Peer::open(2).await;
    let proxy = Proxy::before(jack.net.invite().addresses()).await;
    let invite = code(&jack.net.invite()).with_addresses(vec![proxy.address.clone()]);
    let mut anne = Peer::with(config(1, invite)).await;
    meet(&mut anne, &mut jack).await;
    (anne, jack, proxy)
}

#[tokio::test]
async fn a_silent_connection_is_replaced_before_anyone_is_reported_gone() {
    let (mut anne, mut jack, proxy) = pair_through_a_proxy().await;
    proxy.strand();
    meet(&mut anne, &mut jack).await;
    // Gossip would take the dead connection half of the time, if it were still there.
    round_trip(&mut anne, &mut jack, vec![1], vec![2]).await;
    for i in 0..50 {
        anne.net.publish(vec![i]);
        jack.hears(&[i]).await;
    }
    assert!(!anne.unclaimed.iter().any(|event| matches!(event, Event::Disconnected(_))));
}

#[tokio::test]
async fn a_peer_that_restarts_behind_a_dead_connection_gets_gossip_both_ways() {
    let (anne, mut jack, proxy) = pair_through_a_proxy().await;
    proxy.strand();
    drop(anne);
    let mut anne = Peer::join(1, &jack).await;
    meet(&mut anne, &mut jack).await;
    for i in 0..20 {
        anne.net.publish(vec![1, i]);
        jack.hears(&[1, i]).await;
        jack.net.publish(vec![2, i]);
        anne.hears(&[2, i]).await;
    }
}

#[tokio::test]
async fn a_peer_that_dies_without_a_word_is_reported_gone() {
    let (anne, mut jack, proxy) = pair_through_a_proxy().await;
    proxy.strand();
    drop(anne);
    jack.disconnected(key(1)).await;
}

#[tokio::test]
async fn two_who_dial_each_other_at_once_connect_and_go_on_when_the_spare_closes() {
    let invite = Invite::generate();
    let mut pair =
        [Peer::with(config(1, invite.clone())).await, Peer::with(config(2, invite)).await];
    pair[0].net.dial(&pair[1].net.invite());
    pair[1].net.dial(&pair[0].net.invite());
    // Once for each connection, and once more for the one that closes.
    for _ in 0..3 {
        mesh(&mut pair).await;
    }
    let [anne, jack] = &mut pair;
    for i in 0..100 {
        anne.net.publish(vec![1, i]);
        jack.hears(&[1, i]).await;
        jack.net.publish(vec![2, i]);
        anne.hears(&[2, i]).await;
    }
}

#[tokio::test]
async fn an_idle_connection_stays_open_and_says_little() {
    let (mut anne, mut jack, proxy) = pair_through_a_proxy().await;
    round_trip(&mut anne, &mut jack, vec![], vec![]).await;
    let before = proxy.seen().len();
    // Past libp2p's usual idle timeout; what is under test is that nothing happens.
    let start = std::time::Instant::now();
    tokio::time::sleep(Duration::from_secs(11)).await;
    let per_second = (proxy.seen().len() - before) as u64 / start.elapsed().as_secs();
    assert!(per_second < 120, "{per_second} bytes a second");
    jack.net.publish(b"still here".to_vec());
    anne.hears(b"still here").await;
    assert!(!anne.has_seen(jack.key), "it had to reconnect");
}

#[tokio::test]
async fn a_tcp_port_is_never_shared_with_another_peer() {
    let mut first = Peer::open(1).await;
    let Event::Save(saved) = first.until(|event| matches!(event, Event::Save(_))).await else {
        unreachable!()
    };
    let mut copy = config(1, first.net.invite());
    copy.saved = Some(saved);
    let (old, new) = (first.net.invite(), Peer::with(copy).await.net.invite());
    assert!(new.addresses().iter().all(|address| !old.addresses().contains(address)));

    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut asked = config(2, Invite::generate());
    asked.listen =
        vec![address(&format!("/ip4/127.0.0.1/tcp/{}", taken.local_addr().unwrap().port()))];
    assert!(matches!(Net::start(asked).await, Err(NetError::Listen { .. })));
}

/// Two peers who dialled each other from their listening ports would share one broken connection.
#[tokio::test]
async fn a_peer_is_never_dialled_from_the_listening_port() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = Protocol::Tcp(listener.local_addr().unwrap().port());
    let (anne, jack) = (Peer::open(1).await, Peer::open(2).await);
    let jacks = jack.net.invite().addresses()[0].replace(1, |_| Some(port)).unwrap();
    anne.net.dial(&Invite::generate().with_addresses(vec![jacks]));
    let (_, source) = timeout(PATIENCE, listener.accept()).await.unwrap().unwrap();
    let listening = anne.net.invite().addresses()[0].iter().nth(1).unwrap().acquire();
    assert!(matches!(listening, Protocol::Tcp(port) if port != source.port()));
}
