//! `liars-dice relay --witness`: a session for each table that asks, within limits.

use std::{
    collections::BTreeSet,
    fs,
    net::IpAddr,
    path::{Path, PathBuf},
    time::Duration,
};

use futures::executor::block_on;
use liars_dice_client::seats;
use liars_dice_net::Relay;
use tokio::{
    task::JoinHandle,
    time::{self, Instant},
};

use crate::{
    Conduct, Event, Home, Intent, Invite, Multiaddr, Options, Reach, Role, Session, Text, Update,
    outlet::ERR,
};

/// The most tables at once, in all and for one IPv4 address or IPv6 /64.
const TABLES: usize = 32;
const TABLES_PER_SOURCE: usize = 4;

/// How long a witness stays with no game begun, or at a game that has stalled.
const IDLE: Duration = Duration::from_secs(30 * 60);
/// How long it stays with no move. People may choose to wait for two hours.
const SILENCE: Duration = Duration::from_secs(3 * 60 * 60);
/// How long it waits for a rematch, while any player is still connected.
const AFTERWARDS: Duration = Duration::from_secs(10 * 60);
/// How long it stays at one table, whatever happens there.
const LONGEST: Duration = Duration::from_secs(12 * 60 * 60);

/// The witnesses that a relay runs. Each has a home of its own, which is deleted when it is done.
pub(super) struct Witnesses {
    folder: PathBuf,
    reach: Reach,
    relay: Vec<Multiaddr>,
    /// A witness opens no port, and is reached through the relay alone.
    circuit: Option<Multiaddr>,
    tables: Vec<WitnessedTable>,
}

struct WitnessedTable {
    /// The table and who asked, unless that was in an earlier run of the relay.
    request: Option<(Invite, Option<IpAddr>)>,
    task: JoinHandle<()>,
}

impl Witnesses {
    /// Returns to every game that an earlier run left unfinished in `folder`.
    pub fn start(folder: PathBuf, relay: &Relay, reach: Reach) -> Self {
        // A witness finds its table at the relay, and has no use for the public DHT.
        let reach = if reach == Reach::Loopback { reach } else { Reach::Lan };
        let circuit =
            relay.addresses().first().and_then(|at| format!("{at}/p2p-circuit").parse().ok());
        let relay = relay.own_addresses(reach);
        let mut witnesses = Self { folder, reach, relay, circuit, tables: Vec::new() };
        for home in fs::read_dir(&witnesses.folder).into_iter().flatten().flatten() {
            if block_on(seats::all(&Home::at(home.path()))).0.is_empty() {
                forget(&home.path());
            } else {
                let task = witnesses.send(home.path(), Role::Resume { game: None, invite: None });
                witnesses.tables.push(WitnessedTable { request: None, task });
            }
        }
        witnesses
    }

    /// Sends a witness to a table if the limits allow, and says whether it has one.
    pub fn accept(&mut self, invite: Invite, source: Option<IpAddr>) -> bool {
        self.tables.retain(|table| !table.task.is_finished());
        let requests = self.tables.iter().filter_map(|table| table.request.as_ref());
        if requests.clone().any(|(known, _)| known.same_table(&invite)) {
            return true;
        }
        let neighbours = requests.filter(|(_, from)| *from == source).count();
        if self.tables.len() >= TABLES || neighbours >= TABLES_PER_SOURCE {
            return false;
        }
        let home = self.folder.join(format!("{:016x}", rand::random::<u64>()));
        let task = self.send(home, Role::Witness { invite: invite.clone() });
        self.tables.push(WitnessedTable { request: Some((invite, source)), task });
        true
    }

    fn send(&self, home: PathBuf, role: Role) -> JoinHandle<()> {
        let mut options = Options::new(Home::at(&home));
        (options.name, options.conduct) = (Text::name("Relay").ok(), Conduct::Seconder);
        (options.reach, options.relays) = (Some(self.reach), self.relay.clone());
        options.listen.extend(self.circuit.clone());
        tokio::spawn(async move {
            if let Err(error) = attend(options, role).await {
                let _ = ERR.send(format!("liars-dice: a witness has stopped: {error}\n"));
            }
            forget(&home);
        })
    }
}

/// Deletes a witness's home, which holds the table's invite. The next start tries again.
fn forget(home: &Path) {
    let _ = fs::remove_dir_all(home);
}

/// Stays at one table for as long as it is of use there.
async fn attend(options: Options, role: Role) -> Result<(), crate::Error> {
    let mut session = Session::start(options, role).await?;
    let latest = Instant::now() + LONGEST;
    let (mut until, mut is_over, mut linked) = (Instant::now() + IDLE, false, BTreeSet::new());
    while let Ok(Some(update)) = time::timeout_at(until.min(latest), session.next()).await {
        let now = Instant::now();
        match update {
            Update::Game(Event::Start(_)) => {
                // It only ever seconds a player, so after a restart it need wait for nobody.
                session.send(Intent::Ready);
                (until, is_over) = (now + SILENCE, false);
            }
            Update::Game(Event::Move(..)) => until = now + SILENCE,
            Update::Game(Event::Stalled) => until = now + IDLE,
            Update::Game(Event::End(_)) => (until, is_over) = (now + AFTERWARDS, true),
            Update::Game(Event::Lobby(_)) if is_over => (until, is_over) = (now + IDLE, false),
            Update::Game(Event::TurnedAway(_) | Event::Halted(_)) => break,
            Update::Link { key, .. } => drop(linked.insert(key)),
            Update::Lost(key) => drop(linked.remove(&key)),
            Update::Failed(error) => return Err(error),
            _ => {}
        }
        if is_over && linked.is_empty() {
            break;
        }
    }
    session.close().await.map(drop)
}
