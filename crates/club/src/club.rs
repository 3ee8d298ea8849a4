//! Everything that one member holds of a club.

use std::collections::{BTreeMap, BTreeSet};

use liars_dice_protocol::{ClubTerm, Hash, Key, Text};

use crate::{ClubRecord, Membership, Outcome, Payments, Statement, rivals::Attested};

/// The most records, and the most ties and approvals among them, that are taken from any member
/// but an admin.
const RECORDS_EACH: usize = 4096;
const TIES_EACH: usize = 64;

/// The most records in a club, beside the admins' own. Receipts have allowances of the same size
/// to themselves, so that years of them never crowd out an admission.
const MAX_RECORDS: usize = 16_384;

/// The most records that are read from one file or one peer, the admins' included.
pub(crate) const MAX_OFFERED: usize = 4 * MAX_RECORDS;

/// The most games that are taken from others.
pub(crate) const MAX_GAMES: usize = 50_000;

/// A club's records, and the outcome of each of its games.
#[derive(Clone, Debug)]
pub struct Club {
    id: Hash,
    name: Text,
    records: BTreeMap<Hash, ClubRecord>,
    membership: Membership,
    season: u16,
    /// Each game by its logs alone.
    games: BTreeMap<Hash, Outcome>,
    attested: BTreeMap<Hash, Attested>,
    /// The games that the records make other than their logs do.
    settled: BTreeMap<Hash, Outcome>,
}

impl Club {
    /// The club `id` by records that are already held, if its charter is among them.
    pub fn new(id: Hash, mut records: Vec<ClubRecord>) -> Option<Self> {
        let charter = records.swap_remove(records.iter().position(|record| record.id() == id)?);
        let Statement::Charter { name, .. } = charter.says().clone() else { return None };
        let membership = Membership::of(&charter, std::iter::empty());
        let mut club = Self {
            id,
            name,
            records: [(id, charter)].into(),
            membership,
            season: 1,
            games: BTreeMap::new(),
            attested: BTreeMap::new(),
            settled: BTreeMap::new(),
        };
        club.take(records, false);
        Some(club)
    }

    /// Takes those of some verified records that are new, are by someone entitled to make them,
    /// and are within the limits. It returns them, to be stored.
    pub fn add_records(&mut self, records: Vec<ClubRecord>) -> Vec<ClubRecord> {
        let admins = self.membership.admins().clone();
        let taken = self.take(records, true);
        // An election can lapse, and then so do the seasons and closings of whoever had won it.
        if !admins.is_subset(self.membership.admins())
            && let Some(mut afresh) = Self::new(self.id, self.records().cloned().collect())
        {
            std::mem::take(&mut self.games).into_values().for_each(|it| afresh.set_outcome(it));
            *self = afresh;
        }
        taken
    }

    fn take(&mut self, mut offered: Vec<ClubRecord>, limited: bool) -> Vec<ClubRecord> {
        offered.retain(|record| record.club() == self.id);
        offered.sort_by_key(ClubRecord::id);
        offered.dedup_by_key(|record| record.id());
        offered.retain(|record| !self.records.contains_key(&record.id()));
        let mut taken = Vec::new();
        // Each pass may make members whose own records the next pass can take.
        loop {
            let mut quotas = [false, true].map(|receipts| Quotas::of(self, receipts));
            let fits = |record: &mut ClubRecord| {
                let quotas = &mut quotas[usize::from(record.receipt().is_some())];
                self.membership.may_hold(record)
                    && (!limited || quotas.spend(&self.membership, record))
            };
            let fresh: Vec<ClubRecord> = offered.extract_if(.., fits).collect();
            if fresh.is_empty() {
                return taken;
            }
            for record in fresh {
                self.note(&record);
                self.records.insert(record.id(), record.clone());
                taken.push(record);
            }
            self.membership = Membership::of(&self.records[&self.id], self.records.values());
        }
    }

    /// Takes in what a record says of seasons and games.
    fn note(&mut self, record: &ClubRecord) {
        if let Some((receipt, signer)) = record.receipt() {
            self.attested.entry(receipt.game).or_default().add_receipt(signer, receipt);
            self.settle(receipt.game);
        } else if let Statement::Closing { results } = record.says() {
            for kept in results {
                self.attested.entry(kept.game).or_default().kept.push(kept.clone());
                self.settle(kept.game);
            }
        } else if let Statement::Season { number } = record.says() {
            self.season = self.season.max(*number);
        }
    }

    /// Notes what a game's logs come to, in place of anything earlier.
    pub fn set_outcome(&mut self, outcome: Outcome) {
        let game = outcome.game;
        self.games.insert(game, outcome);
        self.settle(game);
    }

    fn settle(&mut self, game: Hash) {
        let Some(logs) = self.games.get(&game) else { return };
        match self.attested.get(&game).unwrap_or(&Attested::default()).settle(logs) {
            Some(settled) => self.settled.insert(game, settled),
            None => self.settled.remove(&game),
        };
    }

