//! Wagers that have been won, and who has paid them.

use std::collections::{BTreeMap, BTreeSet};

use liars_dice_club::{Club, ClubRecord, Outcome, Payments};
use liars_dice_protocol::{Hash, Key, Signer, Text};
use liars_dice_rules::Seat;
use liars_dice_verify::history::{Digest, Past};
use liars_dice_view::ClubProblem;

use crate::{
    Progress, Result, Store,
    clubs::{self, records},
    identity, past,
};

/// The folder of payments outside any club.
const PAID: &str = "paid";

/// A wager that has a winner.
#[derive(Clone)]
pub struct Wager {
    /// What was at stake.
    pub stake: String,
    /// The game.
    pub game: Hash,
    /// The club whose members are told of its payment.
    club: Option<Hash>,
    winner: String,
    /// The keys that can mark it paid.
    winners_keys: Vec<Key>,
    /// The key and the name of each who lost it.
    pub losers: Vec<(Key, String)>,
}

impl Wager {
    /// The wager of the one game whose id begins as `typed` does, in a club or in the history.
    pub async fn find(store: &impl Store, typed: &str, progress: Progress<'_>) -> Result<Self> {
        let id = typed.trim().to_lowercase();
        let mut found = BTreeMap::new();
        for Past { digest, .. } in past::games(store, progress).await?.games {
            found.entry(digest.game).or_insert(Self::outside_clubs(&digest));
        }
        for club in clubs::open_all(store, progress).await {
            let games = club.games().filter(|outcome| club.owns(outcome));
            found.extend(games.map(|outcome| (outcome.game, Self::in_club(&club, outcome))));
        }
        found.retain(|game, _| !id.is_empty() && game.to_string().starts_with(&id));
        let id = Text::harmless(&id);
        Err(match (found.pop_first(), found.is_empty()) {
            (Some((_, Some(wager))), true) => return Ok(wager),
            (Some(_), true) => ClubProblem::NoWager(id),
            (Some(_), false) => ClubProblem::SeveralGames(id),
            (None, _) => ClubProblem::NoSuchGame(id),
        }
        .into())
    }

    fn outside_clubs(digest: &Digest) -> Option<Self> {
        let winner = digest.players.get(digest.winner?.index())?;
        let losers = Seat::each(&digest.players).filter(|&(seat, _)| digest.owes(seat));
        Some(Self {
            game: digest.game,
            club: None,
            stake: digest.wager.clone()?,
            winner: winner.name.clone(),
            winners_keys: vec![winner.key],
            losers: losers.map(|(_, loser)| (loser.key, loser.name.clone())).collect(),
        })
    }

    /// The wagers that the member with this key has won in a club, in any season.
    pub fn won_in(club: &Club, me: Key) -> Vec<Self> {
        let mut games: Vec<&Outcome> = club.games().filter(|outcome| club.owns(outcome)).collect();
        games.sort_by_key(|outcome| (outcome.season, outcome.number));
        let wagers = games.into_iter().filter_map(|outcome| Self::in_club(club, outcome));
        wagers.filter(|wager| wager.winners_keys.contains(&me)).collect()
    }

    fn in_club(club: &Club, outcome: &Outcome) -> Option<Self> {
        let winner = club.membership().member(outcome.winner()?)?;
        let owes = |key: &Key| outcome.wager_falls_on(*key) && !winner.keys.contains(key);
        let losers = outcome.places.iter().filter(|place| owes(&place.key));
        let named = |key| Some((key, club.membership().member(key)?.name.clone()));
        Some(Self {
            game: outcome.game,
            club: Some(club.id()),
            stake: outcome.wager.as_ref()?.to_string(),
            winner: winner.name.clone(),
            winners_keys: winner.keys.clone(),
            losers: losers.filter_map(|place| named(place.key)).collect(),
        })
    }

    /// As its winner, says whether these players have paid it, or all who lost it if none is named.
    /// It returns their names.
    pub async fn settle(
        &self,
        store: &impl Store,
        by: &[String],
        paid: bool,
    ) -> Result<Vec<String>> {
        let own = identity::stored(store).await?.filter(|it| self.winners_keys.contains(&it.key()));
        let own = own.ok_or_else(|| ClubProblem::NotWinner(self.winner.clone()))?;
        let is = |name: &str, typed: &str| name.to_lowercase() == typed.trim().to_lowercase();
        let mut payers = self.losers.clone();
        if !by.iter().all(|typed| payers.iter().any(|(_, name)| is(name, typed))) {
            let debtors = payers.into_iter().map(|(_, name)| name).collect();
            return Err(ClubProblem::NotDebtor(debtors).into());
        }
        payers.retain(|(_, name)| by.is_empty() || by.iter().any(|typed| is(name, typed)));
        let (payers, names) = payers.into_iter().unzip();
        let folder = self.club.map_or(PAID.to_owned(), records::folder);
        let mut payments = Payments::default();
        for record in records::all(store, &folder, &mut Vec::new()).await {
            if Payments::game_of(&record) == Some(self.game)
                && self.winners_keys.contains(&record.signer())
            {
                payments.add(&record);
            }
        }
        let says = payments.settlement(self.game, payers, paid);
        let record = ClubRecord::sign(&own, self.club.unwrap_or_default(), says);
        records::add(store, &folder, &[record]).await?;
        Ok(names)
    }
}

/// Notes in each of `games` who has paid its wager, by the word of its winner.
pub(crate) async fn note_payments(store: &impl Store, games: &mut [Past], progress: Progress<'_>) {
    if games.iter().all(|past| past.digest.wager.is_none()) {
        return;
    }
    let mut paid: BTreeMap<Hash, Payments> =
        clubs::open_all(store, progress).await.iter().flat_map(Club::payments).collect();
    let outside = records::all(store, PAID, &mut Vec::new()).await;
    let winner_of =
        |digest: &Digest| Some((digest.game, digest.players.get(digest.winner?.index())?.key));
    let winners: BTreeSet<_> = games.iter().filter_map(|past| winner_of(&past.digest)).collect();
    for record in outside {
        if let Some(game) = Payments::game_of(&record)
            && winners.contains(&(game, record.signer()))
        {
            paid.entry(game).or_default().add(&record);
        }
    }
    for past in games {
        let Some(payers) = paid.get(&past.digest.game) else { continue };
        let seats = Seat::each(&past.digest.players);
        past.paid = seats.filter(|(_, it)| payers.has_paid(it.key)).map(|(seat, _)| seat).collect();
    }
}
