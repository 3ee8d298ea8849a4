//! The moments of a game that deserve a sound.

use liars_dice_protocol::Time;

use super::TableView;

/// The last thing to have happened on the screen. An interface plays a sound when it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// The cups are shaken for the round with this number.
    Roll(u32),
    /// The round has had this many bids.
    Bid(usize),
    /// A bid is challenged.
    Challenge,
    /// This many cups are up, and this many dice in them count.
    Lift(usize, usize),
    /// The count is done.
    Verdict,
    /// The round is paid for. The flag is set if it costs the person at the screen.
    Loss(bool),
    /// The placings are up.
    End,
}

impl TableView {
    /// The last thing to have happened on the screen.
    pub fn cue(&self, now: Time) -> Option<Cue> {
        Some(match &self.reveal {
            Some(reveal) if reveal.is_paid(now) => {
                Cue::Loss(self.me.is_some_and(|me| reveal.loss_of(me) > 0))
            }
            Some(reveal) if reveal.is_decided(now) => Cue::Verdict,
            Some(reveal) => match reveal.lifted(now).len() {
                0 => Cue::Challenge,
                cups => Cue::Lift(cups, reveal.counted(now)),
            },
            None if self.is_over() => Cue::End,
            None => match self.round.as_ref()? {
                round if round.bidding.challenge().is_some() => Cue::Challenge,
                round if round.moves.is_empty() => Cue::Roll(round.number),
                round => Cue::Bid(round.moves.len()),
            },
        })
    }
}
