//! Gossip between peers who cannot connect.

use liars_dice_net::{Event, Invite, PeerKey};

use crate::{
    peer::{Peer, code, config, key, meet, round_trip},
    proxy::Proxy,
};

/// Two spectators never dial each other, which makes them a pair that cannot connect.
async fn spectator(seed: u8, invite: Invite, players: &[PeerKey]) -> Peer {
    let peer = Peer::with(config(seed, invite)).await;
    peer.net.seat(players.to_vec());
    peer
}

async fn player_and_two_spectators() -> [Peer; 3] {
    let mut player = Peer::open(1).await;
    player.net.seat(vec![key(1)]);
    let mut left = spectator(2, player.net.invite(), &[key(1)]).await;
    let mut right = spectator(3, player.net.invite(), &[key(1)]).await;
    meet(&mut player, &mut left).await;
    meet(&mut player, &mut right).await;
    [player, left, right]
}

#[tokio::test]
async fn only_gossip_that_was_passed_on_reaches_the_far_side() {
    let [mut player, left, mut right] = player_and_two_spectators().await;
    left.net.publish(b"junk".to_vec());
    left.net.publish(b"valid".to_vec());
    drop(
        player
            .until(|event| matches!(event, Event::Gossip { bytes, .. } if bytes == b"junk"))
            .await,
    );
    player.hears(b"valid").await;
    let first = right.until(|event| matches!(event, Event::Gossip { .. })).await;
    assert!(
        matches!(first, Event::Gossip { from, bytes, .. } if from == key(1) && bytes == b"valid")
    );
}

#[tokio::test]
async fn a_full_mesh_forwards_nothing() {
    let mut jack = Peer::open(1).await;
    let proxy = Proxy::before(jack.net.invite().addresses()).await;
    let invite = code(&jack.net.invite()).with_addresses(vec![proxy.address.clone()]);
    let mut mary = Peer::with(config(2, invite)).await;
    meet(&mut jack, &mut mary).await;
    let mut anne = Peer::join(3, &jack).await;
    meet(&mut anne, &mut jack).await;
    meet(&mut anne, &mut mary).await;
    round_trip(&mut anne, &mut jack, vec![], vec![]).await;

    let before = proxy.seen().len();
    let large = vec![7; 20_000];
    anne.net.publish(large.clone());
    assert_eq!(mary.hears(&large).await, anne.key);
    assert_eq!(jack.hears(&large).await, anne.key);
    // A copy would have travelled ahead of these.
    jack.net.publish(b"from jack".to_vec());
    mary.net.publish(b"from mary".to_vec());
    mary.hears(b"from jack").await;
    jack.hears(b"from mary").await;
    assert!(proxy.seen().len() - before < large.len());
}
