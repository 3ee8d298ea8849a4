//! Finds every message in the sources.

use std::{collections::BTreeSet, fs, path::Path};

use liars_dice_catalogues::key;
use polib::message::{Message, MessageView};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Each message once, untranslated, in the order of the files' names and then of their text.
pub fn messages() -> Vec<Message> {
    let (crates, mut found) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), Vec::new());
    visit(&crates, "crates", &mut found);
    let mut seen = BTreeSet::new();
    found.retain(|it| seen.insert(identity(it)));
    found
}

/// What tells one message from another.
pub fn identity(message: &dyn MessageView) -> (String, Option<String>) {
    (key(message), message.msgid_plural().ok().map(str::to_owned))
}

fn visit(path: &Path, file: &str, found: &mut Vec<Message>) {
    if path.is_dir() && !file.ends_with("/tests") && file != "crates/language" {
        let entries = path.read_dir().unwrap().map(|it| it.unwrap().file_name().into_string());
        let mut names: Vec<String> = entries.map(Result::unwrap).collect();
        names.sort();
        names.iter().for_each(|name| visit(&path.join(name), &format!("{file}/{name}"), found));
    } else if file.ends_with(".rs") {
        let code = fs::read_to_string(path).unwrap();
        walk(code.parse().unwrap(), file, found);
        found.extend(
            help(&code)
                .filter(|_| file.starts_with("crates/cli/"))
                .map(|it| entry(file, None, it, None)),
        );
    } else if file.contains("/templates/") {
        for rest in fs::read_to_string(path).unwrap().split("{{").skip(1) {
            walk(rest.split("}}").next().unwrap().parse().unwrap(), file, found);
        }
    }
}

/// The help that clap takes from doc comments. Unlike other doc comments, it has no full stop.
fn help(code: &str) -> impl Iterator<Item = &str> {
    let docs: Vec<_> = code.lines().map(|line| line.trim().strip_prefix("///")).collect();
    let lone = docs.windows(3).filter_map(|lines| match lines {
        [None, Some(line), None | Some("")] if !line.ends_with('.') => Some(line.trim()),
        _ => None,
    });
    lone.collect::<Vec<_>>().into_iter()
}

fn walk(code: TokenStream, file: &str, found: &mut Vec<Message>) {
    let tokens: Vec<TokenTree> = code.into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        let name = match &tokens[..at] {
            [.., TokenTree::Ident(name), TokenTree::Punct(mark)] if mark.as_char() == '!' => {
                name.to_string()
            }
            _ => String::new(),
        };
        let inside: Vec<TokenTree> = group.stream().into_iter().collect();
        let is_comma = |it: &TokenTree| matches!(it, TokenTree::Punct(it) if it.as_char() == ',');
        let texts = |argument: usize| -> Vec<String> {
            let tokens = inside.split(is_comma).nth(argument).unwrap_or_default().iter();
            let literals =
                tokens.filter_map(|it| syn::parse2::<syn::LitStr>(it.clone().into()).ok());
            literals.map(|it| it.value()).collect()
        };
        match name.as_str() {
            _ if group.delimiter() != Delimiter::Parenthesis => {}
            "t" | "msg" => {
                let mut texts = texts(0);
                let english = texts.pop().expect(file);
                found.push(entry(file, texts.pop(), &english, None));
            }
            "tn" => found.push(entry(file, None, &texts(1)[0], texts(2).pop())),
            "tp" => found.extend([1, 2].map(|at| entry(file, None, &texts(at)[0], None))),
            _ => {}
        }
        walk(group.stream(), file, found);
    }
}

fn entry(file: &str, context: Option<String>, english: &str, plural: Option<String>) -> Message {
    let mut entry =
        if plural.is_some() { Message::build_plural() } else { Message::build_singular() };
    if let Some(plural) = plural {
        entry.with_msgid_plural(plural).with_msgstr_plural(vec![String::new(); 2]);
    }
    entry.with_source(file.into()).with_msgctxt(context.unwrap_or_default());
    entry.with_msgid(english.into()).done()
}
