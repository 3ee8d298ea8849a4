//! Tells the network which of a table's traffic is routine, so that Nostr relays are spared it.

use liars_dice_club::is_poll;
use liars_dice_net::{Gist, Routine, Urgency};
use liars_dice_protocol::{
    packet::{Packet, Request},
    wire,
};

pub(super) const ROUTINE: Routine = Routine { gist, urgency };

fn gist(bytes: &[u8]) -> Option<Gist> {
    let (subject, state) = wire::decode::<Packet>(bytes).ok()?.gist()?;
    Some(Gist { subject, state })
}

fn urgency(bytes: &[u8]) -> Urgency {
    match wire::decode(bytes) {
        Ok(Request::Club(request)) if is_poll(&request) => Urgency::Poll,
        Ok(request) if Request::is_probe(&request) => Urgency::Probe,
        _ => Urgency::Needed,
    }
}
