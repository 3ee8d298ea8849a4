//! Dice are uniform, and hidden.

use liars_dice_protocol::{Body, Event, Hash, Slot, Step, journal::Entry};
use liars_dice_rules::Seat;
use liars_dice_sim::{World, check};

use crate::support::*;

#[test]
fn all_zero_rolls_and_shares_from_all_but_one_still_give_everyone_uniform_faces() {
    let mut faces = [[0; 6]; 3];
    for seed in 0..40 {
        let mut world = cheap_table(seed, 3, 5);
        (world.nodes[0].rigged, world.nodes[2].rigged) = (true, true);
        finish(&mut world);
        for showdown in ledger(&world, 1).rounds().iter().filter_map(|round| round.showdown()) {
            for message in showdown.messages.iter().filter(|message| message.seat != Seat(1)) {
                match &message.body {
                    Body::Reveal { rolls, .. } => assert_eq!(rolls, &[0; 5]),
                    Body::Cut { share, .. } => assert_eq!(share.0, [0; 32]),
                    _ => {}
                }
            }
            for (seat, cup) in showdown.cups.iter().enumerate() {
                cup.iter().for_each(|&face| faces[seat][usize::from(face - 1)] += 1);
            }
        }
    }
    for counts in faces {
        assert!(counts.iter().sum::<u64>() > 1000);
        check::uniform(counts).unwrap();
    }
}

#[test]
fn the_test_of_uniformity_notices_a_loaded_die() {
    assert!(check::uniform([200, 200, 200, 200, 200, 320]).is_err());
}

/// A whole game over a link that only sync can cross, so that answers carry messages too.
fn recorded_game() -> World {
    let mut world = table(3);
    world.transcript = Some(Vec::new());
    world = deal(world);
    world.act(liars_dice_sim::Action::Blackout(vec![2]));
    world.after(3 * SECOND, liars_dice_sim::Action::Mend);
    finish(&mut world);
    world
}

#[test]
fn no_salt_or_share_is_in_anything_sent_before_its_owner_opens_it() {
    let mut world = recorded_game();
    check::safety(&world).unwrap();

    // The checker would have seen one.
    let transcript = world.transcript.as_mut().unwrap();
    let salt = |entry: &Entry| match entry {
        Entry::Secrets(_, secrets) => match secrets.reveal(Hash::default()) {
            Body::Reveal { salt, .. } => Some(salt.0.to_vec()),
            _ => None,
        },
        _ => None,
    };
    for (_, out) in transcript {
        out.answer = out.journal.iter().find_map(salt);
    }
    assert_eq!(check::safety(&world).unwrap_err().promise, check::Promise::Dice);
}

#[test]
fn no_roll_salt_or_cup_is_in_any_debug_output_before_the_reveal() {
    let mut world = cheap_table(3, 3, 5);
    world.transcript = Some(Vec::new());
    let world = deal(world);
    let outputs = || world.transcript.iter().flatten().map(|(_, out)| out);
    // The compact and the pretty form differ only in white space, once a list's last comma is gone.
    let squeeze = |text: String| text.split_whitespace().collect::<String>().replace(",]", "]");
    let shown = squeeze(outputs().map(|out| format!("{out:?} {out:#?}")).collect());

    let mut secrets = Vec::new();
    for entry in outputs().flat_map(|out| &out.journal) {
        if let Entry::Secrets(_, kept) = entry
            && let Body::Reveal { rolls, salt, .. } = kept.reveal(Hash::default())
        {
            let bytes = format!("{:?}", salt.0);
            secrets.extend([format!("{rolls:?}"), format!("{salt:?}"), bytes[1..30].to_owned()]);
        }
    }
    for event in outputs().flat_map(|out| &out.events) {
        if let Event::Round { cup: Some(cup), .. } = event {
            secrets.push(format!("{:?}", cup.0));
        }
    }
    assert_eq!(secrets.len(), 3 * 4);
    for secret in secrets {
        assert!(!shown.contains(&squeeze(secret.clone())), "{secret} is shown");
    }
}

#[test]
fn the_next_commit_goes_with_the_reveal_but_the_next_cut_waits_for_a_final_round() {
    let mut world = table(3);
    world.embargo(|_, _, message| matches!(message.body, Body::Vote { .. }));
    world.run_for(10 * SECOND);
    let messages = ledger(&world, 0).messages();
    let next: Vec<_> = messages.iter().filter(|m| m.round == 2).map(|m| m.body.slot()).collect();
    assert_eq!(next, [Slot::Play(Step::Commit); 3]);
    world.lift_embargo();
    finish(&mut world);
}
