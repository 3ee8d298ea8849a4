//! Plays bots against each other and reviews every move, for the tests and the `coaching` example.

use liars_dice_bots::{
    Baseline, Bot, Sight,
    arena::{self, News, Player},
    review::{Assessment, assess},
};
use liars_dice_rules::{Move, Rules};
use rand::rngs::StdRng;

/// A move, what the review made of it, and what the cups then showed.
pub struct Scored {
    pub assessment: Assessment,
    /// Whether the bid was true, or the challenge right.
    pub was_right: bool,
}

/// A bot whose moves are reviewed.
pub struct Pupil {
    player: Box<dyn Player>,
    /// This round's turns.
    turns: Vec<(Sight, Move)>,
    pub scored: Vec<Scored>,
    pub wins: u64,
}

impl Pupil {
    fn new(name: &str) -> Self {
        let player: Box<dyn Player> = match Baseline::ALL.into_iter().find(|it| it.name() == name) {
            Some(baseline) => Box::new(baseline),
            None => Box::new(Bot::new(name.parse().unwrap())),
        };
        Self { player, turns: Vec::new(), scored: Vec::new(), wins: 0 }
    }

    pub fn mean(&self, of: impl Fn(&Scored) -> f64) -> f64 {
        self.scored.iter().map(of).sum::<f64>() / self.scored.len() as f64
    }

    pub fn mean_cost(&self) -> f64 {
        self.mean(|scored| scored.assessment.cost)
    }

    /// The mean squared error of a forecast that each move is true or right.
    pub fn error(&self, forecast: fn(&Assessment) -> f64) -> f64 {
        self.mean(|scored| {
            let error = forecast(&scored.assessment) - f64::from(scored.was_right);
            error * error
        })
    }
}

impl Player for Pupil {
    fn play(&mut self, sight: &Sight, rng: &mut StdRng) -> Option<Move> {
        let mv = self.player.play(sight, rng)?;
        self.turns.push((sight.clone(), mv));
        Some(mv)
    }

    fn hear(&mut self, news: News<'_>) {
        self.player.hear(news);
        let News::Reveal { cups, outcome, .. } = news else { return };
        self.scored.extend(self.turns.drain(..).map(|(sight, mv)| Scored {
            assessment: assess(&sight, mv).unwrap(),
            was_right: match mv.is_challenge() {
                true => outcome.loser != Some(sight.seat()),
                false => sight.bidding().holds(cups, sight.seat(), mv),
            },
        }));
    }
}

/// Seats the bots with these names at one table for `games` games.
pub fn table(rules: Rules, names: &[&str], games: u64) -> Vec<Pupil> {
    let mut pupils: Vec<_> = names.iter().map(|name| Pupil::new(name)).collect();
    for game in 0..games {
        let mut players: Vec<_> = pupils.iter_mut().map(|it| it as &mut dyn Player).collect();
        let winner = arena::play(rules, &mut players, 1, game).unwrap().winner;
        pupils[winner].wins += 1;
    }
    pupils
}
