//! The people one has played with, so that a familiar name on a strange key stands out.

use std::collections::BTreeMap;

use liars_dice_protocol::{Key, Player, Text};
use serde::{Deserialize, Serialize};

use crate::{Error, Home, files};

/// Every key met at a table, with the name that it last used.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Friends {
    friends: BTreeMap<Key, Text>,
}

/// What is known of a player.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Acquaintance {
    /// Neither the key nor the name has been met.
    Stranger,
    /// The key has been met, last under this name.
    Friend(Text),
    /// The name has been met, but with another key.
    NewKey,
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
}

impl Home {
    /// Everyone met so far.
    pub fn friends(&self) -> Result<Friends, Error> {
        Ok(files::load_json(&self.folder().join("friends.json"))?.unwrap_or_default())
    }

    /// Remembers these players, and returns everyone met so far.
    pub fn befriend<'a>(
        &self,
        players: impl IntoIterator<Item = &'a Player>,
    ) -> Result<Friends, Error> {
        let known = self.friends()?;
        let mut all = known.clone();
        all.friends.extend(players.into_iter().map(|player| (player.key, player.name.clone())));
        if all != known {
            files::save_json(&self.folder().join("friends.json"), &all)?;
        }
        Ok(all)
    }
}
