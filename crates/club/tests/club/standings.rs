//! What a season's table says.

use liars_dice_club::{Club, Rank, Standings, Statement};
use liars_dice_protocol::{Body, Step};
use liars_dice_rules::Seat;

use crate::{stage::raw_text, support::*};

#[test]
fn points_follow_placings() {
    let (club, mut stage) = (club_of(5), table(terms(&club_of(5), 1), 1, &[3, 2, 1, 0]));
    stage.reach(Step::Turn(0));
    for seat in [1, 3] {
        stage.sign(Seat(seat), Body::Leave);
        stage.drop_seat(Seat(seat));
    }
    let standings = standings_with(&club, &[&stage.finish().log()]);
    let rows: Vec<_> =
        standings.members.iter().map(|it| (it.points, it.wins, it.walkouts, it.games)).collect();
    assert_eq!(rows, [(3, 1, 0, 1), (2, 0, 0, 1), (1, 0, 0, 1), (0, 0, 0, 1), (0, 0, 0, 0)]);
    let names: Vec<&str> = standings.members.iter().map(|row| row.name.as_str()).collect();
    assert_eq!(names[2..], ["Ann", "Cy", "Eli"]);
    let record: Vec<_> =
        row(&standings, 0).head_to_head.iter().map(|it| (&*it.name, it.ahead, it.behind)).collect();
    assert_eq!(record, [("Bo", 0, 1), ("Cy", 1, 0), ("Dee", 0, 1)]);
    assert!(standings.members[..4].is_sorted_by(|one, other| one.rating > other.rating));
    assert!(row(&standings, 0).uncertainty < row(&standings, 4).uncertainty);
}

#[test]
fn a_new_season_starts_from_nothing_and_the_old_one_stays() {
    let mut club = club_of(3);
    club.set_outcome(outcome(&[&game(&club, 1, &[0, 1, 2])]));
    let mut later = club.clone();
    sign(&mut later, 0, Statement::Season { number: 2 });
    let early = outcome(&[&game(&later, 2, &[0, 1, 2])]);
    assert!(!club.wants(&early) && later.wants(&early));
    assert_eq!([1, 2].map(|season| Standings::of(&later, season).games), [1, 0]);
    (1..3).for_each(|person| rule(&mut later, person, Rank::Removed));
    let ended = Standings::of(&later, 1);
    assert_eq!(ended.members, Standings::of(&club, 1).members, "a title is for good");
    assert_eq!(ended.champions, [ended.members[0].name.clone()]);
    assert_eq!(Standings::of(&later, 2).last_champions, ended.champions);
    assert!(Standings::of(&club, 1).champions.is_empty());
}

#[test]
fn what_a_game_changes_is_the_difference_that_it_makes() {
    let mut club = club_of(4);
    (0..3).for_each(|seed| club.set_outcome(outcome(&[&game(&club_of(4), seed, &[0, 1, 2, 3])])));
    let (last, before) = (outcome(&[&game(&club, 9, &[1, 2, 3])]), Standings::of(&club, 1));
    let changes = Standings::changes(&club, &last, false);
    club.set_outcome(last.clone());
    assert_eq!((changes.len(), &changes), (3, &Standings::changes(&club, &last, false)));
    let after = Standings::of(&club, 1);
    for change in changes {
        let (now, was) = (after.row(change.key).unwrap(), before.row(change.key).unwrap());
        assert_eq!(
            (change.points, change.rating),
            ((now.points, was.points), (now.rating, was.rating))
        );
    }
}

#[test]
fn a_members_text_stays_text() {
    let mut club = club_of(2);
    let hostile = raw_text("<script>\u{1b}[2J</script>");
    sign(&mut club, 0, Statement::Admission { key: key(2), name: hostile.clone() });
    let mut terms = terms(&club, 1);
    terms.wager = Some(hostile);
    let standings = standings_with(&club, &[&table(terms, 1, &[0, 1, 2]).finish().log()]);
    let mut page = Vec::new();
    standings.write_page(|_| None, &mut page).unwrap();
    let page = String::from_utf8(page).unwrap();
    assert!(page.contains("&#60;script") && !page.contains("<script"));
    let text = standings.table().concat()
        + &standings.sections().into_iter().flat_map(|it| it.1).collect::<String>();
    assert!(text.contains("<script>") && !text.contains('\u{1b}'));
}

