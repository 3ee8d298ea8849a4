//! Why something cannot be done in a club, or with a wager.

use liars_dice_club::Barred;
use liars_dice_language::t;
use liars_dice_protocol::{Hash, Text};
use liars_dice_rules::words::{either, list};

use super::{Words, anywhere, say};

/// A refusal about a club or a wager. The text in it is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClubProblem {
    /// No club has this name. The player has these.
    NoSuchClub(String, Vec<Text>),
    /// These clubs all have this name.
    SeveralClubs(String, Vec<Hash>),
    /// The player has a club of this name already.
    ClubExists(Text),
    /// The file of a club's charter cannot be used, for this reason.
    LostCharter(String, String),
    /// A file to import is of a club that the player is not in, and lacks its charter.
    NoCharter,
    /// A file to import cannot be read. It holds the cause and the next step.
    BadArchive(String),
    /// The player's key is no member's.
    NotMember,
    /// The table is a club's, and has no seat for this player.
    NoSeat {
        /// What the club is called.
        club: Text,
        /// Why not.
        why: Barred,
    },
    /// Only this club's admins, who have these names, may do that.
    NotAdmin(Text, Vec<String>),
    /// The player's vote for an admin would not count.
    NoVote,
    /// The player may not merge those two members.
    MayNotMerge,
    /// They are one member already.
    SameMember,
    /// No member of this name has been merged into another.
    NotMerged(String),
    /// A file to import is larger than a browser takes, which is so many megabytes.
    TooLarge(u64),
    /// No member has this name. The club has these.
    NoSuchMember(String, Vec<String>),
    /// Another member has this name.
    NameTaken(Text),
    /// An admin's rank cannot be changed.
    AdminStays,
    /// No member has the key.
    NoSuchKey,
    /// The key has no tie that an admin can undo.
    NotTied,
    /// The seasons cannot be counted further.
    LastSeason,
    /// No game's id begins so.
    NoSuchGame(String),
    /// Several games' ids begin so.
    SeveralGames(String),
    /// The game whose id begins so has no wager, or no winner.
    NoWager(String),
    /// The wager is owed to this other player.
    NotWinner(String),
    /// Only these players owe the wager.
    NotDebtor(Vec<String>),
}

impl ClubProblem {
    pub(super) fn is_wrong_usage(&self) -> bool {
        !matches!(
            self,
            Self::LostCharter(..)
                | Self::NoCharter
                | Self::BadArchive(_)
                | Self::NotMember
                | Self::NoSeat { .. }
                | Self::NotAdmin(..)
                | Self::NoVote
                | Self::MayNotMerge
                | Self::TooLarge(_)
                | Self::NotTied
                | Self::LastSeason
                | Self::NotWinner(_)
        )
    }

    pub(super) fn words(&self) -> Words {
        match self {
            Self::NoSuchClub(name, clubs) if clubs.is_empty() => say(
                t!("you are in no club called {name}", name),
                t!("found one with `liars-dice club new NAME`, or open a club's link"),
                t!("open a club's link"),
            ),
            Self::NoSuchClub(name, clubs) => anywhere(
                t!("you are in no club called {name}", name),
                t!("you have {clubs}", clubs = list(clubs)),
            ),
            Self::SeveralClubs(name, ids) => anywhere(
                t!("several clubs are called {name}", name),
                t!(
                    "name one by its id, among {ids}",
                    ids = list(ids.iter().map(|id| format!("{id:.8}")))
                ),
            ),
            Self::ClubExists(name) => anywhere(
                t!("you already have a club called {name}", name),
                t!("choose another name"),
            ),
            Self::LostCharter(file, why) => anywhere(
                t!("a club's charter, {file}, is damaged ({why})", file, why),
                t!("import a member's export, or sit down at the club's table"),
            ),
            Self::NoCharter => anywhere(
                t!("you are not in its club, and it holds no charter"),
                t!("ask a member for an export"),
            ),
            Self::BadArchive(why) => anywhere(why, ""),
            Self::NotMember => anywhere(
                t!("the club does not know this device"),
                t!("say who you are at its table first"),
            ),
            Self::NoSeat { club, why: Barred::Removed } => anywhere(
                t!(
                    "the table seats only members of {club}, from which you have been removed",
                    club
                ),
                t!("ask an admin of the club"),
            ),
            Self::NoSeat { club, why: Barred::DoorClosed } => anywhere(
                t!(
                    "the table seats only members of {club}, and its organiser may let nobody in",
                    club
                ),
                t!("sit down once at an admin's table"),
            ),
            Self::NoSeat { club, why: Barred::Refused } => anywhere(
                t!("a member of {club} has refused to let you in", club),
                t!("ask them why"),
            ),
            Self::NoSeat { club, why: Barred::NameTaken } => anywhere(
                t!("a member of {club} has your name", club),
                t!("if you are that member, send /iam NAME at once, and otherwise give another \
                     --name"),
            ),
            Self::NoSeat { club, why: Barred::GuestKey } => anywhere(
                t!(
                    "another liars-dice is using this home's key, and a guest's key cannot join \
                     {club}",
                    club
                ),
                t!("close the other one, and join again"),
            ),
            Self::NotAdmin(club, admins) => anywhere(
                t!("only an admin of {club} can do that, from a device that was made one", club),
                t!(
                    "ask {names}, or have most members vote for a new admin",
                    names = either(admins)
                ),
            ),
            Self::NoVote => anywhere(
                t!("only a device that an admin has let in, or has played with, has a vote"),
                t!("ask the other members to vote"),
            ),
            Self::MayNotMerge => anywhere(
                t!("a merger takes the word of an admin who is neither of the two"),
                t!("if one of them is an admin, ask any other member"),
            ),
            Self::SameMember => anywhere(t!("those are one member already"), ""),
            Self::NotMerged(name) => say(
                t!("nobody called {name} has been merged into another member", name),
                t!("`liars-dice club members NAME` lists them"),
                "",
            ),
            Self::TooLarge(most) => anywhere(
                t!("the file is larger than the {most} MB that a browser takes", most),
                t!("sit down at the club's table, which brings its games"),
            ),
            Self::NoSuchMember(name, members) => anywhere(
                t!("no member is called {name}", name),
                t!("the club has {names}", names = list(members)),
            ),
            Self::NameTaken(name) => {
                anywhere(t!("another member is called {name}", name), t!("choose another name"))
            }
            Self::AdminStays => {
                anywhere(t!("an admin is always a member, and may always admit"), "")
            }
            Self::NoSuchKey => say(
                t!("no member has that key"),
                t!("`liars-dice club members NAME` lists them"),
                "",
            ),
            Self::NotTied => say(
                t!("that key is not tied, or the member approved it themselves"),
                t!("`liars-dice club remove` bars them"),
                t!("removing the member bars them"),
            ),
            Self::LastSeason => anywhere(t!("the club has had its last season"), ""),
            Self::NoSuchGame(id) => {
                say(t!("there is no game {id}", id), t!("`liars-dice history` lists them"), "")
            }
            Self::SeveralGames(id) => {
                anywhere(t!("several games begin with {id}", id), t!("give more digits"))
            }
            Self::NoWager(id) => anywhere(t!("nobody owes a wager for game {id}", id), ""),
            Self::NotWinner(winner) => anywhere(
                t!("only whoever is owed a wager can say whether it is paid"),
                t!("ask {winner}", winner),
            ),
            Self::NotDebtor(debtors) => say(
                t!("that wager is owed by {names}", names = list(debtors)),
                t!("give --by one such name"),
                "",
            ),
        }
    }
}
