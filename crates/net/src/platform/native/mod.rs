//! A process on tokio, with sockets of its own.

mod carrier;
mod dht;
mod discovery;
mod page;
mod routed;
mod runtime;
mod tab_sockets;
mod text_socket;
mod transport;
mod websocket;

pub(crate) use carrier::{TabCarrier, tab_carrier};
pub(crate) use discovery::{LanAndDht, LanAndDhtEvent, LanAndDhtProtocols};
pub(crate) use page::PageOrigin;
pub(crate) use runtime::{
    Instant, Sleep, Wakeups, compute, share_thread, sleep_until, spawn, unix_time,
};
pub use tab_sockets::Entrance;
pub(crate) use tab_sockets::TabSockets;
pub(crate) use text_socket::talk;
pub(crate) use transport::{
    HolePunch, bind_ports, for_dialing, hole_punch, swarm_config, transport,
};

pub(crate) const IS_TAB: bool = false;
