//! From an invite to a genesis, and chat.

use liars_dice_protocol::{
    Event, Founding, Genesis, Intent, Key, Nonce, Player, Room, Text, TurnedAway,
    packet::{Packet, Roster, Sealed},
};
use liars_dice_rules::Seat;
use liars_dice_sim::{Action, Role, Signatures, SleepingClock, Tear, World};

use crate::support::*;

/// An organiser and some guests, in a lobby that has settled.
fn lobby(seats: Option<usize>, guests: usize) -> World {
    let mut world = World::new(7, terms(2), Signatures::Real);
    world.transcript = Some(Vec::new());
    arrive(&mut world, Role::Organiser(seats));
    for _ in 0..guests {
        arrive(&mut world, Role::Guest);
    }
    world
}

fn arrive(world: &mut World, role: Role) -> usize {
    let at = world.add(role);
    world.nodes[at].thinks = None;
    world.act(Action::Start(at));
    world.run_for(SECOND / 4);
    at
}

fn room(world: &World, at: usize) -> &Room {
    let rooms = world.nodes[at].events.iter().filter_map(|(_, event)| match event {
        Event::Lobby(room) => Some(room),
        _ => None,
    });
    rooms.into_iter().next_back().expect("a lobby")
}

fn names(world: &World, at: usize) -> Vec<String> {
    room(world, at).members.iter().map(|member| member.name.to_string()).collect()
}

fn turned_away(world: &World, at: usize, why: TurnedAway) -> bool {
    world.nodes[at].told(|event| matches!(event, Event::TurnedAway(reason) if *reason == why))
}

fn rosters(world: &World) -> impl Iterator<Item = Roster> + use<> {
    published(world, 0).into_iter().filter_map(|packet| match packet {
        Packet::Roster(sealed) => Some(sealed.value),
        _ => None,
    })
}

/// The organiser proposes its last roster to its one guest, changed. Says whether the guest signed.
fn signs(change: impl FnOnce(&mut Roster)) -> bool {
    let mut world = lobby(Some(8), 1);
    let mut roster = rosters(&world).last().unwrap();
    roster.proposed = true;
    roster.serial += 1;
    change(&mut roster);
    let sealed = Sealed::new(&*world.nodes[0].profile.signer, roster);
    let _ = send(&mut world, 0, 1, &Packet::Roster(sealed));
    !world.nodes[1].disk.is_empty()
}

fn seat(roster: &mut Roster, key: Key, owner: Option<Key>) {
    let player = Player::new(key, Text::name("Extra").unwrap(), Nonce::default(), owner);
    roster.members.push((player, true));
}

fn stranger() -> Key {
    use liars_dice_protocol::{Identity, Signer};
    Identity::from_secret(&[1; 32]).key()
}

#[test]
fn nobody_signs_a_replayed_genesis() {
    let mut old = lobby(Some(2), 1);
    assert!(old.nodes[1].ledger().is_some());
    let replay = published(&old, 0);
    (0..2).for_each(|at| old.act(Action::Kill(at)));
    old.nodes[1].disk.clear();
    old.act(Action::Start(1));
    for packet in replay {
        let _ = send(&mut old, 0, 1, &packet);
    }
    assert!(old.nodes[1].disk.is_empty() && old.nodes[1].ledger().is_none());
}

#[test]
fn nobody_signs_a_genesis_with_a_weak_or_duplicate_key() {
    let mut identity_point = Key::default();
    identity_point.0[0] = 1;
    assert!(signs(|roster| seat(roster, stranger(), None)));
    assert!(!signs(|roster| seat(roster, identity_point, None)));
    assert!(!signs(|roster| seat(roster, Key::default(), None)));
    assert!(!signs(|roster| seat(roster, roster.members[0].0.key, None)));
}

#[test]
fn nobody_signs_terms_changed_after_joining() {
    assert!(!signs(|roster| roster.terms.wager = Text::wager("the ship").ok()));
    assert!(!signs(|roster| roster.terms.turn_time = 1));
}

