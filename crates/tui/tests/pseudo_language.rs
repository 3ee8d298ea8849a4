//! The full screen at 80x24 in the pseudo-language, which needs a process of its own.

#[allow(dead_code, reason = "the other screens use the rest")]
#[path = "screens/stage.rs"]
mod stage;

use liars_dice_language::Language;
use liars_dice_protocol::{Conduct, Text, Time};
use liars_dice_rules::RuleSet;
use liars_dice_tui::{Look, Menu, Sitting, View};
use liars_dice_view::{Arrival, Setup};

use self::stage::{MONO, NAMES, Stage, draw, presses, terms, text};

/// Keys, units, faces, commands and names, which are the same in every language.
const UNTRANSLATED: &str = "enter esc tab space pg up ctrl ms min 0u0 0v0 0o0 0m0 0w0 liars dice join \
    Anne Jack pirates perudo common hand deckhand bosun captain";

fn scenes(look: Look) -> Vec<String> {
    liars_dice_language::choose(Language::Pseudo, Default::default());
    let mut scenes = Vec::new();
    for keys in ["", "p", "o↓", "o↓↓\n", "j", "l", "l\n", "l\n\n\n\n"] {
        let mut menu =
            Menu::new(look, Setup::new(Text::name("Ann").unwrap(), terms(RuleSet::Pirates)));
        presses(keys).for_each(|key| drop(menu.input(&key, Time::ZERO)));
        scenes.push(text(&draw(&menu, Time::ZERO, 80, 24)));
    }
    let empty = |shown| {
        let mut stage = Stage::empty(look, shown);
        stage.sitting = Sitting::arriving(look, Arrival::Joining);
        stage
    };
    scenes.push(empty(0).screen());
    for shown in [0, 1] {
        let mut lobby = empty(shown).seat(terms(RuleSet::Pirates), None, &NAMES[..3]);
        lobby.sitting.invite("1-2".into(), "liars-dice join 1-2".into());
        scenes.push(lobby.screen());
    }
    for (set, seats) in [(RuleSet::Pirates, 3), (RuleSet::Perudo, 8), (RuleSet::CommonHand, 2)] {
        let mut terms = terms(set);
        terms.rules.dice = if seats == 8 { 2 } else { 5 };
        let mut stage = empty(0).seat(terms, Some(seats), &NAMES[..seats]);
        stage.set_conduct(Conduct::Person);
        stage.until_asked();
        for keys in ["", "l", "\x1bq", "\x1b?", "\x1bb", "\x1b\n"] {
            stage.press(keys);
            scenes.push(stage.screen());
        }
        stage.until_challenge();
        for _ in 0..4 {
            scenes.push(stage.screen());
            stage.wait(2400);
        }
        if seats < 8 {
            stage.until_over();
            scenes.push(stage.screen());
        }
    }
    scenes
}

/// A message that is cut short loses its closing bracket, as does one that scrolls out of sight.
fn is_clipped(screen: &str) -> bool {
    // A question hides what lies round it. The talk and the last row show what there is room for.

    let is_talk = |row: &str| row.trim_start_matches([' ', '│']).starts_with("· ");
    let rows = screen.lines().take(23).take_while(|row| !is_talk(row));
    let shown: String = match screen.contains("┏ [ǫûûîîţ") {
        true => rows
            .filter(|row| row.chars().nth(11) == Some('┃'))
            .flat_map(|row| row.chars().take(68).skip(12))
            .collect(),
        false => rows.collect(),
    };
    !screen.contains("[↓") && shown.matches('[').count() != shown.matches(']').count()
}

#[test]
fn no_scene_has_untranslated_or_clipped_text() {
    let is_known = |word: &str| {
        let is_hex = word.chars().all(|c| c.is_ascii_hexdigit() || c == 'x');
        is_hex
            || word.len() == 1
            || NAMES.contains(&word)
            || UNTRANSLATED.split(' ').any(|it| it == word)
    };
    let mut faults = String::new();
    for screen in scenes(MONO) {
        let words = screen.split(|c: char| !c.is_alphanumeric());
        let english: Vec<_> = words.filter(|word| word.is_ascii() && !is_known(word)).collect();
        if !english.is_empty() || is_clipped(&screen) {
            faults +=
                &format!("English: {english:?}. Clipped: {}.\n{screen}\n", is_clipped(&screen));
        }
    }
    assert!(faults.is_empty(), "{faults}");
}
