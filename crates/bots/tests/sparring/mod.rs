//! Opponents and yardsticks, shared by the tests and the `measure` example.

pub mod best_response;
pub mod local_response;
pub mod manners;

use liars_dice_bots::{
    Baseline, Bot, Level, Sight,
    arena::{self, Player},
};
use liars_dice_rules::{Move, Rules};
use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};

/// Opponents in styles of their own.
pub const STYLES: [(&str, Style); 7] = [
    ("mirror", Style(mirror)),
    ("random", Style(random)),
    ("bluffer", Style(bluffer)),
    ("jumper", Style(jumper)),
    ("sceptic", Style(sceptic)),
    ("reader", Style(reader)),
    ("fickle", Style(fickle)),
];

/// A player with no memory.
#[derive(Clone, Copy)]
pub struct Style(fn(&Sight, &mut StdRng) -> Option<Move>);

impl Player for Style {
    fn play(&mut self, sight: &Sight, rng: &mut StdRng) -> Option<Move> {
        Some(self.0(sight, rng).unwrap_or(Move::Liar))
    }
}

/// A level, a baseline or a style; or `forgetful`, which is `captain` as `referee` shows it.
pub fn player(name: &str) -> Box<dyn Player> {
    let style = STYLES.iter().find(|(style, _)| *style == name);
    let baseline = Baseline::ALL.into_iter().find(|it| it.name() == name);
    match (style, baseline) {
        (Some((_, style)), _) => Box::new(*style),
        (_, Some(baseline)) => Box::new(baseline),
        _ if name == "forgetful" => {
            Box::new(Style(|sight, rng| Some(Bot::new(Level::Captain).choose(sight, rng))))
        }
        _ => Box::new(Bot::new(name.parse().unwrap())),
    }
}

/// How many of `games` the first of `names` wins.
pub fn wins(rules: Rules, names: &[&str], games: u64) -> u64 {
    let mut players: Vec<_> = names.iter().map(|name| player(name)).collect();
    let mut players: Vec<&mut dyn Player> = players.iter_mut().map(|it| it.as_mut() as _).collect();
    let winners = (0..games).map(|game| arena::play(rules, &mut players, 1, game).unwrap().winner);
    winners.filter(|&winner| winner == 0).count() as u64
}

/// The Odds baseline, but taking the higher of two raises that are as likely.
fn mirror(sight: &Sight, _: &mut StdRng) -> Option<Move> {
    let raises = sight.least_raises().into_iter();
    let best = raises.max_by(|&a, &b| sight.chance(a).total_cmp(&sight.chance(b)));
    best.filter(|&mv| sight.doubt() <= Some(sight.chance(mv)))
}

/// Any legal move.
fn random(sight: &Sight, rng: &mut StdRng) -> Option<Move> {
    sight.bidding().legal().choose(rng).copied()
}

/// Plays the odds, but two raises in five are on any plausible face.
fn bluffer(sight: &Sight, rng: &mut StdRng) -> Option<Move> {
    let honest = Baseline::Odds.choose(sight);
    let mut bluffs = sight.least_raises();
    bluffs.retain(|&mv| sight.chance(mv) > 0.25);
    let bluff = bluffs.choose(rng).filter(|_| honest != Move::Liar && rng.random_bool(0.4));
    Some(bluff.copied().unwrap_or(honest))
}

/// Goes straight to the tallest bid that is likely true.
fn jumper(sight: &Sight, _: &mut StdRng) -> Option<Move> {
    let mut raises = sight.bidding().raises().into_iter();
    raises.rfind(|&mv| sight.chance(mv) > 0.6).or_else(|| Some(Baseline::Odds.choose(sight)))
}

/// Challenges on a whim, the more often the less likely the bid.
fn sceptic(sight: &Sight, rng: &mut StdRng) -> Option<Move> {
    let doubts = sight.doubt().is_some_and(|doubt| rng.random::<f64>() < doubt * 1.3);
    (!doubts).then(|| Baseline::Odds.choose(sight))
}

/// Takes every face that another player has bid to be worth a die more.
fn reader(sight: &Sight, _: &mut StdRng) -> Option<Move> {
    let players = sight.bidding().players();
    let theirs = || (1..).zip(sight.moves().iter().rev()).filter(|(ago, _)| ago % players != 0);
    let chance = |mv| match mv {
        Move::Bid(bid)
            if theirs().any(|(_, mv)| matches!(mv, Move::Bid(it) if it.face == bid.face)) =>
        {
            0.3 * sight.chance(mv) + 0.7 * sight.chance(Move::bid(bid.quantity - 1, bid.face))
        }
        _ => sight.chance(mv),
    };
    let doubt = sight.moves().last().map_or(-1.0, |&bid| 1.0 - chance(bid));
    let best = sight.least_raises().into_iter().max_by(|&a, &b| chance(a).total_cmp(&chance(b)));
    best.filter(|&mv| chance(mv) >= doubt)
}

/// Another style at every move.
fn fickle(sight: &Sight, rng: &mut StdRng) -> Option<Move> {
    [bluffer, jumper, sceptic, reader].choose(rng)?(sight, rng)
}
