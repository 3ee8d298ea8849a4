//! Peers that come in by WebSocket. A native peer stands in for the tab: it dials a bridge, which
//! wraps its bytes in WebSocket messages as a browser would.

use std::net::SocketAddr;

use ed25519_dalek::SigningKey;
use liars_dice_net::{
    Event, Invite, MAX_ANSWER, Multiaddr, Net, Reach, Relay, RelayConfig, Trouble,
};
use soketto::handshake::{
    Client,
    client::{Header, ServerResponse},
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};
use tokio_util::compat::TokioAsyncReadCompatExt;

use crate::support::{config, serve, soon, table};

async fn carry(mut near: TcpStream, server: SocketAddr, forwarded_for: &str) -> Option<()> {
    let mut client = Client::new(TcpStream::connect(server).await.ok()?.compat(), "x", "/");
    let headers = [Header { name: "X-Forwarded-For", value: forwarded_for.as_bytes() }];
    client.set_headers(&headers);
    assert!(matches!(client.handshake().await.ok()?, ServerResponse::Accepted { .. }));
    let (mut sender, mut receiver) = client.into_builder().finish();
    let (mut from_near, mut to_near) = near.split();
    let up = async {
        let mut buffer = vec![0; 64 * 1024];
        loop {
            let length = from_near.read(&mut buffer).await.ok().filter(|length| *length > 0)?;
            sender.send_binary(&buffer[..length]).await.ok()?;
        }
    };
    let down = async {
        loop {
            let mut message = Vec::new();
            receiver.receive_data(&mut message).await.ok()?;
            to_near.write_all(&message).await.ok()?;
        }
    };
    tokio::select! { end = up => end, end = down => end }
}

/// The address at which the peer of `real` answers through a bridge to `server`.
async fn bridge(real: &Multiaddr, server: SocketAddr, forwarded_for: &'static str) -> Multiaddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((near, _)) = listener.accept().await {
            tokio::spawn(carry(near, server, forwarded_for));
        }
    });
    format!(
        "/ip4/127.0.0.1/tcp/{port}/{}",
        real.iter().last().unwrap().to_string().trim_start_matches('/')
    )
    .parse()
    .unwrap()
}

async fn until<T>(net: &mut Net, pick: impl Fn(Event) -> Option<T>) -> T {
    soon(async {
        loop {
            if let Some(found) = pick(net.next().await.unwrap()) {
                return found;
            }
        }
    })
    .await
}

fn connected(event: Event) -> Option<[u8; 32]> {
    if let Event::Connected(peer) = event { Some(peer) } else { None }
}

fn trouble(event: Event) -> Option<Trouble> {
    if let Event::Trouble(trouble) = event { Some(trouble) } else { None }
}

fn code(net: &Net) -> Invite {
    net.invite().code().parse().unwrap()
}

async fn talks_through(mut organiser: Net, server: SocketAddr) {
    let way = bridge(&organiser.invite().addresses()[0], server, "").await;
    let mut stranger =
        Net::start(config(3, Invite::generate().with_addresses(vec![way.clone()]))).await.unwrap();
    assert_eq!(until(&mut stranger, trouble).await, Trouble::WrongSecret);

    let mut tab = Net::start(config(2, code(&organiser).with_addresses(vec![way]))).await.unwrap();
    let (peer, _) = (until(&mut organiser, connected).await, until(&mut tab, connected).await);
    // This is far more than a stranger may send.
    organiser.ask(peer, b"everything".to_vec());
    let reply =
        until(&mut tab, |e| if let Event::Asked { reply, .. } = e { Some(reply) } else { None })
            .await;
    tab.answer(reply, vec![7; MAX_ANSWER]);
    let answer = until(&mut organiser, |e| {
        if let Event::Answered { bytes, .. } = e { Some(bytes) } else { None }
    });
    assert!(answer.await == vec![7; MAX_ANSWER]);
    organiser.publish(b"three fives".to_vec());
    let heard =
        until(&mut tab, |e| if let Event::Gossip { bytes, .. } = e { Some(bytes) } else { None });
    assert_eq!(heard.await, b"three fives");
}

#[tokio::test]
async fn the_pages_port_admits_a_holder_of_the_invite_and_no_other() {
    let (organiser, server) = table(|_| {}).await;
    talks_through(organiser, server).await;
}

