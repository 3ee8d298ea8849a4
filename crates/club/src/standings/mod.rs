//! A season's table.

mod career;
mod page;
mod rating;
mod text;

use std::{
    cmp::{Ordering, Reverse},
    collections::BTreeMap,
};

use liars_dice_protocol::{Hash, Key};
use serde::Serialize;

pub use self::career::Appearance;
use self::rating::{Pairing, WHOLE};
use crate::{Club, Ending, Member, Membership, Outcome, Payments, Place, Rank, outcome::STILL_IN};

/// One season of a club. Players' text in it is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Standings {
    /// What the club is called.
    pub club: String,
    /// Its id.
    pub id: Hash,
    /// The season.
    pub season: u16,
    /// How many games count, in whole or in part.
    pub games: usize,
    /// How many more are known to have been played, and have not arrived.
    pub missing: usize,
    /// Who won the season, once it has ended. Several may share it.
    pub champions: Vec<String>,
    /// Who won the season before.
    pub last_champions: Vec<String>,
    /// The members, from the top. Those who were removed come last, if they played.
    pub members: Vec<Row>,
    /// The finished games that count, in the order of their ids.
    pub results: Vec<GameLine>,
    /// The games with rival endings, which do not count.
    pub disputed: Vec<GameLine>,
    /// The games that were abandoned or are suspended, of which only the final places count yet.
    pub unfinished: Vec<GameLine>,
    /// The games of earlier seasons whose wagers are still owed.
    pub earlier_wagers: Vec<GameLine>,
}

/// One member's season.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Row {
    /// What they are called.
    pub name: String,
    /// The key under which they were admitted.
    pub key: Key,
    /// All their keys.
    pub keys: Vec<Key>,
    /// Their place, from 1. Members with the same points and rating share one.
    pub place: usize,
    /// Whether they have been removed, if this is the latest season.
    pub removed: bool,
    /// The games that count.
    pub games: u32,
    /// Those that they won.
    pub wins: u32,
    /// One for each member whom they outlasted in a game.
    pub points: u32,
    /// Their rating. It starts at 1500, and a lead of 400 means odds of ten to one.
    pub rating: i32,
    /// Its standard error.
    pub uncertainty: u32,
    /// The games that count in which they left, or were put out on a timeout.
    pub walkouts: u32,
    /// The unfinished games in which they owe the next message.
    pub owes: u32,
    /// The games in which they are a proven cheat.
    pub cheated: u32,
    /// Their record against each member whom they have met.
    pub head_to_head: Vec<HeadToHead>,
    /// The name of the member with whom they have traded the most games.
    pub rival: Option<String>,
    /// The most games that they have won in a row.
    pub best_streak: u32,
    /// Their places in their last five games, the latest last.
    pub form: Vec<usize>,
    /// The names of the members who have been merged into them.
    pub merged: Vec<String>,
    /// The games that count, the latest last. Those with no number come first.
    #[serde(skip)]
    pub appearances: Vec<Appearance>,
}

/// One member's record against another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct HeadToHead {
    /// The other's name.
    pub name: String,
    /// The other's key.
    pub key: Key,
    /// How often the member outlasted them.
    pub ahead: u32,
    /// How often they outlasted the member.
    pub behind: u32,
}

/// One game, by its members' names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct GameLine {
    /// The game's id.
    pub game: Hash,
    /// Which game of its season it is, if it says.
    pub number: Option<u32>,
    /// Who played: from the winner down as far as they are placed, and otherwise by seat.
    pub players: Vec<String>,
    /// Those whose places count although the game is unfinished, from the top.
    pub placed: Vec<String>,
    /// Who won.
    pub winner: Option<String>,
    /// Who is a proven cheat.
    pub cheaters: Vec<String>,
    /// Who owes the next message, if it is unfinished and its logs show that.
    pub owing: Vec<String>,
    /// Where it stopped, in words.
    pub stopped: Option<String>,
    /// What was at stake.
    pub wager: Option<String>,
    /// Who has yet to pay the winner.
    pub unpaid: Vec<String>,
}

/// What one game did for one of its players.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    /// The key under which they played.
    pub key: Key,
    /// What the club calls them.
    pub name: String,
    /// Their place with the game, and without it.
    pub place: (usize, usize),
    /// The same for their points.
    pub points: (u32, u32),
    /// The same for their rating.
    pub rating: (i32, i32),
    /// Whether other games have yet to arrive, so that all of these may be wrong.
    pub provisional: bool,
}

/// The members' rows, by their places in the membership, while the games are added up.
struct Totals<'a> {
    membership: &'a Membership,
    rows: Vec<Row>,
    /// For two members in rising order: how often each was ahead, and the weight of those games.
    pairs: BTreeMap<[usize; 2], ([u32; 2], [u64; 2])>,
}

