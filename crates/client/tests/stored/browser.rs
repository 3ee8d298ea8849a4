//! Version 1 of a browser's storage opens whole.

use futures::executor::block_on;
use liars_dice_client::{
    MemoryStore, clubs, identity, past, seats, tables,
    upgrade::{self, Records},
};
use liars_dice_protocol::{Signer, journal};
use serde_json::Value;

use crate::{put, quietly, vector};

/// The frozen records, and what they are known to hold.
fn frozen() -> (Records, Value) {
    let mut file: Value = serde_json::from_slice(&vector("browser/storage.json")).unwrap();
    let record = |(name, hex): (&String, &Value)| {
        (name.clone(), hex::decode(hex.as_str().unwrap()).unwrap())
    };
    let mut records: Records = file["records"].as_object().unwrap().iter().map(record).collect();
    let tables = file["local_storage"][upgrade::TABLES].as_str().unwrap();
    records.insert(upgrade::TABLES.to_owned(), tables.into());
    (records, file["expected"].take())
}

#[test]
fn every_record_is_converted_and_the_barriers_are_cleared() {
    let ((records, expected), store) = (frozen(), MemoryStore::default());
    let mut upgrade = upgrade::browser_v1(&records);
    upgrade.spent.sort();
    assert!(records.keys().any(|name| name.starts_with("barrier/")));
    assert_eq!(upgrade.spent, Vec::from_iter(records.keys().cloned()));
    upgrade.files.iter().for_each(|(name, bytes, _)| put(&store, name, bytes));

    let me = block_on(identity::stored(&store)).unwrap().unwrap().key();
    let (saved, problems) = block_on(seats::all(&store));
    assert_eq!(problems, []);
    for seat in &saved {
        let (_, frames) = upgrade.journals.iter().find(|it| it.0 == seat.journal_name()).unwrap();
        assert!(!journal::recover(&frames.concat()).unwrap().entries.is_empty());
    }
    let own = block_on(seats::resumable(&store));
    let at_a_table = own.iter().find(|seat| !seat.is_private()).unwrap();
    assert_eq!((own.len(), at_a_table.key()), (2, me));
    assert_eq!(at_a_table.game().to_string(), expected["table_game"]);

    let games = block_on(past::games(&store, &quietly)).unwrap().games;
    let finished = games.iter().find(|it| it.digest.game.to_string() == expected["finished_game"]);
    assert!(finished.is_some_and(|past| past.digest.over && past.seat.is_some()));

    let table = block_on(tables::all(&store)).unwrap().0.remove(0);
    assert_eq!(table.name.to_string(), expected["saved_table"]["name"]);
    assert_eq!(table.invite.unwrap(), expected["saved_table"]["code"]);

    let club = block_on(clubs::open_all(&store, &quietly)).remove(0);
    assert_eq!((club.name().to_string(), club.games().count()), ("Friday".to_owned(), 1));
}

#[test]
fn a_record_that_cannot_be_read_stays_where_it_is() {
    let (mut records, _) = frozen();
    let card = records.keys().find(|name| name.starts_with("card/")).unwrap().clone();
    let journal = card.replacen("card/", "journal/", 1);
    for name in [upgrade::TABLES, "identity", &card] {
        records.insert(name.to_owned(), b"[{".to_vec());
    }
    let upgrade = upgrade::browser_v1(&records);
    for name in [upgrade::TABLES, "identity", &card, &journal] {
        assert!(!upgrade.spent.iter().any(|spent| spent.starts_with(name)), "{name}");
    }
    assert!(upgrade.files.iter().all(|file| file.0 != "tables.json"));
}
