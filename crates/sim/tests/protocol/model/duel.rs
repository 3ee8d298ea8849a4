//! Two players, in seats 0 and 1, with and without a witness in the highest seat that one can have.

use std::collections::BTreeSet;

use liars_dice_protocol::{
    Ending, Seats,
    round::{Poll, Stance},
};
use liars_dice_rules::{MAX_SEATS, Seat};
use stateright::{Model, Property};

use super::{SHOWDOWN, check, every_ending, everyone, finals, options, timely};

/// The seat of an appointed witness beside a full table.
const THIRD: Seat = MAX_SEATS;
const SEATS: [Seat; 3] = [0, 1, THIRD];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum HeadsUpMessage {
    Vote(Ending),
    Leave,
}

type HeadsUpMessages = BTreeSet<(Seat, HeadsUpMessage)>;

struct HeadsUpRound {
    witness: Option<Seat>,
    /// Who signs anything at any time.
    cheaters: Seats,
}

impl HeadsUpRound {
    fn poll(&self, acts: &HeadsUpMessages) -> Poll {
        let mut poll = Poll::new(1, everyone(2), self.witness);
        for &(seat, act) in acts {
            match act {
                HeadsUpMessage::Vote(ending) => poll.cast(0, seat, Some(ending)),
                HeadsUpMessage::Leave => poll.leave(seat),
            }
        }
        poll
    }

    fn finals(&self, acts: &HeadsUpMessages) -> usize {
        finals(&self.poll(acts), &every_ending(2)).len()
    }

    /// Whether `voters` finish, if `current` is all that they find current.
    fn finish(&self, acts: &HeadsUpMessages, voters: &[Seat], current: Ending) -> bool {
        let stance = Stance::new(every_ending(2), vec![current], Seats::default());
        !timely(self.poll(acts), voters.iter().copied().collect(), &stance).is_empty()
    }

    fn stays(&self, acts: &HeadsUpMessages, seat: Seat) -> bool {
        !self.cheaters.contains(seat) && !acts.contains(&(seat, HeadsUpMessage::Leave))
    }
}

/// The seats whose messages prove them to be cheats.
fn proven(acts: &HeadsUpMessages) -> Seats {
    let value = |&(seat, act): &(Seat, HeadsUpMessage)| match act {
        HeadsUpMessage::Vote(ending) => (seat, ending),
        HeadsUpMessage::Leave => (seat, Ending::Drop(seat)),
    };
    let values: BTreeSet<_> = acts.iter().map(value).collect();
    SEATS
        .into_iter()
        .filter(|&seat| values.iter().filter(|(by, _)| *by == seat).count() > 1)
        .collect()
}

impl Model for HeadsUpRound {
    type State = HeadsUpMessages;
    type Action = (Seat, HeadsUpMessage);

    fn init_states(&self) -> Vec<HeadsUpMessages> {
        vec![HeadsUpMessages::new()]
    }

    fn actions(&self, acts: &HeadsUpMessages, actions: &mut Vec<(Seat, HeadsUpMessage)>) {
        let (poll, endings) = (self.poll(acts), every_ending(2));
        for seat in SEATS {
            let cheats = self.cheaters.contains(seat);
            let honest = options(&poll, seat, &endings, false).into_iter().filter_map(|(_, v)| v);
            let votes = if cheats { endings.clone() } else { honest.collect() };
            actions.extend(votes.into_iter().map(|ending| (seat, HeadsUpMessage::Vote(ending))));
            if seat < 2 && (cheats || !poll.defers_leave(seat)) {
                actions.push((seat, HeadsUpMessage::Leave));
            }
        }
    }

    fn next_state(
        &self,
        acts: &HeadsUpMessages,
        action: (Seat, HeadsUpMessage),
    ) -> Option<HeadsUpMessages> {
        Some(acts.iter().copied().chain([action]).collect())
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::sometimes("an ending", |duel: &Self, acts| duel.finals(acts) == 1),
            Property::always("a fork proves a cheat", |duel: &Self, acts| {
                duel.finals(acts) <= 1 || !proven(acts).is_empty()
            }),
            Property::always("nobody honest is blamed", |duel: &Self, acts| {
                proven(acts).iter().all(|seat| duel.cheaters.contains(seat))
            }),
            Property::always("two players who stay need no witness", |duel: &Self, acts| {
                !(duel.stays(acts, 0) && duel.stays(acts, 1))
                    || duel.finish(acts, &[0, 1], SHOWDOWN)
            }),
            Property::always("a leave needs no witness", |duel: &Self, acts| {
                [(0, 1), (1, 0)].into_iter().all(|(stayer, leaver)| {
                    !(duel.stays(acts, stayer) && acts.contains(&(leaver, HeadsUpMessage::Leave)))
                        || duel.finish(acts, &[stayer], Ending::Drop(leaver))
                })
            }),
            Property::always("a witness settles a quit", |duel: &Self, acts: &HeadsUpMessages| {
                [(0, 1), (1, 0)].into_iter().all(|(stayer, quitter)| {
                    let spent = acts.contains(&(THIRD, HeadsUpMessage::Vote(Ending::Drop(stayer))));
                    // Once anyone honest has voted a showdown, it is current for good.
                    let shown = [stayer, THIRD]
                        .iter()
                        .any(|&s| acts.contains(&(s, HeadsUpMessage::Vote(SHOWDOWN))));
                    let current = if shown { SHOWDOWN } else { Ending::Drop(quitter) };
                    let owed = duel.witness.is_some() && duel.stays(acts, THIRD) && !spent;
                    !(owed && duel.stays(acts, stayer))
                        || duel.finish(acts, &[stayer, THIRD], current)
                })
            }),
        ]
    }
}

#[test]
fn two_players_agree_and_finish_with_or_without_a_witness_whoever_cheats() {
    for witness in [None, Some(THIRD)] {
        for set in 0..8 {
            let cheaters = (0..3).filter(|seat| set >> seat & 1 == 1).map(|at| SEATS[at]).collect();
            check("two players", HeadsUpRound { witness, cheaters });
        }
    }
}