impl Standings {
    /// The table of one season of `club`.
    pub fn of(club: &Club, season: u16) -> Self {
        let mut standings = Self::of_games(club, season, club.games());
        standings.missing = club.games_in(season).1;
        standings.last_champions =
            Self::of_games(club, season.saturating_sub(1), club.games()).champions;
        let (mut totals, payments) = (Totals::new(club.membership(), false), club.payments());
        let earlier = club.games().filter(|it| it.season < season && it.wager.is_some());
        let lines =
            earlier.filter(|it| club.owns(it)).map(|it| totals.add(it, payments.get(&it.game)));
        standings.earlier_wagers = lines.filter(|line| !line.unpaid.is_empty()).collect();
        standings
    }

    /// What a game changes for each of its players. It is nothing unless the game counts.
    pub fn changes(club: &Club, game: &Outcome, provisional: bool) -> Vec<Change> {
        let others = club.games().filter(|other| other.game != game.game);
        let before = Self::of_games(club, game.season, others.clone());
        let after = Self::of_games(club, game.season, others.chain([game]));
        let change = |place: &Place| {
            let (now, was) = (after.row(place.key)?, before.row(place.key)?);
            (now.games > was.games).then(|| Change {
                key: place.key,
                name: now.name.clone(),
                place: (now.place, was.place),
                points: (now.points, was.points),
                rating: (now.rating, was.rating),
                provisional,
            })
        };
        game.places.iter().filter_map(change).collect()
    }

    /// The row of the member who has this key.
    pub fn row(&self, key: Key) -> Option<&Row> {
        self.members.iter().find(|row| row.keys.contains(&key))
    }

    fn of_games<'a>(club: &Club, season: u16, games: impl Iterator<Item = &'a Outcome>) -> Self {
        let (mut totals, payments) =
            (Totals::new(club.membership(), season == club.season()), club.payments());
        let (mut results, mut disputed, mut unfinished) = (Vec::new(), Vec::new(), Vec::new());
        for game in games.filter(|game| game.season == season && club.owns(game)) {
            let line = totals.add(game, payments.get(&game.game));
            match game.ending {
                Ending::Over(_) => results.push(line),
                Ending::Disputed => disputed.push(line),
                Ending::Unfinished(_) => unfinished.push(line),
            }
        }
        let games = results.len() + unfinished.iter().filter(|it| !it.placed.is_empty()).count();
        let members = totals.ranked();
        let has_ended = season < club.season();
        let champions = members.iter().filter(|row| has_ended && row.place == 1 && row.games > 0);
        Self {
            club: club.name().to_string(),
            id: club.id(),
            season,
            games,
            missing: 0,
            champions: champions.map(|row| row.name.clone()).collect(),
            last_champions: Vec::new(),
            members,
            results,
            disputed,
            unfinished,
            earlier_wagers: Vec::new(),
        }
    }
}

impl<'a> Totals<'a> {
    /// A removal takes away a place only in the latest season.
    fn new(membership: &'a Membership, is_latest: bool) -> Self {
        let row = |(at, Member { name, keys, rank, merged, .. }): (usize, &Member)| Row {
            name: name.clone(),
            key: keys[0],
            // The key of a former member is now another's.
            keys: if at < membership.members().len() { keys.clone() } else { Vec::new() },
            merged: merged.iter().map(|(_, name)| name.clone()).collect(),
            removed: is_latest && *rank == Rank::Removed,
            ..Row::default()
        };
        Self {
            membership,
            rows: membership.scorers().iter().enumerate().map(row).collect(),
            pairs: BTreeMap::new(),
        }
    }

