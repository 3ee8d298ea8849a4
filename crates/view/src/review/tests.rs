use liars_dice_bots::{Bot, Level};
use liars_dice_rules::{Game, RuleSet, Seat};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::*;

fn review(rules: Rules, seats: usize, rounds: Vec<PastRound>) -> Review {
    let names = ["Ann", "Bob", "Bobbie", "Dee"][..seats].iter().map(|&name| name.into()).collect();
    Review::of_rounds(Hash::default(), rules, names, Some(Seat(0)), rounds)
}

/// A round of `pirates` with a cup for each seat, which the last seat opens.
fn round(number: u32, moves: &[&str], cups: &[&[u8]]) -> PastRound {
    let dice: Vec<u8> = cups.iter().map(|cup| cup.len() as u8).collect();
    let opening = Bidding::new(Rules::default(), &dice, Seat(dice.len() - 1), false).unwrap();
    let seats = (dice.len() - 1..).map(|turn| Seat(turn % dice.len()));
    let moves: Vec<_> = seats.zip(moves.iter().map(|mv| mv.parse().unwrap())).collect();
    PastRound::revealed(number, opening, &moves, &Vec::from_iter(cups.iter().map(|c| c.to_vec())))
}

#[test]
fn changing_the_other_cups_in_every_round_changes_no_judgement() {
    let mut rng = StdRng::seed_from_u64(1);
    let roll = |held, rng: &mut StdRng| Vec::from_iter((0..held).map(|_| rng.random_range(1..=6)));
    let mut endings_changed = 0;
    for &set in RuleSet::KNOWN {
        let seats = set.max_seats().min(3);
        let rules = Rules::new(set).with_dice(if seats == 2 { 5 } else { 2 });
        let (mut game, mut played, mut changed) =
            (Game::new(rules, seats).unwrap(), Vec::new(), Vec::new());
        while game.winner().is_none() {
            let (opening, number) = (game.open(0), played.len() as u32 + 1);
            let cups: Vec<_> = opening.dice().iter().map(|&held| roll(held, &mut rng)).collect();
            let (mut bare, mut moves, mut turn) = (Vec::new(), Vec::new(), opening.turn());
            while let Ok(sight) = Sight::new(opening, &bare, &cups[turn]) {
                bare.push(Bot::new(Level::Deckhand).choose(&sight, &mut rng));
                moves.push((turn, bare[bare.len() - 1]));
                turn = opening.after(turn);
            }
            let mut others = cups.clone();
            others[1..].iter_mut().for_each(|cup| *cup = roll(cup.len() as u8, &mut rng));
            let [one, other] =
                [cups, others].map(|cups| PastRound::revealed(number, opening, &moves, &cups));
            let [ending, other_ending] = [&one, &other].map(|round| round.showdown.unwrap().1);
            endings_changed += usize::from(ending.loser != other_ending.loser);
            game.apply(&ending);
            played.push(one);
            changed.push(other);
        }
        let [one, other] = [played, changed].map(|rounds| review(rules, seats, rounds));
        let judged =
            |it: &Review| Vec::from_iter(it.decisions(Some(Seat(0))).map(Decision::assessment));
        assert!(!judged(&one).is_empty());
        assert_eq!(judged(&one), judged(&other), "{set}");
        assert_eq!(one.page(Some(Seat(0))).moments, other.page(Some(Seat(0))).moments, "{set}");
    }
    assert!(endings_changed > 3, "the other cups must differ enough to matter");
}

#[test]
fn a_sound_call_that_loses_is_bad_luck_and_a_wild_bid_is_bad_play_or_good_luck() {
    let (few, many): (&[u8], &[u8]) = (&[2, 2, 3, 3, 4], &[6, 6, 6, 1, 1]);
    let rounds = vec![
        round(1, &["9x6", "liar"], &[few, many, many]),
        round(2, &["9x6", "liar"], &[few, few, few]),
        round(3, &["2x3", "10x6", "liar"], &[few, few, few]),
        round(4, &["2x3", "10x6", "liar"], &[few, many, many]),
        round(5, &["2x3", "liar"], &[few, few, few]),
        PastRound::unrevealed(6, &[(Seat(0), Move::bid(15, 6))]),
    ];
    let review = review(Rules::default(), 3, rounds);
    let summary = review.summary(Seat(0));
    assert_eq!(
        (summary.bad_luck, summary.bad_play, summary.good_luck),
        (vec![1], vec![3, 5], vec![4])
    );
    assert_eq!(Vec::from_iter(review.unjudged()), [(6, Seat(0), Move::bid(15, 6))]);

    let page = review.page(Some(Seat(0)));
    let costliest = "In round 5, holding 2 2 3 3 4, you called liar on Bobbie's two threes, which \
                     your own cup made true; bidding ";
    assert!(page.moments.len() == 3 && page.moments[0].starts_with(costliest), "{page:#?}");
    assert!(page.moments[1].contains("you bid ten sixes, which was under 1% likely"), "{page:#?}");
    assert_eq!(page.luck[0].text, "Bad play: you lost rounds 3 and 5 after a mistake.");
    assert!(page.rounds[5].ending.contains("never revealed"));
}

#[test]
fn a_player_is_chosen_by_name_in_any_case_or_by_seat_or_by_a_start_of_their_own() {
    let review = review(Rules::default(), 4, Vec::new());
    let chosen = [" bob ", "BOBB", "d", "0", "Everyone"].map(|typed| review.player(typed).unwrap());
    assert_eq!(chosen, [Some(1), Some(2), Some(3), Some(0), None].map(|seat| seat.map(Seat)));
    for typed in ["bo", "4", "", "Cy"] {
        assert!(review.player(typed).unwrap_err().contains("Ann, Bob, Bobbie, Dee or everyone"));
    }
}

#[test]
fn without_the_endgames_the_last_rounds_get_no_figures_and_the_review_says_so() {
    let rounds = || {
        vec![
            round(1, &["1x5", "2x5", "liar"], &[&[5, 5], &[5, 2]]),
            round(2, &["1x5", "liar"], &[&[5], &[2]]),
        ]
    };
    let whole = review(Rules::default(), 2, rounds()).page(Some(Seat(0)));
    let mut partial = review(Rules::default(), 2, rounds());
    partial.leave_out_endgames();
    let partial = partial.page(Some(Seat(0)));
    assert_eq!(partial.rounds[0], whole.rounds[0]);
    assert!(partial.rounds[1].rows.is_empty() && !whole.rounds[1].rows.is_empty());
    assert!(partial.luck[0].text.contains("could not be fetched"));
    assert!(partial.luck.iter().all(|said| !said.text.contains("lost")), "{:?}", partial.luck);
}
