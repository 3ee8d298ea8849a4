//! The flags that commands share, and how they combine with the settings file.

use std::{
    env,
    fmt::Display,
    io::{self, IsTerminal, Write},
    path::{Component, Path, PathBuf},
    str::FromStr,
    sync::OnceLock,
    time::Duration,
};

use anyhow::anyhow;
use clap::{
    Args, ValueEnum,
    builder::{PathBufValueParser, TypedValueParser},
};
use liars_dice_language::{Language, msg, t};
use liars_dice_net::{HostedPage, StunServer};
use liars_dice_rules::{RuleSet, Rules};
use liars_dice_store::{Look, Settings, Theme};

use crate::{
    Conduct, Home, Invite, Level, Multiaddr, NostrRelay, Options, Reach, Terms, Text, exit::usage,
    house_flags::HouseFlags,
};

/// How long a bot seems to think when a person is watching.
const HUMAN_PACE: Duration = Duration::from_millis(1300);

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Ui {
    /// Full screen
    Tui,
    /// Lines of text, for screen readers and pipes
    Plain,
    /// One JSON event a line, for programs
    Json,
}

/// Flags that any command takes.
#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = msg!("General options"), about = None, long_about = None)]
pub(crate) struct Common {
    /// Where the identity, settings, unfinished games and logs are kept
    #[arg(
        long,
        global = true,
        env = "LIARS_DICE_HOME",
        value_name = "DIR",
        value_parser = path(),
        hide_env_values = true
    )]
    pub home: Option<PathBuf>,
    /// What the table calls you
    #[arg(long, global = true, value_parser = Text::name)]
    pub name: Option<Text>,
    /// Your language; the translations are model-made [default: the locale's]
    #[arg(
        long,
        global = true,
        env = "LIARS_DICE_LANG",
        value_name = "en|es|fr|de",
        hide_env_values = true
    )]
    pub lang: Option<Language>,
    /// Let a built-in bot play your seat: deckhand, bosun or captain
    #[arg(long, global = true, value_name = "NAME")]
    pub bot: Option<Level>,
    /// The interface [default: tui in a terminal, else plain]
    #[arg(
        long,
        global = true,
        ignore_case = true,
        hide_possible_values = true,
        value_name = "tui|plain|json"
    )]
    pub ui: Option<Ui>,
    /// The background that colours are chosen for
    #[arg(long, global = true, value_name = "auto|dark|light")]
    pub theme: Option<Theme>,
    /// Draw with ASCII alone
    #[arg(long, global = true)]
    pub ascii: bool,
    /// Vote to put a player out as soon as their time is up, without being asked
    #[arg(long, global = true)]
    pub strict_clocks: bool,
    /// How far to reach; only internet contacts anything public [default: lan]
    #[arg(
        long,
        global = true,
        env = "LIARS_DICE_NETWORK",
        value_name = "loopback|lan|internet",
        hide_env_values = true
    )]
    pub network: Option<Reach>,
    /// Listen here, and nowhere else (repeatable)
    #[arg(long, global = true, value_name = "MULTIADDR")]
    pub listen: Vec<Multiaddr>,
    /// Meet and play through this relay (repeatable)
    #[arg(long, global = true, value_name = "MULTIADDR")]
    pub relay: Vec<Multiaddr>,
    /// Meet and play through this Nostr relay, and not the built-in ones (repeatable)
    #[arg(long, global = true, value_name = "URL")]
    pub nostr: Vec<NostrRelay>,
    /// Enter the DHT here, and not through the public nodes (repeatable)
    #[arg(long, global = true, value_name = "MULTIADDR")]
    pub bootstrap: Vec<Multiaddr>,
    /// Read when first needed, so that a mistake in the file stops only the commands that use it.
    #[arg(skip)]
    settings: OnceLock<Settings>,
}

impl Common {
    pub fn home(&self) -> anyhow::Result<Home> {
        Ok(self.home.as_ref().map_or_else(Home::platform, |folder| Ok(Home::at(folder)))?)
    }

