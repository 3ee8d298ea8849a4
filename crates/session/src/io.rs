//! What a driver gives a session, and what it is asked to do.
//!
//! `T` and `R` are the network's own tokens, for forwarding one piece of gossip and for answering
//! one request. The session only hands them back.

use std::time::Duration;

use liars_dice_bots::Level;
use liars_dice_club::{Barred, ClubRequest, ClubTable, Holdings};
use liars_dice_language::t;
use liars_dice_protocol::{Event, Genesis, Hash, Intent, Key, Room, Text};

use crate::{Job, Thought, Write};

/// Something that happened.
#[derive(Debug)]
pub enum Input<T, R> {
    /// The player wants something. If it cannot be done, an [`Event::Rejected`] says why.
    Intent(Intent),
    /// A player who was asked first accepts the terms, under this name in place of the one that
    /// they came with. At any other time this does nothing.
    SitDownAs(Text),
    /// In a lobby, the player wants another bot of their own. It may be rejected likewise.
    AddBot(Level),
    /// The player's bots should keep still for this long from now, while a reveal is shown. Zero
    /// releases them.
    HoldBots(Duration),
    /// The player is done. A game that has ended is first served to any connected player who lacks
    /// its end, for five seconds at most, or ten at a club table. One that has not ended can be resumed.
    Close,
    /// The result of an [`Effect::Think`].
    Thought(Thought),
    /// A holder of the invite can be reached, or is now reached another way.
    Connected(Key),
    /// They no longer can.
    Disconnected(Key),
    /// Gossip, delivered by this neighbour.
    Gossip(Key, Vec<u8>, T),
    /// A request from this peer.
    Asked(Key, Vec<u8>, R),
    /// The answer to an [`Effect::Ask`].
    Answered(Key, Vec<u8>),
    /// An [`Effect::Ask`] failed.
    Unanswered(Key),
    /// The network's search for the table has failed, for this reason.
    Unreachable(String),
    /// What the driver stores beside a [`Card`](crate::Card), to find the table again, has changed.
    HintsChanged,
    /// Storage holds seats in these other games, which may have ended without the player. Any of
    /// their players who is met here is asked for the result.
    Unfinished(Vec<Genesis>),
    /// The result of an [`Effect::ReadLog`]: the log, or no bytes if there is none.
    LogRead(Hash, Vec<u8>),
    /// The result of an [`Effect::ReadClub`], which is empty if nothing is stored.
    ClubRead(Hash, Holdings),
    /// The result of an [`Effect::ReadClubLogs`]: the game, and its logs one after another.
    ClubLogsRead(Hash, Vec<u8>),
    /// The player asks something of the table's club. It may be rejected as an intent may.
    Club(ClubRequest),
}

/// Something for the driver to do. A driver that left one out would be wrong, so the list is
/// exhaustive.
#[derive(Debug)]
pub enum Effect<T, R> {
    /// Store this durably, and then call [`Session::written`](crate::Session::written).
    Write(Write),
    /// Run this wherever a few hundred milliseconds of work do no harm, and push its result as an
    /// [`Input::Thought`].
    Think(Job),
    /// Read the player's own log of this game, and push it as an [`Input::LogRead`].
    ReadLog(Hash),
    /// Read what is stored of this club, and push it as an [`Input::ClubRead`]. It may take a while,
    /// and the session goes on meanwhile.
    ReadClub(Hash),
    /// Read this club's logs of this game, and push them as an [`Input::ClubLogsRead`].
    ReadClubLogs(Hash, Hash),
    /// Send this to the whole table. It may be lost.
    Publish(Vec<u8>),
    /// Forward this gossip, which was valid and new.
    PassOn(T),
    /// Send this request.
    Ask(Key, Vec<u8>),
    /// Answer this request.
    Answer(R, Vec<u8>),
    /// Tell the network who the players are. In a lobby the list is empty.
    Seat(Vec<Key>),
    /// Offer this lobby to the local network, or withdraw the offer.
    Advertise(Option<Room>),
    /// Tell the network whether this player's lobby wants a witness, which a relay may supply.
    SeekWitness(bool),
    /// Show the player what happened at the table.
    Show(Event),
    /// Show the player how things stand with the table's club.
    ShowClub(Box<ClubTable>),
    /// Tell the player something that is no part of the game.
    Notify(Notice),
    /// The session is over, and this is its last effect. Hang up.
    Stop(Result<Closed, Failure>),
}

/// Something that the player should know. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Notice {
    /// A write failed that the game can do without. It holds the driver's own words.
    #[error("{}", t!("{why}. The game does not depend on it", why = .0))]
    NotStored(String),
    /// The network cannot find the others, and goes on trying. It holds the driver's own words.
    #[error("{0}")]
    Unreachable(String),
    /// No other player has answered for some time since this game was resumed.
    #[error("{}", t!("Nobody else from this game has answered yet. They may be away, or it may be over"))]
    NobodyAnswers,
    /// Nobody who has been found has a lobby or a game.
    #[error("{}", t!("Nobody is at this table now"))]
    TableAway,
    /// The table filled up, or began, before this bot of the player's had sat down.
    #[error("{}", t!("There was no seat for {name}", name = .0))]
    BotUnseated(Text),
    /// This bot of the player's lacks part of its saved game.
    #[error("{}", t!("{name} leaves the game, because part of its saved game is lost", name = .0))]
    BotHalted(Text),
    /// Another player has supplied the end of an earlier game. It holds the result, in sentences.
    #[error("{}", t!("Game {game} ended while you were away, and is now in your history. {result}", game = format_args!("{:.8}", .0), result = .1))]
    MissedResult(Hash, String),
}

/// What a session that was closed leaves behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Closed {
    /// The game for which the player's seat is still saved.
    pub unfinished: Option<Hash>,
    /// Whether the session resumed a game with other people, and none of them ever answered.
    pub unanswered: bool,
    /// Whether the seat has halted, so that resuming it can only serve to concede.
    pub halted: bool,
}

/// Why a session cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// A write failed that the game cannot do without. Nothing that rests on it was sent.
    NotStored {
        /// The game for which the player's seat is still saved.
        unfinished: Option<Hash>,
    },
    /// The network's search for the table failed.
    Unreachable,
    /// Holders of the invite were found, and they offer neither a lobby nor a game.
    NoLobby,
    /// The saved seat does not show that this game began, and nobody was found who can say so.
    NoGame(Hash),
    /// The table is a club's, and has no seat for this player.
    NotMember {
        /// What the club is called.
        club: Text,
        /// Why not.
        why: Barred,
    },
}
