//! What a visit is started with.

use std::time::Duration;

use liars_dice_bots::Level;
use liars_dice_club::{Approving, Keeping};
use liars_dice_net::{HostedPage, Invite, Multiaddr, NostrRelay, Reach};
use liars_dice_protocol::{Conduct, Terms, Text};
use liars_dice_view::Arrival;

/// Who is playing, and over what network.
#[derive(Clone, Debug)]
pub struct Options<S> {
    /// Where the identity, the journal and the log are kept.
    pub home: S,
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
    /// Nostr relays to use beside the invite's. Default: the built-in ones, on the internet only.
    pub nostr: Vec<NostrRelay>,
    /// Ways into the DHT. Default: the public ones.
    pub bootstrap: Vec<Multiaddr>,
    /// Whether to serve the page for browsers from the start. A resumed seat that served it does so
    /// again in any case.
    pub web: bool,
    /// A copy of the page that the table's link leads to, unless this program serves its own.
    pub page: Option<HostedPage>,
    /// The invite that a table opens with, in place of a new one or its club's link.
    pub standing_invite: Option<Invite>,
    /// Whether to note what is agreed in a lobby, for [`Role::Return`]. Default: no.
    pub notes_lobby: bool,
    /// A game or a rematch that was noted before this time, in seconds since 1970, belongs to an
    /// earlier evening, and is not returned to. Default: none does.
    pub evening_began: u64,
    /// Whether to go on looking for a table whose organiser may only be asleep. Default: no.
    pub waits_for_table: bool,
    /// Which of a club's logs are stored. Default: all.
    pub keeping: Keeping,
    /// Whom the player lets into a club without being asked. Default: nobody, unless a program.
    pub approving: Approving,
}

impl<S> Options<S> {
    /// Every default, in this home.
    pub fn new(home: S) -> Self {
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
            nostr: Vec::new(),
            bootstrap: Vec::new(),
            web: false,
            page: None,
            standing_invite: None,
            notes_lobby: false,
            evening_began: 0,
            waits_for_table: false,
            keeping: Keeping::Everything,
            approving: Approving::ByHand,
        }
    }
}

/// How a visit comes to its table.
#[derive(Clone, Debug)]
pub enum Role {
    /// Open a table.
    Open {
        /// How it will play.
        terms: Terms,
        /// Start once this many are seated; with `None`, once everyone is ready.
        seats: Option<usize>,
        /// Bots to seat beside the organiser.
        bots: Vec<Level>,
        /// Whether to offer it to the whole LAN.
        listed: bool,
    },
    /// Sit down at a table.
    Join {
        /// Its invite.
        invite: Invite,
        /// Whether to show the terms, and wait for [`Intent::Ready`](liars_dice_protocol::Intent::Ready).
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
    /// Go on with whatever the player was doing at a table: their saved seat, the placings of their
    /// last game, the lobby that they were in or, at first, reading its terms.
    Return {
        /// Its invite.
        invite: Invite,
    },
    /// Give up a saved seat. The updates end once it has been cleared.
    Concede {
        /// The start of its game's id.
        game: String,
        /// Fresh addresses for the table.
        invite: Option<Invite>,
    },
}

impl Role {
    /// Opens a table whose other seats these bots fill.
    pub fn against_bots(terms: Terms, bots: Vec<Level>) -> Self {
        Self::Open { terms, seats: Some(bots.len() + 1), bots, listed: false }
    }

    /// How the visitor is first shown to arrive.
    pub fn arrival(&self) -> Arrival {
        match self {
            Self::Open { terms, seats, bots, .. }
                if !terms.witness_seat && *seats == Some(bots.len() + 1) =>
            {
                Arrival::AgainstBots
            }
            Self::Open { .. } => Arrival::Opening,
            Self::Join { .. } | Self::Witness { .. } | Self::Return { .. } => Arrival::Joining,
            Self::Watch { .. } => Arrival::Watching,
            Self::Resume { .. } | Self::Concede { .. } => Arrival::Resuming,
        }
    }
}
