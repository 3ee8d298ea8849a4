//! The world around a visit: its clock, its threads, its randomness and its network.

use std::{future, time::Duration};

use liars_dice_bots::Level;
use liars_dice_net::{self as net, Config, Invite, Listing, Net, PeerKey};
use liars_dice_protocol::{Key, Randomness, Time};
use liars_dice_session::{Job, Thought};
use liars_dice_view::{Problem, Reader};

use crate::{Portable, Result, Shared, Task};

/// What one visit runs on.
pub trait Runtime: Shared + 'static {
    /// Its way to the other players.
    type Network: Network;

    /// Who reads the visit's messages.
    fn reader(&self) -> Reader;

    /// The time on a clock that never goes back.
    fn now(&self) -> Time;

    /// Returns after at least this long.
    fn sleep(&self, time: Duration) -> Task<()>;

    /// A generator for secrets.
    fn randomness(&mut self) -> Randomness;

    /// Does work that may hold up its thread, on another if there is one. `None` if it panicked.
    fn compute<T: Portable + 'static>(&self, work: Task<T>) -> Task<Option<T>> {
        Box::pin(async { Some(work.await) })
    }

    /// Works out a bot's move, without holding up the seat. `None` if that panicked.
    fn think(&self, job: Job) -> Task<Option<Thought>> {
        self.compute(Box::pin(async move { job.run() }))
    }

    /// Starts the network. `None` if a table with these settings has no use for one.
    fn connect(
        &mut self,
        config: Config,
    ) -> impl Future<Output = Result<Option<Self::Network>>> + Portable;

    /// Sends what is queued, and stops whatever the visit has started.
    fn hang_up(&mut self, network: Option<Self::Network>) -> impl Future<Output = ()> + Portable;

    /// Serves the page for browsers if that `is_asked`, or if this seat served it before. It returns
    /// anything that the player should know.
    fn serve_page(
        &mut self,
        _network: Option<&mut Self::Network>,
        is_asked: bool,
    ) -> impl Future<Output = Result<Option<String>>> + Portable {
        future::ready(if is_asked { Err(Problem::NoNetwork) } else { Ok(None) })
    }

    /// Says that this key now plays here, among friends or alone, and returns when a later visit
    /// says the same. Where a second visit is made a guest, it never returns.
    fn displaced(&mut self, _player: Key, _is_alone: bool) -> Task<()> {
        Box::pin(future::pending())
    }

    /// Says that a bot of this level is about to play.
    fn expect_bot(&self, _level: Level) {}
}

/// One peer's connections. Each method is as on [`Net`].
#[expect(missing_docs, reason = "`Net` documents each")]
pub trait Network: Shared + 'static {
    type Ticket: Shared;
    type Reply: Shared;

    fn next(
        &mut self,
    ) -> impl Future<Output = Option<net::Event<Self::Ticket, Self::Reply>>> + Portable;
    fn invite(&self) -> Invite;
    fn url(&self) -> Option<String>;
    fn publish(&self, bytes: Vec<u8>);
    fn pass_on(&self, ticket: Self::Ticket);
    fn ask(&self, peer: PeerKey, bytes: Vec<u8>);
    fn answer(&self, reply: Self::Reply, bytes: Vec<u8>);
    fn seat(&self, players: Vec<PeerKey>);
    fn seek_witness(&self, is_wanted: bool);
    fn advertise(&self, listing: Option<Listing>);
}

impl Network for Net {
    type Ticket = net::Ticket;
    type Reply = net::Reply;

    async fn next(&mut self) -> Option<net::Event> {
        self.next().await
    }

    fn invite(&self) -> Invite {
        self.invite()
    }

    fn url(&self) -> Option<String> {
        self.url()
    }

    fn publish(&self, bytes: Vec<u8>) {
        self.publish(bytes);
    }

    fn pass_on(&self, ticket: net::Ticket) {
        self.pass_on(ticket);
    }

    fn ask(&self, peer: PeerKey, bytes: Vec<u8>) {
        self.ask(peer, bytes);
    }

    fn answer(&self, reply: net::Reply, bytes: Vec<u8>) {
        self.answer(reply, bytes);
    }

    fn seat(&self, players: Vec<PeerKey>) {
        self.seat(players);
    }

    fn seek_witness(&self, is_wanted: bool) {
        self.seek_witness(is_wanted);
    }

    fn advertise(&self, listing: Option<Listing>) {
        self.advertise(listing);
    }
}
