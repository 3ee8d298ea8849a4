//! `liars-dice referee`

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use anyhow::{Context, anyhow, bail, ensure};
use liars_dice_bots::{Bot, Sight};
use liars_dice_rules::{Bidding, Hand, HouseRule, Move, RuleSet, Rules, Seat, USUAL_DICE};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{exit::Exit, house_flags, lines};

/// Answer questions about positions: one JSON object a line, in and out
#[derive(clap::Args)]
#[command(
    after_help = r#"A question gives rules, dice (by seat), first (the opener) and moves; and may give special,
any_face, starting_dice and the house rules exact, penalty, special_rounds, wild and opener. The
answer is the turn and the legal moves. Add bot and cup for a bot's policy, or end the moves with a
challenge and add cups for the result.

Examples of questions:
  {"rules":"pirates","dice":[5,5,2],"first":0,"moves":["3x5"]}
  {"rules":"classic","dice":[2,1],"first":0,"moves":["2x4","liar"],"cups":[[4,1],[4]]}
  {"rules":"classic","dice":[1,1],"first":0,"moves":["1x4"],"bot":"captain","cup":[2]}"#
)]
pub(crate) struct Args {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with rules, dice, first and moves")]
struct RefereeQuery {
    rules: String,
    dice: Vec<u8>,
    #[serde(default)]
    first: Seat,
    #[serde(default)]
    moves: Vec<String>,
    #[serde(default)]
    special: bool,
    #[serde(default)]
    any_face: bool,
    starting_dice: Option<u8>,
    exact: Option<Value>,
    penalty: Option<Value>,
    special_rounds: Option<Value>,
    wild: Option<Value>,
    opener: Option<Value>,
    cups: Option<Vec<Vec<u8>>>,
    bot: Option<String>,
    cup: Option<Vec<u8>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum RefereeAnswer {
    Turn {
        turn: Seat,
        legal: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        policy: Option<BTreeMap<String, f64>>,
    },
    Showdown {
        count: Option<u8>,
        loser: Option<Seat>,
        /// Only in `common-hand`, where it is null for a cup with no hand.
        #[serde(skip_serializing_if = "Option::is_none")]
        hand: Option<Option<&'static str>>,
        /// Only for a question that names a house rule.
        #[serde(skip_serializing_if = "Option::is_none")]
        losses: Option<Vec<u8>>,
    },
    Refusal {
        error: String,
    },
}

pub(crate) fn run(_: &Args) -> anyhow::Result<Exit> {
    let mut out = io::stdout().lock();
    for line in lines::read(io::stdin().lock()) {
        let answer = line?.map_err(Into::into).and_then(|line| answer(&line));
        let answer =
            answer.unwrap_or_else(|why| RefereeAnswer::Refusal { error: format!("{why:#}") });
        writeln!(out, "{}", serde_json::to_string(&answer)?)?;
        out.flush()?;
    }
    Ok(Exit::Done)
}

fn answer(line: &str) -> anyhow::Result<RefereeAnswer> {
    let question: RefereeQuery = serde_json::from_str(line)
        .context("that is not a question (see `liars-dice referee --help`)")?;
    let house_rules = question.house_rules()?;
    let opening = question.opening(&house_rules)?;
    let (mut bidding, mut moves) = (opening, Vec::new());
    for text in &question.moves {
        let which = format!("move {}, {text:?}", moves.len() + 1);
        let mv: Move = text.parse().with_context(|| which.clone())?;
        bidding = bidding.play(mv).map_err(|why| match bidding.challenge() {
            Some(_) => anyhow!("{which}: {why}"),
            None => anyhow!("{which}: {why}. {}", bidding.advice()),
        })?;
        moves.push(mv);
    }

    let policy = match (&question.bot, &question.cup) {
        (Some(level), Some(cup)) => {
            let policy = Bot::new(level.parse()?).policy(&Sight::new(opening, &moves, cup)?);
            Some(policy.into_iter().map(|(mv, share)| (mv.to_string(), share)).collect())
        }
        (Some(_), None) => {
            bail!("a bot needs `cup`: the dice of seat {}, whose turn it is", bidding.turn())
        }
        (None, _) => None,
    };
    if bidding.challenge().is_none() {
        let legal = bidding.legal().iter().map(Move::to_string).collect();
        return Ok(RefereeAnswer::Turn { turn: bidding.turn(), legal, policy });
    }
    let cups = question.cups.context("the bidding is over: add `cups`, by seat, for the result")?;
    let outcome = bidding.settle(&cups)?;
    let hand = outcome.count.is_none().then(|| outcome.hand.map(Hand::name));
    let losses = (!house_rules.is_empty()).then(|| outcome.losses(&bidding));
    Ok(RefereeAnswer::Showdown { count: outcome.count, loser: outcome.loser, hand, losses })
}

impl RefereeQuery {
    fn house_rules(&self) -> anyhow::Result<Vec<HouseRule>> {
        let read = |option, value: &Value| {
            let text = match value {
                Value::Bool(true) => "on",
                Value::Bool(false) => "off",
                other => other.as_str().unwrap_or_default(),
            };
            house_flags::read(option, text).map_err(|why| anyhow!("`{option}` is {value}: {why}"))
        };
        let fields = [
            ("exact", &self.exact),
            ("penalty", &self.penalty),
            ("special_rounds", &self.special_rounds),
            ("wild", &self.wild),
            ("opener", &self.opener),
        ];
        fields
            .into_iter()
            .filter_map(|(option, value)| Some(read(option, value.as_ref()?)))
            .collect()
    }

    fn opening(&self, house_rules: &[HouseRule]) -> anyhow::Result<Bidding> {
        let set: RuleSet = self.rules.parse()?;
        let rules = Rules::new(set)
            .with_any_face(self.any_face)
            .with_dice(self.starting_dice.unwrap_or(USUAL_DICE));
        let rules = house_rules.iter().copied().try_fold(rules, Rules::with)?;
        rules.check(self.dice.len())?;
        ensure!(
            self.dice.iter().all(|&held| held <= rules.dice),
            "a cup holds 1 to {} dice: no seat can hold more than starting_dice",
            rules.dice
        );
        let opening = Bidding::new(rules, &self.dice, self.first, self.special)?;
        ensure!(
            !self.any_face || set.has_wild_aces(),
            "any_face is a house rule of pirates, not of {set}"
        );
        ensure!(
            !self.special || opening.players() >= 3,
            "a special round needs three or more players"
        );
        Ok(opening)
    }
}
