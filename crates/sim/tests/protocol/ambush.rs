//! An accusation that a cheater saves up, and brings out in a late ballot.

use liars_dice_protocol::{Body, Ending, Slot, Step, packet::Packet};
use liars_dice_rules::Seat;
use liars_dice_sim::{Trick, World};

use crate::support::*;

/// The votes that `seat` has signed in round 1, in order.
fn votes(world: &World, seat: usize) -> Vec<Option<Ending>> {
    let own = ledger(world, seat).rounds()[0].messages().filter(|m| m.seat == Seat(seat));
    let ending = |body: &Body| match *body {
        Body::Vote { ending, .. } => Some(ending),
        _ => None,
    };
    own.filter_map(|m| ending(&m.body)).collect()
}

/// Ballots 1 to 4 of round 1 are led by X, H, A and X again.
#[test]
fn a_saved_up_accusation_cannot_evict_a_present_player() {
    let [h, a, x] = [0, 1, 2];
    let mut seeds = (0..).map(|seed| deal(cheap_table(seed, 3, 2)));
    let mut world = seeds.find(|world| from_the_mover(world) == [h]).unwrap();
    cheat(&mut world, x, Trick::TwoFaced);
    let is_held_back =
        |slot| matches!(slot, Slot::Play(Step::Reveal) | Slot::Accuse(..) | Slot::Vote(_));
    world.embargo(move |from, _, m| from == x && m.seat == Seat(x) && is_held_back(m.body.slot()));

    // H is late once, and A accuses H. Play goes on.
    until(&mut world, |world| accusers(world, a, h) == [a]);
    play_on(&mut world);

    // X holds back its reveal until H leads the drop of X, and then shows it to A first.
    until(&mut world, |world| votes(world, h).len() == 3);
    let mut held = ledger(&world, x).rounds()[0].messages();
    let reveal = held.find(|m| m.seat == Seat(x) && matches!(m.body, Body::Reveal { .. })).unwrap();
    let reveal = Packet::Messages(vec![reveal.signed().clone()]);
    drop(held);
    let _ = send(&mut world, x, a, &reveal);
    until(&mut world, |world| votes(world, a).len() == 4);
    assert_eq!(
        (votes(&world, h)[2], votes(&world, a)),
        (Some(Ending::Drop(Seat(x))), vec![None; 4])
    );

    // X brings out its accusation and its nils, and leads the drop of H.
    let state = round(&world, a).state();
    let vote = |ballot| Body::Vote {
        ballot,
        state,
        ending: (ballot == 4).then_some(Ending::Drop(Seat(h))),
    };
    let bodies =
        (0..=4).map(vote).chain([Body::Accuse { accused: Seat(h), step: Step::Turn(0), state }]);
    let trap = Packet::Messages(bodies.map(|body| sign(&world, x, 1, body)).collect());
    let _ = send(&mut world, x, a, &trap);
    assert!(ledger(&world, a).rounds()[0].eligible().contains(&Ending::Drop(Seat(h))));
    until(&mut world, |world| ending(world, a, 1).is_some());
    assert!(is_showdown(ending(&world, a, 1)), "{:?}", ending(&world, a, 1));
}

/// Plays round 1 against the adaptive cheater, from every seat, with each honest player late once.
fn ambushes(players: usize) {
    let mut sprung = 0;
    for (cheater, late) in (0..players * players).map(|pair| (pair / players, pair % players)) {
        for seed in (0..16).filter(|_| cheater != late) {
            let mut world = cheap_table(seed, players, 2);
            world.lay_ambush(cheater);
            world.nodes[late].dawdles = Some(TURN + SECOND);
            let is_over = |world: &World| {
                world.nodes[late].ledger().is_some_and(|ledger| ledger.current().number() > 1)
            };
            assert!(world.run_until(AGES, is_over));
            holds(&world);
            assert_ne!(
                ending(&world, late, 1),
                Some(Ending::Drop(Seat(late))),
                "{cheater} at {seed}"
            );
            sprung += usize::from(world.ambush_was_sprung());
        }
    }
    assert!(sprung >= 3, "{sprung}");
}

#[test]
fn a_cheater_who_adapts_and_times_its_messages_evicts_nobody_of_three() {
    ambushes(3);
}

/// Here the cheater can lead the drop one ballot before the fallback. The next leader then finds the
/// drop safe, and the showdown not yet safe for want of nil votes that are on their way.
#[test]
fn a_cheater_who_adapts_and_times_its_messages_evicts_nobody_of_four() {
    ambushes(4);
}
