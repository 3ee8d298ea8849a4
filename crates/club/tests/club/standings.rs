//! What a season's table says.

use liars_dice_club::{Rank, Standings, Statement};
use liars_dice_protocol::{Body, Step};

use crate::{stage::raw_text, support::*};

#[test]
fn points_follow_placings_and_leaving_is_a_walk_out() {
    let (club, mut stage) = (club_of(5), table(terms(&club_of(5), 1), 1, &[3, 2, 1, 0]));
    stage.reach(Step::Turn(0));
    for seat in [1, 3] {
        stage.sign(seat, Body::Leave);
        stage.drop_seat(seat);
    }
    let standings = standings_with(&club, &[&stage.finish().log()]);
    let rows: Vec<_> =
        standings.members.iter().map(|it| (it.points, it.wins, it.walkouts, it.games)).collect();
    assert_eq!(rows, [(3, 1, 0, 1), (2, 0, 0, 1), (1, 0, 1, 1), (0, 0, 1, 1), (0, 0, 0, 0)]);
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
    assert_eq!(Standings::of(&later, 1), Standings::of(&club, 1), "a title is for good");
}

#[test]
fn what_a_game_changes_is_the_difference_that_it_makes() {
    let mut club = club_of(4);
    (0..3).for_each(|seed| club.set_outcome(outcome(&[&game(&club_of(4), seed, &[0, 1, 2, 3])])));
    let (last, before) = (outcome(&[&game(&club, 9, &[1, 2, 3])]), Standings::of(&club, 1));
    let changes = Standings::changes(&club, &last);
    club.set_outcome(last.clone());
    assert_eq!((changes.len(), &changes), (3, &Standings::changes(&club, &last)));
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
