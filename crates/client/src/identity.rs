//! The lasting identity, which one process at a time may take to a table.

use liars_dice_protocol::Identity;
use serde::{Deserialize, Serialize};

use crate::{Result, Store, files};

pub(crate) const FILE: &str = "identity.json";

#[derive(Serialize, Deserialize)]
pub(crate) struct IdentityFile {
    #[serde(with = "secret")]
    pub secret: Identity,
}

/// The lasting identity, if there is one yet.
pub async fn stored(store: &impl Store) -> Result<Option<Identity>> {
    Ok(files::load_json(store, FILE).await?.map(|file: IdentityFile| file.secret))
}

/// The lasting identity. `fresh` becomes it if there is none, unless someone else is quicker.
pub async fn lasting(store: &impl Store, fresh: Identity) -> Result<Identity> {
    let file = files::to_json(files::FORMAT, &IdentityFile { secret: fresh });
    loop {
        match stored(store).await? {
            Some(identity) => return Ok(identity),
            None => store.replace(FILE, None, Some(&file)).await?,
        };
    }
}

/// The sole use of the lasting identity at a table, unless another process has that.
pub async fn claim<S: Store>(store: &S) -> Result<Option<S::Lock>> {
    store.try_lock("identity.lock").await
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
