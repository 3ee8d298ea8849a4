//! One language's translations, and the process's choice among them.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::Language;

pub(crate) static CHOSEN: OnceLock<(Language, Catalogue)> = OnceLock::new();

/// The forms of each translated message: one, or a singular and a plural. They are sorted by a hash
/// of the message, so that a browser does not fetch the English a second time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Catalogue(Vec<(u32, Vec<String>)>);

impl Catalogue {
    /// Adds the translation of a message, which is written as [`msg!`](crate::msg) gives it. Says
    /// whether there was room: there is none if the hash is taken.
    pub fn insert(&mut self, message: &str, forms: Vec<String>) -> bool {
        self.place(message).map_err(|at| self.0.insert(at, (hash(message), forms))).is_err()
    }

    /// One form of a message, unless it is untranslated.
    pub fn get(&self, message: &str, form: usize) -> Option<&str> {
        let forms = &self.0[self.place(message).ok()?].1;
        forms.get(form).map(String::as_str).filter(|form| !form.is_empty())
    }

    fn place(&self, message: &str) -> Result<usize, usize> {
        self.0.binary_search_by_key(&hash(message), |&(hash, _)| hash)
    }
}

/// FNV-1a.
fn hash(message: &str) -> u32 {
    message.bytes().fold(0x811c_9dc5, |sum, byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Sets the language of the whole process. Only the first choice counts.
pub fn choose(language: Language, catalogue: Catalogue) {
    let _ = CHOSEN.set((language, catalogue));
}

/// The language of the process, which is English until one is chosen.
pub fn chosen() -> Language {
    CHOSEN.get().map_or(Language::English, |&(language, _)| language)
}
