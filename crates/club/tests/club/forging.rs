//! A player who was put out writes a rival ending with a friend, and they sign whatever suits them.

use liars_dice_club::{Club, ClubRecord, Receipt, Standings, Statement, unsigned_exits};
use liars_dice_protocol::{Body, Ending, Hash, Out, Step};
use liars_dice_rules::Seat;

use crate::{
    stage::{Stage, identity},
    support::*,
};

const ANN: usize = 0;
const BO: usize = 1;
const CY: usize = 2;
const DEE: usize = 3;
const ELI: usize = 4;

/// The witness of a staged table, who is no member.
const WITNESS: usize = 99;

/// Cy is timed out and Ann wins. In the rival ending, Cy and Bo time Ann out, and Cy wins. Any others
/// were out before that.
struct Forgery {
    /// The club as it was when the real game had ended.
    club: Club,
    game: Hash,
    real: String,
    rival: String,
}

impl Forgery {
    fn among(players: usize, witness: bool) -> Self {
        let mut club = club_of(6);
        let mut terms = terms(&club, 1);
        terms.witness_seat = witness;
        let mut start = table(terms, 7, &(0..players).collect::<Vec<_>>());
        start.reach(Step::Turn(0));
        for seat in DEE..players {
            start.sign(Seat(seat), Body::Leave);
            start.drop_seat(Seat(seat));
        }
        start.reach(Step::Turn(0));
        let game = start.ledger.id();
        let real = evict(start.branch(), CY, ANN).log();
        let rival = evict(start, ANN, CY).log();
        club.set_outcome(outcome(&[&real]));
        Self { club, game, real, rival }
    }

    fn receipt(&self, by: usize, out: usize) -> ClubRecord {
        self.receipt_if_met(by, out, true)
    }

    fn receipt_if_met(&self, by: usize, out: usize, met: bool) -> ClubRecord {
        let says = Statement::Receipt(Receipt { game: self.game, out: key(out), met });
        ClubRecord::sign(&identity(by), self.club.id(), says)
    }

    /// The club with both logs, these receipts, and a close by a founder who held only `closed_on`.
    fn judged(&self, receipts: &[(usize, usize)], closed_on: Option<&str>) -> Club {
        let mut club = self.club.clone();
        if let Some(log) = closed_on {
            club.set_outcome(outcome(&[log]));
            close(&mut club);
        }
        let records: Vec<_> = receipts.iter().map(|&(by, out)| self.receipt(by, out)).collect();
        club.add_records(records);
        club.set_outcome(outcome(&[&self.real, &self.rival]));
        club
    }

    fn winner(&self, club: &Club) -> Option<usize> {
        let winner = club.game(self.game).unwrap().winner()?;
        (0..6).find(|&person| key(person) == winner)
    }

    /// The winner after each choice of receipts that `forgers` can sign beside the `honest` ones.
    fn winners(
        &self,
        honest: &[(usize, usize)],
        forgers: &[usize],
        closed_on: Option<&str>,
    ) -> Vec<Option<usize>> {
        let base = self.judged(honest, closed_on);
        let choices = forgers.iter().flat_map(|&by| [ANN, CY].map(|out| self.receipt(by, out)));
        let choices: Vec<ClubRecord> = choices.collect();
        let winner = |chosen: usize| {
            let mut club = base.clone();
            let signed = choices.iter().enumerate().filter(|(bit, _)| chosen >> bit & 1 == 1);
            club.add_records(signed.map(|(_, record)| record.clone()).collect());
            self.winner(&club)
        };
        let mut winners: Vec<_> = (0..1 << choices.len()).map(winner).collect();
        winners.sort_unstable();
        winners.dedup();
        winners
    }
}

fn close(club: &mut Club) {
    club.next_season().unwrap().into_iter().for_each(|says| assert!(sign(club, 0, says)));
}

/// The table without what says who cheated.
fn scores(club: &Club) -> Vec<(String, [u32; 4], i32)> {
    let rows = Standings::of(club, 1).members.into_iter();
    rows.map(|it| (it.name, [it.games, it.wins, it.points, it.walkouts], it.rating)).collect()
}

#[test]
fn the_logs_alone_cannot_tell_the_two_endings_apart() {
    let forgery = Forgery::among(3, false);
    let standings = Standings::of(&forgery.judged(&[], None), 1);
    assert_eq!((standings.games, &standings.disputed[0].cheaters[..]), (0, &["Bo".to_owned()][..]));
}