    pub fn ui(&self) -> Ui {
        let at_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        // Such a terminal cannot move its cursor.
        let dumb =
            variable("TERM").is_some_and(|term| term.starts_with("dumb") || term == "unknown");
        self.ui.unwrap_or(if at_terminal && !dumb { Ui::Tui } else { Ui::Plain })
    }

    /// The language that the flag names, or else the settings if they can be read.
    pub fn language(&self) -> anyhow::Result<Option<Language>> {
        match (self.lang, self.settings()) {
            (None, Ok(settings)) => Ok(self.setting("lang", &settings.lang, str::parse)?.pop()),
            (flag, _) => Ok(flag),
        }
    }

    /// Whether to print JSON, given a command's own `--json`.
    pub fn wants_json(&self, flag: bool) -> bool {
        flag || self.ui == Some(Ui::Json)
    }

    /// Where words for a person go. Under `--ui json`, standard output carries events alone.
    pub fn prose(&self) -> Box<dyn Write> {
        if self.ui == Some(Ui::Json) { Box::new(io::stderr()) } else { Box::new(io::stdout()) }
    }

    pub fn look(&self) -> anyhow::Result<Look> {
        let mut look = self.settings()?.look;
        look.theme = self.theme.unwrap_or(look.theme);
        look.ascii |= self.ascii;
        Ok(look)
    }

    /// The flags alone, as `resume` wants them: a saved game knows better than the settings.
    pub fn flag_options(&self) -> anyhow::Result<Options> {
        let mut options = Options::new(self.home()?);
        options.name = self.name.clone();
        options.bot = self.bot;
        options.conduct = match self.ui() {
            Ui::Json => Conduct::Program,
            _ if self.strict_clocks => Conduct::StrictPerson,
            _ => Conduct::Person,
        };
        options.reach = self.network;
        options.listen = self.listen.clone();
        options.relays = self.relay.clone();
        options.nostr = self.nostr.clone();
        options.bootstrap = self.bootstrap.clone();
        // No game saves this, and a mistake in it must not keep a player from their seat.
        options.page = self.hosted_page().unwrap_or_default();
        if self.ui() != Ui::Json && io::stdout().is_terminal() {
            options.pace = HUMAN_PACE;
        }
        Ok(options)
    }

    /// The flags, and the settings for whatever they leave out.
    pub fn options(&self) -> anyhow::Result<Options> {
        let (mut options, settings) = (self.flag_options()?, self.settings()?);
        let login = ["USER", "USERNAME"].iter().find_map(|name| Text::name(&variable(name)?).ok());
        options.usual_name = self.chosen_name()?.or(login);
        options.page = self.hosted_page()?;
        options.reach =
            self.network.or(self.setting("network", &settings.network, Reach::from_str)?.pop());
        if options.relays.is_empty() && options.reach != Some(Reach::Loopback) {
            options.relays = self.setting("relay", &settings.relay, Multiaddr::from_str)?;
        }
        if options.reach != Some(Reach::Loopback) {
            options.nostr = self.nostr_relays()?;
        }
        Ok(options)
    }

    fn hosted_page(&self) -> anyhow::Result<Option<HostedPage>> {
        Ok(self.setting("page", &self.settings()?.page, str::parse)?.pop())
    }

    /// The Nostr relays that the flags name, or else the settings.
    pub fn nostr_relays(&self) -> anyhow::Result<Vec<NostrRelay>> {
        match self.nostr[..] {
            [] => self.setting("nostr", &self.settings()?.nostr, NostrRelay::from_str),
            _ => Ok(self.nostr.clone()),
        }
    }

    /// The name that the player last typed, or else the one in the settings.
    pub fn chosen_name(&self) -> anyhow::Result<Option<Text>> {
        let in_settings = self.setting("name", &self.settings()?.name, Text::name)?.pop();
        // A name that cannot be read is only asked for again.
        Ok(self.home()?.remembered_name().ok().flatten().or(in_settings))
    }

