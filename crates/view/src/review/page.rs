//! A review in words, for one player or for the whole table.

use liars_dice_language::{t, tp};
use liars_dice_rules::{
    Seat,
    words::{self, percent},
};
use serde::{Deserialize, Serialize};

use super::{Decision, PastRound, Review, luck::MISTAKE};
use crate::{Mood, Phrase};

/// Everything that a review says, in the order in which to show it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReviewPage {
    /// Which game it is, and whose moves.
    pub title: String,
    /// The heading of `moments`.
    pub moments_heading: String,
    /// The three costliest moves at most, from the costliest, in a sentence each.
    pub moments: Vec<String>,
    /// What stands in their place if there are none.
    pub no_moments: Option<String>,
    /// Which rounds were lost by bad play and which by bad luck, a sentence a line.
    pub luck: Vec<Phrase>,
    /// The headings of a [`MoveRow`]'s cells.
    pub columns: [String; 6],
    /// The rounds in which there is anything to tell.
    pub rounds: Vec<RoundReview>,
}

/// One round of a review.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoveRow {
    /// The bid that it answered or, in the whole table's review, who made it; then the move, its two
    /// chances, `captain`'s move and the cost.
    pub cells: [String; 6],
    /// How bad it was.
    pub mood: Mood,
}

impl ReviewPage {
    pub(super) fn facing() -> &'static str {
        t!("column" | "facing")
    }

    /// The heading of [`luck`](Self::luck).
    pub fn luck_heading() -> &'static str {
        t!("Luck or play?")
    }

    /// The heading of [`rounds`](Self::rounds).
    pub fn moves_heading() -> &'static str {
        t!("Every move")
    }

    /// What the columns mean.
    pub fn legend() -> [&'static str; 4] {
        [
            t!("Own cup: the chance of being right, from the player's dice alone."),
            t!("Bids read: the same, with what the bids said of the other cups."),
            t!("Captain: what the strongest bot would have played, with that cup."),
            t!("Cost: the lost chance of winning the round. From 10%, it is a mistake."),
        ]
    }
}

impl Review {
    /// The review of one player's moves, or of everyone's. It judges any that are not yet judged.
    pub fn page(&self, player: Option<Seat>) -> ReviewPage {
        let moments_heading = match player {
            Some(seat) => {
                tp!(self.speech.name(seat), "Your costliest moments", "{name}'s costliest moments")
            }
            None => t!("Everyone's costliest moments").to_owned(),
        };
        let moments = self.moments(player);
        let no_moments = match self.decisions(player).next() {
            _ if self.is_partial() => t!("There were none among the moves that could be judged."),
            None => t!("There is nothing to judge: no move was made in a round that was revealed."),
            Some(_) => t!("There were none: no move was worse than captain's."),
        };
        let first = if player.is_some() { ReviewPage::facing() } else { t!("column" | "player") };
        let name = player.map_or(Self::everyone(), |seat| &self.names[seat]);
        let luck = player.map_or_else(|| self.luck_of_everyone(), |seat| self.luck_of(seat));
        let left_out = self.is_partial().then(|| {
            Mood::Notable.say(t!(
                "The last rounds are not judged, because the solved endgames could not be \
    fetched. Open the review again when you are online."
            ))
        });
        ReviewPage {
            title: t!(
                "Review of game {game} ({rules}), for {name}",
                game = format_args!("{:.8}", self.game),
                rules = self.rules.set,
                name
            ),
            moments_heading,
            no_moments: moments.is_empty().then(|| no_moments.to_owned()),
            moments,
            luck: left_out.into_iter().chain(luck).collect(),
            columns: [
                first,
                t!("column" | "move"),
                t!("column" | "own cup"),
                t!("column" | "bids read"),
                t!("column" | "captain"),
                t!("column" | "cost"),
            ]
            .map(String::from),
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
            heading: t!("Round {round}.", round = round.number),
            setting: String::new(),
            rows: round.decisions(player).map(|it| self.row(it, player)).collect(),
            ending: t!("The cups were never revealed, so its moves cannot be judged.").to_owned(),
            fortune: fortune.map(|fortune| fortune.phrase()).unwrap_or_default(),
        };
        if let Some((closing, outcome)) = &round.showdown {
            let held = |seat| {
                let cup = self.cup(round.decisions(Some(seat)).next()?);
                Some(format!(
                    " {}",
                    tp!(self.speech.name(seat), "You held {cup}.", "{name} held {cup}.", cup)
                ))
            };
            let seats = Seat::all(self.names.len()).filter(|&seat| is_shown(seat));
            let cups: String = seats.filter_map(held).collect();
            let total = closing.total_dice();
            told.setting = match closing.is_special() {
                true => t!(
                    "{total} dice in play, {special}: nothing is wild.",
                    special = words::special_round(self.rules),
                    total
                ),
                false => t!("{total} dice in play.", total),
            } + &cups;
            told.ending = self.speech.showdown(closing, outcome, false);
        }
        if round.is_left_out {
            told.fortune =
                Mood::Notable.say(t!("Its moves cannot be judged without the endgames."));
        }
        Some(told)
    }

    fn row(&self, decision: &Decision, player: Option<Seat>) -> MoveRow {
        let found = decision.assessment();
        let first = match (player, decision.sight.bidding().standing()) {
            (None, _) => self.speech.who(decision.seat).to_owned(),
            (_, Some((_, bid))) => words::written(bid),
            (_, None) => "-".to_owned(),
        };
        let mood = match found.cost {
            MISTAKE.. => Mood::Bad,
            _ => Mood::Plain,
        };
        let [chance, read, cost] = [found.chance, found.read, found.cost].map(percent);
        MoveRow {
            cells: [
                first,
                words::written(decision.mv),
                chance,
                read,
                words::written(found.best),
                cost,
            ],
            mood,
        }
    }
}
