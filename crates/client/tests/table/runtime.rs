//! A runtime in memory. It wakes no task, because the world polls every one at each step.

use std::{future::poll_fn, task::Poll, time::Duration};

use liars_dice_client::{Result, Runtime, Task};
use liars_dice_net::Config;
use liars_dice_protocol::{Randomness, Time};
use liars_dice_view::Reader;
use rand::{SeedableRng, rngs::StdRng};

use crate::network::{Connection, Wires};

pub struct MemoryRuntime {
    pub wires: Wires,
    pub device: usize,
    pub rng: StdRng,
}

impl Runtime for MemoryRuntime {
    type Network = Connection;

    fn reader(&self) -> Reader {
        Reader::Browser
    }

    fn now(&self) -> Time {
        self.wires.state().now
    }

    fn sleep(&self, time: Duration) -> Task<()> {
        let (wires, due) = (self.wires.clone(), self.now() + time);
        Box::pin(poll_fn(move |_| {
            let mut state = wires.state();
            if due <= state.now {
                return Poll::Ready(());
            }
            state.wake_at(due);
            Poll::Pending
        }))
    }

    fn randomness(&mut self) -> Randomness {
        Box::new(StdRng::from_rng(&mut self.rng))
    }

    async fn connect(&mut self, config: Config) -> Result<Option<Connection>> {
        Ok(Some(self.wires.connect(self.device, config)))
    }

    async fn hang_up(&mut self, _: Option<Connection>) {}
}
