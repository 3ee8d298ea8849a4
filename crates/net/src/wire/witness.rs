//! Asking a relay to witness a table. The request is the table's code, and the answer one byte.

use libp2p::{
    StreamProtocol,
    request_response::{self, ProtocolSupport},
};

use super::codec::Opaque;

pub(crate) type WitnessProtocol = request_response::Behaviour<Opaque>;
pub(crate) type WitnessEvent = request_response::Event<Vec<u8>, Vec<u8>>;

/// The answer of a relay that sends a witness. Any other means that it does not.
pub(crate) const ACCEPTED: [u8; 1] = [1];

pub(crate) fn protocol(support: ProtocolSupport) -> WitnessProtocol {
    request_response::Behaviour::with_codec(
        Opaque { max_request: 256, max_answer: ACCEPTED.len() },
        [(StreamProtocol::new("/liars-dice/witness/1"), support)],
        request_response::Config::default().with_max_concurrent_streams(2),
    )
}