#[test]
fn one_onlooker_keeps_the_whole_result_whatever_two_forgers_sign_or_close() {
    let forgery = Forgery::among(5, false);
    for closed_on in [None, Some(&*forgery.real), Some(&*forgery.rival)] {
        // A member who was not in the game cannot help them.
        assert_eq!(forgery.winners(&[(DEE, CY)], &[BO, CY, 5], closed_on), [Some(ANN)]);
    }
    let club = forgery.judged(&[(DEE, CY), (CY, ANN), (BO, ANN)], None);
    assert_eq!(scores(&club), scores(&forgery.club));
    assert_eq!(row(&Standings::of(&club, 1), BO).cheated, 1);
}

#[test]
fn two_forgers_never_take_a_win_that_its_winner_has_a_receipt_for() {
    let forgery = Forgery::among(3, false);
    let honest = [(ANN, CY)];
    assert_eq!(forgery.winner(&forgery.judged(&honest, None)), Some(ANN));
    assert_eq!(forgery.winners(&honest, &[BO, CY, DEE], None), [None, Some(ANN)]);
}

#[test]
fn a_close_keeps_the_result_whatever_two_forgers_sign() {
    let forgery = Forgery::among(3, false);
    let closed_on = Some(&*forgery.real);
    assert_eq!(forgery.winners(&[(ANN, CY)], &[BO, CY], closed_on), [Some(ANN)]);
    assert_eq!(scores(&forgery.judged(&[], closed_on)), scores(&forgery.club));
    // With no receipt on the real side they can still make a dispute, but no more.
    assert_eq!(forgery.winners(&[], &[BO, CY], closed_on), [None, Some(ANN)]);
}

#[test]
fn an_onlooker_who_never_met_the_loser_decides_only_where_nothing_else_does() {
    let forgery = Forgery::among(4, false);
    let winner = |mut club: Club, unmet: &[(usize, usize)]| {
        club.add_records(
            unmet.iter().map(|&(by, out)| forgery.receipt_if_met(by, out, false)).collect(),
        );
        forgery.winner(&club)
    };
    let forgers = [(CY, ANN), (BO, ANN), (BO, CY), (ANN, CY)];
    assert_eq!(winner(forgery.judged(&[], None), &forgers), None);
    let with = |onlooker| [&forgers[..], &[onlooker]].concat();
    assert_eq!(winner(forgery.judged(&[], None), &with((DEE, CY))), Some(ANN));
    // Dee may come back to the old game in good faith, and be shown the rival ending.
    assert_eq!(winner(forgery.judged(&[(ANN, CY)], None), &with((DEE, ANN))), Some(ANN));
    assert_eq!(winner(forgery.judged(&[], Some(&forgery.real)), &with((DEE, ANN))), Some(ANN));
}

#[test]
fn a_founder_who_closes_on_a_forgery_does_not_win_by_it() {
    let forgery = Forgery::among(3, false);
    assert_eq!(forgery.winner(&forgery.judged(&[(ANN, CY)], Some(&forgery.rival))), None);
}

#[test]
fn a_third_forger_only_cancels_one_onlooker() {
    let forgery = Forgery::among(6, false);
    let one = [(ANN, CY), (DEE, CY)];
    assert_eq!(forgery.winners(&one, &[BO, CY, ELI], None), [None, Some(ANN)]);
    let two = [(DEE, CY), (5, CY)];
    assert_eq!(forgery.winners(&two, &[BO, CY, ELI], None), [Some(ANN)]);
}

#[test]
fn a_witness_who_is_no_member_is_an_onlooker_by_their_own_signature_alone() {
    let forgery = Forgery::among(3, true);
    let mut club = forgery.judged(&[(ANN, CY), (CY, ANN)], None);
    let own = forgery.receipt(WITNESS, CY);
    assert!(club.add_records(vec![own.clone()]).is_empty() && forgery.winner(&club).is_none());

    let passed_on = ClubRecord::sign(&identity(ANN), club.id(), own.as_witness_receipt().unwrap());
    let Statement::WitnessReceipt { witness, signature, .. } = passed_on.says().clone() else {
        panic!()
    };
    let receipt = Receipt { game: forgery.game, out: key(ANN), met: true };
    let twisted = Statement::WitnessReceipt { receipt, witness, signature };
    let twisted = ClubRecord::sign(&identity(CY), club.id(), twisted);
    assert!(ClubRecord::from_json(twisted.to_json().as_bytes()).is_err());

    club.add_records(vec![ClubRecord::from_json(passed_on.to_json().as_bytes()).unwrap()]);
    assert_eq!(forgery.winner(&club), Some(ANN));
}

