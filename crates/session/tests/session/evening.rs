//! Several games at one table: changes of terms, the score, latecomers and spectators.

use liars_dice_bots::Level;
use liars_dice_protocol::{Conduct, Event, Intent, Room, Score, Terms, Text, TurnedAway};
use liars_dice_session::Input;

use crate::world::{SECOND, World, terms};

/// People in a lobby that starts at `seats`.
fn people(count: usize, terms: Terms, seats: Option<usize>) -> World {
    let mut world = World::new(17);
    world.conduct = Conduct::Person;
    world.open(terms, seats, &[]);
    for _ in 1..count {
        world.join();
        world.wait(SECOND);
    }
    world
}

fn room(world: &World, at: usize) -> &Room {
    let room = world.machines[at].last(|event| match event {
        Event::Lobby(room) => Some(room),
        _ => None,
    });
    room.unwrap()
}

fn score(world: &World, at: usize) -> &Score {
    &world.machines[at].end().unwrap().score
}

fn starts(world: &World, at: usize) -> usize {
    world.machines[at].count(|event| matches!(event, Event::Start(_)))
}

fn rejections(world: &World, at: usize) -> usize {
    world.machines[at].count(|event| matches!(event, Event::Rejected(_)))
}

fn is_turned_away(world: &World, at: usize, why: TurnedAway) -> bool {
    world.machines[at].count(|event| matches!(event, Event::TurnedAway(it) if *it == why)) == 1
}

/// Has these players take up a rematch, and everyone follow it to its end.
fn rematch(world: &mut World, players: &[usize]) {
    let before = starts(world, players[0]);
    players.iter().for_each(|&at| world.intend(at, Intent::Rematch));
    world.until(|world| starts(world, players[0]) > before);
    world.wait(2 * SECOND);
    world.finish();
}

#[test]
fn new_terms_hold_up_even_a_full_table_until_each_person_agrees_again() {
    let mut world = people(2, terms(1, 0), Some(4));
    world.push(1, Input::AddBot(Level::Bosun));
    world.intend(1, Intent::Ready);
    world.intend(1, Intent::ChangeTerms(terms(3, 0)));
    world.wait(SECOND);
    assert_eq!(rejections(&world, 1), 1);

    let mut new = terms(2, 0);
    new.best_of = Some(3);
    world.intend(0, Intent::ChangeTerms(new.clone()));
    world.push(0, Input::AddBot(Level::Bosun));
    world.until(|world| room(world, 1).undecided);
    world.intend(1, Intent::Ready);
    world.wait(60 * SECOND);
    assert_eq!(
        (rejections(&world, 1), starts(&world, 0), room(&world, 0).members.len()),
        (2, 0, 4)
    );
    assert!(!room(&world, 0).members[1].ready && world.machines[1].disk.seats.is_empty());
    assert_eq!(
        (&room(&world, 1).terms, &room(&world, 1).earlier_terms),
        (&new, &Some(terms(1, 0)))
    );

    world.push(1, Input::SitDownAs(Text::name("Bob").unwrap()));
    world.finish();
    assert_eq!(world.machines[0].lobby()[1], "Bob");
    assert_eq!(score(&world, 1).best_of, Some(3));
}

#[test]
fn a_program_leaves_a_rematch_on_other_terms_and_a_person_is_asked() {
    let mut world = people(2, terms(1, 0), Some(3));
    world.conduct = Conduct::Program;
    world.join();
    world.finish();
    world.intend(0, Intent::ChangeTerms(terms(2, 0)));
    world.wait(SECOND);
    (1..3).for_each(|at| world.intend(at, Intent::Rematch));
    world.wait(5 * SECOND);
    assert!(is_turned_away(&world, 2, TurnedAway::Tampered) && room(&world, 1).undecided);
    assert_eq!(room(&world, 0).members.len(), 1);
}

#[test]
fn a_match_is_won_by_a_majority_and_then_starts_afresh() {
    let mut best_of_three = terms(1, 0);
    best_of_three.best_of = Some(3);
    let mut world = people(2, best_of_three, Some(2));
    world.finish();
    while score(&world, 0).standings[0].wins < 2 {
        assert!(score(&world, 0).match_winner().is_none());
        rematch(&mut world, &[0, 1]);
        assert_eq!(score(&world, 0), score(&world, 1));
    }
    assert_eq!(score(&world, 0).match_winner(), score(&world, 0).standings.first());
    assert_eq!(score(&world, 0).games as usize, starts(&world, 0));
    rematch(&mut world, &[0, 1]);
    assert_eq!(score(&world, 1).games, 1);
}

