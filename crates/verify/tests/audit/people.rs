//! The scenarios of version 3: one vote for each person, a line of witnesses, and a signed score.

use liars_dice_protocol::{Body, Ending, Hash, Out, Signer, Standing, Step};
use liars_dice_rules::{Move, RuleSet, Seat};
use liars_dice_verify::{GameResult, Judgement, Testimony, history::Digest};
use serde_json::json;

use crate::{
    scenarios::{Script, terms},
    stage::{Stage, identity, raw_text},
};

/// A table with one die each, at which every `bosun` is Ann's.
fn table(seed: u64, names: &[&str]) -> Stage {
    Stage::named(seed, terms(RuleSet::Classic, 1), names)
}

/// Plays a round that `loser` loses, by a bid of theirs that is false or a challenge that is wrong.
fn knock_out(stage: &mut Stage, loser: Seat) {
    stage.reach(Step::Turn(0));
    let count = |face| stage.bidding().count(&stage.cups(), Seat(0), face);
    let dice = stage.round().players().len() as u8;
    let is_before = |stage: &Stage| stage.bidding().after(stage.bidding().turn()) == loser;
    let shown = (1..=6).rfind(|&face| count(face) > 0).unwrap();
    let is_all_sixes = count(6) == dice;
    let mut lowest = (1..=6).flat_map(|face| (1..=dice).map(move |n| Move::bid(n, face)));
    if is_all_sixes || is_before(stage) {
        while !is_before(stage) {
            stage.play(lowest.next().unwrap());
        }
        stage.play(Move::bid(1, shown));
    } else {
        while stage.bidding().turn() != loser {
            stage.play(lowest.next().unwrap());
        }
        stage.play(Move::bid(dice, 6));
    }
    stage.play(Move::Liar);
    stage.play_round();
    assert!(!stage.round().players().contains(loser) || stage.ledger.game().winner().is_some());
}

/// Ann and her two bots accuse Bo, and sign every vote that would put him out.
fn bots_gang_up(mut stage: Stage) -> Stage {
    stage.accuse(Seat(1), &[Seat(0), Seat(3), Seat(4)]);
    stage.vote(0, None, &[Seat(0), Seat(3), Seat(4)]);
    (1..5).for_each(|ballot| {
        stage.vote(
            ballot,
            (ballot == 2).then_some(Ending::Drop(Seat(1))),
            &[Seat(0), Seat(3), Seat(4)],
        )
    });
    stage
}

const FIVE: [&str; 5] = ["Ann", "Bo", "Cy", "bosun", "bosun"];

