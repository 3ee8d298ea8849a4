//! Asking the others. Records and games are fetched side by side, so that a long run of logs never
//! holds up the admission for which a lobby is waiting.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use liars_dice_protocol::{Hash, Key, Time, wire};

use super::{
    Swap, SwapEffect,
    talk::{Answer, Ask, Buckets, Digest},
};
use crate::{
    Application, ClubRecord, Evidence,
    club::{MAX_GAMES, MAX_OFFERED},
};

/// How often a partner is asked what it holds, and how often while it is busy or the player waits.
const ASK_AGAIN: Duration = Duration::from_secs(2);
const ASK_SOON: Duration = Duration::from_millis(200);

/// A request with no answer is sent again after this long.
const ANSWER_TIME: Duration = Duration::from_secs(5);

/// The bytes a second that are fetched from one partner, after a burst of so many seconds' worth.
/// It is less than the network allows a player, so that a game never starts with a debt to pay.
const RATE: f64 = 192.0 * 1024.0;
const BURST: Duration = Duration::from_secs(6);

/// What the network charges for a request, beside its answer.
const REQUEST_COST: usize = 4096;

/// The most bytes of records that are gathered from one partner before any are taken.
const GATHERED_BYTES: usize = 8 << 20;

/// One other peer at the table.
#[derive(Default)]
pub(super) struct Partner {
    /// What it last said of itself.
    reply: Reply,
    pub applications: Vec<Application>,
    pub is_moving: bool,
    /// Whether it is no member, and so may be about to apply.
    pub is_outsider: bool,
    /// Whether it is known to have no game that this peer lacks.
    pub is_caught_up: bool,
    /// What this peer held when the partner last finished fetching from it.
    pub has_seen: Option<Digest>,
    /// The same the other way round, as the partner was last told it.
    told: Option<Digest>,
    /// When the last request about records was sent, and whether it is still open.
    asked: Option<(Time, bool)>,
    gathering: Option<Gathering>,
    /// The hash of its records when they were last all fetched.
    gave_records: Option<Hash>,
    fetching: Option<Fetching>,
    /// What it held, and which records this peer did, when its games were last all fetched.
    gave_games: Option<(Digest, Hash)>,
    /// The marks of its games that have been fetched, whatever came of that.
    tried: BTreeSet<Hash>,
    /// When all that has been fetched is paid for, counted from `BURST` before the start.
    paid_by: Time,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Reply {
    #[default]
    Unheard,
    Absent,
    Busy,
    Holds(Digest),
}

/// A partner's records, on their way. One may rest on a later one, so they are taken together.
struct Gathering {
    of: Hash,
    buckets: Box<Buckets>,
    records: Vec<ClubRecord>,
    count: u32,
    bytes: usize,
}

/// A partner's games, on their way.
struct Fetching {
    of: (Digest, Hash),
    /// While the list is coming: this peer's buckets, and how many entries have come.
    listing: Option<(Box<Buckets>, u32)>,
    wanted: BTreeMap<Hash, Hash>,
    /// The game in hand, and its bytes so far.
    logs: Option<(Hash, Vec<u8>)>,
    asked: Option<Time>,
}

impl Partner {
    /// Forgets whatever is on its way. What has been stored will not be fetched again.
    pub fn restart(&mut self) {
        let (tried, paid_by) = (std::mem::take(&mut self.tried), self.paid_by);
        *self = Self { tried, paid_by, is_caught_up: self.is_caught_up, ..Self::default() };
    }

    pub fn hear(&mut self, holds: Digest) {
        self.reply = Reply::Holds(holds);
    }

    /// Whether it has given its own status.
    pub fn speaks(&self) -> bool {
        matches!(self.reply, Reply::Holds(_))
    }

    pub fn games_left(&self) -> usize {
        self.fetching.as_ref().filter(|it| it.listing.is_none()).map_or(0, |it| it.wanted.len())
    }

    /// Notes that a game with this mark has come from elsewhere.
    pub fn forget_game(&mut self, game: Hash, mark: Hash) {
        if let Some(fetching) =
            self.fetching.as_mut().filter(|it| it.wanted.get(&game) == Some(&mark))
        {
            fetching.wanted.remove(&game);
        }
    }

    pub fn has_given_records(&self) -> bool {
        matches!(self.reply, Reply::Holds(holds) if self.gave_records == Some(holds.records))
    }

    /// What the partner holds, once there is no more of it to fetch.
    fn seen(&self) -> Option<Digest> {
        let (holds, _) = self.gave_games?;
        (self.reply == Reply::Holds(holds) && self.has_given_records()).then_some(holds)
    }

