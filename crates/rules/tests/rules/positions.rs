//! Tables of positions: everything that is legal in each, and how each showdown falls.

use liars_dice_rules::{
    BadCups, BadRules, Bidding, Hand, Illegal, Move,
    RuleSet::{self, Alternate, Classic, CommonHand, DeadMansChest, Perudo, Pirates},
    Rules, Seat,
};

use crate::after;

fn opening(set: RuleSet, dice: &[u8]) -> Bidding {
    Bidding::new(Rules::new(set), dice, Seat(0), false).unwrap()
}

fn special(set: RuleSet, dice: &[u8]) -> Bidding {
    Bidding::new(Rules::new(set), dice, Seat(0), true).unwrap()
}

/// Each row gives the moves so far; the least legal quantity of each face, or 0 for none; and the
/// legal challenges. Quantities run up to `most`.
#[track_caller]
fn table(opening: Bidding, most: u8, rows: &[(&str, [u8; 6], &str)]) {
    for (moves, least, challenges) in rows {
        let bids = (1..=most).flat_map(|quantity| (1..=6).map(move |face| (quantity, face)));
        let expected: Vec<_> = bids
            .filter(|&(quantity, face)| (1..=quantity).contains(&least[usize::from(face - 1)]))
            .map(|(quantity, face)| Move::bid(quantity, face))
            .chain(challenges.split_whitespace().map(|mv| mv.parse().unwrap()))
            .collect();
        assert_eq!(after(opening, moves).legal(), expected, "after {moves:?}");
    }
}

#[test]
fn pirates() {
    let rows = [
        ("", [0, 1, 1, 1, 1, 1], ""),
        ("1x2", [1, 2, 1, 1, 1, 1], "liar"),
        ("3x5", [2, 0, 0, 0, 4, 3], "liar"),
        ("4x6", [2, 0, 0, 0, 0, 5], "liar"),
        ("5x4", [3, 0, 0, 6, 5, 5], "liar"),
        ("5x4 4x1", [5, 9, 9, 9, 9, 9], "liar"),
        ("5x4 6x1", [7, 0, 0, 0, 0, 0], "liar"),
        ("12x6", [6, 0, 0, 0, 0, 0], "liar"),
        ("12x6 12x1", [0; 6], "liar"),
        ("3x5 liar", [0; 6], ""),
    ];
    table(opening(Pirates, &[5, 5, 2]), 12, &rows);
}

#[test]
fn pirates_with_any_face() {
    let rules = Rules::new(Pirates).with_any_face(true);
    table(
        Bidding::new(rules, &[5, 5, 2], Seat(0), false).unwrap(),
        12,
        &[("3x5", [2, 4, 4, 4, 4, 3], "liar")],
    );
    let rows = [("2x4", [3, 3, 3, 3, 2, 2], "liar"), ("2x4 2x5", [0, 0, 0, 0, 3, 0], "liar")];
    table(Bidding::new(rules, &[1, 1, 4], Seat(0), true).unwrap(), 6, &rows);
}

#[test]
fn the_one_die_round() {
    let rows = [
        ("", [1; 6], ""),
        ("2x1", [3, 0, 0, 0, 0, 0], "liar"),
        ("2x1 3x1", [4, 3, 3, 3, 3, 3], "liar"),
        ("2x4 4x4", [0, 0, 0, 5, 4, 4], "liar"),
        ("1x2 2x2 2x3 2x5", [0, 0, 0, 0, 3, 0], "liar"),
        ("7x3", [0; 6], "liar"),
    ];
    table(special(Pirates, &[1, 5, 1]), 7, &rows);
}

#[test]
fn perudo() {
    let rows = [
        ("", [0, 1, 1, 1, 1, 1], ""),
        ("3x5", [2, 4, 4, 4, 4, 3], "exact liar"),
        ("3x5 2x1", [3, 5, 5, 5, 5, 5], "exact liar"),
        ("12x3", [6, 0, 0, 12, 12, 12], "exact liar"),
        ("3x5 exact", [0; 6], ""),
    ];
    table(opening(Perudo, &[5, 5, 2]), 12, &rows);
    table(opening(Perudo, &[5, 0, 2]), 7, &[("3x5", [2, 4, 4, 4, 4, 3], "liar")]);
}

