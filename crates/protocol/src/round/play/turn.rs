//! A turn: a bid or a challenge, which names the turn before it.

use std::sync::Arc;

use liars_dice_rules::Move;

use super::{AttachedTurn, BySeat, PlayTree};
use crate::{FraudKind, Hash, Verified};

impl PlayTree {
    /// Checks a turn against the rules, in the position that it names.
    pub(super) fn attach_turn(
        &mut self,
        turn: &Arc<Verified>,
        index: u16,
        prev: Hash,
        mv: Move,
    ) -> Option<()> {
        let parent = self.turn_of.get(&prev).copied();
        let (deal, depth, before) = match parent.map(|at| &self.turns[at]) {
            Some(attached) => (attached.deal, attached.depth + 1, attached.after),
            None => self.deals.iter().enumerate().find_map(|(at, deal)| {
                deal.dealt.filter(|dealt| dealt.root == prev).map(|dealt| (at, 0, dealt.opening))
            })?,
        };
        let in_turn = index == depth && turn.seat == before.turn();
        let kind = match before.play(mv) {
            Ok(after) if in_turn => {
                self.turn_of.insert(turn.id, self.turns.len());
                let (turn, reveals) = (turn.clone(), BySeat::default());
                self.turns.push(AttachedTurn { turn, mv, deal, parent, depth, after, reveals });
                return Some(());
            }
            Err(why) if in_turn => FraudKind::IllegalMove(mv, why),
            _ => FraudKind::OutOfTurn,
        };
        self.prove(kind, self.chain(deal, parent), turn)
    }
}