pub fn bots(s: &mut Script) {
    let stage = bots_gang_up(table(80, &FIVE));
    s.unfinished("v3-bots-have-no-vote", "A person and her bots put nobody out.", stage.log());

    let mut stage = table(81, &FIVE);
    stage.accuse(Seat(3), &[Seat(1), Seat(2)]);
    stage.drop_seat(Seat(0));
    s.played_out(
        "v3-bots-go-with-owner",
        "A bot's silence puts out its owner's seats.",
        stage,
        &[],
    );

    let mut stage = table(82, &["Ann", "Bo", "bosun", "bosun"]);
    knock_out(&mut stage, Seat(0));
    stage.sign(Seat(0), Body::Leave);
    stage.vote(0, Some(Ending::Drop(Seat(0))), &[Seat(1)]);
    s.over(
        "v3-owner-out-leaves",
        "She has no dice, and takes her bots.",
        &stage,
        Some(Seat(1)),
        &[],
    );

    let mut stage = table(83, &["Ann", "Bo", "bosun"]);
    stage.sign(Seat(2), Body::Leave);
    stage.vote(0, Some(Ending::Drop(Seat(2))), &[Seat(0), Seat(1)]);
    s.played_out("v3-bot-leaves-alone", "A bot's leave does not cost its owner.", stage, &[]);

    let mut stage = table(84, &["Ann", "Bo", "bosun", "Bo's bot"])
        .amended(|genesis| genesis.players[3].owner = Some(identity(1).key()));
    for (owner, bot) in [(Seat(0), Seat(2)), (Seat(1), Seat(3))] {
        stage.sign(bot, Body::Leave);
        stage.vote(0, Some(Ending::Drop(bot)), &[owner]);
    }
    stage.vote(0, Some(Ending::Drop(Seat(3))), &[Seat(1), Seat(0)]);
    s.played_out("v3-two-bots-leave", "Each votes for their own bot; the first goes.", stage, &[]);

    let mut stage = table(85, &["Ann", "Bo", "bosun"]);
    [98, 99].into_iter().for_each(|other| stage.commit(1, Seat(2), &stage.secrets(other, Seat(2))));
    s.over(
        "v3-bot-cheats",
        "A bot's fraud loses its owner the game.",
        &stage,
        Some(Seat(1)),
        &[Seat(2)],
    );

    let stage = table(86, &["Ann", "bosun", "bosun"]);
    s.played_out("v3-alone-with-bots", "One person's seats each vote.", stage, &[]);

    let log = table(87, &["Ann", "Bo", "bosun", "bosun"]).log();
    let [ann, bot] = [0, 3].map(|seat| format!(r#""owner":"{}""#, identity(seat).key()));
    s.damaged("v3-edited-owner", "A bot is put down to a bot.", log.replacen(&ann, &bot, 1), 1);
}

/// Ann and Bo are the last two. Dee went out first, so Cy is the first witness and Dee the second.
fn last_two(seed: u64) -> Stage {
    let mut stage = table(seed, &["Ann", "Bo", "Cy", "Dee"]);
    knock_out(&mut stage, Seat(3));
    knock_out(&mut stage, Seat(2));
    stage
}

/// Ann and Dee accuse Bo, and vote him out in ballot 1.
fn dee_witnesses(mut stage: Stage) -> Stage {
    stage.accuse(Seat(1), &[Seat(0), Seat(3)]);
    stage.vote(1, Some(Ending::Drop(Seat(1))), &[Seat(0), Seat(3)]);
    stage
}

pub fn witnesses(s: &mut Script) {
    let mut stage = last_two(90);
    stage.sign(Seat(2), Body::Leave);
    let about = "The witness leaves, and an earlier loser settles a timeout.";
    s.over("v3-witness-leaves", about, &dee_witnesses(stage), Some(Seat(0)), &[]);

    let mut stage = last_two(91);
    stage.vote(0, None, &[Seat(0), Seat(1)]);
    let about = "Both voters pass over a witness who is gone.";
    s.over("v3-witness-passed-over", about, &dee_witnesses(stage), Some(Seat(0)), &[]);

    let mut stage = last_two(92);
    stage.vote(0, None, &[Seat(0)]);
    let about = "One voter alone cannot pick another witness.";
    s.unfinished("v3-witness-picked", about, dee_witnesses(stage).log());

    let mut stage = table(93, &["Ann", "Bo", "Cy"]);
    stage.accuse(Seat(2), &[Seat(0), Seat(1)]);
    stage.drop_seat(Seat(2));
    stage.accuse(Seat(1), &[Seat(0), Seat(2)]);
    stage.vote(0, Some(Ending::Drop(Seat(1))), &[Seat(0), Seat(2)]);
    s.over(
        "v3-witness-returns",
        "Someone who was timed out witnesses.",
        &stage,
        Some(Seat(0)),
        &[],
    );

    let mut kept = terms(RuleSet::Classic, 1);
    kept.witness_seat = true;
    let mut stage = Stage::new(94, kept, 3);
    knock_out(&mut stage, Seat(2));
    stage.sign(Seat(3), Body::Leave);
    stage.accuse(Seat(1), &[Seat(0), Seat(2)]);
    stage.vote(1, Some(Ending::Drop(Seat(1))), &[Seat(0), Seat(2)]);
    let about = "A player who is out takes over from an appointed witness.";
    s.over("v3-witness-after-appointed", about, &stage, Some(Seat(0)), &[]);

    let mut stage = last_two(95);
    stage.vote(0, Some(Ending::Drop(Seat(1))), &[Seat(0)]);
    stage.vote(1, Some(Ending::Showdown(Hash([7; 32]))), &[Seat(0)]);
    s.over("v3-cheat-two-endings", "A voter backs two endings.", &stage, Some(Seat(1)), &[Seat(0)]);

    let mut stage = last_two(96);
    stage.accuse(Seat(0), &[Seat(1), Seat(2)]);
    stage.accuse(Seat(1), &[Seat(0), Seat(3)]);
    for (ballot, dropped, by) in [(0, 0, [1, 2]), (1, 1, [0, 3])] {
        stage.vote(ballot, Some(Ending::Drop(Seat(dropped))), &by.map(Seat));
    }
    stage.sign(Seat(2), Body::Leave);
    let forked = json!({"verdict": "invalid", "winner": null, "cheaters": [2]});
    s.add("v3-witness-forks", "A witness votes, and leaves as if it had not.", stage.log(), forked);
}

pub fn scores(s: &mut Script) {
    let standing =
        |seat, name, wins| Standing { key: identity(seat).key(), name: raw_text(name), wins };
    let stage = table(100, &["Ann", "Bo"]).amended(|genesis| {
        genesis.terms.best_of = Some(5);
        genesis.after = Some(Hash([7; 32]));
        genesis.standings = vec![
            standing(Seat(1).index(), "Bo", 2),
            standing(Seat(5).index(), "Fay Ray", 1),
            standing(Seat(0).index(), "Ann", 0),
        ];
    });
    let log = stage.branch().finish().log();
    s.played_out("v3-score", "A rematch, with the last game and the score.", stage, &[]);
    for (name, about, from, to) in [
        ("v3-edited-score", "A score that was not signed.", r#""score_1":"2"#, r#""score_1":"3"#),
        ("v3-as-version-2", "Version 3 passed off as 2.", r#""version":3"#, r#""version":2"#),
    ] {
        s.damaged(name, about, log.replacen(from, to, 1), 1);
    }
    let stage = bots_gang_up(table(80, &FIVE).older());
    s.played_out("v1-bots-vote", "Before version 3, every seat has a vote.", stage, &[]);
}

#[test]
fn a_dropped_person_takes_their_bots_and_only_the_silent_seat_is_called_late() {
    let mut stage = table(81, &FIVE);
    stage.accuse(Seat(0), &[Seat(1), Seat(2)]);
    stage.drop_seat(Seat(0));
    let out = stage.ledger.put_out(&stage.ledger.rounds()[0]);
    assert_eq!(
        out,
        [(Seat(0), Out::Timeout(Step::Commit)), (Seat(3), Out::Left), (Seat(4), Out::Left)]
    );
}

#[test]
fn a_bots_fraud_disqualifies_its_owner() {
    let mut stage = table(88, &["Ann", "Bo", "bosun"]);
    knock_out(&mut stage, Seat(2));
    knock_out(&mut stage, Seat(1));
    let judged = |stage: &Stage| Judgement::new(&[&Testimony::of(String::new(), &stage.ledger)]);
    assert_eq!(judged(&stage).unwrap().result, GameResult::Won(Seat(0)));
    stage.commit(1, Seat(2), &stage.secrets(99, Seat(2)));
    let judgement = judged(&stage).unwrap();
    assert_eq!((judgement.result, judgement.cheaters), (GameResult::NoWinner, vec![Seat(2)]));
}

#[test]
fn an_unfinished_game_names_the_places_that_are_final() {
    let testimony = Testimony::of(String::new(), &last_two(90).ledger);
    let judgement = Judgement::new(&[&testimony]).unwrap();
    assert_eq!((judgement.result, judgement.out), (GameResult::Unfinished, vec![Seat(3), Seat(2)]));
}

#[test]
fn a_log_that_stops_because_its_keeper_was_out_and_went_home_blames_nobody() {
    let mut stage = last_two(90);
    stage.reach(Step::Turn(0));
    let digest = Digest::of(&crate::audit(stage.log())).unwrap();
    let told = [0, 1, 2, 3].map(|keeper| digest.describe_standstill(Some(Seat(keeper))).is_some());
    assert_eq!(told, [true, true, false, false]);
}

#[test]
fn a_bot_that_goes_because_its_owner_left_was_not_timed_out() {
    let mut stage = table(81, &["Ann", "Bo", "Cy", "bosun"]);
    stage.sign(Seat(0), Body::Leave);
    stage.vote(0, None, &[Seat(1), Seat(2)]);
    stage.vote(1, Some(Ending::Drop(Seat(3))), &[Seat(1), Seat(2)]);
    stage.sign(Seat(1), Body::Leave);
    stage.drop_seat(Seat(0));
    stage.drop_seat(Seat(1));
    let judgement = Judgement::new(&[&Testimony::of(String::new(), &stage.ledger)]).unwrap();
    assert_eq!((judgement.out[0], judgement.result), (Seat(3), GameResult::Won(Seat(2))));
    assert_eq!(judgement.timed_out, []);
}
