//! The pseudo-language. Every letter has an accent, and every vowel is doubled.

use std::sync::{Mutex, PoisonError};

const LETTERS: &str = "àƀçđéƒğĥîĵķļɱñöþǫŕšţûṽŵẋýž";

/// Each message is made once, and kept for good.
static MADE: Mutex<Vec<([&str; 2], &str)>> = Mutex::new(Vec::new());

pub(crate) fn of(context: &'static str, english: &'static str) -> &'static str {
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&(_, pseudo)) = made.iter().find(|&&(its, _)| its == [context, english]) {
        return pseudo;
    }
    let pseudo = make(context, english).leak();
    made.push(([context, english], pseudo));
    pseudo
}

/// As in every language, a last ellipsis stays last, and a context may limit the width.
fn make(context: &str, english: &str) -> String {
    let (words, mut pseudo) = (english.trim_end_matches('…'), String::from("["));
    let (mut is_placeholder, mut room) =
        (false, columns(context).unwrap_or(usize::MAX).saturating_sub(2));
    for letter in words.chars() {
        is_placeholder = letter == '{' || is_placeholder && letter != '}';
        let small = letter.to_ascii_lowercase();
        match ('a'..='z').zip(LETTERS.chars()).find(|&(plain, _)| plain == small) {
            _ if is_placeholder || letter == '}' => pseudo.push(letter),
            found => {
                let times = room.min(1 + usize::from("aeiou".contains(small)));
                pseudo.extend(std::iter::repeat_n(found.map_or(letter, |it| it.1), times));
                room -= times;
            }
        }
    }
    if context == "typed" { pseudo.split_off(1) } else { pseudo + "]" + &english[words.len()..] }
}

/// The most columns that a message may take without its placeholders, if its context is "N columns".
pub fn columns(context: &str) -> Option<usize> {
    context.strip_suffix(" columns")?.rsplit(' ').next()?.parse().ok()
}

#[test]
fn placeholders_and_a_last_ellipsis_are_kept_at_any_width() {
    assert_eq!(make("", "Ask {name} 2…"), "[ààšķ {name} 2]…");
    assert_eq!(make("5 columns", "Ask {name}"), "[ààš{name}]");
}
