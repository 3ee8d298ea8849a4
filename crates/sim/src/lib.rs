//! A deterministic simulator and model checker for the Liar's Dice protocol.
