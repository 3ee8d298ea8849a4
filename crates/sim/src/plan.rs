//! From one seed to a table, its cheats and its faults.

use std::time::Duration;

use liars_dice_protocol::{Intent, Terms, Text};
use liars_dice_rules::{HouseRule, RuleSet, Rules, Seat};
use rand::{
    RngExt, SeedableRng,
    rngs::Xoshiro256PlusPlus,
    seq::{IndexedRandom, SliceRandom},
};

use crate::{
    Action, Cheat, DiskLoss, Role, Signatures, SleepingClock, Tear, Trick, Weather, World,
};

/// Seeds from this one on draw larger tables and longer games than those below it.
pub const WIDE_SEEDS: u64 = 1_000_000_000;

/// Seeds from this one on also draw `ones-wild`, house rules and six dice.
pub const HOUSE_SEEDS: u64 = 2_000_000_000;

/// Seeds from this one on draw small tables again, each with an appointed witness. It is as likely
/// as any player to crash, leave or cheat.
pub const WITNESS_SEEDS: u64 = 3_000_000_000;

/// Seeds from this one on draw tables of four or more, often with bots, and the last two often lose
/// their witness. A bot runs on a node of its own, so it can also fail without its owner.
pub const PEOPLE_SEEDS: u64 = 4_000_000_000;

/// The odds of 2 to 8 players, and of 1 to 5 dice.
struct TableOdds {
    players: [u32; 7],
    dice: [u32; 5],
}

/// Short games at small tables are cheap, and are where one fault matters most: a majority is near,
/// and so is the passage to two players.
const SMALL: TableOdds =
    TableOdds { players: [300, 570, 105, 15, 5, 3, 2], dice: [900, 90, 5, 3, 2] };

/// Allowing for the rule sets that fix either number, over half of these games have four players or
/// more, and over a tenth have five dice.
const WIDE: TableOdds =
    TableOdds { players: [150, 250, 300, 150, 70, 40, 40], dice: [705, 140, 20, 10, 125] };

/// The witness counts only between the last two, and has the highest seat beside eight.
const WITNESSED: TableOdds = TableOdds { players: [640, 280, 45, 10, 5, 5, 15], dice: SMALL.dice };

/// It takes four people for the last two to have a second witness.
const PEOPLE: TableOdds = TableOdds { players: [0, 50, 550, 300, 80, 15, 5], dice: SMALL.dice };

/// What happens when a fault is due.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a plan has a handful of faults")]
pub(crate) enum PlannedFault {
    /// This, and then after a while perhaps that.
    Do(Action, Option<(Duration, Action)>),
    /// The node dies, and never comes back.
    Vanish(usize),
    /// These nodes are frozen, each for its own time.
    Freeze(Vec<(usize, Duration)>, SleepingClock),
    /// The node dies, and comes back with a spoiled journal. If it then halts, its player may concede.
    LoseDisk { at: usize, loss: DiskLoss, concedes: bool },
    /// Once two voters are left, their witness goes in this way.
    LoseWitness(Departure),
}

/// How a witness goes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Departure {
    Leaves,
    Vanishes,
    /// It and one of the voters are parted from the rest, for this long.
    Parted(Duration),
    /// It is parted from everyone, for this long.
    CutOff(Duration),
}

/// A world about to start, and what will befall it.
pub(crate) struct GamePlan {
    pub world: World,
    pub players: usize,
    /// Whether the network is quick and sure throughout, and the clocks true.
    pub calm: bool,
    /// Each is due once honest players have signed so many messages. The last is due first.
    pub faults: Vec<(usize, PlannedFault)>,
    /// A fault in the lobby, and how long after its opening.
    pub lobby_fault: Option<(Duration, PlannedFault)>,
    /// How long after the first message the network heals.
    pub storm: Duration,
}

/// Draws the parts of a plan.
struct Planner {
    rng: Xoshiro256PlusPlus,
    /// How many can suffer a fault or cheat: the players, and any appointed witness.
    players: usize,
    turn: Duration,
}

