//! Members at one table give each other the records and the logs that they lack.
//!
//! Everyone pulls, and nobody pushes. Each asks the others now and then what they hold, and fetches
//! what differs. Whatever arrives is verified and stored by itself, so a swap that is cut off loses
//! nothing. Anyone with the invite may read the records, but only members may read the logs.

mod applications;
mod fetch;
mod serve;
mod talk;

use std::{
    cell::OnceCell,
    collections::{BTreeMap, BTreeSet, VecDeque},
};

use liars_dice_protocol::{Hash, Key, Time};

pub use self::talk::is_poll;
use self::{fetch::Partner, talk::Inventory};
use crate::{Application, Club, ClubRecord, Evidence, Outcome, Progress};

/// Which logs a member keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keeping {
    /// All of them.
    #[default]
    Everything,
    /// All of them until they come to so many bytes, and then those of the games in which they had
    /// a seat. Of the rest, they keep the outcome alone.
    UpTo(u64),
}

impl Keeping {
    /// The bytes of logs that a browser keeps of one club.
    pub const IN_A_BROWSER: u64 = 100_000_000;
}

/// What storage holds of a club.
#[derive(Clone, Debug, Default)]
pub struct Holdings {
    /// Its records.
    pub records: Vec<ClubRecord>,
    /// The outcome of each game.
    pub games: Vec<Outcome>,
    /// The games of which it has no log.
    pub summarised: BTreeSet<Hash>,
    /// What its logs come to.
    pub log_bytes: u64,
}

impl Holdings {
    /// The club, if its charter is held.
    pub fn into_club(self, id: Hash) -> Option<Club> {
        let mut club = Club::new(id, self.records)?;
        self.games.into_iter().for_each(|outcome| club.set_outcome(outcome));
        Some(club)
    }
}

/// Something for whoever runs a swap to do, in the order given. `R` is the network's token for
/// answering a request.
#[derive(Debug)]
pub enum SwapEffect<R> {
    /// Send this request.
    Ask(Key, Vec<u8>),
    /// Answer this request.
    Answer(R, Vec<u8>),
    /// Read the stored logs of this game, and give them to [`Swap::logs_read`].
    ReadLogs(Hash),
    /// Store these records.
    StoreRecords(Vec<ClubRecord>),
    /// Store this outcome, and these logs in place of that game's earlier ones.
    StoreGame(Box<Outcome>, Vec<Vec<u8>>),
}

/// What waits for the stored logs of a game.
enum Reading<R> {
    /// A request for them, from this byte on.
    Serve(u32, R),
    /// More logs of that game, and whether they are the player's own.
    Merge(Vec<u8>, bool),
}

/// One member's side of the swaps at a table.
pub struct Swap<R> {
    id: Hash,
    me: Key,
    keeping: Keeping,
    /// The games of which only the outcome is stored.
    summarised: BTreeSet<Hash>,
    log_bytes: u64,
    /// `None` until the charter is known.
    club: Option<Club>,
    /// Whether storage has been read. Nothing is asked or answered before that.
    is_loaded: bool,
    /// Whether the club is in storage. It is held in memory alone until the player belongs to it.
    is_stored: bool,
    /// Whether a game is being played, which nothing may slow.
    is_paused: bool,
    /// Whether the player is waiting on the swap, so that the others are asked more often.
    is_urgent: bool,
    /// The mark of each game's outcome.
    marks: BTreeMap<Hash, Hash>,
    inventory: OnceCell<Inventory>,
    partners: BTreeMap<Key, Partner>,
    application: Option<Application>,
    /// The ids of the applications that were last refused.
    refused: Vec<Hash>,
    is_moving: bool,
    readings: Vec<(Hash, Reading<R>)>,
    /// The logs that were last served, since a long one takes several requests.
    served: Option<(Hash, Vec<u8>)>,
    fetched: usize,
    revision: u64,
    effects: VecDeque<SwapEffect<R>>,
}

