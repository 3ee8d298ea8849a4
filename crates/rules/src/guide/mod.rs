//! The rules in words. Examples are data, so that the tests play the very ones that are printed.

mod text;

use std::fmt;

use crate::RuleSet;

/// One rule, in a sentence or three, with its examples.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ruling {
    /// The rule.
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

/// A position and what follows from it. It prints as a sentence.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    setting: ExampleTable,
    /// The moves so far, from seat 0.
    after: &'static [&'static str],
    shows: Lesson,
}

/// The table that an example is played at.
#[derive(Clone, Copy, Debug)]
enum ExampleTable {
    /// Full cups, and as many players as it takes.
    Ordinary,
    AnyFace,
    /// A special round, in which the player to move holds this many dice.
    Special(u8),
}

#[derive(Clone, Copy, Debug)]
enum Lesson {
    /// Moves that are legal, and moves that are not.
    Moves(&'static [&'static str], &'static [&'static str]),
    /// The cups, from the bidder's; the count or the hand; and who loses.
    Showdown(&'static [&'static [u8]], &'static str, ExampleLoser),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum ExampleLoser {
    Bidder,
    Challenger,
    Nobody,
}

impl fmt::Display for Example {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.after {
            [] => f.write_str("To open")?,
            after => write!(f, "After {}", after.join(", "))?,
        }
        match self.setting {
            ExampleTable::Special(1) if !self.after.is_empty() => f.write_str(", with one die")?,
            ExampleTable::Special(dice @ 2..) => write!(f, ", with {dice} dice")?,
            _ => {}
        }
        match self.shows {
            Lesson::Moves(legal, illegal) => {
                write!(f, ": {} {} legal; ", list(legal), verb(legal))?;
                write!(f, "{} {} not.", list(illegal), verb(illegal))
            }
            Lesson::Showdown(cups, found, loser) => {
                let cups: Vec<_> =
                    cups.iter().map(|cup| format!("{cup:?}").replace(", ", ",")).collect();
                let cups: Vec<_> = cups.iter().map(String::as_str).collect();
                let loser = match loser {
                    ExampleLoser::Bidder => "the bidder",
                    ExampleLoser::Challenger => "the challenger",
                    ExampleLoser::Nobody => "nobody",
                };
                let what = if found.parse::<u8>().is_ok() { "count" } else { "hand" };
                write!(f, ": the bidder shows {}, against {}. ", cups[0], list(&cups[1..]))?;
                write!(f, "The {what} is {found}, so {loser} loses.")
            }
        }
    }
}

fn list(items: &[&str]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

fn verb(items: &[&str]) -> &'static str {
    if items.len() == 1 { "is" } else { "are" }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Bidding, Rules};

    fn check(set: RuleSet, example: &Example) {
        let rules = Rules::new(set).with_any_face(matches!(example.setting, ExampleTable::AnyFace));
        let dice = match (example.shows, example.setting) {
            (Lesson::Showdown(cups, ..), _) => cups.iter().map(|cup| cup.len() as u8).collect(),
            (_, ExampleTable::Special(held)) => vec![1, held, 5],
            _ => vec![5; set.max_seats().min(3)],
        };
        let special = matches!(example.setting, ExampleTable::Special(_));
        let opening = Bidding::new(rules, &dice, 0, special).unwrap();
        let bidding =
            example.after.iter().fold(opening, |at, mv| at.play(mv.parse().unwrap()).unwrap());
        match example.shows {
            Lesson::Moves(legal, illegal) => {
                let allowed = |mv: &&str| bidding.check(mv.parse().unwrap()).is_ok();
                assert!(
                    legal.iter().all(allowed) && !illegal.iter().any(allowed),
                    "{set}: {example}"
                );
            }
            Lesson::Showdown(cups, found, loser) => {
                let cups: Vec<_> = cups.iter().map(|cup| cup.to_vec()).collect();
                let outcome = bidding.settle(&cups).unwrap();
                let count = outcome.count.map(|count| count.to_string());
                let lost = match outcome.loser {
                    Some(0) => ExampleLoser::Bidder,
                    Some(_) => ExampleLoser::Challenger,
                    None => ExampleLoser::Nobody,
                };
                assert_eq!(outcome.bidder, 0);
                assert_eq!(count.or(outcome.hand.map(|hand| hand.to_string())).unwrap(), found);
                assert_eq!(lost, loser, "{set}: {example}");
            }
        }
    }

    #[test]
    fn every_example_is_true() {
        for &set in RuleSet::KNOWN {
            let rulings = Ruling::COMMON.iter().chain(set.rulings()).chain(Ruling::OPTIONS);
            let examples: Vec<_> = rulings.flat_map(|ruling| ruling.examples).collect();
            assert!(examples.len() >= 2, "{set} needs examples");
            examples.into_iter().for_each(|example| check(set, example));
        }
    }
}
