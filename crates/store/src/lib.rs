//! Identity, saved games, logs and settings of a Liar's Dice player.
