//! Who belongs to a club, by its records.
//!
//! Nobody can prove when a record was signed, so no rule here asks. Where one record has to follow
//! another, it says so itself: by a serial, or by listing what it overrules or upholds.

mod admins;
mod keys;
mod powers;
mod rulings;

use std::collections::{BTreeMap, BTreeSet};

use liars_dice_protocol::{Hash, Key, Text, seat_names};

pub use self::admins::Election;
pub(crate) use self::keys::may_be_annulled;
use self::{keys::KnownKeys, powers::Powers, rulings::Rulings};
use crate::{Applicant, Application, ClubRecord, Place, Rank, Statement};

/// The longest chain of members who have each let in the next.
const GENERATIONS: usize = 16;

/// One person, with all their keys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// What they are called, numbered if an earlier member has the same name. It is safe to print.
    pub name: String,
    /// Their keys. The first is the one under which they were admitted.
    pub keys: Vec<Key>,
    /// What they are to the club.
    pub rank: Rank,
    /// Whether they founded it.
    pub founder: bool,
    /// Whether one of their keys is an admin's.
    pub admin: bool,
    /// The first key and the name of each member who has been merged into them.
    pub merged: Vec<(Key, String)>,
    /// Whether their games count. They do not if only a former admitter has spoken for them.
    pub(crate) vouched: bool,
}

/// A club's members, and who among them may do what.
#[derive(Clone, Debug, Default)]
pub struct Membership {
    /// The members, and then each former one whom a mere tie has made part of another. Games that
    /// name such a one stay theirs.
    scorers: Vec<Member>,
    members: usize,
    places: BTreeMap<Key, usize>,
    /// The place of each former member.
    absorbed: BTreeMap<Key, usize>,
    /// Each key that an annulment has parted from a member, with that member's place.
    untied: BTreeSet<(Key, usize)>,
    powers: Powers,
}

