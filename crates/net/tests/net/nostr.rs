//! Tables on Nostr relays, over real sockets. `src/nostr/tests.rs` has the slow faults.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Instant,
};

use data_encoding::{BASE64, HEXLOWER};
use liars_dice_net::{
    Config, Event, Invite, NostrRelay, NostrState, Reach, Route, Trouble, diagnose,
};
use libp2p::PeerId;
use soketto::handshake::{Server, server::Response};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::mpsc,
    task::{JoinHandle, JoinSet},
};
use tokio_util::compat::TokioAsyncReadCompatExt;

use crate::{
    nostr_relay::{Manner, NostrRelayLogic},
    peer::{Peer, address, code, config, meet, round_trip},
};

#[derive(Default)]
struct Shared {
    logic: NostrRelayLogic,
    clients: BTreeMap<usize, mpsc::Sender<String>>,
    /// It keeps its port, so that nothing else can come to be dialled there.
    is_dead: bool,
}

struct TestRelay {
    url: NostrRelay,
    shared: Arc<Mutex<Shared>>,
    task: JoinHandle<()>,
}

impl TestRelay {
    async fn start(manner: Manner) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("ws://{}/Some/path", listener.local_addr().unwrap()).parse().unwrap();
        let shared = Arc::<Mutex<Shared>>::default();
        shared.lock().unwrap().logic.manner = manner;
        let (state, start) = (shared.clone(), Instant::now());
        let task = tokio::spawn(async move {
            let mut clients = JoinSet::new();
            for client in 0.. {
                let (socket, _) = listener.accept().await.unwrap();
                clients.spawn(serve(socket, client, state.clone(), start));
            }
        });
        Self { url, shared, task }
    }

    fn set_dead(&self, is_dead: bool) {
        let mut shared = self.shared.lock().unwrap();
        shared.is_dead = is_dead;
        for client in std::mem::take(&mut shared.clients).into_keys() {
            shared.logic.hang_up(client);
        }
    }
}

impl Drop for TestRelay {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn serve(
    socket: TcpStream,
    client: usize,
    shared: Arc<Mutex<Shared>>,
    start: Instant,
) -> Option<()> {
    let mut server = Server::new(socket.compat());
    let request = server.receive_request().await.ok().filter(|it| it.path() == "/Some/path")?;
    let accept = Response::Accept { key: request.key(), protocol: None };
    server.send_response(&accept).await.ok()?;
    let (mut sender, mut receiver) = server.into_builder().finish();
    let (queue, mut queued) = mpsc::channel(4096);
    shared.lock().ok().filter(|it| !it.is_dead)?.clients.insert(client, queue);
    let sending = async {
        while let Some(text) = queued.recv().await {
            sender.send_text_owned(text).await.ok()?;
            sender.flush().await.ok()?;
        }
        None
    };
    let receiving = async {
        loop {
            let mut text = Vec::new();
            receiver.receive_data(&mut text).await.ok()?;
            let shared = &mut *shared.lock().unwrap();
            shared.clients.get(&client)?;
            for (to, text) in
                shared.logic.handle(start.elapsed(), client, str::from_utf8(&text).ok()?)
            {
                shared.clients.get(&to).map(|queue| queue.try_send(text));
            }
        }
    };
    tokio::select! {
        ended = sending => ended,
        ended = receiving => ended,
    }
}

/// Makes peers that cannot be dialled, by having them listen at a port that never answers.
struct Wall(std::net::TcpListener, PeerId);

impl Wall {
    fn new() -> Self {
        Self(std::net::TcpListener::bind("127.0.0.1:0").unwrap(), PeerId::random())
    }