impl<R> Swap<R> {
    /// The side of the player `me` in the club `id`. It waits for [`load`](Self::load).
    pub fn new(id: Hash, me: Key, keeping: Keeping) -> Self {
        Self {
            id,
            me,
            keeping,
            summarised: BTreeSet::new(),
            log_bytes: 0,
            club: None,
            is_loaded: false,
            is_stored: false,
            is_paused: false,
            is_urgent: false,
            marks: BTreeMap::new(),
            inventory: OnceCell::new(),
            partners: BTreeMap::new(),
            application: None,
            refused: Vec::new(),
            is_moving: false,
            readings: Vec::new(),
            served: None,
            fetched: 0,
            revision: 0,
            effects: VecDeque::new(),
        }
    }

    /// Takes what storage holds, which may be nothing.
    pub fn load(&mut self, mut holdings: Holdings) {
        self.summarised = std::mem::take(&mut holdings.summarised);
        self.log_bytes = holdings.log_bytes;
        // A game with no mark is fetched, so logs are filled in while there is room for them.
        let whole = holdings
            .games
            .iter()
            .filter(|it| !self.summarised.contains(&it.game) || !self.has_room());
        self.marks = whole.map(|outcome| (outcome.game, outcome.mark())).collect();
        self.club = holdings.into_club(self.id);
        self.marks.retain(|_, _| self.club.is_some());
        self.is_loaded = true;
        self.is_stored = self.club.is_some();
        self.note_change();
    }

    /// The club's id.
    pub fn id(&self) -> Hash {
        self.id
    }

    /// The club, once its charter is known.
    pub fn club(&self) -> Option<&Club> {
        self.club.as_ref()
    }

    /// A number that changes whenever the club does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The next thing to do.
    pub fn poll(&mut self) -> Option<SwapEffect<R>> {
        self.effects.pop_front()
    }

    /// Notes that a peer can be reached, or is now reached another way.
    pub fn connected(&mut self, peer: Key) {
        self.partners.entry(peer).or_default().restart();
    }

    /// Notes that it no longer can.
    pub fn disconnected(&mut self, peer: Key) {
        self.partners.remove(&peer);
    }

    /// Stops all swapping while a game is played, or starts it again.
    pub fn set_paused(&mut self, paused: bool) {
        if std::mem::replace(&mut self.is_paused, paused) != paused {
            self.partners.values_mut().for_each(Partner::restart);
        }
    }

    /// Says whether the player is waiting on the swap: to start a game, or to go home.
    pub fn set_urgent(&mut self, urgent: bool) {
        self.is_urgent = urgent;
    }

    /// Takes the player's own records, or verified ones from anyone.
    pub fn add_records(&mut self, mut records: Vec<ClubRecord>) {
        if self.club.is_none() {
            let charter = records.extract_if(.., |record| record.id() == self.id).collect();
            self.club = Club::new(self.id, charter);
            self.note_change();
        }
        let Some(club) = &mut self.club else { return };
        let mut fresh = club.add_records(records);
        if !self.is_stored && club.membership().member(self.me).is_some() {
            self.is_stored = true;
            fresh = club.records().cloned().collect();
        }
        if !fresh.is_empty() {
            self.effects.extend(self.is_stored.then_some(SwapEffect::StoreRecords(fresh)));
            self.note_change();
        }
    }

    /// Takes the player's own log of `game`.
    pub fn add_own_log(&mut self, game: Hash, log: Vec<u8>) {
        if self.is_stored {
            self.offer_logs(game, log, true);
        }
    }

    /// Takes the result of a [`SwapEffect::ReadLogs`]: the logs one after another, or no bytes.
    pub fn logs_read(&mut self, game: Hash, logs: Vec<u8>) {
        // Each reading has a read of its own, since a merge changes what the next one must see.
        let Some(at) = self.readings.iter().position(|(of, _)| *of == game) else { return };
        match self.readings.remove(at).1 {
            Reading::Serve(offset, reply) => {
                self.served = Some((game, logs));
                self.serve_piece(game, offset, reply);
            }
            Reading::Merge(offered, own) => self.merge(game, &logs, &offered, own),
        }
        if self.readings.iter().any(|(of, _)| *of == game) {
            self.effects.push_back(SwapEffect::ReadLogs(game));
        }
    }

    /// Whether some member here may have games that have yet to be fetched.
    pub fn is_catching_up(&self) -> bool {
        let is_member = |key| self.club.as_ref().is_some_and(|it| it.membership().may_sit(key));
        self.partners.iter().any(|(&peer, partner)| !partner.is_caught_up && is_member(peer))
    }

