//! The `club` commands that found a club, and show or change who is in it.

use std::io::{self, Write};

use anyhow::{Context, bail};
use liars_dice_club::{Club, Member, Rank, Record, Statement};
use liars_dice_protocol::{Hash, Identity, Key, Nonce, Signer};
use liars_dice_rules::words::{count, list as in_words};
use rand::rngs::StdRng;
use serde_json::json;

use crate::{Home, Text, clubs, exit::usage, flags::Common};

/// How a change gets to the others.
const SPREADS: &str = "The others learn of it at your next club table, or from an export.";

pub(super) fn found(name: Text, common: &Common) -> anyhow::Result<()> {
    let home = common.home()?;
    let folded = |name: &Text| name.to_string().to_lowercase();
    if clubs::all(&home).iter().any(|(_, known)| folded(known) == folded(&name)) {
        return Err(usage(format!("you already have a club called {name}; choose another name")));
    }
    let founder = common.name.clone().or(common.options()?.usual_name);
    let founder = founder.map_or_else(|| Text::name("Founder"), Ok)?;
    let nonce = Nonce::random(&mut rand::make_rng::<StdRng>());
    let says = Statement::Charter { name: name.clone(), founder: founder.clone(), nonce };
    let charter = Record::sign(&clubs::identity(&home)?, Hash::default(), says);
    clubs::store_records(&home.club_folder(charter.id()), std::slice::from_ref(&charter))?;
    let mut out = io::stdout();
    if common.wants_json(false) {
        return Ok(writeln!(out, "{}", json!({ "name": name.to_string(), "id": charter.id() }))?);
    }
    writeln!(out, "You have founded {name}, as {founder}. Whoever sits down at your table joins:")?;
    Ok(writeln!(
        out,
        "\n  liars-dice new --club {}",
        shell_escape::escape(name.to_string().into())
    )?)
}

pub(super) fn list(home: &Home, as_json: bool) -> anyhow::Result<()> {
    let (mut out, all) = (io::stdout(), clubs::all(home));
    if all.is_empty() && !as_json {
        writeln!(out, "You are in no club. `liars-dice club new NAME` founds one.")?;
    }
    for (id, name) in all {
        let club = clubs::open_roll(home, id)?;
        let (season, members) = (club.season(), club.roll().members());
        let present = members.iter().filter(|member| member.rank != Rank::Removed).count();
        let founder = &members[0].name;
        let line = match as_json {
            true => json!({ "name": name.to_string(), "id": id, "season": season, "members": present, "founder": founder }).to_string(),
            false => format!("{id:.8}  {name}: season {season}, {}, founded by {founder}", count(present, "member")),
        };
        writeln!(out, "{line}")?;
    }
    Ok(())
}

pub(super) fn members(home: &Home, id: Hash, as_json: bool) -> anyhow::Result<()> {
    for Member { name, keys, rank, founder, .. } in clubs::open_roll(home, id)?.roll().members() {
        let remark = match rank {
            _ if *founder => " (the founder)",
            Rank::Admitter => " (may admit)",
            Rank::Removed => " (removed)",
            _ => "",
        };
        let line = match as_json {
            true => {
                json!({ "name": name, "keys": keys, "rank": rank, "founder": founder }).to_string()
            }
            false => format!("{name}{remark}: {}", in_words(keys.iter().map(Key::fingerprint))),
        };
        writeln!(io::stdout(), "{line}")?;
    }
    Ok(())
}

pub(super) fn rename(home: &Home, id: Hash, name: Text) -> anyhow::Result<()> {
    let (club, identity) = (clubs::open_roll(home, id)?, clubs::identity(home)?);
    let me = club.roll().member(identity.key());
    let me = me.context("this home's key is no member's; sit down at the founder's table first")?;
    if club.roll().find(&name.to_string()).is_some_and(|other| other != me) {
        return Err(usage(format!("another member is called {name}; choose another name")));
    }
    sign(home, &club, &identity, club.naming(me, name.clone()))?;
    Ok(writeln!(io::stdout(), "{} now calls you {name}. {SPREADS}", club.name())?)
}

pub(super) fn rule(home: &Home, id: Hash, whom: &str, rank: Rank) -> anyhow::Result<()> {
    let (club, founder) = as_founder(home, id)?;
    let Some(member) = club.roll().find(whom) else {
        let names = in_words(club.roll().members().iter().map(|member| &member.name));
        return Err(usage(format!(
            "no member is called {}; the club has {names}",
            Text::harmless(whom)
        )));
    };
    if member.founder && rank != Rank::Admitter {
        return Err(usage("the founder is always a member, and may always admit"));
    }
    sign(home, &club, &founder, club.ruling(member, rank))?;
    let done = match rank {
        Rank::Removed => "is removed, and their games with the others still count",
        Rank::Admitter => "may now admit others, with each key that they have today",
        _ => "is a member, and may not admit others",
    };
    Ok(writeln!(io::stdout(), "{} {done}. {SPREADS}", member.name)?)
}

pub(super) fn untie(home: &Home, id: Hash, typed: &str) -> anyhow::Result<()> {
    let (club, founder) = as_founder(home, id)?;
    let Some(key) = club.roll().find_key(typed) else {
        return Err(usage("no member has that key; `liars-dice club members NAME` lists them"));
    };
    let says = club.annulment(key).context("that key is not tied, or the member approved it themselves; `liars-dice club remove` bars them")?;
    sign(home, &club, &founder, says)?;
    Ok(writeln!(io::stdout(), "The tie of {} is undone. {SPREADS}", key.fingerprint())?)
}

pub(super) fn start_season(home: &Home, id: Hash) -> anyhow::Result<()> {
    let (club, founder) = as_founder(home, id)?;
    let number = club.season().checked_add(1).context("the club has had its last season")?;
    sign(home, &club, &founder, Statement::Season { number })?;
    Ok(writeln!(io::stdout(), "Season {number} of {} has begun. {SPREADS}", club.name())?)
}

fn as_founder(home: &Home, id: Hash) -> anyhow::Result<(Club, Identity)> {
    let club = clubs::open_roll(home, id)?;
    match home.identity()?.filter(|identity| identity.key() == club.roll().founder()) {
        Some(identity) => Ok((club, identity)),
        None => bail!(
            "only the key that founded {} can do that; ask {}",
            club.name(),
            club.roll().members()[0].name
        ),
    }
}

fn sign(home: &Home, club: &Club, by: &Identity, says: Statement) -> anyhow::Result<()> {
    let record = Record::sign(by, club.id(), says);
    Ok(clubs::store_records(&home.club_folder(club.id()), &[record])?)
}