    async fn peer(&self, seed: u8, invite: Invite, relays: &[&TestRelay]) -> Peer {
        let port = self.0.local_addr().unwrap().port();
        let listen =
            vec![address(&format!("/ip4/127.0.0.1/tcp/{port}/p2p/{}/p2p-circuit", self.1))];
        Peer::with(Config { listen, ..on(seed, invite, relays) }).await
    }
}

fn on(seed: u8, invite: Invite, relays: &[&TestRelay]) -> Config {
    Config { nostr: relays.iter().map(|relay| relay.url.clone()).collect(), ..config(seed, invite) }
}

#[tokio::test]
async fn peers_with_no_path_meet_by_the_invite_and_relays_read_nothing() {
    let (wall, honest) = (Wall::new(), TestRelay::start(Manner::Honest).await);
    let (drops, limits) =
        (TestRelay::start(Manner::Drops).await, TestRelay::start(Manner::Limits(2)).await);
    let replays = TestRelay::start(Manner::Replays).await;
    let mut anne = wall.peer(1, Invite::generate(), &[&drops, &limits, &replays, &honest]).await;
    let mut jack = wall.peer(2, anne.net.invite().to_string().parse().unwrap(), &[]).await;
    meet(&mut anne, &mut jack).await;
    anne.net.publish(b"three fives".to_vec());
    assert_eq!(jack.hears(b"three fives").await, anne.key);
    round_trip(&mut jack, &mut anne, b"three fives".to_vec(), vec![7; 10_000]).await;
    assert!(!jack.unclaimed.iter().any(|event| matches!(event, Event::Gossip { .. })));

    let key = anne.key;
    anne.net.close().await;
    jack.disconnected(key).await;
    let taken = honest.shared.lock().unwrap().logic.taken.clone();
    assert!(!taken.is_empty());
    for (_, _, event) in taken {
        let content = BASE64.decode(event["content"].as_str().unwrap().as_bytes()).unwrap();
        for secret in [&key[..], &jack.key, b"three fives", b"liars"] {
            assert!(!content.windows(secret.len()).any(|part| part == secret));
            assert!(!event.to_string().contains(&HEXLOWER.encode(secret)));
        }
    }
}

#[tokio::test]
async fn a_table_outlives_each_of_its_relays_in_turn() {
    let relays =
        [&TestRelay::start(Manner::Honest).await, &TestRelay::start(Manner::Skewed(120)).await];
    let wall = Wall::new();
    let mut anne = wall.peer(1, Invite::generate(), &relays).await;
    let mut jack = wall.peer(2, code(&anne.net.invite()), &relays).await;
    meet(&mut anne, &mut jack).await;
    relays[0].set_dead(true);
    round_trip(&mut anne, &mut jack, b"one".to_vec(), b"two".to_vec()).await;

    relays[1].set_dead(true);
    anne.until(|event| matches!(event, Event::Trouble(Trouble::NostrOutage))).await;
    anne.disconnected(jack.key).await;
    relays[0].set_dead(false);
    anne.connected(jack.key).await;
    anne.net.publish(b"back".to_vec());
    jack.hears(b"back").await;
}

#[tokio::test]
async fn peers_who_meet_on_a_relay_then_talk_directly() {
    let relay = TestRelay::start(Manner::Honest).await;
    let mut anne = Peer::with(on(1, Invite::generate(), &[&relay])).await;
    let mut jack = Peer::with(on(2, code(&anne.net.invite()), &[&relay])).await;
    for peer in [&mut anne, &mut jack] {
        peer.until(|event| matches!(event, Event::Link { route: Route::Direct, .. })).await;
    }
    relay.set_dead(true);
    round_trip(&mut anne, &mut jack, b"one".to_vec(), b"two".to_vec()).await;
}

#[tokio::test]
async fn gossip_crosses_between_the_swarm_and_the_relays() {
    let (wall, relay) = (Wall::new(), TestRelay::start(Manner::Honest).await);
    let mut jack = Peer::open(2).await;
    let mut anne = wall.peer(1, jack.net.invite(), &[&relay]).await;
    let mut mary = wall.peer(3, code(&jack.net.invite()), &[&relay]).await;
    meet(&mut anne, &mut jack).await;
    meet(&mut anne, &mut mary).await;
    jack.net.publish(b"from jack".to_vec());
    anne.hears(b"from jack").await;
    assert_eq!(mary.hears(b"from jack").await, anne.key);
    mary.net.publish(b"from mary".to_vec());
    anne.hears(b"from mary").await;
    assert_eq!(jack.hears(b"from mary").await, anne.key);
}

#[tokio::test]
async fn the_doctor_tells_relays_that_work_from_those_that_refuse_or_are_gone() {
    let (honest, dead) =
        (TestRelay::start(Manner::Honest).await, TestRelay::start(Manner::Honest).await);
    let refuses = TestRelay::start(Manner::Limits(0)).await;
    dead.set_dead(true);
    let urls = [&honest, &refuses, &dead].map(|relay| relay.url.clone());
    let found = diagnose(Reach::Loopback, &[], &[], &[], &urls).await.unwrap();
    let states = [NostrState::Answers, NostrState::Refuses, NostrState::Unreachable];
    assert_eq!(found.nostr, urls.into_iter().zip(states).collect::<Vec<_>>());
}
