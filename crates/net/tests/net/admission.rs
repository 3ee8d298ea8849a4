//! Who gets in, and what the others are told.

use liars_dice_net::{Invite, Trouble};

use crate::peer::{Peer, code, config, key, meet};

#[tokio::test]
async fn a_wrong_secret_is_told_and_gets_nothing() {
    let mut host = Peer::open(1).await;
    let wrong = Invite::generate().with_addresses(host.net.invite().addresses().to_vec());
    let mut stranger = Peer::with(config(2, wrong)).await;
    assert_eq!(stranger.trouble().await, Trouble::WrongSecret);
    let mut friend = Peer::join(3, &host).await;
    meet(&mut host, &mut friend).await;
    assert!(!host.has_seen(stranger.key) && !stranger.has_seen(host.key));
}

#[tokio::test]
async fn another_version_is_told() {
    let host = Peer::open(1).await;
    let mut newer = config(2, host.net.invite());
    newer.protocol_version += 1;
    assert_eq!(Peer::with(newer).await.trouble().await, Trouble::OtherVersion);
}

#[tokio::test]
async fn a_table_that_comes_to_need_version_2_keeps_those_who_speak_it_and_tells_the_rest() {
    let bilingual = |seed, invite| {
        let mut config = config(seed, invite);
        config.newest_version = Some(config.protocol_version + 1);
        Peer::with(config)
    };
    let mut host = bilingual(1, Invite::generate()).await;
    let mut old = Peer::join(2, &host).await;
    meet(&mut host, &mut old).await;

    host.net.require(config(1, host.net.invite()).protocol_version + 1);
    host.disconnected(old.key).await;
    old.net.close().await;
    assert_eq!(Peer::join(3, &host).await.trouble().await, Trouble::OtherVersion);
    let mut upgraded = bilingual(3, host.net.invite()).await;
    meet(&mut host, &mut upgraded).await;
}

#[tokio::test]
async fn a_closed_table_is_unreachable_and_the_message_says_what_to_try() {
    let host = Peer::open(1).await;
    let invite = host.net.invite();
    host.net.close().await;
    let trouble = Peer::with(config(2, invite)).await.trouble().await;
    assert_eq!(trouble, Trouble::Unreachable);
    assert!(trouble.to_string().contains("--network internet"));
}

#[tokio::test]
async fn a_code_that_finds_nothing_says_so() {
    let mut lost = Peer::with(config(2, code(&Invite::generate()))).await;
    assert_eq!(lost.trouble().await, Trouble::NotFound);
}

#[tokio::test]
async fn spectators_fill_their_room_but_never_a_players_place() {
    let mut host = Peer::open(1).await;
    let players = vec![key(1), key(2)];
    host.net.seat(players.clone());
    let mut crowd = Vec::new();
    for seed in 10..34 {
        let spectator = Peer::join(seed, &host).await;
        spectator.net.seat(players.clone());
        host.connected(spectator.key).await;
        crowd.push(spectator);
    }
    assert_eq!(Peer::join(99, &host).await.trouble().await, Trouble::Full);
    let mut player = Peer::join(2, &host).await;
    meet(&mut host, &mut player).await;
}
