//! Three and four voters. Beside three, seat 3 is a bot of seat 0's.

use liars_dice_protocol::{
    Ending, Seats,
    round::{Electorate, Poll, Stance},
};
use liars_dice_rules::Seat;
use stateright::{Model, Property};

use super::{SHOWDOWN, Vote, check, every_ending, everyone, finals, options, timely};

/// The votes of up to four voters in the first ballots: for each slot, a set of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Votes<const BALLOTS: usize = 4>([[u8; 4]; BALLOTS]);

impl<const BALLOTS: usize> Default for Votes<BALLOTS> {
    fn default() -> Self {
        Self([[0; 4]; BALLOTS])
    }
}

const VALUES: [Option<Ending>; 6] = [
    None,
    Some(SHOWDOWN),
    Some(Ending::Drop(Seat(0))),
    Some(Ending::Drop(Seat(1))),
    Some(Ending::Drop(Seat(2))),
    Some(Ending::Drop(Seat(3))),
];

impl<const BALLOTS: usize> Votes<BALLOTS> {
    pub fn with(mut self, seat: Seat, (ballot, value): Vote) -> Self {
        self.0[usize::from(ballot)][seat] |= 1 << VALUES.iter().position(|&v| v == value).unwrap();
        self
    }

    pub fn count(&self, ballot: u16, seat: Seat) -> u32 {
        self.0[usize::from(ballot)][seat].count_ones()
    }

    pub fn poll(&self, voters: usize) -> Poll {
        let person = |seat: Seat| if seat.index() < voters { seat } else { Seat(0) };
        let mut poll = Poll::new(1, Electorate::new(everyone(4), person, &[]));
        for (ballot, row) in (0..).zip(self.0) {
            for (seat, set) in Seat::each(row).filter(|&(_, set)| set != 0) {
                let values = (0..VALUES.len()).filter(|bit| set >> bit & 1 == 1);
                values.for_each(|bit| poll.cast(ballot, seat, VALUES[bit]));
            }
        }
        poll
    }
}

/// How a seat departs from the protocol.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Deviation {
    Nobody,
    /// Has signed every vote that there is.
    SignedAll(Seat),
    /// Signs anything at any time, up to this many votes in a slot.
    Signs(Seat, u32),
}

/// One round. Its property is safety or, if `demand` is set, progress.
struct BallotRound {
    voters: usize,
    ballots: u16,
    eligible: Vec<Ending>,
    deviant: Deviation,
    /// Whether honest voters may have cast any votes before the network became timely.
    history: bool,
    demand: Option<ProgressGoal>,
    forks: bool,
}

/// From every state, these voters with this stance must make one of `endings` final.
struct ProgressGoal {
    voters: Seats,
    stance: Stance,
    endings: Vec<Ending>,
}

impl BallotRound {
    fn new(voters: usize, ballots: u16, eligible: Vec<Ending>, deviant: Deviation) -> Self {
        Self { voters, ballots, eligible, deviant, history: true, demand: None, forks: false }
    }

    fn demand(mut self, absent: Option<Seat>, current: Vec<Ending>, gone: Option<Seat>) -> Self {
        let voters = Seat::all(self.voters).filter(|&seat| Some(seat) != absent).collect();
        let stance = Stance::new(self.eligible.clone(), current, gone.into_iter().collect());
        self.demand = Some(ProgressGoal { voters, stance, endings: self.eligible.clone() });
        self
    }

    fn any_vote(&self) -> impl Iterator<Item = Vote> {
        let values = self.eligible.iter().copied().map(Some).chain([None]);
        values.flat_map(|value| (0..self.ballots).map(move |ballot| (ballot, value)))
    }

    fn finals(&self, votes: &Votes) -> usize {
        finals(&votes.poll(self.voters), &self.eligible).len()
    }
}

impl Model for BallotRound {
    type State = Votes;
    type Action = (Seat, Vote);

    fn init_states(&self) -> Vec<Votes> {
        vec![match self.deviant {
            Deviation::SignedAll(seat) => {
                self.any_vote().fold(Votes::default(), |v, x| v.with(seat, x))
            }
            _ => Votes::default(),
        }]
    }

