//! Attaches a round's commits, cuts, turns and reveals, and checks each against what it names.
//!
//! Honest play is a single line. A cheater who signs twice makes it a tree, and every branch is
//! followed, because a proof or a showdown may lie on any of them.

mod commit;
mod cut;
mod reveal;
mod turn;

use std::{collections::BTreeMap, sync::Arc};

use liars_dice_rules::{Bidding, MAX_SEATS, Move};

use super::{Line, RoundSetting, Showdown};
use crate::{Body, Fraud, FraudKind, Hash, Step, Verified, seats::MAX_SIGNERS};

type Messages = Vec<Arc<Verified>>;
type BySeat = [Option<Arc<Verified>>; MAX_SEATS];

/// One commit from each player, and the cuts that name that set.
#[derive(Clone)]
struct CommitSet {
    id: Hash,
    commits: BySeat,
    cuts: BySeat,
    dealt: Option<CompleteCut>,
}

/// What follows from a set of commits once every player has cut.
#[derive(Clone, Copy)]
struct CompleteCut {
    root: Hash,
    beacon: Hash,
    opening: Bidding,
}

/// A legal turn, and its place in the tree.
#[derive(Clone)]
struct AttachedTurn {
    turn: Arc<Verified>,
    mv: Move,
    deal: usize,
    parent: Option<usize>,
    depth: u16,
    after: Bidding,
    reveals: BySeat,
}

/// Every commit, cut, turn and reveal of a round, attached to what it names.
#[derive(Clone, Default)]
pub(super) struct PlayTree {
    commits: [Messages; MAX_SIGNERS],
    /// Every set of commits by its hash; worked out only when a cut names an unknown one.
    commit_sets: Option<BTreeMap<Hash, BySeat>>,
    deals: Vec<CommitSet>,
    turns: Vec<AttachedTurn>,
    turn_of: BTreeMap<Hash, usize>,
    /// Messages that name something unknown. They prove nothing.
    pending: Messages,
    pub showdowns: Vec<Arc<Showdown>>,
    /// Proofs found since the ledger last took them.
    pub frauds: Vec<Fraud>,
}

impl PlayTree {
    pub fn add(&mut self, message: Arc<Verified>) {
        if matches!(message.body, Body::Commit { .. }) {
            self.commits[message.seat].push(message);
            self.commit_sets = None;
        } else {
            self.pending.push(message);
        }
    }

    /// Attaches every pending message that can be attached. One pass in slot order attaches all legal
    /// play; a second finds a turn whose false index sorts it before the turn that it names.
    pub fn settle(&mut self, setting: &RoundSetting) {
        if self.deals.is_empty() && setting.players.iter().all(|s| !self.commits[s].is_empty()) {
            let (id, commits) = self.commit_set(setting, 0);
            self.deals.push(CommitSet { id, commits, cuts: BySeat::default(), dealt: None });
        }
        let mut pending = std::mem::take(&mut self.pending);
        pending.sort_by_key(|message| (message.body.slot(), message.seat, message.id));
        for _ in 0..2 {
            pending.retain(|message| self.attach(setting, message).is_none());
        }
        self.pending = pending;
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Attaches one message. Returns `None` if it names something unknown.
    fn attach(&mut self, setting: &RoundSetting, message: &Arc<Verified>) -> Option<()> {
        let playing = setting.players.contains(message.seat);
        match &message.body {
            Body::Cut { commits, share } if playing => {
                self.attach_cut(setting, message, *commits, share)
            }
            Body::Turn { index, prev, mv } => self.attach_turn(message, *index, *prev, *mv),
            Body::Reveal { challenge, rolls, salt } if playing => {
                self.attach_reveal(setting, message, *challenge, rolls, salt)
            }
            _ => Some(()),
        }
    }

    fn prove(
        &mut self,
        kind: FraudKind,
        mut proof: Messages,
        message: &Arc<Verified>,
    ) -> Option<()> {
        if self.frauds.iter().all(|fraud| fraud.seat != message.seat) {
            proof.push(message.clone());
            self.frauds.push(Fraud { seat: message.seat, round: message.round, kind, proof });
        }
        Some(())
    }

    /// The turns from the first down to `last`.
    fn path(&self, last: Option<usize>) -> Vec<&AttachedTurn> {
        let attached = |at: Option<usize>| at.map(|at| &self.turns[at]);
        let mut path: Vec<&AttachedTurn> =
            std::iter::successors(attached(last), |n| attached(n.parent)).collect();
        path.reverse();
        path
    }

    /// Everything that the turn `last` rests on, itself included.
    fn chain(&self, deal: usize, last: Option<usize>) -> Messages {
        let CommitSet { commits, cuts, .. } = &self.deals[deal];
        let turns = self.path(last).into_iter().map(|attached| &attached.turn);
        held(commits).chain(held(cuts)).chain(turns).cloned().collect()
    }

    /// The one line that a peer follows: the deal furthest along, and at each turn the move that
    /// was attached first.
    pub fn line(&self, setting: &RoundSetting) -> Line {
        let lacking =
            |have: &BySeat| setting.players.iter().filter(|&s| have[s].is_none()).collect();
        let Some(at) =
            (0..self.deals.len()).rev().max_by_key(|&at| held(&self.deals[at].cuts).count())
        else {
            let awaited = setting.players.iter().filter(|&s| self.commits[s].is_empty()).collect();
            return Line::undealt(Step::Commit, awaited, Hash::default());
        };
        let deal = &self.deals[at];
        let Some(CompleteCut { root, beacon, opening }) = deal.dealt else {
            return Line::undealt(Step::Cut, lacking(&deal.cuts), deal.id);
        };
        let (mut last, mut moves) = (None, Vec::new());
        for (place, attached) in self.turns.iter().enumerate() {
            if attached.deal == at && attached.parent == last {
                last = Some(place);
                moves.push((attached.turn.seat, attached.mv));
            }
        }
        let last = last.map(|at| &self.turns[at]);
        let (head, bidding) =
            last.map_or((root, opening), |attached| (attached.turn.id, attached.after));
        let (step, awaited) = match last {
            Some(attached) if attached.mv.is_challenge() => {
                (Step::Reveal, lacking(&attached.reveals))
            }
            _ => (Step::Turn(moves.len() as u16), [bidding.turn()].into_iter().collect()),
        };
        Line { step, awaited, head, dealt: Some((beacon, opening)), moves, bidding: Some(bidding) }
    }
}

fn held(messages: &BySeat) -> impl Iterator<Item = &Arc<Verified>> {
    messages.iter().flatten()
}

fn ids(messages: &BySeat) -> Vec<Hash> {
    held(messages).map(|message| message.id).collect()
}