    /// The options of `play` and `demo`, which never leave loopback.
    pub fn local_options(&self) -> anyhow::Result<Options> {
        let mut options = self.options()?;
        options.reach = Some(Reach::Loopback);
        options.relays = vec![];
        options.nostr = vec![];
        options.bootstrap = vec![];
        options.page = None;
        Ok(options)
    }

    /// The rule set that the settings name, or the default.
    pub fn usual_rules(&self) -> anyhow::Result<RuleSet> {
        let mut named = self.setting("rules", &self.settings()?.rules, RuleSet::from_str)?;
        Ok(named.pop().unwrap_or_default())
    }

    fn settings(&self) -> anyhow::Result<&Settings> {
        if let Some(settings) = self.settings.get() {
            return Ok(settings);
        }
        let settings = self.home()?.settings()?;
        Ok(self.settings.get_or_init(|| settings))
    }

    /// Reads a setting's values as the flag of the same name would.
    fn setting<'a, T, E: Display>(
        &self,
        key: &str,
        values: impl IntoIterator<Item = &'a String>,
        parse: fn(&str) -> Result<T, E>,
    ) -> anyhow::Result<Vec<T>> {
        let path = self.home()?.settings_path();
        let mend = |why| {
            anyhow!(t!(
                "the settings in {file} need mending: `{key}`: {why}",
                file = path.display(),
                key,
                why
            ))
        };
        values.into_iter().map(|value| parse(value.trim()).map_err(mend)).collect()
    }
}

/// The flag that names STUN servers, which only browsers and `doctor` use.
#[derive(Clone, Debug, Args)]
#[command(about = None, long_about = None)]
pub(crate) struct StunFlags {
    /// Find direct paths between browsers with this STUN server, and not the built-in ones (repeatable)
    #[arg(long, value_name = "HOST[:PORT]")]
    pub stun: Vec<StunServer>,
}

impl StunFlags {
    /// The servers that the flags name, or else the settings.
    pub fn or_settings(&self, common: &Common) -> anyhow::Result<Vec<StunServer>> {
        match self.stun[..] {
            [] => common.setting("stun", &common.settings()?.stun, StunServer::from_str),
            _ => Ok(self.stun.clone()),
        }
    }
}

/// The flags for the bots that a command seats.
#[derive(Clone, Debug, Args)]
#[command(about = None, long_about = None)]
pub(crate) struct CrewFlags {
    /// How well the bots play: deckhand, bosun or captain
    #[arg(long, value_name = "NAME", default_value = "bosun")]
    pub level: Level,
}

/// The flags that set a table's terms.
#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = msg!("Terms"), about = None, long_about = None)]
pub(crate) struct TermsFlags {
    /// pirates, classic, dead-mans-chest, alternate, common-hand, perudo or ones-wild [default: pirates]
    #[arg(long, value_name = "NAME")]
    pub rules: Option<RuleSet>,
    /// Dice that each player starts with, 1 to 6 [default: 5]
    #[arg(long, value_name = "N")]
    pub dice: Option<u8>,
    /// In pirates, let a higher quantity name any face
    #[arg(long)]
    pub any_face: bool,
    /// In common-hand, the hands that win the game [default: 3]
    #[arg(long, value_name = "N")]
    pub hands: Option<u8>,
    /// Time for each turn; 0 for no clock [default: 60, and none against bots alone]
    #[arg(long, value_name = "SECONDS")]
    pub turn_time: Option<u32>,
    /// Do not keep the last player out as a witness for the final two
    #[arg(long)]
    pub no_witness: bool,
    /// Show nobody the odds
    #[arg(long)]
    pub no_hints: bool,
    /// Tell whoever loses a round to take a drink, and keep a tally
    #[arg(long)]
    pub drinking: bool,
    /// A stake that everyone signs before the first roll
    #[arg(long, value_name = "TEXT", value_parser = Text::wager)]
    pub wager: Option<Text>,
    /// Who owes the wager to the winner: all the losers, or only the last placed [default: losers]
    #[arg(long, value_name = "WHO", value_parser = ["losers", "last"])]
    pub wager_on: Option<String>,
    /// Play a match, of this many games at most unless it is level
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(Terms::MAX_BEST_OF)))]
    pub best_of: Option<u8>,
    /// Do not let spectators chat
    #[arg(long)]
    pub no_spectator_chat: bool,
    #[command(flatten)]
    pub house: HouseFlags,
}

