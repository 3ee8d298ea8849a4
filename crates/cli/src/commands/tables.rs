//! `liars-dice tables`

use std::io::{self, Write};

use serde_json::json;

use crate::{Text, exit::Exit, flags::Common, tables};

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

pub(crate) fn run(args: &Args, common: &Common) -> anyhow::Result<Exit> {
    let (home, mut out) = (common.home()?, io::stdout());
    if let Some(name) = &args.forget {
        home.forget_table(&tables::find(&home, name)?.name)?;
    }
    let saved = home.tables()?;
    if saved.is_empty() && !common.wants_json(args.json) {
        writeln!(out, "No table is saved. `liars-dice new --save NAME` saves one.")?;
    }
    for table in saved {
        let (terms, code) =
            (table.terms.describe(), tables::standing_invite(&table)?.map(|it| it.code()));
        if common.wants_json(args.json) {
            writeln!(
                out,
                "{}",
                json!({ "name": table.name.to_string(), "terms": terms, "code": code })
            )?;
        } else {
            writeln!(out, "{}", tables::describe(&table))?;
            let code = code.map(|code| format!("Code: {code}"));
            terms.into_iter().chain(code).try_for_each(|line| writeln!(out, "  {line}"))?;
        }
    }
    Ok(Exit::Done)
}
