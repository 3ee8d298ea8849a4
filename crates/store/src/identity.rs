//! The lasting identity, which one process at a time may take to a new table.

use std::fs::File;

use liars_dice_protocol::Identity;
use serde::{Deserialize, Serialize};

use crate::{Error, Home, files};

/// The sole use of a home's identity, for as long as this is kept.
#[derive(Debug)]
pub struct Claim {
    identity: Identity,
    _lock: File,
}

impl Claim {
    /// The identity.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }
}

#[derive(Serialize, Deserialize)]
struct IdentityFile {
    #[serde(with = "secret")]
    secret: Identity,
}

impl Home {
    /// The lasting identity, if there is one yet.
    pub fn identity(&self) -> Result<Option<Identity>, Error> {
        let stored: Option<IdentityFile> = files::load_json(&self.folder().join("identity.json"))?;
        Ok(stored.map(|stored| stored.secret))
    }

    /// Claims the lasting identity, which `fresh` becomes if there is none yet. `None` if another
    /// process is using it.
    pub fn claim_identity(&self, fresh: &Identity) -> Result<Option<Claim>, Error> {
        let Some(lock) = files::lock(&self.folder().join("identity.lock"))? else {
            return Ok(None);
        };
        files::remove_leftovers(self.folder());
        let identity = match self.identity()? {
            Some(identity) => identity,
            None => {
                files::save_json(
                    &self.folder().join("identity.json"),
                    &IdentityFile { secret: fresh.clone() },
                )?;
                fresh.clone()
            }
        };
        Ok(Some(Claim { identity, _lock: lock }))
    }
}

/// An identity as its secret in hex.
pub(crate) mod secret {
    use liars_dice_protocol::Identity;
    use serde::{Deserializer, Serializer};

    pub fn serialize<S: Serializer>(identity: &Identity, to: S) -> Result<S::Ok, S::Error> {
        hex::serialize(identity.secret(), to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Identity, D::Error> {
        hex::deserialize(from).map(|secret| Identity::from_secret(&secret))
    }
}
