//! Club tables, on a virtual clock.

use std::{collections::BTreeSet, sync::Arc};

use liars_dice_club::{
    Approving, Barred, Belonging, Club, ClubRecord, ClubRequest, Evidence, Moving, Obstacle, Rank,
    Statement,
};
use liars_dice_protocol::{
    self as protocol, ClubEntry, ClubGate, Conduct, Event, Hash, Identity, Intent, Nonce, Out,
    Outgoing, Peer, Profile, Terms, Text,
};
use liars_dice_session::{Failure, Input, Newcomer, Session, Setup, Write};
use rand::{SeedableRng, rngs::StdRng};

use crate::world::{SECOND, World, terms};

/// So many machines, of which the first has founded a club.
struct Friends {
    world: World,
    founder: Newcomer,
    id: Hash,
}

impl Friends {
    fn new(machines: usize) -> Self {
        let mut world = World::new(1);
        let founder = world.add_idle();
        (1..machines).for_each(|_| drop(world.add_idle()));
        let (name, nonce) = (Text::name("Friday").unwrap(), Nonce([1; 32]));
        let says = Statement::Charter { name, founder: founder.name.clone(), nonce };
        let charter = ClubRecord::sign(&founder.identity, Hash::default(), says);
        let id = charter.id();
        world.machines[0].disk.club_records.push(charter);
        Self { world, founder, id }
    }

    fn club(&self, at: usize) -> Club {
        Club::new(self.id, self.world.machines[at].disk.club_records.clone()).unwrap()
    }

    fn terms(&self, at: usize) -> Terms {
        let mut terms = terms(1, 0);
        terms.club = Some(self.club(at).term());
        terms
    }

    fn sign(&mut self, says: Statement) {
        let record = ClubRecord::sign(&self.founder.identity, self.id, says);
        self.world.machines[0].disk.club_records.push(record);
    }

    /// The first of these opens a table of `seats`, and the rest join it.
    fn gather(&mut self, people: &[usize], seats: usize) {
        let terms = self.terms(people[0]);
        self.world.start_again(people[0], |setup, me| {
            Session::open(setup, me, terms, Some(seats), &[]).unwrap()
        });
        people[1..].iter().for_each(|&at| self.join(at));
    }

    fn join(&mut self, at: usize) {
        self.world.start_again(at, |setup, me| Session::join(setup, me, false));
    }

    /// They play a game, and all go home as soon as it ends.
    fn play(&mut self, people: &[usize]) {
        self.gather(people, people.len());
        self.world.finish();
        people.iter().for_each(|&at| self.world.push(at, Input::Close));
        people.iter().for_each(|&at| assert!(self.world.outcome(at).is_ok()));
        people.iter().for_each(|&at| self.world.machines[at].plays = false);
    }

    /// Whose exits this machine's club has receipts for, and on whose word, by their machines.
    fn receipts(&self, at: usize, met: bool) -> BTreeSet<(usize, usize)> {
        let machine = |key| self.world.machines.iter().position(|it| it.key == key).unwrap();
        let receipts =
            self.world.machines[at].disk.club_records.iter().filter_map(ClubRecord::receipt);
        let receipts = receipts.filter(|(receipt, _)| receipt.met == met);
        receipts.map(|(receipt, signer)| (machine(receipt.out), machine(signer))).collect()
    }

    /// Has these machines play until they have put someone out on a timeout.
    fn time_out(&mut self, stayers: &[usize]) {
        stayers.iter().for_each(|&at| self.world.play(at));
        let has_seen = |world: &World, at: usize| {
            world.machines[at].count(|event| matches!(event, Event::Out(_, Out::Timeout(_)))) > 0
        };
        self.world.until(|world| stayers.iter().all(|&at| has_seen(world, at)));
        stayers.iter().for_each(|&at| self.world.machines[at].plays = false);
        self.world.wait(SECOND);
    }

