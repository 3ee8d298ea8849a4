//! Peers that bind no port, so that a relay is the only way between them.

use ed25519_dalek::SigningKey;
use liars_dice_net::{
    Event, Invite, Multiaddr, Nat, Net, NetError, Reach, Relay, RelayConfig, Route, Trouble,
    diagnose,
};
use libp2p::multiaddr::Protocol;
use tokio::task::JoinHandle;

use crate::{
    peer::{Peer, address, code, config, key, meet, welcome},
    proxy::Proxy,
};

async fn relay(change: impl FnOnce(&mut RelayConfig)) -> (Vec<Multiaddr>, JoinHandle<()>) {
    let mut config = RelayConfig::new(SigningKey::from_bytes(&[200; 32]), Reach::Loopback);
    config.listen = vec![address("/ip4/127.0.0.1/tcp/0")];
    change(&mut config);
    let relay = Relay::start(config).await.unwrap();
    (relay.addresses().to_vec(), tokio::spawn(relay.run()))
}

async fn behind(relay: &Multiaddr, seed: u8, invite: Invite) -> Peer {
    let mut config = config(seed, invite);
    config.listen = vec![relay.clone().with(Protocol::P2pCircuit)];
    Peer::with(config).await
}

#[tokio::test]
async fn a_table_of_eight_meets_by_the_code_alone_and_talks_through_the_relay() {
    let (addresses, _task) = relay(|_| {}).await;
    let mut peers = vec![behind(&addresses[0], 1, Invite::generate()).await];
    for seed in 2..=8 {
        let newcomer = behind(&addresses[0], seed, code(&peers[0].net.invite())).await;
        welcome(&mut peers, newcomer).await;
    }
    let speaker = peers.pop().unwrap();
    for peer in &mut peers {
        // Closing a spare circuit can lose gossip. The game then syncs, and so does this.
        for attempt in 0.. {
            speaker.net.publish([&peer.key[..], &[attempt]].concat());
            let me = peer.key;
            let event = peer.until(|event| match event {
                Event::Gossip { from, bytes, .. } => *from == key(8) && bytes.starts_with(&me),
                Event::Connected(other) => *other == key(8),
                _ => false,
            });
            if matches!(event.await, Event::Gossip { .. }) {
                break;
            }
        }
        peer.until(|e| matches!(e, Event::Link { route: Route::Relayed, rtt: Some(_), .. })).await;
    }
}

#[tokio::test]
async fn the_first_invite_names_the_relay_and_a_friend_needs_nothing_else() {
    let (addresses, _task) = relay(|_| {}).await;
    let mut host = behind(&addresses[0], 1, Invite::generate()).await;
    let mut friend = Peer::with(config(2, host.net.invite().to_string().parse().unwrap())).await;
    meet(&mut host, &mut friend).await;
}

#[tokio::test]
async fn circuits_that_are_cut_come_back_and_nobody_is_reported_gone() {
    let (addresses, _task) = relay(|config| config.limits.circuit_bytes = 16 * 1024).await;
    let mut anne = behind(&addresses[0], 1, Invite::generate()).await;
    let mut jack = behind(&addresses[0], 2, anne.net.invite()).await;
    meet(&mut anne, &mut jack).await;
    for cut in 0..3 {
        anne.net.publish(vec![cut; 20 * 1024]);
        meet(&mut anne, &mut jack).await;
        jack.net.publish(vec![cut]);
        anne.hears(&[cut]).await;
    }
    let mut events = anne.unclaimed.iter().chain(&jack.unclaimed);
    assert!(!events.any(|event| matches!(event, Event::Disconnected(_))));
}

