//! House rules: the ways in which a table may depart from its rule set.

use std::fmt;

use liars_dice_language::t;

use crate::{BadRules, RuleSet, Rules};

/// One value of one option, such as `--exact spot-on`. It prints as that flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HouseRule {
    /// There is no `exact` call.
    NoExact,
    /// A right `exact` wins a die back.
    Calza,
    /// A right `exact` costs every other player a die.
    SpotOn,
    /// The loser of a `liar` call gives up one die.
    LoseOne,
    /// The loser of a `liar` call gives up the difference between the bid and the count.
    LoseDifference,
    /// A player who falls to one die opens a special round.
    SpecialRounds,
    /// There are no special rounds.
    NoSpecialRounds,
    /// Ones stay wild whatever is bid.
    AlwaysWild,
    /// Ones stop being wild for the round once someone bids on them.
    WildUntilBid,
    /// The loser of a challenge opens the next round.
    LoserOpens,
    /// The winner of a challenge opens the next round.
    WinnerOpens,
}

use HouseRule::*;

impl HouseRule {
    /// Every house rule. The values of one option stand together.
    pub const ALL: &[Self] = &[
        NoExact,
        Calza,
        SpotOn,
        LoseOne,
        LoseDifference,
        SpecialRounds,
        NoSpecialRounds,
        AlwaysWild,
        WildUntilBid,
        LoserOpens,
        WinnerOpens,
    ];

    /// The name of the option, as JSON and the log spell it.
    pub const fn option(self) -> &'static str {
        match self {
            NoExact | Calza | SpotOn => "exact",
            LoseOne | LoseDifference => "penalty",
            SpecialRounds | NoSpecialRounds => "special_rounds",
            AlwaysWild | WildUntilBid => "wild",
            LoserOpens | WinnerOpens => "opener",
        }
    }

    /// The name of the value.
    pub const fn value(self) -> &'static str {
        match self {
            NoExact | NoSpecialRounds => "off",
            Calza => "calza",
            SpotOn => "spot-on",
            LoseOne => "one",
            LoseDifference => "difference",
            SpecialRounds => "on",
            AlwaysWild => "always",
            WildUntilBid => "until-bid",
            LoserOpens => "loser",
            WinnerOpens => "winner",
        }
    }

    /// The values of the option with this name.
    pub fn values(option: &str) -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().copied().filter(move |rule| rule.option() == option)
    }

    /// The house rule that a person means by `text`, as a value of `option`.
    pub fn parse(option: &str, text: &str) -> Option<Self> {
        let value = text.trim().to_lowercase().replace([' ', '_'], "-");
        Self::values(option).find(|rule| rule.value() == value)
    }

    /// Whether `set` plays this way with no house rule. The calza of `perudo` is not quite
    /// [`Calza`], which two players may call too.
    const fn is_usual_in(self, set: RuleSet) -> bool {
        match self {
            NoExact => !matches!(set, RuleSet::Perudo),
            SpecialRounds => set.has_special_rounds(),
            NoSpecialRounds => !set.has_special_rounds(),
            AlwaysWild => set.has_wild_aces(),
            LoseOne | LoserOpens => true,
            Calza | SpotOn | LoseDifference | WildUntilBid | WinnerOpens => false,
        }
    }

    /// Why this rule makes no sense in `set`, if it makes none.
    fn objection(self, set: RuleSet) -> Option<&'static str> {
        match (self, set) {
            (Calza | SpotOn, RuleSet::CommonHand) => Some(t!("it has no count to call exactly")),
            (LoseDifference, RuleSet::CommonHand) => {
                Some(t!("it is played for hands, not for dice"))
            }
            (SpecialRounds, _) if !set.has_special_rounds() => {
                Some(t!("only pirates and perudo have special rounds"))
            }
            (AlwaysWild | WildUntilBid, _) if !set.has_wild_aces() => {
                Some(t!("nothing in it is wild"))
            }
            _ => None,
        }
    }

    const fn bit(self) -> u16 {
        1 << self as u16
    }
}

impl fmt::Display for HouseRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--{} {}", self.option().replace('_', "-"), self.value())
    }
}

/// A house rule that makes no sense in a rule set. It displays the reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", t!("{rule} does not go with {set}: {reason}", rule, set, reason))]
pub struct UnfitRule {
    rule: HouseRule,
    set: RuleSet,
    reason: &'static str,
}

impl Rules {
    /// The same rules, with `rule` in place of any other value of its option. A rule that says
    /// what the rule set does anyway is no departure from it, and is not kept.
    pub fn with(mut self, rule: HouseRule) -> Result<Self, UnfitRule> {
        if let Some(reason) = rule.objection(self.set) {
            return Err(UnfitRule { rule, set: self.set, reason });
        }
        self = self.without(rule.option());
        if !rule.is_usual_in(self.set) {
            self.house |= rule.bit();
        }
        Ok(self)
    }

    /// The same rules, with the option of this name left to the rule set.
    pub fn without(mut self, option: &str) -> Self {
        HouseRule::values(option).for_each(|rule| self.house &= !rule.bit());
        self
    }

    /// The same options on another rule set, without the house rules that make no sense in it.
    pub fn with_set(self, set: RuleSet) -> Self {
        let bare = Self { set, house: 0, ..self };
        self.house_rules().fold(bare, |rules, rule| rules.with(rule).unwrap_or(rules))
    }

    /// Whether `rule` is in force, as a house rule or as part of the rule set.
    pub fn follows(&self, rule: HouseRule) -> bool {
        let chosen = self.house_rules().find(|chosen| chosen.option() == rule.option());
        chosen.map_or(rule.is_usual_in(self.set), |chosen| chosen == rule)
    }

    /// The house rules by which these rules depart from their rule set.
    pub fn house_rules(&self) -> impl Iterator<Item = HouseRule> + use<> {
        let rules = *self;
        HouseRule::ALL.iter().copied().filter(move |&rule| rules.departs_by(rule))
    }

    /// Whether `rule` is one of [`house_rules`](Self::house_rules).
    pub(crate) const fn departs_by(&self, rule: HouseRule) -> bool {
        self.house & rule.bit() != 0
    }

    /// Refuses house rules that were chosen for another rule set.
    pub(crate) fn check_house_rules(&self) -> Result<(), BadRules> {
        let is_stray = |rule: HouseRule| rule.is_usual_in(self.set) || self.with(rule).is_err();
        if self.house_rules().any(is_stray) { Err(BadRules::House) } else { Ok(()) }
    }
}
