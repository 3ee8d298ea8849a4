//! The screen of an appointed witness.

use liars_dice_protocol::{Conduct, Intent, Peer, Text};
use liars_dice_rules::RuleSet;

use crate::stage::{MONO, NAMES, Stage, terms};

#[test]
fn a_ninth_friend_takes_the_place_with_one_key_and_sees_the_game_out() {
    let mut terms = terms(RuleSet::Classic);
    terms.rules.dice = 1;
    terms.witness_seat = true;
    let mut stage = Stage::empty(MONO, 8).seat(terms, Some(8), &NAMES);
    stage.add("Wyn", |me, rng| Peer::join(me, true, rng));
    stage.set_conduct(Conduct::Person);
    assert!(stage.says("the table needs a witness: press w."), "{}", stage.screen());
    stage.press("w");
    stage.wait(1000);
    assert!(stage.says("Gus and Hal to accept Wyn"), "{}", stage.screen());
    (0..8).for_each(|at| stage.intend(at, Intent::Ready));
    stage.wait(1000);
    assert!(stage.says("Witnessing") && stage.says("You are the witness."), "{}", stage.screen());
    stage.intend(8, Intent::Say(Text::chat("Play fair").unwrap()));
    assert!(stage.says("Play fair"), "{}", stage.screen());
    stage.press("?");
    assert!(stage.says("esc back"), "{}", stage.screen());
    stage.press("qq");
    assert!(stage.says("You are the witness. Without you"), "{}", stage.screen());
    stage.press("n");
    stage.until_over();
    assert!(stage.sitting.result()[0].contains("wins the game"), "{}", stage.screen());
    assert!(!stage.screen().contains("rematch"), "{}", stage.screen());
}
