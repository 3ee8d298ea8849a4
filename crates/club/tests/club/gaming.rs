//! Each way in which a member might try to better their standing.

use liars_dice_club::{Ending, Rank, Standings, Statement};
use liars_dice_protocol::{self as protocol, Body, Hash, Status, Step};
use liars_dice_rules::Seat;
use liars_dice_verify::{GameResult, Judgement, Testimony, audit};

use crate::{stage::Stage, support::*};

fn verifier_says(logs: &[&str]) -> GameResult {
    let logs: Vec<_> =
        logs.iter().flat_map(|log| Testimony::new(String::new(), audit(log.as_bytes()))).collect();
    Judgement::new(&logs.iter().collect::<Vec<_>>()).unwrap().result
}

#[test]
fn cutting_a_log_anywhere_changes_nothing_beside_the_whole_one() {
    let (club, log) = (club_of(3), game(&club_of(3), 1, &[0, 1, 2]));
    let (honest, lines) = (standings_with(&club, &[&log]), log.lines().collect::<Vec<_>>());
    for length in 1..lines.len() {
        let cut = lines[..length].join("\n");
        let holed = [&lines[..length], &lines[length + 1..]].concat().join("\n");
        assert_eq!(standings_with(&club, &[&cut, &log, &holed]), honest);
    }
}

#[test]
fn a_cut_log_alone_is_listed_as_unfinished_until_the_rest_comes() {
    let (club, mut stage) = (club_of(3), table(terms(&club_of(3), 1), 1, &[0, 1, 2]));
    stage.reach(Step::Reveal);
    [0, 2].into_iter().for_each(|seat| stage.act(Seat(seat)));
    // The log may stop only because its writer went home.
    let cut_short = standings_with(&club, &[&stage.log()]);
    assert_eq!(row(&cut_short, 1).owes, 0);
    assert_eq!(cut_short.unfinished[0].stopped.as_deref(), Some("Its logs stop in round 1."));

    stage.accuse(Seat(1), &[Seat(0)]);
    let abandoned = standings_with(&club, &[&stage.log()]);
    assert_eq!((abandoned.games, row(&abandoned, 1).owes), (0, 1));
    assert_eq!(abandoned.unfinished[0].owing, ["Bo"]);
    assert_eq!(
        abandoned.unfinished[0].stopped.as_deref(),
        Some("Bo has yet to reveal in round 1.")
    );

    let (cut, whole) = (stage.log(), stage.finish().log());
    let settled = standings_with(&club, &[&cut, &whole]);
    assert_eq!((settled.games, settled.unfinished.len(), row(&settled, 1).owes), (1, 0, 0));
}

#[test]
fn padding_is_not_stored_and_changes_nothing() {
    let (club, mut stage) = (club_of(3), table(terms(&club_of(3), 2), 2, &[0, 1, 2]).finish());
    let (log, state) = (stage.log(), stage.ledger.rounds()[0].state());
    for index in 0..300 {
        let (prev, step) = (Hash([9; 32]), Step::Turn(index));
        stage.sign_in(
            1,
            Seat(1),
            Body::Turn { index: 1000 + index, prev, mv: liars_dice_rules::Move::Liar },
        );
        stage.sign_in(1, Seat(1), Body::Accuse { accused: Seat(0), step, state });
        stage.sign_in(1, Seat(1), Body::Vote { ballot: 1 + index, state, ending: None });
        stage.sign_in(
            500 + u32::from(index),
            Seat(1),
            Body::Cut { commits: prev, share: Default::default() },
        );
    }
    let padded = stage.log() + &log[log.find('\n').unwrap()..];
    assert_eq!(standings_with(&club, &[&padded]), standings_with(&club, &[&log]));
    let stored = evidence(&[&padded, &log]).logs();
    assert!(
        stored.len() == 1 && stored[0].len() < log.len() + 2000 && padded.len() > 5 * log.len()
    );
}

#[test]
fn a_flood_of_commits_only_convicts_whoever_signed_it() {
    let (club, stage) = (club_of(3), table(terms(&club_of(3), 1), 3, &[0, 1, 2]).finish());
    let (log, won) = (stage.log(), winner(&stage));
    let loser = (won + 1) % 3;
    let mut flooded = log.clone();
    for number in 0..4100_u32 {
        let rolls = protocol::wire::hash("junk", &number);
        let signed = protocol::Signed::sign(
            &crate::stage::identity(loser),
            stage.ledger.id(),
            1,
            Seat(loser),
            Body::Commit { rolls, share: rolls },
        );
        flooded += &format!(
            "{{\"round\":1,\"seat\":{loser},\"kind\":\"commit\",\"rolls_hash\":\"{rolls}\",\"share_hash\":\"{rolls}\",\"signature\":{}}}\n",
            serde_json::json!(signed.signature)
        );
    }
    let standings = standings_with(&club, &[&flooded, &log]);
    assert_eq!((row(&standings, won).wins, row(&standings, loser).cheated), (1, 1));
    assert!(evidence(&[&flooded, &log]).logs().concat().len() < 2 * log.len());
}

