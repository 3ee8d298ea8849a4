//! What makes a table lively: faces, reactions, calls from the side, the verdict and the awards.

use liars_dice_protocol::{Event, Intent, Peer, Reaction, SideScore, Terms, Text};
use liars_dice_rules::{Move, RuleSet, Seat};
use liars_dice_view::{Action, Avatar, Cue, TableView};

use crate::stage::{MONO, NAMES, Stage, terms};

fn table(stage: &Stage) -> &TableView {
    stage.sitting.visit().table().unwrap()
}

fn with_dice(dice: u8) -> Terms {
    Terms::new(terms(RuleSet::Classic).rules.with_dice(dice))
}

/// The line of the screen that has the lower edge of the others' places.
fn beside_the_others(stage: &Stage) -> String {
    stage.screen().lines().find(|line| line.contains('╰') || line.contains('┗')).unwrap().to_owned()
}

#[test]
fn chat_and_reactions_stand_beside_their_speaker_for_a_while() {
    let mut stage = Stage::game(MONO, with_dice(3), &NAMES[..3]);
    stage.intend(1, Intent::Say(Text::chat("ahoy").unwrap()));
    stage.intend(2, Intent::React(Reaction::Ouch));
    let edge = beside_the_others(&stage);
    let [chat, face, cry] = ["ahoy", ">n<", "Ouch!"].map(|it| edge.find(it).expect(&edge));
    assert!(chat < face && face < cry, "{edge}");
    stage.wait(4000);
    assert!(beside_the_others(&stage).contains("ahoy") && !stage.says("Ouch!"));
    stage.wait(3000);
    assert!(!beside_the_others(&stage).contains("ahoy"));
}

#[test]
fn reactions_are_limited_and_leave_chat_alone() {
    let mut stage = Stage::game(MONO, with_dice(3), &NAMES[..3]);
    let heard =
        |stage: &Stage| stage.told.iter().filter(|it| matches!(it, Event::Reaction(..))).count();
    (0..10).for_each(|_| stage.intend(1, Intent::React(Reaction::Laugh)));
    assert_eq!(heard(&stage), 3);
    stage.intend(1, Intent::Say(Text::chat("still here").unwrap()));
    assert!(stage.says("<Bob> still here"));
    stage.wait(4000);
    (0..10).for_each(|_| stage.intend(1, Intent::React(Reaction::Laugh)));
    assert_eq!(heard(&stage), 4);
    (0..4).for_each(|_| stage.press("/wow\n"));
    assert!(heard(&stage) == 7 && stage.says("Wait a few seconds"), "{}", stage.screen());
}

#[test]
fn looks_follow_the_key_and_not_the_name_or_the_seat() {
    let stage = Stage::game(MONO, with_dice(3), &["Ann", "Bob", "Bob"]);
    let looks = [1, 2].map(|seat| table(&stage).avatar(Seat(seat)));
    assert_eq!(looks, [1, 2].map(|peer| Avatar::of(stage.keys[peer])));
    assert_ne!(looks[0], looks[1]);
}

/// A game of four with one die each, seen by whoever goes out first, just after they have.
fn first_out() -> (Stage, usize) {
    let play = |shown| {
        let mut stage = Stage::empty(MONO, shown).seat(with_dice(1), Some(4), &NAMES[..4]);
        stage.until_challenge();
        stage.wait(10_000);
        stage
    };
    let out = play(0).told.into_iter().find_map(|event| match event {
        Event::Out(seat, _) => Some(seat.index()),
        _ => None,
    });
    (play(out.unwrap()), out.unwrap())
}

#[test]
fn whoever_is_out_calls_bids_and_tells_the_table_only_after_the_reveal() {
    let (mut stage, _) = first_out();
    let told = |stage: &Stage| {
        stage.actions.iter().find_map(|action| match action {
            Action::Send(Intent::TellSideScore(score)) => Some(*score),
            _ => None,
        })
    };
    // Three dice cannot all be sixes and all be fives. The first call is changed before it counts.
    for (bid, keys) in [("3x5", "tf"), ("3x6", "t")] {
        stage.intend(stage.turn().unwrap().0, Intent::Move(bid.parse().unwrap()));
        assert!(stage.says("True or bluff?"), "{}", stage.screen());
        stage.press(keys);
    }
    stage.intend(stage.turn().unwrap().0, Intent::Move(Move::Liar));
    stage.press("f");
    assert!(table(&stage).is_revealing() && told(&stage).is_none());
    stage.wait(10_000);
    assert_eq!(told(&stage), Some(SideScore { round: 2, made: 2, right: 1 }));
    assert!(stage.says("You called 1 of 2 bids right.") && stage.says("1/2 right"));
}