    /// Starts a game with a clock between the first three machines, in which nobody moves yet.
    fn start_timed(&mut self, witness: Option<usize>) {
        let mut terms = self.terms(0);
        terms.rules = terms.rules.with_dice(3);
        terms.turn_time = 10;
        terms.witness_seat = witness.is_some();
        self.world
            .start_again(0, |setup, me| Session::open(setup, me, terms, Some(3), &[]).unwrap());
        [1, 2].into_iter().for_each(|at| self.join(at));
        witness.into_iter().for_each(|at| self.world.start_again(at, Session::witness));
        self.world.until(|world| world.machines[..3].iter().all(|it| it.rounds() > 0));
        self.world.wait(SECOND);
    }

    fn ask(&mut self, at: usize, request: ClubRequest) {
        self.world.push(at, Input::Club(request));
    }

    /// The id of the one application that this machine is shown, once it is under this name.
    fn application(&mut self, at: usize, name: &str) -> Hash {
        let shown = |world: &World| world.machines[at].club.applications.clone();
        self.world.until(|world| matches!(&shown(world)[..], [only] if only.name == name));
        shown(&self.world)[0].id
    }

    fn until_nobody_applies(&mut self, people: &[usize]) {
        self.world.until(|world| {
            people.iter().all(|&at| world.machines[at].club.applications.is_empty())
        });
    }

    fn rejections(&self, at: usize) -> usize {
        self.world.machines[at].count(|event| matches!(event, Event::Rejected(_)))
    }

    fn is_barred(&mut self, at: usize, why: Barred) {
        let club = Text::name("Friday").unwrap();
        assert_eq!(self.world.outcome(at), Err(Failure::NotMember { club, why }));
    }

    fn has_started(&self) -> bool {
        self.world.machines.iter().any(|it| it.count(|event| matches!(event, Event::Start(_))) > 0)
    }
}

#[test]
fn a_programs_table_admits_and_a_newcomer_goes_home_with_the_games_that_they_missed() {
    let mut friends = Friends::new(5);
    friends.play(&[0, 1, 2]);
    friends.play(&[0, 3, 4]);
    // The organiser has never heard of the third player, who brings their own admission.
    friends.play(&[1, 2, 4]);
    let games: Vec<usize> =
        friends.world.machines.iter().map(|it| it.disk.club_games.len()).collect();
    assert_eq!(games, [2, 3, 3, 2, 3]);
    assert_eq!(friends.club(1).membership().members().len(), 5);
    let changes = &friends.world.machines[4].club.changes;
    assert_eq!(changes.iter().map(|it| it.points.0 - it.points.1).sum::<u32>(), 3);
}

#[test]
fn behind_a_closed_door_a_members_table_turns_away_strangers_and_the_removed() {
    let mut friends = Friends::new(5);
    friends.play(&[0, 1, 2]);
    let club = friends.club(0);
    let bo = club.membership().member(friends.world.machines[2].key).unwrap();
    friends.sign(club.ruling(bo, Rank::Removed));
    club.door(false).into_iter().for_each(|says| friends.sign(says));
    friends.gather(&[1, 0], 4);
    friends.world.wait(3 * SECOND);
    for (at, why) in [(3, Barred::DoorClosed), (2, Barred::Removed)] {
        friends.join(at);
        friends.is_barred(at, why);
    }
    assert_eq!(friends.world.machines[1].lobby(), ["P1", "P0"]);
    assert!(friends.world.machines[3].disk.club_records.is_empty());
}

#[test]
fn nobody_signs_a_game_that_their_own_records_would_not_count() {
    let mut friends = Friends::new(4);
    friends.play(&[0, 1, 2]);
    friends.world.machines.iter_mut().for_each(|machine| machine.events.clear());
    // The founder's table carries the club's id under another name.
    let mut terms = friends.terms(0);
    terms.club.as_mut().unwrap().name = Text::name("Just for fun").unwrap();
    friends
        .world
        .start_again(0, |setup, me| Session::open(setup, me, terms, Some(3), &[]).unwrap());
    [1, 2].into_iter().for_each(|at| friends.join(at));
    friends.world.wait(30 * SECOND);
    assert!(
        !friends.has_started() && friends.world.machines[1].club.obstacle == Some(Obstacle::Term)
    );
}

