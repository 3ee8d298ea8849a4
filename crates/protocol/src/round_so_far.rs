//! The round in play, as one seat knows it.

use liars_dice_rules::{Bidding, Move, Seat};

use crate::{Cup, Event, Out};

/// A round from its deal to its latest move. People's screens and bots follow it alike.
#[derive(Clone, Debug)]
pub struct RoundSoFar {
    /// Its number, from 1.
    pub number: u32,
    /// The round before any move.
    pub opening: Bidding,
    /// The round after the latest move.
    pub bidding: Bidding,
    /// Each move, and who made it.
    pub moves: Vec<(Seat, Move)>,
    /// One's own faces. A spectator, or a player who is out, has none.
    pub cup: Cup,
}

impl RoundSoFar {
    /// Brings `round` up to date with `event`. It is `None` from one round's end to the next deal.
    pub fn follow(round: &mut Option<Self>, event: &Event) {
        match (event, round.as_mut()) {
            (Event::Round { number, opening, cup }, _) => {
                let (number, opening, cup) = (*number, *opening, cup.clone().unwrap_or_default());
                *round = Some(Self { number, opening, bidding: opening, moves: Vec::new(), cup });
            }
            (&Event::Move(seat, mv), Some(round)) => {
                round.bidding = round.bidding.play(mv).unwrap_or(round.bidding);
                round.moves.push((seat, mv));
            }
            (Event::Out(_, Out::Dice), _) => {}
            (Event::Start(_) | Event::Reveal(_) | Event::Out(..), _) => *round = None,
            _ => {}
        }
    }
}
