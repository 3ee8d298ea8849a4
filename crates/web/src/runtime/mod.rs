//! What a visit runs on in a tab: the browser's timers, its sockets, a Worker, and the other tabs.

mod errands;
mod other_tabs;
pub mod worker;

use std::time::Duration;

use gloo::timers::future::TimeoutFuture;
use liars_dice_bots::Level;
use liars_dice_client::{Result, Runtime, Task};
use liars_dice_net::{Config, Net, Reach};
use liars_dice_protocol::{Key, Randomness, Time};
use liars_dice_session::{Job, Thought};
use liars_dice_view::{Problem, Reader};
use rand::rngs::StdRng;

pub use self::errands::{Examined, Reviewed, ToReview};

/// A tab.
pub struct Browser;

impl Runtime for Browser {
    type Network = Net;

    fn reader(&self) -> Reader {
        Reader::Browser
    }

    fn now(&self) -> Time {
        crate::device::now()
    }

    fn sleep(&self, time: Duration) -> Task<()> {
        Box::pin(TimeoutFuture::new(milliseconds(time)))
    }

    fn randomness(&mut self) -> Randomness {
        Box::new(rand::make_rng::<StdRng>())
    }

    fn think(&self, job: Job) -> Task<Option<Thought>> {
        Box::pin(async { Some(worker::think(job).await) })
    }

    async fn connect(&mut self, config: Config) -> Result<Option<Net>> {
        if config.reach == Reach::Loopback {
            return Ok(None);
        }
        Net::start(config).await.map(Some).map_err(|why| Problem::Machine(why.to_string()))
    }

    async fn hang_up(&mut self, net: Option<Net>) {
        net.into_iter().for_each(|net| wasm_bindgen_futures::spawn_local(net.close()));
    }

    fn displaced(&mut self, player: Key, is_alone: bool) -> Task<()> {
        other_tabs::displace(&if is_alone { "bots".to_owned() } else { player.to_string() })
    }

    fn expect_bot(&self, level: Level) {
        // It can play without them meanwhile.
        if level == Level::Captain {
            wasm_bindgen_futures::spawn_local(worker::load_endgames());
        }
    }
}

/// A wait as a browser's timer takes it. It is rounded up, so that the timer is never early.
pub fn milliseconds(wait: Duration) -> u32 {
    wait.as_micros().div_ceil(1000).min(i32::MAX as u128) as u32
}