#[test]
fn no_game_is_founded_unless_the_organiser_and_each_guest_clear_it_with_the_same_members() {
    let rng = |seed| Box::new(StdRng::seed_from_u64(seed));
    let profile = |seed| {
        Profile::new(Arc::new(Identity::generate(&mut rng(seed))), Text::name("Ann").unwrap())
    };
    let (terms, keys) =
        (Friends::new(1).terms(0), [0, 1, 2].map(|seed| profile(seed).signer.key()));
    for (organiser_is_cleared, agree) in [(true, true), (false, true), (true, false)] {
        let mut peers = vec![Peer::open(profile(0), terms.clone(), Some(3), rng(3)).unwrap()];
        peers.extend([1, 2].map(|seed| Peer::join(profile(seed), false, rng(3 + seed))));
        for (at, peer) in peers.iter_mut().enumerate() {
            let members = if agree || at > 0 { keys.into() } else { vec![keys[0]; 3] };
            let game = (terms.club.clone().unwrap(), keys.into(), ClubEntry { number: 1, members });
            let cleared = (at > 0 || organiser_is_cleared).then_some(game);
            peer.set_club_gate(ClubGate { members: keys.into(), cleared });
        }
        let mut gossip: Vec<Outgoing> = Vec::new();
        for now in (0..40).map(|step| step * SECOND / 4) {
            let heard = std::mem::take(&mut gossip);
            for peer in &mut peers {
                gossip.extend(peer.handle(now, protocol::Input::Tick).outgoing);
                for packet in &heard {
                    let Outgoing::Publish(bytes) = packet else { continue };
                    gossip
                        .extend(peer.handle(now, protocol::Input::Gossip(keys[0], bytes)).outgoing);
                }
            }
        }
        assert_eq!(peers[0].ledger().is_some(), organiser_is_cleared && agree);
    }
}

#[test]
fn every_player_has_stored_the_admissions_before_they_sign() {
    let mut friends = Friends::new(3);
    friends.world.machines[1].fails = Box::new({
        let mut records = 0;
        move |write| {
            match write {
                Write::ClubRecords(_, more) => records += more.len(),
                Write::NewSeat(_) => assert_eq!(records, 3),
                _ => {}
            }
            false
        }
    });
    friends.play(&[0, 1, 2]);
}

#[test]
fn a_new_key_is_tied_with_one_approval_and_a_member_cannot_sit_twice() {
    let mut friends = Friends::new(4);
    friends.play(&[0, 1, 2]);
    friends.world.machines.iter_mut().for_each(|machine| machine.events.clear());
    friends.world.conduct = Conduct::Person;
    friends.gather(&[1, 2], 3);
    // Saying who they are is also what accepts the terms.
    friends.world.start_again(3, |setup, me| Session::join(setup, me, true));
    friends.world.until(|world| world.machines[3].club.belonging == Belonging::Outsider);
    friends.ask(3, ClubRequest::Claim(" p2 ".into()));
    let (id, phone) = (friends.application(1, "P2"), friends.world.machines[3].key);
    friends.ask(1, ClubRequest::Approve(id));
    friends
        .world
        .until(|world| world.machines[1].club.obstacle == Some(Obstacle::Twice("P2".into())));
    assert!(!friends.has_started());
    friends.world.intend(2, Intent::Leave);
    friends.world.close(2);
    friends.join(0);
    friends.world.finish();
    assert!(
        friends.world.machines[0].club.changes.iter().any(|it| it.key == phone && it.name == "P2")
    );
}

#[test]
fn sitting_down_makes_nobody_a_member_and_a_claim_can_be_withdrawn_or_refused() {
    let mut friends = Friends::new(4);
    friends.play(&[0, 1, 2]);
    friends.world.conduct = Conduct::Person;
    friends.gather(&[0, 1, 3], 3);
    let as_new = friends.application(0, "P3");
    friends.world.wait(30 * SECOND);
    assert_eq!(
        (friends.club(0).membership().members().len(), friends.world.machines[0].lobby().len()),
        (3, 2)
    );

    friends.ask(3, ClubRequest::Withdraw);
    friends.until_nobody_applies(&[0, 1, 3]);
    friends.ask(3, ClubRequest::Join(Text::name("p2").unwrap()));
    friends.ask(3, ClubRequest::Claim("P2".into()));
    let as_member = friends.application(0, "P2");
    // A yes to the first question is none to the second.
    friends.ask(0, ClubRequest::Approve(as_new));
    friends.ask(0, ClubRequest::Refuse(as_member));
    friends.world.until(|world| world.machines[3].club.is_refused);
    friends.until_nobody_applies(&[0, 1, 3]);
    assert_eq!([0, 3].map(|at| friends.rejections(at)), [1, 1]);

    friends.ask(3, ClubRequest::Join(Text::name("Dee").unwrap()));
    let id = friends.application(1, "Dee");
    friends.ask(1, ClubRequest::Approve(id));
    friends.world.until(|world| world.machines[3].rounds() > 0);
    assert!(friends.club(0).membership().called("Dee").is_some());
}

