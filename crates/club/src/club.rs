//! Everything that one member holds of a club.

use std::collections::{BTreeMap, BTreeSet};

use liars_dice_protocol::{ClubTerm, Hash, Key, Text};

use crate::{Member, Outcome, Rank, Record, Roll, Statement, roll::may_be_annulled};

/// The most records, and the most ties among them, that are taken from any member but the founder.
const RECORDS_EACH: usize = 4096;
const TIES_EACH: usize = 64;

/// The most records in a club, beside the founder's own.
pub(crate) const MAX_RECORDS: usize = 16_384;

/// The most games that are taken from others.
pub(crate) const MAX_GAMES: usize = 50_000;

/// A club's records, and the outcome of each of its games.
#[derive(Clone, Debug)]
pub struct Club {
    id: Hash,
    name: Text,
    records: BTreeMap<Hash, Record>,
    roll: Roll,
    season: u16,
    games: BTreeMap<Hash, Outcome>,
}

impl Club {
    /// The club `id` by records that are already held, if its charter is among them.
    pub fn new(id: Hash, mut records: Vec<Record>) -> Option<Self> {
        let charter = records.swap_remove(records.iter().position(|record| record.id() == id)?);
        let Statement::Charter { name, .. } = charter.says().clone() else { return None };
        let roll = Roll::of(&charter, std::iter::empty());
        let (held, games) = ([(id, charter)].into(), BTreeMap::new());
        let mut club = Self { id, name, records: held, roll, season: 1, games };
        club.take(records, false);
        Some(club)
    }

    /// Takes those of some verified records that are new, are by someone entitled to make them,
    /// and are within the limits. It returns them, to be stored.
    pub fn add_records(&mut self, records: Vec<Record>) -> Vec<Record> {
        self.take(records, true)
    }

    fn take(&mut self, mut offered: Vec<Record>, limited: bool) -> Vec<Record> {
        offered.retain(|record| record.club() == self.id);
        offered.sort_by_key(Record::id);
        offered.dedup_by_key(|record| record.id());
        offered.retain(|record| !self.records.contains_key(&record.id()));
        let mut taken = Vec::new();
        // Each pass may make members whose own records the next pass can take.
        loop {
            let mut quotas = Quotas::of(self);
            let fits = |record: &mut Record| {
                self.roll.may_hold(record) && (!limited || quotas.spend(&self.roll, record))
            };
            let fresh: Vec<Record> = offered.extract_if(.., fits).collect();
            if fresh.is_empty() {
                return taken;
            }
            for record in fresh {
                if let Statement::Season { number } = record.says() {
                    self.season = self.season.max(*number);
                }
                self.records.insert(record.id(), record.clone());
                taken.push(record);
            }
            self.roll = Roll::of(&self.records[&self.id], self.records.values());
        }
    }

    /// Notes a game's outcome, in place of any earlier one.
    pub fn set_outcome(&mut self, outcome: Outcome) {
        self.games.insert(outcome.game, outcome);
    }

