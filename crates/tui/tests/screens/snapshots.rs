//! Each screen as text, without colour: what it tells must not need any.
//!
//! After a change of design, `INSTA_UPDATE=always cargo test -p liars-dice-tui` writes them anew.

use insta::assert_snapshot;
use liars_dice_protocol::{Intent, Peer, Text, Time};
use liars_dice_rules::{HouseRule, RuleSet};
use liars_dice_tui::{Look, Menu, Theme, View};
use liars_dice_view::{Acquaintance, Setup};

use crate::stage::{MONO, NAMES, Stage, draw, presses, terms, text};

#[test]
fn every_rule_set_on_ones_turn_and_at_the_verdict() {
    for (&set, seats) in RuleSet::KNOWN.iter().zip([3, 2, 4, 5, 2, 6, 3]) {
        let mut stage = Stage::game(MONO, terms(set), &NAMES[..seats]);
        stage.until_asked();
        let turn = stage.screen();
        stage.until_challenge();
        stage.wait(2700 + 750 * seats as u64);
        assert_snapshot!(set.name(), turn + "\n" + &stage.screen());
    }
}

#[test]
fn eight_players_small_large_and_in_ascii() {
    let names = [
        "Ann",
        "船長ジャック・スパロウ",
        "Bartholomew Roberts the Third",
        "Ann",
        "Éli",
        "Flo",
        "Gus",
        "Hal",
    ];
    let mut party = terms(RuleSet::Pirates);
    party.drinking = true;
    for (name, ascii, width, height) in
        [("eight", false, 80, 24), ("eight-large", false, 140, 40), ("eight-ascii", true, 80, 24)]
    {
        let mut stage = Stage::game(Look::new(Theme::Mono, ascii), party.clone(), &names);
        stage.until_challenge();
        stage.until_asked();
        stage.intend(1, Intent::Say(Text::chat("嘘つき! I saw that").unwrap()));
        assert_snapshot!(name, text(&draw(&stage.sitting, stage.now, width, height)));
    }
}

#[test]
fn eight_cups_of_six_dice_fit_and_several_can_go_at_once() {
    let mut house = terms(RuleSet::OnesWild);
    house.rules = house.rules.with_dice(6).with(HouseRule::LoseDifference).unwrap();
    let mut stage = Stage::game(MONO, house, &NAMES[..8]);
    stage.until_asked();
    let turn = stage.screen();
    stage.intend(0, Intent::Move("24x6".parse().unwrap()));
    stage.intend(1, Intent::Move("liar".parse().unwrap()));
    stage.wait(9000);
    let large = text(&draw(&stage.sitting, stage.now, 140, 40));
    assert_snapshot!("six-dice", [turn, stage.screen(), large].join("\n"));
}

#[test]
fn special_rounds_have_a_banner() {
    for set in [RuleSet::Pirates, RuleSet::Perudo] {
        let mut short = terms(set);
        short.rules.dice = 2;
        let mut stage = Stage::game(MONO, short, &NAMES[..4]);
        stage.until_challenge();
        stage.press(" ");
        stage.step();
        assert!(stage.says("may change the face") || stage.says("locked for everyone"));
        assert_snapshot!(format!("{set}-special"), stage.screen());
    }
}

#[test]
fn the_lobby_for_its_organiser_and_for_a_newcomer() {
    let mut staked = terms(RuleSet::Perudo);
    staked.wager = Text::wager("100 years before the mast").ok();
    let mut screens = Vec::new();
    for shown in [0, 3] {
        let mut stage = Stage::empty(MONO, shown).seat(staked.clone(), None, &NAMES[..3]);
        stage.add("Dee", |me, rng| Peer::join(me, true, rng));
        let command = format!("liars-dice join {}", "0123456789".repeat(30));
        stage.sitting.invite("anchor-brig-cannon-deck-ebb-flag".into(), command);
        stage.sitting.recognise(stage.keys[1], Acquaintance::Friend(Text::name("Bob").unwrap()));
        stage.sitting.recognise(stage.keys[2], Acquaintance::NewKey);
        stage.intend(1, Intent::Ready);
        stage.intend(2, Intent::Say(Text::chat("one moment").unwrap()));
        screens.push(stage.screen());
    }
    assert_snapshot!("lobby", screens.join("\n"));
}

#[test]
fn the_pages_and_the_placings() {
    let mut staked = terms(RuleSet::Pirates);
    staked.wager = Text::wager("the washing up").ok();
    staked.drinking = true;
    staked.rules.dice = 3;
    let mut stage = Stage::game(MONO, staked, &NAMES[..4]);
    stage.until_challenge();
    for (name, keys) in [("proof", " v"), ("help", "\x1b?"), ("quit", "\x1bq")] {
        stage.press(keys);
        assert_snapshot!(name, stage.screen());
    }
    stage.press("\x1b");
    stage.intend(2, Intent::Leave);
    stage.until_over();
    assert_snapshot!("placings", stage.screen());
}

#[test]
fn a_spectator_sees_no_cup() {
    let mut stage = Stage::empty(MONO, 3).seat(terms(RuleSet::Pirates), Some(3), &NAMES[..3]);
    stage.step();
    stage.add("Dee", Peer::watch);
    stage.wait(1000);
    assert_snapshot!("spectator", stage.screen());
}

#[test]
fn the_start_screen_and_where_it_leads() {
    for (name, keys) in [
        ("start", ""),
        ("play", "p"),
        ("open", "o↑↑↑"),
        ("house-rules", "o↓↓\n→"),
        ("join", "j↑"),
        ("resume", "r"),
        ("lesson", "l\n\n\n\n"),
    ] {
        let mut menu =
            Menu::new(MONO, Setup::new(Text::name("Ann").unwrap(), terms(RuleSet::Pirates)));
        menu.saved(&["pirates with Bob and Cy".into()]);
        menu.nearby(&["Bob: perudo, 2 of 4".into(), "Cy: classic, 1 here".into()]);
        presses(keys).for_each(|key| drop(menu.input(&key, Time::ZERO)));
        assert_snapshot!(name, text(&draw(&menu, Time::ZERO, 80, 24)));
    }
}
