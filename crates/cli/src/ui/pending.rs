//! Lines from a pipe that wait for their time. A program may send a whole game's moves at once.

use std::collections::VecDeque;

use liars_dice_view::{Arrival, Command, TableView, Visit};

use super::input::Typed;
use crate::Intent;

/// Lines that may wait. Past that, the pipe waits.
const MAX_PENDING: usize = 1024;

#[derive(Default)]
pub(super) struct Pending(VecDeque<Typed>);

impl Pending {
    pub fn push(&mut self, typed: Typed) {
        self.0.push_back(typed);
    }

    pub fn has_room(&self) -> bool {
        self.0.len() < MAX_PENDING
    }

    /// Takes the first line whose time has come. Moves keep their order, and leaving waits for
    /// everything before it. A person's lines never wait.
    pub fn next_due(
        &mut self,
        visit: &Visit,
        at_terminal: bool,
        may_be_a_copy: bool,
    ) -> Option<Typed> {
        let table = visit.table();
        let (seated, starting) = match (table, visit.lobby()) {
            (Some(_), _) => (true, false),
            (_, Some(lobby)) => {
                let room = lobby.room();
                let filling = visit.arrival() == Arrival::AgainstBots;
                let lacks_witness = room.terms.witness_seat && room.witness.is_none();
                let is_full = room.seats == Some(room.members.len()) && !lacks_witness;
                // After a change of terms, a full table still waits for people to agree.
                let starting = filling || is_full && room.earlier_terms.is_none();
                (visit.is_seated() || room.watching, starting)
            }
            _ => (false, true),
        };
        // Leaving must not come before there is a table, nor as one starts, nor undo a challenge.
        let may_leave = seated && !starting && !table.is_some_and(TableView::is_challenging);
        let still_returning = visit.arrival() == Arrival::Resuming && !seated;
        let is_due = |(place, typed): (usize, &Typed)| match typed {
            // A second copy of a seat must not concede the first one's game because its input ended.
            Typed::End if visit.halt().is_some() || may_be_a_copy => false,
            _ if at_terminal => true,
            _ if typed.is_move() => table.is_some_and(|table| table.unanswered_turn().is_some()),
            Typed::Command(Command::Intend(Intent::Leave))
                if visit.halt().is_some() || still_returning =>
            {
                true
            }
            Typed::Command(Command::Intend(Intent::Leave)) | Typed::End => place == 0 && may_leave,
            Typed::Command(Command::Intend(Intent::Say(_))) => seated && !starting,
            Typed::Command(Command::Intend(Intent::Pause | Intent::PauseTable)) => {
                table.is_some_and(|t| t.finish().is_none())
            }
            Typed::Command(Command::Intend(Intent::Witness)) => seated || visit.lobby().is_some(),
            Typed::Command(
                Command::AddBot(_)
                | Command::Remove(_)
                | Command::ChangeTerms(_)
                | Command::SaveTable(..),
            ) => seated,
            _ => true,
        };
        let place = self.0.iter().enumerate().position(is_due)?;
        self.0.remove(place)
    }
}
