//! `liars-dice club standings`

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;
use liars_dice_bots::odds;
use liars_dice_client::{clubs, in_parallel};
use liars_dice_club::{Club, Standings};
use liars_dice_language::t;
use liars_dice_protocol::{Hash, Text};
use liars_dice_store::replace_file;
use liars_dice_verify::{Replay, audit, history::History};
use liars_dice_view::{ClubProblem, Problem, club_page};

use super::ClubName;
use crate::{
    Home,
    exit::usage,
    flags::{self, Common},
    logs::{self, shown},
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    pub club: ClubName,
    /// An earlier season [default: the latest]
    #[arg(long, value_name = "N")]
    season: Option<u16>,
    /// Print this member's rival, streak and games instead
    #[arg(long, value_name = "NAME", conflicts_with_all = ["json", "html"])]
    member: Option<String>,
    /// Print everything as one JSON object
    #[arg(long)]
    json: bool,
    /// Write one page, with a chart and each game's replay, to send round
    #[arg(long, value_name = "FILE", value_parser = flags::path())]
    html: Option<PathBuf>,
}

pub(super) async fn run(args: &Args, club: &Club, common: &Common) -> anyhow::Result<()> {
    let season = args.season.unwrap_or(club.season());
    if !(1..=club.season()).contains(&season) {
        let (name, latest) = (club.name(), club.season());
        return Err(usage(t!(
            "{name} has no season {season}; its latest is {latest}",
            name,
            season,
            latest
        )));
    }
    let standings = Standings::of(club, season);
    if let Some(typed) = &args.member {
        let row = standings
            .members
            .iter()
            .find(|it| it.name.to_lowercase() == typed.trim().to_lowercase());
        let names = || standings.members.iter().map(|row| row.name.clone()).collect();
        let row = row.ok_or_else(|| {
            Problem::from(ClubProblem::NoSuchMember(Text::harmless(typed), names()))
        })?;
        let head =
            vec![t!("{name} in {standings}", name = row.name, standings = standings.headline())];
        let lines =
            [head, standings.notices(), club_page::member(row), club_page::games(&standings, row)];
        return Ok(writeln!(io::stdout(), "{}", lines.concat().join("\n"))?);
    }
    if let Some(page) = &args.html {
        write_page(&common.home()?, club, &standings, page).await?;
    }
    let text = match &args.html {
        _ if common.wants_json(args.json) => serde_json::to_string(&standings)?,
        Some(page) => t!("Wrote {file}.", file = shown(page)),
        None => lines(&standings).join("\n"),
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn lines(standings: &Standings) -> Vec<String> {
    let mut lines = vec![standings.headline()];
    lines.extend(standings.notices().iter().flat_map(|notice| History::note(notice)));
    lines.push(String::new());
    lines.extend(standings.table());
    lines.push(String::new());
    lines.extend(History::note(Standings::key()));
    for (title, paragraphs) in standings.sections() {
        lines.extend([String::new(), title.to_owned()]);
        let wrapped = paragraphs.iter().flat_map(|paragraph| History::note(paragraph));
        lines.extend(wrapped.map(|line| format!("  {line}")));
    }
    lines
}

async fn write_page(
    home: &Home,
    club: &Club,
    standings: &Standings,
    page: &Path,
) -> anyhow::Result<()> {
    logs::spare(page, "--html")?;
    let replay = |at: usize| async move {
        let game = &standings.results[at];
        let winner = club.game(game.game)?.winner();
        // Of rival logs, it is the one that shows the result which counts.
        let rounds = clubs::logs_of(home, club.id(), game.game).await.into_iter().find_map(|log| {
            let audit = audit(&log[..]);
            let players = &audit.ledger.as_ref()?.genesis().players;
            let shows = audit.winner().map(|seat| players[seat].key) == winner;
            Some(Replay::new(&audit, odds::chance).filter(|_| shows)?.rounds_html())
        });
        Some((game.game, rounds?))
    };
    let replays = in_parallel(standings.results.len(), &logs::progress(), replay).await;
    let mut replays: BTreeMap<Hash, String> = replays.into_iter().flatten().collect();
    let written = replace_file(page, |to| standings.write_page(|game| replays.remove(&game), to));
    written
        .with_context(|| t!("cannot write {file}; give --html another place", file = shown(page)))
}