#[test]
fn nobody_signs_under_another_name_or_for_a_bot_that_is_not_theirs() {
    assert!(!signs(|roster| roster.members[1].0.name = Text::name("Fool").unwrap()));
    assert!(!signs(|roster| seat(roster, stranger(), Some(roster.members[1].0.key))));
}

#[test]
fn a_lobby_survives_people_who_come_and_go() {
    let mut world = lobby(Some(5), 3);
    assert_eq!(names(&world, 3), ["P0", "P1", "P2", "P3"]);
    wish(&mut world, 1, Intent::Leave);
    world.act(Action::Kill(2));
    world.run_for(2 * SECOND);
    assert_eq!(names(&world, 3), ["P0", "P3"]);

    let silent = arrive(&mut world, Role::Guest);
    world.act(Action::Blackout(vec![silent]));
    world.run_for(51 * SECOND);
    assert_eq!(names(&world, 3), ["P0", "P3"]);
    world.act(Action::Mend);
    world.run_for(2 * SECOND);
    world.act(Action::Start(2));
    world.run_for(SECOND);
    arrive(&mut world, Role::Guest);
    assert_eq!(ledger(&world, 3).genesis().names(), ["P0", "P3", "P4", "P2", "P5"]);
}

#[test]
fn if_one_does_not_sign_in_time_the_next_proposal_has_all_new_nonces() {
    let mut world = lobby(Some(3), 1);
    let late = world.add(Role::Guest);
    world.nodes[late].doomed = Some((0, Tear::Nothing));
    world.nodes[late].restarts = Some(TURN);
    world.act(Action::Start(late));
    finish(&mut world);
    let proposals: Vec<Roster> = rosters(&world).filter(|roster| roster.proposed).collect();
    let signed = &ledger(&world, 0).genesis().players;
    assert!(proposals[0].members.iter().zip(signed).all(|((old, _), new)| old.nonce != new.nonce));
}

#[test]
fn without_a_number_of_seats_the_game_starts_when_two_or_more_are_all_ready() {
    let mut world = lobby(None, 0);
    wish(&mut world, 0, Intent::Ready);
    for guest in [arrive(&mut world, Role::Guest), arrive(&mut world, Role::Guest)] {
        assert!(world.nodes[0].ledger().is_none());
        wish(&mut world, guest, Intent::Ready);
        world.run_for(SECOND);
    }
    assert_eq!(ledger(&world, 0).genesis().players.len(), 3);
}

#[test]
fn a_guest_who_asks_first_sees_the_terms_and_takes_no_seat_until_ready() {
    let mut world = lobby(Some(2), 0);
    let wary = arrive(&mut world, Role::WaryGuest);
    world.run_for(60 * SECOND);
    assert!(room(&world, wary).undecided && room(&world, wary).terms == terms(2));
    assert_eq!(names(&world, 0), ["P0"]);
    wish(&mut world, wary, Intent::Ready);
    finish(&mut world);
}

#[test]
fn a_full_table_and_a_game_already_begun_turn_a_newcomer_away() {
    let mut world = lobby(None, 8);
    assert!(turned_away(&world, 8, TurnedAway::Full) && names(&world, 0).len() == 8);
    let mut world2 = lobby(Some(2), 2);
    assert!(turned_away(&world2, 2, TurnedAway::Begun));

    // A seat that comes free can be taken by one who was refused.
    wish(&mut world, 1, Intent::Leave);
    world.act(Action::Kill(8));
    world.run_for(SECOND);
    world.act(Action::Start(8));
    world.run_for(SECOND);
    assert_eq!(room(&world, 8).me, Some(Seat(7)));

    // A player who joins again, rather than resuming, is told so.
    world2.act(Action::Kill(1));
    world2.nodes[1].disk.clear();
    world2.act(Action::Start(1));
    world2.run_for(SECOND);
    assert!(turned_away(&world2, 1, TurnedAway::Seated));
}

