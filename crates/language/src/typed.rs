//! Matching what a player types, with or without its accents.

use crate::{message::english, text};

/// A small or a capital letter of Spanish, French or German, without its accent.
pub fn unaccented(letter: char) -> char {
    let accented = "áàâäçéèêëíîïñóôöúùûüÁÀÂÄÇÉÈÊËÍÎÏÑÓÔÖÚÙÛÜ".chars();
    let mut pairs = accented.zip("aaaaceeeeiiinooouuuuAAAACEEEEIIINOOOUUUU".chars());
    pairs.find(|&(its, _)| its == letter).map_or(letter, |(_, plain)| plain)
}

/// The words of `text` in lower case, with single spaces and no accents, hyphens or exclamations.
pub fn fold(text: &str) -> String {
    // Some keyboards send an accent as a character of its own.
    let is_kept = |c: &char| !matches!(c, '\u{300}'..='\u{36f}');
    let text = text.trim().trim_start_matches('¡').trim_end_matches(['!', '.']);
    let letters: String = text.to_lowercase().chars().filter(is_kept).map(unaccented).collect();
    let words = letters.split(|c: char| c.is_whitespace() || c == '-');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The place of `typed` in a list of words, in English or else in the player's language. The list is
/// a [`msg!`](crate::msg) with the context `typed`: commas part its entries, and slashes the ways
/// to type one.
pub fn typed_place(list: &'static str, typed: &str) -> Option<usize> {
    let typed = fold(typed);
    let place =
        |list: &str| list.split(',').position(|it| it.split('/').any(|it| fold(it) == typed));
    place(english(list)).or_else(|| place(text(list)))
}
