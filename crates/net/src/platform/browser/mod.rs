//! A browser tab, which has one thread, cannot listen, and dials only WebSockets.

mod discovery;
mod page;
mod runtime;
mod transport;
mod wakeups;
mod websocket;

pub(crate) use discovery::{LanAndDht, LanAndDhtEvent, LanAndDhtProtocols};
pub(crate) use page::PageOrigin;
pub use page::{PageHost, page_host};
pub(crate) use runtime::{Instant, Sleep, Task, compute, share_thread, sleep_until, spawn};
pub(crate) use transport::{
    HolePunch, TabCarrier, TabSockets, bind_ports, for_dialing, hole_punch, swarm_config,
    tab_carrier, transport,
};
pub(crate) use wakeups::Wakeups;

pub(crate) const IS_TAB: bool = true;
