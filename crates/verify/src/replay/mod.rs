//! A verified game, told with every cup open.

mod chart;
mod page;

use liars_dice_language::t;
use liars_dice_protocol::{
    Ending, Ledger, Out,
    round::{Round, Showdown},
};
use liars_dice_rules::{
    Bidding, Move, Rules, Seat,
    words::{self, Names, percent, spaced, special_round, spoken, wildness},
};

use crate::{audit::Audit, play::was_good, verdict::Verdict};

/// The chance that a bid is true, given the bidding, the seat that looks, its cup, the bidder and
/// the bid: `liars_dice_bots::odds::chance`. It is passed in so that auditing needs no bots.
pub type Odds = fn(&Bidding, Seat, &[u8], Seat, Move) -> f64;

/// A game to step through, or to write as a page.
pub struct Replay<'a> {
    audit: &'a Audit,
    ledger: &'a Ledger,
    names: Vec<String>,
    scenes: Vec<ReplayedRound>,
}

/// One round.
struct ReplayedRound {
    number: u32,
    /// The dice in play, and what is special about the round.
    setting: String,
    /// Empty if the cups were never opened.
    cups: Vec<OpenCup>,
    calls: Vec<MarkedMove>,
    ending: Vec<String>,
}

struct OpenCup {
    seat: Seat,
    /// Each face, and whether it counts towards the bid that was challenged.
    dice: Vec<(u8, bool)>,
}

/// A bid or a challenge.
struct MarkedMove {
    seat: Seat,
    mv: Move,
    /// Whether the bid was true or the challenge right, if the cups were opened.
    good: Option<bool>,
    /// For a bid, its odds from the bidder's own cup.
    odds: Option<f64>,
}

impl MarkedMove {
    /// The class of its mark in a page, and the word on it.
    fn mark(&self) -> (&'static str, &'static str) {
        match (self.mv.is_challenge(), self.good) {
            (_, None) => ("", ""),
            (false, Some(true)) => ("true", t!("a bid" | "true")),
            (false, Some(false)) => ("bluff", t!("a bid" | "bluff")),
            (true, Some(true)) => ("right", t!("a challenge" | "right")),
            (true, Some(false)) => ("wrong", t!("a challenge" | "wrong")),
        }
    }

    fn percent(&self) -> String {
        self.odds.map(percent).unwrap_or_default()
    }

    fn spoken(&self, rules: &Rules) -> String {
        match self.mv {
            mv if mv.is_challenge() => words::shouted(mv).to_owned(),
            mv => spoken(*rules, mv),
        }
    }
}

impl<'a> Replay<'a> {
    /// The replay of a log, unless it is invalid.
    pub fn new(audit: &'a Audit, odds: Odds) -> Option<Self> {
        let ledger = audit.sound_ledger()?;
        let mut replay =
            Self { audit, ledger, names: ledger.genesis().names(), scenes: Vec::new() };
        replay.scenes = ledger.rounds().iter().map(|round| replay.scene(round, odds)).collect();
        Some(replay)
    }

    /// The game for a terminal: the table, each round's cups, moves and ending, and the result.
    /// Each step is one or more whole lines.
    pub fn steps(&self) -> Vec<String> {
        let genesis = self.ledger.genesis();
        let mut table = vec![t!("Game {game}", game = format_args!("{:.16}", self.ledger.id()))];
        let seats = genesis.players.iter().zip(&self.names);
        table.extend(seats.map(|(player, name)| format!("  {}  {name}", player.key.fingerprint())));
        table.extend(genesis.witness.iter().zip(self.names.last()).map(|(witness, name)| {
            format!("  {}  {}", witness.key.fingerprint(), t!("{name} (the witness)", name))
        }));
        table.extend(genesis.terms.describe());
        table.push(
            t!("Each bid is marked true or bluff, with its odds from the bidder's own cup.").into(),
        );
        let cup_width = 2 * usize::from(genesis.terms.rules.cup_size()) - 1;
        let mut steps = vec![table.join("\n")];
        for scene in &self.scenes {
            let mut deal = vec![format!(
                "\n{}",
                t!("Round {round}: {setting}", round = scene.number, setting = scene.setting)
            )];
            deal.extend(scene.cups.iter().map(|cup| {
                let faces = spaced(cup.dice.iter().map(|&(face, _)| face));
                format!("  {faces:<cup_width$}  {}", self.names[cup.seat])
            }));
            steps.push(deal.join("\n"));
            // Names go last, where their width cannot upset the columns.
            let width = scene.calls.iter().map(|c| words::written(c.mv).len()).max().unwrap_or(0);
            steps.extend(scene.calls.iter().map(|call| {
                let (mark, odds, name) = (call.mark().1, call.percent(), &self.names[call.seat]);
                format!("    {:<width$}  {mark:<5} {odds:>4}  {name}", words::written(call.mv))
            }));
            steps.push(format!("  {}", scene.ending.join(" ")));
        }
        steps.push(format!("\n{}", self.audit.headline()));
        steps
    }

