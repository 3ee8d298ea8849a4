//! What a peer tells its player. Every interface is drawn from these alone.

use std::{fmt, ops::Deref, sync::Arc, time::Duration};

use liars_dice_language::{t, tp};
use liars_dice_rules::{Bidding, Game, Move, Seat, words};

use crate::{
    Dropped, FraudKind, Genesis, Hash, Key, NewerTerm, Reaction, Score, Seats, SideScore, Step,
    Terms, Text, round::Showdown,
};

/// Something to show.
#[derive(Clone, Debug)]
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
    /// Who now witnesses for the last two; `None` if nobody does any longer.
    Witness(Option<Seat>),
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
    /// A player shows a feeling.
    Reaction(Seat, Reaction),
    /// A player says how their calls of true or bluff went.
    SideScore(Seat, SideScore),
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
    /// The player has chosen to ask for a seat, or else only to watch.
    WantsSeat(bool),
    /// Whether too few seem to be left for the game ever to end. While that is so, a person's
    /// [`Intent::Rematch`](crate::Intent::Rematch) leaves it unfinished, and goes on to another.
    Stuck(bool),
}

/// Someone who watches. Anyone with the invite can, under any name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spectator {
    /// Their key.
    pub key: Key,
    /// The name that they give.
    pub name: Text,
    /// Whether they came late, and wait for a seat in the next game.
    pub wants_seat: bool,
}

/// The question that a [person](crate::Conduct::Person) is asked when someone's time is up. A
/// program is asked only about those who are unheard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overdue {
    /// Who is late.
    pub seats: Seats,
    /// For what.
    pub step: Step,
    /// Those of them who have not been heard from since this peer, or the table, last stopped. They
    /// may have waited and given up, so only [`Intent::PutOut`](crate::Intent::PutOut) accuses them.
    pub unheard: Seats,
    /// Whether the player has lately answered with [`Intent::Wait`](crate::Intent::Wait).
    pub chose_to_wait: bool,
    /// The time from now until this peer would second an accusation, if it gets no further answer.
    pub left: Duration,
}

/// A pause of the whole table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pause {
    /// Who called it. Of several callers, it is this peer, or else the one with most time left.
    pub by: Seat,
    /// The voters who have not said that their clock has stopped.
    pub counting: Seats,
    /// Whether it has been ended, so that the clocks are about to start.
    pub ending: bool,
    /// Its caller, if they ended it; `None` if it stands, or ran out.
    pub ended_by: Option<Seat>,
    /// The time from now until it runs out or, if it is ending, until the clocks start.
    pub left: Duration,
}

/// The absences that leave a table unable to put anyone out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortage {
    /// The voters whose connection is lost, or whose time is up.
    pub missing: Seats,
    /// Whether the time of any of them is up.
    pub overdue: bool,
}

/// A lobby.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Room {
    /// How the table will play.
    pub terms: Terms,
    /// The number of players at which it starts, whether or not they are ready.
    pub seats: Option<usize>,
    /// Who is here, in seat order. The first is the organiser.
    pub members: Vec<Member>,
    /// One's own place, once seated.
    pub me: Option<Seat>,
    /// Whether this peer waits for [`Intent::Ready`](crate::Intent::Ready) to accept the terms.
    pub undecided: bool,
    /// For a rematch, the game that it follows.
    pub after: Option<Hash>,
    /// How many times a guest has taken it over from an organiser who had gone.
    pub handovers: u32,
    /// Whether the organiser has not been heard for a while, and is being waited for.
    pub organiser_silent: bool,
    /// Who has the place that the terms keep for a witness. In chat, they have the place after the
    /// last of the members.
    pub witness: Option<Member>,
    /// The members who have yet to accept that witness, with [`Intent::Ready`](crate::Intent::Ready).
    pub yet_to_accept: Seats,
    /// Whether the witness is this peer, which is then none of the members.
    pub witnessing: bool,
    /// Whether this peer only watches.
    pub watching: bool,
    /// Whether this peer can go from watching to sitting, and back.
    pub may_change_place: bool,
    /// The terms that these have replaced, if they have changed since this peer first saw any.
    pub earlier_terms: Option<Terms>,
    /// The people for whom a rematch waits.
    pub missing: Vec<Text>,
    /// The people from the last game who are no longer connected.
    pub gone: Vec<Text>,
    /// The score from which the game will start.
    pub score: Score,
}

impl Room {
    /// Whether it follows a game.
    pub fn is_rematch(&self) -> bool {
        self.after.is_some()
    }

