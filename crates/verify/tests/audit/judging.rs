//! One result from several logs, some of which are forged.

use liars_dice_protocol::{Body, Ending, Status, Step};
use liars_dice_rules::{RuleSet, Seat};
use liars_dice_verify::{
    GameResult, Judgement, Testimony, Verdict, game_of,
    history::{Digest, History, Past},
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};

use crate::{
    audit,
    scenarios::{self, terms},
    stage::{Stage, raw_text},
};

const ANN: Seat = Seat(0);
const BO: Seat = Seat(1);
const CY: Seat = Seat(2);

fn testify(log: &str) -> Testimony {
    Testimony::new(String::new(), audit(log)).unwrap()
}

/// All that a judgement tells.
fn told(judgement: &Judgement) -> (String, Digest) {
    (judgement.headline(), Digest::judged(judgement))
}

/// Judges the logs, and checks that their order makes no difference.
fn judge(logs: &[&str]) -> Judgement {
    let logs: Vec<Testimony> = logs.iter().map(|log| testify(log)).collect();
    let mut logs: Vec<&Testimony> = logs.iter().collect();
    let judgement = Judgement::new(&logs).unwrap();
    logs.reverse();
    assert_eq!(told(&Judgement::new(&logs).unwrap()), told(&judgement));
    judgement
}

/// The header, and those of the other lines that `keep` takes by their place.
fn part(log: &str, mut keep: impl FnMut(usize) -> bool) -> String {
    let kept = log.lines().enumerate().filter(|&(at, _)| at == 0 || keep(at));
    kept.map(|(_, line)| format!("{line}\n")).collect()
}

fn halves(log: &str) -> [String; 2] {
    [0, 1].map(|half| part(log, |at| at % 2 == half))
}

fn table(seed: u64, seats: usize) -> Stage {
    let mut terms = terms(RuleSet::Classic, 1);
    terms.wager = Some(raw_text("the rum"));
    Stage::new(seed, terms, seats)
}

/// Plays to the end. `quiet` keeps back its votes wherever the others can do without them, which
/// leaves it free to vote in a forgery.
fn finish_without_votes_of(mut stage: Stage, quiet: Option<Seat>) -> Stage {
    while stage.ledger.status() == Status::Playing {
        let (showdown, number) = (stage.open_cups(), stage.round().number());
        stage.vote(0, Some(showdown), &stage.voters_but(quiet));
        if stage.round().number() == number && stage.round().ending().is_none() {
            stage.vote(0, Some(showdown), quiet.as_slice());
        }
    }
    stage
}

/// An empty table, and the log of a game at it that Ann wins.
fn won_by_ann(seats: usize, quiet: Option<Seat>) -> (Stage, String) {
    let play = |start: Stage| (finish_without_votes_of(start.branch(), quiet), start);
    let mut games = (0..).map(|seed| play(table(seed, seats)));
    let (game, start) = games.find(|(game, _)| game.ledger.game().winner() == Some(ANN)).unwrap();
    (start, game.log())
}

/// An ending that the others write without Ann: they evict her, and then leave until only `winner`
/// is left.
fn forged(from: &Stage, winner: Seat) -> Stage {
    let mut stage = from.branch();
    stage.accuse(ANN, &stage.voters_but(Some(ANN)));
    stage.drop_seat(ANN);
    for seat in stage.round().players().without(winner).iter() {
        stage.sign(seat, Body::Leave);
        stage.drop_seat(seat);
    }
    stage
}

/// A log of nothing but commits for round 1, which make more deals than a ledger will search.
fn flood(start: &Stage, by: &[Seat], each: u32) -> String {
    let mut stage = start.branch();
    for (seat, extra) in by.iter().flat_map(|&seat| (0..each).map(move |extra| (seat, extra))) {
        stage.commit(1, seat, &stage.secrets(100 + extra, seat));
    }
    stage.log()
}

