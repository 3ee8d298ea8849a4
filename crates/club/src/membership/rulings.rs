//! Which of the admins' rulings on a member holds.

use std::collections::{BTreeMap, BTreeSet};

use liars_dice_protocol::{Hash, Key};

use crate::{ClubRecord, Rank, Statement};

/// The admins' rulings, by the keys that they list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rulings(BTreeMap<Key, Vec<Ruling>>);

#[derive(Clone, Debug)]
struct Ruling {
    id: Hash,
    rank: Rank,
    /// In version 1, this alone orders the rulings.
    serial: Option<u32>,
    after: Vec<Hash>,
}

impl Rulings {
    /// Takes note of `record`, if it is a ruling.
    pub fn add(&mut self, record: &ClubRecord) {
        let (keys, rank, serial, after) = match record.says() {
            Statement::NumberedRuling { serial, keys, rank, .. } => {
                (keys, *rank, Some(*serial), &[][..])
            }
            Statement::Ruling { after, keys, rank, .. } => (keys, *rank, None, &after[..]),
            _ => return,
        };
        let ruling = Ruling { id: record.id(), rank, serial, after: after.to_vec() };
        keys.iter().for_each(|&key| self.0.entry(key).or_default().push(ruling.clone()));
    }

    /// The rank of whoever has these keys, if there is any ruling on them. Of rulings that were made
    /// in ignorance of each other, as after the restoring of a backup, the strictest holds.
    pub fn rank(&self, keys: &[Key]) -> Option<Rank> {
        self.standing(keys).map(|ruling| ruling.rank).min()
    }

    /// The ids that a new ruling on these keys must name, the most needed first.
    pub fn seen(&self, keys: &[Key]) -> Vec<Hash> {
        let standing = self.standing(keys).map(|ruling| ruling.id);
        // The rulings on others are named in case two members turn out to be one.
        let others = self.0.keys().flat_map(|key| self.standing(std::slice::from_ref(key)));
        let rest = self.on(keys).chain(others).map(|ruling| ruling.id);
        let mut named = BTreeSet::new();
        standing.chain(rest).filter(|&id| named.insert(id)).collect()
    }

    fn on(&self, keys: &[Key]) -> impl Iterator<Item = &Ruling> {
        keys.iter().filter_map(|key| self.0.get(key)).flatten()
    }

    /// The rulings on these keys that no other one on them has overruled.
    fn standing(&self, keys: &[Key]) -> impl Iterator<Item = &Ruling> {
        let number = |ruling: &Ruling| Some((ruling.serial?, ruling.id));
        let highest = self.on(keys).filter_map(number).max();
        let overruled: BTreeSet<Hash> =
            self.on(keys).flat_map(|it| it.after.iter().copied()).collect();
        self.on(keys).filter(move |ruling| {
            !overruled.contains(&ruling.id)
                && (ruling.serial.is_none() || number(ruling) == highest)
        })
    }
}
