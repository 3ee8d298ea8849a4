//! Who belongs to a club, by its records.
//!
//! Nobody can prove when a record was signed, so no rule here asks. Where one record has to follow
//! another, it says so itself: by its serial, or by listing what it upholds.

use std::collections::{BTreeMap, BTreeSet};

use liars_dice_protocol::{Hash, Key, Text, seat_names};

use crate::{Place, Rank, Record, Statement};

/// One person, with all their keys.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// What they are called, numbered if an earlier member has the same name. It is safe to print.
    pub name: String,
    /// Their keys. The first is the one under which they were admitted.
    pub keys: Vec<Key>,
    /// What they are to the club.
    pub rank: Rank,
    /// Whether they founded it.
    pub founder: bool,
    /// Whether their games count. They do not if only a former admitter has spoken for them.
    pub(crate) vouched: bool,
}

/// A club's members, and who among them may do what.
#[derive(Clone, Debug, Default)]
pub struct Roll {
    members: Vec<Member>,
    places: BTreeMap<Key, usize>,
    powers: Powers,
}

/// Which keys may admit. The power is a key's and not a member's, so that no tie can pass it on.
#[derive(Clone, Debug, Default)]
struct Powers {
    founder: Key,
    /// The latest ruling on each key: its serial, its id and the rank.
    rulings: BTreeMap<Key, (u32, Hash, Rank)>,
    once_admitters: BTreeSet<Key>,
    /// The keys that some ruling has made members.
    confirmed: BTreeSet<Key>,
    upheld: BTreeSet<Hash>,
    annulled: BTreeSet<Hash>,
}

impl Powers {
    fn of<'a>(founder: Key, records: impl Iterator<Item = &'a Record>) -> Self {
        let mut powers = Self { founder, once_admitters: [founder].into(), ..Self::default() };
        for record in records.filter(|record| record.signer() == founder) {
            if let Statement::Annulment { ties } = record.says() {
                powers.annulled.extend(ties);
            }
            let Statement::Ruling { serial, keys, rank, upheld } = record.says() else { continue };
            powers.confirmed.extend(keys.iter().filter(|_| *rank != Rank::Removed));
            powers.upheld.extend(upheld);
            powers.once_admitters.extend(keys.iter().filter(|_| *rank == Rank::Admitter));
            for &key in keys {
                let ruling = (*serial, record.id(), *rank);
                let latest = powers.rulings.entry(key).or_insert(ruling);
                if (ruling.0, ruling.1) > (latest.0, latest.1) {
                    *latest = ruling;
                }
            }
        }
        powers
    }

    fn admits(&self, key: Key) -> bool {
        key == self.founder || self.rulings.get(&key).is_some_and(|it| it.2 == Rank::Admitter)
    }

    /// Whether an admission or a tie has the authority of someone who may admit.
    fn backs(&self, record: &Record) -> bool {
        self.admits(record.signer()) || self.upheld.contains(&record.id())
    }
}

/// What is known of one key before the keys are grouped into members.
struct KnownKey {
    name: Option<Text>,
    /// Whether an admission that stands names it.
    admitted: bool,
    /// Whether a tie that was in order has been annulled.
    untied: bool,
    /// Whether it has asked to be tied to another.
    follows: bool,
    /// Another key of the same member, nearer to the one that stands for them all.
    parent: Key,
}

#[derive(Default)]
struct KnownKeys(BTreeMap<Key, KnownKey>);

impl KnownKeys {
    fn entry(&mut self, key: Key) -> &mut KnownKey {
        let alone =
            KnownKey { name: None, admitted: false, untied: false, follows: false, parent: key };
        self.0.entry(key).or_insert(alone)
    }

    fn root(&self, mut key: Key) -> Option<Key> {
        loop {
            let parent = self.0.get(&key)?.parent;
            if std::mem::replace(&mut key, parent) == parent {
                return Some(key);
            }
        }
    }

