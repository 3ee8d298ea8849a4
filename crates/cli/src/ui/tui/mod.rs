//! The full-screen interface: `liars_dice_tui` joined to a terminal and a session.

mod browser;
mod frame;
mod job_control;
mod keyboard;
mod screen;
mod sitting;
mod start;
mod terminal;

use self::{screen::Screen, start::StartScreen};
use super::Ended;
use crate::{Options, Role, exit::Exit, flags::Common};

pub(crate) async fn start_screen(common: &Common) -> anyhow::Result<Exit> {
    let mut screen = Screen::open(common)?;
    let mut start = StartScreen::new(common, &screen).await?;
    let outcome = Box::pin(start.run(&mut screen)).await;
    screen.close(&start.parting).await;
    outcome.map(|()| start.exit)
}

pub(crate) async fn run(common: &Common, options: Options, role: Role) -> anyhow::Result<Ended> {
    let mut screen = Screen::open(common)?;
    let outcome = sitting::sit(&mut screen, options, role).await?;
    screen.close(&outcome.lines).await;
    Ok(Ended { exit: outcome.exit?, log: outcome.log })
}
