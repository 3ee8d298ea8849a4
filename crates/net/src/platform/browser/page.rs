//! Who served this page, which is the first peer that a tab dials.

use std::{cell::Cell, pin::pin, str::FromStr, time::Duration};

use futures::future::{self, Either};
use js_sys::Promise;
use libp2p::{Multiaddr, PeerId, multiaddr::Protocol};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

use super::{Instant, TabSockets, sleep_until};
use crate::{
    Config, Invite, NostrRelay, Reach, StunServer, platform::HOST_FILE, web_address::WebAddress,
};

const PATIENCE: Duration = Duration::from_secs(10);
/// The page and its network both ask who serves them as they start, and can share the answer.
const FRESH_FOR: Duration = Duration::from_secs(1);

/// Who served this page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageHost {
    /// A player's terminal, which carries the tab to that player's table.
    Player,
    /// A relay, where a tab can join any table or open one.
    Relay,
    /// A plain web host with an exported copy, whose tables meet on Nostr relays.
    Static,
}

/// What the page's server says of itself.
enum Server {
    Peer(PageHost, Multiaddr),
    Static(Vec<NostrRelay>, Vec<StunServer>),
}

impl Server {
    fn host(&self) -> PageHost {
        match self {
            Self::Peer(host, _) => *host,
            Self::Static(..) => PageHost::Static,
        }
    }
}

/// Asks the page's server what it is. `None` if it does not say.
pub async fn page_host() -> Option<PageHost> {
    server().await.as_ref().map(Server::host)
}

pub(super) fn is_https() -> bool {
    web_sys::window().is_some_and(|window| window.location().protocol().as_deref() == Ok("https:"))
}

thread_local! {
    /// The latest request for the host file, and when it was made.
    static ASKED: Cell<Option<(Instant, Promise)>> = const { Cell::new(None) };
}

async fn fetch_host_file() -> Option<String> {
    let (at, request) = match ASKED.take().filter(|(at, _)| at.elapsed() < FRESH_FOR) {
        Some(recent) => recent,
        None => (Instant::now(), web_sys::window()?.fetch_with_str(HOST_FILE)),
    };
    ASKED.set(Some((at, request.clone())));
    let response: Response = JsFuture::from(request).await.ok()?.dyn_into().ok()?;
    let response = Response::clone(&response).ok()?;
    JsFuture::from(response.text().ok()?).await.ok()?.as_string()
}

fn named_or<T: FromStr>(urls: &[&str], built_in: fn() -> Vec<T>) -> Vec<T> {
    if urls.is_empty() { built_in() } else { urls.iter().flat_map(|url| url.parse()).collect() }
}

/// It is asked each time, since another program may have taken its place since the page was loaded.
async fn server() -> Option<Server> {
    let fetch = pin!(fetch_host_file());
    let Either::Left((Some(text), _)) =
        future::select(fetch, sleep_until(Instant::now() + PATIENCE)).await
    else {
        return None;
    };
    let (host, id) = match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["player", id, ..] => (PageHost::Player, id),
        ["relay", id, ..] => (PageHost::Relay, id),
        ["static", ref urls @ ..] => {
            let (stun, relays): (Vec<&str>, _) =
                urls.iter().partition(|it| it.starts_with("stun:"));
            let relays = named_or(&relays, NostrRelay::built_in);
            return Some(Server::Static(relays, named_or(&stun, StunServer::built_in)));
        }
        _ => return None,
    };
    let origin: WebAddress = web_sys::window()?.location().origin().ok()?.parse().ok()?;
    Some(Server::Peer(host, origin.multiaddr().with(Protocol::P2p(id.parse::<PeerId>().ok()?))))
}

pub(crate) struct PageOrigin {
    /// Whether the server leads to the table, so that a link needs only the code.
    is_peer: bool,
}

impl PageOrigin {
    /// Also adds the page's server to `config`, as a player or as a relay, or its Nostr relays.
    /// Only an exported copy gives the data channels any STUN server.
    pub(crate) async fn find(config: &mut Config, channels: &TabSockets) -> Self {
        // A tab has no DHT, and the browser decides what it may reach.
        config.reach = Reach::Lan;
        let server = server().await;
        let is_peer = matches!(server, Some(Server::Peer(..)));
        match server {
            Some(Server::Peer(PageHost::Relay, address)) => config.relays.push(address),
            Some(Server::Peer(_, address)) if !config.invite.is_new => {
                config.invite = config.invite.clone().with_addresses(vec![address]);
            }
            Some(Server::Static(relays, stun)) => {
                channels.use_stun_servers(&stun);
                // A full invite says itself where its table is.
                if config.invite.addresses().is_empty() {
                    config.usual_nostr = relays;
                }
            }
            Some(Server::Peer(..)) | None => {}
        }
        Self { is_peer }
    }

    pub(crate) fn url(&self, invite: &Invite) -> Option<String> {
        let page = web_sys::window()?.location();
        let table = if self.is_peer { invite.code() } else { invite.to_string() };
        Some(format!("{}{}#{table}", page.origin().ok()?, page.pathname().ok()?))
    }
}