impl Membership {
    /// The membership by `records`, which must come in the order of their ids.
    pub(crate) fn of<'a>(
        charter: &'a ClubRecord,
        records: impl Iterator<Item = &'a ClubRecord>,
    ) -> Self {
        let records: Vec<&ClubRecord> = records.filter(|it| it.receipt().is_none()).collect();
        debug_assert!(records.is_sorted_by_key(|record| record.id()));
        Self::under(charter, &records, &admins::admins(charter, &records))
    }

    /// Those who are let in can let others in, so this goes round until nobody more is.
    fn under(charter: &ClubRecord, records: &[&ClubRecord], admins: &BTreeSet<Key>) -> Self {
        let powers = Powers::of(charter.signer(), admins, records);
        let mut membership = Self::grouped(charter, records, powers);
        for _ in 0..GENERATIONS {
            let mut powers = membership.powers.clone();
            let mut has_grown = false;
            for record in records {
                let is_heard = matches!(record.says(), Statement::Approval(_))
                    && !powers.hears(record)
                    && membership.member(record.signer()).is_some();
                has_grown |= is_heard && powers.heard.insert(record.id());
                has_grown |= membership.entitles(record) && powers.entitled.insert(record.id());
            }
            if !has_grown {
                break;
            }
            membership = Self::grouped(charter, records, powers);
        }
        membership
    }

    /// Whether `record` is a merger or an approval that its signer has a member's right to make.
    fn entitles(&self, record: &ClubRecord) -> bool {
        let (id, signer) = (record.id(), record.signer());
        match record.says() {
            Statement::Approval(_) => !self.powers.admits(signer) && self.may_admit(signer),
            &Statement::Merger { kept, other, .. } => {
                let is_upheld =
                    self.powers.upheld.contains(&id) && self.is_third(signer, kept, other);
                !self.powers.annulled.contains(&id)
                    && (is_upheld || self.may_merge(signer, kept, other))
            }
            _ => false,
        }
    }

    fn grouped(charter: &ClubRecord, records: &[&ClubRecord], powers: Powers) -> Self {
        let known = KnownKeys::of(charter, records, &powers);
        let mut groups = BTreeMap::<Option<Key>, Vec<Key>>::new();
        known.keys.keys().for_each(|&key| groups.entry(known.root(key)).or_default().push(key));
        let mut groups: Vec<Vec<Key>> = groups.into_values().collect();
        for keys in &mut groups {
            keys.sort_by_key(|key| {
                let it = &known.keys[key];
                (*key != powers.founder, it.name.is_none(), it.follows, *key)
            });
        }
        let renamed = namings(records, &known);
        // Whoever takes another member's name gets the number.
        groups.sort_by_key(|keys| {
            let (first, is_junior) = (keys[0], known.keys[&keys[0]].is_junior);
            (first != powers.founder, is_junior, renamed.contains_key(&first), first)
        });
        let places = groups.iter().enumerate();
        let places: BTreeMap<Key, usize> =
            places.flat_map(|(at, keys)| keys.iter().map(move |&key| (key, at))).collect();

        let members = groups.len();
        let absorbed = groups.iter().flat_map(|keys| {
            let (merged, known) = (known.merged_with(keys[0]), &known);
            keys.iter().filter(move |key| known.keys[key].name.is_some() && !merged.contains(key))
        });
        let absorbed: BTreeMap<Key, usize> = absorbed.copied().zip(members..).collect();
        let mut apart: Vec<_> = absorbed.iter().collect();
        apart.sort_by_key(|(_, at)| **at);
        groups.extend(apart.into_iter().map(|(&key, _)| vec![key]));

        let name = |key: Key| {
            let stand_in = || Text::name(&key.fingerprint()).expect("a fingerprint is short");
            let name = renamed.get(&key).copied().or(known.keys[&key].name.as_ref());
            name.cloned().unwrap_or_else(stand_in)
        };
        let names = seat_names(&groups.iter().map(|keys| name(keys[0])).collect::<Vec<_>>());
        let member = |(keys, shown): (Vec<Key>, String)| {
            let admin = keys.iter().any(|key| powers.admins.contains(key));
            let rank = match powers.rulings.rank(&keys) {
                _ if admin => Rank::Admitter,
                Some(rank) => rank,
                None if keys.iter().any(|key| known.keys[key].admitted) => Rank::Member,
                None => Rank::Removed,
            };
            let vouched = keys.iter().any(|key| {
                let it = &known.keys[key];
                it.admitted || !it.untied_from.is_empty() || powers.confirmed.contains(key)
            });
            let merged = keys.iter().filter(|&&key| known.mergers.iter().any(|it| it.1 == key));
            let merged = merged.map(|&key| (key, name(key).to_string())).collect();
            let founder = keys[0] == powers.founder;
            Member { name: shown, keys, rank, founder, admin, merged, vouched: vouched || admin }
        };
        let scorers = groups.into_iter().zip(names).map(member).collect();
        let untied = known.keys.iter().flat_map(|(&key, it)| {
            it.untied_from.iter().filter_map(|member| places.get(member)).map(move |&at| (key, at))
        });
        Self { untied: untied.collect(), scorers, members, places, absorbed, powers }
    }

    /// Everyone who is or has been a member, the founder first.
    pub fn members(&self) -> &[Member] {
        &self.scorers[..self.members]
    }

    /// The members, and then each former one who has been tied to another without a merger.
    pub fn scorers(&self) -> &[Member] {
        &self.scorers
    }

    /// The present or former member who has this key.
    pub fn member(&self, key: Key) -> Option<&Member> {
        self.place_of(key).map(|at| &self.scorers[at])
    }

    /// Whose seat this is, as a place among the [`scorers`](Self::scorers).
    ///
    /// It is the member's whom the game names, so no later tie moves it. An admin can take it from
    /// a member who was named by mistake, but not from an admin.
    pub(crate) fn holder(&self, place: &Place) -> Option<usize> {
        let own = self.place_of(place.key)?;
        let Some((key, named)) = place.member.and_then(|key| Some((key, self.place_of(key)?)))
        else {
            return Some(own);
        };
        Some(match self.absorbed.get(&key) {
            Some(&former) if named == own => former,
            _ if self.scorers[named].admin && self.untied.contains(&(place.key, named)) => named,
            _ => own,
        })
    }

    /// The same, if they played and their games count.
    pub(crate) fn scorer(&self, place: &Place) -> Option<usize> {
        self.holder(place).filter(|&at| place.played && self.scorers[at].vouched)
    }

    /// A key's place among the [`members`](Self::members).
    pub(crate) fn place_of(&self, key: Key) -> Option<usize> {
        self.places.get(&key).copied()
    }

    /// The member with this name, in any letter case.
    pub fn called(&self, name: &str) -> Option<&Member> {
        let name = name.trim().to_lowercase();
        self.members().iter().find(|member| member.name.to_lowercase() == name)
    }

    /// The member with this name, or else the one with this fingerprint.
    pub fn find(&self, typed: &str) -> Option<&Member> {
        self.called(typed).or_else(|| self.member(self.find_key(typed)?))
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

    /// Whether an admin has removed the member with this key. Any other key may apply.
    pub fn is_removed(&self, key: Key) -> bool {
        let is_ruled = |member: &Member| self.powers.rulings.rank(&member.keys).is_some();
        !self.may_sit(key) && self.member(key).is_some_and(is_ruled)
    }

    /// Whether every member may admit others.
    pub fn is_door_open(&self) -> bool {
        self.powers.is_door_open()
    }

    /// Whether this key may admit others, and approve their ties.
    pub fn may_admit(&self, key: Key) -> bool {
        self.may_sit(key) && (self.is_door_open() || self.powers.admits(key))
    }

    /// Whether this key may approve `application`. A member always may, of their own new key.
    pub fn may_approve(&self, key: Key, application: &Application) -> bool {
        let is_own = matches!(application.who, Applicant::Member(it) if self.same_member(key, it));
        !self.same_member(key, application.key)
            && (is_own && self.may_sit(key) || self.may_admit(key))
    }

    /// Whether this key may merge the members who have these two. It takes a third person's word,
    /// or anyone could play under many names and keep the best. That is an admin's, unless one of
    /// the two is an admin.
    pub fn may_merge(&self, key: Key, one: Key, other: Key) -> bool {
        let is_admin = |key| self.member(key).is_some_and(|member| member.admin);
        self.is_third(key, one, other)
            && (self.is_admin(key) || self.may_sit(key) && (is_admin(one) || is_admin(other)))
    }

    fn is_third(&self, key: Key, one: Key, other: Key) -> bool {
        [one, other].into_iter().all(|it| self.member(it).is_some() && !self.same_member(key, it))
    }

    /// The founder's own key.
    pub fn founder(&self) -> Key {
        self.powers.founder
    }

    /// Whether this key can make rulings and start seasons.
    pub fn is_admin(&self, key: Key) -> bool {
        self.powers.admins.contains(&key)
    }

    pub(crate) fn admins(&self) -> &BTreeSet<Key> {
        &self.powers.admins
    }

    pub(crate) fn rulings(&self) -> &Rulings {
        &self.powers.rulings
    }

    /// The ids that a new record about the door must name.
    pub(crate) fn doors(&self) -> impl Iterator<Item = Hash> {
        self.powers.doors.iter().map(|&(id, _)| id)
    }

    /// Whether these are keys of one member.
    pub fn same_member(&self, one: Key, other: Key) -> bool {
        self.place_of(one).is_some_and(|at| self.place_of(other) == Some(at))
    }

    /// Whether `record` is by someone who has ever had the right to make it, and so is worth holding.
    pub(crate) fn may_hold(&self, record: &ClubRecord) -> bool {
        let signer = record.signer();
        match record.says() {
            Statement::Charter { .. } => false,
            Statement::Ruling { .. }
            | Statement::NumberedRuling { .. }
            | Statement::Closing { .. }
            | Statement::Season { .. }
            | Statement::Door { .. }
            | Statement::Annulment { .. } => self.is_admin(signer),
            Statement::Admission { .. } => self.powers.once_admitted(signer),
            says @ (Statement::Tie(_) | Statement::Approval(_)) => {
                self.member(signer).is_some()
                    && says.tie().is_none_or(|(_, member)| self.member(member).is_some())
            }
            Statement::Payment { .. }
            | Statement::Settlement { .. }
            | Statement::Naming { .. }
            | Statement::Merger { .. }
            | Statement::Appointment { .. }
            | Statement::Receipt(_)
            | Statement::WitnessReceipt { .. } => self.member(signer).is_some(),
        }
    }

    /// Whether `record` lets a key in, or merges two members, on the authority of its signer.
    pub(crate) fn rests_on_its_signer(&self, record: &ClubRecord) -> bool {
        self.powers.entitled.contains(&record.id())
            || record.says().entrant().is_some() && self.powers.admits(record.signer())
    }

    pub(crate) fn is_annulled(&self, record: &ClubRecord) -> bool {
        self.powers.annulled.contains(&record.id())
    }
}

/// The name that each key's own member has last given it.
fn namings<'a>(records: &[&'a ClubRecord], known: &KnownKeys) -> BTreeMap<Key, &'a Text> {
    let naming = |record: &&'a ClubRecord| match record.says() {
        Statement::Naming { serial, key, name }
            if known.root(record.signer()) == known.root(*key) =>
        {
            Some((*serial, *key, name))
        }
        _ => None,
    };
    let mut namings: Vec<_> = records.iter().filter_map(naming).collect();
    namings.sort_by_key(|&(serial, ..)| serial);
    namings.into_iter().map(|(_, key, name)| (key, name)).collect()
}
