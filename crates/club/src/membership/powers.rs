//! What the admins have decided, and so whose word lets a key in.

use std::collections::BTreeSet;

use liars_dice_protocol::{Hash, Key};

use super::rulings::Rulings;
use crate::{ClubRecord, Rank, Statement};

/// Which keys may do what. A power is a key's and not a member's, so that no tie can pass it on.
#[derive(Clone, Debug, Default)]
pub(super) struct Powers {
    pub founder: Key,
    pub admins: BTreeSet<Key>,
    pub rulings: Rulings,
    once_admitters: BTreeSet<Key>,
    /// The keys that some ruling has made members.
    pub confirmed: BTreeSet<Key>,
    pub upheld: BTreeSet<Hash>,
    pub annulled: BTreeSet<Hash>,
    /// The records about the door that no other has overruled, and whether each leaves it open.
    pub doors: Vec<(Hash, bool)>,
    /// The approvals whose signer has been found to be known.
    pub heard: BTreeSet<Hash>,
    /// The approvals and mergers whose signer has been found to have the right to them.
    pub entitled: BTreeSet<Hash>,
}

impl Powers {
    pub fn of(founder: Key, admins: &BTreeSet<Key>, records: &[&ClubRecord]) -> Self {
        let (admins, once_admitters) = (admins.clone(), admins.clone());
        let mut powers = Self { founder, admins, once_admitters, ..Self::default() };
        let mut overruled = BTreeSet::<Hash>::new();
        for record in records {
            match record.says() {
                _ if !powers.admins.contains(&record.signer()) => {}
                Statement::Annulment { ties } => powers.annulled.extend(ties),
                Statement::Door { after, open, upheld } => {
                    overruled.extend(after);
                    powers.upheld.extend(upheld);
                    powers.doors.push((record.id(), *open));
                }
                Statement::Ruling { keys, rank, upheld, .. }
                | Statement::NumberedRuling { keys, rank, upheld, .. } => {
                    powers.confirmed.extend(keys.iter().filter(|_| *rank != Rank::Removed));
                    powers.upheld.extend(upheld);
                    powers.once_admitters.extend(keys.iter().filter(|_| *rank == Rank::Admitter));
                    powers.rulings.add(record);
                }
                _ => {}
            }
        }
        powers.doors.retain(|(id, _)| !overruled.contains(id));
        powers
    }

    pub fn is_door_open(&self) -> bool {
        self.doors.iter().all(|&(_, open)| open)
    }

    /// Whether this key may admit even when the door is closed.
    pub fn admits(&self, key: Key) -> bool {
        self.admins.contains(&key) || self.rulings.rank(&[key]) == Some(Rank::Admitter)
    }

    pub fn once_admitted(&self, key: Key) -> bool {
        self.once_admitters.contains(&key)
    }

    /// Whether an admission or a tie has the authority of someone who may admit.
    pub fn backs(&self, record: &ClubRecord) -> bool {
        self.admits(record.signer())
            || self.upheld.contains(&record.id())
            || self.entitled.contains(&record.id())
    }

    /// Whether it at least makes its key known, so that the key's games count for the others in them.
    pub fn hears(&self, record: &ClubRecord) -> bool {
        self.once_admitted(record.signer()) || self.heard.contains(&record.id())
    }
}