#[tokio::test]
async fn a_stalled_connection_to_the_relay_is_replaced_before_anyone_is_reported_gone() {
    let (addresses, _task) = relay(|_| {}).await;
    let proxy = Proxy::before(&addresses).await;
    let mut anne = behind(&proxy.address, 1, Invite::generate()).await;
    let mut jack = behind(&proxy.address, 2, anne.net.invite()).await;
    meet(&mut anne, &mut jack).await;
    for stall in 0..2 {
        proxy.strand();
        // What goes into the old connection is lost, so Anne repeats herself on each new one.
        let speaking = async {
            for attempt in 0.. {
                anne.connected(key(2)).await;
                anne.net.publish(vec![stall, attempt]);
            }
        };
        tokio::select! {
            () = speaking => unreachable!(),
            _ = jack.until(|e| matches!(e, Event::Gossip { bytes, .. } if bytes[0] == stall)) => {}
        }
        assert!(!anne.unclaimed.iter().any(|event| matches!(event, Event::Disconnected(_))));
    }
}

#[tokio::test]
async fn a_relay_that_answers_is_kept_when_another_player_falls_silent() {
    let (addresses, _task) = relay(|_| {}).await;
    let (annes, jacks) = (Proxy::before(&addresses).await, Proxy::before(&addresses).await);
    let mut anne = behind(&annes.address, 1, Invite::generate()).await;
    let mut jack = behind(&jacks.address, 2, code(&anne.net.invite())).await;
    meet(&mut anne, &mut jack).await;
    jacks.strand();
    drop(jack);
    anne.disconnected(key(2)).await;
    assert_eq!(annes.connections(), 1);
}

#[tokio::test]
async fn players_find_each_other_again_when_the_relay_restarts() {
    let (addresses, task) = relay(|_| {}).await;
    let mut anne = behind(&addresses[0], 1, Invite::generate()).await;
    let mut jack = behind(&addresses[0], 2, anne.net.invite()).await;
    meet(&mut anne, &mut jack).await;
    anne.net.seat(vec![key(1), key(2)]);
    jack.net.seat(vec![key(1), key(2)]);
    task.abort();
    anne.disconnected(jack.key).await;
    jack.disconnected(anne.key).await;
    assert_eq!(anne.trouble().await, Trouble::RelayUnreachable);
    let _again = relay(|config| config.listen = vec![addresses[0].iter().take(2).collect()]).await;
    meet(&mut anne, &mut jack).await;
}

#[tokio::test]
async fn a_relay_is_no_member_and_a_wrong_secret_fails_through_it_too() {
    let (addresses, _task) = relay(|_| {}).await;
    let host = behind(&addresses[0], 1, Invite::generate()).await;
    let wrong = Invite::generate().with_addresses(host.net.invite().addresses().to_vec());
    assert_eq!(Peer::with(config(2, wrong)).await.trouble().await, Trouble::WrongSecret);
}

#[tokio::test]
async fn nothing_that_players_say_shows_on_the_way_to_the_relay() {
    let (addresses, _task) = relay(|_| {}).await;
    let proxy = Proxy::before(&addresses).await;
    let mut anne = behind(&proxy.address, 1, Invite::generate()).await;
    let mut jack = behind(&proxy.address, 2, anne.net.invite()).await;
    meet(&mut anne, &mut jack).await;
    let words = b"three fives".repeat(1000);
    anne.net.publish(words.clone());
    jack.hears(&words).await;
    let seen = proxy.seen();
    assert!(seen.len() > 2 * words.len());
    assert!(!seen.windows(11).any(|window| window == b"three fives"));
}

#[tokio::test]
async fn a_relay_turns_away_connections_past_its_limit_for_one_source() {
    let (addresses, _task) = relay(|config| config.limits.connections_per_source = 2).await;
    let mut anne = behind(&addresses[0], 1, Invite::generate()).await;
    let mut jack = behind(&addresses[0], 2, anne.net.invite()).await;
    meet(&mut anne, &mut jack).await;
    let mut third = behind(&addresses[0], 3, Invite::generate()).await;
    assert_eq!(third.trouble().await, Trouble::RelayUnreachable);
}

