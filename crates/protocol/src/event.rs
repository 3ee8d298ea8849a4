//! What a peer tells its player. Every interface is drawn from these alone.

use std::{fmt, ops::Deref, sync::Arc, time::Duration};

use liars_dice_rules::{Bidding, Game, Move, Seat};

use crate::{
    Dropped, FraudKind, Genesis, Hash, Key, NewerTerm, Score, Seats, Step, Terms, Text,
    round::Showdown,
};

/// Something to show.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// The lobby, as it now stands.
    Lobby(Room),
    /// The lobby is over for this peer, with no game.
    TurnedAway(TurnedAway),
    /// The table has a term that this release does not know. [`TurnedAway::Newer`] follows.
    NewerTerm(NewerTerm),
    /// A game begins, or is resumed or watched.
    Start(Seating),
    /// The dice are dealt. A round that is voided before this point never has the event.
    Round {
        /// The round's number, from 1.
        number: u32,
        /// The round before any move.
        opening: Bidding,
        /// One's own faces, sorted: empty when out of dice, and `None` for a spectator or an
        /// appointed witness.
        cup: Option<Cup>,
    },
    /// It is [`Bidding::turn`]'s turn. One's own comes only when a move can really be made.
    Turn(Bidding),
    /// A player moved.
    Move(Seat, Move),
    /// A showdown is final.
    Reveal(Reveal),
    /// A player is out. Unless for want of dice, the round is void.
    Out(Seat, Out),
    /// There is a proof against this seat.
    Cheated(Seat, FraudKind),
    /// What the table is waiting for has changed.
    Waiting(Wait),
    /// A player says that another's time is up.
    Accused {
        /// Who was waited for.
        seat: Seat,
        /// Everyone who has said so.
        by: Seats,
        /// How many it takes to put them out.
        needed: usize,
    },
    /// A line of chat. In a lobby, the seat is the place in the room.
    Chat(Seat, Text),
    /// A player stopped their own clock, or started it again.
    Paused(Seat, bool),
    /// An intent was refused, for this reason. Nothing else has changed.
    Rejected(String),
    /// Nothing has happened for five turn times. The game goes on if the others come back.
    Stalled,
    /// This peer cannot play on. It still takes [`Intent::Leave`](crate::Intent::Leave), and tells
    /// nothing more of the game but its [`End`](Self::End).
    Halted(Halt),
    /// The game is over for this peer.
    End(Finish),
    /// This seat has opened a lobby for a rematch.
    RematchOffered(Seat),
    /// Someone's time is up, and this peer asks its player what to do; `None` once it no longer does.
    Overdue(Option<Overdue>),
    /// The table's pause has begun or changed; `None` once the clocks run again.
    TablePause(Option<Pause>),
    /// Too few voters are left to decide anything; `None` once there are enough again.
    Shortage(Option<Shortage>),
    /// The others who are watching, as they now stand.
    Spectators(Vec<Spectator>),
    /// A line of chat from someone who has no seat.
    SpectatorChat(Spectator, Text),
}

/// Someone who watches. Anyone with the invite can, under any name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spectator {
    /// Their key.
    pub key: Key,
    /// The name that they give.
    pub name: Text,
    /// Whether they came late, and wait for a seat in the next game.
    pub wants_seat: bool,
}

/// The question that a [person](crate::Conduct::Person) is asked when someone's time is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overdue {
    /// Who is late.
    pub seats: Seats,
    /// For what.
    pub step: Step,
    /// Whether the player has lately answered with [`Intent::Wait`](crate::Intent::Wait).
    pub chose_to_wait: bool,
    /// The time from now until this peer accuses them, if it gets no further answer.
    pub left: Duration,
}

/// A pause of the whole table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pause {
    /// Who called it.
    pub by: Seat,
    /// The voters who have not said that their clock has stopped.
    pub counting: Seats,
    /// Whether it has been ended, so that the clocks are about to start.
    pub ending: bool,
    /// Who ended it; `None` if it stands, or ran out.
    pub ended_by: Option<Seat>,
    /// The time from now until it runs out or, if it is ending, until the clocks start.
    pub left: Duration,
}

/// The absences that leave a table unable to put anyone out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shortage {
    /// The voters whose connection is lost, or whose time is up.
    pub missing: Seats,
    /// Whether the time of any of them is up.
    pub overdue: bool,
}

/// A lobby.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Room {
    /// How the table will play.
    pub terms: Terms,
    /// The number of players at which it starts, whether or not they are ready.
    pub seats: Option<usize>,
    /// Who is here, in seat order. The first is the opener.
    pub members: Vec<Member>,
    /// One's own place, once seated.
    pub me: Option<Seat>,
    /// Whether this peer waits for [`Intent::Ready`](crate::Intent::Ready) to accept the terms.
    pub undecided: bool,
    /// Whether it follows a game.
    pub rematch: bool,
    /// Whether the opener has not been heard for a while, and is being waited for.
    pub opener_silent: bool,
    /// Who has the place that the terms keep for a witness. In chat, they have the place after the
    /// last of the members.
    pub witness: Option<Member>,
    /// Whether that is this peer, which is then none of the members.
    pub witnessing: bool,
    /// Whether this peer only watches.
    pub watching: bool,
    /// The terms that these have replaced, if they have changed since this peer first saw any.
    pub earlier_terms: Option<Terms>,
    /// The people for whom a rematch waits.
    pub missing: Vec<Text>,
    /// The people from the last game who are no longer connected.
    pub gone: Vec<Text>,
    /// The score from which the game will start.
    pub score: Score,
}

