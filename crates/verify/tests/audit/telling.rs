//! The report, the arithmetic and the replay say what the log holds.

use liars_dice_bots::odds;
use liars_dice_protocol::Step;
use liars_dice_rules::{Move, RuleSet, Seat};
use liars_dice_verify::{Replay, arithmetic};
use sha2::{Digest, Sha256};

use crate::{
    audit,
    scenarios::{self, terms, three_at},
    stage::{Stage, identity, raw_text},
};

fn page(replay: &Replay<'_>, log: &str) -> String {
    let mut page = Vec::new();
    replay.write_page(log, &mut page).unwrap();
    String::from_utf8(page).unwrap()
}

#[test]
fn a_report_names_players_terms_winner_and_limits() {
    use liars_dice_protocol::Signer;
    let mut terms = terms(RuleSet::Perudo, 1);
    terms.wager = Some(raw_text("the rum"));
    let stage = Stage::named(1, terms, &["Ann", "bosun"]).finish();
    let report = audit(stage.log()).report().to_string();
    let winner = &stage.ledger.genesis().names()[stage.ledger.game().winner().unwrap()];
    let (won, ann) =
        (format!("{winner} won after 1 round."), identity(0).key().fingerprint() + "  Ann");
    for part in
        [&won, &ann, "a bot run by Ann", "perudo", "Wager: the rum", "2 dice, each", "cannot prove"]
    {
        assert!(report.contains(part), "{part} in {report}");
    }
}

#[test]
fn a_drop_is_listed_with_the_lines_of_its_evidence() {
    let mut stage = three_at(1, Step::Cut);
    stage.accuse(Seat(1), &[Seat(0), Seat(2)]);
    stage.accuse(Seat(2), &[Seat(1)]);
    stage.drop_seat(Seat(1));
    let log = stage.finish().log();
    let lines: Vec<_> =
        (1..).zip(log.lines()).filter(|(_, l)| l.contains("\"accused\":1")).collect();
    let report = audit(&log).report().to_string();
    let (one, other) = (lines[0].0, lines[1].0);
    let evidence =
        format!("Ann and Cy said that Bo did not cut in time (lines {one} and {other}).");
    for part in ["Round 1: Bo was evicted", &evidence, "Unproven\n  Round 1: Bo said that Cy"] {
        assert!(report.contains(part), "{part} in {report}");
    }
}

#[test]
fn every_scenario_can_be_told_and_damage_names_no_player() {
    for scenario in scenarios::all() {
        let audit = audit(&scenario.log);
        let mut text = audit.report().to_string();
        let accuses = text.contains("proven by the cheater's own signature");
        assert_eq!(accuses, !audit.cheaters().is_empty(), "{}", scenario.name);
        assert!(audit.ledger.is_some() || !["Ann", "Bo"].iter().any(|name| text.contains(name)));

        let replay = Replay::new(&audit, odds::chance);
        assert_eq!(replay.is_none(), audit.verdict.name() == "invalid", "{}", scenario.name);
        if let Some(replay) = replay {
            text += &(replay.steps().join("\n") + &page(&replay, "game.jsonl"));
        }
        text.extend(arithmetic(&audit, 1).into_iter().flatten());
        assert!(
            !text.contains(['\u{1b}', '\u{202e}']) && !text.contains("NaN"),
            "{}",
            scenario.name
        );
    }
}

#[test]
fn a_sceptic_can_follow_the_arithmetic_with_sha256_alone() {
    let mut stage = three_at(3, Step::Turn(0));
    let cups = stage.cups();
    stage.play_round();
    let audit = audit(stage.log());
    let lines = arithmetic(&audit, 1).unwrap();
    let rows: Vec<Vec<&str>> = lines.iter().map(|line| line.split_whitespace().collect()).collect();
    let (mut hash, mut opened, mut faces) = ([0; 32], 0, Vec::new());
    for row in &rows {
        match row[..] {
            ["bytes", bytes] => hash = Sha256::digest(hex::decode(bytes).unwrap()).into(),
            ["SHA-256", shown, "is", "the", field] if field != "beacon" => {
                assert!(shown == hex::encode(hash) && rows.contains(&vec![field, shown]));
                opened += 1;
            }
            ["SHA-256", shown, ..] => assert_eq!(shown, hex::encode(hash)),
            ["die", _, roll, "+", _, .., face] => {
                let offset = u64::from_be_bytes(hash[..8].try_into().unwrap()) % 6;
                let worked = (roll[1..].parse::<u64>().unwrap() + offset) % 6 + 1;
                assert_eq!(face, worked.to_string());
                faces.push(worked as u8);
            }
            _ => {}
        }
    }
    faces.chunks_mut(2).for_each(<[u8]>::sort_unstable);
    assert_eq!((opened, faces), (6, cups.concat()));
    assert_eq!(arithmetic(&audit, 2), None);
}

#[test]
fn a_replay_marks_each_bid_with_the_bidders_odds() {
    let deal = |seed| {
        let mut stage = Stage::new(seed, terms(RuleSet::Classic, 1), 2);
        stage.reach(Step::Turn(0));
        stage
    };
    let fits = |stage: &Stage| stage.cups() == [[2], [5]] && stage.bidding().turn() == Seat(0);
    let mut stage = (0..).map(deal).find(fits).unwrap();
    for mv in [Move::bid(1, 2), Move::bid(1, 3), Move::bid(1, 5), Move::bid(2, 6), Move::Liar] {
        stage.play(mv);
    }
    let audit = audit(stage.finish().log());
    let steps = Replay::new(&audit, odds::chance).unwrap().steps();
    let expected = "
Round 1: 2 dice
  2          Ann
  5          Bo
    1x2   true  100%  Ann
    1x3   bluff  17%  Bo
    1x5   true   17%  Ann
    2x6   bluff   0%  Bo
    liar  right       Ann
  Bo said two sixes, and there were none. Bo loses a die. Bo is out.

The log is valid. Ann won after 1 round.";
    assert_eq!(steps[1..].join("\n"), expected);
}

#[test]
fn a_page_keeps_text_as_text_and_offers_only_a_safe_command() {
    let audit = audit(scenarios::hostile_text().log());
    let replay = Replay::new(&audit, odds::chance).unwrap();
    let html = page(&replay, "$(reboot).jsonl");
    for markup in ["<script", "<img", "<b id", "http:", "https:", "reboot"] {
        assert!(!html.contains(markup), "{markup}");
    }
    assert!(page(&replay, "our game.jsonl").contains("liars-dice verify &#34;our game.jsonl&#34;"));
}