impl GamePlan {
    pub fn new(seed: u64, signatures: Signatures) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        // The early seeds keep to what version 1 can encode.
        let sets = if seed < HOUSE_SEEDS { &RuleSet::KNOWN[..6] } else { RuleSet::KNOWN };
        let set = sets[rng.random_range(0..sets.len())];
        let is_wide = (WIDE_SEEDS..WITNESS_SEEDS).contains(&seed);
        let odds = match seed {
            ..WIDE_SEEDS => SMALL,
            WIDE_SEEDS..WITNESS_SEEDS => WIDE,
            WITNESS_SEEDS..PEOPLE_SEEDS => WITNESSED,
            _ => PEOPLE,
        };
        let players = set.max_seats().min(2 + weighted(&odds.players, &mut rng));
        let rules = match set {
            RuleSet::CommonHand => Rules::new(set).with_hands(1 + u8::from(rng.random_ratio(1, 4))),
            _ => Rules::new(set).with_dice(1 + weighted(&odds.dice, &mut rng) as u8),
        };
        let rules = if seed < HOUSE_SEEDS { rules } else { with_house_rules(rules, &mut rng) };
        let mut terms = Terms::new(rules.with_any_face(rng.random()));
        terms.turn_time = rng.random_range(4..=8);
        terms.witness = rng.random_ratio(9, 10);
        terms.witness_seat = match seed {
            ..PEOPLE_SEEDS => seed >= WITNESS_SEEDS,
            _ => rng.random_ratio(1, 5),
        };
        let signers = players + usize::from(terms.witness_seat);
        let turn = Duration::from_secs(terms.turn_time.into());
        let dice = if is_wide { rules.dice } else { rules.dice.min(2) };
        let mut plan = Self {
            world: World::table(seed, terms, signatures, players),
            players,
            calm: rng.random_ratio(1, 4),
            faults: Vec::new(),
            lobby_fault: None,
            storm: turn.mul_f64(rng.random_range(0.5..4.0)) * u32::from(dice).div_ceil(2),
        };
        // About as many messages as the game would have with no fault, short of the longest.
        let length = 2 * players * (players + 1) * usize::from(dice);
        let mut planner = Planner { rng, players: signers, turn };
        planner.deal(&mut plan, length);
        if seed < PEOPLE_SEEDS {
            planner.add_mishaps(&mut plan, length);
        } else {
            planner.add_people(&mut plan, length);
        }
        plan.faults.reverse();
        plan.faults.sort_by_key(|&(due, _)| std::cmp::Reverse(due));
        plan
    }
}

/// Gives each option a value that the rule set can take, and now and then a sixth die.
fn with_house_rules(rules: Rules, rng: &mut impl RngExt) -> Rules {
    let mut house_rules = HouseRule::ALL.to_vec();
    house_rules.shuffle(rng);
    let sixth = rules.dice == 5 && rules.set != RuleSet::CommonHand && rng.random();
    let rules = rules.with_dice(rules.dice + u8::from(sixth));
    house_rules.into_iter().fold(rules, |rules, rule| rules.with(rule).unwrap_or(rules))
}

fn weighted(odds: &[u32], rng: &mut impl RngExt) -> usize {
    let mut left = rng.random_range(0..odds.iter().sum());
    odds.iter()
        .take_while(|&&odds| left.checked_sub(odds).map(|rest| left = rest).is_some())
        .count()
}

