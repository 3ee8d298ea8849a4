//! The bots, through their public interface. The win rates here are small, seeded versions of those
//! that the `measure` example takes.

mod sparring;

use liars_dice_bots::{
    BadSight, Baseline, Bot, Level, Sight,
    arena::{self, News, Player},
    odds,
};
use liars_dice_rules::{
    Bidding, Hand, HouseRule, Illegal, Move,
    RuleSet::{self, Alternate, Classic, CommonHand, DeadMansChest, OnesWild, Perudo, Pirates},
    Rules, Seat,
};
use rand::{SeedableRng, rngs::StdRng};
use sparring::{best_response::bounds, local_response::gain, manners::Manners, wins};

fn moves(text: &str) -> Vec<Move> {
    text.split_whitespace().map(|mv| mv.parse().unwrap()).collect()
}

fn opening(set: RuleSet, dice: &[u8]) -> Bidding {
    Bidding::new(Rules::new(set), dice, Seat(0), false).unwrap()
}

fn sight(set: RuleSet, dice: &[u8], made: &str, cup: &[u8]) -> Sight {
    Sight::new(opening(set, dice), &moves(made), cup).unwrap()
}

fn share(bot: &Bot, sight: &Sight, mv: Move) -> f64 {
    bot.policy(sight).iter().find(|(it, _)| *it == mv).map_or(0.0, |(_, share)| *share)
}

#[test]
fn odds_agree_with_counting_every_roll() {
    for (set, special) in
        [(Pirates, false), (Perudo, true), (Classic, false), (DeadMansChest, false)]
    {
        let bidding = Bidding::new(Rules::new(set), &[2, 2, 1], Seat(0), special).unwrap();
        let rolls =
            (0..216).map(|n| [vec![1, 4], vec![n % 6 + 1, n / 6 % 6 + 1], vec![n / 36 + 1]]);
        let rolls: Vec<_> = rolls.collect();
        for (bidder, quantity, face) in
            (0..90).map(|n| (Seat((n % 3).into()), n / 3 % 5 + 1, n / 15 + 1))
        {
            let bid = Move::bid(quantity, face);
            let counts = || rolls.iter().map(|cups| bidding.count(cups, bidder, face));
            let at_least = counts().filter(|&count| count >= quantity).count() as f64 / 216.0;
            let exactly = counts().filter(|&count| count == quantity).count() as f64 / 216.0;
            assert!(
                (odds::chance(&bidding, Seat(0), &[1, 4], bidder, bid) - at_least).abs() < 1e-9
            );
            assert!(
                (odds::chance_exact(&bidding, Seat(0), &[1, 4], bidder, bid) - exactly).abs()
                    < 1e-9
            );
        }
    }
}

#[test]
fn a_call_is_certain_to_its_caller_and_a_matter_of_odds_to_the_other() {
    let chance = |bidder, hand| {
        odds::chance(
            &opening(CommonHand, &[5, 5]),
            Seat(0),
            &[2, 2, 3, 3, 6],
            bidder,
            Move::Call(hand),
        )
    };
    assert_eq!([chance(Seat(0), Hand::TwoPair), chance(Seat(0), Hand::LowStraight)], [1.0, 0.0]);
    assert_eq!(chance(Seat(1), Hand::FourOfAKind), 156.0 / 7776.0);
}

#[test]
fn a_sight_must_be_a_real_turn() {
    let start = opening(Pirates, &[2, 1]);
    let refusal = |made, cup: &[u8]| Sight::new(start, &moves(made), cup).unwrap_err();
    assert_eq!(refusal("1x1", &[3]), BadSight::Illegal(Move::bid(1, 1), Illegal::OpensOnAces));
    assert_eq!(refusal("1x2 liar", &[3]), BadSight::Over);
    assert_eq!(refusal("1x2", &[3, 3]), BadSight::Cup(Seat(1), 1));
    assert_eq!(refusal("", &[3, 7]), BadSight::Cup(Seat(0), 2));
    assert_eq!(Sight::new(start.play(Move::bid(1, 2)).unwrap(), &[], &[3]), Err(BadSight::Opened));
}

