//! Trying the Nostr relays as a table would, with an event that must come back.

use tokio::task::JoinHandle;

use crate::{
    Config, NetError, NostrRelay, NostrState,
    invite::Secret,
    nostr::{Carrier, Line},
};

/// Runs until every relay has shown how it treats us, which each must within its time limits.
pub(super) fn probe(config: Config) -> Result<JoinHandle<Vec<(NostrRelay, NostrState)>>, NetError> {
    let relays = NostrRelay::chosen(&config)?;
    Ok(tokio::spawn(async move {
        // The code is thrown away, so it need not be hard to guess from the topic.
        let (secret, lines) = (Secret::plain(&config.invite), relays.iter().map(Line::open));
        let mut carrier = Carrier::start(&config, &secret, lines.collect());
        loop {
            carrier.next().await;
            let states = carrier.post().states();
            if states.iter().all(|(_, state)| *state != NostrState::Trying) {
                return states.to_vec();
            }
        }
    }))
}
