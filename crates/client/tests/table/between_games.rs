//! Whoever wants a seat has one in the next game, whenever they come.

use liars_dice_bots::Level;
use liars_dice_client::{Request, Role, Update, clubs};
use liars_dice_net::Invite;
use liars_dice_protocol::{Intent, Room, Terms, Text};
use liars_dice_rules::{RuleSet, Rules, Seat};
use rand::{SeedableRng, rngs::StdRng};

use crate::{
    device::{Device, Screen, at_once},
    world::World,
};

fn terms() -> Terms {
    Terms::new(Rules::new(RuleSet::Classic).with_dice(1))
}

fn screen(world: &World, person: usize) -> &Screen {
    &world.devices[person].screen
}

#[track_caller]
fn room(world: &World, person: usize) -> &Room {
    screen(world, person).room.as_ref().unwrap()
}

/// Ann and Bo sit in a first lobby, to which Cy has yet to come.
fn in_a_lobby(seed: u64, terms: Terms) -> (World, Invite) {
    let mut world = World::of_phones(seed, &["Ann", "Bo", "Cy"]);
    world.devices[0].start(Role::Open { terms, seats: None, bots: vec![], listed: false });
    let invite = screen(&world, 0).invite.clone().unwrap();
    world.reload(1, &invite);
    world.run_until(|world| screen(world, 1).room.as_ref().is_some_and(|it| it.me.is_some()));
    (world, invite)
}

/// The first so many of three friends have played a game, and are looking at its placings.
fn after_a_game(seed: u64, players: usize) -> (World, Invite) {
    let mut world = World::of_phones(seed, &["Ann", "Bo", "Cy"]);
    let invite = world.gather(&[0, 1, 2][..players], terms());
    world.run_until(|world| world.devices[..players].iter().all(|it| it.screen.finish.is_some()));
    (world, invite)
}

/// Those who are `keen` ask for a rematch. All three then have a seat in a game with this score.
#[track_caller]
fn assert_all_play_on(world: &mut World, keen: &[usize], games_so_far: u32) {
    let last = world.devices[keen[0]].screen.seating.as_ref().unwrap().id;
    for &player in keen {
        world.devices[player].intend(Intent::Rematch);
        world.wait(1);
    }
    world.run_until(|world| {
        let mut seatings = world.devices.iter().map(|device| device.screen.seating.as_ref());
        seatings.all(|it| it.is_some_and(|it| it.genesis.after == Some(last) && it.me.is_some()))
    });
    world.finish();
    for device in &world.devices {
        assert_eq!(device.screen.finish.as_ref().unwrap().score.games, games_so_far + 1);
    }
}

#[test]
fn a_friend_who_comes_between_games_plays_the_rematch() {
    let (mut world, invite) = after_a_game(1, 2);
    world.devices[2].start(Role::Return { invite });
    world.wait(60);
    assert!(world.devices[2].screen.finish.is_some());
    assert_all_play_on(&mut world, &[1, 0], 1);
}

#[test]
fn a_reload_on_the_placings_keeps_the_place_and_the_score() {
    let (mut world, invite) = after_a_game(2, 3);
    world.devices[0].kill();
    world.devices[0].start(Role::Return { invite });
    world.wait(60);
    let story =
        |who| screen(&world, who).finish.clone().map(|it| (it.score, it.out, it.showdowns.len()));
    assert_eq!(story(0).unwrap(), story(1).unwrap());
    assert_eq!(screen(&world, 0).seating.as_ref().unwrap().me, Some(Seat(0)));
    assert_all_play_on(&mut world, &[0, 1, 2], 1);
}

#[test]
fn everyone_can_reload_on_the_placings_at_once() {
    let (mut world, invite) = after_a_game(5, 3);
    (0..3).for_each(|player| world.devices[player].kill());
    (0..3).for_each(|player| world.reload(player, &invite));
    assert_all_play_on(&mut world, &[2, 1, 0], 1);
}

