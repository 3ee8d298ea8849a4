//! Reads and audits Liar's Dice game logs.
