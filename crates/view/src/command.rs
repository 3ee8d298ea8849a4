//! What a typed line asks for, and what a visit asks of whoever runs it.

use std::{fmt, str::FromStr};

use liars_dice_bots::Level;
use liars_dice_protocol::{Intent, Key, Terms, Text};
use liars_dice_rules::{Move, Seat, words};

/// What a visit asks of its caller.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Give this to the peer.
    Send(Intent),
    /// Seat a bot.
    AddBot(Level),
    /// Put this on the clipboard.
    Copy(String),
    /// Ring the bell: it is the player's turn.
    Bell,
    /// The player skipped a reveal, so bots need not wait for it.
    Skipped,
    /// End the visit. A seat that has not been left can be resumed.
    Close,
    /// End the visit, and the program with it.
    Interrupt,
    /// Start serving the page for browsers, and give the visit its link.
    ServePage,
    /// Save these terms under this name and, if the flag is set, this table's invite with them.
    SaveTable(Text, Terms, bool),
    /// Make a [`Review`](crate::Review) from the game's log, and show the page of this seat, or of
    /// everyone. Plain mode leaves out the list of every move unless the flag is set.
    Review(Option<Seat>, bool),
    /// Ask that the player's key be tied to the club's member of this name.
    ClaimMembership(String),
    /// Approve this key's request for such a tie.
    ApproveTie(Key),
}

/// One typed line's meaning: a move, or a command that begins with `/`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// Something for the peer to do, such as a move or a line of chat.
    Intend(Intent),
    /// Seat a bot.
    AddBot(Level),
    /// Remove whoever has this name from the lobby.
    Remove(String),
    /// Let browsers join.
    InvitePhones,
    /// Something that the visit can answer by itself.
    Ask(Question),
    /// Make these changes to the terms, such as `dice 3, turn-time 30`.
    ChangeTerms(String),
    /// Save the table under this name and, if the flag is set, keep its invite.
    SaveTable(Text, bool),
    /// Review the moves of the player with this name, or one's own if it is empty. If the flag is
    /// set, list every move.
    Review(String, bool),
    /// Say that one is the club's member of this name, on another key.
    ClaimMembership(String),
    /// Approve such a claim by the key that begins with these digits.
    ApproveTie(String),
}

/// What a player can ask without the table hearing of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// What can be typed.
    Help,
    /// The dice and the bids of this round.
    Table,
    /// Who is here.
    Who,
    /// The chance of this bid, or else of the standing one.
    Odds(Option<Move>),
    /// The club's standings.
    Standings,
}

/// Why a line means nothing. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// Whether the line was meant as a move, since it was no command.
    pub as_move: bool,
    why: String,
}

pub(crate) const HELP: &str = "\
On your turn, type a bid such as 3x5 or \"three fives\", or liar to challenge the last one.
In common-hand, call a hand such as two-pair. In perudo, exact claims that the bid is just right.
/table repeats your dice and the bids. /odds 3x5 gives a bid's chances. /who lists the players.
/say TEXT chats. /pause pauses the table, and /ready ends a pause. /leave gives up your seat.
When someone's time is up, /wait gives them more, and /out votes to put them out.
In a lobby: /ready, /bot to add a bot, /remove NAME, /witness, and /web to invite phones. After a game: /rematch.
/review then gives the coach's view of your play, and /moves lists every move. Both take a player's name, or everyone.
/name NAME changes your name in a lobby. Its opener can change the terms, as in /terms dice 3.
/save NAME saves the table for another day, and /keep NAME saves it with this invite.
At a club table: /standings. /iam NAME says that you are that member on a new key, and /approve KEY agrees.";

impl FromStr for Command {
    type Err = Mistake;

    fn from_str(line: &str) -> Result<Self, Mistake> {
        let line = line.trim();
        let Some(command) = line.strip_prefix('/') else {
            return match (line.to_lowercase().as_str(), line.parse::<Move>()) {
                ("?" | "help", _) => Ok(Self::Ask(Question::Help)),
                (_, Ok(mv)) => Ok(Self::Intend(Intent::Move(mv))),
                (_, Err(why)) => Err(Mistake { as_move: true, ..mistake(why) }),
            };
        };
        let (word, rest) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        Ok(match (word.to_lowercase().as_str(), rest.trim()) {
            ("say", text) => Self::Intend(Intent::Say(Text::chat(text).map_err(mistake)?)),
            ("ready", _) => Self::Intend(Intent::Ready),
            ("witness", _) => Self::Intend(Intent::Witness),
            ("pause", _) => Self::Intend(Intent::Pause),
            ("wait", _) => Self::Intend(Intent::Wait),
            ("out" | "putout", _) => Self::Intend(Intent::PutOut),
            ("leave", _) => Self::Intend(Intent::Leave),
            ("rematch", _) => Self::Intend(Intent::Rematch),
            ("review" | "coach", who) => Self::Review(who.to_owned(), false),
            ("moves", who) => Self::Review(who.to_owned(), true),
            ("bot", "") => Self::AddBot(Level::Bosun),
            ("bot", level) => Self::AddBot(level.parse().map_err(mistake)?),
            ("remove", who) => Self::Remove(who.to_owned()),
            ("name", name) => Self::Intend(Intent::Rename(Text::name(name).map_err(mistake)?)),
            ("terms", changes) => Self::ChangeTerms(changes.to_owned()),
            (word @ ("save" | "keep"), name) => {
                Self::SaveTable(Text::name(name).map_err(mistake)?, word == "keep")
            }
            ("iam", "") => return Err(mistake("give your name in the club, as in /iam Ann")),
            ("iam", name) => Self::ClaimMembership(name.to_owned()),
            ("approve", key) => Self::ApproveTie(key.to_owned()),
            ("standings", _) => Self::Ask(Question::Standings),
            ("web", _) => Self::InvitePhones,
            ("help", _) => Self::Ask(Question::Help),
            ("table" | "dice", _) => Self::Ask(Question::Table),
            ("who", _) => Self::Ask(Question::Who),
            ("odds", "") => Self::Ask(Question::Odds(None)),
            ("odds", bid) => Self::Ask(Question::Odds(Some(bid.parse().map_err(mistake)?))),
            _ => {
                let known = "/say TEXT, /ready, /pause, /leave or /help";
                return Err(mistake(format!("there is no such command: try {known}")));
            }
        })
    }
}

fn mistake(why: impl fmt::Display) -> Mistake {
    Mistake { as_move: false, why: words::sentence(why) }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.why)
    }
}

impl std::error::Error for Mistake {}
