//! Who gets in, and what the others are told.

use liars_dice_net::{Invite, Saved, Trouble};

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
async fn both_sides_are_told_who_must_upgrade_and_only_a_newcomer_gives_up() {
    use Trouble::{NewerPeer, NewerTable, OlderPeer, OlderTable};
    for (version, returns, guest_hears, host_hears) in [
        (0, false, NewerTable, OlderPeer),
        (2, false, OlderTable, NewerPeer),
        (0, true, NewerPeer, OlderPeer),
        (2, true, OlderPeer, NewerPeer),
    ] {
        let mut host = Peer::open(1).await;
        let mut other = config(2, host.net.invite());
        other.protocol_version = version;
        other.saved = returns.then(Saved::default);
        let mut guest = Peer::with(other).await;
        assert_eq!(guest.trouble().await, guest_hears);
        assert_eq!(host.trouble().await, host_hears);
        assert_eq!((guest_hears.bars_joining(), host_hears.bars_joining()), (!returns, false));

        guest.net.close().await;
        let mut upgraded = Peer::join(2, &host).await;
        meet(&mut host, &mut upgraded).await;
    }
}

#[tokio::test]
async fn a_closed_table_is_unreachable() {
    let host = Peer::open(1).await;
    let invite = host.net.invite();
    host.net.close().await;
    let trouble = Peer::with(config(2, invite)).await.trouble().await;
    assert_eq!(trouble, Trouble::Unreachable);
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
