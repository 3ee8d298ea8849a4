//! What can go wrong outside a game's rules. Each problem is a value, and is worded here for
//! whoever reads it: one cause, and the next step for a terminal or for a browser.

mod club;
mod reader;
mod search;

use std::fmt;

use liars_dice_language::t;
use liars_dice_net_status::Trouble;
use liars_dice_protocol::{Halt, Hash, NewerTerm, Text, TurnedAway};
use liars_dice_rules::words;

pub use self::{
    club::ClubProblem,
    reader::{Reader, SeatName},
    search::describe_direct_path,
};

/// Something that stops a request or a visit. It displays as a terminal shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// This file cannot be read, for this reason.
    Unreadable(String, String),
    /// This file cannot be written, for this reason.
    Unwritable(String, String),
    /// There is no room for this file, in the system's words.
    Full(String, String),
    /// This file holds something that it should not.
    Damaged(String, String),
    /// This journal is damaged, so its seat can only concede.
    DamagedJournal(String, String),
    /// A newer release wrote this file.
    Newer(String),
    /// The browser lets the page store nothing.
    StorageRefused,
    /// What the page had stored is gone.
    StorageCleared,
    /// A write failed in a game whose seat is still saved.
    Interrupted(Box<Problem>, SeatName),
    /// Another process plays the seat.
    Running,
    /// A later tab has taken the seat, or the browser's key.
    OtherTab,
    /// A saved seat is not one of its own game's, for this reason.
    ForeignSeat(SeatName, String),
    /// A saved seat lacks its table's invite.
    NoWayBack(SeatName),
    /// More than one saved seat fits what was asked.
    SeveralSeats,
    /// No saved seat fits this game and name.
    NothingToResume(Option<String>, Option<Text>),
    /// The invite is not for the saved seat's table.
    OtherTable,
    /// The text holds no invite, for this reason.
    BadInvite(String),
    /// The terms cannot be played, for this reason.
    BadTerms(String),
    /// The network or the page's server cannot start. It holds the cause and the next step.
    Machine(String),
    /// The page was asked for at a table that has no network.
    NoNetwork,
    /// The table or a relay cannot be reached.
    Network(Trouble),
    /// The table has neither a lobby nor a game.
    NoLobby,
    /// Nobody was found who plays a saved seat's game.
    NoGame(SeatName),
    /// The lobby ended with no seat for this player.
    TurnedAway(TurnedAway),
    /// The table has a term that only a newer release can play by.
    NewerTerm(NewerTerm),
    /// The seat has stopped signing.
    Halted(Halt),
    /// The player has come back to a table where this game has ended for them.
    GameOver(Hash),
    /// There is no such log, or it cannot be read.
    NoLog,
    /// No table is saved under the first name. The others are.
    NoSavedTable(Text, Vec<Text>),
    /// This saved table's standing invite cannot be read.
    DamagedInvite(Text),
    /// Another table is saved under this name.
    TableNameTaken(Text),
    /// Something about a club or a wager.
    Club(ClubProblem),
    /// The program has met a bug.
    Crashed,
}

/// A problem's cause, and its next step in a terminal and in a browser. A step may be empty.
struct Words(String, String, String);

fn say(cause: impl ToString, in_terminal: impl ToString, in_browser: impl ToString) -> Words {
    Words(cause.to_string(), in_terminal.to_string(), in_browser.to_string())
}

/// A cause whose next step is the same everywhere.
fn anywhere(cause: impl ToString, step: impl ToString) -> Words {
    say(cause, step.to_string(), step)
}

impl Problem {
    /// The cause and the next step. A browser gets whole sentences.
    pub fn explain(&self, reader: &Reader) -> String {
        let Words(cause, in_terminal, in_browser) = self.words(reader);
        let step = if *reader == Reader::Browser { in_browser } else { in_terminal };
        let text = match step.chars().next() {
            None => cause,
            Some(first) if first.is_uppercase() => format!("{cause}. {step}"),
            Some(_) => format!("{cause}; {step}"),
        };
        if *reader == Reader::Browser { words::sentence(text) } else { text }
    }

