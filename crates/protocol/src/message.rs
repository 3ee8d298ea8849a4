//! The signed messages that a game is made of. The order of fields and variants is the encoding.

use std::{fmt, ops::Deref};

use liars_dice_rules::{Move, Seat};
use serde::{Deserialize, Serialize};

use crate::{Hash, Key, Nonce, Signature, Signer, wire};

/// A point in a round at which the table waits for someone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Step {
    /// Committing to rolls.
    Commit,
    /// Opening a share.
    Cut,
    /// The move with this index, from 0.
    Turn(u16),
    /// Opening a cup.
    Reveal,
}

impl fmt::Display for Step {
    /// What the awaited player has to do, as in "waiting for Ann to ...".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Commit => "roll",
            Self::Cut => "cut",
            Self::Turn(_) => "bid",
            Self::Reveal => "reveal",
        })
    }
}

/// How a round ends. Where there is a choice, the lesser is preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Ending {
    /// The rules settle the challenge with this id.
    Showdown(Hash),
    /// This seat is out of the game, and the round is void.
    Drop(Seat),
}

/// What a message says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Body {
    /// Fixes the signer's rolls and share without showing them.
    Commit {
        /// The commitment to the rolls and their salt.
        rolls: Hash,
        /// The commitment to the share.
        share: Hash,
    },
    /// Opens the signer's share, once every roll is fixed.
    Cut {
        /// The hash of the round's state and all its commits.
        commits: Hash,
        /// The share.
        share: Nonce,
    },
    /// A bid or a challenge.
    Turn {
        /// Its place in the round, from 0.
        index: u16,
        /// The id of the turn before it, or the hash of all cuts.
        prev: Hash,
        /// The move.
        mv: Move,
    },
    /// Opens the signer's rolls.
    Reveal {
        /// The id of the challenge.
        challenge: Hash,
        /// The rolls, each from 0 to 5, one for every die that a player starts with.
        rolls: Vec<u8>,
        /// Their salt.
        salt: Nonce,
    },
    /// Says that a player kept the signer waiting too long. It binds nobody.
    Accuse {
        /// Who was waited for.
        accused: Seat,
        /// Where.
        step: Step,
        /// The round's state.
        state: Hash,
    },
    /// A vote on how the round ends.
    Vote {
        /// The ballot, from 0.
        ballot: u16,
        /// The round's state.
        state: Hash,
        /// The ending, or nil.
        ending: Option<Ending>,
    },
    /// The signer is out of the game from the message's round on.
    Leave,
}

/// The place that a body takes among one signer's messages of one round. An honest player signs
/// at most one body in a slot. Slots sort so that a message follows whatever it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// A commit, cut, turn or reveal.
    Play(Step),
    /// An accusation of this seat at this step.
    Accuse(Seat, Step),
    /// A vote in this ballot.
    Vote(u16),
    /// The one slot that spans the whole game.
    Leave,
}

impl Body {
    /// The slot that this body takes.
    pub fn slot(&self) -> Slot {
        match *self {
            Self::Commit { .. } => Slot::Play(Step::Commit),
            Self::Cut { .. } => Slot::Play(Step::Cut),
            Self::Turn { index, .. } => Slot::Play(Step::Turn(index)),
            Self::Reveal { .. } => Slot::Play(Step::Reveal),
            Self::Accuse { accused, step, .. } => Slot::Accuse(accused, step),
            Self::Vote { ballot, .. } => Slot::Vote(ballot),
            Self::Leave => Slot::Leave,
        }
    }

    /// The bytes that are signed, and hashed for the message's id.
    pub(crate) fn signed_bytes(&self, game: Hash, round: u32, signer: Key) -> Vec<u8> {
        wire::labelled("message", &(game, round, signer, self))
    }
}

/// A message as it travels. The signature also covers the game's id and the signer's key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signed {
    /// The round, from 1.
    pub round: u32,
    /// The signer's seat.
    pub seat: Seat,
    /// What it says.
    pub body: Body,
    /// The signature, not yet checked.
    pub signature: Signature,
}

impl Signed {
    /// A message with these fields.
    pub fn new(round: u32, seat: Seat, body: Body, signature: Signature) -> Self {
        Self { round, seat, body, signature }
    }

    /// Signs `body` for `seat`.
    pub fn sign(signer: &dyn Signer, game: Hash, round: u32, seat: Seat, body: Body) -> Self {
        let signature = signer.sign(&body.signed_bytes(game, round, signer.key()));
        Self { round, seat, body, signature }
    }
}

/// A message whose signature holds. Only a [`Ledger`](crate::Ledger) makes one.
#[derive(Debug, PartialEq, Eq)]
pub struct Verified {
    pub(crate) id: Hash,
    pub(crate) signed: Signed,
}

impl Verified {
    /// The hash of what was signed. The same body signed twice has one id.
    pub fn id(&self) -> Hash {
        self.id
    }

    /// The message itself.
    pub fn signed(&self) -> &Signed {
        &self.signed
    }
}

impl Deref for Verified {
    type Target = Signed;

    fn deref(&self) -> &Signed {
        &self.signed
    }
}
