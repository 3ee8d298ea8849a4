//! Who is a member, and who can change that.

use liars_dice_club::{BadRecord, Club, ClubRecord, Rank, Statement};
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};

use crate::{stage::identity, support::*};

fn names(club: &Club) -> Vec<(String, usize, Rank)> {
    let members = club.membership().members().iter();
    let mut names: Vec<_> = members.map(|it| (it.name.clone(), it.keys.len(), it.rank)).collect();
    names.sort_by(|one, other| one.0.cmp(&other.0));
    names
}

#[test]
fn behind_a_closed_door_only_an_admin_and_those_allowed_admit() {
    let mut club = club_of(2);
    set_door(&mut club, false);
    assert!(!admit(&mut club, 1, 2) && !admit(&mut club, 2, 2));
    let grab = club.ruling(club.membership().member(key(1)).unwrap(), Rank::Admitter);
    assert!(!sign(&mut club, 1, grab) && !sign(&mut club, 1, Statement::Season { number: 2 }));

    rule(&mut club, 1, Rank::Admitter);
    assert!(
        admit(&mut club, 1, 2)
            && club.membership().may_sit(key(2))
            && !club.membership().may_admit(key(2))
    );
}

#[test]
fn a_former_admitter_keeps_their_admissions_and_can_add_none() {
    let mut club = club_of(3);
    rule(&mut club, 1, Rank::Admitter);
    admit(&mut club, 1, 3);
    rule(&mut club, 1, Rank::Member);
    admit(&mut club, 1, 4);
    tie(&mut club, 1, 5, 2);
    let sits = |person| club.membership().may_sit(key(person));
    assert_eq!([3, 4, 5].map(sits), [true, false, false]);
}

#[test]
fn a_removal_holds_against_a_new_admission_and_a_new_key_until_it_is_undone() {
    let mut club = club_of(3);
    rule(&mut club, 1, Rank::Admitter);
    rule(&mut club, 2, Rank::Removed);
    admit(&mut club, 1, 2);
    tie(&mut club, 2, 3, 2);
    assert!(!club.membership().may_sit(key(2)) && !club.membership().may_sit(key(3)));
    rule(&mut club, 2, Rank::Member);
    assert!(club.membership().may_sit(key(2)) && club.membership().may_sit(key(3)));
}

#[test]
fn a_tie_takes_the_member_or_an_admitter_and_passes_on_no_power() {
    let mut club = club_of(3);
    tie(&mut club, 2, 3, 1);
    assert!(club.membership().member(key(3)).is_none(), "another member cannot approve");
    tie(&mut club, 1, 3, 1);
    tie(&mut club, 3, 4, 1);
    tie(&mut club, 0, 5, 0);
    let expected = [("Ann", 2, Rank::Admitter), ("Bo", 3, Rank::Member), ("Cy", 1, Rank::Member)];
    assert_eq!(names(&club), expected.map(|(name, keys, rank)| (name.to_owned(), keys, rank)));
    assert!(!club.membership().is_admin(key(5)) && !admit(&mut club, 5, 6));
}

#[test]
fn a_key_that_was_admitted_by_itself_takes_the_name_that_it_is_tied_to() {
    let mut club = club_of(3);
    tie(&mut club, 0, 1, 2);
    assert_eq!(names(&club)[1], ("Cy".to_owned(), 2, Rank::Member));
}

#[test]
fn the_membership_is_the_same_whatever_order_its_records_come_in() {
    let mut club = club_of(3);
    rule(&mut club, 1, Rank::Admitter);
    for (asker, member) in [(4, 3), (5, 4), (6, 5), (3, 6)] {
        admit(&mut club, 1, 3);
        tie(&mut club, member, asker, member);
    }
    rule(&mut club, 1, Rank::Removed);
    admit(&mut club, 1, 7);
    for seed in 0..20 {
        let mut records: Vec<ClubRecord> = club.records().cloned().collect();
        records.shuffle(&mut StdRng::seed_from_u64(seed));
        let mut other = club_of(1);
        // A record that comes before those that it rests on is offered again, as a swap would.
        for _ in 0..records.len() {
            records.iter().for_each(|record| drop(other.add_records(vec![record.clone()])));
        }
        assert_eq!(other.membership().members(), club.membership().members());
    }
}

