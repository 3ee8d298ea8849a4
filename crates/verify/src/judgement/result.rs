//! The rule that picks one result from the claims about a game.

use liars_dice_protocol::Seats;
use liars_dice_rules::Seat;

/// What all the logs of a game amount to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum GameResult {
    /// This seat won, and the wager is owed to it.
    Won(Seat),
    /// The game is over, but its last two players left or its survivor is a proven cheat.
    NoWinner,
    /// The game has rival endings, and none of them can be preferred.
    Disputed,
    /// The logs do not reach the end of the game.
    Unfinished,
}

impl GameResult {
    /// `won`, `no-winner`, `disputed` or `unfinished`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Won(_) => "won",
            Self::NoWinner => "no-winner",
            Self::Disputed => "disputed",
            Self::Unfinished => "unfinished",
        }
    }

    /// The winner, if the game has one.
    pub fn winner(self) -> Option<Seat> {
        let Self::Won(winner) = self else { return None };
        Some(winner)
    }
}

/// What is said about one game, from all sides.
pub(crate) struct Claims {
    /// Those whom some account shows to have won.
    pub winners: Seats,
    /// Those who may have won by an account that could not be followed to its end.
    pub contenders: Seats,
    pub cheaters: Seats,
    pub forked: bool,
    /// Whether some account reaches the end of the game.
    pub over: bool,
}

impl Claims {
    pub fn result(&self) -> GameResult {
        let clean = |seats: Seats| seats.iter().filter(|&seat| !self.cheaters.contains(seat));
        let unrivalled =
            |winner| clean(self.winners).chain(clean(self.contenders)).all(|seat| seat == winner);
        match clean(self.winners).next() {
            Some(winner) if unrivalled(winner) => GameResult::Won(winner),
            Some(_) => GameResult::Disputed,
            None if self.forked => GameResult::Disputed,
            None if self.over => GameResult::NoWinner,
            None => GameResult::Unfinished,
        }
    }
}
