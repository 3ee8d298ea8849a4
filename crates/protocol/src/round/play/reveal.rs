//! The reveal: after a challenge each player opens their rolls, and the rules settle the showdown.

use std::sync::Arc;

use liars_dice_rules::Seat;

use super::{CompleteCut, PlayTree, RoundSetting, Showdown, held};
use crate::{Body, FraudKind, Hash, Nonce, Verified, dice};

impl PlayTree {
    /// Checks a reveal against its signer's commit. The last reveal completes a showdown.
    pub(super) fn attach_reveal(
        &mut self,
        setting: &RoundSetting,
        reveal: &Arc<Verified>,
        challenge: Hash,
        rolls: &[u8],
        salt: &Nonce,
    ) -> Option<()> {
        let at = *self.turn_of.get(&challenge).filter(|&&at| self.turns[at].mv.is_challenge())?;
        let deal = self.turns[at].deal;
        let opened = setting.context(reveal.seat).commit_rolls(rolls, salt);
        let commit = self.deals[deal].commits[reveal.seat].as_ref()?;
        let in_range =
            rolls.len() == usize::from(setting.game.rules().dice) && rolls.iter().all(|&r| r < 6);
        if !in_range || !matches!(commit.body, Body::Commit { rolls, .. } if rolls == opened) {
            return self.prove(FraudKind::BadReveal, self.chain(deal, Some(at)), reveal);
        }
        self.turns[at].reveals[reveal.seat] = Some(reveal.clone());
        if held(&self.turns[at].reveals).count() == setting.players.len() {
            self.showdowns.extend(self.showdown(setting, at).map(Arc::new));
        }
        Some(())
    }

    fn showdown(&self, setting: &RoundSetting, at: usize) -> Option<Showdown> {
        let attached = &self.turns[at];
        let CompleteCut { beacon, opening, .. } = self.deals[attached.deal].dealt?;
        let cup = |(seat, &dice): (Seat, &u8)| match attached.reveals[seat]
            .as_ref()
            .map(|m| &m.body)
        {
            Some(Body::Reveal { rolls, .. }) => dice::cup(beacon, setting.key(seat), rolls, dice),
            _ => Vec::new(),
        };
        let cups: Vec<Vec<u8>> = Seat::each(opening.dice()).map(cup).collect();
        let mut messages = self.chain(attached.deal, Some(at));
        messages.extend(held(&attached.reveals).cloned());
        Some(Showdown {
            challenge: attached.turn.id,
            beacon,
            opening,
            moves: self
                .path(Some(at))
                .iter()
                .map(|attached| (attached.turn.seat, attached.mv))
                .collect(),
            closing: attached.after,
            outcome: attached.after.settle(&cups).ok()?,
            cups,
            messages,
        })
    }
}
