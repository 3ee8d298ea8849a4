//! What a session reports.

use std::{path::PathBuf, time::Duration};

use liars_dice_net::{NetError, Trouble};
use liars_dice_protocol::{BadGenesis, BadJournal};

use crate::{Acquaintance, ClubTable, Event, Key, Reachability, Route};

/// News from a session.
#[derive(Debug)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "`Game` holds an unboxed event in the released API")]
pub enum Update {
    /// How to reach this table. It comes first, and again if the addresses change in the lobby.
    #[non_exhaustive]
    Invite {
        /// The full invite, which needs no discovery.
        invite: String,
        /// The short code, in words.
        code: String,
        /// The whole command that a friend must run: `join`, or `resume` for a game under way.
        command: String,
        /// The link for a browser, if this seat or its relay serves the page.
        url: Option<String>,
    },
    /// Something happened at the table.
    Game(Event),
    /// A peer is reached this way.
    #[non_exhaustive]
    Link {
        /// The peer.
        key: Key,
        /// Directly, or through a relay.
        route: Route,
        /// The round-trip time, once measured.
        rtt: Option<Duration>,
    },
    /// There is no longer a connection to this peer. It may still play through the others.
    Lost(Key),
    /// Whether friends elsewhere can reach this table. It comes at the start, and on each change.
    Reachability(Reachability),
    /// What is known of the people in the lobby that the next update shows.
    Friends(Vec<(Key, Acquaintance)>),
    /// Something that the player should know, in a sentence.
    Notice(String),
    /// The log has been written here. It comes before the game's end, a stall or a halt.
    Logged(PathBuf),
    /// The session has stopped, and sends nothing more.
    Failed(Error),
    /// How things stand with the table's club. What a game has changed comes before its end.
    Club(Box<ClubTable>),
}

/// What a session leaves behind.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Closed {
    /// The log, if a game began.
    pub log: Option<PathBuf>,
    /// The command that returns to the seat, if its game is unfinished.
    pub resume: Option<String>,
    /// What to tell the player about an unfinished game, in sentences that end with a command. For
    /// a seat that has halted, or a game that may be over, they say how to give it up.
    pub(crate) next_step: Option<String>,
    /// Whether a game with other people was resumed, and none of them answered.
    pub(crate) unanswered: bool,
}

/// Why a session cannot start or go on. It displays as cause and next step.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Cause>);

impl Error {
    /// Whether a table's code was not found nearby, and a search of the internet might find it.
    pub(crate) fn may_be_on_the_internet(&self) -> bool {
        matches!(&*self.0, Cause::Trouble(trouble) if trouble.may_be_on_the_internet())
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error(transparent)]
    Store(#[from] liars_dice_store::Error),
    /// The session's own failure, with the next step.
    #[error("{0}")]
    Stopped(String),
    #[error(transparent)]
    Net(#[from] NetError),
    #[error(transparent)]
    Site(#[from] liars_dice_site::SiteError),
    #[error(
        "this table has no network, so no browser can reach it; open one with `liars-dice new --web`"
    )]
    NoNetwork,
    #[error(transparent)]
    Trouble(#[from] Trouble),
    #[error("these terms cannot be played: {0}")]
    Terms(#[from] BadGenesis),
    #[error("the saved game's card is for another player ({0}); restore it from a backup")]
    Saved(#[from] BadJournal),
    #[error(
        "the saved game does not say how to reach its table; ask a player for an invite and add --invite, or give the game up with `{0}`"
    )]
    NoWayBack(String),
    #[error(
        "more than one unfinished seat fits; give the whole id that `liars-dice history` prints, and --name if the game has several seats in this home"
    )]
    SeveralSeats,
    #[error(
        "there is no unfinished game{0} to resume; `liars-dice history` lists the games in this home"
    )]
    NothingToResume(String),
    #[error(
        "that invite is for another table; ask a player of this game for the one that `resume` prints"
    )]
    OtherTable,
    #[error(
        "a part of the program stopped, which is a bug; if a game had begun, `liars-dice resume` returns to it"
    )]
    Crashed,
}

impl<C: Into<Cause>> From<C> for Error {
    fn from(cause: C) -> Self {
        Self(Box::new(cause.into()))
    }
}
