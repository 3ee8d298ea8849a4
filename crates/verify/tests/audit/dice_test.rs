//! The history's dice test is as rarely wrong as it says, and still catches loaded dice.

use liars_dice_bots::{
    Bot, Level, Sight,
    arena::{self, News, Player},
};
use liars_dice_protocol::Key;
use liars_dice_rules::{Move, RuleSet, Seat};
use liars_dice_verify::history::{Digest, Finding, History, Past};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::{audit, scenarios::terms, stage::Stage};

/// Makes histories in which the players have rolled whatever a test says.
struct Forger(Digest);

impl Forger {
    fn new() -> Self {
        let log = Stage::named(1, terms(RuleSet::Classic, 1), &["Ann", "Bo"]).finish().log();
        Self(Digest::of(&audit(log)).unwrap())
    }

    fn history(&self, faces: impl IntoIterator<Item = [u32; 6]>) -> History {
        let mut digest = self.0.clone();
        let entrant = |(number, faces)| {
            let mut entrant = self.0.players[1].clone();
            entrant.key = Key([number; 32]);
            entrant.play.faces = faces;
            entrant
        };
        digest.players = (0..).zip(faces).map(entrant).collect();
        History::new([Past::new(digest, Some(Seat(0)), 0, None, false)])
    }
}

/// The faces of `dice` rolls of a die with these `sides`.
fn roll(rng: &mut StdRng, dice: u32, sides: &[usize]) -> [u32; 6] {
    let (mut faces, mut bits) = ([0; 6], 0);
    for die in 0..dice {
        // One draw serves ten dice, since the generator is slow in a debug build.
        bits = if die % 10 == 0 { rng.random() } else { bits / sides.len() as u64 };
        faces[sides[(bits % sides.len() as u64) as usize] - 1] += 1;
    }
    faces
}

const FAIR: &[usize] = &[1, 2, 3, 4, 5, 6];

fn has_suspect(history: &History) -> bool {
    history.players.iter().filter_map(|r| r.fairness).any(|test| test.finding == Finding::Suspect)
}

fn lowest_p(history: &History) -> f64 {
    history.players.iter().filter_map(|r| Some(r.fairness?.p_of_any)).fold(1.0, f64::min)
}

/// The test is least exact with the fewest dice that it takes.
#[test]
fn fair_dice_raise_an_alarm_in_under_one_history_in_a_thousand_however_many_play() {
    let (forger, mut rng) = (Forger::new(), StdRng::seed_from_u64(1));
    for (players, histories) in [(2, 20_000), (8, 10_000), (30, 5000)] {
        let (mut alarms, mut low) = (0, 0);
        for _ in 0..histories {
            let history = forger.history((0..players).map(|_| roll(&mut rng, 30, FAIR)));
            alarms += u32::from(has_suspect(&history));
            low += u32::from(lowest_p(&history) < 0.05);
        }
        println!("{players} players: {alarms} alarms and {low} under 5%, in {histories}");
        assert!(alarms * 1000 < histories, "{alarms} alarms among {players} players");
        assert!((4..=5).contains(&(low * 100 / histories)), "{low} among {players} players");
    }
}

struct FaceCounter(Bot, Vec<[u32; 6]>);

impl Player for FaceCounter {
    fn play(&mut self, sight: &Sight, rng: &mut StdRng) -> Option<Move> {
        self.0.play(sight, rng)
    }

    fn hear(&mut self, news: News<'_>) {
        if let News::Reveal { cups, .. } = news {
            for (faces, cup) in self.1.iter_mut().zip(cups) {
                cup.iter().for_each(|&face| faces[usize::from(face) - 1] += 1);
            }
        }
    }
}

/// In a game, good dice win more rolls, which is why a winner's faces so often stand out.
#[test]
fn in_whole_games_the_chance_that_is_shown_is_the_real_one() {
    let (forger, rules) = (Forger::new(), terms(RuleSet::Classic, 5).rules);
    let (mut alarms, mut low, mut lucky) = (0, 0, 0);
    for number in 0..2000 {
        let mut counters =
            [(); 6].map(|()| FaceCounter(Bot::new(Level::Deckhand), vec![[0; 6]; 6]));
        arena::play(rules, &mut counters.each_mut().map(|t| t as &mut dyn Player), 7, number)
            .unwrap();
        let history = forger.history(counters[0].1.clone());
        alarms += u32::from(has_suspect(&history));
        low += u32::from(lowest_p(&history) < 0.05);
        let mut tests = history.players.iter().filter_map(|record| record.fairness);
        lucky += u32::from(tests.any(|test| test.p < 0.05));
    }
    println!("{alarms} alarms, {low} under 5%, and {lucky} with a player who would be so alone");
    assert!(alarms < 2 && (60..=120).contains(&low) && lucky > 4 * low, "{alarms} {low} {lucky}");
}

#[test]
fn a_die_with_a_second_six_is_caught_among_eight_players_in_600_rolls() {
    let (forger, mut rng) = (Forger::new(), StdRng::seed_from_u64(2));
    let mut caught = 0;
    for _ in 0..200 {
        let loaded = roll(&mut rng, 600, &[1, 2, 3, 4, 5, 6, 6]);
        let fair = (0..7).map(|_| roll(&mut rng, 600, FAIR));
        let history = forger.history([loaded].into_iter().chain(fair));
        caught += u32::from(history.players[0].fairness.unwrap().finding == Finding::Suspect);
    }
    println!("{caught} of 200 were caught");
    assert!(caught >= 190, "{caught}");
}

#[test]
fn a_streak_is_called_luck_and_a_loaded_die_is_not() {
    let told = |faces| {
        let history = Forger::new().history([[10; 6], faces, [10; 6], [10; 6], [1; 6]]);
        let text = history.lines(0, 9).join(" ");
        (text.split_whitespace().collect::<Vec<_>>().join(" "), history.players[1].fairness)
    };
    let (text, test) = told([8, 8, 8, 8, 7, 21]);
    let luck = "14.6 5% Many 6s, but that is only luck: fair dice leave at least one of 4 players \
                this uneven 5% of the time.";
    assert!(text.contains(luck) && (test.unwrap().p - 0.012).abs() < 0.001, "{text}");
    assert!(told([0, 12, 12, 12, 12, 12]).0.contains("Few 1s, but that is only luck"));
    let text = told([5, 5, 5, 5, 5, 35]).0;
    assert!(text.contains("Many 6s, beyond ordinary luck") && !text.contains("only luck"));
    assert!(!told([9, 11, 10, 10, 10, 10]).0.contains("luck"));
}
