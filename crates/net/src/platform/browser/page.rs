//! Who served this page, which is the first peer that a tab dials.

use std::{pin::pin, time::Duration};

use futures::future::{self, Either};
use libp2p::{Multiaddr, PeerId, multiaddr::Protocol};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

use super::{Instant, sleep_until};
use crate::{Config, Invite, Reach, platform::HOST_FILE, web_address::WebAddress};

const PATIENCE: Duration = Duration::from_secs(10);

/// Who served this page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PageHost {
    /// A player's terminal, which carries the tab to that player's table.
    Player,
    /// A relay, where a tab can join any table or open one.
    Relay,
    /// A plain web host, or a server that does not answer. A table needs a full invite.
    Static,
}

/// Asks the page's server what it is.
pub async fn page_host() -> PageHost {
    server().await.map_or(PageHost::Static, |(host, _)| host)
}

pub(super) fn is_https() -> bool {
    web_sys::window().is_some_and(|window| window.location().protocol().as_deref() == Ok("https:"))
}

async fn fetch_host_file() -> Option<String> {
    let response = JsFuture::from(web_sys::window()?.fetch_with_str(HOST_FILE)).await.ok()?;
    let response: web_sys::Response = response.dyn_into().ok()?;
    JsFuture::from(response.text().ok()?).await.ok()?.as_string()
}

/// It is asked each time, since another program may have taken its place since the page was loaded.
async fn server() -> Option<(PageHost, Multiaddr)> {
    let fetch = pin!(fetch_host_file());
    let Either::Left((Some(text), _)) =
        future::select(fetch, sleep_until(Instant::now() + PATIENCE)).await
    else {
        return None;
    };
    let (host, id) = match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["player", id, ..] => (PageHost::Player, id),
        ["relay", id, ..] => (PageHost::Relay, id),
        _ => return None,
    };
    let origin: WebAddress = web_sys::window()?.location().origin().ok()?.parse().ok()?;
    Some((host, origin.multiaddr().with(Protocol::P2p(id.parse::<PeerId>().ok()?))))
}

pub(crate) struct PageOrigin {
    host: PageHost,
}

impl PageOrigin {
    /// Also adds the page's server to `config`, as a player or as a relay.
    pub(crate) async fn find(config: &mut Config) -> Self {
        // A tab has no DHT, and the browser decides what it may reach.
        config.reach = Reach::Lan;
        let Some((host, address)) = server().await else {
            return Self { host: PageHost::Static };
        };
        if host == PageHost::Relay {
            config.relays.push(address);
        } else if !config.invite.is_new {
            config.invite = config.invite.clone().with_addresses(vec![address]);
        }
        Self { host }
    }

    pub(crate) fn link(&self, invite: &Invite) -> Option<String> {
        let page = web_sys::window()?.location();
        let table = if self.host == PageHost::Static { invite.to_string() } else { invite.code() };
        Some(format!("{}{}#{table}", page.origin().ok()?, page.pathname().ok()?))
    }
}