/// Makes wild moves, and checks every level's policy wherever that leads.
struct Inspector([Bot; 3]);

impl Player for Inspector {
    fn play(&mut self, sight: &Sight, rng: &mut StdRng) -> Option<Move> {
        for bot in &self.0 {
            let policy = bot.policy(sight);
            let sound =
                |&(mv, share): &(Move, f64)| share > 0.0 && sight.bidding().check(mv).is_ok();
            assert!(policy.iter().all(sound), "{policy:?} at {sight:?}");
            let total: f64 = policy.iter().map(|(_, share)| share).sum();
            assert!((total - 1.0).abs() < 1e-9, "{policy:?} at {sight:?}");
        }
        let style = ["random", "fickle", "counter"][sight.moves().len() % 3];
        sparring::player(if sight.cup()[0] == 1 { "deckhand" } else { style }).play(sight, rng)
    }

    fn hear(&mut self, news: News<'_>) {
        assert!(!matches!(news, News::Out { forfeited: true, .. }));
        self.0.iter_mut().for_each(|bot| bot.hear(news));
    }
}

#[test]
fn every_policy_is_a_distribution_over_legal_moves() {
    for &set in RuleSet::KNOWN {
        for (seats, game) in
            (2..=set.max_seats()).flat_map(|seats| (0..4).map(move |game| (seats, game)))
        {
            let mut table: Vec<_> =
                (0..seats).map(|_| Inspector(Level::ALL.map(Bot::new))).collect();
            let mut table: Vec<_> = table.iter_mut().map(|it| it as &mut dyn Player).collect();
            arena::play(Rules::new(set).with_any_face(game == 0), &mut table, 7, game).unwrap();
        }
    }
}

fn with(rules: Rules, house_rules: &[HouseRule]) -> Rules {
    house_rules.iter().fold(rules, |rules, &rule| rules.with(rule).unwrap_or(rules))
}

#[test]
fn every_policy_is_sound_under_every_combination_of_house_rules() {
    use HouseRule::*;
    let mut all: Vec<_> = RuleSet::KNOWN.iter().map(|&set| Rules::new(set)).collect();
    for rule in [NoExact, Calza, SpotOn, LoseDifference, NoSpecialRounds, WildUntilBid, WinnerOpens]
    {
        for rules in all.clone().into_iter().map(|rules| with(rules, &[rule])) {
            all.extend((!all.contains(&rules)).then_some(rules));
        }
    }
    let full_table = with(Rules::new(OnesWild).with_dice(6), &[SpotOn, LoseDifference]);
    let tables = (0..).zip(all).map(|(game, rules)| match rules.set {
        CommonHand => (rules, 2),
        _ => (rules.with_dice([1, 2, 3, 2, 6][game % 5]), 2 + game % 3),
    });
    for (game, (rules, seats)) in (0..).zip(tables.chain([(full_table, 8)])) {
        let mut table: Vec<_> = (0..seats).map(|_| Inspector(Level::ALL.map(Bot::new))).collect();
        let mut table: Vec<_> = table.iter_mut().map(|it| it as &mut dyn Player).collect();
        arena::play(rules, &mut table, 7, game).unwrap();
    }
}

#[test]
fn each_level_beats_the_one_below_under_each_house_rule() {
    use HouseRule::*;
    let usual = Rules::new(OnesWild);
    let each =
        [Calza, SpotOn, LoseDifference, WildUntilBid, WinnerOpens].map(|r| with(usual, &[r]));
    for rules in each.into_iter().chain([usual, usual.with_dice(6)]) {
        for pair in [["bosun", "deckhand"], ["captain", "bosun"]] {
            let (least, _) = arena::interval(wins(rules, &pair, 80), 80);
            assert!(least > 0.5, "{rules:?} {pair:?}: at least {least}");
        }
    }
}

