//! Promise 6: enough honest players finish.

use liars_dice_protocol::{Body, Ending, Ledger, Seats};
use liars_dice_rules::Seat;

use super::{
    Breach, Promise,
    evidence::{PooledEvidence, fork},
};
use crate::{Node, World};

/// Checks that nobody who is still waiting is owed an ending. The world must have had a sound
/// network and all the time that it could need.
pub fn progress(world: &World) -> Result<(), Breach> {
    let Some(evidence) = PooledEvidence::gather(world) else { return Ok(()) };
    if fork(&evidence.union).is_some() {
        return Ok(());
    }
    let online = || world.honest().filter(|node| node.is_up());
    for node in online().filter(|node| !node.is_done() && !node.wants_to_leave) {
        let players = online().filter(|node| node.seat().is_some()).filter_map(Node::ledger);
        let reached = |ledger: &Ledger| ledger.rounds().iter().flat_map(|r| r.ending()).count();
        Promise::Progress
            .holds(node.ledger().map(reached) >= players.map(reached).max(), || {
                format!("{} never catches up", node.profile.name)
            })?;
        let Some(ledger) = node.ledger() else { continue };
        let able = online().filter(|node| !node.is_done() && !node.wants_to_leave);
        // A bot runs in its owner's program, so nothing is promised of a cheater's bots.
        let is_honest = |&seat: &Seat| !evidence.cheaters.contains(ledger.genesis().person(seat));
        let able: Seats = able.filter_map(Node::seat).filter(is_honest).collect();
        Promise::Progress.holds(!is_owed(ledger, able, evidence.cheaters), || {
            let round = ledger.current();
            format!("round {} hangs with {able:?} able: {:?}", round.number(), round.poll())
        })?;
    }
    Ok(())
}

/// Whether the round in play must end, given the seats that are honest, online and staying.
fn is_owed(ledger: &Ledger, able: Seats, cheaters: Seats) -> bool {
    let round = ledger.current();
    let is_able =
        |&voter: &Seat| round.dropped_with(voter).with(voter).iter().all(|it| able.contains(it));
    let voters: Seats = round.voters().iter().filter(is_able).collect();
    if voters == round.voters() {
        return true;
    } else if !round.is_heads_up() {
        let unaccused = voters.iter().filter(|&voter| round.timeouts_of(voter).next().is_none());
        return unaccused.count() >= round.quorum();
    }
    // A voter who stays is owed an ending by a witness whose vote they can still use and, beyond
    // the promise, the win over one who has signed a leave.
    let Some(stayer) = voters.iter().next() else { return false };
    let left = ledger.leaves().any(|leave| {
        round.voters().without(stayer).contains(leave.seat) && leave.round <= round.number()
    });
    let votes = |seat| {
        round.messages().filter_map(move |m| match m.body {
            Body::Vote { ballot, ending, .. } if m.seat == seat => Some((ballot, ending)),
            _ => None,
        })
    };
    let is_spent = |witness| {
        votes(witness).any(|(ballot, ending)| match ending {
            Some(Ending::Drop(seat)) if round.voter_of(seat) == stayer => true,
            _ => ending.is_some() && votes(stayer).any(|vote| vote == (ballot, None)),
        })
    };
    left && cheaters.is_empty() || round.witness().is_some_and(|w| able.contains(w) && !is_spent(w))
}
