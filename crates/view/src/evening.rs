//! An evening in words: the score, who is watching, and what has changed in the terms.

use liars_dice_language::t;
use liars_dice_protocol::{Score, Spectator, Terms, Text, seat_names};
use liars_dice_rules::words;

use crate::page::label;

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
    let (games, rows) = (words::games(score.games as usize), rows.join(", "));
    let line = match score.best_of {
        Some(length) => {
            t!("Score after {games}, in a best of {length}: {rows}.", games, length, rows)
        }
        None => t!("Score after {games}: {rows}.", games, rows),
    };
    let winner = score.match_winner().and(names.first());
    let winner = winner.map(|name| t!("{name} wins the match!", name = shorten(name)));
    winner.into_iter().chain([line]).collect()
}

/// How `now` differs from `before`, in one line.
pub(crate) fn change_of_terms(before: &Terms, now: &Terms) -> String {
    let (before, now) = (before.describe_each(), now.describe_each());
    let only_in = |these: &[String], those: &[String]| {
        let own: Vec<_> =
            these.iter().filter(|it| !those.contains(it)).map(words::sentence).collect();
        (!own.is_empty()).then(|| own.join(" "))
    };
    let new = only_in(&now, &before).map(|terms| format!(" {}", t!("New: {terms}", terms)));
    let old = only_in(&before, &now).map(|terms| format!(" {}", t!("No longer: {terms}", terms)));
    [t!("The terms have changed.").to_owned()].into_iter().chain(new).chain(old).collect()
}

/// A spectator's name always follows this word, so that no name can pass for a player's.
pub(crate) fn spectator(spectator: &Spectator) -> String {
    t!("Spectator {name}", name = spectator.name)
}

/// What to call someone who may not have given their name yet.
pub(crate) fn name_of(name: &Text) -> String {
    if has_name(name) { name.to_string() } else { t!("a newcomer").to_owned() }
}

fn has_name(name: &Text) -> bool {
    name.to_string() != label::STAND_IN
}

/// What a spectator can expect of the next game.
pub(crate) fn wish(wants_seat: bool) -> &'static str {
    match wants_seat {
        true => t!("You have no seat in this game. Stay, and you will be offered one in the next."),
        false => t!("You are only watching, and the next game will not wait for you."),
    }
}

/// Everyone who is watching, in a sentence.
pub(crate) fn audience(spectators: &[Spectator]) -> Option<String> {
    let name = |it: &Spectator| match it.wants_seat {
        true => t!("{name} (for the next game)", name = name_of(&it.name)),
        false => name_of(&it.name),
    };
    (!spectators.is_empty())
        .then(|| t!("Watching: {names}.", names = words::list(spectators.iter().map(name))))
}

/// A sentence for each spectator who has come or changed their mind, once they have a name.
pub(crate) fn arrivals(before: &[Spectator], now: &[Spectator]) -> Vec<String> {
    let new = now.iter().filter(|it| !before.contains(it) && has_name(&it.name));
    let tell = |it: &Spectator| match it.wants_seat {
        true => {
            t!("{name} is watching, and would like a seat in the next game.", name = spectator(it))
        }
        false => t!("{name} is watching.", name = spectator(it)),
    };
    new.map(tell).collect()
}