    /// Whether a game is the club's: it has begun in a season that exists, every seat is a
    /// member's, two or more members played, and not all of them have been removed.
    pub fn owns(&self, outcome: &Outcome) -> bool {
        let played = outcome.places.iter().filter(|place| self.membership.scorer(place).is_some());
        let members: BTreeSet<_> = played.clone().map(|it| self.membership.scorer(it)).collect();
        outcome.club == self.id
            && outcome.season <= self.season
            && outcome.has_begun()
            && outcome.places.iter().all(|place| self.membership.member(place.key).is_some())
            && members.len() >= 2
            && played.clone().any(|place| self.membership.may_sit(place.key))
    }

    /// Whether a game that someone else offers is the club's, and there is room for it.
    pub fn wants(&self, outcome: &Outcome) -> bool {
        self.owns(outcome) && (self.games.len() < MAX_GAMES || self.game(outcome.game).is_some())
    }

    /// The hash of its charter.
    pub fn id(&self) -> Hash {
        self.id
    }

    /// What it is called.
    pub fn name(&self) -> &Text {
        &self.name
    }

    /// Its members.
    pub fn membership(&self) -> &Membership {
        &self.membership
    }

    /// The latest season.
    pub fn season(&self) -> u16 {
        self.season
    }

    /// The term by which a game counts for that season.
    pub fn term(&self) -> ClubTerm {
        ClubTerm::new(self.id, self.name.clone(), self.season)
    }

    /// The secret from which its link is made. Its id is in every log, so that would not do.
    pub fn secret(&self) -> Hash {
        liars_dice_protocol::wire::hash("club-link", self.charter().says())
    }

    pub(crate) fn charter(&self) -> &ClubRecord {
        &self.records[&self.id]
    }

    /// Every record, in the order of their ids.
    pub fn records(&self) -> impl ExactSizeIterator<Item = &ClubRecord> + Clone {
        self.records.values()
    }

    /// Every game that is held, as it stands by its logs and the records, in the order of their ids.
    /// The club need not [own](Self::owns) them.
    pub fn games(&self) -> impl ExactSizeIterator<Item = &Outcome> + Clone {
        self.games.values().map(|logs| self.settled.get(&logs.game).unwrap_or(logs))
    }

    /// One of them.
    pub fn game(&self, game: Hash) -> Option<&Outcome> {
        self.settled.get(&game).or(self.games.get(&game))
    }

    /// The same by its logs alone, which is what members store and compare.
    pub fn game_by_logs(&self, game: Hash) -> Option<&Outcome> {
        self.games.get(&game)
    }

    /// Whether a closing has named this game's result.
    pub(crate) fn is_closed(&self, game: Hash) -> bool {
        self.attested.get(&game).is_some_and(|it| !it.kept.is_empty())
    }

    /// How many games of a season are held, and how many more their numbers show to have been played.
    pub fn games_in(&self, season: u16) -> (usize, usize) {
        let games = self.games().filter(|game| game.season == season && self.owns(game));
        let numbers: Vec<u32> = games.map(|game| game.number.unwrap_or(0)).collect();
        let highest = numbers.iter().max().map_or(0, |&number| number as usize);
        (numbers.len(), highest.saturating_sub(numbers.len()))
    }

    /// Whether the member with this key has had a seat in any game that is held.
    pub fn has_played(&self, key: Key) -> bool {
        let mut places = self.games().flat_map(|game| &game.places);
        places.any(|place| self.membership.same_member(place.key, key))
    }

    /// For each game with a wager, what its winner has said of its payment.
    pub fn payments(&self) -> BTreeMap<Hash, Payments> {
        let mut payments = BTreeMap::<Hash, Payments>::new();
        for record in self.records() {
            if let Some(game) = Payments::game_of(record)
                && let Some(winner) = self.game(game).and_then(Outcome::winner)
                && self.membership.same_member(winner, record.signer())
            {
                payments.entry(game).or_default().add(record);
            }
        }
        payments
    }
}

/// How much of their allowance each member has used.
struct Quotas {
    all: usize,
    /// Records and ties, by a member's place in the membership. Keys whose games do not count share
    /// one allowance.
    members: BTreeMap<Option<usize>, (usize, usize)>,
}

impl Quotas {
    /// The use of the allowance for `receipts`, or else of the one for all other records.
    fn of(club: &Club, receipts: bool) -> Self {
        let mut quotas = Self { all: 0, members: BTreeMap::new() };
        for record in club.records().filter(|it| it.receipt().is_some() == receipts) {
            quotas.spend(&club.membership, record);
        }
        quotas
    }

    /// Counts `record`, if there is room for it.
    fn spend(&mut self, membership: &Membership, record: &ClubRecord) -> bool {
        if membership.is_admin(record.signer()) {
            return true;
        }
        let is_tie = matches!(record.says(), Statement::Tie(_) | Statement::Approval(_));
        let place = membership.place_of(record.signer());
        let place = place.filter(|&at| membership.members()[at].vouched);
        let (records, ties) = self.members.entry(place).or_default();
        let fits =
            self.all < MAX_RECORDS && *records < RECORDS_EACH && !(is_tie && *ties >= TIES_EACH);
        if fits {
            self.all += 1;
            *records += 1;
            *ties += usize::from(is_tie);
        }
        fits
    }
}
