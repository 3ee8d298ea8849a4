//! The updates that wait to be read. The seat never waits for their reader, so a terminal that is
//! held cannot cost its player the game.

use std::{
    collections::{HashSet, VecDeque},
    mem::{Discriminant, discriminant},
    sync::{Mutex, MutexGuard, PoisonError},
};

use liars_dice_language::t;
use liars_dice_protocol::{Event, Key};
use liars_dice_rules::Seat;
use tokio::sync::Notify;

use crate::{Error, Update};

/// The most updates that wait, beside those that tell the course of a game. There are fewer of
/// those than there are messages in its ledger, which is in memory anyway.
const MOST: usize = 4096;

/// The most peers whose connection is remembered from among the updates that are thinned out.
const LINKS: usize = 64;

/// A visit's unread updates.
#[derive(Default)]
pub struct Backlog {
    queue: Mutex<UnreadUpdates>,
    arrival: Notify,
}

#[derive(Default)]
struct UnreadUpdates {
    updates: VecDeque<Update>,
    /// How many of them are not [`Worth::Lasting`].
    passing: usize,
    /// The lines that were left out since the reader was last told.
    lost_lines: usize,
    closed: bool,
}

/// For how long an unread update is worth keeping.
#[derive(PartialEq, Eq, Hash)]
enum Worth {
    /// It is part of the course of the game.
    Lasting,
    /// It is a line to read, and no later update rests on it.
    Line,
    /// Until a later one about the same thing.
    UntilReplaced(Subject),
}

#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Link(Key),
    Pause(Seat),
    Event(Discriminant<Event>),
    Other(Discriminant<Update>),
}

fn worth(update: &Update) -> Worth {
    Worth::UntilReplaced(match update {
        Update::Notice(_)
        | Update::Game(Event::Reaction(..) | Event::SideScore(..))
        | Update::Game(Event::Chat(..) | Event::SpectatorChat(..) | Event::Rejected(_)) => {
            return Worth::Line;
        }
        Update::Link { key, .. } | Update::Lost(key) => Subject::Link(*key),
        Update::Game(Event::Paused(seat, _)) => Subject::Pause(*seat),
        Update::Game(
            event @ (Event::Lobby(_)
            | Event::Waiting(_)
            | Event::Overdue(_)
            | Event::Witness(_)
            | Event::TablePause(_)
            | Event::Shortage(_)
            | Event::Stalled
            | Event::Stuck(_)
            | Event::Spectators(_)
            | Event::WantsSeat(_)
            | Event::RematchOffered(_)),
        ) => Subject::Event(discriminant(event)),
        Update::Game(_) | Update::Logged(_) | Update::Failed(_) => return Worth::Lasting,
        Update::Invite { .. }
        | Update::Reachability(_)
        | Update::Nostr(_)
        | Update::DirectPath(_)
        | Update::Friends(_)
        | Update::Club(_)
        | Update::TableSaved(..) => Subject::Other(discriminant(update)),
    })
}

impl UnreadUpdates {
    /// Leaves the later half of the passing updates alone. Of the earlier half, it keeps only the
    /// last on each subject, so that every line that remains is read in its true setting.
    fn thin_out(&mut self) {
        let (mut passing, mut subjects, mut links) = (0, HashSet::new(), 0);
        for update in std::mem::take(&mut self.updates).into_iter().rev() {
            let worth = worth(&update);
            let is_passing = worth != Worth::Lasting;
            let keep = match worth {
                _ if passing < MOST / 2 => true,
                Worth::Lasting => true,
                Worth::Line => {
                    self.lost_lines += 1;
                    false
                }
                Worth::UntilReplaced(Subject::Link(_)) if links == LINKS => false,
                Worth::UntilReplaced(subject) => {
                    let is_link = matches!(subject, Subject::Link(_));
                    let is_last = subjects.insert(subject);
                    links += usize::from(is_link && is_last);
                    is_last
                }
            };
            if keep {
                passing += usize::from(is_passing);
                self.updates.push_front(update);
            }
        }
        self.passing = passing;
    }

    fn pop(&mut self) -> Option<Update> {
        // The invite is promised to come first.
        if self.lost_lines > 0 && !matches!(self.updates.front(), Some(Update::Invite { .. })) {
            return Some(Update::Notice(t!(
                "The game went on while its output was not read, and {count} lines of chat and notices \
                 were left out.",
                count = std::mem::take(&mut self.lost_lines)
            )));
        }
        let update = self.updates.pop_front()?;
        self.passing -= usize::from(worth(&update) != Worth::Lasting);
        Some(update)
    }
}

impl Backlog {
    fn queue(&self) -> MutexGuard<'_, UnreadUpdates> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn push(&self, update: Update) {
        let mut queue = self.queue();
        queue.passing += usize::from(worth(&update) != Worth::Lasting);
        queue.updates.push_back(update);
        if queue.passing > MOST {
            queue.thin_out();
        }
        self.arrival.notify_one();
    }

    /// Says that nothing more will come.
    pub(super) fn close(&self) {
        self.queue().closed = true;
        self.arrival.notify_one();
    }

    /// The next update, or `None` once the visit is over. Safe to cancel.
    pub async fn next(&self) -> Option<Update> {
        loop {
            {
                let mut queue = self.queue();
                let update = queue.pop();
                if update.is_some() || queue.closed {
                    return update;
                }
            }
            self.arrival.notified().await;
        }
    }

    /// Takes the failure that ended the session, unless it has been read.
    pub(super) fn unread_failure(&self) -> Option<Error> {
        std::iter::from_fn(|| self.queue().pop()).find_map(|update| match update {
            Update::Failed(error) => Some(error),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use liars_dice_protocol::Text;
    use liars_dice_rules::{Move, Seat};

    use super::*;

    #[test]
    fn a_flood_that_nobody_reads_is_bounded_and_loses_nothing_of_the_game() {
        let backlog = Backlog::default();
        backlog.push(Update::Game(Event::Paused(Seat(3), true)));
        let lines = 5 * MOST;
        for number in 0..lines {
            let stranger = std::array::from_fn(|byte| (number >> (8 * (byte % 2))) as u8);
            backlog.push(Update::Lost(Key(stranger)));
            backlog
                .push(Update::Game(Event::Chat(Seat(0), Text::chat(&number.to_string()).unwrap())));
            if number % 100 == 0 {
                backlog.push(Update::Game(Event::Move(Seat(number / 100), Move::Liar)));
            }
            assert!(backlog.queue().updates.len() <= MOST + number / 100 + 1);
        }
        backlog.close();

        let (mut moves, mut chat, mut notices, mut paused) = (vec![], vec![], vec![], false);
        while let Some(update) = futures::executor::block_on(backlog.next()) {
            match update {
                Update::Game(Event::Move(seat, _)) => moves.push(seat),
                Update::Game(Event::Chat(_, text)) => chat.push(text.to_string()),
                Update::Game(Event::Paused(Seat(3), true)) => paused = true,
                Update::Notice(notice) => notices.push(notice),
                _ => {}
            }
        }
        assert!(paused && moves.into_iter().eq(Seat::all(lines.div_ceil(100))));
        let lost = lines - chat.len();
        assert!(chat.into_iter().eq((lost..lines).map(|number| number.to_string())));
        assert!(matches!(&notices[..], [notice] if notice.contains(&format!(" {lost} lines"))));
    }
}
