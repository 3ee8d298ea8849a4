//! A place at the table.

use std::{
    fmt,
    ops::{Index, IndexMut},
};

use serde::{Deserialize, Serialize};

/// A place at the table, counted from 0. Play passes to rising seats.
///
/// It indexes any list that is in seat order, and is printed and stored as its number.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seat(pub usize);

impl Seat {
    /// Its number, for a list that may be too short to hold it.
    pub const fn index(self) -> usize {
        self.0
    }

    /// Every seat at a table of `seats`.
    pub fn all(seats: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..seats).map(Self)
    }

    /// Pairs each item of a list in seat order with its seat.
    pub fn each<I: IntoIterator>(items: I) -> impl Iterator<Item = (Self, I::Item)> {
        (0..).map(Self).zip(items)
    }

    /// Every seat at a table of `seats`, clockwise, with this one first.
    pub fn clockwise(self, seats: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..seats).map(move |step| Self((self.0 + step) % seats))
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

macro_rules! index_by_seat {
    ($($list:ty),*) => {$(
        impl<T> Index<Seat> for $list {
            type Output = T;

            fn index(&self, seat: Seat) -> &T {
                &self[seat.0]
            }
        }

        impl<T> IndexMut<Seat> for $list {
            fn index_mut(&mut self, seat: Seat) -> &mut T {
                &mut self[seat.0]
            }
        }
    )*};
}
index_by_seat!([T], Vec<T>);
