//! Saying what is wrong with a text in which no code was found.

use super::{
    InviteError,
    code::{self, Code, WORDS},
    text::is_hyphen,
};

/// With fewer code words together than this, a text is taken to hold no attempt at a code.
const AN_ATTEMPT: usize = 5;

pub(super) fn explain(text: &str) -> InviteError {
    let is_invisible =
        |c| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    let text = text.to_lowercase().replace(is_invisible, "");
    let unwrapped: String =
        text.lines().map(|line| line.trim_start_matches(['>', ' ']).trim_end()).collect();

    // Hyphens show exactly where a code starts, so a run of them is the best witness.
    let runs = [&unwrapped, &text]
        .into_iter()
        .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !is_hyphen(c)).map(tokens));
    let hyphenated = runs.max_by_key(|run| listed(run)).filter(|run| listed(run) >= AN_ATTEMPT);
    let typed = hyphenated.unwrap_or_else(|| without_command(tokens(&text)));
    let attempt = match typed.windows(WORDS).rev().max_by_key(|window| listed(window)) {
        Some(window) if typed.len() > WORDS && listed(window) < AN_ATTEMPT => {
            return InviteError::Missing;
        }
        Some(window) => window,
        None => &typed,
    };
    Code::from_words(attempt).err().unwrap_or(InviteError::Missing)
}

fn tokens(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|token| !token.is_empty()).collect()
}

fn listed(tokens: &[&str]) -> usize {
    tokens.iter().filter(|token| code::place(token).is_some()).count()
}

/// "Dice" and "join" are code words, and would be taken for the first two.
fn without_command(mut tokens: Vec<&str>) -> Vec<&str> {
    let is_command = |words: &[&str]| matches!(words, ["liars", "dice", "join" | "watch"]);
    if let Some(at) = tokens.windows(3).position(is_command) {
        tokens.drain(..at + 3);
    }
    tokens
}
