//! Real peers on loopback, through the public interface.

mod admission;
mod floods;
mod forwarding;
mod nostr;
mod nostr_relay;
mod peer;
mod proxy;
mod recovery;
mod relays;
mod table;