#[test]
fn palifico() {
    let rows = [
        ("", [1; 6], ""),
        ("2x1", [3, 0, 0, 0, 0, 0], "liar"),
        ("2x4 3x4", [0, 0, 0, 4, 0, 0], "liar"),
    ];
    table(special(Perudo, &[1, 5, 1]), 7, &rows);
}

#[test]
fn classic() {
    let rows = [
        ("", [1; 6], ""),
        ("5x1", [6, 1, 1, 1, 1, 1], "liar"),
        ("2x5", [0, 0, 0, 0, 3, 1], "liar"),
        ("10x5", [0, 0, 0, 0, 0, 1], "liar"),
        ("10x6", [0; 6], "liar"),
    ];
    table(opening(Classic, &[5, 5]), 10, &rows);
}

#[test]
fn dead_mans_chest() {
    let start = opening(DeadMansChest, &[5, 2]);
    table(start, 5, &[("", [1; 6], ""), ("1x2 2x6", [0, 0, 0, 0, 0, 3], "liar")]);
    table(
        start,
        2,
        &[
            ("1x3", [0, 0, 2, 1, 1, 1], "liar"),
            ("4x3", [0, 0, 0, 1, 1, 1], "liar"),
            ("2x6", [0; 6], "liar"),
        ],
    );
}

#[test]
fn alternate() {
    let rows = [
        ("", [1; 6], ""),
        ("2x3", [0, 0, 0, 3, 3, 3], "liar"),
        ("1x6", [0; 6], "liar"),
        ("10x1", [0; 6], "liar"),
    ];
    table(opening(Alternate, &[5, 5]), 10, &rows);
}

#[test]
fn common_hand() {
    let legal = |moves| {
        let legal = after(opening(CommonHand, &[5, 5]), moves).legal();
        legal.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
    };
    let high = "high-straight four-of-a-kind five-of-a-kind";
    assert_eq!(legal(""), format!("pair two-pair low-straight three-of-a-kind full-house {high}"));
    assert_eq!(legal("pair full-house"), format!("{high} liar"));
    assert_eq!(legal("five-of-a-kind"), "liar");
}

#[test]
fn hands_are_as_common_as_counting_says() {
    let mut seen = [0; 9];
    for roll in 0..7776_u32 {
        let cup = [1, 6, 36, 216, 1296].map(|place| (roll / place % 6 + 1) as u8);
        seen[Hand::of(&cup).map_or(0, |hand| hand as usize + 1)] += 1;
    }
    assert_eq!(seen, [480, 3600, 1800, 120, 1200, 300, 120, 150, 6]);
}

#[test]
fn showdowns() {
    let cups = [vec![1], vec![1, 4, 4], vec![4, 6]];
    let dice = [1, 3, 2];
    let rows = [
        (opening(Pirates, &dice), "5x4 liar", 5, Some(1)),
        (opening(Pirates, &dice), "6x4 liar", 5, Some(0)),
        (opening(Pirates, &dice), "2x4 3x1 liar", 2, Some(1)),
        (special(Pirates, &dice), "4x4 liar", 3, Some(0)),
        (opening(Perudo, &dice), "3x6 exact", 3, None),
        (opening(Perudo, &dice), "2x6 exact", 3, Some(1)),
        (opening(Perudo, &dice), "4x6 exact", 3, Some(1)),
        (special(Perudo, &dice), "2x6 liar", 1, Some(0)),
        (opening(Classic, &dice), "3x4 liar", 3, Some(1)),
        (opening(Alternate, &dice), "1x1 4x4 liar", 3, Some(1)),
        (opening(DeadMansChest, &dice), "1x4 liar", 0, Some(0)),
        (opening(DeadMansChest, &dice), "1x4 2x4 liar", 2, Some(2)),
    ];
    for (opening, moves, count, loser) in rows {
        let outcome = after(opening, moves).settle(&cups).unwrap();
        assert_eq!(
            (outcome.count, outcome.loser),
            (Some(count), loser.map(Seat)),
            "{opening:?} {moves}"
        );
    }
    let cups = [vec![2, 3, 4, 5, 6], vec![1, 2, 3, 4, 6]];
    for (moves, loser) in
        [("full-house liar", 1), ("four-of-a-kind liar", 0), ("pair two-pair liar", 1)]
    {
        let outcome = after(opening(CommonHand, &[5, 5]), moves).settle(&cups).unwrap();
        assert_eq!((outcome.count, outcome.loser), (None, Some(Seat(loser))), "{moves}");
    }
}

