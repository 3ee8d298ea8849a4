//! Taking the padding out of a log, so that junk which a member signs costs the others nothing.

use std::{collections::BTreeMap, sync::Arc};

use liars_dice_protocol::{Body, Ending, Ledger, Slot, Status, Step, Verified, round::Round};
use liars_dice_rules::Seat;
use liars_dice_verify::ledger_of;

/// The most votes that are kept from one seat in one round.
const VOTES: usize = 8;

/// The same for turns and for accusations, in a round with no showdown to say which of them matter.
const OTHERS: usize = 64;

/// The same game without the messages that decide nothing. If that would change anything, as it
/// can where a cheater has forked the play, the ledger stays whole.
pub(crate) fn trimmed(ledger: Ledger) -> Ledger {
    let mut leaves: Vec<_> = ledger.leaves().collect();
    leaves.sort_by_key(|leave| (leave.seat, leave.round));
    leaves.dedup_by_key(|leave| leave.seat);
    let proofs = ledger.frauds().flat_map(|fraud| &fraud.proof);
    let rounds = ledger.rounds().iter().flat_map(what_matters);
    let kept = leaves.into_iter().chain(proofs).chain(rounds).cloned().collect();
    match ledger_of(ledger.founding(), kept) {
        Some(lean) if gist(&lean) == gist(&ledger) => lean,
        _ => ledger,
    }
}

fn what_matters(round: &Round) -> Vec<&Arc<Verified>> {
    let mut counts = BTreeMap::new();
    let matters = |message: &&Arc<Verified>| {
        let (kind, most) = match (&message.body, message.body.slot()) {
            (Body::Vote { state, .. } | Body::Accuse { state, .. }, _)
                if *state != round.state() =>
            {
                return false;
            }
            (_, Slot::Vote(_)) => (Slot::Vote(0), VOTES),
            _ if round.showdown().is_some() => return false,
            (_, Slot::Accuse(..)) => (Slot::Accuse(Seat(0), Step::Commit), OTHERS),
            (_, Slot::Play(Step::Turn(_))) => (Slot::Play(Step::Turn(0)), OTHERS),
            (_, slot) => (slot, 2),
        };
        let count = counts.entry((message.seat, kind)).or_insert(0);
        *count += 1;
        *count <= most
    };
    let shown = round.showdown().into_iter().flat_map(|showdown| &showdown.messages);
    shown.chain(round.messages().filter(matters)).collect()
}

/// Everything that a ledger concludes.
fn gist(ledger: &Ledger) -> impl PartialEq + use<> {
    let cheats: Vec<_> = ledger.frauds().map(|fraud| (fraud.seat, fraud.round)).collect();
    let line = ledger.current().line();
    let next = (ledger.status() == Status::Playing).then_some((line.step, line.awaited));
    (endings(ledger), ledger.status(), cheats, next)
}

/// How each final round ended.
pub(crate) fn endings(ledger: &Ledger) -> Vec<Ending> {
    ledger.rounds().iter().filter_map(Round::ending).collect()
}