fn one_log_a_line(log: &str) -> Vec<Testimony> {
    let (header, lines) = log.split_once('\n').unwrap();
    lines.lines().map(|line| testify(&format!("{header}\n{line}"))).collect()
}

#[test]
fn one_log_is_judged_as_it_is_audited() {
    for scenario in scenarios::all() {
        let alone = audit(&scenario.log);
        assert_eq!(game_of(scenario.log.as_bytes()).filter(|_| alone.game.is_some()), alone.game);
        if let Some(digest) = Digest::of(&alone).filter(|_| alone.cut_off.is_none()) {
            assert_eq!(Digest::judged(&judge(&[&scenario.log])), digest, "{}", scenario.name);
        }
    }
}

#[test]
fn halves_make_a_whole() {
    for scenario in scenarios::all().iter().filter(|s| audit(&s.log).verdict == Verdict::Valid) {
        let mut clean = Vec::new();
        liars_dice_verify::write_log(&audit(&scenario.log).ledger.unwrap(), &mut clean).unwrap();
        let [one, other] = halves(str::from_utf8(&clean).unwrap());
        assert_eq!(
            told(&judge(&[&one, &other])),
            told(&judge(&[&scenario.log])),
            "{}",
            scenario.name
        );
    }
}

#[test]
fn a_forged_ending_loses_to_the_real_one_however_it_is_padded_cut_or_joined() {
    let (start, real) = won_by_ann(3, None);
    let mut padded = forged(&start, BO);
    (0..60).for_each(|round| padded.commit(90 + round, BO, &padded.secrets(round, BO)));
    let (padded, second) = (padded.log(), forged(&start, CY).log());
    assert_eq!(audit(&padded).winner(), Some(BO));
    let joined = real.clone() + padded.split_once('\n').unwrap().1;
    let ([one, other], junk) = (halves(&real), flood(&start, &[BO, CY], 80));

    let honest = Digest::judged(&judge(&[&real]));
    let sets: [&[&str]; 4] = [
        &[&padded, &real],
        &[&joined],
        &[&padded, &second, &real, &junk],
        &[&one, &junk, &padded, &other],
    ];
    for logs in sets {
        let found = judge(logs);
        assert_eq!((found.result, found.fork), (GameResult::Won(ANN), Some(1)));
        assert_eq!((&found.cheaters[..], &found.timed_out[..]), (&[BO, CY][..], &[][..]));
        assert_eq!(Digest::judged(&found).players, honest.players);
    }
    assert_eq!(judge(sets[2]).best_log, 2);
}

#[test]
fn two_claimants_who_are_not_proven_cheats_make_a_dispute() {
    let (start, real) = won_by_ann(3, Some(BO));
    let rival = forged(&start, BO).log();
    let found = judge(&[&real, &rival]);
    assert_eq!((found.result, &found.claimants[..]), (GameResult::Disputed, &[ANN, BO][..]));
    assert_eq!(found.cheaters, [CY]);

    let past = |digest| Past::new(digest, Some(ANN), 0, None, false);
    let one_by_one = [&real, &rival].map(|log| past(Digest::of(&audit(log)).unwrap()));
    for history in [History::new([past(Digest::judged(&found))]), History::new(one_by_one)] {
        assert_eq!((history.wagers.len(), history.players[0].games), (0, 0));
        assert!(history.lines(0, 9).concat().contains("disputed"));
    }
}

#[test]
fn a_flood_of_commits_clears_no_cheat() {
    let mut stage = table(1, 4);
    stage.reach(Step::Reveal);
    stage.sign(Seat(3), stage.secrets(99, Seat(3)).reveal(stage.round().line().head));
    let (proof, junk) = (stage.log(), flood(&table(1, 4), &[BO, CY], 80));
    let [one, other] = halves(&proof);
    assert_eq!(judge(&[&proof, &junk]).cheaters, [BO, CY, Seat(3)]);
    assert_eq!(judge(&[&one, &other, &junk]).cheaters, [BO, CY, Seat(3)]);

    let mut logs = one_log_a_line(&junk);
    logs.push(testify(&proof));
    assert_eq!(
        Judgement::new(&logs.iter().collect::<Vec<_>>()).unwrap().cheaters,
        [BO, CY, Seat(3)]
    );
}

