//! What counts as a press.

use ratatui::crossterm::event::{Event, KeyCode, KeyEventKind, KeyModifiers};

/// The key that went down. A release, which Windows reports too, is nothing; nor is a chord.
pub(crate) fn pressed(event: &Event) -> Option<KeyCode> {
    let key = event.as_key_event().filter(|key| key.kind != KeyEventKind::Release)?;
    match (key.code, key.modifiers - KeyModifiers::SHIFT) {
        (KeyCode::Char(c), KeyModifiers::NONE) => Some(KeyCode::Char(c.to_ascii_lowercase())),
        // A bare line feed arrives as Ctrl-J.
        (KeyCode::Char('j'), KeyModifiers::CONTROL) => Some(KeyCode::Enter),
        (code, KeyModifiers::NONE) => Some(code),
        _ => None,
    }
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
