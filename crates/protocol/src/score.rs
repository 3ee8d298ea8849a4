//! The running score of an evening, and who has won a match.

use liars_dice_rules::{Seat, Tags};
use serde::{Deserialize, Serialize};

use crate::{Genesis, Key, Text};

/// The most people in a score. Past that, those with the fewest wins are left out.
const LISTED: usize = 32;

/// Who has won how many of a table's games. Each genesis carries the score before its game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
pub struct Standing {
    /// Their key.
    pub key: Key,
    /// Their name in the last game that they played.
    pub name: Text,
    /// How many games they have won.
    pub wins: u32,
}

impl Score {
    pub(crate) fn new(standings: Vec<Standing>, best_of: Option<u8>) -> Self {
        let games = standings.iter().map(|standing| standing.wins).fold(0, u32::saturating_add);
        Self { games, standings, best_of }
    }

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

    /// The score once `game` is over.
    pub(crate) fn after(game: &Genesis, winner: Option<Seat>) -> Self {
        let Some(winner) = winner else { return game.score() };
        let mut standings = game.standings.clone();
        for (seat, player) in Seat::each(&game.players) {
            let earlier = standings.iter().position(|known| known.key == player.key);
            let wins = earlier.map_or(0, |at| standings.remove(at).wins);
            let wins = wins.saturating_add((seat == winner).into());
            standings.push(Standing { key: player.key, name: player.name.clone(), wins });
        }
        standings.sort_by_key(|standing| std::cmp::Reverse(standing.wins));
        standings.truncate(LISTED);
        Self::new(standings, game.terms.best_of)
    }
}

/// Whether these standings are fit to be signed and shown.
pub(crate) fn is_sound(standings: &[Standing]) -> bool {
    let is_new = |at: usize| standings[..at].iter().all(|other| other.key != standings[at].key);
    standings.len() <= LISTED
        && standings.is_sorted_by(|first, second| first.wins >= second.wins)
        && standings.iter().all(|standing| standing.name.fits(Text::MAX_NAME))
        && (0..standings.len()).all(is_new)
}

/// Adds a tag for each standing: `score_1`, `score_2` and so on.
pub(crate) fn put_tags(standings: &[Standing], tags: &mut Tags) {
    for (place, Standing { key, name, wins }) in (1..).zip(standings) {
        tags.put(&format!("score_{place}"), Some(format!("{wins} {key} {}", name.as_signed())));
    }
}

/// Takes out those tags, up to the first that is missing or malformed.
pub(crate) fn take_tags(tags: &mut Tags) -> Vec<Standing> {
    let read = |value: &str| {
        let (wins, rest) = value.split_once(' ')?;
        let (key, name) = rest.split_once(' ')?;
        Some(Standing {
            key: key.parse().ok()?,
            name: Text::from_signed(name),
            wins: wins.parse().ok()?,
        })
    };
    (1..=LISTED).map_while(|place| tags.take(&format!("score_{place}"), read)).collect()
}
