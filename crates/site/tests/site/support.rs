//! A small page, a server for it, and a bare HTTP client.

use std::{net::SocketAddr, time::Duration};

use ed25519_dalek::SigningKey;
use liars_dice_net::{Config, Entrance, Invite, Net, Reach};
use liars_dice_site::{Page, PageFile, PageServer, Site};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    net::TcpStream,
};

pub const INDEX: &str = "<!doctype html><head><meta charset=utf-8><script src=a.js></script>";
/// More than the sockets of both ends can buffer.
pub static LARGE: [u8; 16 << 20] = [0; 16 << 20];

pub fn page() -> Page {
    static FILES: [PageFile; 3] = [
        PageFile::new("index.html", INDEX.as_bytes(), None, 1),
        PageFile::new("a.wasm", b"plain", Some(b"squeezed"), 2),
        PageFile::new("large.bin", &LARGE, None, 3),
    ];
    Page::of(&FILES).unwrap()
}

/// Only a failing test waits this long.
pub async fn soon<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), work).await.expect("waited in vain")
}

pub fn config(seed: u8, invite: Invite) -> Config {
    Config::new(SigningKey::from_bytes(&[seed; 32]), invite, Reach::Loopback, 1)
}

pub async fn serve(entrance: Entrance, change: impl FnOnce(&mut Site)) -> SocketAddr {
    let server = PageServer::bind(([127, 0, 0, 1], 0).into()).await.unwrap();
    let (address, mut site) = (server.address(), Site::new(page(), entrance));
    change(&mut site);
    tokio::spawn(server.serve(site));
    address
}

/// A new table, whose organiser serves the page.
pub async fn table(change: impl FnOnce(&mut Site)) -> (Net, SocketAddr) {
    let net = Net::start(config(1, Invite::generate())).await.unwrap();
    let address = serve(net.entrance(), change).await;
    (net, address)
}

/// Everything that comes until the other end closes, in whatever way it does.
pub async fn read_all(socket: &mut (impl AsyncRead + Unpin)) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = soon(socket.read_to_end(&mut bytes)).await;
    bytes
}

pub async fn ask_on(
    mut socket: impl AsyncRead + AsyncWrite + Unpin,
    start: &str,
    headers: &str,
) -> String {
    let request = format!("{start} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n{headers}\r\n");
    let _ = socket.write_all(request.as_bytes()).await;
    String::from_utf8(read_all(&mut socket).await).unwrap()
}

pub async fn ask(server: SocketAddr, start: &str, headers: &str) -> String {
    ask_on(TcpStream::connect(server).await.unwrap(), start, headers).await
}

pub fn status(answer: &str) -> &str {
    answer.split(' ').nth(1).unwrap_or("none")
}
