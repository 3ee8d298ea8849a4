//! The languages, and how each is named and counts.

use std::str::FromStr;

/// A language that the game speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is its own description")]
pub enum Language {
    #[default]
    English,
    Spanish,
    French,
    German,
    /// Long, accented English in brackets, which shows up clipped and untranslated text.
    Pseudo,
}

impl Language {
    /// Those that a player is offered.
    pub const ALL: [Self; 4] = [Self::English, Self::Spanish, Self::French, Self::German];

    /// Its two letters, as `--lang` and HTML take them.
    pub const fn tag(self) -> &'static str {
        ["en", "es", "fr", "de", "xx"][self as usize]
    }

    /// What it calls itself.
    pub const fn name(self) -> &'static str {
        ["English", "Español", "Français", "Deutsch", "Pseudo"][self as usize]
    }

    /// Whether this count takes the plural.
    pub const fn is_plural(self, count: usize) -> bool {
        if matches!(self, Self::French) { count > 1 } else { count != 1 }
    }
}

/// Reads a tag or a locale, such as `es`, `es-CL` or `es_AR.UTF-8`, or the language's own name.
impl FromStr for Language {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let word = crate::fold(text.trim().split(['-', '_', '.', '@']).next().unwrap_or_default());
        let mut all = Self::ALL.into_iter().chain([Self::Pseudo]);
        all.find(|it| word == it.tag() || word == crate::fold(it.name())).ok_or(
            "no such language: choose en (English), es (Español), fr (Français) or de (Deutsch)",
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_is_read_from_any_form_of_its_tag() {
        for text in ["es", " ES ", "es-CL", "es_AR.UTF-8", "es@euro", "espanol"] {
            assert_eq!(text.parse(), Ok(Language::Spanish), "{text}");
        }
        assert!(["", "C", "est", "pt-BR"].iter().all(|text| text.parse::<Language>().is_err()));
    }

    #[test]
    fn only_french_has_nought_in_the_singular() {
        assert_eq!([0, 1, 2].map(|n| Language::French.is_plural(n)), [false, false, true]);
        assert_eq!([0, 1, 2].map(|n| Language::German.is_plural(n)), [true, false, true]);
    }
}
