//! Proofs that a player broke the protocol.

use std::{fmt, sync::Arc};

use liars_dice_language::t;
use liars_dice_rules::{Illegal, Move, Seat};

use crate::{Slot, Step, Verified};

/// Signed messages that no honest player's key could be on.
#[derive(Clone, Debug)]
pub struct Fraud {
    /// The cheater.
    pub seat: Seat,
    /// The first round in which the proof counts.
    pub round: u32,
    /// What they did.
    pub kind: FraudKind,
    /// The proof. It ends with the cheater's message, after whatever that names or contradicts.
    pub proof: Vec<Arc<Verified>>,
}

/// A way to cheat. It displays as what the cheater did: "Ann ...".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FraudKind {
    /// Two bodies in one slot.
    Equivocation(Slot),
    /// A cut that does not open the commitment.
    BadShare,
    /// A reveal that does not open the commitment, or whose rolls are out of range.
    BadReveal,
    /// A move that the rules forbid.
    IllegalMove(Move, Illegal),
    /// A move in someone else's turn, or under the wrong index.
    OutOfTurn,
    /// A heads-up vote by someone whose leave had already spent it.
    VoteAfterLeaving,
    /// Heads-up votes for two different endings, in different ballots.
    TwoEndings,
}

impl fmt::Display for FraudKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Equivocation(slot) => f.write_str(match slot {
                Slot::Play(Step::Commit) => t!("signed two different rolls for one round"),
                Slot::Play(Step::Cut) => t!("signed two different cuts for one round"),
                Slot::Play(Step::Turn(_)) => t!("signed two different moves for one turn"),
                Slot::Play(Step::Reveal) => t!("signed two different reveals for one round"),
                Slot::Accuse(..) => t!("signed two different versions of one accusation"),
                Slot::Vote(_) => t!("signed two different votes in one ballot"),
                Slot::Leave => t!("signed two different notices of leaving"),
            }),
            Self::BadShare => f.write_str(t!("cut with a share that they had not committed to")),
            Self::BadReveal => {
                f.write_str(t!("revealed dice that were not a roll they had committed to"))
            }
            Self::IllegalMove(mv, why) => {
                write!(f, "{}", t!("signed the illegal move {mv} ({why})", mv, why))
            }
            Self::OutOfTurn => f.write_str(t!("signed a move out of turn")),
            Self::VoteAfterLeaving => f.write_str(t!("left the game and voted as if they had not")),
            Self::TwoEndings => f.write_str(t!("voted for two different endings of one round")),
        }
    }
}
