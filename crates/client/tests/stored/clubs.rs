//! A club's files: damage is named, and a sound copy mends it.

use std::{sync::Barrier, thread};

use futures::executor::block_on;
use liars_dice_client::{MemoryStore, clubs};
use liars_dice_club::{Standings, Statement};
use liars_dice_view::ClubChange;

use crate::{names, put, quietly, read, vector};

fn import(store: &MemoryStore, file: &[u8]) {
    assert_eq!(block_on(clubs::import(store, file, &quietly)).unwrap().faults, [""; 0]);
}

fn friday() -> MemoryStore {
    let store = MemoryStore::default();
    import(&store, &vector("clubs/friday.club"));
    store
}

/// The first season as JSON, and what is wrong with any file.
fn standings(store: &MemoryStore) -> (String, Vec<String>) {
    let id = block_on(clubs::find(store, "friday")).unwrap();
    let (club, problems) = block_on(clubs::open(store, id, &quietly)).unwrap();
    (serde_json::to_string(&Standings::of(&club, 1)).unwrap(), problems)
}

#[test]
fn a_damaged_charter_is_named_and_an_import_mends_it() {
    let store = friday();
    let (before, id) = (standings(&store), block_on(clubs::find(&store, "friday")).unwrap());
    let charter = format!("clubs/{id:.32}/records/{id:.32}.json");
    put(&store, &charter, b"{");
    let problem = block_on(clubs::find(&store, "friday")).unwrap_err();
    assert!(problem.to_string().contains(&charter), "{problem}");
    import(&store, &vector("clubs/friday.club"));
    assert_eq!(standings(&store), before);
}

#[test]
fn a_damaged_log_is_named_in_spite_of_the_cache_and_an_import_mends_it() {
    let store = friday();
    let (before, log) = (standings(&store), names(&store, "clubs", ".jsonl").remove(0));
    put(&store, &log, b"not a log");
    for _ in 0..2 {
        assert!(standings(&store).1[0].contains(&log));
    }
    import(&store, &vector("clubs/friday.club"));
    assert_eq!(standings(&store), before);
}

#[test]
fn a_damaged_cache_changes_nothing() {
    let store = friday();
    let before = standings(&store);
    let caches = names(&store, "cache-2", "");
    assert!(!caches.is_empty());
    for cache in caches {
        let text = String::from_utf8(read(&store, &cache).unwrap()).unwrap();
        put(&store, &cache, text.replace(":1", ":2").as_bytes());
    }
    assert_eq!(standings(&store), before);
}

#[test]
fn imports_at_the_same_moment_lose_nothing() {
    let (whole, export) = (friday(), vector("clubs/friday.club"));
    let logs = names(&whole, "clubs", ".jsonl");
    let log = logs.iter().flat_map(|name| read(&whole, name)).max_by_key(Vec::len).unwrap();
    let start: Vec<_> = log.split_inclusive(|&byte| byte == b'\n').take(12).collect();
    for _ in 0..4 {
        let (store, barrier) = (MemoryStore::default(), Barrier::new(2));
        for record in names(&whole, "clubs", ".json") {
            put(&store, &record, &read(&whole, &record).unwrap());
        }
        thread::scope(|scope| {
            for file in [&export, &start.concat()].map(Vec::clone) {
                let (store, barrier) = (&store, &barrier);
                scope.spawn(move || (barrier.wait(), import(store, &file)));
            }
        });
        assert_eq!(standings(&store), standings(&whole));
    }
}

#[test]
fn an_import_counts_any_number_of_broken_logs_and_names_ten() {
    let export = String::from_utf8(vector("clubs/friday.club")).unwrap();
    let broken = export.replace("{\"end\"", &("\"liars-dice-log\"\n".repeat(1000) + "{\"end\""));
    let store = MemoryStore::default();
    let done = block_on(clubs::import(&store, broken.as_bytes(), &quietly)).unwrap();
    assert_eq!((done.unused, done.faults.len()), (1000, 10));
    assert_eq!(standings(&store), standings(&friday()));
}

#[test]
fn a_new_season_closes_on_every_win_once() {
    let store = friday();
    put(&store, "identity.json", &vector("clubs/founder.json"));
    let (before, id) = (standings(&store), block_on(clubs::find(&store, "friday")).unwrap());
    for _ in 0..2 {
        block_on(clubs::change(&store, id, &ClubChange::NextSeason, &quietly)).unwrap();
    }
    let (club, _) = block_on(clubs::open(&store, id, &quietly)).unwrap();
    let closed = club.records().filter_map(|record| match record.says() {
        Statement::Closing { results } => Some(results.iter().map(|it| (it.game, it.winner))),
        _ => None,
    });
    let mut closed: Vec<_> = closed.flatten().collect();
    closed.sort_unstable();
    let wins: Vec<_> = club.games().filter_map(|it| Some((it.game, it.winner()?))).collect();
    assert!(!wins.is_empty() && closed == wins);
    assert_eq!((club.season(), standings(&store)), (4, before));
}
