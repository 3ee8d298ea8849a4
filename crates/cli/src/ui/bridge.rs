//! Joins a session to a view: updates go one way and actions the other. Every terminal interface
//! uses this.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use liars_dice_protocol::{Halt, Time, TurnedAway};
use liars_dice_store::SavedTable;
use liars_dice_view::{Action, Arrival, Known, Link, TableView, Visit};

use crate::{
    Acquaintance, ClubTable, Conduct, Home, Intent, Options, Reach, Role, Route, Session, Update,
    reviews::PendingReview, tables,
};

/// What to ask when a code is not found nearby.
pub(super) const LOOK_FURTHER: [&str; 2] = [
    "No table with this code was found nearby. Look for it on the internet?",
    "That contacts the public libp2p network, which sees your address but not the game.",
];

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
    /// The table's full invite, once it is known.
    invite: Option<String>,
    has_standing_invite: bool,
    /// Whether a new name is that of the person whose home this is.
    remembers_name: bool,
    /// The log that was last written.
    log: Option<PathBuf>,
}

pub(super) fn arrival(role: &Role) -> Arrival {
    match role {
        _ if role.is_against_bots() => Arrival::AgainstBots,
        Role::Open { .. } => Arrival::Opening,
        Role::Join { .. } | Role::Witness { .. } => Arrival::Joining,
        Role::Watch { .. } => Arrival::Watching,
        Role::Resume { .. } => Arrival::Resuming,
    }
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
            remembers_name: is_person && session.is_home_player(),
            session,
            failure: None,
            reach_is_open: options.reach.is_none(),
            home: options.home.clone(),
            invite: None,
            log: None,
            has_standing_invite: options.standing_invite.is_some(),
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
            update => {
                if let Update::Invite { invite, code, .. } = &update {
                    self.invite = Some(invite.clone());
                    if self.has_standing_invite {
                        // Without its ports, the table is still found by its code.
                        let _ = tables::complete_invite(&self.home, code, invite);
                    }
                }
                Some(update)
            }
        }
    }

    /// Does whatever of `action` is the session's to do.
    pub async fn perform(&mut self, action: Action, visit: &mut Visit) {
        let done = match action {
            Action::Send(Intent::Rename(name))
                if self.remembers_name && visit.lobby().is_some() =>
            {
                self.session.send(Intent::Rename(name.clone()));
                self.home.remember_name(&name).map_err(Into::into)
            }
            Action::SaveTable(name, terms, keeps_invite) => {
                let mut table = SavedTable::new(name.clone(), terms);
                table.invite = self.invite.clone().filter(|_| keeps_invite);
                let saved = self.home.save_table(table).map_err(Into::into);
                saved.map(|()| visit.note_saved(&name, keeps_invite))
            }
            Action::Send(intent) => return self.session.send(intent),
            Action::ClaimMembership(name) => return self.session.claim_membership(name).await,
            Action::ApproveTie(key) => return self.session.approve_tie(key).await,
            Action::AddBot(level) => self.session.add_bot(level).await,
            Action::ServePage => self.session.serve_page().await,
            _ => Ok(()),
        };
        if let Err(error) = done {
            visit.reply(&liars_dice_rules::words::sentence(error));
        }
    }

    /// Begins a review of the game that has just ended.
    pub fn review<T: Copy>(&self, visit: &Visit, request: T) -> PendingReview<T> {
        PendingReview::start(self.log.clone(), visit.table().and_then(TableView::me), request)
    }

    /// Has the player's bots wait for a reveal that the screen is playing.
    pub fn pace_bots(&self, visit: &mut Visit) {
        if let Some(time) = visit.take_bots_hold() {
            self.session.hold_bots(time);
        }
    }

    /// Ends the session. A lobby is told, so that it does not keep the seat.
    pub async fn close(self, visit: &Visit) -> Result<Parting, crate::Error> {
        if visit.lobby().is_some() && visit.turned_away().is_none() && self.failure.is_none() {
            self.session.send(Intent::Leave);
        }
        let closed = self.session.close().await?;
        let may_look_further = self.reach_is_open
            && self.failure.as_ref().is_some_and(|error| error.may_be_on_the_internet());
        let refusal = visit.turned_away().filter(|&why| why != TurnedAway::Left).map(turned_away);
        let refusal = visit.newer_term().map(|term| term.to_string()).or(refusal);
        let failure = match (self.failure, refusal.or(visit.halt().map(halted)), &closed.resume) {
            (Some(error), ..) => Some(error.to_string()),
            (_, Some(why), Some(command)) if visit.table().is_none() => Some(format!(
                "{why}. You had signed the terms, so if the game began after all, run: {command}"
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

/// Shows an update in `visit`, and says whether that changes the picture.
pub(super) fn show(update: &Update, visit: &mut Visit, now: Time) -> bool {
    match update {
        Update::Game(event) => visit.event(event, now),
        Update::Invite { code, command, url, .. } => {
            visit.invite(code.clone(), command.clone(), url.clone())
        }
        Update::Link { key, route, rtt } => {
            let link = if *route == Route::Direct { Link::Direct } else { Link::Relayed };
            return visit.link(*key, link(*rtt));
        }
        Update::Lost(key) => return visit.link(*key, Link::Lost),
        Update::Reachability(reach) if visit.arrival() == Arrival::Opening => {
            visit.reach(!reach.is_pending() && !reach.has_failed(), &reach.to_string());
        }
        Update::Friends(people) => {
            for (key, acquaintance) in people {
                match acquaintance {
                    Acquaintance::Friend(name) => {
                        visit.recognise(*key, Known::Friend(name.clone()))
                    }
                    Acquaintance::NewKey => visit.recognise(*key, Known::NewKey),
                    _ => {}
                }
            }
        }
        Update::Club(table) => visit.club_news(ClubTable::clone(table)),
        Update::Notice(notice) => visit.notice(notice),
        _ => return false,
    }
    true
}

/// Why there is no seat, with the command for the step that the protocol suggests.
fn turned_away(why: TurnedAway) -> String {
    match why {
        TurnedAway::Full => format!("{why} with `liars-dice watch`"),
        TurnedAway::Begun => format!("{why} (`liars-dice watch`, `liars-dice new`)"),
        TurnedAway::NoWitnessPlace => format!("{why} (`liars-dice new --with-witness`)"),
        TurnedAway::Seated => format!("{why}, with `liars-dice resume`"),
        TurnedAway::OpenerLeft => format!("{why} with `liars-dice new`"),
        _ => why.to_string(),
    }
}

fn halted(why: Halt) -> String {
    match why {
        Halt::Fork(_) => format!("{why} (`liars-dice verify`)"),
        _ => why.to_string(),
    }
}
