//! Many games at a glance: records, wagers, bluffs, and whether the dice look fair.
//!
//! Auditing a log takes milliseconds, so each is boiled down once to a [`Digest`], which can be
//! cached. A [`History`] is made of digests alone.

mod digest;
mod fairness;
mod text;

use std::collections::{BTreeMap, btree_map::Entry};

use liars_dice_protocol::{Hash, Key};
use liars_dice_rules::Seat;
use serde::Serialize;

pub use self::{
    digest::{Digest, Entrant, Play},
    fairness::Fairness,
};

/// One game, as the keeper of the history saw it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Past {
    /// What happened.
    #[serde(flatten)]
    pub digest: Digest,
    /// The keeper's seat; `None` if they only watched.
    pub seat: Option<Seat>,
    /// When it was last played, in seconds since 1970 by the keeper's clock. No log says.
    pub played: u64,
    /// Where its log is.
    pub log: Option<String>,
    /// Whether a saved seat can be returned to.
    pub resumable: bool,
}

impl Past {
    /// A game with these fields.
    pub fn new(
        digest: Digest,
        seat: Option<Seat>,
        played: u64,
        log: Option<String>,
        resumable: bool,
    ) -> Self {
        Self { digest, seat, played, log, resumable }
    }
}

/// One player over all of the keeper's games.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// Their latest name.
    pub name: String,
    /// Their latest key.
    pub key: Key,
    /// Whether this is the keeper.
    pub you: bool,
    /// Whether this is a bot. Bots get a new key for each game, so they are known by name.
    pub bot: bool,
    /// The finished games that they shared with the keeper.
    pub games: u32,
    /// Those that they won.
    pub wins: u32,
    /// Those that the keeper won.
    pub your_wins: u32,
    /// Their bids, challenges and dice.
    #[serde(flatten)]
    pub play: Play,
    /// The share of their bids that were false.
    pub bluff_rate: Option<f64>,
    /// The share of their challenges that were right.
    pub challenge_accuracy: Option<f64>,
    /// Their faces against a fair die's, once there are enough to test.
    pub fairness: Option<Fairness>,
}

/// A wager that the keeper won or lost.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Debt {
    /// The game, whose log is the receipt.
    pub game: Hash,
    /// The stake.
    pub wager: String,
    /// Whether the keeper owes it, and not the other way round.
    pub you_owe: bool,
    /// Who owes it.
    pub from: Vec<String>,
    /// The winner.
    pub to: String,
}

/// Everything that one home's games add up to.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct History {
    /// Each game once, the latest first.
    pub games: Vec<Past>,
    /// The keeper, then everyone they have played, the most frequent first.
    pub players: Vec<Record>,
    /// The wagers won and lost, the latest first.
    pub wagers: Vec<Debt>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Who<'a> {
    /// The keeper, under whatever key: a second process plays as a guest.
    You,
    Person(Key),
    Bot(&'a str),
}

impl History {
    /// Adds up `games`. Of several accounts of one game, the fullest stands, with the seat of the
    /// first that has one.
    pub fn new(games: impl IntoIterator<Item = Past>) -> Self {
        let mut distinct = BTreeMap::<Hash, Past>::new();
        for past in games {
            match distinct.entry(past.digest.game) {
                Entry::Vacant(place) => drop(place.insert(past)),
                Entry::Occupied(mut known) => merge(known.get_mut(), past),
            }
        }
        let mut games: Vec<Past> = distinct.into_values().collect();
        games.sort_by_key(|past| std::cmp::Reverse(past.played));
        Self { players: records(&games), wagers: games.iter().filter_map(debt).collect(), games }
    }
}

fn merge(known: &mut Past, other: Past) {
    let fullness = |past: &Past| (past.digest.over, past.digest.messages, past.log.is_some());
    if fullness(&other) > fullness(known) {
        (known.digest, known.log) = (other.digest, other.log);
    }
    known.seat = known.seat.or(other.seat);
    known.played = known.played.max(other.played);
    known.resumable = (known.resumable || other.resumable) && !known.digest.over;
}

fn records(games: &[Past]) -> Vec<Record> {
    let mut records = BTreeMap::<Who<'_>, Record>::new();
    for Past { digest, seat: mine, .. } in games.iter().filter(|past| past.seat.is_some()) {
        for (seat, entrant) in digest.players.iter().enumerate() {
            let you = *mine == Some(seat);
            let who = match entrant.bot {
                _ if you => Who::You,
                true => Who::Bot(&entrant.name),
                false => Who::Person(entrant.key),
            };
            let record = records.entry(who).or_insert_with(|| Record {
                name: entrant.name.clone(),
                key: entrant.key,
                you,
                bot: entrant.bot && !you,
                ..Record::default()
            });
            record.games += u32::from(digest.over);
            record.wins += u32::from(digest.winner == Some(seat));
            record.your_wins += u32::from(digest.winner == *mine);
            record.play.add(&entrant.play);
        }
    }
    let share = |part: u32, whole: u32| (whole > 0).then(|| f64::from(part) / f64::from(whole));
    let mut records: Vec<Record> = records.into_values().collect();
    for record in &mut records {
        record.bluff_rate = share(record.play.bluffs, record.play.bids);
        record.challenge_accuracy = share(record.play.challenges_won, record.play.challenges);
        record.fairness = Fairness::of(record.play.faces);
    }
    records.sort_by_key(|record| std::cmp::Reverse((record.you, record.games)));
    records
}

fn debt(past: &Past) -> Option<Debt> {
    let Digest { game, wager, winner, players, .. } = &past.digest;
    let (wager, winner, mine) = (wager.clone()?, (*winner)?, past.seat?);
    let you_owe = winner != mine;
    let owes = |&(seat, _): &(Seat, _)| if you_owe { seat == mine } else { seat != mine };
    let from = players.iter().enumerate().filter(owes).map(|(_, loser)| loser.name.clone());
    Some(Debt {
        game: *game,
        wager,
        you_owe,
        from: from.collect(),
        to: players.get(winner)?.name.clone(),
    })
}
