//! The people one has played with, so that a familiar name on a strange key stands out.

use std::collections::BTreeMap;

use liars_dice_protocol::{Key, Player, Text};
use liars_dice_view::Acquaintance;
use serde::{Deserialize, Serialize};

use crate::{Result, Store, files};

pub(crate) const FILE: &str = "friends.json";

/// Every key met at a table, with the name that it last used.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Friends {
    friends: BTreeMap<Key, Text>,
}

impl Friends {
    /// What is known of this key and name.
    pub fn recognise(&self, key: Key, name: &Text) -> Acquaintance {
        let folded = |name: &Text| name.to_string().to_lowercase();
        match self.friends.get(&key) {
            Some(known) => Acquaintance::Friend(known.clone()),
            None if self.friends.values().any(|known| folded(known) == folded(name)) => {
                Acquaintance::NewKey
            }
            None => Acquaintance::Stranger,
        }
    }

    pub(crate) fn meet(&mut self, players: &[Player]) {
        self.friends.extend(players.iter().map(|player| (player.key, player.name.clone())));
    }
}

/// Everyone met so far.
pub async fn all(store: &impl Store) -> Result<Friends> {
    Ok(files::load_json(store, FILE).await?.unwrap_or_default())
}

/// Remembers these players.
pub(crate) async fn add(store: &impl Store, players: &[Player]) -> Result<()> {
    let change = |known: Option<Friends>| {
        let mut all = known.unwrap_or_default();
        all.meet(players);
        all
    };
    files::save_json(store, FILE, change).await
}
