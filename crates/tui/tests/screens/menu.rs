//! The start screen's forms, and the guided round.

use liars_dice_bots::Level;
use liars_dice_protocol::{Text, Time};
use liars_dice_rules::{HouseRule, RuleSet};
use liars_dice_tui::{Choice, Menu, View};
use liars_dice_view::Setup;
use ratatui::crossterm::event::Event;

use crate::stage::{MONO, draw, presses, terms, text};

fn menu() -> Menu {
    Menu::new(MONO, Setup::new(Text::name("Ann").unwrap(), terms(RuleSet::Pirates)))
}

fn press(menu: &mut Menu, keys: &str) -> Option<Choice> {
    presses(keys).filter_map(|key| menu.input(&key, Time::ZERO)).last()
}

#[test]
fn two_enters_start_a_game_with_no_clock() {
    let Some(Choice::Play(setup)) = press(&mut menu(), "\n\n") else { panic!() };
    assert_eq!((setup.bots, setup.level, setup.terms.turn_time), (2, Level::Bosun, 0));
}

#[test]
fn a_form_gives_only_terms_that_can_be_played() {
    let Some(Choice::Play(setup)) = press(&mut menu(), "p↓↓↓←↑↑↑←←←\n") else {
        panic!()
    };
    assert_eq!(setup.terms.rules.set, RuleSet::CommonHand);
    assert_eq!(setup.terms.rules.check(setup.bots + 1), Ok(()));

    let mut menu = menu();
    assert_eq!(press(&mut menu, "o↑\x08\x08\x08\n"), None);
    assert!(text(&draw(&menu, Time::ZERO, 80, 24)).contains("A name takes 1 to 32 characters."));
    let Some(Choice::Open(setup)) = press(&mut menu, "Bo↑→↑↑↑a pie\n") else { panic!() };
    assert_eq!((setup.name.to_string(), setup.listed), ("Bo".into(), true));
    assert_eq!(setup.terms.wager, Text::wager("a pie").ok());
}

#[test]
fn house_rules_are_one_step_from_the_form_and_escape_leads_back_to_it() {
    let (mut menu, screen) = (menu(), |menu: &Menu| text(&draw(menu, Time::ZERO, 80, 24)));
    assert_eq!(press(&mut menu, "o↓↓"), None);
    assert!(!screen(&menu).contains("Next opener"));
    assert_eq!(press(&mut menu, "\n←"), None);
    assert!(screen(&menu).contains("costs every other player a die"), "{}", screen(&menu));
    assert_eq!(press(&mut menu, "↓→\x1b"), None);
    assert!(screen(&menu).contains("2 rules"), "{}", screen(&menu));
    let Some(Choice::Open(setup)) = press(&mut menu, "↑→\n") else { panic!() };
    let rules = setup.terms.rules;
    assert_eq!(Vec::from_iter(rules.house_rules()), [HouseRule::SpotOn, HouseRule::LoseDifference]);
    assert_eq!(rules.dice, 6);
}

#[test]
fn an_invite_pasted_with_a_line_break_stays_whole() {
    let mut menu = menu();
    assert_eq!(press(&mut menu, "j"), Some(Choice::Browse));
    assert_eq!(menu.input(&Event::Paste("abc\ndef\n".into()), Time::ZERO), None);
    let Some(Choice::Join(setup, invite)) = press(&mut menu, "↓e↓→\n") else { panic!() };
    assert_eq!(
        (invite.as_str(), setup.name.to_string(), setup.internet),
        ("abc def", "Anne".into(), true)
    );
}

#[test]
fn a_saved_game_that_has_gone_cannot_be_chosen() {
    let mut menu = menu();
    menu.saved(&["first".into(), "second".into()]);
    assert_eq!(press(&mut menu, "r↓\n"), Some(Choice::Resume(1)));
    menu.saved(&["first".into()]);
    assert_eq!(press(&mut menu, "\n"), Some(Choice::Resume(0)));
    menu.saved(&[]);
    assert_eq!(press(&mut menu, "\n"), None);
}

#[test]
fn the_guided_round_gives_a_skull_one_chance_in_six() {
    let mut menu = menu();
    press(&mut menu, "l\n\n\n\n4x4\n");
    let screen = text(&draw(&menu, Time::ZERO, 80, 24));
    assert!(screen.contains("One hidden die in six is a skull"), "{screen}");
}

#[test]
fn the_guided_round_ends_by_the_real_rules_whatever_is_played() {
    let plays = [
        ("↑\n\n\nl\n", "Jack loses a die"),
        ("l\n", "You lose a die"),
        ("15x1\n\n", "You lose a die"),
        ("4x4\n\n\n\n\n", "You lose a die"),
    ];
    for (keys, result) in plays {
        let mut menu = menu();
        press(&mut menu, &format!("l\n\n\n\n{keys}"));
        let later = Time::from_secs(20);
        let screen = text(&draw(&menu, later, 80, 24));
        assert!(screen.contains(result) && screen.contains("enter finish"), "{screen}");
        presses("\n").for_each(|key| drop(menu.input(&key, later)));
        assert!(text(&draw(&menu, later, 80, 24)).contains("Play against bots"));
    }
}
