//! Coming back to a table with no seat in play, after a restart.

use super::{LobbyRole, Peer, company::Company};
use crate::{
    Hash, Ledger, LobbyPlan, Output, Profile, Randomness, Time,
    live::LiveGame,
    lobby::{Guest, Organiser},
};

/// What a person remembers of a table at which they have no saved seat.
#[derive(Default)]
pub struct Recollection {
    /// The last game that they saw there, if it is over.
    pub last_game: Option<Ledger>,
    /// The lobby that they were in since.
    pub lobby: Option<LobbyPlan>,
    /// Whether they were its organiser.
    pub organised: bool,
    /// Whether they had chosen only to watch.
    pub only_watches: bool,
}

impl Peer {
    /// Goes on where a person was: in their own lobby, at the last game's placings, or else as a
    /// newcomer who is [asked first](Self::join). They watch any game in which they once had a seat.
    pub fn come_back(profile: Profile, past: Recollection, mut rng: Randomness) -> Self {
        let Recollection { last_game, lobby, organised, only_watches } = past;
        let is_last = |game: &Ledger| lobby.as_ref().is_none_or(|it| it.after == Some(game.id()));
        let (last_game, was_in_lobby) = (last_game.filter(is_last), lobby.is_some());
        let former_lobby = lobby.filter(|plan| plan.terms.check(2).is_ok());
        let role = match former_lobby.clone().filter(|_| organised) {
            Some(plan) => {
                Some(LobbyRole::Organiser(Box::new(Organiser::new(plan, None, &mut rng))))
            }
            None if last_game.is_some() => None,
            None => Some(LobbyRole::Guest(Box::new(Guest::newcomer(!only_watches)))),
        };
        let mut peer = Self {
            has_no_saved_seat: true,
            company: Company::after_restart(Time::ZERO, true),
            former_lobby,
            ..Self::new(profile, rng, role)
        };
        if let Some(ledger) = last_game {
            let mut out = Output::default();
            peer.note_bygone(ledger.genesis().after);
            let live =
                LiveGame::finished(Time::ZERO, ledger, peer.profile.signer.clone(), &mut out);
            peer.gallery.wants_seat = !only_watches && (was_in_lobby || live.me().is_none());
            peer.may_be_behind = live.me().is_some() && !only_watches;
            peer.live = Some(live);
            peer.first = Some(out);
        }
        peer
    }

    /// The table's games that a later one has followed. A peer that is restarted without them can
    /// be drawn back to one, by someone who never saw it end.
    pub fn bygone_games(&self) -> &[Hash] {
        &self.bygone
    }

    /// Takes the [`bygone_games`](Self::bygone_games) of an earlier visit.
    pub fn recall_bygone_games(&mut self, games: &[Hash]) {
        let latest = std::mem::take(&mut self.bygone);
        self.note_bygone(games.iter().copied().chain(latest));
    }

    /// Takes the stored log of the game that this peer watches, from when it had a seat there. Its
    /// leave and its votes may have reached nobody who can use them.
    pub fn recall_own_part(&mut self, earlier: &Ledger) {
        let watched = self.live.as_mut().filter(|live| live.me().is_none());
        if let Some(live) = watched.filter(|live| live.ledger().id() == earlier.id()) {
            live.recall(self.now, earlier);
        }
    }

    /// Whether this peer can tell a player of `game` how it ended.
    pub fn holds_game(&self, game: Hash) -> bool {
        self.live.iter().chain(&self.past_games).any(|held| held.ledger().id() == game)
    }

    /// Takes an earlier game from storage, to serve to a player who missed its end.
    pub fn recall_game(&mut self, ledger: Ledger) {
        let signer = self.profile.signer.clone();
        let game = LiveGame::finished(self.now, ledger, signer, &mut Output::default());
        self.past_games.insert(0, game);
        self.past_games.truncate(super::GAMES_KEPT);
    }
}
