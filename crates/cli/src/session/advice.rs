//! The next step after a session stops, as a command that the player can paste.

use std::path::PathBuf;

use liars_dice_protocol::Hash;
use liars_dice_session::{self as session, Failure};

use crate::{Closed, Home, Key};

/// Makes the commands for one player's saved seats.
pub(super) struct Advice {
    home: Home,
    player: Key,
}

impl Advice {
    pub fn new(home: Home, player: Key) -> Self {
        Self { home, player }
    }

    pub fn parting(&self, closed: session::Closed, log: Option<PathBuf>) -> Closed {
        let resume = closed.unfinished.map(|game| self.resume_command(game, false));
        let next_step = closed.unfinished.zip(resume.as_ref()).map(|(game, resume)| {
            let leave = self.leave_command(game);
            if closed.halted {
                format!("To give up this seat, run: {leave}")
            } else if closed.unanswered {
                format!(
                    "Nobody else answered, so the game may be over. If it is, `{leave}` clears \
                     it. To come back, run: {resume}"
                )
            } else {
                format!("To come back, run: {resume}")
            }
        });
        Closed { log, resume, next_step, unanswered: closed.unanswered }
    }

    /// A failure's cause, and the next step.
    pub fn explain(&self, failure: &Failure) -> String {
        match *failure {
            Failure::NotStored { unfinished: Some(game), .. } => format!(
                "{failure}. Nothing was sent that is not on the disk; `{}` then returns to the game",
                self.resume_command(game, false)
            ),
            Failure::NoLobby => format!("{failure}; ask for a rematch or a new invite"),
            Failure::NoGame(game) => format!(
                "{failure}. If others are playing it, ask them for an invite and add --invite; if \
                 not, clear it with `{}`",
                self.leave_command(game)
            ),
            Failure::NotMember { removed: true, .. } => format!("{failure}; ask its founder"),
            Failure::NotMember { .. } => format!("{failure}; sit down once at its founder's table"),
            _ => failure.to_string(),
        }
    }

    pub fn leave_command(&self, game: Hash) -> String {
        self.resume_command(game, true) + " --leave"
    }

    /// The command that returns to the seat in `game`, with no more arguments than it needs.
    fn resume_command(&self, game: Hash, always_name_game: bool) -> String {
        let (mut seats, _) = self.home.saved_seats();
        seats.retain(|seat| seat.owner().is_none());
        let (own, others): (Vec<_>, Vec<_>) =
            seats.iter().partition(|seat| (seat.game(), seat.key()) == (game, self.player));
        let mut command = "liars-dice resume".to_owned();
        if always_name_game || !others.is_empty() {
            command += &format!(" {game:.8}");
        }
        if let Some(player) = own.first().and_then(|seat| seat.player())
            && others.iter().any(|other| other.game() == game)
        {
            command += &format!(" --name {}", quoted(&player.name.to_string()));
        }
        if Home::platform().ok().is_none_or(|usual| usual.folder() != self.home.folder()) {
            command += &format!(" --home {}", quoted(&self.home.folder().to_string_lossy()));
        }
        command
    }
}

fn quoted(word: &str) -> String {
    shell_escape::escape(word.into()).into_owned()
}
