//! What it takes to carry a lobby on, and which of two lobbies at one table stands.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::{Hash, Key, Ledger, Room, Score, Standing, Terms, Text, packet::Roster};

/// A lobby, as whoever opens it again needs it: its organiser after a restart, or a guest once the
/// organiser has gone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LobbyPlan {
    /// How the table will play.
    pub terms: Terms,
    /// For a rematch, the game that it follows.
    pub after: Option<Hash>,
    /// For a rematch, the wins with which it starts.
    pub standings: Vec<Standing>,
    /// How many times a guest has taken it over.
    pub handovers: u32,
    /// The people who have sat in it.
    pub people: Vec<(Key, Text)>,
}

impl LobbyPlan {
    /// A lobby that nobody has sat in yet.
    pub fn new(terms: Terms, after: Option<Hash>) -> Self {
        Self { terms, after, standings: Vec::new(), handovers: 0, people: Vec::new() }
    }
}

impl Room {
    /// What would open this lobby again.
    pub fn plan(&self) -> LobbyPlan {
        let people = self.members.iter().filter(|member| member.owner.is_none());
        LobbyPlan {
            terms: self.terms.clone(),
            after: self.after,
            standings: self.score.standings.clone(),
            handovers: self.handovers,
            people: people.map(|member| (member.key, member.name.clone())).collect(),
        }
    }
}

impl Roster {
    /// Whether this lobby stands and the `other` gives way. A rematch comes before a first game,
    /// then the lobby whose score has more games, then the one that was taken over last, and then
    /// the organiser with the lower key. Of any two, one stands, even if they follow rival games.
    pub(crate) fn outranks(&self, other: &Self) -> bool {
        let rank = |it: &Self| {
            let games = Score::new(it.standings.clone(), None).games;
            (it.after.is_some(), games, it.after, it.handovers, Reverse(it.organiser()))
        };
        rank(self) > rank(other)
    }

    /// Whether this lobby follows `game`, with the score from before it.
    pub(crate) fn passes_over(&self, game: &Ledger) -> bool {
        self.after == Some(game.id()) && self.standings == game.genesis().standings
    }

    pub(crate) fn organiser(&self) -> Option<Key> {
        self.members.first().map(|(organiser, _)| organiser.key)
    }

    /// The keys of the people who sit here, the organiser first.
    pub(crate) fn people(&self) -> impl Iterator<Item = Key> {
        let people = self.members.iter().filter(|(player, _)| player.owner.is_none());
        people.map(|(player, _)| player.key)
    }
}