#[test]
fn a_reload_of_ones_own_rematch_keeps_its_terms_its_guests_and_the_score() {
    let (mut world, invite) = after_a_game(6, 3);
    let mut slower = terms();
    slower.turn_time = 99;
    world.devices[1].intend(Intent::ChangeTerms(slower.clone()));
    world.wait(2);
    world.devices[2].intend(Intent::Rematch);
    world.wait(5);
    let before = room(&world, 1).plan();
    for player in [1, 2] {
        world.reload(player, &invite);
        world.wait(10);
        assert_eq!((room(&world, 1).me, room(&world, 1).plan()), (Some(Seat(0)), before.clone()));
    }
    assert_eq!((before.terms, before.people.len()), (slower, 2));
    assert_all_play_on(&mut world, &[0], 1);
}

#[test]
fn the_rest_play_on_when_the_organiser_of_a_rematch_goes_home_or_vanishes() {
    for says_goodbye in [true, false] {
        let (mut world, _) = after_a_game(7, 3);
        for player in [0, 1] {
            world.devices[player].intend(Intent::Rematch);
            world.wait(2);
        }
        match says_goodbye {
            true => world.devices[0].intend(Intent::Leave),
            false => world.devices[0].kill(),
        }
        world.run_until(|world| room(world, 1).me == Some(Seat(0)));
        world.devices[2].intend(Intent::Rematch);
        world.run_until(|world| screen(world, 1).finish.is_none());
        world.finish();
        assert_eq!(screen(&world, 2).finish.as_ref().unwrap().score.games, 2);
    }
}

#[test]
fn a_first_lobby_outlasts_its_organiser_who_comes_back_to_it_as_a_guest() {
    let (mut world, invite) = in_a_lobby(8, terms());
    world.wires.state().asleep.insert(0);
    world.reload(2, &invite);
    world.run_until(|world| room(world, 1).me == Some(Seat(0)));
    world.wires.state().asleep.clear();
    world.run_until(|world| room(world, 1).members.len() == 3);
    world.devices.iter_mut().for_each(Device::get_ready);
    world.finish();
    assert_eq!(screen(&world, 0).finish.as_ref().unwrap().score.standings.len(), 3);
}

#[test]
fn friends_who_open_the_link_while_its_sender_sleeps_wait_for_them() {
    let (mut world, invite) = in_a_lobby(9, terms());
    world.devices[1].intend(Intent::Leave);
    world.wait(2);
    world.wires.state().asleep.insert(0);
    (1..3).for_each(|friend| world.reload(friend, &invite));
    world.wait(200);
    let is_told =
        |it: &Update| matches!(it, Update::Notice(text) if text.starts_with("Nobody is at"));
    assert!(world.devices[2].updates.iter().any(is_told));
    world.wires.state().asleep.clear();
    world.run_until(|world| room(world, 0).members.len() == 3);
}

#[test]
fn a_lobby_that_was_ready_waits_for_a_friend_who_is_reading_its_terms() {
    let (mut world, invite) = in_a_lobby(10, terms());
    world.devices[1].intend(Intent::Watch);
    world.wait(2);
    world.devices[0].intend(Intent::Ready);
    world.devices[2].is_attended = false;
    world.reload(2, &invite);
    world.wait(2);
    world.devices[1].intend(Intent::TakeSeat);
    world.wait(15);
    assert_eq!(room(&world, 0).missing, [Text::name("Cy").unwrap()]);
    world.devices[2].is_attended = true;
    world.finish();
    assert_eq!(screen(&world, 0).finish.as_ref().unwrap().score.standings.len(), 3);
}

#[test]
fn a_player_sits_a_game_out_through_a_reload_and_takes_a_seat_again() {
    let (mut world, invite) = after_a_game(11, 3);
    let first = screen(&world, 0).seating.as_ref().unwrap().id;
    for (player, intent) in [(0, Intent::Rematch), (2, Intent::Rematch), (2, Intent::Watch)] {
        world.devices[player].intend(intent);
        world.wait(3);
    }
    world.devices[1].intend(Intent::Rematch);
    world.run_until(|world| screen(world, 2).seating.as_ref().unwrap().id != first);
    world.reload(2, &invite);
    world.run_until(|world| world.devices.iter().all(|it| it.screen.finish.is_some()));
    assert!(screen(&world, 2).seating.as_ref().is_some_and(|it| it.me.is_none() && !it.late));
    world.devices[2].intend(Intent::TakeSeat);
    world.wait(3);
    assert_all_play_on(&mut world, &[0, 1], 2);
}