    fn actions(&self, votes: &Votes, actions: &mut Vec<(Seat, Vote)>) {
        let poll = votes.poll(self.voters);
        for seat in Seat::all(self.voters) {
            match self.deviant {
                Deviation::SignedAll(deviant) if deviant == seat => {}
                Deviation::Signs(deviant, most) if deviant == seat => {
                    let free =
                        self.any_vote().filter(|&(ballot, _)| votes.count(ballot, seat) < most);
                    actions.extend(free.map(|vote| (seat, vote)));
                }
                _ if self.history => {
                    let next = options(&poll, seat, &self.eligible, true).into_iter();
                    actions.extend(next.filter(|vote| vote.0 < self.ballots).map(|v| (seat, v)));
                }
                _ => {}
            }
        }
    }

    fn next_state(&self, votes: &Votes, (seat, vote): (Seat, Vote)) -> Option<Votes> {
        Some(votes.with(seat, vote))
    }

    fn properties(&self) -> Vec<Property<Self>> {
        if self.demand.is_some() {
            return vec![Property::always("the round ends", |round: &Self, votes: &Votes| {
                let ProgressGoal { voters, stance, endings } = round.demand.as_ref().unwrap();
                let decided = timely(votes.poll(round.voters), *voters, stance);
                !decided.is_empty() && decided.iter().all(|ending| endings.contains(ending))
            })];
        } else if self.forks {
            return vec![Property::sometimes("a fork", |round: &Self, v| round.finals(v) > 1)];
        }
        vec![
            Property::always("one ending at most", |round: &Self, v| round.finals(v) <= 1),
            Property::sometimes("an ending", |round: &Self, v| round.finals(v) == 1),
        ]
    }
}

/// Every full log in which nobody signs twice, whatever else they do. It takes two endings at a
/// time, since a vote for a third counts for neither; and full logs, since finality only grows.
struct SingleVoteLogs {
    voters: usize,
    ballots: usize,
}

impl Model for SingleVoteLogs {
    /// The two endings, the slots filled so far, and the votes.
    type State = ([Ending; 2], usize, Votes);
    type Action = Option<Ending>;

    fn init_states(&self) -> Vec<Self::State> {
        let all = every_ending(self.voters);
        let pairs = (0..all.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs.map(|(a, b)| ([all[a], all[b]], 0, Votes::default())).collect()
    }

    fn actions(&self, &([a, b], filled, _): &Self::State, actions: &mut Vec<Option<Ending>>) {
        if filled < self.voters * self.ballots {
            actions.extend([None, Some(a), Some(b)]);
        }
    }

    fn next_state(&self, state: &Self::State, value: Option<Ending>) -> Option<Self::State> {
        let &(pair, filled, votes) = state;
        let vote = ((filled / self.voters) as u16, value);
        Some((pair, filled + 1, votes.with(Seat(filled % self.voters), vote)))
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always(
            "no fork without a double vote",
            |logs: &Self, state: &Self::State| {
                let (pair, filled, votes) = state;
                *filled < logs.voters * logs.ballots
                    || finals(&votes.poll(logs.voters), pair).len() < 2
            },
        )]
    }
}

fn agreement(voters: usize, ballots: u16) {
    let round = BallotRound::new(voters, ballots, every_ending(voters), Deviation::Nobody);
    check(&format!("agreement, {voters} voters"), round);
}

fn lone_cheater(voters: usize, ballots: u16) {
    for z in Seat::all(voters) {
        let round = BallotRound::new(
            voters,
            ballots,
            vec![SHOWDOWN, Ending::Drop(z)],
            Deviation::SignedAll(z),
        );
        check(&format!("lone cheater, {voters} voters"), round);
    }
}

fn accountability(voters: usize, ballots: usize) {
    check(&format!("accountability, {voters} voters"), SingleVoteLogs { voters, ballots });
}

