//! The cut: each player opens their share, and the shares together turn every die.

use std::sync::Arc;

use super::{CompleteCut, PlayTree, RoundSetting, held, ids};
use crate::{Body, FraudKind, Hash, Nonce, Verified, dice, wire};

impl PlayTree {
    /// Checks a cut against its signer's commit. The last cut deals the dice.
    pub(super) fn attach_cut(
        &mut self,
        setting: &RoundSetting,
        cut: &Arc<Verified>,
        id: Hash,
        share: &Nonce,
    ) -> Option<()> {
        let at = self
            .deals
            .iter()
            .position(|deal| deal.id == id)
            .or_else(|| self.find_deal(setting, id))?;
        let deal = &mut self.deals[at];
        let opened = setting.context(cut.seat).commit_share(share);
        if !matches!(deal.commits[cut.seat].as_ref()?.body, Body::Commit { share, .. } if share == opened)
        {
            let chain = held(&deal.commits).cloned().collect();
            return self.prove(FraudKind::BadShare, chain, cut);
        }
        deal.cuts[cut.seat] = Some(cut.clone());
        if held(&deal.cuts).count() == setting.players.len() {
            let share_of = |cut: &Arc<Verified>| match cut.body {
                Body::Cut { share, .. } => Some(share),
                _ => None,
            };
            let shares: Vec<Nonce> = held(&deal.cuts).filter_map(share_of).collect();
            let beacon = dice::beacon(setting.state, &shares);
            let opening = setting.game.open(dice::opener_draw(beacon));
            deal.dealt =
                Some(CompleteCut { root: wire::hash("cuts", &ids(&deal.cuts)), beacon, opening });
        }
        Some(())
    }
}