#[test]
fn an_unfinished_game_counts_the_places_that_were_final() {
    let club = club_of(4);
    let mut stage = table(terms(&club, 1), 1, &[0, 1, 2, 3]);
    stage.reach(Step::Turn(0));
    for seat in [3, 2] {
        stage.sign(Seat(seat), Body::Leave);
        stage.drop_seat(Seat(seat));
    }
    // A leave on which there has been no vote is not final.
    stage.sign(Seat(1), Body::Leave);
    let standings = standings_with(&club, &[&stage.log()]);
    let score = |person| {
        let row = row(&standings, person);
        [row.games, row.wins, row.points, row.walkouts]
    };
    assert_eq!([0, 2, 3].map(score), [[1, 0, 2, 0], [1, 0, 1, 0], [1, 0, 0, 0]]);
    assert_eq!(standings.games, 1);
    let met: Vec<_> = row(&standings, 0).head_to_head.iter().map(|it| &it.name).collect();
    assert_eq!(met, ["Cy", "Dee"], "nothing is settled between the last two");
    assert_eq!(standings.unfinished[0].placed, ["Cy", "Dee"]);
}

#[test]
fn going_home_is_no_walk_out_except_from_the_last_two_but_a_timeout_is() {
    let club = club_of(4);
    let mut stage = table(terms(&club, 1), 1, &[0, 1, 2, 3]);
    stage.reach(Step::Cut);
    stage.accuse(Seat(3), &[0, 1, 2].map(Seat));
    stage.drop_seat(Seat(3));
    for seat in [2, 1].map(Seat) {
        stage.reach(Step::Cut);
        stage.sign(seat, Body::Leave);
        stage.drop_seat(seat);
    }
    let standings = standings_with(&club, &[&stage.log()]);
    let score = |person| [row(&standings, person).points, row(&standings, person).walkouts];
    assert_eq!([0, 1, 2, 3].map(score), [[3, 0], [2, 1], [1, 0], [0, 1]]);
}

#[test]
fn a_member_has_a_form_a_streak_and_a_rival() {
    let mut club = club_of(4);
    for order in [[1, 0, 2], [0, 1, 2], [0, 2, 3], [0, 1, 3], [1, 3, 0], [0, 1, 2]] {
        play(&mut club, &order);
    }
    let standings = Standings::of(&club, 1);
    let ann = row(&standings, 0);
    assert_eq!((&ann.form[..], ann.best_streak), (&[1, 1, 1, 3, 1][..], 3));
    assert_eq!((ann.rival.as_deref(), ann.appearances.len()), (Some("Bo"), 6));
}

#[test]
fn standings_say_how_many_games_they_lack() {
    let mut whole = club_of(3);
    let logs = [(); 3].map(|()| play(&mut whole, &[0, 1, 2]));
    let mut late = club_of(3);
    for (log, missing) in logs.iter().rev().zip([2, 1, 0]) {
        late.set_outcome(outcome(&[log]));
        let standings = Standings::of(&late, 1);
        assert_eq!((standings.missing, standings.notices().len()), (missing, missing.min(1)));
    }
}

#[test]
fn a_wager_outlasts_its_season_and_its_payment_can_be_undone() {
    let mut club = club_of(3);
    let game = outcome(&[&play_for(&mut club, &[0, 1, 2], Some("tea"))]).game;
    sign(&mut club, 0, Statement::Season { number: 2 });
    let unpaid = |club: &Club| {
        let wagers = Standings::of(club, 2).earlier_wagers;
        wagers.into_iter().flat_map(|line| line.unpaid).collect::<Vec<_>>()
    };
    assert_eq!(unpaid(&club), ["Bo", "Cy"]);
    sign(&mut club, 0, Statement::Payment { game, payers: vec![key(1), key(2)] });
    assert!(unpaid(&club).is_empty());
    for (paid, left) in [(false, &["Bo"][..]), (true, &[]), (false, &["Bo"])] {
        let says = club.payments()[&game].settlement(game, vec![key(1)], paid);
        assert!(sign(&mut club, 0, says));
        assert_eq!(unpaid(&club), left);
    }
}
