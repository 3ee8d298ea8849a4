//! A process on tokio, with sockets of its own.

mod dht;
mod discovery;
mod routed;
mod runtime;
mod transport;

pub(crate) use discovery::{LanAndDht, LanAndDhtEvent, LanAndDhtProtocols};
pub(crate) use runtime::{Instant, Sleep, Task, compute, share_thread, sleep_until, spawn};
pub(crate) use transport::{HolePunch, bind_ports, hole_punch, swarm_config, transport};
