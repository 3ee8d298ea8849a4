//! The signed messages and state machines of a hostless Liar's Dice table.
