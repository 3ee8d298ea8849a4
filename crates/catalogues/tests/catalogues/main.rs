//! The catalogues against the sources. With `UPDATE_CATALOGUES=1`, they are first brought up to date.

mod sources;

use std::{collections::BTreeSet, env, path::Path, sync::LazyLock};

use liars_dice_catalogues::{forms, key};
use liars_dice_language::{Catalogue, Language, columns};
use polib::{
    catalog::Catalog,
    message::{Message, MessageMutView, MessageView},
    po_file,
};

use self::sources::identity;

static MESSAGES: LazyLock<Vec<Message>> = LazyLock::new(sources::messages);

static CATALOGUES: LazyLock<Vec<Catalog>> = LazyLock::new(|| {
    let read = |language: &Language| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("{}.po", language.tag()));
        if env::var_os("UPDATE_CATALOGUES").is_some() {
            po_file::write_to_file(&updated(&po_file::parse(&path).unwrap()), &path).unwrap();
        }
        po_file::parse(&path).unwrap()
    };
    Language::ALL[1..].iter().map(read).collect()
});

fn updated(old: &Catalog) -> Catalog {
    let mut new = Catalog::new(old.metadata.clone());
    new.preheader = old.preheader.clone();
    for mut message in MESSAGES.iter().cloned() {
        let plural = message.msgid_plural().ok();
        if let Some(known) = old.find_message(message.msgctxt(), message.msgid(), plural) {
            *message.translator_comments_mut() = known.translator_comments().to_owned();
            match message.msgstr_plural_mut() {
                Ok(both) => *both = forms(known),
                Err(_) => message.set_msgstr(forms(known).concat()).unwrap(),
            }
        }
        new.append_or_update(message);
    }
    new
}

#[track_caller]
fn assert_each_entry(holds: impl Fn(&dyn MessageView) -> bool) {
    for catalogue in CATALOGUES.iter() {
        let wrong: Vec<_> = catalogue.messages().filter(|&it| !holds(it)).map(key).collect();
        assert!(wrong.is_empty(), "{}.po: {wrong:#?}", catalogue.metadata.language);
    }
}

fn placeholders(text: &str) -> BTreeSet<&str> {
    text.split('{').skip(1).map(|rest| rest.split('}').next().unwrap()).collect()
}

#[test]
fn each_catalogue_has_exactly_the_messages_of_the_sources() {
    let wanted: BTreeSet<_> = MESSAGES.iter().map(|it| identity(it)).collect();
    for catalogue in CATALOGUES.iter() {
        let held = catalogue.messages().map(identity).collect();
        let odd: Vec<_> = wanted.symmetric_difference(&held).collect();
        assert!(odd.is_empty(), "{odd:#?}\nRun this test with UPDATE_CATALOGUES=1.");
    }
}

#[test]
fn no_two_messages_share_a_hash_and_none_formats_a_placeholder() {
    let mut catalogue = Catalogue::default();
    for message in MESSAGES.iter() {
        let (key, plural) = identity(message);
        assert!(catalogue.insert(&key, Vec::new()), "reword {key:?}, or give it a context");
        let both = key + &plural.unwrap_or_default();
        assert!(placeholders(&both).iter().all(|name| !name.contains(':')), "{both}");
    }
}

#[test]
fn every_message_is_translated() {
    assert_each_entry(|entry| forms(entry).iter().all(|form| !form.is_empty()));
}

/// A plural's form may spell out its count, or show one that the English leaves out.
#[test]
fn a_translation_has_the_forms_and_the_placeholders_of_its_english() {
    assert_each_entry(|entry| {
        let (forms, english) = (forms(entry), entry.msgid_plural().unwrap_or(entry.msgid()));
        let (needed, allowed) = (placeholders(entry.msgid()), placeholders(english));
        let fits = |form: &String| {
            let (own, is_count) = (placeholders(form), |name| name == "n" && entry.is_plural());
            needed.difference(&own).chain(own.difference(&allowed)).all(|&name| is_count(name))
        };
        forms.len() == 1 + usize::from(entry.is_plural())
            && forms.iter().filter(|form| !form.is_empty()).all(fits)
    });
}

/// The narration skips a status that ends in an ellipsis, and a typed word is known by its place.
#[test]
fn a_translation_keeps_a_last_ellipsis_and_the_length_of_a_typed_list() {
    assert_each_entry(|entry| {
        let is_list = entry.msgctxt() == Some("typed");
        let shape = |text: &str| (text.ends_with('…'), is_list.then(|| text.split(',').count()));
        forms(entry).iter().all(|form| form.is_empty() || shape(form) == shape(entry.msgid()))
    });
}

#[test]
fn a_translation_fits_the_columns_that_its_context_allows() {
    assert_each_entry(|entry| {
        let width = |form: &String| {
            form.split('{').flat_map(|it| it.rsplit('}').next()).flat_map(str::chars).count()
        };
        let most = entry.msgctxt().and_then(columns).unwrap_or(usize::MAX);
        forms(entry).iter().all(|form| width(form) <= most)
    });
}
