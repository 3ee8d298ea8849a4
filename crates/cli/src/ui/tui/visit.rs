//! A session behind the screen: its updates go into a [`Sitting`], whose actions go back to it.

use std::{io, path::PathBuf, time::Duration};

use liars_dice_protocol::TurnedAway;
use liars_dice_tui::{Action, Known, Link, Sitting, reveal_length};

use super::screen::Screen;
use crate::{
    Acquaintance, Event, Intent, Options, Role, Route, Session, Terms, Update, program::Exit,
};

/// What there is to say once a visit is over.
pub(super) struct Parting {
    /// The result, the log's path, and how to resume.
    pub lines: Vec<String>,
    pub log: Option<PathBuf>,
    pub exit: anyhow::Result<Exit>,
    /// Whether the whole program was asked to stop.
    pub interrupted: bool,
}

struct Visit {
    session: Session,
    sitting: Sitting,
    /// Whether only one's own bots will come, so that a lobby is nothing to look at.
    private: bool,
    in_lobby: bool,
    /// The terms of the game in play, and whether one is the only person at it.
    game: Option<(Terms, bool)>,
    failure: Option<anyhow::Error>,
}

pub(super) async fn visit(
    screen: &mut Screen,
    options: Options,
    role: Role,
) -> anyhow::Result<Parting> {
    let private = role.is_against_bots();
    let waiting = match role {
        Role::Open { .. } => "Setting the table…",
        Role::Join { .. } => "Looking for the table…",
        Role::Watch { .. } => "Looking for the table, and waiting for its game to begin…",
        Role::Resume { .. } => "Returning to the table…",
    };
    let sitting = Sitting::new(screen.look, waiting);
    screen.draw(&sitting, screen.now())?;
    let session = Session::start(options, role).await?;
    let mut visit = Visit { session, sitting, private, in_lobby: false, game: None, failure: None };
    let interrupted = visit.drive(screen).await;

    let Visit { session, sitting, in_lobby, game, failure, .. } = visit;
    if in_lobby {
        // So that the lobby does not keep the seat.
        session.send(Intent::Leave);
    }
    let closed = session.close().await?;
    let exit = if closed.resume.is_some() { Exit::Unfinished } else { Exit::Done };
    let mut lines = sitting.result();
    lines.extend(closed.log.iter().map(|log| format!("The signed log: {}", log.display())));
    let comeback = match failure {
        None => Some("The game is unfinished. To come back"),
        Some(_) => {
            game.is_none().then_some("You had signed the terms. If the game began after all")
        }
    };
    lines
        .extend(comeback.zip(closed.resume).map(|(why, command)| format!("{why}, run: {command}")));
    Ok(Parting {
        lines,
        log: closed.log,
        interrupted: *interrupted.as_ref().unwrap_or(&true),
        exit: failure.or(interrupted.err().map(Into::into)).map_or(Ok(exit), Err),
    })
}

impl Visit {
    /// Runs until the visit is over, and says whether it was interrupted.
    async fn drive(&mut self, screen: &mut Screen) -> io::Result<bool> {
        loop {
            tokio::select! {
                // Updates come in bursts, and only the end of one is worth drawing.
                biased;
                update = self.session.next() => match update {
                    None => return Ok(false),
                    Some(Update::Failed(error)) => {
                        self.failure = Some(error.into());
                        return Ok(false);
                    }
                    Some(update) => self.on_update(update, screen),
                },
                action = screen.next(&mut self.sitting) => match action? {
                    None | Some(Action::Interrupt) => return Ok(true),
                    Some(Action::Close) => return Ok(false),
                    Some(action) => self.on_action(action, screen).await?,
                },
            }
        }
    }

    async fn on_action(&mut self, action: Action, screen: &mut Screen) -> io::Result<()> {
        match action {
            Action::Send(intent) => self.session.send(intent),
            Action::AddBot(level) => {
                if let Err(error) = self.session.add_bot(level).await {
                    self.sitting.notice(&error.to_string());
                }
            }
            Action::Copy(text) => screen.terminal.copy(&text)?,
            Action::Bell if screen.bell => screen.terminal.ring()?,
            Action::Skipped if matches!(self.game, Some((_, true))) => {
                self.session.hold_bots(Duration::ZERO);
            }
            _ => {}
        }
        Ok(())
    }

    fn on_update(&mut self, update: Update, screen: &mut Screen) {
        let mut changed = true;
        match update {
            Update::Game(Event::Lobby(_)) if self.private => {}
            Update::Game(event) => {
                self.follow(&event);
                self.sitting.event(event, screen.now());
            }
            Update::Invite { code, command, .. } if !self.private => {
                self.sitting.invite(code, command)
            }
            Update::Link { key, route, rtt } => {
                let link = if route == Route::Direct { Link::Direct } else { Link::Relayed };
                changed = self.sitting.link(key, link(rtt));
            }
            Update::Lost(key) => changed = self.sitting.link(key, Link::Lost),
            Update::Friends(people) => {
                for (key, acquaintance) in people {
                    match acquaintance {
                        Acquaintance::Friend(name) => {
                            self.sitting.recognise(key, Known::Friend(name))
                        }
                        Acquaintance::NewKey => self.sitting.recognise(key, Known::NewKey),
                        _ => {}
                    }
                }
            }
            Update::Notice(notice) => self.sitting.notice(&notice),
            _ => {}
        }
        if changed {
            screen.touch();
        }
    }

    fn follow(&mut self, event: &Event) {
        match event {
            Event::Lobby(_) => self.in_lobby = true,
            Event::Start(seating) => {
                let people = seating.genesis.players.iter().filter(|p| p.owner.is_none()).count();
                self.in_lobby = false;
                self.game = Some((seating.genesis.terms.clone(), people <= 1));
            }
            Event::Reveal(reveal) => {
                if let Some((terms, _)) = &self.game {
                    self.session.hold_bots(reveal_length(terms, reveal.showdown.opening.players()));
                }
            }
            Event::TurnedAway(why) => {
                (self.in_lobby, self.game) = (false, None);
                self.failure = (*why != TurnedAway::Left).then(|| (*why).into());
            }
            Event::Halted(why) => self.failure = Some((*why).into()),
            _ => {}
        }
    }
}
