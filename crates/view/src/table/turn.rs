//! What stands beside one's cup: the moves on offer with their odds, or news while waiting.

use std::time::Duration;

use liars_dice_bots::odds;
use liars_dice_language::{t, tp};
use liars_dice_protocol::{RoundSoFar, Time};
use liars_dice_rules::{Bid, Bidding, Move, Seat, words};

use super::TableView;
use crate::{Mood, Offer, Phrase};

/// With this little left, the clock turns red and gains a mark.
const HURRY: Duration = Duration::from_secs(10);

/// A move that the player could make now.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveOffer {
    /// [`Offer::Bid`], [`Offer::Liar`] or [`Offer::Exact`].
    pub offer: Offer,
    /// The move.
    pub mv: Move,
    /// "four fives", "call liar".
    pub words: String,
    /// The chance that it would be right, if odds may be shown.
    pub chance: Option<f64>,
    /// For a challenge, what to ask before making it: "Call liar?", and then the details.
    pub question: Vec<String>,
}

/// What stands in the picker's place while the player is not asked for a move.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Aside {
    /// "Reveal", "Waiting" or "Watching".
    pub title: &'static str,
    /// What to count, or who moves next.
    pub lines: Vec<Phrase>,
    /// The chance that the standing bid is true, with its label.
    pub odds: Option<(String, f64)>,
    /// The wager, as a reminder.
    pub wager: Option<String>,
}

type Odds = fn(&Bidding, Seat, &[u8], Seat, Move) -> f64;