    /// Counts a game that the club owns, with what its winner has said of its wager.
    fn add(&mut self, game: &Outcome, paid: Option<&Payments>) -> GameLine {
        // A member who turns out to have held two seats gets the worse of them.
        let mut field: Vec<(usize, Place)> = Vec::new();
        for place in &game.places {
            let Some(member) = self.membership.scorer(place) else { continue };
            match field.iter_mut().find(|(known, _)| *known == member) {
                Some((_, known)) if place.lasted < known.lasted => *known = place.clone(),
                Some(_) => {}
                None => field.push((member, place.clone())),
            }
        }
        field.sort_by_key(|(_, place)| Reverse(place.lasted));
        let (membership, winner) = (self.membership, game.winner());
        let names = |pick: &dyn Fn(&Place) -> bool| -> Vec<String> {
            let picked = field.iter().filter(|(_, place)| pick(place));
            picked.map(|(member, _)| membership.scorers()[*member].name.clone()).collect()
        };
        let owes_wager = |place: &Place| {
            game.wager_falls_on(place.key)
                && winner.is_some_and(|winner| !membership.same_member(winner, place.key))
                && paid.is_none_or(|paid| !paid.has_paid(place.key))
        };
        let mut line = GameLine {
            game: game.game,
            number: game.number,
            players: names(&|_| true),
            winner: names(&|place| Some(place.key) == winner).pop(),
            cheaters: names(&|place| place.cheated),
            wager: game.wager.as_ref().map(ToString::to_string),
            unpaid: names(&owes_wager),
            ..GameLine::default()
        };
        field.iter().for_each(|(member, it)| self.rows[*member].cheated += u32::from(it.cheated));
        match &game.ending {
            Ending::Over(_) => self.score(game, &field),
            Ending::Unfinished(stop) => {
                if field.iter().any(|(_, place)| place.lasted == STILL_IN) {
                    line.placed = names(&|place| place.lasted < STILL_IN);
                }
                if !line.placed.is_empty() {
                    self.score(game, &field);
                }
                let awaited = stop.awaited.iter().filter_map(|&seat| game.places.get(seat.index()));
                for member in awaited.filter_map(|place| membership.holder(place)) {
                    self.rows[member].owes += 1;
                    line.owing.push(self.rows[member].name.clone());
                }
                line.stopped = Some(text::stop(stop, &line.owing));
            }
            Ending::Disputed => {}
        }
        line
    }

    fn score(&mut self, game: &Outcome, field: &[(usize, Place)]) {
        // A table of n makes n - 1 pairs for each player, which say less than n - 1 separate games.
        let weight = 2 * WHOLE / field.len() as u64;
        let is_unfinished = matches!(game.ending, Ending::Unfinished(_));
        for (member, place) in field {
            let row = &mut self.rows[*member];
            row.games += 1;
            let is_placed = !is_unfinished || place.lasted < STILL_IN;
            row.appearances.push(Appearance {
                number: game.number,
                game: game.game,
                place: is_placed
                    .then(|| 1 + field.iter().filter(|it| it.1.lasted > place.lasted).count()),
                players: field.len(),
                won: Some(place.key) == game.winner(),
            });
            row.wins += u32::from(Some(place.key) == game.winner());
            row.walkouts += u32::from(place.walked_out);
            // Seats are counted, so that two losers cannot cut these points by becoming one member.
            let outlasted = game.places.iter().filter(|other| other.lasted < place.lasted);
            row.points +=
                outlasted.filter_map(|other| self.membership.scorer(other)).count() as u32;
            for (other, theirs) in field.iter().filter(|(other, _)| other > member) {
                if is_unfinished && place.lasted.min(theirs.lasted) == STILL_IN {
                    continue;
                }
                let (ahead, weights) = self.pairs.entry([*member, *other]).or_default();
                let side = match place.lasted.cmp(&theirs.lasted) {
                    Ordering::Equal => {
                        *weights = weights.map(|sum| sum + weight / 2);
                        continue;
                    }
                    order => usize::from(order == Ordering::Less),
                };
                ahead[side] += 1;
                weights[side] += weight;
            }
        }
    }

    fn ranked(mut self) -> Vec<Row> {
        let pairings = self.pairs.iter().map(|(&members, &(_, wins))| Pairing { members, wins });
        let ratings = rating::fit(self.rows.len(), &pairings.collect::<Vec<_>>());
        for (row, rating) in self.rows.iter_mut().zip(ratings) {
            (row.rating, row.uncertainty) = rating;
        }
        for (&[one, other], &([ahead, behind], _)) in &self.pairs {
            for (own, theirs, ahead, behind) in
                [(one, other, ahead, behind), (other, one, behind, ahead)]
            {
                let (name, key) = (self.rows[theirs].name.clone(), self.rows[theirs].key);
                self.rows[own].head_to_head.push(HeadToHead { name, key, ahead, behind });
            }
        }
        let mut rows = self.rows;
        rows.retain(|row| {
            row.keys.first().is_some_and(|&key| self.membership.may_sit(key))
                || row.games + row.owes + row.cheated > 0
        });
        let merit = |row: &Row| Reverse((!row.removed, row.points, row.games > 0, row.rating));
        rows.sort_by_cached_key(|row| (merit(row), row.name.clone()));
        for at in 0..rows.len() {
            rows[at].head_to_head.sort_by(|one, other| one.name.cmp(&other.name));
            rows[at].sum_up_career();
            rows[at].place = 1 + rows.partition_point(|row| merit(row) < merit(&rows[at]));
        }
        rows
    }
}
