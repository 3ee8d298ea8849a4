//! What friends do at a table, and what each of their stores holds afterwards.

use std::time::Duration;

use liars_dice_client::{MemoryStore, Role, Update, clubs, logs, seats};
use liars_dice_club::Standings;
use liars_dice_protocol::{Event, Halt, Intent, Out, Terms, Text};
use liars_dice_rules::{RuleSet, Rules};
use liars_dice_verify::{Verdict, audit};
use liars_dice_view::Acquaintance;
use rand::{SeedableRng, rngs::StdRng};

use crate::{
    device::{Device, at_once},
    world::World,
};

const FRIENDS: [&str; 3] = ["Ann", "Bo", "Cy"];

fn terms() -> Terms {
    Terms::new(Rules::new(RuleSet::Classic).with_dice(2))
}

/// Three friends, at Bo's first turn.
fn under_way(seed: u64) -> World {
    let mut world = World::new(seed, &FRIENDS);
    world.gather(&[0, 1, 2], terms());
    world.run_until(|world| world.devices[1].screen.turn.is_some());
    world
}

fn last_log(device: &Device) -> Vec<u8> {
    let game = device.screen.seating.as_ref().unwrap().id;
    at_once(logs::best_of(device.store(), game)).unwrap().0
}

/// Everyone was shown one winner, holds a valid log that names them, and has no seat left.
fn assert_played_out(world: &World) {
    let winner = world.devices[0].screen.finish.as_ref().unwrap().winner;
    assert!(winner.is_some());
    for device in &world.devices {
        let (finish, log) = (device.screen.finish.as_ref().unwrap(), audit(&last_log(device)[..]));
        assert_eq!((finish.winner, log.winner()), (winner, winner));
        assert_eq!(log.verdict, Verdict::Valid);
        assert!(finish.out.iter().all(|&(_, why)| why == Out::Dice), "{:?}", finish.out);
        assert!(at_once(seats::resumable(device.store())).is_empty());
    }
}

#[test]
fn friends_finish_a_game_and_its_seed_repeats_it() {
    let [first, again, other] = [1, 1, 2].map(|seed| {
        let mut world = under_way(seed);
        world.finish();
        assert_played_out(&world);
        (world.now(), world.devices.iter().map(last_log).collect::<Vec<_>>())
    });
    assert!(first == again && first != other);
}

#[test]
fn a_killed_client_resumes_its_seat_with_the_same_dice() {
    let mut world = under_way(3);
    let cup = world.devices[1].screen.cup.clone();
    world.devices[1].kill();
    world.devices[1].start(Role::Resume { game: None, invite: None });
    world.run_until(|world| world.devices[1].screen.turn.is_some());
    assert!(cup.is_some() && world.devices[1].screen.cup == cup);
    world.finish();
    assert_played_out(&world);
}

#[test]
fn a_seat_from_an_old_backup_can_only_concede() {
    let mut world = under_way(4);
    let backup = world.devices[1].store().copy();
    world.run_until(|world| world.devices[2].screen.turn.is_some());
    let bo = &mut world.devices[1];
    bo.kill();
    bo.options.home = backup;
    bo.start(Role::Resume { game: None, invite: None });
    let halts = |update: &Update| matches!(update, Update::Game(Event::Halted(Halt::Superseded)));
    world.run_until(|world| world.devices[1].updates.iter().any(halts));
    world.devices[1].intend(Intent::Leave);
    world.finish();
    let seat = world.devices[1].screen.seating.as_ref().unwrap().me.unwrap();
    assert_eq!(world.devices[0].screen.finish.as_ref().unwrap().out[0], (seat, Out::Left));
}

#[test]
fn a_game_outlasts_a_sleep_an_outage_and_a_link_that_stays_cut() {
    let mut world = under_way(5);
    world.wires.state().asleep.insert(1);
    world.wires.state().offline.insert(2);
    let mended = world.now() + Duration::from_secs(30);
    world.run_until(|world| world.now() >= mended);
    let lost = world.devices[0].updates.iter().filter(|it| matches!(it, Update::Lost(_)));
    assert_eq!(lost.count(), 2);
    world.wires.state().asleep.clear();
    world.wires.state().offline.clear();
    world.wires.state().cut.insert((0, 2));
    world.finish();
    assert_played_out(&world);
}

#[test]
fn a_known_name_on_a_new_key_is_warned_of() {
    let mut world = World::new(6, &FRIENDS);
    let mut ann_meets = |guest: usize, has_new_key: bool| {
        if has_new_key {
            world.devices[guest].options.home = MemoryStore::default();
        }
        world.gather(&[0, guest], terms());
        world.finish();
        let known = world.devices[0].updates.iter().rev().find_map(|update| match update {
            Update::Friends(people) => people.first(),
            _ => None,
        });
        known.unwrap().1.clone()
    };
    assert_eq!(ann_meets(1, false), Acquaintance::Stranger);
    assert_eq!(ann_meets(1, false), Acquaintance::Friend(Text::name("Bo").unwrap()));
    assert_eq!(ann_meets(1, true), Acquaintance::NewKey);
    assert_eq!(ann_meets(2, true), Acquaintance::Stranger);
}

#[test]
fn a_club_game_is_filed_in_every_store() {
    let mut world = World::new(7, &FRIENDS);
    let [club, founder] = ["Friday", "Ann"].map(|name| Text::name(name).unwrap());
    let (store, rng) = (world.devices[0].store(), Box::new(StdRng::seed_from_u64(7)));
    let id = at_once(clubs::found(store, club, founder, rng)).unwrap();
    let mut terms = terms();
    terms.club = at_once(clubs::terms(store)).pop();
    world.gather(&[0, 1, 2], terms);
    world.finish();
    assert_played_out(&world);

    let screen = &world.devices[0].screen;
    let winner = screen.finish.as_ref().unwrap().winner.unwrap();
    let winner = screen.seating.as_ref().unwrap().genesis.signer(winner).unwrap().key;
    for device in &world.devices {
        let (club, problems) = at_once(clubs::open(device.store(), id, &|_, _| ())).unwrap();
        let table = Standings::of(&club, 1);
        assert_eq!((table.games, table.members.len(), problems.len()), (1, 3, 0));
        assert_eq!((table.members[0].key, table.members[0].points), (winner, 2));
    }
}