    /// Whether a game is the club's: it has begun in a season that exists, every seat is a
    /// member's, two or more members played, and not all of them have been removed.
    pub fn owns(&self, outcome: &Outcome) -> bool {
        let played = outcome.places.iter().filter(|place| self.roll.scorer(place).is_some());
        let members: BTreeSet<_> = played.clone().map(|it| self.roll.place_of(it.key)).collect();
        outcome.club == self.id
            && outcome.season <= self.season
            && outcome.has_begun()
            && outcome.places.iter().all(|place| self.roll.member(place.key).is_some())
            && members.len() >= 2
            && played.clone().any(|place| self.roll.may_sit(place.key))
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
    pub fn roll(&self) -> &Roll {
        &self.roll
    }

    /// The latest season.
    pub fn season(&self) -> u16 {
        self.season
    }

    /// The term by which a game counts for that season.
    pub fn term(&self) -> ClubTerm {
        ClubTerm::new(self.id, self.name.clone(), self.season)
    }

    /// Every record, in the order of their ids.
    pub fn records(&self) -> impl ExactSizeIterator<Item = &Record> + Clone {
        self.records.values()
    }

    /// Every game that is held, in the order of their ids. The club need not [own](Self::owns) them.
    pub fn games(&self) -> impl ExactSizeIterator<Item = &Outcome> + Clone {
        self.games.values()
    }

    /// One of them.
    pub fn game(&self, game: Hash) -> Option<&Outcome> {
        self.games.get(&game)
    }

    /// What the founder must sign to give `member` this rank.
    pub fn ruling(&self, member: &Member, rank: Rank) -> Statement {
        let serial = self.next_serial(&[self.roll.founder()]);
        let theirs = self.records().filter(|record| member.keys.contains(&record.signer()));
        let upheld = theirs.filter(|record| self.roll.rests_on_its_signer(record)).map(Record::id);
        Statement::Ruling { serial, keys: member.keys.clone(), rank, upheld: upheld.collect() }
    }

    /// What the founder must sign to part `key` from whomever it is tied to, if that can be done.
    pub fn annulment(&self, key: Key) -> Option<Statement> {
        let asked =
            |it: &&Record| matches!(it.says(), Statement::Tie(request) if request.key == key);
        let ties: Vec<Hash> =
            self.records().filter(asked).filter(|it| may_be_annulled(it)).map(Record::id).collect();
        (!ties.is_empty()).then_some(Statement::Annulment { ties })
    }

    /// What `member` must sign to take this name.
    pub fn naming(&self, member: &Member, name: Text) -> Statement {
        Statement::Naming { serial: self.next_serial(&member.keys), key: member.keys[0], name }
    }

    fn next_serial(&self, signers: &[Key]) -> u32 {
        let serial_of = |record: &Record| match record.says() {
            Statement::Ruling { serial, .. } | Statement::Naming { serial, .. } => Some(*serial),
            _ => None,
        };
        let theirs = self.records().filter(|record| signers.contains(&record.signer()));
        theirs.filter_map(serial_of).max().unwrap_or(0).saturating_add(1)
    }

    /// Whether the member with this key has had a seat in any game that is held.
    pub fn has_played(&self, key: Key) -> bool {
        let mut places = self.games().flat_map(|game| &game.places);
        places.any(|place| self.roll.same_member(place.key, key))
    }

    /// For each game with a wager, the keys of those whom its winner has marked as having paid.
    pub fn payments(&self) -> BTreeMap<Hash, BTreeSet<Key>> {
        let mut paid = BTreeMap::<Hash, BTreeSet<Key>>::new();
        for record in self.records() {
            if let Statement::Payment { game, payers } = record.says()
                && let Some(winner) = self.game(*game).and_then(Outcome::winner)
                && self.roll.same_member(winner, record.signer())
            {
                paid.entry(*game).or_default().extend(payers);
            }
        }
        paid
    }
}

/// How much of their allowance each member has used.
struct Quotas {
    all: usize,
    /// Records and ties, by a member's place in the roll.
    members: BTreeMap<Option<usize>, (usize, usize)>,
}

impl Quotas {
    fn of(club: &Club) -> Self {
        let mut quotas = Self { all: 0, members: BTreeMap::new() };
        for record in club.records() {
            quotas.spend(&club.roll, record);
        }
        quotas
    }

    /// Counts `record`, if there is room for it.
    fn spend(&mut self, roll: &Roll, record: &Record) -> bool {
        if record.signer() == roll.founder() {
            return true;
        }
        let is_tie = matches!(record.says(), Statement::Tie(_));
        let (records, ties) = self.members.entry(roll.place_of(record.signer())).or_default();
        let fits =
            self.all < MAX_RECORDS && *records < RECORDS_EACH && !(is_tie && *ties >= TIES_EACH);
        if fits {
            (self.all, *records, *ties) = (self.all + 1, *records + 1, *ties + usize::from(is_tie));
        }
        fits
    }
}