impl Planner {
    fn deal(&mut self, plan: &mut GamePlan, length: usize) {
        let world = &mut plan.world;
        if self.chance(1) {
            world.transcript = Some(Vec::new());
        }
        if self.chance(3) {
            let spectator = world.add(Role::Spectator);
            plan.faults.push((0, PlannedFault::Do(Action::Start(spectator), None)));
        }
        let exits = self.chance(20);
        for (at, node) in world.nodes.iter_mut().enumerate().take(self.players) {
            node.doubts = self.rng.random_range(30..=90);
            node.thinks = Some(self.turn.mul_f64(if self.chance(20) { 0.2 } else { 0.01 }));
            node.rigged = self.chance(10);
            node.exits = exits;
            if plan.calm {
                continue;
            }
            node.speed = self.rng.random_range(900..=1100);
            if self.chance(5) {
                node.thinks = Some(self.turn.mul_f64(1.5));
            }
            node.restarts = Some(self.spell());
            if self.chance(12) {
                // The organiser's first write is the founding: before it, there is no game to test.
                let writes = self.rng.random_range(usize::from(at == 0)..12);
                node.doomed = Some((writes, self.pick(&Tear::ALL)));
            }
        }
        if !plan.calm {
            world.act(Action::Weather(self.weather()));
        }

        let cheaters = match self.rng.random_range(0..100) {
            0..50 => 0,
            50..85 => 1,
            _ => self.rng.random_range(1..self.players),
        };
        let seats: Vec<usize> = (0..self.players).collect();
        let cheaters: Vec<usize> = seats.sample(&mut self.rng, cheaters).copied().collect();
        self.corrupt(plan, &cheaters, length);
        for _ in 0..self.rng.random_range(0..=if plan.calm { 1 } else { 4 }) {
            let fault = self.fault(plan.calm);
            plan.faults.push((0, fault));
        }
        for (due, _) in plan.faults.iter_mut().filter(|(due, _)| *due == 0) {
            *due = self.rng.random_range(1..=length);
        }
    }

    /// Adds sleep, lost journals and the cheater who adapts. A calm game has one fault at most.
    fn add_mishaps(&mut self, plan: &mut GamePlan, length: usize) {
        let has_room = !plan.calm || plan.faults.is_empty();
        let all_honest = plan.world.nodes.iter().all(|node| node.is_honest());
        let odds = if plan.calm { 50 } else { 10 };
        if has_room && all_honest && plan.players > 2 && self.chance(odds) {
            return self.lay_ambush(plan);
        }
        let (at, due) = (self.rng.random_range(0..self.players), self.rng.random_range(1..=length));
        let (clock, nap) = (self.pick(&SleepingClock::ALL), self.turn + self.spell());
        let fault = match self.rng.random_range(0..100) {
            _ if !has_room => return,
            0..12 if plan.world.nodes[at].is_honest() => {
                let concedes = plan.calm || self.chance(70);
                PlannedFault::LoseDisk { at, loss: self.pick(&DiskLoss::ALL), concedes }
            }
            12..20 => PlannedFault::Freeze((0..self.players).map(|at| (at, nap)).collect(), clock),
            _ if plan.calm => return,
            20..28 => {
                let sleepers = self.side().into_iter();
                PlannedFault::Freeze(sleepers.map(|at| (at, self.spell() * 2)).collect(), clock)
            }
            28..31 => {
                // A guest who has signed waits only 20 s for the organiser, and must then resume.
                let nap =
                    Duration::from_secs(self.rng.random_range(5..if at == 0 { 18 } else { 30 }));
                let after =
                    Duration::from_millis(self.rng.random_range(0..100 * self.players as u64));
                return plan.lobby_fault =
                    Some((after, PlannedFault::Freeze(vec![(at, nap)], clock)));
            }
            _ => return,
        };
        plan.faults.push((due, fault));
    }

    /// Makes some of the last seats bots, and has the witness go.
    fn add_people(&mut self, plan: &mut GamePlan, length: usize) {
        let people =
            if self.chance(50) { plan.players } else { self.rng.random_range(1..plan.players) };
        for bot in people..plan.players {
            plan.world.make_bot(bot, self.rng.random_range(0..people));
        }
        if !plan.calm || plan.faults.is_empty() {
            let spell = self.spell();
            let ways = [
                Departure::Leaves,
                Departure::Vanishes,
                Departure::Parted(spell),
                Departure::CutOff(spell),
            ];
            let way = self.pick(if plan.calm { &ways[..2] } else { &ways });
            plan.faults.push((self.rng.random_range(1..=length), PlannedFault::LoseWitness(way)));
        }
    }

    /// The cheater takes a seat that leads a late ballot of round 1. At a table of three or four, one
    /// honest player is late once: the others accuse them, and lack only the cheater for a quorum.
    fn lay_ambush(&mut self, plan: &mut GamePlan) {
        let cheater = self.rng.random_range(1..=2);
        plan.world.lay_ambush(cheater);
        plan.world.nodes[cheater].doomed = None;
        if self.players <= 4 {
            let late = (cheater + self.rng.random_range(1..self.players)) % self.players;
            plan.world.nodes[late].dawdles = Some(self.turn + Duration::from_millis(500));
        }
    }

