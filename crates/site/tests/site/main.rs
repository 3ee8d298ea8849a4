//! The page's server on loopback, with real peers behind it.

mod files;
mod limits;
mod support;
mod tls;
mod websockets;