    pub fn is_settled(&self, mine: Digest, patient: bool) -> bool {
        match self.reply {
            Reply::Unheard => false,
            Reply::Absent => true,
            Reply::Busy => !patient,
            Reply::Holds(_) => self.seen().is_some() && self.has_seen == Some(mine),
        }
    }

    fn records_due(&self, urgent: bool) -> Time {
        let wait = match self.asked {
            None => return Time::ZERO,
            Some((_, true)) => ANSWER_TIME,
            _ if self.gathering.is_some()
                || self.seen().is_some_and(|it| self.told != Some(it)) =>
            {
                return self.paid_by.saturating_sub(BURST);
            }
            _ if self.reply == Reply::Busy || urgent && self.reply != Reply::Absent => ASK_SOON,
            _ => ASK_AGAIN,
        };
        self.asked.map_or(Time::ZERO, |(asked, _)| asked + wait)
    }

    fn games_due(&self) -> Option<Time> {
        let asked = self.fetching.as_ref()?.asked;
        Some(asked.map_or(self.paid_by.saturating_sub(BURST), |asked| asked + ANSWER_TIME))
    }

    pub fn deadline(&self, urgent: bool) -> Option<Time> {
        self.games_due().into_iter().chain([self.records_due(urgent || self.is_outsider)]).min()
    }

    fn ask_for_records(&mut self, now: Time) -> Ask {
        self.asked = Some((now, true));
        match &self.gathering {
            Some(it) => Ask::Records { buckets: it.buckets.clone(), skip: it.count },
            None => {
                self.told = self.seen();
                Ask::Status { seen: self.told }
            }
        }
    }

    /// Games that are `elsewhere` on their way are left for last.
    fn ask_for_games(&mut self, now: Time, elsewhere: &[Hash]) -> Option<Ask> {
        let fetching = self.fetching.as_mut()?;
        fetching.asked = Some(now);
        if let Some((buckets, skip)) = fetching.listing.clone() {
            return Some(Ask::Games { buckets, skip });
        }
        if fetching.logs.is_none() {
            let mut games = fetching.wanted.keys();
            let Some(&game) = games.clone().find(|it| !elsewhere.contains(it)).or(games.next())
            else {
                self.gave_games = self.fetching.take().map(|done| done.of);
                // With other records, it may not yet take this peer for a member.
                self.is_caught_up |= self.gave_games.is_some_and(|(it, mine)| it.records == mine);
                return None;
            };
            fetching.logs = Some((game, Vec::new()));
        }
        let (game, bytes) = fetching.logs.as_ref()?;
        Some(Ask::Logs { game: *game, offset: bytes.len() as u32 })
    }
}

impl<R> Swap<R> {
    /// Sends every request that is due.
    pub fn step(&mut self, now: Time) {
        if self.deadline().is_none_or(|due| due > now) {
            return;
        }
        let in_hand = |it: &Partner| Some(it.fetching.as_ref()?.logs.as_ref()?.0);
        let mut elsewhere: Vec<Hash> = self.partners.values().filter_map(in_hand).collect();
        for (&peer, partner) in &mut self.partners {
            let games = partner.games_due().filter(|&due| due <= now);
            let games = games.and_then(|_| partner.ask_for_games(now, &elsewhere));
            elsewhere.extend(in_hand(partner));
            let is_due = partner.records_due(self.is_urgent || partner.is_outsider) <= now;
            for ask in is_due.then(|| partner.ask_for_records(now)).into_iter().chain(games) {
                self.effects.push_back(SwapEffect::Ask(peer, wire::encode(&(self.id, ask))));
            }
        }
    }

    /// Takes an answer.
    pub fn answered(&mut self, now: Time, peer: Key, answer: &[u8]) {
        let Some(partner) = self.partners.get_mut(&peer).filter(|_| !self.is_paused) else {
            return;
        };
        let cost = Duration::from_secs_f64((answer.len() + REQUEST_COST) as f64 / RATE);
        partner.paid_by = partner.paid_by.max(now) + cost;
        match wire::decode(answer).unwrap_or(Answer::Absent) {
            idle @ (Answer::Absent | Answer::Busy) => {
                partner.restart();
                partner.is_caught_up |= matches!(idle, Answer::Absent);
                partner.reply =
                    if matches!(idle, Answer::Busy) { Reply::Busy } else { Reply::Absent };
                partner.asked = Some((now, false));
            }
            Answer::Status(status) => {
                partner.asked = Some((now, false));
                self.on_status(peer, status);
            }
            Answer::Records { skip, records, more } => {
                self.on_records(now, peer, skip, &records, more)
            }
            Answer::Games { skip, games, more } => self.on_games(peer, skip, games, more),
            Answer::Logs { game, offset, piece, more } => {
                self.on_piece(peer, (game, offset), &piece, more)
            }
        }
        self.plan(peer);
    }

