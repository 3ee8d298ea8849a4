//! A tab has neither multicast nor the DHT. It finds a table by address, or at a relay.

use libp2p::{
    PeerId,
    request_response::ResponseChannel,
    swarm::{NetworkBehaviour, dummy},
};

use crate::{
    Config, NetError, Reach,
    platform::{DhtStatus, DhtWishes, Finding, Instant},
};

#[derive(NetworkBehaviour)]
pub(crate) struct LanAndDhtProtocols {
    none: dummy::Behaviour,
}

pub(crate) type LanAndDhtEvent = LanAndDhtProtocolsEvent;

impl LanAndDhtProtocols {
    pub(crate) fn new(_: Reach, _: PeerId) -> Self {
        Self { none: dummy::Behaviour }
    }

    pub(crate) fn send_listing(&mut self, _: ResponseChannel<Vec<u8>>, _: Vec<u8>) {}
}

pub(crate) struct LanAndDht;

impl LanAndDht {
    pub(crate) fn new(_: &Config) -> Result<Self, NetError> {
        Ok(Self)
    }

    pub(crate) fn dht_status(&self) -> Option<DhtStatus> {
        None
    }

    pub(crate) fn tend_dht(
        &mut self,
        _: &mut LanAndDhtProtocols,
        _: &DhtWishes,
        _: Instant,
    ) -> Option<Instant> {
        None
    }

    pub(crate) fn on_event(
        &mut self,
        _: &mut LanAndDhtProtocols,
        event: LanAndDhtEvent,
    ) -> Vec<Finding> {
        match event {}
    }
}
