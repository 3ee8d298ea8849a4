//! What is unusual about a table, for a guest who has not asked for all of its terms.

use liars_dice_language::{t, tn};
use liars_dice_protocol::Terms;
use liars_dice_rules::{RuleSet, Rules, words};

/// One line for whatever differs from the usual terms, and one more for a wager.
pub(crate) fn lines(terms: &Terms) -> Vec<String> {
    let (rules, usual) = (terms.rules, Terms::new(Rules::default()));
    let house_rules = rules.house_rules().count() + usize::from(rules.any_face);
    let clock = match terms.clock() {
        Some(time) => t!("{time} a turn", time = words::seconds(time)),
        None => t!("no clock").to_owned(),
    };
    let games = terms.best_of.unwrap_or_default();
    let points = [
        (rules.set != usual.rules.set, t!("{set} rules", set = rules.set.name())),
        (rules.dice != usual.rules.dice, tn!(rules.dice, "{n} die each", "{n} dice each")),
        (rules.set == RuleSet::CommonHand, tn!(rules.hands, "{n} hand wins", "{n} hands win")),
        (house_rules > 0, tn!(house_rules, "{n} house rule", "{n} house rules")),
        (terms.turn_time != usual.turn_time, clock),
        (!terms.hints, t!("no odds").to_owned()),
        (terms.witness_seat, t!("a witness").to_owned()),
        (!terms.witness && !terms.witness_seat, t!("no witness").to_owned()),
        (!terms.spectator_chat, t!("silent spectators").to_owned()),
        (terms.drinking, t!("a drinking game").to_owned()),
        (games > 0, t!("best of {games}", games)),
    ];
    let points: Vec<_> = points.into_iter().filter_map(|(holds, it)| holds.then_some(it)).collect();
    let first = match points[..] {
        [] => t!("The usual game: five dice each, and a minute a turn.").to_owned(),
        _ => words::sentence(points.join(", ")),
    };
    [first].into_iter().chain(terms.describe_wager()).collect()
}
