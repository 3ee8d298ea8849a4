//! The pieces that plug into libp2p. They move bytes and enforce limits; `node` decides.

pub(crate) mod budget;
pub(crate) mod codec;
pub(crate) mod frame;
pub(crate) mod gate;
pub(crate) mod guard;
pub(crate) mod meter;
pub(crate) mod streams;
pub(crate) mod transport;
pub(crate) mod witness;
