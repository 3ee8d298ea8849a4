//! Several logs of one game.

use liars_dice_protocol::Step;
use liars_dice_rules::Seat;
use liars_dice_verify::{Comparison, Fault, Testimony};

use crate::{
    audit,
    scenarios::{forked, late_fraud, three_at},
    stage::Stage,
};

fn compare(stages: &[&Stage]) -> Option<Comparison> {
    let testify =
        |(at, stage): (usize, &&Stage)| Testimony::new(format!("log{at}"), audit(stage.log()));
    let logs: Vec<Testimony> = stages.iter().enumerate().map(testify).collect::<Option<_>>()?;
    Comparison::new(&logs.iter().collect::<Vec<_>>())
}

#[test]
fn a_shorter_log_is_consistent() {
    let mut short = three_at(1, Step::Commit);
    short.play_round();
    let found = compare(&[&short, &short.branch().finish()]).unwrap();
    assert_eq!(
        (found.fork, &found.problems[..], &found.cheaters[..]),
        (None, &[None, None][..], &[][..])
    );
    assert!(found.report.to_string().contains("log0 is shorter, and agrees in its 1 round."));
}

#[test]
fn a_fork_names_who_signed_both_sides_and_nobody_else() {
    let [one, other] = forked();
    let found = compare(&[&one, &other, &three_at(40, Step::Cut)]).unwrap();
    assert_eq!((found.fork, &found.cheaters[..]), (Some(1), &[Seat(0)][..]));
    assert!(found.report.headline.ends_with("FORK in round 1: Ann signed both sides."));
    assert_eq!(found.problems[2], None, "a log that stops before the fork takes no side");
    for (stage, problem) in [one, other].iter().zip(found.problems) {
        let (problem, log) = (problem.unwrap(), stage.log());
        assert_eq!(problem.fault, Fault::Fork(1));
        assert!(log.lines().nth(problem.line - 1).unwrap().contains(r#""seat":0,"kind":"vote""#));
    }
}

#[test]
fn a_flood_of_commits_cannot_hide_a_fork() {
    let [one, mut other] = forked();
    for extra in 0..17 * 3 {
        other.commit(1, Seat(extra % 3), &other.secrets(100 + extra as u32, Seat(0)));
    }
    assert_eq!(compare(&[&one, &other]).unwrap().fork, Some(1));
}

#[test]
fn a_proof_split_between_two_logs_disqualifies_the_winner() {
    let (fair, _, winner) = late_fraud();
    let mut other = three_at(41, Step::Commit);
    other.commit(1, winner, &other.secrets(99, winner));
    assert!(audit(other.log()).cheaters().is_empty() && audit(fair.log()).cheaters().is_empty());
    let found = compare(&[&fair, &other]).unwrap();
    assert_eq!((found.fork, found.cheaters), (None, vec![winner]));
    assert!(found.report.to_string().contains("disqualifies"));
}

#[test]
fn logs_of_different_games_are_not_compared() {
    assert!(compare(&[&three_at(1, Step::Cut), &three_at(2, Step::Cut)]).is_none());
}
