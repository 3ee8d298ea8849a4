//! A set of signed messages, and the game that follows from it.

mod fraud;
mod intake;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use liars_dice_language::t;
use liars_dice_rules::{Game, Seat, USUAL_DICE};

pub use self::fraud::{Fraud, FraudKind};
pub(crate) use self::intake::Intake;
use crate::{
    BadGenesis, Body, Ending, Founding, Genesis, Hash, Out, Scheme, Seats, Signed, Slot, Step,
    Verified, Verifier, ed25519,
    round::{MessagePool, Round, RoundSetting},
    seats::MAX_SIGNERS,
    wire,
};

/// Why a message is not one of this game's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum BadMessage {
    #[error("{}", t!("there is no such seat at this table"))]
    Seat,
    #[error("{}", t!("rounds count from 1"))]
    Round,
    #[error("{}", t!("a reveal holds at most {usual_dice} rolls, or one for each die of a larger cup", usual_dice = USUAL_DICE))]
    Rolls,
    #[error("{}", t!("the signature does not match the message"))]
    Signature,
}

/// Where a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The last round has no ending yet.
    Playing,
    /// The game is over, with this winner. There is none if the last two both left, or if the
    /// winner is a proven cheat.
    Over(Option<Seat>),
    /// One round has two final endings.
    Forked(Fork),
}

/// Two final endings of one round. Someone signed both sides, and is among the cheaters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fork {
    /// The round.
    pub round: u32,
    /// Its endings.
    pub endings: [Ending; 2],
}

/// The grounds for putting a player out.
#[derive(Clone, Debug)]
pub enum Dropped {
    /// They cheated.
    Cheated(Fraud),
    /// They signed this leave.
    Left(Arc<Verified>),
    /// These others accused them of silence at this step.
    TimedOut(Step, Seats),
}

/// Every message held of one game. It has no clock, and holds no secret.
pub struct Ledger {
    founding: Arc<Founding>,
    id: Hash,
    verifiers: Vec<Box<dyn Verifier>>,
    /// Every round that has started. All but the last are final.
    rounds: Vec<Round>,
    /// Messages of rounds that have not started.
    ahead: BTreeMap<u32, MessagePool>,
    leaves: MessagePool,
    /// The earliest proof against each seat.
    frauds: [Option<Fraud>; MAX_SIGNERS],
    game: Game,
    fork: Option<Fork>,
    /// The places in `rounds` that have changed since they were last decided.
    unsettled: BTreeSet<usize>,
}

impl Ledger {
    /// An empty ledger, once the genesis and its signatures have been checked.
    pub fn new(founding: Founding) -> Result<Self, BadGenesis> {
        Self::with_scheme(founding, ed25519)
    }

    /// The same, for signatures of another scheme.
    pub fn with_scheme(founding: Founding, scheme: Scheme) -> Result<Self, BadGenesis> {
        let verifiers = founding.check(scheme)?;
        let game = Game::new(founding.genesis.terms.rules, founding.genesis.players.len())?;
        let founding = Arc::new(founding);
        let first = Round::new(RoundSetting::first(founding.clone(), game.clone()));
        Ok(Self {
            founding,
            id: first.setting.game_id,
            verifiers,
            rounds: vec![first],
            ahead: BTreeMap::new(),
            leaves: MessagePool::default(),
            frauds: Default::default(),
            game,
            fork: None,
            unsettled: BTreeSet::new(),
        })
    }

    /// Checks a message's form and signature.
    pub fn verify(&self, signed: Signed) -> Result<Arc<Verified>, BadMessage> {
        let bytes = self.signed_bytes(&signed)?;
        self.verify_bytes(signed, &bytes, wire::sha256(&bytes))
    }

    /// Adds messages that this ledger has verified, in any order, and works out what follows. Where
    /// a cheater has signed twice, the order picks which branch is followed and which proof is kept.
    pub fn extend(&mut self, messages: impl IntoIterator<Item = Arc<Verified>>) {
        for message in messages {
            self.add(&message);
        }
        self.settle();
    }

    /// The game's id.
    pub fn id(&self) -> Hash {
        self.id
    }

    /// The genesis and its signatures.
    pub fn founding(&self) -> &Arc<Founding> {
        &self.founding
    }

    /// The terms and the players.
    pub fn genesis(&self) -> &Genesis {
        &self.founding.genesis
    }

