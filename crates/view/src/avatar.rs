//! A colour and a face for each player. They follow from the key alone, so someone who takes a
//! friend's name does not get their looks with it.

use liars_dice_protocol::{Key, Reaction};

/// One of twelve colours, evenly spaced round the colour wheel from red.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Colour(u8);

impl Colour {
    /// How many there are.
    pub const COUNT: usize = 12;

    /// The colour that many steps from red.
    pub const fn nth(steps: u8) -> Self {
        Self(steps % Self::COUNT as u8)
    }

    /// How many steps it is from red.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// How a player looks. Each interface has its own pictures of the parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avatar {
    /// The colour of their face, their cup and their name.
    pub colour: Colour,
    /// The shape of the head, below [`HEADS`](Self::HEADS).
    pub head: usize,
    /// What they wear on it, below [`HATS`](Self::HATS).
    pub hat: usize,
    /// The colour of that, which is never the face's.
    pub hat_colour: Colour,
    /// Their eyes.
    pub eyes: Eyes,
    /// Their mouth.
    pub mouth: Mouth,
}

/// The eyes of an [`Avatar`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is its own description")]
pub enum Eyes {
    Dots,
    Wide,
    Happy,
    Narrow,
    Wink,
    Patch,
    Shades,
    Shut,
}

/// The mouth of an [`Avatar`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is its own description")]
pub enum Mouth {
    Smile,
    Grin,
    Flat,
    Skew,
    Open,
    Moustache,
    Beard,
    Frown,
}

impl Avatar {
    /// How many shapes of head there are.
    pub const HEADS: usize = 4;
    /// How many hats there are.
    pub const HATS: usize = 8;

    /// The looks of whoever holds `key`.
    pub fn of(key: Key) -> Self {
        use {Eyes::*, Mouth::*};
        let [colour, contrast, head, hat, eyes, mouth, ..] = key.0;
        let colour = Colour::nth(colour);
        Self {
            colour,
            head: usize::from(head) % Self::HEADS,
            hat: usize::from(hat) % Self::HATS,
            hat_colour: Colour::nth(colour.0 + 2 + contrast % 9),
            eyes: [Dots, Wide, Happy, Narrow, Wink, Patch, Shades][usize::from(eyes) % 7],
            mouth: [Smile, Grin, Flat, Skew, Open, Moustache, Beard][usize::from(mouth) % 7],
        }
    }

    /// The same player, pulling a face.
    pub fn reacting(self, reaction: Reaction) -> Self {
        let (eyes, mouth) = match reaction {
            Reaction::Laugh => (Eyes::Happy, Mouth::Grin),
            Reaction::Doubt => (Eyes::Narrow, Mouth::Skew),
            Reaction::Wow => (Eyes::Wide, Mouth::Open),
            Reaction::Bravo => (Eyes::Wink, Mouth::Smile),
            Reaction::Ouch => (Eyes::Shut, Mouth::Frown),
        };
        Self { eyes, mouth, ..self }
    }
}

#[cfg(test)]
mod tests {
    use liars_dice_protocol::{Identity, Signer};
    use rand::{SeedableRng, rngs::StdRng};

    use super::*;

    #[test]
    fn two_hundred_keys_all_look_different_and_use_every_colour() {
        let mut rng = StdRng::seed_from_u64(1);
        let all: Vec<_> =
            (0..200).map(|_| Avatar::of(Identity::generate(&mut rng).key())).collect();
        assert!((0..all.len()).all(|at| !all[..at].contains(&all[at])));
        assert!((0..12).all(|steps| all.iter().any(|it| it.colour == Colour::nth(steps))));
        assert!(all.iter().all(|it| it.colour != it.hat_colour));
    }
}