#[test]
fn bots_stop_counting_ones_once_they_are_no_longer_wild() {
    let until_bid = with(Rules::new(OnesWild), &[HouseRule::WildUntilBid]);
    let doubts = |rules, level| {
        let opening = Bidding::new(rules, &[4, 1], Seat(0), false).unwrap();
        let sight = Sight::new(opening, &moves("1x1 4x6"), &[1, 1, 1, 1]).unwrap();
        share(&Bot::new(level), &sight, Move::Liar)
    };
    for level in Level::ALL {
        assert!(doubts(until_bid, level) > 0.5, "{level}");
        assert!(doubts(Rules::new(OnesWild), level) < 0.01, "{level}");
    }
}

#[test]
fn moves_are_drawn_from_the_policy() {
    let (sight, mut rng) = (sight(Classic, &[1, 1], "", &[2]), StdRng::seed_from_u64(1));
    for bot in Level::ALL.map(Bot::new) {
        let drawn: Vec<_> = (0..4000).map(|_| bot.choose(&sight, &mut rng)).collect();
        for mv in sight.bidding().legal() {
            let seen = drawn.iter().filter(|&&it| it == mv).count() as f64 / 4000.0;
            assert!((seen - share(&bot, &sight, mv)).abs() < 0.03, "{} {mv}", bot.level());
        }
    }
}

#[test]
fn captain_plays_the_endgames_at_their_known_values() {
    // These values come from solvers other than ours; `None` where there is none to compare with.
    let rounds = [
        (Classic, [1, 1], Some(-1.0 / 9.0)),
        (Classic, [2, 1], Some(0.2963)),
        (Classic, [1, 2], Some(-0.2407)),
        (Pirates, [1, 1], Some(-1.0 / 18.0)),
        (Pirates, [2, 1], None),
        (Pirates, [1, 2], None),
        (Perudo, [1, 1], Some(-1.0 / 18.0)),
        (Perudo, [2, 1], Some(0.2604)),
        (Perudo, [1, 2], Some(-0.2344)),
        (DeadMansChest, [1, 1], Some(1.0 / 6.0)),
        (Alternate, [1, 2], None),
        (OnesWild, [1, 1], None),
        (OnesWild, [2, 1], None),
        (OnesWild, [1, 2], None),
    ];
    let captain = Bot::new(Level::Captain);
    for (set, dice, value) in rounds {
        let (least, most) = bounds(&captain, Rules::new(set), dice);
        let allowed = if dice == [1, 1] { 0.0005 } else { 0.005 };
        assert!((most - least) / 2.0 < allowed, "{set} {dice:?}: {least} to {most}");
        let fits = |value| (least - 1e-4..most + 1e-4).contains(&value);
        assert!(value.is_none_or(fits), "{set} {dice:?}: {least} to {most}");
    }
    let (least, most) = bounds(&captain, Rules::new(CommonHand), [5, 5]);
    assert_eq!([least, most].map(|value| format!("{:.1}%", 50.0 + 50.0 * value)), ["64.5%"; 2]);
    let (least, most) = bounds(&captain, Rules::new(Pirates).with_any_face(true), [1, 1]);
    assert!(most - least < 0.001);
}

#[test]
fn the_best_response_does_exploit_a_weaker_bot() {
    let (least, most) = bounds(&Bot::new(Level::Bosun), Rules::new(Classic), [1, 1]);
    assert!((most - least) / 2.0 > 0.1, "{least} to {most}");
}

#[test]
fn the_local_response_gains_much_of_what_the_exact_one_does_and_no_more() {
    let (bosun, rules) = (Bot::new(Level::Bosun), Rules::new(Classic));
    for dice in [[2, 2], [2, 1]] {
        let (least, most) = bounds(&bosun, rules, dice);
        let (exact, (local, error)) = ((most - least) / 2.0, gain(&bosun, rules, dice, 1e-9));
        assert!(local > 0.5 * exact && local < exact + 1e-9 && error < 1e-6, "{local} {exact}");
        let (sampled, error) = gain(&bosun, rules, dice, 0.1);
        assert!(error > 0.0 && (sampled - local).abs() < 2.0 * error, "{sampled} {error} {local}");
    }
    let (local, _) = gain(&Bot::new(Level::Captain), Rules::new(OnesWild), [1, 1], 1e-9);
    assert!(local < 0.001, "{local} against an equilibrium");
}

