//! The rows of the form that hold the house rules.

use liars_dice_language::{msg, t, tn};
use liars_dice_rules::{HouseRule, RuleSet, Rules, words};

use crate::{Setting, SettingView, Setup};

/// Each row, with its label and the name of its option.
const ROWS: [(Setting, &str, &str); 5] = [
    (Setting::Exact, msg!("Exact call"), "exact"),
    (Setting::Penalty, msg!("Dice lost"), "penalty"),
    (Setting::SpecialRounds, msg!("Special rounds"), "special_rounds"),
    (Setting::Wild, msg!("Ones are wild"), "wild"),
    (Setting::Opener, msg!("Next opener"), "opener"),
];

impl Setup {
    /// The rows for the house rules that the rule set can take, and for the evening. They belong one step away from
    /// the form, behind a row for [`Setting::HouseRules`].
    pub fn house_settings(&self) -> Vec<Setting> {
        let rules = self.terms.rules;
        let rows = ROWS.into_iter().filter(|&(row, ..)| choices(rules, row).len() > 1);
        let any_face = (rules.set == RuleSet::Pirates).then_some(Setting::AnyFace);
        rows.map(|(row, ..)| row)
            .chain(any_face)
            .chain([Setting::BestOf, Setting::SpectatorChat, Setting::WagerOn])
            .collect()
    }
}

fn label_and_option(row: Setting) -> (&'static str, &'static str) {
    let found = ROWS.into_iter().find(|&(setting, ..)| setting == row);
    found.map(|(_, label, option)| (liars_dice_language::text(label), option)).unwrap_or_default()
}

/// What `row` can make of these rules, the rule set's own way first.
pub(crate) fn choices(rules: Rules, row: Setting) -> Vec<Rules> {
    let (_, option) = label_and_option(row);
    let usual = rules.without(option);
    let others = HouseRule::values(option).filter_map(|rule| usual.with(rule).ok());
    std::iter::once(usual).chain(others.filter(|&other| other != usual)).collect()
}

pub(crate) fn describe(rules: Rules, row: Setting) -> SettingView {
    let (label, option) = label_and_option(row);
    let (value, about) = match HouseRule::values(option).find(|&rule| rules.follows(rule)) {
        Some(rule) => (value(rule), words::house_rule(rules, rule)),
        None => (
            t!("calza, not heads-up"),
            t!("with three or more players, a right exact call wins a die back"),
        ),
    };
    SettingView { label, value: value.to_owned(), about: words::sentence(about) }
}

fn value(rule: HouseRule) -> &'static str {
    match rule {
        HouseRule::NoExact | HouseRule::NoSpecialRounds => t!("house rule" | "off"),
        HouseRule::SpecialRounds => t!("house rule" | "on"),
        HouseRule::Calza => t!("house rule" | "calza"),
        HouseRule::SpotOn => t!("house rule" | "spot-on"),
        HouseRule::LoseOne => t!("house rule" | "one"),
        HouseRule::LoseDifference => t!("house rule" | "difference"),
        HouseRule::AlwaysWild => t!("house rule" | "always"),
        HouseRule::WildUntilBid => t!("house rule" | "until bid"),
        HouseRule::LoserOpens => t!("house rule" | "loser"),
        HouseRule::WinnerOpens => t!("house rule" | "winner"),
        other => other.value(),
    }
}

/// The row that leads to the others.
pub(crate) fn summary(rules: Rules) -> SettingView {
    let any_face = (rules.any_face && rules.set == RuleSet::Pirates)
        .then(|| t!("A higher quantity may name any face."));
    let each = rules.house_rules().map(|rule| words::house_rule(rules, rule)).chain(any_face);
    let each: Vec<_> = each.map(words::sentence).collect();
    let (value, about) = match each.len() {
        0 => (
            t!("none").to_owned(),
            t!("Exact calls, larger penalties, who opens, and more.").to_owned(),
        ),
        chosen => (tn!(chosen, "{n} rule", "{n} rules"), each.join(" ")),
    };
    SettingView { label: t!("House rules"), value, about }
}

#[cfg(test)]
mod tests {
    use liars_dice_protocol::{Terms, Text};

    use super::*;

    fn setup() -> Setup {
        Setup::new(Text::name("Ann").unwrap(), Terms::new(Rules::default()))
    }

    #[test]
    fn every_step_through_the_rows_gives_terms_that_can_be_played_and_saved() {
        let mut setup = setup();
        for turn in 0..60 {
            let rows = setup.house_settings();
            rows.iter().skip(turn % 3).for_each(|&row| setup.step(row, turn % 4 > 0));
            setup.step(Setting::Dice, true);
            setup.step(Setting::Rules, true);
            assert_eq!(setup.settled(true).terms.rules.check(2), Ok(()));
            let saved = serde_json::to_string(&setup).unwrap();
            assert_eq!(serde_json::from_str::<Setup>(&saved).unwrap().terms, setup.terms);
        }
    }

    #[test]
    fn house_rules_outlast_a_step_through_every_rule_set() {
        let mut setup = setup();
        for row in [Setting::Penalty, Setting::Wild, Setting::AnyFace] {
            setup.step(row, true);
        }
        let chosen = setup.terms.rules;
        assert_eq!(chosen.house_rules().count(), 2);
        RuleSet::KNOWN.iter().for_each(|_| setup.step(Setting::Rules, true));
        assert_eq!(setup.terms.rules, chosen);
    }

    #[test]
    fn perudo_has_four_ways_to_treat_exact() {
        let mut setup = setup();
        setup.terms.rules.set = RuleSet::Perudo;
        let values = [(); 4].map(|()| {
            setup.step(Setting::Exact, true);
            setup.describe(Setting::Exact).value
        });
        assert_eq!(values, ["off", "calza", "spot-on", "calza, not heads-up"]);
        assert_eq!(setup.terms.rules.house_rules().count(), 0);
    }
}
