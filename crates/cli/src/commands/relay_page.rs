//! `liars-dice relay --web`

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    path::PathBuf,
};

use anyhow::anyhow;
use liars_dice_net::{Relay, WebAddress};
use liars_dice_site::{Certificate, Page, PageServer, Site, USUAL_PORT};

use crate::{Reach, exit::usage, flags};

/// Connections that are fetching the page. A tab's WebSocket counts as a player's connection.
const CONNECTIONS: usize = 512;

#[derive(clap::Args)]
#[command(next_help_heading = "Browsers", about = None, long_about = None)]
pub(super) struct PageFlags {
    /// Also serve the page, where browsers can open a table or join one
    #[arg(long)]
    web: bool,
    /// The page's public address. With https and no --cert, a reverse proxy must supply the TLS
    #[arg(long, value_name = "URL", requires = "web")]
    web_url: Option<WebAddress>,
    /// Where to serve it [default: the URL's port or 4748; behind a proxy, 127.0.0.1:4748]
    #[arg(long, value_name = "[IP:]PORT", requires = "web", value_parser = endpoint)]
    web_listen: Option<(Option<IpAddr>, u16)>,
    /// The certificate's full chain, as PEM; it is read again when it is renewed
    #[arg(long, value_name = "FILE", requires_all = ["web", "key"], value_parser = flags::path())]
    cert: Option<PathBuf>,
    /// The certificate's private key, as PEM
    #[arg(long, value_name = "FILE", requires = "cert", value_parser = flags::path())]
    key: Option<PathBuf>,
}

fn endpoint(text: &str) -> Result<(Option<IpAddr>, u16), &'static str> {
    let whole = text.trim().parse().map(|at: SocketAddr| (Some(at.ip()), at.port()));
    whole
        .or_else(|_| text.trim().parse().map(|port| (None, port)))
        .map_err(|_| "give a port, such as 8443, or an address and a port, such as 127.0.0.1:4748")
}

/// A page that is ready to be served.
pub(super) struct RelayPage {
    page: Page,
    certificate: Option<Certificate>,
    url: Option<WebAddress>,
    listen: Option<(Option<IpAddr>, u16)>,
}

impl PageFlags {
    /// Checks the flags and reads the certificate, before anything listens.
    pub fn read(self) -> anyhow::Result<Option<RelayPage>> {
        if !self.web {
            return Ok(None);
        }
        if self.cert.is_some() && !self.web_url.as_ref().is_some_and(WebAddress::is_https) {
            return Err(usage("--cert needs the name that it is for; add --web-url https://NAME"));
        }
        let page = Page::built_in()?;
        let files = self.cert.zip(self.key);
        let certificate = files.map(|(chain, key)| Certificate::read(&chain, &key)).transpose()?;
        Ok(Some(RelayPage { page, certificate, url: self.web_url, listen: self.web_listen }))
    }
}

impl RelayPage {
    /// Serves for as long as the runtime runs, and returns the page's public address.
    pub async fn serve(self, relay: &mut Relay, reach: Reach) -> anyhow::Result<WebAddress> {
        let is_behind_proxy =
            self.certificate.is_none() && self.url.as_ref().is_some_and(WebAddress::is_https);
        let usual = self.url.as_ref().filter(|_| !is_behind_proxy).map(WebAddress::port);
        let (interface, port) = self.listen.unwrap_or((None, usual.unwrap_or(USUAL_PORT)));
        let interface = match interface {
            Some(ip) if reach == Reach::Loopback && !ip.is_loopback() => {
                return Err(usage(format!("{ip} is not on loopback; use --network lan")));
            }
            None if is_behind_proxy || reach == Reach::Loopback => Some(Ipv4Addr::LOCALHOST.into()),
            interface => interface,
        };
        let server = match interface {
            Some(ip) => PageServer::bind((ip, port).into()).await,
            None => PageServer::bind_everywhere(port).await,
        };
        let server = server.map_err(|error| anyhow!("{error} with --web-listen"))?;
        let url = self.url.unwrap_or_else(|| relay.page_on(server.address()));
        relay.announce_page(&url);

        let mut site = Site::new(self.page, relay.entrance());
        site.certificate = self.certificate;
        site.is_behind_proxy = is_behind_proxy;
        site.limits.connections = CONNECTIONS;
        tokio::spawn(server.serve(site));
        Ok(url)
    }
}
