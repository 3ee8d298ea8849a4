//! Who the witness is, and whether it is the person at the screen.

use liars_dice_protocol::Out;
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

    /// The appointed witness, or else the player whose lost last die left two.
    pub(super) fn witness(&self) -> Option<Seat> {
        let stays = self.terms().witness && self.game.players().count() == 2;
        let last_out = self.out.last().filter(|(_, why)| stays && *why == Out::Dice);
        self.genesis.witness_seat().or(last_out.map(|&(seat, _)| seat))
    }

    /// Whether the last two need the visitor in order to settle a timeout, or will need them.
    pub(crate) fn is_witness(&self) -> bool {
        let needed = self.witnessing || self.terms().clock().is_some();
        needed && self.is_seated() && self.own_seat() == self.witness() && self.finish.is_none()
    }

    /// Who the appointed witness is, in a sentence or two.
    pub(crate) fn introduce_witness(&self) -> Option<String> {
        let name = self.names.get(self.genesis.witness_seat()?)?;
        Some(match self.witnessing {
            true => {
                "You are the witness. You hold no dice, and your vote lets the last two settle \
                     a timeout, so please stay to the end."
                    .to_owned()
            }
            false => format!("{name} is the witness."),
        })
    }
}
