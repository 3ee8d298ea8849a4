//! One round: what its messages show, which endings they allow, and which is final.

mod ballot;
mod branch;
mod duel;
mod play;
mod poll;
mod pool;

use std::{collections::BTreeMap, sync::Arc};

use liars_dice_rules::{Bidding, Game, Move, Outcome, Seat};

use self::play::PlayTree;
pub(crate) use self::pool::MessagePool;
pub use self::{
    ballot::Ballots,
    branch::Branch,
    duel::Duel,
    poll::{Choice, Poll, Stance},
};
use crate::{Body, Ending, Fraud, FraudKind, Hash, Key, Seats, Slot, Step, Verified, dice, wire};

/// What is fixed as a round starts.
#[derive(Clone)]
pub(crate) struct RoundSetting {
    pub game_id: Hash,
    pub keys: Arc<[Key]>,
    pub number: u32,
    /// The hash of the game's id and every ending so far.
    pub state: Hash,
    pub game: Game,
    pub players: Seats,
    /// The seat of the witness whom the genesis names, whether or not it counts in this round.
    pub appointed: Option<Seat>,
    pub witness: Option<Seat>,
}

impl RoundSetting {
    pub fn context(&self, seat: Seat) -> dice::Context {
        dice::Context::new(self.game_id, self.number, self.keys[seat])
    }
}

/// A challenge with every cup open.
#[derive(Debug)]
#[non_exhaustive]
pub struct Showdown {
    /// The id of the challenge.
    pub challenge: Hash,
    /// The round's shared randomness.
    pub beacon: Hash,
    /// The round before any move.
    pub opening: Bidding,
    /// Each move and who made it, the challenge last.
    pub moves: Vec<(Seat, Move)>,
    /// The round after the challenge.
    pub closing: Bidding,
    /// Each seat's faces, sorted.
    pub cups: Vec<Vec<u8>>,
    /// What the rules make of them.
    pub outcome: Outcome,
    /// The commits, cuts, turns and reveals that show all this.
    pub messages: Vec<Arc<Verified>>,
}

/// How far a round's play has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// The step in hand.
    pub step: Step,
    /// Who has yet to take it. Empty once every cup is open.
    pub awaited: Seats,
    /// What that step's message must name.
    pub head: Hash,
    /// The beacon and the round before any move, once every cut is in.
    pub dealt: Option<(Hash, Bidding)>,
    /// Each move so far and who made it.
    pub moves: Vec<(Seat, Move)>,
    /// The round after those moves.
    pub bidding: Option<Bidding>,
}

impl Line {
    fn undealt(step: Step, awaited: Seats, head: Hash) -> Self {
        Self { step, awaited, head, dealt: None, moves: Vec::new(), bidding: None }
    }
}

/// One round of a game.
#[derive(Clone)]
pub struct Round {
    pub(crate) setting: RoundSetting,
    pub(crate) pool: MessagePool,
    play: PlayTree,
    line: Line,
    /// Whether `play` has messages that `line` does not reflect.
    stale: bool,
    accusations: BTreeMap<(Seat, Step), Seats>,
    poll: Poll,
    gone: Seats,
    eligible: Vec<Ending>,
    ending: Option<Ending>,
}

impl Round {
    pub(crate) fn new(setting: RoundSetting) -> Self {
        Self {
            pool: MessagePool::default(),
            play: PlayTree::default(),
            line: Line::undealt(Step::Commit, setting.players, Hash::default()),
            stale: false,
            accusations: BTreeMap::new(),
            poll: Poll::new(setting.number, setting.players, setting.witness),
            gone: Seats::default(),
            eligible: Vec::new(),
            ending: None,
            setting,
        }
    }

    /// The round's number, from 1.
    pub fn number(&self) -> u32 {
        self.setting.number
    }

    /// The hash that stands for everything before this round.
    pub fn state(&self) -> Hash {
        self.setting.state
    }

