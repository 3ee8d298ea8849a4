//! Any size, any look and any text.

use liars_dice_protocol::{Intent, Text, Time};
use liars_dice_rules::RuleSet;
use liars_dice_tui::{Look, Menu, Theme, View};
use liars_dice_view::Setup;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use ratatui::{buffer::Buffer, crossterm::event::Event, style::Color};

use crate::stage::{MONO, NAMES, Stage, draw, presses, terms, text};

const HOSTILE: [&str; 4] = [
    "\x1b[2J\x1b]0;x\x07\u{9b}31m\r\n",
    "\u{202e}nnA\u{2066}",
    "船長船長船長船長船長船長船長船長船長船長船長船長船長船長船長船長",
    "\u{301}e\u{301}\u{200d}👨‍👩‍👧🎲",
];
const KEYS: &str = "↑↓←→↑↓←→\n\n\n\n\x1b\x1b\t\x08 ⇞?/3x5levbirpoj船";

fn check(buffer: &Buffer, look: Look) {
    let screen = text(buffer);
    let steers = |c: char| c != '\n' && c.is_control() || matches!(c, '\u{202e}' | '\u{2066}');
    assert!(!screen.contains(steers), "{screen:?}");
    assert!(!look.ascii || screen.is_ascii(), "{screen}");
    let plain =
        buffer.content.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset));
    assert!(plain || look.theme != Theme::Mono);
}

fn looks() -> impl Iterator<Item = Look> + Clone {
    let themes = [Theme::Auto, Theme::Dark, Theme::Light, Theme::Mono];
    [false, true].into_iter().flat_map(move |ascii| themes.map(|theme| Look::new(theme, ascii)))
}

fn size(rng: &mut StdRng) -> (u16, u16) {
    match rng.random_range(0..8) {
        0 => (rng.random_range(0..90), rng.random_range(0..30)),
        1..4 => (80, 24),
        _ => (rng.random_range(80..170), rng.random_range(24..50)),
    }
}

fn mash(rng: &mut StdRng) -> Event {
    let keys: Vec<_> = presses(KEYS).chain(HOSTILE.map(|text| Event::Paste(text.into()))).collect();
    keys.choose(rng).unwrap().clone()
}

#[test]
fn mashed_keys_and_hostile_text_harm_no_table() {
    let sets = RuleSet::KNOWN.iter().copied().cycle();
    for (seed, ((look, set), seats)) in looks().zip(sets).zip([8, 7, 6, 5, 2, 4, 3, 2]).enumerate()
    {
        let mut rng = StdRng::seed_from_u64(seed as u64);
        let raw = |text: &str| serde_json::from_value::<Text>(text.into()).unwrap();
        let mut party = terms(set);
        party.wager = Some(raw(&HOSTILE.concat().repeat(2)));
        party.drinking = true;
        party.turn_time = 0;
        party.rules.dice = if seats > 2 { 2 } else { 5 };
        let mut stage = Stage::empty(look, 0).seat(party, None, &HOSTILE.repeat(2)[..seats]);
        stage.sitting.invite("a-b".into(), "x".repeat(600));
        for turn in 0..70 {
            stage.input(&mash(&mut rng));
            match rng.random_range(0..4) {
                _ if turn == 12 => (0..seats).for_each(|peer| stage.intend(peer, Intent::Ready)),
                _ if turn == 60 => stage.until_over(),
                0 => stage.intend(1, Intent::Say(raw(HOSTILE.choose(&mut rng).unwrap()))),
                1 => drop(stage.step()),
                _ => stage.wait(700),
            }
            let (width, height) = size(&mut rng);
            check(&draw(&stage.sitting, stage.now, width, height), look);
        }
    }
}

#[test]
fn mashed_keys_and_hostile_text_harm_no_menu() {
    for (seed, look) in looks().enumerate() {
        let mut rng = StdRng::seed_from_u64(seed as u64);
        let mut menu =
            Menu::new(look, Setup::new(Text::name("Ann").unwrap(), terms(RuleSet::Pirates)));
        let lines = HOSTILE.map(|text| text.repeat(9));
        menu.saved(&lines);
        menu.nearby(&lines);
        menu.history(&lines);
        menu.tell(&lines);
        for turn in 0..50 {
            let (now, (width, height)) = (Time::from_secs(turn), size(&mut rng));
            check(&draw(&menu, now, width, height), look);
            menu.input(&mash(&mut rng), now);
        }
    }
}

#[test]
fn letters_that_join_can_be_cut_anywhere() {
    // Lam and alef are narrower together than apart.
    let word = "سلام".repeat(8);
    let mut stage = Stage::game(MONO, terms(RuleSet::Classic), &["Ann", &word]);
    stage.press(&format!("\t{word}←←←"));
    assert!(stage.says("Say: "));
    stage.press("\n");
    assert!(stage.says("<Ann> "));
}

#[test]
fn chat_that_wraps_cannot_pass_for_news() {
    // On the table, and on the page of all that was said.
    for keys in ["", "⇞"] {
        for padding in 60..80 {
            let mut stage = Stage::game(MONO, terms(RuleSet::Classic), &NAMES[..2]);
            let forgery = format!("hi{}·\u{a0}Ann cheated", " ".repeat(padding));
            stage.intend(1, Intent::Say(Text::chat(&forgery).unwrap()));
            stage.press(keys);
            let screen = stage.screen();
            let column = |mark| screen.lines().find_map(|row| row.find(mark)).unwrap();
            assert!(column("·\u{a0}Ann") > column("<Bob>"), "{screen}");
        }
    }
}

#[test]
fn every_seat_is_whole_at_every_size() {
    for seats in 2..=8 {
        let stage = Stage::game(MONO, terms(RuleSet::Classic), &NAMES[..seats]);
        for (width, height) in
            [(80, 24), (96, 32), (111, 31), (112, 24), (120, 30), (140, 40), (250, 70)]
        {
            let screen = text(&draw(&stage.sitting, stage.now, width, height));
            assert!(NAMES[..seats].iter().all(|name| screen.contains(name)), "{screen}");
            let whole_cups = screen.matches("×5").count() + screen.matches("5 dice ").count();
            assert!(whole_cups >= seats, "{screen}");
            assert!(screen.contains(" s left") && screen.contains("? help"), "{screen}");
        }
        assert!(text(&draw(&stage.sitting, stage.now, 79, 24)).contains("Make it 80x24"));
    }
}
