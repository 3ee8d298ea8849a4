//! What goes into a peer, and what comes out.

use std::time::Duration;

use liars_dice_rules::Move;

use crate::{Event, Key, Reaction, SideScore, Terms, Text, journal::Entry, packet::Packet, wire};

/// Time on the peer's own steady clock, from any origin. No other peer ever sees it.
pub type Time = Duration;

/// Something that happened to a peer.
#[derive(Clone, Debug)]
pub enum Input<'a> {
    /// Time passed. Due at [`Peer::deadline`](crate::Peer::deadline), and harmless at any other.
    /// A peer that hears nothing until over a second later takes it that it was asleep.
    Tick,
    /// A holder of the invite can be reached, or is now reached another way.
    Connected(Key),
    /// They no longer can.
    Disconnected(Key),
    /// Gossip, delivered by this neighbour.
    Gossip(Key, &'a [u8]),
    /// A request, to be answered with [`Output::answer`].
    Asked(Key, &'a [u8]),
    /// The answer to an [`Outgoing::Ask`]. An empty one says only that the peer is in reach: a network
    /// gives it for a [probe](crate::packet::Request::is_probe) that it spares itself.
    Answered(Key, &'a [u8]),
    /// An [`Outgoing::Ask`] failed.
    Unanswered(Key),
    /// The player wants something.
    Intent(Intent),
}

/// What a player can ask for. One that cannot be done gives an [`Event::Rejected`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Intent {
    /// Bid or challenge.
    Move(Move),
    /// Chat.
    Say(Text),
    /// In a game or after it: show the table a feeling.
    React(Reaction),
    /// For someone who is out: tell the table how their calls of true or bluff went.
    TellSideScore(SideScore),
    /// In a lobby: accept the terms and the witness, and be ready to start. In a game: end one's
    /// own pause of the table, or else start one's clock again.
    Ready,
    /// For the organiser: take back being ready, and go on waiting for friends.
    NotReady,
    /// Stop one's own clock, or start it again.
    Pause,
    /// Leave the lobby or the game for good.
    Leave,
    /// For the organiser: remove someone, with their bots, from the lobby.
    Remove(Key),
    /// In a lobby: vouch for a bot of one's own, which then joins as a peer.
    AddBot(Key),
    /// After a game, or in one that is [stuck](Event::Stuck): join the lobby for another, or open it.
    Rematch,
    /// Have every seat stop its clock, until one moves, says [`Ready`](Self::Ready), or has used
    /// up one's allowance for the game.
    PauseTable,
    /// Answer [`Event::Overdue`]: go on waiting.
    Wait,
    /// Answer [`Event::Overdue`]: accuse whoever is late, now.
    PutOut,
    /// In a lobby: take the place that is kept for a witness, instead of a seat.
    Witness,
    /// For the organiser of a lobby: play by these terms, to which everyone must agree afresh. After a
    /// game, it opens the lobby of a rematch on them.
    ChangeTerms(Terms),
    /// In a lobby, or while watching: go by this name.
    Rename(Text),
    /// Give up a seat in the lobby, or the wait for one, and only watch.
    Watch,
    /// While watching, or as a lobby's witness: ask for a seat in the lobby, or in the next game.
    TakeSeat,
}

/// Bytes for the network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outgoing {
    /// For the whole table. It may be lost.
    Publish(Vec<u8>),
    /// A request for one peer.
    Ask(Key, Vec<u8>),
}

/// What the caller must do, in the order of the fields.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Output {
    /// To append as one frame and flush to the disk. If that fails, nothing more may be sent.
    pub journal: Vec<Entry>,
    /// Whether the gossip just handled was valid and new, and so worth forwarding.
    pub pass_on: bool,
    /// To send.
    pub outgoing: Vec<Outgoing>,
    /// The answer to an [`Input::Asked`].
    pub answer: Option<Vec<u8>>,
    /// To show.
    pub events: Vec<Event>,
}

impl Output {
    pub(crate) fn publish(&mut self, packet: &Packet) {
        self.outgoing.push(Outgoing::Publish(wire::encode(packet)));
    }

    pub(crate) fn reject(&mut self, reason: impl Into<String>) {
        self.events.push(Event::Rejected(reason.into()));
    }
}
