//! What a typed line asks for, and what a visit asks of whoever runs it.

use std::{fmt, str::FromStr};

use liars_dice_bots::Level;
use liars_dice_club::ClubRequest;
use liars_dice_language::{msg, t};
use liars_dice_protocol::{Intent, Reaction, Terms, Text};
use liars_dice_rules::{Move, Seat, words};

/// What a visit asks of its caller.
#[derive(Clone, Debug, PartialEq, Eq)]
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
    /// Ask this of the table's club.
    Club(ClubRequest),
}

/// One typed line's meaning: a move, or a command that begins with `/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// Something for the peer to do, such as a move or a line of chat.
    Intend(Intent),
    /// Seat a bot.
    AddBot(Level),
    /// Remove whoever has this name from the lobby.
    Remove(String),
    /// Call the standing bid true, or else a bluff.
    SideCall(bool),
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
    /// Ask this of the table's club.
    Club(ClubRequest),
    /// Approve, or else refuse, the application with this name, or whose key begins with these digits.
    Answer(String, bool),
}

/// What a player can ask without the table hearing of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
pub struct Mistake {
    /// Whether the line was meant as a move, since it was no command.
    pub as_move: bool,
    why: String,
}

pub(crate) const HELP: &[&str] = &[
    msg!(
        "On your turn, type a bid such as 3x5 or \"three fives\", or liar to challenge the last \
         one."
    ),
    msg!(
        "In common-hand, call a hand such as two-pair. In perudo, exact claims that the bid is \
         just right."
    ),
    msg!(
        "/table repeats your dice and the bids. /odds 3x5 gives a bid's chances. /who lists the \
         players."
    ),
    msg!(
        "/say TEXT chats. /pause pauses the table, and /ready ends a pause. /leave gives up your \
         seat."
    ),
    msg!(
        "/laugh, /doubt, /wow, /bravo and /ouch react. Once you are out, /true or /bluff calls the last bid."
    ),
    msg!("When someone's time is up, /wait gives them more, and /out votes to put them out."),
    msg!(
        "In a lobby: /ready, /unready, /bot to add a bot, /remove NAME, /witness, and /web to \
         invite phones. After a game: /rematch."
    ),
    msg!(
        "/review then gives the coach's view of your play, and /moves lists every move. Both \
         take a player's name, or everyone."
    ),
    msg!("/watch gives up your place in the next game, and /sit asks for one."),
    msg!(
        "/name NAME changes your name while you have no game. A lobby's organiser can change the \
         terms, as in /terms dice 3."
    ),
    msg!("/save NAME saves the table for another day, and /keep NAME saves it with this invite."),
    msg!(
        "At a club table: /standings. /iam NAME says that you are that member on a new device, \
         and /withdraw takes it back."
    ),
    msg!("/approve NAME lets someone in who asks, and /refuse NAME does not."),
];

const COMMANDS: &str = msg!(
    "typed"
        | "say, ready, unready, witness, watch, sit, pause, wait, out, leave, rematch, review, moves, bot, \
        remove, name, terms, save, keep, iam, withdraw, approve, refuse, standings, web, help, table, who, odds, \
        true, bluff, laugh, doubt, wow, bravo, ouch"
);

/// The English for a command that is typed in the player's language.
fn in_english(word: &str) -> String {
    let mut english = COMMANDS.trim_start_matches("typed\u{4}").split(", ");
    let known =
        liars_dice_language::typed_place(COMMANDS, word).and_then(|place| english.nth(place));
    known.map_or(word.to_lowercase(), str::to_owned)
}

impl FromStr for Command {
    type Err = Mistake;

    fn from_str(line: &str) -> Result<Self, Mistake> {
        let line = line.trim();
        let Some(command) = line.strip_prefix('/') else {
            return match (in_english(line).as_str(), line.parse::<Move>()) {
                ("?" | "help", _) => Ok(Self::Ask(Question::Help)),
                (_, Ok(mv)) => Ok(Self::Intend(Intent::Move(mv))),
                (_, Err(why)) => Err(Mistake { as_move: true, ..mistake(why) }),
            };
        };
        let (word, rest) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        Ok(match (in_english(word).as_str(), rest.trim()) {
            ("say", text) => Self::Intend(Intent::Say(Text::chat(text).map_err(mistake)?)),
            (word, _) if let Some(it) = Reaction::ALL.into_iter().find(|it| it.name() == word) => {
                Self::Intend(Intent::React(it))
            }
            (word @ ("true" | "bluff"), _) => Self::SideCall(word == "true"),
            ("ready", _) => Self::Intend(Intent::Ready),
            ("unready", _) => Self::Intend(Intent::NotReady),
            ("witness", _) => Self::Intend(Intent::Witness),
            ("watch", _) => Self::Intend(Intent::Watch),
            ("sit", _) => Self::Intend(Intent::TakeSeat),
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
            ("iam", "") => return Err(mistake(t!("give your name in the club, as in /iam Ann"))),
            ("iam", name) => Self::Club(ClubRequest::Claim(name.to_owned())),
            ("withdraw", _) => Self::Club(ClubRequest::Withdraw),
            (word @ ("approve" | "refuse"), who) => Self::Answer(who.to_owned(), word == "approve"),
            ("standings", _) => Self::Ask(Question::Standings),
            ("web", _) => Self::InvitePhones,
            ("help", _) => Self::Ask(Question::Help),
            ("table" | "dice", _) => Self::Ask(Question::Table),
            ("who", _) => Self::Ask(Question::Who),
            ("odds", "") => Self::Ask(Question::Odds(None)),
            ("odds", bid) => Self::Ask(Question::Odds(Some(bid.parse().map_err(mistake)?))),
            _ => {
                return Err(mistake(t!(
                    "there is no such command: try /say TEXT, /ready, /pause, /leave or /help"
                )));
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
