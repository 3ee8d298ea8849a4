//! Asking the player's own relays for a witness.
//!
//! The request holds the table's code. It goes only to a relay that the player named, and leaves
//! this machine only if that relay says that it witnesses.

use libp2p::{PeerId, request_response::Message};

use super::{io::NodeIo, relays::Relays};
use crate::{
    Event, Invite, Trouble,
    wire::witness::{ACCEPTED, WitnessEvent},
};

pub(super) struct WitnessSearch {
    code: String,
    is_wanted: bool,
    /// The relays that have been asked in this lobby. A witness that is sent away is not recalled.
    asked: Vec<PeerId>,
    /// Whether a relay has accepted, or has yet to answer.
    is_in_hand: bool,
}

impl WitnessSearch {
    pub(super) fn new(invite: &Invite) -> Self {
        Self { code: invite.code(), is_wanted: false, asked: Vec::new(), is_in_hand: false }
    }

    pub(super) fn set_wanted(&mut self, is_wanted: bool) {
        self.is_wanted = is_wanted;
        if !is_wanted {
            self.asked = Vec::new();
            self.is_in_hand = false;
        }
    }

    pub(super) fn tend(&mut self, io: &mut NodeIo, relays: &Relays) {
        if self.is_wanted
            && !self.is_in_hand
            && let Some(relay) = relays.chosen_and_reserved().find(|id| !self.asked.contains(id))
            && let Some(relaying) = io.swarm.behaviour_mut().relaying.as_mut()
        {
            relaying.witness.send_request(&relay, self.code.clone().into_bytes());
            self.asked.push(relay);
            self.is_in_hand = true;
        }
    }

    pub(super) fn on_event(&mut self, io: &NodeIo, event: &WitnessEvent) {
        let is_refused = match event {
            WitnessEvent::Message { message: Message::Response { response, .. }, .. } => {
                *response != ACCEPTED
            }
            WitnessEvent::OutboundFailure { .. } => true,
            _ => false,
        };
        if is_refused && self.is_wanted {
            self.is_in_hand = false;
            io.tell_owner(Event::Trouble(Trouble::NoRelayWitness));
        }
    }
}