#[test]
fn only_the_organiser_removes_someone_and_their_bots_go_too_and_they_stay_out() {
    let mut world = lobby(Some(8), 2);
    let (owner, bot) = (world.nodes[1].key(), world.add(Role::Guest));
    world.nodes[bot].profile.owner = Some(owner);
    world.act(Action::Start(bot));
    world.run_for(2 * SECOND);
    assert_eq!(names(&world, 0).len(), 3, "a bot needs its owner's word");
    let key = world.nodes[bot].key();
    wish(&mut world, 1, Intent::AddBot(key));
    wish(&mut world, 2, Intent::Remove(owner));
    world.run_for(2 * SECOND);
    assert_eq!(names(&world, 0).len(), 4);

    wish(&mut world, 0, Intent::Remove(owner));
    world.run_for(SECOND);
    assert!(turned_away(&world, 1, TurnedAway::Removed));
    world.act(Action::Kill(1));
    world.act(Action::Start(1));
    world.run_for(2 * SECOND);
    assert_eq!(names(&world, 0), ["P0", "P2"]);
}

#[test]
fn a_guest_who_asks_for_more_bots_than_fit_is_refused_and_keeps_its_seat() {
    let mut world = lobby(Some(3), 1);
    (0..3).for_each(|bot| wish(&mut world, 1, Intent::AddBot(Key([bot; 32]))));
    world.run_for(30 * SECOND);
    assert_eq!(names(&world, 0), ["P0", "P1"]);
    assert!(world.nodes[1].told(|event| matches!(event, Event::Rejected(_))));
}

#[test]
fn guests_are_told_when_the_organiser_leaves_or_vanishes() {
    for going in [Action::Intent(0, Intent::Leave), Action::Kill(0)] {
        let mut world = lobby(Some(3), 1);
        world.act(going);
        world.run_for(21 * SECOND);
        assert!(turned_away(&world, 1, TurnedAway::OrganiserLeft));
    }
}

#[test]
fn guests_follow_an_organiser_who_is_restarted() {
    let mut world = lobby(Some(4), 2);
    world.act(Action::Kill(0));
    world.act(Action::Start(0));
    world.run_for(5 * SECOND);
    assert_eq!(names(&world, 0).len(), 3);
    arrive(&mut world, Role::Guest);
    assert_eq!(ledger(&world, 1).genesis().players.len(), 4);
}

#[test]
fn a_guest_leaves_only_a_silent_lobby_and_only_for_an_open_one_on_the_same_terms() {
    let mut twin = lobby(Some(3), 1);
    twin.act(Action::Blackout(vec![1]));
    twin.act(Action::Kill(0));
    twin.act(Action::Start(0));
    twin.run_for(SECOND / 4);
    let open = rosters(&twin).last().unwrap();
    twin.act(Action::Intent(0, Intent::Leave));
    let closed = rosters(&twin).last().unwrap();
    let mut hasty = open.clone();
    hasty.terms.turn_time = 7;

    let follows = |silence: u32, other: &Roster| {
        let mut world = lobby(Some(3), 1);
        world.act(Action::Kill(0));
        world.run_for(silence * SECOND);
        let sealed = Sealed::new(&*world.nodes[0].profile.signer, other.clone());
        let _ = send(&mut world, 0, 1, &Packet::Roster(sealed));
        assert!(!world.nodes[1].told(|event| matches!(event, Event::TurnedAway(_))));
        names(&world, 1) == ["P0"]
    };
    assert!(follows(4, &open));
    assert!(!follows(1, &open));
    assert!(!follows(4, &closed));
    assert!(!follows(4, &hasty));
}

#[test]
fn a_guest_who_may_be_in_a_game_does_not_follow_a_restarted_organiser() {
    let mut world = lobby(Some(3), 1);
    world.act(Action::Blackout(vec![1]));
    let signer = arrive(&mut world, Role::Guest);
    world.act(Action::Kill(0));
    world.act(Action::Start(0));
    until(&mut world, |world| turned_away(world, signer, TurnedAway::OrganiserLeft));
    assert!(world.nodes[signer].peer().unwrap().may_have_begun());
}