#[tokio::test]
async fn a_capped_relay_counts_its_tables_and_serves_a_quiet_one_beside_a_flood() {
    let mut config = RelayConfig::new(SigningKey::from_bytes(&[200; 32]), Reach::Loopback);
    config.listen = vec![address("/ip4/127.0.0.1/tcp/0")];
    config.limits.bytes_per_second = 50_000;
    let relay = Relay::start(config).await.unwrap();
    let (at, gauge) = (relay.addresses()[0].clone(), relay.gauge());
    tokio::spawn(relay.run());
    let mut tables = Vec::new();
    for seed in [1, 3] {
        let mut organiser = behind(&at, seed, Invite::generate()).await;
        let mut guest = behind(&at, seed + 1, organiser.net.invite()).await;
        meet(&mut organiser, &mut guest).await;
        tables.push((organiser, guest));
    }
    let load = gauge.read();
    assert_eq!((load.tables, load.players), (2, 4));
    assert!(load.circuits >= 2 && load.sent > 0, "{load:?}");

    // The flood is twenty seconds' worth, and the quiet table is done long before it is through.
    for number in 0..20 {
        tables[0].0.net.publish(vec![number; 50_000]);
    }
    tables[0].1.hears(&[0; 50_000]).await;
    let (organiser, guest) = &mut tables[1];
    for number in 0..20 {
        organiser.net.publish(vec![number]);
        guest.hears(&[number]).await;
    }
    let sent = gauge.read().sent - load.sent;
    assert!((50_000..1_000_000).contains(&sent), "{sent}");
}

#[tokio::test]
async fn a_full_relay_is_told_apart_from_a_dead_one() {
    let (addresses, _task) = relay(|config| config.limits.players = 1).await;
    let mut anne = behind(&addresses[0], 1, Invite::generate()).await;
    let mut jack = behind(&addresses[0], 2, Invite::generate()).await;
    // Whichever asks second is refused.
    let trouble = tokio::select! { one = anne.trouble() => one, other = jack.trouble() => other };
    assert_eq!(trouble, Trouble::RelayFull);
}

#[tokio::test]
async fn a_newcomer_is_told_whether_the_relay_or_the_table_is_missing() {
    let (addresses, _task) = relay(|_| {}).await;
    let (dead, task) = relay(|_| {}).await;
    task.abort();
    let closed = |relay: &Multiaddr| {
        let circuit = relay.clone().with(Protocol::P2pCircuit);
        let organiser = libp2p::identity::Keypair::generate_ed25519().public().to_peer_id();
        Invite::generate().with_addresses(vec![circuit.with(Protocol::P2p(organiser))])
    };
    let mut by_code = behind(&addresses[0], 1, code(&Invite::generate())).await;
    let mut by_invite = Peer::with(config(2, closed(&addresses[0]))).await;
    let mut by_dead_relay = Peer::with(config(3, closed(&dead[0]))).await;
    assert_eq!(by_code.trouble().await, Trouble::NotFoundAtRelay);
    assert_eq!(by_invite.trouble().await, Trouble::GoneFromRelay);
    assert_eq!(by_dead_relay.trouble().await, Trouble::TableRelayDown);
}

#[tokio::test]
async fn the_doctor_tells_a_live_relay_from_a_dead_one() {
    let (addresses, task) = relay(|_| {}).await;
    let found = diagnose(Reach::Loopback, &[], &addresses, &[], &[]).await.unwrap();
    let probe = &found.relays[0];
    assert!(probe.rtt.is_some() && probe.carried && probe.is_meeting_point, "{probe:?}");
    assert_eq!(found.nat, Nat::Absent);

    task.abort();
    let _ = task.await;
    let found = diagnose(Reach::Loopback, &[], &addresses, &[], &[]).await.unwrap();
    assert!(found.relays[0].rtt.is_none() && !found.relays[0].reserved);
    assert_eq!(found.nat, Nat::Unknown);
}

#[tokio::test]
async fn a_relay_address_without_its_id_is_refused_at_once() {
    let mut bad = config(1, Invite::generate());
    bad.relays = vec![address("/ip4/127.0.0.1/tcp/4747")];
    assert!(matches!(Net::start(bad).await, Err(NetError::NoPeerId(_))));
}