fn progress(voters: usize, ballots: u16, most: u32) {
    let name = format!("progress, {voters} voters");
    for z in Seat::all(voters) {
        let (drop, deviant) = (Ending::Drop(z), Deviation::Signs(z, most));
        // The one who is gone has revealed or not, and its drop is absent, outdated or current.
        for (eligible, current, gone) in [
            (vec![SHOWDOWN], vec![SHOWDOWN], None),
            (vec![drop], vec![drop], None),
            (vec![drop], vec![drop], Some(z)),
            (vec![SHOWDOWN, drop], vec![SHOWDOWN], None),
            (vec![SHOWDOWN, drop], vec![SHOWDOWN, drop], Some(z)),
        ] {
            check(
                &name,
                BallotRound::new(voters, ballots, eligible, deviant).demand(Some(z), current, gone),
            );
        }
    }
    // Everyone is there, and everyone was accused while they were not.
    let accused = BallotRound::new(voters, ballots, every_ending(voters), Deviation::Nobody);
    check(&name, accused.demand(None, vec![SHOWDOWN], None));
}

#[test]
fn honest_voters_agree() {
    agreement(3, 4);
    agreement(4, 3);
}

#[test]
fn a_lone_cheater_cannot_fork_unless_someone_else_can_be_dropped() {
    lone_cheater(3, 4);
    lone_cheater(4, 3);
    let round = BallotRound::new(3, 2, every_ending(3), Deviation::SignedAll(Seat(2)));
    check("the limit of that promise", BallotRound { forks: true, ..round });
}

#[test]
fn a_bot_gives_its_owner_no_second_vote_and_no_way_to_fork() {
    let eligible = vec![SHOWDOWN, Ending::Drop(Seat(0)), Ending::Drop(Seat(3))];
    check("a cheater with a bot", BallotRound::new(3, 3, eligible, Deviation::SignedAll(Seat(0))));
    let round = BallotRound::new(3, 3, every_ending(4), Deviation::Nobody);
    let by = |seat| round.any_vote().map(move |vote| (seat, vote));
    let votes =
        by(Seat(0)).chain(by(Seat(3))).fold(Votes::default(), |v, (seat, x)| v.with(seat, x));
    assert_eq!(round.finals(&votes), 0);
}

#[test]
fn every_fork_holds_a_double_vote() {
    accountability(3, 3);
    accountability(4, 2);
}

#[test]
fn a_quorum_of_timely_voters_ends_the_round_from_any_state() {
    progress(3, 3, 1);
    progress(4, 2, 1);
}

#[test]
fn of_four_a_leaver_helps_to_drop_itself_when_another_has_crashed() {
    for (leaver, crashed) in
        (0..16).map(|pair| (Seat(pair / 4), Seat(pair % 4))).filter(|(a, b)| a != b)
    {
        let drop = vec![Ending::Drop(leaver)];
        let round = BallotRound::new(4, 3, drop.clone(), Deviation::Nobody);
        check("a leaver and a crash, 4 voters", round.demand(Some(crashed), drop, Some(leaver)));
    }
}

#[test]
fn an_outdated_drop_does_not_win_on_a_timely_network() {
    for voters in [3, 4] {
        let pairs = Seat::all(voters).flat_map(|z| Seat::all(voters).map(move |x| (z, x)));
        for (z, x) in pairs.filter(|(z, x)| z != x) {
            for current in [SHOWDOWN, Ending::Drop(z)] {
                let round = BallotRound::new(
                    voters,
                    3,
                    vec![current, Ending::Drop(x)],
                    Deviation::Signs(z, 1),
                );
                let mut round =
                    BallotRound { history: false, ..round }.demand(Some(z), vec![current], None);
                round.demand.as_mut().unwrap().endings = vec![current];
                check(&format!("outdated drops, {voters} voters"), round);
            }
        }
    }
}

#[test]
#[ignore = "minutes; tests/README.md has the command"]
fn deeper() {
    agreement(4, 4);
    lone_cheater(4, 4);
    accountability(4, 3);
    progress(3, 3, 2);
    progress(4, 3, 1);
}
