//! The libp2p protocols that a player runs. Those that a reach has no use for are switched off.

use std::time::Duration;

use libp2p::{
    StreamProtocol, Swarm,
    gossipsub::{
        self, IdentTopic, IdentityTransform, MessageAuthenticity, MessageId, TopicHash,
        ValidationMode, WhitelistSubscriptionFilter,
    },
    identify,
    identity::Keypair,
    ping, relay, rendezvous,
    request_response::{self, ProtocolSupport},
    swarm::{NetworkBehaviour, behaviour::toggle::Toggle},
};
use sha2::{Digest, Sha256};

use crate::{
    MAX_ANSWER, MAX_GOSSIP, MAX_REQUEST, NetError, Reach,
    platform::{self, HolePunch, LanAndDhtProtocols, TabCarrier, TabSockets},
    wire::{
        codec::Opaque,
        gate::Gate,
        guard::Dials,
        meter::Admitted,
        streams::FrameStreams,
        transport::{self, Kind},
        witness::{self, WitnessProtocol},
    },
};

/// Requests to one peer that may await their answers.
pub(super) const MAX_ASKS: usize = 16;
const ASK_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(NetworkBehaviour)]
pub(super) struct Behaviour {
    // Before `streams`, so that a gate is open by the time that its `Welcome` leaves.
    pub table: Gate<TableProtocols>,
    /// Open to tabs alone, so that no terminal takes this one for a public relay.
    pub carrier: Gate<TabCarrier>,
    pub streams: FrameStreams,
    pub lan_and_dht: LanAndDhtProtocols,
    pub relaying: Toggle<Relaying>,
}

/// For holders of the invite only.
#[derive(NetworkBehaviour)]
pub(super) struct TableProtocols {
    pub gossip: gossipsub::Behaviour<IdentityTransform, WhitelistSubscriptionFilter>,
    pub requests: request_response::Behaviour<Opaque>,
}

#[derive(NetworkBehaviour)]
pub(super) struct Relaying {
    pub circuits: relay::client::Behaviour,
    pub identify: identify::Behaviour,
    pub punch: HolePunch,
    pub rendezvous: rendezvous::client::Behaviour,
    pub ping: ping::Behaviour,
    pub witness: WitnessProtocol,
}

/// The gate keeps tables apart, so all can share one name, and it is sent with every message.
const TOPIC: &str = "t";

pub(super) fn topic() -> TopicHash {
    TopicHash::from_raw(TOPIC)
}

pub(super) fn swarm(
    key: &Keypair,
    reach: Reach,
    has_relays: bool,
    admitted: Admitted,
    dials: Dials,
    tabs: TabSockets,
) -> Result<Swarm<Behaviour>, NetError> {
    let me = key.public().to_peer_id();
    let is_internet = reach == Reach::Internet;
    let (circuits, client) =
        (has_relays || is_internet || platform::IS_TAB).then(|| relay::client::new(me)).unzip();
    let relaying = client.map(|circuits| Relaying {
        circuits,
        identify: transport::identify(key),
        punch: platform::hole_punch(me),
        rendezvous: rendezvous::client::Behaviour::new(key.clone()),
        ping: ping::Behaviour::new(ping::Config::new().with_timeout(Duration::from_secs(5))),
        witness: witness::protocol(ProtocolSupport::Outbound),
    });
    let behaviour = Behaviour {
        table: Gate::reintroducing(table()),
        carrier: Gate::new(platform::tab_carrier(me)),
        streams: FrameStreams::default(),
        lan_and_dht: LanAndDhtProtocols::new(reach, me),
        relaying: relaying.into(),
    };
    transport::swarm_with_tabs(
        key,
        reach,
        Kind::Player { circuits, admitted, dials },
        tabs,
        behaviour,
    )
}

fn table() -> TableProtocols {
    // Everyone is connected to everyone, so a publisher sends to all, and there is no mesh to
    // graft or to gossip about. `traffic::pass_on` picks the few who need a copy.
    let config = gossipsub::ConfigBuilder::default()
        .protocol_id("/liars-dice/gossip/1", gossipsub::Version::V1_1)
        .flood_publish(true)
        .mesh_outbound_min(0)
        .mesh_n_low(0)
        .mesh_n(0)
        .mesh_n_high(0)
        .gossip_lazy(0)
        .gossip_factor(0.0)
        .history_gossip(0)
        .history_length(2)
        .heartbeat_interval(Duration::from_secs(2))
        .duplicate_cache_time(Duration::from_secs(2))
        .validate_messages()
        .validation_mode(ValidationMode::Anonymous)
        .message_id_fn(|message| MessageId::new(&Sha256::digest(&message.data)))
        // gossipsub holds its whole read buffer to this, the start of the next message included.
        .max_transmit_size(MAX_GOSSIP + 16 * 1024)
        .max_publish_messages(1)
        .connection_handler_queue_len(1024)
        .build()
        .expect("the settings agree");
    let only_ours = WhitelistSubscriptionFilter([topic()].into());
    let mut gossip = gossipsub::Behaviour::new_with_subscription_filter(
        MessageAuthenticity::Anonymous,
        config,
        only_ours,
    )
    .expect("anonymous messages suit anonymous validation");
    gossip.subscribe(&IdentTopic::new(TOPIC)).expect("the filter allows it");

    let requests = request_response::Behaviour::with_codec(
        Opaque { max_request: MAX_REQUEST, max_answer: MAX_ANSWER },
        [(StreamProtocol::new("/liars-dice/sync/1"), ProtocolSupport::Full)],
        request_response::Config::default()
            .with_request_timeout(ASK_TIMEOUT)
            .with_max_concurrent_streams(2 * MAX_ASKS + 8),
    );
    TableProtocols { gossip, requests }
}
