//! Bids, hands and rule sets of Liar's Dice.
