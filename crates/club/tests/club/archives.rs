//! Reading a club from one file, and the frozen one that every release must read alike.

use liars_dice_club::{
    Club, Evidence, Standings,
    archive::{Archive, BadArchive},
};
use liars_dice_verify::game_of;
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use serde_json::Value;

const FROZEN: &str = include_str!("../../../../tests/vectors/clubs/friday.club");
const ITS_STANDINGS: &str = include_str!("../../../../tests/vectors/clubs/friday.json");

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
fn the_frozen_club_gives_the_same_tables_in_any_order_and_however_it_was_saved() {
    let frozen: Value = serde_json::from_str(ITS_STANDINGS).unwrap();
    let resaved = format!("\u{feff}\r\n{}", FROZEN.trim_end().replace('\n', " \r\n\r\n"));
    for (seed, file) in (0..8).zip([FROZEN, &resaved].into_iter().cycle()) {
        let now = standings(file, seed);
        assert!(keeps(&now, &frozen), "{now:#}");
    }
}

#[test]
fn other_and_newer_and_oversized_files_are_refused_by_name() {
    let refusal = |file: &str| Archive::open(file.as_bytes()).err();
    assert!(matches!(refusal(""), Some(BadArchive::Unknown)));
    assert!(matches!(refusal("{\"format\":\"other\",\"version\":1}"), Some(BadArchive::Unknown)));
    assert!(matches!(
        refusal(&FROZEN.replacen("\"version\":1", "\"version\":2", 1)),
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
