//! Who a key is: being let in, being merged, and why neither sheds a loss.

use liars_dice_club::{
    Applicant, Application, BadRecord, Belonging, Club, ClubRecord, Rank, Standings, Statement,
};
use liars_dice_protocol::{BadGenesis, ClubEntry, Founding, Ledger, Nonce};
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};

use crate::{stage::identity, support::*};

fn sits<const N: usize>(club: &Club, people: [usize; N]) -> [bool; N] {
    people.map(|person| club.membership().may_sit(key(person)))
}

#[test]
fn any_member_lets_people_in_until_the_door_is_closed() {
    let mut club = club_of(3);
    assert!(!approve(&mut club, 9, 8, None), "a stranger lets nobody in");
    assert!(approve(&mut club, 1, 3, None) && approve(&mut club, 3, 4, Some(2)));
    set_door(&mut club, false);
    approve(&mut club, 1, 5, None);
    approve(&mut club, 1, 6, Some(2));
    approve(&mut club, 1, 7, Some(1));
    assert_eq!(sits(&club, [3, 4, 5, 6, 7]), [true, true, false, false, true]);
    assert_eq!(club.membership().belonging(key(5)), Belonging::Outsider, "they may ask again");

    rule(&mut club, 2, Rank::Admitter);
    approve(&mut club, 2, 8, None);
    assert_eq!(sits(&club, [5, 8]), [false, true]);
    set_door(&mut club, true);
    assert_eq!(sits(&club, [5, 6]), [true, true]);
}

#[test]
fn a_removed_member_keeps_their_guests_and_adds_none_from_any_key() {
    let mut club = club_of(2);
    approve(&mut club, 1, 2, None);
    rule(&mut club, 1, Rank::Removed);
    approve(&mut club, 1, 3, None);
    approve(&mut club, 1, 4, Some(1));
    approve(&mut club, 4, 5, None);
    approve(&mut club, 3, 6, None);
    assert_eq!(sits(&club, [2, 3, 4, 5, 6]), [true, false, false, false, false]);
    assert_eq!(club.membership().belonging(key(4)), Belonging::Removed);
}

#[test]
fn nobody_is_let_in_under_a_name_that_they_did_not_give() {
    let club = club_of(2);
    let asked =
        Application::sign(&identity(2), club.id(), Applicant::Newcomer(name(2)), Nonce([0; 32]));
    for who in [Applicant::Newcomer(name(3)), Applicant::Member(key(1))] {
        let mut changed = asked.clone();
        changed.who = who;
        let json =
            ClubRecord::sign(&identity(1), club.id(), Statement::Approval(changed)).to_json();
        assert_eq!(ClubRecord::from_json(json.as_bytes()).err(), Some(BadRecord::Signature));
    }
}

#[test]
fn a_namesake_whom_a_member_lets_in_takes_nobodys_name() {
    // Among equals, the lower key would keep the name.
    let (mut club, known) = (club_of(5), (2..5).max_by_key(|&it| key(it)).unwrap());
    let namesake = (10..).find(|&it| key(it) < key(known)).unwrap();
    let who = Applicant::Newcomer(name(known));
    let asked = Application::sign(&identity(namesake), club.id(), who, Nonce([0; 32]));
    assert!(sign(&mut club, 1, Statement::Approval(asked)));
    let names = [known, namesake].map(|it| member(&club, it).name.clone());
    assert_eq!(names, [NAMES[known].to_owned(), format!("{} (2)", NAMES[known])]);
}

#[test]
fn a_tie_moves_no_game_that_names_another_member() {
    // Bo loses under one fresh name and wins under another.
    let mut club = club_of(5);
    play(&mut club, &[0, 2, 3]);
    play(&mut club, &[4, 0, 2]);
    assert!(tie(&mut club, 1, 4, 1) && club.membership().same_member(key(1), key(4)));
    assert_eq!(["Bo", "Dee", "Eli"].map(|it| tally(&club, it)), [(0, 0), (1, 0), (1, 2)].map(Some));
    play(&mut club, &[4, 0, 2]);
    assert_eq!(["Bo", "Eli"].map(|it| tally(&club, it)), [(1, 2), (1, 2)].map(Some));

    // Nor does a loser vanish by becoming someone who has yet to play.
    approve(&mut club, 0, 5, None);
    assert!(approve(&mut club, 5, 3, Some(5)));
    assert_eq!(["Dee", "Fay"].map(|it| tally(&club, it)), [(1, 0), (0, 0)].map(Some));
    // Or by becoming whoever let them in.
    approve(&mut club, 2, 6, None);
    play(&mut club, &[0, 3, 6]);
    assert!(approve(&mut club, 2, 6, Some(2)));
    assert_eq!(tally(&club, "P6"), Some((1, 0)));
    merge(&mut club, 0, 1, 4);
    assert_eq!(["Bo", "Eli"].map(|it| tally(&club, it)), [Some((2, 4)), None]);
}