    /// The game as the round starts.
    pub fn game(&self) -> &Game {
        &self.setting.game
    }

    /// Who holds dice in this round.
    pub fn players(&self) -> Seats {
        self.setting.players
    }

    /// The witness of a heads-up round.
    pub fn witness(&self) -> Option<Seat> {
        self.setting.witness
    }

    /// How far play has come. Where a cheater has forked it, this is one branch.
    pub fn line(&self) -> &Line {
        &self.line
    }

    /// The endings that the evidence allows.
    pub fn eligible(&self) -> &[Ending] {
        &self.eligible
    }

    /// The votes.
    pub fn poll(&self) -> &Poll {
        &self.poll
    }

    /// The final ending, if there is one yet.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// The showdown that ended the round.
    pub fn showdown(&self) -> Option<&Arc<Showdown>> {
        self.play.showdowns.iter().find(|s| self.ending == Some(Ending::Showdown(s.challenge)))
    }

    /// The round's messages, each after whatever it names.
    pub fn messages(&self) -> impl Iterator<Item = &Arc<Verified>> {
        self.pool.iter()
    }

    /// Who was accused at which step, and by whom.
    pub fn accusations(&self) -> impl Iterator<Item = (Seat, Step, Seats)> {
        self.accusations.iter().map(|(&(accused, step), &by)| (accused, step, by))
    }

    /// Those accusations that enough others joined to allow a drop.
    pub fn timeouts(&self) -> impl Iterator<Item = (Seat, Step, Seats)> {
        self.accusations().filter(|(_, _, by)| by.len() > self.players().len() / 2)
    }

    /// Whether `seat` accuses and votes in this round.
    pub fn is_voter(&self, seat: Seat) -> bool {
        self.players().contains(seat) || self.witness() == Some(seat)
    }

    /// Whether some message names another that has not arrived.
    pub(crate) fn has_orphans(&self) -> bool {
        self.play.has_pending()
    }

    /// The players with dice who have left or are proven cheats.
    pub(crate) fn gone(&self) -> Seats {
        self.gone
    }

    /// Heads-up, a proven cheat or two leavers end the game with no vote. If that has happened,
    /// this is the player who is left, if one is.
    pub(crate) fn forfeit(&self, cheaters: Seats) -> Option<Option<Seat>> {
        let players = self.players();
        let cheated = players.iter().any(|seat| cheaters.contains(seat));
        (players.len() == 2 && (cheated || self.gone == players))
            .then(|| players.iter().find(|&seat| !self.gone.contains(seat)))
    }

    pub(crate) fn add(&mut self, message: &Arc<Verified>) {
        if !self.pool.insert(message) {
            return;
        }
        let seat = message.seat;
        match message.body {
            Body::Accuse { accused, step, state } => {
                let usable = self.is_voter(seat) && self.players().without(seat).contains(accused);
                if usable && state == self.state() {
                    let by = self.accusations.entry((accused, step)).or_default();
                    *by = by.with(seat);
                }
            }
            Body::Vote { ballot, state, ending } => {
                if state == self.state() {
                    self.poll.cast(ballot, seat, ending);
                }
            }
            _ => {
                self.play.add(message.clone());
                self.stale = true;
            }
        }
    }

    /// Links what was added, and returns the frauds that this brings to light. `leaves` are those
    /// that hold in this round.
    pub(crate) fn examine(&mut self, leaves: &[Arc<Verified>]) -> Vec<Fraud> {
        if std::mem::take(&mut self.stale) {
            self.play.settle(&self.setting);
            self.line = self.play.line(&self.setting);
        }
        let mut frauds = std::mem::take(&mut self.play.frauds);
        for leave in leaves.iter().filter(|leave| self.setting.players.contains(leave.seat)) {
            self.poll.leave(leave.seat);
            if self.setting.players.len() == 2 {
                frauds.extend(self.vote_after(leave));
            }
        }
        frauds
    }

