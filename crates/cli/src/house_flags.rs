//! The flags of the house rules.

use clap::Args;
use liars_dice_language::{msg, t};
use liars_dice_rules::{HouseRule, Rules, UnfitRule, words};

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = msg!("House rules"), about = None, long_about = None)]
pub(crate) struct HouseFlags {
    /// A right exact call wins a die back (calza), or costs everyone else one (spot-on)
    #[arg(long, value_name = "off|calza|spot-on", value_parser = |text: &str| read("exact", text))]
    exact: Option<HouseRule>,
    /// The dice that a lost liar call costs [default: one]
    #[arg(long, value_name = "one|difference", value_parser = |text: &str| read("penalty", text))]
    penalty: Option<HouseRule>,
    /// One-die and palifico rounds, in pirates and perudo [default: on]
    #[arg(long, value_name = "on|off", value_parser = |text: &str| read("special_rounds", text))]
    special_rounds: Option<HouseRule>,
    /// Whether ones stay wild once someone bids on them [default: always]
    #[arg(long, value_name = "always|until-bid", value_parser = |text: &str| read("wild", text))]
    wild: Option<HouseRule>,
    /// Who opens the next round [default: loser]
    #[arg(long, value_name = "loser|winner", value_parser = |text: &str| read("opener", text))]
    opener: Option<HouseRule>,
}

impl HouseFlags {
    /// The house rules that were asked for.
    pub fn given(&self) -> Vec<HouseRule> {
        let all = [self.exact, self.penalty, self.special_rounds, self.wild, self.opener];
        all.into_iter().flatten().collect()
    }

    pub fn apply(&self, rules: Rules) -> Result<Rules, UnfitRule> {
        self.given().into_iter().try_fold(rules, Rules::with)
    }
}

/// Reads a value of `option`, or says which there are.
pub(crate) fn read(option: &str, text: &str) -> Result<HouseRule, String> {
    HouseRule::parse(option, text).ok_or_else(|| {
        let values: Vec<_> = HouseRule::values(option).map(HouseRule::value).collect();
        t!("choose {values}", values = words::either(values))
    })
}