#[test]
fn captain_is_hard_to_exploit() {
    // The search alone gives away more than 0.55 in each of these, and mostly about 0.9.
    let rounds = [
        (OnesWild, [(2, 0.05), (3, 0.12), (5, 0.25)]),
        (Perudo, [(2, 0.18), (3, 0.43), (5, 0.46)]),
        (Classic, [(2, 0.12), (3, 0.36), (5, 0.38)]),
    ];
    let captain = Bot::new(Level::Captain);
    for (set, limits) in rounds {
        for (dice, limit) in limits {
            let rare = if dice == 2 { 0.01 } else { 0.15 };
            let (gain, error) = gain(&captain, Rules::new(set), [dice; 2], rare);
            assert!(gain < limit, "{set}, {dice} dice: {gain} give or take {error}");
        }
    }
    let (least, most) = bounds(&captain, Rules::new(Classic), [2, 2]);
    assert!((most - least) / 2.0 < 0.15, "{least} to {most}");
}

/// A captain that has seen each seat in turn open these rounds of `classic`, holding the first cup.
fn having_seen(rounds: &[(&str, [u8; 3], [u8; 3])]) -> Bot {
    let mut captain = Bot::new(Level::Captain);
    for (made, first, second) in rounds {
        for opener in [0, 1] {
            let mut cups = [first.to_vec(), second.to_vec()];
            cups.rotate_left(opener);
            let opening = Bidding::new(Rules::new(Classic), &[3, 3], Seat(opener), false).unwrap();
            captain.observe(opening, &moves(made), &cups);
        }
    }
    captain
}

#[test]
fn captain_takes_risks_against_plain_players_and_none_against_tricky_ones() {
    let plain = ("1x2 1x5 2x5 liar", [2, 2, 3], [1, 4, 5]);
    let tricky = [("3x4 liar", [1, 2, 2], [4, 4, 6]), ("2x5 3x6 liar", [3, 3, 3], [1, 5, 5])];
    let risk = |captain: Bot| gain(&captain, Rules::new(Classic), [3, 3], 0.02).0;
    let [bold, hopeful, wary] = [&[plain][..], &[], &tricky].map(|seen| risk(having_seen(seen)));
    assert!(bold > 0.5 && hopeful < 0.35 && wary < 0.1, "{bold} {hopeful} {wary}");
    // No run of plain rounds buys more trust than a few tricky ones take away.
    let turncoat = risk(having_seen(&[&[plain; 20][..], &tricky, &tricky].concat()));
    assert!(turncoat < 0.35, "{turncoat}");
}

#[test]
fn captain_stops_taking_risks_against_a_plain_player_who_keeps_winning() {
    let (mut captain, sight) =
        (Bot::new(Level::Captain), sight(Classic, &[3, 3], "1x2", &[1, 4, 5]));
    let guarded = captain.policy(&sight);
    let risks = [(); 6].map(|()| {
        let cups = [vec![2, 2, 3], vec![1, 4, 5]];
        captain.observe(*sight.opening(), &moves("1x2 liar"), &cups);
        captain.policy(&sight) != guarded
    });
    assert_eq!(risks, [true, true, true, false, false, false]);
}

#[test]
fn a_duel_is_the_same_among_empty_seats() {
    let late =
        Bidding::new(Rules::new(Perudo).with_dice(3), &[0, 2, 0, 3], Seat(3), false).unwrap();
    let captain = Bot::new(Level::Captain);
    assert_eq!(
        captain.policy(&Sight::new(late, &moves("2x3 2x5"), &[1, 3, 5]).unwrap()),
        captain.policy(&sight(Perudo, &[3, 2], "2x3 2x5", &[1, 3, 5]))
    );
}