#[test]
fn a_witness_goes_back_to_a_seat() {
    let mut with_witness = terms();
    with_witness.witness_seat = true;
    let (mut world, _) = in_a_lobby(12, with_witness);
    world.devices[1].intend(Intent::Witness);
    world.run_until(|world| room(world, 1).witnessing);
    world.devices[1].intend(Intent::TakeSeat);
    world.run_until(|world| room(world, 0).witness.is_none() && room(world, 1).me.is_some());
}

#[test]
fn a_friend_at_a_full_table_has_the_first_seat_that_comes_free() {
    let (mut world, invite) = in_a_lobby(13, Terms::new(Rules::new(RuleSet::CommonHand)));
    world.reload(2, &invite);
    world.wait(30);
    assert!(world.devices[2].is_running() && room(&world, 2).me.is_none());
    world.devices[1].intend(Intent::Leave);
    world.run_until(|world| room(world, 2).me.is_some());
}

#[test]
fn a_plain_members_rematch_seats_a_latecomer_to_the_club() {
    let mut world = World::of_phones(14, &["Ann", "Bo", "Cy", "Dee"]);
    let [club, founder] = ["Friday", "Ann"].map(|name| Text::name(name).unwrap());
    let (store, rng) = (world.devices[0].store(), Box::new(StdRng::seed_from_u64(14)));
    at_once(clubs::found(store, club, founder, rng)).unwrap();
    let mut terms = terms();
    terms.club = at_once(clubs::terms(store)).pop();
    let invite = world.gather(&[0, 1, 2], terms);
    world.run_until(|world| screen(world, 0).seating.is_some());
    world.reload(3, &invite);
    world.run_until(|world| world.devices.iter().all(|it| it.screen.finish.is_some()));
    assert_all_play_on(&mut world, &[1, 2, 0], 1);
}

#[test]
fn a_late_press_of_rematch_watches_the_game_and_plays_the_next() {
    let (mut world, _) = after_a_game(3, 3);
    for intent in [Intent::Rematch, Intent::Ready] {
        for player in [0, 1] {
            world.devices[player].intend(intent.clone());
            world.wait(1);
        }
    }
    world.run_until(|world| world.devices[0].screen.finish.is_none());
    let rematch = world.devices[0].screen.seating.as_ref().unwrap().id;
    world.devices[2].intend(Intent::Rematch);
    world.run_until(|world| {
        let screen = &world.devices[2].screen;
        screen.seating.as_ref().unwrap().id == rematch && screen.finish.is_some()
    });
    world.wait(5);
    assert_all_play_on(&mut world, &[0, 1], 2);
}

#[test]
fn the_organiser_can_take_back_being_ready() {
    let mut world = World::new(4, &["Ann", "Bo"]);
    world.devices[0].start(Role::Open { terms: terms(), seats: None, bots: vec![], listed: false });
    let invite = world.devices[0].screen.invite.clone().unwrap();
    [Intent::Ready, Intent::NotReady].into_iter().for_each(|it| world.devices[0].intend(it));
    world.devices[1].start(Role::Join { invite, ask_first: true });
    world.wait(30);
    let screen = &world.devices[0].screen;
    assert!(screen.seating.is_none() && screen.room.as_ref().unwrap().members.len() == 2);
    world.devices[0].intend(Intent::Ready);
    world.finish();
}

#[test]
fn an_onlooker_follows_a_standing_link_from_an_old_game_to_a_new_lobby() {
    for waits_for_the_end in [true, false] {
        let (mut world, invite) = after_a_game(15, 2);
        world.devices[2].start(Role::Watch { invite: invite.clone() });
        world.run_until(|world| match waits_for_the_end {
            true => screen(world, 2).finish.is_some(),
            false => screen(world, 2).seating.is_some(),
        });
        (0..2).for_each(|player| world.devices[player].kill());
        world.devices[0].options.standing_invite = Some(invite);
        world.devices[0].start(Role::Open {
            terms: terms(),
            seats: None,
            bots: vec![],
            listed: false,
        });
        world.run_until(|world| screen(world, 2).room.is_some());
        world.wait(10);
        assert!(room(&world, 2).watching && room(&world, 0).after.is_none());
    }
}

