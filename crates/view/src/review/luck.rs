//! Tells bad luck from bad play, by setting what each round's moves cost beside how it ended.

use liars_dice_language::{t, tn, tp};
use liars_dice_rules::{
    Seat,
    words::{list, percent},
};

use super::{PastRound, Review};
use crate::{Mood, Phrase};

/// A move that costs this much is a mistake.
pub(super) const MISTAKE: f64 = 0.1;

/// How one player's game went. The lists hold the numbers of rounds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// How many of their moves were judged.
    pub moves: usize,
    /// What those cost on average; `None` if there were none.
    pub mean_cost: Option<f64>,
    /// Lost after a mistake.
    pub bad_play: Vec<u32>,
    /// Lost with no mistake.
    pub bad_luck: Vec<u32>,
    /// Not lost, in spite of a mistake.
    pub good_luck: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fortune {
    BadPlay,
    BadLuck,
    GoodLuck,
}

impl PastRound {
    /// `None` if the player neither lost the round nor made a mistake in it.
    pub(super) fn fortune(&self, seat: Seat) -> Option<Fortune> {
        let (closing, outcome) = self.showdown.as_ref().filter(|_| !self.is_left_out)?;
        let lost = outcome.loser == Some(seat) || outcome.losses(closing)[seat] > 0;
        let erred = self.decisions(Some(seat)).any(|it| it.assessment().cost >= MISTAKE);
        match (lost, erred) {
            (true, true) => Some(Fortune::BadPlay),
            (true, false) => Some(Fortune::BadLuck),
            (false, true) => Some(Fortune::GoodLuck),
            (false, false) => None,
        }
    }
}

impl Fortune {
    pub(super) fn phrase(self) -> Phrase {
        match self {
            Self::BadPlay => Mood::Bad.say(t!("Bad play: it was lost after a mistake.")),
            Self::BadLuck => Mood::Notable.say(t!("Bad luck: it was lost with no mistake.")),
            Self::GoodLuck => Mood::Good.say(t!("Good luck: the mistake went unpunished.")),
        }
    }
}

impl Review {
    /// How the game went for the player at `seat`.
    pub fn summary(&self, seat: Seat) -> Summary {
        let costs: Vec<f64> = self.decisions(Some(seat)).map(|it| it.assessment().cost).collect();
        let rounds = |fortune| {
            let such = self.rounds.iter().filter(|round| round.fortune(seat) == Some(fortune));
            such.map(|round| round.number).collect()
        };
        Summary {
            moves: costs.len(),
            mean_cost: (!costs.is_empty()).then(|| costs.iter().sum::<f64>() / costs.len() as f64),
            bad_play: rounds(Fortune::BadPlay),
            bad_luck: rounds(Fortune::BadLuck),
            good_luck: rounds(Fortune::GoodLuck),
        }
    }

    /// One player's luck and play, a sentence a line.
    pub(super) fn luck_of(&self, seat: Seat) -> Vec<Phrase> {
        let (summary, who) = (self.summary(seat), self.speech.name(seat));
        let rounds = |numbers: &[u32]| {
            (!numbers.is_empty()).then(|| {
                tn!(numbers.len(), "round {numbers}", "rounds {numbers}", numbers = list(numbers))
            })
        };
        let mut said = Vec::new();
        if let Some(rounds) = rounds(&summary.bad_play) {
            said.push(Mood::Bad.say(tp!(
                who,
                "Bad play: you lost {rounds} after a mistake.",
                "Bad play: {name} lost {rounds} after a mistake.",
                rounds
            )));
        }
        if let Some(rounds) = rounds(&summary.bad_luck) {
            said.push(Mood::Notable.say(tp!(
                who,
                "Bad luck: you lost {rounds} with no mistake.",
                "Bad luck: {name} lost {rounds} with no mistake.",
                rounds
            )));
        }
        if said.is_empty() && !self.is_partial() && summary.moves > 0 {
            said.push(Mood::Good.say(tp!(who, "You lost no round.", "{name} lost no round.")));
        }
        if let Some(rounds) = rounds(&summary.good_luck) {
            said.push(Mood::Good.say(tp!(
                who,
                "Good luck: you got away with a mistake in {rounds}.",
                "Good luck: {name} got away with a mistake in {rounds}.",
                rounds
            )));
        }
        said.extend(summary.mean_cost.map(percent).map(|cost| {
            Mood::Plain.say(match who {
                None => tn!(
                    summary.moves,
                    "Your {n} move cost {cost} on average.",
                    "Your {n} moves cost {cost} on average.",
                    cost
                ),
                Some(name) => tn!(
                    summary.moves,
                    "{name}'s {n} move cost {cost} on average.",
                    "{name}'s {n} moves cost {cost} on average.",
                    name,
                    cost
                ),
            })
        }));
        said
    }

    /// A sentence for each player, from the one whose moves cost least.
    pub(super) fn luck_of_everyone(&self) -> Vec<Phrase> {
        let summary = |seat| {
            let summary = self.summary(seat);
            Some((summary.mean_cost?, seat, summary))
        };
        let mut summaries: Vec<_> = Seat::all(self.names.len()).filter_map(summary).collect();
        let mut said = Vec::new();
        while let Some(place) = least(summaries.iter().map(|&(mean, ..)| mean)) {
            let (mean, seat, summary) = summaries.remove(place);
            let cost = tp!(
                self.speech.name(seat),
                "Your moves cost {cost} on average.",
                "{name}'s moves cost {cost} on average.",
                cost = percent(mean)
            );
            let lost = t!(
                "Rounds lost: {play} by bad play, {luck} by bad luck.",
                play = summary.bad_play.len(),
                luck = summary.bad_luck.len()
            );
            said.push(Mood::Plain.say(format!("{cost} {lost}")));
        }
        said
    }
}

/// Where the first of the least numbers stands. The lists are short, and a sort for each kind of
/// them would add kilobytes to the page.
pub(super) fn least(numbers: impl Iterator<Item = f64>) -> Option<usize> {
    numbers.enumerate().min_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(place, _)| place)
}