#[test]
fn a_lobby_outlasts_a_nap_of_the_guest_the_organiser_or_both() {
    for clock in SleepingClock::ALL {
        for (sleepers, nap) in
            [(&[1][..], 25), (&[1], 900), (&[0], 25), (&[0], 200), (&[0, 1], 900)]
        {
            let mut world = lobby(Some(3), 1);
            sleepers.iter().for_each(|&at| world.freeze(at, nap * SECOND, clock));
            world.run_for((nap + 2) * SECOND);
            assert_eq!(names(&world, 0), ["P0", "P1"], "{sleepers:?} for {nap} s, {clock:?}");
            assert!(room(&world, 1).me == Some(Seat(1)) && !room(&world, 1).organiser_silent);
            arrive(&mut world, Role::Guest);
            assert_eq!(ledger(&world, 1).genesis().players.len(), 3);
        }
    }
}

#[test]
fn an_organiser_who_naps_unseats_nobody_and_a_proposal_outlasts_everyones_nap() {
    let mut world = lobby(Some(3), 1);
    let last = world.add(Role::Guest);
    world.act(Action::Start(last));
    until(&mut world, |world| rosters(world).any(|roster| roster.proposed));
    (0..3).for_each(|at| world.freeze(at, (60 + 2 * at as u32) * SECOND, SleepingClock::Jumps));
    until(&mut world, |world| world.nodes[0].ledger().is_some());
    let first = rosters(&world).find(|roster| roster.proposed).unwrap();
    assert!(
        first.members.iter().map(|(player, _)| player).eq(&ledger(&world, 0).genesis().players)
    );
}

#[test]
fn a_guest_is_told_of_a_silent_organiser_and_gives_up_after_five_minutes() {
    let mut world = lobby(Some(3), 1);
    world.act(Action::Blackout(vec![0]));
    // Where repeats are thinned, a shorter silence is usual.
    world.run_for(25 * SECOND);
    assert!(!room(&world, 1).organiser_silent);
    world.run_for(26 * SECOND);
    assert!(room(&world, 1).organiser_silent);
    world.run_for(240 * SECOND);
    assert!(!turned_away(&world, 1, TurnedAway::OrganiserLeft));
    world.run_for(10 * SECOND);
    assert!(turned_away(&world, 1, TurnedAway::OrganiserLeft));
}

#[test]
fn a_signed_proposal_may_have_begun_unless_the_organiser_closed_the_lobby() {
    for (going, may_have_begun) in
        [(Action::Intent(0, Intent::Leave), false), (Action::Kill(0), true)]
    {
        let mut world = lobby(Some(3), 1);
        world.act(Action::Blackout(vec![1]));
        let signer = arrive(&mut world, Role::Guest);
        assert!(!world.nodes[signer].disk.is_empty());
        world.act(going);
        until(&mut world, |world| turned_away(world, signer, TurnedAway::OrganiserLeft));
        assert_eq!(world.nodes[signer].peer().unwrap().may_have_begun(), may_have_begun);
    }
}

/// A node asks for a bot, which then comes whatever the answer was.
fn send_bot(world: &mut World, owner: usize) -> usize {
    let bot = world.add(Role::Guest);
    world.nodes[bot].profile.owner = Some(world.nodes[owner].key());
    let key = world.nodes[bot].key();
    wish(world, owner, Intent::AddBot(key));
    world.act(Action::Start(bot));
    bot
}

#[test]
fn a_bot_for_which_there_is_no_room_is_turned_away_at_once() {
    for owner in 0..2 {
        let mut world = lobby(None, 1);
        let bots: Vec<_> = (0..9).map(|_| send_bot(&mut world, owner)).collect();
        world.run_for(3 * SECOND / 2);
        let refused = bots.iter().filter(|&&bot| turned_away(&world, bot, TurnedAway::Full));
        assert_eq!((names(&world, 0).len(), refused.count()), (8, 3));

        // A seat that comes free can be given to another bot of the same owner.
        let seated = room(&world, 0).members[7].key;
        wish(&mut world, 0, Intent::Remove(seated));
        world.run_for(SECOND);
        let bot = send_bot(&mut world, owner);
        world.run_for(2 * SECOND);
        assert_eq!(room(&world, bot).me, Some(Seat(7)));
    }
}

