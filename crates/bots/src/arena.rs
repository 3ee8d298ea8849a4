//! Whole games between bots, with no network, repeatable from a seed.

use liars_dice_rules::{BadRules, Bidding, Game, Move, Outcome, Rules, Seat};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};

use crate::{Baseline, Bot, Sight};

/// Something that happens at the table, as one seat sees it.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are named in each variant's line")]
pub enum News<'a> {
    /// Game `number` begins, with the listener at `seat`. `entrants` gives, by seat, each player's
    /// place in the arena's list.
    Start { number: u64, seat: Seat, entrants: &'a [usize] },
    /// Round `number` begins as `opening`, and the listener holds `cup`.
    Round { number: u32, opening: &'a Bidding, cup: &'a [u8] },
    /// Someone is to move.
    Turn(&'a Bidding),
    /// A seat moved.
    Moved(Seat, Move),
    /// Round `number` ran from `opening` through `moves`; `cups` gave `outcome`, leaving `game`.
    Reveal {
        number: u32,
        opening: &'a Bidding,
        moves: &'a [Move],
        cups: &'a [Vec<u8>],
        outcome: &'a Outcome,
        game: &'a Game,
    },
    /// A `seat` is out: it lost its last die, or `forfeited`.
    Out { seat: Seat, forfeited: bool },
    /// The game is over, and this seat won.
    End(Seat),
}

/// An entrant. It is told only what a player at its seat would see.
pub trait Player {
    /// Makes a move. `None`, or an illegal move, forfeits the game.
    fn play(&mut self, sight: &Sight, rng: &mut StdRng) -> Option<Move>;

    /// Hears what happened.
    fn hear(&mut self, _news: News<'_>) {}
}

impl Player for Bot {
    fn play(&mut self, sight: &Sight, rng: &mut StdRng) -> Option<Move> {
        Some(self.choose(sight, rng))
    }

    fn hear(&mut self, news: News<'_>) {
        match news {
            News::Start { .. } => *self = Self::new(self.level()),
            News::Reveal { opening, moves, cups, .. } => self.observe(*opening, moves, cups),
            _ => {}
        }
    }
}

impl Player for Baseline {
    fn play(&mut self, sight: &Sight, _: &mut StdRng) -> Option<Move> {
        Some(self.choose(sight))
    }
}

/// How a game went. Players are named by their places in the arena's list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played {
    /// Who won.
    pub winner: usize,
    /// Who forfeited.
    pub forfeits: Vec<usize>,
}

/// Plays game `number` of the series that `seed` names.
///
/// Seat 0 opens. Each block of as many games as players shuffles the order round the table and then
/// rotates it, so everyone opens equally often and nobody keeps the same neighbour.
pub fn play(
    rules: Rules,
    players: &mut [&mut dyn Player],
    seed: u64,
    number: u64,
) -> Result<Played, BadRules> {
    let game = Game::new(rules, players.len())?;
    let seats = players.len() as u64;
    let mut entrants: Vec<usize> = (0..players.len()).collect();
    entrants.shuffle(&mut stream(seed, number / seats, 0));
    entrants.rotate_left((number % seats) as usize);
    for (seat, &entrant) in Seat::each(&entrants) {
        players[entrant].hear(News::Start { number, seat, entrants: &entrants });
    }
    let mut table = Table {
        players,
        entrants,
        game,
        dice: stream(seed, number, 1),
        whims: stream(seed, number, 2),
    };
    let (mut round, mut forfeits) = (0, Vec::new());
    loop {
        if let Some(winner) = table.game.winner() {
            table.tell(News::End(winner));
            return Ok(Played { winner: table.entrants[winner], forfeits });
        }
        round += 1;
        if let Err(seat) = table.round(round) {
            forfeits.push(table.entrants[seat]);
            table.game.drop_player(seat);
            table.tell(News::Out { seat, forfeited: true });
        }
    }
}

/// The 95% Wilson interval for a win rate.
pub fn interval(wins: u64, games: u64) -> (f64, f64) {
    const Z: f64 = 1.96;
    let (wins, games) = (wins as f64, games as f64);
    let centre = wins + Z * Z / 2.0;
    let margin = Z * (wins * (games - wins) / games.max(1.0) + Z * Z / 4.0).sqrt();
    let rate = |wins: f64| (wins / (games + Z * Z)).clamp(0.0, 1.0);
    (rate(centre - margin), rate(centre + margin))
}

fn stream(seed: u64, number: u64, purpose: u8) -> StdRng {
    let mut key = [purpose; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8..16].copy_from_slice(&number.to_le_bytes());
    StdRng::from_seed(key)
}

struct Table<'a, 'p> {
    players: &'a mut [&'p mut dyn Player],
    entrants: Vec<usize>,
    game: Game,
    dice: StdRng,
    /// The bots' randomness, apart from the dice so that no player can learn or steer a roll.
    whims: StdRng,
}

impl Table<'_, '_> {
    /// Plays one round, or names the seat that forfeited it.
    fn round(&mut self, number: u32) -> Result<(), Seat> {
        let opening = &self.game.open(0);
        let mut roll = |&held| {
            let mut cup: Vec<u8> = (0..held).map(|_| self.dice.random_range(1..=6)).collect();
            cup.sort_unstable();
            cup
        };
        let cups: &Vec<_> = &opening.dice().iter().map(&mut roll).collect();
        for (cup, &entrant) in cups.iter().zip(&self.entrants) {
            self.players[entrant].hear(News::Round { number, opening, cup });
        }
        let (mut bidding, mut moves) = (*opening, Vec::new());
        while let Ok(sight) = Sight::new(*opening, &moves, &cups[bidding.turn()]) {
            let seat = sight.seat();
            self.tell(News::Turn(&bidding));
            let mv = self.players[self.entrants[seat]].play(&sight, &mut self.whims).ok_or(seat)?;
            bidding = bidding.play(mv).or(Err(seat))?;
            moves.push(mv);
            self.tell(News::Moved(seat, mv));
        }
        let outcome =
            &bidding.settle(cups).expect("a sight is refused only once someone challenges");
        self.game.apply(outcome);
        let (game, moves) = (&self.game.clone(), &moves);
        self.tell(News::Reveal { number, opening, moves, cups, outcome, game });
        for seat in outcome.puts_out(opening, game) {
            self.tell(News::Out { seat, forfeited: false });
        }
        Ok(())
    }

    fn tell(&mut self, news: News<'_>) {
        self.players.iter_mut().for_each(|player| player.hear(news));
    }
}