#[test]
fn a_rematch_names_who_is_missing_and_starts_without_them() {
    let mut world = people(4, terms(1, 0), Some(4));
    world.finish();
    world.close(3);
    (0..2).for_each(|at| world.intend(at, Intent::Rematch));
    world.wait(5 * SECOND);
    let named = |name| vec![Text::name(name).unwrap()];
    for at in 0..2 {
        assert_eq!(
            (&room(&world, at).missing, &room(&world, at).gone),
            (&named("P2"), &named("P3"))
        );
        assert_eq!(room(&world, at).score.games, 1);
        world.intend(at, Intent::Ready);
    }
    world.until(|world| starts(world, 0) == 2);
}

#[test]
fn a_latecomer_watches_learns_the_score_and_is_waited_for_while_a_program_is_refused() {
    let mut world = people(2, terms(1, 0), Some(2));
    world.finish();
    for at in 0..2 {
        world.machines[at].plays = false;
        world.intend(at, Intent::Rematch);
    }
    world.wait(5 * SECOND);
    world.join_asking_first();
    world.conduct = Conduct::Program;
    world.join_asking_first();
    world.wait(5 * SECOND);
    assert!(is_turned_away(&world, 3, TurnedAway::Begun) && starts(&world, 2) == 1);
    world.kill(3);
    world.finish();
    assert_eq!((score(&world, 2), score(&world, 2).games), (score(&world, 0), 2));

    (0..2).for_each(|at| world.intend(at, Intent::Rematch));
    world.wait(30 * SECOND);
    assert_eq!(
        (starts(&world, 0), &room(&world, 0).missing),
        (2, &vec![Text::name("P2").unwrap()])
    );
    world.intend(2, Intent::Ready);
    world.until(|world| starts(world, 0) == 3);
    world.wait(SECOND);
    world.finish();
    assert_eq!((score(&world, 2), score(&world, 2).standings.len()), (score(&world, 0), 3));
}

/// Two players who have just finished, and a spectator who has heard none of their gossip.
fn just_finished_with_a_lagging_spectator() -> World {
    let mut world = people(2, terms(1, 0), None);
    world.watch();
    world.wait(3 * SECOND);
    (0..2).for_each(|at| world.intend(at, Intent::Ready));
    world.until(|world| world.machines.iter().all(|machine| machine.rounds() > 0));
    world.wait(SECOND / 10);
    world.deaf = Some(2);
    (0..2).for_each(|at| world.play(at));
    world.until(|world| (0..2).all(|at| world.machines[at].end().is_some()));
    assert!(world.machines[2].end().is_none());
    world
}

#[test]
fn players_who_leave_at_the_end_stay_until_a_spectator_has_it_and_no_longer() {
    let mut world = just_finished_with_a_lagging_spectator();
    (0..2).for_each(|at| world.push(at, Input::Close));
    world.until(|world| world.machines[2].end().is_some());
    assert_eq!(world.machines[2].end().unwrap().winner, world.machines[0].end().unwrap().winner);
    world.wait(SECOND / 10);
    assert!((0..2).all(|at| world.machines[at].stopped.is_some()));
}

#[test]
fn nobody_stays_for_a_spectator_who_has_gone() {
    let mut world = just_finished_with_a_lagging_spectator();
    (0..2).for_each(|at| world.push(at, Input::Close));
    world.kill(2);
    world.wait(SECOND / 10);
    assert!((0..2).all(|at| world.machines[at].stopped.is_some()));
}

#[test]
fn a_spectator_waits_in_the_lobby_is_seen_chats_within_limits_and_follows_a_rematch() {
    let mut world = people(2, terms(1, 0), None);
    world.watch();
    world.wait(3 * SECOND);
    assert!(room(&world, 2).watching && room(&world, 2).members.len() == 2);
    let watching = |world: &World| {
        world.machines[1].last(|event| match event {
            Event::Spectators(all) => Some(all.len()),
            _ => None,
        })
    };
    let heard =
        |world: &World| world.machines[1].count(|it| matches!(it, Event::SpectatorChat(..)));
    let hello = || Intent::Say(Text::chat("hello").unwrap());
    world.intend(2, Intent::Rename(Text::name("P0").unwrap()));
    (0..20).for_each(|_| world.intend(2, hello()));
    world.wait(10 * SECOND);
    assert_eq!((watching(&world), heard(&world), rejections(&world, 2)), (Some(1), 5, 15));
    assert_eq!(world.machines[1].count(|event| matches!(event, Event::Chat(..))), 0);

    let mut quiet = terms(1, 0);
    quiet.spectator_chat = false;
    world.intend(0, Intent::ChangeTerms(quiet));
    world.wait(2 * SECOND);
    world.intend(2, hello());
    (0..2).for_each(|at| world.intend(at, Intent::Ready));
    world.finish();
    assert_eq!((heard(&world), rejections(&world, 2)), (5, 16));
    rematch(&mut world, &[0, 1]);
    assert_eq!((starts(&world, 2), score(&world, 2)), (2, score(&world, 0)));
    world.kill(2);
    world.until(|world| watching(world) == Some(0));
}