impl TermsFlags {
    pub fn terms(&self, common: &Common) -> anyhow::Result<Terms> {
        let set = self.rules.map_or_else(|| common.usual_rules(), Ok)?;
        self.over(Terms::new(Rules::new(set)))
    }

    /// `terms`, with whatever these flags change in them.
    pub fn over(&self, mut terms: Terms) -> anyhow::Result<Terms> {
        let set = self.rules.unwrap_or(terms.rules.set);
        if self.any_face && !set.has_wild_aces() {
            return Err(usage(t!(
                "--any-face is a house rule of pirates, not of {set}; leave it out",
                set
            )));
        } else if self.hands.is_some() && set != RuleSet::CommonHand {
            return Err(usage(t!("--hands needs --rules common-hand")));
        }
        let rules = if set == terms.rules.set { terms.rules } else { Rules::new(set) };
        let rules = rules.with_any_face(self.any_face || rules.any_face);
        let rules = rules
            .with_dice(self.dice.unwrap_or(rules.dice))
            .with_hands(self.hands.unwrap_or(rules.hands));
        let rules = self.house.apply(rules).map_err(usage)?;
        rules.check(2).map_err(usage)?;

        terms.rules = rules;
        terms.turn_time = self.turn_time.unwrap_or(terms.turn_time);
        terms.witness &= !self.no_witness;
        terms.hints &= !self.no_hints;
        terms.spectator_chat &= !self.no_spectator_chat;
        terms.drinking |= self.drinking;
        terms.wager = self.wager.clone().or(terms.wager);
        if let Some(who) = &self.wager_on {
            terms.wager.as_ref().ok_or_else(|| usage(t!("--wager-on needs a --wager")))?;
            terms.wager_on_last = who == "last";
        }
        terms.best_of = self.best_of.or(terms.best_of);
        Ok(terms)
    }

    /// The terms of a table with bots alone, where there is no clock unless one is asked for.
    pub fn local_terms(&self, common: &Common) -> anyhow::Result<Terms> {
        Self { turn_time: self.turn_time.or(Some(0)), ..self.clone() }.terms(common)
    }
}

/// Reads an invite that the shell may have split at its spaces.
pub(crate) fn invite(words: &[String]) -> anyhow::Result<Invite> {
    words.join(" ").parse().map_err(usage)
}

/// An environment variable without the spaces round it. One that is empty or blank is unset.
pub(crate) fn variable(name: impl AsRef<std::ffi::OsStr>) -> Option<String> {
    let value = env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}

/// Reads a path, and expands a leading `~`. A shell does not do so after `=` or inside quotes.
pub(crate) fn path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        let mut parts = path.components();
        let Some(Component::Normal(first)) = parts.next() else { return Ok(path) };
        let rest = parts.as_path();
        if first == "~" {
            let home = env::home_dir().filter(|home| home.is_absolute());
            home.map(|home| home.join(rest)).ok_or(t!(
                "this account has no home folder for ~ to stand for; write the whole path"
            ))
        } else if first.as_encoded_bytes().starts_with(b"~")
            && rest != Path::new("")
            && !Path::new(first).exists()
        {
            Err(t!("only ~ alone stands for a home folder here; write the whole path"))
        } else {
            Ok(path)
        }
    })
}
