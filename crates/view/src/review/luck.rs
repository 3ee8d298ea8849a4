//! Tells bad luck from bad play, by setting what each round's moves cost beside how it ended.

use liars_dice_rules::{
    Seat,
    words::{count, list, percent},
};

use super::{PastRound, Review};
use crate::{Mood, Phrase};

/// A move that costs this much is a mistake.
pub(super) const MISTAKE: f64 = 0.1;

/// How one player's game went. The lists hold the numbers of rounds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tally {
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
        let (closing, outcome) = self.showdown.as_ref()?;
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
            Self::BadPlay => Mood::Bad.say("Bad play: it was lost after a mistake."),
            Self::BadLuck => Mood::Notable.say("Bad luck: it was lost with no mistake."),
            Self::GoodLuck => Mood::Good.say("Good luck: the mistake went unpunished."),
        }
    }
}

impl Review {
    /// How the game went for the player at `seat`.
    pub fn tally(&self, seat: Seat) -> Tally {
        let costs: Vec<f64> = self.decisions(Some(seat)).map(|it| it.assessment().cost).collect();
        let rounds = |fortune| {
            let such = self.rounds.iter().filter(|round| round.fortune(seat) == Some(fortune));
            such.map(|round| round.number).collect()
        };
        Tally {
            moves: costs.len(),
            mean_cost: (!costs.is_empty()).then(|| costs.iter().sum::<f64>() / costs.len() as f64),
            bad_play: rounds(Fortune::BadPlay),
            bad_luck: rounds(Fortune::BadLuck),
            good_luck: rounds(Fortune::GoodLuck),
        }
    }

    /// One player's luck and play, a sentence a line.
    pub(super) fn luck_of(&self, seat: Seat) -> Vec<Phrase> {
        let (tally, who) = (self.tally(seat), self.speech.who(seat));
        let rounds = |numbers: &[u32]| match numbers {
            [only] => format!("round {only}"),
            _ => format!("rounds {}", list(numbers)),
        };
        let whom = self.speech.whom(seat);
        let mut said = Vec::new();
        if !tally.bad_play.is_empty() {
            let lost = rounds(&tally.bad_play);
            said.push(Mood::Bad.say(format!("Bad play: {whom} lost {lost} after a mistake.")));
        }
        if !tally.bad_luck.is_empty() {
            let lost = rounds(&tally.bad_luck);
            said.push(Mood::Notable.say(format!("Bad luck: {whom} lost {lost} with no mistake.")));
        }
        if said.is_empty() && tally.moves > 0 {
            said.push(Mood::Good.say(format!("{who} lost no round.")));
        }
        if !tally.good_luck.is_empty() {
            let spared = rounds(&tally.good_luck);
            let news = format!("Good luck: {whom} got away with a mistake in {spared}.");
            said.push(Mood::Good.say(news));
        }
        said.extend(tally.mean_cost.map(|mean| {
            let (whose, moves) = (self.speech.whose(seat), count(tally.moves, "move"));
            Mood::Plain.say(format!("{whose} {moves} cost {} on average.", percent(mean)))
        }));
        said
    }

    /// A sentence for each player, from the one whose moves cost least.
    pub(super) fn luck_of_everyone(&self) -> Vec<Phrase> {
        let tally = |seat| {
            let tally = self.tally(seat);
            Some((tally.mean_cost?, seat, tally))
        };
        let mut tallies: Vec<_> = (0..self.names.len()).filter_map(tally).collect();
        let mut said = Vec::new();
        while let Some(place) = least(tallies.iter().map(|&(mean, ..)| mean)) {
            let (mean, seat, tally) = tallies.remove(place);
            said.push(Mood::Plain.say(format!(
                "{} moves cost {} on average. Rounds lost: {} by bad play, {} by bad luck.",
                self.speech.whose(seat),
                percent(mean),
                tally.bad_play.len(),
                tally.bad_luck.len(),
            )));
        }
        said
    }
}

/// Where the first of the least numbers stands. The lists are short, and a sort for each kind of
/// them would add kilobytes to the page.
pub(super) fn least(numbers: impl Iterator<Item = f64>) -> Option<usize> {
    numbers.enumerate().min_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(place, _)| place)
}
