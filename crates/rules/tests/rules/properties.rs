//! What holds in every game.

use std::collections::{HashMap, HashSet};

use liars_dice_rules::{Bidding, Game, Hand, HouseRule, Move, Outcome, RuleSet, Rules, Seat};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

/// Any rules with any number of seats that they allow.
fn games() -> impl Strategy<Value = Game> {
    let parts = (select(RuleSet::KNOWN), 1..=6_u8, any::<bool>(), 1..=4_u8, 2..=8_usize);
    (parts, vec(select(HouseRule::ALL), 0..12)).prop_map(
        |((set, dice, any_face, hands, seats), house)| {
            let dice = if set == RuleSet::CommonHand { 5 } else { dice };
            let rules = Rules::new(set).with_dice(dice).with_any_face(any_face).with_hands(hands);
            let rules =
                house.into_iter().fold(rules, |rules, rule| rules.with(rule).unwrap_or(rules));
            Game::new(rules, seats.min(set.max_seats())).unwrap()
        },
    )
}

/// Plays `game` out with moves, rolls and drops taken from `rng`, showing `inspect` every position.
fn play_out(mut game: Game, mut rng: impl Rng, mut inspect: impl FnMut(&Bidding)) -> Game {
    let mut below = |n: usize| rng.next_u32() as usize % n;
    for _ in 0..1000 {
        if game.winner().is_some() {
            return game;
        }
        if below(20) == 0 {
            game.drop_player(Seat(below(game.dice().len())));
            continue;
        }
        let mut bidding = game.open(below(8) as u64);
        while bidding.challenge().is_none() {
            inspect(&bidding);
            // Half the moves come from the ends of the list: the least raises, and the challenges.
            let legal = bidding.legal();
            let near_an_end = (below(6) + 2 * legal.len() - 2) % legal.len();
            bidding = bidding.play(legal[[near_an_end, below(legal.len())][below(2)]]).unwrap();
        }
        let roll = |&held| (0..held).map(|_| below(6) as u8 + 1).collect();
        let cups: Vec<_> = game.dice().iter().map(roll).collect();
        let outcome = bidding.settle(&cups).unwrap();
        game.apply(&outcome);
        check_dice(&bidding, &outcome, &game);
    }
    panic!("no winner after a thousand rounds");
}

/// Holds a showdown to the rulings on dice, which are worked out here a second time.
fn check_dice(bidding: &Bidding, outcome: &Outcome, after: &Game) {
    let (rules, mut dice) = (bidding.rules(), bidding.dice().to_vec());
    let (Move::Bid(bid), Some(count)) = (outcome.bid, outcome.count) else { return };
    let (caller, is_true) = (outcome.challenger, count >= bid.quantity);
    match outcome.challenge {
        Move::Exact if count != bid.quantity => dice[caller] -= 1,
        Move::Exact if rules.follows(HouseRule::SpotOn) => {
            dice[caller] += 1;
            dice.iter_mut().for_each(|held| *held = held.saturating_sub(1));
        }
        Move::Exact => dice[caller] = rules.dice.min(dice[caller] + 1),
        _ => {
            let most = if rules.follows(HouseRule::LoseDifference) { u8::MAX } else { 1 };
            let held = &mut dice[if is_true { caller } else { outcome.bidder }];
            *held = held.saturating_sub(count.abs_diff(bid.quantity).clamp(1, most));
        }
    }
    assert_eq!(after.dice(), dice, "{bidding:?} {outcome:?}");
    let lost = bidding.dice().iter().zip(&dice).map(|(had, &has)| had.saturating_sub(has));
    assert_eq!(outcome.losses(bidding), Vec::from_iter(lost));
    assert_eq!(outcome.puts_out(bidding, after).len(), bidding.players() - after.players().count());
    assert!(dice[after.opener().unwrap()] > 0);
}

/// Every move that can be written, legal anywhere or not.
fn conceivable() -> impl Iterator<Item = Move> {
    let bids = (0..=50).chain([127, 128, 255]).flat_map(|q| (0..=7).map(move |f| Move::bid(q, f)));
    bids.chain(Hand::ALL.map(Move::Call)).chain([Move::Exact, Move::Liar])
}

/// The most moves that can follow `bidding`. Panics if a position can come round again.
fn longest(bidding: Bidding, known: &mut HashMap<Bidding, Option<usize>>) -> usize {
    if let Some(&length) = known.get(&bidding) {
        return length.expect("the bidding goes in a circle");
    }
    known.insert(bidding, None);
    let lengths =
        bidding.legal().into_iter().map(|mv| 1 + longest(bidding.play(mv).unwrap(), known));
    let length = lengths.max().unwrap_or(0);
    assert_eq!(length == 0, bidding.challenge().is_some(), "stuck at {bidding:?}");
    known.insert(bidding, Some(length));
    length
}

fn rngs() -> impl Strategy<Value = proptest::test_runner::TestRng> {
    Just(()).prop_perturb(|(), rng| rng)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_listed_move_is_legal_and_no_other_is(game in games(), rng in rngs()) {
        play_out(game, rng, |bidding| {
            let playable: Vec<_> = conceivable().filter(|&mv| bidding.play(mv).is_ok()).collect();
            assert_eq!(bidding.legal(), playable);
        });
    }

    #[test]
    fn the_raises_are_the_legal_moves_but_the_challenges(game in games(), rng in rngs()) {
        play_out(game, rng, |bidding| {
            let bids = bidding.legal().into_iter().filter(|mv| !mv.is_challenge());
            assert_eq!(HashSet::<Move>::from_iter(bidding.raises()), bids.collect());
        });
    }

    #[test]
    fn every_game_has_one_winner(game in games(), rng in rngs()) {
        let game = play_out(game, rng, |bidding| {
            assert!(bidding.dice()[bidding.turn()] > 0);
            let may_be_special = bidding.players() >= 3 && bidding.rules().has_special_rounds();
            assert!(!bidding.is_special() || may_be_special);
        });
        prop_assert_eq!(Vec::from_iter(game.players()), Vec::from_iter(game.winner()));
    }

    #[test]
    fn any_text_is_a_move_or_an_error(text in "[0-9xX× ’'sa-z-]{0,8}|.*") {
        if let Ok(mv) = text.parse::<Move>() {
            prop_assert_eq!(mv.to_string().parse(), Ok(mv));
        }
    }
}

/// This walks every line of play, not a sample: no bid can be made twice in a round.
#[test]
fn bidding_always_ends() {
    for &set in RuleSet::KNOWN {
        for dice in [&[1, 1][..], &[5, 5], &[1, 3, 0, 1], &[1, 5, 4, 1, 2, 1, 3, 1]] {
            for (any_face, special) in [(false, false), (true, false), (false, true), (true, true)]
            {
                let rules = Rules::new(set).with_any_face(any_face);
                let until_bid = rules.with(HouseRule::WildUntilBid);
                let each = [Ok(rules), until_bid]
                    .map(|rules| Bidding::new(rules.ok()?, dice, Seat(0), special).ok());
                for opening in each.into_iter().flatten() {
                    let bids = 6 * usize::from(opening.total_dice());
                    assert!((2..=bids + 1).contains(&longest(opening, &mut HashMap::new())));
                }
            }
        }
    }
}
