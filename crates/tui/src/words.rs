//! The table's turns of phrase.

use std::time::Duration;

use liars_dice_bots::Level;
use liars_dice_rules::{Bidding, Hand, Move, RuleSet, Rules};

/// "1 die", "2 dice".
pub(crate) fn count(n: impl Into<u64>, one: &str, many: &str) -> String {
    let n = n.into();
    format!("{n} {}", if n == 1 { one } else { many })
}

/// "Ann", "Ann and Bob", "Ann, Bob and Cy".
pub(crate) fn list(names: impl IntoIterator<Item = String>) -> String {
    let mut names: Vec<_> = names.into_iter().collect();
    match names.pop() {
        Some(last) if names.is_empty() => last,
        Some(last) => format!("{} and {last}", names.join(", ")),
        None => String::new(),
    }
}

pub(crate) fn capital(text: &str) -> String {
    let mut rest = text.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}

/// An error's message as a sentence.
pub(crate) fn sentence(message: &impl ToString) -> String {
    format!("{}.", capital(message.to_string().trim_end_matches('.')))
}

/// A percentage that says 0 or 100 only of what is certain.
pub(crate) fn percent(chance: f64) -> String {
    match (chance * 100.0).round() {
        0.0 if chance > 0.0 => "<1%".to_owned(),
        100.0 if chance < 1.0 => ">99%".to_owned(),
        whole => format!("{whole}%"),
    }
}

pub(crate) fn seconds(left: Duration) -> String {
    format!("{} s", left.as_nanos().div_ceil(1_000_000_000))
}

pub(crate) fn level(level: Level) -> String {
    let skill = match level {
        Level::Deckhand => "easy",
        Level::Bosun => "medium",
        _ => "hard",
    };
    format!("{level} ({skill})")
}

/// What these rules call the face 1, in the plural.
pub(crate) fn aces(rules: Rules) -> &'static str {
    if rules.set == RuleSet::Pirates { "skulls" } else { "aces" }
}

pub(crate) fn hand(hand: Option<Hand>) -> String {
    hand.map_or("nothing".to_owned(), |hand| hand.name().replace('-', " "))
}

/// A move as it is said aloud.
pub(crate) fn spoken(rules: Rules, mv: Move) -> String {
    match mv {
        Move::Bid(bid) if rules.set == RuleSet::Pirates => bid.spoken().replace("ace", "skull"),
        Move::Bid(bid) => bid.spoken(),
        Move::Call(call) => hand(Some(call)),
        other => other.to_string(),
    }
}

pub(crate) fn wildness(bidding: &Bidding) -> String {
    match bidding.aces_wild() {
        true => format!("{} are wild", aces(bidding.rules())),
        false => "nothing is wild".to_owned(),
    }
}

/// The name of a special round, and what changes in it.
pub(crate) fn special(rules: Rules) -> (&'static str, &'static str) {
    match rules.set {
        RuleSet::Perudo => ("PALIFICO", "the opening face is locked for everyone"),
        _ => ("ONE-DIE ROUND", "only players with one die may change the face"),
    }
}

/// How to play by these rules, a paragraph a line.
pub(crate) fn how_to_play(rules: Rules) -> Vec<String> {
    let bid = match rules.set {
        RuleSet::CommonHand => "A call claims that your own five dice make that hand, or better.",
        RuleSet::DeadMansChest => "A bid of 3x5 claims at least three fives in your own cup.",
        _ => "A bid of 3x5 claims at least three fives among all the cups on the table.",
    };
    let raise = match rules.set {
        RuleSet::CommonHand => "call a higher hand",
        RuleSet::Alternate => "raise both the quantity and the face",
        RuleSet::Pirates if !rules.any_face => "raise the quantity, the face or both",
        RuleSet::Pirates | RuleSet::Perudo => "bid more of any face, or as many of a higher one",
        _ => "bid more of the same face, or any number of a higher one",
    };
    let stake = match rules.set {
        RuleSet::CommonHand => "the hand",
        _ => "a die, and the last player with dice wins",
    };
    let turn = format!("On your turn, {raise}; or call liar. Whoever is wrong loses {stake}.");
    let wild = format!(
        "{}, the ones, count as any face. A switch to them may halve the quantity; a switch back takes double \
         and one more.",
        capital(aces(rules))
    );
    let exact = "With three or more players you may call exact: if the count is just the bid, you \
                 win a die back; if not, you lose one.";
    [bid.to_owned(), turn]
        .into_iter()
        .chain(rules.set.has_wild_aces().then_some(wild))
        .chain((rules.set == RuleSet::Perudo).then(|| exact.to_owned()))
        .collect()
}
