//! `liars-dice referee`. Each answer is awaited before the next question, so it must be flushed.

use liars_dice::rules::{Bidding, RuleSet, Rules};
use liars_dice_bots::{Bot, Level, Sight};
use liars_dice_rules::Seat;
use serde_json::{Value, json};

use crate::support::Process;

fn referee() -> Process {
    Process::start(tempfile::tempdir().unwrap().path(), &["referee"])
}

fn ask(referee: &mut Process, question: impl ToString) -> Value {
    referee.send(&question.to_string());
    referee.until(|_| true)
}

#[test]
fn it_lists_the_legal_moves_and_settles_challenges() {
    let rows = [
        (
            json!({"rules":"pirates","dice":[2,0,1],"first":0,"moves":["2x5"]}),
            json!({"turn":2,"legal":["1x1","2x1","2x6","3x1","3x5","3x6","liar"]}),
        ),
        (
            json!({"rules":"pirates","dice":[1,1],"first":1,"moves":["1x6"],"any_face":true}),
            json!({"turn":0,"legal":["1x1","2x1","2x2","2x3","2x4","2x5","2x6","liar"]}),
        ),
        (
            json!({"rules":"perudo","dice":[1,1,1],"first":2,"moves":["2 aces"],"special":true}),
            json!({"turn":0,"legal":["3x1","liar"]}),
        ),
        (
            json!({"rules":"classic","dice":[2,1],"first":0,"moves":["2x4","liar"],"cups":[[4,1],[4]]}),
            json!({"count":2,"loser":1}),
        ),
        (
            json!({"rules":"perudo","dice":[1,1,1],"moves":["2x4","exact"],"cups":[[1],[4],[2]]}),
            json!({"count":2,"loser":null}),
        ),
        (
            json!({"rules":"common-hand","dice":[5,5],"moves":["two-pair","liar"],"cups":[[1,1,2,3,4],[6,6,6,6,6]]}),
            json!({"count":null,"loser":0,"hand":"pair"}),
        ),
    ];
    let mut referee = referee();
    for (question, answer) in rows {
        assert_eq!(ask(&mut referee, &question), answer, "{question}");
    }
}

#[test]
fn a_policy_is_the_one_that_the_bot_draws_from() {
    let mut referee = referee();
    for (dice, cup) in [(&[1, 1][..], &[2][..]), (&[5, 3, 4], &[6, 1, 4])] {
        let opening = Bidding::new(Rules::new(RuleSet::Perudo), dice, Seat(0), false).unwrap();
        let sight = Sight::new(opening, &["1x4".parse().unwrap()], cup).unwrap();
        for level in Level::ALL {
            let question =
                json!({"rules":"perudo","dice":dice,"moves":["1x4"],"bot":level.name(),"cup":cup});
            let (answer, policy) = (ask(&mut referee, question), Bot::new(level).policy(&sight));
            assert_eq!(answer["policy"].as_object().unwrap().len(), policy.len());
            for (mv, share) in policy {
                assert!((answer["policy"][mv.to_string()].as_f64().unwrap() - share).abs() < 1e-12);
            }
        }
    }
}

#[test]
fn a_bad_question_is_answered_with_its_cause_and_the_next_is_still_heard() {
    let (deep, long) = (format!(r#"{{"dice":{}"#, "[".repeat(9000)), "x".repeat(1 << 20));
    let rows = [
        (r#"{"rules":"pirates","dice":[5,5],"first":0,"moves":["2x1"]}"#, "may not open on aces"),
        (r#"{"rules":"pirates","dice":[5,5],"moves":["3x5","2x6"]}"#, "lowest legal raise is 3x6"),
        (r#"{"rules":"pirates","dice":[5,5],"moves":["3x5","liar","4x5"]}"#, "bidding is over"),
        (r#"{"rules":"pirates","dice":[5,5],"moves":["3x5","liar"]}"#, "add `cups`"),
        (r#"{"rules":"pirates","dice":[1,1],"moves":["1x5","liar"],"cups":[[7],[1]]}"#, "1 to 6"),
        (r#"{"rules":"pirates","dice":[5,5],"moves":["lots"]}"#, "not a move"),
        (r#"{"rules":"pirates","dice":[5,5],"mvoes":[]}"#, "unknown field `mvoes`"),
        (r#"{"rules":"pirates","dice":[5,5],"first":2}"#, "opener"),
        (r#"{"rules":"pirates","dice":[5,6]}"#, "1 to 5 dice"),
        (r#"{"rules":"pirates","dice":[5,5],"starting_dice":3}"#, "starting_dice"),
        (r#"{"rules":"pirates","dice":[1,5],"special":true}"#, "three or more"),
        (r#"{"rules":"classic","dice":[5,5],"any_face":true}"#, "house rule"),
        (r#"{"rules":"poker","dice":[5,5]}"#, "no such rule set"),
        (r#"{"rules":"classic","dice":[1,1],"bot":"admiral","cup":[1]}"#, "no such bot"),
        (r#"{"rules":"classic","dice":[1,1],"bot":"captain"}"#, "needs `cup`"),
        (r#"{"rules":"classic","dice":[1,1],"bot":"captain","cup":[1,2]}"#, "must hold 1"),
        ("3x5", "not a question"),
        (&deep, "not a question"),
        (&long, "at most 16384 bytes"),
    ];
    let mut referee = referee();
    for (question, cause) in rows {
        let answer = ask(&mut referee, question);
        assert!(
            answer["error"].as_str().is_some_and(|error| error.contains(cause)),
            "{cause}: {answer}"
        );
    }
    referee.send_bytes(b"\xff\xfe\n");
    assert!(referee.until(|_| true)["error"].is_string());
    referee.end_input();
    assert_eq!(referee.exit(), (Some(0), String::new()));
}

#[test]
fn questions_saved_on_windows_read_the_same() {
    let question = r#"{"rules":"classic","dice":[1,1],"first":0,"moves":["1x6"]}"#;
    let mut referee = referee();
    let clean = ask(&mut referee, question);
    let loud = question.replace("classic", "Classic").replace("1x6", "1X6");
    referee.send_bytes(format!("\u{feff}{question}\r\n\r\n  \n {loud}").as_bytes());
    referee.end_input();
    referee.exit();
    let answers: Vec<Value> = referee.said.iter().map(|line| line.parse().unwrap()).collect();
    assert_eq!(answers, [clean.clone(), clean.clone(), clean]);
}

#[test]
fn the_docs_show_real_answers() {
    let docs = include_str!("../../docs/scripting.md").lines();
    let shown: Vec<_> = docs.filter(|line| line.starts_with('{')).collect();
    assert!(shown.len() >= 8);
    let mut referee = referee();
    for pair in shown.chunks(2) {
        assert_eq!(ask(&mut referee, pair[0]), pair[1].parse::<Value>().unwrap());
    }
}
