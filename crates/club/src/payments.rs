//! Who has paid a wager, by the records that its winner has signed about that one game.

use std::collections::BTreeSet;

use liars_dice_protocol::{Hash, Key};

use crate::{ClubRecord, Statement, record::MAX_LIST};

/// The winner's payments and settlements for one game.
#[derive(Clone, Debug, Default)]
pub struct Payments(Vec<Word>);

#[derive(Clone, Debug)]
struct Word {
    id: Hash,
    after: Vec<Hash>,
    payers: Vec<Key>,
    paid: bool,
}

impl Payments {
    /// The game that a record is about, if it is a payment or a settlement.
    pub fn game_of(record: &ClubRecord) -> Option<Hash> {
        match record.says() {
            Statement::Payment { game, .. } | Statement::Settlement { game, .. } => Some(*game),
            _ => None,
        }
    }

    /// Takes note of such a record.
    pub fn add(&mut self, record: &ClubRecord) {
        let (after, payers, paid) = match record.says().clone() {
            Statement::Payment { payers, .. } => (Vec::new(), payers, true),
            Statement::Settlement { after, payers, paid, .. } => (after, payers, paid),
            _ => return,
        };
        self.0.push(Word { id: record.id(), after, payers, paid });
    }

    /// Whether the player with this key has paid.
    pub fn has_paid(&self, payer: Key) -> bool {
        self.standing(payer).any(|word| word.paid)
    }

    /// What the winner must sign to say whether these players have paid.
    pub fn settlement(&self, game: Hash, payers: Vec<Key>, paid: bool) -> Statement {
        let after: BTreeSet<Hash> =
            payers.iter().flat_map(|&payer| self.standing(payer)).map(|word| word.id).collect();
        let after = after.into_iter().take(MAX_LIST).collect();
        Statement::Settlement { after, game, payers, paid }
    }

    /// The words on `payer` that no other one on them has overruled.
    fn standing(&self, payer: Key) -> impl Iterator<Item = &Word> {
        let words = self.0.iter().filter(move |word| word.payers.contains(&payer));
        let overruled: BTreeSet<&Hash> = words.clone().flat_map(|word| &word.after).collect();
        words.filter(move |word| !overruled.contains(&word.id))
    }
}