#[test]
fn a_side_score_is_shown_once_and_only_if_it_could_be_so() {
    let (_, out) = first_out();
    let (shown, playing) = ((out + 1) % 4, (out + 2) % 4);
    let mut stage = Stage::empty(MONO, shown).seat(with_dice(1), Some(4), &NAMES[..4]);
    stage.until_challenge();
    stage.wait(10_000);
    for (peer, round, right) in
        [(playing, 2, 1), (out, 2, 9), (out, 70, 1), (out, 2, 2), (out, 2, 3)]
    {
        stage.intend(peer, Intent::TellSideScore(SideScore { round, made: 3, right }));
    }
    let news = stage.sitting.visit().talk().filter(|it| it.text.contains("bids right"));
    let news: Vec<_> = news.map(|it| it.text.clone()).collect();
    assert_eq!(news, [format!("{} called 2 of 3 bids right.", NAMES[out])]);
}

#[test]
fn the_reveal_says_who_was_right_and_has_a_cue_for_each_beat() {
    let mut stage = Stage::game(MONO, with_dice(2), &NAMES[..3]);
    let mut cues = Vec::from_iter(table(&stage).cue(stage.now));
    let bidder = stage.turn().unwrap().0;
    stage.intend(bidder, Intent::Move("6x6".parse().unwrap()));
    cues.extend(table(&stage).cue(stage.now));
    let challenger = stage.turn().unwrap().0;
    stage.intend(challenger, Intent::Move(Move::Liar));
    assert!(stage.says("called liar") && stage.says("· Fair"), "{}", stage.screen());
    while table(&stage).is_revealing() {
        cues.extend(table(&stage).cue(stage.now));
        if cues.last() == Some(&Cue::Verdict) {
            let right = ["You were right.", "Bob was right.", "Cy was right."][challenger];
            assert!(stage.says(right) && stage.says("✓ Fair"), "{}", stage.screen());
        }
        stage.wait(250);
    }
    cues.extend(table(&stage).cue(stage.now));
    cues.dedup();
    use Cue::*;
    let [
        Roll(1),
        Bid(1),
        Challenge,
        Lift(1, a),
        Lift(2, b),
        Lift(3, c),
        Verdict,
        Loss(own),
        Roll(2),
    ] = cues[..]
    else {
        panic!("{cues:?}")
    };
    assert!(a <= b && b <= c && own == (bidder == 0));
}

#[test]
fn a_latecomer_sees_the_same_awards_and_the_boldest_bluff_is_the_boldest() {
    let play = |shown| {
        let mut stage = Stage::empty(MONO, shown).seat(with_dice(2), Some(3), &NAMES[..3]);
        stage.intend(stage.turn().unwrap().0, Intent::Move("4x2".parse().unwrap()));
        let bluffer = stage.turn().unwrap().0;
        stage.intend(bluffer, Intent::Move("6x6".parse().unwrap()));
        (0..2).for_each(|_| stage.until_challenge());
        stage.add("Dee", Peer::watch);
        stage.until_over();
        assert!(
            stage.says(&format!("Boldest bluff: {}, six sixes when", NAMES[bluffer])),
            "{}",
            stage.screen()
        );
        table(&stage).awards()
    };
    assert_eq!(play(0), play(3));
}

#[test]
fn a_wager_can_fall_on_the_last_placed_alone() {
    for on_last in [true, false] {
        let mut terms = with_dice(1);
        (terms.wager, terms.wager_on_last) = (Text::wager("tea").ok(), on_last);
        let mut stage = Stage::game(MONO, terms, &NAMES[..3]);
        stage.until_over();
        let placings = table(&stage).placings();
        let debt = table(&stage).result_for_others().pop().unwrap();
        assert!(debt.ends_with(&format!("{} the wager: tea", placings[0].name)), "{debt}");
        assert_eq!([1, 2].map(|place| debt.contains(&placings[place].name)), [!on_last, true]);
    }
}

#[test]
fn between_people_the_odds_wait_to_be_asked_for_and_then_stay() {
    let mut stage = Stage::game(MONO, with_dice(3), &NAMES[..3]);
    stage.until_asked();
    let has_odds = |stage: &Stage| stage.says("% = chance");
    assert!(!has_odds(&stage));
    stage.press("%");
    assert!(has_odds(&stage));
    stage.until_over();
    (0..3).for_each(|peer| stage.intend(peer, Intent::Rematch));
    stage.wait(3000);
    stage.until_asked();
    assert!(has_odds(&stage));
    stage.press("%");
    assert!(!has_odds(&stage));
}

#[test]
fn no_default_screen_has_a_fingerprint_a_delay_or_a_word_of_the_protocol() {
    let mut stage = Stage::empty(MONO, 1).seat(with_dice(2), Some(4), &NAMES[..3]);
    let mut screens = vec![stage.screen()];
    stage.add("Dee", |me, rng| Peer::join(me, false, rng));
    while stage.step().is_some() {
        screens.push(stage.screen());
        stage.wait(5000);
        screens.push(stage.screen());
    }
    let prints = stage.keys.iter().map(|key| key.fingerprint()[..9].to_owned());
    let words = [" ms", "relay", "direct", "verif", "commit", "peer", "beacon", "sign", "key"];
    for word in prints.chain(words.map(str::to_owned)) {
        assert_eq!(screens.iter().find(|screen| screen.contains(&word)), None, "{word}");
    }
}
