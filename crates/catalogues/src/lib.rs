//! The translations of Liar's Dice, which are the gettext catalogues beside this crate's manifest.

use liars_dice_language::{Catalogue, Language};
use polib::{message::MessageView, po_file};

/// The translations into a language. English and the pseudo-language need none.
pub fn catalogue(language: Language) -> Catalogue {
    let mut catalogue = Catalogue::default();
    let file = match language {
        Language::Spanish => include_str!("../es.po"),
        Language::French => include_str!("../fr.po"),
        Language::German => include_str!("../de.po"),
        Language::English | Language::Pseudo => return catalogue,
    };
    for entry in po_file::parse_from_reader(file.as_bytes()).expect("it is tested").messages() {
        catalogue.insert(&key(entry), forms(entry));
    }
    catalogue
}

/// An entry's English, with any context before it.
pub fn key(entry: &dyn MessageView) -> String {
    let context = entry.msgctxt().map(|context| format!("{context}\u{4}"));
    context.unwrap_or_default() + entry.msgid()
}

/// An entry's translation, or its singular and its plural.
pub fn forms(entry: &dyn MessageView) -> Vec<String> {
    entry.msgstr_plural().cloned().unwrap_or_else(|_| vec![entry.msgstr().unwrap_or("").to_owned()])
}
