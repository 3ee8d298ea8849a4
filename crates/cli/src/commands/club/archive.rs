//! `liars-dice club export` and `liars-dice club import`

use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Write},
    path::Path,
};

use anyhow::{Context, bail};
use futures::executor::block_on;
use liars_dice_client::clubs::{self, Imported};
use liars_dice_club::{Club, archive};
use liars_dice_language::{t, tn};
use liars_dice_rules::words;
use liars_dice_store::replace_file;

use crate::{
    Home,
    exit::usage,
    logs::{self, shown},
};

pub(super) fn export(
    home: &Home,
    club: &Club,
    is_sound: bool,
    file: Option<&Path>,
) -> anyhow::Result<()> {
    let write = |to: &mut dyn Write| block_on(clubs::export(home, club, to));
    let Some(file) = file.filter(|file| *file != Path::new("-")) else {
        let mut out = BufWriter::new(io::stdout().lock());
        return Ok(write(&mut out).and_then(|_| out.flush())?);
    };
    let has_content = file.metadata().is_ok_and(|about| about.is_file() && about.len() > 0);
    if has_content && !File::open(file).is_ok_and(|old| archive::is_archive(BufReader::new(old))) {
        return Err(usage(t!(
            "{file} is not an earlier export; name another file",
            file = shown(file)
        )));
    }
    if has_content && !is_sound {
        bail!(t!(
            "{file} may hold what is damaged here; import it first, or name another file",
            file = shown(file)
        ));
    }
    let games = replace_file(file, write)
        .with_context(|| t!("cannot write {file}; name another place", file = shown(file)))?;
    let (records, games) =
        (tn!(club.records().len(), "{n} record", "{n} records"), words::games(games));
    let (club, file) = (club.name(), shown(file));
    Ok(writeln!(
        io::stdout(),
        "{}",
        t!("Wrote {records} and {games} of {club} to {file}.", records, games, club, file)
    )?)
}

pub(super) async fn import(home: &Home, file: &Path) -> anyhow::Result<()> {
    let cannot = || t!("cannot import {file}", file = shown(file));
    let from: Box<dyn BufRead> = match file == Path::new("-") {
        true => Box::new(io::stdin().lock()),
        false => Box::new(BufReader::new(File::open(file).with_context(cannot)?)),
    };
    let imported = clubs::import(home, from, &logs::progress()).await.with_context(cannot)?;
    writeln!(io::stdout(), "{}", imported.describe())?;
    let Imported { unused, faults, .. } = imported;
    faults.iter().for_each(|fault| eprintln!("liars-dice: {fault}"));
    if unused > 0 {
        bail!(tn!(
            unused,
            "{n} part could not be used; for the rest, ask for the file again",
            "{n} parts could not be used; for the rest, ask for the file again"
        ));
    }
    Ok(())
}
