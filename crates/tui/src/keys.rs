//! What counts as a press.

use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

/// The key that went down. A release, which Windows reports too, is nothing; nor is a chord.
pub(crate) fn pressed(event: &Event) -> Option<KeyCode> {
    let key = event.as_key_event().filter(|key| key.kind != KeyEventKind::Release)?;
    match (key.code, chord(key)) {
        (KeyCode::Char(c), KeyModifiers::NONE) => Some(KeyCode::Char(c.to_ascii_lowercase())),
        // A bare line feed arrives as Ctrl-J.
        (KeyCode::Char('j'), KeyModifiers::CONTROL) => Some(KeyCode::Enter),
        (code, KeyModifiers::NONE) => Some(code),
        _ => None,
    }
}

/// The character that was typed, in its own case.
pub(crate) fn typed(event: &Event) -> Option<char> {
    let key = event.as_key_event().filter(|key| key.kind != KeyEventKind::Release)?;
    key.code.as_char().filter(|_| chord(key).is_empty())
}

/// The modifiers that make a key a chord. Shift does not. Nor does AltGr, which Windows reports as
/// Ctrl with Alt, together with the character that it gives: `@`, `/` or `ą`, never an ASCII letter.
fn chord(key: KeyEvent) -> KeyModifiers {
    let alt_gr = key.modifiers.contains(KeyModifiers::CONTROL | KeyModifiers::ALT)
        && key.code.as_char().is_some_and(|c| !c.is_ascii_alphabetic());
    if alt_gr { KeyModifiers::NONE } else { key.modifiers - KeyModifiers::SHIFT }
}

/// Whether this is Ctrl-C, which a raw terminal passes on as a key.
pub(crate) fn interrupts(event: &Event) -> bool {
    event
        .as_key_press_event()
        .is_some_and(|key| (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL))
}

/// The place after `at` among `count`, or before it, wrapping round.
pub(crate) fn step(at: usize, count: usize, forward: bool) -> usize {
    (at + if forward { 1 } else { count.saturating_sub(1) }) % count.max(1)
}