#[test]
fn a_game_that_names_the_wrong_member_counts_for_whoever_has_the_key() {
    let mut club = club_of(4);
    let mut framed = outcome(&[&play(&mut club.clone(), &[0, 1, 2])]);
    framed.places[2].member = Some(key(3));
    club.set_outcome(framed);
    assert_eq!(["Cy", "Dee"].map(|it| tally(&club, it)), [(1, 0), (0, 0)].map(Some));
}

#[test]
fn a_genesis_names_one_member_for_each_seat_and_only_in_a_club() {
    let club = club_of(3);
    for (number, named, has_club) in [(1, 2, true), (0, 3, true), (1, 3, false)] {
        let mut genesis = table(terms(&club, 1), 1, &[0, 1, 2]).ledger.genesis().clone();
        genesis.club_entry = Some(ClubEntry { number, members: (0..named).map(key).collect() });
        genesis.terms.club.take_if(|_| !has_club);
        let signatures = (0..3).map(|person| genesis.sign(&identity(person))).collect();
        assert_eq!(
            Ledger::new(Founding::new(genesis, signatures)).err(),
            Some(BadGenesis::ClubEntry)
        );
    }
}

#[test]
fn a_merger_takes_a_third_persons_word_and_can_be_undone_and_made_again() {
    let mut club = club_of(5);
    play(&mut club, &[3, 0, 2]);
    play(&mut club, &[1, 0, 2]);
    let apart = Standings::of(&club, 1);
    for by in [1, 3, 2] {
        merge(&mut club, by, 1, 3);
    }
    merge(&mut club, 0, 0, 3);
    assert_eq!(Standings::of(&club, 1), apart, "neither a party nor a plain member can");

    for _ in 0..2 {
        merge(&mut club, 0, 1, 3);
        assert_eq!(["Bo", "Dee"].map(|it| tally(&club, it)), [Some((2, 4)), None]);
        assert_eq!(row(&Standings::of(&club, 1), 1).merged, ["Dee"]);
        annul(&mut club, 0, 3);
        assert_eq!(Standings::of(&club, 1), apart);
    }
    merge(&mut club, 2, 4, 0);
    assert_eq!(member(&club, 4).name, "Ann", "any member can, for an admin");
}

#[test]
fn a_wrong_claim_is_undone_with_its_games_but_an_admin_keeps_their_own() {
    let mut club = club_of(4);
    approve(&mut club, 2, 4, Some(1));
    approve(&mut club, 2, 5, Some(0));
    play(&mut club, &[4, 2, 5]);
    [4, 5].into_iter().for_each(|phone| annul(&mut club, 0, phone));
    assert_eq!(club.membership().belonging(key(4)), Belonging::Outsider);
    approve(&mut club, 2, 4, Some(3));
    assert_eq!(["Ann", "Bo", "Dee"].map(|it| tally(&club, it)), [(1, 0), (0, 0), (1, 2)].map(Some));
}

#[test]
fn approvals_mergers_and_votes_give_the_same_members_in_any_order() {
    let mut club = club_of(4);
    for (by, asker, member) in [(1, 4, None), (4, 5, None), (5, 6, Some(0)), (6, 7, None)] {
        assert!(approve(&mut club, by, asker, member));
    }
    (1..4).for_each(|voter| appoint(&mut club, voter, 0));
    merge(&mut club, 6, 4, 5);
    let removal = club.ruling(member(&club, 1), Rank::Removed);
    assert!(sign(&mut club, 6, removal));
    for seed in 0..10 {
        let mut records: Vec<ClubRecord> = club.records().cloned().collect();
        records.shuffle(&mut StdRng::seed_from_u64(seed));
        let mut other = club_of(1);
        for _ in 0..8 {
            records.iter().for_each(|record| drop(other.add_records(vec![record.clone()])));
        }
        assert_eq!(other.membership().members(), club.membership().members());
    }
}
