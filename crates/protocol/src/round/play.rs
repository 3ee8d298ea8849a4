//! Links a round's commits, cuts, turns and reveals, and checks each against what it names.
//!
//! Honest play is a single line. A cheater who signs twice makes it a tree, and every branch is
//! followed, because a proof or a showdown may lie on any of them.

use std::{collections::BTreeMap, sync::Arc};

use liars_dice_rules::{Bidding, MAX_SEATS, Move, Seat};

use super::{Line, Setting, Showdown};
use crate::{Body, Fraud, FraudKind, Hash, Nonce, Step, Verified, dice, wire};

/// The most ways of choosing one commit a player that are searched for the set a cut names.
const MAX_COMMIT_SETS: usize = 4096;

type Messages = Vec<Arc<Verified>>;
type BySeat = [Option<Arc<Verified>>; MAX_SEATS];

/// One commit from each player, and the cuts that name that set.
#[derive(Clone)]
struct Deal {
    id: Hash,
    commits: BySeat,
    cuts: BySeat,
    dealt: Option<Dealt>,
}

/// A deal with every cut.
#[derive(Clone, Copy)]
struct Dealt {
    root: Hash,
    beacon: Hash,
    opening: Bidding,
}

/// A legal turn.
#[derive(Clone)]
struct Node {
    turn: Arc<Verified>,
    mv: Move,
    deal: usize,
    parent: Option<usize>,
    depth: u16,
    after: Bidding,
    reveals: BySeat,
}

#[derive(Clone, Default)]
pub(super) struct Play {
    commits: [Messages; MAX_SEATS],
    /// Every set of commits by its hash; worked out only when a cut names an unknown one.
    commit_sets: Option<BTreeMap<Hash, BySeat>>,
    deals: Vec<Deal>,
    nodes: Vec<Node>,
    node_of: BTreeMap<Hash, usize>,
    /// Messages that name something unknown. They prove nothing.
    pending: Messages,
    pub showdowns: Vec<Arc<Showdown>>,
    /// Proofs found since the ledger last took them.
    pub frauds: Vec<Fraud>,
}

impl Play {
    pub fn add(&mut self, message: Arc<Verified>) {
        if matches!(message.body, Body::Commit { .. }) {
            self.commits[message.seat].push(message);
            self.commit_sets = None;
        } else {
            self.pending.push(message);
        }
    }