impl TableView {
    /// What the percentage beside a move means.
    pub fn odds_legend() -> &'static str {
        t!("29 columns" | "% = chance you are right")
    }

    /// The moves to offer: `raise`, which is usually the picker's, and then each legal challenge.
    pub fn moves(&self, raise: Option<Move>) -> Vec<MoveOffer> {
        let Some(bidding) = self.picker().map(super::Picker::bidding) else { return Vec::new() };
        let challenges = [(Offer::Liar, Move::Liar), (Offer::Exact, Move::Exact)];
        let all = raise.map(|mv| (Offer::Bid, mv)).into_iter().chain(challenges);
        let describe = |(offer, mv): (Offer, Move)| {
            let chance = self.chance(mv);
            let (words, question) = match bidding.standing().filter(|_| mv.is_challenge()) {
                Some((_, bid)) => {
                    let odds = chance.map(|p| {
                        t!("23 columns" | "{chance} that you are right", chance = words::percent(p))
                    });
                    let (words, question) = match mv {
                        Move::Exact => (t!("call exact"), t!("Call exact?")),
                        _ => (t!("call liar"), t!("Call liar?")),
                    };
                    let question = [question.to_owned(), t!("on {bid}", bid = self.spoken(bid))];
                    (words.to_owned(), question.into_iter().chain(odds).collect())
                }
                None => (self.spoken(mv), Vec::new()),
            };
            MoveOffer { offer, mv, words, chance, question }
        };
        all.filter(|&(_, mv)| bidding.check(mv).is_ok()).map(describe).collect()
    }

    /// The player's own clock, while they are asked for a move.
    pub fn turn_clock(&self, now: Time) -> Phrase {
        match self.bidding_time_left(now).filter(|_| self.picker().is_some()) {
            Some(left) if left <= HURRY => Mood::Bad.say(format!("! {}", words::seconds(left))),
            Some(left) => Mood::Notable.say(words::seconds(left)),
            None => Phrase::default(),
        }
    }

    /// What to show while the player is not asked for a move.
    pub fn aside(&self, now: Time) -> Aside {
        let title = match self.me {
            _ if self.reveal.is_some() => t!("Reveal"),
            Some(me) if self.in_play() && self.speech.is_you(me) => t!("Waiting"),
            _ if self.witnessing => t!("Witnessing"),
            _ => t!("Watching"),
        };
        let wager = self.terms().describe_wager().filter(|_| self.reveal.is_none());
        let mut aside = Aside { title, wager, ..Aside::default() };
        if let Some(reveal) = &self.reveal {
            let (rules, bidding) = (self.rules(), &reveal.round.bidding);
            aside.lines.push(
                Mood::Plain.say(match reveal.outcome.bid {
                    _ if bidding.own_cup_only() => t!("Only the bidder's cup counts.").to_owned(),
                    Move::Bid(bid) if bidding.aces_wild() && bid.face != 1 => {
                        let face = bid.face;
                        words::by_aces(
                            rules,
                            [
                                t!("Count the {face}s and the skulls.", face),
                                t!("Count the {face}s and the ones.", face),
                                t!("Count the {face}s and the aces.", face),
                            ],
                        )
                    }
                    Move::Bid(Bid { face: 1, .. }) => words::by_aces(
                        rules,
                        [t!("Only skulls count."), t!("Only ones count."), t!("Only aces count.")],
                    )
                    .to_owned(),
                    _ => t!("Nothing is wild.").to_owned(),
                }),
            );
            if self.picker.is_some() && reveal.is_decided(now) {
                aside.lines.push(Mood::Notable.say(t!("Your turn is next.")));
            }
        } else if let Some((round, turn)) = self.round.as_ref().zip(self.bidder()) {
            if self.is_witness() {
                aside.lines.push(Mood::Notable.say(t!("You are the witness. Please stay.")));
            }
            let next =
                tp!(self.speech.name(round.bidding.after(turn)), "You are next.", "Then {name}.");
            let now = tp!(self.speech.name(turn), "You to move.", "{name} to move.");
            aside.lines.push(match self.is_on_the_side() {
                true => self.side_call_prompt(),
                false => Mood::Plain.say(format!("{now} {next}")),
            });
            let label = match round.cup.is_empty() {
                true => t!("Blind odds that it is true:"),
                false => t!("Your odds that it is true:"),
            };
            aside.odds = round
                .bidding
                .standing()
                .filter(|_| self.shows_odds())
                .map(|(by, bid)| (label.to_owned(), self.odds(round, odds::chance, by, bid)));
        }
        aside
    }

    /// The chance of a bid of one's own, or else of the standing bid, in a sentence.
    pub(crate) fn odds_sentence(&self, bid: Option<Move>) -> String {
        let Some(round) = &self.round else { return t!("The dice are not dealt yet.").to_owned() };
        match bid.map(|bid| (self.me.unwrap_or_default(), bid)).or(round.bidding.standing()) {
            _ if !self.terms().hints => t!("This table's terms allow no odds.").to_owned(),
            _ if self.cup_hidden => t!("The odds are hidden with your cup.").to_owned(),
            Some((bidder, bid)) if !bid.is_challenge() => {
                let chance = words::percent(self.odds(round, odds::chance, bidder, bid));
                t!(
                    "From your dice alone, {bid} is {chance} likely.",
                    bid = words::written(bid),
                    chance
                )
            }
            _ => t!("Name a bid, as in /odds 3x5.").to_owned(),
        }
    }

    /// Odds would give away a hidden cup, so they hide with it.
    pub(crate) fn shows_odds(&self) -> bool {
        self.terms().hints && self.wants_odds && !self.cup_hidden
    }

    /// The chance that one's own `mv` would be right.
    fn chance(&self, mv: Move) -> Option<f64> {
        let (round, me) = (self.round.as_ref().filter(|_| self.shows_odds())?, self.me?);
        Some(match (mv, round.bidding.standing()) {
            (Move::Liar, Some((bidder, bid))) => 1.0 - self.odds(round, odds::chance, bidder, bid),
            (Move::Exact, Some((bidder, bid))) => self.odds(round, odds::chance_exact, bidder, bid),
            _ => self.odds(round, odds::chance, me, mv),
        })
    }

    fn odds(&self, round: &RoundSoFar, of: Odds, bidder: Seat, bid: Move) -> f64 {
        of(&round.bidding, self.me.unwrap_or_default(), &round.cup, bidder, bid)
    }
}
