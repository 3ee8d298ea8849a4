//! Counterfactual regret minimisation (CFR+, discounted) over one two-player round, with perfect recall.
//!
//! Three dice allow 2^18 bidding histories, too many to walk hundreds of times in a build. But a
//! player with no regrets yet simply challenges, and a line that the opponent never takes is not
//! walked, so the tree grows only where some raise has looked better than challenging.

use std::{array, collections::HashMap};

use liars_dice_rules::{Bidding, Move, Seat};

/// A cup that stands for all that play alike, and the chance of rolling one of them.
pub type Kind = (Vec<u8>, f64);

/// One number for each kind of cup. Two dice make 21; the rest is padding for vector registers.
type Lanes = [f32; LANES];
const LANES: usize = 24;
const ZERO: Lanes = [0.0; LANES];

/// A line that the opponent takes less often than this is not walked.
const RARE: f32 = 3e-4;

/// A move of the average strategy.
pub struct Play {
    pub history: Vec<Move>,
    pub kind: usize,
    pub mv: Move,
    /// How often that kind of cup makes the move after that history.
    pub share: f32,
}

/// Solves the round that seat 0 opens against seat 1.
pub fn solve(opening: Bidding, kinds: &[Vec<Kind>; 2], iterations: u16) -> Vec<Play> {
    let chances: [Lanes; 2] = kinds.each_ref().map(|kinds| {
        array::from_fn(|kind| kinds.get(kind).map_or(0.0, |(_, chance)| *chance as f32))
    });
    let mut solver = Solver::default();
    let root = solver.position(opening, kinds, &mut HashMap::new());
    solver.grow(root);
    let mut weights = 0.0;
    for iteration in (1..=iterations).map(f32::from) {
        // Late iterations are nearer the equilibrium, so both their play and their regrets count
        // for more. Only exactly rounded operations are used, so every platform builds one table.
        solver.weight = iteration * iteration * iteration;
        solver.discount = 1.0 - 1.0 / (1.0 + iteration * iteration.sqrt());
        weights += solver.weight;
        for learner in [0, 1] {
            solver.walk(0, learner, &chances[1 - learner]);
        }
    }
    let mut plays = Vec::new();
    solver.collect(0, &mut Vec::new(), weights * RARE / 10.0, &mut plays);
    plays
}

/// What all histories that end in the same bid by the same seat have in common.
struct Position {
    turn: usize,
    /// The legal moves with the positions that they lead to, the challenge first.
    moves: Vec<(Move, Option<usize>)>,
    /// If the standing bid is challenged: `payoffs[seat][the other's kind][its own kind]`.
    payoffs: [Vec<Lanes>; 2],
}

/// One history. Its edges lie side by side, one for each move of its position.
#[derive(Clone, Copy)]
struct Node {
    position: usize,
    first_edge: usize,
}

#[derive(Clone)]
struct Edge {
    child: Option<usize>,
    regret: Lanes,
    played: Lanes,
}

#[derive(Default)]
struct Solver {
    positions: Vec<Position>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The values of the moves tried so far at each node on the current path.
    values: Vec<Lanes>,
    weight: f32,
    discount: f32,
}

impl Solver {
    fn position(
        &mut self,
        bidding: Bidding,
        kinds: &[Vec<Kind>; 2],
        known: &mut HashMap<Bidding, usize>,
    ) -> usize {
        if let Some(&position) = known.get(&bidding) {
            return position;
        }
        let mut legal = bidding.legal();
        legal.sort_by_key(|mv| !mv.is_challenge());
        let moves = legal.into_iter().map(|mv| {
            let next = bidding.play(mv).ok().filter(|_| !mv.is_challenge());
            (mv, next.map(|next| self.position(next, kinds, known)))
        });
        let position = Position {
            turn: bidding.turn().index(),
            moves: moves.collect(),
            payoffs: payoffs(&bidding, kinds),
        };
        self.positions.push(position);
        known.insert(bidding, self.positions.len() - 1);
        self.positions.len() - 1
    }

    fn grow(&mut self, position: usize) -> usize {
        let first_edge = self.edges.len();
        let fresh = Edge { child: None, regret: ZERO, played: ZERO };
        let moves = self.positions[position].moves.len();
        self.edges.resize(first_edge + moves, fresh);
        self.nodes.push(Node { position, first_edge });
        self.nodes.len() - 1
    }

