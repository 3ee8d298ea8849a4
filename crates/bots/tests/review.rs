//! The judgement of single moves, and whether it measures skill.

mod scoring;

use liars_dice_bots::{
    Bot, Level, Sight,
    review::{Assessment, assess},
};
use liars_dice_rules::{Bidding, HouseRule, Move, RuleSet, Rules, Seat};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

fn judged(set: RuleSet, dice: &[u8], moves: &[&str], cup: &[u8], played: &str) -> Assessment {
    let opening = Bidding::new(Rules::new(set), dice, Seat(0), false).unwrap();
    let moves: Vec<Move> = moves.iter().map(|mv| mv.parse().unwrap()).collect();
    assess(&Sight::new(opening, &moves, cup).unwrap(), played.parse().unwrap()).unwrap()
}

#[test]
fn plain_blunders_cost_much_and_their_cures_nothing() {
    use RuleSet::*;
    let blunders: [(_, &[u8], &[&str], &[u8], _); 8] = [
        (Pirates, &[5, 5, 5], &["3x5"], &[1, 2, 5, 5, 6], "liar"),
        (Pirates, &[5; 8], &["3x5"], &[1, 2, 5, 5, 6], "30x5"),
        (Perudo, &[2, 3, 2], &["2x5"], &[5, 5, 5], "exact"),
        (OnesWild, &[5, 5], &["2x5"], &[1, 5, 5, 5, 5], "liar"),
        (OnesWild, &[2, 2], &["3x5"], &[2, 3], "3x6"),
        (Classic, &[1, 1], &["2x3"], &[4], "2x4"),
        (DeadMansChest, &[5, 5], &["4x2"], &[1, 2, 3, 4, 5], "4x6"),
        (CommonHand, &[5, 5], &["pair"], &[3, 3, 3, 3, 1], "liar"),
    ];
    for (set, dice, moves, cup, played) in blunders {
        let blunder = judged(set, dice, moves, cup, played);
        assert!(blunder.cost > 0.5 && blunder.chance < 0.2, "{set}, {played}: {blunder:?}");
        assert_eq!(judged(set, dice, moves, cup, &blunder.best.to_string()).cost, 0.0);
    }
}

#[test]
fn bids_on_a_face_make_it_likelier_than_the_cup_alone_says() {
    let (dice, cup) = (&[5; 4], &[2, 3, 4, 4, 6]);
    let raise = judged(RuleSet::Perudo, dice, &["3x5", "4x5", "5x5"], cup, "6x5");
    let doubt = judged(RuleSet::Perudo, dice, &["3x5", "4x5", "5x5"], cup, "liar");
    assert!(raise.read > raise.chance + 0.1, "{raise:?}");
    assert!(doubt.read < doubt.chance - 0.1, "{doubt:?}");
    let opening = judged(RuleSet::Perudo, dice, &[], cup, "6x5");
    assert!((opening.read - opening.chance).abs() < 1e-9, "{opening:?}");
}

#[test]
fn any_legal_move_by_any_rules_is_judged_the_same_twice_and_within_bounds() {
    let mut rng = StdRng::seed_from_u64(1);
    let houses = |&set| {
        let rules = Rules::new(set);
        HouseRule::ALL.iter().filter_map(move |&rule| rules.with(rule).ok())
    };
    for rules in RuleSet::KNOWN.iter().flat_map(houses) {
        let hands = rules.set == RuleSet::CommonHand;
        let rules = if hands { rules } else { rules.with_dice(6) };
        let seats = rng.random_range(2..=rules.set.max_seats());
        let dice =
            Vec::from_iter((0..seats).map(|_| if hands { 5 } else { rng.random_range(1..=6) }));
        let special = rules.has_special_rounds() && seats > 2 && rng.random_bool(0.3);
        let opening = Bidding::new(rules, &dice, Seat(0), special).unwrap();
        let mut roll = |&held| Vec::from_iter((0..held).map(|_| rng.random_range(1..=6)));
        let (cups, mut moves) = (Vec::from_iter(dice.iter().map(&mut roll)), Vec::new());
        while let Ok(sight) = Sight::new(opening, &moves, &cups[moves.len() % seats]) {
            let played = *sight.bidding().legal().choose(&mut rng).unwrap();
            let found = assess(&sight, played).unwrap();
            let chances = [found.chance, found.read, found.win, found.cost, found.win + found.cost];
            assert!(chances.iter().all(|p| (0.0..=1.0 + 1e-9).contains(p)), "{sight:?} {found:?}");
            assert_eq!(assess(&sight, played), Some(found));

            let policy = Bot::new(Level::Captain).policy(&sight);
            let share = policy.iter().find(|(mv, _)| *mv == found.best).unwrap().1;
            assert!(policy.iter().all(|&(_, other)| other <= share), "{sight:?} {found:?}");
            assert_eq!(assess(&sight, Move::bid(0, 7)), None);
            moves.push(played);
        }
    }
}

#[test]
fn mean_cost_ranks_the_bots_as_their_wins_do_and_reading_the_bids_helps() {
    for set in [RuleSet::Pirates, RuleSet::Perudo] {
        let table = scoring::table(Rules::new(set), &["captain", "bosun", "deckhand"], 24);
        let ranks = Vec::from_iter(table.iter().map(|pupil| (pupil.wins, pupil.mean_cost())));
        assert!(ranks.is_sorted_by(|a, b| a.0 > b.0 && a.1 < b.1), "{set}: {ranks:?}");
        let error = |forecast| table.iter().map(|pupil| pupil.error(forecast)).sum::<f64>();
        assert!(error(|it| it.read) < error(|it| it.chance), "{set}");
    }
}
