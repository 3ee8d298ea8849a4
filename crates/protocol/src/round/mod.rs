//! One round: what its messages show, which endings they allow, and which is final.

mod ballot;
mod branch;
mod duel;
mod electorate;
mod play;
mod poll;
mod pool;
mod setting;

use std::{collections::BTreeMap, sync::Arc};

use liars_dice_rules::{Bidding, Game, Move, Outcome, Seat};

use self::play::PlayTree;
pub use self::{
    ballot::Ballots,
    branch::Branch,
    duel::Duel,
    electorate::Electorate,
    poll::{Choice, Poll, Stance},
};
pub(crate) use self::{pool::MessagePool, setting::RoundSetting};
use crate::{Body, Ending, Fraud, FraudKind, Hash, Seats, Slot, Step, Verified};

/// A challenge with every cup open.
#[derive(Debug)]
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

impl Showdown {
    /// Each move, with the bidding as it stood before it. Aces may have been wild for an early bid
    /// and not for a later one.
    pub fn turns(&self) -> impl Iterator<Item = (Bidding, Move)> {
        self.moves.iter().scan(self.opening, |bidding, &(_, mv)| {
            let next = bidding.play(mv).ok()?;
            Some((std::mem::replace(bidding, next), mv))
        })
    }
}

/// How far a round's play has come.
#[derive(Clone, Debug)]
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
    electorate: Electorate,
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
        let electorate = setting.electorate();
        Self {
            pool: MessagePool::default(),
            play: PlayTree::default(),
            line: Line::undealt(Step::Commit, setting.players, Hash::default()),
            stale: false,
            accusations: BTreeMap::new(),
            poll: Poll::new(setting.number, electorate.clone()),
            electorate,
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

    /// Whose votes decide the round: one seat for each person who has dice in it.
    pub fn voters(&self) -> Seats {
        self.electorate.voters
    }

    /// The seat that accuses and votes on behalf of `seat`.
    pub fn voter_of(&self, seat: Seat) -> Seat {
        self.electorate.voter_of(seat)
    }

    /// Whether there are only two voters.
    pub fn is_heads_up(&self) -> bool {
        self.electorate.is_heads_up()
    }

    /// Who is the witness now. Only a heads-up round has one, and the job can pass to another.
    pub fn witness(&self) -> Option<Seat> {
        self.poll.witness()
    }

    /// How many accusers it takes to put someone out.
    pub fn quorum(&self) -> usize {
        self.voters().len() / 2 + 1
    }

    /// Whether the round can end without a word from the people behind the `missing` seats.
    pub fn can_decide_without(&self, missing: Seats) -> bool {
        let missing: Seats = missing.iter().map(|seat| self.voter_of(seat)).collect();
        let voters = self.voters().iter().chain(self.witness());
        voters.filter(|&seat| !missing.contains(seat)).count() >= self.quorum()
    }

    /// Whether an accusation could put anyone out. Between two voters with no witness it cannot,
    /// and only records who stopped.
    pub fn accusations_count(&self) -> bool {
        !self.is_heads_up() || self.witness().is_some()
    }

    /// The awaited seats that `me` does not answer for.
    pub fn awaited_by(&self, me: Seat) -> Seats {
        self.line.awaited.iter().filter(|&seat| self.voter_of(seat) != self.voter_of(me)).collect()
    }

    /// Whether `seat` holds dice, or votes for a bot that does.
    pub fn has_stake(&self, seat: Seat) -> bool {
        self.players().contains(seat) || self.voters().contains(seat)
    }

    /// Whether `seat` is in line to witness, so that its leave would pass the job on.
    pub(crate) fn may_be_called_on(&self, seat: Seat) -> bool {
        self.electorate.has_succession && self.setting.witnesses.contains(&seat)
    }

    /// The players whom a drop of `seat` puts out. A person's bots go with them.
    pub fn dropped_with(&self, seat: Seat) -> Seats {
        self.players().iter().filter(|&it| it == seat || self.voter_of(it) == seat).collect()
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
        self.accusations().filter(|(_, _, by)| self.electorate.times_out(*by))
    }

    /// Whether `seat` accuses and votes now, as one of the voters or as the witness.
    pub fn is_voter(&self, seat: Seat) -> bool {
        self.voters().contains(seat) || self.witness() == Some(seat)
    }

    /// Whether some message names another that has not arrived.
    pub(crate) fn has_orphans(&self) -> bool {
        self.play.has_pending()
    }

    /// The players and voters who have left or are proven cheats.
    pub(crate) fn gone(&self) -> Seats {
        self.gone
    }

    /// Heads-up, a proven cheat or two leavers end the game with no vote, if at most one player is
    /// then left. If that has happened, this is that player.
    pub(crate) fn forfeit(&self, cheaters: Seats) -> Option<Option<Seat>> {
        let cheated = self.players().iter().any(|seat| cheaters.contains(seat));
        let left: Seats = self.players().iter().filter(|&seat| !self.gone.contains(seat)).collect();
        (self.is_heads_up() && left.len() <= usize::from(cheated)).then(|| left.iter().next())
    }

    pub(crate) fn add(&mut self, message: &Arc<Verified>) {
        if !self.pool.insert(message) {
            return;
        }
        let seat = message.seat;
        match message.body {
            Body::Accuse { accused, step, state } => {
                let has_voice =
                    self.voters().contains(seat) || self.electorate.witnesses.contains(&seat);
                let usable =
                    has_voice && self.players().contains(accused) && self.voter_of(accused) != seat;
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

    /// Attaches what was added, and returns the frauds that this brings to light. `leaves` are those
    /// that hold in this round.
    pub(crate) fn examine(&mut self, leaves: &[Arc<Verified>]) -> Vec<Fraud> {
        if std::mem::take(&mut self.stale) {
            self.play.settle(&self.setting);
            self.line = self.play.line(&self.setting);
        }
        let mut frauds = std::mem::take(&mut self.play.frauds);
        leaves.iter().for_each(|leave| self.poll.leave(leave.seat));
        frauds.extend(self.contradictions(leaves));
        frauds
    }

    /// Heads-up, a leave is a vote and a voter backs one ending, so a seat can contradict itself
    /// without using any slot twice.
    fn contradictions(&self, leaves: &[Arc<Verified>]) -> Vec<Fraud> {
        let Some(duel) = self.poll.duel() else { return Vec::new() };
        let (mut first_votes, mut frauds) = (BTreeMap::new(), BTreeMap::new());
        for vote in self.pool.votes() {
            let Body::Vote { ballot, state, ending: Some(ending) } = vote.body else { continue };
            let (seat, is_voter) = (vote.seat, self.voters().contains(vote.seat));
            if state != self.state() || !duel.counts(ballot, seat) {
                continue;
            }
            let (first, at, backed) = *first_votes.entry(seat).or_insert((vote, ballot, ending));
            let leave = leaves.iter().find(|leave| leave.seat == seat && duel.has_left(seat));
            let (kind, other) = match leave {
                Some(leave) if !(is_voter && ending == Ending::Drop(seat)) => {
                    (FraudKind::VoteAfterLeaving, leave)
                }
                _ if is_voter && at != ballot && backed != ending => (FraudKind::TwoEndings, first),
                _ => continue,
            };
            let proof = vec![other.clone(), vote.clone()];
            frauds.entry(seat).or_insert(Fraud { seat, round: self.number(), kind, proof });
        }
        frauds.into_values().collect()
    }

    /// Works out the eligible endings, given who has left or cheated, and returns the final ones.
    /// The first ever found is the round's ending for good.
    pub(crate) fn decide(&mut self, gone: Seats) -> Vec<Ending> {
        let is_gone = |&seat: &Seat| gone.contains(seat) || gone.contains(self.voter_of(seat));
        self.gone = self.players().iter().chain(self.voters().iter()).filter(is_gone).collect();
        let silent = self.timeouts().map(|(accused, ..)| self.voter_of(accused));
        let droppable = silent.fold(self.gone, Seats::with);
        let showdowns = self.play.showdowns.iter().map(|s| Ending::Showdown(s.challenge));
        self.eligible = showdowns.chain(droppable.iter().map(Ending::Drop)).collect();
        self.eligible.sort_unstable();
        let finals: Vec<Ending> =
            self.eligible.iter().copied().filter(|&v| self.poll.is_final(v)).collect();
        self.ending = self.ending.or(finals.first().copied());
        finals
    }

    /// The accusations that allow a drop of `voter`, each of a seat that it answers for.
    pub fn timeouts_of(&self, voter: Seat) -> impl Iterator<Item = (Seat, Step, Seats)> {
        self.timeouts().filter(move |&(accused, ..)| self.voter_of(accused) == voter)
    }

    /// What the peer in seat `me` knows, for choosing its vote.
    pub(crate) fn stance(&self, me: Seat) -> Stance {
        // Anyone who is out can accuse, so the witness takes only its own word that time is up.
        let is_convinced = |by: Seats| self.voters().contains(me) || by.contains(me);
        let still_awaited = |voter| {
            self.timeouts_of(voter).any(|(accused, step, by)| {
                step == self.line.step && self.awaited_by(me).contains(accused) && is_convinced(by)
            })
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
                let timeout = self.timeouts_of(seat).next().into_iter();
                let accusers = timeout
                    .flat_map(|(x, step, by)| by.iter().map(move |a| (Slot::Accuse(x, step), a)));
                let usable = |m: &&Arc<Verified>| matches!(m.body, Body::Accuse { state, .. } if state == self.state());
                let accusation = |(slot, by)| self.pool.slot(slot, by).find(usable);
                accusers.filter_map(accusation).cloned().collect()
            }
        }
    }

    /// Whom the final ending puts out, in the order in which they go.
    pub fn out(&self) -> Vec<Seat> {
        self.apply_ending().map(|(_, out)| out).unwrap_or_default()
    }

    /// The setting that follows this round's ending. Its game may be over.
    pub(crate) fn next(&self) -> Option<RoundSetting> {
        let (game, out) = self.apply_ending()?;
        Some(self.setting.next(self.ending?, game, &out))
    }

    fn apply_ending(&self) -> Option<(Game, Vec<Seat>)> {
        let mut game = self.game().clone();
        let out = match self.ending? {
            Ending::Showdown(_) => {
                let showdown = self.showdown()?;
                game.apply(&showdown.outcome);
                showdown.outcome.puts_out(&showdown.closing, &game)
            }
            Ending::Drop(seat) => {
                let out: Vec<Seat> = self.dropped_with(seat).iter().collect();
                out.iter().for_each(|&seat| game.drop_player(seat));
                out
            }
        };
        Some((game, out))
    }
}
