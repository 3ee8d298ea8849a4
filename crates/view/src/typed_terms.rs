//! Changes of terms as they are typed: `dice 3, turn-time 30`. The words are those of the flags.

use std::str::FromStr;

use liars_dice_language::{msg, t, text};
use liars_dice_protocol::{Terms, Text};
use liars_dice_rules::{HouseRule, RuleSet, USUAL_DICE, words};

const USAGE: &str = msg!(
    "name a term and its value, as in /terms dice 3, turn-time 30. The terms are \
    rules, dice, hands, any-face, exact, penalty, special-rounds, wild, opener, turn-time, hints, \
    drinking, witness, with-witness, best-of, spectator-chat, club, wager-on and wager"
);

/// `terms` with each change made, or why one cannot be. A wager takes the rest of the line.
pub(crate) fn apply(mut terms: Terms, mut typed: &str) -> Result<Terms, String> {
    loop {
        let (term, rest) = typed.trim().split_once([' ', '\t', '=']).ok_or(text(USAGE))?;
        let term = term.trim_start_matches('-').to_lowercase().replace('-', "_");
        let (value, more) = rest.split_once(',').filter(|_| term != "wager").unwrap_or((rest, ""));
        change(&mut terms, &term, value.trim())?;
        if more.trim().is_empty() {
            return Ok(terms);
        }
        typed = more;
    }
}

fn change(terms: &mut Terms, term: &str, typed: &str) -> Result<(), String> {
    let (value, rules) = (typed.to_lowercase(), &mut terms.rules);
    let is_none = ["off", "no", "none"].contains(&value.as_str());
    let switch = || match value.as_str() {
        "on" | "yes" => Ok(true),
        _ if is_none => Ok(false),
        _ => Err(t!("that term is either on or off")),
    };
    match term {
        "rules" => {
            let set = RuleSet::from_str(&value).map_err(|why| why.to_string())?;
            let dice = if set == RuleSet::CommonHand { USUAL_DICE } else { rules.dice };
            *rules = rules.with_set(set).with_any_face(false).with_dice(dice);
        }
        "dice" => rules.dice = number(&value)?,
        "hands" if rules.set != RuleSet::CommonHand => {
            return Err(t!("hands is a term of common-hand").into());
        }
        "hands" => rules.hands = number(&value)?,
        "any_face" if rules.set != RuleSet::Pirates => {
            return Err(t!("any-face is a house rule of pirates").into());
        }
        "any_face" => rules.any_face = switch()?,
        "turn_time" => terms.turn_time = if is_none { 0 } else { number(&value)? },
        "hints" => terms.hints = switch()?,
        "drinking" => terms.drinking = switch()?,
        "witness" => terms.witness = switch()?,
        "with_witness" => terms.witness_seat = switch()?,
        "spectator_chat" => terms.spectator_chat = switch()?,
        "best_of" => terms.best_of = if is_none { None } else { Some(number(&value)?) },
        "club" if is_none => terms.club = None,
        "club" => return Err(t!("a club can only be turned off here; open its table anew").into()),
        "wager_on" if ["losers", "last"].contains(&value.as_str()) => {
            terms.wager_on_last = value == "last"
        }
        "wager_on" => return Err(t!("wager-on is either losers or last").into()),
        "wager" if is_none => (terms.wager, terms.wager_on_last) = (None, false),
        "wager" => terms.wager = Some(Text::wager(typed).map_err(|why| why.to_string())?),
        option => {
            let values: Vec<_> = HouseRule::values(option).map(HouseRule::value).collect();
            let advice = if values.is_empty() {
                text(USAGE).into()
            } else {
                t!("choose {values}", values = words::either(values))
            };
            let rule = HouseRule::parse(option, &value).ok_or(advice)?;
            *rules = rules.with(rule).map_err(|why| why.to_string())?;
        }
    }
    Ok(())
}

fn number<T: FromStr>(value: &str) -> Result<T, &'static str> {
    value.parse().map_err(|_| t!("that term takes a small whole number"))
}