#[test]
fn bosun_opens_high_jumps_and_calls_exact() {
    let it = Manners::of(Level::Bosun, Rules::new(Perudo), 40);
    let (length, exact) = (it.bids / it.rounds, it.exact_calls / it.rounds);
    assert!((3.5..5.5).contains(&length) && it.opening_chances / it.rounds < 0.85, "{it:?}");
    assert!(it.jumps / (it.bids - it.rounds) > 0.08, "{it:?}");
    assert!((0.05..0.2).contains(&exact) && it.right_exact_calls > it.exact_calls / 3.0, "{it:?}");
}

#[test]
fn an_endgame_is_the_same_among_empty_seats() {
    let late =
        Bidding::new(Rules::new(Perudo).with_dice(3), &[0, 1, 0, 2], Seat(3), false).unwrap();
    let captain = Bot::new(Level::Captain);
    assert_eq!(
        captain.policy(&Sight::new(late, &moves("1x3"), &[5]).unwrap()),
        captain.policy(&sight(Perudo, &[2, 1], "1x3", &[5]))
    );
}

#[test]
fn captain_beats_the_baselines() {
    // The goals are for 2,000 games; a tenth of that is given five points of slack.
    for (set, goals) in [(Pirates, [93, 80, 60]), (Perudo, [95, 85, 65]), (Classic, [90, 70, 35])] {
        let tables = [
            &["captain", "counter"][..],
            &["captain", "odds"],
            &["captain", "odds", "odds", "odds"],
        ];
        for (table, goal) in tables.into_iter().zip(goals) {
            let rate = wins(Rules::new(set), table, 200) / 2;
            assert!(rate + 5 >= goal, "{set} {table:?}: {rate}%");
        }
    }
}

#[test]
fn captain_beats_other_styles() {
    for (style, _) in sparring::STYLES {
        let won = wins(Rules::default(), &["captain", style], 60);
        assert!(won >= 38, "{style}: {won} of 60");
    }
}

#[test]
fn each_level_beats_the_one_below() {
    for &set in RuleSet::KNOWN {
        let games = if matches!(set, CommonHand | DeadMansChest) { 1000 } else { 60 };
        for pair in [["bosun", "deckhand"], ["captain", "bosun"]] {
            let (least, _) = arena::interval(wins(Rules::new(set), &pair, games), games);
            assert!(least > 0.5, "{set} {pair:?}: at least {least}");
        }
    }
}

#[test]
fn captain_wins_more_than_its_share_at_a_full_table() {
    let mut table = ["bosun"; 8];
    table[0] = "captain";
    let won = wins(Rules::default(), &table, 48);
    assert!(arena::interval(won, 48).0 > 1.0 / 8.0, "{won} of 48");
}

#[test]
fn captain_learns_whom_to_believe() {
    let liar_after = |theirs: [u8; 5]| {
        let mut captain = Bot::new(Level::Captain);
        // The honest player wins these rounds, and one more would put the captain on its guard.
        for _ in 0..3 {
            captain.observe(
                opening(Classic, &[5, 5]),
                &moves("3x6 liar"),
                &[theirs.to_vec(), vec![1; 5]],
            );
        }
        share(&captain, &sight(Classic, &[5, 5], "3x6", &[1, 2, 3, 6, 6]), Move::Liar)
    };
    let (honest, bluffer) = (liar_after([2, 3, 6, 6, 6]), liar_after([2, 2, 3, 4, 5]));
    assert!(honest < 0.1 && bluffer > 0.9, "{honest} {bluffer}");
}

#[test]
fn a_reveal_that_makes_no_sense_teaches_nothing() {
    let (mut captain, sight) =
        (Bot::new(Level::Captain), sight(Pirates, &[5, 5], "2x6", &[1, 2, 3, 4, 6]));
    let before = captain.policy(&sight);
    captain.observe(*sight.opening(), &moves("2x6 liar"), &[vec![9; 5]]);
    captain.observe(*sight.opening(), &moves("0x9"), &[vec![1; 5], vec![1; 5]]);
    assert_eq!(captain.policy(&sight), before);
}

