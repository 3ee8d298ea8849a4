//! Promise 6: enough honest players finish.

use liars_dice_protocol::{Body, Ending, Ledger, Seats};

use super::{
    Breach, Promise,
    evidence::{PooledEvidence, fork, quorum},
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
        let able: Seats = able.filter_map(Node::seat).collect();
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
    let players: Seats = round.players().iter().filter(|&seat| able.contains(seat)).collect();
    if players == round.players() {
        return true;
    } else if round.players().len() > 2 {
        let unaccused = round.timeouts().fold(players, |seats, (x, ..)| seats.without(x));
        return unaccused.len() >= quorum(round);
    }
    // A player who stays is owed an ending by a witness that has not voted against them and, beyond
    // the promise, the win over one who has signed a leave.
    let Some(stayer) = players.iter().next() else { return false };
    let left = ledger.leaves().any(|leave| {
        round.players().without(stayer).contains(leave.seat) && leave.round <= round.number()
    });
    let against = |witness| {
        round.messages().any(|m| {
            m.seat == witness
                && matches!(m.body, Body::Vote { ending, .. } if ending == Some(Ending::Drop(stayer)))
        })
    };
    let witness = ledger.genesis().witness_seat().or(round.witness());
    left && cheaters.is_empty() || witness.is_some_and(|w| able.contains(w) && !against(w))
}
