//! The rows of the form that hold the house rules.

use liars_dice_rules::{HouseRule, RuleSet, Rules, words};

use crate::{Setting, SettingView, Setup};

/// Each row, with its label and the name of its option.
const ROWS: [(Setting, &str, &str); 5] = [
    (Setting::Exact, "Exact call", "exact"),
    (Setting::Penalty, "Dice lost", "penalty"),
    (Setting::SpecialRounds, "Special rounds", "special_rounds"),
    (Setting::Wild, "Ones are wild", "wild"),
    (Setting::Opener, "Next opener", "opener"),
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
            .chain([Setting::BestOf, Setting::SpectatorChat])
            .collect()
    }
}

fn label_and_option(row: Setting) -> (&'static str, &'static str) {
    let found = ROWS.into_iter().find(|&(setting, ..)| setting == row);
    found.map(|(_, label, option)| (label, option)).unwrap_or_default()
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
        Some(rule) => (rule.value().replace("until-", "until "), words::house_rule(rules, rule)),
        None => (
            "calza, not heads-up".to_owned(),
            "with three or more players, a right exact call wins a die back".to_owned(),
        ),
    };
    SettingView { label, value, about: words::sentence(about) }
}

/// The row that leads to the others.
pub(crate) fn summary(rules: Rules) -> SettingView {
    let any_face = (rules.any_face && rules.set == RuleSet::Pirates).then(|| ANY_FACE.to_owned());
    let each = rules.house_rules().map(|rule| words::house_rule(rules, rule)).chain(any_face);
    let each: Vec<_> = each.map(words::sentence).collect();
    let (value, about) = match each.len() {
        0 => ("none".to_owned(), "Exact calls, larger penalties, who opens, and more.".to_owned()),
        chosen => (words::count(chosen, "rule"), each.join(" ")),
    };
    SettingView { label: "House rules", value, about }
}

pub(crate) const ANY_FACE: &str = "A higher quantity may name any face.";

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
            assert_eq!(serde_json::from_str::<Setup>(&saved).unwrap(), setup);
        }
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
        assert_eq!(setup.terms.version(), 1);
    }
}
