//! An evening in words: the score, who is watching, and what has changed in the terms.

use liars_dice_protocol::{Score, Spectator, Terms, seat_names};
use liars_dice_rules::words;

/// The score names this many at most.
const NAMED: usize = 8;

/// The running score, and the winner of the match if there is one. It is empty before any game.
pub(crate) fn score(score: &Score, shorten: fn(&str) -> String) -> Vec<String> {
    if score.games == 0 {
        return Vec::new();
    }
    let names = seat_names(score.standings.iter().map(|standing| &standing.name));
    let rows = names.iter().zip(&score.standings).take(NAMED);
    let rows: Vec<_> = rows.map(|(name, it)| format!("{} {}", shorten(name), it.wins)).collect();
    let (games, rows) = (words::count(score.games as usize, "game"), rows.join(", "));
    let length = score.best_of.map(|n| format!(", in a best of {n}")).unwrap_or_default();
    let winner = score.match_winner().and(names.first());
    let winner = winner.map(|name| format!("{} wins the match!", shorten(name)));
    winner.into_iter().chain([format!("Score after {games}{length}: {rows}.")]).collect()
}

/// How `now` differs from `before`, in one line.
pub(crate) fn change_of_terms(before: &Terms, now: &Terms) -> String {
    let sentences = |terms: &Terms| -> Vec<String> {
        let split = |line: String| match line.starts_with("Wager") {
            true => vec![words::sentence(line)],
            false => line.split_inclusive(". ").map(|part| part.trim().to_owned()).collect(),
        };
        terms.describe().into_iter().flat_map(split).collect()
    };
    let (before, now) = (sentences(before), sentences(now));
    let only_in = |these: &[String], those: &[String], heading: &str| {
        let own: Vec<_> = these.iter().filter(|it| !those.contains(it)).cloned().collect();
        if own.is_empty() { String::new() } else { format!(" {heading}: {}", own.join(" ")) }
    };
    let (new, old) = (only_in(&now, &before, "New"), only_in(&before, &now, "No longer"));
    format!("The terms have changed.{new}{old}")
}

/// A spectator's name always follows this word, so that no name can pass for a player's.
pub(crate) fn spectator(spectator: &Spectator) -> String {
    format!("Spectator {}", spectator.name)
}

/// Everyone who is watching, in a sentence.
pub(crate) fn audience(spectators: &[Spectator]) -> Option<String> {
    let name = |it: &Spectator| match it.wants_seat {
        true => format!("{} (for the next game)", it.name),
        false => it.name.to_string(),
    };
    (!spectators.is_empty())
        .then(|| format!("Watching: {}.", words::list(spectators.iter().map(name))))
}

/// A sentence for each spectator who has come.
pub(crate) fn arrivals(before: &[Spectator], now: &[Spectator]) -> Vec<String> {
    let new = now.iter().filter(|it| before.iter().all(|known| known.key != it.key));
    let plan = |it: &Spectator| {
        if it.wants_seat { ", and would like a seat in the next game" } else { "" }
    };
    new.map(|it| format!("{} is watching{}.", spectator(it), plan(it))).collect()
}
