//! The time between resuming a game and hearing from another player.
//!
//! A resumed peer signs nothing until someone has told it what it missed. A player's own bots must
//! not be that someone: their journals come from the same disk, and if that is an old backup they
//! would vouch for it. So the seats of a resumed session are kept apart until a player from
//! elsewhere has answered, or there is good reason to go on without one.

use std::time::Duration;

use liars_dice_protocol::{Genesis, Hash, Key, Ledger, Player, Time, packet::Response, wire};
use liars_dice_rules::Seat;

/// How long to wait for other players when none of them holds dice. They may be watching still.
const WAIT_FOR_ONLOOKERS: Duration = Duration::from_secs(3);

/// After this long with no answer, the player is told that the game may be over.
const WAIT_FOR_PLAYERS: Duration = Duration::from_secs(15);

pub(crate) struct Comeback {
    pub game: Hash,
    /// The players that other sessions run.
    others: Vec<Key>,
    /// Whether the game can go on without them.
    needs_others: bool,
    /// Whether this session's seats are still kept apart.
    pub apart: bool,
    deadline: Option<Time>,
}

impl Comeback {
    /// The comeback of the player `me`, at time zero. `ledger` is what their journal held.
    pub fn new(genesis: &Genesis, me: Key, ledger: Option<&Ledger>) -> Self {
        let is_other = |player: &Player| player.key != me && player.owner != Some(me);
        let others = || Seat::each(genesis.signers()).filter(|(_, player)| is_other(player));
        let holds_dice = |seat| ledger.is_none_or(|game| game.current().players().contains(seat));
        let needs_others = others().any(|(seat, _)| holds_dice(seat));
        let others: Vec<Key> = others().map(|(_, player)| player.key).collect();
        let wait = match (needs_others, others.is_empty()) {
            (true, _) => WAIT_FOR_PLAYERS,
            (false, false) => WAIT_FOR_ONLOOKERS,
            (false, true) => Duration::ZERO,
        };
        Self { game: genesis.id(), others, needs_others, apart: true, deadline: Some(wait) }
    }

    pub fn needs_others(&self) -> bool {
        self.needs_others
    }

    pub fn has_others(&self) -> bool {
        !self.others.is_empty()
    }

    /// Whether these bytes are another player's account of the game.
    pub fn is_ended_by(&self, peer: Key, answer: &[u8]) -> bool {
        self.others.contains(&peer) && matches!(wire::decode(answer), Ok(Response::Sync(_)))
    }

    pub fn deadline(&self) -> Option<Time> {
        self.deadline
    }

    /// Says, once, that the wait for an answer has run out.
    pub fn runs_out(&mut self, now: Time) -> bool {
        self.deadline.take_if(|deadline| *deadline <= now).is_some()
    }
}
