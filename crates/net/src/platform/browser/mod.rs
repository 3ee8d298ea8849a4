//! A browser tab, which has one thread and no ports. It has WebSockets and data channels.

mod data_channels;
mod discovery;
mod page;
mod pipe;
mod runtime;
mod text_socket;
mod transport;
mod wakeups;

pub(crate) use data_channels::TabSockets;
pub(crate) use discovery::{LanAndDht, LanAndDhtEvent, LanAndDhtProtocols};
pub(crate) use page::PageOrigin;
pub use page::{PageHost, page_host};
pub(crate) use runtime::{Instant, Sleep, compute, share_thread, sleep_until, spawn, unix_time};
pub(crate) use text_socket::talk;
pub(crate) use transport::{
    HolePunch, TabCarrier, bind_ports, for_dialing, hole_punch, swarm_config, tab_carrier,
    transport,
};
pub(crate) use wakeups::Wakeups;

pub(crate) const IS_TAB: bool = true;
