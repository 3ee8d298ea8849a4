//! The rules in words. Examples are data, so that the tests play the very ones that are printed.

mod house;
mod text;

use std::fmt;

use liars_dice_language::{t, tn};

use crate::{HouseRule, Move, RuleSet, Seat, words};

/// The players of an example that names them, from seat 0.
const NAMES: [&str; 4] = ["Ann", "Bob", "Cy", "Dee"];

/// One rule, in a sentence or three, with its examples.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ruling {
    /// The rule in English, which `liars_dice_language::text` translates.
    pub text: &'static str,
    /// Positions that show it.
    pub examples: &'static [Example],
}

impl Ruling {
    /// The rules that every rule set shares.
    pub const COMMON: &[Self] = text::COMMON;

    /// The options that any rule set can take.
    pub const OPTIONS: &[Self] = text::OPTIONS;
}

impl RuleSet {
    /// What this rule set adds to [`Ruling::COMMON`]. It needs no other rule set to be understood.
    pub const fn rulings(self) -> &'static [Ruling] {
        match self {
            Self::Pirates => text::PIRATES,
            Self::Classic => text::CLASSIC,
            Self::DeadMansChest => text::DEAD_MANS_CHEST,
            Self::Alternate => text::ALTERNATE,
            Self::CommonHand => text::COMMON_HAND,
            Self::Perudo => text::PERUDO,
            Self::OnesWild => text::ONES_WILD,
        }
    }
}

impl HouseRule {
    /// What this rule changes in a rule set that does not already play by it.
    pub const fn rulings(self) -> &'static [Ruling] {
        match self {
            Self::NoExact => house::NO_EXACT,
            Self::Calza => house::CALZA,
            Self::SpotOn => house::SPOT_ON,
            Self::LoseDifference => house::LOSE_DIFFERENCE,
            Self::NoSpecialRounds => house::NO_SPECIAL_ROUNDS,
            Self::WildUntilBid => house::WILD_UNTIL_BID,
            Self::WinnerOpens => house::WINNER_OPENS,
            Self::LoseOne | Self::SpecialRounds | Self::AlwaysWild | Self::LoserOpens => &[],
        }
    }
}

/// A position and what follows from it. It prints as a sentence.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    setting: ExampleTable,
    /// The moves so far, from seat 0.
    after: &'static [&'static str],
    shows: RuleExplanation,
}

/// The table that an example is played at.
#[derive(Clone, Copy, Debug)]
enum ExampleTable {
    /// Full cups, and as many players as it takes.
    Ordinary,
    AnyFace,
    /// A special round, in which the player to move holds this many dice.
    Special(u8),
    /// A table of this rule set, with the house rule that is being explained.
    House(RuleSet),
}

#[derive(Clone, Copy, Debug)]
enum RuleExplanation {
    /// Moves that are legal, and moves that are not.
    Moves(&'static [&'static str], &'static [&'static str]),
    /// The cups, from the bidder's; the count or the hand; and who loses.
    Showdown(&'static [&'static [u8]], &'static str, ExampleLoser),
    /// The cups, from seat 0; a seat that leaves before they are lifted; and what follows.
    Aftermath(&'static [&'static [u8]], Option<Seat>, &'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum ExampleLoser {
    Bidder,
    Challenger,
    Nobody,
}

impl fmt::Display for Example {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moves = self.after.join(", ");
        let position = match self.setting {
            _ if moves.is_empty() => t!("To open").to_owned(),
            ExampleTable::Special(dice) => {
                tn!(dice, "After {moves}, with one die", "After {moves}, with {n} dice", moves)
            }
            ExampleTable::House(set) => t!("After {moves}, in {set}", moves, set),
            _ => t!("After {moves}", moves),
        };
        let shown = match self.shows {
            RuleExplanation::Moves(legal, illegal) => format!(
                "{}; {}.",
                tn!(
                    legal.len(),
                    "{moves} is legal",
                    "{moves} are legal",
                    moves = words::list(legal)
                ),
                tn!(
                    illegal.len(),
                    "{moves} is not",
                    "{moves} are not",
                    moves = words::list(illegal)
                )
            ),
            RuleExplanation::Showdown(cups, found, loser) => {
                let cups: Vec<_> = cups.iter().copied().map(faces).collect();
                let shown = t!(
                    "the bidder shows {cup}, against {others}.",
                    cup = cups[0],
                    others = words::list(&cups[1..])
                );
                let verdict = match (found.parse::<Move>().map(words::written), loser) {
                    (Ok(hand), ExampleLoser::Bidder) => {
                        t!("The hand is {hand}, so the bidder loses.", hand)
                    }
                    (Ok(hand), _) => t!("The hand is {hand}, so the challenger loses.", hand),
                    (_, ExampleLoser::Bidder) => {
                        t!("The count is {found}, so the bidder loses.", found)
                    }
                    (_, ExampleLoser::Challenger) => {
                        t!("The count is {found}, so the challenger loses.", found)
                    }
                    (_, ExampleLoser::Nobody) => {
                        t!("The count is {found}, so nobody loses.", found)
                    }
                };
                format!("{shown} {verdict}")
            }
            RuleExplanation::Aftermath(cups, leaver, then) => {
                let held = NAMES
                    .iter()
                    .zip(cups)
                    .map(|(name, cup)| t!("{name} has {cup}", name, cup = faces(cup)));
                let gone = leaver.map(|seat| t!("{name} walks out.", name = NAMES[seat]) + " ");
                format!(
                    "{}. {}{}",
                    words::list(held),
                    gone.unwrap_or_default(),
                    liars_dice_language::text(then)
                )
            }
        };
        write!(f, "{position}: {shown}")
    }
}