#[test]
fn a_member_cannot_fill_the_club_with_keys() {
    let mut club = club_of(2);
    let taken = (10..100).filter(|&asker| tie(&mut club, 1, asker, 1)).count();
    assert_eq!(taken, 64);
    assert!(!tie(&mut club, 10, 100, 1), "a member's keys share one allowance");
}

#[test]
fn a_record_that_is_changed_or_newer_or_of_another_club_is_refused() {
    let mut club = club_of(1);
    let says = Statement::Admission { key: key(1), name: name(1) };
    let json = ClubRecord::sign(&identity(0), club.id(), says.clone()).to_json();
    let read =
        |from: &str, to: &str| ClubRecord::from_json(json.replace(from, to).as_bytes()).err();
    assert_eq!(read("\n", "\r\n"), None);
    assert_eq!(read("Bo", "Mo"), Some(BadRecord::Signature));
    assert_eq!(read("\"Bo\"", "\"\""), Some(BadRecord::Size));
    assert_eq!(read("\"version\":1", "\"version\":3"), Some(BadRecord::Newer));
    assert_eq!(read("admission", "dismissal"), Some(BadRecord::Malformed));
    assert!(
        club.add_records(vec![ClubRecord::sign(&identity(0), Default::default(), says)]).is_empty()
    );
}

#[test]
fn nobody_is_tied_without_asking() {
    let mut club = club_of(3);
    tie(&mut club, 1, 3, 1);
    let tie = club.records().find(|it| matches!(it.says(), Statement::Tie(_))).unwrap();
    let Statement::Tie(mut request) = tie.says().clone() else { unreachable!() };
    request.key = key(2);
    let forged = ClubRecord::sign(&identity(1), club.id(), Statement::Tie(request)).to_json();
    assert_eq!(ClubRecord::from_json(forged.as_bytes()).err(), Some(BadRecord::Signature));
}

#[test]
fn a_member_changes_only_their_own_name_and_takes_nobody_elses() {
    let mut club = club_of(3);
    let rename = |club: &mut Club, by, whom, to| {
        let says = club.naming(club.membership().member(key(whom)).unwrap(), name(to));
        sign(club, by, says);
        [1, 2].map(|person| club.membership().member(key(person)).unwrap().name.clone())
    };
    assert_eq!(rename(&mut club, 2, 1, 3), ["Bo", "Cy"]);
    assert_eq!(rename(&mut club, 1, 1, 2), ["Cy (2)", "Cy"]);
    assert_eq!(rename(&mut club, 1, 1, 4), ["Eli", "Cy"]);
}

#[test]
fn a_founder_who_restores_a_backup_can_still_remove_and_then_restore() {
    let backup = club_of(3);
    let mut lost = backup.clone();
    [Rank::Admitter, Rank::Member].into_iter().for_each(|rank| rule(&mut lost, 1, rank));
    let mut restored = backup;
    rule(&mut restored, 1, Rank::Removed);
    lost.add_records(restored.records().cloned().collect());
    restored.add_records(lost.records().cloned().collect());
    assert!(!lost.membership().may_sit(key(1)) && !restored.membership().may_sit(key(1)));
    rule(&mut restored, 1, Rank::Admitter);
    assert!(restored.membership().may_admit(key(1)));
}

#[test]
fn a_ruling_overrules_the_numbered_ones_that_it_has_seen() {
    let mut club = club_of(2);
    for (serial, rank) in [(7, Rank::Admitter), (9, Rank::Removed), (8, Rank::Member)] {
        sign(
            &mut club,
            0,
            Statement::NumberedRuling { serial, keys: vec![key(1)], rank, upheld: Vec::new() },
        );
    }
    assert!(!club.membership().may_sit(key(1)));
    rule(&mut club, 1, Rank::Admitter);
    assert!(club.membership().may_admit(key(1)));
}

#[test]
fn of_two_members_who_become_one_the_later_ruling_holds() {
    let mut club = club_of(3);
    rule(&mut club, 1, Rank::Removed);
    rule(&mut club, 2, Rank::Member);
    tie(&mut club, 0, 1, 2);
    assert!(club.membership().may_sit(key(1)));
}
