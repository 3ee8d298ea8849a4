//! Odds and strategies for Liar's Dice.
