//! Saved tables, and their standing invites.

use anyhow::Context;
use liars_dice_store::SavedTable;

use crate::{Home, Invite, Text, exit::usage};

/// The table of this name, or an error that lists those that there are.
pub(crate) fn find(home: &Home, name: &Text) -> anyhow::Result<SavedTable> {
    if let Some(table) = home.table(name)? {
        return Ok(table);
    }
    let names: Vec<String> = home.tables()?.iter().map(|table| table.name.to_string()).collect();
    let advice = match names.is_empty() {
        true => "save one with `liars-dice new --save NAME`".to_owned(),
        false => format!("choose {}", names.join(" or ")),
    };
    Err(usage(format!("no table is saved as {name}; {advice}")))
}

/// Saves `table` with a new standing invite, so that the old one no longer leads to it.
pub(crate) fn renew_invite(home: &Home, table: &mut SavedTable) -> anyhow::Result<()> {
    table.invite = Some(Invite::generate().code());
    Ok(home.save_table(table.clone())?)
}

pub(crate) fn standing_invite(table: &SavedTable) -> anyhow::Result<Option<Invite>> {
    let invite = table.invite.as_deref().map(str::parse).transpose();
    invite.with_context(|| {
        format!("the invite of {} is damaged; replace it with --new-invite", table.name)
    })
}

/// Once a table with a new standing invite is open, keeps the full invite, which names its ports.
pub(crate) fn complete_invite(home: &Home, code: &str, full: &str) -> anyhow::Result<()> {
    let is_bare = |table: &SavedTable| table.invite.as_deref() == Some(code);
    if let Some(mut table) = home.tables()?.into_iter().find(is_bare) {
        table.invite = Some(full.to_owned());
        home.save_table(table)?;
    }
    Ok(())
}

/// One line for a list.
pub(crate) fn describe(table: &SavedTable) -> String {
    let invite =
        if table.invite.is_some() { "a standing invite" } else { "a new invite each time" };
    format!("{}: {}, with {invite}", table.name, table.terms.rules.set)
}