#[test]
fn a_bot_is_turned_away_while_the_last_seat_is_only_kept_or_its_owner_never_vouches() {
    let mut world = lobby(Some(2), 0);
    wish(&mut world, 0, Intent::AddBot(stranger()));
    let bot = send_bot(&mut world, 0);
    world.run_for(SECOND);
    assert!(turned_away(&world, bot, TurnedAway::Full));

    let mut world = lobby(None, 1);
    let bot = world.add(Role::Guest);
    world.nodes[bot].profile.owner = Some(world.nodes[1].key());
    world.act(Action::Start(bot));
    world.run_for(55 * SECOND);
    assert!(turned_away(&world, bot, TurnedAway::Full));
}

#[test]
fn chat_is_limited_in_rate_and_length_never_replayed_and_for_seated_players() {
    let heard = |world: &World| {
        world.nodes[0]
            .events
            .iter()
            .filter(|(_, event)| matches!(event, Event::Chat(Seat(1), _)))
            .count()
    };
    let say = Intent::Say(Text::chat("ahoy").unwrap());
    // In a lobby, and in a game.
    for seats in [3, 2] {
        let mut world = lobby(Some(seats), 1);
        (0..20).for_each(|_| wish(&mut world, 1, say.clone()));
        world.run_for(SECOND);
        assert_eq!(heard(&world), 5);
        assert!(world.nodes[1].told(|event| matches!(event, Event::Rejected(_))));

        let Some(Packet::Note(note)) =
            published(&world, 1).into_iter().find(|p| matches!(p, Packet::Note(_)))
        else {
            panic!("nothing was said")
        };
        world.run_for(10 * SECOND);
        let outsider = world.add(Role::Spectator);
        let mut tell = |signer: usize, nonce: Nonce, text: &str| {
            let mut value = note.value.clone();
            let text = liars_dice_protocol::wire::encode(&text);
            let text = liars_dice_protocol::wire::decode(&text).unwrap();
            value.nonce = nonce;
            value.said = liars_dice_protocol::packet::Said::Chat(text);
            let sealed = Sealed::new(&*world.nodes[signer].profile.signer, value);
            send(&mut world, 1, 0, &Packet::Note(sealed)).pass_on
        };
        assert!(!tell(1, note.value.nonce, "ahoy"));
        assert!(!tell(outsider, Nonce([1; 32]), "ahoy"));
        assert!(!tell(1, Nonce([1; 32]), &"a".repeat(Text::MAX_CHAT + 1)));
        assert_eq!((0..100).filter(|&n| tell(1, Nonce([n; 32]), "ahoy")).count(), 10);
    }
}

#[test]
fn a_term_from_a_newer_release_turns_a_guest_and_a_spectator_away_by_name() {
    let mut tags = liars_dice_rules::Tags::default();
    tags.put("league", Some("tuesday"));
    let genesis = Genesis::new(terms(2), Vec::new()).with_tags(tags).unwrap();
    let names_it = |event: &Event| matches!(event, Event::NewerTerm(term) if term.to_string().contains("league"));
    let is_refused = |world: &World, at| {
        turned_away(world, at, TurnedAway::Newer) && world.nodes[at].told(names_it)
    };

    let mut world = lobby(Some(8), 1);
    let mut roster = rosters(&world).last().unwrap();
    roster.terms = genesis.terms.clone();
    roster.serial += 1;
    let sealed = Sealed::new(&*world.nodes[0].profile.signer, roster);
    let _ = send(&mut world, 0, 1, &Packet::Roster(sealed));
    assert!(is_refused(&world, 1));

    let spectator = arrive(&mut world, Role::Spectator);
    let _ = send(&mut world, 0, spectator, &Packet::Founding(Founding::new(genesis, Vec::new())));
    assert!(is_refused(&world, spectator));
}
