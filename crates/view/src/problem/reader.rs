//! Who reads a message, and so which next step it can name.

use liars_dice_language::t;
use liars_dice_protocol::{Hash, Text};

/// Where a message is read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reader {
    /// At a command line, where the next step is a command to paste.
    Terminal {
        /// The home that such a command must name, unless it is the usual one.
        home: Option<String>,
    },
    /// On a page, which has buttons and no commands.
    Browser,
}

/// What tells a saved seat from the others in its home.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeatName {
    /// Its game.
    pub game: Hash,
    /// Whether the home has no other saved seat.
    pub is_only: bool,
    /// Its player's name, if the home has another seat in the same game.
    pub player: Option<Text>,
}

impl Reader {
    /// The command that returns to a seat, with no more arguments than it needs.
    pub fn resume_command(&self, seat: &SeatName) -> String {
        let quoted = |word: String| shell_escape::escape(word.into()).into_owned();
        let mut command = "liars-dice resume".to_owned();
        command.extend((!seat.is_only).then(|| format!(" {:.8}", seat.game)));
        command.extend(seat.player.iter().map(|it| format!(" --name {}", quoted(it.to_string()))));
        if let Self::Terminal { home: Some(home) } = self {
            command += &format!(" --home {}", quoted(home.clone()));
        }
        command
    }

    pub(super) fn leave_command(&self, seat: &SeatName) -> String {
        self.resume_command(&SeatName { is_only: false, ..seat.clone() }) + " --leave"
    }

    /// How to come back to an unfinished game or, if that is of no use, how to give it up.
    pub fn way_back(&self, seat: &SeatName, halted: bool, unanswered: bool) -> String {
        let (resume, leave) = (self.resume_command(seat), self.leave_command(seat));
        match self {
            Self::Browser => t!("The start screen leads back to it.").to_owned(),
            Self::Terminal { .. } if halted => t!("To give up this seat, run: {leave}", leave),
            Self::Terminal { .. } if unanswered => t!(
                "Nobody else answered, so the game may be over. If it is, `{leave}` clears it. To \
                 come back, run: {resume}",
                leave,
                resume
            ),
            Self::Terminal { .. } => t!("To come back, run: {resume}", resume),
        }
    }

    /// What to do while nobody answers a resumed seat.
    pub fn while_unanswered(&self) -> &'static str {
        match self {
            Self::Terminal { .. } => t!("Wait, or type /leave to give it up."),
            Self::Browser => t!("Wait, or press Quit in the menu to give it up."),
        }
    }

    /// How to be rid of the seat of a game that has ended.
    pub fn how_to_clear(&self, seat: &SeatName) -> String {
        match self {
            Self::Terminal { .. } => {
                t!("To clear its saved seat, run: {command}", command = self.leave_command(seat))
            }
            Self::Browser => t!("Resume it from the start screen to see its end.").to_owned(),
        }
    }

    /// That one game was resumed, and these others could have been.
    pub fn passed_over(&self, chosen: Hash, others: &[Hash]) -> Option<String> {
        let ids: Vec<String> = others.iter().map(|game| format!("{game:.8}")).collect();
        (*self != Self::Browser && !ids.is_empty()).then(|| {
            t!(
                "This is game {chosen}. For another unfinished one, give `liars-dice resume` its \
                 id: {ids}.",
                chosen = format_args!("{chosen:.8}"),
                ids = ids.join(", ")
            )
        })
    }
}
