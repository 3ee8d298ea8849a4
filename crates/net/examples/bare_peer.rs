//! The floor that the benchmark compares a player with: libp2p's gossipsub as it comes, on the
//! game's two transports, and nothing else.
//!
//! `bare_peer IP [DIAL]...` publishes 200 bytes for each line of input, and prints a JSON
//! event when it listens, gains a subscriber, or hears something.

use std::{error::Error, time::Duration};

use futures::StreamExt;
use libp2p::{Multiaddr, SwarmBuilder, gossipsub, noise, swarm::SwarmEvent, tcp, yamux};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut swarm = SwarmBuilder::with_new_identity()
        .with_tokio()
        .with_tcp(tcp::Config::default().nodelay(true), noise::Config::new, yamux::Config::default)?
        .with_quic()
        .with_behaviour(|key| {
            let signed = gossipsub::MessageAuthenticity::Signed(key.clone());
            let gossip: gossipsub::Behaviour =
                gossipsub::Behaviour::new(signed, Default::default())?;
            Ok(gossip)
        })?
        .with_swarm_config(|config| config.with_idle_connection_timeout(Duration::from_secs(3600)))
        .build();
    let topic = gossipsub::IdentTopic::new("floor");
    swarm.behaviour_mut().subscribe(&topic)?;
    let mut arguments = std::env::args().skip(1);
    let ip = arguments.next().ok_or("usage: bare_peer IP [DIAL]...")?;
    swarm.listen_on(format!("/ip4/{ip}/udp/0/quic-v1").parse()?)?;
    let tcp = swarm.listen_on(format!("/ip4/{ip}/tcp/0").parse()?)?;
    for address in arguments {
        swarm.dial(address.parse::<Multiaddr>()?)?;
    }

    let (typed, mut lines) = tokio::sync::mpsc::channel(16);
    std::thread::spawn(move || {
        std::io::stdin().lines().try_for_each(|line| typed.blocking_send(line))
    });
    loop {
        tokio::select! {
            line = lines.recv() => match line {
                Some(_) => drop(swarm.behaviour_mut().publish(topic.clone(), [0; 200])?),
                None => return Ok(()),
            },
            event = swarm.select_next_some() => match event {
                SwarmEvent::NewListenAddr { address, listener_id } if listener_id == tcp => {
                    println!(r#"{{"event":"listening","address":"{address}"}}"#);
                }
                SwarmEvent::Behaviour(gossipsub::Event::Subscribed { .. }) => {
                    println!(r#"{{"event":"subscribed"}}"#);
                }
                SwarmEvent::Behaviour(gossipsub::Event::Message { .. }) => {
                    println!(r#"{{"event":"move"}}"#);
                }
                _ => {}
            },
        }
    }
}
