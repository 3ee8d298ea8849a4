//! What a visit runs on in a process: tokio, libp2p, and the server of the page.

use std::time::Duration;

use futures::{FutureExt, executor::block_on};
use liars_dice_client::{Result, Runtime, Task};
use liars_dice_language::t;
use liars_dice_net::{Config, HostedPage, Net};
use liars_dice_protocol::{Randomness, Time};
use liars_dice_site::{Page, PageServer, Site, USUAL_PORT};
use liars_dice_view::{Problem, Reader};
use rand::rngs::StdRng;
use tokio::{task::JoinSet, time::Instant};

use crate::{Error, Home, Options};

pub(crate) struct Tokio {
    reader: Reader,
    epoch: Instant,
    /// The page's server, if one runs. It stops when this is dropped.
    page: JoinSet<()>,
    hosted: Option<HostedPage>,
}

impl Tokio {
    /// Fails at once if the page is asked for, and there is none here or on a web host.
    pub fn new(options: &Options) -> std::result::Result<Self, Error> {
        let folder = options.home.folder();
        let is_usual = Home::platform().is_ok_and(|usual| usual.folder() == folder);
        let reader = Reader::Terminal { home: (!is_usual).then(|| folder.display().to_string()) };
        let hosted = options.page.clone();
        match options.web.then(Page::built_in) {
            Some(Err(why)) if hosted.is_none() => Err(Error::new(machine(why), reader)),
            _ => Ok(Self { reader, epoch: Instant::now(), page: JoinSet::new(), hosted }),
        }
    }

    /// Returns what the player should know, if the page is not at its usual address.
    async fn start_page(&mut self, net: Option<&mut Net>) -> Result<Option<String>> {
        let (page, net) = (Page::built_in().map_err(machine)?, net.ok_or(Problem::NoNetwork)?);
        let wanted = net.earlier_page_port().unwrap_or(USUAL_PORT);
        let server = PageServer::bind_near(net.page_interface(), wanted).await.map_err(machine)?;
        let port = server.address().port();
        net.set_page_port(port);
        self.page.spawn(server.serve(Site::new(page, net.entrance())));
        Ok((port != wanted).then(|| {
            t!(
                "Port {wanted} is taken, so the page is on port {port}. A browser keeps its name, \
                 key and games by address, so it will not have those from port {wanted}.",
                wanted,
                port
            )
        }))
    }
}

impl Runtime for Tokio {
    type Network = Net;

    fn reader(&self) -> Reader {
        self.reader.clone()
    }

    fn now(&self) -> Time {
        self.epoch.elapsed()
    }

    fn sleep(&self, time: Duration) -> Task<()> {
        tokio::time::sleep(time).boxed()
    }

    fn randomness(&mut self) -> Randomness {
        Box::new(rand::make_rng::<StdRng>())
    }

    fn compute<T: Send + 'static>(&self, work: Task<T>) -> Task<Option<T>> {
        tokio::task::spawn_blocking(|| block_on(work)).map(|done| done.ok()).boxed()
    }

    async fn connect(&mut self, config: Config) -> Result<Option<Net>> {
        let mut net = Net::start(config).await.map_err(machine)?;
        net.set_hosted_page(self.hosted.clone());
        Ok(Some(net))
    }

    /// The page's port is free once this returns, for the next table to take.
    async fn hang_up(&mut self, net: Option<Net>) {
        self.page.shutdown().await;
        if let Some(net) = net {
            net.close().await;
        }
    }

    async fn serve_page(
        &mut self,
        net: Option<&mut Net>,
        is_asked: bool,
    ) -> Result<Option<String>> {
        let did_before = net.as_ref().is_some_and(|net| net.earlier_page_port().is_some());
        if !self.page.is_empty() || !is_asked && !did_before {
            return Ok(None);
        }
        if let Some(hosted) = self.hosted.as_ref().filter(|_| Page::built_in().is_err()) {
            return Ok(net.and_then(|net| net.url()).is_none().then(|| {
                t!(
                    "There is no link for phones, because the page at {hosted} cannot reach this \
                     table. Open it with --network internet.",
                    hosted
                )
            }));
        }
        match self.start_page(net).await {
            // The game matters more than the page.
            Err(why) if !is_asked => Ok(Some(t!("Browsers cannot reload the page: {why}.", why))),
            outcome => outcome,
        }
    }
}

fn machine(why: impl ToString) -> Problem {
    Problem::Machine(why.to_string())
}
