//! How a peer treats absence. This is each peer's own affair: it is no signed term, and it changes
//! no verdict.

/// Who is behind a peer, which decides when it accuses and whether it stays once it is dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Conduct {
    /// A program. It accuses as soon as the turn time is up, unless the late player is
    /// [unheard](crate::Overdue::unheard). Its game ends when it is dropped.
    #[default]
    Program,
    /// A person, or a person's bot. When someone's time is up, it tells
    /// [`Event::Overdue`](crate::Event::Overdue) and with no answer it only seconds another's
    /// accusation, after a reserve of time. If it is dropped, it watches on.
    Person,
    /// A person who wants no reserve. They accuse as a program does, and watch on as a person does.
    StrictPerson,
    /// A witness with no person behind it. It accuses only when the turn time is up and a player has
    /// accused too, so it waits for exactly as long as the players choose to. It never accuses a
    /// seat that is unheard.
    Seconder,
}
