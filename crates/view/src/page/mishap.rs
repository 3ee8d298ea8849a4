//! Why a page cannot go on, and what to do next.

use liars_dice_protocol::TurnedAway;
use liars_dice_rules::words;

/// Something that ends a visit, or keeps it from starting.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mishap {
    /// The browser lets the page store nothing.
    StorageRefused,
    /// A write found no room.
    StorageFull,
    /// What the page had stored is gone.
    StorageCleared,
    /// A later tab has taken the seat, or the browser's key.
    OtherTab,
    /// The saved seat cannot be read.
    SeatDamaged,
    /// The link holds no invite, for this reason.
    BadLink(String),
    /// The table cannot be reached, for this reason.
    Unreachable(String),
    /// A saved seat's game was not found, for this reason.
    NoGame(String),
    /// The table is a club's, and has no seat for this player, for this reason.
    NotMember(String),
    /// The lobby ended with no seat for this player.
    TurnedAway(TurnedAway),
    /// The player has come back to a table whose game has ended for them.
    GameOver,
    /// There is no such log, or it cannot be read.
    NoLog,
    /// The page has met a bug.
    Crashed,
}

impl Mishap {
    /// A few words for a heading.
    pub fn title(&self) -> &'static str {
        match self {
            Self::StorageRefused => "This browser refuses storage",
            Self::StorageFull => "This browser's storage is full",
            Self::StorageCleared => "This browser's storage was cleared",
            Self::OtherTab => "You are playing in another tab",
            Self::SeatDamaged => "Your saved seat is damaged",
            Self::BadLink(_) => "That link leads to no table",
            Self::Unreachable(_) => "The table was not found",
            Self::NoGame(_) => "Your game was not found",
            Self::TurnedAway(_) | Self::NotMember(_) => "You have no seat",
            Self::GameOver => "Your game here is over",
            Self::NoLog => "The log cannot be read",
            Self::Crashed => "The page has stopped",
        }
    }

    /// The cause and the next step, in sentences.
    pub fn advice(&self) -> String {
        match self {
            Self::StorageRefused => {
                "A player must store each move before sending it. Allow this site to store data, \
                 or leave private browsing, and try again. You can still watch."
                    .to_owned()
            }
            Self::StorageFull => {
                "Nothing was sent that is not stored, and your seat is kept. Free some space on \
                 this device, and try again."
                    .to_owned()
            }
            Self::StorageCleared => {
                "Your key and your seat went with it, so this tab will sign nothing more. Tell the \
                 others. You can still watch."
                    .to_owned()
            }
            Self::OtherTab => {
                "Only one tab may sign for you, so this one has stopped. Close it, or bring the \
                 game back here."
                    .to_owned()
            }
            Self::SeatDamaged => "It cannot be played. Give it up, and tell the others.".to_owned(),
            Self::BadLink(why) => words::sentence(why),
            // The network's own advice, after its first sentence, is about a terminal's flags.
            Self::Unreachable(why) => format!(
                "{} Check that the table is still open, and that you are on its network.",
                words::sentence(why.split(". ").next().unwrap_or_default())
            ),
            Self::NoGame(why) => words::sentence(why),
            Self::NotMember(why) => format!("{} Ask its founder.", words::sentence(why)),
            Self::TurnedAway(why @ TurnedAway::Begun) => format!(
                "{} If you had a seat, it is saved in the browser that you sat down in, unless \
                 that has cleared its storage.",
                words::sentence(why)
            ),
            Self::TurnedAway(why) => words::sentence(why),
            Self::GameOver => "If someone offers a rematch, try again to join it.".to_owned(),
            Self::NoLog => "It may have been moved, or cleared. Choose another.".to_owned(),
            Self::Crashed => "That is a bug. Reload the page to return to your seat.".to_owned(),
        }
    }

    /// Whether it is worth offering to watch the game instead.
    pub fn leaves_watching(&self) -> bool {
        use TurnedAway::{Begun, Full};
        matches!(self, Self::StorageRefused | Self::StorageCleared | Self::TurnedAway(Begun | Full))
    }

    /// Whether it is worth offering to try again.
    pub fn may_pass(&self) -> bool {
        use TurnedAway::{Full, OpenerLeft};
        match self {
            Self::StorageCleared | Self::SeatDamaged | Self::BadLink(_) | Self::NoLog => false,
            Self::TurnedAway(why) => matches!(why, Full | OpenerLeft),
            _ => true,
        }
    }

    /// Whether a saved seat stands in the way, which the player may want to give up.
    pub fn strands_a_seat(&self) -> bool {
        matches!(self, Self::SeatDamaged | Self::NoGame(_))
    }
}
