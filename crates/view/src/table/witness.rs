//! Who the witness is, and whether it is the person at the screen.

use liars_dice_language::t;
use liars_dice_protocol::Seats;
use liars_dice_rules::Seat;

use super::TableView;

impl TableView {
    /// Whether the visitor is the witness whom the table appointed, and so holds no dice.
    pub fn is_appointed_witness(&self) -> bool {
        self.witnessing
    }

    /// The seat in which the visitor signs, as a player or as the appointed witness.
    pub(crate) fn own_seat(&self) -> Option<Seat> {
        self.me.or(self.genesis.witness_seat().filter(|_| self.witnessing))
    }

    pub(crate) fn is_seated(&self) -> bool {
        self.own_seat().is_some()
    }

    /// Whether the last two need the visitor in order to settle a timeout, or will need them.
    pub(crate) fn is_witness(&self) -> bool {
        let has_the_job = self.is_seated() && self.own_seat() == self.witness;
        (self.witnessing || has_the_job) && self.finish.is_none()
    }

    /// Notes who the witness now is, and tells a player who has just been given the job.
    pub(super) fn call_on(&mut self, witness: Option<Seat>) -> Option<String> {
        self.witness = witness;
        let news = t!("You stay as the witness, so that the last two can settle a timeout.");
        (self.is_witness() && !self.witnessing).then(|| news.to_owned())
    }

    /// Whether only two people still have dice, in their own cups or their bots'.
    pub(super) fn is_heads_up(&self) -> bool {
        self.genesis.voters(self.game.players().collect()).len() == 2
    }

    /// How many people still have dice, in their own cups or their bots'.
    pub(crate) fn people_in_play(&self) -> usize {
        Seats::from_iter(self.game.players().map(|seat| self.genesis.person(seat))).len()
    }

    /// Who the appointed witness is, in a sentence or two.
    pub(crate) fn introduce_witness(&self) -> Option<String> {
        let name = self.names.get(self.genesis.witness_seat()?.index())?;
        Some(match self.witnessing {
            true => {
                t!("You are the witness. You hold no dice, and your vote lets the last two settle \
                     a timeout, so please stay to the end.")
                .to_owned()
            }
            false => t!("{name} is the witness.", name),
        })
    }
}
