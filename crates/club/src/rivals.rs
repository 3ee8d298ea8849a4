//! What keeps a finished game finished: the receipts of those who were there, and a season's close.
//!
//! A log has no clock, so a player who was put out and a friend who signs twice can write a rival
//! ending that looks as good as the real one. What they cannot write is anyone else's word. So the
//! word of a third person decides, and where the evidence points both ways, nobody is given the win.

use std::collections::BTreeSet;

use liars_dice_protocol::Key;

use crate::{Ending, KeptResult, Outcome, Place, Receipt, outcome::Claim};

/// What a club's records say of one game.
#[derive(Clone, Debug, Default)]
pub(crate) struct Attested {
    /// Who has signed a receipt, for whose exit, and whether the two had met.
    receipts: BTreeSet<(Key, Key, bool)>,
    pub kept: Vec<KeptResult>,
}

impl Attested {
    pub fn add_receipt(&mut self, signer: Key, receipt: Receipt) {
        self.receipts.insert((signer, receipt.out, receipt.met));
    }

    /// The outcome that stands, if the records make it other than that of the `logs`.
    pub fn settle(&self, logs: &Outcome) -> Option<Outcome> {
        let by_close = only(logs.claims.iter().filter(|claim| self.closing(logs, claim).is_some()));
        let claim = match (&logs.claims[..], self.by_onlookers(logs, true)) {
            ([] | [_], _) => by_close?,
            (_, Some(claim)) => claim,
            (_, None) => match (by_close, self.unchallenged(logs)) {
                (Some(one), Some(other)) if one.winner != other.winner => return None,
                (one, other) => one.or(other).or_else(|| self.by_onlookers(logs, false))?,
            },
        };
        // Nobody moves up because a friend has since signed twice.
        let cheats = self.closing(logs, claim).map(|kept| &kept.cheats);
        let place = |(shown, judged): (&Place, &Place)| {
            let is_last =
                cheats.map_or(shown.cheated, |it| judged.cheated && it.contains(&shown.key));
            Place {
                lasted: if is_last { 0 } else { shown.lasted },
                walked_out: shown.walked_out && !is_last,
                ..judged.clone()
            }
        };
        let mut settled = logs.clone();
        settled.places = claim.places.as_ref()?.iter().zip(&logs.places).map(place).collect();
        settled.ending = Ending::Over(Some(claim.winner));
        Some(settled)
    }

    fn closing(&self, logs: &Outcome, claim: &Claim) -> Option<&KeptResult> {
        let theirs = self.kept.iter().filter(|kept| Some(kept.winner) == logs.key_of(claim.winner));
        theirs.max_by_key(|kept| (kept.cheats.len(), &kept.cheats))
    }

    /// How many of `signers` saw the claimant go out, and whether only those who had `met` them count.
    fn against(&self, logs: &Outcome, claim: &Claim, signers: &[Key], met: bool) -> usize {
        let Some(out) = logs.key_of(claim.winner) else { return 0 };
        let saw = |&&signer: &&Key| {
            [true, met].iter().any(|&met| self.receipts.contains(&(signer, out, met)))
        };
        signers.iter().filter(saw).count()
    }

    /// The claimant whom the fewest onlookers saw go out. An onlooker had a seat or was the
    /// witness, and is neither a claimant nor a cheat.
    fn by_onlookers<'a>(&self, logs: &'a Outcome, met: bool) -> Option<&'a Claim> {
        let claims = |key| logs.claims.iter().any(|claim| logs.key_of(claim.winner) == Some(key));
        let onlookers = logs.receipt_signers().filter(|it| !it.cheated && !claims(it.key));
        let onlookers: Vec<Key> = onlookers.map(|it| it.key).collect();
        let against = |claim| self.against(logs, claim, &onlookers, met);
        let fewest = logs.claims.iter().map(against).min()?;
        only(logs.claims.iter().filter(|claim| against(claim) == fewest)).filter(|it| !it.conceded)
    }

    /// The one claimant whom nobody both met and saw go out. Those who make a rival ending do not
    /// meet the real winner, and an unaltered program does not say that they did.
    fn unchallenged<'a>(&self, logs: &'a Outcome) -> Option<&'a Claim> {
        let signers: Vec<Key> = logs.receipt_signers().map(|it| it.key).collect();
        let is_clear =
            |claim: &&Claim| !claim.conceded && self.against(logs, claim, &signers, true) == 0;
        only(logs.claims.iter().filter(is_clear))
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
