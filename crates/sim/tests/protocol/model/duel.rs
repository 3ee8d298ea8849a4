//! Two voters, in seats 0 and 1. Each runs a bot, and there are up to two witnesses.

use std::collections::BTreeSet;

use liars_dice_protocol::{
    Ending, Seats,
    round::{Electorate, Poll, Stance},
};
use liars_dice_rules::{MAX_SEATS, Seat};
use stateright::{Model, Property};

use super::{SHOWDOWN, Vote, check, finals, timely, vote};

/// The bots of seats 0 and 1.
const BOTS: [Seat; 2] = [Seat(2), Seat(3)];

/// An appointed witness beside a full table, and a player who is out.
const WITNESSES: [Seat; 2] = [Seat(MAX_SEATS), Seat(4)];

const ENDINGS: [Ending; 5] = [
    SHOWDOWN,
    Ending::Drop(Seat(0)),
    Ending::Drop(Seat(1)),
    Ending::Drop(BOTS[0]),
    Ending::Drop(BOTS[1]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum HeadsUpMessage {
    Vote(Vote),
    Leave,
}

type HeadsUpMessages = BTreeSet<(Seat, HeadsUpMessage)>;

fn poll(witnesses: &[Seat], acts: impl IntoIterator<Item = (Seat, HeadsUpMessage)>) -> Poll {
    let person = |seat| BOTS.iter().position(|&bot| bot == seat).map_or(seat, Seat);
    let mut poll = Poll::new(1, Electorate::new(Seat::all(4).collect(), person, witnesses));
    for (seat, act) in acts {
        match act {
            HeadsUpMessage::Vote((ballot, ending)) => poll.cast(ballot, seat, ending),
            HeadsUpMessage::Leave => poll.leave(seat),
        }
    }
    poll
}

fn votes_of(acts: &HeadsUpMessages, seat: Seat) -> impl Iterator<Item = Vote> {
    acts.iter().filter_map(move |&(by, act)| match act {
        HeadsUpMessage::Vote(vote) if by == seat => Some(vote),
        _ => None,
    })
}

fn has_left(acts: &HeadsUpMessages, seat: Seat) -> bool {
    acts.contains(&(seat, HeadsUpMessage::Leave))
}

/// Whether the messages of `seat` prove it to be a cheat.
fn is_proven(acts: &HeadsUpMessages, seat: Seat) -> bool {
    let ballots: BTreeSet<u16> = votes_of(acts, seat).map(|(ballot, _)| ballot).collect();
    let mut endings: BTreeSet<Ending> = votes_of(acts, seat).filter_map(|vote| vote.1).collect();
    let is_voter = seat.index() < 2;
    endings.extend((is_voter && has_left(acts, seat)).then_some(Ending::Drop(seat)));
    ballots.len() < votes_of(acts, seat).count()
        || if is_voter { endings.len() > 1 } else { has_left(acts, seat) && !endings.is_empty() }
}

/// Every full log that proves no fraud, whatever else its signers do. Finality only grows, so the
/// logs with fewer messages need no check.
struct FraudlessLogs {
    ballots: u16,
}

impl Model for FraudlessLogs {
    /// How many slots have been filled, and with what.
    type State = (u16, HeadsUpMessages);
    type Action = (Seat, HeadsUpMessage);

    fn init_states(&self) -> Vec<Self::State> {
        let seats = [Seat(0), Seat(1), WITNESSES[0], WITNESSES[1]];
        let leaves = |set: u8| {
            let leavers = (0..4).filter(move |at| set >> at & 1 == 1);
            (0, leavers.map(|at| (seats[at], HeadsUpMessage::Leave)).collect())
        };
        (0..16).map(leaves).collect()
    }

    fn actions(&self, &(filled, _): &Self::State, actions: &mut Vec<Self::Action>) {
        let ballot = filled / 3;
        let seat = [Seat(0), Seat(1), WITNESSES[usize::from(ballot % 2)]][usize::from(filled % 3)];
        let values = ENDINGS.into_iter().map(Some).chain([None]).filter(|_| ballot < self.ballots);
        actions.extend(values.map(|value| (seat, HeadsUpMessage::Vote((ballot, value)))));
    }

    fn next_state(&self, (filled, acts): &Self::State, act: Self::Action) -> Option<Self::State> {
        let acts = acts.iter().copied().chain([act]).collect();
        (!is_proven(&acts, act.0)).then_some((filled + 1, acts))
    }

    fn properties(&self) -> Vec<Property<Self>> {
        fn count(acts: &HeadsUpMessages) -> usize {
            finals(&poll(&WITNESSES, acts.iter().copied()), &ENDINGS).len()
        }
        vec![
            Property::sometimes("an ending", |_, (_, acts): &Self::State| count(acts) == 1),
            Property::always("no fork without a fraud", |logs: &Self, (filled, acts)| {
                *filled < 3 * logs.ballots || count(acts) <= 1
            }),
        ]
    }
}

/// Honest seats follow the real policy, having heard any of the others and not the rest.
struct HeadsUpRound {
    witnesses: &'static [Seat],
    /// The endings that may come to be eligible.
    endings: &'static [Ending],
    /// Who signs anything at any time, once in each slot.
    cheater: Option<Seat>,
}

impl HeadsUpRound {
    /// The job can go from the first witness to the second, and then no further.
    fn ballots(&self) -> u16 {
        self.witnesses.len().max(1) as u16
    }

    fn seats(&self) -> impl Iterator<Item = Seat> {
        Seat::all(2).chain(self.witnesses.iter().copied())
    }

    fn stance(&self, current: &[Ending]) -> Stance {
        Stance::new(self.endings.to_vec(), current.to_vec(), BOTS.into_iter().collect())
    }

    /// What an honest seat could sign next.
    fn options(&self, acts: &HeadsUpMessages, me: Seat) -> BTreeSet<HeadsUpMessage> {
        let others: Vec<Seat> = self.seats().filter(|&seat| seat != me).collect();
        let mut options = BTreeSet::new();
        for set in 0..1 << others.len() {
            let heard = (0..others.len()).filter(|at| set >> at & 1 == 1).map(|at| others[at]);
            let heard: Seats = heard.collect();
            let known = acts.iter().copied().filter(|&(by, _)| by == me || heard.contains(by));
            let poll = poll(self.witnesses, known);
            let votes = self.endings.iter().map(|&v| vote(poll.choose(me, &self.stance(&[v]))));
            let nil = poll.handover(me, heard).map(|ballot| (ballot, None));
            let in_range = |&(ballot, value): &Vote| value.is_some() || ballot + 1 < self.ballots();
            options.extend(votes.chain([nil]).flatten().filter(in_range).map(HeadsUpMessage::Vote));
            options.extend((!poll.defers_leave(me)).then_some(HeadsUpMessage::Leave));
        }
        options
    }

    /// Whether these seats finish, if `current` is all that they find current.
    fn finish(&self, acts: &HeadsUpMessages, seats: Seats, current: &[Ending]) -> bool {
        !timely(poll(self.witnesses, acts.iter().copied()), seats, &self.stance(current)).is_empty()
    }

    fn stays(&self, acts: &HeadsUpMessages, seat: Seat) -> bool {
        self.cheater != Some(seat) && !has_left(acts, seat)
    }

    /// Whether the witnesses who have not left can make `quitter` lose, as they must unless one of
    /// them cheats, or has spent its vote where the stayer cannot use it.
    fn settles_quit(&self, acts: &HeadsUpMessages, stayer: Seat, quitter: Seat) -> bool {
        let here: Seats = self.witnesses.iter().copied().filter(|&w| !has_left(acts, w)).collect();
        let honest = here.with(stayer).iter().flat_map(|seat| votes_of(acts, seat));
        let honest: Vec<Vote> = honest.collect();
        let gave_up = |ballot| acts.contains(&(stayer, HeadsUpMessage::Vote((ballot, None))));
        // Once anyone honest has voted a showdown, it is current for good.
        let shown = honest.iter().any(|&(_, value)| value == Some(SHOWDOWN));
        let spent = honest.iter().any(|&(ballot, value)| match value {
            Some(ending) => ending == Ending::Drop(stayer) || gave_up(ballot),
            None => shown && gave_up(ballot),
        });
        let is_owed = !here.is_empty()
            && !spent
            && self.stays(acts, stayer)
            && self.cheater.is_none_or(|cheater| cheater == quitter);
        let current = if shown { SHOWDOWN } else { Ending::Drop(quitter) };
        !is_owed || self.finish(acts, here.with(stayer), &[current])
    }
}

impl Model for HeadsUpRound {
    type State = HeadsUpMessages;
    type Action = (Seat, HeadsUpMessage);

    fn init_states(&self) -> Vec<HeadsUpMessages> {
        vec![HeadsUpMessages::new()]
    }

    fn actions(&self, acts: &HeadsUpMessages, actions: &mut Vec<Self::Action>) {
        for seat in self.seats() {
            if self.cheater == Some(seat) {
                let free = (0..self.ballots()).filter(|&k| votes_of(acts, seat).all(|v| v.0 != k));
                let values = self.endings.iter().copied().map(Some).chain([None]);
                let votes = free.flat_map(|k| values.clone().map(move |value| (k, value)));
                let all = votes.map(HeadsUpMessage::Vote).chain([HeadsUpMessage::Leave]);
                actions.extend(all.map(|act| (seat, act)));
            } else {
                actions.extend(self.options(acts, seat).into_iter().map(|act| (seat, act)));
            }
        }
    }

    fn next_state(&self, acts: &HeadsUpMessages, act: Self::Action) -> Option<HeadsUpMessages> {
        Some(acts.iter().copied().chain([act]).collect())
    }

    fn properties(&self) -> Vec<Property<Self>> {
        const SIDES: [(Seat, Seat); 2] = [(Seat(0), Seat(1)), (Seat(1), Seat(0))];
        vec![
            Property::always("nobody honest is blamed", |duel: &Self, acts| {
                duel.seats().all(|seat| duel.cheater == Some(seat) || !is_proven(acts, seat))
            }),
            Property::always("two voters who stay need no witness", |duel: &Self, acts| {
                let mut current = duel.endings.to_vec();
                current.retain(|ending| !matches!(ending, Ending::Drop(Seat(0 | 1))));
                !(duel.stays(acts, Seat(0)) && duel.stays(acts, Seat(1)))
                    || duel.finish(acts, Seat::all(2).collect(), &current)
            }),
            Property::always("a leave needs no witness", |duel: &Self, acts| {
                SIDES.into_iter().all(|(stayer, leaver)| {
                    !(duel.stays(acts, stayer) && has_left(acts, leaver))
                        || duel.finish(acts, Seats::default().with(stayer), &[Ending::Drop(leaver)])
                })
            }),
            Property::always("a witness settles a quit", |duel: &Self, acts| {
                SIDES.into_iter().all(|(stayer, quitter)| duel.settles_quit(acts, stayer, quitter))
            }),
            Property::always("one voter cannot pick the witness", |duel: &Self, acts| {
                let Some(&first) = duel.witnesses.first() else { return true };
                let gave_up = |seat| votes_of(acts, seat).any(|vote| vote == (0, None));
                has_left(acts, first)
                    || gave_up(first)
                    || gave_up(Seat(0)) && gave_up(Seat(1))
                    || poll(duel.witnesses, acts.iter().copied()).witness() == Some(first)
            }),
        ]
    }
}

#[test]
fn every_fork_between_two_holds_a_fraud() {
    check("accountability, 2 voters", FraudlessLogs { ballots: 2 });
}

#[test]
fn two_players_agree_and_finish_with_any_number_of_witnesses_whoever_cheats() {
    for witnesses in [&[], &WITNESSES[..1], &WITNESSES] {
        let cheaters = [Seat(0)].iter().chain(witnesses).copied().map(Some);
        for cheater in cheaters.chain([None]) {
            check("two voters", HeadsUpRound { witnesses, endings: &ENDINGS[..3], cheater });
        }
    }
}

#[test]
fn two_people_finish_when_a_bot_of_each_has_left() {
    check(
        "two voters with bots",
        HeadsUpRound { witnesses: &[], endings: &ENDINGS, cheater: None },
    );
}

#[test]
#[ignore = "slow; tests/README.md has the command"]
fn deeper() {
    check("accountability, 2 voters", FraudlessLogs { ballots: 3 });
}
