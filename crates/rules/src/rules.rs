//! The rule sets and their options.

use std::{fmt, str::FromStr};

use liars_dice_language::t;
use serde::{Deserialize, Serialize};

use crate::{HouseRule, MAX_HOUSE_DICE, MAX_SEATS, USUAL_DICE};

/// One of the ways to play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RuleSet {
    /// Wild aces, and a one-die round.
    #[default]
    Pirates,
    /// Nothing is wild.
    Classic,
    /// A bid speaks of the bidder's own cup.
    DeadMansChest,
    /// A raise lifts both quantity and face.
    Alternate,
    /// Two players call poker hands.
    CommonHand,
    /// Wild aces, palifico and calza.
    Perudo,
    /// Wild ones on a plain ladder.
    OnesWild,
}

impl RuleSet {
    /// The rule sets of version 1, in the order of their numbers.
    pub(crate) const VERSION_1: [Self; 6] = *Self::KNOWN.first_chunk().unwrap();

    /// The rule sets of version 1.
    #[deprecated(note = "this lacks `ones-wild`: use `RuleSet::KNOWN`")]
    pub const ALL: [Self; 6] = Self::VERSION_1;

    /// Every rule set, the default first.
    pub const KNOWN: &[Self] = &[
        Self::Pirates,
        Self::Classic,
        Self::DeadMansChest,
        Self::Alternate,
        Self::CommonHand,
        Self::Perudo,
        Self::OnesWild,
    ];

    /// The name that `--rules` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Pirates => "pirates",
            Self::Classic => "classic",
            Self::DeadMansChest => "dead-mans-chest",
            Self::Alternate => "alternate",
            Self::CommonHand => "common-hand",
            Self::Perudo => "perudo",
            Self::OnesWild => "ones-wild",
        }
    }

    /// The rule set in one line.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Pirates => t!("aces are wild; raise the quantity, the face, or both"),
            Self::Classic => t!("nothing is wild; bid more of the same face, or any higher face"),
            Self::DeadMansChest => t!("nothing is wild; a bid speaks of the bidder's own cup"),
            Self::Alternate => t!("a quick party game; a raise lifts both quantity and face"),
            Self::CommonHand => t!("two players call poker hands in their own cups"),
            Self::Perudo => t!("aces are wild; with palifico rounds and exact calls"),
            Self::OnesWild => t!("ones are wild, and the lowest face; nothing is halved"),
        }
    }

    /// The most players that can play it.
    pub const fn max_seats(self) -> usize {
        match self {
            Self::CommonHand => 2,
            _ => MAX_SEATS,
        }
    }

    /// Whether aces are wild in an ordinary round.
    pub const fn has_wild_aces(self) -> bool {
        matches!(self, Self::Pirates | Self::Perudo | Self::OnesWild)
    }

    /// Whether a player who falls to one die opens a one-die or palifico round.
    pub const fn has_special_rounds(self) -> bool {
        matches!(self, Self::Pirates | Self::Perudo)
    }
}

impl fmt::Display for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for RuleSet {
    type Err = BadRules;

    fn from_str(text: &str) -> Result<Self, BadRules> {
        let name = text.trim().to_lowercase().replace([' ', '_'], "-").replace('\'', "");
        Self::KNOWN.iter().copied().find(|set| set.name() == name).ok_or(BadRules::Name)
    }
}

/// A rule set with its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// The rule set. [`with_set`](Self::with_set) changes it and keeps the house rules sound.
    pub set: RuleSet,
    /// The dice that each player starts with.
    pub dice: u8,
    /// The `pirates` house rule: a higher quantity may name any face.
    pub any_face: bool,
    /// The hands that win a game of `common-hand`.
    pub hands: u8,
    /// A bit for each house rule that departs from the rule set.
    pub(crate) house: u16,
}

/// Rules, or a position, that cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadRules {
    /// No rule set has that name.
    #[error(
        "{}", t!("no such rule set: choose pirates, classic, dead-mans-chest, alternate, common-hand, \
         perudo or ones-wild"))]
    Name,
    /// Too few or too many dice.
    #[error("{}", t!("a cup holds 1 to {max_house_dice} dice", max_house_dice = MAX_HOUSE_DICE))]
    Dice,
    /// Too few or too many players.
    #[error("{}", t!("a table seats 2 to {max_seats} players", max_seats = MAX_SEATS))]
    Seats,
    /// `common-hand` with other than two cups of five dice.
    #[error("{}", t!("common-hand is for exactly two players with five dice each"))]
    CommonHand,
    /// A game of no hands.
    #[error("{}", t!("it takes at least one hand to win"))]
    Hands,
    /// The opener is not in the game.
    #[error("{}", t!("the opener must be a seat that holds dice"))]
    Opener,
    /// A special round where the rules have none.
    #[error("{}", t!("only pirates and perudo have special rounds, and only while those are on"))]
    Special,
    /// A house rule that makes no sense in the rule set.
    #[error("{}", t!("one of the house rules does not go with the rule set"))]
    House,
}

impl Rules {
    /// The rule set with its default options: five dice, three hands.
    pub const fn new(set: RuleSet) -> Self {
        Self { set, dice: USUAL_DICE, any_face: false, hands: 3, house: 0 }
    }

    /// The same rules, starting with `dice` dice each.
    pub const fn with_dice(self, dice: u8) -> Self {
        Self { dice, ..self }
    }

    /// The same rules, with or without the any-face house rule.
    pub const fn with_any_face(self, any_face: bool) -> Self {
        Self { any_face, ..self }
    }

    /// The same rules, won by the first to `hands` hands.
    pub const fn with_hands(self, hands: u8) -> Self {
        Self { hands, ..self }
    }

    /// Checks that `seats` players can play by these rules.
    pub fn check(&self, seats: usize) -> Result<(), BadRules> {
        if !(1..=MAX_HOUSE_DICE).contains(&self.dice) {
            Err(BadRules::Dice)
        } else if !(2..=MAX_SEATS).contains(&seats) {
            Err(BadRules::Seats)
        } else if self.set == RuleSet::CommonHand && (seats, self.dice) != (2, USUAL_DICE) {
            Err(BadRules::CommonHand)
        } else if self.hands == 0 {
            Err(BadRules::Hands)
        } else {
            self.check_house_rules()
        }
    }

    /// The most dice that a cup can hold under these rules.
    pub fn cup_size(&self) -> u8 {
        self.dice.max(USUAL_DICE)
    }

    /// Whether a player who falls to one die opens a special round.
    pub const fn has_special_rounds(&self) -> bool {
        self.set.has_special_rounds() && !self.departs_by(HouseRule::NoSpecialRounds)
    }

    /// Whether some rounds allow `exact`.
    pub const fn has_exact(&self) -> bool {
        self.has_exact_by_name()
            || (matches!(self.set, RuleSet::Perudo) && !self.departs_by(HouseRule::NoExact))
    }

    /// Whether a house rule asks for `exact`, which allows it between two players too.
    pub(crate) const fn has_exact_by_name(&self) -> bool {
        self.departs_by(HouseRule::Calza) || self.departs_by(HouseRule::SpotOn)
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::new(RuleSet::default())
    }
}