    fn vote_after(&self, leave: &Arc<Verified>) -> Option<Fraud> {
        let seat = leave.seat;
        let vote = self.pool.slot(Slot::Vote(0), seat).find(|vote| {
            matches!(vote.body, Body::Vote { state, ending: Some(ending), .. }
                if state == self.state() && ending != Ending::Drop(seat))
        })?;
        let proof = vec![leave.clone(), vote.clone()];
        Some(Fraud { seat, round: self.number(), kind: FraudKind::VoteAfterLeaving, proof })
    }

    /// Works out the eligible endings, given who has left or cheated, and returns the final ones.
    /// The first ever found is the round's ending for good.
    pub(crate) fn decide(&mut self, gone: Seats) -> Vec<Ending> {
        self.gone = self.players().iter().filter(|&seat| gone.contains(seat)).collect();
        let droppable = self.timeouts().fold(self.gone, |seats, (accused, ..)| seats.with(accused));
        let showdowns = self.play.showdowns.iter().map(|s| Ending::Showdown(s.challenge));
        self.eligible = showdowns.chain(droppable.iter().map(Ending::Drop)).collect();
        self.eligible.sort_unstable();
        let finals: Vec<Ending> =
            self.eligible.iter().copied().filter(|&v| self.poll.is_final(v)).collect();
        self.ending = self.ending.or(finals.first().copied());
        finals
    }

    /// What the peer in seat `me` knows, for choosing its vote.
    pub(crate) fn stance(&self, me: Seat) -> Stance {
        let still_awaited = |seat| {
            let accused_here =
                self.timeouts().any(|(x, step, _)| (x, step) == (seat, self.line.step));
            accused_here && self.line.awaited.without(me).contains(seat)
        };
        let mut current = self.eligible.clone();
        current.retain(|&ending| match ending {
            Ending::Showdown(_) => true,
            Ending::Drop(seat) => self.gone.contains(seat) || still_awaited(seat),
        });
        Stance::new(self.eligible.clone(), current, self.gone)
    }

    /// The showdown's messages, or the accusations behind a drop. The ledger holds leaves and proofs.
    pub(crate) fn evidence(&self, ending: Ending) -> Vec<Arc<Verified>> {
        match ending {
            Ending::Showdown(challenge) => {
                let showdown = self.play.showdowns.iter().find(|s| s.challenge == challenge);
                showdown.map(|s| s.messages.clone()).unwrap_or_default()
            }
            Ending::Drop(seat) => {
                let timeout = self.timeouts().find(|&(accused, ..)| accused == seat);
                let accusers =
                    timeout.into_iter().flat_map(|(_, step, by)| by.iter().map(move |a| (step, a)));
                let usable = |m: &&Arc<Verified>| matches!(m.body, Body::Accuse { state, .. } if state == self.state());
                let accusation =
                    |(step, by)| self.pool.slot(Slot::Accuse(seat, step), by).find(usable);
                accusers.filter_map(accusation).cloned().collect()
            }
        }
    }

    /// The setting that follows this round's ending. Its game may be over.
    pub(crate) fn next(&self, witnessed: bool) -> Option<RoundSetting> {
        let ending = self.ending?;
        let mut next = self.setting.clone();
        match ending {
            Ending::Showdown(_) => next.game.apply(&self.showdown()?.outcome),
            Ending::Drop(seat) => next.game.drop_player(seat),
        }
        next.number += 1;
        next.state = wire::hash("round", &(self.state(), ending));
        next.players = next.game.players().collect();
        if self.setting.appointed.is_some() {
            next.witness = self.setting.appointed.filter(|_| next.players.len() == 2);
        } else if witnessed && self.players().len() > 2 && next.players.len() == 2 {
            let out = self.showdown().map(|last| last.outcome.puts_out(&last.closing, &next.game));
            next.witness = out.and_then(|mut out| out.pop());
        }
        Some(next)
    }
}