#[test]
fn captain_calls_exact_for_a_die_that_it_can_win_back() {
    // It holds four of the five sixes, the bidder very likely the fifth, and every raise is poor.
    let sight = sight(Perudo, &[1, 4, 1], "5x6", &[6; 4]);
    assert!(share(&Bot::new(Level::Captain), &sight, Move::Exact) > 0.9);
}

#[test]
fn no_bot_counts_up_from_one_at_a_full_table() {
    let sight = sight(Pirates, &[5; 8], "", &[1, 3, 3, 5, 6]);
    for level in Level::ALL {
        let policy = Bot::new(level).policy(&sight);
        assert!(policy.iter().all(|&(mv, _)| mv > Move::bid(7, 6)), "{level}: {policy:?}");
    }
}

#[test]
fn the_baselines_play_as_described() {
    let play = |bot: Baseline, made, cup: &[u8]| {
        bot.choose(&sight(Pirates, &[5, 5], made, cup)).to_string()
    };
    // Two fours are held, and 5/3 more expected.
    assert_eq!(play(Baseline::Counter, "4x4", &[1, 3, 4, 5, 5]), "liar");
    assert_eq!(play(Baseline::Counter, "3x4", &[1, 3, 4, 5, 5]), "3x5");
    // 4x4 is false 46% of the time, and 4x5 true 87%; 6x5 is false 79%, and 3x1 true 20%.
    assert_eq!(play(Baseline::Odds, "4x4", &[1, 3, 4, 5, 5]), "4x5");
    assert_eq!(play(Baseline::Odds, "6x5", &[1, 3, 4, 5, 5]), "liar");
}

/// Notes where it sits and what it holds; moves illegally if told to.
#[derive(Default)]
struct Diary {
    seats: Vec<usize>,
    cups: Vec<Vec<u8>>,
    cheats: bool,
}

impl Player for Diary {
    fn play(&mut self, sight: &Sight, _: &mut StdRng) -> Option<Move> {
        Some(if self.cheats { Move::bid(99, 2) } else { Baseline::Odds.choose(sight) })
    }

    fn hear(&mut self, news: News<'_>) {
        match news {
            News::Start { seat, .. } => self.seats.push(seat.index()),
            News::Round { cup, .. } => self.cups.push(cup.to_vec()),
            _ => {}
        }
    }
}

#[test]
fn the_arena_rotates_the_seats_and_repeats_from_a_seed() {
    let series = |seed| {
        let mut diary = Diary::default();
        for game in 0..30 {
            let table: &mut [&mut dyn Player] =
                &mut [&mut diary, &mut Bot::new(Level::Deckhand), &mut Baseline::Odds];
            arena::play(Rules::default(), table, seed, game).unwrap();
        }
        diary
    };
    let first = series(1);
    assert_eq!([0, 1, 2].map(|seat| first.seats.iter().filter(|&&it| it == seat).count()), [10; 3]);
    assert_eq!(first.cups, series(1).cups);
    assert_ne!(first.cups, series(2).cups);
}

#[test]
fn an_illegal_move_forfeits_and_the_others_play_on() {
    for game in 0..12 {
        let mut cheat = Diary { cheats: true, ..Diary::default() };
        let table: &mut [&mut dyn Player] =
            &mut [&mut cheat, &mut Baseline::Counter, &mut Baseline::Odds];
        let played = arena::play(Rules::default(), table, 1, game).unwrap();
        assert!(played.winner != 0 && played.forfeits == [0], "{played:?}");
    }
}

#[test]
fn intervals_are_wilsons() {
    let percent = |(low, high): (f64, f64)| format!("{:.1} {:.1}", low * 100.0, high * 100.0);
    assert_eq!(percent(arena::interval(50, 100)), "40.4 59.6");
    assert_eq!(percent(arena::interval(0, 10)), "0.0 27.8");
}