    /// Every round that has started.
    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    /// The round in play, or the last one.
    pub fn current(&self) -> &Round {
        &self.rounds[self.rounds.len() - 1]
    }

    /// The game after every final round.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The game after `round`, if it is final; otherwise as it stands.
    pub fn game_after(&self, round: &Round) -> &Game {
        self.rounds.get(round.number() as usize).map_or(&self.game, Round::game)
    }

    /// Every message held, by round; a leave stands with the round from which it holds.
    pub fn messages(&self) -> Vec<&Arc<Verified>> {
        let pools = self.rounds.iter().map(|round| &round.pool).chain(self.ahead.values());
        let mut messages: Vec<_> = self.leaves().chain(pools.flat_map(MessagePool::iter)).collect();
        messages.sort_by_key(|message| message.round);
        messages
    }

    /// The earliest proof against each cheater, by seat.
    pub fn frauds(&self) -> impl Iterator<Item = &Fraud> {
        self.frauds.iter().flatten()
    }

    /// Every leave.
    pub fn leaves(&self) -> impl Iterator<Item = &Arc<Verified>> {
        self.leaves.iter()
    }

    /// The strongest grounds for dropping `seat` in `round`, if there are any.
    pub fn grounds(&self, round: &Round, seat: Seat) -> Option<Dropped> {
        let (number, voter) = (round.number(), round.voter_of(seat));
        let implicates = |cheat| self.genesis().implicated([cheat]).contains(seat);
        let cheated = self.frauds_by(number).find(|fraud| implicates(fraud.seat));
        let left = self.leaves_by(number).find(|leave| [seat, voter].contains(&leave.seat));
        let timeout = round.timeouts_of(voter).next();
        (cheated.cloned().map(Dropped::Cheated))
            .or(left.cloned().map(Dropped::Left))
            .or(timeout.map(|(_, step, by)| Dropped::TimedOut(step, by)))
    }

    /// Whom a final round put out, and why, in the order in which they went.
    pub fn put_out(&self, round: &Round) -> Vec<(Seat, Out)> {
        match round.ending() {
            Some(Ending::Drop(seat)) => {
                let Some(grounds) = self.grounds(round, seat) else { return Vec::new() };
                let was_late = |it| round.timeouts().any(|(accused, ..)| accused == it);
                let why = |it| match Out::from(&grounds) {
                    // A bot that kept nobody waiting only goes because its owner does.
                    Out::Timeout(_) if it != seat && !was_late(it) => Out::Left,
                    why => why,
                };
                round.dropped_with(seat).iter().map(|it| (it, why(it))).collect()
            }
            _ => round.out().into_iter().map(|seat| (seat, Out::Dice)).collect(),
        }
    }

    /// Where the game stands.
    pub fn status(&self) -> Status {
        if let Some(fork) = self.fork {
            return Status::Forked(fork);
        }
        let honest = |&seat: &Seat| !self.implicated_by(u32::MAX).contains(seat);
        if let Some(last) = self.game.winner() {
            return Status::Over(Some(last).filter(honest));
        }
        let round = self.current();
        let cheaters = self.implicated_by(round.number());
        round.forfeit(cheaters).map_or(Status::Playing, |last| Status::Over(last.filter(honest)))
    }

    /// The seats against which some fraud counts in `round`.
    pub(crate) fn implicated_by(&self, round: u32) -> Seats {
        self.genesis().implicated(self.frauds_by(round).map(|fraud| fraud.seat))
    }

    fn frauds_by(&self, round: u32) -> impl Iterator<Item = &Fraud> {
        self.frauds().filter(move |fraud| fraud.round <= round)
    }

    fn leaves_by(&self, round: u32) -> impl Iterator<Item = &Arc<Verified>> {
        self.leaves().filter(move |leave| leave.round <= round)
    }

    /// Who has left or cheated, as far as `round` is concerned.
    fn gone_by(&self, round: u32) -> Seats {
        let left = self.leaves_by(round).map(|leave| leave.seat);
        left.fold(self.implicated_by(round), Seats::with)
    }

    /// The bodies that `seat` has signed in a slot.
    pub(crate) fn slot(
        &self,
        round: u32,
        slot: Slot,
        seat: Seat,
    ) -> impl Iterator<Item = &Arc<Verified>> {
        self.pool(round, slot).into_iter().flat_map(move |pool| pool.slot(slot, seat))
    }

    pub(crate) fn ahead(&self) -> impl Iterator<Item = &Arc<Verified>> {
        self.ahead.values().flat_map(MessagePool::iter)
    }