    fn words(&self, reader: &Reader) -> Words {
        let reload = t!("reload the page, and try again");
        match self {
            Self::Unreadable(file, why) => say(
                t!("cannot read {file}: {why}", file, why),
                t!("check its permissions, or choose another folder with --home DIR"),
                reload,
            ),
            Self::Unwritable(file, why) => say(
                t!("cannot write {file}: {why}", file, why),
                t!("make it writable, or choose another folder with --home DIR"),
                reload,
            ),
            Self::Full(file, why) => say(
                t!("cannot write {file}: {why}", file, why),
                t!("the disk is full, so free some space and try again"),
                t!("Free some space on this device, and try again"),
            ),
            Self::Damaged(file, why) => say(
                t!("{file} is damaged ({why})", file, why),
                t!("restore it from a backup, or move it away to do without it"),
                t!("It is left as it is. Clearing this site's data removes it, with your key \
                     and games"),
            ),
            Self::DamagedJournal(file, why) => anywhere(
                t!("{file} is damaged ({why})", file, why),
                t!("its seat can only concede, unless you have a backup from after its last move"),
            ),
            Self::Newer(file) => say(
                t!("{file} was written by a newer liars-dice", file),
                t!("upgrade to open it"),
                t!("ask whoever serves this page to upgrade it"),
            ),
            Self::StorageRefused => anywhere(
                t!("a player must store each move before sending it"),
                t!(
                    "Try again, which reloads the page. If that fails, allow this site to store data, or \
                 leave private browsing. You can still watch"
                ),
            ),
            Self::StorageCleared => anywhere(
                t!("your key and your seat went with it, so this tab will sign nothing more"),
                t!("Tell the others. You can still watch"),
            ),
            Self::Interrupted(cause, seat) => say(
                cause.explain(reader).trim_end_matches('.'),
                t!(
                    "Nothing was sent that is not on the disk; `{command}` then returns to the \
                     game",
                    command = reader.resume_command(seat)
                ),
                t!("Nothing was sent that is not stored, and your seat is kept"),
            ),
            Self::Running => anywhere(
                t!("that seat is being played by another process"),
                t!("switch to it, or stop it first"),
            ),
            Self::OtherTab => anywhere(
                t!("only one tab may sign for you, so this one is not at its table"),
                t!("Close it, or play here, which stops the other"),
            ),
            Self::ForeignSeat(_, why) => say(
                t!("the saved game's card is for another player ({why})", why),
                t!("restore it from a backup"),
                t!("Give it up, and tell the others"),
            ),
            Self::NoWayBack(seat) => say(
                t!("the saved game does not say how to reach its table"),
                t!(
                    "ask a player for an invite and add --invite, or give the game up with \
                     `{command}`",
                    command = reader.leave_command(seat)
                ),
                t!("Give it up, and tell the others"),
            ),
            Self::SeveralSeats => say(
                t!("more than one unfinished seat fits"),
                t!(
                    "give the whole id that `liars-dice history` prints, and --name if the game has \
                 several seats in this home"
                ),
                t!("choose one on the start screen"),
            ),
            Self::NothingToResume(game, name) => say(
                match (game.as_deref().map(Text::harmless), name) {
                    (Some(game), Some(name)) => {
                        t!("there is no unfinished game {game} for {name} to resume", game, name)
                    }
                    (Some(game), None) => t!("there is no unfinished game {game} to resume", game),
                    (None, Some(name)) => {
                        t!("there is no unfinished game for {name} to resume", name)
                    }
                    (None, None) => t!("there is no unfinished game to resume").to_owned(),
                },
                t!("`liars-dice history` lists the games in this home"),
                t!("the start screen lists those that there are"),
            ),
            Self::OtherTable => say(
                t!("that invite is for another table"),
                t!("ask a player of this game for the one that `resume` prints"),
                t!("ask a player of this game for its link"),
            ),
            Self::BadInvite(why) | Self::Machine(why) => anywhere(why, ""),
            Self::BadTerms(why) => anywhere(t!("these terms cannot be played: {why}", why), ""),
            Self::NoNetwork => say(
                t!("this table has no network, so no browser can reach it"),
                t!("open one with `liars-dice new --web`"),
                t!("open a table for friends"),
            ),
            Self::Network(trouble) => search::words(*trouble),
            Self::NoLobby => anywhere(
                t!("the table has no open lobby: its game is over, or its organiser has gone"),
                t!("ask for a rematch or a new invite"),
            ),
            Self::NoGame(seat) => say(
                t!(
                    "nobody was found who plays game {game}, so it may never have begun, or be \
                     over",
                    game = format_args!("{:.8}", seat.game)
                ),
                t!(
                    "If others are playing it, ask them for an invite and add --invite; if not, \
                     clear it with `{command}`",
                    command = reader.leave_command(seat)
                ),
                t!("Try again, or give it up"),
            ),
            Self::TurnedAway(why) => turned_away(*why, reader),
            Self::NewerTerm(term) => anywhere(term, ""),
            Self::Halted(why @ Halt::Fork(_)) if *reader != Reader::Browser => {
                anywhere(format!("{why} (`liars-dice verify`)"), "")
            }
            Self::Halted(why) => anywhere(why, ""),
            Self::GameOver(_) => {
                anywhere(t!("if someone offers a rematch, try again to join it"), "")
            }
            Self::NoLog => anywhere(t!("it may have been moved, or cleared"), t!("Choose another")),
            Self::NoSavedTable(name, saved) => {
                let cause = t!("no table is saved as {name}", name);
                let names: Vec<String> = saved.iter().map(Text::to_string).collect();
                match names.is_empty() {
                    true => say(
                        cause,
                        t!("save one with `liars-dice new --save NAME`"),
                        t!("open a new one"),
                    ),
                    false => anywhere(cause, t!("choose {names}", names = words::either(&names))),
                }
            }
            Self::DamagedInvite(table) => say(
                t!("the invite of {table} is damaged", table),
                t!("replace it with --new-invite"),
                t!("give it a new link"),
            ),
            Self::TableNameTaken(name) => anywhere(
                t!("another table is saved as {name}", name),
                t!("Choose another name, or save it again to replace that one"),
            ),
            Self::Club(problem) => problem.words(),
            Self::Crashed => say(
                t!("a part of the program stopped, which is a bug"),
                t!("if a game had begun, `liars-dice resume` returns to it"),
                t!("Reload the page to return to your seat"),
            ),
        }
    }

