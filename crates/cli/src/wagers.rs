//! Wagers that have been won, and who has paid them.

use std::collections::{BTreeMap, BTreeSet};

use indicatif::ProgressBar;
use liars_dice_club::{Club, Outcome, Statement};
use liars_dice_protocol::{Hash, Key};
use liars_dice_verify::history::{Digest, Past};

use crate::{
    Home, Text, clubs, exit::usage, history_flags::ChosenGames, home_history::HomeHistory, logs,
};

/// A wager that has a winner.
pub(crate) struct Wager {
    pub game: Hash,
    /// The club whose members are told of its payment.
    pub club: Option<Hash>,
    pub stake: String,
    pub winner: String,
    /// The keys that can mark it paid.
    pub winners_keys: Vec<Key>,
    pub losers: Vec<(Key, String)>,
}

/// The wager of the one game whose id begins as `typed` does, in a club or in the history.
pub(crate) fn find(home: &Home, typed: &str) -> anyhow::Result<Wager> {
    let id = typed.trim().to_lowercase();
    let is_meant = |game: Hash| !id.is_empty() && game.to_string().starts_with(&id);
    let mut found = BTreeMap::new();
    let history = HomeHistory::in_home(home, ChosenGames::default(), &logs::progress())?;
    for Past { digest, .. } in history.games().iter().filter(|past| is_meant(past.digest.game)) {
        found.insert(digest.game, outside_clubs(digest));
    }
    for (id, _) in clubs::all(home) {
        let club = clubs::open(home, id)?;
        let meant = club.games().filter(|outcome| is_meant(outcome.game) && club.owns(outcome));
        found.extend(meant.map(|outcome| (outcome.game, in_club(&club, outcome))));
    }
    let id = Text::harmless(&id);
    match (found.pop_first(), found.is_empty()) {
        (Some((_, Some(wager))), true) => Ok(wager),
        (Some(_), true) => Err(usage(format!("nobody owes a wager for game {id}"))),
        (Some(_), false) => Err(usage(format!("several games begin with {id}; give more digits"))),
        (None, _) => Err(usage(format!("there is no game {id}; `liars-dice history` lists them"))),
    }
}

fn outside_clubs(digest: &Digest) -> Option<Wager> {
    let winner = digest.players.get(digest.winner?)?;
    let losers = digest.players.iter().filter(|player| player.key != winner.key);
    Some(Wager {
        game: digest.game,
        club: None,
        stake: digest.wager.clone()?,
        winner: winner.name.clone(),
        winners_keys: vec![winner.key],
        losers: losers.map(|loser| (loser.key, loser.name.clone())).collect(),
    })
}

fn in_club(club: &Club, outcome: &Outcome) -> Option<Wager> {
    let winner = club.roll().member(outcome.winner()?)?;
    let losers = outcome.places.iter().filter(|place| !winner.keys.contains(&place.key));
    let named = |key| Some((key, club.roll().member(key)?.name.clone()));
    Some(Wager {
        game: outcome.game,
        club: Some(club.id()),
        stake: outcome.wager.as_ref()?.to_string(),
        winner: winner.name.clone(),
        winners_keys: winner.keys.clone(),
        losers: losers.filter_map(|place| named(place.key)).collect(),
    })
}

/// Notes in each of `games` who has paid its wager, by the word of its winner.
pub(crate) fn mark_payments(home: &Home, games: &mut [Past], bar: &ProgressBar) {
    if games.iter().all(|past| past.digest.wager.is_none()) {
        return;
    }
    let mut paid = BTreeMap::<Hash, BTreeSet<Key>>::new();
    for (id, _) in clubs::all(home) {
        let club = clubs::holdings(home, id, bar, &mut Vec::new()).into_club(id);
        paid.extend(club.iter().flat_map(Club::payments));
    }
    let winner_of = |digest: &Digest| Some((digest.game, digest.players.get(digest.winner?)?.key));
    let winners: BTreeSet<_> = games.iter().filter_map(|past| winner_of(&past.digest)).collect();
    for record in clubs::records_in(&home.payments_folder(), &mut Vec::new()) {
        if let Statement::Payment { game, payers } = record.says()
            && winners.contains(&(*game, record.signer()))
        {
            paid.entry(*game).or_default().extend(payers);
        }
    }
    for past in games {
        let Some(payers) = paid.get(&past.digest.game) else { continue };
        let seats = past.digest.players.iter().enumerate();
        past.paid =
            seats.filter(|(_, it)| payers.contains(&it.key)).map(|(seat, _)| seat).collect();
    }
}