    /// Whether the table can start once all are ready, and this peer has yet to say that it is.
    pub fn awaits_my_ready(&self) -> bool {
        let starts_when_ready = self.seats.is_none() || self.is_rematch() && self.members.len() > 1;
        starts_when_ready && self.me.is_some_and(|me| !self.members[me].ready)
    }
}

/// Someone in a lobby.
#[derive(Clone, Debug, PartialEq, Eq)]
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
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum TurnedAway {
    #[error("{}", t!("the table is full; ask the organiser for a seat, or watch the game"))]
    Full,
    #[error("{}", t!("the table is full and its game has already begun; watch it, or open your own table"))]
    Begun,
    #[error("{}", t!("you already have a seat in this game; resume it where you saved it"))]
    Seated,
    #[error("{}", t!("the organiser removed you from the table; ask them for a new invite"))]
    Removed,
    #[error(
        "{}", t!("the organiser left before the game began; ask for a new invite, or open your own table"))]
    OrganiserLeft,
    #[error(
        "{}", t!("the organiser changed the terms or proposed a false score or list of players, so \
         nothing was signed; ask for a new table"))]
    Tampered,
    #[error("{}", t!("you left the table"))]
    Left,
    #[error("{}", t!("the table uses a term from a newer liars-dice; install the latest version"))]
    Newer,
    #[error(
        "{}", t!("the table keeps no place for a witness; ask the organiser for one that does, or watch"))]
    NoWitnessPlace,
    #[error("{}", t!("the table already has a witness; join it as a player, or watch the game"))]
    WitnessTaken,
}

/// The table of a game, as this peer finds it.
#[derive(Clone, Debug)]
pub struct Seating {
    /// The game's id.
    pub id: Hash,
    /// The terms and the players.
    pub genesis: Genesis,
    /// One's own seat; `None` for a spectator. An appointed witness has the seat after the players.
    pub me: Option<Seat>,
    /// Whether this peer came too late to play, and will be offered a seat in the next game.
    pub late: bool,
    /// Whether, if it has no seat, it can ask for one in the next game.
    pub may_sit: bool,
    /// The game as the first round to be told starts.
    pub game: Game,
    /// Who was already out by then, in the order in which they went.
    pub out: Vec<(Seat, Out)>,
    /// The showdown of the round before, if that had one.
    pub last_reveal: Option<Box<LastReveal>>,
}

/// The showdown that a resumed game has just had.
#[derive(Clone, Debug)]
pub struct LastReveal {
    /// The showdown, and the game after it.
    pub reveal: Reveal,
    /// The game before it.
    pub before: Game,
    /// Whether nobody has moved since, so that the others may still be looking at it.
    pub is_fresh: bool,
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

impl Out {
    /// The same in a sentence about the player called `who`, or else to the reader.
    pub fn sentence(self, who: Option<&str>) -> String {
        match self {
            Self::Dice => tp!(who, "You lost the last die.", "{name} lost the last die."),
            Self::Left => tp!(who, "You left the table.", "{name} left the table."),
            Self::Timeout(step) => tp!(
                who,
                "You did not {step} in time.",
                "{name} did not {step} in time.",
                step = words::step(step)
            ),
            Self::Cheating(kind) => {
                tp!(who, "You cheated: {kind}.", "{name} cheated: {kind}.", kind)
            }
        }
    }
}

impl fmt::Display for Out {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dice => f.write_str(t!("lost the last die")),
            Self::Left => f.write_str(t!("left the table")),
            Self::Timeout(step) => {
                f.write_str(&t!("did not {step} in time", step = words::step(step)))
            }
            Self::Cheating(kind) => write!(f, "{}", t!("cheated: {kind}", kind)),
        }
    }
}

/// What the table is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// These seats have yet to take this step.
    For {
        /// Who.
        seats: Seats,
        /// What.
        step: Step,
        /// The time that they have from now, by this peer's clock, if it is running. Just after a
        /// showdown it is more than the turn time. A peer that has been away, or came late, goes
        /// by another player's clock. On its own step it gives no time until it has heard one.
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
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum Halt {
    #[error(
        "{}", t!("round {round} has two final endings, so someone signed both; verifying the log names \
         them", round = .0))]
    Fork(u32),
    #[error(
        "{}", t!("this saved game lacks messages that its seat has signed, so it is damaged, an old \
         backup or a second copy; resume from the latest copy, or leave to concede"))]
    Superseded,
    #[error(
        "{}", t!("the saved game lacks this round's dice, so playing on would look like cheating; resume \
         from the original copy, or leave to concede"))]
    SecretsMissing,
}

/// How a game ended for this peer.
#[derive(Clone, Debug)]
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
    /// Every showdown of the game, those from before this peer came included.
    pub showdowns: Vec<Arc<Showdown>>,
}