fn faces(cup: &[u8]) -> String {
    format!("{cup:?}").replace(", ", ",")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Bidding, Game, Rules};

    /// What the rules make of a challenge, or of a player who leaves instead, in an example's words.
    fn aftermath(bidding: &Bidding, cups: &[Vec<u8>], leaver: Option<Seat>) -> String {
        let (mut game, mut said) = (Game::holding(bidding.rules(), bidding.dice()), Vec::new());
        let out = if let Some(seat) = leaver {
            game.drop_player(seat);
            vec![seat]
        } else {
            let outcome = bidding.settle(cups).unwrap();
            game.apply(&outcome);
            said.push(format!("The count is {}.", outcome.count.unwrap()));
            outcome.puts_out(bidding, &game)
        };
        let places = ["first", "second", "third", "fourth"][..cups.len()].iter().rev();
        let out = out.iter().zip(places);
        said.extend(out.map(|(&seat, place)| format!("{} is out, in {place} place.", NAMES[seat])));
        let left = game.players().map(|seat| format!("{} with {}", NAMES[seat], game.dice()[seat]));
        said.push(format!("That leaves {}.", words::list(left)));
        let special = if game.is_special() { " a special round" } else { "" };
        said.extend(game.opener().map(|seat| format!("{} opens{special}.", NAMES[seat])));
        said.join(" ")
    }

    fn check(rules: Rules, example: &Example) {
        let rules = rules.with_any_face(matches!(example.setting, ExampleTable::AnyFace));
        let set = rules.set;
        let dice = match (example.shows, example.setting) {
            (RuleExplanation::Showdown(cups, ..) | RuleExplanation::Aftermath(cups, ..), _) => {
                cups.iter().map(|cup| cup.len() as u8).collect()
            }
            (_, ExampleTable::Special(held)) => vec![1, held, 5],
            _ => vec![5; set.max_seats().min(3)],
        };
        let special = matches!(example.setting, ExampleTable::Special(_));
        let opening = Bidding::new(rules, &dice, Seat(0), special).unwrap();
        let bidding =
            example.after.iter().fold(opening, |at, mv| at.play(mv.parse().unwrap()).unwrap());
        match example.shows {
            RuleExplanation::Moves(legal, illegal) => {
                let allowed = |mv: &&str| bidding.check(mv.parse().unwrap()).is_ok();
                assert!(
                    legal.iter().all(allowed) && !illegal.iter().any(allowed),
                    "{set}: {example}"
                );
            }
            RuleExplanation::Showdown(cups, found, loser) => {
                let cups: Vec<_> = cups.iter().map(|cup| cup.to_vec()).collect();
                let outcome = bidding.settle(&cups).unwrap();
                let count = outcome.count.map(|count| count.to_string());
                let lost = match outcome.loser {
                    Some(Seat(0)) => ExampleLoser::Bidder,
                    Some(_) => ExampleLoser::Challenger,
                    None => ExampleLoser::Nobody,
                };
                assert_eq!(outcome.bidder, Seat(0));
                assert_eq!(count.or(outcome.hand.map(|hand| hand.to_string())).unwrap(), found);
                assert_eq!(lost, loser, "{set}: {example}");
            }
            RuleExplanation::Aftermath(cups, leaver, then) => {
                let cups: Vec<_> = cups.iter().map(|cup| cup.to_vec()).collect();
                assert_eq!(aftermath(&bidding, &cups, leaver), then);
            }
        }
    }

    #[test]
    fn every_example_is_true() {
        for &set in RuleSet::KNOWN {
            let rulings = Ruling::COMMON.iter().chain(set.rulings()).chain(Ruling::OPTIONS);
            let examples: Vec<_> = rulings.flat_map(|ruling| ruling.examples).collect();
            assert!(examples.len() >= 2, "{set} needs examples");
            examples.into_iter().for_each(|example| check(Rules::new(set), example));
        }
    }

    #[test]
    fn every_ruling_on_a_house_rule_has_examples_that_are_true() {
        for &rule in HouseRule::ALL {
            for ruling in rule.rulings() {
                assert!(!ruling.examples.is_empty(), "{}", ruling.text);
                for example in ruling.examples {
                    let ExampleTable::House(set) = example.setting else { panic!("{example}") };
                    check(Rules::new(set).with(rule).unwrap(), example);
                }
            }
        }
    }
}
