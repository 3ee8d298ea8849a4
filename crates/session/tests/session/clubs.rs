//! Club tables, on a virtual clock.

use std::sync::Arc;

use liars_dice_club::{Belonging, Club, Obstacle, Rank, Record, Statement};
use liars_dice_protocol::{
    self as protocol, ClubGate, Conduct, Event, Hash, Identity, Intent, Nonce, Outgoing, Peer,
    Profile, Terms, Text,
};
use liars_dice_session::{Failure, Input, Newcomer, Session, Write};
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
        let charter = Record::sign(&founder.identity, Hash::default(), says);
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
        let record = Record::sign(&self.founder.identity, self.id, says);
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

    fn has_started(&self) -> bool {
        self.world.machines.iter().any(|it| it.count(|event| matches!(event, Event::Start(_))) > 0)
    }
}

#[test]
fn sitting_down_admits_and_a_newcomer_goes_home_with_the_games_that_they_missed() {
    let mut friends = Friends::new(5);
    friends.play(&[0, 1, 2]);
    friends.play(&[0, 3, 4]);
    // The opener has never heard of the third player, who brings their own admission.
    friends.play(&[1, 2, 4]);
    let games: Vec<usize> =
        friends.world.machines.iter().map(|it| it.disk.club_games.len()).collect();
    assert_eq!(games, [2, 3, 3, 2, 3]);
    assert_eq!(friends.club(1).roll().members().len(), 5);
    let changes = &friends.world.machines[4].club.changes;
    assert_eq!(changes.iter().map(|it| it.points.0 - it.points.1).sum::<u32>(), 3);
}

#[test]
fn a_members_table_turns_away_strangers_and_the_removed() {
    let mut friends = Friends::new(5);
    friends.play(&[0, 1, 2]);
    let club = friends.club(0);
    let bo = club.roll().member(friends.world.machines[2].key).unwrap();
    friends.sign(club.ruling(bo, Rank::Removed));
    friends.gather(&[1, 0], 4);
    friends.world.wait(3 * SECOND);
    for (at, removed) in [(3, false), (2, true)] {
        friends.join(at);
        let club = Text::name("Friday").unwrap();
        assert_eq!(friends.world.outcome(at), Err(Failure::NotMember { club, removed }));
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
fn an_opener_founds_no_such_game_even_if_every_guest_would_sign_it() {
    let rng = |seed| Box::new(StdRng::seed_from_u64(seed));
    let profile = |seed| {
        Profile::new(Arc::new(Identity::generate(&mut rng(seed))), Text::name("Ann").unwrap())
    };
    let (terms, keys) =
        (Friends::new(1).terms(0), [0, 1, 2].map(|seed| profile(seed).signer.key()));
    for opener_is_cleared in [true, false] {
        let mut peers = vec![Peer::open(profile(0), terms.clone(), Some(3), rng(3)).unwrap()];
        peers.extend([1, 2].map(|seed| Peer::join(profile(seed), false, rng(3 + seed))));
        for (at, peer) in peers.iter_mut().enumerate() {
            let mut gate = ClubGate::default();
            gate.open = true;
            gate.cleared =
                terms.club.clone().zip((at > 0 || opener_is_cleared).then(|| keys.into()));
            peer.set_club_gate(gate);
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
        assert_eq!(peers[0].ledger().is_some(), opener_is_cleared);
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
    friends.gather(&[1, 2, 3], 3);
    friends.world.until(|world| world.machines[3].club.belonging == Belonging::Outsider);
    friends.world.push(3, Input::ClaimMembership(" p2 ".into()));
    friends.world.until(|world| world.machines[1..].iter().all(|it| it.club.wishes.len() == 1));
    let phone = friends.world.machines[3].key;
    friends.world.push(1, Input::ApproveTie(phone));
    friends.world.wait(5 * SECOND);
    assert_eq!(friends.world.machines[1].count(|event| matches!(event, Event::Rejected(_))), 1);

    friends.world.push(2, Input::ApproveTie(phone));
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
fn an_opener_who_learns_of_a_new_season_moves_the_table_to_it() {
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
