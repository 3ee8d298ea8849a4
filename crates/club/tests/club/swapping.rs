//! Members who meet, on a virtual clock.

use std::{collections::BTreeMap, time::Duration};

use liars_dice_club::{
    Club, ClubRecord, Ending, Holdings, Keeping, Outcome, Receipt, Standings, Statement, Swap,
    SwapEffect,
};
use liars_dice_protocol::{Hash, Step, Time};

use crate::support::*;

#[derive(Clone, Default)]
struct Disk {
    records: Vec<ClubRecord>,
    games: BTreeMap<Hash, (Outcome, Vec<Vec<u8>>)>,
}

impl Disk {
    fn of(club: &Club, logs: &[String]) -> Self {
        let held =
            |log: &String| (outcome(&[log]).game, (outcome(&[log]), evidence(&[log]).logs()));
        Self { records: club.records().cloned().collect(), games: logs.iter().map(held).collect() }
    }

    fn holdings(&self) -> Holdings {
        let games = self.games.values().map(|(outcome, _)| outcome.clone()).collect();
        let summarised = self.games.iter().filter(|it| it.1.1.is_empty()).map(|it| *it.0).collect();
        let log_bytes = self.games.values().flat_map(|it| &it.1).map(|log| log.len() as u64).sum();
        Holdings { records: self.records.clone(), games, summarised, log_bytes }
    }

    fn standings(&self) -> Standings {
        Standings::of(&self.holdings().into_club(club_of(1).id()).unwrap(), 1)
    }
}

/// People at one table. Their replies are addressed by place in the list.
struct Meeting<'a> {
    people: Vec<(usize, Swap<usize>, &'a mut Disk)>,
    now: Time,
    /// The bytes of all answers.
    traffic: usize,
    /// Every so many answers one is lost, if this is set.
    loses: Option<usize>,
    answers: usize,
}