#[test]
fn a_programs_table_admits_neither_a_guests_key_nor_a_members_name() {
    let mut friends = Friends::new(5);
    friends.play(&[0, 1, 2]);
    friends.gather(&[0], 3);
    friends
        .world
        .start_again(3, |setup, me| Session::join(Setup { is_guest: true, ..setup }, me, false));
    friends.is_barred(3, Barred::GuestKey);
    let as_p1 =
        |setup, me| Session::join(setup, Newcomer { name: Text::name("p1").unwrap(), ..me }, false);
    friends.world.start_again(4, as_p1);
    friends.is_barred(4, Barred::NameTaken);

    // A person who sits under that name is taken to claim it, which no program approves.
    friends.world.conduct = Conduct::Person;
    friends.world.start_again(4, as_p1);
    friends.application(0, "P1");
    friends.world.wait(10 * SECOND);
    assert!(!friends.world.machines[0].club.applications[0].is_new);
    assert_eq!(friends.club(0).records().len(), 3);
}

#[test]
fn a_key_that_has_played_cannot_claim_another_member() {
    let mut friends = Friends::new(3);
    friends.play(&[0, 1, 2]);
    friends.gather(&[0, 1], 3);
    friends.ask(1, ClubRequest::Claim("P2".into()));
    friends.world.wait(5 * SECOND);
    assert!(friends.rejections(1) == 1 && friends.world.machines[0].club.applications.is_empty());
}

#[test]
fn the_founder_moves_to_one_new_device_with_the_games_and_the_right_to_rule() {
    let mut friends = Friends::new(5);
    friends.play(&[0, 1, 2]);
    let terms = friends.terms(0);
    friends.world.start_again(0, |setup, me| {
        Session::open(Setup { approving: Approving::OwnDevice, ..setup }, me, terms, None, &[])
            .unwrap()
    });
    for at in [3, 4] {
        friends.join(at);
        friends.ask(at, ClubRequest::Claim("P0".into()));
        friends.world.wait(10 * SECOND);
    }
    assert_eq!([0, 3].map(|at| friends.world.machines[at].club.moving), [Some(Moving::Done); 2]);
    let (club, machines) = (friends.club(3), &friends.world.machines);
    assert!(club.membership().is_admin(machines[3].key) && machines[3].disk.club_games.len() == 1);
    assert!(!club.membership().may_sit(machines[4].key));
}

#[test]
fn a_newcomers_end_screen_is_provisional_until_it_is_everyone_elses() {
    let mut friends = Friends::new(4);
    (0..4).for_each(|_| friends.play(&[0, 1, 2]));
    // The games are slow to be stored, so the next one starts before they have all come.
    friends.world.machines[3].write_time = SECOND;
    friends.gather(&[0, 1, 3], 3);
    friends.world.finish();
    let changes = |world: &World, at: usize| world.machines[at].club.changes.clone();
    friends.world.until(|world| !changes(world, 3).is_empty());
    assert!(friends.world.machines[3].disk.club_games.len() < 4, "they were not behind");
    assert!(
        changes(&friends.world, 3)[0].provisional && friends.world.machines[3].club.is_provisional
    );
    friends.world.until(|world| changes(world, 3).iter().all(|it| !it.provisional));
    assert_eq!(changes(&friends.world, 3), changes(&friends.world, 0));
}

#[test]
fn an_organiser_who_learns_of_a_new_season_moves_the_table_to_it() {
    let mut friends = Friends::new(3);
    friends.play(&[0, 1, 2]);
    friends.sign(Statement::Season { number: 2 });
    friends.play(&[1, 2, 0]);
    let seasons = friends.world.machines[2].disk.club_games.values().map(|it| it.0.season);
    assert_eq!(seasons.sum::<u16>(), 1 + 2);
}

