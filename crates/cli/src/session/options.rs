//! What a session is started with.

use std::time::Duration;

use crate::{Conduct, Home, Invite, Level, Multiaddr, Reach, Terms, Text};

/// Who is playing, and over what network.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where the identity, the journal and the log are kept.
    pub home: Home,
    /// What the table calls this player. When resuming, it picks among the saved seats.
    pub name: Option<Text>,
    /// The name for want of `name`, when a person plays under the home's own identity.
    pub usual_name: Option<Text>,
    /// The built-in bot that plays this seat.
    pub bot: Option<Level>,
    /// About how long bots take over a move. Default: no time.
    pub pace: Duration,
    /// How the player and their bots treat absence. Default: as a program.
    pub conduct: Conduct,
    /// How far to reach. Default: what a full invite or a resumed game used, or else the LAN.
    pub reach: Option<Reach>,
    /// Where to listen. Default: free ports.
    pub listen: Vec<Multiaddr>,
    /// Relays to use.
    pub relays: Vec<Multiaddr>,
    /// Ways into the DHT. Default: the public ones.
    pub bootstrap: Vec<Multiaddr>,
    /// Whether to serve the page for browsers from the start. A resumed seat that served it does so
    /// again in any case.
    pub web: bool,
    /// The invite that a table opens with, in place of a new one.
    pub(crate) standing_invite: Option<Invite>,
}

impl Options {
    /// Every default, in this home.
    pub fn new(home: Home) -> Self {
        Self {
            home,
            name: None,
            usual_name: None,
            bot: None,
            pace: Duration::ZERO,
            conduct: Conduct::Program,
            reach: None,
            listen: Vec::new(),
            relays: Vec::new(),
            bootstrap: Vec::new(),
            web: false,
            standing_invite: None,
        }
    }
}

/// How a session comes to its table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Role {
    /// Open a table.
    Open {
        /// How it will play.
        terms: Terms,
        /// Start once this many are seated; with `None`, once everyone is ready.
        seats: Option<usize>,
        /// Bots to seat beside the opener.
        bots: Vec<Level>,
        /// Whether to offer it to the whole LAN.
        listed: bool,
    },
    /// Sit down at a table.
    Join {
        /// Its invite.
        invite: Invite,
        /// Whether to show the terms, and wait for [`Intent::Ready`](crate::Intent::Ready).
        ask_first: bool,
    },
    /// Watch a table.
    Watch {
        /// Its invite.
        invite: Invite,
    },
    /// Return to the latest saved seat that is not being played, with its bots. A game that may be
    /// over, or may never have begun, is tried after the others.
    Resume {
        /// Only consider games whose id starts so.
        game: Option<String>,
        /// Fresh addresses for the table.
        invite: Option<Invite>,
    },
    /// Take the place that a table keeps for a witness.
    Witness {
        /// Its invite.
        invite: Invite,
    },
}

impl Role {
    /// Opens a table whose other seats these bots fill.
    pub fn against_bots(terms: Terms, bots: Vec<Level>) -> Self {
        Self::Open { terms, seats: Some(bots.len() + 1), bots, listed: false }
    }

    /// Whether this opens a table with no seat for anyone else.
    pub(crate) fn is_against_bots(&self) -> bool {
        matches!(self, Self::Open { terms, seats, bots, .. } if !terms.witness_seat && *seats == Some(bots.len() + 1))
    }
}