#[test]
fn an_organiser_who_wakes_and_is_ready_at_once_waits_for_whoever_came_meanwhile() {
    let mut world = World::of_phones(16, &["Ann", "Bo"]);
    let bots = vec![Level::ALL[0]];
    world.devices[0].start(Role::Open { terms: terms(), seats: None, bots, listed: false });
    let invite = screen(&world, 0).invite.clone().unwrap();
    world.wait(2);
    world.wires.state().asleep.insert(0);
    world.reload(1, &invite);
    world.wait(30);
    world.wires.state().asleep.clear();
    world.devices[0].intend(Intent::Ready);
    world.run_until(|world| screen(world, 0).seating.is_some());
    assert_eq!(screen(&world, 0).seating.as_ref().unwrap().genesis.players.len(), 3);
}

#[test]
fn an_organiser_who_loses_the_network_does_not_start_with_their_own_bot() {
    let (mut world, _) = after_a_game(17, 2);
    world.devices[0].intend(Intent::Rematch);
    world.devices[0].request(Request::AddBot(Level::ALL[0]));
    world.wait(2);
    world.wires.state().offline.insert(0);
    world.wait(120);
    assert_eq!(room(&world, 0).missing, [Text::name("Bo").unwrap()]);
    world.devices[0].intend(Intent::Ready);
    world.run_until(|world| screen(world, 0).room.is_none());
}

#[test]
fn a_rematch_waits_for_someone_who_has_only_just_connected() {
    let (mut world, invite) = after_a_game(18, 2);
    world.devices[0].intend(Intent::Rematch);
    world.wait(10);
    world.devices[1].intend(Intent::Rematch);
    world.reload(2, &invite);
    world.step();
    world.wires.state().asleep.insert(2);
    world.wait(3);
    world.wires.state().asleep.clear();
    assert_all_play_on(&mut world, &[0], 1);
}

#[test]
fn a_rematch_waits_a_while_for_a_phone_asleep_on_the_placings_but_not_for_one_who_left() {
    for (is_asleep, starts_within) in [(true, 40), (false, 3)] {
        let (mut world, _) = after_a_game(19, 3);
        match is_asleep {
            true => drop(world.wires.state().asleep.insert(2)),
            false => world.devices[2].close(),
        }
        world.wait(60);
        let first = screen(&world, 0).seating.as_ref().unwrap().id;
        for player in [0, 1] {
            world.devices[player].intend(Intent::Rematch);
            world.wait(1);
        }
        if is_asleep {
            world.wait(20);
            assert_eq!(room(&world, 0).missing, [Text::name("Cy").unwrap()]);
        }
        world.wait(starts_within);
        assert_ne!(screen(&world, 0).seating.as_ref().unwrap().id, first);
    }
}

#[test]
fn a_reload_between_games_keeps_ones_bots_and_their_place_in_the_score() {
    for owner in [0, 1] {
        let (mut world, invite) = in_a_lobby(20, terms());
        world.devices[owner].request(Request::AddBot(Level::ALL[0]));
        world.wait(2);
        world.reload(owner, &invite);
        world.wait(10);
        assert_eq!(room(&world, 0).members.len(), 3);
        world.devices.iter_mut().for_each(Device::get_ready);
        for games in 1..=2 {
            let score = |world: &World| Some(screen(world, owner).finish.clone()?.score);
            world.run_until(|world| score(world).is_some_and(|it| it.games == games));
            assert_eq!(score(&world).unwrap().standings.len(), 3);
            assert_eq!(screen(&world, 0).seating.as_ref().unwrap().genesis.players.len(), 3);
            world.wait(2);
            world.reload(owner, &invite);
            (0..2).for_each(|player| world.devices[player].intend(Intent::Rematch));
        }
    }
}
