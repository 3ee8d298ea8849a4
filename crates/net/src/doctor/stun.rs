//! Asking STUN servers for our address as a tab would, with the binding request of RFC 8489.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    time::Duration,
};

use futures::future::join_all;
use tokio::{
    net::{UdpSocket, lookup_host},
    time::{Instant, timeout, timeout_at},
};

use crate::{DirectPath, NetError, Reach, StunServer, address::Address, stun};

const COOKIE: [u8; 4] = [0x21, 0x12, 0xa4, 0x42];
const TIME_TO_RESOLVE: Duration = Duration::from_secs(5);
const TIME_TO_ANSWER: Duration = Duration::from_secs(1);
const TRIES: usize = 3;

/// Asks the `named` servers, or with [`Reach::Internet`] the built-in ones. `None` if there are none.
pub async fn try_stun(reach: Reach, named: &[StunServer]) -> Result<Option<DirectPath>, NetError> {
    if let Some(far) = named.iter().find(|server| !server.0.multiaddr().is_dialable(reach)) {
        return Err(NetError::ServerOutOfReach(far.to_string(), reach));
    }
    let servers = match (named, reach) {
        ([], Reach::Internet) => StunServer::built_in(),
        ([], _) => return Ok(None),
        _ => named.to_vec(),
    };
    let names = servers.iter().map(|it| (it.0.host(), it.0.port()));
    let found = join_all(names.map(|name| timeout(TIME_TO_RESOLVE, lookup_host(name)))).await;
    let addresses: Vec<_> = found.into_iter().flatten().flatten().flatten().collect();
    let own: [IpAddr; 2] = match reach {
        Reach::Loopback => [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
        _ => [Ipv4Addr::UNSPECIFIED.into(), Ipv6Addr::UNSPECIFIED.into()],
    };
    let seen = join_all(own.map(|own| ask(own, addresses.clone()))).await;
    Ok(Some(stun::judge(&seen.into_iter().flatten().flatten().collect::<Vec<_>>())))
}

/// The addresses at which the servers of its family see one socket at `own`.
async fn ask(own: IpAddr, mut servers: Vec<SocketAddr>) -> io::Result<Vec<SocketAddr>> {
    servers.retain(|server| server.is_ipv4() == own.is_ipv4());
    let (socket, mut seen) = (UdpSocket::bind((own, 0)).await?, Vec::new());
    let request = [&[0, 1, 0, 0], &COOKIE[..], &rand::random::<[u8; 12]>()].concat();
    for _ in 0..TRIES {
        for server in &servers {
            // One with no route to it is one that does not answer.
            let _ = socket.send_to(&request, server).await;
        }
        let (deadline, mut answer) = (Instant::now() + TIME_TO_ANSWER, [0; 1024]);
        while !servers.is_empty()
            && let Ok(Ok((length, from))) =
                timeout_at(deadline, socket.recv_from(&mut answer)).await
        {
            if let Some(at) = servers.iter().position(|server| *server == from)
                && let Some(address) = mapped_address(&answer[..length], &request[4..])
            {
                servers.remove(at);
                seen.push(address);
            }
        }
    }
    Ok(seen)
}

/// Reads XOR-MAPPED-ADDRESS. The `mask` is the request's cookie and transaction id.
fn mapped_address(answer: &[u8], mask: &[u8]) -> Option<SocketAddr> {
    let mut rest = answer.strip_prefix(&[1, 1])?.get(2..)?.strip_prefix(mask)?;
    loop {
        let (&[kind @ .., high, low], values) = rest.split_first_chunk::<4>()?;
        let length = usize::from(u16::from_be_bytes([high, low]));
        if kind == [0, 0x20] {
            let (&[_, _, high, low], ip) = values.get(..length)?.split_first_chunk()?;
            let ip: Vec<u8> = ip.iter().zip(mask).map(|(byte, mask)| byte ^ mask).collect();
            let four = <[u8; 4]>::try_from(&ip[..]).map(IpAddr::from);
            let ip = four.or(<[u8; 16]>::try_from(&ip[..]).map(IpAddr::from)).ok()?;
            return Some((ip, u16::from_be_bytes([high ^ COOKIE[0], low ^ COOKIE[1]])).into());
        }
        rest = values.get(length.next_multiple_of(4)..)?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_answer_to_our_own_request_gives_an_address() {
        let mask = [&COOKIE[..], &[7; 12]].concat();
        let software = [0x80, 0x22, 0, 1, b'x', 0, 0, 0];
        let mapped = [0, 0x20, 0, 8, 0, 1, 0x21, 0x13, 0xe1, 0x12, 0xa6, 0x43];
        let answer = [&[1, 1, 0, 20], &mask[..], &software, &mapped].concat();
        assert_eq!(mapped_address(&answer, &mask), "192.0.2.1:1".parse().ok());
        assert_eq!(mapped_address(&answer, &[&COOKIE[..], &[8; 12]].concat()), None);
        assert!((0..answer.len()).all(|end| mapped_address(&answer[..end], &mask).is_none()));
    }

    #[tokio::test]
    async fn only_the_internet_reaches_for_a_server_that_nobody_named() {
        assert_eq!(try_stun(Reach::Loopback, &[]).await.unwrap(), None);
        assert_eq!(try_stun(Reach::Lan, &[]).await.unwrap(), None);
        assert!(try_stun(Reach::Loopback, &["a.invalid".parse().unwrap()]).await.is_err());
    }
}
