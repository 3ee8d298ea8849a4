//! The phrases that reports, judgements and the history share.

use liars_dice_language::tn;
use liars_dice_rules::{Seat, words::list};

/// The names of these seats, as a list.
pub(crate) fn named(names: &[String], seats: impl IntoIterator<Item = Seat>) -> String {
    list(seats.into_iter().map(|seat| &names[seat]))
}

/// " Ann and Bo cheated.", or nothing.
pub(crate) fn cheated(names: &[String], cheaters: &[Seat]) -> String {
    match cheaters {
        [] => String::new(),
        _ => format!(
            " {}",
            tn!(
                cheaters.len(),
                "{names} cheated.",
                "{names} cheated.",
                names = named(names, cheaters.iter().copied())
            )
        ),
    }
}

/// The sentence that follows a win for which these seats were evicted, or nothing.
pub(crate) fn rests_on_timeout(names: &[String], evicted: &[Seat]) -> String {
    match evicted {
        [] => String::new(),
        _ => format!(
            " {}",
            tn!(
                evicted.len(),
                "The win rests on a timeout: the others said that {names} fell silent.",
                "The win rests on a timeout: the others said that {names} fell silent.",
                names = named(names, evicted.iter().copied())
            )
        ),
    }
}