#[test]
fn signing_twice_after_the_close_moves_nobody() {
    let mut club = club_of(3);
    let stage = table(terms(&club, 1), 3, &[0, 1, 2]).finish();
    club.set_outcome(outcome(&[&stage.log()]));
    let before = scores(&club);
    close(&mut club);
    for seat in 0..3 {
        let mut later = stage.branch();
        later.sign_in(1, Seat(seat), Body::Commit { rolls: Hash([1; 32]), share: Hash([1; 32]) });
        club.set_outcome(outcome(&[&stage.log(), &later.log()]));
        assert_eq!(scores(&club), before);
        assert_eq!(row(&Standings::of(&club, 1), seat).cheated, 1);
    }
}

#[test]
fn a_close_pardons_no_cheat_who_was_known() {
    let mut club = club_of(3);
    let mut stage = table(terms(&club, 1), 3, &[0, 1, 2]).finish();
    let second = outcome(&[&stage.log()]).places.iter().position(|it| it.lasted == 2).unwrap();
    stage.sign_in(1, Seat(second), Body::Commit { rolls: Hash([1; 32]), share: Hash([1; 32]) });
    club.set_outcome(outcome(&[&stage.log()]));
    close(&mut club);
    assert_eq!(row(&Standings::of(&club, 1), second).points, 0);
}

#[test]
fn only_an_exit_without_the_players_own_signature_needs_a_receipt() {
    let club = club_of(3);
    let start = table(terms(&club, 1), 7, &[0, 1, 2]);
    assert_eq!(unsigned_exits(&start.branch().finish().ledger), []);
    let mut timed = start.branch();
    timed.reach(Step::Turn(0));
    assert_eq!(
        unsigned_exits(&evict(timed, CY, ANN).ledger),
        [(key(CY), Out::Timeout(Step::Turn(0)))]
    );

    let (stage, loser) = first_round(start.branch(), false);
    assert_eq!(unsigned_exits(&stage.ledger), [(key(loser), Out::Dice)]);
}

/// Plays the first round of a game of one die each, and returns its loser too.
fn first_round(mut stage: Stage, loser_votes: bool) -> (Stage, usize) {
    let mut ahead = stage.branch();
    ahead.play_round();
    let loser = ahead.ledger.put_out(&ahead.ledger.rounds()[0])[0].0;
    let showdown = stage.open_cups();
    let voters = stage.voters_but(Some(loser).filter(|_| !loser_votes));
    stage.vote(0, Some(showdown), &voters);
    (stage, loser.index())
}

#[test]
fn a_player_who_voted_on_their_own_exit_wins_by_no_receipt() {
    let mut club = club_of(5);
    let mut start = table(terms(&club, 1), 2, &[0, 1, 2, 3, 4]);
    start.reach(Step::Turn(0));
    let (stage, loser) = first_round(start.branch(), true);
    let real = stage.finish();
    let won = winner(&real);
    // The three others put the winner out with no vote from the loser, and are then caught on purpose.
    let friends: Vec<usize> = (0..5).filter(|&seat| seat != won && seat != loser).collect();
    let leader = |ballot: u16| (1 + usize::from(ballot)) % 5;
    let led = (1..).find(|&ballot| friends.contains(&leader(ballot))).unwrap();
    let voters: Vec<Seat> = friends.iter().copied().map(Seat).collect();
    start.accuse(Seat(won), &voters);
    (0..led).for_each(|ballot| start.vote(ballot, None, &voters));
    start.vote(led, Some(Ending::Drop(Seat(won))), &voters);
    for &friend in &friends {
        concede(&mut start, Seat(friend));
    }
    let logs = outcome(&[&real.log(), &start.log()]);
    club.set_outcome(logs.clone());
    for by in friends.into_iter().chain([loser]) {
        sign(
            &mut club,
            by,
            Statement::Receipt(Receipt { game: logs.game, out: key(won), met: true }),
        );
    }
    assert_ne!(club.game(logs.game).unwrap().winner(), Some(key(loser)));
}
