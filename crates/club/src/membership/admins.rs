//! Who runs a club: its founder, whomever an admin appoints, and whomever most members vote for.
//!
//! Any member can invent others, so the voters are only those whom an admin has signed for.

use std::collections::{BTreeMap, BTreeSet};

use liars_dice_protocol::Key;

use super::Membership;
use crate::{ClubRecord, Rank, Statement};

/// The most elections that can follow one another.
const ELECTIONS: usize = 16;

/// The votes for keys that are no admins.
#[derive(Clone, Debug, Default)]
pub struct Election {
    /// How many votes make an admin.
    pub majority: usize,
    /// The first key of each voter, by the key for which they have voted.
    votes: BTreeMap<Key, BTreeSet<Key>>,
    voters: BTreeSet<Key>,
}

impl Election {
    pub(crate) fn of(
        charter: &ClubRecord,
        records: &[&ClubRecord],
        admins: &BTreeSet<Key>,
    ) -> Self {
        let theirs: Vec<_> =
            records.iter().copied().filter(|it| admins.contains(&it.signer())).collect();
        let roll = Membership::under(charter, &theirs, admins);
        let voters = roll.members().iter().filter(|member| member.rank != Rank::Removed);
        let mut votes = BTreeMap::<Key, BTreeSet<Key>>::new();
        for (signer, key) in appointments(records).filter(|(_, key)| !admins.contains(key)) {
            if let Some(voter) = roll.member(signer).filter(|_| roll.may_sit(signer)) {
                votes.entry(key).or_default().insert(voter.keys[0]);
            }
        }
        let majority = voters.clone().count() / 2 + 1;
        Self { majority, votes, voters: voters.flat_map(|it| it.keys.iter().copied()).collect() }
    }

    /// Whether this key's vote counts.
    pub fn has_vote(&self, key: Key) -> bool {
        self.voters.contains(&key)
    }

    /// The most votes that any of these keys has.
    pub fn votes_for(&self, keys: &[Key]) -> usize {
        keys.iter().filter_map(|key| self.votes.get(key)).map(BTreeSet::len).max().unwrap_or(0)
    }
}

/// The keys of the admins.
pub(super) fn admins(charter: &ClubRecord, records: &[&ClubRecord]) -> BTreeSet<Key> {
    let mut admins = BTreeSet::from([charter.signer()]);
    let mut left: Vec<(Key, Key)> = appointments(records).collect();
    for _ in 0..ELECTIONS {
        let mut count = 0;
        while std::mem::replace(&mut count, admins.len()) < admins.len() {
            for &(signer, key) in &left {
                if admins.contains(&signer) {
                    admins.insert(key);
                }
            }
        }
        left.retain(|(_, key)| !admins.contains(key));
        if left.is_empty() {
            break;
        }
        let Election { majority, votes, .. } = Election::of(charter, records, &admins);
        admins.extend(votes.iter().filter(|(_, by)| by.len() >= majority).map(|(key, _)| key));
        if admins.len() == count {
            break;
        }
    }
    admins
}

/// Each signer, with each key that they would have as an admin.
fn appointments<'a>(records: &'a [&ClubRecord]) -> impl Iterator<Item = (Key, Key)> + 'a {
    records.iter().flat_map(|record| {
        let keys =
            if let Statement::Appointment { keys } = record.says() { &keys[..] } else { &[] };
        keys.iter().map(|&key| (record.signer(), key))
    })
}