    fn scene(&self, round: &Round, odds: Odds) -> ReplayedRound {
        let (game, rules) = (round.game(), round.game().rules());
        let dice = words::dice(game.dice().iter().map(|&held| usize::from(held)).sum());
        let setting = match (rules.set, game.is_special(), game.score()) {
            (_, _, Some([one, other])) => {
                format!("{} {one}, {} {other}", self.names[0], self.names[1])
            }
            (_, true, _) => {
                format!("{dice}, {}: {}", special_round(rules), wildness(rules, false))
            }
            _ if round
                .showdown()
                .is_some_and(|s| s.opening.aces_wild() && !s.closing.aces_wild()) =>
            {
                t!("{dice}, {wild} until they are bid", dice, wild = wildness(rules, true))
            }
            (set, ..) if set.has_wild_aces() => format!("{dice}, {}", wildness(rules, true)),
            _ => dice,
        };
        let (cups, calls, ending) = match round.showdown() {
            Some(showdown) => {
                (cups(showdown), calls(showdown, odds), self.settled(round, showdown))
            }
            None => {
                let unseen = |&(seat, mv)| MarkedMove { seat, mv, good: None, odds: None };
                (Vec::new(), round.line().moves.iter().map(unseen).collect(), self.unsettled(round))
            }
        };
        ReplayedRound { number: round.number(), setting, cups, calls, ending }
    }

    fn settled(&self, round: &Round, showdown: &Showdown) -> Vec<String> {
        let (names, outcome) = (Names::new(self.names.clone(), None), &showdown.outcome);
        let drinking = self.ledger.genesis().terms.drinking;
        let out = outcome.puts_out(&showdown.closing, self.ledger.game_after(round));
        let out = out.into_iter().map(|seat| t!("{name} is out.", name = names.who(seat)));
        [names.showdown(&showdown.closing, outcome, drinking)].into_iter().chain(out).collect()
    }

    fn unsettled(&self, round: &Round) -> Vec<String> {
        let tell = |(seat, out): (Seat, Out)| out.sentence(Some(&self.names[seat]));
        let gone = |seat| Some(tell((seat, Out::from(&self.ledger.grounds(round, seat)?))));
        let (mut told, close): (Vec<_>, _) = match (round.ending(), &self.audit.verdict) {
            (Some(Ending::Drop(_)), _) => (
                self.ledger.put_out(round).into_iter().map(tell).collect(),
                t!("The round is void."),
            ),
            (_, Verdict::Valid) => {
                (round.players().iter().filter_map(gone).collect(), t!("That ends the game."))
            }
            _ => (Vec::new(), t!("The log stops before this round is settled.")),
        };
        told.push(close.to_owned());
        told
    }
}

fn cups(showdown: &Showdown) -> Vec<OpenCup> {
    let counts = |seat, face| showdown.outcome.counts(&showdown.closing, seat, face);
    let held = Seat::each(&showdown.cups).filter(|(_, cup)| !cup.is_empty());
    held.map(|(seat, cup)| OpenCup {
        seat,
        dice: cup.iter().map(|&f| (f, counts(seat, f))).collect(),
    })
    .collect()
}

fn calls(showdown: &Showdown, odds: Odds) -> Vec<MarkedMove> {
    let call = |(bidding, mv): (Bidding, Move)| {
        let seat = bidding.turn();
        let odds =
            (!mv.is_challenge()).then(|| odds(&bidding, seat, &showdown.cups[seat], seat, mv));
        MarkedMove { seat, mv, good: Some(was_good(showdown, &bidding, mv)), odds }
    };
    showdown.turns().map(call).collect()
}
