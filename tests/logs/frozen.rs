//! Files of version 1, which every release must open.

use std::{fs, path::Path, sync::Arc};

use futures::executor::block_on;
use liars_dice_client::{
    Store, identity,
    seats::{self, SavedSeat},
};
use liars_dice_protocol::{
    Event, Input, Intent, Key, Outgoing, Peer, Profile, Signer, Status, Time,
};
use liars_dice_store::Home;
use rand::{SeedableRng, rngs::StdRng};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{json_lines, run, vectors};

fn expected(path: impl AsRef<Path>) -> Value {
    fs::read_to_string(path).unwrap().parse().unwrap()
}

/// A copy of the frozen home.
pub fn home() -> TempDir {
    let (frozen, home) = (vectors().join("home"), tempfile::tempdir().unwrap());
    fs::copy(frozen.join("identity.json"), home.path().join("identity.json")).unwrap();
    fs::create_dir(home.path().join("games")).unwrap();
    for file in frozen.join("games").read_dir().unwrap().map(Result::unwrap) {
        fs::copy(file.path(), home.path().join("games").join(file.file_name())).unwrap();
    }
    home
}

#[test]
fn every_vector_gets_its_verdict_and_exit_status() {
    let files = vectors().join("logs").read_dir().unwrap().map(|file| file.unwrap().path());
    let logs: Vec<_> = files.filter(|path| path.extension().unwrap() == "jsonl").collect();
    assert!(logs.len() >= 50);
    for log in logs {
        let (status, said) = run(&["verify", "--json", log.to_str().unwrap()]);
        let (found, expected) = (&json_lines(&said)[0], expected(log.with_extension("json")));
        for (field, value) in expected.as_object().unwrap().iter().filter(|(f, _)| *f != "about") {
            assert_eq!(&found[field], value, "{field} of {}", log.display());
        }
        let statuses = [("valid", 0), ("invalid", 1), ("unfinished", 3)];
        assert!(statuses.contains(&(expected["verdict"].as_str().unwrap(), status)), "{said}");
        assert_eq!(found["reason"].is_string() && found["line"].is_u64(), status == 1, "{said}");
    }
}

#[test]
fn the_frozen_identity_opens() {
    let key = block_on(identity::stored(&Home::at(home().path()))).unwrap().unwrap().key();
    assert_eq!(key.to_string(), expected(vectors().join("home.json"))["key"]);
}

/// Hands `input` to peer `to`, and delivers everything that follows from it.
fn deliver(
    peers: &mut [(Key, Peer, Vec<Event>)],
    now: Time,
    to: usize,
    input: Input<'_>,
) -> Option<Vec<u8>> {
    let (from, out) = (peers[to].0, peers[to].1.handle(now, input));
    peers[to].2.extend(out.events);
    for outgoing in out.outgoing {
        for other in (0..peers.len()).filter(|&other| other != to) {
            match &outgoing {
                Outgoing::Publish(bytes) => {
                    drop(deliver(peers, now, other, Input::Gossip(from, bytes)))
                }
                Outgoing::Ask(key, bytes) if *key == peers[other].0 => {
                    let answer = deliver(peers, now, other, Input::Asked(from, bytes)).unwrap();
                    deliver(peers, now, to, Input::Answered(*key, &answer));
                }
                _ => {}
            }
        }
    }
    out.answer
}

#[test]
fn the_frozen_game_resumes_with_the_same_dice_and_is_played_out() {
    let (folder, expected) = (home(), expected(vectors().join("home.json")));
    let home = Home::at(folder.path());
    let (mut seats, errors) = block_on(seats::all(&home));
    assert_eq!((seats.len(), errors.len()), (3, 0));
    seats.sort_by_key(|seat| seat.genesis.seat_of(seat.key()));
    let resume = |seat: &SavedSeat| {
        // The network's part is opened but not used, since its ports may be anyone's by now.
        seat.network["invite"].as_str().unwrap().parse::<liars_dice::Invite>().unwrap();
        serde_json::from_value::<liars_dice_net::Saved>(seat.network["saved"].clone()).unwrap();
        let records = block_on(home.open_journal(&seat.journal_name())).unwrap().entries;
        let name = seat.player().unwrap().name.clone();
        let profile = Profile::new(Arc::new(seat.identity.clone()), name);
        let rng = Box::new(StdRng::from_seed(seat.key().0));
        (seat.key(), Peer::resume(Time::ZERO, profile, records, rng).unwrap(), Vec::new())
    };
    let mut peers: Vec<_> = seats.iter().map(resume).collect();
    for (to, other) in [(0, 1), (1, 0), (0, 2), (2, 0), (1, 2), (2, 1)] {
        deliver(&mut peers, Time::ZERO, to, Input::Connected(seats[other].key()));
    }
    for (second, to) in (0..300).zip((0..3).cycle()) {
        let mv = peers[to].1.my_turn().and_then(|bidding| bidding.legal().pop());
        let input = mv.map_or(Input::Tick, |mv| Input::Intent(Intent::Move(mv)));
        deliver(&mut peers, Time::from_secs(second), to, input);
    }

    let (_, peer, events) = &peers[0];
    let first_deal = events.iter().find_map(|event| match event {
        Event::Round { number, cup, .. } => Some(json!([number, cup.as_deref()])),
        _ => None,
    });
    assert_eq!(first_deal, Some(json!([expected["round"], expected["cup"]])));
    let ledger = peer.ledger().unwrap();
    assert_eq!(ledger.id().to_string(), expected["game"]);
    assert!(matches!(ledger.status(), Status::Over(Some(_))) && ledger.frauds().count() == 0);
}
