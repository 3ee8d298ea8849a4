//! Many games at a glance: records, wagers, bluffs, and whether the dice look fair.
//!
//! Auditing a log takes milliseconds, so each game is summed up once in a [`Digest`], which can
//! be cached. A [`History`] is made of digests alone. Its **keeper** is the player whose history it is.

mod digest;
mod fairness;
mod selection;
mod text;

use std::collections::BTreeMap;

use liars_dice_protocol::{Hash, Key, Seats};
use liars_dice_rules::Seat;
use serde::Serialize;

pub use self::{
    digest::{Digest, Entrant},
    fairness::{Fairness, Finding},
    selection::Selection,
};
use crate::judgement::{Claims, GameResult};
pub use crate::play::Play;

/// One game, as the keeper of the history saw it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Past {
    /// What happened.
    #[serde(flatten)]
    pub digest: Digest,
    /// The keeper's seat; `None` if they only watched.
    pub seat: Option<Seat>,
    /// When it was last played, in seconds since 1970 by the keeper's clock. A log has no dates.
    pub played: u64,
    /// Where its log is. Of several, this is the one that best shows the result.
    pub log: Option<String>,
    /// Whether a saved seat can be returned to.
    pub resumable: bool,
    /// The seats that have paid the wager, by the word of the winner.
    pub paid: Vec<Seat>,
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
        Self { digest, seat, played, log, resumable, paid: Vec::new() }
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
    /// Whether the win rests on a timeout.
    pub on_timeout: bool,
}

/// Everything that one home's games add up to.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct History {
    /// Each game once, the latest first.
    pub games: Vec<Past>,
    /// The keeper, then everyone they have played, the most frequent first.
    pub players: Vec<Record>,
    /// The wagers that are owed to or by the keeper, the latest first.
    pub wagers: Vec<Debt>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum PlayerIdentity<'a> {
    /// The keeper. They may have several keys, since a second process plays as a guest.
    You,
    Person(Key),
    Bot(&'a str),
}

impl History {
    /// Adds up `games`. Several accounts of one game are ruled on as its logs would be, and the
    /// keeper's seat is that of the first account that has one.
    pub fn new(games: impl IntoIterator<Item = Past>) -> Self {
        Self::selected(games, &Selection::default())
    }

    /// The same for those of `games` that `selection` includes.
    pub fn selected(games: impl IntoIterator<Item = Past>, selection: &Selection) -> Self {
        let mut accounts = BTreeMap::<Hash, Vec<Past>>::new();
        for past in games {
            accounts.entry(past.digest.game).or_default().push(past);
        }
        let mut games: Vec<Past> = accounts.values().filter_map(|game| merge(game)).collect();
        games.retain(|past| selection.includes(past));
        games.sort_by_key(|past| std::cmp::Reverse(past.played));
        let players = records(&games, selection);
        Self { players, wagers: games.iter().filter_map(debt).collect(), games }
    }
}

/// One account from several of the same game.
fn merge(accounts: &[Past]) -> Option<Past> {
    let digests = accounts.iter().map(|past| &past.digest);
    let winners: Seats = digests.clone().filter_map(|digest| digest.winner).collect();
    let claims = Claims {
        winners,
        contenders: Seats::default(),
        cheaters: digests.clone().flat_map(|digest| digest.cheaters.iter().copied()).collect(),
        forked: winners.len() > 1 || digests.clone().any(|digest| digest.forked),
        over: digests.clone().any(|digest| digest.over),
    };
    let result = match digests.clone().any(|digest| digest.disputed) {
        true => GameResult::Disputed,
        false => claims.result(),
    };
    let best = accounts.iter().max_by_key(|Past { digest, log, .. }| {
        let dice: u32 = digest.players.iter().flat_map(|entrant| entrant.play.faces).sum();
        (digest.over, digest.winner == result.winner(), dice, digest.rounds, log.is_some())
    })?;
    let over = matches!(result, GameResult::Won(_) | GameResult::NoWinner);
    let digest = Digest {
        over,
        winner: result.winner(),
        cheaters: claims.cheaters.iter().collect(),
        timed_out: result.winner().map_or(Vec::new(), |_| best.digest.timed_out.clone()),
        forked: claims.forked,
        disputed: result == GameResult::Disputed,
        ..best.digest.clone()
    };
    Some(Past {
        digest,
        seat: accounts.iter().find_map(|past| past.seat),
        played: accounts.iter().map(|past| past.played).max()?,
        log: best.log.clone(),
        resumable: !over && accounts.iter().any(|past| past.resumable),
        paid: best.paid.clone(),
    })
}

fn records(games: &[Past], selection: &Selection) -> Vec<Record> {
    let mut records = BTreeMap::<PlayerIdentity<'_>, Record>::new();
    for Past { digest, seat: mine, .. } in games.iter().filter(|past| past.seat.is_some()) {
        for (seat, entrant) in Seat::each(&digest.players) {
            let you = *mine == Some(seat);
            let who = match entrant.bot {
                _ if you => PlayerIdentity::You,
                true if selection.without_bots => continue,
                true => PlayerIdentity::Bot(&entrant.name),
                false => PlayerIdentity::Person(entrant.key),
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
    let tested = records.iter().filter(|record| Fairness::applies_to(record.play.faces)).count();
    for record in &mut records {
        record.bluff_rate = share(record.play.bluffs, record.play.bids);
        record.challenge_accuracy = share(record.play.challenges_won, record.play.challenges);
        record.fairness = Fairness::of(record.play.faces, tested);
    }
    records.sort_by_key(|record| std::cmp::Reverse((record.you, record.games)));
    records
}

fn debt(past: &Past) -> Option<Debt> {
    let Digest { game, wager, winner, players, .. } = &past.digest;
    let (wager, winner, mine) = (wager.clone()?, (*winner)?, past.seat?);
    let you_owe = winner != mine;
    let owes = |&(seat, _): &(Seat, _)| {
        (seat == mine) == you_owe && past.digest.owes(seat) && !past.paid.contains(&seat)
    };
    let from = Seat::each(players).filter(owes).map(|(_, loser)| loser.name.clone());
    let from: Vec<String> = from.collect();
    (!from.is_empty()).then_some(Debt {
        game: *game,
        wager,
        you_owe,
        from,
        to: players.get(winner.index())?.name.clone(),
        on_timeout: !past.digest.timed_out.is_empty(),
    })
}
