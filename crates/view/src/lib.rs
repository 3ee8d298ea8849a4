//! What a player of Liar's Dice sees, in any interface.
//!
//! A [`Visit`] takes the protocol's events and the time. It gives back everything that its player
//! may see, with its words, and the moves and commands on offer. The full screen, plain mode and
//! the browser only draw a visit and pass on what the player chooses, so a feature that is written
//! here works in all of them.
//!
//! Nothing here touches a terminal, a socket, a disk or a clock.

mod club;
mod command;
mod company;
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
mod review;
mod round;
mod setup;
mod table;
mod talk;
mod typed_terms;
mod visit;

pub use self::{
    club::TieQuestion,
    command::{Action, Command, Mistake, Question},
    company::{Company, Known, Link},
    guide::{MOTTO, StartItem, how_to_play, skill},
    invitation::Invitation,
    lesson::{Lesson, Topic},
    lobby::{LobbyView, MemberView},
    offer::{Controls, Offer},
    phrase::{Mood, Phrase},
    review::{Decision, MoveRow, Review, ReviewPage, RoundReview, Tally},
    round::RoundSoFar,
    setup::{Setting, SettingView, Setup},
    table::{
        Aside, BidView, Deed, Die, Felt, Figure, Heading, MoveOffer, Picker, Placing, PlayerView,
        Proof, ProofRow, SeatView, TableView, Tone, reveal_length,
    },
    talk::Remark,
    visit::{Arrival, QuitChoices, Stage, Visit},
};
