//! Asking a person, once, what the table should call them.

use std::io::{self, IsTerminal, Write};

use anyhow::bail;
use liars_dice_language::t;
use liars_dice_rules::words;

use crate::{Options, Text, flags::Common};

/// Asks, unless the player has a name already, and remembers the answer.
pub(crate) fn ask_once(common: &Common, options: &mut Options) -> anyhow::Result<()> {
    if options.name.is_some() || common.chosen_name()?.is_some() || !io::stdout().is_terminal() {
        return Ok(());
    }
    let offered = options.usual_name.clone().map_or_else(|| Text::name("Player"), Ok)?;
    let mut out = io::stdout();
    let name = loop {
        write!(out, "{} ", t!("What should the table call you? (Enter for {offered})", offered))?;
        out.flush()?;
        let mut line = Vec::new();
        if io::BufRead::read_until(&mut io::stdin().lock(), b'\n', &mut line)? == 0 {
            bail!(t!("no name was given; type one, or add --name"));
        }
        match String::from_utf8_lossy(&line).trim() {
            "" => break offered,
            typed => match Text::name(typed) {
                Ok(name) => break options.name.insert(name).clone(),
                Err(why) => writeln!(out, "{}", words::sentence(why))?,
            },
        }
    };
    Ok(options.home.remember_name(&name)?)
}
