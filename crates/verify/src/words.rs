//! Small pieces of English.

use std::fmt::Display;

use liars_dice_rules::Seat;

/// "1 round", "2 rounds".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "die") => format!("{count} dice"),
        _ => format!("{count} {noun}s"),
    }
}

/// "Ann", "Ann and Bo", "Ann, Bo and Cy".
pub(crate) fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        None => "nobody".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

/// The names of these seats, as a list.
pub(crate) fn named(names: &[String], seats: impl IntoIterator<Item = Seat>) -> String {
    listed(seats.into_iter().map(|seat| &names[seat]))
}

/// "1 3 3 6".
pub(crate) fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// A chance as a percentage that is 0% or 100% only when it is certain.
pub(crate) fn percent(chance: f64) -> String {
    match chance {
        p if p > 0.0 && p < 0.005 => "<1%".to_owned(),
        p if (0.995..1.0).contains(&p) => ">99%".to_owned(),
        p => format!("{:.0}%", p * 100.0),
    }
}
