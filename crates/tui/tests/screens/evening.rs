//! Changes of terms, the score and spectators, on the screen.

use liars_dice_protocol::{Conduct, Intent, Peer, Text};
use liars_dice_rules::RuleSet;

use crate::stage::{MONO, Stage, terms};

fn lobby(shown: usize) -> Stage {
    let mut stage = Stage::empty(MONO, shown).seat(terms(RuleSet::Pirates), None, &["Ann", "Bob"]);
    stage.set_conduct(Conduct::Person);
    stage
}

#[track_caller]
fn sees(stage: &Stage, text: &str) {
    assert!(stage.says(text), "{}", stage.screen());
}

#[test]
fn the_organiser_changes_the_terms_on_the_form_and_takes_another_name() {
    let mut stage = lobby(0);
    stage.press("t");
    sees(&stage, "Change the terms");
    stage.press("↓←\n");
    sees(&stage, "New: 4 dice each. No longer: 5 dice each.");
    stage.press("nAnna\n");
    sees(&stage, "Ann is now called Anna.");
}

#[test]
fn a_guest_sees_what_changed_and_a_spectator_cannot_pass_for_the_organiser() {
    let mut stage = lobby(1);
    let mut new = terms(RuleSet::Pirates);
    new.best_of = Some(3);
    stage.intend(0, Intent::ChangeTerms(new));
    sees(&stage, "New: A match: the best of 3.");
    sees(&stage, "Press enter if you agree to the new terms.");
    stage.add("Ann", Peer::watch);
    stage.intend(2, Intent::Say(Text::chat("agree").unwrap()));
    sees(&stage, "Watching: Ann.");
    sees(&stage, "Spectator Ann says: agree");
}

#[test]
fn one_key_goes_from_a_seat_to_watching_and_back() {
    let mut stage = lobby(0);
    stage.wait(1000);
    sees(&stage, "j just watch");
    stage.press("j");
    stage.wait(1000);
    sees(&stage, "j take a seat");
    stage.press("j\n");
    stage.wait(10_000);
    sees(&stage, "You are now the organiser.");
}
