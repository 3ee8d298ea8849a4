//! What the keys do, and what a player is told when things go wrong.

use std::time::Duration;

use liars_dice_bots::Level;
use liars_dice_protocol::{Event, FraudKind, Intent, Out, Peer, Step, Text, Wait};
use liars_dice_rules::{Move, RuleSet, Seat};
use liars_dice_tui::View;
use liars_dice_view::{Action, Link, reveal_length};
use ratatui::crossterm::event::{self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use crate::stage::{MONO, NAMES, Stage, presses, terms};

fn three() -> Stage {
    Stage::game(MONO, terms(RuleSet::Pirates), &NAMES[..3])
}

fn asked() -> Stage {
    let mut stage = three();
    stage.until_asked();
    stage
}

fn own_moves(stage: &Stage) -> Vec<Move> {
    let own = |event: &Event| match event {
        Event::Move(Seat(0), mv) => Some(*mv),
        _ => None,
    };
    stage.told.iter().filter_map(own).collect()
}

#[test]
fn no_single_key_calls_liar_or_leaves() {
    let printable: String = (' '..='~').chain("↑↓←→⇞\n\t\x08\x1b".chars()).collect();
    let mut stage = asked();
    for key in presses(&printable) {
        let action = stage.sitting.input(&key, stage.now);
        let slip = matches!(
            action,
            Some(Action::Close | Action::Send(Intent::Leave | Intent::Move(Move::Liar)))
        );
        assert!(!slip, "{key:?}");
        // Back to the bare table, whatever the key opened.
        while !stage.says("enter bid") || stage.says("↑↓ scroll") {
            stage.press("\x1b");
        }
    }
    stage.press("l\n");
    assert_eq!(own_moves(&stage).last(), Some(&Move::Liar));
}

#[test]
fn an_l_typed_before_the_turn_does_not_challenge() {
    let mut stage = asked();
    stage.press("\nl");
    while stage.turn().is_some_and(|(peer, _)| peer != 0) {
        let (peer, bidding) = stage.turn().unwrap();
        stage.intend(peer, Intent::Move(bidding.raises()[0]));
    }
    let before = own_moves(&stage).len();
    stage.press("\n");
    assert!(matches!(own_moves(&stage)[before..], [Move::Bid(_)]));
}

#[test]
fn a_release_is_not_a_press() {
    let mut stage = asked();
    let (screen, moves) = (stage.screen(), own_moves(&stage));
    for code in [KeyCode::Up, KeyCode::Char('3'), KeyCode::Char('q'), KeyCode::Enter] {
        let release = KeyEvent::new_with_kind(code, KeyModifiers::NONE, KeyEventKind::Release);
        stage.input(&event::Event::Key(release));
    }
    assert_eq!((stage.screen(), own_moves(&stage)), (screen, moves));
}

#[test]
fn every_move_can_be_typed_and_a_bad_one_costs_nothing() {
    for (typed, mv) in
        [("9x6", Move::bid(9, 6)), ("Ten sixes", Move::bid(10, 6)), ("dudo", Move::Liar)]
    {
        let mut stage = asked();
        stage.press("1x2\n");
        assert!(stage.says("You cannot play 1x2") && stage.says("The lowest legal raise is"));
        stage.press("nonsense\n");
        assert!(stage.says("That is not a move"));
        stage.press(&format!("{typed}\n"));
        assert_eq!(own_moves(&stage).last(), Some(&mv));
    }
    for (typed, hand) in [("high-straight", "high-straight"), ("Full house", "full-house")] {
        let mut stage = Stage::game(MONO, terms(RuleSet::CommonHand), &NAMES[..2]);
        stage.until_asked();
        stage.press(&format!("{typed}\n"));
        assert_eq!(own_moves(&stage).last().unwrap().to_string(), hand);
    }
}

#[test]
fn hiding_the_cup_hides_the_odds_and_terms_may_forbid_them() {
    let mut stage = asked();
    assert!(stage.says("%") && stage.says("▟███▙"));
    stage.press("x");
    assert!(!stage.says("%") && !stage.says("▟███▙"), "{}", stage.screen());

    let mut blind = terms(RuleSet::Pirates);
    blind.hints = false;
    let mut stage = Stage::game(MONO, blind, &NAMES[..3]);
    stage.until_asked();
    for keys in ["", "l", "\x1b\n"] {
        stage.press(keys);
        assert!(!stage.says("%"), "{}", stage.screen());
    }
}

#[test]
fn the_cups_lift_in_order_and_nothing_gives_the_result_away() {
    let mut stage = three();
    stage.until_challenge();
    let Some(Event::Reveal(reveal)) =
        stage.told.iter().rfind(|e| matches!(e, Event::Reveal(_))).cloned()
    else {
        panic!("no reveal");
    };
    assert!(stage.says("calls liar!") || stage.says("call liar!"));
    for seat in reveal.showdown.closing.reveal_order() {
        assert!(!stage.says("a die") && !stage.says("✓ Fair"), "{}", stage.screen());
        stage.now = stage.sitting.deadline(stage.now).unwrap();
        assert!(stage.says(&format!("┏ {}", NAMES[seat])), "{}", stage.screen());
    }
    stage.now = stage.sitting.deadline(stage.now).unwrap();
    assert!(stage.says("a die") && stage.says("✓ Fair"));
}

#[test]
fn the_key_bar_does_not_tell_that_a_reveal_ends_the_game() {
    let bars = [5, 1].map(|dice| {
        let mut short = terms(RuleSet::Classic);
        short.rules.dice = dice;
        let mut stage = Stage::game(MONO, short, &NAMES[..2]);
        stage.until_challenge();
        stage.screen().lines().last().unwrap().to_owned()
    });
    assert_eq!(bars[0], bars[1]);
}

#[test]
fn the_reveal_never_eats_turn_time() {
    for turn_time in [0, 1, 6, 30, 60, 600] {
        let mut quick = terms(RuleSet::Classic);
        quick.turn_time = turn_time;
        assert!((2..=8).all(|cups| reveal_length(&quick, cups) <= quick.reveal_time()));
    }
    let mut quick = terms(RuleSet::Classic);
    quick.turn_time = 12;
    let mut stage = Stage::game(MONO, quick, &NAMES);
    stage.until_challenge();
    assert!(stage.says("space skip"));
    stage.wait(2000);
    assert!(stage.says("round 2") && stage.says("12 s left"), "{}", stage.screen());
}

#[test]
fn rounds_that_come_in_a_rush_are_not_played_out() {
    let mut stage = Stage::empty(MONO, 3).seat(terms(RuleSet::Pirates), Some(3), &NAMES[..3]);
    stage.add("Dee", Peer::watch);
    stage.cut_off = vec![3];
    (0..3).for_each(|_| stage.until_challenge());
    stage.cut_off.clear();
    stage.give(3, liars_dice_protocol::Input::Connected(stage.keys[0]));
    assert!(stage.says("round 4") && !stage.says("space skip"), "{}", stage.screen());
}

#[test]
fn the_bell_rings_once_a_turn_and_not_during_a_reveal() {
    let mut stage = three();
    let mut asked = 0;
    while let Some((peer, _)) = stage.turn() {
        stage.actions.retain(|action| *action == Action::Bell);
        assert!(stage.actions.len() <= asked + usize::from(stage.says("YOUR TURN")));
        stage.press("  ");
        asked += usize::from(peer == 0);
        assert_eq!(stage.actions.iter().filter(|action| **action == Action::Bell).count(), asked);
        stage.step();
    }
    assert!(asked > 3);
}

#[test]
fn an_idle_table_wakes_for_its_clock_alone() {
    let mut stage = asked();
    stage.wait(1250);
    assert_eq!(stage.sitting.deadline(stage.now), Some(stage.now + Duration::from_millis(750)));

    let mut slow = terms(RuleSet::Pirates);
    slow.turn_time = 0;
    let mut stage = Stage::game(MONO, slow, &NAMES[..3]);
    stage.step();
    assert_eq!(stage.sitting.deadline(stage.now), None);
    let ping = |ms| Link::Direct(Some(Duration::from_millis(ms)));
    assert!(!stage.sitting.link(stage.keys[1], ping(22)));
    assert!(stage.sitting.link(stage.keys[1], ping(200)));
    assert!(stage.sitting.visit().who()[1].contains("direct 200 ms"));
    assert!(stage.sitting.link(stage.keys[1], Link::Lost) && stage.says("link lost"));
}

#[test]
fn a_silent_player_is_waited_for_accused_and_put_out() {
    let mut stage = asked();
    stage.press("\n");
    stage.wait(29_000);
    assert!(stage.says("Waiting for Bob to bid: 39 s left."), "{}", stage.screen());
    stage.cut_off = vec![1];
    stage.intend(2, Intent::Pause);
    assert!(stage.says("Cy paused"));
    stage.wait(40_000);
    stage.wait(3000);
    assert!(stage.says("Bob is out of time"), "{}", stage.screen());
    stage.intend(2, Intent::Pause);
    (0..50).for_each(|_| stage.wait(1000));
    assert!(stage.says("Bob did not bid in time and is out. The round is rolled again."));
    assert!(stage.says("out: timed out"));
}

#[test]
fn an_accusation_ends_when_its_player_is_out() {
    let mut stage = three();
    let waiting = |seat| {
        let seats = [seat].into_iter().collect();
        Event::Waiting(Wait::For { seats, step: Step::Commit, left: None })
    };
    let accused = Event::Accused { seat: Seat(1), by: [Seat(2)].into_iter().collect(), needed: 2 };
    for event in [
        waiting(Seat(1)),
        accused,
        Event::Out(Seat(1), Out::Timeout(Step::Commit)),
        waiting(Seat(2)),
    ] {
        stage.sitting.event(event, stage.now);
    }
    stage.now += Duration::from_secs(2);
    assert!(stage.says("Waiting for Cy") && !stage.says("out of time"), "{}", stage.screen());
}

#[test]
fn a_dropped_player_is_told_why() {
    let mut stage = asked();
    stage.cut_off = vec![0];
    (0..30).for_each(|_| stage.wait(3000));
    stage.cut_off.clear();
    (0..10).for_each(|_| stage.wait(1000));
    assert!(
        stage.says("You did not bid in time. The game goes on without you."),
        "{}",
        stage.screen()
    );
}

#[test]
fn a_stall_and_a_halt_say_what_to_do() {
    let mut stage = asked();
    stage.press("\n");
    stage.cut_off = vec![1, 2];
    (0..40).for_each(|_| stage.wait(10_000));
    assert!(stage.says("stalled, waiting for Bob") && stage.says("resume it later"));
    stage.sitting.event(Event::Halted(liars_dice_protocol::Halt::Fork(3)), stage.now);
    assert!(stage.says("halted: round 3 has two final endings") && stage.says("names them."));
}

#[test]
fn a_turn_of_unknown_length_says_so() {
    let mut stage = asked();
    let wait =
        Wait::For { seats: [Seat(0)].into_iter().collect(), step: Step::Turn(0), left: None };
    stage.sitting.event(Event::Waiting(wait), stage.now);
    assert!(stage.says("your time may be short"), "{}", stage.screen());
}

#[test]
fn a_resumed_table_says_who_is_not_back_and_a_cheat_is_named() {
    let mut stage = asked();
    stage.cut_off = vec![1, 2];
    stage.press("\n");
    let away = Event::Waiting(Wait::Return([Seat(2)].into_iter().collect()));
    stage.sitting.event(away, stage.now);
    assert!(stage.says("Waiting for Cy to come back.") && stage.says("not back yet"));
    assert!(stage.says("w start clock"), "{}", stage.screen());
    assert_eq!(
        stage.sitting.input(&presses("w").next().unwrap(), stage.now),
        Some(Action::Send(Intent::Ready))
    );

    let kind = FraudKind::BadShare;
    stage.sitting.event(Event::Cheated(Seat(1), kind), stage.now);
    stage.sitting.event(Event::Out(Seat(1), Out::Cheating(kind)), stage.now);
    stage.wait(0);
    assert!(
        stage.says(&format!("Bob cheated: {kind}")) && stage.says("out: cheated"),
        "{}",
        stage.screen()
    );
}

#[test]
fn leaving_takes_a_yes_and_stepping_away_signs_nothing() {
    let mut stage = asked();
    stage.press("q\nqs");
    assert_eq!(stage.actions.last(), Some(&Action::Close));
    assert!(stage.sitting.result().is_empty());
    stage.actions.clear();
    stage.press("qy");
    assert_eq!(stage.actions.last(), Some(&Action::Close));
    assert!(stage.sitting.result()[0].starts_with("You left the table."));
}

#[test]
fn one_key_takes_up_a_rematch() {
    let mut stage = Stage::game(MONO, terms(RuleSet::Alternate), &NAMES[..2]);
    stage.until_over();
    stage.intend(1, Intent::Rematch);
    assert!(stage.says("Bob wants a rematch"), "{}", stage.screen());
    stage.press("r");
    stage.wait(1000);
    assert!(stage.says("alternate · round 1"), "{}", stage.screen());
}

#[test]
fn the_lobby_adds_bots_removes_people_and_shows_the_whole_invite() {
    let mut stage = Stage::empty(MONO, 0).seat(terms(RuleSet::Pirates), None, &NAMES[..3]);
    let command = format!("liars-dice join {}", "0123456789".repeat(90));
    stage.sitting.invite("a-b-c".into(), command.clone());
    stage.press("→bci");
    assert_eq!(stage.actions, [Action::AddBot(Level::Captain), Action::Copy(command.clone())]);
    assert!(stage.screen().replace('\n', "").contains(&command));
    stage.press("\x1b↑x");
    assert!(stage.says("Remove Bob?"));
    stage.press("y");
    assert!(stage.says("Players: 2") && !stage.says("Bob has gone."));
    stage.sitting.link(stage.keys[1], liars_dice_view::Link::Lost);
    assert!(stage.says("Bob has gone."));
}

#[test]
fn a_newcomer_takes_no_seat_before_agreeing() {
    let mut stage = Stage::empty(MONO, 1).seat(terms(RuleSet::Pirates), Some(2), &NAMES[..1]);
    stage.add("Bob", |me, rng| Peer::join(me, true, rng));
    stage.wait(5000);
    assert!(stage.says("Players: 1 of 2"));
    stage.press("\n");
    assert!(stage.says("round 1"));
}

#[test]
fn chat_takes_every_key_and_outlasts_the_turn() {
    let mut stage = asked();
    stage.press("\tq, l and x?");
    stage.step();
    stage.press("\n/say again\n");
    assert!(stage.says("<Ann> q, l and x? <Ann> again"), "{}", stage.screen());
    stage.intend(1, Intent::Say(Text::chat(&"long ".repeat(56)).unwrap()));
    stage.press("⇞");
    assert_eq!(stage.screen().matches("long").count(), 56);
}

#[test]
fn a_character_typed_with_alt_gr_counts_and_a_chord_does_not() {
    use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

    let mut stage = asked();
    stage.press("\tann");
    for c in ['@', 'ą', 'x'] {
        let key = KeyEvent::new(KeyCode::Char(c), KeyModifiers::CONTROL | KeyModifiers::ALT);
        stage.input(&Event::Key(key));
    }
    stage.press("!");
    assert!(stage.says("Say: ann@ą!"), "{}", stage.screen());
}
