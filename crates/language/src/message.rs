//! Looking a message up, and filling in its placeholders.

use std::fmt::{Display, Write};

use crate::{Language, catalogue::CHOSEN, chosen, pseudo};

/// A message that [`msg!`](crate::msg) has marked, in the player's language.
pub fn text(message: &'static str) -> &'static str {
    translation(message, 0, english(message))
}

/// A message without its context.
pub(crate) fn english(message: &str) -> &str {
    message.split_once('\u{4}').map_or(message, |(_, english)| english)
}

fn translation(message: &'static str, form: usize, english: &'static str) -> &'static str {
    match CHOSEN.get() {
        Some((Language::Pseudo, _)) => {
            pseudo::of(message.split_once('\u{4}').map_or("", |it| it.0), english)
        }
        chosen => chosen.and_then(|(_, it)| it.get(message, form)).unwrap_or(english),
    }
}

#[doc(hidden)]
pub fn fill(message: &'static str, names: &str, values: &[&dyn Display]) -> String {
    substitute(text(message), names, None, values)
}

#[doc(hidden)]
pub fn fill_plural(count: usize, parts: &[&'static str; 3], values: &[&dyn Display]) -> String {
    let english = parts[usize::from(count != 1)];
    let template = translation(parts[0], chosen().is_plural(count).into(), english);
    substitute(template, parts[2], Some(&count), values)
}

#[doc(hidden)]
pub fn fill_person(
    who: Option<&str>,
    parts: &[&'static str; 3],
    values: &[&dyn Display],
) -> String {
    let template = text(parts[usize::from(who.is_some())]);
    substitute(template, parts[2], Some(&who.unwrap_or_default()), values)
}

/// A value is never read again, so braces in a player's name stay as they are.
fn substitute(
    mut template: &str,
    names: &str,
    first: Option<&dyn Display>,
    values: &[&dyn Display],
) -> String {
    let mut filled = String::new();
    while let Some((before, rest)) = template.split_once('{')
        && let Some((name, after)) = rest.split_once('}')
    {
        filled += before;
        let mut named = names.split(' ').zip(first.iter().chain(values));
        if let Some((_, value)) = named.find(|&(its, _)| its == name) {
            let _ = write!(filled, "{value}");
        }
        template = after;
    }
    filled + template
}
