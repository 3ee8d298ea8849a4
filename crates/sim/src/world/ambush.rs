//! A cheater who adapts to the dice and times its messages.
//!
//! It reveals only after it has seen every other cup, and plays on honestly unless it has lost. If
//! it has, it holds back its reveal and its votes until somebody votes to drop it, and then reveals
//! so quickly that the others hear the reveal first. That splits the vote and drags the ballots out.
//! When a late ballot is its own to lead, it joins any old accusation of an honest player, and leads
//! their drop.

use std::time::Duration;

use liars_dice_protocol::{
    Body, Ending, Ledger, Nonce, Signed, Slot, Step, dice::Secrets, packet::Packet, round::Round,
    wire,
};
use liars_dice_rules::Seat;

use super::{Scheduled, World};
use crate::{Cheat, Trick};

/// How far an ambush has come.
#[derive(Clone, Copy)]
pub(super) struct Ambush {
    /// The cheater's node.
    pub at: usize,
    /// The last round in which it has given up a losing reveal.
    revealed: u32,
    /// The last round in which it has led the drop of an honest player.
    sprung: u32,
}

impl Ambush {
    /// Whether the cheater, whose seat is `me`, keeps this message to itself.
    pub fn withholds(&self, ledger: &Ledger, me: Seat, message: &Signed) -> bool {
        let round = ledger.rounds().get(message.round as usize - 1).filter(|_| message.seat == me);
        round.is_some_and(|round| match message.body {
            Body::Accuse { .. } => true,
            Body::Reveal { .. } => message.round > self.revealed && may_lose(ledger, round, me),
            Body::Vote { .. } => round.line().step == Step::Reveal && may_lose(ledger, round, me),
            _ => false,
        })
    }
}

/// Whether `me` loses the round's showdown, or cannot yet tell.
fn may_lose(ledger: &Ledger, round: &Round, me: Seat) -> bool {
    let (Some((beacon, _)), Some(bidding)) = (round.line().dealt, round.line().bidding) else {
        return true;
    };
    let mut cups = vec![Vec::new(); bidding.dice().len()];
    for message in round.messages() {
        if let Body::Reveal { rolls, salt, .. } = &message.body {
            let (seat, secrets) =
                (message.seat, Secrets::new(rolls.clone(), *salt, Nonce::default()));
            cups[seat] =
                secrets.cup(beacon, ledger.genesis().players[seat].key, bidding.dice()[seat]);
        }
    }
    bidding.settle(&cups).map_or(true, |outcome| outcome.loser == Some(me))
}

impl World {
    /// Makes a node the cheater who adapts to the dice and times its messages. A world has only one.
    pub fn lay_ambush(&mut self, at: usize) {
        let node = &mut self.nodes[at];
        node.cheat = Some(Cheat::new(node.profile.signer.clone(), Trick::TwoFaced));
        self.ambush = Some(Ambush { at, revealed: 0, sprung: 0 });
    }

    /// Whether that cheater has tried to drop an honest player on an old accusation.
    pub fn ambush_was_sprung(&self) -> bool {
        self.ambush.is_some_and(|ambush| ambush.sprung > 0)
    }

    /// Lets the cheater react at once to what an honest node has just published.
    pub(super) fn tip_off(&mut self, sender: usize) {
        let Some(mut ambush) = self.ambush else { return };
        let cheater = &self.nodes[ambush.at];
        let (Some(cheat), Some(ledger), Some(me), Some(view)) =
            (&cheater.cheat, cheater.ledger(), cheater.seat(), self.nodes[sender].ledger())
        else {
            return;
        };
        let (round, number) = (view.current(), view.current().number());
        let mut messages = Vec::new();
        if ambush.revealed < number {
            let drops_me = |body: &Body| matches!(*body, Body::Vote { ending, .. } if ending == Some(Ending::Drop(me)));
            if round.line().step == Step::Reveal && round.messages().any(|m| drops_me(&m.body)) {
                ambush.revealed = number;
                let known = ledger.rounds().iter().skip(number as usize - 1).take(1);
                let reveals = known.flat_map(Round::messages).filter(|m| m.seat == me);
                let reveals = reveals.filter(|m| m.body.slot() == Slot::Play(Step::Reveal));
                messages.extend(reveals.map(|m| m.signed().clone()));
            }
        } else if ambush.sprung < number
            && let Some(bodies) = self.spring(round, me)
        {
            ambush.sprung = number;
            messages.extend(bodies.into_iter().map(|body| cheat.sign(ledger, number, body)));
        }
        self.ambush = Some(ambush);
        if messages.is_empty() {
            return;
        }
        let (from, bytes) = (ambush.at, wire::encode(&Packet::Messages(messages)));
        for to in 0..self.nodes.len() {
            if self.links[from][to].connected && !self.links[from][to].dark {
                let (bytes, reached) = (bytes.as_slice().into(), 1 << from);
                self.schedule(Duration::ZERO, Scheduled::Gossip { from, to, bytes, reached });
            }
        }
    }

    /// What completes an old accusation and leads a drop on it, if now is the moment.
    fn spring(&self, round: &Round, me: Seat) -> Option<Vec<Body>> {
        let (players, number, state) = (round.players(), round.number(), round.state());
        let (accused, step, _) = round.accusations().find(|&(accused, _, by)| {
            accused != me && players.len() > 2 && by.with(me).len() > players.len() / 2
        })?;
        let leads = |ballot: &usize| {
            players.iter().nth((number as usize + ballot) % players.len()) == Some(me)
        };
        let ballot = (players.len()..2 * players.len()).find(leads)? as u16;
        let is_there =
            |seat| self.wiretap.signed.contains_key(&(number, seat, Slot::Vote(ballot - 1)));
        players.without(me).without(accused).iter().all(is_there).then(|| {
            let ending = |k| (k >= ballot).then_some(Ending::Drop(accused));
            let votes = (0..ballot + 3).map(|k| Body::Vote { ballot: k, state, ending: ending(k) });
            votes.chain([Body::Accuse { accused, step, state }]).collect()
        })
    }
}
