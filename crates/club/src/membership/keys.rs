//! Grouping the keys that a club knows into people.

use std::collections::{BTreeMap, BTreeSet};

use liars_dice_protocol::{Key, Text};

use super::powers::Powers;
use crate::{ClubRecord, Statement};

/// What is known of one key.
#[derive(Default)]
pub(super) struct KnownKey {
    pub name: Option<Text>,
    /// Whether an admission that stands names it.
    pub admitted: bool,
    /// Whether no admin has signed for the approval that admitted it.
    pub is_junior: bool,
    /// A key of each member from whom an annulment has parted it.
    pub untied_from: Vec<Key>,
    /// Whether it has been tied to another, or merged into one.
    pub follows: bool,
    /// Another key of the same member, nearer to the one that stands for them all.
    parent: Option<Key>,
}

#[derive(Default)]
pub(super) struct KnownKeys {
    pub keys: BTreeMap<Key, KnownKey>,
    /// The two keys of each merger that holds, the kept one first.
    pub mergers: Vec<(Key, Key)>,
}

impl KnownKeys {
    pub fn of(charter: &ClubRecord, records: &[&ClubRecord], powers: &Powers) -> Self {
        let mut known = Self::default();
        if let Statement::Charter { founder, .. } = charter.says() {
            known.admit(powers.founder, founder, true, false);
        }
        let mut ties = Vec::new();
        for &record in records {
            let says = record.says();
            if let Some((key, name)) = says.admission().filter(|_| powers.hears(record)) {
                let is_junior = matches!(says, Statement::Approval(_))
                    && !powers.admins.contains(&record.signer());
                known.admit(key, name, powers.backs(record), is_junior);
            }
            ties.extend(says.tie().map(|tie| (record, tie)));
        }
        known.tie(ties, powers);
        for record in records {
            if let &Statement::Merger { kept, other, .. } = record.says()
                && powers.entitled.contains(&record.id())
            {
                known.join(other, kept);
                known.mergers.push((kept, other));
            }
        }
        known
    }

    pub fn root(&self, mut key: Key) -> Option<Key> {
        while let Some(parent) = self.keys.get(&key)?.parent {
            key = parent;
        }
        Some(key)
    }

    /// `key`, and all that mergers alone connect it with.
    pub fn merged_with(&self, key: Key) -> BTreeSet<Key> {
        let (mut found, mut left) = (BTreeSet::from([key]), vec![key]);
        while let Some(key) = left.pop() {
            let pairs = self.mergers.iter().filter(|pair| pair.0 == key || pair.1 == key);
            left.extend(pairs.flat_map(|pair| [pair.0, pair.1]).filter(|&it| found.insert(it)));
        }
        found
    }

    fn admit(&mut self, key: Key, name: &Text, stands: bool, is_junior: bool) {
        let known = self.keys.entry(key).or_default();
        known.is_junior = is_junior && (known.is_junior || known.name.is_none());
        if known.name.is_none() || stands && !known.admitted {
            known.name = Some(name.clone());
        }
        known.admitted |= stands;
    }

    fn join(&mut self, key: Key, member: Key) {
        self.keys.entry(key).or_default().follows = true;
        if let Some((own, theirs)) = self.root(key).zip(self.root(member)).filter(|it| it.0 != it.1)
        {
            self.keys.entry(own).or_default().parent = Some(theirs);
        }
    }

    /// Applies every tie that can be. One may rest on another, so it goes round until none can.
    fn tie(&mut self, mut ties: Vec<(&ClubRecord, (Key, Key))>, powers: &Powers) {
        let mut left = usize::MAX;
        while std::mem::replace(&mut left, ties.len()) > ties.len() {
            ties.retain(|&(record, (key, member))| {
                let Some(root) = self.root(member) else { return true };
                if !powers.backs(record) && self.root(record.signer()) != Some(root) {
                    if powers.hears(record) {
                        self.keys.entry(key).or_default();
                    }
                    return true;
                }
                match powers.annulled.contains(&record.id()) && may_be_annulled(record) {
                    true => self.keys.entry(key).or_default().untied_from.push(member),
                    false => self.join(key, member),
                }
                false
            });
        }
    }
}

/// A tie that the very member whom it names has approved is final. Otherwise a founder could shed
/// the losses of their own phone.
pub(crate) fn may_be_annulled(record: &ClubRecord) -> bool {
    record.says().tie().is_some_and(|(_, member)| member != record.signer())
}