#[test]
fn cups_are_lifted_from_the_challenger_backwards_with_the_bidder_last() {
    assert_eq!(
        after(opening(Pirates, &[5, 5, 0, 5, 5]), "1x2 2x2 liar").reveal_order(),
        [3, 0, 4, 1].map(Seat)
    );
}

#[test]
fn a_refusal_says_why_and_names_the_lowest_raise() {
    let rows = [
        (Pirates, "", "2x1", Illegal::OpensOnAces, "The lowest legal opening is 1x2."),
        (Pirates, "", "liar", Illegal::NothingToChallenge, "The lowest legal opening is 1x2."),
        (
            Pirates,
            "3x5",
            "4x4",
            Illegal::FaceDrops,
            "The lowest legal raise is 3x6, or 2x1 on aces.",
        ),
        (
            Pirates,
            "3x5",
            "2x6",
            Illegal::QuantityDrops,
            "The lowest legal raise is 3x6, or 2x1 on aces.",
        ),
        (
            Pirates,
            "5x4",
            "2x1",
            Illegal::ToAces(3),
            "The lowest legal raise is 5x5, or 3x1 on aces.",
        ),
        (
            Perudo,
            "4x6 2x1",
            "4x6",
            Illegal::FromAces(5),
            "The lowest legal raise is 5x2, or 3x1 on aces.",
        ),
        (Perudo, "4x6", "exact", Illegal::NoExact, "The lowest legal raise is 2x1."),
        (Classic, "2x5", "11x5", Illegal::Quantity(10), "The lowest legal raise is 3x5."),
        (Classic, "2x5", "3x7", Illegal::Face, "The lowest legal raise is 3x5."),
        (Classic, "2x5", "pair", Illegal::NeedsBid, "The lowest legal raise is 3x5."),
        (Alternate, "1x6", "2x6", Illegal::LiftBoth, "No raise is left: call liar."),
        (CommonHand, "pair", "2x6", Illegal::NeedsHand, "The lowest legal raise is two-pair."),
    ];
    for (set, moves, mv, why, advice) in rows {
        let bidding = after(opening(set, &[5, 5]), moves);
        assert_eq!(bidding.check(mv.parse().unwrap()), Err(why));
        assert_eq!(bidding.advice(), advice);
    }
}

#[test]
fn impossible_rounds_and_cups_are_refused() {
    let refusal = |set, dice: &[u8], opener, special| {
        Bidding::new(Rules::new(set), dice, opener, special).unwrap_err()
    };
    assert_eq!(refusal(Pirates, &[5, 6], Seat(0), false), BadRules::Dice);
    assert_eq!(refusal(Pirates, &[5, 0], Seat(0), false), BadRules::Seats);
    assert_eq!(refusal(Pirates, &[1; 9], Seat(0), false), BadRules::Seats);
    assert_eq!(refusal(Pirates, &[0, 5, 5], Seat(0), false), BadRules::Opener);
    assert_eq!(refusal(Pirates, &[5, 5], Seat(2), false), BadRules::Opener);
    assert_eq!(refusal(Classic, &[1, 5, 5], Seat(0), true), BadRules::Special);
    assert_eq!(refusal(CommonHand, &[5, 4], Seat(0), false), BadRules::CommonHand);

    let start = opening(Classic, &[1, 1]);
    assert_eq!(after(start, "1x2").settle(&[vec![1], vec![1]]), Err(BadCups::NoChallenge));
    for cups in [&[vec![1]][..], &[vec![1], vec![1, 1]], &[vec![0], vec![1]], &[vec![1], vec![7]]] {
        assert_eq!(after(start, "1x2 liar").settle(cups), Err(BadCups::Mismatch));
    }
}
