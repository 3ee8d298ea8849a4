//! The full-screen terminal interface of Liar's Dice.
