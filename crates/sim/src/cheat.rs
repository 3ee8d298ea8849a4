//! Ways to cheat. A cheat is an honest [`Peer`](liars_dice_protocol::Peer) whose traffic passes
//! through a [`Cheat`], which holds the same key and withholds, alters or invents messages.

use std::{collections::BTreeSet, sync::Arc};

use liars_dice_protocol::{
    Body, Ending, Hash, Ledger, Nonce, Seats, Signed, Signer, Slot, Step, round::Round, wire,
};
use liars_dice_rules::{Move, Seat};

/// One way to cheat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trick {
    /// Changes nothing that its peer sends. Two of these with one key tell two stories.
    TwoFaced,
    /// Keeps its commit from the victims.
    WithholdCommit,
    /// Keeps its cut from the victims.
    WithholdCut,
    /// Keeps its moves from the victims.
    WithholdTurn,
    /// Keeps its reveal from the victims.
    WithholdReveal,
    /// Keeps its votes from the victims.
    WithholdVotes,
    /// Passes another player's commitment off as its own.
    CopyCommit,
    /// Cuts with a share that it did not commit to.
    BadShare,
    /// Reveals other rolls than it committed to.
    BadReveal,
    /// Bids more dice than there are.
    IllegalMove,
    /// Moves in someone else's turn.
    OutOfTurn,
    /// Shows the victims another commit.
    TwoCommits,
    /// Shows the victims a challenge in place of a bid, or else another move.
    TwoMoves,
    /// Shows the victims another vote.
    TwoVotes,
    /// Signs every vote that could count, nil included, in every ballot that is open.
    EveryVote,
    /// Accuses the victims at every step, at once.
    FalseAccusations,
    /// Tells the victims that it has left, and plays on.
    FalseLeave,
    /// Tells the victims that it leaves in one far round, and the others that it does in another.
    TwoLeaves,
    /// Sends the victims [`Cheat::junk`] at the start of each round, and plays on.
    Flood,
}

impl Trick {
    /// Every trick.
    pub const ALL: [Self; 19] = [
        Self::TwoFaced,
        Self::WithholdCommit,
        Self::WithholdCut,
        Self::WithholdTurn,
        Self::WithholdReveal,
        Self::WithholdVotes,
        Self::CopyCommit,
        Self::BadShare,
        Self::BadReveal,
        Self::IllegalMove,
        Self::OutOfTurn,
        Self::TwoCommits,
        Self::TwoMoves,
        Self::TwoVotes,
        Self::EveryVote,
        Self::FalseAccusations,
        Self::FalseLeave,
        Self::TwoLeaves,
        Self::Flood,
    ];
}

/// The dishonest half of a cheating player.
#[derive(Clone)]
pub struct Cheat {
    /// How it cheats.
    pub trick: Trick,
    /// The first round in which it does.
    pub from: u32,
    /// Whom it cheats. The others get what its peer really sent.
    pub victims: Seats,
    signer: Arc<dyn Signer>,
    /// What it has made up so far, by round and hash.
    invented: BTreeSet<(u32, Hash)>,
}

impl Cheat {
    /// A cheat that plays `trick` on everyone, from the first round.
    pub fn new(signer: Arc<dyn Signer>, trick: Trick) -> Self {
        let victims = Seat::all(liars_dice_rules::MAX_SEATS + 1).collect();
        Self { trick, from: 1, victims, signer, invented: BTreeSet::new() }
    }

    /// Signs anything at all.
    pub fn sign(&self, ledger: &Ledger, round: u32, body: Body) -> Signed {
        Signed::sign(&*self.signer, ledger.id(), round, self.seat(ledger), body)
    }

    /// Hides the cheat's own messages from its peer, which would stop at the sight of one that it
    /// did not sign.
    pub fn censor(&self, ledger: &Ledger, incoming: &mut Vec<Signed>) {
        let me = self.seat(ledger);
        incoming.retain(|message| message.seat != me);
    }

    /// Turns what its peer would send into what seat `to` gets. A spectator gets what a victim does.
    pub fn disguise(&self, ledger: &Ledger, to: Option<Seat>, outgoing: &mut Vec<Signed>) {
        let me = self.seat(ledger);
        let victim = to.is_none_or(|seat| self.victims.contains(seat));
        outgoing.retain_mut(|message| {
            if message.seat != me || message.round < self.from {
                return true;
            } else if !victim {
                return !self.is_for_victims(message);
            } else if self.withholds(message.body.slot()) {
                return false;
            } else if let Some((round, body)) = self.forge(ledger, message) {
                *message = self.sign(ledger, round, body);
            }
            true
        });
    }

    /// New messages that its peer would never sign.
    pub fn invent(&mut self, ledger: &Ledger) -> Vec<Signed> {
        let (round, me) = (ledger.current(), self.seat(ledger));
        let (number, state, line) = (round.number(), round.state(), round.line());
        let here = |body| (number, body);
        let bodies: Vec<(u32, Body)> = match (self.trick, line.step) {
            _ if number < self.from => return Vec::new(),
            (Trick::OutOfTurn, Step::Turn(index)) if !line.awaited.contains(me) => {
                vec![here(Body::Turn { index, prev: line.head, mv: Move::Liar })]
            }
            (Trick::FalseAccusations, step) => (line.awaited.without(me).iter())
                .filter(|&seat| self.victims.contains(seat))
                .map(|accused| here(Body::Accuse { accused, step, state }))
                .collect(),
            (Trick::EveryVote, _) => every_vote(round, me).into_iter().map(here).collect(),
            (Trick::FalseLeave, _) => vec![(self.from, Body::Leave)],
            (Trick::TwoLeaves, _) => vec![(1000, Body::Leave)],
            (Trick::Flood, _) if self.invented.insert((number, state)) => {
                return self.junk(ledger, 0..400);
            }
            _ => return Vec::new(),
        };
        (bodies.into_iter())
            .filter_map(|(round, body)| {
                let new = self.invented.insert((round, wire::hash("invented", &body)));
                new.then(|| self.sign(ledger, round, body))
            })
            .collect()
    }

