//! Proving the invite both ways on each connection, and saying goodbye.

use std::{collections::HashMap, time::Duration};

use libp2p::{PeerId, swarm::ConnectionId};

use super::{
    address_book::AddressBook,
    connections::{Connection, ConnectionStage, Connections},
    io::NodeIo,
    members::Members,
    secrets::TableSecrets,
};
use crate::{
    Config, PeerKey, Reach,
    address::Address,
    identity,
    platform::Instant,
    wire::{
        frame::{Frame, Hello, Parting},
        guard::most_crowded,
        streams::Heard,
    },
};

/// Inbound connections that have not proved the invite.
const MAX_STRANGERS: usize = 32;
/// Admitted connections to one peer. More than one is a passing state.
const MAX_PER_PEER: usize = 4;
const TIME_TO_PROVE: Duration = Duration::from_secs(10);
/// Gossip and frames travel on different streams; this lets the former finish first.
const LINGER: Duration = Duration::from_millis(25);
/// How long a peer gets to act on a `Bye`.
const TIME_TO_GO: Duration = Duration::from_secs(1);

/// How far the exchange of proofs on one connection has come.
#[derive(Default)]
struct Handshake {
    has_sent_hello: bool,
    hello: Option<Hello>,
    is_welcomed: bool,
    /// A `Bye` that came before we could check the `Hello`.
    early_bye: Option<Parting>,
}

/// What the node's other parts need to know about a connection.
pub(super) enum AdmissionOutcome {
    /// Each side has accepted the other's proof.
    Live(ConnectionId, PeerId),
    /// The peer is at another table.
    OtherTable(PeerId),
    /// A holder of the invite runs an earlier or a later version.
    OtherVersion { peer: PeerId, is_newer: bool },
    /// The peer does not speak our protocol.
    Foreign(PeerId),
    /// A holder of the invite has no room for us.
    Full(PeerId),
    /// A holder of the invite said goodbye.
    Left(PeerId),
}

pub(super) struct Admission {
    me: PeerKey,
    version: u16,
    /// Tells this run of the program from any other with the same key.
    run: u64,
    /// Whether our proofs can leave the machine, and so must use the stretched secret.
    stretches: bool,
    pub secrets: TableSecrets,
    handshakes: HashMap<ConnectionId, Handshake>,
    outcomes: Vec<AdmissionOutcome>,
}

impl Admission {
    pub(super) fn new(config: &Config) -> Self {
        let stretches = config.reach != Reach::Loopback;
        let mut secrets = TableSecrets::new(&config.invite);
        if stretches {
            secrets.stretched();
        }
        Self {
            me: config.key.verifying_key().to_bytes(),
            version: config.protocol_version,
            run: rand::random(),
            stretches,
            secrets,
            handshakes: HashMap::new(),
            outcomes: Vec::new(),
        }
    }

    pub(super) fn take_outcomes(&mut self) -> Vec<AdmissionOutcome> {
        std::mem::take(&mut self.outcomes)
    }

    /// Takes anything but a live connection's ordinary frames. [`Self::advance`] comes next.
    pub(super) fn on_heard(
        &mut self,
        io: &mut NodeIo,
        connections: &mut Connections,
        id: ConnectionId,
        heard: Heard,
    ) {
        let Some(connection) = connections.get_mut(id) else {
            return;
        };
        match (heard, connection.stage) {
            (Heard::Frame(Frame::Bye(why)), _) => self.on_bye(id, connection, why),
            (_, ConnectionStage::Foreign | ConnectionStage::Refused) => return,
            (Heard::Frame(Frame::Hello(hello)), ConnectionStage::Stranger) => {
                self.handshake(id).hello = Some(hello);
            }
            (Heard::Frame(Frame::Welcome), _) => self.handshake(id).is_welcomed = true,
            (Heard::Foreign, ConnectionStage::Stranger) => {
                connection.stage = ConnectionStage::Foreign;
                self.outcomes.push(AdmissionOutcome::Foreign(connection.peer));
            }
            // The peer is about to close it, or we are.
            (Heard::Broken, _) if connection.is_parting() => {}
            _ => connections.hang_up(io, id),
        }
        io.alarm.ring();
    }

    fn handshake(&mut self, id: ConnectionId) -> &mut Handshake {
        self.handshakes.entry(id).or_default()
    }

    fn on_bye(&mut self, id: ConnectionId, connection: &mut Connection, why: Parting) {
        if connection.stage == ConnectionStage::Stranger && self.handshake(id).hello.is_some() {
            // Its `Hello` is waiting for the stretch, and will say whether to believe it.
            self.handshake(id).early_bye = Some(why);
            return;
        }
        connection.close_at = Some(Instant::now() + LINGER);
        if connection.is_admitted() {
            self.outcomes.push(AdmissionOutcome::Left(connection.peer));
            self.on_turned_away(connection.peer, why);
        }
    }

    /// A refusal is believed only from a peer that has proved the invite.
    fn on_turned_away(&mut self, peer: PeerId, why: Parting) {
        if why == Parting::Full {
            self.outcomes.push(AdmissionOutcome::Full(peer));
        }
    }