    /// Starts to fetch whatever `peer` has said that it holds, unless that is done or in hand.
    fn plan(&mut self, peer: Key) {
        let is_due = |it: &Partner| {
            it.gathering.is_none() && (it.fetching.is_none() || !it.has_given_records())
        };
        if !self.partners.get(&peer).is_some_and(is_due) {
            return;
        }
        let is_member = self.club.as_ref().is_some_and(|club| club.membership().may_sit(self.me));
        let inventory = self.inventory();
        let (mine, records, games) = (inventory.digest, inventory.records, inventory.games);
        let Some(partner) = self.partners.get_mut(&peer) else { return };
        let Reply::Holds(holds) = partner.reply else { return };
        // A peer with no charter has the digest of nothing.
        if [mine.records, Hash::default()].contains(&holds.records) {
            partner.gave_records = Some(holds.records);
        }
        let state = (holds, mine.records);
        if !partner.has_given_records() {
            let (of, buckets) = (holds.records, Box::new(records));
            partner.gathering =
                Some(Gathering { of, buckets, records: Vec::new(), count: 0, bytes: 0 });
        } else if !is_member || holds.games == mine.games {
            partner.gave_games = Some(state);
            partner.is_caught_up = is_member;
        } else if partner.gave_games != Some(state) && partner.fetching.is_none() {
            if partner.gave_games.take().is_some_and(|(_, records)| records != mine.records) {
                // A game that was refused may be the club's by the records that have come since.
                partner.tried.clear();
            }
            let (listing, wanted) = (Some((Box::new(games), 0)), BTreeMap::new());
            partner.fetching =
                Some(Fetching { of: state, listing, wanted, logs: None, asked: None });
        }
    }

    fn on_records(&mut self, now: Time, peer: Key, skip: u32, records: &[Vec<u8>], more: bool) {
        let Some(partner) = self.partners.get_mut(&peer) else { return };
        let Some(gathering) = partner.gathering.as_mut().filter(|it| it.count == skip) else {
            return;
        };
        partner.asked = Some((now, false));
        gathering.count += records.len() as u32;
        gathering.bytes += records.iter().map(Vec::len).sum::<usize>();
        // An honest peer passes on no bad signature, so the rest is not worth checking.
        let checked = records.iter().map(|bytes| ClubRecord::decode(bytes));
        let checked = checked.take_while(|it| *it != Err(crate::BadRecord::Signature));
        gathering.records.extend(checked.flatten());
        let is_full = gathering.count as usize > MAX_OFFERED || gathering.bytes > GATHERED_BYTES;
        if let Some(done) = partner.gathering.take_if(|_| !more || records.is_empty() || is_full) {
            partner.gave_records = Some(done.of);
            self.add_records(done.records);
        }
    }

    fn on_games(&mut self, peer: Key, skip: u32, games: Vec<(Hash, Hash)>, more: bool) {
        let Some(Partner { fetching: Some(fetching), tried, is_caught_up, .. }) =
            self.partners.get_mut(&peer)
        else {
            return;
        };
        let Some((_, count)) = fetching.listing.as_mut().filter(|it| it.1 == skip) else { return };
        *count += games.len() as u32;
        if !more || games.is_empty() || *count as usize > MAX_GAMES {
            fetching.listing = None;
        }
        let is_new = |(game, mark): &(Hash, Hash)| {
            self.marks.get(game) != Some(mark) && !tried.contains(mark) && tried.len() < MAX_GAMES
        };
        fetching.wanted.extend(games.into_iter().filter(is_new));
        *is_caught_up &= fetching.wanted.keys().all(|game| self.marks.contains_key(game));
        fetching.asked = None;
    }

    fn on_piece(&mut self, peer: Key, (game, offset): (Hash, u32), piece: &[u8], more: bool) {
        let Some(Partner { fetching: Some(fetching), tried, .. }) = self.partners.get_mut(&peer)
        else {
            return;
        };
        let is_next =
            |(of, bytes): &&mut (Hash, Vec<u8>)| *of == game && bytes.len() == offset as usize;
        let Some((_, bytes)) = fetching.logs.as_mut().filter(is_next) else { return };
        bytes.extend_from_slice(piece);
        fetching.asked = None;
        if more && !piece.is_empty() && bytes.len() < Evidence::MAX_BYTES {
            return;
        }
        let logs = fetching.logs.take().map(|(_, bytes)| bytes).unwrap_or_default();
        // It is no longer wanted if the same has come from someone else meanwhile.
        if let Some(mark) = fetching.wanted.remove(&game) {
            tried.insert(mark);
            self.fetched += 1;
            self.offer_logs(game, logs, false);
        }
    }
}
