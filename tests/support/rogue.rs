//! A cheating player on loopback: the real peer and the real network, with a trick in between.

use std::{sync::Arc, time::Duration};

use liars_dice_net::{self as net, Config, Invite, Net, Reach};
use liars_dice_protocol::{
    Event, Identity, Input, Intent, Key, Outgoing, Peer, Profile, Text, VERSION, packet::Packet,
    wire,
};
use liars_dice_rules::{Move, Seat};
use liars_dice_sim::{Channel, Cheat, Trick};
use rand::{Rng, rngs::StdRng};
use tokio::{
    sync::watch,
    time::{self, Instant},
};

/// Joins the table as Mallory and plays `trick` on the `victims`, until the future is dropped.
/// With `flood`, it also sends all the junk that it can, and counts the bytes there.
pub async fn play(
    invite: Invite,
    trick: Trick,
    victims: &[usize],
    flood: Option<&watch::Sender<usize>>,
) {
    let mut rng: StdRng = rand::make_rng();
    let identity = Arc::new(Identity::generate(&mut rng));
    let key = ed25519_dalek::SigningKey::from_bytes(identity.secret());
    let net = Net::start(Config::new(key, invite, Reach::Loopback, VERSION)).await;
    let profile = Profile::new(identity.clone(), Text::name("Mallory").expect("a short name"));
    let mut rogue = Rogue {
        peer: Peer::join(profile, false, Box::new(rand::make_rng::<StdRng>())),
        cheat: Cheat::new(identity, trick),
        net: net.expect("a port on loopback"),
        epoch: Instant::now(),
    };
    rogue.cheat.victims = victims.iter().copied().map(Seat).collect();

    let mut beat = time::interval(Duration::from_millis(20));
    beat.set_missed_tick_behavior(time::MissedTickBehavior::Delay);
    for serial in 0.. {
        tokio::select! {
            Some(event) = rogue.net.next() => rogue.hear(event),
            _ = beat.tick() => {
                rogue.feed(Input::Tick);
                flood.inspect(|bytes| rogue.flood(serial, &mut rng, bytes));
            }
        }
        if let Some(bidding) = rogue.peer.my_turn() {
            let mv = if bidding.standing().is_some() { Move::Liar } else { bidding.raises()[0] };
            rogue.feed(Input::Intent(Intent::Move(mv)));
        }
    }
}

struct Rogue {
    peer: Peer,
    cheat: Cheat,
    net: Net,
    epoch: Instant,
}

impl Rogue {
    fn hear(&mut self, event: net::Event) {
        match event {
            net::Event::Connected(peer) => self.feed(Input::Connected(Key(peer))),
            net::Event::Disconnected(peer) => self.feed(Input::Disconnected(Key(peer))),
            net::Event::Unanswered(peer) => self.feed(Input::Unanswered(Key(peer))),
            net::Event::Gossip { from, bytes, .. } => {
                self.feed(Input::Gossip(Key(from), &self.censor(Channel::Gossip, &bytes)))
            }
            net::Event::Answered { peer, bytes } => {
                self.feed(Input::Answered(Key(peer), &self.censor(Channel::Answer, &bytes)))
            }
            net::Event::Asked { peer, bytes, reply } => {
                let answer = self.feed(Input::Asked(Key(peer), &bytes)).unwrap_or_default();
                self.net.answer(reply, self.disguise(Channel::Answer, Key(peer), &answer));
                None
            }
            _ => None,
        };
    }

    /// Returns the answer, if the input was a request.
    fn feed(&mut self, input: Input<'_>) -> Option<Vec<u8>> {
        let out = self.peer.handle(self.epoch.elapsed(), input);
        for outgoing in out.outgoing {
            match outgoing {
                Outgoing::Ask(peer, bytes) => self.net.ask(peer.0, bytes),
                // Gossip reaches everyone alike. Where the stories differ, each gets theirs by sync.
                Outgoing::Publish(bytes) => {
                    let players = self.peer.ledger().into_iter().flat_map(|l| &l.genesis().players);
                    let mut stories =
                        players.map(|p| self.disguise(Channel::Gossip, p.key, &bytes));
                    if stories.all(|story| story == bytes) {
                        self.net.publish(bytes.clone());
                    }
                }
            }
        }
        for event in out.events {
            if let Event::Start(seating) = event {
                self.net.seat(seating.genesis.players.iter().map(|player| player.key.0).collect());
            }
        }
        out.answer
    }

    fn censor(&self, channel: Channel, bytes: &[u8]) -> Vec<u8> {
        channel.rewrite(bytes, |messages| {
            self.peer.ledger().inspect(|ledger| self.cheat.censor(ledger, messages));
        })
    }

    fn disguise(&self, channel: Channel, to: Key, bytes: &[u8]) -> Vec<u8> {
        channel.rewrite(bytes, |messages| {
            if let Some(ledger) = self.peer.ledger() {
                self.cheat.disguise(ledger, ledger.genesis().seat_of(to), messages);
            }
        })
    }

    /// Well signed junk, then noise as gossip and as requests.
    fn flood(&self, serial: u32, rng: &mut StdRng, sent: &watch::Sender<usize>) {
        let Some(ledger) = self.peer.ledger() else { return };
        let junk = self.cheat.junk(ledger, serial * 20..(serial + 1) * 20);
        self.net.publish(wire::encode(&Packet::Messages(junk)));
        let mut noise = vec![0; net::MAX_GOSSIP];
        for player in &ledger.genesis().players {
            self.net.ask(player.key.0, noise[..net::MAX_REQUEST].to_vec());
        }
        for _ in 0..8 {
            rng.fill_bytes(&mut noise[..64]);
            self.net.publish(noise.clone());
            sent.send_modify(|bytes| *bytes += noise.len());
        }
    }
}
