//! Every cup that a player might hold, without regard to order.

use std::{collections::BTreeMap, sync::OnceLock};

use liars_dice_rules::MAX_HOUSE_DICE;

/// One possible cup.
pub(crate) struct Cup {
    /// The dice, sorted.
    pub dice: Vec<u8>,
    /// The chance of rolling it.
    pub chance: f64,
    plain: Holding,
    wild: Holding,
}

/// How many dice of a cup count towards each face, from ones to sixes.
pub(crate) type Holding = [u8; 6];

impl Cup {
    pub fn holding(&self, aces_wild: bool) -> &Holding {
        if aces_wild { &self.wild } else { &self.plain }
    }
}

/// The cups of `dice` dice, in rising order.
pub(crate) fn all(dice: u8) -> &'static [Cup] {
    const SIZES: usize = MAX_HOUSE_DICE as usize + 1;
    static CUPS: [OnceLock<Vec<Cup>>; SIZES] = [const { OnceLock::new() }; SIZES];
    CUPS[usize::from(dice)].get_or_init(|| list(dice))
}

/// Where `cup` stands in [`all`], if it is a cup at all.
pub(crate) fn index(cup: &[u8]) -> Option<usize> {
    let mut cup = cup.to_vec();
    cup.sort_unstable();
    let dice = u8::try_from(cup.len()).ok().filter(|&n| n <= MAX_HOUSE_DICE)?;
    all(dice).binary_search_by(|c| c.dice.cmp(&cup)).ok()
}

fn list(dice: u8) -> Vec<Cup> {
    let rolls = 6_u32.pow(dice.into());
    let mut chances = BTreeMap::new();
    for roll in 0..rolls {
        let die = |place| (roll / 6_u32.pow(place) % 6 + 1) as u8;
        let mut cup: Vec<u8> = (0..dice.into()).map(die).collect();
        cup.sort_unstable();
        *chances.entry(cup).or_default() += 1.0 / f64::from(rolls);
    }
    let cup = |(dice, chance): (Vec<u8>, f64)| {
        let plain = [1, 2, 3, 4, 5, 6].map(|f| dice.iter().filter(|&&die| die == f).count() as u8);
        let mut wild = plain.map(|held| held + plain[0]);
        wild[0] = plain[0];
        Cup { dice, chance, plain, wild }
    };
    chances.into_iter().map(cup).collect()
}