#[test]
fn one_game_counts_once_however_it_is_copied_or_played_again() {
    let (mut club, start) = (club_of(3), table(terms(&club_of(3), 1), 4, &[0, 1, 2]));
    let log = start.branch().finish().log();
    let mut lines: Vec<&str> = log.lines().collect();
    lines[1..].reverse();
    for copy in [log.clone(), lines.join("\r\n")] {
        club.set_outcome(outcome(&[&copy]));
    }
    assert_eq!(Standings::of(&club, 1).games, 1);

    // Only with every player's help can the same genesis be played a second time.
    let mut again = start.branch();
    again.reach(Step::Turn(0));
    again.play(*again.bidding().raises().last().unwrap());
    let twice = standings_with(&club, &[&log, &again.finish().log()]);
    assert!(
        twice.games + twice.disputed.len() == 1 && twice.members.iter().all(|it| it.games <= 1)
    );
}

#[test]
fn invented_keys_earn_nothing_even_when_tied_to_their_maker() {
    let mut club = club_of(3);
    let farmed: Vec<String> = (0..4).map(|seed| game(&club, seed, &[1, 4, 5])).collect();
    let beside_a_member = game(&club, 9, &[1, 2, 4]);
    for log in farmed.iter().chain([&beside_a_member]) {
        assert!(!club.wants(&outcome(&[log])));
        club.set_outcome(outcome(&[log]));
    }
    assert_eq!(Standings::of(&club, 1).games, 0);

    assert!(tie(&mut club, 1, 4, 1) && tie(&mut club, 1, 5, 1));
    let standings = Standings::of(&club, 1);
    let places = &outcome(&[&beside_a_member]).places;
    let worse_seat_was_ahead = places[0].lasted.min(places[2].lasted) > places[1].lasted;
    assert_eq!((standings.games, row(&standings, 1).games), (1, 1));
    assert_eq!(
        (row(&standings, 1).wins, row(&standings, 1).points),
        (0, worse_seat_was_ahead.into())
    );
}

#[test]
fn a_removal_voids_no_loss_but_ends_a_former_admitters_farm() {
    let mut club = club_of(3);
    rule(&mut club, 1, Rank::Admitter);
    assert!(admit(&mut club, 1, 4) && admit(&mut club, 1, 5));
    let (real, farmed) = (game(&club, 1, &[0, 1, 2]), game(&club, 2, &[1, 4, 5]));
    let before = standings_with(&club, &[&real]);
    [1, 2, 4, 5].into_iter().for_each(|person| rule(&mut club, person, Rank::Removed));
    club.set_outcome(outcome(&[&farmed]));
    let after = standings_with(&club, &[&real]);
    assert_eq!((after.games, &row(&after, 0).head_to_head), (1, &row(&before, 0).head_to_head));
}

#[test]
fn a_genesis_that_its_signers_gave_up_is_held_against_nobody() {
    let (club, mut stage) = (club_of(3), table(terms(&club_of(3), 1), 5, &[0, 1, 2]));
    [0, 1].into_iter().for_each(|seat| stage.act(Seat(seat)));
    assert!(standings_with(&club, &[&stage.log()]).unfinished.is_empty());
    let standings = standings_with(&club, &[&evict(stage, 2, 0).log()]);
    assert_eq!((row(&standings, 2).games, row(&standings, 2).walkouts), (0, 0));
}

#[test]
fn a_rival_ending_by_two_losers_takes_no_win_wherever_it_forks() {
    let club = club_of(3);
    for seed in 0..3 {
        let (mut stage, mut starts) = (table(terms(&club, 2), seed, &[0, 1, 2]), Vec::new());
        while stage.ledger.status() == Status::Playing {
            stage.reach(Step::Cut);
            starts.push(stage.branch());
            stage.play_round();
        }
        let (won, log) = (winner(&stage), stage.log());
        let honest = standings_with(&club, &[&log]);
        for start in &starts {
            for heir in start.round().players().iter().filter(|&seat| seat != Seat(won)) {
                let rival = evict(start.branch(), won, heir.index()).log();
                let standings = standings_with(&club, &[&rival, &log]);
                assert_eq!((row(&standings, won).wins, row(&standings, won).points), (1, 2));
                for loser in (0..3).filter(|&seat| seat != won) {
                    assert!(row(&standings, loser).points <= row(&honest, loser).points);
                    assert_eq!(row(&standings, loser).cheated, 1);
                }
            }
        }
    }
}

