//! Holders of one invite.

use liars_dice_net::{Event, Invite, MAX_ANSWER, MAX_GOSSIP, MAX_REQUEST, Route};

use crate::peer::{Peer, address, code, config, key, meet, round_trip, table};

#[tokio::test]
async fn eight_peers_from_one_invite_all_connect_and_outlive_the_organiser() {
    let mut peers = table(8).await;
    let organiser = peers.remove(0);
    organiser.net.close().await;
    for peer in &mut peers {
        peer.disconnected(key(1)).await;
    }
    peers[0].net.publish(b"liar".to_vec());
    for peer in &mut peers[1..] {
        assert_eq!(peer.hears(b"liar").await, key(2));
    }
}

#[tokio::test]
async fn gossip_sent_the_moment_of_connected_arrives_over_tcp_and_quic() {
    for listen in ["/ip4/127.0.0.1/tcp/0", "/ip4/127.0.0.1/udp/0/quic-v1"] {
        let mut only = config(1, Invite::generate());
        only.listen = vec![address(listen)];
        let mut anne = Peer::with(only).await;
        let mut jack = Peer::join(2, &anne).await;
        anne.connected(jack.key).await;
        anne.net.publish(b"first".to_vec());
        jack.hears(b"first").await;
        jack.until(|e| matches!(e, Event::Link { route: Route::Direct, rtt: Some(_), .. })).await;
    }
}

#[tokio::test]
async fn the_stated_sizes_are_carried_and_larger_ones_are_not() {
    let [mut anne, mut jack] = table(2).await.try_into().ok().unwrap();
    anne.net.publish(vec![1; MAX_GOSSIP + 1]);
    anne.net.publish(vec![2; MAX_GOSSIP]);
    let first = jack.until(|event| matches!(event, Event::Gossip { .. })).await;
    assert!(matches!(first, Event::Gossip { bytes, .. } if bytes == [2; MAX_GOSSIP]));
    for i in 10..20 {
        anne.net.publish(vec![i; MAX_GOSSIP]);
    }
    jack.hears(&vec![19; MAX_GOSSIP]).await;
    round_trip(&mut anne, &mut jack, vec![3; MAX_REQUEST], vec![4; MAX_ANSWER]).await;
    anne.net.ask(jack.key, vec![5; MAX_REQUEST + 1]);
    anne.until(|event| matches!(event, Event::Unanswered(_))).await;
}

#[tokio::test]
async fn a_dropped_reply_and_an_unknown_peer_both_end_in_unanswered() {
    let [mut anne, mut jack] = table(2).await.try_into().ok().unwrap();
    anne.net.ask(key(9), vec![]);
    anne.until(|event| matches!(event, Event::Unanswered(peer) if *peer == key(9))).await;
    anne.net.ask(jack.key, vec![]);
    drop(jack.until(|event| matches!(event, Event::Asked { .. })).await);
    anne.until(|event| matches!(event, Event::Unanswered(peer) if *peer == key(2))).await;
}

#[tokio::test]
async fn closing_sends_what_was_queued() {
    let [anne, mut jack] = table(2).await.try_into().ok().unwrap();
    for i in 0..50 {
        anne.net.publish(vec![i]);
    }
    anne.net.close().await;
    for i in 0..50 {
        jack.hears(&[i]).await;
    }
}

#[tokio::test]
async fn an_owner_dials_a_bot_that_knows_no_address() {
    let mut owner = Peer::open(1).await;
    let mut bot = Peer::with(config(2, code(&owner.net.invite()))).await;
    owner.net.dial(&bot.net.invite());
    meet(&mut owner, &mut bot).await;
}

#[tokio::test]
async fn everyone_stops_and_comes_back_with_only_what_was_saved() {
    let mut peers = table(3).await;
    let invite = code(&peers[0].net.invite());
    let mut saved = Vec::new();
    for peer in &mut peers {
        peer.net.seat((1..=3).map(key).collect());
        let knows_all = |e: &Event| matches!(e, Event::Save(s) if format!("{s:?}").matches("/p2p/").count() == 4);
        let event = peer.until(knows_all).await;
        peer.unclaimed.push(event);
        saved.push(peer.saved());
    }
    for peer in peers {
        peer.net.close().await;
    }
    let mut back = Vec::new();
    for (seed, saved) in (1..).zip(saved) {
        let mut resumed = config(seed, invite.clone());
        resumed.saved = Some(saved);
        back.push(Peer::with(resumed).await);
    }
    crate::peer::mesh(&mut back).await;
}