    fn admit(&mut self, key: Key, name: &Text, stands: bool) {
        let known = self.entry(key);
        if known.name.is_none() || stands && !known.admitted {
            known.name = Some(name.clone());
        }
        known.admitted |= stands;
    }

    /// Applies every tie that can be. One may rest on another, so it goes round until none can.
    fn tie(&mut self, mut ties: Vec<&Record>, powers: &Powers) {
        let mut left = usize::MAX;
        while std::mem::replace(&mut left, ties.len()) > ties.len() {
            ties.retain(|record| {
                let Statement::Tie(request) = record.says() else { return false };
                let Some(member) = self.root(request.member) else { return true };
                if !powers.backs(record) && self.root(record.signer()) != Some(member) {
                    // The key stays known, so that its games still count for the others in them.
                    if powers.once_admitters.contains(&record.signer()) {
                        self.entry(request.key);
                    }
                    return true;
                }
                if powers.annulled.contains(&record.id()) && may_be_annulled(record) {
                    self.entry(request.key).untied = true;
                    return false;
                }
                self.entry(request.key).follows = true;
                let asker = self.root(request.key).unwrap_or(request.key);
                self.entry(asker).parent = member;
                false
            });
        }
    }
}

/// A tie that the very member whom it names has approved is final. Otherwise a founder could shed
/// the losses of their own phone.
pub(crate) fn may_be_annulled(record: &Record) -> bool {
    matches!(record.says(), Statement::Tie(request) if request.member != record.signer())
}

