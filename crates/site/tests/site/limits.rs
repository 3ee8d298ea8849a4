//! The limits on connections, size and time.

use std::{net::SocketAddr, time::Duration};

use tokio::{
    io::AsyncWriteExt,
    net::{TcpSocket, TcpStream},
};

use crate::support::{LARGE, ask, ask_on, read_all, soon, status, table};

const NEVER: Duration = Duration::from_secs(3600);

#[tokio::test]
async fn a_request_that_is_too_large_or_no_http_is_refused() {
    let (_net, server) = table(|_| {}).await;
    let cookie = |size| format!("Cookie: {}\r\n", "a".repeat(size));
    assert_eq!(status(&ask(server, "GET /", &cookie(31 * 1024)).await), "200");
    for size in [32 * 1024, 40_000, 128 * 1024] {
        assert_ne!(status(&ask(server, "GET /", &cookie(size)).await), "200", "{size}");
        let long = format!("GET /?{}", "a".repeat(size));
        assert_ne!(status(&ask(server, &long, "").await), "200", "{size}");
    }
    assert_eq!(status(&ask(server, "\u{1}\u{2}", "").await), "400");
}

#[tokio::test]
async fn a_request_that_never_comes_or_never_ends_is_cut_off() {
    let (_net, server) = table(|site| site.limits.request_time = Duration::from_millis(50)).await;
    for start in ["", "GET / HTTP/1.1\r\nHost"] {
        let mut socket = TcpStream::connect(server).await.unwrap();
        socket.write_all(start.as_bytes()).await.unwrap();
        assert!(!read_all(&mut socket).await.ends_with(b"</script>"));
    }
}

#[tokio::test]
async fn a_client_that_does_not_read_is_cut_off() {
    let (_net, server) = table(|site| {
        site.limits.request_time = NEVER;
        site.limits.connection_time = Duration::from_millis(200);
    })
    .await;
    let mut sluggard = TcpStream::connect(server).await.unwrap();
    sluggard.write_all(b"GET /large.bin HTTP/1.1\r\nHost: x\r\n\r\n").await.unwrap();
    // A later connection ends later, so its end shows that the first one's time is up.
    read_all(&mut TcpStream::connect(server).await.unwrap()).await;
    assert!(read_all(&mut sluggard).await.len() < LARGE.len());
}

// Other systems have only one address on loopback.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_crowd_from_one_address_loses_its_own_connections_and_locks_nobody_out() {
    let (_net, server) =
        table(|site| (site.limits.connections, site.limits.request_time) = (4, NEVER)).await;
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(SocketAddr::from(([127, 0, 0, 2], 0))).unwrap();
    let friend = socket.connect(server).await.unwrap();
    let mut crowd = Vec::new();
    for _ in 0..20 {
        crowd.push(soon(TcpStream::connect(server)).await.unwrap());
    }
    for socket in &mut crowd[..17] {
        assert!(read_all(socket).await.is_empty());
    }
    assert_eq!(status(&ask_on(friend, "GET /", "").await), "200");
    assert_eq!(status(&ask(server, "GET /", "").await), "200");
}
