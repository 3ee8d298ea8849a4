//! The layout of the table of solved rounds, shared with the build script that writes it.

use liars_dice_rules::{Bidding, Hand, HouseRule, Move, RuleSet};

use crate::cups;

/// A [`key`], a move's [`code`], and its share as a big-endian `u16`. The rows are sorted, and
/// the table holds the first byte of each, then the second of each, and so on. That compresses to
/// less than a third of the size of whole rows, which matters to a browser.
pub(crate) type Row = [u8; 8];

/// The rule set of a round between two players that no house rule changes. Empty seats make no
/// difference.
pub(crate) fn plain_duel(opening: &Bidding) -> Option<RuleSet> {
    let set = match opening.rules() {
        // Between two players, that house rule is all that tells them apart.
        rules if rules.set == RuleSet::Pirates && rules.any_face => RuleSet::Perudo,
        rules => rules.set,
    };
    let changes_round = |rule| match rule {
        HouseRule::NoExact | HouseRule::NoSpecialRounds | HouseRule::WinnerOpens => false,
        // With one die each, nobody can lose more than one.
        HouseRule::LoseDifference => opening.total_dice() > 2,
        _ => true,
    };
    let is_plain = !opening.is_special() && !opening.rules().house_rules().any(changes_round);
    (opening.players() == 2 && is_plain).then_some(set)
}

/// Names a round that is solved: a [`plain_duel`] with three dice or fewer, or of `common-hand`.
pub(crate) fn round(opening: &Bidding) -> Option<u8> {
    let set = plain_duel(opening)?;
    let small = opening.total_dice() <= 3 || set == RuleSet::CommonHand;
    let [opener, other] =
        [opening.turn(), opening.after(opening.turn())].map(|seat| opening.dice()[seat] % 4);
    small.then_some((set as u8) << 4 | opener << 2 | other)
}

/// Numbers the cups that play differently. In `common-hand`, those of one category play alike.
pub(crate) fn kind(set: RuleSet, cup: &[u8]) -> Option<usize> {
    match set {
        RuleSet::CommonHand => Some(Hand::of(cup).map_or(0, |hand| hand as usize + 1)),
        _ => cups::index(cup),
    }
}

/// Names one decision. Bids only rise, so the set of those made tells their order too.
pub(crate) fn key(round: u8, history: &[Move], kind: usize) -> [u8; 5] {
    let made = history.iter().fold(0_u32, |made, &mv| made | 1 << code(mv));
    let [_, a, b, c] = made.to_be_bytes();
    [round, a, b, c, kind as u8]
}

/// Numbers the moves of a solved round, from 0 to 18.
pub(crate) fn code(mv: Move) -> u8 {
    match mv {
        Move::Bid(bid) => (bid.quantity - 1) * 6 + bid.face,
        Move::Call(hand) => hand as u8 + 1,
        _ => 0,
    }
}

/// FNV-1a. It tells the table from a file that was cut short, or that another build wrote.
#[allow(dead_code, reason = "only the build script and WebAssembly need it")]
pub(crate) fn checksum(table: &[u8]) -> u64 {
    let mix = |sum: u64, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    table.iter().fold(0xcbf2_9ce4_8422_2325, mix)
}