#[tokio::test]
async fn a_terminals_ordinary_tcp_port_takes_websockets_too() {
    let organiser = Net::start(config(1, Invite::generate())).await.unwrap();
    let addresses: Vec<_> =
        organiser.invite().addresses().iter().map(Multiaddr::to_string).collect();
    let port =
        addresses.iter().find_map(|a| a.split_once("/tcp/")?.1.split('/').next()?.parse().ok());
    talks_through(organiser, ([127, 0, 0, 1], port.unwrap()).into()).await;
}

#[tokio::test]
async fn the_url_is_short_and_its_port_is_saved_for_the_next_run() {
    let (mut organiser, server) = table(|_| {}).await;
    assert_eq!((organiser.url(), organiser.page_interface()), (None, server.ip()));
    until(&mut organiser, |event| matches!(event, Event::Save(_)).then_some(())).await;
    organiser.set_page_port(server.port());
    let url = organiser.url().unwrap();
    assert_eq!(url, format!("http://{server}/#{}", organiser.invite().code()));
    assert!(url.parse::<Invite>().unwrap().same_table(&organiser.invite()));
    let mut again = config(1, organiser.invite());
    again.saved = Some(
        until(&mut organiser, |e| if let Event::Save(saved) = e { Some(saved) } else { None })
            .await,
    );
    assert_eq!(Net::start(again).await.unwrap().earlier_page_port(), Some(server.port()));
}

async fn relay(connections_per_source: usize) -> Relay {
    let mut config = RelayConfig::new(SigningKey::from_bytes(&[200; 32]), Reach::Loopback);
    config.listen = vec!["/ip4/127.0.0.1/tcp/0".parse().unwrap()];
    config.limits.connections_per_source = connections_per_source;
    Relay::start(config).await.unwrap()
}

async fn behind(relay: &Multiaddr, seed: u8, invite: Invite) -> Net {
    let mut config = config(seed, invite);
    config.listen = vec![format!("{relay}/p2p-circuit").parse().unwrap()];
    Net::start(config).await.unwrap()
}

#[tokio::test]
async fn a_terminal_learns_its_relays_page_and_puts_it_in_the_url_and_the_invite() {
    let mut relay = relay(8).await;
    relay.announce_page(&"https://127.0.0.1:8443".parse().unwrap());
    let address = relay.addresses()[0].clone();
    tokio::spawn(relay.run());
    let mut organiser = behind(&address, 1, Invite::generate()).await;
    until(&mut organiser, |event| matches!(event, Event::InviteChanged).then_some(())).await;
    assert_eq!(
        organiser.url(),
        Some(format!("https://127.0.0.1:8443/#{}", organiser.invite().code()))
    );
    let invite: Invite = organiser.invite().to_string().parse().unwrap();
    assert!(invite.addresses().iter().any(|a| a.to_string().contains("/8443/tls/ws/p2p/")));
    // Another terminal passes over the address that only a browser can use.
    until(&mut Net::start(config(2, invite)).await.unwrap(), connected).await;
}

/// Whether two peers can both use a relay that allows one connection from each address.
async fn both_get_in(is_behind_proxy: bool, claims: [&'static str; 2]) -> bool {
    let relay = relay(1).await;
    let server = serve(relay.entrance(), |site| site.is_behind_proxy = is_behind_proxy).await;
    let real = relay.addresses()[0].clone();
    tokio::spawn(relay.run());
    let mut first = behind(&bridge(&real, server, claims[0]).await, 1, Invite::generate()).await;
    let mut second = behind(&bridge(&real, server, claims[1]).await, 2, code(&first)).await;
    tokio::select! {
        _ = until(&mut first, trouble) => false,
        met = until(&mut second, |event| match event {
            Event::Connected(_) => Some(true),
            Event::Trouble(_) => Some(false),
            _ => None,
        }) => met,
    }
}

#[tokio::test]
async fn limits_count_the_client_that_a_proxy_names_and_never_a_clients_own_claim() {
    let (named, forged, unasked) = tokio::join!(
        both_get_in(true, ["192.0.2.1", "192.0.2.2"]),
        both_get_in(true, ["192.0.2.1, 192.0.2.9", "192.0.2.2, 192.0.2.9"]),
        both_get_in(false, ["192.0.2.1", "192.0.2.2"]),
    );
    assert_eq!((named, forged, unasked), (true, false, false));
}