    pub(crate) fn round(&self, number: u32) -> Option<&Round> {
        self.rounds.get((number as usize).checked_sub(1)?)
    }

    fn pool(&self, round: u32, slot: Slot) -> Option<&MessagePool> {
        match (slot, self.round(round)) {
            (Slot::Leave, _) => Some(&self.leaves),
            (_, Some(round)) => Some(&round.pool),
            (_, None) => self.ahead.get(&round),
        }
    }

    fn signed_bytes(&self, signed: &Signed) -> Result<Vec<u8>, BadMessage> {
        let signer = self.genesis().signer(signed.seat).ok_or(BadMessage::Seat)?;
        let most_rolls = self.genesis().terms.rules.cup_size().into();
        match &signed.body {
            _ if signed.round == 0 => Err(BadMessage::Round),
            Body::Reveal { rolls, .. } if rolls.len() > most_rolls => Err(BadMessage::Rolls),
            body => Ok(body.signed_bytes(self.id, signed.round, signer.key)),
        }
    }

    fn verify_bytes(
        &self,
        signed: Signed,
        bytes: &[u8],
        id: Hash,
    ) -> Result<Arc<Verified>, BadMessage> {
        if !self.verifiers[signed.seat].verify(bytes, &signed.signature) {
            return Err(BadMessage::Signature);
        }
        Ok(Arc::new(Verified { id, signed }))
    }

    fn add(&mut self, message: &Arc<Verified>) {
        debug_assert!(
            message.seat.index() < self.verifiers.len() && message.round > 0,
            "not verified"
        );
        let (slot, seat, place) = (message.body.slot(), message.seat, message.round as usize - 1);
        if slot == Slot::Leave {
            self.leaves.insert(message);
            self.unsettled.extend(place..self.rounds.len());
        } else if let Some(round) = self.rounds.get_mut(place) {
            round.add(message);
            self.unsettled.insert(place);
        } else {
            self.ahead.entry(message.round).or_default().insert(message);
        }
        if self.slot(message.round, slot, seat).nth(1).is_some() {
            let proof = self.slot(message.round, slot, seat).take(2).cloned().collect();
            // The slot of a leave spans the game, so two of them count from its start.
            let round = if slot == Slot::Leave { 1 } else { message.round };
            self.convict(Fraud { seat, round, kind: FraudKind::Equivocation(slot), proof });
        }
    }

    fn is_news(&self, fraud: &Fraud) -> bool {
        self.frauds[fraud.seat].as_ref().is_none_or(|known| fraud.round < known.round)
    }

    fn convict(&mut self, fraud: Fraud) {
        if self.is_news(&fraud) {
            self.unsettled.extend(fraud.round as usize - 1..self.rounds.len());
            let seat = fraud.seat;
            self.frauds[seat] = Some(fraud);
        }
    }

    /// One leave for each seat that has left by `round`.
    fn leavers(&self, round: u32) -> Vec<Arc<Verified>> {
        let mut leaves: Vec<_> = self.leaves_by(round).cloned().collect();
        debug_assert!(leaves.is_sorted_by_key(|leave| leave.seat));
        leaves.dedup_by_key(|leave| leave.seat);
        leaves
    }

    fn settle(&mut self) {
        while let Some(place) = self.unsettled.pop_first() {
            let number = place as u32 + 1;
            let leaves = self.leavers(number);
            for fraud in self.rounds[place].examine(&leaves) {
                self.convict(fraud);
            }
            let gone = self.gone_by(number);
            let round = &mut self.rounds[place];
            let was_open = round.ending().is_none();
            let finals = round.decide(gone);
            let Some(ending) = round.ending() else { continue };
            if let Some(&other) = finals.iter().find(|&&other| other != ending) {
                self.fork.get_or_insert(Fork { round: number, endings: [ending, other] });
            } else if was_open && self.fork.is_none() {
                self.advance();
            }
        }
    }

    fn advance(&mut self) {
        debug_assert!(self.current().ending().is_some(), "every round but the last is final");
        let Some(setting) = self.current().next() else { return };
        self.game = setting.game.clone();
        if self.game.winner().is_none() {
            let mut round = Round::new(setting);
            for message in self.ahead.remove(&round.number()).unwrap_or_default().iter() {
                round.add(message);
            }
            self.unsettled.insert(self.rounds.len());
            self.rounds.push(round);
        }
    }
}
