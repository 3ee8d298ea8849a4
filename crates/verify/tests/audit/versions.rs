//! The bytes of versions 2 and 3, against the specification, and what a header must not hold.

use liars_dice_protocol::{BadGenesis, Genesis, Terms, wire};
use liars_dice_rules::{HouseRule, RuleSet, Rules};
use liars_dice_verify::Fault;

use crate::{audit, fault, stage::Stage};

const AFTER_RULES: &[u8] = &[60, 1, 1, 0, 0];

fn house() -> Rules {
    let rules = Rules::new(RuleSet::OnesWild).with(HouseRule::WildUntilBid).unwrap();
    rules.with(HouseRule::Calza).unwrap()
}

/// The bytes of default terms of version 2, with these tags in this order.
fn tagged(set: u8, tags: &[(&str, &str)]) -> Vec<u8> {
    [&[0xf2, set, 5, 0, 3], &*wire::encode(&tags), AFTER_RULES].concat()
}

#[test]
fn terms_have_the_specified_bytes_and_label() {
    let spelled = b"\xf2\x06\x05\x00\x03\x02\x05exact\x05calza\x04wild\x09until-bid";
    let bytes = [spelled, AFTER_RULES].concat();
    assert_eq!(wire::encode(&Terms::new(house())), bytes);
    assert_eq!(wire::decode(&bytes), Ok(Terms::new(house())));
    let new = Genesis::new(Terms::new(house()), Vec::new());
    let old = new.clone().with_tags(house().tags()).unwrap();
    let signed = [&b"\x0cliars-dice/1\x09genesis-2"[..], &bytes, &[0]].concat();
    assert_eq!((old.version(), old.id()), (2, wire::sha256(&signed)));
    let bytes = tagged(6, &[("exact", "calza"), ("version", "3"), ("wild", "until-bid")]);
    let signed = [&b"\x0cliars-dice/1\x09genesis-3"[..], &bytes, &[0]].concat();
    assert_eq!((new.version(), new.id()), (3, wire::sha256(&signed)));
}

#[test]
fn a_house_rule_that_changes_nothing_leaves_a_table_at_version_1() {
    let usual = [HouseRule::NoExact, HouseRule::LoseOne, HouseRule::SpecialRounds];
    let rules = usual.into_iter().try_fold(Rules::default(), Rules::with).unwrap();
    assert_eq!(wire::encode(&Terms::new(rules)), [&[0, 5, 0, 3], AFTER_RULES].concat());
    let json = r#"{"set":"Pirates","dice":5,"any_face":false,"hands":3}"#;
    assert_eq!(serde_json::to_string(&rules).unwrap(), json);
}

#[test]
fn rules_come_back_from_either_kind_of_encoding() {
    for rules in [Rules::default(), Rules::default().with_dice(6), house()] {
        assert_eq!(wire::decode(&wire::encode(&rules)), Ok(rules));
        assert_eq!(serde_json::from_value::<Rules>(serde_json::json!(rules)).unwrap(), rules);
    }
}

#[test]
fn terms_have_no_second_encoding() {
    assert!(wire::decode::<Terms>(&tagged(0, &[("exact", "calza"), ("opener", "winner")])).is_ok());
    for (what, bytes) in [
        ("version 1 as version 2", tagged(0, &[])),
        ("ones-wild as version 1", [&[6, 5, 0, 3], AFTER_RULES].concat()),
        ("six dice as version 1", [&[0, 6, 0, 3], AFTER_RULES].concat()),
        ("a usual value", tagged(6, &[("opener", "loser")])),
        ("tags out of order", tagged(0, &[("opener", "winner"), ("exact", "calza")])),
        ("a repeated tag", tagged(0, &[("exact", "calza"), ("exact", "calza")])),
        ("a rule that does not fit", tagged(1, &[("wild", "until-bid")])),
    ] {
        assert!(wire::decode::<Terms>(&bytes).is_err(), "{what}");
    }
}

#[test]
fn an_unknown_tag_or_value_is_refused_by_name() {
    let log = Stage::new(1, Terms::new(house()), 2).finish().log();
    for (tags, name) in [
        (r#""league":"tuesday","exact":"calza""#, "\"league\""),
        (r#""exact":"double""#, "\"exact\""),
        (r#""\u001b[2J":"""#, "\"??2J\""),
    ] {
        let found = fault(&audit(log.replacen(r#""exact":"calza""#, tags, 1)));
        let Some((1, Fault::Genesis(BadGenesis::Newer(term)))) = found else { panic!("{found:?}") };
        let said = term.to_string();
        assert!(said.contains(name) && said.contains("newer liars-dice"), "{said}");
    }
}
