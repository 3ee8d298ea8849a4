//! A stored log is only ever added to, and the history says what the player did in it.

use futures::executor::block_on;
use liars_dice_client::{MemoryStore, history, identity, logs};
use liars_dice_protocol::{Hash, Identity, Key, Signer, wire};
use liars_dice_rules::Seat;
use liars_dice_verify::{GameResult, Verdict, audit, game_of, genesis_of};

use crate::{names, put, quietly, read, vector};

fn add(store: &MemoryStore, log: &[u8]) -> Vec<u8> {
    let name = block_on(logs::add(store, game_of(log).unwrap(), Key::default(), log)).unwrap();
    read(store, &name).unwrap()
}

fn lines(log: &[u8]) -> Vec<&[u8]> {
    log.split_inclusive(|&byte| byte == b'\n').collect()
}

fn best(store: &MemoryStore, game: Hash) -> GameResult {
    block_on(logs::best_of(store, game)).unwrap().1
}

#[test]
fn an_earlier_state_of_a_game_never_replaces_its_end() {
    let whole = vector("logs/witness.jsonl");
    let (store, start) = (MemoryStore::default(), lines(&whole)[..6].concat());
    assert_eq!(add(&store, &start), start);
    assert_eq!(add(&store, &whole), whole);
    assert_eq!(add(&store, &start), whole);
    assert_eq!(names(&store, "logs", "").len(), 1);
}

#[test]
fn two_parts_of_a_log_are_kept_as_one() {
    let whole = vector("logs/witness.jsonl");
    let (store, all) = (MemoryStore::default(), lines(&whole));
    add(&store, &all[..10].concat());
    let both = add(&store, &[&all[..1], &all[8..]].concat().concat());
    assert_eq!(audit(&both[..]).verdict, Verdict::Valid);
    assert_eq!(lines(&both), all);
}

#[test]
fn a_rival_ending_is_kept_beside_the_first() {
    let (one, other) = (vector("logs/fork-side-a.jsonl"), vector("logs/fork-side-b.jsonl"));
    let store = MemoryStore::default();
    add(&store, &one);
    assert_eq!(add(&store, &other), other);
    let kept: Vec<_> = names(&store, "logs", "").iter().flat_map(|it| read(&store, it)).collect();
    assert!(kept.len() == 2 && kept.contains(&one));
}

#[test]
fn a_sound_log_takes_the_place_of_a_damaged_one_which_is_kept() {
    let (store, whole) = (MemoryStore::default(), vector("logs/witness.jsonl"));
    add(&store, &whole);
    let (game, name) = (game_of(&whole[..]).unwrap(), names(&store, "logs", "").remove(0));
    let result = best(&store, game);
    put(&store, &name, b"\0\0\0\0");
    assert!(block_on(logs::best_of(&store, game)).is_none());
    assert_eq!(add(&store, &whole), whole);
    assert_eq!(best(&store, game), result);
    assert_eq!(read(&store, &names(&store, "logs", ".damaged")[0]).unwrap(), b"\0\0\0\0");
}

#[test]
fn a_witness_who_holds_a_players_log_has_not_played() {
    let (store, log) = (MemoryStore::default(), vector("logs/v2-witness-timeout.jsonl"));
    let genesis = genesis_of(&log[..]).unwrap();
    block_on(logs::add(&store, genesis.id(), genesis.players[1].key, &log)).unwrap();
    let seat = || {
        let found = block_on(history::read(&store, &Default::default(), &quietly)).unwrap();
        found.history.games[0].seat
    };
    assert_eq!(seat(), Some(Seat(1)), "with no key, the log is taken for a guest's own");
    // The keys of the frozen logs follow from their seats.
    let witness = Identity::from_secret(&wire::hash("test identity", &2_usize).0);
    assert_eq!(Some(witness.key()), genesis.witness.map(|witness| witness.key));
    block_on(identity::lasting(&store, witness)).unwrap();
    assert_eq!(seat(), None);
}
