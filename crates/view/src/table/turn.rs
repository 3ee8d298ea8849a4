//! What stands beside one's cup: the moves on offer with their odds, or news while waiting.

use std::time::Duration;

use liars_dice_bots::odds;
use liars_dice_protocol::Time;
use liars_dice_rules::{Bid, Bidding, Move, Seat, words};

use super::TableView;
use crate::{Mood, Offer, Phrase, RoundSoFar};

/// With this little left, the clock turns red and gains a mark.
const HURRY: Duration = Duration::from_secs(10);

/// A move that the player could make now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
#[non_exhaustive]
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
    pub const ODDS_LEGEND: &str = "% = chance you are right";

    /// The moves to offer: `raise`, which is usually the picker's, and then each legal challenge.
    pub fn moves(&self, raise: Option<Move>) -> Vec<MoveOffer> {
        let Some(bidding) = self.picker().map(super::Picker::bidding) else { return Vec::new() };
        let challenges = [(Offer::Liar, Move::Liar), (Offer::Exact, Move::Exact)];
        let all = raise.map(|mv| (Offer::Bid, mv)).into_iter().chain(challenges);
        let describe = |(offer, mv): (Offer, Move)| {
            let chance = self.chance(mv);
            let (words, question) = match bidding.standing().filter(|_| mv.is_challenge()) {
                Some((_, bid)) => {
                    let odds = chance.map(|p| format!("{} that you are right", words::percent(p)));
                    let question = [format!("Call {mv}?"), format!("on {}", self.spoken(bid))];
                    (format!("call {mv}"), question.into_iter().chain(odds).collect())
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
            _ if self.reveal.is_some() => "Reveal",
            Some(me) if self.in_play() && self.speech.is_you(me) => "Waiting",
            _ if self.witnessing => "Witnessing",
            _ => "Watching",
        };
        let wager = self.terms().wager.as_ref().map(|wager| format!("Wager: {wager}"));
        let mut aside = Aside { title, wager, ..Aside::default() };
        if let Some(reveal) = &self.reveal {
            let (aces, bidding) = (words::aces(self.rules()), &reveal.round.bidding);
            aside.lines.push(Mood::Plain.say(match reveal.outcome.bid {
                _ if bidding.own_cup_only() => "Only the bidder's cup counts.".to_owned(),
                Move::Bid(bid) if bidding.aces_wild() && bid.face != 1 => {
                    format!("Count the {}s and the {aces}.", bid.face)
                }
                Move::Bid(Bid { face: 1, .. }) => format!("Only {aces} count."),
                _ => "Nothing is wild.".to_owned(),
            }));
            if self.picker.is_some() && reveal.is_decided(now) {
                aside.lines.push(Mood::Notable.say("Your turn is next."));
            }
        } else if let Some((round, turn)) = self.round.as_ref().zip(self.bidder()) {
            if self.is_seated() && !self.in_play() {
                let quit = self.controls.how_to(Offer::Quit);
                aside.lines.push(Mood::Notable.say(match self.is_witness() {
                    true => "You are the witness. Please stay.".to_owned(),
                    false => format!("You are out. Stay, or {quit}."),
                }));
            }
            let next = match round.bidding.after(turn) {
                next if self.speech.is_you(next) => "You are next.".to_owned(),
                next => format!("Then {}.", self.speech.who(next)),
            };
            aside.lines.push(Mood::Plain.say(format!("{} to move. {next}", self.speech.who(turn))));
            let source = if round.cup.is_empty() { "Blind odds" } else { "Your odds" };
            aside.odds = round.bidding.standing().filter(|_| self.shows_odds()).map(|(by, bid)| {
                (format!("{source} that it is true:"), self.odds(round, odds::chance, by, bid))
            });
        }
        aside
    }

    /// The chance of a bid of one's own, or else of the standing bid, in a sentence.
    pub(crate) fn odds_sentence(&self, bid: Option<Move>) -> String {
        let Some(round) = &self.round else { return "The dice are not dealt yet.".to_owned() };
        match bid.map(|bid| (self.me.unwrap_or_default(), bid)).or(round.bidding.standing()) {
            _ if !self.terms().hints => "This table's terms allow no odds.".to_owned(),
            _ if self.cup_hidden => "The odds are hidden with your cup.".to_owned(),
            Some((bidder, bid)) if !bid.is_challenge() => {
                let chance = words::percent(self.odds(round, odds::chance, bidder, bid));
                format!("From your dice alone, {bid} is {chance} likely.")
            }
            _ => "Name a bid, as in /odds 3x5.".to_owned(),
        }
    }

    /// Odds would give away a hidden cup, so they hide with it.
    pub(crate) fn shows_odds(&self) -> bool {
        self.terms().hints && !self.cup_hidden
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
