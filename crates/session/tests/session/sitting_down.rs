//! Reading the terms first, and choosing a name afterwards.

use liars_dice_protocol::Text;
use liars_dice_session::Input;

use crate::world::{SECOND, World, terms};

#[test]
fn a_player_who_was_asked_first_sits_down_once_under_the_name_they_choose() {
    let sit_down_as = |name| Input::SitDownAs(Text::name(name).unwrap());
    let mut world = World::new(1);
    world.open(terms(1, 0), Some(3), &[]);
    world.join_asking_first();
    world.until(|world| world.machines[1].lobby().len() == 1);
    world.wait(SECOND);
    assert_eq!(world.machines[0].lobby().len(), 1);

    world.push(1, sit_down_as("Mary"));
    world.push(1, sit_down_as("A second tap"));
    world.wait(3 * SECOND);
    assert_eq!(world.machines[0].lobby()[1..], ["Mary"]);

    world.join();
    world.until(|world| world.machines[1].rounds() > 0);
    world.push(1, sit_down_as("Too late"));
    world.finish();
}