    /// The value of `node` to each kind of cup that `learner` might hold, given the chance that the
    /// other player comes here with each of theirs. Updates the learner's regrets below it.
    fn walk(&mut self, node: usize, learner: usize, reach: &Lanes) -> Lanes {
        let Node { position, first_edge } = self.nodes[node];
        let edges = first_edge..first_edge + self.positions[position].moves.len();
        let learning = self.positions[position].turn == learner;

        // Regret matching: play each move in proportion to its regret, or else the first move.
        let regrets = self.edges[edges.clone()].iter();
        let total = regrets.fold(ZERO, |sum, edge| zip(&sum, &edge.regret, |s, r| s + r));
        let idle: Lanes = array::from_fn(|kind| f32::from(total[kind] == 0.0));
        let scale = zip(&total, &idle, |total, idle| 1.0 / (total + idle));

        let mut value = ZERO;
        let base = self.values.len();
        for edge in edges.clone() {
            let mut share = zip(&self.edges[edge].regret, &scale, |r, s| r * s);
            if edge == first_edge {
                share = zip(&share, &idle, |share, idle| share + idle);
            }
            if learning {
                let gain = self.follow(node, edge, learner, reach);
                value = array::from_fn(|kind| value[kind] + share[kind] * gain[kind]);
                self.values.push(gain);
            } else {
                let reach = zip(reach, &share, |r, s| r * s);
                if reach.iter().fold(false, |any, &chance| any | (chance > RARE)) {
                    let (played, weight) = (&mut self.edges[edge].played, self.weight);
                    *played = zip(played, &reach, |sum, chance| sum + weight * chance);
                    let gain = self.follow(node, edge, learner, &reach);
                    value = zip(&value, &gain, |sum, gain| sum + gain);
                }
            }
        }
        for (edge, gain) in self.edges[edges].iter_mut().zip(self.values.drain(base..)) {
            edge.regret = array::from_fn(|kind| {
                let regret = self.discount * edge.regret[kind] + gain[kind] - value[kind];
                // Rounding error must not count as regret: it would grow the tree for nothing.
                if regret > 1e-7 { regret } else { 0.0 }
            });
        }
        value
    }

    fn follow(&mut self, node: usize, edge: usize, learner: usize, reach: &Lanes) -> Lanes {
        let Node { position, first_edge } = self.nodes[node];
        let position = &self.positions[position];
        let Some(next) = position.moves[edge - first_edge].1 else {
            let rows = position.payoffs[learner].iter().zip(reach);
            return rows
                .filter(|(_, chance)| **chance > 0.0)
                .fold(ZERO, |sum, (row, chance)| zip(&sum, row, |s, payoff| s + chance * payoff));
        };
        let child = self.edges[edge].child.unwrap_or_else(|| self.grow(next));
        self.edges[edge].child = Some(child);
        self.walk(child, learner, reach)
    }

    /// Lists the average strategy below `node`, leaving out what was played `least` or less.
    fn collect(&self, node: usize, history: &mut Vec<Move>, least: f32, plays: &mut Vec<Play>) {
        let Node { position, first_edge } = self.nodes[node];
        let moves = &self.positions[position].moves;
        let edges = &self.edges[first_edge..][..moves.len()];
        let total = edges.iter().fold(ZERO, |sum, edge| zip(&sum, &edge.played, |s, p| s + p));
        for (&(mv, _), edge) in moves.iter().zip(edges) {
            for kind in (0..LANES).filter(|&kind| edge.played[kind] > least) {
                let (history, share) = (history.clone(), edge.played[kind] / total[kind]);
                plays.push(Play { history, kind, mv, share });
            }
            if let Some(child) = edge.child {
                history.push(mv);
                self.collect(child, history, least, plays);
                history.pop();
            }
        }
    }
}

fn payoffs(bidding: &Bidding, kinds: &[Vec<Kind>; 2]) -> [Vec<Lanes>; 2] {
    let mut payoffs = [1, 0].map(|other| vec![ZERO; kinds[other].len()]);
    let Some((bidder, bid)) = bidding.standing() else {
        return payoffs;
    };
    for (a, (first, _)) in kinds[0].iter().enumerate() {
        for (b, (second, _)) in kinds[1].iter().enumerate() {
            let stands = bidding.holds(&[first.clone(), second.clone()], bidder, bid);
            let to_first = if stands == (bidder == Seat(0)) { 1.0 } else { -1.0 };
            payoffs[0][b][a] = to_first;
            payoffs[1][a][b] = -to_first;
        }
    }
    payoffs
}

#[inline]
fn zip(a: &Lanes, b: &Lanes, combine: impl Fn(f32, f32) -> f32) -> Lanes {
    array::from_fn(|kind| combine(a[kind], b[kind]))
}