    /// Cheaters in league share their victims, and twins share the line along which they split.
    fn corrupt(&mut self, plan: &mut GamePlan, cheaters: &[usize], length: usize) {
        let (side, league) = (self.side(), self.chance(50).then(|| self.trick()));
        let (twins_at, mut twins) = (self.rng.random_range(1..=length), Vec::new());
        for &at in cheaters {
            let node = &mut plan.world.nodes[at];
            let trick = league.unwrap_or_else(|| self.trick());
            let mut cheat = Cheat::new(node.profile.signer.clone(), trick);
            cheat.from = if self.chance(70) { 1 } else { self.rng.random_range(2..=3) };
            if self.chance(70) {
                cheat.victims = side.iter().copied().map(Seat).collect();
            }
            node.cheat = Some(cheat);
            node.exits = self.chance(95);
            node.doomed = None;
            if trick == Trick::TwoFaced {
                twins.push(at);
            }
        }
        let mut company: Vec<usize> = side.into_iter().filter(|at| !twins.contains(at)).collect();
        for (copy, &at) in (plan.world.nodes.len()..).zip(&twins) {
            plan.faults.push((twins_at, PlannedFault::Do(Action::Twin(at, company.clone()), None)));
            company.push(copy);
        }
        if !twins.is_empty() && !plan.calm && self.chance(70) {
            plan.faults.push((twins_at, PlannedFault::Do(Action::Split(company), None)));
        }
    }

    fn trick(&mut self) -> Trick {
        match self.rng.random_range(0..100) {
            0..20 => Trick::TwoFaced,
            20..30 => Trick::EveryVote,
            // A flood costs as much as ten games.
            30 if self.chance(30) => Trick::Flood,
            _ => self.pick(&Trick::ALL[..Trick::ALL.len() - 1]),
        }
    }

    fn fault(&mut self, calm: bool) -> PlannedFault {
        let (at, spell) = (self.rng.random_range(0..self.players), self.spell());
        let mended = Some((spell, Action::Mend));
        let wish = |intent| Action::Intent(at, intent);
        match self.rng.random_range(0..if calm { 25 } else { 100 }) {
            0..10 => PlannedFault::Vanish(at),
            10..22 => PlannedFault::Do(wish(Intent::Leave), None),
            22..25 => PlannedFault::Do(wish(Intent::Say(Text::chat("liar").expect("short"))), None),
            25..29 => PlannedFault::Do(wish(Intent::Pause), Some((spell, wish(Intent::Ready)))),
            29..55 => PlannedFault::Do(Action::Kill(at), None),
            55..70 => PlannedFault::Do(Action::Split(self.side()), mended),
            70..85 => PlannedFault::Do(Action::Blackout(self.side()), mended),
            85..93 => PlannedFault::Do(Action::Cut(at, (at + 1) % self.players), None),
            _ => PlannedFault::Do(Action::Weather(self.weather()), None),
        }
    }

    fn weather(&mut self) -> Weather {
        Weather {
            delay: Duration::from_millis(self.pick(&[5, 20, 100, 400])),
            loss: self.pick(&[0, 0, 2, 10, 25]),
            duplication: self.pick(&[0, 0, 10]),
            stragglers: self.pick(&[0, 0, 2, 10]),
            straggle: self.turn.mul_f64(1.5),
        }
    }

    /// Some of the players, but not all.
    fn side(&mut self) -> Vec<usize> {
        let set = self.rng.random_range(1..(1u32 << self.players) - 1);
        (0..self.players).filter(|at| set >> at & 1 == 1).collect()
    }

    /// How long an outage lasts: often about a turn time, which is where the races are.
    fn spell(&mut self) -> Duration {
        let (least, most) = self.pick(&[(0.0, 0.2), (0.9, 1.4), (0.2, 3.0)]);
        self.turn.mul_f64(self.rng.random_range(least..most))
    }

    fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        among[self.rng.random_range(0..among.len())]
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.random_ratio(percent, 100)
    }
}
