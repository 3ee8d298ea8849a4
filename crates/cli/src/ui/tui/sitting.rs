//! A session behind the full screen: its updates go into a [`Sitting`], whose actions go back to it.

use std::{io, path::PathBuf};

use anyhow::anyhow;
use liars_dice_language::t;
use liars_dice_tui::{Confirm, Sitting};
use liars_dice_view::Action;

use super::screen::Screen;
use crate::{
    Options, Role,
    exit::Exit,
    reviews::PendingReview,
    ui::bridge::{self, Bridge},
};

/// How a sitting ended.
pub(super) struct SittingEnd {
    /// The result, the log's path, and how to resume.
    pub lines: Vec<String>,
    pub log: Option<PathBuf>,
    pub exit: anyhow::Result<Exit>,
    /// Whether the whole program was asked to stop.
    pub interrupted: bool,
}

pub(super) async fn sit(
    screen: &mut Screen,
    mut options: Options,
    role: Role,
) -> anyhow::Result<SittingEnd> {
    screen.takes_pastes = false;
    loop {
        let mut sitting = Sitting::arriving(screen.look, role.arrival());
        screen.draw(&sitting, screen.now())?;
        let mut bridge = Bridge::start(&options, &role, sitting.visit_mut()).await?;
        let driven = drive(screen, &mut sitting, &mut bridge).await;
        let parting = bridge.close(sitting.visit()).await?;
        let mut interrupted = *driven.as_ref().unwrap_or(&true);
        if parting.may_look_further && !interrupted {
            screen.touch();
            match screen.next(&mut Confirm::new(screen.look, &bridge::look_further())).await? {
                Some(true) => {
                    options = bridge::further(options);
                    continue;
                }
                answer => interrupted = answer.is_none(),
            }
        }
        let mut lines = sitting.result();
        lines.extend(
            parting.log.iter().map(|log| t!("The signed log: {file}", file = log.display())),
        );
        let exit = match (parting.failure, driven) {
            (Some(failure), _) => Err(anyhow!(failure)),
            (None, Err(error)) => Err(error.into()),
            _ if parting.unfinished => {
                lines.extend(
                    parting.next_step.map(|step| t!("The game is unfinished. {step}", step)),
                );
                Ok(Exit::Unfinished)
            }
            _ => Ok(Exit::Done),
        };
        return Ok(SittingEnd { lines, log: parting.log, exit, interrupted });
    }
}

/// Runs until the visit is over, and says whether it was interrupted.
async fn drive(
    screen: &mut Screen,
    sitting: &mut Sitting,
    bridge: &mut Bridge,
) -> io::Result<bool> {
    screen.touch();
    let mut review = PendingReview::none();
    loop {
        tokio::select! {
            // Updates come in bursts, and only the end of one is worth drawing.
            biased;
            update = bridge.next() => {
                let Some(update) = update else { return Ok(false) };
                if sitting.update(|visit| update.show(visit, screen.now())) {
                    screen.touch();
                }
            }
            (review, player) = review.next() => {
                sitting.review(review, player);
                screen.touch();
            }
            action = screen.next(sitting) => match action? {
                None | Some(Action::Interrupt) => return Ok(true),
                Some(Action::Close) => return Ok(false),
                Some(Action::Copy(text)) => screen.copy(&text)?,
                Some(Action::Bell) => screen.ring()?,
                Some(Action::Review(player, _)) => review = bridge.review(sitting.visit(), player),
                Some(action) => bridge.perform(action, sitting.visit_mut()),
            },
        }
        bridge.pace_bots(sitting.visit_mut());
    }
}
