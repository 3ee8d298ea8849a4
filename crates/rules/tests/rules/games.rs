//! What carries over from one round to the next.

use liars_dice_rules::{
    Game, Move,
    RuleSet::{self, Classic, CommonHand, Perudo, Pirates},
    Rules, Seat,
};

use crate::after;

fn game(set: RuleSet, dice: u8, seats: usize) -> Game {
    Game::new(Rules::new(set).with_dice(dice), seats).unwrap()
}

/// Plays a round of cups full of twos, in which the bid creeps up until `seat` answers it.
fn answer(game: &mut Game, seat: Seat, challenge: Move, exactly: bool) {
    let mut bidding = game.open(0);
    let mut quantity = 0;
    while quantity == 0 || bidding.turn() != seat {
        quantity += 1;
        bidding = bidding.play(Move::bid(quantity, 2)).unwrap();
    }
    let mut twos = (0..).map(|die| if exactly && die >= quantity { 3 } else { 2 });
    let cups: Vec<_> =
        game.dice().iter().map(|&held| twos.by_ref().take(held.into()).collect()).collect();
    game.apply(&bidding.play(challenge).unwrap().settle(&cups).unwrap());
}

fn lose(game: &mut Game, seat: Seat) {
    answer(game, seat, Move::Liar, false);
}

#[test]
fn the_draw_picks_the_first_opener_and_then_the_loser_opens() {
    let mut game = game(Classic, 2, 3);
    assert_eq!([0, 1, 2, 3].map(|draw| game.open(draw).turn()), [0, 1, 2, 0].map(Seat));
    lose(&mut game, Seat(2));
    assert_eq!(
        (game.dice(), game.open(1).turn(), game.is_special()),
        (&[2, 2, 1][..], Seat(2), false)
    );
    lose(&mut game, Seat(2));
    assert_eq!((game.dice(), game.open(1).turn()), (&[2, 2, 0][..], Seat(0)));
    assert_eq!((game.losses(), game.winner()), (&[0, 0, 2][..], None));
}

#[test]
fn a_special_round_lasts_one_round_and_needs_three_players() {
    for set in [Pirates, Perudo] {
        let mut game = game(set, 2, 3);
        lose(&mut game, Seat(1));
        assert!(game.is_special() && !game.open(0).aces_wild() && game.opener() == Some(Seat(1)));
        lose(&mut game, Seat(1));
        assert!(!game.is_special());
        lose(&mut game, Seat(0));
        assert!(game.dice() == [1, 0, 2] && game.open(0).aces_wild());
    }
}

#[test]
fn starting_with_one_die_is_not_falling_to_one() {
    let mut game = game(Pirates, 1, 4);
    assert!(!game.is_special());
    lose(&mut game, Seat(1));
    assert!(!game.is_special());
}

#[test]
fn a_right_exact_wins_a_die_back_but_not_a_second_palifico() {
    let mut game = game(Perudo, 3, 3);
    answer(&mut game, Seat(2), Move::Exact, true);
    assert_eq!((game.dice(), game.opener()), (&[3, 3, 3][..], Some(Seat(2))));
    lose(&mut game, Seat(1));
    lose(&mut game, Seat(1));
    assert!(game.is_special());
    lose(&mut game, Seat(0));
    answer(&mut game, Seat(1), Move::Exact, true);
    assert_eq!((game.dice(), game.opener()), (&[2, 2, 3][..], Some(Seat(1))));
    answer(&mut game, Seat(1), Move::Exact, false);
    assert_eq!((game.dice(), game.is_special()), (&[2, 1, 3][..], false));
}

#[test]
fn a_drop_keeps_the_opener_and_the_special_round_while_it_can() {
    let dropping = |seats, dropped| {
        let mut game = game(Pirates, 2, seats);
        lose(&mut game, Seat(1));
        game.drop_player(dropped);
        (game.opener(), game.is_special())
    };
    assert_eq!(dropping(4, Seat(3)), (Some(Seat(1)), true));
    assert_eq!(dropping(4, Seat(1)), (Some(Seat(2)), false));
    assert_eq!(dropping(3, Seat(0)), (Some(Seat(1)), false));
}

#[test]
fn the_last_player_cannot_be_dropped() {
    let mut game = game(Pirates, 5, 2);
    [9, 0, 1].into_iter().for_each(|seat| game.drop_player(Seat(seat)));
    assert_eq!(game.winner(), Some(Seat(1)));
}

#[test]
fn common_hand_is_won_on_hands_with_no_dice_lost() {
    let mut game = Game::new(Rules::new(CommonHand).with_hands(2), 2).unwrap();
    let cups = [vec![1, 1, 2, 3, 4], vec![1, 1, 2, 3, 4]];
    let hands = [("pair liar", [1, 0], 1), ("pair liar", [1, 1], 0)];
    for (moves, score, opener) in hands {
        game.apply(&after(game.open(0), moves).settle(&cups).unwrap());
        assert_eq!(
            (game.score(), game.opener(), game.dice()),
            (Some(score), Some(Seat(opener)), &[5, 5][..])
        );
    }
    game.apply(&after(game.open(0), "two-pair liar").settle(&cups).unwrap());
    assert_eq!((game.score(), game.winner()), (Some([1, 2]), Some(Seat(1))));
}
