//! The protocol, tested through the simulator.

use std::time::Duration;

use liars_dice_protocol::Terms;
use liars_dice_rules::{RuleSet, Rules};
use liars_dice_sim::{Signatures, World, check};

#[test]
fn honest_tables_play_from_lobby_to_one_winner() {
    for set in RuleSet::ALL {
        for players in 2..=set.max_seats() {
            let mut world =
                World::table(1, Terms::new(Rules::new(set)), Signatures::StandIn, players);
            let over = world.run_until(Duration::from_secs(60), World::is_over);
            check::safety(&world).unwrap();
            assert!(over);
            let winner = world.nodes[0].finish().unwrap().winner;
            assert!(winner.is_some());
            assert!(world.nodes.iter().all(|node| node.finish().unwrap().winner == winner));
        }
    }
}
