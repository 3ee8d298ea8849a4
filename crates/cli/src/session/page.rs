//! Serving the page, so that friends can join this table from a browser.

use liars_dice_net::Net;
use liars_dice_site::{Page, PageServer, Site, USUAL_PORT};
use tokio::{sync::oneshot, task::JoinSet};

use super::{Error, Session, update::Cause};

/// Where the driver says whether it now serves the page.
pub(super) type PageRequest = oneshot::Sender<Result<(), Cause>>;

impl Session {
    /// Starts serving the page for browsers, if that has not begun. An
    /// [`Update::Invite`](super::Update::Invite) with the link follows.
    pub async fn serve_page(&self) -> Result<(), Error> {
        let (request, outcome) = oneshot::channel();
        // A session that has stopped has said so already, with `Update::Failed`.
        let _ = self.page_requests.send(request).await;
        Ok(outcome.await.unwrap_or(Ok(()))?)
    }
}

/// The page's server, if one runs. It stops when this is dropped.
#[derive(Default)]
pub(super) struct ServedPage {
    server: JoinSet<()>,
}

impl ServedPage {
    /// Serves if the player asks, or if this seat did before. Returns what the player should know.
    pub async fn serve_at_start(
        &mut self,
        net: Option<&mut Net>,
        is_asked: bool,
    ) -> Result<Option<String>, Cause> {
        let did_before = net.as_ref().is_some_and(|net| net.earlier_page_port().is_some());
        if !is_asked && !did_before {
            return Ok(None);
        }
        match self.serve(net).await {
            // The game matters more than the page.
            Err(why) if !is_asked => Ok(Some(format!("Browsers cannot reload the page: {why}."))),
            outcome => outcome,
        }
    }

    /// Returns what the player should know, if the page is not at its usual address.
    pub async fn serve(&mut self, net: Option<&mut Net>) -> Result<Option<String>, Cause> {
        if !self.server.is_empty() {
            return Ok(None);
        }
        let (page, net) = (Page::built_in()?, net.ok_or(Cause::NoNetwork)?);
        let wanted = net.earlier_page_port().unwrap_or(USUAL_PORT);
        let server = PageServer::bind_near(net.page_interface(), wanted).await?;
        let port = server.address().port();
        net.set_page_port(port);
        self.server.spawn(server.serve(Site::new(page, net.entrance())));
        Ok((port != wanted).then(|| {
            format!(
                "Port {wanted} is taken, so the page is on port {port}. A browser keeps its name, \
                 key and games by address, so it will not have those from port {wanted}."
            )
        }))
    }

    /// The port is free once this returns, for the next table to take.
    pub async fn stop(&mut self) {
        self.server.shutdown().await;
    }
}
