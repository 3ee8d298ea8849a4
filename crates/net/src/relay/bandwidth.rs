//! The cap on what a relay sends, shared equally between the tables that want more.
//!
//! A relay holds no invite, so it takes a table to be the players whom circuits have joined. To
//! send, a table needs credit, and tables queue for that in turn. One that asks for little is
//! therefore served within one turn of each of the others, however much they have waiting.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use libp2p::PeerId;
use tokio::{
    sync::Mutex as FairMutex,
    time::{Instant, sleep_until},
};

/// The credit that a table gets in one turn, in bytes.
pub(super) const TURN: usize = 2048;
/// What each write is charged for the headers round it, from IP up to the stream's own.
const HEADERS: usize = 80;
/// How much of an idle line's time can be made up for later.
const BURST: Duration = Duration::from_millis(100);

/// A table's credit in bytes. Its streams queue for the lock, so they too take turns.
type Credit = Arc<FairMutex<usize>>;

/// What a relay is carrying.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RelayLoad {
    /// Peers that are connected.
    pub players: usize,
    /// Groups of those peers that circuits have joined. A player who waits alone counts as one.
    pub tables: usize,
    /// Circuits that are open.
    pub circuits: usize,
    /// Bytes sent since the start, with an estimate for their headers.
    pub sent: u64,
}

/// Reads a running relay's load, from any thread.
#[derive(Clone)]
pub struct RelayGauge(pub(super) Arc<Bandwidth>);

impl RelayGauge {
    /// The load at this moment.
    pub fn read(&self) -> RelayLoad {
        let users = self.0.users();
        RelayLoad {
            players: users.credits.len(),
            tables: users.credits.values().map(Arc::as_ptr).collect::<HashSet<_>>().len(),
            circuits: users.circuits.values().sum(),
            sent: self.0.sent.load(Relaxed),
        }
    }
}

#[derive(Default)]
struct Users {
    credits: HashMap<PeerId, Credit>,
    /// How many circuits are open from one peer to another.
    circuits: HashMap<(PeerId, PeerId), usize>,
}

pub(super) struct Bandwidth {
    /// How long the line takes to send one turn's credit.
    turn_time: Duration,
    /// When the line will have sent all the credit that has been given out.
    busy_until: FairMutex<Instant>,
    users: Mutex<Users>,
    sent: AtomicU64,
}

impl Bandwidth {
    pub(super) fn new(bytes_per_second: u64) -> Arc<Self> {
        Arc::new(Self {
            turn_time: Duration::from_secs_f64(TURN as f64 / bytes_per_second.max(1) as f64),
            busy_until: FairMutex::new(Instant::now()),
            users: Mutex::default(),
            sent: AtomicU64::new(0),
        })
    }

    fn users(&self) -> MutexGuard<'_, Users> {
        self.users.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn on_arrival(&self, peer: PeerId) {
        self.users().credits.entry(peer).or_default();
    }

    pub(super) fn on_departure(&self, peer: &PeerId) {
        let mut users = self.users();
        users.credits.remove(peer);
        users.circuits.retain(|(from, to), _| from != peer && to != peer);
    }

    /// The two are at one table from now on, even after the circuit has been cut.
    pub(super) fn on_circuit_opened(&self, from: PeerId, to: PeerId) -> Option<()> {
        let mut users = self.users();
        let (joining, table) = (users.credits.get(&from)?.clone(), users.credits.get(&to)?.clone());
        *users.circuits.entry((from, to)).or_default() += 1;
        for credit in users.credits.values_mut().filter(|credit| Arc::ptr_eq(credit, &joining)) {
            *credit = table.clone();
        }
        Some(())
    }

    pub(super) fn on_circuit_closed(&self, from: PeerId, to: PeerId) {
        if let Some(open) = self.users().circuits.get_mut(&(from, to)) {
            *open = open.saturating_sub(1);
        }
    }

    /// Waits until `bytes` may be sent to `peer` in one write.
    pub(super) async fn clear(self: Arc<Self>, peer: PeerId, bytes: usize) {
        let table = self.users().credits.get(&peer).cloned().unwrap_or_default();
        let mut credit = table.lock().await;
        let cost = bytes + HEADERS;
        while *credit < cost {
            let mut busy_until = self.busy_until.lock().await;
            let now = Instant::now();
            *busy_until = (*busy_until + self.turn_time).max(now + self.turn_time);
            if *busy_until > now + BURST {
                sleep_until(*busy_until - BURST).await;
            }
            *credit += TURN;
        }
        *credit -= cost;
        self.sent.fetch_add(cost as u64, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::mpsc;

    use super::*;

    /// Seats a table whose streams each write `bytes` again and again, and report every write.
    fn greedy_table(line: &Arc<Bandwidth>, streams: usize, bytes: usize, to: &mpsc::Sender<usize>) {
        let organiser = PeerId::random();
        line.on_arrival(organiser);
        for _ in 0..streams {
            let (line, to, guest) = (line.clone(), to.clone(), PeerId::random());
            line.on_arrival(guest);
            line.on_circuit_opened(guest, organiser);
            tokio::spawn(async move {
                while to.send(bytes).await.is_ok() {
                    line.clone().clear(guest, bytes).await;
                }
            });
        }
    }

    #[tokio::test]
    async fn tables_get_equal_shares_however_many_streams_they_fill() {
        const RATE: u64 = 200_000;
        let (start, line) = (Instant::now(), Bandwidth::new(RATE));
        let (to, mut writes) = mpsc::channel(4096);
        greedy_table(&line, 30, TURN, &to);
        greedy_table(&line, 1, 1000, &to);
        let gauge = RelayGauge(line.clone());
        let mut shares = HashMap::new();
        // Holding the line stands in for a long queue, which the first burst would not build.
        *line.busy_until.lock().await += BURST;
        for _ in 0..31 {
            writes.recv().await;
        }
        while gauge.read().sent < RATE {
            let bytes = writes.recv().await.unwrap();
            *shares.entry(bytes).or_insert(0) += bytes + HEADERS;
        }

        let load = gauge.read();
        assert_eq!((load.tables, load.players, load.circuits), (2, 33, 31));
        let allowed = (start.elapsed() + BURST).as_secs_f64() * RATE as f64;
        assert!(load.sent as f64 <= allowed, "{load:?}");
        let (many, one) = (shares[&TURN], shares[&1000]);
        assert!(many < 2 * one && one < 2 * many, "{many} and {one}");
    }
}
