//! The start screen's way into a browser: a relay that serves the page while the program runs.

use std::net::Ipv4Addr;

use liars_dice_language::t;
use liars_dice_net::{Relay, RelayConfig, WebAddress};
use liars_dice_protocol::Identity;
use liars_dice_site::{Page, PageServer, Site, USUAL_PORT};
use rand::rngs::StdRng;

use crate::Reach;

/// Serves the page on this network, or on loopback if that is the player's limit.
pub(super) async fn serve(limit: Option<Reach>) -> anyhow::Result<WebAddress> {
    let (reach, interface) = match limit {
        Some(Reach::Loopback) => (Reach::Loopback, Ipv4Addr::LOCALHOST),
        _ => (Reach::Lan, Ipv4Addr::UNSPECIFIED),
    };
    // Tabs ask the page's server for its key each time, so the key need not last.
    let key = Identity::generate(&mut rand::make_rng::<StdRng>()).secret().into();
    let (page, mut relay) = (Page::built_in()?, Relay::start(RelayConfig::new(key, reach)).await?);
    let server = PageServer::bind_near(interface.into(), USUAL_PORT).await?;
    let url = relay.page_on(server.address());
    relay.announce_page(&url);
    tokio::spawn(server.serve(Site::new(page, relay.entrance())));
    tokio::spawn(relay.run());
    Ok(url)
}

/// Starts the player's browser, and says what they need to know.
pub(super) fn open(url: &WebAddress) -> [String; 2] {
    let way = match open::that_detached(url.to_string()) {
        Ok(()) => t!("The page is opening in your browser"),
        Err(_) => t!("No browser could be started, so open the page yourself"),
    };
    [format!("{way}: {url}"), t!("Keep this window open while anyone plays there.").to_owned()]
}
