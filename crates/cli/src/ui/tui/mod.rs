//! The full-screen interface: `liars_dice_tui` joined to a terminal and a session.

mod screen;
mod start;
mod terminal;
mod visit;

use std::io::{self, Write};

use self::{screen::Screen, start::Start};
use super::Ended;
use crate::{Options, Role, flags::Common, program::Exit};

pub(crate) async fn start_screen(common: &Common) -> anyhow::Result<Exit> {
    let mut screen = Screen::open(common)?;
    let mut start = Start::new(common, &screen)?;
    let outcome = Box::pin(start.run(&mut screen)).await;
    close(screen, &start.parting)?;
    outcome.map(|()| start.exit)
}

pub(crate) async fn run(common: &Common, options: Options, role: Role) -> anyhow::Result<Ended> {
    let mut screen = Screen::open(common)?;
    let parting = visit::visit(&mut screen, options, role).await?;
    close(screen, &parting.lines)?;
    Ok(Ended { exit: parting.exit?, log: parting.log })
}

/// Leaves `lines` on the normal screen, where they outlast the program.
fn close(screen: Screen, lines: &[String]) -> io::Result<()> {
    drop(screen);
    lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}"))
}
