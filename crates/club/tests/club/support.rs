//! A club in which the test can sign for everyone. People are known by number, and 0 is the founder.

use liars_dice_club::{
    Club, Evidence, Outcome, Rank, Record, Row, Standings, Statement, TieRequest,
};
use liars_dice_protocol::{Hash, Key, Nonce, Signer, Terms, Text};
use liars_dice_rules::Rules;

use crate::stage::{Stage, identity};

pub const NAMES: [&str; 6] = ["Ann", "Bo", "Cy", "Dee", "Eli", "Fay"];

pub fn key(person: usize) -> Key {
    identity(person).key()
}

pub fn name(person: usize) -> Text {
    Text::name(&NAMES.get(person).map_or(format!("P{person}"), |&name| name.into())).unwrap()
}

/// A club of the first so many people.
pub fn club_of(members: usize) -> Club {
    let (club, nonce) = (Text::name("Friday").unwrap(), Nonce([7; 32]));
    let says = Statement::Charter { name: club, founder: name(0), nonce };
    let charter = Record::sign(&identity(0), Hash::default(), says);
    let mut club = Club::new(charter.id(), vec![charter]).unwrap();
    (1..members).for_each(|person| assert!(admit(&mut club, 0, person)));
    club
}

/// Says whether the record was taken.
pub fn sign(club: &mut Club, by: usize, says: Statement) -> bool {
    !club.add_records(vec![Record::sign(&identity(by), club.id(), says)]).is_empty()
}

pub fn admit(club: &mut Club, by: usize, person: usize) -> bool {
    sign(club, by, Statement::Admission { key: key(person), name: name(person) })
}

pub fn rule(club: &mut Club, person: usize, rank: Rank) {
    let says = club.ruling(club.roll().member(key(person)).unwrap(), rank);
    assert!(sign(club, 0, says));
}

pub fn tie(club: &mut Club, by: usize, asker: usize, member: usize) -> bool {
    sign(club, by, Statement::Tie(TieRequest::sign(&identity(asker), club.id(), key(member))))
}

pub fn terms(club: &Club, dice: u8) -> Terms {
    let mut terms = Terms::new(Rules::default().with_dice(dice));
    terms.club = Some(club.term());
    terms
}

/// A game between these people that has yet to begin.
pub fn table(terms: Terms, seed: u64, people: &[usize]) -> Stage {
    let names: Vec<String> = people.iter().map(|&person| name(person).to_string()).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    Stage::seating(seed, terms, &names, people.iter().copied().chain([99]).collect())
}

/// The log of a whole game of one die each.
pub fn game(club: &Club, seed: u64, people: &[usize]) -> String {
    table(terms(club, 1), seed, people).finish().log()
}

pub fn evidence(logs: &[&str]) -> Evidence {
    let mut evidence = Evidence::default();
    logs.iter().for_each(|log| evidence.add_log(log.as_bytes()).unwrap());
    evidence
}

/// The outcome by these logs, which must be the same in either order.
pub fn outcome(logs: &[&str]) -> Outcome {
    let backwards: Vec<&str> = logs.iter().rev().copied().collect();
    let outcome = evidence(logs).outcome().unwrap();
    assert_eq!(outcome.mark(), evidence(&backwards).outcome().unwrap().mark());
    outcome
}

/// The standings of `club` with one more game, by these logs.
pub fn standings_with(club: &Club, logs: &[&str]) -> Standings {
    let mut club = club.clone();
    club.set_outcome(outcome(logs));
    Standings::of(&club, club.season())
}

pub fn row(standings: &Standings, person: usize) -> &Row {
    standings.row(key(person)).unwrap()
}
