//! A club outlives its founder's key, and no one member can take it over.

use liars_dice_club::{Club, Rank, Statement};

use crate::support::*;

fn is_admin(club: &Club, person: usize) -> bool {
    club.membership().is_admin(key(person))
}

fn endorse(club: &mut Club, by: usize, players: &[usize]) {
    let players: Vec<_> = players.iter().map(|&person| key(person)).collect();
    for says in club.endorsements(key(by), &players) {
        sign(club, by, says);
    }
}

#[test]
fn most_members_make_the_founders_new_phone_an_admin() {
    let mut club = club_of(5);
    approve(&mut club, 1, 9, Some(0));
    appoint(&mut club, 1, 0);
    appoint(&mut club, 2, 0);
    // A member has one vote, however many keys.
    approve(&mut club, 1, 8, Some(1));
    appoint(&mut club, 8, 0);
    assert!(!is_admin(&club, 9) && !sign(&mut club, 9, Statement::Season { number: 2 }));
    assert_eq!((club.election().votes_for(&[key(9)]), club.election().majority), (2, 3));

    appoint(&mut club, 3, 0);
    assert!(sign(&mut club, 9, Statement::Season { number: 2 }));
    let removal = club.ruling(member(&club, 4), Rank::Removed);
    assert!(sign(&mut club, 9, removal) && !club.membership().may_sit(key(4)));
    // Those whom the new admin lets in do not undo its election.
    (10..16).for_each(|person| assert!(approve(&mut club, 9, person, None)));
    assert!(is_admin(&club, 9) && club.season() == 2);
}

#[test]
fn invented_members_and_invented_devices_have_no_vote() {
    let mut club = club_of(4);
    (10..16).for_each(|invented| assert!(approve(&mut club, 1, invented, None)));
    approve(&mut club, 1, 16, Some(2));
    approve(&mut club, 1, 17, Some(3));
    [1].into_iter().chain(10..18).for_each(|voter| appoint(&mut club, voter, 1));
    assert!(!is_admin(&club, 1));
    assert_eq!(club.election().votes_for(&[key(1)]), 1);
}

#[test]
fn playing_with_an_admin_gives_a_guest_a_vote() {
    let mut club = club_of(2);
    approve(&mut club, 1, 2, None);
    approve(&mut club, 1, 3, Some(2));
    endorse(&mut club, 1, &[3]);
    assert!(!club.election().has_vote(key(3)));
    let members = club.membership().members().len();
    endorse(&mut club, 0, &[0, 1, 3]);
    assert!(club.election().has_vote(key(3)) && club.membership().members().len() == members);
    [1, 3].into_iter().for_each(|voter| appoint(&mut club, voter, 1));
    assert!(is_admin(&club, 1));
}

#[test]
fn an_election_lapses_with_its_seasons_unless_the_founder_has_heard_of_it() {
    for has_heard in [false, true] {
        let mut club = club_of(3);
        [1, 2].into_iter().for_each(|voter| appoint(&mut club, voter, 1));
        assert!(sign(&mut club, 1, Statement::Season { number: 2 }));
        if has_heard {
            endorse(&mut club, 0, &[]);
        }
        approve(&mut club, 0, 3, None);
        assert_eq!((is_admin(&club, 1), club.season() == 2), (has_heard, has_heard));
    }
}

#[test]
fn an_admin_appoints_another_whom_nobody_can_remove() {
    let mut club = club_of(3);
    appoint(&mut club, 0, 1);
    appoint(&mut club, 1, 2);
    rule(&mut club, 2, Rank::Removed);
    assert!(is_admin(&club, 2) && club.membership().may_sit(key(2)));
}
