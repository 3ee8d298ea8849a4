//! The lessons after the guided round, and the history's cursor.

use liars_dice_protocol::{Text, Time};
use liars_dice_rules::RuleSet;
use liars_dice_tui::{Choice, Menu, View};
use liars_dice_view::{Controls, Lesson, Setup, Topic};

use crate::stage::{MONO, draw, presses, terms, text};

fn menu() -> Menu {
    Menu::new(MONO, Setup::new(Text::name("Ann").unwrap(), terms(RuleSet::Pirates)))
}

/// Draws after each key, as a terminal does.
fn press(menu: &mut Menu, keys: &str) -> Option<Choice> {
    let choose = |key| (menu.input(&key, Time::ZERO), draw(menu, Time::ZERO, 80, 24)).0;
    presses(keys).filter_map(choose).last()
}

/// The screen's words, without its frames and line breaks.
fn words(menu: &Menu, now: Time) -> String {
    let screen = text(&draw(menu, now, 80, 24)).replace('┃', " ");
    screen.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn each_lesson_is_played_by_its_own_instructions_and_all_that_the_coach_says_fits() {
    let later = Time::from_secs(20);
    let endings = ["Jack loses a die", "Jack loses a die", "You win a die back"];
    for (&topic, ending) in Topic::ALL[1..].iter().zip(endings) {
        let mut twin = Lesson::on(topic, &Text::name("Ann").unwrap(), Controls::Keys);
        let mut menu = menu();
        press(&mut menu, &format!("l{}\n", "↓".repeat(topic as usize)));
        loop {
            let (said, screen) = (twin.coach(later), words(&menu, later));
            assert!(!said.is_empty() && screen.contains(&said), "{said}\n{screen}");
            assert_eq!(screen.contains("PALIFICO"), topic == Topic::Palifico);
            if twin.is_finished(later) {
                assert!(screen.contains(ending), "{screen}");
                break;
            }
            let instruction = said.split_once("or type ").or(said.split_once("Press "));
            let typed = instruction.map_or("", |(_, rest)| rest.split(',').next().unwrap());
            press(&mut menu, &format!("{typed}\n"));
            match twin.picker_mut().map(|picker| picker.resolve(typed).unwrap()) {
                Some(mv) => twin.play(mv, Time::ZERO),
                None => twin.go_on(Time::ZERO),
            }
        }
        presses("n").for_each(|key| drop(menu.input(&key, later)));
        assert_eq!(words(&menu, later).contains("enter go on"), topic.next().is_some());
    }
}

#[test]
fn a_lesson_refuses_an_illegal_move_and_turns_back_one_that_misses_its_point() {
    let mut menu = menu();
    press(&mut menu, "l↓\n\n\n\n2x1\n");
    assert!(words(&menu, Time::ZERO).contains("a switch to aces needs at least 3"));
    press(&mut menu, "l\n");
    assert!(words(&menu, Time::ZERO).contains("Liar is legal, but it would miss the point"));
    press(&mut menu, "3x1\n");
    assert!(words(&menu, Time::ZERO).contains("You bid three skulls"));
    press(&mut menu, "\x1b");
    assert!(words(&menu, Time::ZERO).contains("▸ Bidding on aces"));
}

#[test]
fn the_cursor_reaches_every_game_of_a_long_history_and_the_page_its_end() {
    let ids: Vec<_> = (0..40).map(|game| format!("{game:08}")).collect();
    let rows = ids.iter().flat_map(|id| [format!("  {id}  a game"), "      and more".into()]);
    let mut lines = vec!["Past games".to_owned()];
    lines.extend(rows.chain((0..30).map(|line| format!("Entry {line}"))));
    let mut menu = menu();
    menu.history(&lines);
    menu.reviewable(&ids);
    let mut reached = Vec::new();
    for _ in 0..120 {
        let Some(Choice::Review(place)) = press(&mut menu, "c\x1b↓") else { panic!() };
        reached.push(place);
    }
    reached.dedup();
    assert_eq!(reached, Vec::from_iter(0..40));
    assert!(words(&menu, Time::ZERO).contains("Entry 29"));
    press(&mut menu, &"↑".repeat(120));
    assert!(words(&menu, Time::ZERO).contains("Past games │ │ ▸ 00000000"));

    // A review that comes after the player has turned back stays out of their way.
    menu.review(Err("Too late.".into()));
    assert!(!words(&menu, Time::ZERO).contains("Too late."));
}
