//! Choosing a move by typing it, by the arrow keys, or by both.

use liars_dice_view::Picker;
use ratatui::crossterm::event::KeyCode;

pub(crate) fn is_arrow(key: KeyCode) -> bool {
    matches!(key, KeyCode::Up | KeyCode::Down | KeyCode::Left | KeyCode::Right)
}

/// Takes an arrow key. It steps from the bid that `typed` names, if it names one.
pub(crate) fn step(picker: &mut Picker, typed: &str, key: KeyCode) {
    if let Ok(raise) = picker.resolve(typed) {
        picker.select(raise);
    }
    match key {
        KeyCode::Up | KeyCode::Down => picker.step_quantity(key == KeyCode::Up),
        _ => picker.step_face(key == KeyCode::Right),
    }
}
