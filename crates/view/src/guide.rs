//! Words for a newcomer: the start screen, the bots' levels, and how to play.

use liars_dice_bots::Level;
use liars_dice_language::{t, tn};
use liars_dice_rules::{HouseRule, RuleSet, Rules, words::by_aces};

/// The line under the game's name.
pub fn motto() -> &'static str {
    t!("Bluff your friends. No host, and no dice but fair ones.")
}

/// Where the start screen leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`describe` describes each")]
pub enum StartItem {
    Play,
    Learn,
    Open,
    Join,
    Resume,
    History,
    Browser,
    Quit,
}

impl StartItem {
    /// Its name and a word about it, when `unfinished` games could be resumed.
    pub fn describe(self, unfinished: usize) -> (&'static str, String) {
        let (name, about) = match self {
            Self::Play => (t!("Play against bots"), t!("a game right now, on this machine")),
            Self::Learn => (t!("Learn to play"), t!("a guided round, then three lessons")),
            Self::Open => (t!("Open a table"), t!("and invite your friends")),
            Self::Join => (t!("Join a table"), t!("by invite, or nearby")),
            Self::Resume if unfinished > 0 => {
                return (
                    t!("Resume"),
                    tn!(unfinished, "{n} unfinished game", "{n} unfinished games"),
                );
            }
            Self::Resume => (t!("Resume"), t!("no game is unfinished")),
            Self::History => (t!("History"), t!("games, reviews, records, wagers")),
            Self::Browser => (t!("Play in a browser"), t!("here, and on phones on this Wi-Fi")),
            Self::Quit => (t!("Quit"), ""),
        };
        (name, about.to_owned())
    }
}

/// A bot's level with its difficulty: "bosun (medium)".
pub fn skill(level: Level) -> String {
    let skill = match level {
        Level::Deckhand => t!("a bot's skill" | "easy"),
        Level::Bosun => t!("a bot's skill" | "medium"),
        _ => t!("a bot's skill" | "hard"),
    };
    format!("{level} ({skill})")
}

/// How to play by these rules, a paragraph a line.
pub fn how_to_play(rules: Rules) -> Vec<String> {
    let bid = match rules.set {
        RuleSet::CommonHand => {
            t!("A call claims that your own five dice make that hand, or better.")
        }
        RuleSet::DeadMansChest => t!("A bid of 3x5 claims at least three fives in your own cup."),
        _ => t!("A bid of 3x5 claims at least three fives among all the cups on the table."),
    };
    let raise = match rules.set {
        RuleSet::CommonHand => t!("On your turn, call a higher hand; or call liar."),
        RuleSet::Alternate => {
            t!("On your turn, raise both the quantity and the face; or call liar.")
        }
        RuleSet::Pirates if !rules.any_face => {
            t!("On your turn, raise the quantity, the face or both; or call liar.")
        }
        RuleSet::Pirates | RuleSet::Perudo | RuleSet::OnesWild => {
            t!("On your turn, bid more of any face, or as many of a higher one; or call liar.")
        }
        _ => t!(
            "On your turn, bid more of the same face, or any number of a higher one; or call liar."
        ),
    };
    let stake = match rules.set {
        RuleSet::CommonHand => t!("Whoever is wrong loses the hand."),
        _ if rules.follows(HouseRule::LoseDifference) => {
            t!("Whoever is wrong loses as many dice as the bid was out by, and at least one. The \
             last player with dice wins.")
        }
        _ => t!("Whoever is wrong loses a die, and the last player with dice wins."),
    };
    let turn = format!("{raise} {stake}");
    let winner_opens = rules.follows(HouseRule::WinnerOpens);
    [bid.to_owned(), turn]
        .into_iter()
        .chain(rules.set.has_wild_aces().then(|| wild_ones(rules)))
        .chain(rules.has_exact().then(|| exact_call(rules).to_owned()))
        .chain(winner_opens.then(|| t!("Whoever was right opens the next round.").to_owned()))
        .collect()
}

fn wild_ones(rules: Rules) -> String {
    let wild = match rules.follows(HouseRule::WildUntilBid) {
        true => [
            t!("Skulls, the ones, count as any face, until someone bids on them."),
            t!("Ones count as any face, until someone bids on them."),
            t!("Aces, the ones, count as any face, until someone bids on them."),
        ],
        false => [
            t!("Skulls, the ones, count as any face."),
            t!("Ones count as any face."),
            t!("Aces, the ones, count as any face."),
        ],
    };
    let as_a_bid = match rules.set {
        RuleSet::OnesWild => t!("As a bid, they are the lowest."),
        _ => {
            t!("A switch to them may halve the quantity; a switch back takes double and one more.")
        }
    };
    format!("{} {as_a_bid}", by_aces(rules, wild))
}

fn exact_call(rules: Rules) -> &'static str {
    match (rules.follows(HouseRule::SpotOn), rules.follows(HouseRule::Calza)) {
        (true, _) => {
            t!("You may call exact: if the count is just the bid, everyone else loses a die; if \
             not, you lose one.")
        }
        (_, true) => {
            t!("You may call exact: if the count is just the bid, you win a die back; if not, you \
             lose one.")
        }
        _ => {
            t!("With three or more players you may call exact: if the count is just the bid, you \
             win a die back; if not, you lose one.")
        }
    }
}
