//! An organiser who drops out of reach between the last signature and the news that the game is on.

use std::{sync::Arc, time::Duration};

use liars_dice::{Event, Invite, Key, Reach, Terms, Text, rules::Rules};
use liars_dice_net::{self as net, Config, Net};
use liars_dice_protocol::{Identity, Input, Outgoing, Peer, Profile, VERSION};
use rand::rngs::StdRng;
use tokio::{
    sync::watch,
    task::spawn_blocking,
    time::{self, Instant},
};

use crate::support::Process;

/// Opens a table for three. From the moment that it founds the game, it says nothing until `back`.
async fn open(identity: Identity, mut net: Net, back: watch::Receiver<bool>) {
    let profile = Profile::new(Arc::new(identity), Text::name("Ann").unwrap());
    let rng = Box::new(rand::make_rng::<StdRng>());
    let mut terms = Terms::new(Rules::default());
    terms.turn_time = 0;
    let mut peer = Peer::open(profile, terms, Some(3), rng).unwrap();
    let (epoch, mut beat) = (Instant::now(), time::interval(Duration::from_millis(20)));
    let mut founded = false;
    loop {
        let event = tokio::select! {
            event = net.next() => event,
            _ = beat.tick() => None,
        };
        let input = match &event {
            Some(net::Event::Connected(peer)) => Input::Connected(Key(*peer)),
            Some(net::Event::Disconnected(peer)) => Input::Disconnected(Key(*peer)),
            Some(net::Event::Gossip { from, bytes, .. }) => Input::Gossip(Key(*from), bytes),
            Some(net::Event::Asked { peer, bytes, .. }) => Input::Asked(Key(*peer), bytes),
            _ => Input::Tick,
        };
        let out = peer.handle(epoch.elapsed(), input);
        founded |= out.events.iter().any(|event| matches!(event, Event::Start(_)));
        if founded && !*back.borrow() {
            continue;
        }
        if let (Some(net::Event::Asked { reply, .. }), Some(answer)) = (event, out.answer) {
            net.answer(reply, answer);
        }
        for outgoing in out.outgoing {
            if let Outgoing::Publish(bytes) = outgoing {
                net.publish(bytes);
            }
        }
    }
}

#[tokio::test]
async fn a_guest_who_signed_and_lost_the_organiser_can_resume_with_their_bot() {
    let identity = Identity::generate(&mut rand::make_rng::<StdRng>());
    let config =
        Config::new(identity.secret().into(), Invite::generate(), Reach::Loopback, VERSION);
    let net = Net::start(config).await.unwrap();
    let invite = net.invite().to_string();
    let (come_back, back) = watch::channel(false);

    let guest = spawn_blocking(move || {
        let home = tempfile::tempdir().unwrap();
        let mut guest = Process::json(home.path(), &["join", &invite]);
        guest.send("/bot deckhand");
        let (status, said) = guest.exit();
        assert!(status == Some(1) && said.contains("the organiser left"), "{said}");

        let seats = crate::support::saved_seats(home.path());
        assert_eq!(
            (seats.len(), said.contains("liars-dice resume --home")),
            (2, true),
            "both seats are kept, and the way back is told: {said}"
        );
        come_back.send_replace(true);
        let start = Process::json(home.path(), &["resume"]).event("start");
        assert_eq!(start["game"], seats[0].game().to_string());
    });
    tokio::select! {
        () = open(identity, net, back) => {}
        played = guest => played.unwrap(),
    }
}
