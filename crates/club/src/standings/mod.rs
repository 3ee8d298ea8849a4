//! A season's table.

mod page;
mod rating;
mod text;

use std::{
    cmp::{Ordering, Reverse},
    collections::{BTreeMap, BTreeSet},
};

use liars_dice_protocol::{Hash, Key};
use serde::Serialize;

use self::rating::{Pairing, WHOLE};
use crate::{Club, Ending, Member, Outcome, Place, Rank, Roll};

/// One season of a club. Players' text in it is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Standings {
    /// What the club is called.
    pub club: String,
    /// Its id.
    pub id: Hash,
    /// The season.
    pub season: u16,
    /// How many games count.
    pub games: usize,
    /// The members, from the top. Those who were removed come last, if they played.
    pub members: Vec<Row>,
    /// The games that count, in the order of their ids.
    pub results: Vec<GameLine>,
    /// The games with rival endings, which do not count.
    pub disputed: Vec<GameLine>,
    /// The games that were abandoned or are suspended, which do not count yet.
    pub unfinished: Vec<GameLine>,
}

/// One member's season.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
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
}

/// One member's record against another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct GameLine {
    /// The game's id.
    pub game: Hash,
    /// Who played: from the winner down if it counts, and otherwise by seat.
    pub players: Vec<String>,
    /// Who won.
    pub winner: Option<String>,
    /// Who is a proven cheat.
    pub cheaters: Vec<String>,
    /// Who owes the next message, if it is unfinished. With nobody, its votes are missing.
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
#[non_exhaustive]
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
}

/// The members' rows, by their places in the roll, while the games are added up.
struct Tally<'a> {
    roll: &'a Roll,
    rows: Vec<Row>,
    /// For two members in rising order: how often each was ahead, and the weight of those games.
    pairs: BTreeMap<[usize; 2], ([u32; 2], [u64; 2])>,
}

impl Standings {
    /// The table of one season of `club`.
    pub fn of(club: &Club, season: u16) -> Self {
        Self::of_games(club, season, club.games())
    }

    /// What a game changes for each of its players. It is nothing unless the game counts.
    pub fn changes(club: &Club, game: &Outcome) -> Vec<Change> {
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
            })
        };
        game.places.iter().filter_map(change).collect()
    }

    /// The row of the member who has this key.
    pub fn row(&self, key: Key) -> Option<&Row> {
        self.members.iter().find(|row| row.keys.contains(&key))
    }

    fn of_games<'a>(club: &Club, season: u16, games: impl Iterator<Item = &'a Outcome>) -> Self {
        let (mut tally, payments) =
            (Tally::new(club.roll(), season == club.season()), club.payments());
        let (mut results, mut disputed, mut unfinished) = (Vec::new(), Vec::new(), Vec::new());
        for game in games.filter(|game| game.season == season && club.owns(game)) {
            let line = tally.add(game, payments.get(&game.game));
            match game.ending {
                Ending::Over(_) => results.push(line),
                Ending::Disputed => disputed.push(line),
                Ending::Unfinished(_) => unfinished.push(line),
            }
        }
        let (id, games, members) = (club.id(), results.len(), tally.ranked());
        let club = club.name().to_string();
        Self { club, id, season, games, members, results, disputed, unfinished }
    }
}

impl<'a> Tally<'a> {
    /// A removal takes away a place only in the latest season.
    fn new(roll: &'a Roll, is_latest: bool) -> Self {
        let row = |Member { name, keys, rank, .. }: &Member| Row {
            name: name.clone(),
            key: keys[0],
            keys: keys.clone(),
            removed: is_latest && *rank == Rank::Removed,
            ..Row::default()
        };
        Self { roll, rows: roll.members().iter().map(row).collect(), pairs: BTreeMap::new() }
    }

    /// Counts a game that the club owns, of which these keys have `paid` the wager.
    fn add(&mut self, game: &Outcome, paid: Option<&BTreeSet<Key>>) -> GameLine {
        // A member who turns out to have held two seats gets the worse of them.
        let mut field: Vec<(usize, Place)> = Vec::new();
        for place in &game.places {
            let Some(member) = self.roll.scorer(place) else { continue };
            match field.iter_mut().find(|(known, _)| *known == member) {
                Some((_, known)) if place.lasted < known.lasted => *known = place.clone(),
                Some(_) => {}
                None => field.push((member, place.clone())),
            }
        }
        field.sort_by_key(|(_, place)| Reverse(place.lasted));
        let (roll, winner) = (self.roll, game.winner());
        let names = |pick: &dyn Fn(&Place) -> bool| -> Vec<String> {
            let picked = field.iter().filter(|(_, place)| pick(place));
            picked.map(|(member, _)| roll.members()[*member].name.clone()).collect()
        };
        let owes_wager = |place: &Place| {
            game.wager.is_some()
                && winner.is_some_and(|winner| !roll.same_member(winner, place.key))
                && paid.is_none_or(|paid| !paid.contains(&place.key))
        };
        let mut line = GameLine {
            game: game.game,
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
                let awaited = stop.awaited.iter().filter_map(|&seat| game.places.get(seat));
                for member in awaited.filter_map(|place| roll.place_of(place.key)) {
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
        for (member, place) in field {
            let row = &mut self.rows[*member];
            row.games += 1;
            row.wins += u32::from(Some(place.key) == game.winner());
            row.walkouts += u32::from(place.walked_out);
            // Seats are counted, so that two losers cannot cut these points by becoming one member.
            let outlasted = game.places.iter().filter(|other| other.lasted < place.lasted);
            row.points += outlasted.filter_map(|other| self.roll.scorer(other)).count() as u32;
            for (other, theirs) in field.iter().filter(|(other, _)| other > member) {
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
        rows.retain(|row| self.roll.may_sit(row.key) || row.games + row.owes + row.cheated > 0);
        let merit = |row: &Row| Reverse((!row.removed, row.points, row.games > 0, row.rating));
        rows.sort_by_cached_key(|row| (merit(row), row.name.clone()));
        for at in 0..rows.len() {
            rows[at].head_to_head.sort_by(|one, other| one.name.cmp(&other.name));
            rows[at].place = 1 + rows.partition_point(|row| merit(row) < merit(&rows[at]));
        }
        rows
    }
}
