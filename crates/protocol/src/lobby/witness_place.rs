//! The place that a lobby keeps for an appointed witness, and how word of it travels.
//!
//! The witness is a guest like any other, with a nonce and a signature, but it takes no seat from
//! the players and nobody waits for it to be ready.

use crate::{
    Key, Player, Signer, TurnedAway,
    packet::{Packet, Presence, Roster, Sealed, WitnessPresence, WitnessedRoster},
};

/// What a guest has come for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Wish {
    #[default]
    Play,
    /// It came as a player, and stays one if someone else gets the place first.
    RatherWitness,
    /// It came for nothing else.
    Witness,
}

impl Roster {
    pub(super) fn has_witness(&self, key: Key) -> bool {
        self.witness.as_ref().is_some_and(|witness| witness.key == key)
    }

    /// Why `key` cannot have the place of the witness, if it cannot.
    pub(super) fn bars_witness(&self, key: Key) -> Option<TurnedAway> {
        if !self.terms.witness_seat {
            return Some(TurnedAway::NoWitnessPlace);
        }
        (self.witness.is_some() && !self.has_witness(key)).then_some(TurnedAway::WitnessTaken)
    }

    pub(super) fn into_packet(mut self, signer: &dyn Signer) -> Packet {
        match self.witness.take() {
            Some(witness) => Packet::WitnessedRoster(Sealed::new(
                signer,
                WitnessedRoster { roster: self, witness },
            )),
            None => Packet::Roster(Sealed::new(signer, self)),
        }
    }
}

impl Presence {
    pub(super) fn into_packet(self, signer: &dyn Signer) -> Packet {
        if self.witnesses {
            Packet::WitnessPresence(Sealed::new(signer, WitnessPresence(self)))
        } else {
            Packet::Presence(Sealed::new(signer, self))
        }
    }
}

impl WitnessedRoster {
    pub(crate) fn into_roster(self) -> Roster {
        Roster { witness: Some(Player { owner: None, ..self.witness }), ..self.roster }
    }
}

impl WitnessPresence {
    /// A witness is no bot, and brings none.
    pub(crate) fn into_presence(self) -> Presence {
        Presence { witnesses: true, owner: None, bots: Vec::new(), ..self.0 }
    }
}
