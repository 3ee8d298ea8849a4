//! The place that a lobby keeps for an appointed witness.
//!
//! The witness is a guest like any other, with a nonce and a signature, but it takes no seat from
//! the players and nobody waits for it to be ready. Its vote and one player's put the other out,
//! so each person must accept it before they sign.

use serde::{Deserialize, Serialize};

use super::READING_TIME;
use crate::{Key, Player, Room, Time, TurnedAway, packet::Roster};

/// Whom a player will have as the witness.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct WitnessChoice {
    /// Whether the player must be asked. A program takes whoever comes.
    pub asks: bool,
    /// The witness whom they last accepted.
    pub accepted: Option<Key>,
}

impl WitnessChoice {
    pub fn allows(self, witness: Option<&Player>) -> bool {
        !self.asks || witness.is_none_or(|witness| self.accepted == Some(witness.key))
    }

    /// Accepts the witness of the room that is `shown`, who came at the time `since`. A key that may
    /// have been meant for something else does not accept one who has only just come.
    pub(super) fn accept(&mut self, now: Time, shown: Option<&Room>, since: Option<Time>) {
        let is_new = since.is_some_and(|since| now < since + READING_TIME);
        let room = shown.filter(|room| !(is_new && (room.undecided || room.awaits_my_ready())));
        self.accepted = room.and_then(|room| Some(room.witness.as_ref()?.key)).or(self.accepted);
    }
}

/// What a guest has come for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Wish {
    #[default]
    Play,
    /// It came as a player, and stays one if someone else gets the place first.
    RatherWitness,
    /// It came for nothing else.
    Witness,
    /// It wants no place at all for now.
    Watch,
}

impl Roster {
    pub(crate) fn has_witness(&self, key: Key) -> bool {
        self.witness.as_ref().is_some_and(|witness| witness.key == key)
    }

    /// Why `key` cannot have the place of the witness, if it cannot.
    pub(super) fn bars_witness(&self, key: Key) -> Option<TurnedAway> {
        if !self.terms.witness_seat {
            return Some(TurnedAway::NoWitnessPlace);
        }
        (self.witness.is_some() && !self.has_witness(key)).then_some(TurnedAway::WitnessTaken)
    }
}