impl<'a> Meeting<'a> {
    fn of<const N: usize>(people: [(usize, Keeping, &'a mut Disk); N]) -> Self {
        let numbers = people.each_ref().map(|it| it.0);
        let arrive = |(person, keeping, disk): (usize, Keeping, &'a mut Disk)| {
            let mut swap = Swap::new(club_of(1).id(), key(person), keeping);
            swap.load(disk.holdings());
            numbers.iter().filter(|&&it| it != person).for_each(|&it| swap.connected(key(it)));
            (person, swap, disk)
        };
        let people = people.into_iter().map(arrive).collect();
        Self { people, now: Time::ZERO, traffic: 0, loses: None, answers: 0 }
    }

    fn until(&mut self, done: impl Fn(&Self) -> bool) {
        while !done(self) {
            assert!(self.now < Duration::from_secs(600), "it never happened");
            self.people.iter_mut().for_each(|(_, swap, _)| swap.step(self.now));
            let mut effects = self.people.iter_mut().enumerate();
            match effects.find_map(|(at, (_, swap, _))| Some((at, swap.poll()?))) {
                Some((at, effect)) => self.carry_out(at, effect),
                None => {
                    let due = self.people.iter().filter_map(|it| it.1.deadline()).min().unwrap();
                    assert!(due > self.now, "a driver would spin");
                    self.now = due;
                }
            }
        }
    }

    fn settle(&mut self) {
        self.until(|meeting| meeting.people.iter().all(|(_, swap, _)| swap.is_settled(true)));
        for at in 0..self.people.len() {
            while let Some(effect) = self.people[at].1.poll() {
                self.carry_out(at, effect);
            }
        }
    }

    fn carry_out(&mut self, at: usize, effect: SwapEffect<usize>) {
        let (person, swap, disk) = &mut self.people[at];
        let from = key(*person);
        match effect {
            SwapEffect::Ask(to, request) => {
                let to = self.people.iter_mut().find(|it| key(it.0) == to).unwrap();
                to.1.asked(from, &request, at);
            }
            SwapEffect::Answer(to, answer) => {
                self.traffic += answer.len();
                self.answers += 1;
                if self.loses.is_none_or(|every| !self.answers.is_multiple_of(every)) {
                    self.people[to].1.answered(self.now, from, &answer);
                }
            }
            SwapEffect::ReadLogs(game) => {
                swap.logs_read(
                    game,
                    disk.games.get(&game).map(|it| it.1.concat()).unwrap_or_default(),
                );
            }
            SwapEffect::StoreRecords(records) => disk.records.extend(records),
            SwapEffect::StoreGame(outcome, logs) => {
                drop(disk.games.insert(outcome.game, (*outcome, logs)))
            }
        }
    }
}

const ALL: Keeping = Keeping::Everything;
/// A browser that has no room left.
const FULL: Keeping = Keeping::UpTo(0);

fn season(club: &Club, games: u64, people: &[usize]) -> Vec<String> {
    (0..games).map(|seed| game(club, seed, people)).collect()
}

#[test]
fn a_deleted_loss_comes_back_and_everyone_ends_with_one_table_over_a_lossy_network() {
    let club = club_of(3);
    let mut logs = season(&club, 9, &[0, 1, 2]);
    // This one takes several pieces.
    let mut long_games =
        (20..60).map(|seed| table(terms(&club, 5), seed, &[0, 1, 2]).finish().log());
    logs.push(long_games.find(|log| log.len() > 64 << 10).unwrap());
    let whole = Disk::of(&club, &logs);
    let (mut ann, mut bo, mut cy) =
        (Disk::of(&club, &logs[..7]), Disk::of(&club_of(2), &[]), Disk::of(&club, &logs[5..]));
    let mut meeting = Meeting::of([(0, ALL, &mut ann), (1, ALL, &mut bo), (2, ALL, &mut cy)]);
    meeting.loses = Some(7);
    meeting.settle();
    assert!([ann, bo, cy].iter().all(|disk| disk.standings() == whole.standings()));
}

#[test]
fn a_first_swap_shows_progress_and_takes_up_where_it_was_cut_off() {
    let club = club_of(4);
    let logs = season(&club, 30, &[0, 1, 2]);
    let (mut ann, mut dee) = (Disk::of(&club, &logs), Disk::default());
    let mut first = Meeting::of([(0, ALL, &mut ann), (3, ALL, &mut dee)]);
    first.until(|meeting| meeting.people[1].2.games.len() == 20);
    let progress = first.people[1].1.progress().unwrap();
    assert_eq!((progress.done, progress.total), (20, 30));

    let before = first.traffic;
    let mut second = Meeting::of([(0, ALL, &mut ann), (3, ALL, &mut dee)]);
    second.settle();
    assert!(second.traffic < before * 2 / 3 && second.people[1].1.progress().is_none());
    let mut third = Meeting::of([(0, ALL, &mut ann), (3, ALL, &mut dee)]);
    third.settle();
    assert!(third.traffic < 500, "{}", third.traffic);
    assert_eq!((dee.standings().games, dee.standings()), (30, ann.standings()));
}

#[test]
fn a_stranger_reads_the_membership_but_gets_no_logs_and_stores_nothing() {
    let club = club_of(3);
    let (mut ann, mut eve) = (Disk::of(&club, &season(&club, 2, &[0, 1, 2])), Disk::default());
    let mut meeting = Meeting::of([(0, ALL, &mut ann), (5, ALL, &mut eve)]);
    meeting.settle();
    assert_eq!(meeting.people[1].1.club().unwrap().membership().members().len(), 3);
    assert!(eve.records.is_empty() && eve.games.is_empty());

    // Nor does a removed member who pretends not to know of it.
    let mut later = club.clone();
    rule(&mut later, 2, liars_dice_club::Rank::Removed);
    ann.records = later.records().cloned().collect();
    let mut swap = Swap::new(club.id(), key(0), ALL);
    swap.load(ann.holdings());
    let game = *ann.games.keys().next().unwrap();
    let ask_for_logs = liars_dice_protocol::wire::encode(&(club.id(), 3_u8, game, 0_u32));
    for (person, is_served) in [(2, false), (1, true)] {
        swap.asked(key(person), &ask_for_logs, ());
        assert_eq!(matches!(swap.poll(), Some(SwapEffect::ReadLogs(_))), is_served);
    }
}

#[test]
fn what_a_peer_sends_is_verified_before_it_is_stored() {
    let club = club_of(3);
    let logs = season(&club, 4, &[0, 1, 2]);
    let (mut liar, mut bo) = (Disk::of(&club, &logs), Disk::of(&club, &[]));
    let mut held: Vec<_> = liar.games.values_mut().collect();
    held[0].1[0] =
        String::from_utf8_lossy(&held[0].1[0]).replacen("\"index\":0", "\"index\":1", 1).into();
    held[1].1 = vec![game(&club, 50, &[2, 4, 5]).into()];
    held[2].1 = vec![vec![b'{'; 20 << 20]];
    let sound = held[3].0.game;
    // This one is as it claims to be, but for who played in it.
    let farmed = game(&club, 51, &[2, 4, 5]);
    let mut claimed = outcome(&[&farmed]);
    (claimed.places[1].key, claimed.places[2].key) = (key(0), key(1));
    liar.games.insert(claimed.game, (claimed, vec![farmed.into()]));
    Meeting::of([(2, ALL, &mut liar), (1, ALL, &mut bo)]).settle();
    assert_eq!(bo.games.keys().collect::<Vec<_>>(), [&sound]);
}

#[test]
fn nothing_is_swapped_while_a_game_is_played() {
    let club = club_of(3);
    let (mut ann, mut bo) = (Disk::of(&club, &season(&club, 2, &[0, 1, 2])), Disk::of(&club, &[]));
    let mut meeting = Meeting::of([(0, ALL, &mut ann), (1, ALL, &mut bo)]);
    meeting.people[0].1.set_paused(true);
    meeting.until(|meeting| meeting.now > Duration::from_secs(20));
    assert!(meeting.traffic == meeting.answers && meeting.people[0].1.deadline().is_none());
    meeting.people[0].1.set_paused(false);
    meeting.settle();
    assert_eq!(bo.games.len(), 2);
}

#[test]
fn a_full_browser_keeps_its_own_logs_and_the_outcomes_of_the_rest() {
    let club = club_of(4);
    let logs = [game(&club, 1, &[0, 1, 2]), game(&club, 2, &[0, 1, 3])];
    let (mut ann, mut phone, mut cy) = (Disk::of(&club, &logs), Disk::default(), Disk::default());
    Meeting::of([(0, ALL, &mut ann), (3, FULL, &mut phone)]).settle();
    assert_eq!(phone.standings(), ann.standings());
    Meeting::of([(2, ALL, &mut cy), (3, FULL, &mut phone)]).settle();
    let with_logs = |disk: &Disk| {
        disk.games.iter().filter(|it| !it.1.1.is_empty()).map(|it| *it.0).collect::<Vec<_>>()
    };
    assert_eq!([with_logs(&phone), with_logs(&cy)], [[outcome(&[&logs[1]]).game]; 2]);
}

#[test]
fn a_browser_that_is_shown_one_ending_and_then_another_waits_to_see_both() {
    let (club, mut stage) = (club_of(4), table(terms(&club_of(4), 1), 1, &[0, 1, 2]));
    stage.reach(Step::Cut);
    let (rival, cut, real) = (stage.branch(), stage.log(), stage.finish().log());
    let Ending::Over(Some(won)) = outcome(&[&real]).ending else { panic!() };
    let rival = evict(rival, won.index(), (won.index() + 1) % 3);
    let [mut honest, mut forger, mut cutter] =
        [real, rival.log(), cut].map(|log| Disk::of(&club, &[log]));
    let mut phone = Disk::default();
    let mut shows = |disk: &mut Disk| {
        Meeting::of([(0, ALL, disk), (3, FULL, &mut phone)]).settle();
        phone.games.values().next().unwrap().0.ending.clone()
    };
    assert_eq!([shows(&mut honest), shows(&mut cutter)], [0; 2].map(|_| Ending::Over(Some(won))));
    assert_eq!(shows(&mut forger), Ending::Disputed);
    Meeting::of([(0, ALL, &mut honest), (1, ALL, &mut forger)]).settle();
    assert_eq!(shows(&mut honest), Ending::Over(Some(won)));
}

#[test]
fn a_receipt_keeps_the_result_in_a_browser_whichever_ending_it_is_shown_first() {
    let mut club = club_of(4);
    let mut start = table(terms(&club, 1), 7, &[0, 1, 2]);
    start.reach(Step::Turn(0));
    let game = start.ledger.id();
    let forger = Disk::of(&club, &[evict(start.branch(), 0, 2).log()]);
    sign(&mut club, 0, Statement::Receipt(Receipt { game, out: key(2), met: true }));
    let honest = Disk::of(&club, &[evict(start, 2, 0).log()]);
    for order in [[&honest, &forger], [&forger, &honest]] {
        let mut phone = Disk::default();
        for disk in order {
            Meeting::of([(0, ALL, &mut disk.clone()), (3, FULL, &mut phone)]).settle();
        }
        assert_eq!(phone.standings(), honest.standings());
    }
}

#[test]
fn browsers_alone_pass_on_every_log_and_fill_in_those_that_they_lack() {
    let club = club_of(5);
    let logs = season(&club, 3, &[0, 1, 2]);
    let (mut ann, mut dee, mut eli) = (Disk::of(&club, &logs), Disk::default(), Disk::default());
    let roomy = Keeping::UpTo(Keeping::IN_A_BROWSER);
    let with_logs = |disk: &Disk| disk.games.values().filter(|it| !it.1.is_empty()).count();
    Meeting::of([(0, ALL, &mut ann), (3, Keeping::UpTo(1), &mut dee)]).settle();
    assert_eq!((dee.games.len(), with_logs(&dee)), (3, 1));
    Meeting::of([(0, ALL, &mut ann), (3, roomy, &mut dee)]).settle();
    Meeting::of([(3, roomy, &mut dee), (4, roomy, &mut eli)]).settle();
    assert_eq!((with_logs(&eli), eli.standings()), (3, ann.standings()));
}

#[test]
fn a_newcomer_is_catching_up_until_the_last_game_has_come_even_across_a_game() {
    let club = club_of(4);
    let (mut ann, mut dee) = (Disk::of(&club, &season(&club, 6, &[0, 1, 2])), Disk::of(&club, &[]));
    let mut meeting = Meeting::of([(0, ALL, &mut ann), (3, ALL, &mut dee)]);
    assert!(meeting.people[1].1.is_catching_up());
    meeting.until(|meeting| meeting.people[1].2.games.len() == 2);
    [true, false].into_iter().for_each(|paused| meeting.people[1].1.set_paused(paused));
    meeting.until(|meeting| !meeting.people[1].1.is_catching_up());
    assert_eq!(meeting.people[1].1.club().unwrap().games().len(), 6);
}
