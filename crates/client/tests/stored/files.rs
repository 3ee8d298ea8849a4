//! A file that cannot be read is named, and is never written over.

use futures::executor::block_on;
use liars_dice_client::{
    MemoryStore, friends, identity,
    tables::{self, SavedTable},
};
use liars_dice_protocol::{Identity, Terms, Text};
use liars_dice_view::{Acquaintance, Problem};
use serde_json::{Value, json};

use crate::{put, read, vector};

fn table(name: &str) -> SavedTable {
    let terms = Terms::new(Default::default());
    SavedTable { name: Text::name(name).unwrap(), terms, invite: None }
}

fn saved_names(store: &MemoryStore) -> (Vec<String>, usize) {
    let (tables, problems) = block_on(tables::all(store)).unwrap();
    (tables.iter().map(|table| table.name.to_string()).collect(), problems.len())
}

#[test]
fn a_damaged_or_newer_file_is_left_as_it_is() {
    for (bytes, is_newer) in [(&b"{\"format\": 1, \"tab"[..], false), (b"{\"format\": 9}", true)] {
        let store = MemoryStore::default();
        put(&store, "tables.json", bytes);
        put(&store, "identity.json", bytes);
        let problems = [
            block_on(tables::save(&store, table("Friday"))).unwrap_err(),
            block_on(identity::lasting(&store, Identity::from_secret(&[1; 32]))).err().unwrap(),
        ];
        for (problem, file) in problems.iter().zip(["tables.json", "identity.json"]) {
            assert_eq!(matches!(problem, Problem::Newer(_)), is_newer, "{problem}");
            assert!(problem.to_string().contains(file), "{problem}");
            assert_eq!(read(&store, file).unwrap(), bytes);
        }
    }
}

#[test]
fn a_table_that_cannot_be_read_is_named_and_outlasts_changes_to_the_others() {
    let mut file: Value = serde_json::from_slice(&vector("whole-home/tables.json")).unwrap();
    file["tables"][0]["terms"]["rules"]["tags"] = json!({"from_the_future": "yes"});
    let store = MemoryStore::default();
    put(&store, "tables.json", file.to_string().as_bytes());
    assert_eq!(saved_names(&store), (vec!["Plain".to_owned()], 1));

    block_on(tables::save(&store, table("Friday"))).unwrap();
    block_on(tables::forget(&store, &Text::name("plain").unwrap())).unwrap();
    assert_eq!(saved_names(&store), (vec!["Friday".to_owned()], 1));
    let after: Value = serde_json::from_slice(&read(&store, "tables.json").unwrap()).unwrap();
    assert_eq!(after["tables"][1], file["tables"][0]);
}

#[test]
fn files_that_an_editor_has_saved_are_read_the_same() {
    let store = MemoryStore::default();
    for name in ["tables.json", "friends.json"] {
        let text = String::from_utf8(vector(&format!("whole-home/{name}"))).unwrap();
        put(&store, name, format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")).as_bytes());
    }
    assert_eq!(saved_names(&store), (vec!["Sunday".to_owned(), "Plain".to_owned()], 0));
    let friends = block_on(friends::all(&store)).unwrap();
    let known = friends.recognise(Default::default(), &Text::name("bob").unwrap());
    assert_eq!(known, Acquaintance::NewKey);
}
