//! Learning how an earlier game ended from one of its players, at whatever table they next meet.
//!
//! The asker fetches that player's log a piece at a time, and verifies it before it is stored. A log
//! is given only to those who played in its game.

use liars_dice_protocol::{
    Genesis, Hash, Key, Ledger,
    packet::{Request, Response},
    wire,
};
use liars_dice_verify::{Audit, Verdict, audit};

use super::Session;
use crate::{Effect, Notice, Write};

/// The most bytes of a log in one answer, and in all.
const PIECE: usize = 192 * 1024;
const LONGEST_LOG: usize = 4 << 20;

/// The most unfinished games that are asked about, and the most pieces served in one session.
const MOST_GAMES: usize = 8;
const MOST_PIECES: usize = 512;

/// The most times in one session that a stored game is read for a player who has come back to it.
const MOST_LOOKUPS: usize = 32;

pub(super) struct MissedResults<R> {
    /// Each game whose result is wanted, with its players who have not been asked yet.
    wanted: Vec<(Hash, Vec<Key>)>,
    /// The logs that are being fetched: from whom, of which game, and the bytes so far.
    fetching: Vec<(Key, Hash, Vec<u8>)>,
    /// The requests that wait for storage: the asker, the game, the offset and the way to answer.
    serving: Vec<(Key, Hash, u64, R)>,
    pieces_served: usize,
    /// The stored games that players have come back to, who asked, and whether each has been read.
    looked_up: Vec<(Hash, Key, bool)>,
    /// The watched game of which the player's own log is being read.
    own_part: Option<Hash>,
    /// The games whose result the player has been told.
    told: Vec<Hash>,
}

impl<R> Default for MissedResults<R> {
    fn default() -> Self {
        Self {
            wanted: Vec::new(),
            fetching: Vec::new(),
            serving: Vec::new(),
            pieces_served: 0,
            looked_up: Vec::new(),
            own_part: None,
            told: Vec::new(),
        }
    }
}

impl<T, R> Session<T, R> {
    pub(super) fn want_results(&mut self, games: Vec<Genesis>) {
        let players = |game: &Genesis| game.players.iter().map(|player| player.key).collect();
        self.missed.wanted =
            games.iter().take(MOST_GAMES).map(|game| (game.id(), players(game))).collect();
        self.ask_for_a_result();
    }

    /// Asks each connected player for a result that they may know, one game at a time. Each is asked
    /// only once.
    pub(super) fn ask_for_a_result(&mut self) {
        let MissedResults { wanted, fetching, .. } = &mut self.missed;
        for (game, unasked) in wanted {
            let is_free = |key: &mut Key| {
                self.routes.connection_to(*key) == Some(*key)
                    && fetching.iter().all(|(busy, ..)| busy != key)
            };
            for peer in unasked.extract_if(.., is_free).collect::<Vec<_>>() {
                fetching.push((peer, *game, Vec::new()));
                self.effects.push_back(Effect::Ask(
                    peer,
                    wire::encode(&Request::Log { game: *game, offset: 0 }),
                ));
            }
        }
    }

    /// Takes an answer if it is a piece of a log, and says whether it was.
    pub(super) fn on_log_piece(&mut self, peer: Key, answer: &[u8]) -> bool {
        let Some(place) = self.missed.fetching.iter().position(|(asked, ..)| *asked == peer) else {
            return false;
        };
        let (_, game, log) = &mut self.missed.fetching[place];
        let (piece, more) = match wire::decode(answer) {
            Ok(Response::Log { game: of, piece, more }) if of == *game => (piece, more),
            _ => return false,
        };
        log.extend(&piece);
        if more && piece.len() == PIECE && log.len() < LONGEST_LOG {
            let request = Request::Log { game: *game, offset: log.len() as u64 };
            self.emit(Effect::Ask(peer, wire::encode(&request)));
        } else {
            let (_, game, log) = self.missed.fetching.swap_remove(place);
            let judged = audit(&log[..]);
            if judged.verdict == Verdict::Valid && judged.game == Some(game) {
                // Every player's log is kept, so that no one of them can hide a rival ending.
                self.emit(Effect::Write(Write::OthersLog(game, peer, log)));
                if !self.missed.told.contains(&game) {
                    self.missed.told.push(game);
                    self.emit(Effect::Notify(Notice::MissedResult(game, judged.headline())));
                }
            }
            self.ask_for_a_result();
        }
        true
    }

    pub(super) fn on_log_request(&mut self, peer: Key, game: Hash, offset: u64, reply: R) {
        self.missed.pieces_served += 1;
        self.missed.serving.push((peer, game, offset, reply));
        match self.missed.pieces_served <= MOST_PIECES {
            true => self.emit(Effect::ReadLog(game)),
            false => self.on_log_read(game, &[]),
        }
    }

    /// Someone plays on in a game that this session does not hold. If its log is stored, their next
    /// request is answered with its end. Says whether the log is being looked for.
    pub(super) fn look_up_game(&mut self, peer: Key, game: Hash) -> bool {
        let looked_up = &mut self.missed.looked_up;
        let is_new = looked_up.iter().all(|&(known, by, _)| (known, by) != (game, peer));
        let looks =
            is_new && looked_up.len() < MOST_LOOKUPS && !self.seats[0].peer.holds_game(game);
        if looks {
            looked_up.push((game, peer, false));
            self.emit(Effect::ReadLog(game));
        }
        looks
    }

    /// The player watches a game in which they gave up a seat, and may have a log of it.
    pub(super) fn look_up_own_part(&mut self, game: Hash) {
        self.missed.own_part = Some(game);
        self.emit(Effect::ReadLog(game));
    }

    fn recall_game(&mut self, game: Hash, log: &[u8]) {
        let mut unread = self.missed.looked_up.iter_mut().filter(|it| it.0 == game && !it.2);
        let Some((_, asker, is_read)) = unread.next() else { return };
        *is_read = true;
        let Audit { ledger, verdict, .. } = audit(log);
        let has_played = |ledger: &Ledger| ledger.genesis().seat_of(*asker).is_some();
        if let Some(ledger) = ledger.filter(|it| verdict == Verdict::Valid && has_played(it)) {
            self.seats[0].peer.recall_game(ledger);
        }
    }

    pub(super) fn on_log_read(&mut self, game: Hash, log: &[u8]) {
        self.recall_game(game, log);
        if self.missed.own_part.take_if(|it| *it == game).is_some()
            && let Some(ledger) = audit(log).ledger
        {
            self.seats[0].peer.recall_own_part(&ledger);
        }
        let header = audit(log.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default());
        for (peer, _, offset, reply) in
            self.missed.serving.extract_if(.., |(_, of, ..)| *of == game)
        {
            let played = header
                .ledger
                .as_ref()
                .is_some_and(|ledger| ledger.genesis().seat_of(peer).is_some());
            let rest = usize::try_from(offset).ok().and_then(|offset| log.get(offset..));
            let rest = rest.filter(|_| played).unwrap_or_default();
            let (piece, more) = (rest[..rest.len().min(PIECE)].to_vec(), rest.len() > PIECE);
            self.effects.push_back(Effect::Answer(
                reply,
                wire::encode(&Response::Log { game, piece, more }),
            ));
        }
    }
}
