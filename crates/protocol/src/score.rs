//! The running score of an evening, and who has won a match.

use liars_dice_rules::Seat;
use serde::{Deserialize, Serialize};

use crate::{Genesis, Key, Text};

/// The most people in a score. Past that, those with the fewest wins are left out.
const LISTED: usize = 32;

/// Who has won how many of a table's games. It is each peer's own count, and no log proves it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// How many games have had a winner.
    pub games: u32,
    /// Everyone who has played in them, from the most wins down.
    pub standings: Vec<Standing>,
    /// The length of the match, if this is one.
    pub best_of: Option<u8>,
}

/// One player's part of a [`Score`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standing {
    /// Their key.
    pub key: Key,
    /// Their name in the last game that they played.
    pub name: Text,
    /// How many games they have won.
    pub wins: u32,
}

impl Score {
    /// The winner of the match: whoever leads by more games than are left. A match that is level
    /// after its last game goes on until someone leads.
    pub fn match_winner(&self) -> Option<&Standing> {
        let left = u32::from(self.best_of?).saturating_sub(self.games);
        let second = self.standings.get(1).map_or(0, |second| second.wins);
        self.standings.first().filter(|first| first.wins > second.saturating_add(left))
    }

    /// The score from which the next game starts. A match that is won or changed starts afresh.
    pub(crate) fn carried_into(self, best_of: Option<u8>) -> Self {
        let goes_on = self.best_of == best_of && self.match_winner().is_none();
        if goes_on { self } else { Self { best_of, ..Self::default() } }
    }

    /// The score after one more game.
    pub(crate) fn after(&self, game: &Genesis, winner: Option<Seat>) -> Self {
        let mut score = self.clone().carried_into(game.terms.best_of);
        let Some(winner) = winner else { return score };
        score.games = score.games.saturating_add(1);
        for (seat, player) in game.players.iter().enumerate() {
            let earlier = score.standings.iter().position(|known| known.key == player.key);
            let wins = earlier.map_or(0, |at| score.standings.remove(at).wins);
            let wins = wins.saturating_add((seat == winner).into());
            score.standings.push(Standing { key: player.key, name: player.name.clone(), wins });
        }
        score.standings.sort_by_key(|standing| std::cmp::Reverse(standing.wins));
        score.standings.truncate(LISTED);
        score
    }

    /// Whether another peer's score is fit to be shown.
    pub(crate) fn is_sound(&self) -> bool {
        self.standings.len() <= LISTED
            && self.standings.is_sorted_by(|first, second| first.wins >= second.wins)
            && self.standings.iter().all(|standing| standing.name.fits(Text::MAX_NAME))
    }
}
