//! What is fixed as a round starts, and how one round's ending fixes the next.

use std::sync::Arc;

use liars_dice_rules::{Game, Seat};

use super::Electorate;
use crate::{Ending, Founding, Genesis, Hash, Key, Seats, dice, wire};

/// What is fixed as a round starts.
#[derive(Clone)]
pub(crate) struct RoundSetting {
    pub game_id: Hash,
    founding: Arc<Founding>,
    pub number: u32,
    /// The hash of the game's id and every ending so far.
    pub state: Hash,
    pub game: Game,
    pub players: Seats,
    /// Whoever can witness once two voters are left, in the order in which they are called on.
    pub(super) witnesses: Vec<Seat>,
}

impl RoundSetting {
    pub fn first(founding: Arc<Founding>, game: Game) -> Self {
        let game_id = founding.genesis.id();
        let witnesses = founding.genesis.witness_seat().into_iter().collect();
        let players = game.players().collect();
        Self { game_id, founding, number: 1, state: game_id, game, players, witnesses }
    }

    pub fn genesis(&self) -> &Genesis {
        &self.founding.genesis
    }

    pub fn key(&self, seat: Seat) -> Key {
        self.genesis().players[seat].key
    }

    pub fn context(&self, seat: Seat) -> dice::Context {
        dice::Context::new(self.game_id, self.number, self.key(seat))
    }

    pub fn electorate(&self) -> Electorate {
        self.genesis().electorate(self.players, &self.witnesses)
    }

    /// The setting after an `ending` that left this `game`, and put these seats `out` in this order.
    pub fn next(&self, ending: Ending, game: Game, out: &[Seat]) -> Self {
        let mut next = Self {
            number: self.number + 1,
            state: wire::hash("round", &(self.state, ending)),
            players: game.players().collect(),
            game,
            ..self.clone()
        };
        if self.genesis().terms.witness {
            next.add_witnesses(out, matches!(ending, Ending::Showdown(_)));
        }
        next
    }

    /// Those who are likeliest to be there come first: an appointed witness, then whoever lost their
    /// dice last, and only then those who were dropped.
    fn add_witnesses(&mut self, out: &[Seat], lost_dice: bool) {
        let genesis = &self.founding.genesis;
        if !genesis.counts_people() {
            let leaves_two = lost_dice && self.players.len() == 2;
            return self.witnesses.extend(out.last().filter(|_| leaves_two));
        }
        let still_in: Seats = self.players.iter().map(|seat| genesis.person(seat)).collect();
        let after_appointed = usize::from(genesis.witness.is_some());
        for person in out.iter().map(|&seat| genesis.person(seat)) {
            if !still_in.contains(person) && !self.witnesses.contains(&person) {
                let place = if lost_dice { after_appointed } else { self.witnesses.len() };
                self.witnesses.insert(place, person);
            }
        }
    }
}
