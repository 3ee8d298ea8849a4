//! What has been worked out from some files. It holds for as long as they are exactly as they were,
//! and losing it costs only time.

use std::collections::BTreeMap;

use liars_dice_protocol::{Hash, wire};
use serde::{Serialize, de::DeserializeOwned};

use crate::{FileStamp, Store, files};

/// The name carries the version, so that releases which share a home each keep their own.
const FOLDER: &str = "cache-2";
const MAX_BYTES: usize = 256 << 20;
/// Each line begins with so many hex digits of the hash of its rest.
const CHECKSUM: usize = 16;

pub(crate) struct Cache<T> {
    name: String,
    /// What was read and has not been asked for. Each is filed under the hash of its files' stamps.
    unused: BTreeMap<Hash, T>,
    /// What will be saved.
    kept: BTreeMap<Hash, T>,
    has_grown: bool,
}

impl<T: Clone + Serialize + DeserializeOwned> Cache<T> {
    pub async fn load(store: &impl Store, name: &str) -> Self {
        let name = format!("{FOLDER}/{name}");
        let bytes = files::read(store, &name, MAX_BYTES).await.ok().flatten().unwrap_or_default();
        let entry = |line: &[u8]| {
            let (sum, json) = line.split_at_checked(CHECKSUM)?;
            serde_json::from_slice(json).ok().filter(|_| sum == checksum(json).as_bytes())
        };
        let unused = bytes.split(|&byte| byte == b'\n').filter_map(entry).collect();
        Self { name, unused, kept: BTreeMap::new(), has_grown: false }
    }

    pub fn get(&mut self, files: &[FileStamp]) -> Option<T> {
        let (key, value) = self.unused.remove_entry(&key_of(files))?;
        Some(self.kept.entry(key).or_insert(value).clone())
    }

    pub fn insert(&mut self, files: &[FileStamp], value: T) {
        self.kept.insert(key_of(files), value);
        self.has_grown = true;
    }

    /// Has [`save`](Self::save) keep even what was not asked for.
    pub fn keep_all(&mut self) {
        self.kept.append(&mut self.unused);
    }

    /// Stores what has been asked for or added, if that is not what is stored already.
    pub async fn save(self, store: &impl Store) {
        if !self.has_grown && self.unused.is_empty() {
            return;
        }
        let mut bytes = Vec::new();
        for entry in &self.kept {
            let json = serde_json::to_vec(&entry).expect("a cache is plain data");
            bytes.extend([checksum(&json).as_bytes(), &json, b"\n"].concat());
        }
        // If it cannot be written, the next reading only takes longer.
        let _ = files::update(store, &self.name, MAX_BYTES, |_| Ok(Some(bytes.clone()))).await;
    }
}

fn key_of(files: &[FileStamp]) -> Hash {
    wire::sha256(&serde_json::to_vec(files).expect("stamps are plain data"))
}

fn checksum(json: &[u8]) -> String {
    format!("{:.CHECKSUM$}", wire::sha256(json))
}
