//! `liars-dice club standings`

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;
use liars_dice_bots::odds;
use liars_dice_club::{Club, GameLine, Standings};
use liars_dice_protocol::Hash;
use liars_dice_verify::{Replay, audit, history::History};

use super::ClubName;
use crate::{
    Home, clubs,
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
    /// Print everything as one JSON object
    #[arg(long)]
    json: bool,
    /// Write one page, with a chart and each game's replay, to send round
    #[arg(long, value_name = "FILE", value_parser = flags::path())]
    html: Option<PathBuf>,
}

pub(super) fn run(args: &Args, id: Hash, common: &Common) -> anyhow::Result<()> {
    let home = common.home()?;
    let club = clubs::open(&home, id)?;
    let season = args.season.unwrap_or(club.season());
    if !(1..=club.season()).contains(&season) {
        let (name, latest) = (club.name(), club.season());
        return Err(usage(format!("{name} has no season {season}; its latest is {latest}")));
    }
    let standings = Standings::of(&club, season);
    if let Some(page) = &args.html {
        write_page(&home, &club, &standings, page)?;
    }
    let text = match &args.html {
        _ if common.wants_json(args.json) => serde_json::to_string(&standings)?,
        Some(page) => format!("Wrote {}.", shown(page)),
        None => lines(&standings).join("\n"),
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn lines(standings: &Standings) -> Vec<String> {
    let mut lines = vec![standings.headline(), String::new()];
    lines.extend(standings.table());
    lines.push(String::new());
    lines.extend(History::note(Standings::KEY));
    for (title, paragraphs) in standings.sections() {
        lines.extend([String::new(), title.to_owned()]);
        let wrapped = paragraphs.iter().flat_map(|paragraph| History::note(paragraph));
        lines.extend(wrapped.map(|line| format!("  {line}")));
    }
    lines
}

fn write_page(home: &Home, club: &Club, standings: &Standings, page: &Path) -> anyhow::Result<()> {
    logs::spare(page, "--html")?;
    let folder = home.club_folder(club.id());
    let replay = |game: &GameLine| {
        let winner = club.game(game.game)?.winner();
        // Of rival logs, it is the one that shows the result which counts.
        let rounds = clubs::logs_of(&folder, game.game).into_iter().find_map(|log| {
            let audit = audit(&log[..]);
            let players = &audit.ledger.as_ref()?.genesis().players;
            let shows = audit.winner().map(|seat| players[seat].key) == winner;
            Some(Replay::new(&audit, odds::chance).filter(|_| shows)?.rounds_html())
        });
        Some((game.game, rounds?))
    };
    let replays = logs::in_parallel(&standings.results, &logs::progress(), replay);
    let mut replays: BTreeMap<Hash, String> = replays.into_iter().flatten().collect();
    let written = File::create(page)
        .and_then(|file| standings.write_page(|game| replays.remove(&game), BufWriter::new(file)));
    written.with_context(|| format!("cannot write {}; give --html another place", shown(page)))
}
