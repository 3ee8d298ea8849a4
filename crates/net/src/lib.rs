//! The libp2p network under a Liar's Dice table.
