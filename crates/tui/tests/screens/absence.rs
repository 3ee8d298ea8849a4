//! What the screen asks and says when someone is late, or the table is paused.

use liars_dice_protocol::{Conduct, Input, Intent};
use liars_dice_rules::RuleSet;
use liars_dice_view::Action;

use crate::stage::{MONO, NAMES, Stage, terms};

/// A table of people at which Ann has just bid, and Bob is to move.
fn waiting_for_bob(players: usize) -> Stage {
    let mut stage = Stage::game(MONO, terms(RuleSet::Pirates), &NAMES[..players]);
    stage.set_conduct(Conduct::Person);
    stage.until_asked();
    stage.press("\n");
    stage
}

#[test]
fn friends_are_asked_before_anyone_is_put_out() {
    let mut stage = waiting_for_bob(3);
    stage.wait(75_000);
    assert!(stage.says("Time is up for Bob. Press k to wait, or u"), "{}", stage.screen());
    stage.press("k");
    assert!(stage.says("You are giving Bob 8 min more."), "{}", stage.screen());
    stage.intend(2, Intent::PutOut);
    stage.press("u\n");
    stage.wait(5000);
    assert!(stage.says("(1 of 2 votes so far)"), "{}", stage.screen());
    stage.press("uy");
    stage.wait(10_000);
    assert!(stage.says("Bob did not bid in time and is out."), "{}", stage.screen());
}

#[test]
fn one_key_pauses_and_the_screen_never_claims_a_clock_that_it_has_not_heard_stop() {
    let mut stage = waiting_for_bob(3);
    stage.cut_off = vec![2];
    stage.press("w");
    stage.wait(2000);
    assert!(stage.says("but Cy may still be counting"), "{}", stage.screen());
    stage.cut_off.clear();
    stage.wait(120_000);
    assert!(stage.says("You paused the table, for 13 min at most."), "{}", stage.screen());
    stage.press("w");
    assert!(stage.says("You ended the pause. The clocks start in 5 s."), "{}", stage.screen());
    stage.wait(6000);
    assert!(stage.says("Waiting for Bob to bid"), "{}", stage.screen());
}

#[test]
fn quitting_on_a_staller_signs_nothing_and_conceding_takes_a_key_of_its_own() {
    let mut stage = waiting_for_bob(2);
    stage.wait(75_000);
    assert!(stage.says("With two players and no witness"), "{}", stage.screen());
    stage.press("q");
    assert!(stage.says("concedes the game to them"), "{}", stage.screen());
    stage.press("y");
    assert_eq!(stage.actions.last(), Some(&Action::Close));
    assert!(stage.sitting.result().is_empty());
    stage.press("q!");
    stage.wait(15_000);
    assert!(stage.sitting.result()[0].contains("Bob wins"), "{:?}", stage.sitting.result());
}

#[test]
fn a_game_that_cannot_end_offers_a_rematch_after_two_minutes() {
    let mut stage = waiting_for_bob(2);
    stage.wait(75_000);
    assert!(!stage.says("rematch"), "{}", stage.screen());
    stage.wait(120_000);
    assert!(
        stage.says("Too few are here to end this game: wait, or press r"),
        "{}",
        stage.screen()
    );
    stage.press("r");
    assert!(stage.says("Rematch"), "{}", stage.screen());
}

#[test]
fn leaving_is_going_home_until_two_are_left() {
    for (players, choice) in [(3, "Go home, placed where you stand"), (2, "Leave for good, and")] {
        let mut stage = waiting_for_bob(players);
        stage.press("q");
        assert!(stage.says(choice), "{}", stage.screen());
    }
}

#[test]
fn a_refusal_leaves_a_warning_on_the_screen() {
    let mut stage = waiting_for_bob(3);
    stage.wait(75_000);
    stage.press("/bot\n");
    assert!(stage.says("Time is up for Bob") && stage.says("lobby"), "{}", stage.screen());
}

#[test]
fn a_table_that_is_too_short_to_put_anyone_out_says_what_a_vote_is_worth() {
    let mut stage = waiting_for_bob(4);
    stage.give(0, Input::Disconnected(stage.keys[2]));
    stage.cut_off = vec![2];
    stage.wait(75_000);
    assert!(
        stage.says("counts once enough are back") && stage.says("put out"),
        "{}",
        stage.screen()
    );
}
