//! Converts version 1 of the browser's storage, in one transaction.

use liars_dice_client::{Result, upgrade};
use liars_dice_protocol::wire;

use super::{
    journal::frame_name,
    preferences,
    records::{self, Batch},
    with_file,
};

pub(super) async fn convert() -> Result<()> {
    // A tab that still runs the earlier release stops signing when its token has gone.
    if !records::read("owner/").await?.is_empty() {
        Batch::default().delete("owner/").commit(None).await?;
    }
    let tables = preferences::get(upgrade::TABLES);
    let mut old = upgrade::Records::new();
    old.extend(tables.map(|json| (upgrade::TABLES.to_owned(), json.into_bytes())));
    for prefix in upgrade::PREFIXES {
        old.extend(records::read(prefix).await?);
    }
    let upgrade::Upgrade { files, journals, spent } = upgrade::browser_v1(&old);
    if spent.is_empty() {
        return Ok(());
    }
    let mut batch = spent.iter().fold(Batch::default(), |batch, name| batch.delete(name));
    for (mut name, bytes, date) in files {
        if records::get(&format!("file/{name}")).await?.is_some_and(|held| held != bytes) {
            name = format!("{name}.{:.8}.old", wire::sha256(&bytes));
        }
        batch = with_file(batch, &name, &bytes, date);
    }
    for (name, frames) in journals {
        batch = (0..).zip(frames).fold(batch, |to, (at, it)| to.put(&frame_name(&name, at), &it));
    }
    // If a spent record has gone meanwhile, another tab has done all this.
    let guard = spent.iter().find(|&name| name != upgrade::TABLES);
    batch.commit(guard.map(|name| (&name[..], Some(&old[name][..])))).await?;
    if spent.iter().any(|name| name == upgrade::TABLES) {
        preferences::remove(upgrade::TABLES);
    }
    Ok(())
}
