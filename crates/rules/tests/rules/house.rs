//! Which house rules go together, and with what.

use liars_dice_rules::{BadRules, Bidding, HouseRule::*, Illegal, Move, RuleSet::*, Rules, Seat};

#[test]
fn a_rule_that_makes_no_sense_is_refused_with_the_reason() {
    for (set, rule, reason) in [
        (CommonHand, Calza, "--exact calza does not go with common-hand: it has no count"),
        (CommonHand, SpotOn, "no count"),
        (CommonHand, LoseDifference, "played for hands"),
        (OnesWild, SpecialRounds, "--special-rounds on does not go with ones-wild: only pirates"),
        (Classic, WildUntilBid, "nothing in it is wild"),
        (Alternate, AlwaysWild, "nothing in it is wild"),
    ] {
        let said = Rules::new(set).with(rule).unwrap_err().to_string();
        assert!(said.contains(reason), "{said}");
    }
}

#[test]
fn the_last_value_of_an_option_stands_and_the_usual_one_leaves_no_trace() {
    let spot_on = Rules::new(Pirates).with(Calza).unwrap().with(SpotOn).unwrap();
    assert_eq!(Vec::from_iter(spot_on.house_rules()), [SpotOn]);
    assert_eq!(spot_on.with(NoExact), Ok(Rules::new(Pirates)));
}

#[test]
fn house_rules_follow_a_change_of_rule_set_only_where_they_fit() {
    let mut rules = Rules::new(Pirates).with(WildUntilBid).unwrap().with(WinnerOpens).unwrap();
    assert_eq!(Ok(rules.with_set(Classic)), Rules::new(Classic).with(WinnerOpens));
    rules.set = Classic;
    assert_eq!(rules.check(2), Err(BadRules::House));
}

#[test]
fn exact_by_name_is_allowed_heads_up_but_in_no_special_round() {
    let exact = |rules, dice: &[u8], special| {
        crate::after(Bidding::new(rules, dice, Seat(0), special).unwrap(), "1x2").check(Move::Exact)
    };
    assert_eq!(exact(Rules::new(Perudo), &[2, 2], false), Err(Illegal::NoExact));
    for (set, rule) in [(Perudo, Calza), (Pirates, SpotOn)] {
        let rules = Rules::new(set).with(rule).unwrap();
        assert_eq!(exact(rules, &[2, 2], false), Ok(()));
        assert_eq!(exact(rules, &[1, 2, 2], true), Err(Illegal::ExactInSpecialRound));
    }
}