/// Someone in a lobby.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// Their key.
    pub key: Key,
    /// Their name.
    pub name: Text,
    /// For a bot, the key of whoever runs it.
    pub owner: Option<Key>,
    /// Whether they are ready to start.
    pub ready: bool,
}

/// Why there is no seat. It displays as cause and next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum TurnedAway {
    #[error("the table is full; ask the opener for a seat, or watch the game")]
    Full,
    #[error("the table is full and its game has already begun; watch it, or open your own table")]
    Begun,
    #[error("you already have a seat in this game; resume it where you saved it")]
    Seated,
    #[error("the opener removed you from the table; ask them for a new invite")]
    Removed,
    #[error("the opener left before the game began; ask for a new invite, or open your own table")]
    OpenerLeft,
    #[error(
        "the opener changed the terms or proposed a false list of players, so nothing was signed; ask for a new table"
    )]
    Tampered,
    #[error("you left the table")]
    Left,
    #[error("the table uses a term from a newer liars-dice; install the latest version")]
    Newer,
    #[error("the table keeps no place for a witness; ask the opener for one that does, or watch")]
    NoWitnessPlace,
    #[error("the table already has a witness; join it as a player, or watch the game")]
    WitnessTaken,
}

/// The table of a game, as this peer finds it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Seating {
    /// The game's id.
    pub id: Hash,
    /// The terms and the players.
    pub genesis: Genesis,
    /// One's own seat; `None` for a spectator. An appointed witness has the seat after the players.
    pub me: Option<Seat>,
    /// Whether this peer came too late to play, and will be offered a seat in the next game.
    pub late: bool,
    /// The game as the first round to be told starts.
    pub game: Game,
    /// Who was already out by then, in the order in which they went.
    pub out: Vec<(Seat, Out)>,
}

/// One's own faces. They stay out of debug output.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Cup(pub Vec<u8>);

impl Deref for Cup {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for Cup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Cup(hidden)")
    }
}

/// A final showdown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reveal {
    /// The round's number.
    pub round: u32,
    /// The bids, the cups, the outcome, and the messages that were checked.
    pub showdown: Arc<Showdown>,
    /// The game afterwards: dice, score and drinking tally.
    pub game: Game,
}

/// Why a player is out. It displays as what they did: "Ann ...".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Out {
    /// They lost their last die.
    Dice,
    /// They left.
    Left,
    /// The others waited too long for them at this step.
    Timeout(Step),
    /// They cheated.
    Cheating(FraudKind),
}

impl From<&Dropped> for Out {
    fn from(grounds: &Dropped) -> Self {
        match grounds {
            Dropped::Cheated(fraud) => Self::Cheating(fraud.kind),
            Dropped::Left(_) => Self::Left,
            Dropped::TimedOut(step, _) => Self::Timeout(*step),
        }
    }
}

impl fmt::Display for Out {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dice => f.write_str("lost the last die"),
            Self::Left => f.write_str("left the table"),
            Self::Timeout(step) => write!(f, "did not {step} in time"),
            Self::Cheating(kind) => write!(f, "cheated: {kind}"),
        }
    }
}

/// What the table is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wait {
    /// These seats have yet to take this step.
    For {
        /// Who.
        seats: Seats,
        /// What.
        step: Step,
        /// The time that they have from now, by this peer's clock, if it is running. Just after a
        /// showdown it is more than the turn time. A peer that resumes or wakes on its own step
        /// cannot know.
        left: Option<Duration>,
    },
    /// The votes that make the round's ending final.
    Votes,
    /// This peer has resumed, and its clock is stopped until these seats are back too, or until
    /// [`Intent::Ready`](crate::Intent::Ready).
    Return(Seats),
}

/// Why a peer cannot play on. It displays as cause and next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum Halt {
    #[error(
        "round {0} has two final endings, so someone signed both; verifying the log names them"
    )]
    Fork(u32),
    #[error(
        "this saved game lacks messages that its seat has signed, so it is damaged, an old backup or a second copy; resume from the latest copy, or leave to concede"
    )]
    Superseded,
    #[error(
        "the saved game lacks this round's dice, so playing on would look like cheating; resume from the original copy, or leave to concede"
    )]
    SecretsMissing,
}

/// How a game ended for this peer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finish {
    /// Whether the game itself is over.
    pub over: bool,
    /// Its winner, if it is over and has one.
    pub winner: Option<Seat>,
    /// Whether this peer left or was dropped.
    pub departed: bool,
    /// The evening's score, with this game in it if it has a winner.
    pub score: Score,
    /// The seats that are out, in the order in which they went.
    pub out: Vec<(Seat, Out)>,
}
