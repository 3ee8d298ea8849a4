//! What the client makes of a store, away from any table.

mod browser;
mod clubs;
mod files;
mod logs;

use std::fs;

use futures::executor::block_on;
use liars_dice_client::{MemoryStore, Store};

fn vector(name: &str) -> Vec<u8> {
    fs::read(format!("{}/../../tests/vectors/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn read(store: &MemoryStore, name: &str) -> Option<Vec<u8>> {
    block_on(store.read(name, usize::MAX)).unwrap()
}

fn put(store: &MemoryStore, name: &str, bytes: &[u8]) {
    assert!(block_on(store.replace(name, read(store, name).as_deref(), Some(bytes))).unwrap());
}

fn names(store: &MemoryStore, folder: &str, ending: &str) -> Vec<String> {
    block_on(store.list(folder, ending)).unwrap().into_iter().map(|file| file.name).collect()
}

fn quietly(_: usize, _: usize) {}