#[test]
fn a_flood_in_many_small_logs_hides_no_whole_log_and_hands_no_win_to_a_rival() {
    let (start, real) = won_by_ann(4, Some(BO));
    let junk = flood(&start, &[CY, Seat(3)], 70);
    let scraps = one_log_a_line(&junk);
    let with = |logs: &[&str]| {
        let logs: Vec<_> = logs.iter().map(|log| testify(log)).collect();
        Judgement::new(&logs.iter().chain(&scraps).collect::<Vec<_>>()).unwrap().result
    };
    let ([one, other], rival) = (halves(&real), forged(&start, BO).log());
    assert_eq!(with(&[&real]), GameResult::Won(ANN));
    assert_eq!(with(&[&one, &other, &rival]), GameResult::Disputed);
}

#[test]
fn more_sides_than_are_followed_hand_no_win_to_a_rival() {
    // Seats 2 to 7 are a quorum without Ann and Bo, and drop one another in every order.
    let drop = |stage: &Stage, seat: Seat| {
        let mut stage = stage.branch();
        let (number, state) = (stage.round().number(), stage.round().state());
        let players = stage.round().players();
        let quorum: Vec<Seat> = players.iter().filter(|&voter| voter > BO).collect();
        stage.sign_in(1, seat, Body::Leave);
        let leader = |k: u16| players.iter().cycle().nth(number as usize + usize::from(k)).unwrap();
        let led = (1..).find(|&k| leader(k) > BO && leader(k) != seat).unwrap();
        (0..led).for_each(|ballot| stage.vote(ballot, None, &quorum));
        stage.vote(led, Some(Ending::Drop(seat)), &quorum);
        assert_ne!(stage.round().state(), state);
        stage
    };
    let mut sides = vec![table(1, 8)];
    for _ in 0..3 {
        let choices = sides.iter().flat_map(|stage| {
            stage.round().players().iter().filter(|&seat| seat > BO).map(|seat| drop(stage, seat))
        });
        sides = choices.collect();
    }
    let mut logs: Vec<_> = sides.iter().map(|stage| testify(&stage.log())).collect();
    logs.push(testify(&forged(&table(1, 8), BO).log()));
    let result =
        |from: usize| Judgement::new(&logs[from..].iter().collect::<Vec<_>>()).unwrap().result;
    assert_eq!(
        (logs.len(), result(100), result(0)),
        (121, GameResult::Won(BO), GameResult::Disputed)
    );
}

#[test]
fn a_win_by_a_proof_does_not_pass_to_a_rival_when_a_later_log_plays_on() {
    // Cy outlasts Ann, but has cheated. A log that stops during their duel gives Ann the game.
    let duel = |seed| {
        let mut stage = table(seed, 3);
        let showdown = stage.open_cups();
        stage.vote(0, Some(showdown), &[ANN, CY]);
        (finish_without_votes_of(stage.branch(), Some(BO)), stage, table(seed, 3))
    };
    let (whole, early, mut proof) = (0..)
        .map(duel)
        .find(|(whole, early, _)| {
            whole.ledger.game().winner() == Some(CY) && early.round().players().contains(ANN)
        })
        .unwrap();
    let rival = forged(&proof, BO).log();
    proof.commit(1, CY, &proof.secrets(99, CY));
    let (whole, early, proof) = (whole.log(), early.log(), proof.log());
    assert_eq!(judge(&[&early, &proof]).result, GameResult::Won(ANN));
    let joined = early.clone() + proof.split_once('\n').unwrap().1;
    assert_eq!(judge(&[&joined, &whole]).result, GameResult::Won(ANN));
    assert_eq!(judge(&[&whole, &rival]).result, GameResult::Won(BO));
    assert_eq!(judge(&[&early, &proof, &whole, &rival]).result, GameResult::Disputed);
}

