//! Reading a club from one file, and the frozen one that every release must read alike.

use liars_dice_club::{
    Club, Evidence, Standings,
    archive::{Archive, BadArchive, Extent, Writer},
};
use liars_dice_verify::game_of;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use serde_json::Value;

const FROZEN: &str = include_str!("../../../../tests/vectors/clubs/friday.club");
const ITS_STANDINGS: &str = include_str!("../../../../tests/vectors/clubs/friday.json");
const RECEIPTS: &str = include_str!("../../../../tests/vectors/clubs/receipts.club");
const THEIR_STANDINGS: &str = include_str!("../../../../tests/vectors/clubs/receipts.json");
const PEOPLE: &str = include_str!("../../../../tests/vectors/clubs/people.club");
const PEOPLES_STANDINGS: &str = include_str!("../../../../tests/vectors/clubs/people.json");

fn standings(file: &str, seed: u64) -> Value {
    let mut archive = Archive::open(file.as_bytes()).unwrap();
    let mut logs: Vec<Vec<u8>> = archive.by_ref().map(|log| log.unwrap().1).collect();
    assert_eq!((logs.len(), &archive.damaged[..]), (archive.logs, &[][..]));
    let rng = &mut StdRng::seed_from_u64(seed);
    logs.shuffle(rng);
    archive.records.shuffle(rng);
    let mut club = Club::new(archive.club, archive.records).unwrap();
    let mut games = std::collections::BTreeMap::<_, Evidence>::new();
    for log in logs {
        games.entry(game_of(&log[..])).or_default().add_log(&log).unwrap();
    }
    games.values().for_each(|game| club.set_outcome(game.outcome().unwrap()));
    serde_json::json!([1, 2].map(|season| Standings::of(&club, season)))
}

/// Whether `now` has all that `frozen` has. Later releases may add fields.
fn keeps(now: &Value, frozen: &Value) -> bool {
    match (now, frozen) {
        (Value::Object(_), Value::Object(frozen)) => {
            frozen.iter().all(|(name, it)| keeps(&now[name], it))
        }
        (Value::Array(now), Value::Array(frozen)) => {
            now.len() == frozen.len() && now.iter().zip(frozen).all(|(now, it)| keeps(now, it))
        }
        _ => now == frozen,
    }
}

#[test]
fn the_frozen_clubs_give_the_same_tables_in_any_order_and_however_they_were_saved() {
    for (saved, tables) in
        [(FROZEN, ITS_STANDINGS), (RECEIPTS, THEIR_STANDINGS), (PEOPLE, PEOPLES_STANDINGS)]
    {
        let frozen: Value = serde_json::from_str(tables).unwrap();
        let resaved = format!("\u{feff}\r\n{}", saved.trim_end().replace('\n', " \r\n\r\n"));
        for (seed, file) in (0..8).zip([saved, &resaved].into_iter().cycle()) {
            let now = standings(file, seed);
            assert!(keeps(&now, &frozen), "{now:#}");
        }
    }
}

#[test]
fn other_and_newer_and_oversized_files_are_refused_by_name() {
    let refusal = |file: &str| Archive::open(file.as_bytes()).err();
    assert!(matches!(refusal(""), Some(BadArchive::Unknown)));
    assert!(matches!(refusal("{\"format\":\"other\",\"version\":1}"), Some(BadArchive::Unknown)));
    assert!(matches!(
        refusal(&FROZEN.replacen("\"version\":1", "\"version\":3", 1)),
        Some(BadArchive::Newer)
    ));
    assert!(matches!(refusal(&"[".repeat(200_000)), Some(BadArchive::LongLine(1))));
}

#[test]
fn a_file_that_is_cut_anywhere_or_runs_on_says_so() {
    let last = |file: &str| Archive::open(file.as_bytes()).unwrap().find_map(Result::err);
    let ends = FROZEN.trim_end().match_indices('\n').map(|(end, _)| end);
    for end in ends.step_by(7).chain([FROZEN.len() - 3, FROZEN.len() - 2500]) {
        assert!(matches!(last(&FROZEN[..end]), Some(BadArchive::CutOff(_))), "{end}");
    }
    assert!(matches!(last(&FROZEN.repeat(2)), Some(BadArchive::Trailing(_))));
}

#[test]
fn a_file_that_lacks_a_record_or_a_log_or_any_line_of_one_says_so() {
    let club = crate::support::club_of(3);
    let logs = [1, 2].map(|seed| crate::support::game(&club, seed, &[0, 1, 2]));
    let file = crate::support::export(&club, &[&logs[0], &logs[1]]);
    let fault = |file: &str| {
        let fault = Archive::open(file.as_bytes()).unwrap().find_map(Result::err);
        fault.map(|why| why.to_string())
    };
    let lacks = |what| Some(format!("the file lacks {what} that its first line promises"));
    assert_eq!(fault(&file), None);
    assert_eq!(fault(&file.replace(&logs[0], "")), lacks("1 log"));
    let lines: Vec<&str> = file.split_inclusive('\n').collect();
    let without = |at: usize| fault(&[&lines[..at], &lines[at + 1..]].concat().concat());
    assert_eq!(without(1), lacks("1 record"));
    assert_eq!(without(lines.len() - 2), lacks("1 line"));
    assert!((1..lines.len()).all(|at| without(at).is_some()));

    let first = Archive::open(FROZEN.as_bytes()).unwrap().next().unwrap().unwrap().1;
    assert_eq!(fault(&FROZEN.replace(str::from_utf8(&first).unwrap(), "")), lacks("1 log"));
}

#[test]
fn an_export_whose_logs_change_under_it_fails() {
    let club = crate::support::club_of(3);
    let mut writer = Writer::start(&club, Extent::default(), Vec::new()).unwrap();
    writer.add(crate::support::game(&club, 1, &[0, 1, 2]).as_bytes()).unwrap();
    assert!(writer.finish().is_err());
}

#[test]
fn a_file_with_any_bytes_changed_is_read_without_a_panic() {
    let rng = &mut StdRng::seed_from_u64(1);
    for _ in 0..20 {
        let mut file = FROZEN.as_bytes().to_vec();
        for _ in 0..4 {
            let at = rng.random_range(100..file.len().min(8000));
            file[at] = b"0189af\n\"}"[rng.random_range(0..9)];
        }
        crate::hostile::read_club(&file);
    }
}
