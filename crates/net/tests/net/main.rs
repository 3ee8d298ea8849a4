//! Real peers on loopback, through the public interface.

mod admission;
mod peer;
mod table;