#[test]
fn a_win_says_if_it_rests_on_a_timeout() {
    for scenario in scenarios::all() {
        let expected = match &scenario.name[..] {
            "witness" | "fork-side-a" | "fork-side-b" | "v1-bots-vote" => 1,
            "v2-spot-on-witness" | "v2-witness-timeout" | "v2-witness-beside-eight" => 1,
            "v3-bots-go-with-owner" | "v3-witness-leaves" | "v3-witness-passed-over" => 1,
            "v3-witness-after-appointed" => 1,
            "v3-witness-returns" => 2,
            name => name.starts_with("timeout-").into(),
        };
        let alone = audit(&scenario.log);
        assert_eq!(alone.timed_out().len(), expected, "{}", scenario.name);
        assert_eq!(alone.headline().contains("rests on a timeout"), expected > 0);
    }
}

/// Logs of one game in which only Ann is sure to be honest: the real one, forgeries, junk and
/// proofs, and parts of all these.
fn logs_of_a_foul_game(seed: u64, rng: &mut StdRng) -> Vec<String> {
    let seats = rng.random_range(3..=4);
    let (start, mut late) = (table(seed, seats), table(seed, seats));
    let quiet = rng.random_bool(0.7).then_some(BO);
    let real = finish_without_votes_of(start.branch(), quiet).log();
    let mut whole = vec![forged(&start, BO).log(), forged(&start, CY).log()];
    late.reach(Step::Reveal);
    let liar = Seat(rng.random_range(1..seats));
    late.sign(liar, late.secrets(99, liar).reveal(late.round().line().head));
    whole.extend([late.log(), flood(&start, &[CY, Seat(seats - 1 - usize::from(seats == 3))], 70)]);
    whole.shuffle(rng);

    let mut logs = match rng.random_range(0..3) {
        0 => halves(&real).to_vec(),
        _ => {
            let end = rng.random_range(real.lines().count() / 2..real.lines().count());
            vec![part(&real, |at| at < end), real]
        }
    };
    logs.extend(halves(&whole.pop().unwrap()));
    logs.extend(whole);
    logs
}

#[test]
fn more_logs_never_clear_a_cheat_and_never_move_a_win_from_an_honest_player() {
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..20 {
        let logs = logs_of_a_foul_game(seed, &mut StdRng::seed_from_u64(seed));
        let logs: Vec<Testimony> = logs.iter().map(|log| testify(log)).collect();
        let judge_subset = |bits: usize| {
            let chosen = logs.iter().enumerate().filter(|&(at, _)| bits >> at & 1 == 1);
            let found = Judgement::new(&chosen.map(|(_, log)| log).collect::<Vec<_>>());
            (bits, found.unwrap())
        };
        let subsets: Vec<_> = (1..1 << logs.len()).map(judge_subset).collect();
        for (few, before) in &subsets {
            assert!(!before.cheaters.contains(&ANN), "seed {seed}, logs {few:b}");
            for (more, after) in subsets.iter().filter(|(more, _)| more & few == *few) {
                let case = format!("seed {seed}, from logs {few:b} to {more:b}");
                assert!(before.cheaters.iter().all(|seat| after.cheaters.contains(seat)), "{case}");
                let honest = before.result.winner().filter(|seat| !after.cheaters.contains(seat));
                if let Some(winner) = honest {
                    assert_eq!(after.result.winner().unwrap_or(winner), winner, "{case}");
                    assert_ne!(after.result, GameResult::Unfinished, "{case}");
                    seen.insert((after.result.name(), after.fork.is_some()));
                }
            }
        }
    }
    for kind in [("won", false), ("won", true), ("disputed", true)] {
        assert!(seen.contains(&kind), "no win became {kind:?}");
    }
}