#[test]
fn a_rival_ending_is_void_even_if_its_winner_never_signed_twice() {
    let club = club_of(3);
    let mut stage = table(terms(&club, 2), 6, &[0, 1, 2]);
    stage.reach(Step::Cut);
    let (start, won) = (stage.branch(), winner(&stage.branch().finish()));
    let (heir, friend) = ((won + 1) % 3, (won + 2) % 3);
    // The heir's vote on round 1 was not needed, and never came.
    let showdown = stage.open_cups();
    stage.vote(0, Some(showdown), &[Seat(won), Seat(friend)]);
    let log = stage.finish().log();
    let mut rival = start;
    rival.accuse(Seat(won), &[Seat(heir), Seat(friend)]);
    rival.drop_seat(Seat(won));
    // The friend is caught on purpose, which ends a game of two with no vote from the heir.
    rival.sign(Seat(friend), Body::Commit { rolls: Hash([1; 32]), share: Hash([1; 32]) });
    rival.sign(Seat(friend), Body::Commit { rolls: Hash([2; 32]), share: Hash([2; 32]) });
    assert_eq!(winner(&rival), heir);

    assert_eq!(verifier_says(&[&log, &rival.log()]), GameResult::Disputed);
    assert_eq!(outcome(&[&log, &rival.log()]).ending, Ending::Over(Some(Seat(won))));
    let standings = standings_with(&club, &[&log, &rival.log()]);
    assert_eq!((row(&standings, won).points, row(&standings, friend).cheated), (2, 1));
}

#[test]
fn a_heap_of_rival_endings_is_not_all_kept() {
    let (club, mut stage) = (club_of(3), table(terms(&club_of(3), 4), 8, &[0, 1, 2]));
    let mut starts = Vec::new();
    while stage.ledger.status() == Status::Playing {
        starts.push(stage.branch());
        stage.play_round();
    }
    let won = winner(&stage);
    let heir = |start: &Stage| start.round().players().without(Seat(won)).iter().next().unwrap();
    let mut logs: Vec<String> =
        starts.iter().map(|it| evict(it.branch(), won, heir(it).index()).log()).collect();
    logs.push(stage.log());
    let logs: Vec<&str> = logs.iter().map(String::as_str).collect();
    assert!(logs.len() > 8 && evidence(&logs).logs().len() <= 3);
    assert_eq!(row(&standings_with(&club, &logs), won).wins, 1);
}

#[test]
fn only_the_winner_can_mark_a_wager_paid() {
    let mut club = club_of(3);
    let mut terms = terms(&club, 1);
    terms.wager = protocol::Text::wager("the washing-up").ok();
    let stage = table(terms, 1, &[0, 1, 2]).finish();
    club.set_outcome(outcome(&[&stage.log()]));
    let (won, loser) = (winner(&stage), (winner(&stage) + 1) % 3);
    let payment = Statement::Payment { game: stage.ledger.id(), payers: vec![key(loser)] };
    sign(&mut club, loser, payment.clone());
    assert_eq!(Standings::of(&club, 1).results[0].unpaid.len(), 2);
    sign(&mut club, won, payment);
    assert_eq!(Standings::of(&club, 1).results[0].unpaid, [NAMES[(won + 2) % 3]]);
}

#[test]
fn a_former_admitter_earns_nothing_from_keys_that_they_admit_late() {
    let mut club = club_of(3);
    [Rank::Admitter, Rank::Member].into_iter().for_each(|rank| rule(&mut club, 1, rank));
    assert!(admit(&mut club, 1, 4) && admit(&mut club, 1, 5));
    let (farmed, mixed) = (game(&club, 1, &[1, 4, 5]), game(&club, 2, &[1, 2, 4]));
    assert_eq!(standings_with(&club, &[&farmed]).games, 0);
    let points =
        |club: &_| standings_with(club, &[&mixed]).members.iter().map(|it| it.points).sum::<u32>();
    assert_eq!(points(&club), 1);
    // They may have been a real friend, admitted before word of the ruling had come.
    rule(&mut club, 4, Rank::Member);
    assert_eq!(points(&club), 3);
}

#[test]
fn losers_who_become_one_member_take_no_points_from_the_winner() {
    let (mut club, stage) = (club_of(4), table(terms(&club_of(4), 1), 1, &[1, 2, 3]).finish());
    let [won, one, other] = [0, 1, 2].map(|after| 1 + (winner(&stage) + after) % 3);
    assert!(tie(&mut club, one, other, one));
    assert_eq!(row(&standings_with(&club, &[&stage.log()]), won).points, 2);
}

#[test]
fn the_founder_can_undo_an_admitters_merger_but_not_shed_their_own_phone() {
    let mut club = club_of(3);
    rule(&mut club, 1, Rank::Admitter);
    assert!(tie(&mut club, 0, 4, 0));
    let log = game(&club, 1, &[4, 1, 2]);
    let honest = standings_with(&club, &[&log]);
    assert!(tie(&mut club, 1, 1, 0) && club.membership().same_member(key(0), key(1)));
    let undo = club.annulment(key(1)).unwrap();
    assert!(!sign(&mut club, 2, undo.clone()) && sign(&mut club, 0, undo));

    assert_eq!(club.annulment(key(4)), None);
    let ties = club.records().map(|record| record.id()).collect();
    assert!(sign(&mut club, 0, Statement::Annulment { ties }));
    assert_eq!(standings_with(&club, &[&log]), honest);
}
