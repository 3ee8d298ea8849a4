//! Which sound each moment of a game makes. `page/sounds.js` has the sounds.

use liars_dice_view::Cue;

use crate::{device, storage::preferences};

pub struct Sounds {
    pub is_on: bool,
    last: Option<Cue>,
}

impl Sounds {
    pub fn new() -> Self {
        Self { is_on: preferences::sound(), last: None }
    }

    pub fn toggle(&mut self) {
        self.is_on ^= true;
        preferences::set_sound(self.is_on);
    }

    pub fn play(&self, name: &str, amount: usize) {
        if self.is_on {
            device::play(name, amount);
        }
    }

    /// Plays the sound of `cue`, unless it was the last.
    pub fn follow(&mut self, cue: Option<Cue>) {
        let before = std::mem::replace(&mut self.last, cue);
        match cue.filter(|_| cue != before) {
            Some(Cue::Roll(_)) => self.play("roll", 0),
            Some(Cue::Bid(bids)) => self.play("bid", bids),
            Some(Cue::Challenge) => self.play("challenge", 0),
            Some(Cue::Lift(_, count)) => self.play("lift", count),
            Some(Cue::Verdict) => self.play("verdict", 0),
            Some(Cue::Loss(is_own)) => self.play("loss", is_own.into()),
            Some(Cue::End) => self.play("end", 0),
            None => {}
        }
    }
}
