//! Words for a newcomer: the start screen, the bots' levels, and how to play.

use liars_dice_bots::Level;
use liars_dice_rules::{
    HouseRule, RuleSet, Rules,
    words::{self, aces, capital},
};

/// The line under the game's name.
pub const MOTTO: &str = "Bluff your friends. No host, and no dice but fair ones.";

/// Where the start screen leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "`describe` describes each")]
pub enum StartItem {
    Play,
    Learn,
    Open,
    Join,
    Resume,
    History,
    Quit,
}

impl StartItem {
    /// Its name and a word about it, when `unfinished` games could be resumed.
    pub fn describe(self, unfinished: usize) -> (&'static str, String) {
        let (name, about) = match self {
            Self::Play => ("Play against bots", "a game right now, on this machine"),
            Self::Learn => ("Learn to play", "a guided round, then three lessons"),
            Self::Open => ("Open a table", "and invite your friends"),
            Self::Join => ("Join a table", "by invite, or nearby"),
            Self::Resume if unfinished > 0 => {
                return ("Resume", words::count(unfinished, "unfinished game"));
            }
            Self::Resume => ("Resume", "no game is unfinished"),
            Self::History => ("History", "games, reviews, records, wagers"),
            Self::Quit => ("Quit", ""),
        };
        (name, about.to_owned())
    }
}

/// A bot's level with its difficulty: "bosun (medium)".
pub fn skill(level: Level) -> String {
    let skill = match level {
        Level::Deckhand => "easy",
        Level::Bosun => "medium",
        _ => "hard",
    };
    format!("{level} ({skill})")
}

/// How to play by these rules, a paragraph a line.
pub fn how_to_play(rules: Rules) -> Vec<String> {
    let bid = match rules.set {
        RuleSet::CommonHand => "A call claims that your own five dice make that hand, or better.",
        RuleSet::DeadMansChest => "A bid of 3x5 claims at least three fives in your own cup.",
        _ => "A bid of 3x5 claims at least three fives among all the cups on the table.",
    };
    let raise = match rules.set {
        RuleSet::CommonHand => "call a higher hand",
        RuleSet::Alternate => "raise both the quantity and the face",
        RuleSet::Pirates if !rules.any_face => "raise the quantity, the face or both",
        RuleSet::Pirates | RuleSet::Perudo | RuleSet::OnesWild => {
            "bid more of any face, or as many of a higher one"
        }
        _ => "bid more of the same face, or any number of a higher one",
    };
    let stake = match rules.set {
        RuleSet::CommonHand => "the hand",
        _ if rules.follows(HouseRule::LoseDifference) => {
            "as many dice as the bid was out by, and at least one. The last player with dice wins"
        }
        _ => "a die, and the last player with dice wins",
    };
    let turn = format!("On your turn, {raise}; or call liar. Whoever is wrong loses {stake}.");
    let winner_opens = rules.follows(HouseRule::WinnerOpens);
    [bid.to_owned(), turn]
        .into_iter()
        .chain(rules.set.has_wild_aces().then(|| wild_ones(rules)))
        .chain(rules.has_exact().then(|| exact_call(rules)))
        .chain(winner_opens.then(|| "Whoever was right opens the next round.".to_owned()))
        .collect()
}

fn wild_ones(rules: Rules) -> String {
    let until =
        if rules.follows(HouseRule::WildUntilBid) { ", until someone bids on them" } else { "" };
    match rules.set {
        RuleSet::OnesWild => {
            format!("Ones count as any face{until}. As a bid, they are the lowest.")
        }
        _ => format!(
            "{}, the ones, count as any face{until}. A switch to them may halve the quantity; a \
             switch back takes double and one more.",
            capital(aces(rules))
        ),
    }
}

fn exact_call(rules: Rules) -> String {
    let (who, prize) = match (rules.follows(HouseRule::SpotOn), rules.follows(HouseRule::Calza)) {
        (true, _) => ("You", "everyone else loses a die"),
        (_, true) => ("You", "you win a die back"),
        _ => ("With three or more players you", "you win a die back"),
    };
    format!("{who} may call exact: if the count is just the bid, {prize}; if not, you lose one.")
}
