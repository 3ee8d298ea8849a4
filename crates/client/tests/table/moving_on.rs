//! The table goes on from a game that too few are left to end, and never back to an earlier one.

use liars_dice_client::{Role, seats};
use liars_dice_net::Invite;
use liars_dice_protocol::{Hash, Intent, Seating, Terms};
use liars_dice_rules::{RuleSet, Rules, Seat};

use crate::{
    device::{Screen, at_once},
    world::World,
};

fn screen(world: &World, person: usize) -> &Screen {
    &world.devices[person].screen
}

#[track_caller]
fn seating(world: &World, person: usize) -> &Seating {
    screen(world, person).seating.as_ref().unwrap()
}

/// Has these players ask for a rematch, and waits until they sit in it.
#[track_caller]
fn rematch(world: &mut World, players: &[usize]) -> Hash {
    let last = seating(world, players[0]).id;
    for &player in players {
        world.devices[player].intend(Intent::Rematch);
        world.wait(1);
    }
    let is_next = |it: &Seating| it.genesis.after == Some(last) && it.me.is_some();
    world.run_until(|world| players.iter().all(|&player| is_next(seating(world, player))));
    seating(world, players[0]).id
}

fn attend(world: &mut World, is_attended: bool) {
    world.devices.iter_mut().for_each(|device| device.is_attended = is_attended);
}

fn play_out(world: &mut World, people: &[usize]) {
    attend(world, true);
    world.run_until(|world| people.iter().all(|&it| screen(world, it).finish.is_some()));
}

/// The first so many of four friends have played one game, and nobody has bid in the second.
fn in_a_second_game(seed: u64, players: usize, turn_time: u32) -> (World, Invite) {
    let mut world = World::of_phones(seed, &["Ann", "Bo", "Cy", "Dee"]);
    let players = &[0, 1, 2, 3][..players];
    let mut terms = Terms::new(Rules::new(RuleSet::Classic).with_dice(1));
    terms.turn_time = turn_time;
    let invite = world.gather(players, terms);
    play_out(&mut world, players);
    attend(&mut world, false);
    rematch(&mut world, players);
    world.wait(2);
    (world, invite)
}

fn leave_for_good(world: &mut World, player: usize) {
    world.devices[player].intend(Intent::Leave);
    world.run_until(|world| screen(world, player).finish.is_some());
    world.devices[player].kill();
}

#[test]
fn players_who_left_and_are_back_play_again_with_those_whom_they_left_too_few() {
    let (mut world, invite) = in_a_second_game(1, 4, 20);
    for player in [2, 3] {
        world.wires.state().offline.insert(player);
        leave_for_good(&mut world, player);
    }
    world.wires.state().offline.clear();
    [2, 3].into_iter().for_each(|player| world.reload(player, &invite));
    world.wait(5);
    assert!(world.devices.iter().all(|it| it.screen.is_stuck));
    attend(&mut world, true);
    rematch(&mut world, &[0, 1, 2, 3]);
    play_out(&mut world, &[0, 1, 2, 3]);
    for device in &world.devices {
        assert_eq!(device.screen.finish.as_ref().unwrap().score.games, 2);
    }
}

#[test]
fn a_player_whose_opponent_has_gone_home_plays_on_with_a_spectator_but_not_at_once() {
    for turn_time in [20, 0] {
        let (mut world, invite) = in_a_second_game(2, 2, turn_time);
        world.devices[1].kill();
        world.reload(2, &invite);
        attend(&mut world, true);
        world.wait(60);
        world.devices[0].intend(Intent::Rematch);
        world.wait(1);
        assert!(screen(&world, 0).room.is_none());
        world.run_until(|world| screen(world, 0).is_stuck);
        world.devices[0].intend(Intent::Rematch);
        world.wait(1);
        assert!(at_once(seats::resumable(world.devices[0].store())).is_empty());
        world.run_until(|world| seating(world, 2).me.is_some());
        play_out(&mut world, &[0, 2]);
        assert_eq!(screen(&world, 2).finish.as_ref().unwrap().score.games, 2);
    }
}

#[test]
fn a_lobby_waits_for_a_player_who_is_back_in_the_game_that_it_set_aside() {
    let (mut world, invite) = in_a_second_game(3, 2, 20);
    world.devices[1].kill();
    attend(&mut world, true);
    world.run_until(|world| screen(world, 0).is_stuck);
    world.devices[0].intend(Intent::Rematch);
    world.wait(1);
    [0, 1].into_iter().for_each(|player| world.reload(player, &invite));
    world.wait(8);
    assert_eq!(screen(&world, 0).room.as_ref().unwrap().missing[0].to_string(), "Bo");
    assert!(screen(&world, 1).is_stuck);
}

#[test]
fn a_leave_that_nobody_heard_counts_when_its_signer_comes_back_to_watch() {
    let (mut world, invite) = in_a_second_game(4, 2, 20);
    let stayer = seating(&world, 0).me;
    world.wires.state().offline.insert(0);
    leave_for_good(&mut world, 1);
    world.reload(1, &invite);
    world.wires.state().offline.clear();
    world.wait(10);
    assert_eq!(screen(&world, 0).finish.as_ref().unwrap().winner, stayer);
}

#[test]
fn a_spectator_who_missed_several_games_draws_nobody_back_to_the_one_that_they_saw() {
    let (mut world, invite) = in_a_second_game(5, 2, 20);
    world.devices[2].start(Role::Return { invite: invite.clone() });
    world.wait(2);
    world.wires.state().offline.insert(2);
    world.wait(8);
    let mut last = seating(&world, 0).id;
    for _ in 0..3 {
        play_out(&mut world, &[0, 1]);
        last = rematch(&mut world, &[0, 1]);
    }
    play_out(&mut world, &[0, 1]);
    attend(&mut world, false);
    world.devices[1].kill();
    world.devices[0].intend(Intent::Rematch);
    world.wait(1);
    world.reload(0, &invite);
    world.wires.state().offline.clear();
    world.wait(10);
    for person in [0, 2] {
        assert_eq!(screen(&world, person).room.as_ref().unwrap().after, Some(last));
    }
    assert_eq!(screen(&world, 0).room.as_ref().unwrap().me, Some(Seat(0)));
}
