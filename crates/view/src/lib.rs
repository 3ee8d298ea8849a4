//! What a player of Liar's Dice sees, in any interface.
//!
//! A [`Visit`] takes the protocol's events and the time. It gives back everything that its player
//! may see, with its words, and the moves and commands on offer. The full screen, plain mode and
//! the browser only draw a visit and pass on what the player chooses, so a feature that is written
//! here works in all of them.
//!
//! Nothing here touches a terminal, a socket, a disk or a clock.

/// A function for each message that is only a label.
macro_rules! labels {
    ($($name:ident = $message:expr;)*) => {
        $(pub fn $name() -> &'static str { $message })*
    };
}

mod avatar;
mod club;
mod command;
mod contacts;
mod evening;
mod guide;
mod house_rows;
mod invitation;
mod lesson;
mod lobby;
mod narration;
mod offer;
pub mod page;
mod phrase;
mod problem;
mod review;
mod setup;
mod table;
mod talk;
mod typed_terms;
mod unusual;
mod visit;

pub use self::{
    avatar::{Avatar, Colour, Eyes, Mouth},
    club::{ApplicationQuestion, ClubChange, page as club_page},
    command::{Action, Command, Mistake, Question},
    contacts::{Acquaintance, Contacts, Link},
    guide::{StartItem, how_to_play, motto, skill},
    invitation::Invitation,
    lesson::{Lesson, Topic},
    lobby::{LobbyView, MemberView},
    offer::{Controls, Offer},
    phrase::{Mood, Phrase},
    problem::{ClubProblem, Problem, Reader, SeatName, describe_direct_path},
    review::{Decision, MoveRow, Review, ReviewPage, RoundReview, Summary},
    setup::{Setting, SettingView, Setup},
    table::{
        Aside, Award, BidView, Cue, Die, Felt, Figure, Heading, LastAction, MoveOffer, Picker,
        Placing, PlayerView, Proof, ProofRow, Saying, SeatView, TableView, Tone, exclamation,
        fair_play, reveal_length,
    },
    talk::Remark,
    visit::{Arrival, QuitChoices, Stage, Visit},
};
