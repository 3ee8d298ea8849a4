//! The name that a player last typed. It has a file of its own, since the settings are theirs alone
//! to write.

use futures::executor::block_on;
use liars_dice_client::{load_json, save_json};
use liars_dice_protocol::Text;
use serde::{Deserialize, Serialize};

use crate::{Error, Home};

const FILE: &str = "name.json";

#[derive(Clone, Serialize, Deserialize)]
struct TypedName {
    name: Text,
    /// The name in the settings at the time. If that changes, it is the later choice.
    instead_of: Option<String>,
}

impl Home {
    /// The name that was last typed, unless the one in the settings has changed since.
    pub fn remembered_name(&self) -> Result<Option<Text>, Error> {
        let typed: Option<TypedName> = block_on(load_json(self, FILE))?;
        let in_settings = self.settings()?.name;
        let typed = typed.filter(|typed| typed.instead_of == in_settings);
        Ok(typed.and_then(|typed| Text::name(&typed.name.to_string()).ok()))
    }

    /// Remembers a name that the player has typed.
    pub fn remember_name(&self, name: &Text) -> Result<(), Error> {
        let typed = TypedName { name: name.clone(), instead_of: self.settings()?.name };
        Ok(block_on(save_json(self, FILE, |_| typed.clone()))?)
    }
}
