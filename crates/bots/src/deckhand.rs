//! `deckhand` plays by feel: it nudges the bid up, leans to the faces that it holds, and grows
//! likelier to challenge as a bid grows taller.

use liars_dice_rules::Move;

use crate::{
    Sight,
    policy::{Policy, weighted},
};

pub(crate) fn policy(sight: &Sight) -> Policy {
    let mut raises = sight.brisk_raises();
    if raises.is_empty() {
        return vec![(Move::Liar, 1.0)];
    }
    if matches!(raises[0], Move::Call(_)) {
        raises.truncate(3);
    }
    let liking = |mv| match mv {
        Move::Bid(bid) => f64::from(1 + sight.holding(bid.face)) / f64::from(bid.quantity),
        call => 1.0 + sight.chance(call),
    };
    let mut policy = weighted(raises.into_iter().map(|mv| (mv, liking(mv))).collect());
    let doubt = sight.doubt().unwrap_or(0.0);
    for (_, share) in &mut policy {
        *share *= 1.0 - doubt * doubt;
    }
    policy.push((Move::Liar, doubt * doubt));
    weighted(policy)
}