    /// Takes whichever steps of the handshake are possible now.
    pub(super) fn advance(
        &mut self,
        io: &mut NodeIo,
        connections: &mut Connections,
        members: &mut Members,
        book: &mut AddressBook,
        id: ConnectionId,
    ) -> Option<()> {
        let &Connection { peer, stage, .. } = connections.get(id).filter(|c| c.is_proving())?;
        let key = identity::peer_key(&peer)?;
        if !self.handshake(id).has_sent_hello {
            let Self { version, run, stretches: stretched, .. } = *self;
            let proof = self.secrets.get(stretched)?.proof(&self.me, &key);
            self.handshake(id).has_sent_hello = true;
            let hello = Hello { version, run, stretched, proof };
            connections.send(io, id, Frame::Hello(hello));
        }
        if stage == ConnectionStage::Stranger {
            let hello = self.handshake(id).hello?;
            let is_proved =
                self.secrets.get(hello.stretched)?.accepts(&hello.proof, &key, &self.me);
            let refusal = if !is_proved {
                self.outcomes.push(AdmissionOutcome::OtherTable(peer));
                Some(Parting::Mismatch)
            } else if hello.version != self.version {
                let is_newer = hello.version > self.version;
                self.outcomes.push(AdmissionOutcome::OtherVersion { peer, is_newer });
                Some(Parting::Mismatch)
            } else {
                (!members.has_room_for(io, &peer)).then_some(Parting::Full)
            };
            if let Some(why) = self.handshake(id).early_bye {
                connections.hang_up(io, id);
                if refusal.is_none() {
                    self.on_turned_away(peer, why);
                }
            } else if let Some(why) = refusal {
                tracing::debug!(%peer, ?why, "refused");
                let connection = connections.get_mut(id)?;
                connection.stage = ConnectionStage::Refused;
                connection.bye = Some((io.alarm.now, why));
            } else {
                members.note_losses(io, connections);
                let has_restarted = members.admit(book, peer, key, hello.run);
                welcome(io, connections, id, has_restarted);
            }
        }
        let connection = connections.get_mut(id)?;
        if connection.stage == ConnectionStage::Admitted && self.handshake(id).is_welcomed {
            connection.stage = ConnectionStage::Live;
            self.outcomes.push(AdmissionOutcome::Live(id, peer));
        }
        Some(())
    }

    /// Sends the goodbyes that are due, and closes the connections whose time is up.
    pub(super) fn tend(
        &mut self,
        io: &mut NodeIo,
        connections: &mut Connections,
        members: &Members,
    ) {
        for id in connections.ids(|_| true) {
            let Some(connection) = connections.get_mut(id) else {
                continue;
            };
            if let Some((at, why)) = connection.bye
                && io.alarm.is_due(at)
                && (!members.is_being_answered(&connection.peer)
                    || io.alarm.is_due(at + TIME_TO_GO))
            {
                connection.bye = None;
                connection.close_at.get_or_insert(io.alarm.now + TIME_TO_GO);
                io.swarm.behaviour_mut().streams.send(connection.peer, id, Frame::Bye(why));
            }
            // A relay or a DHT node that we dialled has nothing to prove, and stays until idle.
            let is_wanted =
                connection.stage == ConnectionStage::Foreign && connection.endpoint.is_dialer();
            let must_prove = !connection.is_live() && !is_wanted;
            let deadline = must_prove.then_some(connection.since + TIME_TO_PROVE);
            if [deadline, connection.close_at].into_iter().flatten().any(|at| io.alarm.is_due(at)) {
                connections.hang_up(io, id);
            }
        }
        self.handshakes.retain(|id, _| connections.get(*id).is_some_and(Connection::is_proving));
    }
}

fn welcome(
    io: &mut NodeIo,
    connections: &mut Connections,
    id: ConnectionId,
    has_restarted: bool,
) -> Option<()> {
    let connection = connections.get_mut(id)?;
    connection.stage = ConnectionStage::Admitted;
    let peer = connection.peer;
    // The peer's dead connections must go first, or they would swallow our subscription.
    let all = connections.ids(|c| c.peer == peer && c.is_admitted());
    let excess = all.len().saturating_sub(MAX_PER_PEER);
    for (place, old) in all.into_iter().filter(|old| *old != id).enumerate() {
        if has_restarted || place < excess {
            connections.hang_up(io, old);
        }
    }
    connections.admit(io, id);
    connections.send(io, id, Frame::Welcome);
    Some(())
}

/// Closes one inbound connection if too many have yet to prove the invite.
pub(super) fn make_room(io: &mut NodeIo, connections: &mut Connections, members: &Members) {
    let strangers =
        connections.iter().filter(|(_, c)| c.endpoint.is_listener() && !c.is_admitted());
    let (players, mut strangers): (Vec<_>, Vec<_>) =
        strangers.partition(|(_, c)| members.seats().contains(&c.peer));
    // Seated players are counted separately, so that strangers cannot crowd them out.
    if players.len() > MAX_STRANGERS {
        strangers = players;
    }
    let sources: Vec<_> = strangers.iter().map(|(_, c)| c.via().source()).collect();
    if strangers.len() > MAX_STRANGERS
        && let Some(at) = most_crowded(&sources)
    {
        connections.hang_up(io, strangers[at].0);
    }
}

/// Says goodbye on each connection, once what is queued for it has left. Connections to relays
/// stay, since circuits may still need them.
pub(super) fn say_goodbye(
    io: &mut NodeIo,
    connections: &mut Connections,
    is_relay: impl Fn(&PeerId) -> bool,
) {
    for connection in connections.values_mut().filter(|c| c.is_admitted()) {
        connection.bye = Some((Instant::now() + LINGER, Parting::Leaving));
    }
    connections.hang_up_all(io, |c| !c.is_admitted() && !is_relay(&c.peer));
}