    /// How far the fetching of games has come, while there is any to do.
    pub fn progress(&self) -> Option<Progress> {
        let left = self.partners.values().map(|partner| partner.games_left()).max().unwrap_or(0);
        (left > 0 && !self.is_paused)
            .then_some(Progress { done: self.fetched, total: self.fetched + left })
    }

    /// Whether every record that `peer` held when it was last asked has been fetched.
    pub fn has_records_of(&self, peer: Key) -> bool {
        self.partners.get(&peer).is_some_and(Partner::has_given_records)
    }

    /// Whether nobody here has anything more to give or to get. Those who say that they are busy
    /// are waited for only if `patient`.
    pub fn is_settled(&self, patient: bool) -> bool {
        let mine = self.inventory().digest;
        self.is_loaded
            && self.readings.is_empty()
            && self.partners.values().all(|partner| partner.is_settled(mine, patient))
    }

    /// When [`step`](Self::step) next has something to do.
    pub fn deadline(&self) -> Option<Time> {
        let due = self.partners.values().filter_map(|partner| partner.deadline(self.is_urgent));
        due.min().filter(|_| self.is_loaded && !self.is_paused)
    }

    fn inventory(&self) -> &Inventory {
        let marks = self.marks.iter().map(|(&game, &mark)| (game, mark));
        let of_club = || self.club.as_ref().map(|club| Inventory::of(club, marks));
        self.inventory.get_or_init(|| of_club().unwrap_or_default())
    }

    fn note_change(&mut self) {
        self.inventory = OnceCell::new();
        self.served = None;
        self.revision += 1;
    }

    fn has_room(&self) -> bool {
        !matches!(self.keeping, Keeping::UpTo(most) if self.log_bytes >= most)
    }

    fn read_logs(&mut self, game: Hash, reading: Reading<R>) {
        if self.readings.iter().all(|(of, _)| *of != game) {
            self.effects.push_back(SwapEffect::ReadLogs(game));
        }
        self.readings.push((game, reading));
    }

    fn offer_logs(&mut self, game: Hash, logs: Vec<u8>, own: bool) {
        let held = self.club.as_ref().and_then(|club| club.game(game));
        match held.is_some() && !self.summarised.contains(&game) {
            true => self.read_logs(game, Reading::Merge(logs, own)),
            false => self.merge(game, &[], &logs, own),
        }
    }

    /// Verifies the `offered` logs of a game, and stores what they add to the `held` ones.
    fn merge(&mut self, game: Hash, held: &[u8], offered: &[u8], own: bool) {
        let mut evidence = Evidence::default();
        evidence.add_logs(held);
        evidence.add_logs(offered);
        let Some((mut outcome, club)) = evidence.outcome().zip(self.club.as_ref()) else { return };
        if outcome.game != game || outcome.club != self.id || !(own || club.wants(&outcome)) {
            return;
        }
        let had_seat = outcome.places.iter().any(|it| it.key == self.me);
        let mut keeps_logs = had_seat || !held.is_empty() || self.has_room();
        let known = club.game_by_logs(game);
        if let Some(known) = known.filter(|_| self.summarised.contains(&game)) {
            // Logs take the place of an outcome only if they show all that it does.
            let both = known.updated_by(outcome.clone());
            keeps_logs &= both == outcome;
            outcome = both;
        }
        let logs = if keeps_logs { evidence.logs() } else { Vec::new() };
        let bytes = logs.concat();
        if known == Some(&outcome) && bytes == held {
            return;
        }
        self.log_bytes += bytes.len().saturating_sub(held.len()) as u64;
        match keeps_logs {
            true => self.summarised.remove(&game),
            false => self.summarised.insert(game),
        };
        let mark = outcome.mark();
        self.marks.insert(game, mark);
        self.partners.values_mut().for_each(|partner| partner.forget_game(game, mark));
        self.club.iter_mut().for_each(|club| club.set_outcome(outcome.clone()));
        self.effects.push_back(SwapEffect::StoreGame(Box::new(outcome), logs));
        self.note_change();
    }
}
