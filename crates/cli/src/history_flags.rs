//! The flags that choose which games a history is about.

use chrono::{Local, NaiveDate};
use liars_dice_language::{msg, t};
use liars_dice_verify::history::Selection;

use crate::{Home, commands::club, days::Calendar, exit::usage};

#[derive(clap::Args)]
#[command(next_help_heading = msg!("Which games"))]
pub(crate) struct HistoryFlags {
    /// Leave out bots, and the games in which they were the only opponents
    #[arg(long)]
    no_bots: bool,
    /// Only the games of this club
    #[arg(long, value_name = "NAME")]
    club: Option<String>,
    /// From this date on, such as 2026-03-14, 14 March, Friday, last week or 30 days
    #[arg(long, alias = "from", value_name = "DATE", num_args = 1..)]
    since: Vec<String>,
    /// Up to the end of this date
    #[arg(long, alias = "to", value_name = "DATE", num_args = 1..)]
    until: Vec<String>,
    /// In this day, week, month or year
    #[arg(long, aliases = ["in", "on"], value_name = "DATE", num_args = 1..)]
    #[arg(conflicts_with_all = ["since", "until"])]
    during: Vec<String>,
}

/// Some of a home's games. The default is all of them.
#[derive(Default)]
pub(crate) struct ChosenGames {
    pub selection: Selection,
    /// Each condition, in words that can follow "games".
    pub conditions: Vec<String>,
}

impl HistoryFlags {
    pub async fn chosen(&self, home: &Home) -> anyhow::Result<ChosenGames> {
        let mut chosen = ChosenGames::default();
        if self.no_bots {
            chosen.selection.without_bots = true;
            chosen.conditions.push(t!("between people").to_owned());
        }
        if let Some(name) = &self.club {
            let club = club::open(home, name).await?;
            let games = club.games().filter(|outcome| club.owns(outcome));
            chosen.selection.among = Some(games.map(|outcome| outcome.game).collect());
            chosen.conditions.push(t!("of the club {club}", club = club.name()));
        }
        let (first, last) = self.days()?;
        chosen.selection.since = first.map(start_of);
        chosen.selection.before = last.and_then(|day| day.succ_opt()).map(start_of);
        chosen.conditions.extend(match (first.map(spoken), last.map(spoken)) {
            (Some(first), Some(last)) if first == last => Some(t!("on {first}", first)),
            (Some(first), Some(last)) => Some(t!("from {first} to {last}", first, last)),
            (Some(first), None) => Some(t!("since {first}", first)),
            (None, last) => last.map(|last| t!("up to {last}", last)),
        });
        Ok(chosen)
    }

    /// The first and the last day that are asked for.
    fn days(&self) -> anyhow::Result<(Option<NaiveDate>, Option<NaiveDate>)> {
        let today = Local::now().date_naive();
        let read = |flag: &str, words: &[String], start| {
            let text = words.join(" ");
            let days = (!words.is_empty()).then(|| Calendar { today, start }.read(&text));
            days.transpose().map_err(|why| usage(format!("{flag} {text:?}: {why}")))
        };
        let during = read("--during", &self.during, None)?;
        let first = read("--since", &self.since, None)?.or(during).map(|days| days.first);
        let last = read("--until", &self.until, first)?.or(during).map(|days| days.last);
        match first.zip(last) {
            Some((first, last)) if first > last => Err(usage(t!(
                "--since is {since}, which is after --until, {until}; swap them",
                since = spoken(first),
                until = spoken(last)
            ))),
            _ => Ok((first, last)),
        }
    }
}

/// When a day begins here, in seconds since 1970. Some zones skip midnight when the clocks change.
fn start_of(day: NaiveDate) -> u64 {
    let start =
        (0..24).find_map(|hour| day.and_hms_opt(hour, 0, 0)?.and_local_timezone(Local).earliest());
    start.map_or(0, |start| start.timestamp().try_into().unwrap_or(0))
}

fn spoken(day: NaiveDate) -> String {
    match liars_dice_language::chosen() {
        liars_dice_language::Language::English => day.format("%-d %B %Y").to_string(),
        _ => day.to_string(),
    }
}
