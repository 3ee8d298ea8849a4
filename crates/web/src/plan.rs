//! Which table a visit is for.

use std::time::Duration;

use liars_dice_client::{Client, Options, Result, Role, Task, seats};
use liars_dice_club::{Approving, Keeping};
use liars_dice_net::{Invite, Reach};
use liars_dice_protocol::{Conduct, Text};
use liars_dice_view::{Problem, Setup};

use crate::{
    route::Route,
    runtime::Browser,
    storage::{TabStore, preferences},
};

/// About how long bots take over a move, so that a person can follow them.
const PACE: Duration = Duration::from_millis(1300);

/// A game that ended longer ago than this belongs to another evening.
pub const EVENING: Duration = Duration::from_secs(12 * 60 * 60);

/// The table that the player asks for.
pub enum Plan {
    Bots(Setup),
    /// The unfinished game against bots whose id begins so.
    ResumeBots(String),
    Open(Invite, Setup),
    /// A club's table that is only for the player's move to another device.
    Move(Invite, Setup),
    /// Whatever the player was doing at this table; at first, reading its terms.
    Join(Invite),
    Watch(Invite),
    /// Watch on a screen that the whole room sees.
    Screen(Invite),
}

impl Plan {
    pub fn invite(&self) -> Option<&Invite> {
        match self {
            Self::Bots(_) | Self::ResumeBots(_) => None,
            Self::Open(invite, _)
            | Self::Move(invite, _)
            | Self::Join(invite)
            | Self::Watch(invite)
            | Self::Screen(invite) => Some(invite),
        }
    }

    pub fn route(&self) -> Route {
        match self {
            Self::Bots(_) => Route::BotsForm,
            Self::ResumeBots(game) => Route::Bots(game.clone()),
            Self::Open(invite, _) | Self::Move(invite, _) => Route::Table(invite.code()),
            Self::Join(invite) => Route::Table(invite.to_string()),
            Self::Watch(invite) => Route::Watch(invite.to_string()),
            Self::Screen(invite) => Route::Screen(invite.to_string()),
        }
    }

    /// The browser's storage. Nobody else relies on a spectator or on a game against bots, so those
    /// can do without it. The room's screen has none, and so no player's key and no cup to show.
    pub async fn store(&self) -> Result<TabStore> {
        match (TabStore::writable().await, self) {
            (_, Self::Screen(_)) => Ok(TabStore::in_memory()),
            (Err(_), Self::Bots(_) | Self::Watch(_)) => Ok(TabStore::in_memory()),
            (store, _) => store,
        }
    }

    pub async fn start(&self, store: TabStore) -> Result<(Client, Task<()>)> {
        let mut options = Options {
            usual_name: Some(preferences::name_or_stand_in()),
            pace: PACE,
            conduct: Conduct::Person,
            reach: Some(self.invite().map_or(Reach::Loopback, |_| Reach::Lan)),
            notes_lobby: true,
            evening_began: (js_sys::Date::now() as u64 / 1000).saturating_sub(EVENING.as_secs()),
            waits_for_table: true,
            keeping: Keeping::UpTo(Keeping::IN_A_BROWSER),
            ..Options::new(store)
        };
        let role = match self {
            Self::ResumeBots(id) => {
                let saved = seats::resumable(&options.home).await;
                let games =
                    saved.iter().filter(|it| it.is_private()).map(|it| it.game().to_string());
                let game = games.into_iter().find(|game| game.starts_with(id));
                let game = Some(game.ok_or(Problem::NothingToResume(None, None))?);
                Role::Resume { game, invite: None }
            }
            Self::Bots(form) => {
                options.name = Some(form.name.clone());
                Role::against_bots(form.terms.clone(), vec![form.level; form.bots])
            }
            Self::Open(invite, form) | Self::Move(invite, form) => {
                if matches!(self, Self::Move(..)) {
                    options.approving = Approving::OwnDevice;
                }
                options.name = Some(form.name.clone());
                options.standing_invite = Some(invite.clone());
                Role::Open { terms: form.terms.clone(), seats: None, bots: vec![], listed: false }
            }
            Self::Join(invite) => Role::Return { invite: invite.clone() },
            Self::Watch(invite) => Role::Watch { invite: invite.clone() },
            Self::Screen(invite) => {
                options.name = Text::name("TV").ok();
                Role::Watch { invite: invite.clone() }
            }
        };
        let started = Client::start(Browser, options, role).await;
        started.map_err(|why| why.problem().clone())
    }
}
