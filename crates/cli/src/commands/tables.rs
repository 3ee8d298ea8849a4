//! `liars-dice tables`

use std::io::{self, Write};

use liars_dice_client::tables;
use liars_dice_language::t;
use serde_json::json;

use crate::{Text, exit::Exit, flags::Common};

/// List your saved tables
#[derive(clap::Args)]
#[command(after_help = "Example:\n  liars-dice tables")]
pub(crate) struct Args {
    /// Delete this saved table, with its standing invite
    #[arg(long, value_name = "NAME", value_parser = Text::name)]
    forget: Option<Text>,
    /// Print one JSON object for each table
    #[arg(long)]
    json: bool,
}

pub(crate) async fn run(args: &Args, common: &Common) -> anyhow::Result<Exit> {
    let (home, mut out) = (common.home()?, io::stdout());
    if let Some(name) = &args.forget {
        tables::forget(&home, &tables::find(&home, name).await?.name).await?;
    }
    let (saved, damage) = tables::all(&home).await?;
    if saved.is_empty() && damage.is_empty() && !common.wants_json(args.json) {
        writeln!(out, "{}", t!("No table is saved. `liars-dice new --save NAME` saves one."))?;
    }
    for table in saved {
        let (terms, code) = (table.terms.describe(), table.standing_invite()?.map(|it| it.code()));
        if common.wants_json(args.json) {
            writeln!(
                out,
                "{}",
                json!({ "name": table.name.to_string(), "terms": terms, "code": code })
            )?;
        } else {
            writeln!(out, "{}", table.describe())?;
            let code = code.map(|code| t!("Code: {code}", code));
            terms.into_iter().chain(code).try_for_each(|line| writeln!(out, "  {line}"))?;
        }
    }
    damage.iter().for_each(|problem| eprintln!("liars-dice: {problem}"));
    Ok(if damage.is_empty() { Exit::Done } else { Exit::Failed })
}
