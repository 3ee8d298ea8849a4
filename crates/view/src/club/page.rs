//! The words on a club's own pages.

#![expect(missing_docs, reason = "each label is its own description")]

use liars_dice_club::{Appearance, Keeping, Row, Standings};
use liars_dice_language::{t, tn};
use liars_dice_protocol::Key;
use liars_dice_rules::words::{self, list};

use super::ordinal;

labels! {
    clubs = t!("Clubs");
    about = t!("A club keeps a season's standings for friends who play often.");
    entry = t!("your club's standings and its table");
    found = t!("Found a club");
    club_field = t!("The club's name");
    import = t!("Import a club");
    export = t!("Export the club");
    reading = t!("Checking the club's games…");
    who_are_you = t!("Who are you?");
    someone_new = t!("Or are you new to the club?");
    yes = t!("Yes");
    no = t!("No");
    looking = t!("Looking for the club's table…");
    no_table = t!("No table is open.");
    open_table = t!("Open a table");
    join_table = t!("Go to the table");
    to_club = t!("Go to the club");
    link = t!("The club's link");
    link_hint = t!("It never changes. Members get the standings, and others ask to join.");
    copy_link = t!("Copy the link");
    move_away = t!("Move to a new device");
    more = t!("Run the club");
    rename_field = t!("Your name in the club");
    rename = t!("Change");
    earlier = t!("Earlier season");
    later = t!("Later season");
    former = t!("Former members");
    same_person = t!("The same person as another member?");
    ratings = t!("Ratings");
    all_members = t!("Back to the standings");
    games_heading = t!("Games");
    wagers = t!("Wagers that you won");
    paid = t!("Paid earlier");
    mark_paid = t!("Mark paid");
    undo = t!("Undo");
}

pub fn headings() -> [&'static str; 4] {
    ["#", t!("Member"), t!("Points"), t!("recent results" | "Form")]
}

pub fn rating_headings() -> [&'static str; 5] {
    ["#", t!("Member"), t!("Games"), t!("Wins"), t!("Rating")]
}

/// What is going on at a club's table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sighting {
    /// Who is there.
    pub names: Vec<String>,
    /// Whether they are in the middle of a game.
    pub is_playing: bool,
}

impl Sighting {
    pub fn describe(&self) -> String {
        let names = list(&self.names);
        if self.is_playing {
            t!("A game is on, with {names}.", names)
        } else {
            t!("A table is open, with {names}.", names)
        }
    }
}

/// How much of a club a browser keeps.
pub fn limit() -> String {
    let most = Keeping::IN_A_BROWSER / 1_000_000;
    t!("This browser keeps up to {most} MB of the club's logs, and then only yours.", most)
}

/// A wager that the player has won.
pub fn debt(debtor: &str, wager: &str, is_paid: bool) -> String {
    if is_paid {
        t!("{debtor} has paid: {wager}", debtor, wager)
    } else {
        t!("{debtor} owes you: {wager}", debtor, wager)
    }
}

/// A member's recent places, as a screen reader should say them.
pub fn form(row: &Row) -> String {
    list(row.form.iter().map(|&place| ordinal(place)))
}

/// The head of a member's page, a sentence a line.
pub fn member(row: &Row) -> Vec<String> {
    let (points, wins) =
        (tn!(row.points, "{n} point", "{n} points"), tn!(row.wins, "{n} win", "{n} wins"));
    let games = words::games(row.games as usize);
    let place = if row.removed { t!("Removed").to_owned() } else { ordinal(row.place) };
    let rival = row.head_to_head.iter().find(|it| Some(&it.name) == row.rival.as_ref());
    let lines = [
        Some(t!("{place}, with {points} and {wins} from {games}.", place, points, wins, games)),
        rival.map(|it| {
            t!(
                "Rival: {name}. Ahead in {ahead}, and behind in {behind}.",
                name = it.name,
                ahead = it.ahead,
                behind = it.behind
            )
        }),
        (row.best_streak > 0).then(|| {
            tn!(
                row.best_streak,
                "Best streak: {n} win in a row.",
                "Best streak: {n} wins in a row."
            )
        }),
        (row.games > 0).then(|| {
            t!("Rating: {rating} ± {margin}.", rating = row.rating, margin = row.uncertainty)
        }),
        (row.walkouts > 0).then(|| t!("Walk-outs: {walkouts}.", walkouts = row.walkouts)),
        (!row.keys.is_empty())
            .then(|| t!("Devices: {keys}.", keys = list(row.keys.iter().map(Key::fingerprint)))),
    ];
    lines.into_iter().flatten().collect()
}

/// A member's games, the latest first.
pub fn games(standings: &Standings, row: &Row) -> Vec<String> {
    let line = |it: &Appearance| {
        let game = it.number.map_or(format!("{:.8}", it.game), |number| number.to_string());
        let place = it.place.map_or(t!("still in").to_owned(), |place| {
            t!("{place} of {players}", place = ordinal(place), players = it.players)
        });
        let result = standings.results.binary_search_by_key(&it.game, |line| line.game);
        let result =
            result.map_or(t!("It is unfinished").to_owned(), |at| standings.results[at].result());
        t!("Game {game}: {place}. {result}.", game, place, result)
    };
    row.appearances.iter().rev().map(line).collect()
}
