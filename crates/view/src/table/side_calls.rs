//! The game of whoever holds no dice: calling each bid true or bluff.
//!
//! A call never leaves the caller's device, so it can tell the players nothing. After the reveal,
//! the caller tells the table how many were right.

use std::collections::BTreeMap;

use liars_dice_language::{t, tn};
use liars_dice_protocol::{Reveal, SideScore};
use liars_dice_rules::Seat;

use super::TableView;
use crate::{Mood, Phrase};

#[derive(Default)]
pub(super) struct SideCalls {
    /// By the numbers of a round and of a move in it, whether that bid was called true.
    open: BTreeMap<(u32, usize), bool>,
    /// One's own result, until the reveal has played.
    untold: Option<SideScore>,
    /// Each caller's result in each round. A spectator has no seat.
    scores: BTreeMap<(Option<Seat>, u32), SideScore>,
}

impl SideCalls {
    pub fn settle(&mut self, Reveal { round, showdown, .. }: &Reveal) {
        let (open, mut score) =
            (std::mem::take(&mut self.open), SideScore { round: *round, made: 0, right: 0 });
        for (place, (bidding, bid)) in showdown.turns().enumerate() {
            if let Some(&call) = open.get(&(*round, place)) {
                let is_true = bidding.holds(&showdown.cups, bidding.turn(), bid);
                score.made = score.made.saturating_add(1);
                score.right = score.right.saturating_add((call == is_true).into());
            }
        }
        self.untold = Some(score).filter(|score| score.made > 0);
    }
}

impl TableView {
    /// Whether this visitor holds no dice while the others bid.
    pub fn is_on_the_side(&self) -> bool {
        !self.in_play() && self.finish.is_none() && self.reveal.is_none()
    }

    /// The bid that this visitor could call now.
    pub(super) fn callable_bid(&self) -> Option<(u32, usize)> {
        self.bidder().filter(|_| self.is_on_the_side())?;
        let round = self.round.as_ref()?;
        Some((round.number, round.moves.len().checked_sub(1)?))
    }

    /// Whether this visitor has called the standing bid true, if they have called it.
    pub fn side_call(&self) -> Option<bool> {
        self.side_calls.open.get(&self.callable_bid()?).copied()
    }

    /// What to call, or what has been called, with the score so far.
    pub(crate) fn side_call_prompt(&self) -> Phrase {
        let prompt = match self.side_call() {
            Some(true) => t!("You say that it is true."),
            Some(false) => t!("You say that it is a bluff."),
            None => t!("True or bluff? Call each bid."),
        };
        let score = self.side_score(self.me).map(|score| format!(" ({score})"));
        Mood::Notable.say(prompt.to_owned() + &score.unwrap_or_default())
    }

    pub(crate) fn make_side_call(&mut self, is_true: bool) {
        self.side_calls.open.extend(self.callable_bid().map(|bid| (bid, is_true)));
    }

    /// One's own result in the last round and a sentence about it, once the reveal has played.
    pub(crate) fn take_side_score(&mut self) -> Option<(SideScore, String)> {
        let score = self.side_calls.untold.take_if(|_| self.reveal.is_none())?;
        self.side_calls.scores.insert((self.me, score.round), score);
        let SideScore { made, right, .. } = score;
        let news = tn!(
            made,
            "You called {right} of {n} bid right.",
            "You called {right} of {n} bids right.",
            right
        );
        Some((score, news))
    }

    /// Takes another player's word for their result, unless it cannot be so, and returns it as news.
    pub(super) fn hear_side_score(&mut self, seat: Seat, score: SideScore) -> Option<String> {
        let SideScore { round, made, right } = score;
        let latest = self.checked.as_ref().map_or(0, |(round, ..)| *round);
        let is_out = self.game.dice().get(seat.index()) == Some(&0);
        let is_new = !self.side_calls.scores.contains_key(&(Some(seat), round));
        if !is_out || !is_new || right > made || round.abs_diff(latest) > 1 {
            return None;
        }
        self.side_calls.scores.insert((Some(seat), round), score);
        let name = self.speech.who(seat);
        Some(tn!(
            made,
            "{name} called {right} of {n} bid right.",
            "{name} called {right} of {n} bids right.",
            name,
            right
        ))
    }

    /// The score of a seat, or of this spectator, for the game: "3/4 right".
    pub(super) fn side_score(&self, of: Option<Seat>) -> Option<String> {
        let secret = self.reveal.as_ref().map(|reveal| reveal.round.number);
        let scores = self.side_calls.scores.range((of, 0)..=(of, u32::MAX)).map(|(_, score)| score);
        let (right, made) = scores
            .filter(|score| Some(score.round) != secret)
            .fold((0, 0), |(right, made), score| {
                (right + u32::from(score.right), made + u32::from(score.made))
            });
        (made > 0).then(|| t!("{right}/{made} right", right, made))
    }
}
