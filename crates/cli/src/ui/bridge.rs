//! Joins a session to a view: updates go one way and actions the other. Every terminal interface
//! uses this.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use liars_dice_language::t;
use liars_dice_view::{Action, Problem, TableView, Visit};

use crate::{Conduct, Home, Intent, Options, Reach, Role, Session, Update, reviews::PendingReview};

/// What to ask when a code is not found nearby.
pub(super) fn look_further() -> [&'static str; 2] {
    [
        t!("No table with this code was found nearby. Look for it on the internet?"),
        t!("That contacts the public libp2p network, which sees your address but not the game."),
    ]
}

/// What there is to say once a visit is over.
pub(super) struct Parting {
    pub log: Option<PathBuf>,
    /// Whether the seat is saved, and can be resumed.
    pub unfinished: bool,
    /// How to come back to a saved seat, or to give it up.
    pub next_step: Option<String>,
    /// What went wrong, with the next step.
    pub failure: Option<String>,
    /// Whether the table's code was not found, and the player may be asked about the internet.
    pub may_look_further: bool,
}

/// A session, and whatever stopped it.
pub(super) struct Bridge {
    session: Session,
    failure: Option<crate::Error>,
    /// Whether the player has set no limit on how far to reach.
    reach_is_open: bool,
    home: Home,
    /// Whether a new name is that of the person whose home this is.
    remembers_name: bool,
    /// The log that was last written.
    log: Option<PathBuf>,
}

/// The same options, for a second try on the internet.
pub(super) fn further(options: Options) -> Options {
    Options { reach: Some(Reach::Internet), ..options }
}

impl Bridge {
    pub async fn start(
        options: &Options,
        role: &Role,
        visit: &mut Visit,
    ) -> Result<Self, crate::Error> {
        let session = Session::start(options.clone(), role.clone()).await?;
        visit.set_bot_plays(session.is_bot());
        let is_person = options.conduct != Conduct::Program && io::stdin().is_terminal();
        Ok(Self {
            remembers_name: is_person && session.0.is_home_player(),
            session,
            failure: None,
            reach_is_open: options.reach.is_none(),
            home: options.home.clone(),
            log: None,
        })
    }

    pub fn is_bot(&self) -> bool {
        self.session.is_bot()
    }

    /// The next update; `None` once the session has stopped. Safe to cancel.
    pub async fn next(&mut self) -> Option<Update> {
        match self.session.next().await? {
            Update::Failed(error) => {
                self.failure = Some(error);
                None
            }
            Update::Logged(log) => Some(Update::Logged(self.log.insert(log).clone())),
            update => Some(update),
        }
    }

    /// Does whatever of `action` is the session's to do.
    pub fn perform(&mut self, action: Action, visit: &mut Visit) {
        if let Action::Send(Intent::Rename(name)) = &action
            && self.remembers_name
            && visit.lobby().is_some()
            && let Err(error) = self.home.remember_name(name)
        {
            visit.reply(&liars_dice_rules::words::sentence(error));
        }
        self.session.0.perform(action);
    }

    /// Begins a review of the game that has just ended.
    pub fn review<T: Copy>(&self, visit: &Visit, request: T) -> PendingReview<T> {
        PendingReview::start(self.log.clone(), visit.table().and_then(TableView::me), request)
    }

    /// Has the player's bots wait for a reveal that the screen is playing.
    pub fn pace_bots(&self, visit: &mut Visit) {
        self.session.0.pace_bots(visit);
    }

    /// Ends the session. A lobby is told, so that it does not keep the seat.
    pub async fn close(self, visit: &Visit) -> Result<Parting, crate::Error> {
        self.session.0.leave_lobby(visit);
        let closed = self.session.close().await?;
        let may_look_further = self.reach_is_open
            && matches!(
                self.failure.as_ref().map(crate::Error::problem),
                Some(Problem::Network(why)) if why.may_be_on_the_internet()
            );
        let refusal = visit.refusal().or(visit.halt().map(Problem::Halted));
        let failure = match (self.failure, refusal.map(|why| why.to_string()), &closed.resume) {
            (Some(error), ..) => Some(error.to_string()),
            (_, Some(why), Some(command)) if visit.table().is_none() => Some(t!(
                "{why}. You had signed the terms, so if the game began after all, run: {command}",
                why,
                command
            )),
            (_, Some(why), _) => {
                Some(closed.next_step.iter().fold(why, |why, step| format!("{why}. {step}")))
            }
            _ => None,
        };
        let (log, next_step) = (closed.log, closed.next_step);
        Ok(Parting {
            log,
            unfinished: closed.resume.is_some(),
            next_step,
            failure,
            may_look_further,
        })
    }
}