impl Roll {
    /// The roll by `records`, which must come in the order of their ids.
    pub(crate) fn of<'a>(
        charter: &'a Record,
        records: impl Iterator<Item = &'a Record> + Clone,
    ) -> Self {
        let powers = Powers::of(charter.signer(), records.clone());
        let (mut known, mut ties, mut namings) = (KnownKeys::default(), Vec::new(), Vec::new());
        for record in std::iter::once(charter).chain(records) {
            match record.says() {
                Statement::Charter { founder, .. } => known.admit(powers.founder, founder, true),
                Statement::Admission { key, name } => known.admit(*key, name, powers.backs(record)),
                Statement::Tie(_) => ties.push(record),
                Statement::Naming { serial, key, name } => {
                    namings.push((*serial, record.signer(), *key, name))
                }
                _ => {}
            }
        }
        known.tie(ties, &powers);

        let mut groups = BTreeMap::<Option<Key>, Vec<Key>>::new();
        known.0.keys().for_each(|&key| groups.entry(known.root(key)).or_default().push(key));
        let seniority = |key: &Key| {
            let KnownKey { follows, name, .. } = &known.0[key];
            (*key != powers.founder, name.is_none(), *follows, *key)
        };
        let mut groups: Vec<Vec<Key>> = groups.into_values().collect();
        groups.iter_mut().for_each(|keys| keys.sort_by_key(seniority));
        namings.retain(|&(_, signer, key, _)| known.root(signer) == known.root(key));
        namings.sort_by_key(|&(serial, ..)| serial);
        let renamed: BTreeMap<Key, &Text> = namings.into_iter().map(|it| (it.2, it.3)).collect();
        // Whoever changes their name to another member's gets the number.
        groups.sort_by_key(|keys| {
            (keys[0] != powers.founder, renamed.contains_key(&keys[0]), keys[0])
        });

        let name = |keys: &Vec<Key>| {
            let stand_in = || Text::name(&keys[0].fingerprint()).expect("a fingerprint is short");
            let name = renamed.get(&keys[0]).copied().or(known.0[&keys[0]].name.as_ref());
            name.cloned().unwrap_or_else(stand_in)
        };
        let names = seat_names(&groups.iter().map(name).collect::<Vec<_>>());
        let member = |(keys, name): (Vec<Key>, String)| {
            let founder = keys[0] == powers.founder;
            let rulings = keys.iter().filter_map(|key| powers.rulings.get(key));
            let rank = match rulings.max_by_key(|&&(serial, id, _)| (serial, id)) {
                _ if founder => Rank::Admitter,
                Some(&(_, _, rank)) => rank,
                None if keys.iter().any(|key| known.0[key].admitted) => Rank::Member,
                None => Rank::Removed,
            };
            let vouched = keys.iter().any(|key| {
                known.0[key].admitted || known.0[key].untied || powers.confirmed.contains(key)
            });
            Member { name, keys, rank, founder, vouched }
        };
        let members: Vec<Member> = groups.into_iter().zip(names).map(member).collect();
        let places = members.iter().enumerate();
        let places = places.flat_map(|(at, member)| member.keys.iter().map(move |&key| (key, at)));
        Self { places: places.collect(), members, powers }
    }

    /// Everyone who is or has been a member, the founder first.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The present or former member who has this key.
    pub fn member(&self, key: Key) -> Option<&Member> {
        self.place_of(key).map(|at| &self.members[at])
    }

    /// The place among the [`members`](Self::members) of someone who played, if their games count.
    pub(crate) fn scorer(&self, place: &Place) -> Option<usize> {
        self.place_of(place.key).filter(|&at| place.played && self.members[at].vouched)
    }

    /// A key's place among the [`members`](Self::members).
    pub(crate) fn place_of(&self, key: Key) -> Option<usize> {
        self.places.get(&key).copied()
    }

    /// The member with this name, in any letter case, or else the one with this fingerprint.
    pub fn find(&self, typed: &str) -> Option<&Member> {
        let name = typed.trim().to_lowercase();
        let named = self.members.iter().find(|member| member.name.to_lowercase() == name);
        named.or_else(|| self.member(self.find_key(typed)?))
    }

    /// The one key with this fingerprint, or with at least its first eight digits.
    pub fn find_key(&self, typed: &str) -> Option<Key> {
        let digits = typed.trim().to_lowercase().replace('-', "");
        let mut keys = self.places.keys().filter(|key| key.to_string().starts_with(&digits));
        keys.next().copied().filter(|_| digits.len() >= 8 && keys.next().is_none())
    }

    /// Whether this key may sit at the club's tables.
    pub fn may_sit(&self, key: Key) -> bool {
        self.member(key).is_some_and(|member| member.rank != Rank::Removed)
    }

    /// Whether this key may admit others, and approve any tie.
    pub fn may_admit(&self, key: Key) -> bool {
        self.powers.admits(key) && self.may_sit(key)
    }

    /// The founder's own key, which alone can make rulings and start seasons.
    pub fn founder(&self) -> Key {
        self.powers.founder
    }

    /// Whether these are keys of one member.
    pub fn same_member(&self, one: Key, other: Key) -> bool {
        self.place_of(one).is_some_and(|at| self.place_of(other) == Some(at))
    }

    /// Whether `record` is by someone who has ever had the right to make it, and so is worth holding.
    pub(crate) fn may_hold(&self, record: &Record) -> bool {
        let signer = record.signer();
        match record.says() {
            Statement::Charter { .. } => false,
            Statement::Ruling { .. } | Statement::Season { .. } | Statement::Annulment { .. } => {
                signer == self.founder()
            }
            Statement::Admission { .. } => self.powers.once_admitters.contains(&signer),
            Statement::Tie(request) => {
                self.member(signer).is_some() && self.member(request.member).is_some()
            }
            Statement::Payment { .. } | Statement::Naming { .. } => self.member(signer).is_some(),
        }
    }

    /// Whether `record` is an admission or a tie that stands on the authority of its signer.
    pub(crate) fn rests_on_its_signer(&self, record: &Record) -> bool {
        matches!(record.says(), Statement::Admission { .. } | Statement::Tie(_))
            && self.powers.admits(record.signer())
    }
}