    /// Well signed messages that are of no use and prove no fraud: accusations at steps that never
    /// come, turns that follow nothing, far ballots and far rounds. `serials` tells them apart.
    pub fn junk(&self, ledger: &Ledger, serials: std::ops::Range<u32>) -> Vec<Signed> {
        let (number, state) = (ledger.current().number(), ledger.current().state());
        let junk = |serial: u32| {
            let far = FAR + (serial / 4 % u32::from(u16::MAX - FAR)) as u16;
            match serial % 4 {
                0 => (number, Body::Accuse { accused: Seat(0), step: Step::Turn(far), state }),
                1 => (number, Body::Turn { index: far, prev: Hash::default(), mv: Move::Liar }),
                2 => (number, Body::Vote { ballot: far, state, ending: None }),
                _ => (u32::from(FAR) + serial, Body::Commit { rolls: state, share: state }),
            }
        };
        serials.map(junk).map(|(round, body)| self.sign(ledger, round, body)).collect()
    }

    fn seat(&self, ledger: &Ledger) -> Seat {
        ledger.genesis().seat_of(self.signer.key()).expect("a cheat has a seat")
    }

    fn is_for_victims(&self, message: &Signed) -> bool {
        match (self.trick, message.body.slot()) {
            (Trick::FalseLeave, Slot::Leave) => true,
            (Trick::Flood, Slot::Play(Step::Turn(index)) | Slot::Accuse(_, Step::Turn(index))) => {
                index >= FAR
            }
            _ => false,
        }
    }

    fn withholds(&self, slot: Slot) -> bool {
        matches!(
            (self.trick, slot),
            (Trick::WithholdCommit, Slot::Play(Step::Commit))
                | (Trick::WithholdCut, Slot::Play(Step::Cut))
                | (Trick::WithholdTurn, Slot::Play(Step::Turn(_)))
                | (Trick::WithholdReveal, Slot::Play(Step::Reveal))
                | (Trick::WithholdVotes, Slot::Vote(_))
        )
    }

    /// What the victims get in place of `message`, if anything else.
    fn forge(&self, ledger: &Ledger, message: &Signed) -> Option<(u32, Body)> {
        let round = ledger.rounds().get(message.round as usize - 1);
        let body = match (self.trick, message.body.clone()) {
            (Trick::TwoLeaves, Body::Leave) => return Some((message.round + 1, Body::Leave)),
            (Trick::TwoCommits, Body::Commit { share, .. }) => Body::Commit { rolls: share, share },
            (Trick::CopyCommit, own @ (Body::Commit { .. } | Body::Cut { .. })) => {
                // It copies the opening too. Until there is one to copy, it sends a useless vote.
                let theirs = round.into_iter().flat_map(Round::messages).find(|other| {
                    other.seat == Seat(usize::from(message.seat == Seat(0)))
                        && other.body.slot() == own.slot()
                });
                let useless = Body::Vote { ballot: FAR, state: Hash::default(), ending: None };
                theirs.map_or(useless, |other| other.body.clone())
            }
            (Trick::BadShare, Body::Cut { commits, .. }) => {
                Body::Cut { commits, share: Nonce([1; 32]) }
            }
            (Trick::BadReveal, Body::Reveal { challenge, mut rolls, salt }) => {
                rolls[0] = (rolls[0] + 1) % 6;
                Body::Reveal { challenge, rolls, salt }
            }
            (Trick::IllegalMove, Body::Turn { index, prev, .. }) => {
                Body::Turn { index, prev, mv: Move::bid(99, 6) }
            }
            (Trick::TwoMoves, Body::Turn { index, prev, mv }) => {
                let line = round?.line();
                let mut earlier = line.moves.iter().take(index.into());
                let before = earlier.try_fold(line.dealt?.1, |at, &(_, mv)| at.play(mv)).ok()?;
                Body::Turn { index, prev, mv: before.legal().into_iter().rfind(|&m| m != mv)? }
            }
            (Trick::TwoVotes, Body::Vote { ballot, state, ending }) => {
                let other = round?.eligible().iter().copied().rfind(|&v| Some(v) != ending);
                Body::Vote { ballot, state, ending: other }
            }
            _ => return None,
        };
        Some((message.round, body))
    }
}

/// A turn, ballot or round that no game reaches.
const FAR: u16 = 1000;

fn every_vote(round: &Round, me: Seat) -> Vec<Body> {
    let ballots = round.messages().filter_map(|message| match message.body.slot() {
        Slot::Vote(ballot) if message.seat != me => Some(ballot),
        _ => None,
    });
    let Some(last) = ballots.max().filter(|&last| last < 8) else { return Vec::new() };
    let endings = round.eligible().iter().copied().chain([Ending::Drop(me)]).map(Some);
    let state = round.state();
    (endings.chain([None]))
        .flat_map(|ending| (0..=last).map(move |ballot| Body::Vote { ballot, state, ending }))
        .collect()
}
