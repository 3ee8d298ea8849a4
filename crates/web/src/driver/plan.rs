//! Which table a visit is for, and how a session comes to it from what is stored.

use std::time::Duration;

use liars_dice_club::Keeping;
use liars_dice_net::Invite;
use liars_dice_protocol::{Conduct, Identity};
use liars_dice_session::{self as session, Newcomer};
use liars_dice_view::{Arrival, Setup, page::Mishap};
use rand::rngs::StdRng;

use super::{PureSession, endgames};
use crate::{
    route::Route,
    storage::{self, ClaimedTable, preferences},
};

/// About how long bots take over a move, so that a person can follow them.
const PACE: Duration = Duration::from_millis(1300);

/// The table that the player asks for.
pub enum Plan {
    /// A new game against bots, or else the unfinished one.
    Bots(Option<Setup>),
    Open(Invite, Setup),
    /// Whatever the player was doing at this table; at first, reading its terms.
    Join(Invite),
    Watch(Invite),
}

/// A session that is ready to run.
pub(super) struct ReadySession {
    pub machine: PureSession,
    pub identity: Identity,
    pub arrival: Arrival,
    /// `None` for a spectator, and for a game against bots in a browser that refuses storage.
    pub table: Option<ClaimedTable>,
}

impl Plan {
    pub fn invite(&self) -> Option<&Invite> {
        match self {
            Self::Bots(_) => None,
            Self::Open(invite, _) | Self::Join(invite) | Self::Watch(invite) => Some(invite),
        }
    }

    pub fn route(&self) -> Route {
        match self {
            Self::Bots(_) => Route::Bots,
            Self::Open(invite, _) => Route::Table(invite.code()),
            Self::Join(invite) => Route::Table(invite.to_string()),
            Self::Watch(invite) => Route::Watch(invite.to_string()),
        }
    }

    /// The name of the table's records.
    pub(super) fn table_id(&self) -> String {
        self.invite().map_or("bots".to_owned(), Invite::code)
    }

    /// Deletes the seats that are saved at this table.
    pub async fn give_up(&self) -> Result<(), Mishap> {
        ClaimedTable::claim(self.table_id()).await?.forget_seats().await
    }

    /// `None` if there is no game against bots to return to.
    pub(super) async fn prepare(&self) -> Result<Option<ReadySession>, Mishap> {
        let fresh = Identity::generate(&mut rand::make_rng::<StdRng>());
        let mut setup = session::Setup::new(Box::new(rand::make_rng::<StdRng>()));
        (setup.pace, setup.conduct, setup.keeping) = (PACE, Conduct::Person, Keeping::OwnGames);
        let (identity, mut table) = match self {
            Self::Watch(_) => (fresh, None),
            _ => match self.claim(fresh.clone()).await {
                Err(_) if matches!(self, Self::Bots(Some(_))) => (fresh, None),
                claimed => claimed.map(|(identity, table)| (identity, Some(table)))?,
            },
        };
        let saved = match (self, &mut table) {
            (Self::Bots(None) | Self::Join(_), Some(table)) => table.saved_game().await?,
            _ => None,
        };
        if let Some(table) = table.as_ref().filter(|_| saved.is_none()) {
            table.forget_seats().await?;
        }
        let identity = saved.as_ref().map_or(identity, |saved| saved.player.0.identity.clone());
        let usual = Newcomer::new(identity.clone(), preferences::name_or_stand_in());
        let named = |form: &Setup| Newcomer::new(identity.clone(), form.name.clone());
        let reopened = table
            .as_ref()
            .filter(|table| table.note.opened)
            .and_then(|table| table.note.agreed.clone());

        let saved_bots =
            saved.iter().flat_map(|saved| &saved.bots).filter_map(|(card, _)| card.bot);
        let new_bots = if let Self::Bots(Some(form)) = self { Some(form.level) } else { None };
        saved_bots.chain(new_bots).max().into_iter().for_each(endgames::fetch_for);

        let (machine, arrival) = match (self, saved) {
            (Self::Bots(None), None) => return Ok(None),
            (Self::Bots(None), Some(saved)) => {
                (PureSession::resume(setup, saved).ok(), Arrival::AgainstBots)
            }
            (_, Some(saved)) => (PureSession::resume(setup, saved).ok(), Arrival::Resuming),
            (Self::Bots(Some(form)), _) => {
                let (terms, bots) = (form.terms.clone(), vec![form.level; form.bots]);
                let opened =
                    PureSession::open(setup, named(form), terms, Some(bots.len() + 1), &bots);
                (opened.ok(), Arrival::AgainstBots)
            }
            (Self::Open(_, form), _) => (
                PureSession::open(setup, named(form), form.terms.clone(), None, &[]).ok(),
                Arrival::Opening,
            ),
            (Self::Join(_), _) => match reopened {
                Some(terms) => {
                    (PureSession::open(setup, usual, terms, None, &[]).ok(), Arrival::Opening)
                }
                None => (Some(PureSession::join(setup, usual, true)), Arrival::Joining),
            },
            (Self::Watch(_), _) => (Some(PureSession::watch(setup, usual)), Arrival::Watching),
        };
        // A form offers only terms that can be played, so only stored ones can be refused.
        let machine = machine.ok_or(Mishap::SeatDamaged)?;
        Ok(Some(ReadySession { machine, identity, arrival, table }))
    }

    async fn claim(&self, fresh: Identity) -> Result<(Identity, ClaimedTable), Mishap> {
        let identity = storage::identity(fresh).await?;
        let mut table = ClaimedTable::claim(self.table_id()).await?;
        table.note.address = self.route().to_string();
        Ok((identity, table))
    }
}
