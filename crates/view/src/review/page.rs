//! A review in words, for one player or for the whole table.

use liars_dice_rules::{
    Seat,
    words::{self, percent},
};

use super::{Decision, PastRound, Review, luck::MISTAKE};
use crate::{Mood, Phrase};

/// Everything that a review says, in the order in which to show it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReviewPage {
    /// Which game it is, and whose moves.
    pub title: String,
    /// The heading of `moments`.
    pub moments_heading: String,
    /// The three costliest moves at most, from the costliest, in a sentence each.
    pub moments: Vec<String>,
    /// What stands in their place if there are none.
    pub no_moments: Option<&'static str>,
    /// Which rounds were lost by bad play and which by bad luck, a sentence a line.
    pub luck: Vec<Phrase>,
    /// The headings of a [`MoveRow`]'s cells.
    pub columns: [&'static str; 6],
    /// The rounds in which there is anything to tell.
    pub rounds: Vec<RoundReview>,
}

/// One round of a review.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoundReview {
    /// "Round 3."
    pub heading: String,
    /// The dice in play, and the cups of those whose moves are shown.
    pub setting: String,
    /// Those moves.
    pub rows: Vec<MoveRow>,
    /// What the cups showed, or that they were never revealed.
    pub ending: String,
    /// Whether that was luck or play, if there is anything to say.
    pub fortune: Phrase,
}

/// One move of a review.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveRow {
    /// The bid that it answered or, in the whole table's review, who made it; then the move, its two
    /// chances, `captain`'s move and the cost.
    pub cells: [String; 6],
    /// How bad it was.
    pub mood: Mood,
}

impl ReviewPage {
    pub(super) const FACING: &str = "facing";
    /// The heading of [`luck`](Self::luck).
    pub const LUCK: &str = "Luck or play?";
    /// The heading of [`rounds`](Self::rounds).
    pub const MOVES: &str = "Every move";
    /// What the columns mean.
    pub const LEGEND: &[&str] = &[
        "Own cup: the chance of being right, from the player's dice alone.",
        "Bids read: the same, with what the bids said of the other cups.",
        "Captain: what the strongest bot would have played, with that cup.",
        "Cost: the lost chance of winning the round. From 10%, it is a mistake.",
    ];
}

impl Review {
    /// The review of one player's moves, or of everyone's. It judges any that are not yet judged.
    pub fn page(&self, player: Option<Seat>) -> ReviewPage {
        let whose = player.map_or("Everyone's".to_owned(), |seat| self.speech.whose(seat));
        let moments = self.moments(player);
        let no_moments = match self.decisions(player).next() {
            None => "There is nothing to judge: no move was made in a round that was revealed.",
            Some(_) => "There were none: no move was worse than captain's.",
        };
        let first = if player.is_some() { ReviewPage::FACING } else { "player" };
        let name = player.map_or(Self::EVERYONE, |seat| &self.names[seat]);
        ReviewPage {
            title: format!("Review of game {:.8} ({}), for {name}", self.game, self.rules.set),
            moments_heading: format!("{whose} costliest moments"),
            no_moments: moments.is_empty().then_some(no_moments),
            moments,
            luck: player.map_or_else(|| self.luck_of_everyone(), |seat| self.luck_of(seat)),
            columns: [first, "move", "own cup", "bids read", "captain", "cost"],
            rounds: self.rounds.iter().filter_map(|round| self.round(round, player)).collect(),
        }
    }

    fn round(&self, round: &PastRound, player: Option<Seat>) -> Option<RoundReview> {
        let fortune = player.and_then(|seat| round.fortune(seat));
        let is_shown = |seat| player.is_none_or(|player| player == seat);
        if fortune.is_none() && !round.moves.iter().any(|&(seat, _)| is_shown(seat)) {
            return None;
        }
        let mut told = RoundReview {
            heading: format!("Round {}.", round.number),
            setting: String::new(),
            rows: round.decisions(player).map(|it| self.row(it, player)).collect(),
            ending: "The cups were never revealed, so its moves cannot be judged.".to_owned(),
            fortune: fortune.map(|fortune| fortune.phrase()).unwrap_or_default(),
        };
        if let Some((closing, outcome)) = &round.showdown {
            let held = |seat| {
                let cup = self.cup(round.decisions(Some(seat)).next()?);
                Some(format!(" {} held {cup}.", self.speech.who(seat)))
            };
            let seats = (0..self.names.len()).filter(|&seat| is_shown(seat));
            let cups: String = seats.filter_map(held).collect();
            let special = match closing.is_special() {
                true => format!(", {}: nothing is wild", words::special_round(self.rules).0),
                false => String::new(),
            };
            told.setting = format!("{} dice in play{special}.{cups}", closing.total_dice());
            told.ending = self.speech.showdown(closing, outcome, false);
        }
        Some(told)
    }

    fn row(&self, decision: &Decision, player: Option<Seat>) -> MoveRow {
        let found = decision.assessment();
        let first = match (player, decision.sight.bidding().standing()) {
            (None, _) => self.speech.who(decision.seat).to_owned(),
            (_, Some((_, bid))) => bid.to_string(),
            (_, None) => "-".to_owned(),
        };
        let mood = match found.cost {
            MISTAKE.. => Mood::Bad,
            _ => Mood::Plain,
        };
        let [chance, read, cost] = [found.chance, found.read, found.cost].map(percent);
        MoveRow {
            cells: [first, decision.mv.to_string(), chance, read, found.best.to_string(), cost],
            mood,
        }
    }
}
