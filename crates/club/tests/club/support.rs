//! A club in which the test can sign for everyone. People are known by number, and 0 is the founder.

use liars_dice_club::{
    Applicant, Application, Club, ClubRecord, Evidence, Member, Outcome, Rank, Row, Standings,
    Statement, TieRequest,
    archive::{Extent, Writer},
};
use liars_dice_protocol::{Body, ClubEntry, Ending, Hash, Key, Nonce, Signer, Status, Terms, Text};
use liars_dice_rules::{Rules, Seat};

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
    let charter = ClubRecord::sign(&identity(0), Hash::default(), says);
    let mut club = Club::new(charter.id(), vec![charter]).unwrap();
    (1..members).for_each(|person| assert!(admit(&mut club, 0, person)));
    club
}

/// Says whether the record was taken.
pub fn sign(club: &mut Club, by: usize, says: Statement) -> bool {
    !club.add_records(vec![ClubRecord::sign(&identity(by), club.id(), says)]).is_empty()
}

pub fn admit(club: &mut Club, by: usize, person: usize) -> bool {
    sign(club, by, Statement::Admission { key: key(person), name: name(person) })
}

pub fn rule(club: &mut Club, person: usize, rank: Rank) {
    let says = club.ruling(club.membership().member(key(person)).unwrap(), rank);
    assert!(sign(club, 0, says));
}

pub fn tie(club: &mut Club, by: usize, asker: usize, member: usize) -> bool {
    sign(club, by, Statement::Tie(TieRequest::sign(&identity(asker), club.id(), key(member))))
}

pub fn member(club: &Club, person: usize) -> &Member {
    club.membership().member(key(person)).unwrap()
}

/// `asker` says that they are this member, or else someone new, and `by` approves.
pub fn approve(club: &mut Club, by: usize, asker: usize, member: Option<usize>) -> bool {
    let who = member.map_or(Applicant::Newcomer(name(asker)), |it| Applicant::Member(key(it)));
    let nonce = Nonce([club.records().len() as u8; 32]);
    sign(club, by, Statement::Approval(Application::sign(&identity(asker), club.id(), who, nonce)))
}

pub fn merge(club: &mut Club, by: usize, kept: usize, other: usize) {
    let scorer = |person| club.membership().scorers().iter().rfind(|it| it.keys[0] == key(person));
    let says = club.merger(scorer(kept).unwrap(), scorer(other).unwrap());
    assert!(sign(club, by, says));
}

/// An admin parts this person's key from whomever it has joined.
pub fn annul(club: &mut Club, by: usize, person: usize) {
    let says = club.annulment(key(person)).unwrap();
    assert!(sign(club, by, says));
}

pub fn appoint(club: &mut Club, by: usize, person: usize) {
    let says = club.appointment(member(club, person));
    sign(club, by, says);
}

pub fn set_door(club: &mut Club, open: bool) {
    club.door(open).into_iter().for_each(|says| assert!(sign(club, 0, says)));
}

/// Adds the club's next game, in which these people finish in this order, and returns its log.
pub fn play(club: &mut Club, people: &[usize]) -> String {
    play_for(club, people, None)
}

pub fn play_for(club: &mut Club, people: &[usize], wager: Option<&str>) -> String {
    let number = club.games_in(club.season()).0 as u32 + 1;
    let members = people.iter().map(|&person| member(club, person).keys[0]).collect();
    let mut terms = terms(club, 1);
    terms.wager = wager.map(|wager| Text::wager(wager).unwrap());
    let mut stage = table(terms, number.into(), people)
        .amended(|genesis| genesis.club_entry = Some(ClubEntry { number, members }));
    stage.reach(liars_dice_protocol::Step::Turn(0));
    while stage.ledger.status() == Status::Playing {
        let last = stage.round().players().iter().last().unwrap();
        concede(&mut stage, last);
    }
    club.set_outcome(outcome(&[&stage.log()]));
    stage.log()
}

/// The games and the points of the row with this name, in the latest season.
pub fn tally(club: &Club, name: &str) -> Option<(u32, u32)> {
    let standings = Standings::of(club, club.season());
    standings.members.iter().find(|row| row.name == name).map(|row| (row.games, row.points))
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

pub fn export(club: &Club, logs: &[&str]) -> String {
    let (mut extent, mut file) = (Extent::default(), Vec::new());
    logs.iter().for_each(|log| extent.add(log.as_bytes()));
    let mut writer = Writer::start(club, extent, &mut file).unwrap();
    logs.iter().for_each(|log| writer.add(log.as_bytes()).unwrap());
    writer.finish().unwrap();
    String::from_utf8(file).unwrap()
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

pub fn winner(stage: &Stage) -> usize {
    let Status::Over(Some(winner)) = stage.ledger.status() else { panic!("nobody has won") };
    winner.index()
}

/// `leaver` leaves. If one player is left, only that one votes on it, so no witness signs anything.
pub fn concede(stage: &mut Stage, leaver: Seat) {
    stage.sign(leaver, Body::Leave);
    match Vec::from_iter(stage.round().players().without(leaver).iter())[..] {
        [heir] => stage.vote(0, Some(Ending::Drop(leaver)), &[heir]),
        _ => stage.drop_seat(leaver),
    }
}

/// From where `stage` stands, the others evict `victim`, and all but `heir` then leave.
pub fn evict(mut stage: Stage, victim: usize, heir: usize) -> Stage {
    let (victim, heir) = (Seat(victim), Seat(heir));
    stage.accuse(victim, &stage.voters_but(Some(victim)));
    stage.drop_seat(victim);
    while let Some(leaver) = stage.round().players().iter().find(|&seat| seat != heir) {
        if stage.ledger.status() != Status::Playing {
            break;
        }
        concede(&mut stage, leaver);
    }
    assert_eq!(winner(&stage), heir.index());
    stage
}
