//! Moves and rule sets as people type them.

use liars_dice_rules::{Bid, Hand, Move, RuleSet};

#[test]
fn moves_are_understood_however_they_are_typed() {
    let rows = [
        (
            Move::bid(3, 5),
            &["3x5", "3X5", "3 5", " 3  5s\r", "3 x 5", "3×5", "Three Fives", "3 5's"][..],
        ),
        (Move::bid(2, 1), &["2 aces", "2 skulls", "two ones", "2x1"]),
        (Move::bid(12, 6), &["twelve sixes", "12 6s"]),
        (Move::Liar, &["liar", "LIAR!", "dudo", "call"]),
        (Move::Exact, &["exact", "Calza"]),
        (Move::Call(Hand::TwoPair), &["two-pair", "Two Pair", "two pairs"]),
        (Move::Call(Hand::ThreeOfAKind), &["three of a kind"]),
    ];
    for (mv, spellings) in rows {
        spellings.iter().for_each(|text| assert_eq!(text.parse(), Ok(mv), "{text:?}"));
    }
}

#[test]
fn what_is_not_a_move_is_not_guessed_at() {
    for text in
        ["", "3", "35", "x", "3x", "x5", "-3x5", "3x-5", "3x5x2", "3 5 6", "300x5", "3.5x2", "lair"]
    {
        assert!(text.parse::<Move>().is_err(), "{text:?}");
    }
}

#[test]
fn whatever_is_printed_can_be_typed() {
    for bid in (1..=40).flat_map(|quantity| (1..=6).map(move |face| Bid::new(quantity, face))) {
        assert_eq!(bid.to_string().parse(), Ok(Move::Bid(bid)));
        assert_eq!(bid.spoken().parse(), Ok(Move::Bid(bid)));
    }
    for mv in Hand::ALL.map(Move::Call).into_iter().chain([Move::Liar, Move::Exact]) {
        assert_eq!(mv.to_string().parse(), Ok(mv));
    }
    RuleSet::KNOWN.iter().for_each(|&set| assert_eq!(set.name().parse(), Ok(set)));
    assert_eq!(" Dead Man's Chest".parse(), Ok(RuleSet::DeadMansChest));
}