#[test]
fn a_club_table_takes_no_bot_and_two_players_need_a_witness() {
    let mut friends = Friends::new(2);
    let terms = friends.terms(0);
    friends.world.start_again(0, |setup, me| Session::open(setup, me, terms, None, &[]).unwrap());
    friends.join(1);
    friends.world.until(|world| world.machines[1].lobby().len() == 2);
    friends.world.push(1, Input::AddBot(liars_dice_bots::Level::Bosun));
    [0, 1].into_iter().for_each(|at| friends.world.intend(at, Intent::Ready));
    friends.world.wait(20 * SECOND);
    assert_eq!(friends.world.machines[0].club.obstacle, Some(Obstacle::NeedsWitness));
    assert!(!friends.has_started() && friends.world.machines[0].lobby().len() == 2);
}

#[test]
fn everyone_at_the_table_holds_everyones_receipt_as_soon_as_a_player_is_timed_out() {
    let mut friends = Friends::new(4);
    friends.start_timed(Some(3));
    friends.world.kill(2);
    friends.time_out(&[0, 1]);
    // The witness is no member, and keeps nothing of the club.
    let all = BTreeSet::from([(2, 0), (2, 1), (2, 3)]);
    assert_eq!([0, 1, 3].map(|at| friends.receipts(at, true)), [all.clone(), all, BTreeSet::new()]);
}

#[test]
fn a_player_who_was_timed_out_and_a_friends_backup_sign_no_firm_receipt_and_change_no_result() {
    let mut friends = Friends::new(3);
    friends.start_timed(None);
    friends.world.kill(2);
    let backup = friends.world.machines[1].disk.clone();
    let play_out = |friends: &mut Friends, winner: usize| {
        friends.world.intend(1, Intent::Leave);
        friends
            .world
            .until(|world| [winner, 1].iter().all(|&at| world.machines[at].end().is_some()));
        [winner, 1].into_iter().for_each(|at| _ = friends.world.close(at));
    };
    friends.time_out(&[0, 1]);
    play_out(&mut friends, 0);

    friends.world.machines[1].disk = backup;
    [1, 2].into_iter().for_each(|at| friends.world.resume(at));
    friends.world.wait(SECOND);
    [1, 2].into_iter().for_each(|at| friends.world.intend(at, Intent::Ready));
    [1, 2].into_iter().for_each(|at| friends.world.play(at));
    friends.world.wait(60 * SECOND);
    [1, 2].into_iter().for_each(|at| friends.world.intend(at, Intent::PutOut));
    friends.time_out(&[1, 2]);
    play_out(&mut friends, 2);
    assert_eq!(friends.receipts(2, true), BTreeSet::new());

    let mut evidence = Evidence::default();
    for at in [0, 2] {
        evidence.add_log(friends.world.machines[at].disk.log.as_ref().unwrap()).unwrap();
    }
    let logs = evidence.outcome().unwrap();
    assert_eq!(logs.ending, liars_dice_club::Ending::Disputed);
    let mut club = friends.club(0);
    club.set_outcome(logs.clone());
    assert_eq!(club.game(logs.game).unwrap().winner(), Some(friends.world.machines[0].key));
}

#[test]
fn a_witness_who_comes_back_signs_for_the_ending_without_claiming_to_have_met_the_loser() {
    let mut friends = Friends::new(4);
    friends.start_timed(Some(3));
    [3, 2].into_iter().for_each(|at| friends.world.kill(at));
    friends.world.resume(3);
    friends.time_out(&[0, 1]);
    assert_eq!(friends.receipts(0, false), BTreeSet::new());
    friends.world.intend(1, Intent::Leave);
    friends.world.until(|world| [0, 3].iter().all(|&at| world.machines[at].end().is_some()));
    friends.world.wait(SECOND);
    assert_eq!(friends.receipts(0, true), BTreeSet::from([(2, 0), (2, 1)]));
    assert_eq!(friends.receipts(0, false), BTreeSet::from([(2, 3)]));
}