    /// The problem itself, or else the one that has interrupted a game.
    pub fn cause(&self) -> &Self {
        if let Self::Interrupted(cause, _) = self { cause } else { self }
    }

    /// A few words for a heading.
    pub fn title(&self) -> &'static str {
        match self {
            Self::StorageRefused | Self::Unreadable(..) | Self::Unwritable(..) => {
                t!("This browser refuses storage")
            }
            Self::Full(..) => t!("This browser's storage is full"),
            Self::StorageCleared => t!("This browser's storage was cleared"),
            Self::Damaged(..) | Self::Newer(_) => t!("Something stored here cannot be read"),
            Self::Interrupted(cause, _) => cause.title(),
            Self::OtherTab | Self::Running => t!("You are playing in another tab"),
            Self::DamagedJournal(..) | Self::ForeignSeat(..) | Self::NoWayBack(_) => {
                t!("Your saved seat is damaged")
            }
            Self::BadInvite(_) | Self::OtherTable | Self::DamagedInvite(_) => {
                t!("That link leads to no table")
            }
            Self::Network(_) | Self::NoLobby | Self::Machine(_) | Self::NoNetwork => {
                t!("The table was not found")
            }
            Self::NoGame(_) | Self::NothingToResume(..) | Self::SeveralSeats => {
                t!("Your game was not found")
            }
            Self::TurnedAway(_)
            | Self::NewerTerm(_)
            | Self::Halted(_)
            | Self::Club(ClubProblem::NoSeat { .. }) => t!("You have no seat"),
            Self::GameOver(_) => t!("Your game here is over"),
            Self::NoLog => t!("The log cannot be read"),
            Self::BadTerms(_)
            | Self::NoSavedTable(..)
            | Self::TableNameTaken(_)
            | Self::Club(_) => t!("That cannot be done"),
            Self::Crashed => t!("The page has stopped"),
        }
    }

    /// Whether the fault is in what was asked for, rather than in doing it.
    pub fn is_wrong_usage(&self) -> bool {
        match self {
            Self::Club(problem) => problem.is_wrong_usage(),
            other => matches!(other, Self::NoSavedTable(..)),
        }
    }

    /// Whether it is worth offering to watch the game instead.
    pub fn leaves_watching(&self) -> bool {
        use TurnedAway::{Begun, Full};
        matches!(self, Self::StorageRefused | Self::StorageCleared | Self::TurnedAway(Begun | Full))
    }

    /// Whether it is worth offering to try again.
    pub fn may_pass(&self) -> bool {
        match self {
            Self::TurnedAway(why) => matches!(why, TurnedAway::Full | TurnedAway::OrganiserLeft),
            other => !matches!(
                other,
                Self::StorageCleared | Self::ForeignSeat(..) | Self::BadInvite(_) | Self::NoLog
            ),
        }
    }

    /// The game of a saved seat that stands in the way, which the player may want to give up.
    pub fn stranded_game(&self) -> Option<Hash> {
        let (Self::ForeignSeat(seat, _) | Self::NoWayBack(seat) | Self::NoGame(seat)) = self else {
            return None;
        };
        Some(seat.game)
    }
}

/// The protocol's own words suggest a step, to which a terminal adds the command.
fn turned_away(why: TurnedAway, reader: &Reader) -> Words {
    let with = |command| t!("{why} with `liars-dice {command}`", why, command);
    let in_terminal = match why {
        TurnedAway::Full => with("watch"),
        TurnedAway::Begun => format!("{why} (`liars-dice watch`, `liars-dice new`)"),
        TurnedAway::NoWitnessPlace => format!("{why} (`liars-dice new --with-witness`)"),
        TurnedAway::Seated => t!("{why}, with `liars-dice resume`", why),
        TurnedAway::OrganiserLeft => with("new"),
        _ => why.to_string(),
    };
    let seat =
        t!("If you had a seat, it is saved in the browser that you sat down in, unless that has \
                cleared its storage");
    match reader {
        Reader::Terminal { .. } => anywhere(in_terminal, ""),
        Reader::Browser => anywhere(why, if why == TurnedAway::Begun { seat } else { "" }),
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.explain(&Reader::Terminal { home: None }))
    }
}

impl std::error::Error for Problem {}

impl From<ClubProblem> for Problem {
    fn from(problem: ClubProblem) -> Self {
        Self::Club(problem)
    }
}
