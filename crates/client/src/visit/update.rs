//! What a visit reports, and how that is shown.

use std::{fmt, path::PathBuf, time::Duration};

use liars_dice_club::ClubTable;
use liars_dice_net::{DirectPath, NostrRelay, NostrState, Reachability, Route};
use liars_dice_protocol::{Event, Key, Text, Time};
use liars_dice_view::{Acquaintance, Arrival, Link, Problem, Reader, Visit};

/// News from a visit.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every update is the large one")]
pub enum Update {
    /// How to reach this table. It comes first, and again if the addresses change in the lobby.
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
    /// How each Nostr relay is doing, if the table has any. It comes on each change.
    Nostr(Vec<(NostrRelay, NostrState)>),
    /// Whether a tab is likely to reach other tabs without those relays.
    DirectPath(DirectPath),
    /// What is known of the people in the lobby that the next update shows.
    Friends(Vec<(Key, Acquaintance)>),
    /// Something that the player should know, in a sentence.
    Notice(String),
    /// The log has been written here. It comes before the game's end, a stall or a halt.
    Logged(PathBuf),
    /// The visit has stopped, and sends nothing more.
    Failed(Error),
    /// How things stand with the table's club. What a game has changed comes before its end.
    Club(Box<ClubTable>),
    /// The table has been saved under this name, and whether its invite was saved with it.
    TableSaved(Text, bool),
}

impl Update {
    /// Shows it in `visit`, and says whether that changes the picture.
    pub fn show(&self, visit: &mut Visit, now: Time) -> bool {
        match self {
            Self::Game(event) => visit.event(event, now),
            Self::Invite { code, command, url, .. } => {
                visit.invite(code.clone(), command.clone(), url.clone());
            }
            Self::Link { key, route, rtt } => {
                let link = if *route == Route::Direct { Link::Direct } else { Link::Relayed };
                return visit.link(*key, link(*rtt));
            }
            Self::Lost(key) => return visit.link(*key, Link::Lost),
            Self::Reachability(reach) if visit.arrival() == Arrival::Opening => {
                visit.reach(!reach.is_pending() && !reach.has_failed(), &reach.to_string());
            }
            Self::Nostr(relays) => {
                let those = |states: &[NostrState]| -> Vec<String> {
                    let those = relays.iter().filter(|(_, state)| states.contains(state));
                    those.map(|(relay, _)| relay.to_string()).collect()
                };
                let failing = those(&[NostrState::Refuses, NostrState::Unreachable]);
                visit.note_relays(&those(&[NostrState::Answers]), &failing);
            }
            Self::DirectPath(path) => visit.note_direct_path(*path),
            Self::Friends(people) => {
                people.iter().for_each(|(key, known)| visit.recognise(*key, known.clone()));
            }
            Self::Club(table) => visit.club_news(ClubTable::clone(table)),
            Self::Notice(notice) => visit.notice(notice),
            Self::TableSaved(name, with_invite) => visit.note_saved(name, *with_invite),
            Self::Reachability(_) | Self::Logged(_) | Self::Failed(_) => return false,
        }
        true
    }
}

/// What a visit leaves behind.
#[derive(Clone, Debug, Default)]
pub struct Closed {
    /// The log, if a game began.
    pub log: Option<PathBuf>,
    /// The command that returns to the seat, if its game is unfinished.
    pub resume: Option<String>,
    /// What to tell the player about an unfinished game, in sentences. For a seat that has halted,
    /// or a game that may be over, they say how to give it up.
    pub next_step: Option<String>,
    /// Whether a game with other people was resumed, and none of them answered.
    pub unanswered: bool,
}

/// Why a visit cannot start or go on. It displays as cause and next step.
#[derive(Debug)]
pub struct Error(Box<(Problem, Reader)>);

impl Error {
    /// A problem, as it is told to this reader.
    pub fn new(problem: Problem, reader: Reader) -> Self {
        Self(Box::new((problem, reader)))
    }

    /// What went wrong.
    pub fn problem(&self) -> &Problem {
        &self.0.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problem().explain(&self.0.1))
    }
}

impl std::error::Error for Error {}
