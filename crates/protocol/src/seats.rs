//! A set of seats.

use std::fmt;

use liars_dice_rules::{MAX_SEATS, Seat};

/// The most seats that can sign at one table: a full table of players, and an appointed witness.
pub(crate) const MAX_SIGNERS: usize = MAX_SEATS + 1;

/// A set of seats at one table. It has room for a witness beside a full table of players.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seats(u16);

impl Seats {
    fn bit(seat: Seat) -> u16 {
        if seat.index() < MAX_SIGNERS { 1 << seat.index() } else { 0 }
    }

    /// Whether `seat` is in the set.
    pub fn contains(self, seat: Seat) -> bool {
        self.0 & Self::bit(seat) != 0
    }

    /// The set with `seat` in it.
    pub fn with(self, seat: Seat) -> Self {
        Self(self.0 | Self::bit(seat))
    }

    /// The set without `seat`.
    pub fn without(self, seat: Seat) -> Self {
        Self(self.0 & !Self::bit(seat))
    }

    /// How many seats.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The seats, in rising order.
    pub fn iter(self) -> impl Iterator<Item = Seat> + Clone {
        Seat::all(MAX_SIGNERS).filter(move |&seat| self.contains(seat))
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        seats.into_iter().fold(Self::default(), Self::with)
    }
}

impl fmt::Debug for Seats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
