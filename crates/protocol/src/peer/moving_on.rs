//! Going on to another game from one that too few are left to end.

use super::Peer;
use crate::{Conduct, Hash, Output, live::LiveGame, packet::Roster};

impl Peer {
    /// Whether [`Intent::Rematch`](crate::Intent::Rematch) would leave the game in play unfinished.
    /// An appointed witness never does, since a player may be counting on it.
    pub fn would_set_game_aside(&self) -> bool {
        // A bot goes wherever its owner does.
        let may_go =
            |live: &LiveGame| live.is_stuck() || self.is_someones_bot() && live.is_playing();
        self.stays() && !self.is_appointed_witness() && self.game_in_hand().is_some_and(may_go)
    }

    fn game_in_hand(&self) -> Option<&LiveGame> {
        self.live.as_ref().filter(|live| self.lobby.is_none() && live.is_playing())
    }

    pub(super) fn set_game_aside(&mut self) {
        self.live.iter_mut().for_each(LiveGame::set_aside);
        self.has_no_saved_seat = true;
    }

    /// Whether `roster` shows that the table has not waited for the game that this peer is still at.
    pub(super) fn is_passed_over_by(&self, roster: &Roster) -> bool {
        let Some((live, after)) = self.game_in_hand().zip(roster.after) else { return false };
        let is_later = after != live.ledger().id() && !self.bygone.contains(&after);
        self.conduct != Conduct::Program
            && !roster.closed
            && (is_later || roster.passes_over(live.ledger()))
    }

    /// Takes such a roster, and has its lobby wait for a person who would want a seat there.
    pub(super) fn note_passed_over(&mut self, roster: &Roster, out: &mut Output) {
        self.live.iter_mut().for_each(LiveGame::note_passed_over);
        let is_keen = self.gallery.wants_seat || !self.is_spectator();
        if self.is_staying_person() && is_keen && !self.is_appointed_witness() {
            self.call_to_lobby(roster.lobby, out);
        }
    }

    /// Whether this peer is known to have gone on from `game`.
    pub(super) fn has_gone_on_from(&self, game: Hash) -> bool {
        self.bygone.contains(&game) || self.roster().is_some_and(|it| it.after == Some(game))
    }
}
