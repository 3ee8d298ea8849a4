//! The full-screen interface.

use super::{Ended, lines, plain::Plain};
use crate::{Options, Role, Terms, flags::Common, program::Exit};

pub(crate) async fn start_screen(common: &Common) -> anyhow::Result<Exit> {
    let terms = Terms::new(liars_dice_rules::Rules::new(common.usual_rules()?));
    let role = Role::against_bots(terms, vec![crate::Level::Bosun]);
    Ok(run(common, common.local_options()?, role).await?.exit)
}

pub(crate) async fn run(common: &Common, options: Options, role: Role) -> anyhow::Result<Ended> {
    let _ = common.look()?;
    lines::run(Plain::new(&options, &role), options, role).await
}
