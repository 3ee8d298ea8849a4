//! How a table of one bot sounds: how long its rounds are, and how it opens, jumps and calls.

use liars_dice_bots::{
    Bot, Level, Sight,
    arena::{self, News, Player},
    odds,
};
use liars_dice_rules::{Move, Rules, Seat};
use rand::rngs::StdRng;

/// Counts over whole games.
#[derive(Debug, Default)]
pub struct Manners {
    pub rounds: f64,
    pub bids: f64,
    /// The raises that went past the least on their face.
    pub jumps: f64,
    /// The sum of each opening bid's chance, to a spectator.
    pub opening_chances: f64,
    pub exact_calls: f64,
    pub right_exact_calls: f64,
}

impl Manners {
    /// Plays `games` at a table of six bots of one level.
    pub fn of(level: Level, rules: Rules, games: u64) -> Self {
        let mut table = [(); 6].map(|()| Listener(Bot::new(level), Self::default()));
        for game in 0..games {
            arena::play(rules, &mut table.each_mut().map(|it| it as _), 1, game).unwrap();
        }
        let [Listener(_, manners), ..] = table;
        manners
    }
}

struct Listener(Bot, Manners);

impl Player for Listener {
    fn play(&mut self, sight: &Sight, rng: &mut StdRng) -> Option<Move> {
        self.0.play(sight, rng)
    }

    fn hear(&mut self, news: News<'_>) {
        self.0.hear(news);
        let (News::Reveal { opening, moves, outcome, .. }, manners) = (news, &mut self.1) else {
            return;
        };
        manners.rounds += 1.0;
        manners.opening_chances += odds::chance(opening, Seat(0), &[], opening.turn(), moves[0]);
        manners.exact_calls += f64::from(outcome.challenge == Move::Exact);
        manners.right_exact_calls += f64::from(outcome.loser.is_none());
        let mut bidding = *opening;
        for &mv in moves {
            let Move::Bid(bid) = mv else { break };
            let could_be_lower = bidding.check(Move::bid(bid.quantity - 1, bid.face)).is_ok();
            manners.bids += 1.0;
            manners.jumps += f64::from(bidding.standing().is_some() && could_be_lower);
            bidding = bidding.play(mv).unwrap();
        }
    }
}
