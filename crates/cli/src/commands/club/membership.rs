//! The `club` commands that found a club, and show or change who is in it.

use std::io::{self, Write};

use liars_dice_client::clubs;
use liars_dice_club::{Member, Rank};
use liars_dice_language::{t, tn};
use liars_dice_protocol::{Hash, Key};
use liars_dice_rules::words::list as in_words;
use liars_dice_view::ClubChange;
use rand::rngs::StdRng;
use serde_json::json;

use crate::{Home, Text, flags::Common};

pub(super) async fn found(name: Text, common: &Common) -> anyhow::Result<()> {
    let founder = common.name.clone().or(common.options()?.usual_name);
    let founder = founder.map_or_else(|| Text::name("Founder"), Ok)?;
    let rng = Box::new(rand::make_rng::<StdRng>());
    let id = clubs::found(&common.home()?, name.clone(), founder.clone(), rng).await?;
    let mut out = io::stdout();
    if common.wants_json(false) {
        return Ok(writeln!(out, "{}", json!({ "name": name.to_string(), "id": id }))?);
    }
    writeln!(
        out,
        "{}",
        t!(
            "You have founded {name}, as {founder}. Open its table, and let your friends in:",
            name,
            founder
        )
    )?;
    Ok(writeln!(
        out,
        "\n  liars-dice new --club {}",
        shell_escape::escape(name.to_string().into())
    )?)
}

pub(super) async fn list(home: &Home, as_json: bool) -> anyhow::Result<()> {
    let (mut out, (all, damage)) = (io::stdout(), clubs::all(home).await);
    damage.iter().for_each(|problem| eprintln!("liars-dice: {problem}"));
    if all.is_empty() && damage.is_empty() && !as_json {
        writeln!(out, "{}", t!("You are in no club. `liars-dice club new NAME` founds one."))?;
    }
    for (id, name) in all {
        let club = clubs::open_membership(home, id).await?;
        let (season, members) = (club.season(), club.membership().members());
        let present = members.iter().filter(|member| member.rank != Rank::Removed).count();
        let founder = &members[0].name;
        let line = match as_json {
            true => json!({ "name": name.to_string(), "id": id, "season": season, "members": present, "founder": founder }).to_string(),
            false => format!("{id:.8}  {}", tn!(present, "{name}: season {season}, {n} member, founded by {founder}", "{name}: season {season}, {n} members, founded by {founder}", name, season, founder)),
        };
        writeln!(out, "{line}")?;
    }
    Ok(())
}

pub(super) async fn members(home: &Home, id: Hash, as_json: bool) -> anyhow::Result<()> {
    for Member { name, keys, rank, founder, admin, merged, .. } in
        clubs::open_membership(home, id).await?.membership().members()
    {
        let who = match rank {
            _ if *founder => t!("{name} (the founder)", name),
            _ if *admin => t!("{name} (an admin)", name),
            Rank::Admitter => t!("{name} (may admit)", name),
            Rank::Removed => t!("{name} (removed)", name),
            _ => name.clone(),
        };
        let merged: Vec<&String> = merged.iter().map(|(_, name)| name).collect();
        let also: String =
            merged.iter().map(|name| format!(", {}", t!("merged with {name}", name))).collect();
        let line = match as_json {
            true => {
                json!({ "name": name, "keys": keys, "rank": rank, "founder": founder, "admin": admin, "merged": merged }).to_string()
            }
            false => format!("{who}{also}: {}", in_words(keys.iter().map(Key::fingerprint))),
        };
        writeln!(io::stdout(), "{line}")?;
    }
    Ok(())
}

pub(super) async fn change(home: &Home, id: Hash, change: ClubChange) -> anyhow::Result<()> {
    let club = clubs::change(home, id, &change, &crate::logs::progress()).await?;
    Ok(writeln!(io::stdout(), "{} {}", change.done(&club), ClubChange::spreads())?)
}
