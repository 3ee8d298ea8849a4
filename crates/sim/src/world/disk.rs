//! Journals that are lost or spoiled while their node is down.

use liars_dice_protocol::journal::{self, Entry, Recovered, Unreadable};
use rand::RngExt;

use super::{Node, World};

/// What becomes of a journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiskLoss {
    /// It is empty, or missing.
    Emptied,
    /// It keeps its length, and every byte is zero.
    Zeroed,
    /// Every byte from some point on is zero.
    ZeroedTail,
    /// It is cut short at any byte.
    Truncated,
    /// It is an old backup, and so is cut short at the end of a frame.
    OldBackup,
    /// One bit of it is wrong.
    Damaged,
}

impl DiskLoss {
    /// Every kind.
    pub const ALL: [Self; 6] = [
        Self::Emptied,
        Self::Zeroed,
        Self::ZeroedTail,
        Self::Truncated,
        Self::OldBackup,
        Self::Damaged,
    ];
}

impl World {
    /// Spoils the journal of a node that has been in a game. The saved seat still names that game.
    pub fn spoil_disk(&mut self, at: usize, loss: DiskLoss) {
        let node = &mut self.nodes[at];
        node.saved_genesis = node.ledger().map(|ledger| ledger.genesis().clone());
        node.disk_losses += 1;
        let place = self.rng.random_range(0..node.disk.len().max(1));
        match loss {
            DiskLoss::Emptied => node.disk.clear(),
            DiskLoss::Zeroed => node.disk.fill(0),
            DiskLoss::ZeroedTail => node.disk[place..].fill(0),
            DiskLoss::Truncated => node.disk.truncate(place),
            DiskLoss::OldBackup => {
                let backup = journal::recover(&node.disk[..place]);
                node.disk.truncate(backup.map_or(0, |backup| backup.length));
            }
            DiskLoss::Damaged => node.disk.iter_mut().skip(place).take(1).for_each(|b| *b ^= 1),
        }
    }

    /// Whether some honest player who will answer holds every message that a node has signed. The
    /// promise that a lost journal signs nothing twice depends on this.
    pub(crate) fn can_remind(&self, at: usize) -> bool {
        let (Some(own), Some(seat)) = (self.nodes[at].ledger(), self.nodes[at].seat()) else {
            return false;
        };
        let signed = |ledger: &liars_dice_protocol::Ledger| -> Vec<_> {
            ledger.messages().iter().filter(|m| m.seat == seat).map(|m| m.id()).collect()
        };
        let will_answer = |node: &&Node| {
            let leaves = node.is_done() || node.wants_to_leave || node.doomed.is_some();
            node.up && node.sleep.is_none() && node.seat().is_some() && !leaves
        };
        let mut holders = self.honest().filter(will_answer).filter_map(Node::ledger);
        holders.any(|ledger| signed(ledger) == signed(own))
    }
}

impl Node {
    /// Reads the journal as the game does when it resumes.
    pub(super) fn read_disk(&mut self) -> Result<Vec<Entry>, Unreadable> {
        let Recovered { mut entries, length, .. } = match journal::recover(&self.disk) {
            // Only a spoiled disk may be damaged. Anywhere else that is a fault of the journal's.
            Err(Unreadable::Damaged(sound)) if self.saved_genesis.is_some() => {
                self.disk.truncate(sound);
                self.disk.extend(journal::frame(&[Entry::Superseded]));
                journal::recover(&self.disk)?
            }
            found => found?,
        };
        self.disk.truncate(length);
        entries.splice(..0, self.saved_genesis.clone().map(Entry::Proposal));
        Ok(entries)
    }
}