    /// Links every pending message that can be linked. One pass in slot order links all legal
    /// play; a second finds a turn whose false index sorts it before the turn that it names.
    pub fn settle(&mut self, setting: &Setting) {
        if self.deals.is_empty() && setting.players.iter().all(|s| !self.commits[s].is_empty()) {
            let (id, commits) = self.commit_set(setting, 0);
            self.deals.push(Deal { id, commits, cuts: BySeat::default(), dealt: None });
        }
        let mut pending = std::mem::take(&mut self.pending);
        pending.sort_by_key(|message| (message.body.slot(), message.seat, message.id));
        for _ in 0..2 {
            pending.retain(|message| self.link(setting, message).is_none());
        }
        self.pending = pending;
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// `None` if the message names something unknown.
    fn link(&mut self, setting: &Setting, message: &Arc<Verified>) -> Option<()> {
        let playing = setting.players.contains(message.seat);
        match &message.body {
            Body::Cut { commits, share } if playing => {
                self.link_cut(setting, message, *commits, share)
            }
            Body::Turn { index, prev, mv } => self.link_turn(message, *index, *prev, *mv),
            Body::Reveal { challenge, rolls, salt } if playing => {
                self.link_reveal(setting, message, *challenge, rolls, salt)
            }
            _ => Some(()),
        }
    }

    fn link_cut(
        &mut self,
        setting: &Setting,
        cut: &Arc<Verified>,
        id: Hash,
        share: &Nonce,
    ) -> Option<()> {
        let at = self
            .deals
            .iter()
            .position(|deal| deal.id == id)
            .or_else(|| self.find_deal(setting, id))?;
        let deal = &mut self.deals[at];
        let opened = setting.context(cut.seat).commit_share(share);
        if !matches!(deal.commits[cut.seat].as_ref()?.body, Body::Commit { share, .. } if share == opened)
        {
            let chain = held(&deal.commits).cloned().collect();
            return self.prove(FraudKind::BadShare, chain, cut);
        }
        deal.cuts[cut.seat] = Some(cut.clone());
        if held(&deal.cuts).count() == setting.players.len() {
            let share_of = |cut: &Arc<Verified>| match cut.body {
                Body::Cut { share, .. } => Some(share),
                _ => None,
            };
            let shares: Vec<Nonce> = held(&deal.cuts).filter_map(share_of).collect();
            let beacon = dice::beacon(setting.state, &shares);
            let opening = setting.game.open(dice::opener_draw(beacon));
            deal.dealt =
                Some(Dealt { root: wire::hash("cuts", &ids(&deal.cuts)), beacon, opening });
        }
        Some(())
    }

    fn link_turn(&mut self, turn: &Arc<Verified>, index: u16, prev: Hash, mv: Move) -> Option<()> {
        let parent = self.node_of.get(&prev).copied();
        let (deal, depth, before) = match parent.map(|at| &self.nodes[at]) {
            Some(node) => (node.deal, node.depth + 1, node.after),
            None => self.deals.iter().enumerate().find_map(|(at, deal)| {
                deal.dealt.filter(|dealt| dealt.root == prev).map(|dealt| (at, 0, dealt.opening))
            })?,
        };
        let in_turn = index == depth && turn.seat == before.turn();
        let kind = match before.play(mv) {
            Ok(after) if in_turn => {
                self.node_of.insert(turn.id, self.nodes.len());
                let (turn, reveals) = (turn.clone(), BySeat::default());
                self.nodes.push(Node { turn, mv, deal, parent, depth, after, reveals });
                return Some(());
            }
            Err(why) if in_turn => FraudKind::IllegalMove(mv, why),
            _ => FraudKind::OutOfTurn,
        };
        self.prove(kind, self.chain(deal, parent), turn)
    }

    fn link_reveal(
        &mut self,
        setting: &Setting,
        reveal: &Arc<Verified>,
        challenge: Hash,
        rolls: &[u8],
        salt: &Nonce,
    ) -> Option<()> {
        let at = *self.node_of.get(&challenge).filter(|&&at| self.nodes[at].mv.is_challenge())?;
        let deal = self.nodes[at].deal;
        let opened = setting.context(reveal.seat).commit_rolls(rolls, salt);
        let commit = self.deals[deal].commits[reveal.seat].as_ref()?;
        let in_range =
            rolls.len() == usize::from(setting.game.rules().dice) && rolls.iter().all(|&r| r < 6);
        if !in_range || !matches!(commit.body, Body::Commit { rolls, .. } if rolls == opened) {
            return self.prove(FraudKind::BadReveal, self.chain(deal, Some(at)), reveal);
        }
        self.nodes[at].reveals[reveal.seat] = Some(reveal.clone());
        if held(&self.nodes[at].reveals).count() == setting.players.len() {
            self.showdowns.extend(self.showdown(setting, at).map(Arc::new));
        }
        Some(())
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

    fn showdown(&self, setting: &Setting, at: usize) -> Option<Showdown> {
        let node = &self.nodes[at];
        let Dealt { beacon, opening, .. } = self.deals[node.deal].dealt?;
        let cup = |(seat, &dice): (Seat, &u8)| match node.reveals[seat].as_ref().map(|m| &m.body) {
            Some(Body::Reveal { rolls, .. }) => dice::cup(beacon, setting.keys[seat], rolls, dice),
            _ => Vec::new(),
        };
        let cups: Vec<Vec<u8>> = opening.dice().iter().enumerate().map(cup).collect();
        let mut messages = self.chain(node.deal, Some(at));
        messages.extend(held(&node.reveals).cloned());
        Some(Showdown {
            challenge: node.turn.id,
            beacon,
            opening,
            moves: self.path(Some(at)).iter().map(|node| (node.turn.seat, node.mv)).collect(),
            closing: node.after,
            outcome: node.after.settle(&cups).ok()?,
            cups,
            messages,
        })
    }

    /// The turns from the first down to `last`.
    fn path(&self, last: Option<usize>) -> Vec<&Node> {
        let node = |at: Option<usize>| at.map(|at| &self.nodes[at]);
        let mut path: Vec<&Node> = std::iter::successors(node(last), |n| node(n.parent)).collect();
        path.reverse();
        path
    }

    /// Everything that the turn `last` rests on, itself included.
    fn chain(&self, deal: usize, last: Option<usize>) -> Messages {
        let Deal { commits, cuts, .. } = &self.deals[deal];
        let turns = self.path(last).into_iter().map(|node| &node.turn);
        held(commits).chain(held(cuts)).chain(turns).cloned().collect()
    }

    /// The `number`th way of choosing one commit a player, and its hash.
    fn commit_set(&self, setting: &Setting, mut number: usize) -> (Hash, BySeat) {
        let mut set = BySeat::default();
        for seat in setting.players.iter() {
            let choices = &self.commits[seat];
            set[seat] = Some(choices[number % choices.len()].clone());
            number /= choices.len();
        }
        (wire::hash("commits", &(setting.state, ids(&set))), set)
    }

    fn find_deal(&mut self, setting: &Setting, id: Hash) -> Option<usize> {
        let choices = setting.players.iter().map(|seat| self.commits[seat].len());
        let ways = choices.fold(1, usize::saturating_mul);
        if self.commit_sets.is_none() && ways <= MAX_COMMIT_SETS {
            self.commit_sets =
                Some((0..ways).map(|number| self.commit_set(setting, number)).collect());
        }
        let commits = self.commit_sets.as_ref()?.get(&id)?.clone();
        self.deals.push(Deal { id, commits, cuts: BySeat::default(), dealt: None });
        Some(self.deals.len() - 1)
    }

    /// The one line that a peer follows: the deal furthest along, and at each turn the move that
    /// was linked first.
    pub fn line(&self, setting: &Setting) -> Line {
        let lacking =
            |have: &BySeat| setting.players.iter().filter(|&s| have[s].is_none()).collect();
        let Some(at) =
            (0..self.deals.len()).rev().max_by_key(|&at| held(&self.deals[at].cuts).count())
        else {
            let awaited = setting.players.iter().filter(|&s| self.commits[s].is_empty()).collect();
            return Line::undealt(Step::Commit, awaited, Hash::default());
        };
        let deal = &self.deals[at];
        let Some(Dealt { root, beacon, opening }) = deal.dealt else {
            return Line::undealt(Step::Cut, lacking(&deal.cuts), deal.id);
        };
        let (mut last, mut moves) = (None, Vec::new());
        for (place, node) in self.nodes.iter().enumerate() {
            if node.deal == at && node.parent == last {
                last = Some(place);
                moves.push((node.turn.seat, node.mv));
            }
        }
        let last = last.map(|at| &self.nodes[at]);
        let (head, bidding) = last.map_or((root, opening), |node| (node.turn.id, node.after));
        let (step, awaited) = match last {
            Some(node) if node.mv.is_challenge() => (Step::Reveal, lacking(&node.reveals)),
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
