//! A club's link, and the tables that are opened for it.

use std::{
    io::{self, IsTerminal, Write},
    ops::ControlFlow,
    time::Duration,
};

use anyhow::bail;
use liars_dice_client::{
    clubs::{self, Found},
    identity,
};
use liars_dice_club::Approving;
use liars_dice_language::t;
use liars_dice_protocol::Hash;
use serde_json::json;

use crate::{
    Invite, NostrRelay, Options, Reach, Role, Terms, exit::Exit, flags::Common, session::Tokio, ui,
};

/// How long a table is looked for before one is opened: nearby, and through relays.
const LOOK_NEARBY: Duration = Duration::from_secs(5);
const LOOK_FAR: Duration = Duration::from_secs(12);

pub(super) async fn link(
    id: Hash,
    page: Option<&str>,
    as_json: bool,
    common: &Common,
) -> anyhow::Result<()> {
    let link = clubs::link(&common.home()?, id).await?.with_nostr(&common.nostr_relays()?);
    let url = page.map(|page| format!("{}#/club/{link}", page.split('#').next().unwrap_or(page)));
    let line = match as_json {
        true => json!({ "link": link.to_string(), "url": url }).to_string(),
        false => url.unwrap_or_else(|| link.to_string()),
    };
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// Has a table count for the latest season of a club, or says why it cannot.
pub(crate) async fn count_for(
    id: Hash,
    terms: &mut Terms,
    options: &mut Options,
) -> anyhow::Result<()> {
    let (counting, name) = clubs::table_terms(&options.home, id, terms.clone()).await?;
    if identity::claim(&options.home).await?.is_none() {
        bail!(t!(
            "another liars-dice is using this home's key, which is the member's; close it first"
        ));
    }
    *terms = counting;
    options.name = options.name.take().or(name);
    // A script cannot be asked.
    if !io::stdin().is_terminal() {
        options.approving = Approving::Newcomers;
    }
    Ok(())
}

/// If `link` is that of a club of the player's and nobody is at its table, the role that opens it.
pub(crate) async fn open_if_idle(
    link: &Invite,
    options: &mut Options,
    common: &Common,
) -> anyhow::Result<Option<Role>> {
    // An invite with a player's address in it is for that player's table alone.
    let relays: Option<Vec<NostrRelay>> = link.nostr_alone();
    let Some((id, relays)) = clubs::behind_link(&options.home, link).await.zip(relays) else {
        return Ok(None);
    };
    let Ok((mut terms, _)) =
        clubs::table_terms(&options.home, id, Terms::new(Default::default())).await
    else {
        return Ok(None);
    };
    let has_relays = !(relays.is_empty() && options.nostr.is_empty() && options.relays.is_empty());
    let is_far = has_relays || options.reach.or(link.reach()) == Some(Reach::Internet);
    writeln!(common.prose(), "{}", t!("Looking for the club's table..."))?;
    let patience = if is_far { LOOK_FAR } else { LOOK_NEARBY };
    let looking = Options { web: false, listen: Vec::new(), ..options.clone() };
    let mut is_open = false;
    let note = |found| {
        is_open = matches!(found, Found::Table(Some(_)));
        if is_open { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    clubs::look(Tokio::new(&looking)?, looking, link.clone(), patience, note).await;
    if is_open {
        return Ok(None);
    }
    writeln!(common.prose(), "{}", t!("No table of the club is open, so you are opening one."))?;
    count_for(id, &mut terms, options).await?;
    options.reach = options.reach.or(link.reach());
    if !relays.is_empty() {
        options.nostr = relays;
    }
    Ok(Some(Role::Open { terms, seats: None, bots: Vec::new(), listed: false }))
}

/// Opens a table whose only use is to let in another device of the player's.
pub(super) async fn move_device(id: Hash, web: bool, common: &Common) -> anyhow::Result<Exit> {
    let (mut options, mut terms) =
        (Options { web, ..common.options()? }, Terms::new(Default::default()));
    count_for(id, &mut terms, &mut options).await?;
    options.approving = Approving::OwnDevice;
    writeln!(
        common.prose(),
        "{}",
        t!("This table is for your new device alone. Give its invite to no friend.")
    )?;
    let role = Role::Open { terms, seats: None, bots: Vec::new(), listed: false };
    Ok(ui::run(common, options, role).await?.exit)
}
