//! Which language the program speaks, and its help in that language.

use clap::{ArgMatches, Command, builder::StyledStr};
use liars_dice_language::{Language, text};

use crate::flags::{self, Common, Ui};

/// Programs or operators read what these print, so they are always in English.
const IN_ENGLISH: [&str; 5] = ["arena", "completions", "man", "referee", "relay"];

/// Chooses the language for a command line that has been read. JSON is always in English.
pub(crate) fn choose(matches: &ArgMatches, common: &Common) -> anyhow::Result<()> {
    let mut levels = std::iter::successors(Some(matches), |it| Some(it.subcommand()?.1));
    let is_json = common.ui == Some(Ui::Json)
        || levels.any(|it| matches!(it.try_get_one("json"), Ok(Some(true))));
    if !is_json && !IN_ENGLISH.contains(&matches.subcommand_name().unwrap_or_default()) {
        speak(common.language()?);
    }
    Ok(())
}

/// The same for one that asks for help or has a mistake, of which clap gives up nothing.
pub(crate) fn for_help(command: Command) -> Command {
    let words: Vec<_> = std::env::args_os().map(|it| it.to_string_lossy().into_owned()).collect();
    let mut words = words.iter().flat_map(|word| word.split('=')).skip_while(|&it| it != "--lang");
    let named = words.nth(1).map(str::to_owned).or(flags::variable("LIARS_DICE_LANG"));
    let mut common = Common::default();
    common.home = flags::variable("LIARS_DICE_HOME").map(Into::into);
    common.lang = named.and_then(|name| name.parse().ok());
    speak(common.language().unwrap_or_default());
    translated(command)
}

fn speak(wish: Option<Language>) {
    let language = wish.or_else(|| sys_locale::get_locale()?.parse().ok()).unwrap_or_default();
    liars_dice_language::choose(language, liars_dice_catalogues::catalogue(language));
}

fn translated(command: Command) -> Command {
    let translate = |help: Option<&StyledStr>| help.map(|it| text(it.to_string().leak()));
    let about = translate(command.get_about());
    let command = about.into_iter().fold(command, Command::about);
    let command = command.mut_args(|arg| {
        let heading = arg.get_help_heading().map(|it| text(it.to_owned().leak()));
        let help = translate(arg.get_help());
        help.into_iter().fold(arg.help_heading(heading), clap::Arg::help)
    });
    command.mut_subcommands(translated)
}
