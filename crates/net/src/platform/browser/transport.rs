//! A tab's transports: a WebSocket, a data channel or a circuit, with Noise and yamux.

use std::{
    cell::RefCell,
    collections::HashMap,
    io,
    pin::{Pin, pin},
    task::{Context, Poll},
    time::Duration,
};

use futures::future::{self, Either};
use libp2p::{
    Multiaddr, PeerId, Swarm, Transport, TransportError,
    core::transport::{Boxed, DialOpts, ListenerId, OptionalTransport, TransportEvent},
    identity::Keypair,
    relay,
    swarm::{self, NetworkBehaviour, SwarmEvent, dummy},
};

use super::{
    Instant, TabSockets,
    page::is_https,
    pipe::{OpeningPipe, Pipe, boxed},
    sleep_until,
};
use crate::{
    Config, NetError, Reach,
    address::Address,
    web_address::{self, WebAddress},
    wire::{
        guard::SecureConnection,
        meter::{Admitted, Metered},
        transport::secure,
    },
};

/// A browser opens one WebSocket to a host at a time, so a dial that hangs holds up the next.
const TIME_TO_OPEN: Duration = Duration::from_secs(6);
const FIRST_PAUSE: Duration = Duration::from_millis(400);
const LONGEST_PAUSE_IF_ONCE_OPEN: Duration = Duration::from_secs(4);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const MAX_REMEMBERED: usize = 1024;

/// A tab's holes are punched by WebRTC.
pub(crate) type HolePunch = dummy::Behaviour;

pub(crate) fn hole_punch(_: PeerId) -> HolePunch {
    dummy::Behaviour
}

/// Nobody can dial a tab, so it carries no circuits.
pub(crate) type TabCarrier = dummy::Behaviour;

pub(crate) fn tab_carrier(_: PeerId) -> TabCarrier {
    dummy::Behaviour
}

pub(crate) fn swarm_config() -> swarm::Config {
    swarm::Config::with_executor(wasm_bindgen_futures::spawn_local)
}

pub(crate) fn for_dialing(address: Multiaddr) -> Option<Multiaddr> {
    match address.is_circuit() || address.is_data_channel() {
        true => Some(address),
        false => web_address::for_tab(&address, is_https()),
    }
}

pub(crate) fn transport(
    key: &Keypair,
    _: Reach,
    circuits: Option<relay::client::Transport>,
    admitted: Option<Admitted>,
    tabs: TabSockets,
) -> Result<Boxed<SecureConnection>, NetError> {
    let sockets = circuits
        .map_or_else(OptionalTransport::none, OptionalTransport::some)
        .or_transport(Pipes(tabs))
        .map(move |socket, endpoint| Metered::new(socket, &endpoint, admitted));
    secure(sockets.boxed(), key)
}

/// A tab has no ports.
pub(crate) async fn bind_ports<B: NetworkBehaviour>(
    _: &mut Swarm<B>,
    _: &Config,
) -> Result<(Vec<Multiaddr>, Vec<SwarmEvent<B::ToSwarm>>), NetError> {
    Ok((Vec::new(), Vec::new()))
}

/// Browsers delay every new WebSocket of a page that has had many fail, so each URL is tried ever
/// more rarely, however often the node asks.
#[derive(Default)]
struct DialHistory {
    was_ever_open: bool,
    /// The last attempt that has not opened, and how long after it the next may come.
    pause: Option<(Instant, Duration)>,
}

thread_local! {
    static HISTORY: RefCell<HashMap<String, DialHistory>> = RefCell::default();
}

pub(super) fn forget_failures() {
    HISTORY.with_borrow_mut(|all| all.values_mut().for_each(|history| history.pause = None));
}

fn may_try(url: &str) -> bool {
    HISTORY.with_borrow_mut(|all| {
        if all.len() > MAX_REMEMBERED {
            all.clear();
        }
        let history = all.entry(url.to_owned()).or_default();
        let longest =
            if history.was_ever_open { LONGEST_PAUSE_IF_ONCE_OPEN } else { LONGEST_PAUSE };
        let pause = match history.pause {
            Some((since, pause)) if since.elapsed() < pause => return false,
            Some((_, pause)) => (2 * pause).min(longest),
            None => FIRST_PAUSE,
        };
        history.pause = Some((Instant::now(), pause));
        true
    })
}

async fn open(url: String) -> io::Result<Pipe> {
    if !may_try(&url) {
        return Err(io::Error::other("this address was tried a moment ago"));
    }
    let socket = web_sys::WebSocket::new(&url).map_err(|_| io::ErrorKind::PermissionDenied)?;
    let opening = pin!(Pipe::new(socket).opened());
    let socket = match future::select(opening, sleep_until(Instant::now() + TIME_TO_OPEN)).await {
        Either::Left((socket, _)) => socket?,
        Either::Right(_) => return Err(io::ErrorKind::TimedOut.into()),
    };
    let history = DialHistory { was_ever_open: true, pause: None };
    HISTORY.with_borrow_mut(|all| all.insert(url, history));
    Ok(socket)
}

struct Pipes(TabSockets);

impl Transport for Pipes {
    type Output = Pipe;
    type Error = io::Error;
    type ListenerUpgrade = OpeningPipe;
    type Dial = OpeningPipe;

    fn listen_on(&mut self, _: ListenerId, at: Multiaddr) -> Result<(), TransportError<io::Error>> {
        Err(TransportError::MultiaddrNotSupported(at))
    }

    fn remove_listener(&mut self, _: ListenerId) -> bool {
        false
    }

    fn dial(
        &mut self,
        at: Multiaddr,
        _: DialOpts,
    ) -> Result<OpeningPipe, TransportError<io::Error>> {
        let socket = WebAddress::of(&at).map(|server| boxed(open(server.socket_url())));
        socket.or_else(|| self.0.dial(&at)).ok_or(TransportError::MultiaddrNotSupported(at))
    }

    fn poll(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<TransportEvent<OpeningPipe, io::Error>> {
        self.0.poll_offer(cx).map(|(send_back_addr, upgrade)| TransportEvent::Incoming {
            listener_id: ListenerId::next(),
            upgrade,
            local_addr: Multiaddr::empty(),
            send_back_addr,
        })
    }
}
